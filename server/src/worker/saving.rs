//! Decides when a room is copied for saving. The copy is all that its thread pays for.

use std::sync::Arc;
use std::time::Instant;

use aggro_room::feed::CursorExpired;
use aggro_room::{Progress, Room};
use aggro_sim::tick::TICKS_PER_SECOND;

use crate::catalog::Listing;
use crate::saves::{Papers, Save};
use crate::shared::Shared;

/// Ticks between saves, which is the most play that a crash undoes on a sound disk or store.
const PERIOD: u32 = TICKS_PER_SECOND / 2;
/// A burst of this many events is saved at once, long before the feed could let go of any.
const BURST: u64 = 1 << 13;
/// An event stays in the feed for this many saves after it is written, for a reader who was waiting.
const READER_SAVES: u64 = 20;

pub(super) struct Saver {
    pub papers: Papers,
    listing: Arc<Listing>,
    serial: u64,
    /// The last event that a save has taken.
    taken: u64,
    /// The last event that had been written when the feed's hold last moved.
    written: u64,
    /// Ticks since the last save, and how far the encounter had come by then.
    age: u32,
    progress: Progress,
    is_urgent: bool,
}

impl Saver {
    /// Makes the room's first save.
    pub fn new(listing: Arc<Listing>, papers: Papers, room: &mut Room, shared: &Shared) -> Saver {
        let (written, progress) = (listing.mark.get().written, room.progress());
        // A backend waits for the room that it has created, and for a resumed room's events.
        let is_urgent = listing.wait > 0 || written > 0;
        let mut saver =
            Saver { papers, listing, serial: 0, taken: 0, written, age: 0, progress, is_urgent };
        room.hold_events_after(written);
        saver.listing.mark.ask_for_whole();
        saver.save(room, shared, None);
        saver
    }

    /// Saves the room if that is due. Call it on every tick, even of a room that stands still.
    pub fn tick(&mut self, room: &mut Room, shared: &Shared) {
        self.age += 1;
        let is_wanted = self.is_urgent || self.listing.mark.wants_whole();
        if self.age >= PERIOD
            || room.progress() != self.progress
            || room.feed().last() - self.taken >= BURST
            || (is_wanted && !shared.saves.has(&self.listing))
        {
            self.save(room, shared, None);
        }
    }

    /// Has the room saved as it stands for a backend that waits, and gives that save's serial.
    pub fn hurry(&mut self, room: &mut Room, shared: &Shared) -> u64 {
        self.is_urgent = true;
        let serial = self.serial + 1;
        // While the last copy has not even been taken up, another would only replace it.
        if !shared.saves.has(&self.listing) {
            self.save(room, shared, None);
        }
        serial
    }

    /// Saves the room now. With an `heir`, that server has it from this save on.
    pub fn save(&mut self, room: &mut Room, shared: &Shared, heir: Option<String>) {
        let is_whole = self.listing.mark.take_wish_for_whole();
        let save = self.copy_events(room, is_whole, shared);
        shared.saves.push(Save { image: Some(room.image().into()), heir, ..save });
        (self.age, self.progress) = (0, room.progress());
        if self.serial.is_multiple_of(READER_SAVES) {
            let written = self.listing.mark.get().written;
            room.hold_events_after(std::mem::replace(&mut self.written, written));
        }
    }

    /// Saves the room's end. It reads only the feed, so the room may have panicked.
    pub fn end(&mut self, room: &Room, shared: &Shared) {
        let save = self.copy_events(room, true, shared);
        shared.saves.push(ending(&self.listing, save));
    }

    fn copy_events(&mut self, room: &Room, is_whole: bool, shared: &Shared) -> Save {
        let (feed, is_first) = (room.feed(), self.serial == 0);
        let (events, is_whole) = match feed.after(std::mem::replace(&mut self.taken, feed.last())) {
            Ok(events) if !is_whole => (events.cloned().collect(), false),
            Err(CursorExpired { oldest }) if !is_first => {
                tracing::error!(
                    "one tick had more events than the feed holds, so some before {oldest} are not saved"
                );
                shared.metrics.events_dropped.inc();
                (feed.kept().cloned().collect(), true)
            }
            _ => (feed.kept().cloned().collect(), true),
        };
        self.serial += 1;
        Save {
            serial: self.serial,
            papers: self.papers.clone(),
            events,
            last_event: feed.last(),
            is_whole,
            is_urgent: std::mem::take(&mut self.is_urgent),
            ..stillborn(&self.listing)
        }
    }
}

/// The end of a room that could not be opened.
pub(super) fn stillborn(listing: &Arc<Listing>) -> Save {
    let (name, instance) = (listing.name.clone(), listing.life.instance);
    Save {
        listing: listing.clone(),
        serial: u64::MAX,
        papers: Papers { name, instance, ..Papers::default() },
        image: None,
        events: Vec::new(),
        last_event: listing.mark.get().written,
        is_whole: true,
        is_urgent: true,
        heir: None,
        made: Instant::now(),
    }
}

/// An ended room's save keeps its events, and none of its secrets.
fn ending(listing: &Arc<Listing>, Save { events, last_event, .. }: Save) -> Save {
    Save { events, last_event, ..stillborn(listing) }
}
