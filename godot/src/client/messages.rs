//! The game's own messages, and what a spectator watches.

use aggro_sdk::message::{Recipient, SendError};
use aggro_sdk::{Client, Focus, PlayerId};
use godot::global::Error;
use godot::prelude::*;

use super::AggroClient;
use crate::objects::AggroFigure;
use crate::{axes, refuse};

#[godot_api(secondary)]
impl AggroClient {
    /// Sends text as one of the game's own messages. See [method send_bytes].
    #[func]
    fn send_message(&mut self, text: GString, #[opt(default = -2)] to: i64) -> Error {
        self.send(text.to_string().as_bytes(), to)
    }

    /// Sends one of the game's own messages to a player's id, [constant TO_EVERYONE] or
    /// [constant TO_BACKEND]. It arrives once and in order, across a reconnect too.
    ///
    /// It returns `ERR_INVALID_DATA` for more than 1,024 bytes, `ERR_BUSY` past 32 messages or 4 KiB a
    /// second or while 32 KiB wait, `ERR_UNAVAILABLE` outside a room, and `ERR_UNAUTHORIZED` when a
    /// spectator writes to anyone but the backend. Nothing is sent then.
    #[func]
    fn send_bytes(&mut self, data: PackedByteArray, #[opt(default = -2)] to: i64) -> Error {
        self.send(data.as_slice(), to)
    }

    /// How many of this client's messages the room has yet to acknowledge. To be sure of a last
    /// message, wait for zero before leaving.
    #[func]
    fn get_pending_messages(&self) -> i64 {
        self.client.as_ref().map_or(0, Client::pending_messages) as i64
    }

    /// Has a spectator be shown the enemies around this figure, or with `null`, around the party. Every
    /// player is always shown. Call it once play has been started.
    #[func]
    fn watch(&mut self, figure: Option<Gd<AggroFigure>>) {
        let body = figure.and_then(|figure| Some(figure.bind().displayed?.id));
        if let Some(client) = &mut self.client {
            client.watch(body.map_or(Focus::Party, Focus::Body));
        }
    }

    /// Has a spectator be shown the enemies around a place, such as that of a free camera.
    #[func]
    fn watch_point(&mut self, point: Vector3) {
        if let Some(client) = &mut self.client {
            client.watch(Focus::Point(axes::point(point)));
        }
    }
}

impl AggroClient {
    fn send(&mut self, data: &[u8], to: i64) -> Error {
        let recipient = match (to, to.try_into()) {
            (Self::TO_EVERYONE, _) => Recipient::Everyone,
            (Self::TO_BACKEND, _) => Recipient::Backend,
            (_, Ok(id)) => Recipient::Player(PlayerId(id)),
            _ => return refuse(Error::ERR_INVALID_PARAMETER, format!("{to} is no player's id")),
        };
        let Some(client) = &mut self.client else { return Error::ERR_UNAVAILABLE };
        match client.send_message(recipient, data) {
            Ok(id) => {
                self.last_message_id = id.0.into();
                Error::OK
            }
            Err(SendError::TooLong) => Error::ERR_INVALID_DATA,
            Err(SendError::TooFast | SendError::Backlog) => Error::ERR_BUSY,
            Err(SendError::Spectator) => Error::ERR_UNAUTHORIZED,
            Err(_) => Error::ERR_UNAVAILABLE,
        }
    }
}
