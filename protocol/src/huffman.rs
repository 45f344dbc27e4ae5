//! Fixed prefix codes, and numbers that are sent as a symbol for their size and then their low bits.

use crate::Malformed;
use crate::bits::{Reader, Writer};

/// The longest code, in bits.
const LONGEST: u32 = 10;

/// A canonical code for `N` symbols.
pub struct Code<const N: usize> {
    /// Each symbol's bits, above four bits of their length.
    words: [u16; N],
    /// The symbol that each run of [`LONGEST`] bits begins with.
    symbols: [u8; 1 << LONGEST],
}

impl<const N: usize> Code<N> {
    /// The code with these lengths, as hexadecimal digits. They must leave no run of bits unused.
    pub const fn new(lengths: &[u8; N]) -> Code<N> {
        let mut code = Code { words: [0; N], symbols: [0; 1 << LONGEST] };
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
    #[inline]
    pub fn write(&self, out: &mut Writer, symbol: u32, tail: u32, width: u32) {
        let word = u32::from(self.words[symbol as usize]);
        out.bits(word >> 4 | tail << (word & 15), (word & 15) + width);
    }

    #[inline]
    pub fn read(&self, input: &mut Reader) -> Result<u32, Malformed> {
        let symbol = self.symbols[input.peek() as usize % self.symbols.len()];
        input.skip((self.words[usize::from(symbol)] & 15).into())?;
        Ok(symbol.into())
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

/// Reads the [`tail`] of a number of this `size`, and gives the number.
#[inline]
pub fn read_tail(input: &mut Reader, size: u32) -> Result<i32, Malformed> {
    let tail = input.bits(size)?;
    let magnitude = ((1 << size | tail) >> 1) as i32;
    Ok(if tail & 1 == 1 { -magnitude } else { magnitude })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pose_codes::{ERRORS, HEADS};

    fn check<const N: usize>(code: &Code<N>) {
        let cases = || (0..N as u32).zip([0, 1, -1, 2, -3, 64, -128, 4095].into_iter().cycle());
        let mut out = Writer::default();
        cases().for_each(|(symbol, it)| code.write(&mut out, symbol, tail(it, size(it)), size(it)));
        let bytes = out.finish();
        let mut input = Reader::new(&bytes);
        for (symbol, it) in cases() {
            assert_eq!(
                (code.read(&mut input), read_tail(&mut input, size(it))),
                (Ok(symbol), Ok(it))
            );
        }
        assert_eq!(input.finish(), Ok(()));
        assert!(code.read(&mut Reader::new(&[])).is_err());
    }

    #[test]
    fn every_symbol_of_every_code_comes_back_with_its_number() {
        HEADS.iter().for_each(check);
        ERRORS.iter().for_each(check);
    }
}
