//! Keeps a room that has gone back to a save from telling the game one message twice.

use std::collections::VecDeque;

use aggro_protocol::mail::Delivered;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};

/// The messages that are remembered: more than the room's pace lets through in two seconds.
const REMEMBERED: usize = 256;
/// How long after a resumption the sender of an undone message may send it again.
const PATIENCE: u32 = 60 * TICKS_PER_SECOND;
/// How far before the newest message an undone one may lie: well over the time between two saves.
const UNSAVED: u32 = 5 * TICKS_PER_SECOND;

#[derive(Default)]
pub(crate) struct Repeats {
    /// The latest letters that the game was given, oldest first.
    read: VecDeque<Read>,
}

struct Read {
    number: u64,
    letter: Delivered,
    /// If the room has forgotten that it was read, the tick until which it may come again.
    expected_until: Option<Tick>,
}

impl Repeats {
    /// The room has gone back to the tick `saved`, and knows of no letter from the number `first` on
    /// that it was read. Each is still queued there, or undone and may be sent anew.
    ///
    /// This client may have missed an earlier resumption, and its queue may since have been given up.
    /// So every recent message of a player's is expected too, which its number keeps from being
    /// mistaken for a later one.
    pub fn rewind(&mut self, first: u64, saved: Tick) {
        let newest = self.read.iter().rev().find_map(|read| match read.letter {
            Delivered::Message { tick, .. } => Some(tick),
            Delivered::Undelivered { .. } | Delivered::Missed(_) => None,
        });
        for read in &mut self.read {
            let may_be_undone = matches!(read.letter, Delivered::Message { tick, from, .. }
                if tick >= saved || (from.is_some() && newest <= Some(tick + UNSAVED)));
            if read.number >= first || may_be_undone {
                read.expected_until.get_or_insert(saved + PATIENCE);
            }
        }
    }

    /// Notes a letter that has been read, and says whether the game has had it already.
    pub fn is_repeat(&mut self, number: u64, letter: &Delivered) -> bool {
        if matches!(letter, Delivered::Missed(_)) {
            return false;
        }
        let earlier = self.read.iter().position(|read| read.is_repeated_by(letter));
        if earlier.is_some() || self.read.len() == REMEMBERED {
            self.read.remove(earlier.unwrap_or(0));
        }
        self.read.push_back(Read { number, letter: letter.clone(), expected_until: None });
        earlier.is_some()
    }
}

impl Read {
    fn is_repeated_by(&self, letter: &Delivered) -> bool {
        match (self.expected_until, &self.letter, letter) {
            (None, ..) => false,
            (
                Some(until),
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
