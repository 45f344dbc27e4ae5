use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

use super::{isqrt, narrow};

/// A length in metres, in steps of 1/65,536. A speed is a length per tick.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "i32", into = "i32")]
pub struct Len(i32);

impl Len {
    pub const ZERO: Len = Len::from_raw(0);
    pub const MAX: Len = Len::from_raw(i32::MAX);
    /// How far a level may reach from the origin on each axis.
    pub const WORLD: Len = Len::metres(2048);
    /// Raw units in a metre.
    pub const PER_METRE: i32 = 1 << 16;

    #[inline]
    pub const fn from_raw(raw: i32) -> Len {
        Len(raw)
    }

    #[inline]
    pub const fn raw(self) -> i32 {
        self.0
    }

    /// The raw value, widened for products.
    #[inline]
    pub const fn wide(self) -> i64 {
        self.raw() as i64
    }

    #[inline]
    pub const fn metres(metres: i32) -> Len {
        Len::from_raw(metres.saturating_mul(Len::PER_METRE))
    }

    #[inline]
    pub const fn mm(millimetres: i16) -> Len {
        Len::from_raw((millimetres as i64 * Len::PER_METRE as i64 / 1000) as i32)
    }

    #[inline]
    pub fn abs(self) -> Len {
        Len(self.0.saturating_abs())
    }

    /// The square, in raw units squared.
    #[inline]
    pub fn squared(self) -> u64 {
        (self.wide() * self.wide()) as u64
    }

    /// The length whose [`squared`](Len::squared) this is, rounded down.
    #[inline]
    pub fn sqrt(squared: u64) -> Len {
        Len::from_raw(narrow(isqrt(squared) as i64))
    }

    /// `self * numerator / denominator`, or zero when the denominator is zero.
    #[inline]
    pub fn scaled(self, numerator: i32, denominator: i32) -> Len {
        let product = self.wide() * i64::from(numerator);
        Len::from_raw(narrow(product.checked_div(denominator.into()).unwrap_or(0)))
    }
}

impl From<i32> for Len {
    #[inline]
    fn from(raw: i32) -> Len {
        Len::from_raw(raw)
    }
}

impl From<Len> for i32 {
    #[inline]
    fn from(len: Len) -> i32 {
        len.raw()
    }
}

impl std::fmt::Debug for Len {
    /// Writes the shortest decimal within half a step of the length. A tenth may be a whole step
    /// away, so that a truncated 0.1 m does not print as 0.09999.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, u64::from(self.0.unsigned_abs()));
        let (whole, fraction) = (size >> 16, size & 0xffff);
        let decimals = (1..=5).filter(|_| fraction != 0).find_map(|places| {
            let scale = 10u64.pow(places);
            let exact = fraction * scale;
            // A tie rounds to the even digit.
            let digits = (exact + 0x7fff + ((exact >> 16) & 1)) >> 16;
            let error = (digits << 16).abs_diff(exact);
            (error < (scale / 2).max(10)).then_some((digits, places as usize))
        });
        match decimals {
            Some((digits, places)) => write!(f, "{sign}{whole}.{digits:0places$}m"),
            None => write!(f, "{sign}{whole}m"),
        }
    }
}

impl Add for Len {
    type Output = Len;
    #[inline]
    fn add(self, other: Len) -> Len {
        Len(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Len {
    #[inline]
    fn add_assign(&mut self, other: Len) {
        *self = *self + other;
    }
}

impl Sub for Len {
    type Output = Len;
    #[inline]
    fn sub(self, other: Len) -> Len {
        Len(self.0.saturating_sub(other.0))
    }
}

impl Neg for Len {
    type Output = Len;
    #[inline]
    fn neg(self) -> Len {
        Len(self.0.saturating_neg())
    }
}

impl Mul<i32> for Len {
    type Output = Len;
    #[inline]
    fn mul(self, times: i32) -> Len {
        Len(self.0.saturating_mul(times))
    }
}

impl Div<i32> for Len {
    type Output = Len;
    #[inline]
    fn div(self, parts: i32) -> Len {
        self.scaled(1, parts)
    }
}

impl Mul<Ratio> for Len {
    type Output = Len;
    #[inline]
    fn mul(self, ratio: Ratio) -> Len {
        Len::from_raw(narrow((self.wide() * i64::from(ratio.0) + (1 << 15)) >> 16))
    }
}

/// A number without a unit, in steps of 1/65,536.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ratio(pub i32);

impl Ratio {
    pub const ZERO: Ratio = Ratio(0);
    pub const ONE: Ratio = Ratio(1 << 16);

    /// `numerator / denominator`, or zero when the denominator is zero.
    #[inline]
    pub fn of(numerator: i64, denominator: i64) -> Ratio {
        // Dividing 128 bits is several times slower, and few numerators need it.
        if numerator.unsigned_abs() < 1 << 47 {
            return Ratio(narrow((numerator << 16).checked_div(denominator).unwrap_or(0)));
        }
        let quotient = (i128::from(numerator) << 16).checked_div(denominator.into()).unwrap_or(0);
        Ratio(quotient.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overflow_saturates_and_division_by_zero_is_zero() {
        assert_eq!(Len::MAX + Len::metres(1), Len::MAX);
        assert_eq!(Len::metres(30_000) * 2, Len::MAX);
        assert_eq!(-Len::from_raw(i32::MIN), Len::MAX);
        assert_eq!(Len::metres(1).scaled(1, 0), Len::ZERO);
        assert_eq!(Ratio::of(1, 0), Ratio::ZERO);
    }

    #[test]
    fn a_length_prints_as_its_shortest_decimal() {
        let lengths = [Len::ZERO, Len::metres(-3), Len::mm(-250), Len::from_raw(6554), Len::MAX];
        assert_eq!(format!("{lengths:?}"), "[0m, -3m, -0.25m, 0.1m, 32767.99998m]");
    }

    #[test]
    fn squares_hold_the_whole_world() {
        let across = Len::WORLD * 2;
        assert_eq!(Len::sqrt(across.squared()), across);
    }
}
