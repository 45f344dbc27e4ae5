//! Reads and writes the small files that hold secrets.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::error::StartError;

/// The largest certificate, key or token file, in bytes.
const MAX_FILE: u64 = 64 << 10;

/// Gives 256 random bits, in hexadecimal.
pub(super) fn secret() -> String {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("TLS cannot work either without the system's randomness");
    blake3::Hash::from(bytes).to_string()
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>, StartError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| StartError::file(path, error))?;
    if bytes.len() as u64 > MAX_FILE {
        return Err(StartError::file(path, format!("it is over {MAX_FILE} bytes")));
    }
    // Editors on Windows add a byte order mark.
    Ok(bytes.strip_prefix(b"\xef\xbb\xbf").map(<[u8]>::to_vec).unwrap_or(bytes))
}

/// Writes a file atomically, and fails if it exists. Only its owner can read it, unless
/// `is_public`. On Windows it has the permissions of its folder.
#[cfg_attr(not(unix), allow(unused_variables))]
pub(super) fn write_new(path: &Path, text: &str, is_public: bool) -> Result<(), StartError> {
    let write = || {
        let dir = path.parent().filter(|dir| dir != &"").unwrap_or(Path::new("."));
        fs::create_dir_all(dir)?;
        let mut file = tempfile::NamedTempFile::new_in(dir)?;
        file.write_all(text.as_bytes())?;
        #[cfg(unix)]
        if is_public {
            file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
        }
        file.as_file().sync_all()?;
        file.persist_noclobber(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| StartError::file(path, format!("cannot write it: {error}")))
}
