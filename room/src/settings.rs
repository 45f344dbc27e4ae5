//! What an operator can choose about a room.

use aggro_protocol::control::Authority;
use aggro_sim::math::Len;
use aggro_sim::tick::{Tick, ticks_from_ms};
use aggro_sim::validate::limits::MAX_ENEMIES;
use serde::{Deserialize, Serialize};

/// The most that the stall limit can be set or widened to.
pub const MAX_STALL_TICKS: u32 = ticks_from_ms(500);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Never sent to a client, which could then foresee every roll.
    pub seed: u64,
    pub authority: Authority,
    /// Cut an impossible move short, rather than only report it.
    pub corrects: bool,
    /// How far a mirror may fall behind before its timeline is closed. `None` is for solo play,
    /// where nothing stalls.
    pub stall_ticks: Option<u32>,
    /// How long an absent player's place is kept.
    pub grace_ticks: u32,
    /// Remove a player at this many offences.
    pub kick_after: Option<u32>,
    pub max_players: usize,
    /// With zero, the room takes no spectators.
    pub max_spectators: usize,
    /// Spawns beyond this many enemies do not happen.
    pub max_enemies: usize,
    /// A player is shown the bodies within this range.
    pub interest: Len,
    /// Bytes of poses in one snapshot, from 200 to 1,000.
    pub pose_bytes: usize,
    /// The latest events that the feed keeps for readers. It also keeps those of the last 10 s.
    pub kept_events: usize,
    /// Where the room's clock starts.
    pub first_tick: Tick,
    /// Whether the room yields a [recording](crate::record).
    pub record: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            seed: 0,
            authority: Authority::Target,
            corrects: true,
            stall_ticks: Some(ticks_from_ms(200)),
            grace_ticks: ticks_from_ms(30_000),
            kick_after: None,
            max_players: 64,
            max_spectators: 16,
            max_enemies: MAX_ENEMIES,
            interest: Len::metres(120),
            pose_bytes: 800,
            kept_events: 2048,
            first_tick: Tick(0),
            record: false,
        }
    }
}
