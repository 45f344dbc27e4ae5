//! Why play has ended, or never began.

use aggro_protocol::handshake::Parting;

/// Its text is one sentence, fit for a log or a dialog.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The address is malformed or has no host, or the server there does not answer.
    Unreachable,
    /// The server's certificate is not trusted, or the one to trust cannot be read.
    Certificate,
    /// The two builds differ in protocol, simulation revision or nodes.
    Incompatible,
    /// The join token is missing or not good.
    Unauthorized,
    /// The room or the server has no place free.
    Full,
    /// The name of a room, player, encounter, difficulty or class is wrong or taken.
    BadRequest,
    /// The server is draining or has shut down.
    Unavailable,
    /// The room has ended, or no longer keeps this player's place.
    Gone,
    /// The same player has joined from elsewhere.
    Replaced,
    Kicked,
    /// One side sent what the other could not read.
    Protocol,
    /// The pack cannot be loaded.
    Pack,
    /// The game chose to leave.
    Left,
    Other,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl ToString) -> Error {
        Error { kind, message: message.to_string() }
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl From<Parting> for ErrorKind {
    fn from(parting: Parting) -> ErrorKind {
        match parting {
            Parting::Interrupted => ErrorKind::Unreachable,
            Parting::Malformed => ErrorKind::Protocol,
            Parting::Incompatible => ErrorKind::Incompatible,
            Parting::Unauthorized => ErrorKind::Unauthorized,
            Parting::Full => ErrorKind::Full,
            Parting::BadRequest => ErrorKind::BadRequest,
            Parting::Unavailable => ErrorKind::Unavailable,
            Parting::Gone => ErrorKind::Gone,
            Parting::Replaced => ErrorKind::Replaced,
            Parting::Kicked => ErrorKind::Kicked,
            _ => ErrorKind::Other,
        }
    }
}
