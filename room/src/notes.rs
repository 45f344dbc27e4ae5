//! What happens inside a room, kept for a simulator or a pack's tests to check.

use aggro_protocol::item::Epoch;
use aggro_sim::id::{EnemyId, PlayerId};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{EnemyOrder, Event, PlayerOrder};

/// Something that happened inside a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A mirror executed a client's frame.
    Frame {
        player: PlayerId,
        epoch: Epoch,
        tick: Tick,
        checksum: u32,
    },
    /// An event of any server-side timeline.
    Event(Event),
    /// An order, as it is first given.
    Enemy(EnemyId, EnemyOrder),
    Player(PlayerId, PlayerOrder),
}

/// No notes are kept until someone asks for them.
#[derive(Default)]
pub(crate) struct Notes(Option<Vec<Note>>);

impl Notes {
    pub fn keep(&mut self) {
        self.0.get_or_insert_default();
    }

    pub fn are_kept(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn add(&mut self, note: impl FnOnce() -> Note) {
        if let Some(notes) = &mut self.0 {
            notes.push(note());
        }
    }

    pub fn take(&mut self) -> Vec<Note> {
        self.0.as_mut().map(std::mem::take).unwrap_or_default()
    }
}
