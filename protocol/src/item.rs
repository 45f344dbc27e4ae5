//! What a client must get, once and in order. Items form one byte stream for each connection, and
//! every snapshot repeats the latest part of it that has not been acknowledged.

use aggro_sim::body::Playing;
use aggro_sim::brain::Number;
use aggro_sim::codec;
use aggro_sim::crowd::Bystander;
use aggro_sim::hazard::{Hazard, HazardId};
use aggro_sim::hit::{Aid, Verdict};
use aggro_sim::id::{BodyId, EnemyId, PartId, PlayerId};
use aggro_sim::level::Gates;
use aggro_sim::pack::Stage;
use aggro_sim::player::Player;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::Stimulus;
use aggro_sim::world::{Sighting, World};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::bits::{Reader, Writer};
use crate::downlink::OFFSET_BITS;
use crate::repeats::Repeat;
use crate::{Malformed, prefix_code, reports};

/// The most unacknowledged bytes of items. A connection that falls further behind is closed.
pub const MAX_BACKLOG: usize = 64 << 10;
/// The most memory that decoding one item may claim.
const MAX_ITEM_MEMORY: usize = 256 << 10;
/// The most lists of each sort that are kept for reuse.
const MAX_SPARES: usize = 4;
/// How a report of bodies begins. The prefix code would read this as a length of zero, which no item has.
const REPORT: u32 = 1;
const REPORT_BITS: u32 = 6;

/// The offset of the first item of a connection that was welcomed at `tick`. Its wire form wraps
/// along with the tick's, so a room that starts near one wrap soon passes both.
pub fn stream_start(tick: Tick) -> u64 {
    u64::from(tick.0) << (OFFSET_BITS - 16)
}

/// Counts a player's timelines, and wraps. Frames of any but the current one are ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Epoch(pub u8);

impl Epoch {
    pub fn next(self) -> Epoch {
        Epoch(self.0.wrapping_add(1))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    /// A stimulus for the timeline that the latest reset began.
    Stimulus(Stimulus),
    /// The server's verdict on an attack by or on this player, or on one that a spectator sees.
    Verdict(BodyId, Verdict),
    News(News),
    /// The server's verdict against the last body of a player who has stalled too often.
    AbsentVerdict(Verdict),
    /// Any earlier timeline is closed. The next starts from this player, at its first frame.
    Reset {
        epoch: Epoch,
        player: Box<Player>,
        cause: Option<Closure>,
    },
    /// What a hit did to the player, in a room where the server judges.
    Hurt {
        health: i32,
        forced: Option<Playing>,
    },
    /// Stands for another item on the wire. [`Repeats`](crate::repeats::Repeats) makes and expands it.
    Repeat(Repeat),
    /// A hit on an ally, by or on this player, has reached this body.
    Aid(BodyId, Aid),
    /// A shot or a zone, for a spectator to draw.
    Hazard(Hazard),
    /// The tick from which a spectator no longer draws a hazard.
    HazardEnd(HazardId, Tick),
    /// The closed gates, for a spectator.
    Gates(Gates),
}

/// Why a timeline was closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Closure {
    #[error("its frames fell behind")]
    Behind,
    #[error("it left a stimulus unapplied")]
    Unapplied,
    #[error("its view left the allowed window")]
    View,
    #[error("it differed from its mirror")]
    Desync,
    #[error("its connection ended")]
    Disconnected,
}

/// Something that happened in the room, for every player to know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum News {
    Joined(PlayerId, String),
    Left(PlayerId),
    Died(BodyId),
    Phase(EnemyId, String),
    Won,
    Wiped,
    /// A game event, by the name that the pack gave it.
    Custom(EnemyId, String, Number),
    Revived(PlayerId),
    Started,
    Wave(u16),
    Reset,
    /// A part of an enemy is broken or severed.
    Broke(EnemyId, PartId),
}

/// The memory that reading a stream reuses, so that its frequent items allocate nothing.
#[derive(Default)]
pub struct Spares {
    bytes: Vec<u8>,
    sightings: Vec<Vec<Sighting>>,
    bystanders: Vec<Vec<Bystander>>,
}

