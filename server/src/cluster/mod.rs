//! What this server knows of the others that share its store. No call here waits for the store.

mod lookups;

use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use aggro_protocol::handshake::{MAX_STANDBYS, Whereabouts};
pub(crate) use lookups::{Answer, Lookups, Question};

use crate::config::Config;
use crate::error::RoomError;
use crate::lock;

/// The most rooms that are moving from this server at once, so that none waits long at the next.
const MAX_MOVING: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sibling {
    pub whereabouts: Whereabouts,
    pub admin: String,
}

impl From<Sibling> for RoomError {
    fn from(Sibling { whereabouts, admin }: Sibling) -> RoomError {
        let Whereabouts { address: server, certificate } = whereabouts;
        RoomError::Elsewhere { server, admin, certificate }
    }
}

/// A live server of the same release that takes rooms, and how many more.
pub(crate) struct Vacancy {
    pub whereabouts: Whereabouts,
    pub rooms: usize,
    pub players: usize,
}

/// Counts a room as moving for as long as it lives.
pub(crate) struct Passage {
    _place: Arc<()>,
}

pub(crate) struct Cluster {
    /// Where players reach this server, which is also its name in the store.
    address: OnceLock<String>,
    admin: (Option<String>, SocketAddr),
    vacancies: Mutex<Vec<Vacancy>>,
    /// Rises whenever the servers among the vacancies change.
    version: AtomicU64,
    passages: Arc<()>,
    is_up: AtomicBool,
    /// Whether contact with the store has lasted long enough to tell that another server is dead.
    may_judge: AtomicBool,
    pub lookups: Lookups,
}

impl Cluster {
    pub fn new(config: &Config, listen: SocketAddr, admin: SocketAddr) -> Cluster {
        let own = (!listen.ip().is_unspecified()).then(|| listen.to_string());
        let (vacancies, version, passages, may_judge, lookups) = Default::default();
        Cluster {
            address: config.advertise.clone().or(own).map_or_else(OnceLock::new, OnceLock::from),
            admin: (config.advertise_admin.clone(), admin),
            vacancies,
            version,
            passages,
            // The store is taken to be there until it has failed.
            is_up: true.into(),
            may_judge,
            lookups,
        }
    }

    /// `None` until a fleet has said, if neither `advertise` nor `listen` does.
    pub fn address(&self) -> Option<&str> {
        self.address.get().map(String::as_str)
    }

    pub fn learn_address(&self, address: String) {
        _ = self.address.set(address);
    }

    /// Where a backend reaches the admin API.
    pub fn admin(&self) -> String {
        let host = self.address().and_then(|address| Some(address.rsplit_once(':')?.0));
        match (&self.admin, host) {
            ((Some(given), _), _) => given.clone(),
            ((None, bound), Some(host)) if bound.ip().is_unspecified() => {
                format!("{host}:{}", bound.port())
            }
            ((None, bound), _) => bound.to_string(),
        }
    }

    pub fn is_up(&self) -> bool {
        self.is_up.load(Relaxed)
    }

    pub fn may_judge(&self) -> bool {
        self.may_judge.load(Relaxed)
    }

    pub fn set_contact(&self, is_up: bool, may_judge: bool) {
        self.is_up.store(is_up, Relaxed);
        self.may_judge.store(may_judge, Relaxed);
    }

    pub fn set_vacancies(&self, now: Vec<Vacancy>) {
        let mut known = lock(&self.vacancies);
        if !known.iter().map(|it| &it.whereabouts).eq(now.iter().map(|it| &it.whereabouts)) {
            self.version.fetch_add(1, Relaxed);
        }
        *known = now;
    }

    pub fn version(&self) -> u64 {
        self.version.load(Relaxed)
    }

    /// The servers that a room's clients ask if this one falls silent. Rooms differ, to share the load.
    pub fn standbys(&self, room: u64) -> Vec<Whereabouts> {
        let all = lock(&self.vacancies);
        let from = all.iter().cycle().skip((room % all.len().max(1) as u64) as usize);
        from.take(MAX_STANDBYS.min(all.len())).map(|it| it.whereabouts.clone()).collect()
    }

    /// Picks the server that a room moves to, unless none has space or too many rooms are moving.
    pub fn begin_move(&self, players: usize) -> Option<(Whereabouts, Passage)> {
        let mut all = lock(&self.vacancies);
        if !self.is_up() || Arc::strong_count(&self.passages) > MAX_MOVING {
            return None;
        }
        let fitting = all.iter_mut().filter(|it| it.rooms > 0 && it.players >= players);
        let emptiest = fitting.max_by_key(|it| it.players)?;
        (emptiest.rooms, emptiest.players) = (emptiest.rooms - 1, emptiest.players - players);
        Some((emptiest.whereabouts.clone(), Passage { _place: self.passages.clone() }))
    }
}
