//! A fixed prefix code for bincode's bytes. Most are zero, a small tag or part of a longer integer,
//! and such an integer is often at or near one that came shortly before, as ticks and places are.

use aggro_sim::codec;
use serde::Serialize;

use crate::Malformed;
use crate::bits::{Reader, Writer};
use crate::huffman::Code;

/// bincode's markers of a 16-bit and a 32-bit integer.
const SHORT: u8 = 251;
const LONG: u8 = 252;

/// The symbols below this are bytes. The next six are for a byte of 3 to 8 bits, all but the highest of
/// which follow.
const SIZED: u32 = 4;
/// The symbol for [`RUN`] zeroes.
const ZEROES: u32 = 10;
const RUN: usize = 6;
/// The symbols for an integer that equals one of the last [`RECENT`], and for one within a signed byte
/// of such. Which one follows, and then the byte.
const SAME: u32 = 11;
const NEAR: u32 = 12;
const RECENT: usize = 8;
const RECENT_BITS: u32 = RECENT.ilog2();
/// The first symbol for an integer that follows in one of [`WIDTHS`].
const WHOLE: u32 = 13;
const WIDTHS: [u32; 9] = [10, 12, 14, 16, 18, 20, 22, 24, 32];

/// The code after a zero, a small tag, another byte and an integer. The lengths are Huffman's for the
/// items of a crowded fight.
static CODES: [Code<22>; 4] = [
    Code::new(b"1356467656655678676599"),
    Code::new(b"2357545546365446687888"),
    Code::new(b"2375665433675457677688"),
    Code::new(b"1488556556665856545599"),
];

/// What both ends remember as they go through one value's bytes.
#[derive(Default)]
struct Past {
    symbol: u32,
    integers: [u32; RECENT],
    count: usize,
}

/// A symbol, the bits that follow it, and how many bytes the two stand for.
struct Token {
    symbol: u32,
    tail: u32,
    bytes: usize,
}

/// How many bits follow a symbol.
fn tail_width(symbol: u32) -> u32 {
    match symbol {
        ..SIZED | ZEROES => 0,
        SIZED..ZEROES => symbol - 2,
        SAME => RECENT_BITS,
        NEAR => RECENT_BITS + 8,
        WHOLE.. => WIDTHS[(symbol - WHOLE) as usize],
    }
}

impl Past {
    fn code(&self) -> &'static Code<22> {
        &CODES[match self.symbol {
            0 | ZEROES => 0,
            1..SIZED => 1,
            SIZED..ZEROES => 2,
            SAME.. => 3,
        }]
    }

    fn keep(&mut self, integer: u32) -> u32 {
        self.integers[self.count % RECENT] = integer;
        self.count += 1;
        integer
    }

    /// The token that `bytes` begin with. There must be at least one byte.
    fn token(&mut self, bytes: &[u8]) -> Token {
        let (integer, bytes) = match *bytes {
            [SHORT, a, b, ..] => (u32::from_le_bytes([a, b, 0, 0]), 3),
            [LONG, a, b, c, d, ..] if [c, d] != [0; 2] => (u32::from_le_bytes([a, b, c, d]), 5),
            _ if bytes.starts_with(&[0; RUN]) => {
                return Token { symbol: ZEROES, tail: 0, bytes: RUN };
            }
            _ => {
                let byte = u32::from(bytes[0]);
                let symbol = if byte < SIZED { byte } else { byte.ilog2() + 2 };
                return Token { symbol, tail: byte, bytes: 1 };
            }
        };
        let steps = (0..).zip(self.integers).map(|(at, it)| (at, integer.wrapping_sub(it) as i32));
        let (symbol, tail) = match steps.min_by_key(|(_, step)| step.unsigned_abs()) {
            Some((at, 0)) => return Token { symbol: SAME, tail: at, bytes },
            Some((at, step @ -128..128)) => (NEAR, at | (step as u32) << RECENT_BITS),
            _ => {
                let too_narrow = WIDTHS.iter().filter(|width| u64::from(integer) >> **width > 0);
                (WHOLE + too_narrow.count() as u32, integer)
            }
        };
        self.keep(integer);
        Token { symbol, tail, bytes }
    }

    /// Adds the bytes that a symbol and its tail stand for.
    fn spell(&mut self, symbol: u32, tail: u32, bytes: &mut Vec<u8>) {
        let recent = self.integers[tail as usize % RECENT];
        let integer = match symbol {
            ..SIZED => return bytes.push(symbol as u8),
            SIZED..ZEROES => return bytes.push((1 << tail_width(symbol) | tail) as u8),
            ZEROES => return bytes.extend_from_slice(&[0; RUN]),
            SAME => recent,
            NEAR => self.keep(recent.wrapping_add_signed(((tail >> RECENT_BITS) as i8).into())),
            WHOLE.. => self.keep(tail),
        };
        match integer.to_le_bytes() {
            [a, b, 0, 0] => bytes.extend_from_slice(&[SHORT, a, b]),
            [a, b, c, d] => bytes.extend_from_slice(&[LONG, a, b, c, d]),
        }
    }
}

