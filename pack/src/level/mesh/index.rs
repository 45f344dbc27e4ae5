//! Finds the faces in a box, while the mesh is being edited.

use std::collections::BTreeSet;

use aggro_sim::level::{Bounds, Tree};

use super::Mesh;

#[derive(Clone)]
pub(super) struct Index {
    tree: Tree,
    /// The faces that have been made or changed since the tree was.
    pub changed: BTreeSet<usize>,
}

impl Mesh {
    /// The faces whose boxes overlap `reach`, in order.
    pub(super) fn near(&mut self, reach: &Bounds) -> Vec<usize> {
        let is_fresh = |index: &Index| index.changed.len() < 256 + self.faces.len() / 32;
        let index = self.index.take().filter(is_fresh).unwrap_or_else(|| {
            let faces: Vec<_> = self.faces.iter().map(|it| self.positions(it.corners)).collect();
            Index { tree: Tree::new(&faces), changed: BTreeSet::new() }
        });
        let mut found: Vec<_> = index.changed.iter().copied().collect();
        index.tree.visit(|bounds| bounds.overlaps(reach), |face| found.push(face));
        self.index = Some(index);
        found.retain(|face| {
            Bounds::around(self.positions(self.faces[*face].corners)).overlaps(reach)
        });
        found.sort_unstable();
        found.dedup();
        found
    }
}
