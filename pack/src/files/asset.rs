//! The artists' files in a pack's folder, which are read only if the pack names them.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use super::extension;
use crate::limits::MAX_ASSET_BYTES;

const EXTENSIONS: [&str; 4] = ["glb", "gltf", "bin", "tres"];

pub fn is_asset(path: &str) -> bool {
    EXTENSIONS.contains(&extension(path).as_str())
}

/// What is said of a file of over `limit` bytes.
pub fn too_large(limit: usize) -> String {
    format!("a file may be at most {} MiB", limit >> 20)
}

/// Two are equal if they are the same file, and it has not changed between them.
#[derive(Debug)]
pub struct Asset {
    path: PathBuf,
    stamp: Option<(u64, SystemTime)>,
    bytes: OnceLock<Result<Arc<[u8]>, String>>,
}

impl PartialEq for Asset {
    fn eq(&self, other: &Asset) -> bool {
        (&self.path, self.stamp) == (&other.path, other.stamp)
    }
}

impl Eq for Asset {}

impl Asset {
    pub fn at(path: &Path) -> Asset {
        let stamp = path.metadata().ok().and_then(|it| Some((it.len(), it.modified().ok()?)));
        Asset { path: path.to_owned(), stamp, bytes: OnceLock::new() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn size(&self) -> u64 {
        self.stamp.map_or(0, |(size, _)| size)
    }

    pub fn is_read(&self) -> bool {
        self.bytes.get().is_some_and(Result::is_ok)
    }

    pub fn bytes(&self) -> Result<&Arc<[u8]>, String> {
        let read = || read(&self.path, MAX_ASSET_BYTES).map(Arc::from);
        self.bytes.get_or_init(read).as_ref().map_err(String::clone)
    }
}

/// Reads a regular file of at most `limit` bytes.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    // Opening a pipe would block for ever.
    let size = path.metadata().ok().filter(fs::Metadata::is_file).map(|it| it.len());
    let size = size.ok_or("this is not a regular file")?;
    let mut bytes = Vec::new();
    if size <= limit as u64 {
        fs::File::open(path)
            .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot read this file: {error}"))?;
    }
    match size.max(bytes.len() as u64) > limit as u64 {
        true => Err(too_large(limit)),
        false => Ok(bytes),
    }
}
