//! Starting, draining and stopping.

use std::net::SocketAddr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use aggro_sim::brain::Registry;
use aggro_sim::pack::Pack;
use aggro_transport::{Socket, listen_tcp};
use tokio::sync::oneshot;

use crate::agones::Sidecar;
use crate::archive::Archive;
use crate::auth::{Credentials, Reloader};
use crate::backend::Rooms;
use crate::catalog::PackStore;
use crate::compiler::{Compiles, LevelCompiler};
use crate::config::Config;
use crate::error::StartError;
use crate::lobby::Lobby;
use crate::net::{LOBBY, Network, ThreadIndex};
use crate::shared::Shared;
use crate::telemetry::{Heartbeats, Metrics};
use crate::worker::Worker;
use crate::{admin, lock};

/// The size of the socket's buffers. Linux's default holds a few hundred packets: less than one
/// burst of joins.
const SOCKET_BUFFER: usize = 8 << 20;
/// The time between two looks at the certificate, key and token files, and at the packs.
const UPKEEP: Duration = Duration::from_secs(1);

/// A running server, on threads of its own. Dropping it tells every player, and joins the threads.
///
/// ```no_run
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # use aggro_server::{Config, Server};
/// # use aggro_sim::{brain::Registry, pack::Pack};
/// let registry = Registry::default();
/// let pack = Pack::load(&std::fs::read("game.pack")?, &registry)?;
/// let mut config = Config::default();
/// config.threads = 2;
/// let server = Server::start(config, pack, &registry)?;
/// server.rooms().create("keep", None, None)?;
/// # Ok(())
/// # }
/// ```
pub struct Server {
    shared: Arc<Shared>,
    address: SocketAddr,
    admin_address: SocketAddr,
    threads: Vec<JoinHandle<()>>,
    stop_admin: Option<oneshot::Sender<()>>,
}

impl Server {
    /// Starts serving `pack`. `registry` has the brain nodes for packs that are uploaded later.
    pub fn start(
        config: Config,
        pack: impl Into<Arc<Pack>>,
        registry: &Registry,
    ) -> Result<Server, StartError> {
        Server::start_with(config, pack, registry, None)
    }

    /// Starts as [`Server::start`] does, with a compiler for the levels that a backend generates.
    pub fn start_with(
        config: Config,
        pack: impl Into<Arc<Pack>>,
        registry: &Registry,
        compiler: Option<LevelCompiler>,
    ) -> Result<Server, StartError> {
        config.check()?;
        let taken = |flag, address| move |cause| StartError::Listen { flag, address, cause };
        let (for_players, for_admin) =
            (taken("listen", config.listen), taken("admin", config.admin));
        let socket = Socket::bind(config.listen).map_err(for_players)?;
        let listener = listen_tcp(config.admin).map_err(for_admin)?;
        let address = socket.local_addr().map_err(for_players)?;
        let admin_address = listener.local_addr().map_err(for_admin)?;
        let buffer = socket.enlarge(SOCKET_BUFFER).map_err(for_players)?;
        if buffer < SOCKET_BUFFER / 4 && !address.ip().is_loopback() {
            tracing::warn!(
                "the UDP receive buffer is only {buffer} bytes, so bursts may be lost; \
                 raise net.core.rmem_max to {SOCKET_BUFFER}"
            );
        }
        if socket.is_plain() && address.ip().is_unspecified() {
            tracing::warn!(
                "this system does not say which address a packet came to; \
                 if the machine has several, listen on the one that players use"
            );
        }

        let (credentials, reloader) = Credentials::load(&config)?;
        let archive = config.record.as_ref().map(|folder| {
            Archive::open(folder, u64::from(config.record_limit_mb) << 20)
                .map_err(|error| StartError::file(folder, format!("cannot record here: {error}")))
        });
        let threads = 1 + config.threads as usize;
        let metrics = Arc::new(Metrics::new());
        let shared = Arc::new(Shared {
            registry: registry.clone(),
            network: Network::new(socket, threads, metrics.clone()),
            credentials,
            directory: Mutex::default(),
            downloads: Default::default(),
            packs: PackStore::new(pack.into(), &config).into(),
            compiles: Compiles::new(compiler, &config),
            archive: archive.transpose()?,
            metrics,
            heartbeats: Heartbeats::new(threads),
            is_stopping: false.into(),
            config,
        });

        let (stop_admin, stopped) = oneshot::channel();
        let admin = admin::prepare(shared.clone(), listener, stopped).map_err(for_admin)?;
        let stop_admin = Some(stop_admin);
        let mut server = Server { shared, address, admin_address, threads: Vec::new(), stop_admin };
        server.spawn("lobby".into(), |shared| {
            shared.network.router.register(LOBBY);
            Lobby::run(shared);
        })?;
        for thread in (1..threads).map(ThreadIndex) {
            server.spawn(format!("rooms-{}", thread.0), move |shared| {
                shared.network.router.register(thread);
                Worker::run(shared, thread);
            })?;
        }
        server.spawn("admin".into(), |_| admin())?;
        server.spawn("upkeep".into(), |shared| keep_up(&shared, reloader))?;
        Ok(server)
    }

