//! What every thread may know of one room.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use aggro_sim::pack::Stage;

use super::mark::Mark;
use super::packs::PackClaim;
use crate::net::ThreadIndex;

/// What a room is opened with.
pub(crate) struct Opening {
    pub stage: Stage,
    /// Keeps the stage's pack in the store, if the room named it.
    pub claim: Option<PackClaim>,
    pub seed: Option<u64>,
    /// The ticks for which the room waits for its first player.
    pub wait: u32,
}

/// Which room of a name this is, and which server's turn with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Life {
    /// Tells the room from an earlier one of the same name. It outlives a crash and a move.
    pub instance: u64,
    /// Rises each time that a server takes the room from the store, which refuses older ones' saves.
    pub epoch: u64,
}

pub(crate) struct Listing {
    /// The room's number in this process.
    pub id: u64,
    pub life: Life,
    pub mark: Arc<Mark>,
    pub name: String,
    /// The worker that runs the room.
    pub thread: ThreadIndex,
    pub stage: Stage,
    /// The ticks for which the room waits for its first player.
    pub wait: u32,
    /// The seed that the room was created with. No view, log or message may show it.
    pub seed: Option<u64>,
    _claim: Option<PackClaim>,
    tick: AtomicU32,
    players: AtomicUsize,
    /// Players who are on their way from the lobby. The count rises only under the directory's
    /// lock.
    reservations: AtomicUsize,
    spectators: AtomicUsize,
    /// Spectators who are on their way. They do not keep the room open.
    arriving_spectators: AtomicUsize,
    has_reader: AtomicBool,
}

impl Listing {
    pub(super) fn new(
        id: u64,
        life: Life,
        name: &str,
        thread: ThreadIndex,
        opening: Opening,
    ) -> Listing {
        let Opening { stage, claim, seed, wait } = opening;
        let (tick, players, reservations, spectators, arriving_spectators, has_reader) =
            Default::default();
        Listing {
            id,
            life,
            mark: Arc::default(),
            name: name.to_owned(),
            thread,
            stage,
            wait,
            seed,
            _claim: claim,
            tick,
            players,
            reservations,
            spectators,
            arriving_spectators,
            has_reader,
        }
    }

    /// Stores the room's tick and its numbers of players and spectators, for other threads to read.
    pub fn publish(&self, tick: u32, players: usize, spectators: usize) {
        self.spectators.store(spectators, SeqCst);
        self.tick.store(tick, Relaxed);
        self.players.store(players, SeqCst);
    }

    pub fn tick(&self) -> u32 {
        self.tick.load(Relaxed)
    }

    /// The players who have a place, present or not.
    pub fn players(&self) -> usize {
        self.players.load(SeqCst)
    }

    /// The spectators who have a place, connected or not.
    pub fn spectators(&self) -> usize {
        self.spectators.load(SeqCst)
    }

    /// The spectators who have a place or are on their way.
    pub(super) fn audience(&self) -> usize {
        self.spectators() + self.arriving_spectators.load(SeqCst)
    }

    fn arriving(&self, spectates: bool) -> &AtomicUsize {
        if spectates { &self.arriving_spectators } else { &self.reservations }
    }

    /// Notes that a backend follows the room's events, and so will want its last ones.
    pub fn add_reader(&self) {
        self.has_reader.store(true, Relaxed);
    }

    pub(super) fn has_reader(&self) -> bool {
        self.has_reader.load(Relaxed)
    }

    /// Counts someone who is on their way, until [`Listing::end_reservation`]. A player keeps the
    /// room open meanwhile.
    pub fn reserve(&self, spectates: bool) {
        self.arriving(spectates).fetch_add(1, SeqCst);
    }

    pub fn end_reservation(&self, spectates: bool) {
        self.arriving(spectates).fetch_sub(1, SeqCst);
    }

    /// The players who have a place or are on their way.
    pub(super) fn load(&self) -> usize {
        self.players() + self.reservations.load(SeqCst)
    }
}
