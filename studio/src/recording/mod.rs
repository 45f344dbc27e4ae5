//! The recordings that the studio was given, and the one that is open.

mod lanes;
mod open;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use aggro_room::record::EXTENSION;
use aggro_sim::brain::Registry;

use self::open::OpenRecording;
pub use self::open::Request;
use crate::error::{Answer, StudioError, refuse};

/// Recordings listed from one folder.
const MAX_LISTED: usize = 10_000;

pub struct Recordings {
    /// The files and folders that the studio was given, with every link resolved.
    given: Vec<PathBuf>,
    registry: Registry,
    open: Option<(String, OpenRecording)>,
}

impl Recordings {
    pub fn new(paths: &[PathBuf], registry: Registry) -> Answer<Recordings> {
        let resolve = |path: &PathBuf| {
            path.canonicalize()
                .map_err(|why| StudioError(format!("cannot open {}: {why}", path.display())))
        };
        Ok(Recordings {
            given: paths.iter().map(resolve).collect::<Answer<_>>()?,
            registry,
            open: None,
        })
    }

    /// The names of the recordings, with the one that was last written first.
    pub fn newest_first(&self) -> Vec<String> {
        let mut all = Vec::from_iter(self.list());
        all.sort_by_cached_key(|(_, path)| {
            Reverse(path.metadata().and_then(|it| it.modified()).ok())
        });
        all.into_iter().map(|(name, _)| name).collect()
    }

    /// The recordings by name. The page chooses among these, and never gives a path. A link in a
    /// folder is left out.
    fn list(&self) -> BTreeMap<String, PathBuf> {
        let mut all = BTreeMap::new();
        for given in &self.given {
            let entries = given.read_dir().into_iter().flatten().flatten();
            let files = entries.filter(|it| it.file_type().is_ok_and(|sort| sort.is_file()));
            let files =
                files.map(|it| it.path()).filter(|it| it.extension() == Some(EXTENSION.as_ref()));
            for path in files.take(MAX_LISTED).chain(given.is_file().then(|| given.clone())) {
                let short = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let is_taken = all.contains_key(&short);
                all.insert(if is_taken { path.display().to_string() } else { short }, path);
            }
        }
        all
    }

    /// Reads a recording afresh, since a server may still be adding to it.
    pub fn open(&mut self, name: &str) -> Answer<&mut OpenRecording> {
        let Some(path) = self.list().remove(name) else {
            return refuse(format!("the studio was given no recording called {name}"));
        };
        let tape = OpenRecording::read(path, self.registry.clone());
        let tape = tape.map_err(|why| StudioError(format!("{name}: {why}")))?;
        Ok(&mut self.open.insert((name.to_owned(), tape)).1)
    }

    pub fn tape(&mut self, name: &str) -> Answer<&mut OpenRecording> {
        if self.open.as_ref().is_none_or(|(open, _)| open != name) {
            return self.open(name);
        }
        self.open
            .as_mut()
            .map(|(_, tape)| tape)
            .ok_or_else(|| StudioError("no recording is open".into()))
    }
}
