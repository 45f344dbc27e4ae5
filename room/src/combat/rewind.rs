//! Lag compensation for a player's strikes on the enemies that they do not run.
//!
//! The server cannot know exactly what a screen showed: snapshots are lost, and a handoff is blended
//! away. So a client says what its strikes touched, and the server checks that against where the enemy
//! has been. A swing also lands on whatever it meets at the player's view.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use aggro_protocol::SNAPSHOT_TICKS;
use aggro_protocol::pose::Pose;
use aggro_sim::body::Playing;
use aggro_sim::content::{Content, MIN_WIND_UP, WindowKind};
use aggro_sim::hazard::{HazardId, Strike};
use aggro_sim::hit::{Attack, Blow, Part};
use aggro_sim::id::{EnemyId, KindId, PlayerId};
use aggro_sim::math::{Len, Ratio, Vec3};
use aggro_sim::shape::{Cylinder, Shape};
use aggro_sim::tick::{Tick, ticks_from_ms};
use aggro_sim::timeline::EnemyOrder;

use crate::baseline;
use crate::context::Context;
use crate::timelines::Timelines;
use crate::work::Job;

/// The snapshots that are kept: 3 s of them, further back than any view that has not stalled.
const KEPT: usize = (ticks_from_ms(3000) / SNAPSHOT_TICKS) as usize;
/// The most attacks by one player whose hits are remembered. An enemy also remembers those that it took.
const MAX_LANDED: usize = 64;
/// A distance greater than an enemy moves between a snapshot and the tick that is viewed.
const DRIFT: Len = Len::metres(3);
/// The most ticks by which a displayed pose is older than the view: a master's longest lag.
const STALE: u32 = ticks_from_ms(500);
/// A distance greater than the rounding of a pose, which is sent in centimetres.
const ROUNDING: Len = Len::mm(20);

/// Where a living enemy stood at a tick of its own, which trails the snapshot's if its master lags.
#[derive(Clone, Copy)]
struct Stand {
    enemy: EnemyId,
    kind: KindId,
    tick: Tick,
    feet: Vec3,
    playing: Option<Playing>,
}

impl Stand {
    fn of(pose: &Pose) -> Option<Stand> {
        let (enemy, kind, playing) =
            (pose.id.enemy()?, KindId(pose.state.kind), pose.state.playing);
        (pose.state.health > 0).then(|| Stand {
            enemy,
            kind,
            tick: pose.tick,
            feet: pose.position(),
            playing,
        })
    }

    /// The enemy's hurtbox, grown by `margin` all round.
    fn body(&self, margin: Len, content: &Content) -> Cylinder {
        let build = &content.kinds[self.kind].build;
        let (radius, height) = (build.radius + margin, build.height + margin * 2);
        Cylinder { feet: self.feet - Vec3::up(margin), radius, height }
    }

    fn is_invulnerable(&self, content: &Content) -> bool {
        self.playing.is_some_and(|playing| {
            content.motions[playing.motion]
                .is_open(WindowKind::Invulnerable, playing.frame(self.tick))
        })
    }
}

/// The enemies of recent snapshots, oldest first, each in order of id.
#[derive(Default)]
struct Past(VecDeque<(Tick, Vec<Stand>)>);

impl Past {
    fn record(&mut self, now: Tick, poses: &[Pose]) {
        let oldest = if self.0.len() == KEPT { self.0.pop_front() } else { None };
        let mut stands = oldest.map(|(_, stands)| stands).unwrap_or_default();
        stands.clear();
        stands.extend(poses.iter().filter_map(Stand::of));
        self.0.push_back((now, stands));
    }

    /// The index of the first snapshot that was taken at `tick` or later.
    fn index(&self, tick: Tick) -> usize {
        self.0.partition_point(|(at, _)| *at < tick)
    }

