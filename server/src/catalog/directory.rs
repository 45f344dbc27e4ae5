//! Which rooms exist, and on which threads.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_room::feed::Event;

use super::ended::{EndedRoom, EndedRooms};
use super::listing::{Life, Listing, Opening};
use crate::config::Config;
use crate::error::RoomError;
use crate::net::ThreadIndex;

const MAX_NAME_BYTES: usize = 64;
/// How long a draining server stays up after a room has moved, to tell its clients where.
const FORWARDING: Duration = Duration::from_secs(1);

pub(crate) fn check_name(name: &str) -> Result<(), RoomError> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    let is_good = (1..=MAX_NAME_BYTES).contains(&name.len()) && is_plain && !name.starts_with('.');
    if is_good { Ok(()) } else { Err(RoomError::BadName) }
}

#[derive(Default)]
pub(crate) struct Directory {
    rooms: BTreeMap<String, Arc<Listing>>,
    ended: EndedRooms,
    opened: u64,
    /// The highest instance that any room has had.
    instance: u64,
    last_moved: Option<Instant>,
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

    pub fn ended(&self) -> &EndedRooms {
        &self.ended
    }

    /// The open rooms, in order of name.
    pub fn rooms(&self) -> impl ExactSizeIterator<Item = &Arc<Listing>> {
        self.rooms.values()
    }

    pub fn players(&self) -> usize {
        self.rooms().map(|listing| listing.load()).sum()
    }

    pub fn spectators(&self) -> usize {
        self.rooms().map(|listing| listing.audience()).sum()
    }

    /// Whether a room of this name may be opened now.
    pub fn check_new(&self, config: &Config, name: &str) -> Result<(), RoomError> {
        check_name(name)?;
        if self.rooms.contains_key(name) {
            Err(RoomError::Exists(name.to_owned()))
        } else if self.is_draining {
            Err(RoomError::Draining)
        } else if self.rooms.len() >= config.max_rooms as usize {
            Err(RoomError::TooMany(config.max_rooms))
        } else {
            Ok(())
        }
    }

    /// Makes every later room's instance higher than this.
    pub fn pass_instance(&mut self, instance: u64) {
        self.instance = self.instance.max(instance);
    }

    /// The life of a room that is about to be created.
    pub fn new_life(&mut self) -> Life {
        self.instance += 1;
        Life { instance: self.instance, epoch: 1 }
    }

    /// Lists a room, and assigns it to the worker with the least to do.
    pub fn add(
        &mut self,
        config: &Config,
        name: &str,
        life: Life,
        opening: Opening,
    ) -> Arc<Listing> {
        let mut loads = vec![0; config.threads as usize];
        // A room that has just opened is about to fill, so each weighs four more than its players.
        self.rooms().for_each(|room| loads[room.thread.0 - 1] += 4 + room.load());
        let lightest = (0..loads.len()).min_by_key(|at| loads[*at]).unwrap_or_default();
        self.opened += 1;
        let listing =
            Arc::new(Listing::new(self.opened, life, name, ThreadIndex(lightest + 1), opening));
        self.rooms.insert(listing.name.clone(), listing.clone());
        listing
    }

    /// Whether no player is in the room or on their way.
    pub fn is_unused(&self, listing: &Listing) -> bool {
        listing.load() == 0
    }

    /// Takes a room off the list and keeps its events, in one step, so that a reader finds either.
    pub fn remove(&mut self, listing: &Listing, events: Arc<[Event]>) {
        let (instance, name, mark) =
            (listing.life.instance, listing.name.clone(), listing.mark.clone());
        let had_reader = listing.has_reader();
        self.rooms.remove(&name);
        self.add_ended(EndedRoom { instance, name, at: Instant::now(), had_reader, events, mark });
    }

    pub fn add_ended(&mut self, room: EndedRoom) {
        self.ended.add(room);
    }

    /// Takes a room off the list that goes on elsewhere.
    pub fn forget(&mut self, listing: &Listing) {
        self.rooms.remove(&listing.name);
        self.last_moved = Some(Instant::now());
    }

    /// Whether the server is draining, and neither a room, a reader nor a client still needs it.
    pub fn is_drained(&self, now: Instant) -> bool {
        self.is_draining
            && self.rooms.is_empty()
            && !self.ended.awaits_reader(now)
            && self.last_moved.is_none_or(|moved| now >= moved + FORWARDING)
    }
}
