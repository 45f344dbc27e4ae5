//! How late the server itself has been, which no player is blamed for.

use aggro_protocol::MAX_ROUND_TRIP;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick, ticks_from_ms};

/// A driver that is this many ticks late tells its room, with [`Room::handle_lateness`].
///
/// [`Room::handle_lateness`]: crate::Room::handle_lateness
pub const NOTABLE_LATENESS: u32 = 3;
/// The most ticks that a driver makes up. After a longer pause it goes on from where it stopped.
pub const MAX_CATCH_UP: u32 = ticks_from_ms(700);
/// The most that lateness adds to a limit. A client that hears nothing plays on for 750 ms, so after
/// any pause it is at most that far from the room, and takes 150 ms more to be sure of its clock.
const MAX_ALLOWANCE: u32 = ticks_from_ms(900);
/// Ticks that a pause can go on having effects once it is over: the longest round trip, and the time
/// that a client has to apply a stimulus and to bring its view up.
const AFTERMATH: u32 = MAX_ROUND_TRIP + 3 * TICKS_PER_SECOND / 2;

#[derive(Default)]
pub(crate) struct Lateness {
    /// The most that the server has been late since it was last on time for long.
    ticks: u32,
    /// The tick from which that no longer counts.
    until: Tick,
}

impl Lateness {
    pub fn note(&mut self, ticks: u32, now: Tick) {
        self.ticks = self.allowance(now).max(ticks.saturating_add(NOTABLE_LATENESS * 3));
        self.ticks = self.ticks.min(MAX_ALLOWANCE);
        self.until = now + self.ticks + AFTERMATH;
    }

    /// The ticks that are added to every limit on a player's time.
    pub fn allowance(&self, now: Tick) -> u32 {
        if now < self.until { self.ticks } else { 0 }
    }

    /// Whether a stall now may be the server's doing.
    pub fn excuses(&self, now: Tick) -> bool {
        self.allowance(now) > 0
    }
}
