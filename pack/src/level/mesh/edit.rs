//! Changes to a mesh's edges that leave its surface as it is.

use std::collections::{BTreeSet, VecDeque};

use aggro_sim::level::{Bounds, Gate, GateId, Point};
use aggro_sim::math::{Len, Vec3};

use super::carve::Plane;
use super::{Face, Mesh, VertexPair, area, point_on, sorted};

/// A vertex this near to a line is on it.
pub(super) const ON_LINE: i64 = Len::mm(2).wide();
/// How far short of its wall a gate may end.
const GATE_SLACK: i64 = Len::mm(100).wide();
/// How far a gate's foot may be from the floor that it bars.
const GATE_STOREY: Len = Len::metres(1);
/// The tries at flipping edges out of a line's way, for each that it crosses. The rest are split.
const FLIPS: usize = 16;

#[derive(Clone, Copy)]
struct Line {
    from: Point,
    to: Point,
    length: i64,
}

impl Line {
    fn new(from: Point, to: Point) -> Line {
        Line { from, to, length: (to - from).length().max(1) }
    }

    fn holds(self, at: Point) -> bool {
        (at.nearest_on(self.from, self.to) - at).length() <= ON_LINE
    }

    fn crossing(self, mesh: &Mesh, side: VertexPair) -> Option<Point> {
        let [a, b] = side.map(|end| mesh.at(end));
        let [p, q] = [a, b].map(|at| (self.to - self.from).cross(at - self.from) / self.length);
        let is_across = p.min(q) < -ON_LINE && p.max(q) > ON_LINE;
        is_across.then(|| a + (b - a).scaled(p, p - q)).filter(|at| self.holds(*at))
    }
}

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
            self.marks.extend([([a, vertex], mark.clone()), ([b, vertex], mark)]);
        }
        Some(vertex)
    }

    /// The sides that a line may cross or run along, where it passes over floor joined to `seeds`.
    fn touched(&self, seeds: &[usize], line: Line) -> Vec<VertexPair> {
        let faces = self.spread(seeds, |side, _| {
            line.crossing(self, side).is_some() || side.iter().any(|end| line.holds(self.at(*end)))
        });
        let mut sides: Vec<_> =
            faces.iter().flat_map(|face| self.faces[*face].sides().map(sorted)).collect();
        sides.sort_unstable();
        sides.dedup();
        sides
    }

    /// Makes edges run along a line, over the floor in `reach`, and gives them. On flat floor it flips
    /// edges out of the way, since each vertex that a cut adds would add edges for the next cut to split.
    pub(super) fn lay(&mut self, reach: &Bounds, from: Point, to: Point) -> Vec<VertexPair> {
        let (seeds, line) = (self.near(reach), Line::new(from, to));
        let mut crossed = VecDeque::new();
        for side in self.touched(&seeds, line) {
            match line.crossing(self, side) {
                Some(_) if self.is_loose(side) => crossed.push_back(side),
                Some(at) => _ = self.split(side, at),
                None => {}
            }
        }
        for _ in 0..crossed.len() * FLIPS {
            let Some(side) = crossed.pop_front() else { break };
            let side = self.flip(side).unwrap_or(side);
            crossed.extend(line.crossing(self, side).map(|_| side));
        }
        let seeds = self.near(reach);
        self.cut(&seeds, from, to)
    }

    /// Splits the edges that a line crosses, wherever it passes over floor joined to `seeds`, and gives
    /// those that then run along it.
    pub(super) fn cut(&mut self, seeds: &[usize], from: Point, to: Point) -> Vec<VertexPair> {
        let line = Line::new(from, to);
        let (mut sides, first_new) = (self.touched(seeds, line), self.faces.len());
        for &side in &sides {
            line.crossing(self, side).and_then(|at| self.split(side, at));
        }
        // Every edge that a split made is a side of a face that it added.
        sides.extend(self.faces[first_new..].iter().flat_map(|face| face.sides().map(sorted)));
        sides.retain(|&[a, b]| {
            line.holds(self.at(a))
                && line.holds(self.at(b))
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
        let mut barred = self.lay(&reach, from - more, to + more);
        barred.retain(|ends| self.positions(*ends).into_iter().all(is_at_foot));
        for ends in &barred {
            self.marks.entry(*ends).or_default().gates.push(id);
        }
        let (around, mut ends) = (self.near(&reach), barred.concat());
        let walled: BTreeSet<usize> = self.walls_of(&around).flatten().collect();
        ends.sort_unstable();
        let is_held = |same: &[usize]| same.len() > 1 || walled.contains(&same[0]);
        (!ends.is_empty()).then(|| ends.chunk_by(|a, b| a == b).all(is_held))
    }

    /// Flips the edges within flat floor until it is Delaunay, which leaves the fewest slivers.
    pub(super) fn relax(&mut self) {
        let mut pending: Vec<VertexPair> = self.faces.iter().flat_map(Face::sides).collect();
        while let Some([a, b]) = pending.pop() {
            if let Some((_, [c, d])) = self.quad([a, b])
                && self.is_in_circle([a, b, c], d)
                && self.flip([a, b]).is_some()
            {
                pending.extend([[a, d], [d, b], [b, c], [c, a]]);
            }
        }
    }

    /// The faces on the left and the right of an edge, and the apex of each.
    fn quad(&self, [a, b]: VertexPair) -> Option<([usize; 2], VertexPair)> {
        let faces = [self.beyond([b, a])?, self.beyond([a, b])?];
        Some((faces, faces.map(|face| self.faces[face].apex([a, b]))))
    }

    /// Whether an edge lies within flat floor, and need not be kept.
    fn is_loose(&self, [a, b]: VertexPair) -> bool {
        let Some((_, [c, d])) = self.quad([a, b]) else { return false };
        let halves = [([a, b, c], d), ([b, a, d], c)];
        let larger = halves.into_iter().max_by_key(|(own, _)| area(self.positions(*own)));
        larger
            .is_some_and(|(own, other)| Plane::of(self.positions(own)).holds(self.vertices[other]))
            && !self.marks.contains_key(&sorted([a, b]))
    }

    /// Replaces a loose edge with the other diagonal of its two faces, and gives that.
    fn flip(&mut self, [a, b]: VertexPair) -> Option<VertexPair> {
        let (faces, [c, d]) = self.quad([a, b]).filter(|_| self.is_loose([a, b]))?;
        let flipped = [[a, d, c], [d, b, c]];
        if self.beyond([c, d]).or(self.beyond([d, c])).is_some()
            || flipped.iter().any(|corners| area(self.positions(*corners)) <= 0)
        {
            return None;
        }
        for (face, corners) in faces.into_iter().zip(flipped) {
            self.set(face, Face { corners, ..self.faces[face] });
        }
        Some([c, d])
    }

    fn is_in_circle(&self, corners: [usize; 3], vertex: usize) -> bool {
        let [a, b, c] = corners.map(|corner| self.at(corner) - self.at(vertex));
        let term = |p: Point, q: Point, r: Point| i128::from(p.squared()) * i128::from(q.cross(r));
        term(a, b, c) + term(b, c, a) + term(c, a, b) > 0
    }
}
