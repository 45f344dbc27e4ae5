//! Who has each of the level's items. Only the room decides, so no two enemies get the same one.

use std::collections::BTreeMap;

use aggro_sim::id::EnemyId;
use aggro_sim::level::ItemId;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::EnemyOrder;
use serde::{Deserialize, Serialize};

use super::Director;
use crate::context::Context;
use crate::leases::Leases;
use crate::work::Job;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Items {
    pub taken: BTreeMap<ItemId, Taken>,
    /// The answers to this tick's claims, which are all sent at its end.
    answers: Vec<(EnemyId, EnemyOrder)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Taken {
    By(EnemyId),
    Until(Tick),
}

impl Items {
    pub fn claim(&mut self, enemy: EnemyId, item: ItemId, ticket: u8) {
        let granted = *self.taken.entry(item).or_insert(Taken::By(enemy)) == Taken::By(enemy);
        self.answers.push((enemy, EnemyOrder::Claim { ticket, granted }));
    }

    /// If `enemy` has the item, it is free again from the tick `back`.
    pub fn give_up(&mut self, enemy: EnemyId, item: ItemId, back: Tick) {
        if let Some(taken) = self.taken.get_mut(&item).filter(|it| **it == Taken::By(enemy)) {
            *taken = Taken::Until(back);
        }
    }

    pub fn release_all_of(&mut self, enemy: EnemyId) {
        self.taken.retain(|_, taken| *taken != Taken::By(enemy));
    }
}

impl Director {
    pub fn answer_claims(&mut self, cx: &mut Context) {
        let answers = self.attempt.items.answers.drain(..);
        cx.work.extend(answers.map(|(enemy, answer)| Job::OrderEnemy(enemy, answer)));
    }

    /// Frees the items whose time has come, and tells the timelines of any change.
    pub fn respawn_items(&mut self, leases: &mut Leases, cx: &Context) {
        let taken = &mut self.attempt.items.taken;
        taken.retain(|_, taken| !matches!(taken, Taken::Until(back) if *back <= cx.now));
        if !taken.keys().eq(&leases.world().taken) {
            leases.change_world().taken = taken.keys().copied().collect();
        }
    }
}
