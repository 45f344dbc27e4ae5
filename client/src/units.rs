//! Conversions between the simulation's integers and a game's metres and radians.
//!
//! y is up. A facing of zero looks along +z, and a quarter turn along +x.

use std::f32::consts::TAU;
use std::time::Duration;

use aggro_sim::math::{Angle, Len, Pitch, Vec3};
use aggro_sim::tick::TICKS_PER_SECOND;

/// A position or an offset: x, y and z in metres.
pub type Point = [f32; 3];

#[inline]
pub fn metres(length: Len) -> f32 {
    length.raw() as f32 / Len::PER_METRE as f32
}

#[inline]
pub fn point(at: Vec3) -> Point {
    [at.x, at.y, at.z].map(metres)
}

/// An angle in radians, from zero up to a full turn.
#[inline]
pub fn radians(angle: Angle) -> f32 {
    f32::from(angle.0) * (TAU / 65_536.0)
}

/// Makes a cast round to the nearest. On most x86 builds, `round` is a call into the C library.
#[inline]
fn half_out(value: f64) -> f64 {
    value + 0.5_f64.copysign(value)
}

/// The nearest fixed-point length. One out of range saturates, and NaN is zero.
#[inline]
pub fn length(metres: f32) -> Len {
    Len::from_raw(half_out(f64::from(metres * Len::PER_METRE as f32)) as i32)
}

#[inline]
pub fn vector(point: Point) -> Vec3 {
    let [x, y, z] = point.map(length);
    Vec3::new(x, y, z)
}

#[inline]
pub fn angle(radians: f32) -> Angle {
    Angle(half_out(f64::from(radians) * (65_536.0 / std::f64::consts::TAU)) as i64 as u16)
}

/// A pitch in radians above level.
#[inline]
pub fn elevation(pitch: Pitch) -> f32 {
    f32::from(pitch.0) * (TAU / 65_536.0)
}

/// The nearest pitch. One past straight up or down is taken as that, and NaN is level.
pub fn pitch(radians: f32) -> Pitch {
    Pitch((radians * (65_536.0 / TAU)).round() as i16).upright()
}

/// The shortest signed turn between two facings.
#[inline]
pub fn turn(from: f32, to: f32) -> f32 {
    let turn = to - from;
    if turn.abs() < 3.0 { turn } else { turn - (turn / TAU).round() * TAU }
}

#[inline(always)]
pub(crate) fn minus(to: Point, from: Point) -> Point {
    [to[0] - from[0], to[1] - from[1], to[2] - from[2]]
}

#[inline(always)]
pub(crate) fn lerp(from: Point, to: Point, share: f32) -> Point {
    let [x, y, z] = minus(to, from);
    [from[0] + x * share, from[1] + y * share, from[2] + z * share]
}

pub(crate) fn ticks(time: Duration) -> f64 {
    time.as_secs_f64() * f64::from(TICKS_PER_SECOND)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_the_nearest_and_saturates() {
        let halves = (-40..40_i16).map(|it| f32::from(it) / 2.0);
        let odd = [0.499_999_97, -0.499_999_97, 8_388_609.0, 1e20, f32::NEG_INFINITY, f32::NAN];
        for raw in halves.chain(odd) {
            assert_eq!(length(raw / Len::PER_METRE as f32).raw(), raw.round() as i32, "{raw}");
        }
    }
}
