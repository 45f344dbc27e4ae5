//! A room as an operator reads it.

use aggro_sim::content::Content;
use aggro_sim::hazard::{PlacedZone, Shot};
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::math::{Angle, Len, Vec3};
use aggro_sim::tick::Tick;

pub use crate::counters::Counters;
use crate::gear::Gear;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    pub tick: Tick,
    pub players: Vec<PlayerStatus>,
    /// In order of id.
    pub enemies: Vec<EnemyStatus>,
    pub spectators: Vec<SpectatorStatus>,
    /// The names of the gates that are closed, in the level's order.
    pub closed_gates: Vec<String>,
    pub zones: Vec<ZoneStatus>,
    /// The rays of the last quarter of a second, up to the latest 256.
    pub rays: Vec<RayStatus>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ZoneStatus {
    pub name: String,
    pub by: BodyId,
    pub centre: Vec3,
    pub radius: Len,
    /// The first tick at which it can hit.
    pub armed: Tick,
    /// Whether it is for the allies of whoever placed it.
    pub aids: bool,
}

impl ZoneStatus {
    pub(crate) fn of(zone: &PlacedZone, content: &Content) -> ZoneStatus {
        let data = &content.zones[zone.zone];
        ZoneStatus {
            name: data.name.clone(),
            by: zone.attack.by,
            centre: zone.centre,
            radius: data.radius,
            armed: zone.armed(content),
            aids: content.hits[data.hit].is_aid(),
        }
    }
}

/// One pellet of a ray, from its muzzle to what stopped it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RayStatus {
    /// When the room heard of it.
    pub tick: Tick,
    pub by: BodyId,
    pub from: Vec3,
    pub to: Vec3,
}

impl RayStatus {
    /// `None` for a projectile.
    pub(crate) fn of(shot: &Shot, tick: Tick) -> Option<RayStatus> {
        let (by, from) = (shot.attack.by, shot.origin);
        shot.ray().map(|_| RayStatus { tick, by, from, to: from + shot.velocity })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpectatorStatus {
    pub name: String,
    /// The middle of what the spectator is shown.
    pub position: Vec3,
    /// `None` without a connection.
    pub round_trip_ms: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerStatus {
    pub id: PlayerId,
    pub name: String,
    pub present: bool,
    pub class: String,
    pub gear: Gear,
    /// The damage that a shield has left to absorb.
    pub shield: i32,
    pub health: i32,
    pub max_health: i32,
    pub position: Vec3,
    pub facing: Angle,
    /// From a snapshot to its acknowledgement. `None` without a connection.
    pub round_trip_ms: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnemyStatus {
    pub id: EnemyId,
    pub kind: String,
    /// A player's name; `None` is the server.
    pub master: Option<String>,
    /// A player's name; `None` if its target is no player.
    pub target: Option<String>,
    /// The name of the motion that it plays, and the frame that it has reached.
    pub motion: Option<(String, u16)>,
    /// The names of its parts that are broken or severed.
    pub broken: Vec<String>,
    pub health: i32,
    pub max_health: i32,
    pub position: Vec3,
    pub facing: Angle,
}
