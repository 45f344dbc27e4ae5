//! Enemies' attacks on enemies of other factions. No player's screen is at stake, so the room judges
//! them all, against each victim as it last stood on its own timeline.

use std::collections::{BTreeSet, VecDeque};

use aggro_sim::budget::{self, Limit, Mark, SWEEP_STEPS};
use aggro_sim::hazard::{Hazard, HazardId, Strike};
use aggro_sim::hit::Attack;
use aggro_sim::id::{EnemyId, FactionId};
use aggro_sim::math::Len;
use aggro_sim::shape::Cylinder;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use aggro_sim::timeline::EnemyOrder;

use super::hazards::BUSY_LOAD;
use crate::context::Context;
use crate::leases::Leases;
use crate::timelines::Timelines;
use crate::work::Job;

/// The most attacks that are followed at once.
const MAX_FOLLOWED: usize = 8192;
/// The steps of work that a blow counts as, for what the room must do about it.
const BLOW_STEPS: usize = 256;

/// A committed attack, followed tick by tick.
struct Followed {
    id: HazardId,
    hazard: Hazard,
    /// The next tick to judge, and the last.
    next: Tick,
    last: Tick,
    landed: BTreeSet<(Attack, EnemyId)>,
}

/// A living enemy, as an attack meets it.
struct Victim {
    id: EnemyId,
    faction: FactionId,
    body: Cylinder,
    /// Whether the enemy's master is too far behind to be sent a blow.
    is_busy: bool,
}

/// Every living enemy, in order of x.
#[derive(Default)]
struct Victims {
    all: Vec<Victim>,
    widest: Len,
}

#[derive(Default)]
pub(super) struct Crossfire {
    /// The attack that has waited longest to be judged is first.
    followed: VecDeque<Followed>,
    victims: Victims,
    /// The factions that have an enemy, with the tick and the number of enemies when they were listed.
    factions: (BTreeSet<FactionId>, Option<(Tick, usize)>),
}

impl Crossfire {
    pub fn follow(&mut self, hazard: Hazard, leases: &Leases, cx: &mut Context) {
        let content = cx.stage.content();
        let (next, last) = match hazard {
            Hazard::Swing(swing) => swing.live(content),
            Hazard::Shot(shot) if shot.attack.by.enemy().is_some() => {
                (shot.attack.start, shot.last())
            }
            Hazard::Shot(_) => return,
        };
        if !self.has_rival(hazard.faction(content), leases, cx) {
            return;
        }
        let (id, landed) = (hazard.id(), BTreeSet::new());
        if self.followed.len() < MAX_FOLLOWED {
            self.followed.push_back(Followed { id, hazard, next, last, landed });
        } else {
            cx.work.push(Job::Limit(id.attacker(), Limit::Crossfire));
        }
    }

    fn has_rival(&mut self, faction: FactionId, leases: &Leases, cx: &Context) -> bool {
        let ((factions, listed), now) = (&mut self.factions, (cx.now, leases.len()));
        if cx.stage.has_rival_enemies() && listed.replace(now) != Some(now) {
            let kinds = &cx.stage.content().kinds;
            factions.clear();
            factions.extend(leases.iter().map(|(_, lease)| kinds[lease.kind()].build.faction));
        }
        factions.iter().any(|other| *other != faction)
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
        self.victims.gather(timelines, cx);
        let (start, mut judged) = (Mark::now(), 0);
        for followed in self.followed.iter_mut().take_while(|_| start.spent() < SWEEP_STEPS) {
            followed.sweep(&self.victims, start, timelines, cx);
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

impl Victims {
    fn gather(&mut self, timelines: &Timelines, cx: &Context) {
        self.all.clear();
        for (master, agents) in timelines.agent_sets() {
            let seat = master.and_then(|player| timelines.connections.seat(player));
            let is_busy = seat.and_then(|seat| seat.load()) >= Some(BUSY_LOAD);
            for (enemy, _) in agents.iter().filter(|(enemy, _)| enemy.body.is_alive()) {
                let build = &enemy.data(cx.stage.content()).build;
                let (faction, body) = (build.faction, enemy.body.cylinder(build));
                self.all.push(Victim { id: enemy.id, faction, body, is_busy });
            }
        }
        self.all.sort_unstable_by_key(|victim| (victim.body.feet.x, victim.id));
        self.widest = self.all.iter().map(|victim| victim.body.radius).max().unwrap_or_default();
    }

    /// The enemies of other factions than this that a strike touches.
    fn touched(&self, strike: Strike, faction: FactionId) -> impl Iterator<Item = &Victim> {
        let (least, most) = strike.shape.span_x();
        let first = self.all.partition_point(|it| it.body.feet.x < least - self.widest);
        let near = &self.all[first..];
        let near = &near[..near.partition_point(|it| it.body.feet.x <= most + self.widest)];
        budget::spend(8 + near.len() / 2);
        near.iter().filter(move |it| it.faction != faction && strike.shape.touches(it.body))
    }
}

impl Victim {
    fn strike(&self, strike: Strike, cx: &mut Context) {
        budget::spend(BLOW_STEPS);
        cx.work.push(if self.is_busy {
            Job::Limit(strike.blow.attack.by, Limit::Crossfire)
        } else {
            Job::OrderEnemy(self.id, EnemyOrder::Blow(strike.blow))
        });
    }
}

impl Followed {
    /// Whether the next tick can be judged. A swing may yet be interrupted in the ticks that its
    /// master has not sent.
    fn is_due(&self, timelines: &Timelines, cx: &Context) -> bool {
        let known = || match self.id {
            HazardId::Swing(enemy, _) => timelines.agent(enemy).map_or(Tick(0), |enemy| enemy.tick),
            HazardId::Shot(_) => cx.now,
        };
        self.next <= self.last.min(cx.now) && self.next <= known()
    }

    /// Judges each tick that is due, until the pass that began at `start` has used its steps.
    fn sweep(&mut self, victims: &Victims, start: Mark, timelines: &Timelines, cx: &mut Context) {
        let stage = cx.stage.clone();
        let (content, is_spent) = (stage.content(), || start.spent() >= SWEEP_STEPS);
        let faction = self.hazard.faction(content);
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
                        for victim in victims.touched(strike, faction) {
                            budget::spend(8);
                            if self.landed.insert((strike.blow.attack, victim.id)) {
                                victim.strike(strike, cx);
                            }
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
                    let first = (victims.touched(strike, faction))
                        .min_by_key(|it| (it.body.feet.distance_squared(shot.origin), it.id));
                    if let Some(victim) = first {
                        self.last = tick;
                        victim.strike(strike, cx);
                        cx.work.push(Job::EndHazard(self.id, tick + 1));
                    }
                }
            }
            self.next = tick + 1;
        }
    }
}
