//! The pack's folder on disk. Nothing outside it is read or written, wherever a link points.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use aggro_pack::{Diagnostics, Sources, outline};
use tempfile::NamedTempFile;

use crate::error::{Answer, StudioError, refuse};

pub struct Folder {
    /// The pack's folder, with every link resolved.
    root: PathBuf,
}

/// The files as they stood at one look.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Listing {
    /// Each file's path in the pack and on disk, its size, and when it was changed.
    inside: Vec<(String, PathBuf, u64, Option<SystemTime>)>,
    /// Links that lead out of the pack.
    pub outside: Vec<String>,
}

/// A file to write, and what it must still hold for that to be safe.
pub struct Replacement<'a> {
    pub path: &'a str,
    pub expected: Option<&'a [u8]>,
    pub bytes: &'a [u8],
}

fn plainly(diagnostics: Diagnostics) -> StudioError {
    let each = diagnostics.all().iter().map(|found| format!("{}: {}", found.file, found.message));
    StudioError(each.collect::<Vec<_>>().join("; "))
}

impl Listing {
    pub fn read(&self) -> Answer<Sources> {
        outline::read(self.inside.iter().map(|file| (&*file.0, &*file.1))).map_err(plainly)
    }
}

impl Folder {
    pub fn open(dir: &Path) -> Answer<Folder> {
        match dir.canonicalize() {
            Ok(root) if root.is_dir() => Ok(Folder { root }),
            Ok(_) => refuse(format!("{} is a file; give the pack's folder", dir.display())),
            Err(error) => refuse(format!("cannot open {}: {error}", dir.display())),
        }
    }

    pub fn name(&self) -> String {
        self.root.file_name().unwrap_or(self.root.as_os_str()).to_string_lossy().into_owned()
    }

    pub fn list(&self) -> Answer<Listing> {
        let mut listing = Listing::default();
        for (inner, path) in outline::files(&self.root).map_err(plainly)? {
            let real = path.canonicalize().ok().filter(|real| real.starts_with(&self.root));
            match real.and_then(|real| Some((real.metadata().ok()?, real))) {
                Some((data, real)) => {
                    listing.inside.push((inner, real, data.len(), data.modified().ok()));
                }
                None => listing.outside.push(inner),
            }
        }
        Ok(listing)
    }

    /// Replaces each file in one step, so that a reader sees all of the old or all of the new.
    /// None is replaced unless all are ready and all hold what was expected. `done` hears of each.
    pub fn save(&self, writes: &[Replacement], mut done: impl FnMut(&Replacement)) -> Answer<()> {
        let failed = |write: &Replacement, error| {
            StudioError(format!("cannot save {}: {error}", write.path))
        };
        let stage = |write| self.stage(write).map_err(|error| failed(write, error));
        let staged = writes.iter().map(stage).collect::<Answer<Vec<_>>>()?;
        // The files are compared after the slow work, to leave another writer the least time to
        // slip in.
        for (write, (target, _)) in writes.iter().zip(&staged) {
            let held = match fs::read(target) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => None,
                read => Some(read.map_err(|error| failed(write, error))?),
            };
            if held.as_deref() != write.expected {
                return refuse(format!("{} has changed on disk, so nothing was saved", write.path));
            }
        }
        for (write, (target, file)) in writes.iter().zip(staged) {
            let placed = match write.expected {
                Some(_) => file.persist(&target),
                None => file.persist_noclobber(&target),
            };
            placed.map_err(|error| failed(write, error.error))?;
            // Not every system can flush a folder, and the file is in place either way.
            _ = fs::File::open(target.parent().unwrap_or(&self.root)).and_then(|it| it.sync_all());
            done(write);
        }
        Ok(())
    }

    /// Writes `bytes` beside `path` under a name that is free and that no pack reads.
    pub fn set_aside(&self, path: &str, bytes: &[u8]) -> Answer<String> {
        let mut names = (1..1000).map(|number| format!("{path}.mine-{number}"));
        let Some(name) = names.find(|name| self.root.join(name).symlink_metadata().is_err()) else {
            return refuse(format!("there are too many copies of {path}; delete some"));
        };
        self.save(&[Replacement { path: &name, expected: None, bytes }], |_| ())?;
        Ok(name)
    }

    /// Where a file really is, and its new bytes in a hidden file beside it.
    fn stage(&self, write: &Replacement) -> io::Result<(PathBuf, NamedTempFile)> {
        let target = self.resolve(write.path)?;
        let mut file = tempfile::Builder::new()
            .prefix(".aggro-")
            .make_in(target.parent().unwrap_or(&self.root), |path| fs::File::create_new(path))?;
        if let Ok(old) = target.metadata() {
            if old.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(write.bytes)?;
        file.as_file().sync_all()?;
        Ok((target, file))
    }

    /// Follows `path` a part at a time, making any folder that is missing.
    fn resolve(&self, path: &str) -> io::Result<PathBuf> {
        let (mut real, mut parts) = (self.root.clone(), path.split('/').peekable());
        while let Some(part) = parts.next() {
            real.push(part);
            match real.symlink_metadata() {
                Ok(_) => real = real.canonicalize()?,
                Err(_) if parts.peek().is_some() && real.starts_with(&self.root) => {
                    fs::create_dir(&real)?;
                }
                Err(_) => {}
            }
            if !real.starts_with(&self.root) {
                return Err(io::Error::other("it leads outside the pack"));
            }
        }
        Ok(real)
    }
}
