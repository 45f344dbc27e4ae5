//! The floor in coarse, so that a search can tell quickly whether there is a way, and roughly where.
//!
//! The polygons are divided into small *clusters*, with no gate or border inside any. For a body of a given
//! width a cluster falls into *regions*: the sets of its polygons that the body can walk between
//! without leaving it. One table serves every width, because a cluster's polygons are joined widest
//! edge first, and each join remembers its width.

use std::cmp::Reverse;

use super::polygon::Polygon;
use super::terrain::PLAIN;
use super::{Bounds, Disc, Level, LinkId, Point, TerrainId};
use crate::math::{Len, narrow};

/// The polygons that a cluster grows to, in a level of this many. A search visits each cluster, and
/// the polygons of a few, so their number and their size grow alike.
fn cluster_size(polygons: usize) -> usize {
    (polygons / 8).isqrt().max(64)
}

/// A region, named by its first polygon. It means something only for one width of body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Region(pub u32);

#[derive(Clone, Debug)]
pub(super) struct Cluster {
    pub centre: Point,
    pub bounds: Bounds,
    /// How many polygons it has.
    pub size: usize,
}

/// A way out of a polygon that a region does not hold within itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct Portal {
    from: u32,
    pub to: u32,
    by: Crossing,
    /// The terrain on each side.
    terrains: [Option<TerrainId>; 2],
    /// The diameter of the widest body that can cross for certain, whatever the gates and its costs.
    sure_width: i32,
    /// The length of the way between the centres of the two clusters.
    length: i64,
    /// The parts of that length which are walked in the first cluster, and in the second.
    walks: [i32; 2],
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Crossing {
    Side(u8),
    Link(LinkId),
}

/// What the table holds for one polygon.
#[derive(Clone, Copy, Debug)]
struct Member {
    cluster: u32,
    /// The polygon whose region this one's is part of, for a body no wider than `width`.
    parent: u32,
    width: i32,
    /// The next polygon of the cluster, in an order that keeps every region together.
    next: Option<u32>,
    /// The first portal of this polygon or of a later one, in that order.
    portal: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Regions {
    members: Vec<Member>,
    clusters: Vec<Cluster>,
    portals: Vec<Portal>,
}

impl Regions {
    pub fn new(level: &Level) -> Regions {
        let alone = Member { cluster: 0, parent: 0, width: -1, next: None, portal: 0 };
        let mut all =
            Regions { members: vec![alone; level.geometry().polygons.len()], ..Regions::default() };
        let clusters = divide(&level.geometry().polygons);
        for (cluster, polygons) in clusters.iter().enumerate() {
            polygons.iter().for_each(|own| all.member_mut(*own).cluster = cluster as u32);
            let corners = || polygons.iter().flat_map(|own| level.corners(*own as usize));
            let sum = corners().map(Point::from).fold(Point::default(), |sum, at| sum + at);
            let centre = sum.scaled(1, polygons.len() as i64 * 3);
            let (bounds, size) = (Bounds::around(corners()), polygons.len());
            all.clusters.push(Cluster { centre, bounds, size });
        }
        clusters.iter().for_each(|polygons| all.join(polygons, level));
        clusters.iter().for_each(|polygons| all.add_portals(polygons, level));
        all
    }

    /// The region that a polygon is in, for this body.
    #[inline]
    pub fn of(&self, polygon: u32, disc: Disc) -> Region {
        Region(self.root(polygon, disc.radius * 2))
    }

    pub fn cluster(&self, polygon: u32) -> &Cluster {
        &self.clusters[self.cluster_index(polygon)]
    }

    #[inline]
    pub fn cluster_index(&self, polygon: u32) -> usize {
        self.member(polygon).cluster as usize
    }

    pub fn cluster_count(&self) -> usize {
        self.clusters.len()
    }

    pub fn polygons(&self, region: Region, disc: Disc) -> impl Iterator<Item = u32> {
        self.from(region.0).take_while(move |polygon| self.of(*polygon, disc) == region)
    }

