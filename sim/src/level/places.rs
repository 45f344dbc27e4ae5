//! What authors put in a level and refer to by name.

use serde::{Deserialize, Serialize};

use crate::budget;
use crate::id::{ids, named};
use crate::math::{Angle, Len, Vec3};

ids! {
    /// An item's place in one level.
    ItemId(u8);
    /// A gate of one level.
    GateId(u16);
    /// A jump link of one level.
    LinkId(u16);
}

/// A named point on the floor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    pub name: String,
    pub position: Vec3,
    pub facing: Angle,
}

/// A named region: an outline seen from above, between two heights.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    pub name: String,
    pub outline: Vec<Vec3>,
    pub bottom: Len,
    pub top: Len,
}

/// Something on the floor that an enemy can fetch or use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// What brains ask for, such as `rock`. Many items may share one.
    pub kind: String,
    pub position: Vec3,
    /// Ticks from the item being taken until it is back; `None` is never.
    pub respawn: Option<u32>,
}

/// A line across the floor that nothing crosses while it is closed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gate {
    pub name: String,
    pub from: Vec3,
    pub to: Vec3,
    pub height: Len,
    /// Whether the gate is closed when a fight begins.
    pub closed: bool,
}

/// A jump that takes a body one way, between two points of the floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub from: Vec3,
    pub to: Vec3,
    pub ticks: u16,
    /// How far above the straight line the jump rises.
    pub arc: Len,
    /// The largest radius of a body that takes the jump.
    pub widest: Len,
    /// The jump is not taken while this gate is closed.
    pub gate: Option<GateId>,
}

/// The round that an enemy patrols.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PatrolRoute {
    pub name: String,
    pub waypoints: Vec<Waypoint>,
    /// Whether the last waypoint leads to the first. Otherwise the enemy turns back at each end.
    pub loops: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waypoint {
    pub position: Vec3,
    /// Ticks for which the enemy stands there, and the way that it then faces.
    pub wait: u16,
    pub facing: Option<Angle>,
}

named!(Marker, Area, Gate, PatrolRoute);

impl Area {
    pub fn contains(&self, point: Vec3) -> bool {
        budget::spend(self.outline.len() / 2);
        let sides = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        let crossed = sides.filter(|&(&a, &b)| {
            let (along, to) = (b - a, point - a);
            (a.z > point.z) != (b.z > point.z)
                && (along.x.wide() * to.z.wide() > along.z.wide() * to.x.wide()) == (b.z > a.z)
        });
        (self.bottom..=self.top).contains(&point.y) && crossed.count() % 2 == 1
    }
}
