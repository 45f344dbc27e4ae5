//! What the game's backend can ask of a room. A command that is refused changes nothing, and one
//! that is accepted takes effect exactly once.

use aggro_room::command as inner;
pub use aggro_room::command::{Audience, Place, Receipt, Target};
pub use aggro_room::gear::{Gear, Rating};
use serde::{Deserialize, Serialize};

use crate::node::Number;
use crate::{EnemyId, stable_enum};

stable_enum! {
    /// An order to a room. [`Command::from_json`] reads the admin API's JSON, which is not this
    /// type's serde form.
    #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Command from inner::Command {
        Spawn { kind: String, at: Place, count: u32 },
        Despawn { enemy: EnemyId },
        SetVariable { name: String, value: Number },
        OpenGate { gate: String },
        CloseGate { gate: String },
        /// Takes health whatever the resistances and invulnerability, but stops at a phase's floor.
        Damage { target: Target, amount: i32 },
        Heal { target: Target, amount: i32 },
        Revive { player: String, percent: u32 },
        Teleport { target: Target, to: Place },
        /// Sets stats in percent of the player's class. Those left out stay as they are.
        SetStats { player: String, health: Option<u32>, damage: Option<u32>, speed: Option<u32> },
        Kick { player: String, reason: String },
        /// Starts the encounter, whatever it is waiting for.
        Start,
        /// Sets the encounter up again, as after a wipe.
        Reset,
    } and {
        /// A command read from JSON that says more than the other variants can hold. Binary serde
        /// formats number the variants, so new ones go after this.
        #[non_exhaustive]
        Other(Opaque),
        /// Sends a game's own message, of at most 1,024 bytes.
        Message { to: Audience, data: Vec<u8> },
        KickSpectator { spectator: String, reason: String },
        /// Gives a player another class of the same faction. Health keeps its share.
        SetClass { player: String, class: String },
        /// Replaces all of a player's gear.
        SetGear { player: String, gear: Gear },
    } else {
        inner::Command::Message { to, data } => Command::Message { to, data },
        inner::Command::KickSpectator { spectator, reason } => {
            Command::KickSpectator { spectator, reason }
        },
        inner::Command::SetClass { player, class } => Command::SetClass { player, class },
        inner::Command::SetGear { player, gear } => Command::SetGear { player, gear },
        other => Command::Other(Opaque(other)),
    }
}

/// The content of [`Command::Other`], which can only be passed on to a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opaque(inner::Command);

impl Command {
    /// Reads an object such as `{"type": "damage", "enemy": 3, "amount": 50}`.
    pub fn from_json(bytes: &[u8]) -> Result<Command, CommandError> {
        let read = inner::Command::from_json(bytes)?;
        let command = Command::from(read.clone());
        let is_whole = inner::Command::from(command.clone()) == read;
        Ok(if is_whole { command } else { Command::Other(Opaque(read)) })
    }
}

#[doc(hidden)]
impl From<Command> for inner::Command {
    /// A field that only the engine's variant has gets the value that JSON without it means.
    fn from(command: Command) -> Self {
        match command {
            Command::Spawn { kind, at, count } => Self::Spawn { kind, at, count },
            Command::Despawn { enemy } => Self::Despawn { enemy },
            Command::SetVariable { name, value } => Self::SetVariable { name, value },
            Command::OpenGate { gate } => Self::OpenGate { gate },
            Command::CloseGate { gate } => Self::CloseGate { gate },
            Command::Damage { target, amount } => Self::Damage { target, amount },
            Command::Heal { target, amount } => Self::Heal { target, amount },
            Command::Revive { player, percent } => Self::Revive { player, percent },
            Command::Teleport { target, to } => Self::Teleport { target, to },
            Command::SetStats { player, health, damage, speed } => {
                Self::SetStats { player, health, damage, speed }
            }
            Command::Kick { player, reason } => Self::Kick { player, reason },
            Command::Start => Self::Start,
            Command::Reset => Self::Reset,
            Command::Message { to, data } => Self::Message { to, data },
            Command::KickSpectator { spectator, reason } => {
                Self::KickSpectator { spectator, reason }
            }
            Command::SetClass { player, class } => Self::SetClass { player, class },
            Command::SetGear { player, gear } => Self::SetGear { player, gear },
            Command::Other(Opaque(command)) => command,
        }
    }
}

/// Why a command was refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{}{message}", field.as_ref().map_or(String::new(), |field| format!("{field:?}: ")))]
#[non_exhaustive]
pub struct CommandError {
    pub kind: Refusal,
    /// The field at fault, as the command's JSON calls it. `None` if the fault lies in no one field.
    pub field: Option<String>,
    pub message: String,
}

#[doc(hidden)]
impl From<inner::CommandError> for CommandError {
    fn from(error: inner::CommandError) -> CommandError {
        CommandError { kind: error.kind.into(), field: error.field, message: error.message }
    }
}

stable_enum! {
    /// The kind of a [`CommandError`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
    #[serde(rename_all = "snake_case")]
    pub enum Refusal from inner::Refusal {
        /// The command is malformed, or asks for what cannot be.
        Invalid,
        /// The player or enemy is not in the room.
        NotFound,
        /// The room cannot take the command now, and may later.
        Busy,
    }
}
