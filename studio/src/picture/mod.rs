//! The pictures in Edit: a body through a motion, and a level with what is placed in it.
//!
//! The page names declarations and never files, so it is sent only a model that the pack uses.

mod body;
mod handle;
mod level;
mod packed;
mod reach;

use std::collections::BTreeMap;
use std::sync::Arc;

use aggro_pack::Sources;
use aggro_sim::brain::Registry;
use aggro_sim::content::Content;

use crate::analysis::{Analysis, Compiled, Parsed};
use crate::error::{Answer, StudioError, because};

/// One revision of the files, and the last pack that compiled.
pub struct Subject {
    revision: u64,
    files: Sources,
    parsed: Arc<BTreeMap<String, Parsed>>,
    compiled: Arc<Compiled>,
    /// Whether the files have errors, so that the compiled pack is from an earlier revision.
    is_stale: bool,
    registry: Registry,
}

impl Subject {
    pub fn new(
        revision: u64,
        analysis: &Analysis,
        compiled: Option<Arc<Compiled>>,
        registry: &Registry,
    ) -> Answer<Subject> {
        let never = || because("the picture appears once the pack's errors are mended");
        Ok(Subject {
            revision,
            files: analysis.files.clone(),
            parsed: analysis.parsed.clone(),
            compiled: compiled.ok_or_else(never)?,
            is_stale: analysis.compiled.is_none(),
            registry: registry.clone(),
        })
    }

    /// The compiled pack at its default difficulty.
    fn content(&self) -> &Content {
        &self.compiled.pack.data().difficulties.rows()[0]
    }

    fn missing(&self, document: &str) -> StudioError {
        because(match self.is_stale {
            true => format!("the picture of {document} appears once the pack's errors are mended"),
            false => format!("the pack has no {document}"),
        })
    }
}
