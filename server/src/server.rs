//! Starting, draining and stopping.

use std::net::{SocketAddr, TcpListener};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use aggro_sim::brain::Registry;
use aggro_sim::pack::Pack;
use aggro_transport::Socket;
use tokio::sync::oneshot;

use crate::agones::Sidecar;
use crate::archive::Archive;
use crate::config::Config;
use crate::credentials::{Certificate, admin_token};
use crate::error::StartError;
use crate::exchange::{Desk, Exchange, LOBBY};
use crate::hub::Hub;
use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::packs::Shelf;
use crate::rooms::Rooms;
use crate::token::Keys;
use crate::upkeep::{Upkeep, key_files};
use crate::worker::Worker;
use crate::{admin, lock};

/// The socket's buffers. Linux's default holds a few hundred packets: less than one burst of joins.
const SOCKET_BUFFER: usize = 8 << 20;
const UPKEEP: Duration = Duration::from_secs(1);

/// A running server, on threads of its own. Dropping it tells every player, and waits for those.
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
    hub: Arc<Hub>,
    address: SocketAddr,
    admin_address: SocketAddr,
    threads: Vec<JoinHandle<()>>,
    stop_admin: Option<oneshot::Sender<()>>,
}

impl Server {
    /// `registry` binds the packs that are uploaded later.
    pub fn start(
        config: Config,
        pack: impl Into<Arc<Pack>>,
        registry: &Registry,
    ) -> Result<Server, StartError> {
        config.check()?;
        let taken = |flag, address| move |cause| StartError::Listen { flag, address, cause };
        let (for_players, for_admin) =
            (taken("listen", config.listen), taken("admin", config.admin));
        let socket = Socket::bind(config.listen).map_err(for_players)?;
        let listener = TcpListener::bind(config.admin).map_err(for_admin)?;
        let address = socket.local_addr().map_err(for_players)?;
        let admin_address = listener.local_addr().map_err(for_admin)?;
        let buffer = socket.enlarge(SOCKET_BUFFER).map_err(for_players)?;
        if buffer < SOCKET_BUFFER / 4 && !address.ip().is_loopback() {
            tracing::warn!(
                "the UDP receive buffer is only {buffer} bytes, so bursts may be lost; \
                 raise net.core.rmem_max to {SOCKET_BUFFER}"
            );
        }

        let keys = key_files(&config)?;
        if let Some(path) = config.token_keys.as_ref().filter(|_| keys.is_empty()) {
            return Err(StartError::file(path, "the folder holds no token key"));
        }
        Certificate::generate(&config)?;
        let certificate = Certificate::read(&config)?;
        let archive = config.record.as_ref().map(|folder| {
            Archive::open(folder, u64::from(config.record_limit_mb) << 20)
                .map_err(|error| StartError::file(folder, format!("cannot record here: {error}")))
        });
        let desks = 1 + config.threads as usize;
        let hub = Arc::new(Hub {
            registry: registry.clone(),
            exchange: Exchange::new(socket, certificate.quic(&config)?, desks),
            directory: Mutex::default(),
            packs: Shelf::new(pack.into()).into(),
            keys: Keys::new(&keys)?.into(),
            certificate: certificate.chain.clone().into(),
            admin_token: admin_token(&config)?.into(),
            archive: archive.transpose()?,
            metrics: Metrics::new(),
            started: Instant::now(),
            pulses: (0..desks).map(|_| AtomicU64::new(0)).collect(),
            is_stopping: false.into(),
            config,
        });

        let (stop_admin, stopped) = oneshot::channel();
        let admin = admin::prepare(hub.clone(), listener, stopped).map_err(for_admin)?;
        let stop_admin = Some(stop_admin);
        let mut server = Server { hub, address, admin_address, threads: Vec::new(), stop_admin };
        server.spawn("lobby".into(), |hub| {
            hub.exchange.attend(LOBBY);
            Lobby::run(hub);
        })?;
        for desk in (1..desks).map(Desk) {
            server.spawn(format!("rooms-{}", desk.0), move |hub| {
                hub.exchange.attend(desk);
                Worker::run(hub, desk);
            })?;
        }
        server.spawn("admin".into(), |_| admin())?;
        let mut upkeep = Upkeep { certificate, keys, faults: Vec::new() };
        server.spawn("upkeep".into(), move |hub| {
            while !hub.is_stopping.load(Relaxed) {
                upkeep.look(&hub);
                std::thread::park_timeout(UPKEEP);
            }
        })?;
        Ok(server)
    }

    fn spawn(
        &mut self,
        name: String,
        run: impl FnOnce(Arc<Hub>) + Send + 'static,
    ) -> Result<(), StartError> {
        let hub = self.hub.clone();
        let thread = std::thread::Builder::new().name(name).spawn(|| run(hub));
        self.threads.push(thread.map_err(StartError::Thread)?);
        Ok(())
    }

    /// Reports to the Agones sidecar on this port of loopback, until the server is dropped.
    pub fn join_fleet(&mut self, port: u16) -> Result<(), StartError> {
        self.spawn("agones".into(), move |hub| Sidecar::run(&hub, port))
    }

    /// Where players connect.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn admin_address(&self) -> SocketAddr {
        self.admin_address
    }

    /// The chain in PEM form, for clients to trust.
    pub fn certificate(&self) -> String {
        lock(&self.hub.certificate).clone()
    }

    pub fn rooms(&self) -> Rooms {
        Rooms(self.hub.clone())
    }

    /// New rooms play `pack`. Those that are running keep their own.
    pub fn activate(&self, pack: impl Into<Arc<Pack>>) {
        lock(&self.hub.packs).activate(pack.into());
    }

    /// Opens no more rooms. Those that have players go on, and can still be joined.
    pub fn drain(&self) {
        lock(&self.hub.directory).is_draining = true;
    }

    pub fn is_draining(&self) -> bool {
        lock(&self.hub.directory).is_draining
    }

    /// Whether it is draining, and the last room has ended.
    pub fn is_drained(&self) -> bool {
        let directory = lock(&self.hub.directory);
        directory.is_draining && directory.rooms().len() == 0
    }

    /// Whether none of its threads is stuck.
    pub fn is_healthy(&self) -> bool {
        self.hub.is_healthy()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.drain();
        self.hub.is_stopping.store(true, Relaxed);
        self.stop_admin.take();
        self.threads.iter().for_each(|thread| thread.thread().unpark());
        self.threads.drain(..).for_each(|thread| _ = thread.join());
        self.hub.archive.iter().for_each(Archive::flush);
    }
}
