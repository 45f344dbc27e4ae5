//! Where bodies can stand, and what blocks sight.

use serde::{Deserialize, Serialize};

use crate::id::named;
use crate::math::{Len, Ratio, Vec3};

/// A flat, rectangular arena with a wall round it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Level {
    pub name: String,
    /// The floor spans `-corner..corner`.
    pub corner: Vec3,
}

named!(Level);

/// A position that is known to be on a level's floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub position: Vec3,
}

/// Which of a level's gates are closed, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gates(pub u32);

impl Level {
    /// The floor nearest to `position`.
    pub fn nearest(&self, position: Vec3) -> Spot {
        self.inside(position, Len::ZERO)
    }

    /// Moves a body of this `radius` along the floor, sliding on walls.
    pub fn slide(&self, from: Spot, step: Vec3, radius: Len, _gates: Gates) -> Spot {
        self.inside(from.position + step, radius)
    }

    /// How far along the segment the first wall or floor lies, if there is one.
    pub fn ray(&self, from: Vec3, to: Vec3, _gates: Gates) -> Option<Ratio> {
        let crossing = |from: Len, to: Len, limit: Len| {
            (to > limit).then(|| Ratio::of((limit - from).wide(), (to - from).wide()))
        };
        let walls = [
            crossing(from.x, to.x, self.corner.x),
            crossing(-from.x, -to.x, self.corner.x),
            crossing(from.z, to.z, self.corner.z),
            crossing(-from.z, -to.z, self.corner.z),
            crossing(-from.y, -to.y, Len::ZERO),
        ];
        walls.into_iter().flatten().min().map(|share| share.clamp(Ratio::ZERO, Ratio::ONE))
    }

    /// Whether a spot from outside this process belongs to this level.
    pub fn holds(&self, spot: Spot) -> bool {
        spot.position.is_in_world()
    }

    fn inside(&self, position: Vec3, margin: Len) -> Spot {
        let clamp = |value: Len, limit: Len| {
            let limit = (limit - margin).max(Len::ZERO);
            value.clamp(-limit, limit)
        };
        let (x, z) = (clamp(position.x, self.corner.x), clamp(position.z, self.corner.z));
        Spot { position: Vec3::new(x, Len::ZERO, z) }
    }
}
