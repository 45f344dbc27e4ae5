//! Confirmed events, in order, for the game's backend to read by cursor.

mod happening;

use std::collections::VecDeque;

use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
pub use happening::{Contact, Departure, Event, Happening, Offence, Share, Who};

/// A reader has fallen behind the events that are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("events before {oldest} are no longer kept; read again after {}", oldest - 1)]
pub struct CursorExpired {
    pub oldest: u64,
}

pub struct Feed {
    events: VecDeque<Event>,
    kept: usize,
    last: u64,
    /// When a stuck enemy may next be reported.
    stuck_due: Tick,
}

impl Feed {
    pub(crate) fn new(kept: usize) -> Feed {
        Feed { events: VecDeque::new(), kept: kept.max(1), last: 0, stuck_due: Tick(0) }
    }

    pub(crate) fn push(&mut self, tick: Tick, what: Happening) {
        if self.events.len() == self.kept {
            self.events.pop_front();
        }
        self.last += 1;
        self.events.push_back(Event { id: self.last, tick, what });
    }

    pub(crate) fn may_report_stuck(&mut self, now: Tick) -> bool {
        let is_due = self.stuck_due <= now;
        if is_due {
            self.stuck_due = now + TICKS_PER_SECOND;
        }
        is_due
    }

    /// The id of the newest event; zero before the first.
    pub fn last(&self) -> u64 {
        self.last
    }

    /// Every event that is still kept.
    pub fn kept(&self) -> impl Iterator<Item = &Event> {
        self.events.iter()
    }

    /// The events after the one whose id is `cursor`.
    pub fn after(&self, cursor: u64) -> Result<impl Iterator<Item = &Event>, CursorExpired> {
        let dropped = self.last - self.events.len() as u64;
        let skip = cursor.min(self.last).checked_sub(dropped);
        Ok(self.events.range(skip.ok_or(CursorExpired { oldest: dropped + 1 })? as usize..))
    }
}
