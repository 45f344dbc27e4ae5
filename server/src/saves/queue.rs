//! The saves that wait to be written. A room has at most one, so a slow writer costs no more memory
//! than its events take.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::Save;
use crate::catalog::Listing;
use crate::lock;
use crate::telemetry::Metrics;

/// The threads that write. Rooms of one name share a lane, so their saves stay in order.
const LANES: usize = 4;
/// The most events that wait for one room, and for all the rooms of a lane.
const MAX_ROOM_EVENTS: usize = 1 << 16;
const MAX_LANE_EVENTS: usize = 1 << 19;
/// The most saves that wait in a lane before those of rooms that have ended are given up.
const MAX_LANE_SAVES: usize = 1 << 12;

pub(crate) struct Queue {
    lanes: [Lane; LANES],
    metrics: Arc<Metrics>,
}

#[derive(Default)]
struct Lane {
    waiting: Mutex<Waiting>,
    wake: Condvar,
}

#[derive(Default)]
struct Waiting {
    /// By the id of their room's listing.
    saves: BTreeMap<u64, Save>,
    events: usize,
    /// Whether the writer has saves in hand.
    is_busy: bool,
    /// Whether the last room has ended, so that the writer is to finish.
    is_closed: bool,
    /// Whether events are being dropped, which is logged once.
    is_overflowing: bool,
}

impl Queue {
    pub fn new(metrics: Arc<Metrics>) -> Queue {
        Queue { lanes: Default::default(), metrics }
    }

    pub fn lanes(&self) -> std::ops::Range<usize> {
        0..LANES
    }

    pub fn lane_of(&self, room: &str) -> usize {
        room.bytes().map(usize::from).sum::<usize>() % LANES
    }

    fn lane(&self, listing: &Listing) -> &Lane {
        &self.lanes[self.lane_of(&listing.name)]
    }

    pub fn has(&self, listing: &Listing) -> bool {
        lock(&self.lane(listing).waiting).saves.contains_key(&listing.id)
    }

    pub fn len(&self) -> usize {
        self.lanes.iter().map(|lane| lock(&lane.waiting).saves.len()).sum()
    }

    /// Whether every save has been written.
    pub fn is_idle(&self) -> bool {
        let is_idle = |waiting: &Waiting| waiting.saves.is_empty() && !waiting.is_busy;
        self.lanes.iter().all(|lane| is_idle(&lock(&lane.waiting)))
    }

    /// Queues a new save, or puts back one that could not be written.
    pub fn push(&self, save: Save) {
        let lane = self.lane(&save.listing);
        let mut waiting = lock(&lane.waiting);
        let other = waiting.saves.remove(&save.listing.id);
        waiting.events -= other.as_ref().map_or(0, |other| other.events.len());
        let (mut save, superseded) = match other {
            Some(other) if other.serial > save.serial => (other, Some(save)),
            other => (save, other),
        };
        let superseded = superseded.map(|older| absorb(&mut save, older));

        let most = MAX_ROOM_EVENTS.min(MAX_LANE_EVENTS.saturating_sub(waiting.events));
        let mut dropped = save.events.drain(..save.events.len().saturating_sub(most)).count();
        save.is_whole |= dropped > 0;
        if save.image.is_none() && waiting.saves.len() >= MAX_LANE_SAVES {
            dropped += save.events.len();
        } else {
            waiting.events += save.events.len();
            waiting.saves.insert(save.listing.id, save);
        }
        if dropped > 0 && !std::mem::replace(&mut waiting.is_overflowing, true) {
            tracing::error!("too many events wait to be saved, so the oldest are being dropped");
        }
        drop((waiting, superseded));
        self.metrics.events_dropped.inc_by(dropped as u64);
        lane.wake.notify_one();
    }

    /// Waits up to `most` for saves, and gives them in order of their rooms' opening. The flag says
    /// that no more will come.
    pub fn take(&self, lane: usize, most: Duration) -> (Vec<Save>, bool) {
        let Lane { waiting, wake } = &self.lanes[lane];
        let mut waiting = lock(waiting);
        waiting.is_busy = false;
        waiting.is_overflowing &= !waiting.saves.is_empty();
        let waited =
            wake.wait_timeout_while(waiting, most, |it| it.saves.is_empty() && !it.is_closed);
        let mut waiting = waited.unwrap_or_else(PoisonError::into_inner).0;
        (waiting.is_busy, waiting.events) = (!waiting.saves.is_empty(), 0);
        (std::mem::take(&mut waiting.saves).into_values().collect(), waiting.is_closed)
    }

    /// Tells the writers that the last room has ended.
    pub fn close(&self) {
        for lane in &self.lanes {
            lock(&lane.waiting).is_closed = true;
            lane.wake.notify_one();
        }
    }
}

/// Makes `newer` stand for `older` too. Gives the older image, to be freed with no lock held.
fn absorb(newer: &mut Save, mut older: Save) -> Save {
    let first = newer.events.first().map_or(u64::MAX, |event| event.id);
    older.events.truncate(older.events.partition_point(|event| event.id < first));
    older.events.append(&mut newer.events);
    std::mem::swap(&mut newer.events, &mut older.events);
    newer.is_whole |= older.is_whole;
    newer.is_urgent |= older.is_urgent;
    newer.heir = newer.heir.take().or(older.heir.take());
    newer.made = older.made;
    older
}
