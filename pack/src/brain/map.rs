//! Where each compiled node was written.

use std::ops::Range;
use std::sync::Arc;

use aggro_sim::brain::{BrainId, NodeId};
use aggro_sim::id::{DifficultyId, Id};

use crate::report::{Reporter, Span};

/// Leads from a compiled node back to its source. A subtree's copies all lead to the one place.
#[derive(Clone, Debug, Default)]
pub struct BrainMap(Vec<Vec<Vec<Site>>>);

/// The word that begins a node, or the name of a brain, a state or a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The file's path, which is empty for the brain of an enemy that has none.
    pub file: Arc<str>,
    /// The line, counted from 1.
    pub line: u32,
    /// Bytes of the file's text, once decoded.
    pub range: Range<u32>,
}

impl Site {
    pub(crate) fn all(spans: impl IntoIterator<Item = Span>, report: &Reporter) -> Vec<Site> {
        let map = BrainMap::new(vec![vec![spans.into_iter().collect()]], report);
        map.0.into_iter().flatten().flatten().collect()
    }
}

impl BrainMap {
    /// Each node of one brain, in order of id.
    pub fn nodes(&self, difficulty: DifficultyId, brain: BrainId) -> &[Site] {
        let brains = self.0.get(difficulty.index());
        brains.and_then(|brains| brains.get(brain.index())).map_or(&[], Vec::as_slice)
    }

    pub fn site(&self, difficulty: DifficultyId, brain: BrainId, node: NodeId) -> Option<&Site> {
        self.nodes(difficulty, brain).get(node.index())
    }

    /// Makes the map from `spans`, which is indexed by difficulty, then brain, then node.
    pub(crate) fn new(spans: Vec<Vec<Vec<Span>>>, report: &Reporter) -> BrainMap {
        let site = |span: Span| {
            let source = report.source(span);
            Site {
                file: source.path.clone(),
                line: source.line_of(span.start),
                range: span.start..span.end,
            }
        };
        let brain = |nodes: Vec<Span>| nodes.into_iter().map(site).collect();
        BrainMap(spans.into_iter().map(|all| all.into_iter().map(brain).collect()).collect())
    }
}
