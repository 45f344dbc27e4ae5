//! Keeps a room that has gone back to a save from telling the game one message twice.

use std::collections::VecDeque;

use aggro_protocol::control::Resumption;
use aggro_protocol::mail::Delivered;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};

/// The messages that are remembered: more than the room's pace lets through in two seconds.
const REMEMBERED: usize = 256;
/// How long after a resumption the sender of an undone message may send it again.
const PATIENCE: u32 = 60 * TICKS_PER_SECOND;

#[derive(Default)]
pub(crate) struct Repeats {
    /// The latest letters that the game was given, oldest first.
    read: VecDeque<Read>,
}

struct Read {
    letter: Delivered,
    fate: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Settled,
    /// The save may hold it as unacknowledged, in which case it comes again just as it was.
    MayBeQueued,
    /// The room has forgotten it, and until this tick its sender may send it anew.
    Undone(Tick),
}

impl Repeats {
    pub fn rewind(&mut self, to: Resumption) {
        for Read { letter, fate } in &mut self.read {
            let is_undone = match *letter {
                Delivered::Message { from: None, id, .. } => id > to.event,
                Delivered::Message { tick, .. } => tick >= to.tick,
                Delivered::Undelivered { .. } | Delivered::Missed(_) => false,
            };
            *fate = match *fate {
                _ if is_undone => Fate::Undone(to.tick + PATIENCE),
                Fate::Undone(until) => Fate::Undone(until),
                _ => Fate::MayBeQueued,
            };
        }
    }

    /// Notes a letter that has been read, and says whether the game has had it already.
    pub fn is_repeat(&mut self, letter: &Delivered) -> bool {
        if matches!(letter, Delivered::Missed(_)) {
            return false;
        }
        let earlier = self.read.iter().position(|read| read.is_repeated_by(letter));
        if earlier.is_some() || self.read.len() == REMEMBERED {
            self.read.remove(earlier.unwrap_or(0));
        }
        self.read.push_back(Read { letter: letter.clone(), fate: Fate::Settled });
        earlier.is_some()
    }
}

impl Read {
    fn is_repeated_by(&self, letter: &Delivered) -> bool {
        match (self.fate, &self.letter, letter) {
            (Fate::Settled, ..) => false,
            (
                Fate::Undone(until),
                Delivered::Message { from, id, is_private, data, .. },
                Delivered::Message { tick, from: by, id: number, is_private: only, data: bytes },
            ) => {
                // The backend's number is that of an event, which a second try need not share.
                *tick < until
                    && (from, is_private, data) == (by, only, bytes)
                    && (from.is_none() || id == number)
            }
            _ => self.letter == *letter,
        }
    }
}
