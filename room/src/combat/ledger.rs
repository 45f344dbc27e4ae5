//! Who has dealt an enemy its damage.

use crate::feed::Share;

/// Players whose damage to one enemy is kept by name. Any more count as nobody's.
const MAX_SHARES: usize = 128;

/// The damage that one enemy has taken, by dealer.
#[derive(Default)]
pub(super) struct Ledger(Vec<(Option<String>, u64)>);

impl Ledger {
    pub fn add(&mut self, player: Option<&str>, damage: i32) {
        let Ok(damage @ 1..) = u64::try_from(damage) else { return };
        let find = |player| self.0.iter().position(|(known, _)| known.as_deref() == player);
        let player = player.filter(|_| self.0.len() < MAX_SHARES || find(player).is_some());
        match find(player) {
            Some(at) => self.0[at].1 += damage,
            None => self.0.push((player.map(str::to_owned), damage)),
        }
    }

    pub fn shares(&self) -> Vec<Share> {
        let total: u64 = self.0.iter().map(|(_, damage)| damage).sum();
        // Rounding the running sum, rather than each share, leaves no remainder.
        let (mut so_far, mut given) = (0, 0);
        let share = |(player, damage): &(Option<String>, u64)| {
            so_far += damage;
            let percent = ((so_far * 100 + total / 2) / total) as u8 - given;
            given += percent;
            Share { player: player.clone(), damage: *damage, percent }
        };
        self.0.iter().map(share).collect()
    }
}
