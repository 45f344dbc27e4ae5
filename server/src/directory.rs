//! Which rooms exist, and on which threads.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::SeqCst};

use aggro_room::feed::Event;
use aggro_sim::pack::Stage;

use crate::config::Config;
use crate::error::RoomError;
use crate::exchange::{Desk, Mail};
use crate::hub::Hub;
use crate::worker::Job;

const MAX_NAME_BYTES: usize = 64;
/// Ended rooms whose last events can still be read, and the events kept of each.
const ENDED_ROOMS: usize = 128;
pub(crate) const ENDED_EVENTS: usize = 256;

/// What other threads may know of a room.
pub(crate) struct Listing {
    /// Tells it from an earlier room of the same name.
    pub id: u64,
    pub name: String,
    pub desk: Desk,
    pub stage: Stage,
    /// Ticks that it waits for its first player.
    pub wait: u32,
    pub tick: AtomicU32,
    /// Those who have a place, present or not.
    pub players: AtomicUsize,
    /// Tickets on their way to it. It rises only under the directory's lock.
    expected: AtomicUsize,
}

impl Listing {
    pub fn expect(&self) {
        self.expected.fetch_add(1, SeqCst);
    }

    pub fn arrived(&self) {
        self.expected.fetch_sub(1, SeqCst);
    }

    fn load(&self) -> usize {
        self.players.load(SeqCst) + self.expected.load(SeqCst)
    }
}

pub(crate) struct Ended {
    pub id: u64,
    pub name: String,
    pub events: Vec<Event>,
}

#[derive(Default)]
pub(crate) struct Directory {
    rooms: BTreeMap<String, Arc<Listing>>,
    ended: VecDeque<Ended>,
    opened: u64,
    pub is_draining: bool,
}

impl Directory {
    pub fn find(&self, name: &str) -> Option<Arc<Listing>> {
        self.rooms.get(name).cloned()
    }

    pub fn find_ended(&self, name: &str) -> Option<&Ended> {
        self.ended.iter().rfind(|ended| ended.name == name)
    }

    /// In order of name.
    pub fn rooms(&self) -> impl ExactSizeIterator<Item = &Arc<Listing>> {
        self.rooms.values()
    }

    pub fn players(&self) -> usize {
        self.rooms().map(|listing| listing.load()).sum()
    }

    /// Whether a room of this name may be opened now.
    pub fn check_new(&self, config: &Config, name: &str) -> Result<(), RoomError> {
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        if !(1..=MAX_NAME_BYTES).contains(&name.len()) || !is_plain || name.starts_with('.') {
            Err(RoomError::BadName)
        } else if self.rooms.contains_key(name) {
            Err(RoomError::Exists(name.to_owned()))
        } else if self.is_draining {
            Err(RoomError::Draining)
        } else if self.rooms.len() >= config.max_rooms as usize {
            Err(RoomError::TooMany(config.max_rooms))
        } else {
            Ok(())
        }
    }

    /// Starts a room on the worker with the least to do.
    pub fn open(&mut self, hub: &Hub, name: &str, stage: Stage, wait: u32) -> Arc<Listing> {
        let mut loads = vec![0; hub.config.threads as usize];
        // A room that has just opened is about to fill.
        self.rooms().for_each(|room| loads[room.desk.0 - 1] += 4 + room.load());
        let lightest = (0..loads.len()).min_by_key(|at| loads[*at]).unwrap_or_default();
        self.opened += 1;
        let (tick, players, expected) = Default::default();
        let (id, name, desk) = (self.opened, name.to_owned(), Desk(lightest + 1));
        let listing = Arc::new(Listing { id, name, desk, stage, wait, tick, players, expected });
        self.rooms.insert(listing.name.clone(), listing.clone());
        hub.exchange.post(desk, None, Mail::Job(Job::Open(listing.clone())));
        listing
    }

    /// Whether no one is in the room or on their way.
    pub fn is_unused(&self, listing: &Listing) -> bool {
        listing.load() == 0
    }

    pub fn remove(&mut self, listing: &Listing, events: Vec<Event>) {
        self.rooms.remove(&listing.name);
        if self.ended.len() == ENDED_ROOMS {
            self.ended.pop_front();
        }
        self.ended.push_back(Ended { id: listing.id, name: listing.name.clone(), events });
    }
}
