//! Tests a player's strike against the enemies that they do not run, where they saw them.

use std::collections::{BTreeMap, VecDeque};

use aggro_protocol::pose::Pose;
use aggro_sim::hazard::{HazardId, Strike};
use aggro_sim::hit::{Attack, Part};
use aggro_sim::id::{EnemyId, KindId, PlayerId};
use aggro_sim::math::{Len, Ratio, Vec3};
use aggro_sim::shape::{Cylinder, Shape};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::EnemyOrder;

use crate::context::Context;
use crate::timelines::Timelines;
use crate::work::Job;

/// Snapshots kept: 1.2 s, which is further back than any view that has not stalled.
const KEPT: usize = 24;
/// Hits by one player that are remembered. An enemy also remembers those that it took.
const MAX_LANDED: usize = 64;
/// More than an enemy can move between two snapshots.
const DRIFT: Len = Len::metres(3);

/// Where a living enemy stood.
#[derive(Clone, Copy)]
struct Stand {
    enemy: EnemyId,
    kind: KindId,
    tick: Tick,
    feet: Vec3,
}

/// The enemies of recent snapshots, oldest first, each in order of id.
#[derive(Default)]
struct Past(VecDeque<(Tick, Vec<Stand>)>);

impl Past {
    fn record(&mut self, now: Tick, poses: &[Pose]) {
        let oldest = if self.0.len() == KEPT { self.0.pop_front() } else { None };
        let mut stands = oldest.map(|(_, stands)| stands).unwrap_or_default();
        stands.clear();
        stands.extend(poses.iter().filter(|pose| pose.state.health > 0).filter_map(|pose| {
            let (enemy, kind) = (pose.id.enemy()?, KindId(pose.state.kind));
            Some(Stand { enemy, kind, tick: pose.tick, feet: pose.position() })
        }));
        self.0.push_back((now, stands));
    }

    /// The enemies that `is_near` accepts, placed as a client interpolates them at `view`.
    fn at(&self, view: Tick, is_near: impl Fn(&Stand) -> bool) -> impl Iterator<Item = Stand> {
        let after = self.0.partition_point(|(tick, _)| *tick < view);
        let stands = |at: usize| self.0.get(at).map_or(&[][..], |(_, stands)| stands);
        let earlier = stands(after.saturating_sub(1));
        stands(after).iter().filter(move |stand| is_near(stand)).map(move |&later| {
            let before = earlier.binary_search_by_key(&later.enemy, |stand| stand.enemy);
            let Some(before) = before.ok().map(|at| earlier[at]).filter(|_| view < later.tick)
            else {
                return later;
            };
            let span = later.tick.since(before.tick).max(1);
            let share = Ratio::of(view.since(before.tick).into(), span.into());
            Stand { feet: before.feet.lerp(later.feet, share), ..later }
        })
    }
}

/// The latest hits that rewinding has given one player, so that each is sent once.
#[derive(Default)]
struct Landed(VecDeque<(Attack, EnemyId)>);

impl Landed {
    /// A swing hits each enemy once, and a shot hits one enemy.
    fn add(&mut self, attack: Attack, enemy: EnemyId) -> bool {
        let is_shot = matches!(attack.part, Part::Shot(_));
        if self.0.iter().any(|(known, victim)| *known == attack && (is_shot || *victim == enemy)) {
            return false;
        }
        if self.0.len() == MAX_LANDED {
            self.0.pop_front();
        }
        self.0.push_back((attack, enemy));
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

    pub fn judge(
        &mut self,
        player: PlayerId,
        view: Tick,
        strike: &Strike,
        timelines: &Timelines,
        cx: &mut Context,
    ) {
        let Some(mirror) = timelines.connections.seat(player).and_then(|seat| seat.timeline())
        else {
            return;
        };
        let content = cx.stage.content();
        let faction = mirror.player().build(content).faction;
        let (centre, radius) = bounds(strike.shape);
        let is_near = |stand: &Stand| {
            let build = &content.kinds[stand.kind].build;
            build.faction != faction
                && stand.feet.flat().within(centre.flat(), radius + build.radius + DRIFT)
        };
        let touched = self.past.at(view, is_near).filter(|stand| {
            let build = &content.kinds[stand.kind].build;
            let body = Cylinder { feet: stand.feet, radius: build.radius, height: build.height };
            strike.shape.touches(body) && !timelines.runs_on(player, stand.enemy)
        });
        let attack = strike.blow.attack;
        for Stand { enemy, .. } in touched {
            if !self.landed.entry(player).or_default().add(attack, enemy) {
                continue;
            }
            if let Part::Shot(_) = attack.part {
                cx.work.push(Job::EndHazard(HazardId::Shot(attack), mirror.tick() + 1));
            }
            cx.counters.rewound_hits += 1;
            cx.work.push(Job::OrderEnemy(enemy, EnemyOrder::Blow(strike.blow)));
        }
    }
}
