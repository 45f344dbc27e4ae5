//! A room as an operator reads it.

use aggro_sim::id::{EnemyId, PlayerId};
use aggro_sim::math::{Angle, Vec3};
use aggro_sim::tick::Tick;

pub use crate::counters::Counters;
use crate::gear::Gear;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    pub tick: Tick,
    pub players: Vec<PlayerStatus>,
    /// In order of id.
    pub enemies: Vec<EnemyStatus>,
    pub spectators: Vec<SpectatorStatus>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpectatorStatus {
    pub name: String,
    /// The middle of what the spectator is shown.
    pub position: Vec3,
    /// `None` without a connection.
    pub round_trip_ms: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerStatus {
    pub id: PlayerId,
    pub name: String,
    pub present: bool,
    pub class: String,
    pub gear: Gear,
    pub health: i32,
    pub position: Vec3,
    pub facing: Angle,
    /// From a snapshot to its acknowledgement. `None` without a connection.
    pub round_trip_ms: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnemyStatus {
    pub id: EnemyId,
    pub kind: String,
    /// A player's name; `None` is the server.
    pub master: Option<String>,
    /// A player's name; `None` if its target is no player.
    pub target: Option<String>,
    pub health: i32,
    pub position: Vec3,
    pub facing: Angle,
}
