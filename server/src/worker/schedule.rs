//! Decides when each of a worker's rooms ticks.
//!
//! The tick period is cut into slots, and each room ticks in one of them, so that a thread wakes
//! only for a slot that has rooms. A late thread runs every slot that it missed, in order.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use aggro_protocol::SNAPSHOT_TICKS;
use aggro_sim::tick::TICKS_PER_SECOND;

/// The slots in one tick period.
const SLOTS: u64 = 4;
/// Slots between a room's snapshots, which are its dearest ticks and are spread out too.
const PHASES: u64 = SLOTS * SNAPSHOT_TICKS as u64;
const SLOTS_PER_SECOND: u64 = SLOTS * TICKS_PER_SECOND as u64;
/// Time lost beyond this is not made up: the rooms' clocks slip, and clients follow them.
const MAX_CATCH_UP: Duration =
    Duration::from_millis((aggro_room::MAX_CATCH_UP * 1000 / TICKS_PER_SECOND) as u64);

pub(super) struct Schedule {
    /// By room id, the slot of the room's first tick.
    first_slots: BTreeMap<u64, u64>,
    /// The number of rooms in each phase.
    phases: [usize; PHASES as usize],
    /// When slot zero was due.
    origin: Instant,
    /// The first slot that has not run.
    slot: u64,
}

/// One slot whose time has come.
pub(super) struct Due {
    pub planned: Instant,
    /// The time that will not be made up, if the thread is more than [`MAX_CATCH_UP`] late.
    pub skipped: Option<Duration>,
}

impl Schedule {
    pub fn new(now: Instant) -> Schedule {
        Schedule { first_slots: BTreeMap::new(), phases: Default::default(), origin: now, slot: 0 }
    }

    /// Puts a room in the phase that has the fewest.
    pub fn add(&mut self, room: u64, now: Instant) {
        if self.first_slots.is_empty() {
            (self.origin, self.slot) = (now, 0);
        }
        // A slot that is in use comes first among equals, since it costs no further wake-up.
        let first = (self.slot..self.slot + PHASES)
            .min_by_key(|slot| (self.phases[(slot % PHASES) as usize], slot % SLOTS))
            .unwrap_or(self.slot);
        self.phases[(first % PHASES) as usize] += 1;
        self.first_slots.insert(room, first);
    }

    pub fn remove(&mut self, room: u64) {
        if let Some(first) = self.first_slots.remove(&room) {
            self.phases[(first % PHASES) as usize] -= 1;
        }
    }

    /// When the next slot that has rooms is due.
    pub fn next_deadline(&self) -> Option<Instant> {
        self.next_slot().map(|slot| self.time_of(slot))
    }

    /// Takes the next slot if it is due, and adds the ids of its rooms to `rooms`.
    pub fn take_due(&mut self, now: Instant, rooms: &mut Vec<u64>) -> Option<Due> {
        let slot = self.next_slot().filter(|slot| self.time_of(*slot) <= now)?;
        let planned = self.time_of(slot);
        let skipped = Some(now - planned).filter(|behind| *behind > MAX_CATCH_UP);
        self.origin += skipped.unwrap_or_default();
        self.slot = slot + 1;
        let is_due = |first: u64| first <= slot && first % SLOTS == slot % SLOTS;
        rooms
            .extend(self.first_slots.iter().filter(|(_, first)| is_due(**first)).map(|(id, _)| id));
        Some(Due { planned, skipped })
    }

    fn time_of(&self, slot: u64) -> Instant {
        let (seconds, rest) = (slot / SLOTS_PER_SECOND, slot % SLOTS_PER_SECOND);
        self.origin + Duration::new(seconds, (rest * 1_000_000_000 / SLOTS_PER_SECOND) as u32)
    }

    fn next_slot(&self) -> Option<u64> {
        let phases = |slot: u64| self.phases.iter().skip((slot % SLOTS) as usize);
        (self.slot..self.slot + SLOTS)
            .find(|slot| phases(*slot).step_by(SLOTS as usize).any(|rooms| *rooms > 0))
    }
}
