//! The true distances across each cluster, by which a long way is chosen.
//!
//! A *door* is a place at which a body can enter or leave a [cluster](super::regions). The distance between
//! each two doors of a cluster is worked out once, so a search over doors knows of every wall
//! without visiting a polygon.

use std::cmp::Reverse;
use std::ops::Range;

use arrayvec::ArrayVec;

use super::cone::Cone;
use super::frontier::{Frontier, Via};
use super::landmarks::Landmarks;
use super::regions::Crossing;
use super::terrain::PLAIN;
use super::{Level, Place, Point, Query};
use crate::budget;
use crate::math::{Len, narrow};

/// The most polygons of a level that has doors. Those of a larger one would be slow to work out.
const MAX_POLYGONS: usize = 1 << 16;
/// The most doors of one cluster, and the most on average, in a level that has any.
const MAX_DOORS: usize = 64;
const MEAN_DOORS: usize = 24;
/// The most steps of one search over doors.
const SEARCH_STEPS: usize = 1 << 14;
/// The steps of work that measuring the way to a polygon counts as.
const FLOOD_STEPS: usize = 16;

/// How closely doors are set along a border. The closer they are, the straighter a way through them is.
#[derive(Clone, Copy)]
struct Spacing {
    apart: i64,
    /// The most doors on one edge.
    each_edge: i64,
}

/// A level takes the first of these that gives it few enough doors.
const SPACINGS: [Spacing; 2] = [
    Spacing { apart: Len::metres(4).wide(), each_edge: 4 },
    Spacing { apart: Len::metres(5).wide(), each_edge: 1 },
];

#[derive(Clone, Copy, Debug)]
struct Door {
    place: Place,
    /// How a body leaves, and the door that it comes to. A jump's landing has no way out.
    exit: Option<(Crossing, u32)>,
    /// Where the ways from this door to each of its cluster begin, in the list of all ways.
    ways: u32,
}

/// The shortest way between two doors of a cluster.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    /// The door that the second leads to, if it leads anywhere.
    beyond: Option<u32>,
    length: i32,
    /// The diameter of the widest body that can take it.
    width: i32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Doors {
    doors: Vec<Door>,
    /// The doors of each cluster.
    clusters: Vec<Range<u32>>,
    stretches: Vec<Stretch>,
    landmarks: Landmarks,
}

impl Doors {
    /// A level that is too large or too intricate has none, and its ways are chosen by regions alone.
    pub fn new(level: &Level) -> Option<Doors> {
        if level.data.triangles.len() > MAX_POLYGONS {
            return None;
        }
        SPACINGS.into_iter().find_map(|spacing| Doors::spaced(level, spacing))
    }

    fn spaced(level: &Level, spacing: Spacing) -> Option<Doors> {
        let (regions, polygons) = (level.regions(), level.geometry().polygons.len());
        let mut doors = place(level, spacing)?;
        let mut all = Doors::default();
        let mut frontier = Frontier::default();
        let mut work = 0;
        for own in &doors {
            let first = all.clusters.last().map_or(0, |before| before.end);
            all.clusters.push(first..first + own.len() as u32);
            work += own.first().map_or(0, |it| regions.cluster(it.place.polygon).size) * own.len();
        }
        let stretches: usize = doors.iter().map(|own| own.len().pow(2)).sum();
        if work.max(stretches) > polygons * MEAN_DOORS {
            return None;
        }
        for door in doors.iter_mut().flatten() {
            if let Some((crossing, beyond)) = &mut door.exit {
                let polygon = level.beyond(door.place.polygon, *crossing);
                *beyond += all.clusters[regions.cluster_index(polygon)].start;
            }
        }
        for own in &doors {
            for door in own {
                all.doors.push(Door { ways: all.stretches.len() as u32, ..*door });
                level.flood(door.place, 0, &mut frontier);
                all.stretches.extend(own.iter().map(|to| level.stretch(to, &frontier)));
            }
        }
        if !all.doors.is_empty() {
            let middle = all.doors.len() as u32 / 2;
            all.landmarks = Landmarks::new(all.doors.len(), middle, |it| all.onward(level, it));
        }
        Some(all)
    }

