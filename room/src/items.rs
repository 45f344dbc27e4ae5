//! Who has each of the level's items. Only the room decides, so no two enemies get the same one.

use std::collections::BTreeMap;

use aggro_sim::id::EnemyId;
use aggro_sim::level::ItemId;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::EnemyOrder;
use serde::Serialize;

use crate::room::Room;

#[derive(Default, Serialize)]
pub(crate) struct Items {
    taken: BTreeMap<ItemId, Taken>,
    /// They wait for the end of the tick, since a claimant may be between two timelines until then.
    answers: Vec<(EnemyId, EnemyOrder)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
enum Taken {
    By(EnemyId),
    Until(Tick),
}

impl Room {
    pub(crate) fn claim_item(&mut self, enemy: EnemyId, item: ItemId, ticket: u8) {
        let items = &mut self.director.items;
        let granted = *items.taken.entry(item).or_insert(Taken::By(enemy)) == Taken::By(enemy);
        items.answers.push((enemy, EnemyOrder::Claim { ticket, granted }));
    }

    /// If `enemy` has the item, it is free again after `wait` ticks.
    pub(crate) fn give_up_item(&mut self, enemy: EnemyId, item: ItemId, wait: u32) {
        let taken = self.director.items.taken.get_mut(&item);
        if let Some(taken) = taken.filter(|taken| **taken == Taken::By(enemy)) {
            *taken = Taken::Until(self.tick + wait);
        }
    }

    pub(crate) fn release_items_of(&mut self, enemy: EnemyId) {
        self.director.items.taken.retain(|_, taken| *taken != Taken::By(enemy));
    }

    /// Answers this tick's claims, respawns items, and tells the timelines of any change.
    pub(crate) fn settle_items(&mut self) {
        for (enemy, answer) in std::mem::take(&mut self.director.items.answers) {
            self.order_enemy(enemy, answer);
        }
        let (now, taken) = (self.tick, &mut self.director.items.taken);
        taken.retain(|_, taken| !matches!(taken, Taken::Until(back) if *back <= now));
        if !taken.keys().eq(&self.own.world.taken) {
            self.own.world.taken = taken.keys().copied().collect();
            self.outdate_worlds();
        }
    }
}
