//! Runs the encounter: who enters the fight, where and when.

use std::collections::BTreeMap;

use aggro_sim::brain::Effect;
use aggro_sim::capsule::Capsule;
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::level::Spot;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::PlayerOrder;

use crate::room::Room;

#[derive(Default)]
pub(crate) struct Director {
    next_enemy: u32,
    /// The spawn that each enemy came from.
    origins: BTreeMap<EnemyId, u16>,
    due: Vec<(Tick, Arrival)>,
}

#[derive(Clone, Copy)]
enum Arrival {
    Enemy(u16),
    Player(PlayerId),
}

impl Room {
    pub(crate) fn begin_encounter(&mut self) {
        let stage = self.stage.clone();
        for (index, spawn) in (0..).zip(&stage.encounter().spawns) {
            (0..spawn.count).for_each(|_| self.spawn(index));
        }
    }

    pub(crate) fn entrance(&self, player: PlayerId) -> Spot {
        let entrances = &self.stage.encounter().entrances;
        let at = entrances.get(player.0 as usize % entrances.len().max(1));
        self.stage.level().nearest(at.copied().unwrap_or_default())
    }

    fn spawn(&mut self, index: u16) {
        if self.leases.len() >= self.settings.max_enemies {
            return;
        }
        let (level, spawn) =
            (self.stage.level(), &self.stage.encounter().spawns[usize::from(index)]);
        let girth = self.stage.content().kinds[spawn.kind].build.radius;
        let scatter = self.dice.in_disc(spawn.radius);
        let spot = level.slide(level.nearest(spawn.at), scatter, girth, self.own.world.gates);
        let id = EnemyId(self.director.next_enemy);
        self.director.next_enemy += 1;
        self.director.origins.insert(id, index);
        let capsule = Capsule::new(&self.stage, id, spawn.kind, spot, self.dice.key(), self.tick);
        self.enlist(capsule);
    }

    pub(crate) fn direct(&mut self) {
        let now = self.tick;
        let due: Vec<_> = self.director.due.extract_if(.., |(at, _)| *at <= now).collect();
        for (_, arrival) in due {
            match arrival {
                Arrival::Enemy(spawn) => self.spawn(spawn),
                Arrival::Player(player) => {
                    if let Some(seat) = self.seat_of(player) {
                        self.order_player(seat, PlayerOrder::Respawn(self.entrance(player)));
                    }
                }
            }
        }
    }

    pub(crate) fn body_died(&mut self, body: BodyId) {
        if let Some((player, wait)) = body.player().zip(self.stage.encounter().player_respawn) {
            self.director.due.push((self.tick + wait, Arrival::Player(player)));
        }
    }

    pub(crate) fn enemy_removed(&mut self, enemy: EnemyId) {
        let Some(index) = self.director.origins.remove(&enemy) else { return };
        if let Some(wait) = self.stage.encounter().spawns[usize::from(index)].respawn {
            self.director.due.push((self.tick + wait, Arrival::Enemy(index)));
        }
    }

    pub(crate) fn serve_effect(&mut self, enemy: EnemyId, effect: Effect) {
        tracing::debug!(%enemy, ?effect, "effect");
    }
}
