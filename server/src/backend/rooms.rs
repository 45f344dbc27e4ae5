//! The handle through which a backend creates, reads and commands rooms.

use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};

use aggro_room::Room;
use aggro_room::command::{Command, Receipt};
use aggro_room::feed::CursorExpired;
use aggro_sim::pack::Stage;
use aggro_sim::tick::TICKS_PER_SECOND;

use super::views::{EventPage, RoomSummary, RoomView, summary, view};
use crate::catalog::Listing;
use crate::error::RoomError;
use crate::lock;
use crate::shared::{Job, Shared};

/// The most events in one page.
const MAX_PAGE: usize = 2048;

/// A server's rooms. The handle is cheap to clone and to share. A call on one room waits for that
/// room's thread, and runs between two ticks.
#[derive(Clone)]
pub struct Rooms(pub(crate) Arc<Shared>);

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
        let shared = &*self.0;
        let stage = Stage::new(lock(&shared.packs).active(), encounter, difficulty)?;
        let mut directory = lock(&shared.directory);
        directory.check_new(&shared.config, name)?;
        let wait = shared.config.room_wait_seconds * TICKS_PER_SECOND;
        Ok(summary(&shared.open_room(&mut directory, name, stage, wait)))
    }

    /// Ends a room, and tells its players so.
    pub fn close(&self, name: &str) -> Result<(), RoomError> {
        self.ask(name, Job::Close).map(drop)
    }

    pub fn view(&self, name: &str) -> Result<RoomView, RoomError> {
        let (listing, status) = self.call(name, |room| room.status())?;
        Ok(view(&listing, status))
    }

    /// A command that is refused changes nothing.
    pub fn command(&self, name: &str, command: Command) -> Result<Receipt, RoomError> {
        Ok(self.call(name, move |room| room.command(&command))?.1?)
    }

    /// The events after the one whose id is `after`, or all that are kept. The last events of a
    /// room that has recently ended can still be read.
    pub fn events(&self, name: &str, after: Option<u64>) -> Result<EventPage, RoomError> {
        let live = self.call(name, move |room| match after {
            Some(cursor) => Ok(room.feed().after(cursor)?.take(MAX_PAGE).cloned().collect()),
            None => Ok(room.feed().kept().take(MAX_PAGE).cloned().collect()),
        });
        let live = live.map(|(listing, events): (_, Result<_, RoomError>)| {
            Ok(EventPage { instance: listing.id, ended: false, events: events? })
        });
        live.or_else(|missing| {
            let directory = lock(&self.0.directory);
            let ended = directory.find_ended(name).ok_or(missing)?;
            let oldest = ended.events.first().map_or(1, |event| event.id);
            if after.is_some_and(|cursor| cursor < oldest - 1) {
                return Err(RoomError::from(CursorExpired { oldest }));
            }
            let events = ended.events.iter().filter(|event| Some(event.id) > after).cloned();
            Ok(Ok(EventPage { instance: ended.id, ended: true, events: events.collect() }))
        })?
    }

    /// Runs `call` on the room's thread, and waits for its result.
    fn call<T: Send + 'static>(
        &self,
        name: &str,
        call: impl FnOnce(&mut Room) -> T + Send + 'static,
    ) -> Result<(Arc<Listing>, T), RoomError> {
        self.ask(name, |id, reply| Job::Call(id, Box::new(move |room| _ = reply.send(call(room)))))
    }

    /// Sends a job to the room's thread, and waits for the reply. A room that has ended sends none.
    fn ask<T>(
        &self,
        name: &str,
        job: impl FnOnce(u64, SyncSender<T>) -> Job,
    ) -> Result<(Arc<Listing>, T), RoomError> {
        let missing = || RoomError::NotFound(name.to_owned());
        let listing = lock(&self.0.directory).find(name).ok_or_else(missing)?;
        let (reply, replied) = sync_channel(1);
        self.0.send_job(&listing, job(listing.id, reply));
        Ok((listing, replied.recv().map_err(|_| missing())?))
    }
}
