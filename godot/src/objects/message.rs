use aggro_sdk::message::Message;
use godot::prelude::*;

/// One of the game's own messages, such as a line of chat.
///
/// It comes with [signal AggroClient.message_received].
#[derive(GodotClass)]
#[class(no_init)]
pub struct AggroMessage {
    /// What was sent, or empty if that is not UTF-8. Another player may have written anything, so show
    /// it as plain text.
    #[var(no_set)]
    text: GString,
    /// What was sent, byte for byte.
    #[var(no_set)]
    data: PackedByteArray,
    /// The id of the player who sent it, or [constant AggroClient.TO_BACKEND] if the game's backend did.
    /// The server vouches for this.
    #[var(no_set)]
    sender: i64,
    /// The name of the player who sent it, or empty if the game's backend did.
    #[var(no_set)]
    sender_name: GString,
    /// Whether the message was for this client alone.
    #[var(no_set)]
    is_private: bool,
}

impl AggroMessage {
    pub fn of(message: &Message, sender_name: GString) -> Gd<AggroMessage> {
        Gd::from_object(AggroMessage {
            text: crate::text(message.text().unwrap_or_default()),
            data: message.data.as_slice().into(),
            sender: message.from.map_or(-1, |player| player.0.into()),
            sender_name,
            is_private: message.is_private,
        })
    }
}
