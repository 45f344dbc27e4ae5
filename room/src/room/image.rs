//! A room's image: all of it that outlasts its connections, exactly, for a build that simulates alike.
//!
//! A room goes on from an image as if every player had just dropped out, except that no one is blamed
//! for it and their enemies wait for them.

use std::io::{Read, Write};

use aggro_protocol::PROTOCOL_VERSION;
use aggro_protocol::control::Resumption;
use aggro_sim::dice::Dice;
use aggro_sim::pack::{PackHash, Stage};
use aggro_sim::tick::Tick;
use aggro_sim::{SIM_REVISION, codec};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};

use super::Room;
use crate::combat::{self, Combat};
use crate::connections::{self, Connections};
use crate::context::Context;
use crate::encounter::Director;
use crate::feed::{Event, Feed, Happening};
use crate::leases::{self, Leases};
use crate::limits::Limits;
use crate::record::Recorder;
use crate::settings::Settings;
use crate::snapshots::Snapshots;
use crate::timelines::Timelines;

/// Rises whenever a type that an image holds changes, and the revision and the wire do not.
pub const IMAGE_FORMAT: u32 = 1;
const MAGIC: [u8; 4] = *b"AGIM";
/// The most bytes of an image once it is inflated, and the most memory that decoding it may claim.
const MAX_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImageError {
    #[error(
        "it is from another release (format {0}, simulation revision {1}, protocol {2}), and this one \
         has {IMAGE_FORMAT}, {SIM_REVISION} and {PROTOCOL_VERSION}"
    )]
    OtherRelease(u32, u32, u32),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it is of another pack, encounter or difficulty")]
    OtherStage,
}

/// It holds the room's seed, so keep it from players.
#[derive(Clone, Serialize, Deserialize)]
pub struct Image {
    pack: PackHash,
    encounter: String,
    difficulty: String,
    settings: Settings,
    now: Tick,
    dice: Dice,
    last_event: u64,
    connections: connections::Image,
    leases: leases::Image,
    combat: combat::Image,
    director: Director,
    limits: Limits,
}

/// What a room needs besides its image, in order to go on.
#[derive(Default)]
pub struct Resume {
    /// Tells clients that the room has gone back. It must differ from that of any earlier resumption.
    pub id: u64,
    /// The events that lead up to the image, as far as they were kept.
    pub events: Vec<Event>,
    /// Whether the room yields a recording, which starts from the image.
    pub record: bool,
    /// Whether the room [keeps notes](Room::keep_notes), those of resuming included.
    pub keeps_notes: bool,
}

impl Image {
    pub fn pack(&self) -> PackHash {
        self.pack
    }

    pub fn encounter(&self) -> &str {
        &self.encounter
    }

    pub fn difficulty(&self) -> &str {
        &self.difficulty
    }

    /// The last tick that the room had lived.
    pub fn tick(&self) -> Tick {
        self.now
    }

    /// The id of the room's newest event.
    pub fn last_event(&self) -> u64 {
        self.last_event
    }

    /// Takes longer than [`Room::image`], so keep it off the thread that ticks.
    pub fn encode(&self) -> Vec<u8> {
        let numbers = [IMAGE_FORMAT, SIM_REVISION, PROTOCOL_VERSION].map(u32::to_le_bytes);
        let header = [&MAGIC, numbers.as_flattened()].concat();
        let mut deflater = ZlibEncoder::new(header, Compression::fast());
        let bytes = deflater.write_all(&codec::encode(self)).and_then(|()| deflater.finish());
        bytes.expect("writing to memory cannot fail")
    }

