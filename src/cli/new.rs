//! `aggro new`.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use aggro_pack::Sources;

use super::{Failure, Outcome, say};

/// Write a starter pack, with four kinds of brain
#[derive(clap::Args)]
pub(super) struct New {
    /// A folder that is new or empty
    dir: PathBuf,
}

impl New {
    pub fn run(self) -> Outcome {
        let dir = &self.dir;
        let is_visible =
            |entry: fs::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        match fs::read_dir(dir).map(|entries| entries.flatten().any(is_visible)) {
            Ok(true) => return Err(Failure::file(dir, "this folder is not empty; name a new one")),
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(Failure::file(dir, error));
            }
            _ => {}
        }
        for (inner, bytes) in Sources::starter().iter() {
            let path = dir.join(inner);
            create(&path, bytes).map_err(|error| Failure::file(&path, error))?;
        }
        say(format_args!("Wrote a starter pack to {0}. Next: aggro test {0}", dir.display()));
        Ok(())
    }
}

fn create(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::File::create_new(path)?.write_all(bytes)
}
