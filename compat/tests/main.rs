//! Holds today's build to what Aggro 0.1.0 promised, using only files that it left in `compat/`.
//! docs/compatibility.md says what each guard covers.

mod commands;
mod frozen;
mod header;
mod packs;
mod program;
mod recordings;
mod routes;
mod settings;
mod transcript;

use std::path::{Path, PathBuf};

/// A file or folder that the release left.
fn released(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("compat/0.1.0").join(path)
}

fn released_text(path: &str) -> String {
    std::fs::read_to_string(released(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn released_bytes(path: &str) -> Vec<u8> {
    std::fs::read(released(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}
