//! The reasons for which the server closes a connection.

use aggro_protocol::handshake::CloseCode;

use crate::error::RoomError;

/// What a client is told as its connection is closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Close(pub CloseCode, pub String);

impl Close {
    pub fn new(code: CloseCode, reason: impl ToString) -> Close {
        Close(code, reason.to_string())
    }

    pub fn stopping() -> Close {
        Close::new(CloseCode::Unavailable, "the server has shut down")
    }

    pub fn place_gone() -> Close {
        Close::new(CloseCode::Gone, "the room no longer keeps this player's place")
    }
}

impl From<RoomError> for Close {
    fn from(error: RoomError) -> Close {
        let code = match error {
            RoomError::TooMany(_) => CloseCode::Full,
            RoomError::Draining => CloseCode::Unavailable,
            RoomError::Unsettled => CloseCode::Interrupted,
            _ => CloseCode::BadRequest,
        };
        Close::new(code, error)
    }
}

impl From<aggro_protocol::Malformed> for Close {
    fn from(malformed: aggro_protocol::Malformed) -> Close {
        Close::new(CloseCode::Malformed, malformed)
    }
}
