//! How a connection begins and ends.

use aggro_sim::id::PlayerId;
use aggro_sim::pack::PackHash;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::Rules;
use serde::{Deserialize, Serialize};

use crate::mail::Position;

/// Who runs an enemy that has a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Authority {
    /// The player whom the enemy targets.
    #[default]
    Target,
    /// The server, which judges every hit in its own present, uncompensated for lag.
    Server,
    /// The server, while each player judges its attacks as hazards. This is a good conventional
    /// server, and the baseline that mastership is measured against.
    Compensated,
}

/// With the pack, all that a client needs in order to play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Welcome {
    /// For a spectator this is [`SPECTATOR`].
    pub player: PlayerId,
    /// The room's tick. Datagrams carry only the low bits of a tick.
    pub tick: Tick,
    pub pack: PackHash,
    pub encounter: String,
    pub difficulty: String,
    pub authority: Authority,
    /// Whether an impossible move is cut short, or only reported.
    pub corrects: bool,
    pub mail: Position,
    /// The save that the room last went on from, if it ever has.
    pub resumed: Option<Resumption>,
}

/// The point from which a room went on after a crash or a move. What it did later is undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resumption {
    /// Differs each time, even if the save is the same.
    pub id: u64,
    pub tick: Tick,
    /// The id of the last event that the save held.
    pub event: u64,
}

/// The id in a spectator's welcome, which no player has.
pub const SPECTATOR: PlayerId = PlayerId(u32::MAX);

impl Welcome {
    /// The rules of the client's timeline.
    pub fn rules(&self) -> Rules {
        Rules { corrects: self.corrects, judges: self.authority != Authority::Server }
    }
}

/// Why a room ends a connection.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CloseReason {
    #[error(transparent)]
    Malformed(#[from] crate::Malformed),
    #[error("the same player has joined on another connection")]
    Replaced,
    #[error("no frame arrived within the grace period")]
    GraceOver,
    #[error("the client has fallen too far behind what it was sent")]
    Backlog,
    #[error("removed from the room: {0}")]
    Kicked(String),
}
