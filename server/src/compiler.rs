//! The compiler of generated levels, which the program hands to the server, and the bounds on its use.

use std::sync::Arc;

use aggro_sim::brain::Registry;
use aggro_sim::pack::Pack;
use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::config::Config;

/// Compiles files, each with its path, against a pack.
pub type LevelCompiler = fn(&Pack, Vec<(String, Bytes)>, &Registry) -> CompiledLevel;

/// What a [`LevelCompiler`] made of some files.
pub struct CompiledLevel {
    /// The new pack, or a sentence about the first error.
    pub pack: Result<Pack, String>,
    /// Every error and warning, which the server passes on unread.
    pub diagnostics: serde_json::Value,
}

/// The requests to compile a level that are under way.
pub(crate) struct Compiles {
    pub compiler: Option<LevelCompiler>,
    /// One permit for each request whose files may be in memory.
    places: Arc<Semaphore>,
    capacity: usize,
    /// One permit for each thread that may compile.
    turns: Arc<Semaphore>,
}

impl Compiles {
    pub fn new(compiler: Option<LevelCompiler>, config: &Config) -> Compiles {
        let capacity = (config.compile_threads + config.compile_queue) as usize;
        let turns = Semaphore::new(config.compile_threads as usize).into();
        Compiles { compiler, places: Semaphore::new(capacity).into(), capacity, turns }
    }

    /// Takes a place for a request, if one is free.
    pub fn enter(&self) -> Option<OwnedSemaphorePermit> {
        self.places.clone().try_acquire_owned().ok()
    }

    /// Waits for a thread's turn. Requests get theirs in order.
    pub async fn turn(&self) -> OwnedSemaphorePermit {
        self.turns.clone().acquire_owned().await.expect("the semaphore is never closed")
    }

    /// The requests that are being received, are waiting or are being compiled.
    pub fn under_way(&self) -> usize {
        self.capacity - self.places.available_permits()
    }
}
