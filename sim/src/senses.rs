//! What an enemy knows of others.

use serde::{Deserialize, Serialize};

use crate::capsule::Capsule;
use crate::content::Content;
use crate::id::{BodyId, MotionId, PlayerId};
use crate::math::{Angle, Vec3};
use crate::scene::Scene;
use crate::tick::Tick;

/// A player has begun an attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SwingBegun {
    pub by: PlayerId,
    pub motion: MotionId,
    pub position: crate::world::Rough,
    pub facing: Angle,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Senses {}

impl Senses {
    pub(crate) fn fits(&self, _content: &Content) -> bool {
        true
    }
}

/// Refreshes the sensors that are due, and applies the kind's targeting policy.
pub(crate) fn sense(_capsule: &mut Capsule, _scene: &Scene) {}

/// `by` has hit the enemy for `damage`.
pub(crate) fn provoke(_capsule: &mut Capsule, _by: BodyId, _damage: i32, _now: Tick) {}

/// A player anywhere on or near this timeline has begun an attack.
pub(crate) fn notice_swing(
    _capsule: &mut Capsule,
    _swing: SwingBegun,
    _content: &Content,
    _now: Tick,
) {
}

/// Where the target is: exactly if it is the master, otherwise as last sighted.
pub fn target_position(_capsule: &Capsule, _scene: &Scene) -> Option<Vec3> {
    None
}
