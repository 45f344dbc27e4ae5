//! Sending the game's own messages. They arrive as events.

use std::ffi::c_void;

use aggro_sdk::PlayerId;
use aggro_sdk::message::{Failure, Recipient, SendError};

use crate::AGGRO_MAX_MESSAGE;
use crate::handle::{AggroClient, with};
use crate::memory::{self, Out};
use crate::status::{AggroStatus, Fault};

/// Whom a message is for.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AggroRecipient {
    /// Every player and spectator in the room, the sender included.
    Everyone = 1,
    Player = 2,
    /// The game's backend, which reads it among the room's events.
    Backend = 3,
}

/// Why a message did not reach one of its recipients.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AggroSendFailure {
    #[default]
    None = 0,
    /// The recipient is not in the room.
    NotFound = 1,
    /// Too many messages were waiting for the recipient.
    Backlog = 2,
    /// The recipient left before acknowledging the message, which may have arrived all the same.
    Left = 3,
    /// Play ended before the room acknowledged the message, which may have arrived all the same.
    Ended = 4,
}

impl From<Failure> for AggroSendFailure {
    fn from(failure: Failure) -> AggroSendFailure {
        match failure {
            Failure::NotFound => AggroSendFailure::NotFound,
            Failure::Backlog => AggroSendFailure::Backlog,
            Failure::Left => AggroSendFailure::Left,
            _ => AggroSendFailure::Ended,
        }
    }
}

impl From<SendError> for Fault {
    fn from(error: SendError) -> Fault {
        let status = match error {
            SendError::TooLong => AggroStatus::BadArgument,
            SendError::TooFast | SendError::Backlog => AggroStatus::Busy,
            SendError::NotInRoom => AggroStatus::Unavailable,
            _ => AggroStatus::BadRequest,
        };
        status.because(error)
    }
}

fn recipient(to: u32, player: u32) -> Result<Recipient, Fault> {
    match to {
        _ if to == AggroRecipient::Everyone as u32 => Ok(Recipient::Everyone),
        _ if to == AggroRecipient::Player as u32 => Ok(Recipient::Player(PlayerId(player))),
        _ if to == AggroRecipient::Backend as u32 => Ok(Recipient::Backend),
        _ => Err(AggroStatus::BadArgument.because(format!("there is no recipient {to}"))),
    }
}

/// Sends up to AGGRO_MAX_MESSAGE bytes, which arrive once and in order, across a reconnect too. `to` is
/// an AggroRecipient, and `player` counts only if that is a player. `message`, which may be null, gets
/// the number by which an event says that it was undelivered. A spectator can write only to the backend.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_send_message(
    client: *mut AggroClient,
    to: u32,
    player: u32,
    data: *const c_void,
    size: usize,
    message: *mut u32,
) -> AggroStatus {
    with(client, |client| {
        if size > AGGRO_MAX_MESSAGE {
            return Err(SendError::TooLong.into());
        }
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let (data, out) = unsafe {
            let data = if size == 0 { &[] } else { memory::bytes(data.cast(), size, "data")? };
            (data, Out::fixed(message, (!message.is_null()).into(), "message")?)
        };
        out.give(Some(client.send_message(recipient(to, player)?, data)?.0))
    })
}
