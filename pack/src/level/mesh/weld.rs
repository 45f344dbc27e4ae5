//! Joins loose triangles where their corners and edges meet.

use std::collections::BTreeMap;

use aggro_sim::level::{Bounds, Point, Tree};
use aggro_sim::math::{Len, Vec3};
use rustc_hash::FxHashMap;

use super::{Face, Mesh, Origin, VertexPair, area};

/// Rounds of joining corners to the middles of edges. Each splits a face at most once.
const MAX_ROUNDS: usize = 64;

/// How far apart two points may be, and still be one.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub aside: Len,
    pub up: Len,
}

impl Tolerance {
    pub fn joins(self, a: Vec3, b: Vec3) -> bool {
        a.flat().within(b.flat(), self.aside) && (a.y - b.y).abs() <= self.up
    }
}

/// The mesh, in an order that depends only on its shape, and the faces that could not join it
/// because another lies on the same side of one of their edges.
pub fn weld(triangles: &[([Vec3; 3], Origin)], tolerance: Tolerance) -> (Mesh, Vec<Face>) {
    let key = |at: Vec3| (at.x, at.z, at.y);
    let mut indices: BTreeMap<_, _> =
        triangles.iter().flat_map(|(corners, _)| corners.map(|at| (key(at), 0))).collect();
    let mut vertices = Vec::new();
    let mut cells = FxHashMap::<[i64; 3], Vec<usize>>::default();
    let (wide, high) = (tolerance.aside.wide().max(1), tolerance.up.wide().max(1));
    for (&(x, z, y), index) in &mut indices {
        let at = Vec3::new(x, y, z);
        let cell = [x.wide() / wide, y.wide() / high, z.wide() / wide];
        // Points come in order of x, so there is nothing yet in the cells beyond.
        let around =
            (0..18).map(|n| [cell[0] - n / 9, cell[1] + n / 3 % 3 - 1, cell[2] + n % 3 - 1]);
        let near = around.filter_map(|cell| cells.get(&cell)).flatten().copied();
        *index =
            near.filter(|known| tolerance.joins(vertices[*known], at)).min().unwrap_or_else(|| {
                cells.entry(cell).or_default().push(vertices.len());
                vertices.push(at);
                vertices.len() - 1
            });
    }
    let face = |&(corners, origin): &([Vec3; 3], Origin)| Face {
        corners: corners.map(|at| indices[&key(at)]),
        origin,
    };
    let mut mesh = Mesh { vertices, ..Mesh::default() };
    let mut clashes = mesh.rebuild(triangles.iter().map(face).collect(), tolerance);
    for _ in 0..MAX_ROUNDS {
        let Some(faces) = mesh.split_at_junctions(tolerance) else { break };
        clashes.extend(mesh.rebuild(faces, tolerance));
    }
    (mesh, clashes)
}

impl Mesh {
    /// Replaces the faces, dropping those that welding has flattened. Gives those that clash.
    fn rebuild(&mut self, mut faces: Vec<Face>, tolerance: Tolerance) -> Vec<Face> {
        faces.retain(|face| area(self.positions(face.corners)) > 0);
        for Face { corners, .. } in &mut faces {
            let first = (0..3).min_by_key(|at| corners[*at]).unwrap_or(0);
            corners.rotate_left(first);
        }
        // The larger of two that clash is kept.
        faces.sort_by_cached_key(|face| (-area(self.positions(face.corners)), face.corners));
        faces.dedup_by_key(|face| face.corners);
        (self.faces, self.owners) = Default::default();
        self.owners.reserve(faces.len() * 3);
        let mut clashes = Vec::new();
        for face in faces {
            if face.sides().iter().all(|side| !self.owners.contains_key(side)) {
                self.set(self.faces.len(), face);
            } else if !self.is_sliver(&face, tolerance) {
                clashes.push(face);
            }
        }
        clashes
    }

    fn is_sliver(&self, face: &Face, tolerance: Tolerance) -> bool {
        let longest =
            face.sides().map(|[a, b]| (self.at(b) - self.at(a)).length()).into_iter().max();
        area(self.positions(face.corners)) <= longest.unwrap_or(0) * tolerance.aside.wide() * 2
    }

    /// The faces, with walls split at the corners of other walls that touch them, if any do.
    fn split_at_junctions(&self, tolerance: Tolerance) -> Option<Vec<Face>> {
        let walled = self.walled();
        let corners: Vec<usize> = (0..walled.len()).filter(|vertex| walled[*vertex]).collect();
        let tree = Tree::new(&corners.iter().map(|at| [self.vertices[*at]; 3]).collect::<Vec<_>>());
        let touching = |side: VertexPair| {
            let [a, b] = self.positions(side);
            let reach = Bounds::around([a, b]).grown(tolerance.aside.max(tolerance.up).wide());
            let mut found = Vec::new();
            tree.visit(
                |bounds| bounds.overlaps(&reach),
                |index| {
                    let (vertex, at) = (corners[index], self.vertices[corners[index]]);
                    let on = point_on(a, b, at.into());
                    let is_between =
                        [a, b].iter().all(|end| !end.flat().within(on.flat(), tolerance.aside / 2));
                    if is_between && tolerance.joins(on, at) {
                        found.push((a.distance(on), vertex));
                    }
                },
            );
            found.sort_unstable();
            found.into_iter().map(|(_, vertex)| vertex)
        };
        let (mut faces, mut is_changed) = (Vec::new(), false);
        for face in &self.faces {
            let walls = face.sides().into_iter().filter(|side| self.beyond(*side).is_none());
            let mut cuts = walls.map(|side| (side, touching(side).collect::<Vec<_>>()));
            let Some((side, cuts)) = cuts.find(|(_, cuts)| !cuts.is_empty()) else {
                faces.push(*face);
                continue;
            };
            // A face whose own apex touches its wall is a sliver, and vanishes here.
            let chain = [&side[..1], &cuts, &side[1..]].concat();
            let fan = chain.windows(2).map(|pair| [pair[0], pair[1], face.apex(side)]);
            faces.extend(fan.map(|corners| Face { corners, ..*face }));
            is_changed = true;
        }
        is_changed.then_some(faces)
    }
}

/// The point of the edge `a`..`b` that is nearest to `at` as seen from above, at the edge's height.
pub fn point_on(a: Vec3, b: Vec3, at: Point) -> Vec3 {
    let (from, to) = (Point::from(a), Point::from(b));
    let on = at.nearest_on(from, to);
    on.at_height(a.y + (b.y - a.y).scaled((on - from).length() as i32, (to - from).length() as i32))
}
