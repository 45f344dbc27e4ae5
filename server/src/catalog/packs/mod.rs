//! The packs that a server holds. New rooms play the active one, unless they name their own.
//!
//! A pack is kept while it is active, is among the last [`MAX_RECENT`] to be uploaded or activated,
//! waits for its room, or has a room that named it. The first two are bounded by their number, and
//! the others by the budget of memory.

use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_sim::pack::{Pack, PackHash};
use serde::Serialize;

use crate::config::Config;
use crate::error::RoomError;

/// How many of the packs last uploaded or activated are kept, and the most activations that can be
/// rolled back.
const MAX_RECENT: usize = 8;

pub(crate) struct PackStore {
    /// Every pack held, with the one most recently added or activated last.
    held: Vec<Held>,
    active: Arc<Pack>,
    /// The packs that were active before, the latest last.
    earlier: Vec<Arc<Pack>>,
    /// How long a pack waits for its room.
    wait: Duration,
    budget_mb: u32,
    /// When a pack was last added.
    last_added: Option<Instant>,
}

struct Held {
    pack: Arc<Pack>,
    memory: u64,
    is_recent: bool,
    waits_until: Option<Instant>,
    /// Each room that named the pack has a clone.
    claim: PackClaim,
}

/// Keeps a pack in its store for as long as it lives.
#[derive(Clone, Default)]
pub(crate) struct PackClaim(Arc<()>);

/// Lends a pack's bytes to a stream, so that no download copies them.
pub(crate) struct PackBytes(pub Arc<Pack>);

impl AsRef<[u8]> for PackBytes {
    fn as_ref(&self) -> &[u8] {
        self.0.bytes()
    }
}

/// How a pack comes to the store.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrival {
    /// The pack may be meant for activation, however much later, and so counts as recent.
    Upload,
    /// The pack is for one run, and displaces no other.
    Run,
}

#[derive(Serialize)]
pub(crate) struct PackView {
    hash: String,
    bytes: usize,
    active: bool,
    /// The rooms that named the pack.
    rooms: usize,
    /// For how much longer it waits for a room.
    wait_seconds: u64,
}

impl Held {
    fn new(pack: Arc<Pack>) -> Held {
        let (memory, claim) = (memory(&pack), PackClaim::default());
        Held { pack, memory, is_recent: false, waits_until: None, claim }
    }

    fn rooms(&self) -> usize {
        Arc::strong_count(&self.claim.0) - 1
    }

    /// Whether a room has the pack, or may soon ask for it.
    fn is_wanted(&self, now: Instant) -> bool {
        self.rooms() > 0 || self.waits_until.is_some_and(|end| now < end)
    }

    fn is_kept(&self, now: Instant) -> bool {
        self.is_recent || self.is_wanted(now)
    }
}

/// An estimate of a pack's bytes in memory: its file, its decoded content, and what is worked out
/// for its levels.
fn memory(pack: &Pack) -> u64 {
    let levels = pack.data().levels.rows().iter().map(|level| level.data());
    let geometry: usize = levels.map(|it| 256 * (it.triangles.len() + it.blockers.len())).sum();
    ((64 << 10) + 12 * pack.bytes().len() + geometry) as u64
}

/// Reads a hash as the admin API and join tokens give it.
pub(crate) fn parse_hash(text: &str) -> Option<PackHash> {
    blake3::Hash::from_hex(text).ok().map(|hash| PackHash(hash.into()))
}

impl PackStore {
    pub fn new(pack: Arc<Pack>, config: &Config) -> PackStore {
        PackStore {
            held: vec![Held { is_recent: true, ..Held::new(pack.clone()) }],
            active: pack,
            earlier: Vec::new(),
            wait: Duration::from_secs(config.pack_wait_seconds.into()),
            budget_mb: config.max_pack_mb,
            last_added: None,
        }
    }

    pub fn active(&self) -> Arc<Pack> {
        self.active.clone()
    }

    pub fn last_added(&self) -> Option<Instant> {
        self.last_added
    }

    pub fn view(&self, pack: &Pack, now: Instant) -> PackView {
        self.describe(pack, self.place(pack.hash(), now).map(|at| &self.held[at]), now)
    }

    pub fn list(&self, now: Instant) -> Vec<PackView> {
        let kept = self.held.iter().filter(|held| held.is_kept(now));
        kept.map(|held| self.describe(&held.pack, Some(held), now)).collect()
    }

    fn describe(&self, pack: &Pack, held: Option<&Held>, now: Instant) -> PackView {
        let left = held.and_then(|held| held.waits_until).map(|end| end - now.min(end));
        PackView {
            hash: pack.hash().to_string(),
            bytes: pack.bytes().len(),
            active: pack.hash() == self.active.hash(),
            rooms: held.map_or(0, Held::rooms),
            wait_seconds: left.map_or(0, |left| left.as_secs()),
        }
    }

    /// How many packs are held.
    pub fn count(&self) -> usize {
        self.held.len()
    }

    /// The memory that counts against the budget, in bytes.
    pub fn spent(&self, now: Instant) -> u64 {
        let counted = self.held.iter().filter(|held| !held.is_recent && held.is_wanted(now));
        counted.map(|held| held.memory).sum()
    }

    fn place(&self, hash: PackHash, now: Instant) -> Option<usize> {
        self.held.iter().position(|held| held.pack.hash() == hash && held.is_kept(now))
    }

