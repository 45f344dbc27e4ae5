//! One module for each side of Aggro that reads what others wrote. Each has `run`, which must not
//! panic, hang or exhaust memory on any input, and `seeds`, which makes inputs that get deep.

pub mod authored;
pub mod client;
mod pair;
mod records;
pub mod server;
pub mod stored;

use std::path::Path;

/// Writes a target's seeds into its corpus, so that they always suit today's formats.
pub fn sow(target: &str, seeds: fn() -> Vec<Vec<u8>>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    std::fs::create_dir_all(&corpus).expect("the corpus can be made");
    for (index, seed) in seeds().iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{index}")), seed).expect("a seed can be written");
    }
}
