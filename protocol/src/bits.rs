//! Bit-level coding, least significant bit first.

use crate::Malformed;

#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
    pending: u64,
    /// The number of bits in `pending`, which is under 8 between calls.
    held: u32,
}

impl Writer {
    /// A writer that can take this many bytes without allocating again.
    pub fn with_capacity(bytes: usize) -> Writer {
        Writer::after(Vec::with_capacity(bytes + size_of::<u64>()))
    }

    /// A writer that adds to `bytes`.
    pub fn after(bytes: Vec<u8>) -> Writer {
        Writer { bytes, pending: 0, held: 0 }
    }

    /// The whole bytes so far.
    pub fn written(&self) -> &[u8] {
        &self.bytes
    }

    pub fn bit_len(&self) -> usize {
        self.bytes.len() * 8 + self.held as usize
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        (self.pending, self.held) = (0, 0);
    }

    /// Writes the low `width` bits of `value`, where `width` is at most 32.
    #[inline(always)]
    pub fn bits(&mut self, value: u32, width: u32) {
        let pending = self.pending | (u64::from(value) & ((1 << width) - 1)) << self.held;
        let (held, length) = (self.held + width, self.bytes.len());
        // Storing the whole word every time is cheaper than a branch that no processor can foresee.
        self.bytes.extend_from_slice(&pending.to_le_bytes());
        self.bytes.truncate(length + held as usize / 8);
        (self.pending, self.held) = (pending >> (held & !7), held & 7);
    }

    /// Writes `value` and returns it, so that it can guard what follows.
    #[inline]
    pub fn flag(&mut self, value: bool) -> bool {
        self.bits(value.into(), 1);
        value
    }

    /// Writes an exponential-Golomb code: a value under 2^`order` takes `order + 1` bits, and each
    /// doubling two more.
    #[inline(always)]
    pub fn number(&mut self, value: u32, order: u32) {
        let shifted = u64::from(value) + (1 << order);
        let width = shifted.ilog2();
        let zeroes = width - order;
        if zeroes + width < 32 {
            self.bits((((shifted as u32) << 1) | 1) << zeroes, zeroes + 1 + width);
        } else {
            self.long_number(shifted, zeroes, width);
        }
    }

    #[cold]
    fn long_number(&mut self, shifted: u64, zeroes: u32, width: u32) {
        self.bits(0, zeroes);
        self.bits(1, 1);
        self.bits(shifted as u32, width);
    }

    #[inline(always)]
    pub fn signed(&mut self, value: i32, order: u32) {
        self.number(((value << 1) ^ (value >> 31)) as u32, order);
    }

    pub fn optional(&mut self, value: Option<u32>, order: u32) {
        self.flag(value.is_some());
        if let Some(value) = value {
            self.number(value, order);
        }
    }

    /// Pads to a whole byte.
    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend((self.held > 0).then_some(self.pending as u8));
        self.bytes
    }
}

