//! Where bodies can stand, and what blocks sight.
//!
//! The floor is a mesh of triangles. Storeys may lie over one another, so a body knows which
//! polygon it is on. An edge with no neighbour is a wall or a ledge; only blockers stop sight.

mod air;
mod cone;
mod data;
mod doors;
mod frontier;
mod funnel;
mod gates;
mod jump;
mod landmarks;
mod places;
mod platform;
mod point;
mod polygon;
mod regions;
mod search;
mod sight;
mod slide;
mod terrain;
#[cfg(test)]
mod tests;
mod tree;

use std::cell::Cell;
use std::sync::OnceLock;

pub(crate) use air::Hull;
pub use data::{
    LevelData, LevelError, MAX_BLOCKERS, MAX_GATES, MAX_INSET, MAX_ITEMS, MAX_OUTLINE, MAX_PLACES,
    MAX_POLYGONS, MAX_VERTICES,
};
use doors::Doors;
pub(crate) use funnel::{Corner, MAX_CORNERS, Pass, Path};
pub use gates::Gates;
use jump::Jump;
pub use places::{Area, Gate, GateId, Item, ItemId, Link, LinkId, Marker, PatrolRoute, Waypoint};
pub use platform::{MAX_PLATFORMS, MAX_STOPS, Platform, PlatformId, Stop};
pub use point::Point;
use polygon::{Edge, Polygon};
use regions::Regions;
pub(crate) use search::Query;
use serde::{Deserialize, Serialize};
use sight::Facet;
pub use sight::wall;
pub(crate) use slide::{Disc, Place};
pub use terrain::{AreaCost, Cost, Costs, MAX_AREA_COSTS, TerrainId};
pub use tree::{Bounds, Tree};

use crate::budget::{self, Mark};
use crate::id::{Named, Table};
use crate::math::{Len, Vec3};

/// Heights this close count as equal, so that a point on a slope is not moved along it.
const SAME_HEIGHT: Len = Len::mm(400);

/// Checked data, and what is worked out from it. Decoding one checks it.
///
/// What is worked out is many times the size of the data, and a pack may hold thousands of levels,
/// so it waits until it is first needed.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "LevelData")]
pub struct Level {
    data: LevelData,
    geometry: OnceLock<Geometry>,
    jumps: OnceLock<Jumps>,
    regions: OnceLock<Regions>,
    doors: OnceLock<Option<Doors>>,
}

#[derive(Clone, Debug)]
struct Geometry {
    polygons: Vec<Polygon>,
    floor_tree: Tree,
    blocker_tree: Tree,
    /// One facet for each blocker.
    facets: Vec<Facet>,
    /// Each set of gates that bars some edge. The first is empty.
    bars: Vec<Vec<GateId>>,
    /// A box for each gate.
    gate_tree: Tree,
    initial_gates: Gates,
}

#[derive(Clone, Debug)]
struct Jumps {
    link_ends: Table<LinkId, [Place; 2]>,
    /// Each jump link with the polygon that it starts from, sorted.
    take_offs: Vec<(u32, LinkId)>,
}

/// A position that is known to be on a level's floor, or in the air above it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub position: Vec3,
    polygon: u32,
    footing: Footing,
}

/// What holds a body up, which also says what its spot's polygon means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Footing {
    /// The body stands on the polygon.
    #[default]
    Floor,
    /// The body has left the polygon by a jump link.
    Jump(Jump),
    /// A motion holds the body straight above the polygon.
    Leap,
    /// The body flies, and the polygon is the last floor that was below it.
    Wing,
    /// The body has fallen for `age` ticks toward the polygon's point `to`, which is in 1/16 m.
    Fall { to: [i16; 2], age: u8 },
}

impl Spot {
    /// The index of the spot's triangle in [`Level::floor`].
    #[doc(hidden)]
    pub fn polygon(self) -> usize {
        self.polygon as usize
    }

