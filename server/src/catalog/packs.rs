//! The packs that a server holds. New rooms play the active one, and a room keeps its own.

use std::sync::Arc;

use aggro_sim::pack::Pack;
use serde::Serialize;

/// The most packs that are kept, and the most activations that can be rolled back.
const MAX_PACKS: usize = 8;

pub(crate) struct PackStore {
    /// Every pack held, with the one most recently uploaded or activated last.
    packs: Vec<Arc<Pack>>,
    active: Arc<Pack>,
    /// The packs that were active before, the latest last.
    earlier: Vec<Arc<Pack>>,
}

#[derive(Serialize)]
pub(crate) struct PackView {
    hash: String,
    bytes: usize,
    active: bool,
}

impl PackStore {
    pub fn new(pack: Arc<Pack>) -> PackStore {
        PackStore { packs: vec![pack.clone()], active: pack, earlier: Vec::new() }
    }

    pub fn active(&self) -> Arc<Pack> {
        self.active.clone()
    }

    pub fn view(&self, pack: &Pack) -> PackView {
        let active = pack.hash() == self.active.hash();
        PackView { hash: pack.hash().to_string(), bytes: pack.bytes().len(), active }
    }

    pub fn list(&self) -> Vec<PackView> {
        self.packs.iter().map(|pack| self.view(pack)).collect()
    }

    pub fn find(&self, hash: &str) -> Option<Arc<Pack>> {
        self.packs.iter().find(|pack| pack.hash().to_string() == hash).cloned()
    }

    pub fn add(&mut self, pack: Arc<Pack>) {
        self.packs.retain(|kept| kept.hash() != pack.hash());
        self.packs.push(pack);
        if self.packs.len() > MAX_PACKS {
            self.packs.remove(usize::from(self.packs[0].hash() == self.active.hash()));
        }
    }

    pub fn activate(&mut self, pack: Arc<Pack>) {
        if pack.hash() != self.active.hash() {
            self.earlier.push(self.active());
            self.earlier.drain(..self.earlier.len().saturating_sub(MAX_PACKS));
            self.switch(pack);
        }
    }

    pub fn roll_back(&mut self) -> Option<Arc<Pack>> {
        self.earlier.pop().inspect(|pack| self.switch(pack.clone()))
    }

    fn switch(&mut self, pack: Arc<Pack>) {
        tracing::info!(pack = %pack.hash(), "new rooms will play this pack");
        self.active = pack.clone();
        self.add(pack);
    }
}
