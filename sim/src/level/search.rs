//! Path search, whose work does not grow with the polygons between a body and its goal.
//!
//! A* over the [regions](super::regions) tells whether the goal can be reached, and if not, the
//! nearest place that can. A* over the polygons then finds the whole way there if it is short, and
//! otherwise the first leg of it. Each leg ends in a region that is nearer to the goal.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use arrayvec::ArrayVec;

use super::funnel::Path;
use super::polygon::Edge;
use super::regions::Region;
use super::terrain::PLAIN;
use super::{Bounds, Disc, Level, LinkId, Place, Point};
use crate::budget;
use crate::math::Len;

/// The most polygons visited in looking for the whole way at once.
const DIRECT: usize = 256;
/// The most regions in one leg of a longer way.
const LEG: usize = 8;
/// The most regions whose polygons are compared, to find the nearest to a goal that is out of reach.
const SHORE: usize = 8;
/// The steps of work that visiting a polygon counts as, and trying a way out of a region.
const POLYGON_STEPS: usize = 32;
const PORTAL_STEPS: usize = 4;
/// The most polygons that the search's lists make room for beforehand. Few searches come to more.
const RESERVED: usize = 1 << 15;

#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub from: Place,
    pub to: Place,
    pub disc: Disc<'a>,
    /// The body's whole radius, if it takes jump links.
    pub jumper: Option<Len>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Via {
    #[default]
    Start,
    Edge(u32, u8),
    Link(LinkId),
    Region(Region),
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
    /// One for each polygon. A region uses that of its first polygon.
    visits: Vec<Visit>,
    open: BinaryHeap<Reverse<(i64, u32)>>,
    /// The regions that the search has come to.
    reached: Vec<Region>,
    corridor: Vec<Via>,
}