    /// Whether the body is in a jump or a fall, which nothing can steer or stop.
    pub fn is_in_flight(self) -> bool {
        matches!(self.footing, Footing::Jump(_) | Footing::Fall { .. })
    }

    /// Whether the body is on the wing.
    pub fn is_flying(self) -> bool {
        self.footing == Footing::Wing
    }

    pub(crate) fn is_leaping(self) -> bool {
        self.footing == Footing::Leap
    }

    pub(crate) fn is_falling(self) -> bool {
        matches!(self.footing, Footing::Fall { .. })
    }

    pub(crate) fn is_on_floor(self) -> bool {
        self.footing == Footing::Floor
    }
}

impl Level {
    pub fn new(data: LevelData) -> Result<Level, LevelError> {
        data.check()?;
        polygon::check(&data)?;
        Ok(Level {
            data,
            geometry: OnceLock::new(),
            jumps: OnceLock::new(),
            regions: OnceLock::new(),
            doors: OnceLock::new(),
        })
    }

    /// Works out now what the first query otherwise would, so that no tick pays for it.
    pub(crate) fn prepare(&self) {
        self.geometry();
        self.jumps();
        self.regions();
    }

    /// Also works out the doors, which only a level that is played needs.
    pub(crate) fn prepare_for_play(&self) {
        self.prepare();
        self.doors();
    }

    /// The most time and memory that [`prepare`](Level::prepare) takes, counted in floor triangles.
    /// Placing a link may have to try every triangle.
    pub(crate) fn preparation_cost(&self) -> usize {
        let LevelData { triangles, blockers, links, .. } = &self.data;
        triangles.len() * (1 + links.rows().len() / 32) + blockers.len() / 2
    }

    /// The memory that [`prepare`](Level::prepare) takes, counted in floor triangles, if the level is
    /// so large that the time would show as a stall.
    pub(crate) fn bulk(&self) -> Option<usize> {
        let (floor, blockers) = (self.data.triangles.len(), self.data.blockers.len());
        (floor > 1 << 15 || blockers > 1 << 17).then_some(floor + blockers / 2)
    }

    #[inline]
    fn geometry(&self) -> &Geometry {
        self.geometry.get_or_init(|| {
            let (polygons, bars) = polygon::join(&self.data).expect("the floor was checked");
            let gates = self.gates().rows().iter().map(|gate| {
                let [[from, to, to_top], [.., from_top]] = wall(gate.from, gate.to, gate.height);
                [from, to, Vec3 { y: to_top.y.max(from_top.y), ..to }]
            });
            let closed = self.gates().iter().filter(|(_, gate)| gate.closed);
            Geometry {
                polygons,
                floor_tree: Tree::new(&self.floor().collect::<Vec<_>>()),
                blocker_tree: Tree::new(&self.data.blockers),
                facets: self.data.blockers.iter().copied().map(Facet::new).collect(),
                bars,
                gate_tree: Tree::new(&gates.collect::<Vec<_>>()),
                initial_gates: closed.fold(Gates::OPEN, |all, (id, _)| all.with(id, true)),
            }
        })
    }

    fn regions(&self) -> &Regions {
        self.regions.get_or_init(|| Regions::new(self))
    }

    fn doors(&self) -> Option<&Doors> {
        self.doors.get_or_init(|| Doors::new(self)).as_ref()
    }

    fn jumps(&self) -> &Jumps {
        self.jumps.get_or_init(|| {
            let ends = |link: &Link| [link.from, link.to].map(|end| self.place(self.nearest(end)));
            let link_ends = Table::from(self.links().rows().iter().map(ends).collect::<Vec<_>>());
            let mut take_offs: Vec<_> =
                link_ends.iter().map(|(id, ends)| (ends[0].polygon, id)).collect();
            take_offs.sort_unstable();
            Jumps { link_ends, take_offs }
        })
    }