    /// The doors that a body may come to next from the one at `index`, each with the length of the way.
    fn onward(&self, level: &Level, index: u32) -> impl Iterator<Item = (u32, i64)> {
        let Door { place, ways, .. } = self.doors[index as usize];
        let others = self.clusters[level.regions().cluster_index(place.polygon)].clone();
        others.zip(&self.stretches[ways as usize..]).filter_map(|(other, stretch)| {
            let (crossing, beyond) = self.doors[other as usize].exit?;
            let jump = if let Crossing::Link(link) = crossing { level.jump_cost(link) } else { 0 };
            Some((beyond, i64::from(stretch.length) + jump))
        })
    }

    /// Runs A* over the doors. Lists those by which the shortest way enters each cluster, last first,
    /// unless it finds none within its steps. `costs` is working memory.
    pub fn search(
        &self,
        level: &Level,
        query: Query,
        frontier: &mut Frontier,
        costs: &mut Vec<i64>,
        way: &mut Vec<Place>,
    ) -> Option<()> {
        let (Query { from, to, disc, jumper }, regions) = (query, level.regions());
        let own = |polygon| self.clusters[regions.cluster_index(polygon)].clone();
        let [firsts, lasts] = [from, to].map(|end| {
            budget::spend(level.flood(end, disc.radius * 2, frontier) * FLOOD_STEPS);
            let weight = level.weight(end.polygon, disc);
            let costs = own(end.polygon).map(|door| {
                let Place { polygon, at } = self.doors[door as usize].place;
                Some(frontier.way_to(polygon)?.reach(at) * weight / PLAIN)
            });
            costs.collect::<ArrayVec<_, MAX_DOORS>>()
        });
        let last_doors = own(to.polygon);
        let ends = last_doors.clone().zip(&lasts).filter_map(|(door, rest)| Some((door, (*rest)?)));
        let bearings = self.landmarks.locate(ends);
        let leave =
            |frontier: &mut Frontier, costs: &mut [i64], index: u32, cost: i64, via, region| {
                let Door { place: Place { polygon, at }, exit, .. } = self.doors[index as usize];
                let Some((crossing, beyond)) = exit else { return };
                let (at, cost) = match crossing {
                    Crossing::Side(_) => (at, cost),
                    Crossing::Link(link) => {
                        (self.doors[beyond as usize].place.at, cost + level.jump_cost(link))
                    }
                };
                if cost < costs[beyond as usize]
                    && regions.of(polygon, disc) == region
                    && crossing.admits(level, polygon, disc, jumper)
                {
                    costs[beyond as usize] = cost;
                    if matches!(crossing, Crossing::Side(_)) {
                        // There is no use in coming back through the door at a greater cost.
                        costs[index as usize] = costs[index as usize].min(cost);
                    }
                    let left =
                        (to.at - at).rough_length().max(self.landmarks.bound(beyond, &bearings));
                    frontier.offer(beyond, Cone::at(at, cost), via, cost + left);
                }
            };
        costs.clear();
        costs.resize(self.doors.len(), i64::MAX);
        budget::spend(costs.len() / 64);
        let goal = self.doors.len() as u32;
        frontier.reset(self.doors.len() + 1);
        for (door, cost) in own(from.polygon).zip(firsts) {
            let region = regions.of(from.polygon, disc);
            cost.into_iter()
                .for_each(|cost| leave(frontier, costs, door, cost, Via::Start, region));
        }
        let start = budget::Mark::now();
        while start.spent() < SEARCH_STEPS as u64 {
            let (index, Cone { cost, .. }) = frontier.close_next()?;
            if index == goal {
                way.clear();
                way.extend(
                    frontier.back_from(goal).skip(1).map(|it| self.doors[it as usize].place),
                );
                return Some(());
            }
            let (Door { place, ways, .. }, via) = (self.doors[index as usize], Via::Node(index));
            if last_doors.contains(&index)
                && let Some(rest) = lasts[(index - last_doors.start) as usize]
            {
                frontier.offer(goal, Cone::at(to.at, cost + rest), via, cost + rest);
            }
            let (others, weight) = (own(place.polygon), level.weight(place.polygon, disc));
            let region = regions.of(place.polygon, disc);
            budget::spend(8 + others.len() / 2);
            for (other, stretch) in others.zip(&self.stretches[ways as usize..]) {
                // A body that is too wide for the shortest way has another, whose length is a guess.
                let halves = if disc.radius * 2 <= stretch.width.into() { 2 } else { 3 };
                let cost = cost + i64::from(stretch.length) * halves * weight / (2 * PLAIN);
                if stretch.beyond.is_some_and(|beyond| cost < costs[beyond as usize]) {
                    leave(frontier, costs, other, cost, via, region);
                }
            }
        }
        None
    }
}

