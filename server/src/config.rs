//! What an operator can choose about a server.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use aggro_protocol::control;
use aggro_room::Settings;
use aggro_sim::math::Len;
use aggro_sim::tick::{TICKS_PER_SECOND, ticks_from_ms};
use serde::{Deserialize, Serialize};

use crate::error::StartError;

/// Who runs an enemy that has a target.
///
/// This is the stable API's form, and gains no variant. Another mode is another field of
/// [`Config`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Authority {
    /// The player that the enemy targets.
    #[default]
    Target,
    /// The server, which judges every hit in its own present, uncompensated for lag.
    Server,
}

/// Start from the default, which serves anonymous players on loopback, and change what differs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The UDP address for players.
    pub listen: SocketAddr,
    /// The TCP address of the admin API.
    pub admin: SocketAddr,
    /// Holds what the server generates: `cert.pem`, `key.pem`, `admin-token` and its rooms' saves.
    pub state_dir: PathBuf,
    /// The URL of a Valkey or Redis server, which then keeps rooms and events in place of the state
    /// folder. Servers that share one take over each other's rooms.
    pub store: Option<String>,
    /// What every key in the store begins with, before a colon.
    pub store_prefix: String,
    /// About how many events the store's stream keeps.
    pub store_events: u32,
    /// With a store, the `HOST:PORT` at which players reach this server, if that is not `listen`.
    pub advertise: Option<String>,
    /// With a store, the `HOST:PORT` at which a backend reaches the admin API, if that is not `admin`.
    pub advertise_admin: Option<String>,
    /// The folder in which every room is recorded.
    pub record: Option<PathBuf>,
    /// Recording stops while the recordings in that folder come to this many MiB.
    pub record_limit_mb: u32,
    /// A certificate chain and its key, in PEM form. They are read again when they change.
    pub cert: Option<PathBuf>,
    pub key: Option<PathBuf>,
    /// A key that verifies join tokens, or a folder of them. It is read again when it changes.
    pub token_keys: Option<PathBuf>,
    /// The `aud` that tokens must have.
    pub token_audience: Option<String>,
    /// The `iss` that tokens must have.
    pub token_issuer: Option<String>,
    /// Take players with no token, even with token keys or off loopback.
    pub allow_anonymous: bool,
    /// Holds the admin API's bearer token. Off loopback, one is generated if this is not set.
    pub admin_token_file: Option<PathBuf>,
    /// Whether a join creates its room. If not, only the admin API does.
    pub join_creates_room: bool,
    /// Threads that run rooms and their connections.
    pub threads: u32,
    /// Fixes each room's dice, together with the room's name. Without a seed they are random.
    pub seed: Option<u64>,
    pub authority: Authority,
    /// Cut an impossible move short, rather than only report it.
    pub correct_moves: bool,
    /// Remove a player at this many offences.
    pub kick_after: Option<u32>,
    /// How far a player's frames may fall behind before the server takes their enemies.
    pub stall_ms: u32,
    /// How long an absent player's place is kept.
    pub grace_seconds: u32,
    /// How long a room that the admin API created waits for its first player.
    pub room_wait_seconds: u32,
    /// How long a pack that was uploaded or compiled waits for a room to name it.
    pub pack_wait_seconds: u32,
    /// The memory for packs that wait for a room or have one, in MiB, besides the last 8 uploads.
    pub max_pack_mb: u32,
    /// How many generated levels are compiled at once, and how many more may wait their turn.
    pub compile_threads: u32,
    pub compile_queue: u32,
    /// How long a drain lets fights go on.
    pub drain_seconds: u32,
    /// Under Agones, how long an allocated server with no rooms waits before it shuts down.
    pub fleet_idle_seconds: u32,
    /// A player is shown the bodies within this range.
    pub interest_metres: u32,
    /// Bytes of poses in one snapshot.
    pub pose_bytes: u32,
    /// The latest events that each room keeps for readers. It also keeps those of the last 10 s.
    pub kept_events: u32,
    pub max_players: u32,
    pub max_rooms: u32,
    pub max_room_players: u32,
    /// The most spectators on the server, and in one room. Zero in either takes none.
    pub max_spectators: u32,
    pub max_room_spectators: u32,
    pub max_room_enemies: u32,
    /// The most connections that have not yet joined a room.
    pub max_handshakes: u32,
    /// The most connections from one IPv4 address or IPv6 /64.
    pub max_connections_per_address: u32,
}

impl Default for Config {
    fn default() -> Config {
        let room = Settings::default();
        Config {
            listen: (Ipv4Addr::LOCALHOST, 4433).into(),
            admin: (Ipv4Addr::LOCALHOST, 4480).into(),
            state_dir: ".aggro".into(),
            store: None,
            store_prefix: "aggro".into(),
            store_events: 1_000_000,
            advertise: None,
            advertise_admin: None,
            record: None,
            record_limit_mb: 10_240,
            cert: None,
            key: None,
            token_keys: None,
            token_audience: None,
            token_issuer: None,
            allow_anonymous: false,
            admin_token_file: None,
            join_creates_room: true,
            threads: std::thread::available_parallelism().map_or(1, |n| n.get().min(16) as u32),
            seed: None,
            authority: Authority::default(),
            correct_moves: room.corrects,
            kick_after: room.kick_after,
            stall_ms: 200,
            grace_seconds: room.grace_ticks / TICKS_PER_SECOND,
            room_wait_seconds: 300,
            pack_wait_seconds: 600,
            max_pack_mb: 1024,
            compile_threads: 1,
            compile_queue: 15,
            drain_seconds: 600,
            fleet_idle_seconds: 60,
            interest_metres: 120,
            pose_bytes: room.pose_bytes as u32,
            kept_events: room.kept_events as u32,
            max_players: 4096,
            max_rooms: 1024,
            max_room_players: room.max_players as u32,
            max_spectators: 1024,
            max_room_spectators: room.max_spectators as u32,
            max_room_enemies: 4096,
            max_handshakes: 1024,
            max_connections_per_address: 2048,
        }
    }
}

