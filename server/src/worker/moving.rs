//! Hands a room to another server, and keeps its clients told of the servers that could take it.
//!
//! The room plays on while its clients connect to the heir, and even while the store takes the save
//! that hands it over. So a move that fails costs the fight nothing.

use std::time::{Duration, Instant};

use aggro_protocol::handshake::{Reply, Whereabouts};

use crate::cluster::{Cluster, Passage};

/// How long a move waits for the last of its clients to be parked at the heir.
const GATHERING: Duration = Duration::from_secs(3);
/// How long a move may take after that, or must rest after it has failed.
const RESTING: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Mover {
    standbys: Vec<Whereabouts>,
    version: Option<u64>,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Staying,
    Gathering(Whereabouts, Instant, Passage),
    /// The room has been handed over or could not be. It is tried again at this time.
    Resting(Instant, #[allow(dead_code, reason = "it counts until it is dropped")] Option<Passage>),
}

/// What a room must do for its move.
pub(super) enum Step {
    Tell(Reply),
    /// Save the room for the server at this address.
    HandOver(String),
}

impl Mover {
    /// Whether a server has been seen that could take the room.
    pub fn may_move(&self) -> bool {
        self.version.is_none() || !self.standbys.is_empty()
    }

    pub fn is_staying(&self) -> bool {
        matches!(self.state, State::Staying)
    }

    pub fn is_gathering(&self) -> bool {
        matches!(self.state, State::Gathering(..))
    }

    /// What a client is told after its welcome.
    pub fn briefing(&self) -> impl Iterator<Item = Reply> {
        let heir = if let State::Gathering(heir, ..) = &self.state { Some(heir) } else { None };
        let standbys = (!self.standbys.is_empty()).then(|| Reply::Standbys(self.standbys.clone()));
        standbys.into_iter().chain(heir.cloned().map(Reply::Moving))
    }

    /// New standbys for the room with this id, if they have changed.
    pub fn review_standbys(&mut self, cluster: &Cluster, room: u64) -> Option<Reply> {
        let version = cluster.version();
        let standbys =
            (self.version.replace(version) != Some(version)).then(|| cluster.standbys(room));
        self.standbys = standbys.filter(|standbys| *standbys != self.standbys)?;
        Some(Reply::Standbys(self.standbys.clone()))
    }

    /// Begins to move a room of this many players, if it is not moving and a server has space.
    pub fn begin(&mut self, cluster: &Cluster, players: usize, now: Instant) -> Option<Step> {
        matches!(self.state, State::Staying).then_some(())?;
        let (heir, passage) = cluster.begin_move(players)?;
        tracing::info!(heir = heir.address, "the room is about to move");
        self.state = State::Gathering(heir.clone(), now + GATHERING, passage);
        Some(Step::Tell(Reply::Moving(heir)))
    }

    /// Goes on with a move. Of the room's `clients`, this many are `parked` at the heir.
    pub fn advance(&mut self, clients: usize, parked: usize, now: Instant) -> Option<Step> {
        let (state, step) = match std::mem::take(&mut self.state) {
            State::Gathering(heir, until, _) if now >= until && parked == 0 && clients > 0 => {
                tracing::warn!(
                    heir = heir.address,
                    "no client has reached the heir, so the room stays"
                );
                (State::Resting(now + RESTING, None), None)
            }
            State::Gathering(heir, until, passage) if parked == clients || now >= until => {
                (State::Resting(now + RESTING, Some(passage)), Some(Step::HandOver(heir.address)))
            }
            State::Resting(until, _) if now >= until => (State::Staying, None),
            state => (state, None),
        };
        self.state = state;
        step
    }
}