    /// The ways out of a region, whether or not they are open to the body.
    pub fn portals(&self, region: Region, disc: Disc) -> impl Iterator<Item = &Portal> {
        let rest = self.portals[self.member(region.0).portal as usize..].iter();
        rest.take_while(move |portal| self.of(portal.from, disc) == region)
    }

    fn member(&self, polygon: u32) -> &Member {
        &self.members[polygon as usize]
    }

    fn member_mut(&mut self, polygon: u32) -> &mut Member {
        &mut self.members[polygon as usize]
    }

    /// A polygon, and those that come after it in its cluster.
    fn from(&self, polygon: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(polygon), |polygon| self.member(*polygon).next)
    }

    #[inline]
    fn root(&self, mut polygon: u32, width: i64) -> u32 {
        while i64::from(self.member(polygon).width) >= width {
            polygon = self.member(polygon).parent;
        }
        polygon
    }

    /// Joins a cluster's polygons as Kruskal's algorithm does. The smaller set goes under the larger,
    /// so no polygon is more than nine joins from its root.
    fn join(&mut self, polygons: &[u32], level: &Level) {
        let cluster = self.member(polygons[0]).cluster;
        let mut inner: Vec<_> = (polygons.iter())
            .flat_map(|&own| {
                let edges = level.polygon(own).edges.iter();
                edges.filter_map(move |edge| Some((Reverse(edge.width), own, edge.alike()?)))
            })
            .filter(|&(_, own, beyond)| own < beyond && self.member(beyond).cluster == cluster)
            .collect();
        inner.sort_unstable();
        for (Reverse(width), a, b) in inner {
            let mut roots = [a, b].map(|polygon| self.root(polygon, 0));
            if roots[0] == roots[1] {
                continue;
            }
            roots.sort_by_key(|root| Reverse(self.from(*root).count()));
            let [larger, smaller] = roots;
            let last = self.from(larger).last().unwrap_or(larger);
            self.member_mut(last).next = Some(smaller);
            let joined = self.member_mut(smaller);
            (joined.parent, joined.width) = (larger, width);
        }
    }

    fn add_portals(&mut self, polygons: &[u32], level: &Level) {
        let mut exits = self.exits(polygons, level);
        let order: Vec<_> = self.from(self.root(polygons[0], 0)).collect();
        for polygon in order {
            self.member_mut(polygon).portal = self.portals.len() as u32;
            self.portals.extend(exits.extract_if(.., |exit| exit.from == polygon));
            for link in level.links_from(polygon) {
                let [start, landing] = level.jumps().link_ends[link];
                let [here, there] = [polygon, landing.polygon].map(|it| self.cluster(it).centre);
                let walks = [start.at - here, there - landing.at].map(Point::length);
                let (ends, by) = ([polygon, landing.polygon], Crossing::Link(link));
                self.portals.push(Portal::new(level, ends, by, walks, level.jump_cost(link)));
            }
        }
    }

    /// The edges that leave a cluster or lie under a gate, less each that another makes needless: one
    /// as wide, under the same gates, between the same regions for any body that fits.
    fn exits(&self, polygons: &[u32], level: &Level) -> Vec<Portal> {
        let mut all = Vec::new();
        for &from in polygons {
            for (side, edge) in (0..).zip(&level.polygon(from).edges) {
                let Some(to) = edge.beyond else { continue };
                if edge.bar != 0 || self.member(to).cluster != self.member(from).cluster {
                    let middle = edge.from + edge.span.scaled(1, 2);
                    let half = |polygon| (self.cluster(polygon).centre - middle).length();
                    let walks = [from, to].map(half);
                    all.push((
                        edge,
                        Portal::new(level, [from, to], Crossing::Side(side), walks, 1),
                    ));
                }
            }
        }
        all.sort_by_key(|(edge, portal)| (Reverse(edge.width), portal.length));
        let mut kept = Vec::<(u32, Portal)>::new();
        for (edge, portal) in all {
            let ends = |it: &Portal| [it.from, it.to].map(|end| self.root(end, edge.width.into()));
            let own = ends(&portal);
            if !kept.iter().any(|(bar, other)| *bar == edge.bar && ends(other) == own) {
                kept.push((edge.bar, portal));
            }
        }
        kept.into_iter().map(|(_, portal)| portal).collect()
    }
}

