//! Which rooms exist, and on which threads.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use aggro_room::feed::Event;
use aggro_sim::pack::Stage;

use super::listing::Listing;
use crate::config::Config;
use crate::error::RoomError;
use crate::net::ThreadIndex;

const MAX_NAME_BYTES: usize = 64;
/// Ended rooms whose last events can still be read, and the events kept of each.
const ENDED_ROOMS: usize = 128;
pub(crate) const ENDED_EVENTS: usize = 256;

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
    is_draining: bool,
}

impl Directory {
    /// Refuses every new room from now on.
    pub fn drain(&mut self) {
        self.is_draining = true;
    }

    pub fn is_draining(&self) -> bool {
        self.is_draining
    }

    pub fn find(&self, name: &str) -> Option<Arc<Listing>> {
        self.rooms.get(name).cloned()
    }

    pub fn find_ended(&self, name: &str) -> Option<&Ended> {
        self.ended.iter().rfind(|ended| ended.name == name)
    }

    /// The open rooms, in order of name.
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

    /// Lists a new room, and assigns it to the worker with the least to do.
    pub fn add(&mut self, config: &Config, name: &str, stage: Stage, wait: u32) -> Arc<Listing> {
        let mut loads = vec![0; config.threads as usize];
        // A room that has just opened is about to fill, so each room weighs four players more than it has.
        self.rooms().for_each(|room| loads[room.thread.0 - 1] += 4 + room.load());
        let lightest = (0..loads.len()).min_by_key(|at| loads[*at]).unwrap_or_default();
        self.opened += 1;
        let listing =
            Arc::new(Listing::new(self.opened, name, ThreadIndex(lightest + 1), stage, wait));
        self.rooms.insert(listing.name.clone(), listing.clone());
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
