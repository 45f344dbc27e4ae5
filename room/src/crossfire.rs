//! Enemies' attacks on enemies of other factions. No player's screen is at stake, so the room judges
//! them all, against each victim as it last stood on its own timeline.

use aggro_sim::hazard::{Hazard, HazardId, Strike};
use aggro_sim::hit::Attack;
use aggro_sim::id::EnemyId;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use aggro_sim::timeline::EnemyOrder;

use crate::room::Room;

/// Attacks followed at once. More than this harm no enemy.
const MAX_FOLLOWED: usize = 1024;

/// A committed attack, followed tick by tick.
pub(crate) struct Followed {
    id: HazardId,
    hazard: Hazard,
    /// The next tick to judge, and the last.
    next: Tick,
    last: Tick,
    landed: Vec<(Attack, EnemyId)>,
}

impl Room {
    pub(crate) fn follow_hazard(&mut self, hazard: Hazard) {
        let content = self.stage.content();
        let (next, last) = match hazard {
            Hazard::Swing(swing) => swing.live(content),
            Hazard::Shot(shot) if shot.attack.by.enemy().is_some() => {
                (shot.attack.start, shot.last())
            }
            Hazard::Shot(_) => return,
        };
        let faction = hazard.faction(content);
        let has_rival =
            self.leases.values().any(|it| content.kinds[it.kind].build.faction != faction);
        if has_rival && self.crossfire.len() < MAX_FOLLOWED {
            self.crossfire.push(Followed {
                id: hazard.id(),
                hazard,
                next,
                last,
                landed: Vec::new(),
            });
        }
    }

    pub(crate) fn drop_hazard(&mut self, id: HazardId, at: Tick) {
        for followed in self.crossfire.iter_mut().filter(|followed| followed.id == id) {
            followed.last = followed.last.min(at - 1);
        }
    }

    pub(crate) fn trade_blows(&mut self) {
        let (mut all, mut blows) = (std::mem::take(&mut self.crossfire), Vec::new());
        let now = self.tick;
        all.retain_mut(|followed| {
            self.sweep(followed, &mut blows);
            followed.next <= followed.last && now <= followed.last + TICKS_PER_SECOND
        });
        self.crossfire = all;
        for (enemy, strike, stopped) in blows {
            self.order_enemy(enemy, EnemyOrder::Blow(strike.blow));
            if let Some(at) = stopped {
                self.end_hazard(None, HazardId::Shot(strike.blow.attack), at);
            }
        }
    }

    /// Judges the ticks that are known, and lists each blow with the tick from which it has stopped
    /// a shot.
    fn sweep(&self, followed: &mut Followed, blows: &mut Vec<(EnemyId, Strike, Option<Tick>)>) {
        let content = self.stage.content();
        let faction = followed.hazard.faction(content);
        // A swing may yet be interrupted in the ticks that its master has not sent.
        let known = match followed.id {
            HazardId::Swing(enemy, _) => self.agent(enemy).map_or(Tick(0), |enemy| enemy.tick),
            HazardId::Shot(_) => self.tick,
        };
        let touched = |strike: Strike| {
            let enemies = self.agent_sets().flat_map(|(_, agents)| agents.iter());
            enemies.filter_map(move |(enemy, _)| {
                let build = &enemy.data(content).build;
                let is_rival = build.faction != faction && enemy.body.is_alive();
                (is_rival && strike.shape.touches(enemy.body.cylinder(build))).then_some(enemy)
            })
        };
        while followed.next <= known.min(followed.last) {
            let tick = followed.next;
            followed.next = tick + 1;
            match &mut followed.hazard {
                Hazard::Swing(swing) => {
                    while swing.tick < tick {
                        swing.advance(&self.stage);
                    }
                    for strike in swing.strikes(content) {
                        for enemy in touched(strike) {
                            if !followed.landed.contains(&(strike.blow.attack, enemy.id)) {
                                followed.landed.push((strike.blow.attack, enemy.id));
                                blows.push((enemy.id, strike, None));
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
                        followed.last = tick;
                        blows.push((enemy.id, strike, Some(followed.next)));
                    }
                }
            }
        }
    }
}