impl Config {
    pub(crate) fn check(&self) -> Result<(), StartError> {
        const DAY: u32 = 86_400;
        const MANY: u32 = 1 << 20;
        macro_rules! within {
            ($($key:ident $range:expr;)*) => { [$((stringify!($key), self.$key, $range),)*] };
        }
        let ranges = within! {
            threads 1..=256;
            record_limit_mb 1..=u32::MAX;
            store_events 1000..=u32::MAX;
            stall_ms 100..=500;
            grace_seconds 1..=DAY;
            room_wait_seconds 1..=DAY;
            pack_wait_seconds 1..=DAY;
            max_pack_mb 1..=MANY;
            compile_threads 1..=64;
            compile_queue 0..=128;
            drain_seconds 0..=DAY;
            fleet_idle_seconds 1..=DAY;
            interest_metres 1..=8192;
            pose_bytes 200..=1000;
            kept_events 1..=MANY;
            max_players 1..=MANY;
            max_rooms 1..=MANY;
            max_room_players 1..=64;
            max_spectators 0..=MANY;
            max_room_spectators 0..=64;
            max_room_enemies 1..=16_384;
            max_handshakes 1..=MANY;
            max_connections_per_address 1..=MANY;
        };
        for (key, value, range) in ranges {
            if !range.contains(&value) {
                let (least, most) = range.into_inner();
                return Err(StartError::Config(format!(
                    "`{key}` is {value}, and must be from {least} to {most}"
                )));
            }
        }
        for (key, address) in
            [("advertise", &self.advertise), ("advertise_admin", &self.advertise_admin)]
        {
            if let Some(address) = address.as_deref().filter(|address| !is_host_and_port(address)) {
                return Err(StartError::Config(format!(
                    "`{key}` is {address:?}; write HOST:PORT, such as eu1.example.com:4433"
                )));
            }
        }
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.:".contains(c);
        if !(1..=64).contains(&self.store_prefix.len()) || !self.store_prefix.chars().all(is_plain)
        {
            let rule = "`store_prefix` has 1 to 64 letters, digits, `-`, `_`, `.` and `:`";
            return Err(StartError::Config(rule.into()));
        }
        if self.cert.is_some() != self.key.is_some() {
            return Err(StartError::Config("`cert` and `key` must be set together".into()));
        }
        if self.token_keys.is_none() && !self.takes_anonymous() {
            return Err(StartError::Config(format!(
                "{} is open to other machines, and there is no key to check join tokens with; \
                 give --token-keys PATH, or --allow-anonymous to let anyone join",
                self.listen
            )));
        }
        Ok(())
    }

    pub(crate) fn takes_anonymous(&self) -> bool {
        self.allow_anonymous || (self.token_keys.is_none() && self.listen.ip().is_loopback())
    }

    pub(crate) fn settings(&self, room: &str) -> Settings {
        let seed = match self.seed {
            Some(seed) => {
                let hash = blake3::hash(&[&seed.to_le_bytes(), room.as_bytes()].concat());
                u64::from_le_bytes(hash.as_bytes().as_chunks().0[0])
            }
            None => {
                getrandom::u64().expect("TLS cannot work either without the system's randomness")
            }
        };
        Settings {
            seed,
            authority: match self.authority {
                Authority::Target => control::Authority::Target,
                Authority::Server => control::Authority::Server,
            },
            corrects: self.correct_moves,
            stall_ticks: Some(ticks_from_ms(self.stall_ms)),
            grace_ticks: self.grace_seconds * TICKS_PER_SECOND,
            kick_after: self.kick_after,
            max_players: self.max_room_players as usize,
            max_spectators: self.max_room_spectators as usize,
            max_enemies: self.max_room_enemies as usize,
            interest: Len::metres(self.interest_metres as i32),
            pose_bytes: self.pose_bytes as usize,
            kept_events: self.kept_events as usize,
            record: self.record.is_some(),
            ..Settings::default()
        }
    }
}

fn is_host_and_port(address: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.:[]".contains(c);
    let is_anywhere = address.parse().is_ok_and(|it: SocketAddr| it.ip().is_unspecified());
    address.rsplit_once(':').is_some_and(|(host, port)| {
        (1..=253).contains(&host.len())
            && host.chars().all(is_plain)
            && port.parse::<u16>().is_ok_and(|port| port > 0)
            && !is_anywhere
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rooms_dice_are_random_unless_a_seed_fixes_them_by_name() {
        let (random, fixed) = (Config::default(), Config { seed: Some(7), ..Config::default() });
        assert_ne!(random.settings("keep").seed, random.settings("keep").seed);
        assert_eq!(fixed.settings("keep").seed, fixed.settings("keep").seed);
        assert_ne!(fixed.settings("keep").seed, fixed.settings("moat").seed);
    }
}
