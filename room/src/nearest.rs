//! Picks the poses that are nearest to a player.

use aggro_protocol::pose::Pose;
use aggro_sim::math::{Len, Vec3};

fn centimetres(length: Len) -> i32 {
    ((length.wide() * 100) >> 16) as i32
}

/// A range in the unit of [`Viewpoint::apart`].
pub(crate) fn squared_centimetres(range: Len) -> u64 {
    u64::from(centimetres(range).unsigned_abs()).pow(2)
}

/// A range that has all that `range` has, however either end was rounded to centimetres.
pub(crate) fn surely_covering(range: Len) -> u64 {
    squared_centimetres(range + Len::mm(50))
}

/// A place on the ground, in the centimetres that poses use.
#[derive(Clone, Copy, Default)]
pub(crate) struct Viewpoint {
    pub x: i32,
    pub z: i32,
}

impl Viewpoint {
    pub fn at(position: Vec3) -> Viewpoint {
        Viewpoint { x: centimetres(position.x), z: centimetres(position.z) }
    }

    /// The square of the distance to a pose along the ground, in square centimetres.
    pub fn apart(self, pose: &Pose) -> u64 {
        self.squared_distance(Viewpoint::of(pose))
    }

    pub fn of(pose: &Pose) -> Viewpoint {
        Viewpoint { x: pose.at[0], z: pose.at[2] }
    }

    pub fn squared_distance(self, other: Viewpoint) -> u64 {
        u64::from(self.x.abs_diff(other.x)).pow(2) + u64::from(self.z.abs_diff(other.z)).pow(2)
    }
}

/// Keeps the `count` items that rank lowest, in no particular order.
pub(crate) fn keep_least<T, K: Ord>(items: &mut Vec<T>, count: usize, rank: impl FnMut(&T) -> K) {
    if items.len() > count {
        items.select_nth_unstable_by_key(count, rank);
        items.truncate(count);
    }
}