    /// A flat floor that spans `-corner..corner`, with a high wall round it.
    pub fn arena(name: &str, corner: Vec3) -> Level {
        let Vec3 { x, z, .. } = corner.map(|axis| axis.clamp(Len::mm(10), Len::WORLD));
        let vertices =
            [(-x, -z), (x, -z), (x, z), (-x, z)].map(|(x, z)| Vec3::new(x, Len::ZERO, z));
        let side =
            |index: usize| wall(vertices[index], vertices[(index + 1) % 4], Len::metres(100));
        let data = LevelData {
            name: name.to_owned(),
            vertices: vertices.into(),
            triangles: vec![[0, 1, 2], [0, 2, 3]],
            blockers: (0..4).flat_map(side).collect(),
            ..LevelData::default()
        };
        Level::new(data).expect("a rectangle within the world is a level")
    }

    /// This level with these items. They are checked only when the level is next decoded.
    pub fn with_items(mut self, items: Vec<Item>) -> Level {
        self.data.items = items.into();
        self
    }

    pub fn data(&self) -> &LevelData {
        &self.data
    }

    pub fn name(&self) -> &str {
        &self.data.name
    }

    /// The floor's triangles, for drawing.
    pub fn floor(&self) -> impl Iterator<Item = [Vec3; 3]> {
        (0..self.data.triangles.len()).map(|index| self.corners(index))
    }

    /// The edges at which the floor ends, for drawing.
    pub fn outline(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.geometry().polygons.iter().zip(self.floor()).flat_map(|(polygon, corners)| {
            let ends = (0..3).filter(|side| polygon.edges[*side].beyond.is_none());
            ends.map(move |side| [corners[side], corners[(side + 1) % 3]])
        })
    }

    /// The triangles that stop sight and shots, for drawing.
    pub fn blockers(&self) -> &[[Vec3; 3]] {
        &self.data.blockers
    }

    pub fn markers(&self) -> &[Marker] {
        &self.data.markers
    }

    pub fn marker(&self, name: &str) -> Option<&Marker> {
        find_named(self.markers(), name)
    }

    pub fn areas(&self) -> &[Area] {
        &self.data.areas
    }

    pub fn area(&self, name: &str) -> Option<&Area> {
        find_named(self.areas(), name)
    }

    pub fn routes(&self) -> &[PatrolRoute] {
        &self.data.routes
    }

    pub fn items(&self) -> &Table<ItemId, Item> {
        &self.data.items
    }

    pub fn gates(&self) -> &Table<GateId, Gate> {
        &self.data.gates
    }

    pub fn links(&self) -> &Table<LinkId, Link> {
        &self.data.links
    }

    /// The floor nearest to `position`. Floor below counts as nearer than floor above, so that a
    /// body jumping under a bridge is not taken to be on it.
    pub fn nearest(&self, position: Vec3) -> Spot {
        let (at, y) = (Point::from(position), position.y.clamp(-Len::WORLD, Len::WORLD).wide());
        let score = |aside: Point, above: i64| {
            let beyond = (above.abs() - SAME_HEIGHT.wide()).max(0);
            aside.squared() + (if above > 0 { beyond * 2 } else { beyond / 4 }).pow(2)
        };
        // The lowest index wins a tie, whatever the shape of the tree.
        let best = Cell::new((i64::MAX, 0));
        let least = |Bounds { min, max }: &Bounds| {
            let near = Point { x: at.x.clamp(min[0], max[0]), z: at.z.clamp(min[2], max[2]) };
            score(near - at, y.clamp(min[1], max[1]) - y)
        };
        let mut judge = |index: usize| {
            let polygon = &self.geometry().polygons[index];
            let near = polygon.nearest(at);
            let own = score(near - at, polygon.surface(near).y.wide() - y);
            best.set(best.get().min((own, index as u32)));
        };
        // A good first guess rules out most of the tree. The floor straight below or above nearly
        // always wins.
        let (start, tree) = (Mark::now(), &self.geometry().floor_tree);
        tree.query(start, |bounds| bounds.covers(at), &mut judge);
        if best.get().0 > 0 {
            tree.descend(least, &mut judge);
        }
        tree.query(start, |bounds| least(bounds) <= best.get().0, &mut judge);
        let polygon = best.get().1;
        self.spot(Place { polygon, at: self.polygon(polygon).nearest(at) })
    }