    /// An enemy's stands, from the last snapshot that was taken before `tick`.
    fn trail(&self, enemy: EnemyId, tick: Tick) -> impl Iterator<Item = Stand> + Clone {
        self.0.range(self.index(tick).saturating_sub(1)..).filter_map(move |(_, stands)| {
            Some(stands[stands.binary_search_by_key(&enemy, |stand| stand.enemy).ok()?])
        })
    }

    /// An enemy as a client interpolates it: between the two poses whose own ticks lie either side of
    /// `view`, whichever snapshots brought them.
    fn viewed(&self, enemy: EnemyId, view: Tick) -> Option<Stand> {
        let mut before = None;
        for later in self.trail(enemy, view) {
            if later.tick <= view {
                before = Some(later);
                continue;
            }
            let Some(before) = before else { return Some(later) };
            let share =
                Ratio::of(view.since(before.tick).into(), later.tick.since(before.tick).into());
            let (feet, begun) =
                (before.feet.lerp(later.feet, share), later.playing.filter(|it| it.start <= view));
            return Some(Stand { feet, tick: view, playing: begun.or(before.playing), ..before });
        }
        before
    }

    /// The enemies that `is_near` accepts, placed as at `view`.
    fn at(&self, view: Tick, is_near: impl Fn(&Stand) -> bool) -> impl Iterator<Item = Stand> {
        let stands = self.0.get(self.index(view)).into_iter().flat_map(|(_, stands)| stands);
        stands
            .filter(move |stand| is_near(stand))
            .filter_map(move |stand| self.viewed(stand.enemy, view))
    }
}

/// How far from its `trail` a screen can show an enemy. A blend or a ghost strays for as long as the
/// shortest wind-up, at the enemy's own pace, so an enemy that stands still earns no slack.
fn slack(trail: impl Iterator<Item = Stand> + Clone) -> Len {
    let strides = trail.clone().zip(trail.skip(1)).map(|(from, to)| {
        from.feet
            .distance(to.feet)
            .scaled(MIN_WIND_UP.into(), to.tick.since(from.tick).clamp(1, 0xffff) as i32)
    });
    strides.max().unwrap_or_default().min(DRIFT) + ROUNDING
}

/// The latest hits that rewinding has given one player, so that each is sent once.
#[derive(Default)]
struct Landed(VecDeque<(Attack, BTreeSet<EnemyId>)>);

impl Landed {
    /// Notes a hit, and says whether it is new. A swing hits each enemy once, and a shot hits one enemy.
    fn add(&mut self, attack: Attack, enemy: EnemyId) -> bool {
        let is_shot = matches!(attack.part, Part::Shot(_));
        if let Some((_, victims)) = self.0.iter_mut().rfind(|(known, _)| *known == attack) {
            return !is_shot && victims.insert(enemy);
        }
        if self.0.len() == MAX_LANDED {
            self.0.pop_front();
        }
        self.0.push_back((attack, BTreeSet::from([enemy])));
        true
    }
}

/// A sphere that holds all of a placed shape's footprint.
fn bounds(shape: Shape) -> (Vec3, Len) {
    match shape {
        Shape::Sphere { centre: at, radius } | Shape::Arc { base: at, radius, .. } => (at, radius),
        Shape::Capsule { from, to, radius } => (from, from.distance(to) + radius),
    }
}

/// Lag compensation for players' strikes.
#[derive(Default)]
pub(super) struct Rewind {
    past: Past,
    landed: BTreeMap<PlayerId, Landed>,
}

impl Rewind {
    pub fn record(&mut self, now: Tick, poses: &[Pose]) {
        self.past.record(now, poses);
    }

    pub fn forget(&mut self, player: PlayerId) {
        self.landed.remove(&player);
    }

