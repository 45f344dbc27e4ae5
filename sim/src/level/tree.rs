//! A tree of bounding boxes over triangles, for queries that do not start from a known polygon.

use super::Point;
use crate::budget::{self, Limit, Mark, QUERY_STEPS};
use crate::math::Vec3;

const LEAF: usize = 4;
/// The steps of work that testing a triangle counts as.
const TRIANGLE_STEPS: usize = 4;

/// An axis-aligned box, in raw units along x, y and z.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: [i64; 3],
    pub max: [i64; 3],
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Bounds {
        let mut bounds = Bounds { min: [i32::MAX.into(); 3], max: [i32::MIN.into(); 3] };
        for point in points {
            for (axis, value) in [point.x, point.y, point.z].into_iter().enumerate() {
                bounds.min[axis] = bounds.min[axis].min(value.wide());
                bounds.max[axis] = bounds.max[axis].max(value.wide());
            }
        }
        bounds
    }

    pub fn grown(self, by: i64) -> Bounds {
        Bounds { min: self.min.map(|min| min - by), max: self.max.map(|max| max + by) }
    }

    fn with(mut self, other: &Bounds) -> Bounds {
        for axis in 0..3 {
            self.min[axis] = self.min[axis].min(other.min[axis]);
            self.max[axis] = self.max[axis].max(other.max[axis]);
        }
        self
    }

    /// The box's longest axis, and its length along that axis.
    fn longest(&self) -> (usize, i64) {
        let lengths = (0..3).map(|axis| (axis, self.max[axis] - self.min[axis]));
        lengths.max_by_key(|(_, length)| *length).unwrap_or_default()
    }

    /// Whether the box holds `at`, seen from above.
    pub fn covers(&self, at: Point) -> bool {
        (self.min[0]..=self.max[0]).contains(&at.x) && (self.min[2]..=self.max[2]).contains(&at.z)
    }

    pub fn overlaps(&self, other: &Bounds) -> bool {
        let along = |at: usize| (self.min[at] <= other.max[at]) & (other.min[at] <= self.max[at]);
        along(0) & along(1) & along(2)
    }
}

#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds,
    /// The node after all of those beneath this one.
    skip: u32,
    /// A leaf's part of the order. It is empty for a branch, whose first child comes next.
    triangles: std::ops::Range<u32>,
}

/// A bounding volume hierarchy. Its size is linear in the number of triangles, however they lie.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    nodes: Vec<Node>,
    order: Vec<u32>,
}

impl Tree {
    pub fn new(triangles: &[[Vec3; 3]]) -> Tree {
        let mut tree = Tree { nodes: Vec::new(), order: (0..triangles.len() as u32).collect() };
        if !triangles.is_empty() {
            let boxes: Vec<_> = triangles.iter().copied().map(Bounds::around).collect();
            tree.grow(&boxes, 0, triangles.len(), true);
            tree.nodes.shrink_to_fit();
        }
        tree
    }

    /// Splits in half along the longest axis. If it may `sift`, it first sets apart a few triangles
    /// that span the box, such as outer walls, which would stretch every box that held one.
    fn grow(&mut self, boxes: &[Bounds], start: usize, end: usize, sift: bool) {
        let (node, own) = (self.nodes.len(), &mut self.order[start..end]);
        let of = |index: u32| &boxes[index as usize];
        let bounds = own.iter().fold(Bounds::around([]), |all, index| all.with(of(*index)));
        self.nodes.push(Node { bounds, skip: 0, triangles: 0..0 });
        if own.len() <= LEAF {
            // The selection below leaves each half in an order that may differ between builds.
            own.sort_unstable();
            self.nodes[node].triangles = start as u32..end as u32;
        } else {
            let (axis, length) = bounds.longest();
            let spans = |index: &u32| of(*index).longest().1 * 2 > length;
            let spanning = if sift { own.iter().filter(|index| spans(index)).count() } else { 0 };
            let sifts = (1..=own.len() / 2).contains(&spanning);
            let split = if sifts { end - spanning } else { start.midpoint(end) };
            own.select_nth_unstable_by_key(split - start, |index| {
                let Bounds { min, max } = of(*index);
                (sifts && spans(index), min[axis] + max[axis], *index)
            });
            self.grow(boxes, start, split, !sifts);
            self.grow(boxes, split, end, !sifts);
        }
        self.nodes[node].skip = self.nodes.len() as u32;
    }

    /// Visits the triangles of every leaf whose box is `wanted`, as are the boxes of all its
    /// ancestors.
    pub fn visit(&self, wanted: impl Fn(&Bounds) -> bool, each: impl FnMut(usize)) {
        self.walk(u64::MAX, wanted, each);
    }

    /// Visits as [`visit`](Tree::visit) does, until the query that began at `start` has used its
    /// steps. Says whether it came to the end.
    pub(super) fn query(
        &self,
        start: Mark,
        wanted: impl Fn(&Bounds) -> bool,
        each: impl FnMut(usize),
    ) -> bool {
        let is_whole = self.walk(QUERY_STEPS.saturating_sub(start.spent()), wanted, each);
        if !is_whole {
            budget::reach(Limit::Geometry);
        }
        is_whole
    }

    fn walk(
        &self,
        most: u64,
        wanted: impl Fn(&Bounds) -> bool,
        mut each: impl FnMut(usize),
    ) -> bool {
        let (mut at, mut steps) = (0, 0);
        while let Some(node) = self.nodes.get(at).filter(|_| (steps as u64) < most) {
            if wanted(&node.bounds) {
                node.triangles.clone().for_each(|slot| each(self.order[slot as usize] as usize));
                (at, steps) = (at + 1, steps + 1 + node.triangles.len() * TRIANGLE_STEPS);
            } else {
                (at, steps) = (node.skip as usize, steps + 1);
            }
        }
        budget::spend(steps);
        at >= self.nodes.len()
    }

    /// Visits the triangles of the one leaf that is reached by always taking the nearer box.
    pub(super) fn descend(&self, distance: impl Fn(&Bounds) -> i64, each: impl FnMut(usize)) {
        let mut at = 0;
        while self.nodes[at].triangles.is_empty() {
            budget::spend(4);
            let (first, second) = (at + 1, self.nodes[at + 1].skip as usize);
            let [a, b] = [first, second].map(|child| distance(&self.nodes[child].bounds));
            at = if a <= b { first } else { second };
        }
        let slots = self.nodes[at].triangles.clone();
        slots.map(|slot| self.order[slot as usize] as usize).for_each(each);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;
    use crate::math::Len;

    #[test]
    fn a_query_visits_every_triangle_in_its_box_once_however_their_sizes_differ() {
        let mut dice = Dice::new(1);
        let mut triangle = || {
            let (at, size) = (dice.in_disc(Len::metres(60)), Len::metres(1 << dice.below(8)) / 4);
            [(); 3].map(|()| at + dice.in_disc(size))
        };
        let triangles: Vec<_> = (0..300).map(|_| triangle()).collect();
        let tree = Tree::new(&triangles);
        for query in (0..100).map(|_| Bounds::around(triangle())) {
            let is_in = |index: &usize| Bounds::around(triangles[*index]).overlaps(&query);
            let mut visited = Vec::new();
            tree.visit(|bounds| bounds.overlaps(&query), |index| visited.push(index));
            visited.retain(is_in);
            visited.sort_unstable();
            assert_eq!(visited, (0..triangles.len()).filter(is_in).collect::<Vec<_>>());
        }
    }
}