    /// The highest floor straight below `position`.
    pub fn floor_under(&self, position: Vec3) -> Option<Spot> {
        let (at, mut highest) = (Point::from(position), None::<Spot>);
        self.geometry().floor_tree.query(
            Mark::now(),
            |bounds| bounds.covers(at),
            |index| {
                let spot = self.spot(Place { polygon: index as u32, at });
                if self.geometry().polygons[index].contains(at) && spot.position.y <= position.y {
                    let both = highest.into_iter().chain([spot]);
                    highest = both.max_by_key(|spot| (spot.position.y, spot.polygon));
                }
            },
        );
        highest
    }

    /// Whether a spot from outside this process belongs to this level.
    pub fn holds(&self, spot: Spot) -> bool {
        let is_placed = |polygon: &Polygon| match spot.footing {
            Footing::Jump(jump) => self.data.links.has(jump.link),
            Footing::Floor | Footing::Leap => polygon.contains(spot.position.into()),
            Footing::Wing | Footing::Fall { .. } => true,
        };
        spot.position.is_in_world()
            && self.geometry().polygons.get(spot.polygon as usize).is_some_and(is_placed)
    }

    /// Where a body stands, where it will land, or the floor that it flies over.
    #[inline]
    pub(crate) fn place(&self, spot: Spot) -> Place {
        let near = |at| Place { polygon: spot.polygon, at: self.polygon(spot.polygon).nearest(at) };
        match spot.footing {
            Footing::Floor | Footing::Leap => {
                Place { polygon: spot.polygon, at: spot.position.into() }
            }
            Footing::Jump(jump) => self.jumps().link_ends[jump.link][1],
            Footing::Wing => near(spot.position.into()),
            Footing::Fall { to, .. } => near(air::unpacked(to)),
        }
    }

    pub(crate) fn spot(&self, Place { polygon, at }: Place) -> Spot {
        Spot { position: self.polygon(polygon).surface(at), polygon, footing: Footing::Floor }
    }

    fn polygon(&self, index: u32) -> &Polygon {
        &self.geometry().polygons[index as usize]
    }

    /// The polygon that a body enters by crossing an edge of the polygon `from`, if it can.
    #[inline]
    fn passage(&self, from: u32, edge: &Edge, disc: Disc) -> Option<u32> {
        let is_barred = || {
            let bar = &self.geometry().bars[edge.bar as usize];
            budget::spend(bar.len() / 4);
            bar.iter().any(|gate| disc.gates.is_closed(*gate))
        };
        edge.beyond.filter(|beyond| {
            disc.radius * 2 <= i64::from(edge.width)
                && (edge.bar == 0 || !is_barred())
                && (!edge.is_border || self.may_enter(from, *beyond, disc.costs))
        })
    }

    fn corners(&self, index: usize) -> [Vec3; 3] {
        self.data.triangles[index].map(|corner| self.data.vertices[corner as usize])
    }
}

fn find_named<'a, T: Named>(places: &'a [T], name: &str) -> Option<&'a T> {
    places.iter().inspect(|_| budget::spend(1)).find(|place| place.name() == name)
}

impl TryFrom<LevelData> for Level {
    type Error = LevelError;
    fn try_from(data: LevelData) -> Result<Level, LevelError> {
        Level::new(data)
    }
}

impl Serialize for Level {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.data.serialize(serializer)
    }
}

impl PartialEq for Level {
    fn eq(&self, other: &Level) -> bool {
        self.data == other.data
    }
}

impl Eq for Level {}

impl Named for Level {
    fn name(&self) -> &str {
        &self.data.name
    }
}
