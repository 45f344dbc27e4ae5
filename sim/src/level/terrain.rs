//! Area costs: floor that an enemy would rather go round, or never walks onto.

use serde::{Deserialize, Serialize};

use super::polygon::Edge;
use super::{Disc, Level, Place, Point, Spot};
use crate::budget;
use crate::id::ids;
use crate::math::Len;

/// The most types of area that one kind of enemy has its own cost for.
pub const MAX_AREA_COSTS: usize = 64;
/// The weight of floor that is in no area, and the least of any.
pub(super) const PLAIN: i64 = 100;
/// The greatest weight. Forbidden floor has it for a body that is already there.
const DEAREST: i64 = 100 * PLAIN;
/// Two ways whose costs differ by less than this length are as good as each other.
const SLIGHT: i64 = Len::mm(20).wide();
/// The most polygons looked at round one vertex.
const MAX_FAN: usize = 32;

ids! {
    /// A terrain of one level.
    TerrainId(u16);
}

/// What crossing some floor counts as, when an enemy looks for its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cost {
    /// This share of its length, from 100 to 10,000.
    Percent(u16),
    Forbidden,
}

/// A type of area and its cost. A level has one for its floor, and a kind may have its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AreaCost {
    pub area_type: String,
    pub cost: Cost,
}

impl Cost {
    pub const PLAIN: Cost = Cost::Percent(PLAIN as u16);

    pub(super) fn weight(self) -> i64 {
        match self {
            Cost::Percent(percent) => percent.into(),
            Cost::Forbidden => DEAREST,
        }
    }
}

impl AreaCost {
    pub(crate) fn is_sound(&self) -> bool {
        crate::content::is_name(&self.area_type) && (PLAIN..=DEAREST).contains(&self.cost.weight())
    }
}

/// How a body regards a level's areas.
#[derive(Clone, Copy, Debug, Default)]
pub enum Costs<'a> {
    /// All floor is alike, as it is to a player or a flier.
    #[default]
    Ignored,
    /// Each area has the level's cost, unless its type is listed here.
    Heeded(&'a [AreaCost]),
}

/// A straight line over the floor.
#[derive(Clone, Copy)]
struct Priced {
    end: Place,
    /// What it costs, as a length.
    cost: i64,
    /// Whether it passes onto dearer floor, further from its ends than the body's radius.
    worsens: bool,
}

impl Level {
    /// Whether any floor is in an area that has a cost or a type.
    pub(crate) fn has_terrain(&self) -> bool {
        !self.data.patches.is_empty()
    }

    /// Whether a body would never walk onto the floor at `spot`.
    pub fn forbids(&self, spot: Spot, costs: Costs) -> bool {
        self.cost(spot.polygon, costs) == Cost::Forbidden
    }

    #[inline]
    fn cost(&self, polygon: u32, costs: Costs) -> Cost {
        self.cost_of(self.polygon(polygon).terrain, costs)
    }

    #[inline]
    pub(super) fn cost_of(&self, terrain: Option<TerrainId>, costs: Costs) -> Cost {
        let (Some(terrain), Costs::Heeded(own)) = (terrain, costs) else { return Cost::PLAIN };
        let terrain = &self.data.terrains[terrain];
        budget::spend(own.len() / 2);
        own.iter().find(|it| it.area_type == terrain.area_type).unwrap_or(terrain).cost
    }

    /// What a length on a polygon counts as, in percent.
    #[inline]
    pub(super) fn weight(&self, polygon: u32, disc: Disc) -> i64 {
        if self.has_terrain() { self.cost(polygon, disc.costs).weight() } else { PLAIN }
    }

    /// Whether a body may go from one polygon onto another. One that has been put on forbidden floor
    /// may cross it to get off.
    pub(super) fn may_enter(&self, from: u32, to: u32, costs: Costs) -> bool {
        self.cost(to, costs) != Cost::Forbidden || self.cost(from, costs) == Cost::Forbidden
    }

    /// Whether any floor round one `end` of an edge is dearer than the floor beyond that edge.
    pub(super) fn is_beside_dearer(&self, edge: &Edge, end: usize, disc: Disc) -> bool {
        let Some(polygon) = edge.beyond.filter(|_| edge.bordered[end]) else { return false };
        let vertex = [edge.from, edge.to()][end];
        let turned = |own: &u32| {
            budget::spend(2);
            let leaving = self.polygon(*own).edges.iter().find(|edge| edge.from == vertex)?;
            leaving.beyond.filter(|beyond| *beyond != polygon)
        };
        let own = self.weight(polygon, disc);
        let mut fan = std::iter::successors(Some(polygon), turned).take(MAX_FAN);
        fan.any(|other| self.weight(other, disc) > own)
    }

    /// The straight line to `to`, if it gets there.
    fn priced(&self, from: Place, to: Point, disc: Disc) -> Option<Priced> {
        let (length, slack) = ((to - from.at).length(), disc.radius + 2 * SLIGHT);
        let (mut weight, mut gone, mut sum) = (self.weight(from.polygon, disc), 0, 0);
        let mut worsens = false;
        let (end, _) = self.trace(from, to, disc, |edge: &Edge| {
            if let Some(beyond) = edge.beyond.filter(|_| edge.is_border) {
                let before = edge.depth(from.at).max(0);
                let at = (to - from.at).scaled(before, before - edge.depth(to)).length();
                let next = self.weight(beyond, disc);
                worsens |= next > weight && (slack..length - slack).contains(&at);
                (sum, weight, gone) = (sum + (at - gone) * weight, next, at);
            }
        });
        let cost = (sum + (length - gone) * weight) / PLAIN;
        (end.at == to).then_some(Priced { end, cost, worsens })
    }

    /// Whether the straight line to `to` is over plain floor, so that no other way can cost less.
    pub(crate) fn is_plain(&self, from: Place, to: Point, disc: Disc) -> bool {
        let is_cheap = |line: Priced| line.cost <= (to - from.at).length() + SLIGHT;
        !self.has_terrain() || self.priced(from, to, disc).is_some_and(is_cheap)
    }

    /// Whether the straight line to `to` passes onto dearer floor. A planned way does so only at a corner.
    pub(super) fn worsens(&self, from: Place, to: Point, disc: Disc) -> bool {
        self.has_terrain() && self.priced(from, to, disc).is_some_and(|line| line.worsens)
    }

    /// Whether a way must keep a `corner`, though the straight line to `to` is clear.
    pub(crate) fn is_worth_turning(
        &self,
        from: Place,
        corner: Point,
        to: Point,
        disc: Disc,
    ) -> bool {
        let is_worse = || {
            let (line, first) = (self.priced(from, to, disc)?, self.priced(from, corner, disc));
            let bent = || Some(first?.cost + self.priced(first?.end, to, disc)?.cost);
            Some(line.worsens || bent().is_some_and(|bent| line.cost > bent + SLIGHT))
        };
        self.has_terrain() && is_worse() == Some(true)
    }
}