/// Adds the code of `value` to `stream`.
pub fn write(value: &impl Serialize, stream: &mut Vec<u8>) {
    let start = stream.len();
    codec::encode_into(value, stream);
    shorten(stream, start);
}

/// Replaces the bytes of `stream` from `start` on with their code.
fn shorten(stream: &mut Vec<u8>, start: usize) {
    let (mut at, end, mut past) = (start, stream.len(), Past::default());
    let mut out = Writer::after(std::mem::take(stream));
    out.number((end - start) as u32, 5);
    while at < end {
        let Token { symbol, tail, bytes } = past.token(&out.written()[at..end]);
        past.code().write(&mut out, symbol, 0, 0);
        out.bits(tail, tail_width(symbol));
        (at, past.symbol) = (at + bytes, symbol);
    }
    *stream = out.finish();
    stream.drain(start..end);
}

/// Fills `bytes` with what one call of [`write()`] coded, from the front of `stream`. It is an error for
/// that to be over `most` bytes.
pub fn expand(stream: &mut &[u8], most: usize, bytes: &mut Vec<u8>) -> Result<(), Malformed> {
    let (mut input, mut past) = (Reader::new(stream), Past::default());
    let length = input.number(5)? as usize;
    if length > most {
        return Err("an item is too large".into());
    }
    bytes.clear();
    while bytes.len() < length {
        let (symbol, width) = past.code().decode(input.peek());
        input.skip(width)?;
        past.spell(symbol, input.bits(tail_width(symbol))?, bytes);
        past.symbol = symbol;
    }
    *stream = input.rest();
    if bytes.len() == length { Ok(()) } else { Err("an item is longer than it says".into()) }
}

#[cfg(test)]
mod tests {
    use aggro_sim::dice::Dice;

    use super::*;

    fn expanded(stream: &mut &[u8], most: usize) -> Result<Vec<u8>, Malformed> {
        let mut bytes = vec![7];
        expand(stream, most, &mut bytes).map(|()| bytes)
    }

    #[test]
    fn any_bytes_come_back_and_the_next_item_is_left() {
        let mut dice = Dice::new(1);
        let mut cases: Vec<Vec<u8>> = vec![(0..=255).collect(), vec![LONG, 1, 2, 3], vec![0; 13]];
        for length in 1..400 {
            let byte =
                |_| [0, 0, 0, 1, 255, SHORT, LONG, dice.roll() as u8][dice.below(8) as usize];
            cases.push((0..length).map(byte).collect());
            let base = dice.roll() >> dice.below(32);
            let near = (0..length / 8).map(|_| base.wrapping_add(dice.below(300)));
            cases.push(codec::encode(&near.collect::<Vec<_>>()));
        }
        let mut stream = Vec::new();
        for plain in &cases {
            let start = stream.len();
            stream.extend(plain);
            shorten(&mut stream, start);
        }
        let mut rest = stream.as_slice();
        for plain in cases {
            assert_eq!(expanded(&mut rest, plain.len()), Ok(plain));
        }
        assert!(rest.is_empty());
    }

    #[test]
    fn an_item_that_is_cut_short_or_past_its_limit_or_its_length_is_malformed() {
        let mut stream = vec![0; RUN];
        shorten(&mut stream, 0);
        assert!(expanded(&mut &stream[..stream.len() - 1], RUN).is_err());
        assert!(expanded(&mut &stream[..], RUN - 1).is_err());
        // The length's low bits follow its first.
        stream[0] -= 2;
        assert_eq!(expanded(&mut &stream[..], RUN), Err("an item is longer than it says".into()));
    }
}
