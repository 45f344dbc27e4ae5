//! Questions about rooms that this server lacks, for the thread that asks the store. All who ask
//! about one room share an answer.

use std::collections::HashMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::Sibling;
use crate::lock;

/// The most rooms that are asked about at once.
const MAX_LOOKUPS: usize = 4096;
/// How long an answer waits to be collected.
const KEPT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Question {
    /// Whether to reserve the name for this server, if it is free.
    pub reserves: bool,
    /// Whether the room is moving here, so that its pack is to be loaded now.
    pub prepares: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    /// No server has the room.
    Free,
    /// This server now has it.
    Here,
    At(Sibling),
    /// Its server has missed a heartbeat, and may be dead.
    Doubtful(Sibling),
    /// Its save cannot be resumed by this server, for this reason.
    Refused(String),
    /// The store does not answer.
    Unknown,
}

#[derive(Default)]
struct Lookup {
    wanted: Option<Question>,
    /// The latest question that was put to the store, and when.
    put: Option<(Question, Instant)>,
    answer: Option<Answer>,
}

#[derive(Default)]
pub(crate) struct Lookups {
    rooms: Mutex<HashMap<String, Lookup>>,
    asked: Condvar,
}

impl Lookups {
    /// The answer to a question that was put no sooner than `since`. Without one, it is put soon.
    pub fn poll(&self, room: &str, question: Question, since: Instant) -> Option<Answer> {
        let mut rooms = lock(&self.rooms);
        if rooms.len() >= MAX_LOOKUPS && !rooms.contains_key(room) {
            return Some(Answer::Unknown);
        }
        let lookup = rooms.entry(room.to_owned()).or_default();
        let with = |other: Question| Question {
            reserves: other.reserves || question.reserves,
            prepares: other.prepares || question.prepares,
        };
        if lookup.put.is_some_and(|(put, at)| at >= since && with(put) == put) {
            return lookup.answer.clone();
        }
        // An older question that is still under way is answered first.
        if lookup.put.is_none() || lookup.answer.is_some() {
            lookup.wanted = Some(with(lookup.wanted.unwrap_or_default()));
            self.asked.notify_one();
        }
        None
    }

    /// Waits up to `most` for the question that has gone longest without being put.
    pub fn take(&self, most: Duration) -> Option<(String, Question)> {
        let is_quiet = |all: &mut HashMap<_, Lookup>| all.values().all(|it| it.wanted.is_none());
        let waited = self.asked.wait_timeout_while(lock(&self.rooms), most, is_quiet);
        let (mut rooms, now) = (waited.unwrap_or_else(PoisonError::into_inner).0, Instant::now());
        rooms.retain(|_, it| it.wanted.is_some() || it.put.is_some_and(|(_, at)| now < at + KEPT));
        let wanted = rooms.iter_mut().filter(|(_, lookup)| lookup.wanted.is_some());
        let (room, lookup) = wanted.min_by_key(|(_, lookup)| lookup.put.map(|(_, at)| at))?;
        let question = lookup.wanted.take()?;
        (lookup.put, lookup.answer) = (Some((question, now)), None);
        Some((room.clone(), question))
    }

    pub fn answer(&self, room: &str, answer: Answer) {
        if let Some(lookup) = lock(&self.rooms).get_mut(room) {
            lookup.answer = Some(answer);
        }
    }
}
