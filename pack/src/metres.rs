//! Between the simulation's lengths and the metres, as floats, of artists' files and pictures.

use aggro_sim::math::{Len, Vec3};

pub fn metres(length: Len) -> f64 {
    f64::from(length.raw()) / f64::from(Len::PER_METRE)
}

pub fn point(at: Vec3) -> [f64; 3] {
    [at.x, at.y, at.z].map(metres)
}

/// Metres in the units of [`Len`]. They are rounded to the millimetre first, so that an exporter's
/// last digits do not change the pack.
pub fn raw(metres: f64) -> i64 {
    ((metres.clamp(-1e6, 1e6) * 1000.0 + 0.001).round() * 65.536).round() as i64
}
