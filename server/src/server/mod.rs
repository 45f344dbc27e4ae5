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
use crate::cluster::Cluster;
use crate::compiler::{Compiles, LevelCompiler};
use crate::config::Config;
use crate::error::StartError;
use crate::folder::{self, Folder};
use crate::lobby::Lobby;
use crate::net::{LOBBY, Network, ThreadIndex};
use crate::saves::Queue;
use crate::shared::Shared;
use crate::store::{self, Store};
use crate::telemetry::{Heartbeats, Metrics};
use crate::worker::Worker;
use crate::{admin, lock};

/// The size of the socket's buffers. Linux's default holds a few hundred packets: less than one
/// burst of joins.
const SOCKET_BUFFER: usize = 8 << 20;
/// The time between two looks at the certificate, key and token files, and at the packs.
const UPKEEP: Duration = Duration::from_secs(1);

/// A running server, on threads of its own. Dropping it ends its rooms, tells every player, and joins
/// the threads.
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
    /// The threads that write saves, which outlast the rooms.
    writers: Vec<JoinHandle<()>>,
    folder: Arc<Option<Folder>>,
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
        let store = config.store.as_deref().map(|url| Store::new(url, registry)).transpose()?;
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
            saves: Queue::new(metrics.clone()),
            cluster: store.is_some().then(|| Cluster::new(&config, address, admin_address)),
            is_retiring: false.into(),
            metrics,
            heartbeats: Heartbeats::new(threads),
            is_stopping: false.into(),
            config,
        });

        let (stop_admin, stopped) = oneshot::channel();
        let admin = admin::prepare(shared.clone(), listener, stopped).map_err(for_admin)?;
        let stop_admin = Some(stop_admin);
        let folder = store.is_none().then(|| Folder::open(&shared.config.state_dir, address));
        let (folder, (spawned, writers)) = (Arc::new(folder.flatten()), Default::default());
        let mut server = Server {
            shared,
            address,
            admin_address,
            threads: spawned,
            writers,
            folder,
            stop_admin,
        };
        match store {
            Some(store) => server.use_store(&store)?,
            None => server.use_folder()?,
        }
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

    /// Resumes the rooms in the state folder, before any client can be told that its own is gone.
    fn use_folder(&mut self) -> Result<(), StartError> {
        let writers = folder::recover(&self.shared, Option::as_ref(&self.folder));
        for (lane, writer) in writers.into_iter().enumerate() {
            let folder = self.folder.clone();
            let write =
                move |shared: Arc<Shared>| writer.run(&shared, Option::as_ref(&folder), lane);
            self.writers.push(self.thread(format!("saves-{lane}"), write)?);
        }
        Ok(())
    }

    fn use_store(&mut self, store: &Arc<Store>) -> Result<(), StartError> {
        if self.shared.cluster.as_ref().is_some_and(|cluster| cluster.address().is_none()) {
            tracing::info!(
                "the store is not used until a fleet has said where players reach this server"
            );
        }
        for lane in self.shared.saves.lanes() {
            let store = store.clone();
            let write = move |shared: Arc<Shared>| store::write_saves(&store, &shared, lane);
            self.writers.push(self.thread(format!("saves-{lane}"), write)?);
        }
        let (for_pulse, for_finder) = (store.clone(), store.clone());
        self.spawn("pulse".into(), move |shared| store::beat(&for_pulse, &shared))?;
        self.spawn("finder".into(), move |shared| store::find_rooms(&for_finder, &shared))
    }

    fn thread(
        &self,
        name: String,
        run: impl FnOnce(Arc<Shared>) + Send + 'static,
    ) -> Result<JoinHandle<()>, StartError> {
        let shared = self.shared.clone();
        std::thread::Builder::new().name(name).spawn(|| run(shared)).map_err(StartError::Thread)
    }

    fn spawn(
        &mut self,
        name: String,
        run: impl FnOnce(Arc<Shared>) + Send + 'static,
    ) -> Result<(), StartError> {
        self.thread(name, run).map(|thread| self.threads.push(thread))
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

    /// Opens no more rooms. With a store, rooms move to other servers; the rest go on here, and
    /// can still be joined.
    pub fn drain(&self) {
        lock(&self.shared.directory).drain();
    }

    pub fn is_draining(&self) -> bool {
        lock(&self.shared.directory).is_draining()
    }

    /// Whether the server is draining, and the last room has moved or ended and been saved. If a backend was reading a
    /// room's events, this waits 5 s more for it to read the last of them.
    pub fn is_drained(&self) -> bool {
        let is_empty = lock(&self.shared.directory).is_drained(Instant::now());
        is_empty && self.shared.saves.is_idle()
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
        self.shared.saves.close();
        self.writers.drain(..).for_each(|thread| _ = thread.join());
        if let Some(folder) = Arc::get_mut(&mut self.folder).and_then(Option::take) {
            folder.clear();
        }
        self.shared.archive.iter().for_each(Archive::flush);
    }
}

#[cfg(test)]
mod tests;
