//! The draws that a seed makes.

use std::ops::RangeInclusive;

use aggro_sim::dice::Dice;

pub(super) struct Rng(pub Dice);

impl Rng {
    pub fn new(seed: u64) -> Rng {
        Rng(Dice::new(seed))
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.0.below(count) == 0
    }

    pub fn between(&mut self, range: RangeInclusive<u32>) -> u32 {
        range.start() + self.0.below(range.end() - range.start() + 1)
    }

    pub fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.0.below(N as u32) as usize]
    }

    pub fn any<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let choices: Vec<T> = choices.into_iter().collect();
        let at = self.0.below(choices.len() as u32);
        choices.into_iter().nth(at as usize)
    }
}
