//! A pack's files, held in memory so that unsaved text can be checked too.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::asset::{self, Asset};
use crate::limits::{
    MAX_ALL_ASSET_BYTES, MAX_FILE_BYTES, MAX_FILES, MAX_FOLDER_DEPTH, MAX_SOURCE_BYTES,
};
use crate::report::{Diagnostic, Diagnostics};

const EXTENSIONS: [&str; 7] = ["kdl", "csv", "tsv", "txt", "xls", "xlsx", "obj"];

/// The authored files of one pack, by their path within it, with `/` between folders.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    files: BTreeMap<String, Arc<[u8]>>,
    /// Models and the like that are still on disk.
    assets: BTreeMap<String, Arc<Asset>>,
}

impl Sources {
    /// Reads the files under `dir` that a pack can use. Hidden files, and the lock files of
    /// spreadsheets, are left out.
    pub fn read_dir(dir: &Path) -> Result<Sources, Diagnostics> {
        Sources::read_files(list(dir)?.iter().map(|(inner, path)| (&**inner, &**path)))
    }

    /// Reads files, each given by its path within the pack and on disk, within a pack's limits.
    pub(crate) fn read_files<'a>(
        files: impl IntoIterator<Item = (&'a str, &'a Path)>,
    ) -> Result<Sources, Diagnostics> {
        let (mut sources, mut total) = (Sources::default(), 0);
        for (inner, path) in files {
            if asset::is_asset(inner) {
                sources.assets.insert(inner.to_owned(), Asset::at(path).into());
                continue;
            }
            let bytes = read(path, &mut total);
            sources.insert(inner, bytes.map_err(|why| Diagnostic::about_file(inner, why))?);
        }
        Ok(sources)
    }

    pub(crate) fn included(dir: &include_dir::Dir) -> Sources {
        let mut sources = Sources::default();
        for file in dir.files() {
            sources.insert(&file.path().to_string_lossy(), file.contents());
        }
        sources.files.extend(dir.dirs().flat_map(|inner| Sources::included(inner).files));
        sources
    }

    /// Adds a file, or replaces it.
    pub fn insert(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.files.insert(path.replace('\\', "/"), bytes.as_ref().into());
    }

    pub fn with(mut self, path: &str, bytes: impl AsRef<[u8]>) -> Sources {
        self.insert(path, bytes);
        self
    }

    pub fn remove(&mut self, path: &str) {
        self.files.remove(path);
        self.assets.remove(path);
    }

    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.files.get(path).map(|bytes| &**bytes)
    }

    /// Every file that is held in memory, in order of path. A folder's models are left on disk.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(path, bytes)| (path.as_str(), &**bytes))
    }

    /// The path of every file, in memory or on disk.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().chain(self.assets.keys()).map(String::as_str)
    }

    /// The path of the file that is written as `path`, however its accents are composed.
    pub(crate) fn find(&self, path: &str) -> Option<&str> {
        let exact = self.files.get_key_value(path).map(|it| it.0);
        let exact = exact.or_else(|| self.assets.get_key_value(path).map(|it| it.0));
        let is_it = |known: &&str| super::text::folded((*known).to_owned()) == path;
        exact.map(String::as_str).or_else(|| self.paths().find(is_it))
    }

    /// Takes the models of a later reading of the folder. Those that are unchanged are not read again.
    pub fn follow_assets(&mut self, later: &Sources) {
        let latest = |(path, asset): (&String, &Arc<Asset>)| {
            (
                path.clone(),
                self.assets.get(path).filter(|old| *old == asset).unwrap_or(asset).clone(),
            )
        };
        self.assets = later.assets.iter().map(latest).collect();
    }

    /// Any file's bytes, or why they cannot be read. `None` is no such file.
    pub(crate) fn load(&self, path: &str) -> Option<Result<&Arc<[u8]>, String>> {
        if let Some(bytes) = self.files.get(path) {
            return Some(Ok(bytes));
        }
        let asset = self.assets.get(path)?;
        let read =
            || self.assets.values().filter(|it| it.is_read()).map(|it| it.size()).sum::<u64>();
        if !asset.is_read() && read() > MAX_ALL_ASSET_BYTES {
            let limit = MAX_ALL_ASSET_BYTES >> 20;
            return Some(Err(format!("a pack's models may total at most {limit} MiB")));
        }
        Some(asset.bytes())
    }

    /// Where a file that was left on disk is.
    pub(crate) fn on_disk(&self, path: &str) -> Option<&Path> {
        self.assets.get(path).map(|asset| asset.path())
    }
}

/// A path's extension, in lower case.
pub fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or_else(String::new, |(_, end)| end.to_ascii_lowercase())
}

/// Each file under `dir` that a pack can use: its path within the pack, and on disk.
pub(crate) fn list(dir: &Path) -> Result<BTreeMap<String, PathBuf>, Diagnostic> {
    let (mut files, mut entries) = (BTreeMap::new(), 0);
    let mut folders = vec![(dir.to_owned(), String::new())];
    while let Some((folder, prefix)) = folders.pop() {
        let refuse = |message: String| Diagnostic::about_file(&folder.to_string_lossy(), message);
        let unreadable = |error| refuse(format!("cannot read this folder: {error}"));
        if prefix.matches('/').count() > MAX_FOLDER_DEPTH {
            return Err(refuse(format!("folders may nest at most {MAX_FOLDER_DEPTH} deep")));
        }
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with('.') || name.starts_with("~$") {
                continue;
            }
            entries += 1;
            if entries > MAX_FILES {
                return Err(refuse(format!("a pack may hold at most {MAX_FILES} files")));
            }
            let inner = format!("{prefix}{name}");
            if path.is_dir() {
                folders.push((path, inner + "/"));
            } else if EXTENSIONS.contains(&extension(&name).as_str()) || asset::is_asset(&name) {
                files.insert(inner, path);
            }
        }
    }
    Ok(files)
}

/// Reads a file, and adds its size to `total`.
fn read(path: &Path, total: &mut usize) -> Result<Vec<u8>, String> {
    let bytes = asset::read(path, MAX_FILE_BYTES)?;
    *total += bytes.len();
    if *total > MAX_SOURCE_BYTES {
        return Err(format!("a pack's files may total at most {} MiB", MAX_SOURCE_BYTES >> 20));
    }
    Ok(bytes)
}
