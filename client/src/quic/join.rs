//! Where to play, and as whom.

use std::path::PathBuf;
use std::time::Duration;

use aggro_sim::brain::Registry;

use super::cache::Memory;

/// Where to play, and as whom. Clones share the pack that one of them has loaded.
#[derive(Clone)]
#[non_exhaustive]
pub struct Join {
    /// The server's address, as `HOST:PORT`.
    pub server: String,
    /// PEM text: the server's own certificate, or that of the authority that issued it. Without
    /// it, the server's must be from a public authority.
    pub certificate: Option<String>,
    /// A join token from the game's backend. It names the room and the player, so `room` and `name`
    /// can be left out.
    pub token: Option<String>,
    pub room: Option<String>,
    pub name: Option<String>,
    /// The encounter of a room that this join creates. This, `difficulty` and `class` each default
    /// to the pack's first.
    pub encounter: Option<String>,
    pub difficulty: Option<String>,
    pub class: Option<String>,
    /// Whether to watch a room that is open, and not to play. With a token, its `aggro_spectator` claim
    /// decides.
    pub spectator: bool,
    /// Shows that a player with no token is the one who was here before. It is random; store it
    /// for the player to take their place again after a crash.
    pub secret: [u8; 32],
    /// The nodes that the game has.
    pub registry: Registry,
    /// A folder in which downloaded packs are kept between runs.
    pub cache_dir: Option<PathBuf>,
    /// How long to try for the first connection, and for another once it is lost.
    pub connect_for: Duration,
    pub reconnect_for: Duration,
    pub(super) memory: Memory,
}

impl Join {
    pub fn new(server: impl ToString) -> Join {
        let mut secret = [0; 32];
        getrandom::fill(&mut secret)
            .expect("TLS cannot work either without the system's randomness");
        Join {
            server: server.to_string(),
            certificate: None,
            token: None,
            room: None,
            name: None,
            encounter: None,
            difficulty: None,
            class: None,
            spectator: false,
            secret,
            registry: Registry::default(),
            cache_dir: None,
            connect_for: Duration::from_secs(6),
            reconnect_for: Duration::from_secs(30),
            memory: Memory::default(),
        }
    }
}

impl std::fmt::Debug for Join {
    /// Leaves out the token and the secret.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Join { server, room, name, .. } = self;
        write!(f, "Join({server:?}, room {room:?}, name {name:?})")
    }
}
