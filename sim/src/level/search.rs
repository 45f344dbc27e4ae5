//! A* over the polygons, and the funnel that turns its corridor into corners.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::polygon::Edge;
use super::{Disc, Level, LinkId, Place, Point};
use crate::math::{Len, Vec3};

/// The most corners that one search gives. A longer way is searched again from the last but one.
pub(crate) const MAX_CORNERS: usize = 5;
/// A jump costs this much more than its length, so that a short walk is preferred.
const JUMP_COST: i64 = Len::metres(2).wide();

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
    pub jump: Option<LinkId>,
    /// Where the corners lead.
    pub end: Place,
    /// Where the whole way ends: the goal, or else the nearest to it that can be reached.
    pub nearest: Place,
}

#[derive(Clone, Copy)]
pub(crate) struct Query {
    pub from: Place,
    pub to: Place,
    pub disc: Disc,
    /// The body's whole radius, if it takes jump links.
    pub jumper: Option<Len>,
}

#[derive(Clone, Copy, Default)]
enum Via {
    #[default]
    Start,
    Edge(u16, u8),
    Link(LinkId),
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The number of the search that wrote this entry. An entry from an older one counts as
    /// unvisited.
    search: u64,
    is_closed: bool,
    cost: i64,
    entry: Point,
    via: Via,
}

#[derive(Default)]
struct Scratch {
    search: u64,
    visits: Vec<Visit>,
    open: BinaryHeap<Reverse<(i64, u16)>>,
    corridor: Vec<Via>,
}

thread_local! {
    /// The search's working memory, sized for the largest level yet searched. No result depends on
    /// what it held before.
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Level {
    /// Finds a path. The search visits each polygon at most once, and always finds a way if there
    /// is one.
    pub(crate) fn search(&self, query: Query) -> Path {
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.prepare(self);
            let nearest = self.flood(query, scratch);
            let mut polygon = nearest.polygon;
            loop {
                let via = scratch.visits[usize::from(polygon)].via;
                polygon = match via {
                    Via::Start => break,
                    Via::Edge(before, _) => before,
                    Via::Link(link) => self.jumps().link_ends[link][0].polygon,
                };
                scratch.corridor.push(via);
            }
            scratch.corridor.reverse();
            let jump = scratch.corridor.iter().find_map(|via| match via {
                Via::Link(link) => Some(*link),
                _ => None,
            });
            let end = jump.map_or(nearest, |link| self.jumps().link_ends[link][0]);
            let mut path = Path { corners: ArrayVec::new(), is_cut: false, jump, end, nearest };
            self.funnel(query.from, &scratch.corridor, query.disc, &mut path);
            path
        })
    }

    /// Runs A*, ties by index, and gives the place nearest to the goal that it came to.
    fn flood(&self, query: Query, scratch: &mut Scratch) -> Place {
        let Query { from, to, disc, jumper } = query;
        scratch.offer(from, 0, Via::Start, to.at);
        while let Some(Reverse((_, polygon))) = scratch.open.pop() {
            if polygon == to.polygon {
                return to;
            }
            let visit = &mut scratch.visits[usize::from(polygon)];
            if std::mem::replace(&mut visit.is_closed, true) {
                continue;
            }
            let Visit { cost, entry, .. } = *visit;
            for (side, edge) in (0..).zip(&self.polygon(polygon).edges) {
                let beyond = edge.passage(disc.radius, disc.gates);
                if let Some(beyond) = beyond.filter(|beyond| !scratch.is_closed(*beyond)) {
                    let at = best_crossing(edge, entry, to.at);
                    let (cost, via) = (cost + (at - entry).length(), Via::Edge(polygon, side));
                    scratch.offer(Place { polygon: beyond, at }, cost, via, to.at);
                }
            }
            let first = self.jumps().take_offs.partition_point(|(own, _)| *own < polygon);
            for &(_, link) in
                self.jumps().take_offs[first..].iter().take_while(|(own, _)| *own == polygon)
            {
                let [start, landing] = self.jumps().link_ends[link];
                if jumper.is_some_and(|radius| self.data.links[link].admits(radius, disc.gates)) {
                    let length = (start.at - entry).length() + (landing.at - start.at).length();
                    scratch.offer(landing, cost + length + JUMP_COST, Via::Link(link), to.at);
                }
            }
        }
        let goal = self.spot(to).position;
        let reached =
            (0..self.geometry().polygons.len() as u16).filter(|own| scratch.is_closed(*own));
        (reached.map(|polygon| Place { polygon, at: self.polygon(polygon).nearest(to.at) }))
            .min_by_key(|place| (self.spot(*place).position - goal).length_squared())
            .unwrap_or(from)
    }

    /// Pulls the line through the corridor tight, as far as its first jump.
    fn funnel(&self, from: Place, corridor: &[Via], disc: Disc, path: &mut Path) {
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

/// The point of `edge` that makes the way from `from` to `to` shortest.
fn best_crossing(edge: &Edge, from: Point, to: Point) -> Point {
    let along = |at: Point| (at - edge.from).dot(edge.span) / edge.length;
    let off = |at: Point| edge.depth(at).abs() / edge.length + 1;
    let best = (along(from) * off(to) + along(to) * off(from)) / (off(from) + off(to));
    edge.from + edge.span.scaled(best.clamp(0, edge.length), edge.length)
}

impl Scratch {
    fn prepare(&mut self, level: &Level) {
        let count = level.geometry().polygons.len();
        self.search += 1;
        self.visits.resize(self.visits.len().max(count), Visit::default());
        self.open.clear();
        self.open.reserve(count * 3 + level.jumps().take_offs.len() + 1);
        self.corridor.clear();
        self.corridor.reserve(count);
    }

    fn is_closed(&self, polygon: u16) -> bool {
        let visit = &self.visits[usize::from(polygon)];
        visit.search == self.search && visit.is_closed
    }

    /// Takes a way into a polygon, if it promises better than the one known.
    fn offer(&mut self, place: Place, cost: i64, via: Via, goal: Point) {
        let (visit, search) = (&mut self.visits[usize::from(place.polygon)], self.search);
        let estimate = cost + (goal - place.at).length();
        if visit.search != search
            || (!visit.is_closed && estimate < visit.cost + (goal - visit.entry).length())
        {
            *visit = Visit { search, is_closed: false, cost, entry: place.at, via };
            self.open.push(Reverse((estimate, place.polygon)));
        }
    }
}