    /// Lands a strike on the enemies that it meets at `view`.
    pub fn judge(
        &mut self,
        player: PlayerId,
        view: Tick,
        strike: &Strike,
        timelines: &Timelines,
        cx: &mut Context,
    ) {
        let Some(seat) = timelines.connections.seat(player) else { return };
        let (attack, Some(mirror)) = (strike.blow.attack, seat.timeline()) else { return };
        // A client would hear too late that its shot had been stopped here, and could hit one of its
        // own enemies with it as well. So a client's shot lands only where that client stops it.
        let is_shot = matches!(attack.part, Part::Shot(_));
        if is_shot && seat.has_client() {
            return;
        }
        let content = cx.stage.content();
        let faction = mirror.player().build(content).faction;
        let (centre, radius) = bounds(strike.shape);
        let is_near = |stand: &Stand| {
            let build = &content.kinds[stand.kind].build;
            build.faction != faction
                && stand.feet.flat().within(centre.flat(), radius + build.radius + DRIFT)
        };
        let touched = self.past.at(view, is_near).filter(|stand| {
            strike.shape.touches(stand.body(Len::ZERO, content))
                && !timelines.runs_on(player, stand.enemy)
        });
        for Stand { enemy, .. } in touched.collect::<Vec<_>>() {
            if self.land(player, view, strike.blow, enemy, cx) && is_shot {
                cx.work.push(Job::EndHazard(HazardId::Shot(attack), mirror.tick() + 1));
            }
        }
    }

    /// Lands a strike that its player says touched `enemy`, if it meets that enemy anywhere that it
    /// has been since the oldest pose that their screen could show.
    pub fn check_touch(
        &mut self,
        player: PlayerId,
        view: Tick,
        strike: &Strike,
        enemy: EnemyId,
        timelines: &Timelines,
        cx: &mut Context,
    ) {
        let Some((seat, agent)) = timelines.connections.seat(player).zip(timelines.agent(enemy))
        else {
            return;
        };
        let content = cx.stage.content();
        let present = Stand::of(&Pose::of_enemy(agent, None, &cx.stage));
        let is_foe = agent.data(content).build.faction != seat.player().build(content).faction;
        let could_touch = {
            let mut trail = self.past.trail(enemy, view - STALE).chain(present);
            let margin = slack(trail.clone());
            trail.any(|stand| strike.shape.touches(stand.body(margin, content)))
        };
        if is_foe && could_touch {
            self.land(player, view, strike.blow, enemy, cx);
        }
    }

    /// Sends a blow to an enemy, unless it has been sent before, and says whether it did.
    fn land(
        &mut self,
        player: PlayerId,
        view: Tick,
        blow: Blow,
        enemy: EnemyId,
        cx: &mut Context,
    ) -> bool {
        let is_new = self.landed.entry(player).or_default().add(blow.attack, enemy);
        if is_new {
            let ignores_iframes = baseline::mode(&cx.settings).rewinds_iframes
                && self
                    .past
                    .viewed(enemy, view)
                    .is_some_and(|seen| !seen.is_invulnerable(cx.stage.content()));
            cx.counters.rewound_hits += 1;
            cx.work
                .push(Job::OrderEnemy(enemy, EnemyOrder::Blow(Blow { ignores_iframes, ..blow })));
        }
        is_new
    }
}

#[cfg(test)]
mod tests {
    use aggro_protocol::pose::State;
    use aggro_sim::id::BodyId;

    use super::*;

    #[test]
    fn an_enemy_is_rewound_by_its_own_tick_however_far_its_master_lags() {
        for lag in 0..12 {
            let mut past = Past::default();
            for now in (60..120).step_by(SNAPSHOT_TICKS as usize) {
                // The enemy runs 10 cm a tick.
                let (tick, state) = (Tick(now - lag), State { health: 1, ..State::default() });
                let (id, at) = (BodyId::Enemy(EnemyId(0)), [tick.0 as i32 * 10, 0, 0]);
                past.record(Tick(now), &[Pose { id, tick, at, facing: 0, state }]);
            }
            for view in 70..100 {
                let feet = past.at(Tick(view), |_| true).next().unwrap().feet;
                let off = (feet.x - Len::mm(view as i16 * 100)).abs();
                assert!(off < Len::mm(2), "{off:?} off at {view}, with a lag of {lag}");
            }
        }
    }
}
