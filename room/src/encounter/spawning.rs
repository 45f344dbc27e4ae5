//! Brings enemies into the fight, as strong as the party makes them, and takes them out.

use aggro_sim::agent::Agent;
use aggro_sim::budget::{Mark, SWEEP_STEPS};
use aggro_sim::content::Spawn;
use aggro_sim::id::{EnemyId, KindId};
use aggro_sim::level::Spot;
use aggro_sim::math::{Angle, Len, Vec3};
use aggro_sim::timeline::EnemyOrder;

use super::roster::is_foe;
use super::{Director, Origin};
use crate::context::Context;
use crate::feed::Happening;
use crate::leases::Leases;
use crate::timelines::Timelines;
use crate::work::Job;

/// The enemies that are spawned between two looks at the tick's budget.
const BATCH: usize = 8;
/// The places that are tried for a hidden enemy, and the ticks until it tries again.
const HIDING_TRIES: usize = 4;
const HIDING_TICKS: u32 = 15;
/// The height of a player's eyes, and how far round a corner their camera is taken to see.
const EYES: Len = Len::mm(1600);
const CAMERA: Len = Len::mm(750);

/// How many more enemies the room takes.
pub(crate) fn free_places(leases: &Leases, cx: &Context) -> usize {
    cx.settings.max_enemies.saturating_sub(leases.len())
}

/// A place within `radius` that an enemy of this kind could walk to from `around`.
pub(crate) fn scatter(
    kind: KindId,
    around: Spot,
    radius: Len,
    leases: &Leases,
    cx: &mut Context,
) -> Spot {
    let girth = cx.stage.content().kinds[kind].build.radius;
    cx.stage.level().random_spot(around, radius, girth, leases.world().gates, &mut cx.dice)
}

/// A place for one of a spawn's enemies. If it `hides`, no player may see that place, whichever way
/// they face.
fn find_place(spawn: &Spawn, hides: bool, timelines: &Timelines, cx: &mut Context) -> Option<Spot> {
    let (stage, gates) = (cx.stage.clone(), timelines.leases.world().gates);
    let (level, build) = (stage.level(), &stage.content().kinds[spawn.kind].build);
    let (centre, range) = (level.nearest(spawn.at), cx.settings.interest);
    let is_seen = |spot: &Spot| {
        let head = spot.position + Vec3::up(build.height);
        let eyes =
            timelines.connections.seats().iter().map(|it| it.player().position() + Vec3::up(EYES));
        eyes.filter(|eyes| eyes.within(head, range)).any(|eyes| {
            let aside =
                Vec3::along((head - eyes).heading() + Angle::QUARTER, build.radius + CAMERA);
            [head, head + aside, head - aside].into_iter().any(|to| level.sees(eyes, to, gates))
        })
    };
    let mut tries =
        (0..HIDING_TRIES).map(|_| scatter(spawn.kind, centre, spawn.radius, &timelines.leases, cx));
    tries.find(|spot| !hides || !is_seen(spot))
}

impl Director {
    /// A foe's health and damage, in percent.
    fn scale(&self, cx: &Context) -> (u16, u16) {
        let gain = cx.stage.encounter().per_player;
        let grown = |gain: u16| {
            let more = u32::from(gain).saturating_mul(self.attempt.roster.guests());
            u16::try_from(more).unwrap_or(u16::MAX).saturating_add(100)
        };
        (grown(gain.health), grown(gain.damage))
    }

    /// Rescales the living foes if the party's size has changed their strength.
    pub fn scale_to_party(&mut self, timelines: &Timelines, cx: &mut Context) {
        let old = self.scale(cx);
        self.attempt
            .roster
            .set_guests(timelines.connections.seats().len().saturating_sub(1) as u32);
        let (health, damage) = self.scale(cx);
        if (health, damage) != old {
            let rescale = |enemy| Job::OrderEnemy(enemy, EnemyOrder::Scale { health, damage });
            cx.work.extend(self.attempt.roster.living_foes().map(rescale));
        }
    }

    /// Spawns whoever is due and has room. Those that this tick's steps do not reach stay due.
    pub fn spawn_due(&mut self, timelines: &mut Timelines, cx: &mut Context) {
        let (start, mut group) = (Mark::now(), 0);
        while start.spent() < SWEEP_STEPS {
            let most = free_places(&timelines.leases, cx).min(BATCH);
            let due = self.attempt.roster.take_due(group, most, cx.now);
            let Some((spawn, count)) = due.map(|(spawn, count)| (spawn.clone(), count)) else {
                break;
            };
            let waited = self.attempt.roster.seen_for(group, cx.now);
            let hides = spawn.hiding.is_some_and(|it| it.timeout.is_none_or(|most| waited < most));
            let mut seen = 0;
            for _ in 0..count {
                let Some(spot) = find_place(&spawn, hides, timelines, cx) else {
                    seen += 1;
                    continue;
                };
                let mut agent = self.recruit(spawn.kind, spot, Origin::Group(group as u16), cx);
                (agent.duty.squad, agent.duty.route) =
                    (spawn.squad.or(agent.duty.squad), spawn.route);
                timelines.leases.enlist(agent, cx);
            }
            if count > 0 {
                self.attempt.roster.put_off(group, seen, cx.now, cx.now + HIDING_TICKS);
            }
            group += usize::from(count < BATCH);
        }
    }

    /// The caller has checked that there is a free place.
    pub fn spawn(
        &mut self,
        kind: KindId,
        spot: Spot,
        origin: Origin,
        leases: &mut Leases,
        cx: &mut Context,
    ) -> EnemyId {
        let agent = self.recruit(kind, spot, origin, cx);
        let enemy = agent.id;
        leases.enlist(agent, cx);
        enemy
    }

    /// Adds a new enemy to the roster. The caller must give it a lease.
    pub fn recruit(&mut self, kind: KindId, spot: Spot, origin: Origin, cx: &mut Context) -> Agent {
        let (enemy, is_foe) = (EnemyId(self.next_enemy), is_foe(kind, cx.stage.content()));
        self.next_enemy += 1;
        let mut agent = Agent::new(&cx.stage, enemy, kind, spot, cx.dice.key(), cx.now);
        if is_foe {
            let (health, damage) = self.scale(cx);
            agent.scale(health, damage, cx.stage.content());
        }
        self.attempt.roster.add(enemy, kind, origin, is_foe);
        let by = if let Origin::Add(caller) = origin { Some(caller) } else { None };
        let kind = cx.stage.content().kinds[kind].name.clone();
        cx.publish(Happening::Spawned { enemy, kind, by });
        agent
    }

    /// Whether `caller` has fewer than `cap` living adds, and the encounter is under its own limit.
    pub(super) fn allows_add(&self, caller: EnemyId, cap: u8, cx: &Context) -> bool {
        let (own, all) = self.attempt.roster.living_adds(caller);
        own < usize::from(cap) && all < usize::from(cx.stage.encounter().max_adds)
    }

    /// Removes an enemy for good, without a death.
    pub fn despawn(&mut self, enemy: EnemyId, cx: &mut Context) {
        if self.attempt.roster.remove(enemy) {
            self.attempt.items.release_all_of(enemy);
            cx.publish(Happening::Despawned { enemy });
            cx.work.push(Job::OrderEnemy(enemy, EnemyOrder::Despawn));
        }
    }

    /// An enemy's timeline has removed its body.
    pub fn note_removal(&mut self, enemy: EnemyId, cx: &Context) {
        self.attempt.items.release_all_of(enemy);
        self.attempt.roster.replace(enemy, cx.now);
    }
}
