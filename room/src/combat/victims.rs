//! Every living enemy, as the attacks that the room judges meet it.

use aggro_sim::agent::Agent;
use aggro_sim::budget::{self, Limit};
use aggro_sim::controller::Ground;
use aggro_sim::hazard::Strike;
use aggro_sim::hit::Blow;
use aggro_sim::hurtbox::Impact;
use aggro_sim::id::{BodyId, EnemyId};
use aggro_sim::math::Len;
use aggro_sim::pack::Stage;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::EnemyOrder;

use super::hazards::BUSY_LOAD;
use crate::context::Context;
use crate::timelines::Timelines;
use crate::work::Job;

/// The steps of work that a blow counts as, for what the room must do about it.
const BLOW_STEPS: usize = 256;

/// An enemy as it last stood on its own timeline.
pub(super) struct Victim<'a> {
    pub agent: &'a Agent,
    x: Len,
    id: EnemyId,
    /// Whether the enemy's master is too far behind to be sent a blow.
    is_busy: bool,
}

pub(super) struct Victims<'a> {
    /// In order of x.
    all: Vec<Victim<'a>>,
    widest: Len,
    ground: Ground<'a>,
}

impl<'a> Victims<'a> {
    pub fn gather(timelines: &'a Timelines, stage: &'a Stage, now: Tick) -> Victims<'a> {
        let (mut all, mut widest) = (Vec::with_capacity(timelines.leases.len()), Len::ZERO);
        for (master, agents) in timelines.agent_sets() {
            let seat = master.and_then(|player| timelines.connections.seat(player));
            let is_busy = seat.and_then(|seat| seat.load()) >= Some(BUSY_LOAD);
            let living = agents.iter().filter(|(agent, _)| agent.body.is_alive());
            let living = living.inspect(|(agent, _)| widest = widest.max(stage.girth(agent.kind)));
            all.extend(living.map(|(agent, _)| Victim {
                agent,
                x: agent.body.position().x,
                id: agent.id,
                is_busy,
            }));
        }
        all.sort_unstable_by_key(|victim| (victim.x, victim.id));
        let gates = timelines.leases.world().gates;
        Victims { all, widest, ground: stage.ground(gates, now) }
    }

    /// The enemies that a strike touches, of those that it can reach and that `is_open` accepts.
    pub fn touched(
        &self,
        strike: Strike,
        is_open: impl Fn(&Agent) -> bool,
    ) -> impl Iterator<Item = (&Victim<'a>, Impact)> {
        let ((least, most), content) = (strike.shape.span_x(), self.ground.content);
        let near = &self.all[self.all.partition_point(|it| it.x < least - self.widest)..];
        let near = &near[..near.partition_point(|it| it.x <= most + self.widest)];
        budget::spend(8 + near.len() / 2);
        near.iter().filter_map(move |victim| {
            let (agent, faction) = (victim.agent, victim.agent.data(content).build.faction);
            let can_hit =
                strike.reaches(BodyId::Enemy(agent.id), faction, content) && is_open(agent);
            Some((victim, can_hit.then(|| agent.hurtboxes(content).meet(&strike, self.ground))??))
        })
    }
}

impl Victim<'_> {
    pub fn send(&self, blow: Blow, cx: &mut Context) {
        budget::spend(BLOW_STEPS);
        let at = blow.at.filter(|_| !Blow::is_plain(blow.attack, blow.part));
        cx.work.push(if self.is_busy {
            Job::Limit(blow.attack.by, Limit::Crossfire)
        } else {
            Job::OrderEnemy(self.agent.id, EnemyOrder::Blow(Blow { at, ..blow }))
        });
    }
}
