//! What other threads ask of a worker.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use aggro_protocol::handshake::{Errand, Whereabouts};
use aggro_room::Entry;
use aggro_room::command::{Command, Receipt};
use aggro_room::feed::{CursorExpired, Event};
use aggro_room::status::Status;
use aggro_transport::Peer;

use crate::catalog::Listing;
use crate::config::Config;
use crate::error::RoomError;
use crate::saves::Loaded;

/// A job that names a room by id is dropped if that room has ended.
pub(crate) enum Job {
    /// Opens a new room, or resumes a saved one.
    Open(Arc<Listing>, Option<Box<Loaded>>),
    Join(Box<Reservation>, Box<Peer>),
    Ask(u64, Ask),
    /// Ends a room, and then answers.
    Close(u64, SyncSender<()>),
    /// Gives up a room that has gone on elsewhere, at this server if it has not ended there.
    Yield(u64, Option<Whereabouts>),
}

/// What a backend asks of a room, between two ticks.
pub(crate) enum Ask {
    Status(SyncSender<Status>),
    /// A page of the events after a cursor. Not all of them need be final.
    Events(Option<u64>, SyncSender<Result<Vec<Event>, CursorExpired>>),
    /// A command and its key. The receipt comes with the serial of the save that will hold it.
    Command(Box<Command>, Option<String>, SyncSender<Result<(Receipt, u64), RoomError>>),
}

/// Who wants to play what, after any join token has been verified.
#[derive(Clone)]
pub(crate) struct JoinRequest {
    pub room: String,
    pub encounter: Option<String>,
    pub difficulty: Option<String>,
    /// The hash of the pack that the room must play, if a join token says.
    pub pack: Option<String>,
    pub entry: Entry,
    /// The hash of the client's secret, which tells it from another device of the same player.
    pub device: blake3::Hash,
    pub resumes: bool,
    /// Whether the join token has expired, so that it opens only the place that it had.
    pub is_expired: bool,
    pub errand: Option<Errand>,
    pub race: Option<u64>,
    pub spectates: bool,
}

impl JoinRequest {
    /// Whether this join creates its room, if there is none.
    pub fn may_create(&self, config: &Config) -> bool {
        !self.resumes && !self.spectates && config.join_creates_room
    }
}

/// A join that the lobby has allowed. The room does not end until its worker has taken this.
pub(crate) struct Reservation {
    pub listing: Arc<Listing>,
    pub request: JoinRequest,
}
