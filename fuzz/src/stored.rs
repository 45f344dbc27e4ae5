//! Files that a build wrote: a compiled pack, which is then played, and a recording.

use std::io::{Read, Write};
use std::sync::{Arc, LazyLock};

use aggro_pack::Sources;
use aggro_room::Settings;
use aggro_room::record::{Recording, Replay};
use aggro_sim::pack::Pack;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

use crate::pair::{ARENA, Pair, REGISTRY};

const PACK: u8 = 0;
const RECORDING: u8 = 1;
/// From here on, the kind is the index of one chunk of a sound recording. The input is that chunk's
/// body, so that no change to it is stopped by the checksum.
const CHUNK: u8 = 2;
const MAGIC_BYTES: usize = 8;

static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut pair = Pair::new(&ARENA, Settings { record: true, ..Settings::default() });
    pair.play(14);
    pair.room.end_recording();
    std::iter::from_fn(|| pair.room.poll_chunk()).flat_map(|chunk| chunk.encode()).collect()
});

/// Each chunk of the sound recording, with its length and checksum.
fn chunks() -> impl Iterator<Item = &'static [u8]> {
    let mut rest = &SOUND[MAGIC_BYTES..];
    std::iter::from_fn(move || {
        let length = u32::from_le_bytes(*rest.first_chunk()?) as usize;
        rest.split_off(..8 + length)
    })
}

fn with_chunk(index: usize, body: &[u8]) -> Vec<u8> {
    let mut file = SOUND[..MAGIC_BYTES].to_vec();
    for (at, chunk) in chunks().enumerate() {
        if at != index {
            file.extend(chunk);
            continue;
        }
        let mut deflater = DeflateEncoder::new(chunk[8..12].to_vec(), Compression::none());
        let framed = deflater.write_all(body).and_then(|()| deflater.finish()).expect("in memory");
        let mut crc = Crc::new();
        crc.update(&framed);
        file.extend([(framed.len() as u32).to_le_bytes(), crc.sum().to_le_bytes()].concat());
        file.extend(framed);
    }
    file
}

/// Plays a pack that has passed its checks, which promise that nothing can then go wrong.
pub(crate) fn play(pack: Pack) {
    Pair::new(&Arc::new(pack), Settings { max_enemies: 6, ..Settings::default() }).play(16);
}

fn read(file: &[u8]) {
    let Ok(mut recording) = Recording::open(file) else { return };
    while recording.next_track().is_some() {}
    let replay = Recording::open(file).map(|recording| Replay::new(recording, &REGISTRY));
    let Ok(Ok(mut replay)) = replay else { return };
    // It goes on past a tick that differs, where a changed call has had its effect.
    for _ in 0..60 {
        if replay.step() == Ok(false) {
            break;
        }
    }
}

pub fn run(input: &[u8]) {
    match input.split_first() {
        Some((&PACK, bytes)) => {
            let mut forged = bytes.to_vec();
            aggro_sim::pack::file::reseal(&mut forged);
            Pack::load(&forged, &REGISTRY).into_iter().for_each(play);
        }
        Some((&RECORDING, file)) => read(file),
        Some((kind, body)) => read(&with_chunk((kind - CHUNK).into(), body)),
        None => {}
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let starter = aggro_pack::check(&Sources::starter(), &REGISTRY).pack.expect("it is sound");
    let mut seeds = vec![
        [&[PACK], ARENA.bytes()].concat(),
        [&[PACK], starter.bytes()].concat(),
        [&[PACK], &include_bytes!("../../compat/0.1.0/compiled/starter.pack")[..]].concat(),
        [&[RECORDING], &SOUND[..]].concat(),
    ];
    for (kind, chunk) in (CHUNK..).zip(chunks()) {
        let mut seed = vec![kind];
        DeflateDecoder::new(&chunk[12..]).read_to_end(&mut seed).expect("it is sound");
        seeds.push(seed);
    }
    seeds
}
