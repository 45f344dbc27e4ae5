//! The bounds on compiled content. They keep every product in range and every tick's work small.

use crate::math::Len;

pub const MAX_DIFFICULTIES: usize = 16;
/// The most levels, and at each difficulty motions, projectiles, enemy kinds and encounters.
pub const MAX_ROWS: usize = 4096;
/// The most factions, meters, damage types, modifiers and classes.
pub const MAX_SMALL_ROWS: usize = 256;
pub const MAX_HITS: usize = 32_768;
/// The most hitboxes, windows or cues in a motion; moves in a class; entrances; and any shorter
/// list.
pub const MAX_LIST: usize = 64;
pub const MAX_SPAWNS: usize = 256;
pub const MAX_WAVES: usize = 128;
/// The most enemies in an encounter's opening or in one wave, for one player; and adds alive at
/// once. No room holds more.
pub const MAX_ENEMIES: usize = 16_384;

/// The greatest health, damage or meter, in points.
pub const MAX_POINTS: i32 = 10_000_000;
/// The greatest factor of a modifier, and the greatest weakness, in percent.
pub const MAX_FACTOR: u16 = 1000;
/// The longest motion: one minute.
pub const MAX_FRAMES: u16 = 3600;
/// The greatest size or offset of a hitbox, size of a body, or knockback, in metres.
pub const MAX_SIZE_METRES: i32 = 100;
pub(super) const MAX_SIZE: Len = Len::metres(MAX_SIZE_METRES);
/// The furthest that anything moves in a tick: 300 m/s.
pub const MAX_STEP: Len = Len::metres(5);
/// The longest life of a projectile: ten seconds.
pub const MAX_FLIGHT_TICKS: u16 = 600;
/// The longest range of a ray.
pub const MAX_RANGE_METRES: i32 = 500;
/// The most bodies that one firing of a ray can hit, by all of its pellets and their piercing.
pub const MAX_RAY_HITS: u8 = 32;
/// The most tracks of parts in one motion.
pub const MAX_POSES: usize = 256;
/// The fewest ticks between two hits of a zone on one body.
pub const MIN_PERIOD: u16 = 6;
/// A corpse outlasts the delay of any view, so that everyone sees the death.
pub const MIN_CORPSE_TICKS: u16 = 60;
