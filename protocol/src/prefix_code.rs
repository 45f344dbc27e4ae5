//! A fixed prefix code for bincode's bytes, over half of which are zero, a small tag or the marker
//! of a longer integer.

use crate::Malformed;
use crate::bits::{Reader, Writer};

/// bincode's markers of a 16-bit and a 32-bit integer.
const MARKERS: [u8; 2] = [251, 252];

pub fn prefix_code(bytes: &[u8]) -> Vec<u8> {
    let mut out = Writer::with_capacity(bytes.len());
    out.number(bytes.len() as u32, 5);
    for &byte in bytes {
        // Each code is read from the right: the count of zeroes before a one gives its kind.
        match byte {
            0 => out.bits(0b10, 2),
            1..=8 => out.bits((u32::from(byte - 1) << 3) | 0b100, 6),
            _ if MARKERS.contains(&byte) => out.bits(u32::from(byte - MARKERS[0]) << 3, 4),
            _ => out.bits((u32::from(byte) << 1) | 1, 9),
        }
    }
    out.finish()
}

/// Decodes what one call of [`prefix_code`] wrote, from the front of `stream`. The result is at
/// most four times as long.
pub fn expand(stream: &mut &[u8]) -> Result<Vec<u8>, Malformed> {
    let mut input = Reader::new(stream);
    let length = input.number(5)?;
    let mut byte = || -> Result<u8, Malformed> {
        Ok(if input.flag()? {
            input.bits(8)? as u8
        } else if input.flag()? {
            0
        } else if input.flag()? {
            input.bits(3)? as u8 + 1
        } else {
            MARKERS[input.bits(1)? as usize]
        })
    };
    let bytes = (0..length).map(|_| byte()).collect::<Result<_, _>>()?;
    *stream = input.rest();
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_comes_back_and_the_next_item_is_left() {
        let all: Vec<u8> = (0..=255).collect();
        let stream = [prefix_code(&all), prefix_code(&[0; 3])].concat();
        let mut rest = stream.as_slice();
        assert_eq!((expand(&mut rest), expand(&mut rest)), (Ok(all), Ok(vec![0; 3])));
        assert!(rest.is_empty() && expand(&mut &stream[..100]).is_err());
    }
}
