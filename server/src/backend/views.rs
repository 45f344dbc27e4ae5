//! Rooms as they are reported, in metres, degrees and names.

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
    /// Tells this room from an earlier one of the same name on this server.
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
    pub health: i32,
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
    pub health: i32,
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
}

pub(super) fn summary(listing: &Listing) -> RoomSummary {
    RoomSummary {
        name: listing.name.clone(),
        instance: listing.id,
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
    [at.x, at.y, at.z].map(|axis| axis.raw() as f32 / Len::PER_METRE as f32)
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
        health: player.health,
        position: metres(player.position),
        facing: degrees(player.facing),
        round_trip_ms: player.round_trip_ms,
    });
    let enemies = status.enemies.into_iter().map(|enemy| EnemyView {
        id: enemy.id.0,
        kind: enemy.kind,
        master: enemy.master,
        target: enemy.target,
        health: enemy.health,
        position: metres(enemy.position),
        facing: degrees(enemy.facing),
    });
    let spectators = status.spectators.into_iter().map(|spectator| SpectatorView {
        name: spectator.name,
        position: metres(spectator.position),
        round_trip_ms: spectator.round_trip_ms,
    });
    RoomView {
        summary: summary(listing),
        players: players.collect(),
        enemies: enemies.collect(),
        spectators: spectators.collect(),
    }
}