thread_local! {
    /// The search's working memory, sized for the largest level yet searched. No result depends on
    /// what it held before.
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Level {
    /// Finds a path, which always leads toward the goal if there is a way. The search visits each
    /// region at most once, and at most `DIRECT` polygons and those of `LEG` regions.
    pub(crate) fn search(&self, query: Query) -> Path {
        SCRATCH.with_borrow_mut(|scratch| {
            let Query { from, disc, .. } = query;
            let nearest = self.search_regions(query, scratch);
            let (query, goal) = (Query { to: nearest, ..query }, nearest.polygon);
            let leg = scratch.first_leg(self.regions().of(goal, disc));
            let ends_there = |polygon| polygon == goal;

            let direct = self.search_polygons(query, DIRECT, |_| true, ends_there, scratch);
            let in_leg = |polygon| leg.contains(&self.regions().of(polygon, disc));
            let last = direct.or_else(|| match leg[leg.len() - 1] {
                last if last == self.regions().of(goal, disc) => {
                    self.search_polygons(query, usize::MAX, in_leg, ends_there, scratch)
                }
                last => {
                    let to = Place { polygon: last.0, at: self.regions().cluster(last.0).centre };
                    let enters = |polygon| self.regions().of(polygon, disc) == last;
                    self.search_polygons(Query { to, ..query }, usize::MAX, in_leg, enters, scratch)
                }
            });
            let last = last.unwrap_or(from);

            scratch.corridor.clear();
            let mut polygon = last.polygon;
            loop {
                let via = scratch.visits[polygon as usize].via;
                polygon = match via {
                    Via::Start | Via::Region(_) => break,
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
            let is_leg = last.polygon != goal;
            let end = if is_leg { last } else { nearest };
            let end = jump.map_or(end, |link| self.jumps().link_ends[link][0]);
            let mut path =
                Path { corners: ArrayVec::new(), is_cut: false, is_leg, jump, end, nearest };
            let entry = |polygon: u32| scratch.visits[polygon as usize].entry;
            self.straighten(from, &scratch.corridor, entry, disc, &mut path);
            path
        })
    }

    /// Runs A* over the regions, ties by index, and gives the place nearest to the goal that can be
    /// reached.
    fn search_regions(&self, query: Query, scratch: &mut Scratch) -> Place {
        let (Query { from, to, disc, jumper }, regions) = (query, self.regions());
        let centre = |polygon| Place {
            polygon: regions.of(polygon, disc).0,
            at: regions.cluster(polygon).centre,
        };
        let goal = centre(to.polygon);
        scratch.prepare(self);
        scratch.offer(centre(from.polygon), 0, Via::Start, goal.at);
        while let Some((polygon, Visit { cost, .. })) = scratch.close_next() {
            if polygon == goal.polygon {
                return to;
            }
            let region = Region(polygon);
            scratch.reached.push(region);
            for portal in regions.portals(region, disc) {
                budget::spend(PORTAL_STEPS);
                let beyond = centre(portal.to);
                if !scratch.is_closed(beyond.polygon) && portal.admits(self, disc, jumper) {
                    scratch.offer(
                        beyond,
                        cost + portal.cost(self, disc),
                        Via::Region(region),
                        goal.at,
                    );
                }
            }
        }
        self.nearest_reached(query, scratch)
    }

    /// The place nearest to the goal in the regions whose boxes are nearest to it. The answer does not
    /// depend on where in them the search began, so a body that walks there keeps one goal.
    fn nearest_reached(&self, Query { from, to, disc, .. }: Query, scratch: &mut Scratch) -> Place {
        let goal = self.spot(to).position;
        let gap = |region: &Region| {
            let Bounds { min, max } = self.regions().cluster(region.0).bounds;
            let axes = [goal.x, goal.y, goal.z].into_iter().enumerate();
            let gaps = axes.map(|(axis, at)| at.wide().clamp(min[axis], max[axis]) - at.wide());
            gaps.map(|gap| (gap * gap) as u64).sum::<u64>()
        };
        budget::spend(scratch.reached.len());
        scratch.open.clear();
        scratch.open.extend(scratch.reached.iter().map(|it| Reverse((gap(it) as i64, it.0))));
        let mut best = (u64::MAX, from);
        for Reverse((gap, first)) in std::iter::from_fn(|| scratch.open.pop()).take(SHORE) {
            if gap as u64 >= best.0 {
                break;
            }
            for polygon in self.regions().polygons(Region(first), disc) {
                budget::spend(8);
                let place = Place { polygon, at: self.polygon(polygon).nearest(to.at) };
                let apart = self.spot(place).position.distance_squared(goal);
                if apart < best.0 {
                    best = (apart, place);
                }
            }
        }
        best.1
    }

    /// Runs A* over at `most` this many of the polygons that it `may_enter`, ties by index. Gives where
    /// it enters the first that `is_end`.
    fn search_polygons(
        &self,
        Query { from, to, disc, jumper }: Query,
        most: usize,
        may_enter: impl Fn(u32) -> bool,
        is_end: impl Fn(u32) -> bool,
        scratch: &mut Scratch,
    ) -> Option<Place> {
        scratch.prepare(self);
        scratch.offer(from, 0, Via::Start, to.at);
        for _ in 0..most {
            let (polygon, Visit { cost, entry, .. }) = scratch.close_next()?;
            if is_end(polygon) {
                return Some(Place { polygon, at: entry });
            }
            budget::spend(POLYGON_STEPS);
            let weight = self.weight(polygon, disc);
            let walk = |to: Point| (to - entry).length() * weight / PLAIN;
            for (side, edge) in (0..).zip(&self.polygon(polygon).edges) {
                let beyond = self.passage(polygon, edge, disc);
                if let Some(beyond) = beyond.filter(|it| !scratch.is_closed(*it) && may_enter(*it))
                {
                    let at = match [weight, self.weight(beyond, disc)] {
                        [PLAIN, PLAIN] => best_crossing(edge, entry, to.at),
                        _ => cheapest_crossing(edge, [entry, to.at], weight, disc),
                    };
                    let (cost, via) = (cost + walk(at), Via::Edge(polygon, side));
                    scratch.offer(Place { polygon: beyond, at }, cost, via, to.at);
                }
            }
            for link in self.links_from(polygon) {
                budget::spend(POLYGON_STEPS / 2);
                let [start, landing] = self.jumps().link_ends[link];
                if jumper.is_some_and(|radius| self.data.links[link].admits(radius, disc.gates))
                    && may_enter(landing.polygon)
                    && self.may_enter(polygon, landing.polygon, disc.costs)
                {
                    let length = walk(start.at) + self.jump_cost(link);
                    scratch.offer(landing, cost + length, Via::Link(link), to.at);
                }
            }
        }
        None
    }
}

/// The point of `edge` that makes the way from `from` to `to` shortest.
fn best_crossing(edge: &Edge, from: Point, to: Point) -> Point {
    let along = |at: Point| (at - edge.from).dot(edge.span) / edge.length;
    let off = |at: Point| edge.depth(at).abs() / edge.length + 1;
    let best = (along(from) * off(to) + along(to) * off(from)) / (off(from) + off(to));
    edge.from + edge.span.scaled(best.clamp(0, edge.length), edge.length)
}

/// Where to cross an edge, from floor of this `weight`, if the rest of the way were plain. The dearer the
/// floor, the more squarely the way meets the edge. The point leaves the body room from each end.
fn cheapest_crossing(edge: &Edge, [from, to]: [Point; 2], weight: i64, disc: Disc) -> Point {
    budget::spend(POLYGON_STEPS);
    let margin = disc.radius.min(edge.length / 2);
    let at = |along| edge.from + edge.span.scaled(along, edge.length);
    let cost = |along| (at(along) - from).length() * weight + (to - at(along)).length() * PLAIN;
    let (mut low, mut high) = (margin, edge.length - margin);
    for _ in 0..12 {
        let (middle, nudge) = (low.midpoint(high), (high - low) / 16);
        if cost(middle - nudge) < cost(middle + nudge) {
            high = middle + nudge;
        } else {
            low = middle - nudge;
        }
    }
    at(low.midpoint(high))
}

impl Scratch {
    fn prepare(&mut self, level: &Level) {
        let count = level.geometry().polygons.len();
        let room = count.min(RESERVED);
        self.search += 1;
        self.visits.resize(self.visits.len().max(count), Visit::default());
        self.open.clear();
        self.open.reserve(room * 3 + level.jumps().take_offs.len() + 1);
        self.reached.clear();
        self.reached.reserve(room);
        self.corridor.clear();
        self.corridor.reserve(room);
    }

    /// Closes the most promising entry that is open.
    fn close_next(&mut self) -> Option<(u32, Visit)> {
        loop {
            let Reverse((_, polygon)) = self.open.pop()?;
            let visit = &mut self.visits[polygon as usize];
            if !std::mem::replace(&mut visit.is_closed, true) {
                return Some((polygon, *visit));
            }
        }
    }

    /// The first regions of the way to `goal`, which the search over regions has reached.
    fn first_leg(&mut self, goal: Region) -> ArrayVec<Region, LEG> {
        let before = |region: &Region| match self.visits[region.0 as usize].via {
            Via::Region(before) => Some(before),
            _ => None,
        };
        self.reached.clear();
        self.reached.extend(std::iter::successors(Some(goal), before));
        self.reached.iter().rev().take(LEG).copied().collect()
    }

    fn is_closed(&self, polygon: u32) -> bool {
        let visit = &self.visits[polygon as usize];
        visit.search == self.search && visit.is_closed
    }

    /// Takes a way into a polygon, if it promises better than the one known.
    fn offer(&mut self, place: Place, cost: i64, via: Via, goal: Point) {
        let (visit, search) = (&mut self.visits[place.polygon as usize], self.search);
        let estimate = cost + (goal - place.at).length();
        if visit.search != search
            || (!visit.is_closed && estimate < visit.cost + (goal - visit.entry).length())
        {
            *visit = Visit { search, is_closed: false, cost, entry: place.at, via };
            self.open.push(Reverse((estimate, place.polygon)));
        }
    }
}
