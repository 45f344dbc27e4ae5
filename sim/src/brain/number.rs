//! The one kind of number that brains compute with.

use serde::{Deserialize, Serialize};

use crate::math::{Angle, Len, narrow};
use crate::tick::TICKS_PER_SECOND;

/// A number in thousandths, so that what a designer writes is exact. Lengths are metres, times are
/// seconds, angles are degrees, shares are percent, and a flag is 0 or 1.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Number(pub i32);

impl Number {
    pub const ZERO: Number = Number(0);
    pub const ONE: Number = Number(1000);

    pub const fn whole(units: i32) -> Number {
        Number(units.saturating_mul(1000))
    }

    pub fn of_ticks(ticks: u32) -> Number {
        let per_second = i64::from(TICKS_PER_SECOND);
        Number(narrow((i64::from(ticks) * 1000 + per_second / 2) / per_second))
    }

    /// Without its fraction.
    pub fn units(self) -> i32 {
        self.0 / 1000
    }

    /// As seconds, to the nearest tick.
    pub fn ticks(self) -> u32 {
        crate::tick::ticks_from_ms(self.0.max(0) as u32)
    }

    /// As metres.
    pub fn length(self) -> Len {
        Len::from_raw(narrow(i64::from(self.0) * i64::from(Len::PER_METRE) / 1000))
    }

    /// As degrees.
    pub fn angle(self) -> Angle {
        Angle((i64::from(self.0) * 65_536 / 360_000) as u16)
    }

    pub fn is_true(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Number {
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
    fn ticks_survive_the_trip_through_seconds() {
        assert!((0..10_000).all(|ticks| Number::of_ticks(ticks).ticks() == ticks));
    }

    #[test]
    fn a_number_prints_as_it_was_written() {
        let printed = [0, 10_000, -500, 1250].map(|raw| Number(raw).to_string());
        assert_eq!(printed, ["0", "10", "-0.5", "1.25"]);
    }
}
