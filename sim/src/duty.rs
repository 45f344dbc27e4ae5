//! What an enemy has been given to do by its spawn and by the room. It travels with the agent.

use serde::{Deserialize, Serialize};

use crate::id::{PlayerId, RoleId, SquadId};
use crate::world::Rough;

/// Any value is safe to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Duty {
    pub squad: Option<SquadId>,
    pub posting: Posting,
    /// The place among the level's routes of the one that the enemy's spawn gave it.
    pub route: Option<u16>,
    pub(crate) round: Option<Round>,
    /// The place that the enemy has chosen to stand at, which the others then leave to it.
    pub(crate) station: Option<Rough>,
}

/// What the room decides, since only it knows of every enemy and player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Posting {
    pub role: Option<RoleId>,
    /// How many of the squad are alive, this enemy included.
    pub strength: u8,
    /// The player whom a companion follows.
    pub friend: Option<PlayerId>,
}

/// How far a patrol has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Round {
    pub route: u16,
    /// The waypoint to walk to. Those of the way back are numbered on from the last.
    pub step: u16,
}
