//! A server's rooms, as the game's backend works with them.

use aggro_sdk::stable_enum;
use serde::Serialize;

use super::feed::{CursorExpired, Event};
use super::{NewRoom, RoomSummary, RoomView};
use crate::command::{Command, CommandError, Receipt};
use crate::pack::UnknownName;

/// A handle to a server's rooms, cheap to clone and to share. A call on one room waits for that
/// room's thread, between two ticks.
#[derive(Clone)]
pub struct Rooms(pub(super) aggro_server::Rooms);

/// A run of one room's events, oldest first.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EventPage {
    /// A room of the same name but another instance numbers its events from 1 again.
    pub instance: u64,
    /// Whether the room has ended, so that no events will follow these.
    pub ended: bool,
    pub events: Vec<Event>,
}

stable_enum! {
    /// Why a call on [`Rooms`] failed.
    #[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
    #[non_exhaustive]
    pub enum RoomError from aggro_server::RoomError {
        #[error("there is no room {0:?}")]
        NotFound(name: String),
        #[error("the room {0:?} already exists")]
        Exists(name: String),
        #[error("{}", aggro_server::RoomError::BadName)]
        BadName,
        #[error(transparent)]
        Unknown(#[from] name: UnknownName),
        #[error("the server is full: it takes {0} rooms")]
        TooMany(limit: u32),
        #[error("{}", aggro_server::RoomError::Draining)]
        Draining,
        #[error(transparent)]
        Expired(#[from] cursor: CursorExpired),
        #[error(transparent)]
        Command(#[from] error: CommandError),
        #[error("{}", aggro_server::RoomError::NoPack(.0.clone()))]
        NoPack(hash: String),
        #[error("{}", aggro_server::RoomError::PacksFull(*.0))]
        PacksFull(limit_mb: u32),
        /// Another server of the same store has the room. Players reach it at `server`.
        #[error("the room is on another server, whose admin API is at {admin}")]
        #[non_exhaustive]
        Elsewhere { server: String, admin: String, certificate: String },
        #[error("{}", aggro_server::RoomError::Unsettled)]
        Unsettled,
        #[error("{}", aggro_server::RoomError::Unsaved)]
        Unsaved,
        #[error("{0}")]
        BadKey(rule: &'static str),
    }
}

impl Rooms {
    /// Every room, in order of name.
    pub fn list(&self) -> Vec<RoomSummary> {
        self.0.list()
    }

    /// Opens a room on the active pack, which waits for its first player.
    pub fn create(
        &self,
        name: &str,
        encounter: Option<&str>,
        difficulty: Option<&str>,
    ) -> Result<RoomSummary, RoomError> {
        Ok(self.0.create(name, encounter, difficulty)?)
    }

    /// Opens a room, which may have its own pack and seed.
    ///
    /// ```no_run
    /// # fn run(rooms: aggro::server::Rooms, game: aggro::pack::Pack) -> Result<(), Box<dyn std::error::Error>> {
    /// let files = [("run.kdl", "level cave size=30; encounter run { spawn grunt }")];
    /// let pack = aggro::pack::compile_level(&game, files, &aggro::Registry::default())?;
    /// let mut room = aggro::server::NewRoom::default();
    /// (room.pack, room.seed) = (Some(pack.into()), Some(81));
    /// rooms.create_with("run-81", room)?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn create_with(&self, name: &str, room: NewRoom) -> Result<RoomSummary, RoomError> {
        Ok(self.0.create_with(name, room)?)
    }

    /// Ends a room, and tells its players so.
    pub fn close(&self, name: &str) -> Result<(), RoomError> {
        Ok(self.0.close(name)?)
    }

    /// A room's players and enemies, as they are now.
    pub fn view(&self, name: &str) -> Result<RoomView, RoomError> {
        Ok(self.0.view(name)?)
    }

    /// Runs a command in a room, and waits a moment for it to be saved. A command that is refused
    /// changes nothing.
    pub fn command(&self, name: &str, command: Command) -> Result<Receipt, RoomError> {
        Ok(self.0.command(name, command.into())?)
    }

    /// Runs a command once for this `key`, however often it is asked and whatever befalls the server.
    /// It succeeds only when the command is saved: after [`RoomError::Unsaved`], or no answer, repeat it.
    pub fn command_once(
        &self,
        name: &str,
        key: &str,
        command: Command,
    ) -> Result<Receipt, RoomError> {
        let accepted = self.0.submit(name, Some(key), command.into())?;
        if accepted.saved { Ok(accepted.receipt) } else { Err(RoomError::Unsaved) }
    }

    /// The events after the one whose id is `after`, or all that are kept, of the newest room with
    /// this name. A room's events can still be read for a minute after it has ended.
    pub fn events(&self, name: &str, after: Option<u64>) -> Result<EventPage, RoomError> {
        self.page(name, None, after)
    }

    /// Reads the events of one [`instance`](EventPage::instance) of a room, even if it has ended and
    /// a new room has taken its name.
    pub fn instance_events(
        &self,
        name: &str,
        instance: u64,
        after: Option<u64>,
    ) -> Result<EventPage, RoomError> {
        self.page(name, Some(instance), after)
    }

    fn page(
        &self,
        name: &str,
        instance: Option<u64>,
        after: Option<u64>,
    ) -> Result<EventPage, RoomError> {
        let page = self.0.events_of(name, instance, after)?;
        let events = page.events.into_iter().map(Event::of).collect();
        Ok(EventPage { instance: page.instance, ended: page.ended, events })
    }
}
