//! Path search, whose work does not grow with the polygons between a body and its goal.
//!
//! A* over the [regions](super::regions) tells whether the goal can be reached, and if not, the
//! nearest place that can. A* over the polygons then finds the whole way there if it is short. A longer
//! way is chosen by A* over the [doors](super::doors), or failing that over the regions, and only its
//! first leg is searched polygon by polygon. Each leg ends nearer to the goal.

use std::cell::RefCell;

use arrayvec::ArrayVec;

use super::cone::Cone;
use super::doors::Doors;
use super::frontier::{Frontier, Via};
use super::funnel::Path;
use super::polygon::Edge;
use super::regions::{Crossing, Region};
use super::terrain::PLAIN;
use super::{Bounds, Disc, Level, Place, Point};
use crate::budget;
use crate::math::Len;

/// The most polygons visited in looking for the whole way at once.
const DIRECT: usize = 256;
/// A way through no more regions than this is looked for at once, however large they are.
const NEAR: usize = 4;
/// The most regions visited before the doors are tried.
const GLANCE: usize = 8;
/// The most regions in one leg of a longer way.
const LEG: usize = 8;
/// Doors say more exactly where a way goes, so its legs can be shorter.
const LEG_BY_DOORS: usize = 6;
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

#[derive(Default)]
struct Scratch {
    frontier: Frontier,
    /// The regions that the search has come to.
    reached: Vec<Region>,
    /// A place in each region of the way, last first.
    way: Vec<Place>,
    door_costs: Vec<i64>,
    corridor: Vec<Via>,
}

