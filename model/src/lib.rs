//! Reads the shapes, bones and clips of a glTF 2.0 file, in the file's own axes.
//!
//! It must not know about packs, and it opens no file: its caller hands it every buffer. Its results
//! have the same bits on every platform, since it uses only IEEE arithmetic and `libm`.
//!
//! It does not use the `gltf` crate, which panics on some damaged files and refuses some valid ones
//! for parts that are not needed here.

mod accessor;
mod buffers;
mod clip;
mod container;
mod document;
mod geometry;
pub mod limits;
pub mod math;
mod root;
mod skinned;
mod tree;

use std::sync::Arc;

pub use clip::Clip;
pub use geometry::Surface;
pub use root::{Carrier, Stance};
pub use skinned::{Flesh, Skinned, Vertex};
pub use tree::NodeId;

use buffers::Buffer;
use document::Document;
use tree::Tree;

/// Why a model cannot be used. It completes a sentence that begins with the file's name and a colon.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

type Result<T> = std::result::Result<T, Error>;

fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(Error(why.into()))
}

/// The row of one of the file's tables that another part of it refers to.
fn row<'a, T>(table: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    let count = table.len();
    table.get(index).ok_or_else(|| Error(format!("it uses {what} {index}, and has only {count}")))
}

pub struct Model {
    document: Document,
    buffers: Vec<Buffer>,
    tree: Tree,
}

impl Model {
    /// Reads a `.glb` or a `.gltf`. `beside` gives each file that the model names, by its path from
    /// the model's folder, or says why it cannot.
    pub fn read(
        file: &Arc<[u8]>,
        beside: impl FnMut(&str) -> std::result::Result<Arc<[u8]>, String>,
    ) -> Result<Model> {
        let (json, binary) = container::split(file)?;
        let document = Document::parse(json)?;
        let tree = Tree::new(&document)?;
        let binary = binary.map(|range| Buffer::within(file.clone(), range));
        let buffers = buffers::load(&document, binary, beside)?;
        clip::check_size(&document)?;
        Ok(Model { document, buffers, tree })
    }
}
