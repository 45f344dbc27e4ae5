//! Makes a recording's calls on a new room, and holds each tick to its checksum.

use std::io::Read;
use std::sync::Arc;

use aggro_protocol::PROTOCOL_VERSION;
use aggro_sim::brain::Registry;
use aggro_sim::pack::{Pack, PackError, Stage, UnknownName};
use aggro_sim::tick::Tick;
use aggro_sim::{SIM_REVISION, codec};

use super::recorder::checksum;
use super::{Call, Ending, Header, Recording, chunk};
use crate::room::{Image, ImageError, Resume, Room};
use crate::settings::Settings;

/// Why a recording cannot be re-simulated. Its track can still be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unplayable {
    #[error(
        "it was written by Aggro {build:?}, with simulation revision {revision} and protocol \
         {protocol}, and this build has {SIM_REVISION} and {PROTOCOL_VERSION}"
    )]
    OtherBuild { build: String, revision: u32, protocol: u32 },
    #[error(transparent)]
    Pack(#[from] PackError),
    #[error(transparent)]
    Stage(#[from] UnknownName),
    #[error("the save that it starts from cannot be used: {0}")]
    Image(#[from] ImageError),
    #[error("its pack or its settings are missing: {0}")]
    Incomplete(Ending),
}

/// The first tick whose state is not what was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("tick {tick} differs: its checksum was {recorded:08x}, and is now {replayed:08x}")]
#[non_exhaustive]
pub struct Divergence {
    pub tick: Tick,
    pub recorded: u32,
    pub replayed: u32,
}

pub struct Replay<R> {
    recording: Recording<R>,
    room: Room,
    calls: std::vec::IntoIter<Call>,
}

impl<R: Read> Replay<R> {
    /// `recording` has just been opened.
    pub fn new(mut recording: Recording<R>, registry: &Registry) -> Result<Replay<R>, Unplayable> {
        let Header { build, revision, protocol, encounter, difficulty, .. } =
            recording.header().clone();
        if (revision, protocol) != (SIM_REVISION, PROTOCOL_VERSION) {
            return Err(Unplayable::OtherBuild { build, revision, protocol });
        }
        let pack = recording.next_of(chunk::PACK, Ok);
        let settings = recording.next_of(chunk::SETTINGS, |body| {
            type Start = (Settings, Option<(u64, Vec<u8>)>);
            codec::decode::<Start, { chunk::MAX_CHUNK_BYTES }>(&body)
                .map_err(|error| error.to_string())
        });
        let Some((pack, (settings, from))) = pack.zip(settings) else {
            let ending = recording.ending().cloned();
            return Err(Unplayable::Incomplete(ending.unwrap_or(Ending::Complete)));
        };
        let pack = Arc::new(Pack::load(&pack, registry)?);
        let stage = Stage::new(pack, Some(&encounter), Some(&difficulty))?;
        let room = match from {
            None => Room::new(stage, Settings { record: false, ..settings }),
            Some((id, image)) => {
                Room::resume(stage, Image::decode(&image)?, Resume { id, ..Resume::default() })?
            }
        };
        Ok(Replay { recording, room, calls: Vec::new().into_iter() })
    }

    pub fn recording(&self) -> &Recording<R> {
        &self.recording
    }

    pub fn room(&self) -> &Room {
        &self.room
    }

    /// For tracing enemies. Any other change makes the next tick differ.
    pub fn room_mut(&mut self) -> &mut Room {
        &mut self.room
    }

    /// Lives the next tick, and says whether the recording had one.
    pub fn step(&mut self) -> Result<bool, Divergence> {
        loop {
            let room = &mut self.room;
            while room.poll_output().is_some() {}
            match self.calls.next() {
                Some(Call::Tick) => room.tick(),
                Some(Call::Checksum(recorded)) => {
                    let (tick, replayed) = (room.now(), checksum(room.state_hash()));
                    let divergence = Divergence { tick, recorded, replayed };
                    return if recorded == replayed { Ok(true) } else { Err(divergence) };
                }
                Some(Call::Datagram(link, bytes)) => room.handle_datagram(link, &bytes),
                Some(Call::Disconnect(link)) => room.handle_disconnect(link),
                Some(Call::Late(ticks)) => room.handle_lateness(ticks),
                Some(Call::TimeOut) => room.time_out(),
                Some(Call::Leave(link)) => room.handle_leave(link),
                // A call that is refused now shows in the next checksum.
                Some(Call::Join(entry)) => _ = room.join(&entry),
                Some(Call::Spectate(entry)) => _ = room.spectate(&entry),
                Some(Call::Command(command)) => _ = room.command(&command),
                None => match self.recording.next_calls() {
                    Some(calls) => self.calls = calls.into_iter(),
                    None => return Ok(false),
                },
            }
        }
    }
}
