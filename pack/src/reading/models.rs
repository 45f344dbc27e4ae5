//! Opens the glTF files that a pack names, each once in a check.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use aggro_model::{Clip, Model};

use super::Cx;
use crate::files::{Sources, extension, text};
use crate::report::Problem;
use crate::syntax::Value;

const OUTSIDE: &str = "and a model cannot refer to a file outside the pack";

#[derive(Default)]
pub struct Models {
    files: Memo<String, Model>,
    /// By their model's path, and their place in it.
    clips: Memo<(String, usize), Clip>,
}

type Memo<K, T> = RefCell<BTreeMap<K, Result<Rc<T>, String>>>;

impl Models {
    pub fn clip(&self, path: &str, model: &Model, index: usize) -> Result<Rc<Clip>, String> {
        let read = || model.clip(index).map(Rc::new).map_err(|why| format!("`{path}`: {why}"));
        self.clips.borrow_mut().entry((path.to_owned(), index)).or_insert_with(read).clone()
    }
}

impl Cx<'_> {
    /// The path and the contents of the model that `name` gives. A fault is reported at `name`.
    pub fn model(&self, name: &Value) -> Option<(String, Rc<Model>)> {
        let path = self.path(name)?;
        if !matches!(extension(&path).as_str(), "glb" | "gltf") {
            let hint = "a model is a .glb or a .gltf file";
            self.error(name.span, Problem::new(format!("`{path}` is not a model"), hint));
            return None;
        }
        let mut models = self.models.files.borrow_mut();
        let model =
            models.entry(path.clone()).or_insert_with(|| open(self.sources, &path).map(Rc::new));
        let model = model.clone().map_err(|why| self.error(name.span, format!("`{path}`: {why}")));
        Some((path, model.ok()?))
    }
}

/// Reads a model that is among `sources`, with its buffers.
pub fn open(sources: &Sources, path: &str) -> Result<Model, String> {
    let file = sources.load(path).ok_or("there is no such file")??;
    Model::read(file, |uri| buffer(sources, path, uri)).map_err(|why| why.to_string())
}

/// The file that the model at `model` calls `uri`.
fn buffer(sources: &Sources, model: &str, uri: &str) -> Result<Arc<[u8]>, String> {
    if uri.starts_with(['/', '\\']) || uri.contains(':') {
        return Err(OUTSIDE.to_owned());
    }
    let mut parts: Vec<_> = model.split('/').collect();
    parts.pop();
    let mut shared = parts.len();
    for part in uri.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        match part {
            ".." => _ = parts.pop().ok_or(OUTSIDE)?,
            _ => parts.push(part),
        }
        shared = shared.min(parts.len());
    }
    let path = parts.join("/");
    let found = sources.find(&path).or_else(|| sources.find(&text::folded(path.clone())));
    let path = found.ok_or("which is not in the pack; a buffer is a .bin file beside its model")?;
    // The pack's author may link in a folder of models, but a model may not lead on from there.
    if let Some((model_file, file)) = sources.on_disk(model).zip(sources.on_disk(path)) {
        let folder = model_file.ancestors().nth(model.split('/').count() - shared);
        let folders = [folder.and_then(|it| it.join(".").canonicalize().ok()), {
            model_file.canonicalize().ok().and_then(|it| Some(it.parent()?.to_owned()))
        }];
        let real = file.canonicalize().map_err(|error| format!("which cannot be read: {error}"))?;
        if !folders.iter().flatten().any(|folder| real.starts_with(folder)) {
            return Err(format!("which is a link, {OUTSIDE}"));
        }
    }
    let bytes = sources.load(path).ok_or(OUTSIDE)?;
    bytes.cloned().map_err(|why| format!("but {why}"))
}
