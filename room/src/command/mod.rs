//! What the game's backend can ask of a room. A command that is refused changes nothing; one that is
//! accepted takes effect exactly once, wherever its enemy goes and whether or not its player drops.

mod json;
mod run;

use aggro_sim::brain::Number;
use aggro_sim::id::EnemyId;
use aggro_sim::math::Vec3;
use aggro_sim::tick::Tick;
pub use json::MAX_COMMAND_BYTES;
pub(crate) use run::Executor;
use serde::{Deserialize, Serialize};

use crate::gear::Gear;

/// Its serde form is the one that recordings hold. [`Command::from_json`] reads the backend's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    Spawn {
        kind: String,
        at: Place,
        count: u32,
    },
    Despawn {
        enemy: EnemyId,
    },
    SetVariable {
        name: String,
        value: Number,
    },
    OpenGate {
        gate: String,
    },
    CloseGate {
        gate: String,
    },
    /// It ignores resistances and invulnerability, but stops at a phase's floor.
    Damage {
        target: Target,
        amount: i32,
    },
    Heal {
        target: Target,
        amount: i32,
    },
    Revive {
        player: String,
        percent: u32,
    },
    Teleport {
        target: Target,
        to: Place,
    },
    /// In percent of the player's class. Those left out stay as they are.
    SetStats {
        player: String,
        health: Option<u32>,
        damage: Option<u32>,
        speed: Option<u32>,
    },
    Kick {
        player: String,
        reason: String,
    },
    /// Starts the encounter, whatever it is waiting for.
    Start,
    /// Sets the encounter up again, as after a wipe.
    Reset,
    /// Sends a game's own message.
    Message {
        to: Audience,
        data: Vec<u8>,
    },
    KickSpectator {
        spectator: String,
        reason: String,
    },
    /// To a class of the same faction. Health keeps its share, and each meter its points.
    SetClass {
        player: String,
        class: String,
    },
    /// Replaces all of a player's gear.
    SetGear {
        player: String,
        gear: Gear,
    },
}

/// Whom the backend's message is for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Audience {
    /// Every player and spectator who has a place in the room.
    Everyone,
    Player(String),
    Spectator(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    Player(String),
    Enemy(EnemyId),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Place {
    Marker(String),
    Point(Vec3),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Receipt {
    /// The last tick that the room had lived.
    pub tick: Tick,
    /// The enemies that the command spawned.
    pub enemies: Vec<EnemyId>,
    /// The id of a message's event, by which an `undelivered` event names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{}{message}", field.as_ref().map_or(String::new(), |field| format!("{field:?}: ")))]
#[non_exhaustive]
pub struct CommandError {
    pub kind: Refusal,
    /// As the command's JSON calls it. `None` if the fault lies in no one field.
    pub field: Option<String>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    Invalid,
    /// The player or enemy is not in the room.
    NotFound,
    /// The room cannot take it now, and may later.
    Busy,
}

impl Refusal {
    fn of(self, field: &str, message: impl ToString) -> CommandError {
        CommandError { kind: self, field: Some(shortened(field)), message: message.to_string() }
    }
}

/// As much of a caller's text as an error repeats.
fn shortened(text: &str) -> String {
    text.chars().take(aggro_sim::content::MAX_NAME_BYTES).collect()
}
