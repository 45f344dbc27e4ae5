//! The one kind of number that brains compute with.

use serde::{Deserialize, Serialize};

use crate::math::{Angle, Len, narrow};

/// A number in thousandths, so that what a designer writes is exact. Lengths are metres, times are
/// ticks, angles are degrees, shares are percent, and a flag is 0 or 1.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Number(pub i32);

impl Number {
    pub const ZERO: Number = Number(0);
    pub const ONE: Number = Number(1000);
    pub const MAX: Number = Number(i32::MAX);

    #[inline]
    pub const fn whole(units: i32) -> Number {
        Number(units.saturating_mul(1000))
    }

    /// Reads a decimal such as `-1.25` or `2e3`, to the nearest thousandth, if it is in range.
    pub fn parse(text: &str) -> Option<Number> {
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let fraction = &fraction[..fraction.len().min(24)];
        let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
        let shift = i32::from(exponent.parse::<i16>().ok()?) + 3 - fraction.len() as i32;
        let thousandths = match (shift, 10_i128.checked_pow(shift.unsigned_abs())) {
            (0.., scale) => digits.checked_mul(scale?)?,
            (_, Some(scale)) => digits.checked_add(digits.signum() * scale / 2)? / scale,
            (_, None) => 0,
        };
        thousandths.try_into().ok().map(Number)
    }

    pub fn of_ticks(ticks: u32) -> Number {
        Number(narrow(i64::from(ticks) * 1000))
    }

    /// The number without its fraction.
    pub fn units(self) -> i32 {
        self.0 / 1000
    }

    /// The number as a time, to the nearest tick. The greatest number is for ever.
    pub fn ticks(self) -> u32 {
        if self == Number::MAX { u32::MAX } else { (self.0.max(0) as u32 + 500) / 1000 }
    }

    /// The number as metres.
    pub fn length(self) -> Len {
        Len::from_raw(narrow(i64::from(self.0) * i64::from(Len::PER_METRE) / 1000))
    }

    /// The number as degrees.
    pub fn angle(self) -> Angle {
        Angle((i64::from(self.0) * 65_536 / 360_000) as u16)
    }

    #[inline]
    pub fn is_true(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Number {
    #[inline]
    fn from(flag: bool) -> Number {
        Number::whole(flag.into())
    }
}

impl From<Len> for Number {
    fn from(length: Len) -> Number {
        Number(narrow((length.wide() * 1000 + (1 << 15)) >> 16))
    }
}

impl From<Angle> for Number {
    fn from(angle: Angle) -> Number {
        Number(narrow((i64::from(angle.0) * 360_000 + (1 << 15)) >> 16))
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        let digits = format!("{}.{:03}", size / 1000, size % 1000);
        write!(f, "{sign}{}", digits.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl std::fmt::Debug for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decimal_is_read_to_the_nearest_thousandth_or_not_at_all() {
        let read = ["7", "-0.5", "1.2496", "2e3", "1.5E-2", "1e-300"].map(Number::parse);
        assert_eq!(read, [7000, -500, 1250, 2_000_000, 15, 0].map(|raw| Some(Number(raw))));
        assert_eq!(["", "1.2.3", "3m", "2147484", "1e300", "1.-2"].map(Number::parse), [None; 6]);
    }

    #[test]
    fn a_number_prints_as_it_was_written() {
        let printed = [0, 10_000, -500, 1250].map(|raw| Number(raw).to_string());
        assert_eq!(printed, ["0", "10", "-0.5", "1.25"]);
    }
}
