//! Keeps a room's packets and ticks until its next snapshot, so that it runs them in one go.
//!
//! Nothing reaches a player between snapshots, and the room gets the same calls in the same order.
//! Its state is then fetched into the processor's cache once, and not once for each tick.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use aggro_protocol::SNAPSHOT_TICKS;
use aggro_sim::tick::Tick;

/// The most packets and ticks that wait. One more has them all run at once.
const MAX_CALLS: usize = 1024;
/// A room whose ticks take longer than this runs each in its time, or they would hold up its snapshot.
const LIGHT_TICK: Duration = Duration::from_micros(500);

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Call<P> {
    Packet(P),
    /// A tick that was due at `planned`, and that the thread came to at `reached`.
    Tick {
        planned: Instant,
        reached: Instant,
    },
}

pub(super) struct Backlog<P> {
    calls: VecDeque<Call<P>>,
    ticks: u32,
    /// The smoothed time that a tick takes.
    cost: Duration,
}

impl<P> Default for Backlog<P> {
    fn default() -> Self {
        Backlog { calls: VecDeque::new(), ticks: 0, cost: Duration::ZERO }
    }
}

impl<P> Backlog<P> {
    /// Adds a call for a room that has `lived` this tick, and says whether they may all go on waiting.
    #[must_use]
    pub fn push(&mut self, call: Call<P>, lived: Tick) -> bool {
        let is_tick = matches!(call, Call::Tick { .. });
        self.ticks += u32::from(is_tick);
        self.calls.push_back(call);
        let is_snapshot = is_tick && (lived + self.ticks).0.is_multiple_of(SNAPSHOT_TICKS);
        !is_snapshot && self.cost <= LIGHT_TICK && self.calls.len() <= MAX_CALLS
    }

    pub fn pop(&mut self) -> Option<Call<P>> {
        let call = self.calls.pop_front()?;
        self.ticks -= u32::from(matches!(call, Call::Tick { .. }));
        Some(call)
    }

    pub fn note_tick(&mut self, took: Duration) {
        self.cost = (self.cost * 15 + took) / 16;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tick(at: Instant) -> Call<u32> {
        Call::Tick { planned: at, reached: at }
    }

    #[test]
    fn calls_wait_for_the_tick_of_a_snapshot_and_keep_their_order() {
        let now = Instant::now();
        for (lived, ticks) in [(0, 3), (4, 2), (8, 1)] {
            let mut backlog = Backlog::default();
            for count in 1..=ticks {
                assert!(backlog.push(Call::Packet(count), Tick(lived)));
                assert_eq!(backlog.push(tick(now), Tick(lived)), count < ticks);
            }
            let given = (1..=ticks).flat_map(|count| [Call::Packet(count), tick(now)]);
            assert!(std::iter::from_fn(|| backlog.pop()).eq(given));
            assert!(backlog.push(tick(now), Tick(lived + ticks)));
        }
    }

    #[test]
    fn a_flood_does_not_wait() {
        let mut backlog = Backlog::default();
        let waited = (0..).take_while(|packet| backlog.push(Call::Packet(*packet), Tick(0)));
        assert_eq!(waited.count(), MAX_CALLS);
    }

    #[test]
    fn a_heavy_room_does_not_wait_until_it_is_light_again() {
        let mut backlog = Backlog::default();
        for (took, waits) in [(LIGHT_TICK * 2, false), (LIGHT_TICK / 2, true)] {
            (0..60).for_each(|_| backlog.note_tick(took));
            assert_eq!(backlog.push(Call::Packet(0), Tick(0)), waits);
        }
    }
}
