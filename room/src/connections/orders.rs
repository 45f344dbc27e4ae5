//! Gets an order to a player exactly once, present or not.
//!
//! Changing an absent player means offering them a new reset, and a player whose offer changed more
//! often than once a round trip could never return. So while they have a connection, orders wait
//! for their next timeline, and are applied without it only in a batch each second, or less often
//! on a long link.

use aggro_sim::level::Gates;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use aggro_sim::timeline::{PlayerOrder, Stimulus};
use serde::{Deserialize, Serialize};

use super::seat::{Presence, Seat};
use crate::context::Context;
use crate::notes::Note;
use crate::work::Emitter;

/// Orders for an absent player.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Withheld {
    orders: Vec<PlayerOrder>,
    since: Tick,
}

impl Seat {
    /// The orders that have been given and have yet to take effect.
    pub fn coming_orders(&self) -> impl Iterator<Item = &PlayerOrder> {
        let unapplied = self.mirror().into_iter().flat_map(|mirror| mirror.unapplied());
        let issued = unapplied.filter_map(|stimulus| match stimulus {
            Stimulus::Player(order) => Some(order),
            _ => None,
        });
        issued.chain(&self.withheld.orders)
    }

    pub fn order(&mut self, order: PlayerOrder, gates: Gates, cx: &mut Context) {
        cx.notes.add(|| Note::Player(self.id, order));
        if self.withheld.orders.is_empty() {
            self.withheld.since = cx.now;
        }
        self.withheld.orders.push(order);
        self.pass_on_orders(gates, cx);
    }

    /// Issues or applies the player's withheld orders, if their time has come.
    pub fn pass_on_orders(&mut self, gates: Gates, cx: &mut Context) {
        let (now, link) = (cx.now, self.link.as_ref().filter(|_| !self.is_present()));
        let wait = link.map_or(0, |link| link.patience().max(TICKS_PER_SECOND));
        if self.withheld.orders.is_empty() || now.since(self.withheld.since) < wait {
            return;
        }
        let orders = std::mem::take(&mut self.withheld.orders);
        let Presence::Absent { player, .. } = &mut self.presence else {
            return orders.into_iter().for_each(|order| self.issue(Stimulus::Player(order), now));
        };
        cx.work.gather(Emitter::Server, |events| {
            orders.iter().for_each(|order| order.apply(player, cx.stage.content(), now, events));
        });
        self.offer_reset(None, gates);
    }
}
