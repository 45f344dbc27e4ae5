//! The floor in coarse, so that a search can tell quickly whether there is a way, and roughly where.
//!
//! The polygons are divided into small *clusters*, with no gate inside any. For a body of a given
//! width a cluster falls into *regions*: the sets of its polygons that the body can walk between
//! without leaving it. One table serves every width, because a cluster's polygons are joined widest
//! edge first, and each join remembers its width.

use std::cmp::Reverse;

use super::polygon::Polygon;
use super::{Bounds, Disc, Level, LinkId, Point};

/// The polygons that a cluster grows to.
const CLUSTER: usize = 64;
/// A cluster of fewer polygons than this joins a neighbour, if the two have at most `MAX_CLUSTER`.
const SCRAP: usize = 24;
const MAX_CLUSTER: usize = 96;

/// A region, named by its first polygon. It means something only for one width of body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Region(pub u16);

#[derive(Clone, Debug)]
pub(super) struct Cluster {
    pub centre: Point,
    pub bounds: Bounds,
}

/// A way out of a polygon that a region does not hold within itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct Portal {
    from: u16,
    pub to: u16,
    pub by: Crossing,
    /// The length of the way between the centres of the two clusters.
    pub cost: i64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Crossing {
    Side(u8),
    Link(LinkId),
}

