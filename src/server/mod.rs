//! A server inside the game's own backend.
//!
//! [`Config`], [`StartError`], the tokens and the views of a room are shared with the server, which
//! has them only to face its operator. The rest are converted from the server's own types.

pub mod feed;
pub(crate) mod levels;
mod rooms;

use std::net::SocketAddr;
use std::sync::Arc;

pub use aggro_server::{
    Authority, Claims, Config, EnemyView, NewRoom, Percentages, PlayerView, RayView, RoomSummary,
    RoomView, Signer, SpectatorView, StartError, ZoneView,
};
pub use rooms::{EventPage, RoomError, Rooms};

use crate::Registry;
use crate::pack::Pack;

/// A running server, on threads of its own. Dropping it tells every player, and waits for the
/// threads to end.
///
/// ```no_run
/// use aggro::server::{Config, Server};
///
/// let registry = aggro::Registry::default();
/// let pack = aggro::pack::Pack::load(&std::fs::read("game.pack")?, &registry)?;
/// let mut config = Config::default();
/// config.threads = 2;
/// let server = Server::start(config, pack, &registry)?;
/// server.rooms().create("keep", None, None)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Server(aggro_server::Server);

impl Server {
    /// Starts to serve `pack`. `registry` binds the packs that are uploaded later.
    pub fn start(
        config: Config,
        pack: impl Into<Arc<Pack>>,
        registry: &Registry,
    ) -> Result<Server, StartError> {
        aggro_server::Server::start_with(config, pack, registry, levels::COMPILER).map(Server)
    }

    /// Reports to the Agones sidecar on this port of loopback, until the server is dropped.
    pub fn join_fleet(&mut self, port: u16) -> Result<(), StartError> {
        self.0.join_fleet(port)
    }

    /// Where players connect.
    pub fn address(&self) -> SocketAddr {
        self.0.address()
    }

    /// Where the admin API listens.
    pub fn admin_address(&self) -> SocketAddr {
        self.0.admin_address()
    }

    /// The certificate chain in PEM form, for clients to trust.
    pub fn certificate(&self) -> String {
        self.0.certificate()
    }

    pub fn rooms(&self) -> Rooms {
        Rooms(self.0.rooms())
    }

    /// Makes new rooms play `pack`. Those that are running keep their own.
    pub fn activate(&self, pack: impl Into<Arc<Pack>>) {
        self.0.activate(pack);
    }

    /// Opens no more rooms. With a store, rooms move to other servers; the rest go on here, and
    /// can still be joined.
    pub fn drain(&self) {
        self.0.drain();
    }

    pub fn is_draining(&self) -> bool {
        self.0.is_draining()
    }

    /// Whether the server is draining, and its last room has ended.
    pub fn is_drained(&self) -> bool {
        self.0.is_drained()
    }

    /// Whether none of the server's threads is stuck.
    pub fn is_healthy(&self) -> bool {
        self.0.is_healthy()
    }
}
