//! Gathers what a room is told and what comes of it, into chunks.

use std::collections::VecDeque;

use aggro_protocol::{MAX_DATAGRAM, SNAPSHOT_TICKS};
use aggro_sim::hit::Verdict;
use aggro_sim::id::BodyId;
use aggro_sim::pack::Stage;
use aggro_sim::tick::TICKS_PER_SECOND;
use serde::{Deserialize, Serialize};

use super::chunk::{Chunk, Content, Stretch};
use super::track::Judgement;
use crate::command::Command;
use crate::link::LinkId;
use crate::presence::Entry;
use crate::room::Room;
use crate::settings::Settings;

/// Calls in one chunk. With each at its largest, it is within a chunk's size.
const MAX_CALLS: usize = 16_384;
/// Chunks that wait for the driver. If it takes none, the recording stops.
const MAX_WAITING: usize = 64;

/// Something that the room accepted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Call {
    Tick,
    /// What the state came to, after a tick.
    Checksum(u32),
    Datagram(LinkId, Vec<u8>),
    Join(Box<Entry>),
    Disconnect(LinkId),
    Leave(LinkId),
    Command(Box<Command>),
}

impl Call {
    /// One byte over the limit is refused just as the whole would be.
    pub fn datagram(link: LinkId, bytes: &[u8]) -> Call {
        Call::Datagram(link, bytes[..bytes.len().min(MAX_DATAGRAM + 1)].to_vec())
    }
}

#[derive(Default)]
pub(crate) struct Recorder {
    /// `None` unless it is recording.
    stretch: Option<Box<Stretch>>,
    waiting: VecDeque<Chunk>,
    /// The last event of the feed that it has.
    cursor: u64,
}

impl Recorder {
    pub fn new(stage: &Stage, settings: &Settings) -> Recorder {
        let mut recorder = Recorder::default();
        if settings.record {
            recorder.stretch = Some(Box::default());
            recorder.waiting.push_back(Chunk(Content::Opening(stage.clone(), settings.clone())));
        }
        recorder
    }
}

impl Room {
    /// The next part of the recording. There is one a second, so take them after each tick.
    pub fn poll_chunk(&mut self) -> Option<Chunk> {
        self.recorder.waiting.pop_front()
    }

    /// Gives the rest of the recording to [`poll_chunk`](Room::poll_chunk), and records no more.
    pub fn end_recording(&mut self) {
        self.seal();
        if self.recorder.stretch.take().is_some() {
            self.recorder.waiting.push_back(Chunk(Content::End));
        }
    }

    pub(crate) fn note_call(&mut self, call: impl FnOnce() -> Call) {
        if self.recorder.stretch.as_ref().is_some_and(|it| it.calls.len() >= MAX_CALLS) {
            self.seal();
        }
        if let Some(stretch) = &mut self.recorder.stretch {
            stretch.calls.push(call());
        }
    }

    pub(crate) fn note_verdict(&mut self, victim: BodyId, verdict: Verdict) {
        if let Some(stretch) = &mut self.recorder.stretch {
            stretch.verdicts.push(Judgement::of(self.tick, victim, verdict));
        }
    }

    /// At the end of a tick.
    pub(crate) fn note_outcome(&mut self) {
        let Some(mut stretch) = self.recorder.stretch.take() else { return };
        stretch.calls.push(Call::Checksum(self.checksum()));
        if self.tick.0.is_multiple_of(SNAPSHOT_TICKS) {
            stretch.samples.push((self.tick, self.poses.clone()));
        }
        self.gather(&mut stretch);
        self.recorder.stretch = Some(stretch);
        if self.tick.0.is_multiple_of(TICKS_PER_SECOND) {
            self.seal();
        }
    }

    pub(super) fn checksum(&self) -> u32 {
        let hash = self.state_hash();
        (hash ^ (hash >> 32)) as u32
    }

    fn gather(&mut self, stretch: &mut Stretch) {
        let cursor = std::mem::replace(&mut self.recorder.cursor, self.feed.last());
        match self.feed.after(cursor) {
            Ok(events) => stretch.events.extend(events.cloned()),
            Err(_) => stretch.events.extend(self.feed.kept().cloned()),
        }
        for seat in &self.seats {
            if stretch.players.iter().all(|(id, _)| *id != seat.id.0) {
                stretch.players.push((seat.id.0, seat.name.clone()));
            }
        }
    }

    fn seal(&mut self) {
        let Some(mut stretch) = self.recorder.stretch.take() else { return };
        if self.recorder.waiting.len() >= MAX_WAITING {
            return tracing::warn!("the recording has stopped, because nothing is storing it");
        }
        self.gather(&mut stretch);
        (stretch.last_tick, stretch.hash) = (self.tick, self.state_hash());
        self.recorder.waiting.push_back(Chunk(Content::Stretch(*stretch)));
        self.recorder.stretch = Some(Box::default());
    }
}
