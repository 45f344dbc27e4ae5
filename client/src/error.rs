//! Why play has ended, or never began.

use aggro_protocol::handshake::CloseCode;
use aggro_room::save::SaveError;

/// Why play has ended, or never began. Its text is one sentence, fit for a log or a dialog.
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
    /// The two builds differ in protocol, simulation revision or nodes, or a save is of a later release.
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
    /// The bytes are not a save or are damaged, or the fight cannot be saved.
    Save,
}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl ToString) -> Error {
        Error { kind, message: message.to_string() }
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

#[doc(hidden)]
impl From<SaveError> for Error {
    fn from(error: SaveError) -> Error {
        let kind = match error {
            SaveError::Newer(_) => ErrorKind::Incompatible,
            SaveError::Encounter(_) => ErrorKind::BadRequest,
            _ => ErrorKind::Save,
        };
        Error::new(kind, error)
    }
}

impl From<CloseCode> for ErrorKind {
    fn from(code: CloseCode) -> ErrorKind {
        match code {
            CloseCode::Interrupted => ErrorKind::Unreachable,
            CloseCode::Malformed => ErrorKind::Protocol,
            CloseCode::Incompatible => ErrorKind::Incompatible,
            CloseCode::Unauthorized => ErrorKind::Unauthorized,
            CloseCode::Full => ErrorKind::Full,
            CloseCode::BadRequest => ErrorKind::BadRequest,
            CloseCode::Unavailable => ErrorKind::Unavailable,
            CloseCode::Gone => ErrorKind::Gone,
            CloseCode::Replaced => ErrorKind::Replaced,
            CloseCode::Kicked => ErrorKind::Kicked,
            _ => ErrorKind::Other,
        }
    }
}
