//! One room's file: a header, and then records that are only ever appended.
//!
//! The header is `AGGROROM`, the format as 32 bits, and as 64 bits how much of the file has reached
//! the disk for a backend's sake. Each record seals the papers, the image and the new events, one
//! to a line. A record past that length may be torn, since no one was told of it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use aggro_room::feed::Event;

use crate::saves::seal::{seal, unseal};
use crate::saves::{Papers, Save, event_json, read_event};

const MAGIC: &[u8; 8] = b"AGGROROM";
const FORMAT: u32 = 1;
const FINAL_AT: usize = 12;
const HEADER: usize = 20;
/// The most that is read of a file. The writer starts a file afresh long before.
const MAX_BYTES: u64 = 1 << 30;

pub(super) fn record(save: &Save) -> Vec<u8> {
    let events: Vec<_> = save.events.iter().map(event_json).collect();
    seal([&save.papers.encode(), &save.image_bytes(), &events.join(&b'\n')])
}

/// Puts `bytes` at `path` in one step, for its owner alone to read.
pub(super) fn replace(path: &Path, bytes: &[u8], syncs: bool) -> io::Result<()> {
    let dir = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::NamedTempFile::new_in(dir)?;
    file.write_all(bytes)?;
    if syncs {
        file.as_file().sync_data()?;
    }
    file.persist(path)?;
    if syncs { sync_folder(dir) } else { Ok(()) }
}

/// Makes a file's name as lasting as its bytes, where the system has a way to.
pub(super) fn sync_folder(dir: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(dir)?.sync_all() } else { Ok(()) }
}

/// Starts a room's file afresh, and gives its length.
pub(super) fn begin(path: &Path, record: &[u8], is_final: bool) -> io::Result<u64> {
    let length = (HEADER + record.len()) as u64;
    let final_length = if is_final { length } else { 0 };
    let bytes = [MAGIC, &FORMAT.to_le_bytes()[..], &final_length.to_le_bytes(), record].concat();
    replace(path, &bytes, is_final).map(|()| length)
}

/// Adds a record to a file of this `length`, and gives the new one.
pub(super) fn append(path: &Path, length: u64, record: &[u8], is_final: bool) -> io::Result<u64> {
    let (mut file, end) = (File::options().write(true).open(path)?, length + record.len() as u64);
    file.seek(SeekFrom::Start(length))?;
    file.write_all(record)?;
    if is_final {
        file.sync_data()?;
        file.seek(SeekFrom::Start(FINAL_AT as u64))?;
        file.write_all(&end.to_le_bytes())?;
    }
    Ok(end)
}

/// A file's newest record, and the events of all of them.
pub(super) struct Contents {
    pub papers: Papers,
    /// Empty if the room has ended.
    pub image: Vec<u8>,
    pub events: Vec<Event>,
}

pub(super) fn read(path: &Path) -> Result<Contents, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes));
    read.map_err(|error| format!("it cannot be read: {error}"))?;
    let Some((header, mut rest)) =
        bytes.split_first_chunk::<HEADER>().filter(|it| it.0.starts_with(MAGIC))
    else {
        return Err("it is damaged: it does not begin as a save does".to_owned());
    };
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |sum, byte| sum << 8 | u64::from(*byte));
    let (format, final_length) =
        (number(&header[MAGIC.len()..FINAL_AT]), number(&header[FINAL_AT..]));
    if format != u64::from(FORMAT) {
        return Err(format!("it has format {format}, and this release reads {FORMAT}"));
    }
    let (mut newest, mut events) = (None, Vec::new());
    loop {
        let offset = bytes.len() - rest.len();
        match (unseal(rest), newest) {
            (Ok(([papers, image, lines], after)), _) => {
                for line in lines.split(|byte| *byte == b'\n').filter(|line| !line.is_empty()) {
                    events.push(read_event(line)?);
                }
                (newest, rest) = (Some((papers, image)), after);
            }
            (Err(cause), Some((papers, image))) if offset as u64 >= final_length => {
                if !rest.is_empty() {
                    tracing::warn!(save = %path.display(), "the save is used only up to byte {offset}: {cause}");
                }
                return Ok(Contents {
                    papers: Papers::decode(papers)?,
                    image: image.to_vec(),
                    events,
                });
            }
            (Err(cause), _) => return Err(format!("it is damaged at byte {offset}: {cause}")),
        }
    }
}
