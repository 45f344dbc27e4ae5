//! `aggro build`.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use aggro_pack::check_dir;
use aggro_sim::brain::Registry;
use aggro_sim::pack::{MAX_PACK_BYTES, Pack, PackError};

use super::{Failure, Outcome, check, say};

/// Write the compiled pack, for solo play
#[derive(clap::Args)]
pub(super) struct Build {
    /// The pack's folder
    dir: PathBuf,
    /// Where to write it. Only an earlier compiled pack is overwritten
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Build {
    pub fn run(self, registry: &Registry) -> Outcome {
        let (checked, path) = (check_dir(&self.dir, registry), &self.output);
        check::show(&self.dir, &checked.diagnostics);
        let pack = checked.pack.ok_or(Failure::Reported)?;
        write(&pack, path, registry)?;
        say_written(&pack, path);
        Ok(())
    }
}

/// Loads a compiled pack from its file.
pub(super) fn read(path: &Path, registry: &Registry) -> Result<Pack, Failure> {
    let file = path.metadata().map_err(|error| Failure::file(path, error))?;
    if !file.is_file() {
        return Err(Failure::file(path, "this is not a regular file"));
    } else if file.len() > MAX_PACK_BYTES as u64 {
        return Err(Failure::file(path, "it is too large to be a compiled pack"));
    }
    let bytes = fs::read(path).map_err(|error| Failure::file(path, error))?;
    Pack::load(&bytes, registry).map_err(|error| Failure::file(path, error))
}

/// Writes a pack where there is no file, or another compiled pack.
pub(super) fn write(pack: &Pack, path: &Path, registry: &Registry) -> Outcome {
    if is_something_else(path, registry).map_err(|error| Failure::file(path, error))? {
        return Err(Failure::file(path, "this is not a compiled pack, so it was left alone"));
    }
    replace(path, pack.bytes()).map_err(|error| Failure::file(path, error))
}

pub(super) fn say_written(pack: &Pack, path: &Path) {
    say(format_args!(
        "Wrote {}: {} bytes, hash {}",
        path.display(),
        pack.bytes().len(),
        pack.hash()
    ));
}

fn is_something_else(path: &Path, registry: &Registry) -> std::io::Result<bool> {
    if !path.is_file() {
        return path.try_exists();
    }
    let mut head = Vec::new();
    fs::File::open(path)?.take(16).read_to_end(&mut head)?;
    Ok(!head.is_empty()
        && Pack::load(&head, registry).is_err_and(|error| error == PackError::NotAPack))
}

/// A reader of `path` sees the old pack or the new one, and never a part of either.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let mut file = fs::File::create_new(&draft)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))
}
