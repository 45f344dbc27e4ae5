//! What the room does for each effect of a brain.

use aggro_protocol::item::{Item, News};
use aggro_sim::brain::{Effect, Number, RoomVariableId};
use aggro_sim::id::{EnemyId, Id};

use crate::feed::Happening;
use crate::room::Room;

/// A game event is not sent to a player who has this many bytes unacknowledged, so that a brain
/// that emits one on every tick cannot cost them their connection. The feed has them all.
const NEWS_BACKLOG: usize = 4096;

impl Room {
    pub(crate) fn serve_effect(&mut self, enemy: EnemyId, effect: Effect) {
        // One that a reset dismissed must not touch the new fight while its despawn travels.
        let Some(lease) = self.leases.get(&enemy).filter(|_| self.is_enlisted(enemy)) else {
            return;
        };
        let stage = self.stage.clone();
        let (brains, items) = (&stage.content().brains, stage.level().items());
        let kind = &stage.content().kinds[lease.kind];
        match effect {
            Effect::Spawn { kind, spot, cap } => self.spawn_add(enemy, kind, spot, cap),
            Effect::SetVariable { variable, value } => self.set_variable(variable, value),
            Effect::AddToVariable { variable, amount } => {
                let old = self.own.world.variables[variable.index()];
                self.set_variable(variable, Number(old.0.saturating_add(amount.0)));
            }
            Effect::Signal { signal, value } => self.signal(enemy, &brains.signals[signal], value),
            Effect::Gimmick(item) => self.signal(enemy, &items[item].kind, Number::ZERO),
            Effect::Phase(phase) => {
                if let Some(phase) = brains.brains[kind.brain].phases.get(usize::from(phase)) {
                    let (kind, phase) = (kind.name.clone(), phase.name.clone());
                    let news = News::Phase(enemy, phase.clone());
                    self.record_event(Happening::Phase { enemy, kind, phase }, news);
                }
            }
            Effect::Claim { item, ticket } => self.claim_item(enemy, item, ticket),
            Effect::Dropped(item) => self.give_up_item(enemy, item, 0),
            Effect::Consumed(item) => {
                self.give_up_item(enemy, item, items[item].respawn.unwrap_or(u32::MAX));
            }
            Effect::Gate { gate, closed } => self.move_gate(gate, closed),
            // Its pose shows the flight, and its death is reported as any other.
            Effect::Exploded { .. } => {}
            Effect::GaveUp(why) => {
                tracing::debug!(%enemy, ?why, "an enemy gave up its route");
                self.counters.routes_given_up += 1;
                if self.feed.may_report_stuck(self.tick) {
                    self.feed.push(self.tick, Happening::Stuck { enemy, kind: kind.name.clone() });
                }
            }
        }
    }

    pub(crate) fn set_variable(&mut self, variable: RoomVariableId, value: Number) {
        if std::mem::replace(&mut self.own.world.variables[variable.index()], value) != value {
            self.outdate_worlds();
        }
    }

    fn signal(&mut self, enemy: EnemyId, name: &str, value: Number) {
        self.feed.push(self.tick, Happening::Custom { enemy, name: name.to_owned(), value });
        let item = Item::News(News::Custom(enemy, name.to_owned(), value));
        let links = self.seats.iter_mut().filter_map(|seat| seat.link.as_mut());
        links.filter(|link| link.backlog() < NEWS_BACKLOG).for_each(|link| link.push(&item));
    }
}
