//! The tight line through a corridor, kept up one edge at a time so that a search can compare ways by
//! their true lengths.

use super::Point;
use super::polygon::Edge;

/// The last corner of a way, and what can be seen from there through the edges crossed since. Only the
/// vertex that bounds each side is kept, so a way round several at once is taken to be a little short.
#[derive(Clone, Copy, Default)]
pub(super) struct Cone {
    /// What the way costs as far as the apex.
    pub cost: i64,
    apex: [i32; 2],
    /// The vertices that bound the view on the right and on the left. One at the apex bounds nothing.
    sides: [[i32; 2]; 2],
}

fn packed(at: Point) -> [i32; 2] {
    [at.x as i32, at.z as i32]
}

fn unpacked([x, z]: [i32; 2]) -> Point {
    Point { x: x.into(), z: z.into() }
}

impl Cone {
    /// A way that has come to a point, and may go on in any direction.
    pub fn at(point: Point, cost: i64) -> Cone {
        Cone { cost, apex: packed(point), sides: [packed(point); 2] }
    }

    pub fn apex(&self) -> Point {
        unpacked(self.apex)
    }

    /// The way as it goes on over an edge.
    #[inline]
    pub fn through(&self, edge: &Edge) -> Cone {
        let (apex, ends) = (self.apex(), [packed(edge.from), packed(edge.to())]);
        let (right, left) = (unpacked(self.sides[0]) - apex, unpacked(self.sides[1]) - apex);
        let (from, to) = (edge.from - apex, edge.to() - apex);
        let (is_within_right, is_within_left) = (right.cross(from) >= 0, left.cross(to) <= 0);
        let bend = |side: usize, offset: Point| Cone {
            cost: self.cost + offset.rough_length(),
            apex: self.sides[side],
            sides: ends,
        };
        if left.cross(from) > 0 && !is_within_left {
            bend(1, left)
        } else if right.cross(to) < 0 && !is_within_right {
            bend(0, right)
        } else {
            let right = if is_within_right { ends[0] } else { self.sides[0] };
            Cone { sides: [right, if is_within_left { ends[1] } else { self.sides[1] }], ..*self }
        }
    }

    /// The last corner on the way to a point beyond the last edge, and the cost as far as that corner.
    #[inline]
    pub fn corner_before(&self, point: Point) -> (Point, i64) {
        let (apex, right, left) = (self.apex(), unpacked(self.sides[0]), unpacked(self.sides[1]));
        let corner = if (right - apex).cross(point - apex) < 0 {
            right
        } else if (left - apex).cross(point - apex) > 0 {
            left
        } else {
            return (apex, self.cost);
        };
        (corner, self.cost + (corner - apex).rough_length())
    }

    /// What the way costs as far as a point beyond the last edge.
    #[inline]
    pub fn reach(&self, point: Point) -> i64 {
        let (corner, cost) = self.corner_before(point);
        cost + (point - corner).rough_length()
    }

    /// What the whole way would cost if nothing stood between `goal` and `edge`, the last one crossed.
    #[inline]
    pub fn estimate(&self, edge: &Edge, goal: Point) -> i64 {
        let round = |end: Point| self.reach(end) + (goal - end).rough_length();
        if edge.depth(goal) > 0 {
            return round(edge.from).min(round(edge.to()));
        }
        let (corner, cost) = self.corner_before(goal);
        if (edge.from - corner).cross(goal - corner) < 0 {
            round(edge.from)
        } else if (edge.to() - corner).cross(goal - corner) > 0 {
            round(edge.to())
        } else {
            cost + (goal - corner).rough_length()
        }
    }
}
