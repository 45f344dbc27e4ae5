//! The bounds on compiled content. They keep every product in range and every tick's work small.

use crate::math::Len;

pub const MAX_DIFFICULTIES: usize = 16;
/// Levels, and at each difficulty motions, projectiles, enemy kinds and encounters.
pub const MAX_ROWS: usize = 4096;
/// Factions, meters, damage types, modifiers and classes.
pub const MAX_SMALL_ROWS: usize = 256;
pub const MAX_HITS: usize = 32_768;
/// Hitboxes, windows or cues in a motion; moves in a class; entrances; and any shorter list.
pub const MAX_LIST: usize = 64;
pub const MAX_SPAWNS: usize = 256;
pub const MAX_WAVES: usize = 128;
/// Enemies in an encounter's opening or in one wave, for one player; and adds alive at once.
pub const MAX_ENEMIES: usize = 4096;

/// Health, damage and meters.
pub const MAX_POINTS: i32 = 10_000_000;
/// A modifier's factors, and a weakness, in percent.
pub const MAX_FACTOR: u16 = 1000;
/// A motion's length: one minute.
pub const MAX_FRAMES: u16 = 3600;
/// A hitbox's size and its offset, a body's size, and a knockback, in metres.
pub const MAX_SIZE_METRES: i32 = 100;
pub(super) const MAX_SIZE: Len = Len::metres(MAX_SIZE_METRES);
/// How far anything moves in a tick: 300 m/s.
pub const MAX_STEP: Len = Len::metres(5);
/// A projectile's life: ten seconds.
pub const MAX_FLIGHT_TICKS: u16 = 600;
/// A corpse outlasts the delay of any view, so that everyone sees the death.
pub const MIN_CORPSE_TICKS: u16 = 60;