    fn place_of(&self, hash: &str, now: Instant) -> Result<usize, RoomError> {
        let place = parse_hash(hash).and_then(|hash| self.place(hash, now));
        place.ok_or_else(|| RoomError::NoPack(hash.chars().take(80).collect()))
    }

    pub fn find(&self, hash: &str, now: Instant) -> Result<Arc<Pack>, RoomError> {
        Ok(self.held[self.place_of(hash, now)?].pack.clone())
    }

    /// The pack that a new room names, and a claim on it; or the active one if it names none.
    pub fn for_room(
        &self,
        hash: Option<&str>,
        now: Instant,
    ) -> Result<(Arc<Pack>, Option<PackClaim>), RoomError> {
        let Some(hash) = hash else { return Ok((self.active(), None)) };
        let held = &self.held[self.place_of(hash, now)?];
        Ok((held.pack.clone(), Some(held.claim.clone())))
    }

    /// Finds a pack to compile a level against. Its wait starts again, so that it stays for as long
    /// as runs are made of it.
    pub fn renew(&mut self, hash: &str, now: Instant) -> Result<Arc<Pack>, RoomError> {
        let at = self.place_of(hash, now)?;
        self.held[at].waits_until = Some(now + self.wait);
        Ok(self.held[at].pack.clone())
    }

    /// Holds a pack for its room, and gives the copy that is held. A refusal changes nothing.
    pub fn add(
        &mut self,
        pack: Arc<Pack>,
        arrival: Arrival,
        now: Instant,
    ) -> Result<(Arc<Pack>, PackClaim), RoomError> {
        let (spent, recent) = (self.spent(now), self.held.iter().filter(|held| held.is_recent));
        let known = self.held.iter().find(|held| held.pack.hash() == pack.hash());
        let counted = |held: &Held| if held.is_wanted(now) { held.memory } else { 0 };
        let (freed, added) = match (arrival, known) {
            (_, Some(held)) if held.is_recent => (0, 0),
            (Arrival::Run, _) => (known.map_or(0, counted), memory(&pack)),
            (Arrival::Upload, _) => {
                let displaced = self.oldest_recent().filter(|_| recent.count() >= MAX_RECENT);
                (known.map_or(0, counted), displaced.map_or(0, |at| counted(&self.held[at])))
            }
        };
        if added > freed && spent + added - freed > u64::from(self.budget_mb) << 20 {
            return Err(RoomError::PacksFull(self.budget_mb));
        }
        let until = now + self.wait;
        let held = self.move_last(pack, arrival == Arrival::Upload);
        held.waits_until = Some(until);
        let added = (held.pack.clone(), held.claim.clone());
        self.last_added = Some(now);
        Ok(added)
    }

    /// Holds the pack of a room that is being resumed, whatever the budget: its fight is under way.
    pub fn restore(&mut self, pack: Arc<Pack>, until: Instant) -> (Arc<Pack>, PackClaim) {
        let known = self.held.iter().position(|held| held.pack.hash() == pack.hash());
        let held = match known {
            Some(at) => &mut self.held[at],
            None => self.held.push_mut(Held::new(pack)),
        };
        held.waits_until = held.waits_until.max(Some(until));
        (held.pack.clone(), held.claim.clone())
    }

    /// Lets a pack go once no room has it. The active one stays.
    pub fn release(&mut self, hash: &str, now: Instant) -> Result<(), RoomError> {
        let at = self.place_of(hash, now)?;
        let held = &mut self.held[at];
        (held.is_recent, held.waits_until) = (held.pack.hash() == self.active.hash(), None);
        Ok(())
    }

    /// Removes the packs that nothing keeps. They are given to the caller, to be freed with no lock
    /// held.
    pub fn sweep(&mut self, now: Instant) -> Vec<Arc<Pack>> {
        self.held.extract_if(.., |held| !held.is_kept(now)).map(|held| held.pack).collect()
    }

    pub fn activate(&mut self, pack: Arc<Pack>) {
        if pack.hash() != self.active.hash() {
            self.earlier.push(self.active());
            self.earlier.drain(..self.earlier.len().saturating_sub(MAX_RECENT));
            self.switch(pack);
        }
    }

    pub fn roll_back(&mut self) -> Option<Arc<Pack>> {
        self.earlier.pop().inspect(|pack| self.switch(pack.clone()))
    }

    /// An activated pack waits no longer, so a backend that activates each upload never fills the
    /// budget.
    fn switch(&mut self, pack: Arc<Pack>) {
        tracing::info!(pack = %pack.hash(), "new rooms will play this pack");
        self.active = pack.clone();
        self.move_last(pack, true).waits_until = None;
    }

    /// Makes a pack the latest, and adds it if it is not held.
    fn move_last(&mut self, pack: Arc<Pack>, becomes_recent: bool) -> &mut Held {
        let known = self.held.iter().position(|held| held.pack.hash() == pack.hash());
        let mut held = known.map_or_else(|| Held::new(pack), |at| self.held.remove(at));
        held.is_recent |= becomes_recent;
        let others = self.held.iter().filter(|held| held.is_recent).count();
        if let Some(at) = self.oldest_recent().filter(|_| held.is_recent && others >= MAX_RECENT) {
            self.held[at].is_recent = false;
        }
        self.held.push_mut(held)
    }

    /// The pack that the next upload displaces from the recent ones. The active one stays among them.
    fn oldest_recent(&self) -> Option<usize> {
        self.held.iter().position(|held| held.is_recent && held.pack.hash() != self.active.hash())
    }
}

#[cfg(test)]
mod tests;
