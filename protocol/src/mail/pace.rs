//! How fast letters may go. A queue on the link delays the fight's datagrams too, so the pace rises
//! gently while letters wait for it, and falls to its least at the first sign of one.

use aggro_sim::tick::Tick;

use super::{Allowance, Rate};
use crate::MAX_DATAGRAM;

/// The least and the most bytes a second, repeats included.
const LEAST: usize = 1 << 10;
const MOST: usize = 8 << 10;
/// What the pace gains for each tick in which a letter waits for it: about 1 KiB a second, each second.
const GAIN: usize = 17;
/// A letter that was last refused longer ago than this has not been waiting all that time.
const MAX_WAIT: u32 = 6;
/// A round trip that is this many ticks over the least of late shows a queue on the link.
const QUEUE_TICKS: u32 = 3;
/// The least round trip is forgotten at a tick in this many, in case the route has changed.
const FORGET_TICKS: u32 = 600;

#[derive(Clone, Default)]
pub(super) struct Pace {
    allowance: Allowance,
    /// Bytes a second above the least pace.
    gained: usize,
    /// When a letter last had to wait.
    refused: Tick,
    /// The least recent round trip, and when it was measured.
    least: Option<(u32, Tick)>,
}

impl Pace {
    /// Takes in the round trip, which is in ticks, and zero until it is known.
    pub fn observe(&mut self, round_trip: u32, now: Tick) {
        let least = self.least.map(|(least, then)| least + now.since(then) / FORGET_TICKS);
        if round_trip > 0 && least.is_none_or(|least| round_trip <= least) {
            self.least = Some((round_trip, now));
        }
        if least.is_some_and(|least| round_trip >= least + QUEUE_TICKS) {
            self.gained = 0;
        }
    }

    /// Spends `bytes`, and says whether the pace allowed them.
    pub fn spend(&mut self, bytes: usize, now: Tick) -> bool {
        let rate = Rate { per_second: LEAST + self.gained, burst: MAX_DATAGRAM };
        let is_allowed = self.allowance.spend(bytes, rate, now);
        if !is_allowed {
            let waited = now.since(std::mem::replace(&mut self.refused, now)).min(MAX_WAIT);
            self.gained = (self.gained + GAIN * waited as usize).min(MOST - LEAST);
        }
        is_allowed
    }
}
