//! `aggro build`.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use aggro_pack::check_dir;
use aggro_sim::brain::Registry;
use aggro_sim::pack::{Pack, PackError};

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
        if is_something_else(path, registry).map_err(|error| Failure::file(path, error))? {
            return Err(Failure::file(path, "this is not a compiled pack, so it was left alone"));
        }
        replace(path, pack.bytes()).map_err(|error| Failure::file(path, error))?;
        say(format_args!(
            "Wrote {}: {} bytes, hash {}",
            path.display(),
            pack.bytes().len(),
            pack.hash()
        ));
        Ok(())
    }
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