/// The doors of each cluster, unless one has too many. An exit counts from the first door of the
/// cluster that it leads to.
fn place(level: &Level, Spacing { apart, each_edge }: Spacing) -> Option<Vec<Vec<Door>>> {
    let regions = level.regions();
    let mut borders = Vec::new();
    for (own, polygon) in (0..).zip(&level.geometry().polygons) {
        for (side, edge) in (0..).zip(&polygon.edges) {
            let Some(beyond) = edge.beyond else { continue };
            let clusters = [own, beyond].map(|it| regions.cluster_index(it));
            if (clusters[0], own) < (clusters[1], beyond)
                && (clusters[0] != clusters[1] || edge.bar != 0)
            {
                borders.push(((clusters, edge.bar), edge, [own, beyond], side));
            }
        }
    }
    borders.sort_by_key(|(between, edge, ..)| (*between, Reverse(edge.width)));
    let mut doors = vec![Vec::new(); regions.cluster_count()];
    let mut join = |ends: [Place; 2], crossings: [Option<Crossing>; 2]| {
        let [near, far] = ends.map(|end| regions.cluster_index(end.polygon));
        let slots = [doors[near].len(), doors[far].len() + usize::from(near == far)];
        [(0, near), (1, far)].into_iter().try_for_each(|(end, cluster)| {
            let exit = crossings[end].map(|crossing| (crossing, slots[1 - end] as u32));
            doors[cluster].push(Door { place: ends[end], exit, ways: 0 });
            (doors[cluster].len() <= MAX_DOORS).then_some(())
        })
    };
    for border in borders.chunk_by(|a, b| a.0 == b.0) {
        let mut kept = Vec::new();
        for &(_, edge, [own, beyond], side) in border {
            let parts = (edge.length / apart + 1).min(each_edge);
            for part in 0..parts {
                let middle = edge.from + edge.span.scaled(2 * part + 1, 2 * parts);
                let is_near = |other: &Point| (*other - middle).squared() < apart * apart;
                if edge.walled != [true; 2] && kept.iter().any(is_near) {
                    continue;
                }
                kept.push(middle);
                let back =
                    level.polygon(beyond).edges.iter().position(|it| it.beyond == Some(own))?;
                let ends = [own, beyond]
                    .map(|polygon| Place { polygon, at: level.polygon(polygon).nearest(middle) });
                join(ends, [side, back as u8].map(|side| Some(Crossing::Side(side))))?;
            }
        }
    }
    for (link, ends) in level.jumps().link_ends.iter() {
        join(*ends, [Some(Crossing::Link(link)), None])?;
    }
    Some(doors)
}

impl Level {
    /// Finds the way from a place to each polygon of its cluster that a body of this `width` can walk
    /// to. Gives how many there are.
    fn flood(&self, from: Place, width: i64, frontier: &mut Frontier) -> usize {
        let (polygons, regions) = (&self.geometry().polygons, self.regions());
        let (cluster, mut count) = (regions.cluster_index(from.polygon), 0);
        frontier.reset(polygons.len());
        frontier.offer(from.polygon, Cone::at(from.at, 0), Via::Start, 0);
        while let Some((polygon, cone)) = frontier.close_next() {
            count += 1;
            for (side, edge) in (0..).zip(&polygons[polygon as usize].edges) {
                if let Some(beyond) = edge.alike()
                    && !frontier.is_closed(beyond)
                    && regions.cluster_index(beyond) == cluster
                    && width <= edge.width.into()
                {
                    let (cone, middle) = (cone.through(edge), edge.from + edge.span.scaled(1, 2));
                    frontier.offer(beyond, cone, Via::Edge(polygon, side), cone.reach(middle));
                }
            }
        }
        count
    }

    /// The way that a flood has found to a place.
    fn stretch(&self, &Door { place: to, exit, .. }: &Door, frontier: &Frontier) -> Stretch {
        let length = frontier.way_to(to.polygon).map_or(i64::MAX, |way| way.reach(to.at));
        let (mut width, mut polygon) = (i32::MAX, to.polygon);
        while let Via::Edge(before, side) = frontier.via(polygon)
            && length < i64::MAX
        {
            width = width.min(self.polygon(before).edges[usize::from(side)].width);
            polygon = before;
        }
        Stretch { beyond: exit.map(|(_, door)| door), length: narrow(length), width }
    }
}
