//! The game's own messages: numbered letters, in datagrams of their own.
//!
//! Letters share no stream with the fight, so a lost one holds up no snapshot and no frame. Their
//! numbers belong to a place in the room and not to a connection, so each arrives once and in order
//! across a reconnect.

mod channel;
mod pace;

use std::sync::Arc;

use aggro_sim::id::PlayerId;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
pub use channel::{Channel, Position};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The most bytes in one message. With its headers it fits one datagram.
pub const MAX_MESSAGE_BYTES: usize = 1024;
/// The bytes that a shorter message counts as, toward every rate and queue.
pub const MIN_COST: usize = 128;
/// What one client may send.
pub const CLIENT_RATE: Rate = Rate { per_second: 4 << 10, burst: 16 << 10 };
/// What a room's backend may send.
pub const BACKEND_RATE: Rate = Rate { per_second: 8 << 10, burst: 64 << 10 };

/// Whether a datagram holds letters. Its first bit says so, in both directions.
pub fn is_mail(datagram: &[u8]) -> bool {
    datagram.first().is_some_and(|byte| byte & 1 == 1)
}

/// What a message of this length counts as.
pub fn cost(bytes: usize) -> usize {
    bytes.max(MIN_COST)
}

/// Bytes a second, and bytes at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    pub per_second: usize,
    pub burst: usize,
}

/// A token bucket, which starts full.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Allowance {
    /// What had been spent and not earned back at `at`, in sixtieths of a byte.
    debt: u64,
    at: Tick,
}

impl Allowance {
    /// Spends `bytes`, and says whether the allowance had them.
    pub fn spend(&mut self, bytes: usize, rate: Rate, now: Tick) -> bool {
        let earned = u64::from(now.since(self.at)) * rate.per_second as u64;
        (self.debt, self.at) = (self.debt.saturating_sub(earned), now);
        let parts = |bytes: usize| bytes as u64 * u64::from(TICKS_PER_SECOND);
        let is_allowed = self.debt + parts(bytes) <= parts(rate.burst);
        self.debt += if is_allowed { parts(bytes) } else { 0 };
        is_allowed
    }
}

/// A message's bytes, which all its recipients share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Payload(pub Arc<[u8]>);

impl Serialize for Payload {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0[..].serialize(out)
    }
}

impl<'de> Deserialize<'de> for Payload {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Payload, D::Error> {
        match Vec::<u8>::deserialize(input)? {
            bytes if bytes.len() <= MAX_MESSAGE_BYTES => Ok(Payload(bytes.into())),
            _ => Err(serde::de::Error::custom("a message is too long")),
        }
    }
}

/// What a [`Channel`] carries in one direction.
pub trait Letter: Serialize + DeserializeOwned {
    /// What the letter counts as in a queue.
    fn cost(&self) -> usize;
}

/// Whom a client's message is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Recipient {
    /// Every player and spectator who has a place in the room, the sender included.
    Everyone,
    Player(PlayerId),
    /// The game's backend, which reads it among the room's events.
    Backend,
}

/// Why a message did not reach one of its recipients.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Failure {
    #[error("the recipient is not in the room")]
    NotFound,
    #[error("too many messages were waiting for the recipient")]
    Backlog,
    /// The message may have arrived all the same.
    #[error("the recipient left before acknowledging it")]
    Left,
    /// The message may have arrived all the same.
    #[error("play ended before the room acknowledged it")]
    Ended,
}

/// A letter from a client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Posted {
    /// The sender's own number for the message.
    pub id: u32,
    pub to: Recipient,
    pub data: Payload,
}

/// A letter from the room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Delivered {
    Message {
        /// The room's tick as it passed the message on. A client holds the message until it has a
        /// later snapshot, and so hears first of who has joined.
        tick: Tick,
        /// `None` is the backend.
        from: Option<PlayerId>,
        /// The sender's number for the message.
        id: u64,
        is_private: bool,
        data: Payload,
    },
    /// One of this client's messages did not reach these players.
    Undelivered { id: u32, players: Vec<PlayerId>, cause: Failure },
    /// This many messages found this client's queue full.
    Missed(u32),
}

impl Letter for Posted {
    fn cost(&self) -> usize {
        cost(self.data.0.len())
    }
}

impl Letter for Delivered {
    fn cost(&self) -> usize {
        match self {
            Delivered::Message { data, .. } => cost(data.0.len()),
            Delivered::Undelivered { .. } | Delivered::Missed(_) => MIN_COST,
        }
    }
}
