//! Names this version of the baker by its source, so that it never takes another's bakes from the cache.

use std::hash::{DefaultHasher, Hash, Hasher};

fn main() -> std::io::Result<()> {
    let mut paths = vec!["Cargo.toml".into()];
    for entry in std::fs::read_dir("src")? {
        paths.push(entry?.path());
    }
    paths.sort();
    let mut hasher = DefaultHasher::new();
    for path in paths.iter().filter(|path| path.is_file()) {
        std::fs::read(path)?.hash(&mut hasher);
    }
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=Cargo.toml");
    println!("cargo::rustc-env=BAKER_SOURCE={:016x}", hasher.finish());
    Ok(())
}
