//! Packs that need no download. A file is trusted no more than the server that sent it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use aggro_sim::brain::Registry;
use aggro_sim::pack::{MAX_PACK_BYTES, Pack, PackHash};

/// The most packs kept in a folder. The oldest go first.
const MAX_FILES: usize = 8;
const EXTENSION: &str = "aggro-cache";

/// The pack that was loaded last.
#[derive(Clone, Default)]
pub(super) struct Memory(Arc<Mutex<Option<Arc<Pack>>>>);

impl Memory {
    /// The pack, if it uses only `nodes`. Whoever loaded it may have had other nodes.
    pub fn get(&self, nodes: &[(String, u32)]) -> Option<Arc<Pack>> {
        let pack = self.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        pack.filter(|pack| pack.nodes().iter().all(|node| nodes.contains(node)))
    }

    pub fn keep(&self, pack: &Arc<Pack>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(pack.clone());
    }
}

fn path(dir: &Path, hash: PackHash) -> PathBuf {
    dir.join(format!("{hash}.{EXTENSION}"))
}

/// Reads a cached pack, or gives `None` if its file is missing, damaged or cut short.
pub(super) fn read(dir: &Path, hash: PackHash, registry: &Registry) -> Option<Pack> {
    let mut bytes = Vec::new();
    File::open(path(dir, hash)).ok()?.take(MAX_PACK_BYTES as u64).read_to_end(&mut bytes).ok()?;
    Pack::load(&bytes, registry).ok().filter(|pack| pack.hash() == hash)
}

pub(super) fn write(dir: &Path, pack: &Pack) -> io::Result<()> {
    fs::create_dir_all(dir)?;
    let own = path(dir, pack.hash());
    fs::write(&own, pack.bytes())?;
    let mut others: Vec<_> = (dir.read_dir()?.flatten())
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .filter(|(_, path)| *path != own && path.extension().is_some_and(|end| end == EXTENSION))
        .collect();
    others.sort();
    others.iter().rev().skip(MAX_FILES - 1).try_for_each(|(_, path)| fs::remove_file(path))
}
