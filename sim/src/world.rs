//! What a timeline has been told of the rest of the room.

use serde::{Deserialize, Serialize};

use crate::id::{BodyId, FactionId};
use crate::level::Gates;
use crate::math::{Len, Vec3};

/// Bodies in one refresh.
pub const MAX_WORLD_BODIES: usize = 96;

/// A living body, as last reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sighting {
    pub id: BodyId,
    pub faction: FactionId,
    pub position: Rough,
    /// In percent.
    pub health: u8,
}

/// A position to the nearest 1/16 m, which is a third of the bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rough([i16; 3]);

impl From<Vec3> for Rough {
    fn from(at: Vec3) -> Rough {
        let round = |axis: Len| ((axis.wide() + 2048) >> 12).clamp(-0x7fff, 0x7fff) as i16;
        Rough([at.x, at.y, at.z].map(round))
    }
}

impl Rough {
    pub fn get(self) -> Vec3 {
        let [x, y, z] = self.0.map(|axis| Len::from_raw(i32::from(axis) << 12));
        Vec3::new(x, y, z)
    }
}

/// The server refreshes this, and each enemy's sensors copy from it into its capsule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct World {
    /// Every other player who can be targeted, and enemies of other timelines that are close.
    pub bodies: Vec<Sighting>,
    pub gates: Gates,
}
