//! Randomness as plain data.

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::math::{Angle, Len, Ratio, Vec3};

/// A position in a ChaCha8 stream. The mapping to ranges is ours, so no crate update changes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dice {
    key: [u8; 8],
    word: u32,
}

impl Dice {
    pub fn new(key: u64) -> Dice {
        Dice { key: key.to_le_bytes(), word: 0 }
    }

    pub fn roll(&mut self) -> u32 {
        let mut seed = [0; 32];
        seed[..8].copy_from_slice(&self.key);
        let mut generator = ChaCha8Rng::from_seed(seed);
        generator.set_word_pos(self.word.into());
        self.word = self.word.wrapping_add(1);
        generator.next_u32()
    }

    /// A key for other dice, which reveals nothing of this stream.
    pub fn key(&mut self) -> u64 {
        (u64::from(self.roll()) << 32) | u64::from(self.roll())
    }

    /// A number in `0..bound`, or zero when `bound` is zero.
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.roll()) * u64::from(bound)) >> 32) as u32
    }

    /// A number in `0..1`.
    pub fn ratio(&mut self) -> Ratio {
        Ratio((self.roll() >> 16) as i32)
    }

    pub fn angle(&mut self) -> Angle {
        Angle((self.roll() >> 16) as u16)
    }

    /// A level offset, uniform over the disc of this `radius`.
    pub fn in_disc(&mut self, radius: Len) -> Vec3 {
        let share = Ratio(self.roll().isqrt() as i32);
        Vec3::along(self.angle(), radius * share)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zero_key_gives_the_published_chacha8_stream() {
        let mut dice = Dice::new(0);
        assert_eq!(dice.roll().to_le_bytes(), [0x3e, 0x00, 0xef, 0x2f]);
        assert_eq!(dice.roll().to_le_bytes(), [0x89, 0x5f, 0x40, 0xd6]);
    }

    #[test]
    fn a_range_is_covered_evenly() {
        let mut dice = Dice::new(1);
        let mut counts = [0; 3];
        (0..3000).for_each(|_| counts[dice.below(3) as usize] += 1);
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }
}