thread_local! {
    /// The search's working memory, sized for the largest level yet searched. No result depends on
    /// what it held before.
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Level {
    /// Finds a path, which always leads toward the goal if there is a way. The search visits each
    /// region at most once after a glance, a bounded number of doors, and at most `DIRECT` polygons
    /// and those of `LEG` regions.
    pub(crate) fn search(&self, query: Query) -> Path {
        self.search_with(query, self.doors())
    }

    /// Searches for a goal that was out of reach the last time. The doors would only be tried in vain.
    pub(crate) fn search_doubtfully(&self, query: Query) -> Path {
        self.search_with(query, None)
    }

    fn search_with(&self, query: Query, doors: Option<&Doors>) -> Path {
        SCRATCH.with_borrow_mut(|scratch| {
            let Query { from, disc, .. } = query;
            scratch.prepare(self);
            let (nearest, last) = self.search_way(query, doors, scratch);
            let (goal, last) = (nearest.polygon, last.unwrap_or(from));

            let mut polygon = last.polygon;
            loop {
                let via = scratch.frontier.via(polygon);
                polygon = match via {
                    Via::Start | Via::Node(_) => break,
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
            let entry = |polygon: u32| scratch.frontier.way_to(polygon).map_or(from.at, Cone::apex);
            self.straighten(from, &scratch.corridor, entry, disc, &mut path);
            path
        })
    }

    /// Gives the nearest place to the goal that can be reached, and where the search of the polygons ends:
    /// there, or at the end of the first leg.
    fn search_way(
        &self,
        query: Query,
        doors: Option<&Doors>,
        scratch: &mut Scratch,
    ) -> (Place, Option<Place>) {
        let (Query { disc, .. }, regions) = (query, self.regions());
        let doors = doors.filter(|_| self.data.triangles.len() > DIRECT);
        let by_doors = |query, Scratch { frontier, door_costs, way, .. }: &mut Scratch| {
            doors.and_then(|it| it.search(self, query, frontier, door_costs, way)).is_some()
        };
        let glance = doors.and_then(|_| self.search_regions(query, GLANCE, scratch));
        if glance.is_none() && by_doors(query, scratch) {
            return (query.to, self.search_leg(query, true, scratch));
        }
        let to = glance.or_else(|| self.search_regions(query, usize::MAX, scratch));
        let query = Query { to: to.unwrap_or(query.from), ..query };
        let Scratch { frontier, way, .. } = scratch;
        let centre = |polygon| Place { polygon, at: regions.cluster(polygon).centre };
        way.extend(frontier.back_from(regions.of(query.to.polygon, disc).0).map(centre));
        let size: usize = way.iter().map(|it| regions.cluster(it.polygon).size).sum();
        let is_goal = |polygon| polygon == query.to.polygon;
        if (way.len() <= NEAR || size.min(self.data.triangles.len()) <= DIRECT)
            && self.search_polygons(query, DIRECT, |_| true, is_goal, frontier).is_some()
        {
            return (query.to, Some(query.to));
        }
        let has_doors = glance.is_some() && way.len() > 1 && by_doors(query, scratch);
        (query.to, self.search_leg(query, has_doors, scratch))
    }

    /// Searches the polygons of the first regions of the way that has been chosen, and gives where it ends.
    fn search_leg(&self, query: Query, has_doors: bool, scratch: &mut Scratch) -> Option<Place> {
        let (Query { from, to, disc, .. }, Scratch { frontier, way, .. }) = (query, scratch);
        let region = |polygon| self.regions().of(polygon, disc);
        way.extend(has_doors.then_some(from));
        let most = if has_doors { LEG_BY_DOORS } else { LEG };
        let leg: ArrayVec<_, LEG> =
            way.iter().rev().take(most).map(|it| region(it.polygon)).collect();
        let in_leg = |polygon| leg.contains(&region(polygon));
        let end = if way.len() > most { way[way.len() - most] } else { to };
        let query = Query { to: end, ..query };
        if has_doors || way.len() <= most {
            let is_end = |polygon| polygon == end.polygon;
            return self
                .search_polygons(query, usize::MAX, in_leg, is_end, frontier)
                .and(Some(end));
        }
        // The centre of a region need not be on the floor, so this leg ends where it enters the region.
        let enters = |polygon| region(polygon) == region(end.polygon);
        let (polygon, cone) = self.search_polygons(query, usize::MAX, in_leg, enters, frontier)?;
        let entry = match frontier.via(polygon) {
            Via::Edge(before, side) => {
                best_crossing(&self.polygon(before).edges[usize::from(side)], cone.apex(), end.at)
            }
            _ => cone.apex(),
        };
        Some(Place { polygon, at: self.polygon(polygon).nearest(entry) })
    }

    /// Runs A* over the regions, ties by index, and gives the place nearest to the goal that can be
    /// reached, unless that takes more than `most` regions.
    fn search_regions(&self, query: Query, most: usize, scratch: &mut Scratch) -> Option<Place> {
        let (Query { from, to, disc, jumper }, regions) = (query, self.regions());
        let (goal, aim) = (regions.of(to.polygon, disc), regions.cluster(to.polygon).centre);
        let frontier = &mut scratch.frontier;
        scratch.reached.clear();
        frontier.reset(self.data.triangles.len());
        frontier.offer(regions.of(from.polygon, disc).0, Cone::default(), Via::Start, 0);
        while let Some((polygon, Cone { cost, .. })) = frontier.close_next() {
            if polygon == goal.0 {
                return Some(to);
            } else if scratch.reached.len() == most {
                return None;
            }
            scratch.reached.push(Region(polygon));
            for portal in regions.portals(Region(polygon), disc) {
                budget::spend(PORTAL_STEPS);
                let Region(beyond) = regions.of(portal.to, disc);
                if frontier.is_closed(beyond) {
                    continue;
                }
                let cost = cost + portal.cost(self, disc);
                if frontier.is_cheaper(beyond, cost) && portal.admits(self, disc, jumper) {
                    let centre = regions.cluster(beyond).centre;
                    let estimate = cost + (aim - centre).rough_length();
                    frontier.offer(beyond, Cone::at(centre, cost), Via::Node(polygon), estimate);
                }
            }
        }
        Some(self.nearest_reached(query, scratch))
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
        let mut shore = ArrayVec::<(u64, u32), { SHORE + 1 }>::new();
        for near in scratch.reached.iter().map(|it| (gap(it), it.0)) {
            shore.insert(shore.partition_point(|other| *other < near), near);
            shore.truncate(SHORE);
        }
        let mut best = (u64::MAX, from);
        for (gap, first) in shore {
            if gap >= best.0 {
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

    /// Runs A* over at `most` this many of the polygons that it `may_enter`, ties by index. Gives the
    /// first that `is_end`, and the way into it.
    fn search_polygons(
        &self,
        Query { from, to, disc, jumper }: Query,
        most: usize,
        may_enter: impl Fn(u32) -> bool,
        is_end: impl Fn(u32) -> bool,
        frontier: &mut Frontier,
    ) -> Option<(u32, Cone)> {
        let (polygons, has_links) = (&self.geometry().polygons, !self.data.links.rows().is_empty());
        frontier.reset(polygons.len());
        frontier.offer(from.polygon, Cone::at(from.at, 0), Via::Start, 0);
        for _ in 0..most {
            let (polygon, cone) = frontier.close_next()?;
            if is_end(polygon) {
                return Some((polygon, cone));
            }
            budget::spend(POLYGON_STEPS);
            // On dearer floor a way bends at every edge, so the apex is where it entered the polygon.
            let weight = self.weight(polygon, disc);
            let walk = |to: Point| cone.cost + (cone.reach(to) - cone.cost) * weight / PLAIN;
            let ending =
                |at: Point, cost: i64| (Cone::at(at, cost), cost + (to.at - at).rough_length());
            for (side, edge) in (0..).zip(&polygons[polygon as usize].edges) {
                let Some(beyond) = edge.beyond.filter(|it| !frontier.is_closed(*it)) else {
                    continue;
                };
                if self.passage(polygon, edge, disc).is_none() || !may_enter(beyond) {
                    continue;
                }
                let (onward, estimate) =
                    if weight == PLAIN && (!edge.is_border || self.weight(beyond, disc) == PLAIN) {
                        let onward = cone.through(edge);
                        (onward, onward.estimate(edge, to.at))
                    } else {
                        let (corner, _) = cone.corner_before(edge.from + edge.span.scaled(1, 2));
                        let at = cheapest_crossing(edge, [corner, to.at], weight, disc);
                        ending(at, walk(at))
                    };
                frontier.offer(beyond, onward, Via::Edge(polygon, side), estimate);
            }
            for link in has_links.then(|| self.links_from(polygon)).into_iter().flatten() {
                budget::spend(POLYGON_STEPS / 2);
                let [start, landing] = self.jumps().link_ends[link];
                if Crossing::Link(link).admits(self, polygon, disc, jumper)
                    && may_enter(landing.polygon)
                {
                    let (onward, estimate) =
                        ending(landing.at, walk(start.at) + self.jump_cost(link));
                    frontier.offer(landing.polygon, onward, Via::Link(link), estimate);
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
    let cost = |along| {
        (at(along) - from).rough_length() * weight + (to - at(along)).rough_length() * PLAIN
    };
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
        let room = level.data.triangles.len().min(RESERVED);
        self.reached.clear();
        self.reached.reserve(room);
        self.way.clear();
        self.way.reserve(room);
        self.door_costs.clear();
        self.door_costs.reserve(room);
        self.corridor.clear();
        self.corridor.reserve(room);
    }
}
