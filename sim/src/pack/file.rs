//! The compiled pack as a file. docs/compatibility.md gives the formats, and the rules for changing
//! the types in them.

use std::sync::LazyLock;

use super::layout::{self, Cause, Layout};
use super::{MAX_PACK_BYTES, PackData, PackError};
use crate::codec;

/// The format that this build writes. A new field or variant does not raise it.
pub const FORMAT: u32 = 2;
/// The memory that any pack's decoded content may take.
pub const MAX_CONTENT_BYTES: usize = 192 << 20;
/// The memory that content may take for each byte of its file, beyond a first mebibyte.
const MAX_EXPANSION: usize = 64;
const MAX_LAYOUT_BYTES: usize = 256 << 10;

const MAGIC: &[u8; 8] = b"AGGROPK1";
/// Follows the magic in format 1, which gave its simulation revision there and had no number.
const FORMAT_1_MARK: u32 = 2;
/// Follows the magic in every later format. Aggro 0.1.0 reads it as another simulation revision,
/// and so calls the file incompatible rather than no pack at all.
const NUMBERED_MARK: u32 = 0;
/// Where a numbered format has the BLAKE3 hash of all the bytes after it.
const CHECKSUM: std::ops::Range<usize> = 12..44;

/// Format 1 carries no layout, so this build does.
pub(super) static FORMAT_1_LAYOUT: LazyLock<Layout> = LazyLock::new(|| {
    let lines = include_str!("format-1.layout").lines().filter(|line| !line.starts_with('#'));
    let file: String = lines.flat_map(str::split_whitespace).collect();
    let definitions = file.split(';').filter_map(|definition| definition.split_once('='));
    let text = definitions.fold("`Pack`".to_owned(), |text, (name, it)| text.replace(name, it));
    text.parse().expect("the layout of format 1 is well formed")
});

/// Writes `data` in today's format, without checking it.
pub fn write(data: &PackData) -> Vec<u8> {
    let layout = layout::infer(data).expect("a layout can describe every type in a pack");
    let mut bytes = header(&layout);
    codec::encode_into(data, &mut bytes);
    reseal(&mut bytes);
    bytes
}

/// All that comes before the content, with a blank checksum.
pub(super) fn header(layout: &Layout) -> Vec<u8> {
    let layout = layout.to_string();
    let [mark, format, length] = [NUMBERED_MARK, FORMAT, layout.len() as u32].map(u32::to_le_bytes);
    [MAGIC.as_slice(), &mark, &[0; blake3::OUT_LEN], &format, &length, layout.as_bytes()].concat()
}

/// Makes the checksum of a file match its bytes, as anyone who forges one can. Tests and fuzzers
/// use it to reach the checks behind the checksum.
pub fn reseal(bytes: &mut [u8]) {
    if let Some((head, rest)) = bytes.split_at_mut_checked(CHECKSUM.end)
        && head[MAGIC.len()..CHECKSUM.start] == NUMBERED_MARK.to_le_bytes()
    {
        head[CHECKSUM].copy_from_slice(blake3::hash(rest).as_bytes());
    }
}

/// Whether the content of a file of this size could exceed the limit on memory.
pub(super) fn may_exceed_memory(file_bytes: usize) -> bool {
    budget(file_bytes) == MAX_CONTENT_BYTES
}

fn budget(file_bytes: usize) -> usize {
    file_bytes.saturating_mul(MAX_EXPANSION).saturating_add(1 << 20).min(MAX_CONTENT_BYTES)
}

/// Reads a file of any format up to today's. The content is still to be checked.
pub(super) fn read(bytes: &[u8]) -> Result<PackData, PackError> {
    if bytes.len() > MAX_PACK_BYTES {
        return Err(PackError::TooLarge(bytes.len()));
    }
    let (mark, rest) = bytes.strip_prefix(MAGIC).and_then(split_u32).ok_or(PackError::NotAPack)?;
    let own_layout;
    let (layout, content) = match mark {
        FORMAT_1_MARK => (&*FORMAT_1_LAYOUT, rest),
        NUMBERED_MARK => {
            own_layout = open_numbered(rest)?;
            (&own_layout.0, own_layout.1)
        }
        revision => return Err(PackError::Revision(revision)),
    };
    layout::read(layout, content, budget(bytes.len())).map_err(|error| {
        let (place, problem) = (format!("`{}`", error.place()), error.to_string());
        match error.cause() {
            Cause::Unknown => PackError::Newer(place),
            Cause::OverBudget => PackError::Invalid { place, problem },
            Cause::Malformed if error.place().is_empty() => PackError::Damaged(problem),
            Cause::Malformed => PackError::Damaged(format!("in {place}, {problem}")),
        }
    })
}

/// The layout and the content of a numbered format, given the bytes from its checksum on.
fn open_numbered(bytes: &[u8]) -> Result<(Layout, &[u8]), PackError> {
    let damaged = |problem: &str| PackError::Damaged(problem.to_owned());
    let (_, sealed) = (bytes.split_first_chunk())
        .filter(|(checksum, sealed)| blake3::hash(sealed) == **checksum)
        .ok_or_else(|| damaged("its checksum does not match, so it was changed or cut short"))?;
    let rest = match split_u32(sealed) {
        Some((FORMAT, rest)) => rest,
        Some((later @ FORMAT.., _)) => return Err(PackError::Newer(format!("format {later}"))),
        _ => return Err(damaged("it has no format number")),
    };
    let (text, content) = split_u32(rest)
        .filter(|(length, _)| *length as usize <= MAX_LAYOUT_BYTES)
        .and_then(|(length, rest)| rest.split_at_checked(length as usize))
        .ok_or_else(|| damaged("its layout is too long"))?;
    let layout = str::from_utf8(text).map_err(|error| error.valid_up_to()).and_then(str::parse);
    Ok((layout.map_err(|at| damaged(&format!("its layout makes no sense at byte {at}")))?, content))
}

fn split_u32(bytes: &[u8]) -> Option<(u32, &[u8])> {
    bytes.split_first_chunk().map(|(number, rest)| (u32::from_le_bytes(*number), rest))
}
