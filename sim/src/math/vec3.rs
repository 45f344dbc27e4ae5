use std::ops::{Add, AddAssign, Mul, Sub};

use serde::{Deserialize, Serialize};

use super::{Angle, Len, Ratio};

/// A point or an offset, y up. In a body's own space x is right and z is forward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vec3 {
    pub x: Len,
    pub y: Len,
    pub z: Len,
}

impl Vec3 {
    pub const ZERO: Vec3 = Vec3::new(Len::ZERO, Len::ZERO, Len::ZERO);

    #[inline]
    pub const fn new(x: Len, y: Len, z: Len) -> Vec3 {
        Vec3 { x, y, z }
    }

    /// A point at height zero, in whole metres.
    #[inline]
    pub const fn ground(x: i32, z: i32) -> Vec3 {
        Vec3::new(Len::metres(x), Len::ZERO, Len::metres(z))
    }

    #[inline]
    pub const fn up(height: Len) -> Vec3 {
        Vec3::new(Len::ZERO, height, Len::ZERO)
    }

    /// A level offset of `length` in the direction `heading`.
    #[inline]
    pub fn along(heading: Angle, length: Len) -> Vec3 {
        Vec3::new(length * heading.sin(), Len::ZERO, length * heading.cos())
    }

    #[inline]
    pub fn map(self, each: impl Fn(Len) -> Len) -> Vec3 {
        Vec3::new(each(self.x), each(self.y), each(self.z))
    }

    /// This vector with its height set to zero.
    #[inline]
    pub fn flat(self) -> Vec3 {
        Vec3 { y: Len::ZERO, ..self }
    }

    #[inline]
    pub fn length_squared(self) -> u64 {
        self.x.squared() + self.y.squared() + self.z.squared()
    }

    #[inline]
    pub fn length(self) -> Len {
        Len::sqrt(self.length_squared())
    }

    #[inline]
    pub fn distance(self, other: Vec3) -> Len {
        (other - self).length()
    }

    /// Whether `other` is at most `range` away. Cheaper than [`distance`](Vec3::distance).
    #[inline]
    pub fn within(self, other: Vec3, range: Len) -> bool {
        self.distance_squared(other) <= range.squared()
    }

    /// The square of the distance, in raw units squared. The result saturates.
    #[inline]
    pub fn distance_squared(self, other: Vec3) -> u64 {
        let square = |a: Len, b: Len| u64::from(a.raw().abs_diff(b.raw())).pow(2);
        (square(self.x, other.x).saturating_add(square(self.y, other.y)))
            .saturating_add(square(self.z, other.z))
    }

    #[inline]
    pub fn dot(self, other: Vec3) -> i64 {
        (self.x.wide() * other.x.wide())
            .saturating_add(self.y.wide() * other.y.wide())
            .saturating_add(self.z.wide() * other.z.wide())
    }

    #[inline]
    pub fn heading(self) -> Angle {
        Angle::of(self.x, self.z)
    }

    /// Turns an offset from the space of a body with this `facing` to the level's axes.
    #[inline]
    pub fn rotated(self, facing: Angle) -> Vec3 {
        let (sin, cos) = (facing.sin(), facing.cos());
        Vec3::new(self.x * cos + self.z * sin, self.y, self.z * cos - self.x * sin)
    }

    /// The same direction at `length`; zero stays zero.
    #[inline]
    pub fn with_length(self, length: Len) -> Vec3 {
        let own = self.length().raw();
        self.map(|axis| axis.scaled(length.raw(), own))
    }

    /// This vector, shortened to at most `length`.
    #[inline]
    pub fn limited(self, length: Len) -> Vec3 {
        if self.length_squared() <= length.squared() { self } else { self.with_length(length) }
    }

    #[inline]
    pub fn lerp(self, to: Vec3, share: Ratio) -> Vec3 {
        self + (to - self) * share
    }

    /// How far along the segment `from`..`to` its nearest point to `self` lies, 0 to 1.
    #[inline]
    pub fn share_along(self, from: Vec3, to: Vec3) -> Ratio {
        let span = to - from;
        Ratio::of((self - from).dot(span), span.dot(span)).clamp(Ratio::ZERO, Ratio::ONE)
    }

    #[inline]
    pub fn is_in_world(self) -> bool {
        [self.x, self.y, self.z].iter().all(|axis| axis.abs() <= Len::WORLD)
    }
}

impl Add for Vec3 {
    type Output = Vec3;
    #[inline]
    fn add(self, other: Vec3) -> Vec3 {
        Vec3::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl AddAssign for Vec3 {
    #[inline]
    fn add_assign(&mut self, other: Vec3) {
        *self = *self + other;
    }
}

impl Sub for Vec3 {
    type Output = Vec3;
    #[inline]
    fn sub(self, other: Vec3) -> Vec3 {
        Vec3::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<Ratio> for Vec3 {
    type Output = Vec3;
    #[inline]
    fn mul(self, ratio: Ratio) -> Vec3 {
        self.map(|axis| axis * ratio)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quarter_turn_takes_forward_to_x_and_right_to_minus_z() {
        assert_eq!(Vec3::ground(0, 1).rotated(Angle::QUARTER), Vec3::ground(1, 0));
        assert_eq!(Vec3::ground(1, 0).rotated(Angle::QUARTER), Vec3::ground(0, -1));
    }

    #[test]
    fn distances_across_the_world_do_not_overflow() {
        let distance = Vec3::ground(-1500, -2000).distance(Vec3::ground(1500, 2000));
        assert_eq!(distance, Len::metres(5000));
    }
}
