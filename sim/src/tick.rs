//! The room's clock.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

pub const TICKS_PER_SECOND: u32 = 60;

/// A moment on a room's clock. It saturates after 2.2 years, and only its wire form wraps.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Tick(pub u32);

impl Tick {
    pub const NEVER: Tick = Tick(u32::MAX);

    /// Ticks since `earlier`; zero if that is later.
    #[inline]
    pub fn since(self, earlier: Tick) -> u32 {
        self.0.saturating_sub(earlier.0)
    }

    /// Every tick after `self`, up to and including `last`.
    #[inline]
    pub fn until(self, last: Tick) -> impl Iterator<Item = Tick> {
        (self.0..last.0).map(|before| Tick(before + 1))
    }
}

/// The nearest whole number of ticks.
#[inline]
pub const fn ticks_from_ms(ms: u32) -> u32 {
    ((ms as u64 * TICKS_PER_SECOND as u64 + 500) / 1000) as u32
}

impl Add<u32> for Tick {
    type Output = Tick;
    #[inline]
    fn add(self, ticks: u32) -> Tick {
        Tick(self.0.saturating_add(ticks))
    }
}

impl Sub<u32> for Tick {
    type Output = Tick;
    #[inline]
    fn sub(self, ticks: u32) -> Tick {
        Tick(self.0.saturating_sub(ticks))
    }
}

impl std::fmt::Display for Tick {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
