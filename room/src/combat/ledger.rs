//! Who has dealt an enemy its damage.

use aggro_sim::id::PlayerId;
use serde::{Deserialize, Serialize};

use crate::feed::Share;

/// Players whose damage to one enemy is kept by name. Any more count as nobody's.
const MAX_SHARES: usize = 128;

/// The damage that one enemy has taken, by dealer.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    pub dealt: Vec<(Option<String>, u64)>,
    /// The name of each player who has hit the enemy, since their poison outlasts their seat.
    names: Vec<(PlayerId, String)>,
}

impl Ledger {
    /// Counts damage toward the share of `dealer`. `name` is theirs, if they are still in the room.
    pub fn add(&mut self, dealer: Option<PlayerId>, name: Option<&str>, damage: i32) {
        let known = self.names.iter().position(|(player, _)| Some(*player) == dealer);
        if let (Some(dealer), Some(name), None) = (dealer, name, known) {
            if self.names.len() == MAX_SHARES {
                self.names.remove(0);
            }
            self.names.push((dealer, name.to_owned()));
        }
        let player = name.or(known.map(|at| self.names[at].1.as_str()));
        let Ok(damage @ 1..) = u64::try_from(damage) else { return };
        let find = |player| self.dealt.iter().position(|(known, _)| known.as_deref() == player);
        let player = player.filter(|_| self.dealt.len() < MAX_SHARES || find(player).is_some());
        match find(player) {
            Some(at) => self.dealt[at].1 += damage,
            None => self.dealt.push((player.map(str::to_owned), damage)),
        }
    }

    pub fn shares(&self) -> Vec<Share> {
        let total: u64 = self.dealt.iter().map(|(_, damage)| damage).sum();
        // Rounding the running sum, rather than each share, leaves no remainder.
        let (mut so_far, mut given) = (0, 0);
        let share = |(player, damage): &(Option<String>, u64)| {
            so_far += damage;
            let percent = ((so_far * 100 + total / 2) / total) as u8 - given;
            given += percent;
            Share { player: player.clone(), damage: *damage, percent }
        };
        self.dealt.iter().map(share).collect()
    }
}
