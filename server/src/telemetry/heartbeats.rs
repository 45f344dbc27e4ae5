//! Notices a thread that is stuck or has died.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A thread that has not gone round its loop for this long counts as stuck.
const STUCK: Duration = Duration::from_secs(10);

pub(crate) struct Heartbeats {
    started: Instant,
    /// For each thread, the second since `started` in which it last went round its loop.
    seconds: Vec<AtomicU64>,
}

impl Heartbeats {
    pub fn new(threads: usize) -> Heartbeats {
        let seconds = (0..threads).map(|_| AtomicU64::new(0)).collect();
        Heartbeats { started: Instant::now(), seconds }
    }

    pub fn beat(&self, thread: usize) {
        self.seconds[thread].store(self.started.elapsed().as_secs(), Relaxed);
    }

    /// Whether no thread is stuck.
    pub fn is_healthy(&self) -> bool {
        let since = self.started.elapsed().saturating_sub(STUCK).as_secs();
        self.seconds.iter().all(|second| second.load(Relaxed) >= since)
    }
}
