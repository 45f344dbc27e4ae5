use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

use super::{Len, Ratio};

/// A direction about the y axis in 1/65,536 of a turn. Zero faces +z and a quarter turn faces +x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Angle(pub u16);

const ONE: i64 = 1 << 30;
const HALF_PI: i64 = 1_686_629_713;

/// A quarter wave in 1,024 steps, with one spare so that interpolation can look ahead.
static SINE: [i32; 1026] = {
    let mut table = [0; 1026];
    let mut index = 0;
    while index < table.len() {
        let x = HALF_PI * index as i64 / 1024;
        let (mut term, mut sum, mut n) = (x, x, 1);
        while n < 9 {
            term = -(term * x / ONE) * x / ONE / (2 * n * (2 * n + 1));
            sum += term;
            n += 1;
        }
        table[index] = ((sum + (1 << 13)) >> 14) as i32;
        index += 1;
    }
    table
};

impl Angle {
    pub const ZERO: Angle = Angle(0);
    pub const QUARTER: Angle = Angle(1 << 14);
    pub const HALF: Angle = Angle(1 << 15);

    #[inline]
    pub const fn degrees(degrees: i32) -> Angle {
        Angle((degrees as i64 * 65_536 / 360) as u16)
    }

    #[inline]
    pub const fn sin(self) -> Ratio {
        let folded = (0x4000 - (self.0 & 0x7fff).abs_diff(0x4000)) as usize;
        let (low, high) = (SINE[folded >> 4], SINE[(folded >> 4) + 1]);
        let value = low + (high - low) * (folded & 15) as i32 / 16;
        Ratio(if self.0 < 0x8000 { value } else { -value })
    }

    #[inline]
    pub const fn cos(self) -> Ratio {
        Angle(self.0.wrapping_add(Angle::QUARTER.0)).sin()
    }

    /// The direction of `(x, z)`; zero for the zero vector.
    #[inline]
    pub fn of(x: Len, z: Len) -> Angle {
        let (across, along) = (x.wide().abs(), z.wide().abs());
        let Some(t) = (across.min(along) << 30).checked_div(across.max(along)) else {
            return Angle::ZERO;
        };
        // Abramowitz and Stegun 4.4.47, good to a tenth of our step.
        let t2 = (t * t) >> 30;
        let series = [22_371_518, -91_410_863, 193_424_926, -354_656_388, 1_073_597_943]
            .into_iter()
            .fold(0, |sum: i64, coefficient| ((sum * t2) >> 30) + coefficient);
        let octant = ((((series * t) >> 30) << 14) + HALF_PI / 2) / HALF_PI;
        let quadrant = if across > along { (1 << 14) - octant } else { octant };
        let half = if z < Len::ZERO { (1 << 15) - quadrant } else { quadrant };
        Angle(if x < Len::ZERO { -half } else { half } as u16)
    }

    /// The shortest signed turn from `self` to `goal`.
    #[inline]
    pub fn to(self, goal: Angle) -> i16 {
        goal.0.wrapping_sub(self.0) as i16
    }

    /// The size of the shortest turn to `other`.
    #[inline]
    pub fn apart(self, other: Angle) -> Angle {
        Angle(self.to(other).unsigned_abs())
    }

    #[inline]
    pub fn turned(self, by: i32) -> Angle {
        Angle(self.0.wrapping_add(by as u16))
    }

    /// Turns toward `goal` by at most `rate`.
    #[inline]
    pub fn toward(self, goal: Angle, rate: Angle) -> Angle {
        let rate = i32::from(rate.0);
        self.turned(i32::from(self.to(goal)).clamp(-rate, rate))
    }
}

impl Add for Angle {
    type Output = Angle;
    #[inline]
    fn add(self, other: Angle) -> Angle {
        Angle(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Angle;
    #[inline]
    fn sub(self, other: Angle) -> Angle {
        Angle(self.0.wrapping_sub(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sine_has_its_known_values() {
        assert_eq!(Angle::ZERO.sin(), Ratio::ZERO);
        assert_eq!(Angle::QUARTER.sin(), Ratio::ONE);
        assert_eq!(Angle::HALF.cos(), Ratio(-65_536));
        assert_eq!(Angle::degrees(45).sin(), Ratio(46_341));
    }

    #[test]
    fn every_direction_survives_the_trip_through_a_vector() {
        for angle in (0..=u16::MAX).map(Angle) {
            let reach = Len::metres(100);
            let back = Angle::of(reach * angle.sin(), reach * angle.cos());
            assert!(angle.apart(back) <= Angle(1), "{angle:?} came back as {back:?}");
        }
    }

    #[test]
    fn turning_takes_the_short_way_round() {
        assert_eq!(Angle(100).toward(Angle(65_000), Angle(300)), Angle(65_336));
        assert_eq!(Angle(100).toward(Angle(150), Angle(300)), Angle(150));
    }
}