/// What the table holds for one polygon.
#[derive(Clone, Copy, Debug)]
struct Member {
    cluster: u16,
    /// The polygon whose region this one's is part of, for a body no wider than `width`.
    parent: u16,
    width: i32,
    /// The next polygon of the cluster, in an order that keeps every region together.
    next: Option<u16>,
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
            polygons.iter().for_each(|own| all.member_mut(*own).cluster = cluster as u16);
            let corners = || polygons.iter().flat_map(|own| level.corners(usize::from(*own)));
            let sum = corners().map(Point::from).fold(Point::default(), |sum, at| sum + at);
            let centre = sum.scaled(1, polygons.len() as i64 * 3);
            all.clusters.push(Cluster { centre, bounds: Bounds::around(corners()) });
        }
        clusters.iter().for_each(|polygons| all.join(polygons, level));
        clusters.iter().for_each(|polygons| all.add_portals(polygons, level));
        all
    }

    /// The region that a polygon is in, for this body.
    pub fn of(&self, polygon: u16, disc: Disc) -> Region {
        Region(self.root(polygon, disc.radius * 2))
    }

    pub fn cluster(&self, polygon: u16) -> &Cluster {
        &self.clusters[usize::from(self.member(polygon).cluster)]
    }

    pub fn polygons(&self, region: Region, disc: Disc) -> impl Iterator<Item = u16> {
        self.from(region.0).take_while(move |polygon| self.of(*polygon, disc) == region)
    }

    /// The ways out of a region, whether or not they are open to the body.
    pub fn portals(&self, region: Region, disc: Disc) -> impl Iterator<Item = &Portal> {
        let rest = self.portals[self.member(region.0).portal as usize..].iter();
        rest.take_while(move |portal| self.of(portal.from, disc) == region)
    }

    fn member(&self, polygon: u16) -> &Member {
        &self.members[usize::from(polygon)]
    }

    fn member_mut(&mut self, polygon: u16) -> &mut Member {
        &mut self.members[usize::from(polygon)]
    }

    /// A polygon, and those that come after it in its cluster.
    fn from(&self, polygon: u16) -> impl Iterator<Item = u16> {
        std::iter::successors(Some(polygon), |polygon| self.member(*polygon).next)
    }

    fn root(&self, mut polygon: u16, width: i64) -> u16 {
        while i64::from(self.member(polygon).width) >= width {
            polygon = self.member(polygon).parent;
        }
        polygon
    }

    /// Joins a cluster's polygons as Kruskal's algorithm does. The smaller set goes under the larger,
    /// so no polygon is more than six joins from its root.
    fn join(&mut self, polygons: &[u16], level: &Level) {
        let cluster = self.member(polygons[0]).cluster;
        let mut inner: Vec<_> = (polygons.iter())
            .flat_map(|&own| {
                let edges = level.polygon(own).edges.iter();
                edges.filter_map(move |edge| Some((Reverse(edge.width), own, edge.ungated()?)))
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

    fn add_portals(&mut self, polygons: &[u16], level: &Level) {
        let mut exits = self.exits(polygons, level);
        let order: Vec<_> = self.from(self.root(polygons[0], 0)).collect();
        for polygon in order {
            self.member_mut(polygon).portal = self.portals.len() as u32;
            self.portals.extend(exits.extract_if(.., |exit| exit.from == polygon));
            for link in level.links_from(polygon) {
                let [start, landing] = level.jumps().link_ends[link];
                let [here, there] = [polygon, landing.polygon].map(|it| self.cluster(it).centre);
                let walks = (start.at - here).length() + (there - landing.at).length();
                let (by, cost) = (Crossing::Link(link), walks + level.jump_cost(link));
                self.portals.push(Portal { from: polygon, to: landing.polygon, by, cost });
            }
        }
    }

    /// The edges that leave a cluster or lie under a gate, less each that another makes needless: one
    /// as wide, under the same gates, between the same regions for any body that fits.
    fn exits(&self, polygons: &[u16], level: &Level) -> Vec<Portal> {
        let mut all = Vec::new();
        for &from in polygons {
            for (side, edge) in (0..).zip(&level.polygon(from).edges) {
                let Some(to) = edge.beyond else { continue };
                if edge.gates != 0 || self.member(to).cluster != self.member(from).cluster {
                    let middle = edge.from + edge.span.scaled(1, 2);
                    let half = |polygon| (self.cluster(polygon).centre - middle).length();
                    let cost = half(from) + half(to) + 1;
                    all.push((edge, Portal { from, to, by: Crossing::Side(side), cost }));
                }
            }
        }
        all.sort_by_key(|(edge, portal)| (Reverse(edge.width), portal.cost));
        let mut kept = Vec::<(u32, Portal)>::new();
        for (edge, portal) in all {
            let ends = |it: &Portal| [it.from, it.to].map(|end| self.root(end, edge.width.into()));
            let own = ends(&portal);
            if !kept.iter().any(|(gates, other)| *gates == edge.gates && ends(other) == own) {
                kept.push((edge.gates, portal));
            }
        }
        kept.into_iter().map(|(_, portal)| portal).collect()
    }
}

impl Portal {
    /// Whether a body can take the portal. `jumper` is its whole radius, if it takes jump links.
    pub fn admits(&self, level: &Level, disc: Disc, jumper: Option<crate::math::Len>) -> bool {
        match self.by {
            Crossing::Side(side) => {
                let edge = &level.polygon(self.from).edges[usize::from(side)];
                edge.passage(disc.radius, disc.gates).is_some()
            }
            Crossing::Link(link) => {
                jumper.is_some_and(|radius| level.data.links[link].admits(radius, disc.gates))
            }
        }
    }
}

/// Grows clusters breadth first, so that they are compact. Each is joined by edges with no gate.
fn divide(polygons: &[Polygon]) -> Vec<Vec<u16>> {
    let neighbours =
        |own: u16| polygons[usize::from(own)].edges.iter().filter_map(|edge| edge.ungated());
    let (mut clusters, mut owners) = (Vec::<Vec<u16>>::new(), vec![None; polygons.len()]);
    for seed in 0..polygons.len() {
        if owners[seed].is_some() {
            continue;
        }
        let (mut grown, mut searched) = (vec![seed as u16], 0);
        owners[seed] = Some(clusters.len());
        while let Some(&own) = grown.get(searched) {
            searched += 1;
            for beyond in neighbours(own) {
                if grown.len() < CLUSTER && owners[usize::from(beyond)].is_none() {
                    owners[usize::from(beyond)] = Some(clusters.len());
                    grown.push(beyond);
                }
            }
        }
        let around = grown.iter().flat_map(|own| neighbours(*own));
        let older = around.filter_map(|beyond| owners[usize::from(beyond)]);
        let least = older.filter_map(|owner| Some((clusters.get(owner)?.len(), owner))).min();
        match least.filter(|(size, _)| grown.len() < SCRAP && size + grown.len() <= MAX_CLUSTER) {
            Some((_, host)) => {
                grown.iter().for_each(|own| owners[usize::from(*own)] = Some(host));
                clusters[host].extend(grown);
            }
            None => clusters.push(grown),
        }
    }
    clusters
}
