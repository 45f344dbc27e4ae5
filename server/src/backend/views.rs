//! Rooms as they are reported, in metres, degrees and names.

use aggro_room::command::Receipt;
use aggro_room::feed::Event;
use aggro_room::gear::Gear;
use aggro_room::status::Status;
use aggro_sim::math::{Angle, Len, Vec3};
use serde::Serialize;

use crate::catalog::Listing;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RoomSummary {
    pub name: String,
    /// Tells this room from an earlier one of the same name. It outlives a crash and a move.
    pub instance: u64,
    pub encounter: String,
    pub difficulty: String,
    pub level: String,
    /// The hash of the room's pack.
    pub pack: String,
    pub tick: u32,
    /// The players who have a place, present or not.
    pub player_count: usize,
    /// The spectators who have a place, connected or not.
    pub spectator_count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RoomView {
    #[serde(flatten)]
    pub summary: RoomSummary,
    pub players: Vec<PlayerView>,
    pub enemies: Vec<EnemyView>,
    pub spectators: Vec<SpectatorView>,
    /// The names of the gates that are closed.
    pub closed_gates: Vec<String>,
    pub zones: Vec<ZoneView>,
    /// The rays of the last quarter of a second, up to the latest 256.
    pub rays: Vec<RayView>,
}

/// A zone on the floor. Lengths are metres.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ZoneView {
    pub name: String,
    /// The enemy that placed the zone. `None` is a player.
    pub enemy: Option<u32>,
    pub position: [f32; 3],
    pub radius: f32,
    /// Whether the zone's delay is over, so that it can hit.
    pub armed: bool,
    /// Whether the zone is for the allies of whoever placed it.
    pub aids: bool,
}

/// One pellet of a ray, from its muzzle to what stopped it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RayView {
    pub tick: u32,
    /// The enemy that fired the ray. `None` is a player.
    pub enemy: Option<u32>,
    pub from: [f32; 3],
    pub to: [f32; 3],
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpectatorView {
    pub name: String,
    /// The middle of what the spectator is shown, in metres.
    pub position: [f32; 3],
    /// The time from a snapshot to its acknowledgement. `None` without a connection.
    pub round_trip_ms: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayerView {
    pub name: String,
    pub present: bool,
    pub class: String,
    /// The types of damage for which the player's gear makes a difference.
    pub gear: Gear,
    /// The damage that a shield has left to absorb.
    pub shield: i32,
    pub health: i32,
    /// The health that it has when whole, after any scaling.
    pub max_health: i32,
    /// The position, in metres.
    pub position: [f32; 3],
    /// The facing, in degrees: 0 looks along +z, and 90 along +x.
    pub facing: f32,
    /// The time from a snapshot to its acknowledgement. `None` without a connection.
    pub round_trip_ms: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EnemyView {
    pub id: u32,
    pub kind: String,
    /// The player whose machine runs the enemy. `None` is the server.
    pub master: Option<String>,
    pub target: Option<String>,
    /// The motion that the enemy plays, and the frame that it has reached.
    pub motion: Option<String>,
    pub frame: u16,
    /// The parts that are broken or severed.
    pub broken: Vec<String>,
    pub health: i32,
    /// The health that it has when whole, after any scaling.
    pub max_health: i32,
    pub position: [f32; 3],
    pub facing: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EventPage {
    /// A room of the same name but another instance numbers its events from 1 again.
    pub instance: u64,
    /// Whether the room has ended, and no events will follow these.
    pub ended: bool,
    pub events: Vec<Event>,
    /// How many more events would have been given, had they been saved.
    pub withheld: usize,
}

/// A command that has run.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Accepted {
    #[serde(flatten)]
    pub receipt: Receipt,
    /// Whether no crash or move can undo it.
    pub saved: bool,
}

pub(super) fn summary(listing: &Listing) -> RoomSummary {
    RoomSummary {
        name: listing.name.clone(),
        instance: listing.life.instance,
        encounter: listing.stage.encounter().name.clone(),
        difficulty: listing.stage.content().name.clone(),
        level: listing.stage.level().name().to_owned(),
        pack: listing.stage.pack().hash().to_string(),
        tick: listing.tick(),
        player_count: listing.players(),
        spectator_count: listing.spectators(),
    }
}

fn metres(at: Vec3) -> [f32; 3] {
    [at.x, at.y, at.z].map(length)
}

fn length(length: Len) -> f32 {
    length.raw() as f32 / Len::PER_METRE as f32
}

fn degrees(angle: Angle) -> f32 {
    f32::from(angle.0) * (360.0 / 65_536.0)
}

pub(super) fn view(listing: &Listing, status: Status) -> RoomView {
    let players = status.players.into_iter().map(|player| PlayerView {
        name: player.name,
        present: player.present,
        class: player.class,
        gear: player.gear,
        shield: player.shield,
        health: player.health,
        max_health: player.max_health,
        position: metres(player.position),
        facing: degrees(player.facing),
        round_trip_ms: player.round_trip_ms,
    });
    let enemies = status.enemies.into_iter().map(|enemy| EnemyView {
        id: enemy.id.0,
        kind: enemy.kind,
        master: enemy.master,
        target: enemy.target,
        frame: enemy.motion.as_ref().map_or(0, |(_, frame)| *frame),
        motion: enemy.motion.map(|(name, _)| name),
        broken: enemy.broken,
        health: enemy.health,
        max_health: enemy.max_health,
        position: metres(enemy.position),
        facing: degrees(enemy.facing),
    });
    let spectators = status.spectators.into_iter().map(|spectator| SpectatorView {
        name: spectator.name,
        position: metres(spectator.position),
        round_trip_ms: spectator.round_trip_ms,
    });
    let zones = status.zones.into_iter().map(|zone| ZoneView {
        name: zone.name,
        enemy: zone.by.enemy().map(|enemy| enemy.0),
        position: metres(zone.centre),
        radius: length(zone.radius),
        armed: zone.armed <= status.tick,
        aids: zone.aids,
    });
    let rays = status.rays.into_iter().map(|ray| RayView {
        tick: ray.tick.0,
        enemy: ray.by.enemy().map(|enemy| enemy.0),
        from: metres(ray.from),
        to: metres(ray.to),
    });
    RoomView {
        summary: summary(listing),
        players: players.collect(),
        enemies: enemies.collect(),
        spectators: spectators.collect(),
        closed_gates: status.closed_gates,
        zones: zones.collect(),
        rays: rays.collect(),
    }
}
