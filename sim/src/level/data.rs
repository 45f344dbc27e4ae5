//! A level as it is stored, and the checks that make it safe wherever it came from.

use serde::{Deserialize, Serialize};

use super::{
    Area, AreaCost, Gate, GateId, Item, ItemId, Link, LinkId, MAX_PLATFORMS, Marker, PatrolRoute,
    Platform, PlatformId, TerrainId,
};
use crate::id::Table;
use crate::math::{Len, Vec3};

/// The most triangles in one level's floor. Joining and cutting make more than were written.
pub const MAX_POLYGONS: usize = 1 << 20;
/// The most vertices in one level's floor.
pub const MAX_VERTICES: usize = 3 * MAX_POLYGONS;
/// The most triangles that block sight in one level.
pub const MAX_BLOCKERS: usize = 1 << 19;
/// The most gates in one level.
pub const MAX_GATES: usize = 1024;
/// The most items in one level.
pub const MAX_ITEMS: usize = 256;
/// The most markers in one level, and likewise areas, jump links, routes and waypoints in a route.
pub const MAX_PLACES: usize = 1024;
/// The most corners of one outline.
pub const MAX_OUTLINE: usize = 1024;
/// The most that a mesh can have been shrunk by its bake.
pub const MAX_INSET: Len = Len::metres(4);

/// All that is stored of a level. [`Level::new`](super::Level::new) works out the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelData {
    pub name: String,
    pub vertices: Vec<Vec3>,
    /// The floor's triangles. Each turns from +x toward +z, and two that share an edge are joined
    /// by it.
    pub triangles: Vec<[u32; 3]>,
    /// Edges that lie across a gap between walls, with the width of the gap. An edge that itself
    /// reaches from wall to wall need not be listed.
    pub narrows: Vec<([u32; 2], Len)>,
    /// Edges that lie under a gate.
    pub thresholds: Vec<([u32; 2], GateId)>,
    /// How far the mesh's edge already stands back from the real walls. It counts toward every
    /// body's radius.
    pub inset: Len,
    /// Triangles that stop sight and shots, as the floor also does.
    pub blockers: Vec<[Vec3; 3]>,
    pub markers: Vec<Marker>,
    pub areas: Vec<Area>,
    pub items: Table<ItemId, Item>,
    pub gates: Table<GateId, Gate>,
    pub links: Table<LinkId, Link>,
    #[serde(default)]
    pub platforms: Table<PlatformId, Platform>,
    #[serde(default)]
    pub routes: Vec<PatrolRoute>,
    /// Each type and cost that some area gives to the floor.
    #[serde(default)]
    pub terrains: Table<TerrainId, AreaCost>,
    /// The triangles that lie in such an area.
    #[serde(default)]
    pub patches: Vec<(u32, TerrainId)>,
}

/// Why some data is not a level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LevelError {
    #[error("the level has no floor")]
    NoFloor,
    #[error("the level has {count} {what}, and the limit is {limit}")]
    TooMany { what: &'static str, count: usize, limit: usize },
    #[error("the level reaches further than 2,048 m from the origin")]
    TooLarge,
    #[error("floor triangle {0} lacks a corner, has no area, or faces down")]
    BadTriangle(usize),
    #[error("floor triangle {0} overlaps another along an edge")]
    Overlap(usize),
    #[error("the level has {0} that is out of range")]
    OutOfRange(&'static str),
}

impl LevelData {
    /// Checks all but the floor's triangles, which are checked as they are joined.
    pub(super) fn check(&self) -> Result<(), LevelError> {
        let outline = self.areas.iter().map(|area| area.outline.len()).max().unwrap_or(0);
        let waypoints = self.routes.iter().map(|route| route.waypoints.len());
        let sizes = [
            ("routes", self.routes.len(), MAX_PLACES),
            ("waypoints in one route", waypoints.clone().max().unwrap_or(0), MAX_PLACES),
            ("floor triangles", self.triangles.len(), MAX_POLYGONS),
            ("floor vertices", self.vertices.len(), MAX_VERTICES),
            ("blocking triangles", self.blockers.len(), MAX_BLOCKERS),
            ("gates", self.gates.rows().len(), MAX_GATES),
            ("items", self.items.rows().len(), MAX_ITEMS),
            ("markers", self.markers.len(), MAX_PLACES),
            ("areas", self.areas.len(), MAX_PLACES),
            ("area costs", self.terrains.rows().len(), MAX_PLACES),
            ("jump links", self.links.rows().len(), MAX_PLACES),
            ("platforms", self.platforms.rows().len(), MAX_PLATFORMS),
            ("corners in one area", outline, MAX_OUTLINE),
        ];
        if let Some((what, count, limit)) = sizes.into_iter().find(|size| size.1 > size.2) {
            return Err(LevelError::TooMany { what, count, limit });
        }
        if self.triangles.is_empty() {
            return Err(LevelError::NoFloor);
        }
        if !self.points().all(Vec3::is_in_world) {
            return Err(LevelError::TooLarge);
        }
        let is_height = |height| (Len::ZERO..=Len::WORLD).contains(&height);
        let link_fits = |link: &Link| {
            link.ticks > 0 && is_height(link.arc) && link.gate.is_none_or(|id| self.gates.has(id))
        };
        let patch_fits = |&(triangle, terrain): &(u32, TerrainId)| {
            (triangle as usize) < self.triangles.len() && self.terrains.has(terrain)
        };
        let ranges = [
            ("an area cost", self.terrains.rows().iter().all(AreaCost::is_sound)),
            ("a triangle of an area", self.patches.iter().all(patch_fits)),
            ("an inset", (Len::ZERO..=MAX_INSET).contains(&self.inset)),
            ("a gate", self.gates.rows().iter().all(|gate| is_height(gate.height))),
            ("a threshold", self.thresholds.iter().all(|(_, gate)| self.gates.has(*gate))),
            ("a route", waypoints.min() != Some(0)),
            ("a jump link", self.links.rows().iter().all(link_fits)),
            ("a platform", self.platforms.rows().iter().all(Platform::is_sound)),
        ];
        match ranges.into_iter().find(|(_, fits)| !fits) {
            Some((what, _)) => Err(LevelError::OutOfRange(what)),
            None => Ok(()),
        }
    }

    fn points(&self) -> impl Iterator<Item = Vec3> {
        (self.vertices.iter().chain(self.blockers.iter().flatten()).copied())
            .chain(self.routes.iter().flat_map(|it| &it.waypoints).map(|stop| stop.position))
            .chain(self.markers.iter().map(|marker| marker.position))
            .chain(self.areas.iter().flat_map(|area| area.outline.iter().copied()))
            .chain(self.items.rows().iter().map(|item| item.position))
            .chain(self.gates.rows().iter().flat_map(|gate| [gate.from, gate.to]))
            .chain(self.links.rows().iter().flat_map(|link| [link.from, link.to]))
            .chain(self.platforms.rows().iter().flat_map(|it| it.stops.iter().map(|stop| stop.at)))
    }
}
