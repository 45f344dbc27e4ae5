//! Gathers what a room is told and what comes of it, into chunks.

use std::collections::VecDeque;

use aggro_protocol::pose::Pose;
use aggro_protocol::{MAX_DATAGRAM, SNAPSHOT_TICKS};
use aggro_sim::hazard::{Hazard, PlacedZone};
use aggro_sim::hit::Verdict;
use aggro_sim::id::BodyId;
use aggro_sim::pack::Stage;
use aggro_sim::tick::TICKS_PER_SECOND;
use serde::{Deserialize, Serialize};

use super::chunk::{Chunk, Content, Stretch};
use super::track::{Judgement, Ray, Zone};
use crate::command::Command;
use crate::connections::{Entry, LinkId, Seat};
use crate::context::Context;
use crate::feed::CursorExpired;
use crate::room::Image;
use crate::settings::Settings;
use crate::status::RayStatus;

/// Calls in one chunk. With each at its largest, it is within a chunk's size.
const MAX_CALLS: usize = 16_384;
/// A chunk that has this many events is sealed early, which keeps it within a chunk's size.
const MAX_EVENTS: usize = 1 << 16;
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
    Late(u32),
    Spectate(Box<Entry>),
    TimeOut,
}

impl Call {
    /// One byte over the limit is refused just as the whole would be.
    pub fn datagram(link: LinkId, bytes: &[u8]) -> Call {
        Call::Datagram(link, bytes[..bytes.len().min(MAX_DATAGRAM + 1)].to_vec())
    }
}

#[derive(Default)]
pub(crate) struct Recorder {
    /// `None` unless the room is being recorded.
    stretch: Option<Box<Stretch>>,
    waiting: VecDeque<Chunk>,
    /// The last event of the feed that the recording has.
    cursor: u64,
}

impl Recorder {
    /// A resumed room's recording starts from its image, and the id of that resumption.
    pub fn new(stage: &Stage, settings: &Settings, from: Option<(u64, &Image)>) -> Recorder {
        let cursor = from.map_or(0, |(_, image)| image.last_event());
        let mut recorder = Recorder { cursor, ..Recorder::default() };
        if settings.record {
            let from = from.map(|(id, image)| Box::new((id, image.clone())));
            let opening = Content::Opening(stage.clone(), settings.clone(), from);
            recorder.stretch = Some(Box::default());
            recorder.waiting.push_back(Chunk(opening));
        }
        recorder
    }

    pub fn is_on(&self) -> bool {
        self.stretch.is_some()
    }

    /// Whether the chunk in hand must be sealed before it takes another call.
    pub fn is_full(&self) -> bool {
        self.stretch.as_ref().is_some_and(|stretch| {
            stretch.calls.len() >= MAX_CALLS || stretch.events.len() >= MAX_EVENTS
        })
    }

    pub fn poll_chunk(&mut self) -> Option<Chunk> {
        self.waiting.pop_front()
    }

    pub fn add_call(&mut self, call: impl FnOnce() -> Call) {
        if let Some(stretch) = &mut self.stretch {
            stretch.calls.push(call());
        }
    }

    pub fn add_verdict(&mut self, victim: BodyId, verdict: Verdict, cx: &Context) {
        if let Some(stretch) = &mut self.stretch {
            stretch.verdicts.push(Judgement::of(cx.now, victim, verdict, cx.stage.content()));
        }
    }

    pub fn add_hazard(&mut self, hazard: &Hazard, cx: &Context) {
        if let (Some(stretch), Hazard::Shot(shot)) = (&mut self.stretch, hazard) {
            stretch.rays.extend(RayStatus::of(shot, cx.now).map(Ray::from));
        }
    }

    /// Records what a tick came to. `hash` is of the room's state.
    pub fn end_tick(
        &mut self,
        hash: u64,
        poses: &[Pose],
        zones: &[PlacedZone],
        seats: &[Seat],
        cx: &Context,
    ) {
        self.add_call(|| Call::Checksum(checksum(hash)));
        if let Some(stretch) = &mut self.stretch
            && cx.now.0.is_multiple_of(SNAPSHOT_TICKS)
        {
            stretch.samples.push((cx.now, poses.to_vec()));
            for zone in zones {
                let new = || Zone::of(zone, cx.now, cx.stage.content());
                stretch.zones.entry(zone.attack).or_insert_with(new).last = cx.now.0;
            }
        }
        self.gather(seats, cx);
        if cx.now.0.is_multiple_of(TICKS_PER_SECOND) {
            self.seal(hash, seats, cx);
        }
    }

    /// Takes the feed's new events, and the names of new players.
    fn gather(&mut self, seats: &[Seat], cx: &Context) {
        let Some(stretch) = &mut self.stretch else { return };
        match cx.feed.after(std::mem::replace(&mut self.cursor, cx.feed.last())) {
            Ok(events) => stretch.events.extend(events.cloned()),
            Err(CursorExpired { oldest }) => {
                tracing::warn!(
                    tick = cx.now.0,
                    "one tick had more events than the feed holds, so the recording lacks some before {oldest}"
                );
                stretch.events.extend(cx.feed.kept().cloned());
            }
        }
        for seat in seats {
            if stretch.players.iter().all(|(id, _)| *id != seat.id().0) {
                stretch.players.push((seat.id().0, seat.name().to_owned()));
            }
        }
    }

    /// Finishes the chunk in hand, and starts another.
    pub fn seal(&mut self, hash: u64, seats: &[Seat], cx: &Context) {
        self.gather(seats, cx);
        let Some(mut stretch) = self.stretch.take() else { return };
        if self.waiting.len() >= MAX_WAITING {
            return tracing::warn!("the recording has stopped, because nothing is storing it");
        }
        (stretch.last_tick, stretch.hash) = (cx.now, hash);
        self.waiting.push_back(Chunk(Content::Stretch(*stretch)));
        self.stretch = Some(Box::default());
    }

    /// Ends the recording, whose last chunk has been sealed.
    pub fn end(&mut self) {
        if self.stretch.take().is_some() {
            self.waiting.push_back(Chunk(Content::End));
        }
    }
}

/// What a recording keeps of each tick's state hash.
pub(super) fn checksum(hash: u64) -> u32 {
    (hash ^ (hash >> 32)) as u32
}
