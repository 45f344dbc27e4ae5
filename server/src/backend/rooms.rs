//! The handle through which a backend creates, reads and commands rooms.

use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Instant;

use aggro_room::Room;
use aggro_room::command::{Command, Receipt};
use aggro_room::feed::{CursorExpired, Event, Feed};
use aggro_sim::pack::{Pack, Stage};
use aggro_sim::tick::TICKS_PER_SECOND;

use super::views::{EventPage, RoomSummary, RoomView, summary, view};
use crate::catalog::{Arrival, Listing, Opening};
use crate::error::RoomError;
use crate::lock;
use crate::shared::{Job, Shared};

/// The most events in one page of a running room, since its thread copies them between two ticks.
const MAX_PAGE: usize = 2048;

/// A server's rooms. The handle is cheap to clone and to share. A call on one room waits for that
/// room's thread, and runs between two ticks.
#[derive(Clone)]
pub struct Rooms(pub(crate) Arc<Shared>);

/// What a room is created with. Start from the default, and change what differs.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct NewRoom {
    /// Without a name, the room takes its pack's default.
    pub encounter: Option<String>,
    pub difficulty: Option<String>,
    /// A pack for this room alone. Without one, it plays the active pack.
    pub pack: Option<Arc<Pack>>,
    /// Fixes the room's dice, whatever its name and the server's own seed. Players who learn it can
    /// foresee them.
    pub seed: Option<u64>,
}

impl Rooms {
    /// The open rooms, in order of name.
    pub fn list(&self) -> Vec<RoomSummary> {
        lock(&self.0.directory).rooms().map(|listing| summary(listing)).collect()
    }

    /// Opens a room on the active pack, which waits for its first player.
    pub fn create(
        &self,
        name: &str,
        encounter: Option<&str>,
        difficulty: Option<&str>,
    ) -> Result<RoomSummary, RoomError> {
        self.open(name, encounter, difficulty, None, None)
    }

    /// Opens a room, which may have its own pack and seed.
    pub fn create_with(&self, name: &str, room: NewRoom) -> Result<RoomSummary, RoomError> {
        lock(&self.0.directory).check_new(&self.0.config, name)?;
        let held = room.pack.map(|pack| self.0.add_pack(pack, Arrival::Run)).transpose()?;
        let hash = held.as_ref().map(|(pack, _)| pack.hash().to_string());
        let (encounter, difficulty) = (room.encounter.as_deref(), room.difficulty.as_deref());
        self.open(name, encounter, difficulty, hash.as_deref(), room.seed)
    }

    /// Opens a room on the held pack whose hash is `pack`, or else on the active one.
    pub(crate) fn open(
        &self,
        name: &str,
        encounter: Option<&str>,
        difficulty: Option<&str>,
        pack: Option<&str>,
        seed: Option<u64>,
    ) -> Result<RoomSummary, RoomError> {
        let shared = &*self.0;
        let (pack, claim) = lock(&shared.packs).for_room(pack, Instant::now())?;
        let stage = Stage::new(pack, encounter, difficulty)?;
        let mut directory = lock(&shared.directory);
        directory.check_new(&shared.config, name)?;
        let wait = shared.config.room_wait_seconds * TICKS_PER_SECOND;
        Ok(summary(&shared.open_room(&mut directory, name, Opening { stage, claim, seed, wait })))
    }

    /// Ends a room, and tells its players so.
    pub fn close(&self, name: &str) -> Result<(), RoomError> {
        self.ask(name, Job::Close).map(drop)
    }

    pub fn view(&self, name: &str) -> Result<RoomView, RoomError> {
        let (listing, status) = self.ask(name, call_job(|room| room.status()))?;
        Ok(view(&listing, status))
    }

    /// A command that is refused changes nothing.
    pub fn command(&self, name: &str, command: Command) -> Result<Receipt, RoomError> {
        Ok(self.ask(name, call_job(move |room| room.command(&command)))?.1?)
    }

    /// The events after the one whose id is `after`, or all that are kept, of the newest room with
    /// this name. A room that has recently ended can still be read.
    pub fn events(&self, name: &str, after: Option<u64>) -> Result<EventPage, RoomError> {
        self.events_of(name, None, after)
    }

    /// Reads events as [`Rooms::events`] does, from one `instance` of the room if that is given.
    pub fn events_of(
        &self,
        name: &str,
        instance: Option<u64>,
        after: Option<u64>,
    ) -> Result<EventPage, RoomError> {
        let listing = lock(&self.0.directory).find(name);
        if let Some(listing) = listing.filter(|listing| instance.is_none_or(|id| id == listing.id))
        {
            listing.add_reader();
            let page =
                self.ask_listed(&listing, call_job(move |room| read_page(room.feed(), after)));
            if let Some(events) = page {
                return Ok(EventPage { instance: listing.id, ended: false, events: events? });
            }
        }
        let ended = lock(&self.0.directory).ended().find(name, instance).cloned();
        let ended = ended.ok_or_else(|| RoomError::NotFound(name.to_owned()))?;
        Ok(EventPage { instance: ended.id, ended: true, events: ended.after(after)?.to_vec() })
    }

    /// Sends a job to the thread of the room with this name, and waits for the reply.
    fn ask<T>(
        &self,
        name: &str,
        job: impl FnOnce(u64, SyncSender<T>) -> Job,
    ) -> Result<(Arc<Listing>, T), RoomError> {
        let missing = || RoomError::NotFound(name.to_owned());
        let listing = lock(&self.0.directory).find(name).ok_or_else(missing)?;
        let reply = self.ask_listed(&listing, job).ok_or_else(missing)?;
        Ok((listing, reply))
    }

    /// Gives `None` if the room has ended before its thread could do the job.
    fn ask_listed<T>(
        &self,
        listing: &Listing,
        job: impl FnOnce(u64, SyncSender<T>) -> Job,
    ) -> Option<T> {
        let (reply, replied) = sync_channel(1);
        self.0.send_job(listing, job(listing.id, reply));
        replied.recv().ok()
    }
}

/// Makes the job that runs `call` on a room, and replies with its result.
fn call_job<T: Send + 'static>(
    call: impl FnOnce(&mut Room) -> T + Send + 'static,
) -> impl FnOnce(u64, SyncSender<T>) -> Job {
    |id, reply| Job::Call(id, Box::new(move |room| _ = reply.send(call(room))))
}

fn read_page(feed: &Feed, after: Option<u64>) -> Result<Vec<Event>, CursorExpired> {
    Ok(match after {
        Some(cursor) => feed.after(cursor)?.take(MAX_PAGE).cloned().collect(),
        None => feed.kept().take(MAX_PAGE).cloned().collect(),
    })
}