    fn spawn(
        &mut self,
        name: String,
        run: impl FnOnce(Arc<Shared>) + Send + 'static,
    ) -> Result<(), StartError> {
        let shared = self.shared.clone();
        let thread = std::thread::Builder::new().name(name).spawn(|| run(shared));
        self.threads.push(thread.map_err(StartError::Thread)?);
        Ok(())
    }

    /// Reports to the Agones sidecar on this port of loopback, until the server is dropped.
    pub fn join_fleet(&mut self, port: u16) -> Result<(), StartError> {
        self.spawn("agones".into(), move |shared| Sidecar::run(&shared, port))
    }

    /// Where players connect.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn admin_address(&self) -> SocketAddr {
        self.admin_address
    }

    /// The certificate chain in PEM form, for clients to trust.
    pub fn certificate(&self) -> String {
        self.shared.credentials.certificate()
    }

    pub fn rooms(&self) -> Rooms {
        Rooms(self.shared.clone())
    }

    /// New rooms play `pack`. Rooms that are running keep their own.
    pub fn activate(&self, pack: impl Into<Arc<Pack>>) {
        lock(&self.shared.packs).activate(pack.into());
    }

    /// Opens no more rooms. Rooms that have players go on, and can still be joined.
    pub fn drain(&self) {
        lock(&self.shared.directory).drain();
    }

    pub fn is_draining(&self) -> bool {
        lock(&self.shared.directory).is_draining()
    }

    /// Whether the server is draining, and the last room has ended. If a backend was reading a
    /// room's events, this waits 5 s more for it to read the last of them.
    pub fn is_drained(&self) -> bool {
        let directory = lock(&self.shared.directory);
        directory.is_draining()
            && directory.rooms().len() == 0
            && !directory.ended().awaits_reader(Instant::now())
    }

    /// Whether none of the server's threads is stuck.
    pub fn is_healthy(&self) -> bool {
        self.shared.heartbeats.is_healthy()
    }
}

/// Reads credentials again, and frees packs.
fn keep_up(shared: &Shared, mut reloader: Reloader) {
    while !shared.is_stopping.load(Relaxed) {
        reloader.reload(&shared.config, &shared.credentials);
        shared.sweep_packs();
        std::thread::park_timeout(UPKEEP);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.drain();
        self.shared.is_stopping.store(true, Relaxed);
        self.stop_admin.take();
        self.threads.iter().for_each(|thread| thread.thread().unpark());
        self.threads.drain(..).for_each(|thread| _ = thread.join());
        self.shared.archive.iter().for_each(Archive::flush);
    }
}

#[cfg(test)]
mod tests;
