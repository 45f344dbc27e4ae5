//! Chooses a place to stand: makes points, drops those that fail a requirement, and ranks the rest.

use crate::brain::{Number, View};
use crate::budget;
use crate::content::{Measure, Query};
use crate::hurtbox::SHOULDER;
use crate::level::Spot;
use crate::math::{Angle, Len, Vec3};
use crate::senses::Sensed;

/// The turn from each point to the next, which is the golden angle and spreads any number evenly.
const STRIDE: u16 = 25_033;
/// The height of a foe's eyes, and of the place on them that a shot must reach.
const EYES: Len = Len::mm(1600);
const CHEST: Len = Len::metres(1);
/// How far a point may be moved along the ground to find a floor.
const SNAP: Len = Len::metres(2);

/// One run of a query, for one enemy.
#[derive(Clone, Copy)]
pub(crate) struct Survey<'a> {
    pub query: &'a Query,
    pub view: View<'a>,
    pub centre: Vec3,
    /// The heading of the first point.
    pub spin: Angle,
}

impl Survey<'_> {
    /// The floor for the point with this number, from 0 to the query's `points`. The first is where
    /// the enemy stands, so that it stays if no place is better.
    pub fn point(&self, number: u8) -> Option<Spot> {
        let (Survey { query, view, centre, spin }, level) = (self, self.view.level());
        let is_in_ring = |at: Vec3| {
            let within = |range: Len| centre.flat().within(at.flat(), range);
            within(query.outer) && (query.inner == Len::ZERO || !within(query.inner))
        };
        let floor = match (&query.markers, i32::from(number)) {
            (Some(prefix), _) => {
                budget::spend(level.markers().len() / 2);
                let named = level.markers().iter().filter(|it| it.name.starts_with(prefix));
                let marker = named.filter(|it| is_in_ring(it.position)).nth(number.into())?;
                level.nearest(marker.position)
            }
            (None, 0) => {
                return Some(level.beneath(view.spot())).filter(|it| is_in_ring(it.position));
            }
            (None, number) => {
                let (inner, outer) = (query.inner.squared(), query.outer.squared());
                let area = outer.saturating_sub(inner) / (2 * u64::from(query.points.max(1)));
                let reach = Len::sqrt(inner + area * (2 * number as u64 - 1));
                let point = *centre + Vec3::along(spin.turned(number * i32::from(STRIDE)), reach);
                // A query that cares for height looks at the highest storey.
                let cares = |measure| measure == Measure::Height;
                let climbs = query.requirements.iter().any(|it| cares(it.0))
                    || query.preferences.iter().any(|it| cares(it.measure));
                let above = climbs.then(|| level.floor_under(point + Vec3::up(query.outer)));
                let floor = above.flatten().unwrap_or_else(|| level.nearest(point));
                Some(floor).filter(|it| it.position.flat().within(point.flat(), SNAP))?
            }
        };
        let clear = level.slide(floor, Vec3::ZERO, view.kind().build.radius, view.gates());
        Some(clear).filter(|spot| !level.forbids(*spot, view.kind().costs()))
    }

    /// How far short of the ideal a point falls, unless it fails a requirement or is another's.
    pub fn penalty(&self, at: Vec3) -> Option<u32> {
        let target = self.view.subject();
        if self.is_reserved(at, |_| true) {
            return None;
        }
        for (measure, least, most) in &self.query.requirements {
            self.measure(*measure, at, target).filter(|value| (least..=most).contains(&value))?;
        }
        let penalties = self.query.preferences.iter().filter_map(|wish| {
            let span = match wish.measure {
                Measure::Range | Measure::Walk | Measure::Home => self.query.outer.into(),
                Measure::Height => Number::whole(4),
                Measure::Flank => Number::whole(180),
                Measure::ClearShot | Measure::Cover | Measure::Exposure => Number::whole(1),
            };
            let miss = self.measure(wish.measure, at, target)?.0.abs_diff(wish.best.0);
            Some(u64::from(miss) * 1000 * u64::from(wish.weight) / span.0.max(1) as u64)
        });
        Some(penalties.sum::<u64>().min(u32::MAX.into()) as u32)
    }

    /// Whether one of the enemies that `counts` has chosen a place too near to this one.
    pub fn is_reserved(&self, at: Vec3, counts: impl Fn(u32) -> bool) -> bool {
        let (stations, room) = (self.view.stations(), self.view.kind().build.radius * 3);
        budget::spend(stations.len() / 2);
        let mut others = stations.iter().filter(|(id, _)| *id != self.view.id() && counts(id.0));
        others.any(|(_, station)| station.get().within(at, room))
    }

    fn measure(&self, measure: Measure, at: Vec3, target: Option<Sensed>) -> Option<Number> {
        budget::spend(4);
        let (view, build) = (&self.view, &self.view.kind().build);
        let sees = |from, to| view.level().sees(from, to, view.gates());
        let head = at + Vec3::up(build.height.scaled(9, 10));
        Some(match measure {
            Measure::Range => at.distance(target?.position).into(),
            Measure::Walk => at.distance(view.position()).into(),
            Measure::Home => at.distance(view.home().position).into(),
            Measure::Height => (at.y - target?.position.y).into(),
            Measure::Flank => {
                view.facing_of(target?).apart((at - target?.position).heading()).into()
            }
            Measure::ClearShot => {
                let (muzzle, mark) = (at + Vec3::up(SHOULDER), target?.position + Vec3::up(CHEST));
                // The enemy stops a little short of its place, so the line needs room on each side.
                edges(muzzle, mark, build.radius).into_iter().all(|from| sees(from, mark)).into()
            }
            Measure::Cover => {
                let eyes = target?.position + Vec3::up(EYES);
                edges(head, eyes, build.radius).into_iter().all(|to| !sees(eyes, to)).into()
            }
            Measure::Exposure => {
                let watchers = view.players().filter(|it| sees(it.position + Vec3::up(EYES), head));
                Number::whole(watchers.count() as i32)
            }
        })
    }
}

/// The middle and both sides of a body at `at`, as seen `from` there.
fn edges(at: Vec3, from: Vec3, radius: Len) -> [Vec3; 3] {
    let aside = Vec3::along((at - from).heading() + Angle::QUARTER, radius);
    [at, at + aside, at - aside]
}
