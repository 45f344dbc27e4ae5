//! Keeps rooms in the state folder, for the next server on the same address.
//!
//! `rooms/ADDRESS/` holds a file for each room and each of their packs. Whatever fails here, the
//! fights go on: a room that cannot be saved loses its file, so that nothing can undo its events.

mod file;
mod recovery;
mod writer;

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use aggro_sim::pack::{Pack, PackHash};
pub(crate) use recovery::recover;
pub(crate) use writer::Writer;

use crate::lock;

const LOCK: &str = "lock";
/// Holds a number that no room's instance has reached, so that a restart repeats none.
const INSTANCES: &str = "instances";
const INSTANCE_STRIDE: u64 = 1000;

pub(crate) struct Folder {
    dir: PathBuf,
    /// While this is locked, no other server uses or clears the folder.
    _lock: File,
    /// How many rooms' files need each pack.
    packs: Mutex<HashMap<PackHash, usize>>,
    instances: Mutex<u64>,
}

impl Folder {
    /// `None`, with a warning, if the folder cannot be used.
    pub fn open(state_dir: &Path, address: SocketAddr) -> Option<Folder> {
        let name =
            address.to_string().replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
        let dir = state_dir.join("rooms").join(name);
        let locked = create_private(&dir).and_then(|()| claim(&dir));
        let warn = |error: &io::Error| {
            tracing::warn!(
                "rooms are not saved, so a crash will end them: {}: {error}",
                dir.display()
            );
        };
        let (_lock, (packs, instances)) = (locked.inspect_err(warn).ok()?, Default::default());
        Some(Folder { dir, _lock, packs, instances })
    }

    fn room_path(&self, instance: u64) -> PathBuf {
        self.dir.join(format!("{instance}.room"))
    }

    fn pack_path(&self, hash: PackHash) -> PathBuf {
        self.dir.join(format!("{hash}.pack"))
    }

    /// Keeps a pack's file until [`Folder::release_pack`].
    fn keep_pack(&self, pack: &Pack) -> io::Result<()> {
        let mut packs = lock(&self.packs);
        if !packs.contains_key(&pack.hash()) {
            file::replace(&self.pack_path(pack.hash()), pack.bytes(), true)?;
        }
        *packs.entry(pack.hash()).or_default() += 1;
        Ok(())
    }

    fn release_pack(&self, hash: PackHash) {
        let mut packs = lock(&self.packs);
        match packs.remove(&hash) {
            Some(rooms @ 2..) => _ = packs.insert(hash, rooms - 1),
            _ => _ = fs::remove_file(self.pack_path(hash)),
        }
    }

    fn note_instance(&self, instance: u64) -> io::Result<()> {
        let mut noted = lock(&self.instances);
        if instance >= *noted {
            let next = instance + INSTANCE_STRIDE;
            file::replace(&self.dir.join(INSTANCES), next.to_string().as_bytes(), true)?;
            *noted = next;
        }
        Ok(())
    }

    /// Removes what a deliberate stop leaves, once the writers have removed every room.
    pub fn clear(self) {
        let Folder { dir, _lock: locked, .. } = self;
        _ = fs::remove_file(dir.join(INSTANCES));
        drop(locked);
        _ = fs::remove_file(dir.join(LOCK));
        _ = fs::remove_dir(&dir);
    }
}

/// On Windows a new folder has the permissions of its parent.
fn create_private(dir: &Path) -> io::Result<()> {
    // The state folder itself holds the certificate, which others may read.
    dir.ancestors().nth(2).map_or(Ok(()), fs::create_dir_all)?;
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(dir)
}

fn claim(dir: &Path) -> io::Result<File> {
    let file = File::options().create(true).truncate(false).write(true).open(dir.join(LOCK))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another server is using it")),
        // On a file system with no locks, the server's hold on its address must do.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}
