//! Lays an edge across every gap between walls.
//!
//! A body can get from one place to another exactly when it need cross no gap narrower than
//! itself. Once each gap is an edge, a search tells that from the widths of edges alone.

use std::collections::BTreeMap;

use aggro_sim::level::Point;
use aggro_sim::math::Len;

use super::{Mesh, VertexPair};

/// Wider gaps are not looked for, so paths are exact for bodies up to half of this in radius.
const WIDEST: i64 = Len::metres(8).wide();
/// The least width up to which gaps are marked, when there is no room for them all.
const NARROWEST: i64 = Len::metres(1).wide();
/// Faces searched round one corner. Only a very fine mesh has more within reach.
const MAX_AROUND: usize = 1024;
/// A gap that ends this near to a vertex ends at it.
const SNAP: i64 = Len::mm(20).wide();
/// How far a third wall may reach into a gap's circle.
const GRAZE: i64 = Len::mm(3).wide();

/// The line from a corner to the nearest point of a wall, with nothing else in the circle between
/// them.
#[derive(Clone, Copy)]
struct Gap {
    corner: usize,
    to: Point,
}

impl Mesh {
    /// Marks the gaps. Each one splits a wall, and on uneven ground every edge that it crosses. If that
    /// would make more than `most` faces, it marks only those up to some width, and gives that width.
    pub fn mark_gaps(&mut self, most: usize) -> Option<Len> {
        self.index = None;
        self.relax();
        let (gaps, mut widest) = (self.gaps(), WIDEST);
        while widest >= NARROWEST {
            let mut marked = self.clone();
            if marked.lay_gaps(&gaps, widest, most) {
                *self = marked;
                return (widest < WIDEST).then_some(Len::from_raw(widest as i32));
            }
            widest /= 2;
        }
        Some(Len::ZERO)
    }

    /// Lays the gaps up to `widest`, and says whether the faces stayed within `most`.
    fn lay_gaps(
        &mut self,
        gaps: &BTreeMap<VertexPair, Vec<Gap>>,
        widest: i64,
        most: usize,
    ) -> bool {
        let (mut spans, most) = (Vec::new(), most.max(self.faces.len()));
        for (&[mut from, end], gaps) in gaps {
            let (start, mut gaps) = (self.at(from), gaps.clone());
            gaps.retain(|gap| (gap.to - self.at(gap.corner)).length() <= widest);
            gaps.sort_by_key(|gap| ((gap.to - start).squared(), gap.corner));
            for Gap { corner, to } in gaps {
                let near =
                    [from, end].into_iter().find(|own| (self.at(*own) - to).length() <= SNAP);
                if let Some(foot) = near.or_else(|| self.split([from, end], to)) {
                    spans.push([corner, foot]);
                    from = if foot == end { from } else { foot };
                }
            }
        }
        // Nearly every gap is a Delaunay edge, so this leaves few to cut.
        self.relax();
        let mut seeds = self.fans();
        for [corner, foot] in spans {
            if self.faces.len() > most {
                return false;
            }
            let (from, to) = (self.at(corner), self.at(foot));
            let width = Len::from_raw((to - from).length() as i32);
            // A split leaves the same index on a face that is still beside the corner's own.
            let around =
                self.spread(&seeds[corner], |_, face| self.faces[face].corners.contains(&corner));
            seeds[corner] = around;
            for ends in self.cut(&seeds[corner], from, to) {
                let gap = &mut self.marks.entry(ends).or_default().gap;
                *gap = Some(gap.map_or(width, |known| known.min(width)));
            }
        }
        self.faces.len() <= most
    }

    /// The faces round each vertex.
    fn fans(&self) -> Vec<Vec<usize>> {
        let mut fans = vec![Vec::new(); self.vertices.len()];
        for (index, face) in self.faces.iter().enumerate() {
            face.corners.iter().for_each(|corner| fans[*corner].push(index));
        }
        fans
    }

    /// Each gap, under the wall that it ends on.
    fn gaps(&self) -> BTreeMap<VertexPair, Vec<Gap>> {
        let (fans, walled) = (self.fans(), self.walled());
        let mut gaps = BTreeMap::<_, Vec<_>>::new();
        for corner in (0..walled.len()).filter(|corner| walled[*corner]) {
            let at = self.at(corner);
            let own: Vec<VertexPair> =
                self.walls_of(&fans[corner]).filter(|wall| wall.contains(&corner)).collect();
            // A gap leaves its corner away from both of the corner's own walls.
            let is_away = |to: Point| {
                let ways = own.iter().flatten().map(|end| self.at(*end) - at);
                own.len() > 2 || ways.into_iter().all(|way| way.dot(to - at) <= way.length() * SNAP)
            };
            if let [[a, b], [c, d]] = own[..] {
                let (before, after) = if b == corner { (a, d) } else { (c, b) };
                if (at - self.at(before)).cross(self.at(after) - at) >= 0 {
                    continue;
                }
            }
            let mut allowance = 0..MAX_AROUND;
            let near = self.spread(&fans[corner], |side, _| {
                self.is_within(side, at, WIDEST) && allowance.next().is_some()
            });
            for wall in self.walls_of(&near).filter(|wall| !wall.contains(&corner)) {
                let to = at.nearest_on(self.at(wall[0]), self.at(wall[1]));
                if (1..=WIDEST).contains(&(to - at).length())
                    && is_away(to)
                    && fans[corner].iter().any(|face| self.is_gap(*face, at, to, wall))
                {
                    gaps.entry(wall).or_default().push(Gap { corner, to });
                }
            }
        }
        gaps
    }

    /// Whether the circle from `at` to `to` is all floor, joined to `face` and bounded by `wall`.
    fn is_gap(&self, face: usize, at: Point, to: Point, wall: VertexPair) -> bool {
        let leaves = |side: &VertexPair| self.at(side[0]) == at || self.at(side[1]) == at;
        let holds = |[a, b]: VertexPair| (self.at(b) - self.at(a)).cross(to - at) >= 0;
        if !self.faces[face].sides().into_iter().filter(leaves).all(holds) {
            return false;
        }
        let (centre, radius) = ((at + to).scaled(1, 2), (to - at).length() / 2);
        let intrudes = |face: usize| {
            self.walls_of(&[face]).any(|other| self.is_within(other, centre, radius - GRAZE))
        };
        let mut is_clear = !intrudes(face);
        let faces = self.spread(&[face], |side, beyond| {
            let enters = is_clear && self.is_within(side, centre, radius + GRAZE);
            is_clear &= !(enters && intrudes(beyond));
            enters
        });
        is_clear && self.walls_of(&faces).any(|other| other == wall)
    }

    pub(super) fn walls_of(&self, faces: &[usize]) -> impl Iterator<Item = VertexPair> {
        let sides = faces.iter().flat_map(|face| self.faces[*face].sides());
        sides.filter(|side| self.beyond(*side).is_none())
    }

    fn is_within(&self, [a, b]: VertexPair, of: Point, range: i64) -> bool {
        range > 0 && (of.nearest_on(self.at(a), self.at(b)) - of).squared() < range * range
    }
}
