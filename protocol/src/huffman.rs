//! Fixed prefix codes, and numbers that are sent as a symbol for their size and then their low bits.

use crate::bits::Writer;

/// The longest code, in bits.
const LONGEST: u32 = 10;
/// Nearly every symbol that is sent has a code of at most this many bits.
const COMMON: u32 = 7;

/// A canonical code for `N` symbols.
pub struct Code<const N: usize> {
    /// Each symbol's bits, above four bits of their length.
    words: [u16; N],
    /// The symbol that each run of [`LONGEST`] bits begins with.
    symbols: [u8; 1 << LONGEST],
    /// The same for [`COMMON`] bits, above four bits of the code's length, or zero if it is longer.
    /// These tables are small enough to stay in the processor's cache.
    common: [u16; 1 << COMMON],
}

impl<const N: usize> Code<N> {
    /// The code with these lengths, as hexadecimal digits. They must leave no run of bits unused.
    pub const fn new(lengths: &[u8; N]) -> Code<N> {
        let mut code = Code { words: [0; N], symbols: [0; 1 << LONGEST], common: [0; 1 << COMMON] };
        let (mut next, mut length) = (0_u16, 1);
        while length <= LONGEST {
            next <<= 1;
            let mut symbol = 0;
            while symbol < N {
                if lengths[symbol] == b"0123456789a"[length as usize] {
                    let mut run = next.reverse_bits() >> (16 - length);
                    code.words[symbol] = run << 4 | length as u16;
                    while run < 1 << LONGEST {
                        code.symbols[run as usize] = symbol as u8;
                        if length <= COMMON && run < 1 << COMMON {
                            code.common[run as usize] = (symbol as u16) << 4 | length as u16;
                        }
                        run += 1 << length;
                    }
                    next += 1;
                }
                symbol += 1;
            }
            length += 1;
        }
        assert!(next == 1 << LONGEST, "the lengths are not those of a complete code");
        code
    }

    /// Writes a symbol, and then the `width` bits of `tail`, which are at most 22.
    #[inline(always)]
    pub fn write(&self, out: &mut Writer, symbol: u32, tail: u32, width: u32) {
        let word = u32::from(self.words[symbol as usize]);
        out.bits(word >> 4 | tail << (word & 15), (word & 15) + width);
    }

    /// The symbol that `bits` begin with, and the length of its code.
    #[inline(always)]
    pub fn decode(&self, bits: u64) -> (u32, u32) {
        let entry = u32::from(self.common[bits as usize % self.common.len()]);
        if entry != 0 {
            return (entry >> 4, entry & 15);
        }
        let symbol = self.symbols[bits as usize % self.symbols.len()];
        (symbol.into(), (self.words[usize::from(symbol)] & 15).into())
    }
}

/// The bit length of a number's magnitude.
#[inline]
pub fn size(value: i32) -> u32 {
    32 - value.unsigned_abs().leading_zeros()
}

/// The `size` bits, under 32, that tell a number from the others of its size.
#[inline]
pub fn tail(value: i32, size: u32) -> u32 {
    (value.unsigned_abs() << 1 | u32::from(value < 0)) & ((1 << size) - 1)
}

/// The number of this `size` whose [`tail`] is what `bits` begin with.
#[inline]
pub fn from_tail(bits: u64, size: u32) -> i32 {
    let tail = bits as u32 & ((1 << size) - 1);
    let (magnitude, sign) = (((1 << size | tail) >> 1) as i32, -((tail & 1) as i32));
    (magnitude ^ sign) - sign
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::Reader;
    use crate::pose_codes::{ERRORS, HEADS};

    fn check<const N: usize>(code: &Code<N>) {
        let cases = || (0..N as u32).zip([0, 1, -1, 2, -3, 64, -128, 4095].into_iter().cycle());
        let mut out = Writer::default();
        cases().for_each(|(symbol, it)| code.write(&mut out, symbol, tail(it, size(it)), size(it)));
        let bytes = out.finish();
        let mut input = Reader::new(&bytes);
        for (symbol, it) in cases() {
            let (read, length) = code.decode(input.peek());
            assert_eq!((read, from_tail(input.peek() >> length, size(it))), (symbol, it));
            assert_eq!(input.skip(length + size(it)), Ok(()));
        }
        assert_eq!(input.finish(), Ok(()));
        assert!(Reader::new(&[]).skip(code.decode(0).1).is_err());
    }

    #[test]
    fn every_symbol_of_every_code_comes_back_with_its_number() {
        HEADS.iter().for_each(check);
        ERRORS.iter().for_each(check);
    }
}
