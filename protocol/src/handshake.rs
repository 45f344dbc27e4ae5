//! Joining, on the one stream that a client opens. Each message follows its length, as four bytes
//! with the lowest first.
//!
//! 1. The client sends a [`Hello`].
//! 2. Unless that names the room's pack, the server sends an [`Offer`](Reply::Offer). To
//!    [`Fetch`](Request::Fetch) it answers with the pack's bytes, and it waits for
//!    [`Ready`](Request::Ready).
//! 3. The server seats the player, and sends a [`Welcome`].
//!
//! The stream then carries only word of other servers. It is authenticated, as a close is not.
//!
//! A refusal is a QUIC close, with a [`CloseCode`] for its code and a sentence for its reason.
//! That, the [`ALPN`] and the first bytes of a hello never change, so any two builds can tell each
//! other why they do not match.

use aggro_sim::pack::PackHash;
use aggro_sim::{SIM_REVISION, codec};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::control::{CloseReason, Welcome};
use crate::{Malformed, PROTOCOL_VERSION};

pub const ALPN: &[u8] = b"aggro";
/// The largest message but a pack, in bytes.
pub const MAX_MESSAGE: usize = 32 << 10;
const MAGIC: [u8; 4] = *b"AGRO";

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// The room to join. This and the next four fields may be left out if a token has them as
    /// claims.
    pub room: Option<String>,
    pub name: Option<String>,
    pub encounter: Option<String>,
    pub difficulty: Option<String>,
    pub class: Option<String>,
    pub token: Option<String>,
    /// A secret known only to this client, and the same on each of its connections.
    pub secret: [u8; 32],
    /// Whether the client wants the place that it had, and no new one.
    pub resumes: bool,
    /// Why the client asks while it still has a connection, if it has. That one is never replaced.
    pub errand: Option<Errand>,
    /// The same on connections that race each other, so that the loser does not replace the winner.
    pub race: Option<u64>,
    /// Whether the client wants only to watch.
    pub spectates: bool,
    /// A pack that the client has loaded.
    pub pack: Option<PackHash>,
    /// The name and revision of each node in the client's registry.
    pub nodes: Vec<(String, u32)>,
}

/// Why a client opens a second connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Errand {
    /// Its server has fallen silent, and may have died.
    Search,
    /// Its server has said that the room is [moving](Reply::Moving) here.
    Follow,
}

/// Why a hello cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadHello {
    #[error(
        "the client speaks protocol version {0} and the server {PROTOCOL_VERSION}; update the older"
    )]
    Protocol(u32),
    #[error(
        "the client has simulation revision {0} and the server {SIM_REVISION}; update the older"
    )]
    Revision(u32),
    #[error(transparent)]
    Malformed(#[from] Malformed),
}

impl Hello {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes =
            [MAGIC, PROTOCOL_VERSION.to_le_bytes(), SIM_REVISION.to_le_bytes()].concat();
        codec::encode_into(self, &mut bytes);
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Result<Hello, BadHello> {
        let ([MAGIC, protocol, revision, ..], _) = bytes.as_chunks() else {
            return Err(Malformed::from("it is not a hello").into());
        };
        match [protocol, revision].map(|word| u32::from_le_bytes(*word)) {
            [PROTOCOL_VERSION, SIM_REVISION] => Ok(decode(&bytes[12..])?),
            [PROTOCOL_VERSION, revision] => Err(BadHello::Revision(revision)),
            [protocol, _] => Err(BadHello::Protocol(protocol)),
        }
    }
}

/// What a client says after its hello.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    /// This and the next answer an [offer](Reply::Offer).
    Fetch,
    Ready,
    /// The answer to [`Reply::Moving`]: the client is [parked](Reply::Parked) at the new server.
    Parked,
}

/// The most standbys that a client is told of.
pub const MAX_STANDBYS: usize = 2;

