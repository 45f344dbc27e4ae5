//! Changes to a mesh's edges that leave its surface as it is.

use aggro_sim::level::{Bounds, Gate, GateId, Point};
use aggro_sim::math::{Len, Vec3};

use super::carve::Plane;
use super::{Face, Mesh, VertexPair, area, point_on, sorted};

/// A vertex this near to a line is on it.
const ON_LINE: i64 = Len::mm(2).wide();
/// How far short of its wall a gate may end.
const GATE_SLACK: i64 = Len::mm(100).wide();
/// How far a gate's foot may be from the floor that it bars.
const GATE_STOREY: Len = Len::metres(1);

impl Mesh {
    /// Puts a vertex on an edge, unless that would turn a face over.
    pub(super) fn split(&mut self, [a, b]: VertexPair, near: Point) -> Option<usize> {
        let (at, vertex) =
            (point_on(self.vertices[a], self.vertices[b], near), self.vertices.len());
        let sides =
            [[a, b], [b, a]].into_iter().filter_map(|side| Some((side, *self.owners.get(&side)?)));
        let sides: Vec<_> =
            sides.map(|(side, face)| (side, face, self.faces[face].apex(side))).collect();
        let is_sound = |&([from, to], _, apex): &(VertexPair, usize, usize)| {
            let [from, to, apex] = self.positions([from, to, apex]);
            area([from, at, apex]) > 0 && area([at, to, apex]) > 0
        };
        if sides.is_empty() || !sides.iter().all(is_sound) {
            return None;
        }
        self.vertices.push(at);
        for ([from, to], face, apex) in sides {
            let origin = self.faces[face].origin;
            self.set(face, Face { corners: [from, vertex, apex], origin });
            self.set(self.faces.len(), Face { corners: [vertex, to, apex], origin });
        }
        if let Some(mark) = self.marks.remove(&sorted([a, b])) {
            self.marks.extend([([a, vertex], mark), ([b, vertex], mark)]);
        }
        Some(vertex)
    }

    /// Makes edges run along a line, wherever it passes over floor joined to `seeds`, and gives them.
    pub(super) fn cut(&mut self, seeds: &[usize], from: Point, to: Point) -> Vec<VertexPair> {
        let (line, length) = (to - from, (to - from).length().max(1));
        let aside = |at: Point| line.cross(at - from) / length;
        let is_on = |at: Point| (at.nearest_on(from, to) - at).length() <= ON_LINE;
        let crossing = |mesh: &Mesh, side: VertexPair| {
            let [a, b] = side.map(|end| mesh.at(end));
            let at = a + (b - a).scaled(aside(a), aside(a) - aside(b));
            let is_across = aside(a).min(aside(b)) < -ON_LINE && aside(a).max(aside(b)) > ON_LINE;
            (is_across && is_on(at)).then_some(at)
        };
        let touched = |mesh: &Mesh| {
            let faces = mesh.spread(seeds, |side, _| {
                crossing(mesh, side).is_some() || side.iter().any(|end| is_on(mesh.at(*end)))
            });
            let mut sides: Vec<_> =
                faces.iter().flat_map(|face| mesh.faces[*face].sides().map(sorted)).collect();
            sides.sort_unstable();
            sides.dedup();
            sides
        };
        let (mut sides, first_new) = (touched(self), self.faces.len());
        for &side in &sides {
            crossing(self, side).and_then(|at| self.split(side, at));
        }
        // Every edge that a split made is a side of a face that it added.
        sides.extend(self.faces[first_new..].iter().flat_map(|face| face.sides().map(sorted)));
        sides.retain(|&[a, b]| {
            is_on(self.at(a))
                && is_on(self.at(b))
                && self.beyond([a, b]).and(self.beyond([b, a])).is_some()
        });
        sides.sort_unstable();
        sides.dedup();
        sides
    }

    /// Bars the edges under a gate. `None` if there are none; otherwise whether they reach from
    /// wall to wall.
    pub fn bar(&mut self, id: GateId, gate: &Gate) -> Option<bool> {
        let (from, to) = (Point::from(gate.from), Point::from(gate.to));
        let more = (to - from).scaled(GATE_SLACK, (to - from).length());
        let is_at_foot =
            |at: Vec3| (point_on(gate.from, gate.to, at.into()).y - at.y).abs() <= GATE_STOREY;
        let reach = Bounds::around([gate.from, gate.to]).grown(GATE_STOREY.wide());
        let is_near = |face: &usize| {
            Bounds::around(self.positions(self.faces[*face].corners)).overlaps(&reach)
        };
        let seeds: Vec<_> = (0..self.faces.len()).filter(is_near).collect();
        let mut barred = self.cut(&seeds, from - more, to + more);
        barred.retain(|ends| self.positions(*ends).into_iter().all(is_at_foot));
        for ends in &barred {
            self.marks.entry(*ends).or_default().gates |= 1 << id.0;
        }
        let (walled, ends) = (self.walled(), barred.concat());
        let is_held =
            |end: &usize| walled[*end] || ends.iter().filter(|other| *other == end).count() > 1;
        (!ends.is_empty()).then(|| ends.iter().all(is_held))
    }

    /// Flips the edges within flat floor until it is Delaunay, which leaves the fewest slivers.
    pub(super) fn relax(&mut self) {
        let mut pending: Vec<VertexPair> = self.faces.iter().flat_map(Face::sides).collect();
        while let Some([a, b]) = pending.pop() {
            let (Some(left), Some(right)) = (self.beyond([b, a]), self.beyond([a, b])) else {
                continue;
            };
            let [c, d] = [left, right].map(|face| self.faces[face].apex([a, b]));
            let flipped = [[a, d, c], [d, b, c]];
            if !self.is_in_circle([a, b, c], d)
                || self.marks.contains_key(&sorted([a, b]))
                || self.beyond([c, d]).or(self.beyond([d, c])).is_some()
                || flipped.iter().any(|corners| area(self.positions(*corners)) <= 0)
            {
                continue;
            }
            let larger = [([a, b, c], d), ([b, a, d], c)]
                .into_iter()
                .max_by_key(|(own, _)| area(self.positions(*own)));
            if larger.is_some_and(|(own, other)| {
                Plane::of(self.positions(own)).holds(self.vertices[other])
            }) {
                for (face, corners) in [left, right].into_iter().zip(flipped) {
                    self.set(face, Face { corners, ..self.faces[face] });
                }
                pending.extend([[a, d], [d, b], [b, c], [c, a]]);
            }
        }
    }

    fn is_in_circle(&self, corners: [usize; 3], vertex: usize) -> bool {
        let [a, b, c] = corners.map(|corner| self.at(corner) - self.at(vertex));
        let term = |p: Point, q: Point, r: Point| i128::from(p.squared()) * i128::from(q.cross(r));
        term(a, b, c) + term(b, c, a) + term(c, a, b) > 0
    }
}
