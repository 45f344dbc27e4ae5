//! Conversions between the simulation's integers and a game's metres and radians.
//!
//! y is up. A facing of zero looks along +z, and a quarter turn along +x.

use std::f32::consts::TAU;
use std::time::Duration;

use aggro_sim::math::{Angle, Len, Pitch, Vec3};
use aggro_sim::tick::TICKS_PER_SECOND;

/// A position or an offset: x, y and z in metres.
pub type Point = [f32; 3];

pub fn metres(length: Len) -> f32 {
    length.raw() as f32 / Len::PER_METRE as f32
}

pub fn point(at: Vec3) -> Point {
    [at.x, at.y, at.z].map(metres)
}

/// An angle in radians, from zero up to a full turn.
pub fn radians(angle: Angle) -> f32 {
    f32::from(angle.0) * (TAU / 65_536.0)
}

/// The nearest fixed-point length. One out of range saturates, and NaN is zero.
pub fn length(metres: f32) -> Len {
    Len::from_raw((metres * Len::PER_METRE as f32).round() as i32)
}

pub fn vector(point: Point) -> Vec3 {
    let [x, y, z] = point.map(length);
    Vec3::new(x, y, z)
}

pub fn angle(radians: f32) -> Angle {
    Angle((f64::from(radians) * (65_536.0 / std::f64::consts::TAU)).round() as i64 as u16)
}

/// A pitch in radians above level.
pub fn elevation(pitch: Pitch) -> f32 {
    f32::from(pitch.0) * (TAU / 65_536.0)
}

/// The nearest pitch. One past straight up or down is taken as that, and NaN is level.
pub fn pitch(radians: f32) -> Pitch {
    Pitch((radians * (65_536.0 / TAU)).round() as i16).upright()
}

/// The shortest signed turn between two facings.
pub fn turn(from: f32, to: f32) -> f32 {
    let turn = to - from;
    turn - (turn / TAU).round() * TAU
}

pub(crate) fn lerp(from: Point, to: Point, share: f32) -> Point {
    [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

pub(crate) fn ticks(time: Duration) -> f64 {
    time.as_secs_f64() * f64::from(TICKS_PER_SECOND)
}
