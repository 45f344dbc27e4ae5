//! The funnel, which turns a corridor of polygons into the corners that a body walks round.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::polygon::Edge;
use super::search::Via;
use super::{Disc, Level, LinkId, Place, Point};
use crate::budget;
use crate::math::{Len, Vec3};

/// The most corners that one search gives. A longer way is searched again from the last but one.
pub(crate) const MAX_CORNERS: usize = 5;

/// A vertex that the way bends at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Corner {
    pub x: Len,
    pub z: Len,
    pub pass: Pass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Pass {
    /// A wall, which the body keeps on its left.
    Left,
    Right,
    /// Open floor.
    Over,
}

impl Corner {
    fn new(at: Point, pass: Pass) -> Corner {
        let Vec3 { x, z, .. } = at.at_height(Len::ZERO);
        Corner { x, z, pass }
    }

    /// One end of an edge that is being crossed: 0 is on the right, and 1 on the left.
    pub(super) fn of(edge: &Edge, end: usize) -> Corner {
        let pass = if edge.walled[end] { [Pass::Right, Pass::Left][end] } else { Pass::Over };
        Corner::new([edge.from, edge.to()][end], pass)
    }

    pub fn at(self) -> Point {
        Vec3::new(self.x, Len::ZERO, self.z).into()
    }
}

/// The way as far as its first jump.
pub(crate) struct Path {
    pub corners: ArrayVec<Corner, MAX_CORNERS>,
    /// Whether there are more corners than the path holds.
    pub is_cut: bool,
    /// Whether the path is only the first leg of a longer way.
    pub is_leg: bool,
    pub jump: Option<LinkId>,
    /// Where the corners lead.
    pub end: Place,
    /// Where the whole way ends: the goal, or else the nearest to it that can be reached.
    pub nearest: Place,
}

impl Level {
    /// Pulls the line through the corridor tight, as far as its first jump.
    pub(super) fn funnel(&self, from: Place, corridor: &[Via], disc: Disc, path: &mut Path) {
        let portal = |index: usize| match corridor.get(index) {
            Some(&Via::Edge(polygon, side)) => {
                Some(&self.polygon(polygon).edges[usize::from(side)])
            }
            _ => None,
        };
        let (mut apex, mut index) = (from.at, 0);
        // Where the last corner is, and the one before it.
        let (mut last, mut before) = (from, from);
        // The funnel's right and left side: each an offset from the apex, and the portal it is on.
        let mut sides = [(Point::default(), 0); 2];
        loop {
            budget::spend(2);
            let edge = portal(index);
            let ends = edge.map_or([path.end.at; 2], |edge| [edge.from, edge.to()]);
            // A portal through the apex hides nothing, and would open the funnel to a half turn.
            let is_behind = edge.is_some_and(|edge| edge.is_within(2, apex));
            let bend =
                [(0, 1), (1, -1)].into_iter().filter(|_| !is_behind).find_map(|(own, sign)| {
                    let (to, other) = (ends[own] - apex, sides[1 - own].0);
                    // A corner that is exactly in line is still one that a body must go round.
                    let grazes = |side: Point| side.cross(to) == 0 && side.dot(to) > side.squared();
                    if sides[own].0.cross(to) * sign < 0 || grazes(sides[own].0) {
                        None
                    } else if other.cross(to) * sign > 0 || grazes(other) {
                        Some(1 - own)
                    } else {
                        sides[own] = (to, index);
                        None
                    }
                });
            match bend.map(|side| (side, sides[side].1, corridor.get(sides[side].1))) {
                Some((side, at, Some(&Via::Edge(polygon, own)))) => {
                    let mut corner =
                        Corner::of(&self.polygon(polygon).edges[usize::from(own)], side);
                    (apex, index, sides) = (corner.at(), at, Default::default());
                    let mut place = Place { polygon, at: apex };
                    if corner.pass == Pass::Over {
                        // A vertex in the open may still be too near a wall to stand on.
                        place = self.push_clear(place, disc).0;
                        corner = Corner::new(place.at, Pass::Over);
                    }
                    // A bend in the open is only an accident of the mesh, and can usually be cut.
                    let is_open = path.corners.last().is_some_and(|last| last.pass == Pass::Over);
                    if is_open && self.reaches(before, place, disc) {
                        path.corners.pop();
                    } else {
                        before = last;
                    }
                    last = place;
                    path.is_cut = path.corners.try_push(corner).is_err();
                    if path.is_cut {
                        return;
                    }
                }
                _ if edge.is_none() => return,
                _ => {}
            }
            index += 1;
        }
    }

    /// Looks along the straight line to `to`. Gives `None` if it is blocked, and otherwise the
    /// first corner of a wall beside it that is `in_the_way`.
    pub(crate) fn look(
        &self,
        from: Place,
        to: Point,
        disc: Disc,
        in_the_way: impl Fn(Corner) -> bool,
    ) -> Option<Option<Corner>> {
        let mut first = None;
        let (end, _) = self.trace(from, to, disc, |edge| {
            let mut walls = (0..2).filter(|end| edge.walled[*end]).map(|end| Corner::of(edge, end));
            first = first.or_else(|| walls.find(|corner| in_the_way(*corner)));
        });
        (end.at == to).then_some(first)
    }
}
