//! Gets an order to a player exactly once, present or not.
//!
//! Changing an absent player means offering them a new reset, and a player whose offer changed more
//! often than once a round trip could never return. So while they have a connection, orders wait
//! for their next timeline, and are applied without it only in a batch each second.

use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use aggro_sim::timeline::{PlayerOrder, Stimulus};

use crate::audit::Note;
use crate::consequences::Source;
use crate::room::Room;
use crate::seat::{Presence, Seat};

/// Orders for an absent player.
#[derive(Default)]
pub(crate) struct Withheld {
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
}

impl Room {
    pub(crate) fn order_player(&mut self, index: usize, order: PlayerOrder) {
        self.note(|room| Some(Note::Player(room.seats[index].id, order)));
        let withheld = &mut self.seats[index].withheld;
        if withheld.orders.is_empty() {
            withheld.since = self.tick;
        }
        withheld.orders.push(order);
        self.pass_on_orders(index);
    }

    /// Issues or applies a player's withheld orders, if their time has come.
    pub(crate) fn pass_on_orders(&mut self, index: usize) {
        let (seat, now) = (&mut self.seats[index], self.tick);
        let may_return = seat.mirror().is_none() && seat.link.is_some();
        if seat.withheld.orders.is_empty()
            || may_return && now.since(seat.withheld.since) < TICKS_PER_SECOND
        {
            return;
        }
        let orders = std::mem::take(&mut seat.withheld.orders);
        let Presence::Absent { player, .. } = &mut seat.presence else {
            return orders.into_iter().for_each(|order| seat.issue(Stimulus::Player(order), now));
        };
        let mut events = Vec::new();
        for order in orders {
            order.apply(player, self.stage.content(), now, &mut events);
        }
        seat.offer_reset(None, self.own.world.gates);
        self.absorb(Source::Server, &mut events);
    }
}
