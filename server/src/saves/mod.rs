//! Copies of rooms, on their way from the threads that tick to the threads that write.

mod papers;
mod queue;
pub(crate) mod seal;

use std::sync::Arc;
use std::time::Instant;

use aggro_room::Image;
use aggro_room::feed::Event;
pub(crate) use papers::{Device, Papers};
pub(crate) use queue::Queue;

use crate::catalog::Listing;
use crate::telemetry::Metrics;

/// A room as it stood at one moment.
pub(crate) struct Save {
    pub listing: Arc<Listing>,
    /// Counts this room's saves in this process, from 1.
    pub serial: u64,
    pub papers: Papers,
    /// `None` once the room has ended.
    pub image: Option<Box<Image>>,
    /// The events since the last save, and the id of the room's newest.
    pub events: Vec<Event>,
    pub last_event: u64,
    /// Whether `events` go as far back as they can, so that the save needs no earlier one.
    pub is_whole: bool,
    /// Whether a backend waits for it, so that it must reach the disk.
    pub is_urgent: bool,
    /// The server that is to have the room from this save on.
    pub heir: Option<String>,
    pub made: Instant,
}

impl Save {
    /// Notes that the save has been written. If it `is_final`, nothing can undo it.
    pub fn mark_written(&self, is_final: bool) {
        self.listing.mark.update(|kept| {
            kept.written = self.last_event;
            if is_final {
                (kept.serial, kept.event) = (self.serial, self.last_event);
                kept.has_ended = self.image.is_none();
            }
        });
    }

    pub fn count_kept(&self, bytes: usize, metrics: &Metrics) {
        metrics.saves.of("kept").inc();
        metrics.saved_bytes.inc_by(bytes as u64);
        metrics.save_time.observe(self.made.elapsed().as_secs_f64());
    }

    pub fn image_bytes(&self) -> Vec<u8> {
        self.image.as_deref().map(Image::encode).unwrap_or_default()
    }
}

/// A room as it has been read back.
pub(crate) struct Loaded {
    pub papers: Papers,
    pub image: Image,
    pub events: Vec<Event>,
}

/// An event as it is kept: in the admin API's JSON, which every later release reads.
pub(crate) fn event_json(event: &Event) -> Vec<u8> {
    serde_json::to_vec(event).expect("an event has only strings for keys")
}

pub(crate) fn read_event(json: &[u8]) -> Result<Event, String> {
    serde_json::from_slice(json).map_err(|error| format!("an event cannot be read: {error}"))
}
