//! What a server's threads share. Each part keeps its own state, behind its own lock.

mod job;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use aggro_sim::brain::Registry;
use aggro_sim::pack::{Pack, PackHash, Stage};
pub(crate) use job::{Ask, Job, JoinRequest, Reservation};

use crate::archive::Archive;
use crate::auth::Credentials;
use crate::catalog::{Arrival, Directory, Downloads, Life, Listing, Opening, PackClaim, PackStore};
use crate::cluster::Cluster;
use crate::compiler::Compiles;
use crate::config::Config;
use crate::error::RoomError;
use crate::lock;
use crate::net::{Message, Network, ThreadIndex};
use crate::saves::{Loaded, Queue};
use crate::telemetry::{Heartbeats, Metrics};

/// How long a pack is held for a room that is on its way from another server.
const EXPECTED: Duration = Duration::from_secs(15);

/// The directory's lock may be held while taking the router's. No other two are held together.
pub(crate) struct Shared {
    pub config: Config,
    pub registry: Registry,
    pub credentials: Credentials,
    pub network: Network<Job>,
    pub directory: Mutex<Directory>,
    pub packs: Mutex<PackStore>,
    pub downloads: Mutex<Downloads>,
    pub compiles: Compiles,
    pub archive: Option<Archive>,
    pub saves: Queue,
    /// `None` without a store.
    pub cluster: Option<Cluster>,
    /// Whether a fleet wants this server gone, though in no hurry. It hands on what rooms it can.
    pub is_retiring: AtomicBool,
    pub metrics: Arc<Metrics>,
    pub heartbeats: Heartbeats,
    pub is_stopping: AtomicBool,
}

impl Shared {
    /// Records the thread's heartbeat, and says whether the thread should go round its loop again.
    pub fn keep_running(&self, thread: ThreadIndex) -> bool {
        self.heartbeats.beat(thread.0);
        !self.is_stopping.load(Relaxed)
    }

    pub fn is_stopping(&self) -> bool {
        self.is_stopping.load(Relaxed)
    }

    /// Lists a room and has its worker start it. The directory stays locked meanwhile, so no other
    /// job for the room can reach the worker first.
    pub fn open_room(
        &self,
        directory: &mut Directory,
        name: &str,
        opening: Opening,
    ) -> Arc<Listing> {
        // Servers that share a store share names, so their instances are the microseconds since 1970.
        if self.cluster.is_some() {
            directory.pass_instance(
                SystemTime::UNIX_EPOCH.elapsed().map_or(0, |it| it.as_micros() as u64),
            );
        }
        let life = directory.new_life();
        let listing = directory.add(&self.config, name, life, opening);
        self.send_job(&listing, Job::Open(listing.clone(), None));
        listing
    }

    /// Holds the pack of a saved room for a little while. `read` is asked for it only if need be.
    pub fn expect_pack(
        &self,
        hash: PackHash,
        read: impl FnOnce() -> Result<Vec<u8>, String>,
    ) -> Result<(Arc<Pack>, PackClaim), String> {
        let held = lock(&self.packs).find(&hash.to_string(), Instant::now());
        let pack = held.or_else(|_| match Pack::load(&read()?, &self.registry) {
            Ok(pack) if pack.hash() == hash => Ok(Arc::new(pack)),
            Ok(_) => Err(format!("its pack, {hash}, is damaged")),
            Err(error) => Err(format!("its pack, {hash}, cannot be used: {error}")),
        })?;
        Ok(lock(&self.packs).restore(pack, Instant::now() + EXPECTED))
    }

    /// Lists a saved room and has its worker resume it, whatever the limits on new rooms.
    pub fn resume_room(
        &self,
        saved: Loaded,
        epoch: u64,
        cause: &'static str,
        read_pack: impl FnOnce() -> Result<Vec<u8>, String>,
    ) -> Result<Arc<Listing>, String> {
        let Loaded { papers, image, .. } = &saved;
        let (pack, claim) = self.expect_pack(image.pack(), read_pack)?;
        let stage = Stage::new(pack, Some(image.encounter()), Some(image.difficulty()));
        let stage = stage.map_err(|error| error.to_string())?;
        let opening = Opening { stage, claim: Some(claim), seed: None, wait: papers.wait };
        let mut directory = lock(&self.directory);
        if directory.find(&papers.name).is_some() {
            return Err("a newer room has its name".to_owned());
        }
        let life = Life { instance: papers.instance, epoch };
        let listing = directory.add(&self.config, &papers.name, life, opening);
        listing.mark.update(|kept| kept.written = image.last_event());
        tracing::info!(room = papers.name, cause, tick = image.tick().0, "room resumed");
        self.metrics.resumed.of(cause).inc();
        self.send_job(&listing, Job::Open(listing.clone(), Some(saved.into())));
        Ok(listing)
    }

    /// Logs and counts a save that cannot be resumed.
    pub fn refuse_save(&self, save: &str, cause: &str) {
        tracing::error!(save, "a room's save is refused: {cause}");
        self.metrics.saves_refused.inc();
    }

    /// Whether the server takes no new work from a fleet, and hands its rooms on if it can.
    pub fn is_leaving(&self) -> bool {
        self.is_retiring.load(Relaxed) || lock(&self.directory).is_draining()
    }

    /// Holds a pack for its room, if there is the memory.
    pub fn add_pack(
        &self,
        pack: Arc<Pack>,
        arrival: Arrival,
    ) -> Result<(Arc<Pack>, PackClaim), RoomError> {
        self.sweep_packs();
        let added = lock(&self.packs).add(pack, arrival, Instant::now());
        added.inspect_err(|_| _ = self.metrics.pack_refusals.inc())
    }

    /// Frees the packs that nothing keeps.
    pub fn sweep_packs(&self) {
        let unneeded = lock(&self.packs).sweep(Instant::now());
        drop(unneeded);
    }

    /// Sends a job to the room's worker. The packets of a joining connection follow it there.
    pub fn send_job(&self, room: &Listing, job: Job) {
        let connection = if let Job::Join(_, peer) = &job { Some(peer.id()) } else { None };
        self.network.router.send(room.thread, connection, Message::Job(job));
    }
}