pub struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
    /// The last eight bytes, or all of them if there are fewer.
    last: u64,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Reader<'a> {
        let last = match bytes.last_chunk() {
            Some(word) => u64::from_le_bytes(*word),
            None => bytes.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte)),
        };
        Reader { bytes, at: 0, last }
    }

    /// The next 57 bits or more, with zeroes past the end.
    #[inline(always)]
    pub fn peek(&self) -> u64 {
        match self.bytes.get(self.at / 8..self.at / 8 + 8).and_then(<[u8]>::first_chunk) {
            Some(word) => u64::from_le_bytes(*word) >> (self.at % 8),
            None => {
                self.last.unbounded_shr((self.at - 8 * self.bytes.len().saturating_sub(8)) as u32)
            }
        }
    }

    #[inline(always)]
    pub fn skip(&mut self, width: u32) -> Result<(), Malformed> {
        self.at += width as usize;
        if self.at <= self.bytes.len() * 8 { Ok(()) } else { Err("it ends early".into()) }
    }

    #[inline(always)]
    pub fn bits(&mut self, width: u32) -> Result<u32, Malformed> {
        let value = self.peek() & ((1 << width) - 1);
        self.skip(width)?;
        Ok(value as u32)
    }

    #[inline(always)]
    pub fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.bits(1)? == 1)
    }

    #[inline(always)]
    pub fn number(&mut self, order: u32) -> Result<u32, Malformed> {
        let word = self.peek();
        let zeroes = word.trailing_zeros();
        let width = zeroes + order;
        if zeroes + width >= 32 {
            return self.long_number(zeroes, order);
        }
        self.skip(zeroes + 1 + width)?;
        let low = (word >> (zeroes + 1)) as u32 & ((1 << width) - 1);
        Ok(((1 << width) | low) - (1 << order))
    }

    #[cold]
    fn long_number(&mut self, zeroes: u32, order: u32) -> Result<u32, Malformed> {
        let width = zeroes + order;
        if width > 32 {
            return Err("a number is too large".into());
        }
        self.skip(zeroes + 1)?;
        let shifted = (1 << width) | u64::from(self.bits(width)?);
        u32::try_from(shifted - (1 << order)).map_err(|_| "a number is too large".into())
    }

    /// Reads a number that must fit a narrower type.
    pub fn narrow<T: TryFrom<u32>>(&mut self, order: u32) -> Result<T, Malformed> {
        T::try_from(self.number(order)?).map_err(|_| "a number is too large".into())
    }

    #[inline(always)]
    pub fn signed(&mut self, order: u32) -> Result<i32, Malformed> {
        let folded = self.number(order)?;
        Ok((folded >> 1) as i32 ^ -((folded & 1) as i32))
    }

    pub fn optional(&mut self, order: u32) -> Result<Option<u32>, Malformed> {
        if self.flag()? { self.number(order).map(Some) } else { Ok(None) }
    }

    /// The whole bytes that have not been touched.
    pub fn rest(self) -> &'a [u8] {
        self.bytes.get(self.at.div_ceil(8)..).unwrap_or_default()
    }

    pub fn finish(self) -> Result<(), Malformed> {
        if self.rest().is_empty() { Ok(()) } else { Err("bytes are left over".into()) }
    }
}

/// The number nearest to `near` whose low `width` bits are `low`.
pub fn unwrap(low: u32, width: u32, near: u64) -> u64 {
    let ahead = (u64::from(low).wrapping_sub(near) << (64 - width)) as i64 >> (64 - width);
    near.checked_add_signed(ahead).unwrap_or(low.into())
}

/// The tick nearest to `near` whose low 16 bits come next.
pub fn read_tick(
    reader: &mut Reader,
    near: aggro_sim::tick::Tick,
) -> Result<aggro_sim::tick::Tick, Malformed> {
    let tick = unwrap(reader.bits(16)?, 16, near.0.into());
    Ok(aggro_sim::tick::Tick(tick.try_into().unwrap_or(u32::MAX)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_round_trip_at_every_order_and_size() {
        let values = (0..32).flat_map(|bit| [(1 << bit) - 1, 1 << bit]).chain([u32::MAX]);
        let cases: Vec<_> = values.flat_map(|value| (0..12).map(move |k| (value, k))).collect();
        let mut writer = Writer::default();
        for &(value, order) in &cases {
            writer.number(value, order);
            writer.signed(value as i32, order);
        }
        let bytes = writer.finish();
        let mut reader = Reader::new(&bytes);
        for (value, order) in cases {
            assert_eq!(reader.number(order), Ok(value));
            assert_eq!(reader.signed(order), Ok(value as i32));
        }
        assert_eq!(reader.finish(), Ok(()));
    }

    #[test]
    fn a_reader_sees_every_bit_up_to_the_end_and_zeroes_beyond_it() {
        for length in 0..=16 {
            let whole = 0x0123_4567_89ab_cdef_fedc_ba98_7654_3211_u128;
            let (bytes, kept) = (whole.to_le_bytes(), !u128::MAX.unbounded_shl(8 * length));
            let mut reader = Reader::new(&bytes[..length as usize]);
            for at in 0..=8 * length {
                let expected = (whole & kept).unbounded_shr(at) as u64;
                assert_eq!(reader.peek() << 7, expected << 7, "bit {at} of {length} bytes");
                assert_eq!(reader.skip(1).is_ok(), at < 8 * length);
            }
        }
    }

    #[test]
    fn a_wrapped_counter_is_read_as_the_nearest_value() {
        assert_eq!(unwrap(2, 16, 65_530), 65_538);
        assert_eq!(unwrap(65_530, 16, 65_538), 65_530);
        assert_eq!(unwrap(65_530, 16, 3), 65_530);
    }
}
