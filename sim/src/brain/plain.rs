//! State that is a fixed number of words, of which every value is valid.

use super::Number;
use crate::math::{Angle, Len, Vec3};
use crate::tick::Tick;

/// The most words of state that one action may have.
pub const MAX_SCRATCH: usize = 16;

/// State that can travel in an agent. Tuples and arrays of plain values are plain.
///
/// The words may come from another machine, so `load` must accept any.
pub trait Plain: Sized {
    const WORDS: usize;
    /// Reads a value from `words`, whose length is at least `WORDS`.
    fn load(words: &[i32]) -> Self;
    fn store(&self, words: &mut [i32]);
}

macro_rules! one_word {
    ($($type:ty: $load:expr, $store:expr;)*) => {$(
        impl Plain for $type {
            const WORDS: usize = 1;
            #[inline]
            fn load(words: &[i32]) -> $type {
                $load(words[0])
            }
            #[inline]
            fn store(&self, words: &mut [i32]) {
                words[0] = $store(*self);
            }
        }
    )*};
}

one_word! {
    i32: std::convert::identity, std::convert::identity;
    u32: i32::cast_unsigned, u32::cast_signed;
    bool: |word| word != 0, i32::from;
    Number: Number, |number: Number| number.0;
    Len: Len::from_raw, Len::raw;
    Angle: |word| Angle(word as u16), |angle: Angle| angle.0.into();
    Tick: |word| Tick(word as u32), |tick: Tick| tick.0 as i32;
}

impl Plain for () {
    const WORDS: usize = 0;
    #[inline]
    fn load(_: &[i32]) {}
    #[inline]
    fn store(&self, _: &mut [i32]) {}
}

impl Plain for Vec3 {
    const WORDS: usize = 3;
    #[inline]
    fn load(words: &[i32]) -> Vec3 {
        let [x, y, z] = Plain::load(words);
        Vec3::new(x, y, z)
    }
    #[inline]
    fn store(&self, words: &mut [i32]) {
        [self.x, self.y, self.z].store(words);
    }
}

impl<T: Plain> Plain for Option<T> {
    const WORDS: usize = 1 + T::WORDS;
    #[inline]
    fn load(words: &[i32]) -> Option<T> {
        bool::load(words).then(|| T::load(&words[1..]))
    }
    #[inline]
    fn store(&self, words: &mut [i32]) {
        self.is_some().store(words);
        match self {
            Some(value) => value.store(&mut words[1..]),
            None => words[1..Self::WORDS].fill(0),
        }
    }
}

impl<T: Plain, const N: usize> Plain for [T; N] {
    const WORDS: usize = N * T::WORDS;
    #[inline]
    fn load(words: &[i32]) -> [T; N] {
        std::array::from_fn(|at| T::load(&words[at * T::WORDS..]))
    }
    #[inline]
    fn store(&self, words: &mut [i32]) {
        self.iter().enumerate().for_each(|(at, value)| value.store(&mut words[at * T::WORDS..]));
    }
}

impl<A: Plain, B: Plain> Plain for (A, B) {
    const WORDS: usize = A::WORDS + B::WORDS;
    #[inline]
    fn load(words: &[i32]) -> (A, B) {
        (A::load(words), B::load(&words[A::WORDS..]))
    }
    #[inline]
    fn store(&self, words: &mut [i32]) {
        self.0.store(words);
        self.1.store(&mut words[A::WORDS..]);
    }
}

impl<A: Plain, B: Plain, C: Plain> Plain for (A, B, C) {
    const WORDS: usize = A::WORDS + B::WORDS + C::WORDS;
    #[inline]
    fn load(words: &[i32]) -> (A, B, C) {
        let ((a, b), c) = Plain::load(words);
        (a, b, c)
    }
    #[inline]
    fn store(&self, words: &mut [i32]) {
        self.0.store(words);
        self.1.store(&mut words[A::WORDS..]);
        self.2.store(&mut words[A::WORDS + B::WORDS..]);
    }
}
