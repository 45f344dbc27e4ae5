//! Spreads those who chase one foe round all of its sides.
//!
//! The ground round the foe is cut into sectors. A chaser that comes near takes the sector that is
//! emptiest for the walk that it costs, goes round outside those who already stand, and closes in.

use super::avoidance::{Approach, Plan};
use crate::agent::Agent;
use crate::budget;
use crate::content::Kind;
use crate::id::BodyId;
use crate::level::Level;
use crate::math::{Angle, Len, Vec3};

const SECTORS: usize = 16;
/// A chaser takes a sector when it is this near to the outermost ring, and gives it up at twice that.
const NEAR: Len = Len::metres(4);
/// The metres of walking that a chaser would rather do than share a sector with one other. The
/// figure falls evenly to nothing at a quarter of a turn away.
const AVERSION: Len = Len::metres(6);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Siege {
    /// How many chasers have taken each sector.
    takers: [u16; SECTORS],
    /// The square of how far from the foe the outermost of those who stand in each sector is.
    furthest: [u64; SECTORS],
    /// The square of the furthest that this would be, if they all stood close together.
    fills: [u64; SECTORS],
    /// How far each sector's rings reach. One who is held up far away is no part of them.
    edges: [Len; SECTORS],
    outermost: Len,
}

/// The siege of each foe that has one, in order of foe.
#[derive(Clone, Debug, Default)]
pub(super) struct Sieges(Vec<(BodyId, Siege)>);

fn sector_of(bearing: Angle) -> u8 {
    (bearing.0.wrapping_add(1 << 11) >> 12) as u8
}

fn middle(sector: u8) -> Angle {
    Angle(u16::from(sector) << 12)
}

impl Approach {
    /// Takes the sector that a body at `position` is in, and goes round no further.
    #[inline]
    pub fn join(&mut self, position: Vec3) {
        self.sector = Some(self.sector_at(position));
        self.joined.get_or_insert(self.centre);
    }

    #[inline]
    fn sector_at(&self, position: Vec3) -> u8 {
        sector_of((position - self.centre.get()).heading())
    }
}

impl Sieges {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn of(&mut self, quarry: BodyId) -> &mut Siege {
        let at = self.0.binary_search_by_key(&quarry, |(known, _)| *known).unwrap_or_else(|at| {
            self.0.insert(at, (quarry, Siege::default()));
            at
        });
        &mut self.0[at].1
    }

    #[inline]
    pub fn count(&mut self, agent: &Agent, radius: Len) {
        let Some(Approach { quarry, centre, range, sector: Some(sector), .. }) =
            agent.avoidance.approach
        else {
            return;
        };
        let (siege, sector) = (self.of(quarry), usize::from(sector) % SECTORS);
        siege.takers[sector] = siege.takers[sector].saturating_add(1);
        if matches!(agent.avoidance.plan, Plan::Stand | Plan::Wait) {
            siege.fills[sector] =
                siege.fills[sector].max(range.squared()).saturating_add(30 * radius.squared());
            let apart = (agent.body.position() - centre.get()).flat().length_squared();
            siege.furthest[sector] = siege.furthest[sector].max(apart);
        }
    }

    /// Works out how far the rings reach, once every chaser has been counted.
    pub fn finish(&mut self) {
        for (_, siege) in &mut self.0 {
            siege.edges =
                std::array::from_fn(|at| Len::sqrt(siege.furthest[at].min(siege.fills[at])));
            siege.outermost = siege.edges.into_iter().fold(Len::ZERO, Len::max);
        }
    }
}

impl Siege {
    fn edge(&self, sector: usize) -> Len {
        self.edges[sector % SECTORS]
    }

    /// How near a chaser must be to take a sector, and how far to give it up.
    #[inline]
    pub fn limits(&self, range: Len) -> (Len, Len) {
        let edge = self.outermost.max(range);
        (edge + NEAR, edge + NEAR * 2)
    }

    /// How far from the foe a body of this `radius` passes outside those who stand near `sector`.
    fn orbit(&self, sector: u8, range: Len, radius: Len) -> Len {
        let edge = |turn: usize| self.edge(usize::from(sector) + turn);
        [SECTORS - 1, 0, 1].map(edge).into_iter().fold(range, Len::max) + radius * 2 + Len::mm(100)
    }

    /// Gives up a sector, so that the chaser does not then shun it as taken.
    pub fn leave(&mut self, approach: &mut Approach) {
        approach.joined = None;
        if let Some(sector) = approach.sector.take() {
            let takers = &mut self.takers[usize::from(sector) % SECTORS];
            *takers = takers.saturating_sub(1);
        }
    }

    /// Takes the best sector that no wall cuts off from the foe.
    pub fn take(&mut self, agent: &Agent, approach: Approach, kind: &Kind, level: &Level) -> u8 {
        let (radius, costs) = (kind.build.radius, kind.costs());
        budget::spend(64);
        let (own, centre) = (approach.sector_at(agent.body.position()), approach.centre.get());
        let turns = |from: u8, to: u8| i32::from(middle(from).apart(middle(to)).0 >> 12);
        let orbit = |sector| self.orbit(sector, approach.range, radius);
        let cost = |sector: u8| {
            let crowding = (0..).zip(self.takers).map(|(other, takers)| {
                AVERSION.wide() * i64::from(takers) * i64::from((4 - turns(sector, other)).max(0))
            });
            // One sector's arc is two fifths of its radius.
            crowding.sum::<i64>() / 4 + orbit(own).wide() * 2 / 5 * i64::from(turns(own, sector))
        };
        let mut ranked: [_; SECTORS] = std::array::from_fn(|at| (cost(at as u8), at as u8));
        ranked.sort_unstable();
        let line = level.disc(Len::ZERO, &agent.gates).with(costs);
        let floor = level.straight(level.place(agent.body.spot), centre.into(), line);
        let is_open = |sector: &u8| {
            let gap = self.edge(usize::from(*sector)).max(approach.range) + radius;
            let place = centre + Vec3::along(middle(*sector), gap);
            *sector == own || floor.and_then(|it| level.straight(it, place.into(), line)).is_some()
        };
        let sector = ranked.into_iter().map(|(_, sector)| sector).find(is_open).unwrap_or(own);
        self.takers[usize::from(sector)] = self.takers[usize::from(sector)].saturating_add(1);
        sector
    }

    /// The point to make for on the way round, unless a body at `position` is on its side already.
    #[inline]
    pub fn detour(&self, approach: Approach, position: Vec3, radius: Len) -> Option<Vec3> {
        let (centre, most) = (approach.centre.get(), Angle::degrees(35));
        let goal = middle(approach.sector.filter(|_| approach.joined.is_none())?);
        let bearing = (position - centre).heading();
        (bearing.apart(goal) > Angle::degrees(12)).then(|| {
            let next = bearing.toward(goal, most);
            let orbit = |at| self.orbit(sector_of(at), approach.range, radius);
            centre + Vec3::along(next, orbit(next).max(orbit(bearing)))
        })
    }
}
