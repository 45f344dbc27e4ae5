//! Turns authored faces into one navigation mesh.
//!
//! Faces are welded, merged into flat regions, cut by whatever stands on them, triangulated and
//! welded again. So the mesh depends on the shape of the floor, and not on how it was divided.

mod borders;
mod carve;
mod edit;
mod gaps;
mod index;
mod triangulate;
mod weld;

use std::collections::BTreeMap;

use aggro_sim::level::{GateId, LevelData, MAX_POLYGONS, Point};
use aggro_sim::math::{Len, Vec3};
pub use carve::{Cutter, Floor, carve};
use index::Index;
use rustc_hash::{FxHashMap, FxHashSet};
pub use triangulate::{Crossing, triangulate};
pub use weld::{Tolerance, point_on, weld};

use crate::report::Span;

/// Two vertices, by index.
type VertexPair = [usize; 2];

/// Where a piece of floor was written.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// Which of the level's floors the piece is part of.
    pub floor: usize,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Face {
    /// The corners turn left, so the face is on the left of each side.
    pub corners: [usize; 3],
    pub origin: Origin,
}

#[derive(Clone, Default)]
struct Mark {
    /// The gates over the edge, in order.
    gates: Vec<GateId>,
    gap: Option<Len>,
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vec3>,
    pub faces: Vec<Face>,
    /// The face on the left of each edge. It is only looked up, so its order does not matter.
    owners: FxHashMap<VertexPair, usize>,
    /// Edges that must be kept, lower index first.
    marks: BTreeMap<VertexPair, Mark>,
    index: Option<Index>,
}

/// Twice the area of a triangle as seen from above; positive if it turns left.
pub fn area([a, b, c]: [Vec3; 3]) -> i64 {
    (Point::from(b) - a.into()).cross(Point::from(c) - a.into())
}

fn sorted([a, b]: VertexPair) -> VertexPair {
    [a.min(b), a.max(b)]
}

impl Face {
    pub fn sides(&self) -> [VertexPair; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }

    /// The corner that is not on `side`.
    fn apex(&self, side: VertexPair) -> usize {
        self.corners.into_iter().find(|corner| !side.contains(corner)).unwrap_or(side[0])
    }
}

impl Mesh {
    fn at(&self, vertex: usize) -> Point {
        self.vertices[vertex].into()
    }

    pub fn positions<const N: usize>(&self, vertices: [usize; N]) -> [Vec3; N] {
        vertices.map(|vertex| self.vertices[vertex])
    }

    /// Whether the level will be refused, so that there is no use in cutting it further.
    pub fn is_too_large(&self) -> bool {
        self.faces.len() > MAX_POLYGONS
    }

    pub fn centre(&self, face: &Face) -> Vec3 {
        let [a, b, c] = self.positions(face.corners);
        (a + b + c).map(|axis| axis / 3)
    }

    /// The face across a side, unless that side is a wall.
    pub fn beyond(&self, [a, b]: VertexPair) -> Option<usize> {
        self.owners.get(&[b, a]).copied()
    }

    /// Each side at which the floor ends, with its face.
    pub fn walls(&self) -> impl Iterator<Item = (VertexPair, &Face)> {
        let sides = self.faces.iter().flat_map(|face| face.sides().map(|side| (side, face)));
        sides.filter(|(side, _)| self.beyond(*side).is_none())
    }

    /// Whether a wall touches each vertex.
    pub fn walled(&self) -> Vec<bool> {
        let mut walled = vec![false; self.vertices.len()];
        self.walls().flat_map(|(ends, _)| ends).for_each(|end| walled[end] = true);
        walled
    }

    /// The faces joined to `seeds` by sides that `crosses` allows, seeds first.
    pub fn spread(
        &self,
        seeds: &[usize],
        mut crosses: impl FnMut(VertexPair, usize) -> bool,
    ) -> Vec<usize> {
        let mut found = seeds.to_vec();
        let mut known: FxHashSet<usize> = seeds.iter().copied().collect();
        let mut next = 0;
        while let Some(&face) = found.get(next) {
            next += 1;
            for side in self.faces[face].sides() {
                if let Some(beyond) = self.beyond(side)
                    && !known.contains(&beyond)
                    && crosses(side, beyond)
                {
                    known.insert(beyond);
                    found.push(beyond);
                }
            }
        }
        found
    }

    /// Puts a face at `index`, which may be one past the last.
    fn set(&mut self, index: usize, face: Face) {
        if let Some(old) = self.faces.get_mut(index) {
            for side in std::mem::replace(old, face).sides() {
                if self.owners.get(&side) == Some(&index) {
                    self.owners.remove(&side);
                }
            }
        } else {
            self.faces.push(face);
        }
        self.owners.extend(face.sides().map(|side| (side, index)));
        if let Some(Index { changed, .. }) = &mut self.index {
            changed.insert(index);
        }
    }

    /// Stores the mesh, with the gates and gaps on its edges.
    pub fn store(&self, data: &mut LevelData) {
        let walled = self.walled();
        data.vertices.clone_from(&self.vertices);
        data.triangles = self.faces.iter().map(|face| face.corners.map(|at| at as u32)).collect();
        for (ends, mark) in &self.marks {
            let stored = ends.map(|end| end as u32);
            data.thresholds.extend(mark.gates.iter().map(|gate| (stored, *gate)));
            if let Some(gap) = mark.gap.filter(|_| !ends.iter().all(|end| walled[*end])) {
                data.narrows.push((stored, gap));
            }
        }
    }
}
