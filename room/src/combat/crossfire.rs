//! Enemies' hits on each other, to harm or to aid. No player's screen is at stake, so the room judges
//! them all, against each victim as it last stood on its own timeline.

use std::collections::{BTreeSet, VecDeque};

use aggro_sim::agent::Agent;
use aggro_sim::budget::{self, Limit, Mark, SWEEP_STEPS};
use aggro_sim::hazard::{Hazard, HazardId};
use aggro_sim::hit::Attack;
use aggro_sim::id::{EnemyId, FactionId};
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use serde::{Deserialize, Serialize};

use super::victims::Victims;
use crate::context::Context;
use crate::leases::Leases;
use crate::timelines::Timelines;
use crate::work::Job;

/// The most attacks that are followed at once.
const MAX_FOLLOWED: usize = 8192;

/// A committed attack, followed tick by tick.
#[derive(Clone, Serialize, Deserialize)]
struct Followed {
    id: HazardId,
    hazard: Hazard,
    /// The next tick to judge, and the last.
    next: Tick,
    last: Tick,
    landed: BTreeSet<(Attack, EnemyId)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Crossfire {
    /// The attack that has waited longest to be judged is first.
    followed: VecDeque<Followed>,
}

/// Whether the room has an enemy of another faction.
fn has_rival(faction: FactionId, leases: &Leases, cx: &Context) -> bool {
    let kinds = &cx.stage.content().kinds;
    cx.stage.has_rival_enemies() && leases.kinds().any(|kind| kinds[kind].build.faction != faction)
}

impl Crossfire {
    pub fn follow(&mut self, hazard: Hazard, leases: &Leases, cx: &mut Context) {
        let content = cx.stage.content();
        let ((next, last), aids) =
            (hazard.live(content), hazard.hits(content).any(|it| it.is_aid()));
        if hazard.id().attacker().enemy().is_none()
            || !(aids || has_rival(hazard.faction(content), leases, cx))
        {
            return;
        }
        let (id, landed) = (hazard.id(), BTreeSet::new());
        if self.followed.len() < MAX_FOLLOWED {
            self.followed.push_back(Followed { id, hazard, next, last, landed });
        } else {
            cx.work.push(Job::Limit(id.attacker(), Limit::Crossfire));
        }
    }

    pub fn end(&mut self, id: HazardId, at: Tick) {
        for followed in self.followed.iter_mut().filter(|followed| followed.id == id) {
            followed.last = followed.last.min(at - 1);
        }
    }

    /// Judges the ticks that have become known, and queues each blow. The attacks that this tick's
    /// steps do not reach go first in the next, and are given up a second after their end.
    pub fn judge(&mut self, timelines: &Timelines, cx: &mut Context) {
        if self.followed.is_empty() {
            return;
        }
        let stage = cx.stage.clone();
        let victims = Victims::gather(timelines, &stage, cx.now);
        let (start, mut judged) = (Mark::now(), 0);
        for followed in self.followed.iter_mut().take_while(|_| start.spent() < SWEEP_STEPS) {
            followed.sweep(&victims, start, timelines, cx);
            judged += 1;
        }
        self.followed.rotate_left(judged);
        self.followed.retain(|followed| {
            let is_late = cx.now > followed.last + TICKS_PER_SECOND;
            if is_late && followed.is_due(timelines, cx) {
                cx.work.push(Job::Limit(followed.id.attacker(), Limit::Crossfire));
            }
            followed.next <= followed.last && !is_late
        });
    }
}

impl Followed {
    /// Whether the next tick can be judged. A swing may yet be interrupted in the ticks that its
    /// master has not sent.
    fn is_due(&self, timelines: &Timelines, cx: &Context) -> bool {
        let known = || match self.id {
            HazardId::Swing(enemy, _) => timelines.agent(enemy).map_or(Tick(0), |enemy| enemy.tick),
            HazardId::Shot(_) | HazardId::Zone(_) => cx.now,
        };
        self.next <= self.last.min(cx.now) && self.next <= known()
    }

    /// Judges each tick that is due, until the pass that began at `start` has used its steps.
    fn sweep(&mut self, victims: &Victims, start: Mark, timelines: &Timelines, cx: &mut Context) {
        let stage = cx.stage.clone();
        let (content, is_spent) = (stage.content(), || start.spent() >= SWEEP_STEPS);
        while self.is_due(timelines, cx) && !is_spent() {
            let tick = self.next;
            budget::spend(16);
            match &mut self.hazard {
                Hazard::Swing(swing) if swing.tick < tick => {
                    swing.advance(&stage);
                    continue;
                }
                Hazard::Swing(swing) => {
                    for strike in swing.strikes(content) {
                        let attack = strike.blow.attack;
                        let is_new = |it: &Agent| !self.landed.contains(&(attack, it.id));
                        let touched = victims.touched(strike, is_new).take_while(|_| !is_spent());
                        for (victim, impact) in touched.collect::<Vec<_>>() {
                            self.landed.insert((attack, victim.agent.id));
                            victim.send(strike.blow_at(impact, content), cx);
                            if is_spent() {
                                return;
                            }
                        }
                        if is_spent() {
                            return;
                        }
                    }
                }
                Hazard::Shot(shot) => {
                    let strike = shot.strike(tick, content);
                    let mut met: Vec<_> = victims.touched(strike, |_| true).collect();
                    met.sort_by_key(|(victim, impact)| (impact.depth, victim.agent.id));
                    for (victim, impact) in met.iter().take(strike.capacity(content)) {
                        victim.send(strike.blow_at(*impact, content), cx);
                    }
                    if !met.is_empty() && strike.ray.is_none() {
                        self.last = tick;
                        cx.work.push(Job::EndHazard(self.id, tick + 1));
                    }
                }
                Hazard::Zone(_) => {}
            }
            self.next = tick + 1;
        }
    }
}
