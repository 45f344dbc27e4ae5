//! Enemies' attacks on enemies of other factions. No player's screen is at stake, so the room judges
//! them all, against each victim as it last stood on its own timeline.

use aggro_sim::hazard::{Hazard, HazardId, Strike};
use aggro_sim::hit::Attack;
use aggro_sim::id::EnemyId;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use aggro_sim::timeline::EnemyOrder;

use crate::context::Context;
use crate::leases::Leases;
use crate::timelines::Timelines;
use crate::work::Job;

/// Attacks followed at once. More than this harm no enemy.
const MAX_FOLLOWED: usize = 1024;

/// A committed attack, followed tick by tick.
struct Followed {
    id: HazardId,
    hazard: Hazard,
    /// The next tick to judge, and the last.
    next: Tick,
    last: Tick,
    landed: Vec<(Attack, EnemyId)>,
}

#[derive(Default)]
pub(super) struct Crossfire(Vec<Followed>);

impl Crossfire {
    pub fn follow(&mut self, hazard: Hazard, leases: &Leases, cx: &Context) {
        let content = cx.stage.content();
        let (next, last) = match hazard {
            Hazard::Swing(swing) => swing.live(content),
            Hazard::Shot(shot) if shot.attack.by.enemy().is_some() => {
                (shot.attack.start, shot.last())
            }
            Hazard::Shot(_) => return,
        };
        let faction = hazard.faction(content);
        let has_rival =
            leases.iter().any(|(_, it)| content.kinds[it.kind()].build.faction != faction);
        if has_rival && self.0.len() < MAX_FOLLOWED {
            self.0.push(Followed { id: hazard.id(), hazard, next, last, landed: Vec::new() });
        }
    }

    pub fn end(&mut self, id: HazardId, at: Tick) {
        for followed in self.0.iter_mut().filter(|followed| followed.id == id) {
            followed.last = followed.last.min(at - 1);
        }
    }

    /// Judges the ticks that have become known, and queues each blow.
    pub fn judge(&mut self, timelines: &Timelines, cx: &mut Context) {
        self.0.retain_mut(|followed| {
            followed.sweep(timelines, cx);
            followed.next <= followed.last && cx.now <= followed.last + TICKS_PER_SECOND
        });
    }
}

impl Followed {
    fn sweep(&mut self, timelines: &Timelines, cx: &mut Context) {
        let content = cx.stage.content();
        let faction = self.hazard.faction(content);
        // A swing may yet be interrupted in the ticks that its master has not sent.
        let known = match self.id {
            HazardId::Swing(enemy, _) => timelines.agent(enemy).map_or(Tick(0), |enemy| enemy.tick),
            HazardId::Shot(_) => cx.now,
        };
        let touched = |strike: Strike| {
            let enemies = timelines.agent_sets().flat_map(|(_, agents)| agents.iter());
            enemies.filter_map(move |(enemy, _)| {
                let build = &enemy.data(content).build;
                let is_rival = build.faction != faction && enemy.body.is_alive();
                (is_rival && strike.shape.touches(enemy.body.cylinder(build))).then_some(enemy)
            })
        };
        while self.next <= known.min(self.last) {
            let tick = self.next;
            self.next = tick + 1;
            match &mut self.hazard {
                Hazard::Swing(swing) => {
                    while swing.tick < tick {
                        swing.advance(&cx.stage);
                    }
                    for strike in swing.strikes(content) {
                        for enemy in touched(strike) {
                            if !self.landed.contains(&(strike.blow.attack, enemy.id)) {
                                self.landed.push((strike.blow.attack, enemy.id));
                                cx.work
                                    .push(Job::OrderEnemy(enemy.id, EnemyOrder::Blow(strike.blow)));
                            }
                        }
                    }
                }
                Hazard::Shot(shot) => {
                    let strike = shot.strike(tick, content);
                    let first = touched(strike).min_by_key(|enemy| {
                        (enemy.body.position().distance_squared(shot.origin), enemy.id)
                    });
                    if let Some(enemy) = first {
                        self.last = tick;
                        cx.work.push(Job::OrderEnemy(enemy.id, EnemyOrder::Blow(strike.blow)));
                        cx.work.push(Job::EndHazard(self.id, self.next));
                    }
                }
            }
        }
    }
}
