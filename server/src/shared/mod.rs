//! What a server's threads share. Each part keeps its own state, behind its own lock.

mod job;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use aggro_sim::brain::Registry;
use aggro_sim::pack::Pack;
pub(crate) use job::{Job, JoinRequest, Reservation};

use crate::archive::Archive;
use crate::auth::Credentials;
use crate::catalog::{Arrival, Directory, Downloads, Listing, Opening, PackClaim, PackStore};
use crate::compiler::Compiles;
use crate::config::Config;
use crate::error::RoomError;
use crate::lock;
use crate::net::{Message, Network, ThreadIndex};
use crate::telemetry::{Heartbeats, Metrics};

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

    /// Lists a room and has its worker start it. The directory stays locked meanwhile, so no other
    /// job for the room can reach the worker first.
    pub fn open_room(
        &self,
        directory: &mut Directory,
        name: &str,
        opening: Opening,
    ) -> Arc<Listing> {
        let listing = directory.add(&self.config, name, opening);
        self.send_job(&listing, Job::Open(listing.clone()));
        listing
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
