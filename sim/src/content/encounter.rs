//! Who fights where.

use serde::{Deserialize, Serialize};

use crate::id::{KindId, LevelId};
use crate::math::{Len, Vec3};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Encounter {
    pub name: String,
    pub level: LevelId,
    /// Players enter at these points, in turn.
    pub entrances: Vec<Vec3>,
    /// Ticks that a dead player waits to respawn; `None` is never.
    pub player_respawn: Option<u32>,
    /// How many enemies may attack one player at a time.
    pub attack_slots: Option<u8>,
    pub spawns: Vec<Spawn>,
}

/// `count` enemies, scattered within `radius` of `at`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spawn {
    pub kind: KindId,
    pub count: u16,
    pub at: Vec3,
    pub radius: Len,
    /// Ticks from an enemy's removal until another takes its place; `None` is never.
    pub respawn: Option<u32>,
}
