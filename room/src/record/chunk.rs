//! The pieces of a recording, and their framing: length, CRC-32, tag, and a deflated body.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use aggro_protocol::pose::Pose;
use aggro_sim::codec;
use aggro_sim::hit::Attack;
use aggro_sim::pack::{MAX_PACK_BYTES, Stage};
use aggro_sim::tick::Tick;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use serde::Serialize;

use super::track::{Judgement, Ray, Stored, Zone};
use super::{Call, Header};
use crate::feed::Event;
use crate::room::Image;
use crate::settings::Settings;

pub(super) const MAGIC: &[u8; 8] = b"AGGROREC";
/// The size of a chunk, deflated or not. The largest is the header, which has the level's floor as text.
pub(super) const MAX_CHUNK_BYTES: usize = 5 * MAX_PACK_BYTES;

pub(super) type Tag = [u8; 4];
pub(super) const HEADER: Tag = *b"HEAD";
pub(super) const PACK: Tag = *b"PACK";
pub(super) const SETTINGS: Tag = *b"SETS";
pub(super) const CALLS: Tag = *b"CALL";
pub(super) const TRACK: Tag = *b"TRAK";
pub(super) const END: Tag = *b"DONE";

/// The next part of a recording. A file is the [`encode`](Chunk::encode) of each, in order.
pub struct Chunk(pub(super) Content);

pub(super) enum Content {
    Opening(Stage, Settings, Option<Box<(u64, Image)>>),
    Stretch(Stretch),
    End,
}

/// About a second of a room, as cheap to gather as it can be.
#[derive(Default)]
pub(super) struct Stretch {
    pub calls: Vec<Call>,
    pub samples: Vec<(Tick, Vec<Pose>)>,
    pub players: Vec<(u32, String)>,
    pub events: Vec<Event>,
    pub verdicts: Vec<Judgement>,
    pub zones: BTreeMap<Attack, Zone>,
    pub rays: Vec<Ray>,
    pub last_tick: Tick,
    pub hash: u64,
}

impl Chunk {
    /// Takes milliseconds, so keep it off the thread that ticks.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        match &self.0 {
            Content::Opening(stage, settings, from) => {
                bytes.extend(MAGIC);
                frame(HEADER, &json(&Header::of(stage, settings)), &mut bytes);
                frame(PACK, stage.pack().bytes(), &mut bytes);
                let from = from.as_deref().map(|(id, image)| (id, image.encode()));
                frame(SETTINGS, &codec::encode(&(settings, from)), &mut bytes);
            }
            Content::Stretch(stretch) => {
                frame(CALLS, &codec::encode(&stretch.calls), &mut bytes);
                frame(TRACK, &json(&Stored::of(stretch)), &mut bytes);
            }
            Content::End => frame(END, &[], &mut bytes),
        }
        bytes
    }
}

fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("our types have only strings for keys")
}

fn crc(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

pub(super) fn frame(tag: Tag, body: &[u8], out: &mut Vec<u8>) {
    let mut deflater = DeflateEncoder::new(tag.to_vec(), Compression::new(2));
    let framed = deflater.write_all(body).and_then(|()| deflater.finish());
    let framed = framed.expect("writing to memory cannot fail");
    out.extend((framed.len() as u32).to_le_bytes());
    out.extend(crc(&framed));
    out.extend(framed);
}

/// A chunk whose checksum holds.
pub(super) struct Framed {
    pub tag: Tag,
    bytes: Vec<u8>,
}

pub(super) enum Fault {
    /// The input ends before the chunk does.
    Short,
    Damaged(String),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Fault::Short,
            _ => Fault::Damaged(error.to_string()),
        }
    }
}

impl Framed {
    pub fn read(input: &mut impl Read) -> Result<Framed, Fault> {
        let (mut length, mut sum, mut bytes) = ([0; 4], [0; 4], Vec::new());
        input.read_exact(&mut length)?;
        input.read_exact(&mut sum)?;
        let length = u32::from_le_bytes(length) as usize;
        if length > MAX_CHUNK_BYTES {
            return Err(Fault::Damaged("a chunk claims an impossible length".to_owned()));
        }
        if input.take(length as u64).read_to_end(&mut bytes)? < length {
            return Err(Fault::Short);
        }
        match bytes.first_chunk().filter(|_| crc(&bytes) == sum) {
            Some(&tag) => Ok(Framed { tag, bytes }),
            None => Err(Fault::Damaged("a chunk's checksum is wrong".to_owned())),
        }
    }

    /// With its length and checksum.
    pub fn size(&self) -> u64 {
        8 + self.bytes.len() as u64
    }

    pub fn body(&self) -> Result<Vec<u8>, String> {
        let mut body = Vec::new();
        let mut inflater = DeflateDecoder::new(&self.bytes[4..]).take(MAX_CHUNK_BYTES as u64 + 1);
        match inflater.read_to_end(&mut body).map_err(|error| error.to_string())? {
            ..=MAX_CHUNK_BYTES => Ok(body),
            _ => Err(format!("a chunk holds more than {MAX_CHUNK_BYTES} bytes")),
        }
    }
}
