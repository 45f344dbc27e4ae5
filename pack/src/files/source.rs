//! A pack's files, held in memory so that unsaved text can be checked too.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::limits::{MAX_FILE_BYTES, MAX_FILES, MAX_FOLDER_DEPTH, MAX_SOURCE_BYTES};
use crate::report::{Diagnostic, Diagnostics};

const EXTENSIONS: [&str; 7] = ["kdl", "csv", "tsv", "txt", "xls", "xlsx", "obj"];

/// The authored files of one pack, by their path within it, with `/` between folders.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    files: BTreeMap<String, Arc<[u8]>>,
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
    }

    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.files.get(path).map(|bytes| &**bytes)
    }

    /// Every file, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(path, bytes)| (path.as_str(), &**bytes))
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
            } else if EXTENSIONS.contains(&extension(&name).as_str()) {
                files.insert(inner, path);
            }
        }
    }
    Ok(files)
}

/// Reads a file, and adds its size to `total`.
fn read(path: &Path, total: &mut usize) -> Result<Vec<u8>, String> {
    // Opening a pipe would block for ever.
    if !path.is_file() {
        return Err("this is not a regular file".to_owned());
    }
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read this file: {error}"))?;
    *total += bytes.len();
    if bytes.len() > MAX_FILE_BYTES {
        return Err(format!("a file may be at most {} MiB", MAX_FILE_BYTES >> 20));
    }
    if *total > MAX_SOURCE_BYTES {
        return Err(format!("a pack's files may total at most {} MiB", MAX_SOURCE_BYTES >> 20));
    }
    Ok(bytes)
}
