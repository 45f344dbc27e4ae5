//! A thread that writes one lane of saves to the state folder.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::io;
use std::time::{Duration, Instant};

use aggro_sim::pack::PackHash;

use super::{Folder, file};
use crate::saves::Save;
use crate::shared::Shared;

/// A file is started afresh once it is this much larger than four times its first record.
const SLACK: u64 = 1 << 20;
/// How long an ended room's events are kept for a restart, and of how many rooms in a lane.
const KEEP_ENDED: Duration = Duration::from_secs(60);
const MAX_ENDED: usize = 512;
/// How long a room that could not be saved waits before it is tried again.
const RETRY: Duration = Duration::from_secs(5);
const IDLE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Writer {
    /// The rooms that may have a file, by instance.
    rooms: HashMap<u64, Room>,
    /// When the file of each ended room is removed, the earliest first.
    ended: VecDeque<(Instant, u64)>,
    /// Whether the last save failed, so that a run of failures is logged once.
    is_failing: bool,
}

#[derive(Default)]
struct Room {
    pack: Option<PackHash>,
    /// The file's length and the most that it may grow to, while it can be appended to.
    length: Option<(u64, u64)>,
    /// Whether a backend has been told of something in the file.
    has_final: bool,
    failed: Option<Instant>,
}

impl Writer {
    /// Takes charge of a file that an earlier server left. A room that has no `pack` has ended.
    pub(super) fn inherit(&mut self, instance: u64, pack: Option<PackHash>) {
        self.rooms.insert(instance, Room { pack, has_final: true, ..Room::default() });
        self.ended.extend(pack.is_none().then(|| (Instant::now() + KEEP_ENDED, instance)));
    }

    /// With no `folder` nothing is saved, and so every event is final at once.
    pub fn run(mut self, shared: &Shared, folder: Option<&Folder>, lane: usize) {
        loop {
            let (saves, is_last) = shared.saves.take(lane, IDLE);
            let Some(folder) = folder else {
                saves.iter().for_each(|save| save.mark_written(true));
                if is_last { return } else { continue }
            };
            if is_last {
                self.rooms
                    .keys()
                    .copied()
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|it| self.remove(folder, it));
                return saves.iter().for_each(|save| save.mark_written(true));
            }
            saves.iter().for_each(|save| self.keep(save, folder, shared));
            let now = Instant::now();
            while let Some(&(due, instance)) = self.ended.front()
                && (due <= now || self.ended.len() > MAX_ENDED)
            {
                self.ended.pop_front();
                self.remove(folder, instance);
            }
        }
    }

    fn remove(&mut self, folder: &Folder, instance: u64) {
        _ = fs::remove_file(folder.room_path(instance));
        if let Some(pack) = self.rooms.remove(&instance).and_then(|room| room.pack) {
            folder.release_pack(pack);
        }
    }

    fn keep(&mut self, save: &Save, folder: &Folder, shared: &Shared) {
        let (instance, name) = (save.papers.instance, &save.papers.name);
        let room = self.rooms.entry(instance).or_default();
        self.ended.extend(save.image.is_none().then(|| (Instant::now() + KEEP_ENDED, instance)));
        let path = folder.room_path(instance);
        if room.length.is_none() && !save.is_whole {
            if room.failed.is_none_or(|failed| failed.elapsed() >= RETRY) {
                save.listing.mark.ask_for_whole();
            }
        } else {
            match room.write(save, folder) {
                Ok(bytes) => {
                    if std::mem::take(&mut self.is_failing) {
                        tracing::info!("rooms are being saved again");
                    }
                    save.count_kept(bytes, &shared.metrics);
                    return save.mark_written(save.is_urgent);
                }
                Err(error) if !std::mem::replace(&mut self.is_failing, true) => {
                    tracing::error!(
                        room = name,
                        "a room cannot be saved, so a crash would end it: {}: {error}",
                        path.display()
                    );
                }
                Err(_) => {}
            }
            (room.length, room.failed) = (None, Some(Instant::now()));
        }
        shared.metrics.saves.of("failed").inc();
        // With no file to resume from, nothing can undo the room's events.
        if fs::remove_file(&path).is_ok() || !path.exists() {
            room.has_final = true;
            save.mark_written(true);
        }
    }
}

impl Room {
    /// Gives the bytes written.
    fn write(&mut self, save: &Save, folder: &Folder) -> io::Result<usize> {
        let (path, record) = (folder.room_path(save.papers.instance), file::record(save));
        let pack = save.listing.stage.pack();
        folder.note_instance(save.papers.instance)?;
        if self.pack.is_none() && save.image.is_some() {
            folder.keep_pack(pack)?;
            self.pack = Some(pack.hash());
        }
        match self.length.filter(|_| !save.is_whole) {
            Some((length, most)) => {
                let length = file::append(&path, length, &record, save.is_urgent)?;
                if save.is_urgent && !self.has_final {
                    file::sync_folder(&folder.dir)?;
                }
                if length > most {
                    save.listing.mark.ask_for_whole();
                }
                self.length = Some((length, most));
            }
            None => {
                let length = file::begin(&path, &record, save.is_urgent || self.has_final)?;
                self.length = Some((length, 4 * length + SLACK));
            }
        }
        self.has_final |= save.is_urgent;
        Ok(record.len())
    }
}
