//! Confirmed events, in order, for the game's backend to read by cursor.

mod happening;
mod message;

use std::collections::VecDeque;

pub use aggro_protocol::mail::Failure;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use aggro_sim::validate::limits::MAX_ENEMIES;
pub use happening::{Contact, Departure, Event, Happening, Offence, Share, Who, decimal, decimals};
pub use message::{Content, Scope};

/// Events are kept this long even past the room's usual number, so that a burst, such as a victory
/// that despawns every enemy, cannot push out what a reader has not had time to read.
const RECENT_TICKS: u32 = 10 * TICKS_PER_SECOND;
/// The most events that are kept for being recent: eight for each enemy of a full room.
const MAX_RECENT: usize = 8 * MAX_ENEMIES;

/// A reader has fallen behind the events that are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("events before {oldest} are no longer kept; read again after {}", oldest - 1)]
pub struct CursorExpired {
    pub oldest: u64,
}

pub struct Feed {
    events: VecDeque<Event>,
    /// The number of latest events that are kept, however old they are.
    kept: usize,
    last: u64,
    /// Events after this one are kept too, because no reader has yet been allowed them.
    held_after: u64,
    /// When a stuck enemy may next be reported.
    stuck_due: Tick,
}

impl Feed {
    pub(crate) fn new(kept: usize) -> Feed {
        Feed::resumed(kept, 0, Vec::new())
    }

    /// A feed whose newest event is `last`, with as many of `events` as lead up to it without a gap.
    pub(crate) fn resumed(kept: usize, last: u64, events: Vec<Event>) -> Feed {
        let newest_first = events.into_iter().rev().skip_while(|event| event.id > last);
        let run = newest_first.zip((1..=last).rev()).take_while(|(event, id)| event.id == *id);
        let mut events: VecDeque<_> = run.map(|(event, _)| event).collect();
        events.make_contiguous().reverse();
        let mut feed =
            Feed { events, kept: kept.max(1), last, held_after: u64::MAX, stuck_due: Tick(0) };
        feed.events.drain(..feed.events.len().saturating_sub(feed.limit()));
        feed
    }

    pub(crate) fn hold_after(&mut self, id: u64) {
        self.held_after = id;
    }

    pub(crate) fn push(&mut self, tick: Tick, what: Happening) {
        let held_after = self.held_after;
        let is_old =
            |event: &Event| tick.since(event.tick) > RECENT_TICKS && event.id <= held_after;
        while self.events.len() >= self.kept
            && (self.events.len() >= self.limit() || is_old(&self.events[0]))
        {
            self.events.pop_front();
        }
        // The memory that a burst took is given back once the burst has expired.
        if self.events.capacity() > 4 * self.events.len().max(self.kept) {
            self.events.shrink_to(self.kept);
        }
        self.last += 1;
        self.events.push_back(Event { id: self.last, tick, what });
    }

    /// The most events that are ever kept.
    pub(crate) fn limit(&self) -> usize {
        self.kept.max(MAX_RECENT)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn push(feed: &mut Feed, tick: u32, count: usize) -> usize {
        (0..count).for_each(|_| feed.push(Tick(tick), Happening::Won));
        feed.kept().count()
    }

    #[test]
    fn events_that_are_not_yet_final_outlast_their_ten_seconds() {
        let mut feed = Feed::new(8);
        push(&mut feed, 0, 100);
        feed.hold_after(40);
        assert_eq!(push(&mut feed, 5000, 1), 61);
    }

    #[test]
    fn a_resumed_feed_keeps_only_an_unbroken_run_up_to_its_last_event() {
        let events = [1, 2, 4, 5, 6].map(|id| Event { id, tick: Tick(0), what: Happening::Won });
        let resumed = |last| Feed::resumed(8, last, events.to_vec());
        let kept = |last| resumed(last).kept().map(|it| it.id).collect::<Vec<_>>();
        assert_eq!([5, 6, 7].map(kept), [vec![4, 5], vec![4, 5, 6], vec![]]);
    }

    #[test]
    fn a_burst_is_kept_for_ten_seconds_and_within_the_limit() {
        let mut feed = Feed::new(8);
        assert_eq!(push(&mut feed, 0, 5000), 5000);
        assert_eq!(push(&mut feed, 600, 1), 5001);
        assert_eq!(push(&mut feed, 601, 1), 8);
        assert_eq!(feed.after(0).err(), Some(CursorExpired { oldest: 4995 }));
        assert!(feed.events.capacity() < 100);
        assert_eq!(push(&mut feed, 602, 140_000), 131_072);
        assert_eq!(push(&mut Feed::new(150_000), 0, 160_000), 150_000);
    }
}
