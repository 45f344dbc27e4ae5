//! Keeps bakes in memory and on disk, by the hash of everything that they depend on.
//!
//! A cache only saves time. A file that is missing, damaged or cannot be written means another bake.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use aggro_sim::math::{Len, Vec3};
use blake3::{Hash, Hasher};

use crate::{Baked, Error, Plan, Progress};

/// What one process keeps in memory.
const MAX_MEMORY_BYTES: usize = 64 << 20;
const MAX_REMEMBERED: usize = 256;
/// What one folder keeps. The files that were used longest ago go first.
const MAX_DISK_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 1024;
/// The cache touches no file whose name does not begin with this. The number is that of the files' format.
const PREFIX: &str = "bake-1-";

type Outcome = Result<Arc<Baked>, Error>;

#[derive(Default)]
pub struct Cache {
    /// The most recently used comes first. A refusal is kept too, since it may have taken as long.
    remembered: Mutex<VecDeque<(Hash, Outcome)>>,
}

impl Cache {
    pub const fn new() -> Cache {
        Cache { remembered: Mutex::new(VecDeque::new()) }
    }

    /// What [`Plan::bake`] gives. Without a `folder`, the disk is neither read nor written.
    pub fn bake(&self, plan: &Plan, folder: Option<&Path>, progress: Progress) -> Outcome {
        let key = key(plan);
        let path = folder.map(|folder| folder.join(format!("{PREFIX}{key}")));
        let lock = || self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().iter().find(|(own, _)| *own == key).map(|(_, outcome)| outcome.clone());
        let mut is_stored = known.is_some() && path.as_ref().is_some_and(|path| path.exists());
        let outcome = known.unwrap_or_else(|| {
            let stored = path.as_ref().and_then(|path| read(path, key));
            is_stored = stored.is_some();
            stored.map_or_else(|| plan.bake(progress), Ok).map(Arc::new)
        });
        if let (Ok(baked), Some(folder), Some(path), false) = (&outcome, folder, path, is_stored) {
            _ = write(folder, &path, &encode(baked, key));
        }

        let (mut remembered, mut bytes) = (lock(), 0);
        remembered.retain(|(own, _)| *own != key);
        remembered.push_front((key, outcome.clone()));
        remembered.truncate(MAX_REMEMBERED);
        remembered.retain(|(_, outcome)| {
            bytes += outcome.as_ref().map_or(0, |it| lists(it).map(size_of_val).iter().sum());
            bytes <= MAX_MEMORY_BYTES
        });
        outcome
    }
}

fn key(plan: &Plan) -> Hash {
    let mut hasher = Hasher::new();
    let version = concat!(env!("CARGO_PKG_VERSION"), " ", env!("BAKER_SOURCE"));
    hasher.update(format!("{version} {:?}", plan.settings).as_bytes());
    for chunk in plan.triangles.as_flattened().as_flattened().chunks(4096) {
        hasher.update(
            chunk.iter().map(|it| (*it as i32).to_le_bytes()).collect::<Vec<_>>().as_flattened(),
        );
    }
    hasher.finalize()
}

fn lists(baked: &Baked) -> [&[Vec3]; 3] {
    [baked.floor.as_flattened(), baked.blockers.as_flattened(), baked.drops.as_flattened()]
}

/// A checksum that is keyed by the bake, then the length of each list of points, then the points.
fn encode(baked: &Baked, key: Hash) -> Vec<u8> {
    let lists = lists(baked);
    let axes = lists.into_iter().flatten().flat_map(|at| [at.x, at.y, at.z].map(Len::raw));
    let words = lists.map(|list| list.len() as i32).into_iter().chain(axes);
    let body: Vec<u8> = words.flat_map(i32::to_le_bytes).collect();
    [blake3::keyed_hash(key.as_bytes(), &body).as_bytes(), &body[..]].concat()
}

fn decode(bytes: &[u8], key: Hash) -> Option<Baked> {
    let (checksum, body) = bytes.split_first_chunk::<32>()?;
    if blake3::keyed_hash(key.as_bytes(), body) != *checksum {
        return None;
    }
    let words: Vec<i32> = body.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect();
    let (&[floor, blockers, _], axes) = words.split_first_chunk()?;
    let point = |axes: &[i32; 3]| {
        let [x, y, z] = axes.map(Len::from_raw);
        Some(Vec3::new(x, y, z)).filter(|at| at.is_in_world())
    };
    let points = axes.as_chunks().0.iter().map(point).collect::<Option<Vec<_>>>()?;
    let (floor, rest) = points.split_at_checked(floor.try_into().ok()?)?;
    let (blockers, drops) = rest.split_at_checked(blockers.try_into().ok()?)?;
    Some(Baked {
        floor: floor.as_chunks().0.to_vec(),
        blockers: blockers.as_chunks().0.to_vec(),
        drops: drops.as_chunks().0.to_vec(),
    })
}

fn read(path: &Path, key: Hash) -> Option<Baked> {
    // Opening a pipe would block for ever.
    let (file, mut bytes) = (path.is_file().then(|| File::open(path))?.ok()?, Vec::new());
    file.take(MAX_DISK_BYTES).read_to_end(&mut bytes).ok()?;
    _ = File::options().write(true).open(path).and_then(|it| it.set_modified(SystemTime::now()));
    decode(&bytes, key)
}

/// The file is renamed into place, so no reader sees part of one and two writers do no harm.
fn write(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().prefix(PREFIX).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    evict(folder)
}

fn evict(folder: &Path) -> io::Result<()> {
    let own = |entry: io::Result<fs::DirEntry>| -> Option<(SystemTime, u64, PathBuf)> {
        let entry = entry.ok().filter(|it| it.file_name().to_string_lossy().starts_with(PREFIX))?;
        let metadata = entry.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    };
    let (mut files, mut bytes): (Vec<_>, u64) =
        (fs::read_dir(folder)?.filter_map(own).collect(), 0);
    files.sort();
    for (index, (_, size, path)) in files.into_iter().rev().enumerate() {
        bytes += size;
        if index >= MAX_FILES || bytes > MAX_DISK_BYTES {
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}
