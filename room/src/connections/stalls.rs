//! How steady a player's link has been, which sets their stall limit and their stall budget.

use std::collections::VecDeque;

use aggro_sim::tick::{TICKS_PER_SECOND, Tick, ticks_from_ms};
use serde::{Deserialize, Serialize};

use crate::settings::MAX_STALL_TICKS;

/// Stalls under attack that a player is forgiven in [`BUDGET_TICKS`].
const STALL_BUDGET: usize = 3;
const BUDGET_TICKS: u32 = ticks_from_ms(60_000);
/// How long a burst of loss widens the stall limit.
const BURST_MEMORY: u32 = ticks_from_ms(120_000);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Stalls {
    /// When a packet last brought new frames.
    #[serde(skip)]
    progress: Option<Tick>,
    /// The longest recent gap between such packets, and when it ended.
    burst: (u32, Tick),
    /// The latest stalls, and the latest under attack.
    all: VecDeque<Tick>,
    under_attack: VecDeque<Tick>,
    quiet_until: Tick,
}

impl Stalls {
    /// A copy without what belongs to a connection.
    pub fn image(&self) -> Stalls {
        Stalls { progress: None, ..self.clone() }
    }

    /// A packet has brought new frames. A gap that `is_excused` may be the server's own.
    pub fn note_progress(&mut self, now: Tick, is_excused: bool) {
        let gap = self.progress.replace(now).map_or(0, |before| now.since(before));
        // A longer gap is an outage, which no limit would have ridden out.
        if !is_excused && gap <= MAX_STALL_TICKS && gap >= self.recent_gap(now) {
            self.burst = (gap, now);
        }
    }

    fn recent_gap(&self, now: Tick) -> u32 {
        if now.since(self.burst.1) < BURST_MEMORY { self.burst.0 } else { 0 }
    }

    pub fn limit(&self, configured: u32, now: Tick) -> u32 {
        configured.max(self.recent_gap(now) * 3 / 2).clamp(1, MAX_STALL_TICKS)
    }

    /// Counts a stall under attack, and says whether it is past the budget.
    pub fn spend(&mut self, now: Tick) -> bool {
        exceeds_budget(&mut self.under_attack, now)
    }

    /// Counts any stall, and says whether there have been more than the budget. It says so at most
    /// once a second.
    pub fn is_worth_reporting(&mut self, now: Tick) -> bool {
        let is_due = exceeds_budget(&mut self.all, now) && self.quiet_until <= now;
        if is_due {
            self.quiet_until = now + TICKS_PER_SECOND;
        }
        is_due
    }
}

fn exceeds_budget(stalls: &mut VecDeque<Tick>, now: Tick) -> bool {
    stalls.retain(|then| now.since(*then) < BUDGET_TICKS);
    stalls.push_back(now);
    stalls.len() > STALL_BUDGET && stalls.pop_front().is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_of_stalls_comes_back_after_a_minute() {
        let mut stalls = Stalls::default();
        let is_past = [0, 1, 2, 3, 4 + BUDGET_TICKS].map(|tick| stalls.spend(Tick(tick)));
        assert_eq!(is_past, [false, false, false, true, false]);
    }

    #[test]
    fn a_burst_widens_the_limit_for_two_minutes() {
        let mut stalls = Stalls::default();
        [10, 26].into_iter().for_each(|tick| stalls.note_progress(Tick(tick), false));
        let limits = [25, 26].map(|tick| stalls.limit(12, Tick(tick + BURST_MEMORY)));
        assert_eq!(limits, [24, 12]);
    }
}
