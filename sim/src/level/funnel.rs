//! The funnel, which turns a corridor of polygons into the corners that a body walks round.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::frontier::Via;
use super::polygon::Edge;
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
    /// A wall or dearer floor, which the body keeps on its left.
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
    /// One end of an edge that is being crossed: 0 is on the right, and 1 on the left.
    fn corner(&self, edge: &Edge, end: usize, disc: Disc) -> Corner {
        let is_shunned = edge.walled[end] || self.is_beside_dearer(edge, end, disc);
        let pass = if is_shunned { [Pass::Right, Pass::Left][end] } else { Pass::Over };
        Corner::new([edge.from, edge.to()][end], pass)
    }

    /// Finds the corners of a corridor, as far as its first jump. A tight line is the cheapest only over
    /// floor of one cost, so the way keeps each `entry` that the search chose into floor of another.
    pub(super) fn straighten(
        &self,
        mut from: Place,
        corridor: &[Via],
        entry: impl Fn(u32) -> Point,
        disc: Disc,
        path: &mut Path,
    ) {
        let mut first = 0;
        for (index, via) in corridor.iter().enumerate() {
            let &Via::Edge(own, side) = via else { break };
            let beyond = self.polygon(own).edges[usize::from(side)].beyond;
            let Some(polygon) =
                beyond.filter(|it| self.weight(*it, disc) != self.weight(own, disc))
            else {
                continue;
            };
            let border = Place { polygon, at: self.polygon(polygon).nearest(entry(polygon)) };
            self.funnel(from, &corridor[first..index], border.at, disc, path);
            let corner = Corner::new(self.push_clear(border, disc).0.at, Pass::Over);
            if path.is_cut || path.corners.try_push(corner).is_err() {
                path.is_cut = true;
                return;
            }
            (from, first) = (border, index + 1);
        }
        self.funnel(from, &corridor[first..], path.end.at, disc, path);
    }

    /// Pulls the line through the corridor to `end` tight, and adds its corners to the path.
    fn funnel(&self, from: Place, corridor: &[Via], end: Point, disc: Disc, path: &mut Path) {
        let earlier = path.corners.len();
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
            let ends = edge.map_or([end; 2], |edge| [edge.from, edge.to()]);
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
                    let crossed = &self.polygon(polygon).edges[usize::from(own)];
                    let mut corner = self.corner(crossed, side, disc);
                    (apex, index, sides) = (corner.at(), at, Default::default());
                    let mut place = Place { polygon, at: apex };
                    if corner.pass == Pass::Over {
                        // A vertex in the open may still be too near a wall to stand on.
                        place = self.push_clear(place, disc).0;
                        corner = Corner::new(place.at, Pass::Over);
                    }
                    // A bend in the open is only an accident of the mesh, and can usually be cut.
                    let is_open =
                        path.corners[earlier..].last().is_some_and(|it| it.pass == Pass::Over);
                    if is_open
                        && self.reaches(before, place, disc)
                        && !self.is_worth_turning(before, last.at, place.at, disc)
                    {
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

    /// Looks along the straight line to `to`. Gives `None` if it is blocked or passes onto dearer floor,
    /// and otherwise the first corner of a wall or of dearer floor beside it that is `in_the_way`.
    pub(crate) fn look(
        &self,
        from: Place,
        to: Point,
        disc: Disc,
        in_the_way: impl Fn(Corner) -> bool,
    ) -> Option<Option<Corner>> {
        let mut first = None;
        let (end, _) = self.trace(from, to, disc, |edge| {
            let ends = (0..2).filter(|end| edge.walled[*end] || edge.bordered[*end]);
            let mut corners = ends.map(|end| self.corner(edge, end, disc));
            first = first.or_else(|| corners.find(|it| it.pass != Pass::Over && in_the_way(*it)));
        });
        (end.at == to && !self.worsens(from, to, disc)).then_some(first)
    }
}
