//! The handle through which a backend creates, reads and commands rooms.

use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant};

use aggro_room::command::{Command, Receipt};
use aggro_room::feed::Event;
use aggro_sim::pack::{Pack, Stage};
use aggro_sim::tick::TICKS_PER_SECOND;

use super::locate::locate;
use super::views::{Accepted, EventPage, RoomSummary, RoomView, summary, view};
use crate::catalog::{Arrival, EndedRoom, Kept, Listing, Mark, Opening};
use crate::error::RoomError;
use crate::lock;
use crate::shared::{Ask, Job, Shared};

/// How long a call waits for its room to be saved: in the store, and on a disk.
const STORE_WAIT: Duration = Duration::from_secs(2);
const DISK_WAIT: Duration = Duration::from_secs(10);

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
        lock(&shared.directory).check_new(&shared.config, name)?;
        match locate(shared, name, true) {
            Err(RoomError::Elsewhere { .. }) => return Err(RoomError::Exists(name.to_owned())),
            // A store that is lost stops no fight from starting.
            Ok(_) | Err(RoomError::Unsettled) => {}
            Err(error) => return Err(error),
        }
        let mut directory = lock(&shared.directory);
        directory.check_new(&shared.config, name)?;
        let wait = shared.config.room_wait_seconds * TICKS_PER_SECOND;
        let listing = shared.open_room(&mut directory, name, Opening { stage, claim, seed, wait });
        drop(directory);
        let created = summary(&listing);
        self.await_save(&listing.mark, |kept| kept.serial > 0);
        Ok(created)
    }

    /// Ends a room, and tells its players so.
    pub fn close(&self, name: &str) -> Result<(), RoomError> {
        let (listing, ()) = self.ask(name, Job::Close)?;
        match self.await_save(&listing.mark, |kept| kept.has_ended).is_lost {
            true => Err(self.whereabouts(name)),
            false => Ok(()),
        }
    }

    pub fn view(&self, name: &str) -> Result<RoomView, RoomError> {
        let (listing, status) = self.ask(name, |id, reply| Job::Ask(id, Ask::Status(reply)))?;
        Ok(view(&listing, status))
    }

    /// A command that is refused changes nothing.
    pub fn command(&self, name: &str, command: Command) -> Result<Receipt, RoomError> {
        Ok(self.submit(name, None, command)?.receipt)
    }

    /// Runs a command, unless its `key` shows that it has run already, and waits for it to be saved.
    pub fn submit(
        &self,
        name: &str,
        key: Option<&str>,
        command: Command,
    ) -> Result<Accepted, RoomError> {
        let (command, key) = (Box::new(command), key.map(str::to_owned));
        let (listing, result) =
            self.ask(name, |id, to| Job::Ask(id, Ask::Command(command, key, to)))?;
        let (receipt, serial) = result?;
        match self.await_save(&listing.mark, |kept| kept.serial >= serial) {
            kept if kept.serial >= serial => Ok(Accepted { receipt, saved: true }),
            // The room has gone on elsewhere from before the command.
            kept if kept.is_lost => Err(self.whereabouts(name)),
            _ => Ok(Accepted { receipt, saved: false }),
        }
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
        let ended = || lock(&self.0.directory).ended().find(name, instance).cloned();
        if let Some(ended) = ended().filter(|_| instance.is_some()) {
            return self.last_page(&ended, after);
        }
        let found = match locate(&self.0, name, false) {
            Err(RoomError::Unsettled) if ended().is_some() => None,
            found => found?,
        };
        if let Some(listing) = found.filter(|it| instance.is_none_or(|id| id == it.life.instance)) {
            listing.add_reader();
            match self.ask_listed(&listing, |id, reply| Job::Ask(id, Ask::Events(after, reply))) {
                Some(events) => {
                    return Ok(self.page(listing.life.instance, &listing.mark, events?, false));
                }
                None if listing.mark.get().is_lost => return Err(self.whereabouts(name)),
                None => {}
            }
        }
        self.last_page(&ended().ok_or_else(|| RoomError::NotFound(name.to_owned()))?, after)
    }

    fn last_page(&self, room: &EndedRoom, after: Option<u64>) -> Result<EventPage, RoomError> {
        let page = self.page(room.instance, &room.mark, room.after(after)?.to_vec(), true);
        if room.mark.get().is_lost { Err(self.whereabouts(&room.name)) } else { Ok(page) }
    }

    /// Waits for `events` to be final, and gives those that are.
    fn page(&self, instance: u64, mark: &Mark, mut events: Vec<Event>, is_last: bool) -> EventPage {
        let last = events.last().map_or(0, |event| event.id);
        let kept =
            self.await_save(mark, |kept| if is_last { kept.has_ended } else { kept.event >= last });
        let withheld =
            events.drain(events.partition_point(|event| event.id <= kept.event)..).count();
        EventPage { instance, ended: is_last && kept.has_ended, events, withheld }
    }

    fn await_save(&self, mark: &Mark, is_far_enough: impl Fn(&Kept) -> bool) -> Kept {
        let most = match &self.0.cluster {
            Some(cluster) if cluster.is_up() => STORE_WAIT,
            Some(_) => Duration::ZERO,
            None => DISK_WAIT,
        };
        mark.wait(most, is_far_enough)
    }

    /// The error for a call on a room that has just left this server.
    fn whereabouts(&self, name: &str) -> RoomError {
        match locate(&self.0, name, false) {
            Ok(Some(_)) => RoomError::Unsettled,
            Ok(None) => RoomError::NotFound(name.to_owned()),
            Err(error) => error,
        }
    }

    /// Sends a job to the thread of the room with this name, and waits for the reply.
    fn ask<T>(
        &self,
        name: &str,
        job: impl FnOnce(u64, SyncSender<T>) -> Job,
    ) -> Result<(Arc<Listing>, T), RoomError> {
        let missing = || RoomError::NotFound(name.to_owned());
        let listing = locate(&self.0, name, false)?.ok_or_else(missing)?;
        match self.ask_listed(&listing, job) {
            Some(reply) => Ok((listing, reply)),
            None if listing.mark.get().is_lost => Err(self.whereabouts(name)),
            None => Err(missing()),
        }
    }

    /// Gives `None` if the room has ended or moved before its thread could do the job.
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