impl Spares {
    /// Keeps the list of a stimulus that has been applied, for a later one.
    pub fn keep(&mut self, stimulus: Stimulus) {
        match stimulus {
            Stimulus::World(world) if self.sightings.len() < MAX_SPARES => {
                self.sightings.push(world.bodies);
            }
            Stimulus::Bystanders(report) if self.bystanders.len() < MAX_SPARES => {
                self.bystanders.push(report.bodies);
            }
            _ => {}
        }
    }

    fn read_bincode<T: DeserializeOwned>(&mut self, stream: &mut &[u8]) -> Result<T, Malformed> {
        prefix_code::expand(stream, MAX_ITEM_MEMORY, &mut self.bytes)?;
        codec::decode::<T, MAX_ITEM_MEMORY>(&self.bytes)
            .map_err(|error| Malformed(error.to_string().into()))
    }
}

impl Item {
    pub fn encode(&self, stream: &mut Vec<u8>) {
        self.write(stream, &[]);
    }

    /// Adds the item to a stream whose `last` sightings were these.
    pub(crate) fn write(&self, stream: &mut Vec<u8>, last: &[Sighting]) {
        let mut report = |is_world| {
            let mut out = Writer::after(std::mem::take(stream));
            out.bits(REPORT, REPORT_BITS);
            out.flag(is_world);
            out
        };
        match self {
            Item::Stimulus(Stimulus::World(World { bodies, gates, taken, variables })) => {
                let mut out = report(true);
                reports::write_sightings(&mut out, bodies, last);
                let has_more = *gates != Gates::OPEN || !taken.is_empty() || !variables.is_empty();
                out.flag(has_more);
                *stream = out.finish();
                if has_more {
                    prefix_code::write(&(gates, taken, variables), stream);
                }
            }
            Item::Stimulus(Stimulus::Bystanders(bystanders)) => {
                let mut out = report(false);
                reports::write_bystanders(&mut out, bystanders);
                *stream = out.finish();
            }
            _ => prefix_code::write(self, stream),
        }
    }

    /// Takes one item off the front of `stream`, whatever it refers to.
    pub(crate) fn read(
        stream: &mut &[u8],
        last: &[Sighting],
        spares: &mut Spares,
    ) -> Result<Item, Malformed> {
        let mut input = Reader::new(stream);
        if input.bits(REPORT_BITS)? != REPORT {
            return spares.read_bincode(stream);
        }
        if !input.flag()? {
            let spare = spares.bystanders.pop().unwrap_or_default();
            let bystanders = reports::read_bystanders(&mut input, spare)?;
            *stream = input.rest();
            return Ok(Item::Stimulus(Stimulus::Bystanders(bystanders)));
        }
        let spare = spares.sightings.pop().unwrap_or_default();
        let (bodies, has_more) = (reports::read_sightings(&mut input, last, spare)?, input.flag()?);
        *stream = input.rest();
        let (gates, taken, variables) =
            if has_more { spares.read_bincode(stream)? } else { Default::default() };
        Ok(Item::Stimulus(Stimulus::World(World { bodies, gates, taken, variables })))
    }

    /// Whether the item is safe to use on `stage`.
    pub(crate) fn fits(&self, stage: &Stage) -> bool {
        match self {
            Item::Stimulus(stimulus) => stimulus.fits(stage),
            Item::Verdict(_, verdict) | Item::AbsentVerdict(verdict) => {
                stage.content().hits.has(verdict.hit)
            }
            Item::Aid(_, aid) => stage.content().hits.has(aid.hit),
            Item::Reset { player, .. } => player.fits(stage),
            Item::Hurt { forced, .. } => forced.is_none_or(|forced| forced.fits(stage.content())),
            Item::Hazard(hazard) => hazard.fits(stage),
            Item::News(_) | Item::Repeat(_) | Item::HazardEnd(..) | Item::Gates(_) => true,
        }
    }
}
