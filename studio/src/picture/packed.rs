//! Long lists of numbers, as text that the page turns straight into typed arrays.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;

/// Little-endian words of four bytes, in base 64.
#[derive(Serialize)]
pub struct Packed(String);

impl Packed {
    pub fn floats(numbers: impl IntoIterator<Item = f32>) -> Packed {
        Packed::words(numbers.into_iter().map(f32::to_bits))
    }

    pub fn words(numbers: impl IntoIterator<Item = u32>) -> Packed {
        let words: Vec<_> = numbers.into_iter().map(u32::to_le_bytes).collect();
        Packed(STANDARD.encode(words.as_flattened()))
    }
}
