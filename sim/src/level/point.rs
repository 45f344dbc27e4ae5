//! Exact geometry as seen from above.

use std::ops::{Add, Sub};

use crate::math::{Len, Vec3, narrow};

/// Coordinates are clamped to twice the world, so a product of two offsets fits 59 bits.
const LIMIT: i64 = Len::WORLD.wide() * 2;

/// The square root of each multiple of 2^56.
static ROOTS: [i64; 257] = {
    let (mut roots, mut at) = ([0; 257], 0);
    while at < roots.len() {
        roots[at] = ((at as u128) << 56).isqrt() as i64;
        at += 1;
    }
    roots
};

/// A point or an offset on the ground plane, in the raw units of [`Len`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i64,
    pub z: i64,
}

impl From<Vec3> for Point {
    #[inline]
    fn from(at: Vec3) -> Point {
        Point { x: at.x.wide().clamp(-LIMIT, LIMIT), z: at.z.wide().clamp(-LIMIT, LIMIT) }
    }
}

impl Point {
    pub fn at_height(self, y: Len) -> Vec3 {
        Vec3::new(Len::from_raw(narrow(self.x)), y, Len::from_raw(narrow(self.z)))
    }

    pub(super) fn moved(self, step: Vec3) -> Point {
        let along = |at: i64, by: Len| (at + by.wide()).clamp(-LIMIT, LIMIT);
        Point { x: along(self.x, step.x), z: along(self.z, step.z) }
    }

    /// Positive when `other` points to the side that this module calls left.
    #[inline]
    pub fn cross(self, other: Point) -> i64 {
        self.x * other.z - self.z * other.x
    }

    #[inline]
    pub fn dot(self, other: Point) -> i64 {
        self.x * other.x + self.z * other.z
    }

    #[inline]
    pub fn squared(self) -> i64 {
        self.dot(self)
    }

    pub fn length(self) -> i64 {
        self.squared().isqrt()
    }

    /// The length to one part in 100,000, which is quicker to find.
    #[inline]
    pub(super) fn rough_length(self) -> i64 {
        let squared = self.squared() as u64;
        let shift = squared.leading_zeros() & 62;
        let (at, share) = ((squared << shift >> 56) as usize, (squared << shift >> 32) & 0xff_ffff);
        (ROOTS[at] + (((ROOTS[at + 1] - ROOTS[at]) * share as i64) >> 24)) >> (shift / 2)
    }

    /// This offset, turned a quarter turn to the left.
    pub fn left(self) -> Point {
        Point { x: -self.z, z: self.x }
    }

    /// `self * numerator / denominator`, or zero when the denominator is zero.
    #[inline]
    pub fn scaled(self, numerator: i64, denominator: i64) -> Point {
        let scale = |axis: i64| match axis.checked_mul(numerator) {
            _ if denominator == 0 => 0,
            Some(product) => product / denominator,
            None => (i128::from(axis) * i128::from(numerator) / i128::from(denominator)) as i64,
        };
        Point { x: scale(self.x), z: scale(self.z) }
    }

    /// The point of the segment `from`..`to` that is nearest to this one.
    pub fn nearest_on(self, from: Point, to: Point) -> Point {
        let span = to - from;
        match (self - from).dot(span) {
            ..=0 => from,
            along if along >= span.squared() => to,
            along => from + span.scaled(along, span.squared()),
        }
    }
}

impl Add for Point {
    type Output = Point;
    #[inline]
    fn add(self, other: Point) -> Point {
        Point { x: self.x + other.x, z: self.z + other.z }
    }
}

impl Sub for Point {
    type Output = Point;
    #[inline]
    fn sub(self, other: Point) -> Point {
        Point { x: self.x - other.x, z: self.z - other.z }
    }
}
