//! The game's own messages: reliable, ordered, and apart from the fight.

pub use aggro_protocol::mail::{Failure, MAX_MESSAGE_BYTES, Recipient};
use aggro_sim::id::PlayerId;

/// Tells one of a client's messages from its others. Ids count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MessageId(pub u32);

/// A message that has arrived.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// The sender, as the server vouches for them. `None` is the backend.
    pub from: Option<PlayerId>,
    /// Whether the message was for this client alone.
    pub is_private: bool,
    pub data: Vec<u8>,
}

impl Message {
    /// The message, if it is UTF-8. Its sender may have put anything in it, so show it as plain text.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(&self.data).ok()
    }
}

/// A message of this client's that did not reach one of its recipients.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Undelivered {
    pub id: MessageId,
    /// The player whom it did not reach. `None` if it may not have reached the room.
    pub player: Option<PlayerId>,
    pub cause: Failure,
}

/// Why a message was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    #[error("a message has at most {MAX_MESSAGE_BYTES} bytes")]
    TooLong,
    #[error("messages are over their rate of 4 KiB or 32 a second; try again later")]
    TooFast,
    #[error("32 KiB of messages have yet to reach the room; try again later")]
    Backlog,
    #[error("the client is in no room")]
    NotInRoom,
    #[error("a spectator can write only to the backend")]
    Spectator,
}
