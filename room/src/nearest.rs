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

/// A place on the ground, in the centimetres that poses use.
#[derive(Clone, Copy)]
pub(crate) struct Viewpoint {
    x: i32,
    z: i32,
}

impl Viewpoint {
    pub fn at(position: Vec3) -> Viewpoint {
        Viewpoint { x: centimetres(position.x), z: centimetres(position.z) }
    }

    /// The square of the distance to a pose along the ground, in square centimetres.
    pub fn apart(self, pose: &Pose) -> u64 {
        u64::from(self.x.abs_diff(pose.at[0])).pow(2)
            + u64::from(self.z.abs_diff(pose.at[2])).pow(2)
    }
}

/// Keeps the `count` items that rank lowest, in no particular order.
pub(crate) fn keep_least<T, K: Ord>(items: &mut Vec<T>, count: usize, rank: impl FnMut(&T) -> K) {
    if items.len() > count {
        items.select_nth_unstable_by_key(count, rank);
        items.truncate(count);
    }
}
