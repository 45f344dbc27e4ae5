//! What a server's threads share.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use aggro_sim::brain::Registry;
use aggro_transport::Peer;

use crate::archive::Archive;
use crate::config::Config;
use crate::directory::Directory;
use crate::error::Refusal;
use crate::exchange::{Desk, Exchange, LOBBY, Mail};
use crate::metrics::Metrics;
use crate::packs::Shelf;
use crate::token::Keys;

/// A thread that has not gone round its loop for this long is stuck, or has died.
const STUCK: Duration = Duration::from_secs(10);

/// The directory's lock may be held while taking the exchange's. No others are held together.
pub(crate) struct Hub {
    pub config: Config,
    pub registry: Registry,
    pub exchange: Exchange,
    pub directory: Mutex<Directory>,
    pub packs: Mutex<Shelf>,
    pub keys: Mutex<Keys>,
    /// In PEM form.
    pub certificate: Mutex<String>,
    pub admin_token: Mutex<Option<blake3::Hash>>,
    pub archive: Option<Archive>,
    pub metrics: Metrics,
    pub started: Instant,
    /// For each desk, the second since the start in which it last went round its loop.
    pub pulses: Vec<AtomicU64>,
    pub is_stopping: AtomicBool,
}

impl Hub {
    /// Notes that the desk's thread is alive, and says whether it should stay so.
    pub fn goes_on(&self, desk: Desk) -> bool {
        self.pulses[desk.0].store(self.started.elapsed().as_secs(), Relaxed);
        !self.is_stopping.load(Relaxed)
    }

    pub fn is_healthy(&self) -> bool {
        let since = self.started.elapsed().saturating_sub(STUCK).as_secs();
        self.pulses.iter().all(|pulse| pulse.load(Relaxed) >= since)
    }

    pub fn flush(&self, peer: &mut Peer, now: Instant) {
        self.metrics.sent(peer.flush(now, &self.exchange.socket));
        // A closed connection's report frees its handle, which only the lobby may do.
        if peer.has_report() && !peer.is_closed() {
            self.exchange.with_endpoint(|endpoint| peer.report(endpoint));
        }
    }

    pub fn close(&self, peer: &mut Peer, Refusal(code, reason): &Refusal) {
        if !peer.is_closed() {
            peer.close(Instant::now(), &self.exchange.socket, *code, reason);
        }
    }

    /// Closes the connection of a client that has not joined.
    pub fn refuse(&self, peer: &mut Peer, refusal: &Refusal) {
        if self.metrics.refused(refusal.0) {
            let reason = &refusal.1[..refusal.1.floor_char_boundary(300)];
            tracing::info!(address = %peer.address(), ?reason, "join refused");
        }
        self.close(peer, refusal);
    }

    /// Gives a closed connection back to the lobby.
    pub fn see_off(&self, peer: Box<Peer>) {
        self.exchange.post(LOBBY, Some(peer.handle()), Mail::Departure(peer));
    }
}
