//! The file round a save's JSON: a magic, a checksum, a format, and then the JSON, deflated.

use std::io::{Read, Write};

use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

use super::SaveError;

/// Rises whenever a save holds something that an earlier release would not read.
pub const SAVE_FORMAT: u32 = 1;
/// The most bytes of a save, and of its JSON.
pub const MAX_SAVE_BYTES: usize = 32 << 20;
const MAGIC: &[u8; 8] = b"AGGROSAV";

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

/// The file that holds this JSON.
pub fn seal(json: &[u8]) -> Vec<u8> {
    let mut deflater = DeflateEncoder::new(SAVE_FORMAT.to_le_bytes().to_vec(), Compression::fast());
    let checked = deflater.write_all(json).and_then(|()| deflater.finish());
    let checked = checked.expect("writing to memory cannot fail");
    [&MAGIC[..], &checksum(&checked), &checked].concat()
}

/// The JSON that a file holds.
pub fn unseal(file: &[u8]) -> Result<Vec<u8>, SaveError> {
    let damaged = |why: &str| SaveError::Damaged(why.to_owned());
    let cut_short = || damaged("it is cut short");
    let rest = match file.strip_prefix(MAGIC) {
        Some(_) if file.len() > MAX_SAVE_BYTES => return Err(SaveError::TooLarge),
        Some(rest) => rest,
        None if file.is_empty() => return Err(damaged("it is empty")),
        None if MAGIC.starts_with(file) => return Err(cut_short()),
        None => return Err(SaveError::NotASave),
    };
    let (sum, checked) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let (format, body) = checked.split_first_chunk().ok_or_else(cut_short)?;
    if checksum(checked) != *sum {
        return Err(damaged("it does not match its checksum, so it was changed or cut short"));
    }
    match u32::from_le_bytes(*format) {
        0 => return Err(damaged("no release had format 0")),
        1..=SAVE_FORMAT => {}
        format => return Err(SaveError::Newer(format)),
    }
    let (mut inflater, mut json) =
        (DeflateDecoder::new(body).take(MAX_SAVE_BYTES as u64 + 1), Vec::new());
    inflater.read_to_end(&mut json).map_err(|_| damaged("it cannot be decompressed"))?;
    if json.len() > MAX_SAVE_BYTES { Err(SaveError::TooLarge) } else { Ok(json) }
}
