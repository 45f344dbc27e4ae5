//! The one place that calls bincode: packs, stimuli, control messages and checksums all use it.
//!
//! Its bytes are those of stored packs, which `pack::layout` reads by name, so they never change.

use bincode::config::standard;
use bincode::enc::write::Writer;
use bincode::error::EncodeError;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Bytes that do not hold a value of the expected type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DecodeError(String);

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(128);
    encode_into(value, &mut bytes);
    bytes
}

/// Appends the encoding of `value`.
pub fn encode_into(value: &impl Serialize, bytes: &mut Vec<u8>) {
    write(value, Sink(|chunk: &[u8]| bytes.extend_from_slice(chunk)));
}

/// Decodes exactly one value, claiming at most `LIMIT` bytes of memory for it.
pub fn decode<T: DeserializeOwned, const LIMIT: usize>(bytes: &[u8]) -> Result<T, DecodeError> {
    match decode_prefix::<T, LIMIT>(bytes)? {
        (value, used) if used == bytes.len() => Ok(value),
        (_, used) => Err(DecodeError(format!("{} bytes left over", bytes.len() - used))),
    }
}

/// Decodes the value at the front of `bytes`, and says how many it took.
pub fn decode_prefix<T: DeserializeOwned, const LIMIT: usize>(
    bytes: &[u8],
) -> Result<(T, usize), DecodeError> {
    bincode::serde::decode_from_slice(bytes, standard().with_limit::<LIMIT>())
        .map_err(|error| DecodeError(error.to_string()))
}

/// 64-bit FNV-1a of the encoding of `value`, without allocating. It detects drift, not forgery.
pub fn checksum(value: &impl Serialize) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mix = |chunk: &[u8]| {
        for byte in chunk {
            hash = (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
        }
    };
    write(value, Sink(mix));
    hash
}

/// Mixes `value` into `sum` a whole number at a time, which is several times as fast as [`checksum`].
/// The result may change with the simulation's revision, so it is not for anything that is stored.
pub fn digest(sum: u64, value: &impl Serialize) -> u64 {
    let mut mixer = Mixer(sum);
    bincode::serde::encode_into_writer(value, &mut mixer, standard().with_fixed_int_encoding())
        .expect("our types have known lengths, and the mixer cannot fail");
    mixer.0
}

struct Mixer(u64);

impl Writer for Mixer {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            // Each step can be undone, so a change to one number always changes the sum. The added
            // constant makes a run of zeros count.
            let word = u64::from_le_bytes(word).wrapping_add(0x2545_f491_4f6c_dd1d);
            self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        }
        Ok(())
    }
}

/// Encodes a struct's fields in this order, whatever their order in memory. Every field must be named,
/// and those that are skipped decode as their default.
///
/// A crowd's agents do not fit a cache, so their structs are `repr(C)` and begin with what every tick
/// reads. This lets that order be tuned without changing a byte of the wire or a checksum.
macro_rules! encoded_as {
    ($type:ident { $($field:ident),* } $(; skipping $($skipped:ident),*)?) => {
        #[allow(non_camel_case_types)]
        const _: () = {
            #[derive(serde::Serialize, serde::Deserialize)]
            struct Fields<$($field),*> {
                $($field: $field,)*
            }

            impl serde::Serialize for $type {
                fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
                    serde::Serialize::serialize(&Fields { $($field: &self.$field),* }, output)
                }
            }

            impl<'de> serde::Deserialize<'de> for $type {
                fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                    let Fields { $($field),* } = serde::Deserialize::deserialize(input)?;
                    Ok($type { $($field,)* $($($skipped: Default::default(),)*)? })
                }
            }
        };
    };
}
pub(crate) use encoded_as;

fn write(value: &impl Serialize, sink: impl Writer) {
    bincode::serde::encode_into_writer(value, sink, standard())
        .expect("our types have known lengths, and the sink cannot fail");
}

struct Sink<F>(F);

impl<F: FnMut(&[u8])> Writer for Sink<F> {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        (self.0)(bytes);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Vec3;

    #[test]
    fn the_bytes_are_the_golden_ones() {
        let value = (7_u8, 300_u32, Some("ab"), Vec3::ground(1, 0));
        assert_eq!(encode(&value), [7, 251, 44, 1, 1, 2, 97, 98, 252, 0, 0, 2, 0, 0, 0]);
        assert_eq!(checksum(&b'a'), 0xaf63_dc4c_8601_ec8c);
    }

    #[test]
    fn a_digest_changes_with_each_bit_and_with_order_and_length() {
        let fold = |words: &[u32]| {
            let sum = digest(0, &words);
            (sum ^ (sum >> 32)) as u32
        };
        let mut sums = std::collections::BTreeSet::from([fold(&[0; 8]), fold(&[0; 7])]);
        for bit in 0..256 {
            let mut words = [0; 8];
            words[bit / 32] = 1 << (bit % 32);
            assert!(sums.insert(fold(&words)), "bit {bit}");
        }
    }

    #[test]
    fn a_huge_claimed_length_and_trailing_bytes_are_refused() {
        assert!(decode::<String, 1024>(&[253, 0, 0, 0, 0, 0, 0, 0, 64]).is_err());
        assert!(decode::<u8, 1024>(&[1, 2]).is_err());
    }
}
