//! What a hit deals, and what can carry it.

use serde::{Deserialize, Serialize};

use crate::id::{DamageTypeId, HitId, MeterId, ModifierId, MotionId};
use crate::math::{Len, Vec3};

/// The one hit record, for enemies and players alike.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    pub damage: Vec<(DamageTypeId, i32)>,
    /// Points taken from the victim's meters. Poise damage is a drain of the meter `poise`.
    pub drains: Vec<(MeterId, i32)>,
    /// How far the victim is pushed away.
    pub knockback: Len,
    pub modifier: Option<ModifierId>,
    pub unguardable: bool,
    pub grab: Option<Grab>,
    /// Labels passed to the game, which may choose effects by them.
    pub tags: Vec<String>,
}

/// The enemy plays `motion`, and holds its master at `hold`, in its own space, until that ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grab {
    pub motion: MotionId,
    pub hold: Vec3,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Projectile {
    pub name: String,
    pub speed: Len,
    /// Downward speed gained each tick.
    pub gravity: Len,
    pub radius: Len,
    pub ticks: u16,
    pub hit: HitId,
}

/// A timed change to a body. Its factors are percentages, where 100 changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Modifier {
    pub name: String,
    /// How long the modifier lasts. `None` is until death.
    pub ticks: Option<u32>,
    pub damage_dealt: u16,
    pub damage_taken: u16,
    pub speed: u16,
    /// How fast motions play.
    pub rate: u16,
    /// Health gained once a second. Negative is poison, which leaves at least one point.
    pub health_per_second: i32,
}