/// How to reach a server, and know it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Whereabouts {
    /// As `HOST:PORT`.
    pub address: String,
    /// The server's own certificate, in PEM form.
    pub certificate: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    /// The pack that the room plays. Another offer follows if that changes before the join.
    Offer {
        pack: PackHash,
        bytes: u32,
    },
    Welcome(Welcome),
    /// The room is expected at this server, and the welcome will follow once it is here.
    Parked,
    /// The servers to ask for the room if this one falls silent.
    Standbys(Vec<Whereabouts>),
    /// The room is about to move. The client plays on, and meanwhile connects there too.
    Moving(Whereabouts),
    /// The room is at that server. This one has nothing more to say.
    Moved(Whereabouts),
}

/// The first byte of a datagram that repeats a welcome, so that a lost one costs no round trip. No
/// datagram of the fight or of letters begins with it.
const WELCOME_MARK: u8 = 3;

pub fn welcome_datagram(welcome: &Welcome) -> Vec<u8> {
    codec::encode(&(WELCOME_MARK, welcome))
}

/// The welcome that a datagram repeats, if it is one of those.
pub fn repeated_welcome(datagram: &[u8]) -> Option<Result<Welcome, Malformed>> {
    datagram.strip_prefix(&[WELCOME_MARK]).map(decode)
}

/// Reads a [`Request`] or a [`Reply`], which [`codec::encode`] wrote.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    codec::decode::<T, { MAX_MESSAGE * 8 }>(bytes)
        .map_err(|error| Malformed(error.to_string().into()))
}

/// Why a connection was closed. The numbers are QUIC error codes, and never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CloseCode {
    /// The client has lost this connection, and may come back.
    Interrupted = 0,
    /// The player has chosen to go.
    Left = 1,
    Malformed = 2,
    /// The two builds differ in protocol, revision or nodes.
    Incompatible = 3,
    /// The token is missing or not good.
    Unauthorized = 4,
    /// The room or the server has no place free.
    Full = 5,
    /// A name in the request is wrong or taken.
    BadRequest = 6,
    /// The server is draining or has stopped.
    Unavailable = 7,
    /// The room has ended, or no longer keeps the player's place.
    Gone = 8,
    Replaced = 9,
    Kicked = 10,
    /// A code from a later release.
    Other = 255,
}

impl CloseCode {
    pub fn from_code(code: u64) -> CloseCode {
        use CloseCode::*;
        let known = [
            Interrupted,
            Left,
            Malformed,
            Incompatible,
            Unauthorized,
            Full,
            BadRequest,
            Unavailable,
            Gone,
            Replaced,
            Kicked,
        ];
        known.into_iter().find(|known| *known as u64 == code).unwrap_or(Other)
    }
}

impl From<&CloseReason> for CloseCode {
    fn from(close_reason: &CloseReason) -> CloseCode {
        match close_reason {
            CloseReason::Malformed(_) => CloseCode::Malformed,
            CloseReason::Replaced => CloseCode::Replaced,
            CloseReason::GraceOver => CloseCode::Gone,
            CloseReason::Backlog => CloseCode::Interrupted,
            CloseReason::Kicked(_) => CloseCode::Kicked,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hello_of_another_build_is_told_apart_by_its_first_bytes_alone() {
        let future = |protocol: u32, revision: u32| {
            Hello::decode(&[*b"AGRO", protocol.to_le_bytes(), revision.to_le_bytes()].concat())
        };
        assert!(future(9000, 9001) == Err(BadHello::Protocol(9000)));
        assert!(future(PROTOCOL_VERSION, 9001) == Err(BadHello::Revision(9001)));
    }

    #[test]
    fn a_hello_survives_the_trip_and_no_part_of_one_is_taken_for_it() {
        let nodes = vec![("idle".to_owned(), 1)];
        let hello = Hello { room: Some("keep".into()), secret: [7; 32], nodes, ..Hello::default() };
        let bytes = hello.encode();
        assert!(Hello::decode(&bytes) == Ok(hello));
        assert!((0..bytes.len()).all(|end| Hello::decode(&bytes[..end]).is_err()));
    }
}
