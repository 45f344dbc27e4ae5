//! Stores recordings on a thread of its own. No fault of the disk reaches a fight: the recording
//! stops with a warning, and what was written stays readable.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use aggro_room::Room;
use aggro_room::record::{Chunk, EXTENSION};

/// The most chunks that wait for the disk. A recording that would add one more stops.
const MAX_QUEUE: usize = 1024;
/// The least time between two measurements of a folder that is over its limit.
const RECOUNT: Duration = Duration::from_secs(1);
/// The most recordings of one name that can begin in one second.
const MAX_NAMESAKES: u32 = 1000;

enum Job {
    Store(Arc<RecordingFile>, Chunk),
    /// The sender is dropped once every earlier job is done.
    Flush(SyncSender<()>),
}

struct RecordingFile {
    wanted: PathBuf,
    /// Whether to take another name if `wanted` is in use.
    may_rename: bool,
    file: OnceLock<(PathBuf, File)>,
    /// Why the recording has stopped, if it has.
    fault: OnceLock<String>,
}

/// A folder of recordings. It deletes none: at its limit it stops writing, until some are removed.
pub struct Archive {
    folder: PathBuf,
    jobs: SyncSender<Job>,
}

/// Where one room's recording goes.
pub struct Tape {
    target: Arc<RecordingFile>,
    jobs: SyncSender<Job>,
}

impl Archive {
    /// Makes the folder if need be. `limit` is the bytes of all the recordings in it.
    pub fn open(folder: &Path, limit: u64) -> io::Result<Archive> {
        std::fs::create_dir_all(folder)?;
        tempfile::tempfile_in(folder)?;
        let (folder, (jobs, queue)) = (folder.to_owned(), sync_channel(MAX_QUEUE));
        let (used, counted) = (measure(&folder)?, Instant::now());
        let writer = Writer { folder: folder.clone(), limit, used, counted };
        std::thread::Builder::new().name("archive".into()).spawn(|| writer.run(queue))?;
        Ok(Archive { folder, jobs })
    }

    /// Records to a new file, named for a room and the Unix time. `name` must be safe as a file's
    /// name.
    pub fn tape(&self, name: &str) -> Tape {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let guard = if cfg!(windows) && begins_with_device(name) { "_" } else { "" };
        self.tape_for(self.folder.join(format!("{guard}{name}-{now}.{EXTENSION}")), true)
    }

    /// Records to exactly this file, which is replaced if it exists.
    pub fn tape_at(&self, path: &Path) -> Tape {
        self.tape_for(path.to_owned(), false)
    }

    fn tape_for(&self, wanted: PathBuf, may_rename: bool) -> Tape {
        let target =
            RecordingFile { wanted, may_rename, file: OnceLock::new(), fault: OnceLock::new() };
        Tape { target: Arc::new(target), jobs: self.jobs.clone() }
    }

    /// Waits until all that has been handed over is written.
    pub fn flush(&self) {
        let (done, wait) = sync_channel(0);
        if self.jobs.send(Job::Flush(done)).is_ok() {
            _ = wait.recv();
        }
    }
}

impl Tape {
    /// Hands over what the room has recorded. It never waits.
    pub fn store(&self, room: &mut Room) {
        if self.fault().is_some() {
            room.end_recording();
        }
        while let Some(chunk) = room.poll_chunk() {
            let job = Job::Store(self.target.clone(), chunk);
            if self.fault().is_none() && self.jobs.try_send(job).is_err() {
                self.target.stop("the disk is not keeping up");
            }
        }
    }

    /// What has cut the recording short, if anything has.
    pub fn fault(&self) -> Option<&str> {
        self.target.fault.get().map(String::as_str)
    }

    /// The recording's file, which is settled once the first chunk is written.
    pub fn path(&self) -> &Path {
        self.target.path()
    }
}

impl RecordingFile {
    fn path(&self) -> &Path {
        self.file.get().map_or(&self.wanted, |(path, _)| path)
    }

    fn stop(&self, cause: impl std::fmt::Display) {
        if self.fault.set(cause.to_string()).is_ok() {
            tracing::warn!(file = ?self.path(), "the recording has stopped: {cause}");
        }
    }

    fn file(&self) -> io::Result<&File> {
        if let Some((_, file)) = self.file.get() {
            return Ok(file);
        }
        let mut options = OpenOptions::new();
        options.write(true).create(true).truncate(true).create_new(self.may_rename);
        // Only its owner may read a recording, because it holds the room's seed.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let others =
            (2..MAX_NAMESAKES).map(|n| self.wanted.with_extension(format!("{n}.{EXTENSION}")));
        for path in std::iter::once(self.wanted.clone()).chain(others) {
            match options.open(&path) {
                Ok(file) => return Ok(&self.file.get_or_init(|| (path, file)).1),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
        Err(io::ErrorKind::AlreadyExists.into())
    }
}

/// Whether Windows takes a file whose name begins so for a device. It reads `com1.x-7.aggrorec` as
/// a serial port, and a player may choose a room's name.
fn begins_with_device(name: &str) -> bool {
    name.to_ascii_lowercase().split_once('.').is_some_and(|(first, _)| {
        let port = first.strip_suffix(|last: char| last.is_ascii_digit());
        matches!(first, "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
    })
}

fn measure(folder: &Path) -> io::Result<u64> {
    let is_recording = |path: PathBuf| path.extension().is_some_and(|it| it == EXTENSION);
    let files = folder.read_dir()?.flatten().filter(|entry| is_recording(entry.path()));
    Ok(files.flat_map(|entry| entry.metadata()).map(|file| file.len()).sum())
}

struct Writer {
    folder: PathBuf,
    limit: u64,
    used: u64,
    counted: Instant,
}

impl Writer {
    fn run(mut self, queue: Receiver<Job>) {
        for job in queue {
            match job {
                Job::Store(target, _) if target.fault.get().is_some() => {}
                Job::Store(target, chunk) => {
                    self.write(&target, &chunk.encode()).unwrap_or_else(|cause| target.stop(cause));
                }
                Job::Flush(done) => drop(done),
            }
        }
    }

    /// Writes unbuffered, so that a process that is killed loses only what it had not handed over.
    fn write(&mut self, target: &RecordingFile, bytes: &[u8]) -> io::Result<()> {
        let size = bytes.len() as u64;
        if self.used + size > self.limit && self.counted.elapsed() >= RECOUNT {
            (self.used, self.counted) = (measure(&self.folder)?, Instant::now());
        }
        if self.used + size > self.limit {
            let megabytes = self.limit >> 20;
            let cause =
                format!("its folder's recordings have reached the limit of {megabytes} MiB");
            return Err(io::Error::other(cause));
        }
        self.used += size;
        target.file()?.write_all(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_name_that_windows_takes_for_a_device_is_known() {
        for name in ["con.x", "NUL.", "Com1.a.b", "lpt9.x"] {
            assert!(begins_with_device(name), "{name}");
        }
        // The time follows a name at once, so one with no dot is safe.
        for name in ["con", "cone.x", "com.x", "com10.x", "x.con"] {
            assert!(!begins_with_device(name), "{name}");
        }
    }
}