    pub fn decode(bytes: &[u8]) -> Result<Image, ImageError> {
        let damaged = |cause: &dyn ToString| ImageError::Damaged(cause.to_string());
        let ([MAGIC, format, revision, protocol, ..], _) = bytes.as_chunks() else {
            return Err(damaged(&"it does not begin as a room's image does"));
        };
        match [format, revision, protocol].map(|word| u32::from_le_bytes(*word)) {
            [IMAGE_FORMAT, SIM_REVISION, PROTOCOL_VERSION] => {}
            [format, revision, protocol] => {
                return Err(ImageError::OtherRelease(format, revision, protocol));
            }
        }
        let (mut inflater, mut body) = (ZlibDecoder::new(&bytes[16..]), Vec::new());
        (&mut inflater).take(MAX_BYTES as u64).read_to_end(&mut body).map_err(|it| damaged(&it))?;
        if inflater.total_in() != bytes.len() as u64 - 16 {
            return Err(damaged(&"it goes on past its end"));
        }
        codec::decode::<Image, MAX_BYTES>(&body).map_err(|error| damaged(&error))
    }

    fn check(&self, stage: &Stage) -> Result<(), ImageError> {
        let playing = (stage.pack().hash(), &stage.encounter().name, &stage.content().name);
        if playing != (self.pack, &self.encounter, &self.difficulty) {
            return Err(ImageError::OtherStage);
        }
        let mut agents = self.leases.agents().chain(self.connections.agents());
        match agents.find(|agent| !agent.fits(stage)) {
            Some(agent) => Err(ImageError::Damaged(format!("enemy {} fits no pack", agent.id))),
            None => Ok(()),
        }
    }
}

impl Room {
    /// A copy of the room as it stands, without its events.
    pub fn image(&self) -> Image {
        let Context { stage, settings, now, dice, feed, .. } = &self.cx;
        Image {
            pack: stage.pack().hash(),
            encounter: stage.encounter().name.clone(),
            difficulty: stage.content().name.clone(),
            settings: settings.clone(),
            now: *now,
            dice: *dice,
            last_event: feed.last(),
            connections: self.timelines.connections.image(),
            leases: self.timelines.leases.image(),
            combat: self.combat.image(),
            director: self.director.clone(),
            limits: self.limits.clone(),
        }
    }

    /// Goes on from an image, with every player absent. Do not tick the room until a player is back,
    /// or it plays on without them.
    pub fn resume(stage: Stage, mut image: Image, resume: Resume) -> Result<Room, ImageError> {
        image.check(&stage)?;
        let Resume { id, events, record, keeps_notes } = resume;
        let settings = Settings { first_tick: image.now, record, ..image.settings.clone() };
        let recorder = Recorder::new(&stage, &settings, Some((id, &image)));
        let mut cx = Context::new(stage, settings);
        cx.resumed = Some(Resumption { id, tick: image.now, event: image.last_event });
        cx.feed = Feed::resumed(cx.settings.kept_events, image.last_event, events);
        #[cfg(aggro_faults)]
        if aggro_sim::faults::is(aggro_sim::faults::Fault::FeedNumbersAnew) {
            cx.feed = Feed::new(cx.settings.kept_events);
        }
        cx.dice = image.dice;
        // Everyone comes back at once, and a first frame that is late for it is no stall.
        cx.lateness.note(0, cx.now);
        if keeps_notes {
            cx.notes.keep();
            let agents = image.leases.agents_mut().chain(image.connections.agents_mut());
            agents.for_each(|agent| agent.tracer.set(true));
        }
        cx.publish(Happening::Resumed);

        let mut leases = Leases::resume(image.leases, &mut cx);
        let connections = Connections::resume(image.connections, &mut cx);
        leases.refresh_server_world(&connections, &[], &cx);
        let mut combat = Combat::resume(image.combat);
        connections.seats().iter().for_each(|seat| combat.forget_timeline(seat.id()));
        let mut room = Room {
            cx,
            timelines: Timelines { connections, leases },
            combat,
            director: image.director.resumed(),
            snapshots: Snapshots::default(),
            recorder,
            limits: image.limits,
        };
        room.settle();
        Ok(room)
    }
}
