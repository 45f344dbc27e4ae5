//! Fixed-point maths. Every operation gives the same bits on every target and in every profile:
//! lengths saturate, angles wrap, and products widen to 64 bits.

mod angle;
mod len;
mod pitch;
mod root;
mod vec3;

pub use angle::Angle;
pub use len::{Len, Ratio};
pub use pitch::Pitch;
pub(crate) use root::isqrt;
pub use vec3::Vec3;

/// `value * percent / 100`, saturating.
#[inline]
pub fn percent_of(value: i32, percent: i32) -> i32 {
    narrow(i64::from(value) * i64::from(percent) / 100)
}

/// The nearest `i32`.
#[inline]
pub fn narrow(wide: i64) -> i32 {
    wide.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}
