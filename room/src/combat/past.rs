//! Where every body has lately been, and how it was posed.

use std::collections::VecDeque;

use aggro_protocol::SNAPSHOT_TICKS;
use aggro_protocol::pose::Pose;
use aggro_sim::body::Playing;
use aggro_sim::content::{Content, WindowKind};
use aggro_sim::hurtbox::{Broken, Hurtboxes};
use aggro_sim::id::{BodyId, ClassId, KindId};
use aggro_sim::math::{Angle, Len, Ratio, Vec3};
use aggro_sim::pack::Stage;
use aggro_sim::tick::{Tick, ticks_from_ms};

use crate::grid::Grid;
use crate::nearest::{Viewpoint, surely_covering};

/// The snapshots that are kept: 3 s of them, further back than any view that has not stalled.
const KEPT: usize = (ticks_from_ms(3000) / SNAPSHOT_TICKS) as usize;

/// How a living body stood at a tick of its own, which trails the snapshot's if its timeline lags.
#[derive(Clone, Copy)]
pub(super) struct Stand {
    pub body: BodyId,
    /// An enemy's kind, or a player's class.
    kind: u16,
    pub tick: Tick,
    pub feet: Vec3,
    facing: Angle,
    playing: Option<Playing>,
    broken: Broken,
}

impl Stand {
    pub fn of(pose: &Pose) -> Option<Stand> {
        (pose.state.health > 0).then(|| Stand {
            body: pose.id,
            kind: pose.state.kind,
            tick: pose.tick,
            feet: pose.position(),
            facing: pose.facing(),
            playing: pose.state.playing,
            broken: pose.state.broken,
        })
    }

    pub fn hurtboxes<'c>(&self, content: &'c Content) -> Hurtboxes<'c> {
        let build = match self.body {
            BodyId::Enemy(_) => &content.kinds[KindId(self.kind)].build,
            BodyId::Player(_) => &content.classes[ClassId(self.kind as u8)].build,
        };
        let whole = Hurtboxes::standing(build, self.feet, self.facing);
        Hurtboxes { broken: self.broken, ..whole.playing(self.playing, self.tick, content) }
    }

    /// The furthest from its feet that the body can be hit, along the ground.
    pub fn girth(&self, stage: &Stage) -> Len {
        match self.body {
            BodyId::Enemy(_) => stage.girth(KindId(self.kind)),
            BodyId::Player(_) => self.hurtboxes(stage.content()).build.radius,
        }
    }

    pub fn is_invulnerable(&self, content: &Content) -> bool {
        self.playing.is_some_and(|playing| {
            content.motions[playing.motion]
                .is_open(WindowKind::Invulnerable, playing.frame(self.tick))
        })
    }
}

/// The living bodies of one snapshot, in order of id.
#[derive(Default)]
struct Moment {
    stands: Vec<Stand>,
    grid: Grid,
    /// The greatest girth of any of them.
    widest: Len,
}

/// Recent snapshots, oldest first.
#[derive(Default)]
pub(super) struct Past(VecDeque<(Tick, Moment)>);

impl Past {
    pub fn record(&mut self, now: Tick, poses: &[Pose], girth: impl Fn(&Stand) -> Len) {
        let oldest = if self.0.len() == KEPT { self.0.pop_front() } else { None };
        let mut moment = oldest.map(|(_, moment)| moment).unwrap_or_default();
        moment.stands.clear();
        moment.stands.reserve_exact(poses.len());
        moment.stands.extend(poses.iter().filter_map(Stand::of));
        moment.grid.fill(moment.stands.iter().map(|stand| Viewpoint::at(stand.feet)));
        moment.widest = moment.stands.iter().map(girth).max().unwrap_or_default();
        self.0.push_back((now, moment));
    }

    /// The index of the first snapshot that was taken at `tick` or later.
    fn index(&self, tick: Tick) -> usize {
        // Nearly every tick asked for is among the last few.
        self.0.iter().rposition(|(at, _)| *at < tick).map_or(0, |before| before + 1)
    }

    /// A body's stands, from the last snapshot that was taken before `tick`.
    pub fn trail(&self, body: BodyId, tick: Tick) -> impl Iterator<Item = Stand> + Clone {
        self.0.range(self.index(tick).saturating_sub(1)..).filter_map(
            move |(_, Moment { stands, .. })| {
                Some(stands[stands.binary_search_by_key(&body, |stand| stand.body).ok()?])
            },
        )
    }

    /// A body as a client interpolates it: between the two poses whose own ticks lie either side of
    /// `view`, whichever snapshots brought them.
    pub fn viewed(&self, body: BodyId, view: Tick) -> Option<Stand> {
        let mut before = None;
        for later in self.trail(body, view) {
            if later.tick <= view {
                before = Some(later);
                continue;
            }
            let Some(before) = before else { return Some(later) };
            let share =
                Ratio::of(view.since(before.tick).into(), later.tick.since(before.tick).into());
            let (feet, begun) =
                (before.feet.lerp(later.feet, share), later.playing.filter(|it| it.start <= view));
            let facing =
                before.facing.turned((i32::from(before.facing.to(later.facing)) * share.0) >> 16);
            return Some(Stand {
                feet,
                facing,
                tick: view,
                playing: begun.or(before.playing),
                ..before
            });
        }
        before
    }

    /// The bodies that `is_near` accepts, placed as at `view` and in order of id. It is asked of at
    /// least those whose girth comes within `reach` of `centre` along the ground.
    pub fn at(
        &self,
        view: Tick,
        (centre, reach): (Vec3, Len),
        is_near: impl Fn(&Stand) -> bool,
    ) -> impl Iterator<Item = Stand> {
        let mut stands: Vec<&Stand> = Vec::new();
        if let Some((_, moment)) = self.0.get(self.index(view)) {
            let near =
                moment.grid.within(Viewpoint::at(centre), surely_covering(reach + moment.widest));
            stands.extend(near.map(|index| &moment.stands[index]).filter(|stand| is_near(stand)));
        }
        stands.sort_unstable_by_key(|stand| stand.body);
        stands.into_iter().filter_map(move |stand| self.viewed(stand.body, view))
    }
}

#[cfg(test)]
mod tests {
    use aggro_protocol::pose::State;
    use aggro_sim::id::EnemyId;

    use super::*;

    #[test]
    fn an_enemy_is_rewound_by_its_own_tick_however_far_its_master_lags() {
        for lag in 0..12 {
            let mut past = Past::default();
            for now in (60..120).step_by(SNAPSHOT_TICKS as usize) {
                // The enemy runs 10 cm a tick.
                let (tick, state) = (Tick(now - lag), State { health: 1, ..State::default() });
                let (id, at) = (BodyId::Enemy(EnemyId(0)), [tick.0 as i32 * 10, 0, 0]);
                past.record(Tick(now), &[Pose { id, tick, at, facing: 0, state }], |_| Len::ZERO);
            }
            for view in 70..100 {
                let feet = past
                    .at(Tick(view), (Vec3::default(), Len::metres(20)), |_| true)
                    .next()
                    .unwrap()
                    .feet;
                let off = (feet.x - Len::mm(view as i16 * 100)).abs();
                assert!(off < Len::mm(2), "{off:?} off at {view}, with a lag of {lag}");
            }
        }
    }
}