impl Portal {
    fn new(
        level: &Level,
        [from, to]: [u32; 2],
        by: Crossing,
        walks: [i64; 2],
        between: i64,
    ) -> Portal {
        let sure_width = match by {
            Crossing::Side(side) => {
                let edge = &level.polygon(from).edges[usize::from(side)];
                edge.alike().map_or(-1, |_| edge.width)
            }
            Crossing::Link(_) => -1,
        };
        let terrains = [from, to].map(|polygon| level.polygon(polygon).terrain);
        let (length, walks) = (walks[0] + between + walks[1], walks.map(narrow));
        Portal { from, to, by, terrains, sure_width, length, walks }
    }

    /// What the portal costs a body, as a length.
    #[inline]
    pub fn cost(&self, level: &Level, disc: Disc) -> i64 {
        let toll = |side: usize| {
            i64::from(self.walks[side])
                * (level.cost_of(self.terrains[side], disc.costs).weight() - PLAIN)
        };
        self.length + if self.terrains == [None; 2] { 0 } else { (toll(0) + toll(1)) / PLAIN }
    }

    #[inline]
    pub fn admits(&self, level: &Level, disc: Disc, jumper: Option<Len>) -> bool {
        disc.radius * 2 <= self.sure_width.into() || self.by.admits(level, self.from, disc, jumper)
    }
}

impl Crossing {
    /// Whether a body can leave a polygon this way. `jumper` is its whole radius, if it takes jump links.
    #[inline]
    pub fn admits(self, level: &Level, from: u32, disc: Disc, jumper: Option<Len>) -> bool {
        match self {
            Crossing::Side(side) => {
                level.passage(from, &level.polygon(from).edges[usize::from(side)], disc).is_some()
            }
            Crossing::Link(link) => {
                jumper.is_some_and(|radius| level.data.links[link].admits(radius, disc.gates))
                    && level.may_enter(from, level.beyond(from, self), disc.costs)
            }
        }
    }
}

impl Level {
    /// The polygon that a crossing leads to.
    pub(super) fn beyond(&self, from: u32, by: Crossing) -> u32 {
        match by {
            Crossing::Side(side) => {
                self.polygon(from).edges[usize::from(side)].beyond.unwrap_or(from)
            }
            Crossing::Link(link) => self.jumps().link_ends[link][1].polygon,
        }
    }
}

/// Grows clusters breadth first, so that they are compact. Each is joined by edges with no gate
/// or border. A scrap of a cluster joins a neighbour that has room for it.
fn divide(polygons: &[Polygon]) -> Vec<Vec<u32>> {
    let neighbours = |own: u32| polygons[own as usize].edges.iter().filter_map(|edge| edge.alike());
    let (mut clusters, mut owners) = (Vec::<Vec<u32>>::new(), vec![None; polygons.len()]);
    let full = cluster_size(polygons.len());
    let (scrap, most) = (full * 3 / 8, full * 3 / 2);
    for seed in 0..polygons.len() {
        if owners[seed].is_some() {
            continue;
        }
        let (mut grown, mut searched) = (vec![seed as u32], 0);
        owners[seed] = Some(clusters.len());
        while let Some(&own) = grown.get(searched) {
            searched += 1;
            for beyond in neighbours(own) {
                if grown.len() < full && owners[beyond as usize].is_none() {
                    owners[beyond as usize] = Some(clusters.len());
                    grown.push(beyond);
                }
            }
        }
        let around = grown.iter().flat_map(|own| neighbours(*own));
        let older = around.filter_map(|beyond| owners[beyond as usize]);
        let least = older.filter_map(|owner| Some((clusters.get(owner)?.len(), owner))).min();
        match least.filter(|(size, _)| grown.len() < scrap && size + grown.len() <= most) {
            Some((_, host)) => {
                grown.iter().for_each(|own| owners[*own as usize] = Some(host));
                clusters[host].extend(grown);
            }
            None => clusters.push(grown),
        }
    }
    clusters
}
