//! What other threads ask of a worker.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use aggro_room::{Entry, Room};
use aggro_transport::Peer;

use crate::catalog::Listing;

/// A job that names a room by id is dropped if that room has ended.
pub(crate) enum Job {
    Open(Arc<Listing>),
    Join(Box<Reservation>, Box<Peer>),
    /// Runs a function on a room, between two ticks.
    Call(u64, Box<dyn FnOnce(&mut Room) + Send>),
    /// Ends a room, and then answers.
    Close(u64, SyncSender<()>),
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
    pub spectates: bool,
}

/// A join that the lobby has allowed. The room does not end until its worker has taken this.
pub(crate) struct Reservation {
    pub listing: Arc<Listing>,
    pub request: JoinRequest,
}
