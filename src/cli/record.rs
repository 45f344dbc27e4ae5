//! `--record`, for a room that runs in virtual time.

use std::path::{Path, PathBuf};

use aggro_room::Room;
use aggro_server::{Archive, Config, Tape};
use aggro_sim::tick::TICKS_PER_SECOND;

use super::Failure;

#[derive(clap::Args)]
pub(super) struct Record {
    /// Record for `aggro replay`, in this folder, or in this file if it has an extension
    #[arg(long, value_name = "PATH")]
    record: Option<PathBuf>,
    /// Stop recording when the recordings in that folder come to this many MiB
    #[arg(long, value_name = "N", default_value_t = Config::default().record_limit_mb)]
    record_limit_mb: u32,
}

pub(super) struct Recorder {
    archive: Archive,
    tape: Tape,
}

impl Record {
    pub fn is_asked(&self) -> bool {
        self.record.is_some()
    }

    pub fn start(&self) -> Result<Option<Recorder>, Failure> {
        let Some(path) = &self.record else { return Ok(None) };
        let is_file = !path.is_dir() && (path.extension().is_some() || path.exists());
        let parent = path.parent().filter(|parent| *parent != Path::new(""));
        let folder = if is_file { parent.unwrap_or(Path::new(".")) } else { path };
        let archive = Archive::open(folder, u64::from(self.record_limit_mb) << 20)
            .map_err(|error| Failure::file(path, format!("cannot record here: {error}")))?;
        let tape = if is_file { archive.tape_at(path) } else { archive.tape("simulate") };
        Ok(Some(Recorder { archive, tape }))
    }
}

impl Recorder {
    /// Records the room's latest tick. Virtual time outruns any disk, so the call waits until the
    /// previous second has been written.
    pub fn follow(&self, room: &mut Room, is_last: bool) {
        if is_last {
            room.end_recording();
        }
        if room.now().0.is_multiple_of(TICKS_PER_SECOND) {
            self.archive.flush();
        }
        self.tape.store(room);
    }

    pub fn finish(self) {
        self.archive.flush();
        let path = self.tape.path();
        match self.tape.fault() {
            Some(cause) => eprintln!("warning: {}: the recording stopped: {cause}", path.display()),
            None => eprintln!("recorded {}", path.display()),
        }
    }
}
