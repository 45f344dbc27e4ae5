//! Files that a build wrote: a compiled pack, which is then played, a recording, and a solo save.

use std::io::{Read, Write};
use std::sync::{Arc, LazyLock};

use aggro_client::Solo;
use aggro_pack::Sources;
use aggro_room::record::{Recording, Replay};
use aggro_room::{Settings, save};
use aggro_sim::pack::Pack;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

use crate::pair::{ARENA, Pair, REGISTRY, TICK, fight};

const PACK: u8 = 0;
const RECORDING: u8 = 1;
/// From here on, the kind is the index of one chunk of a sound recording. The input is that chunk's
/// body, so that no change to it is stopped by the checksum.
const CHUNK: u8 = 2;
/// The last two kinds are a save's file, and its JSON, which is given a sound checksum.
const SAVE: u8 = 254;
const SAVE_JSON: u8 = 255;
const MAGIC_BYTES: usize = 8;

const FROZEN_SAVE: &[u8] = include_bytes!("../../client-sim/tests/saves/format-1/crypt.bin");

static CRYPT: LazyLock<Arc<Pack>> = LazyLock::new(|| {
    let source = include_str!("../../client-sim/tests/saves/format-1/pack.kdl");
    Arc::new(aggro_pack::from_kdl(source, &REGISTRY).expect("it is sound"))
});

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

fn load(file: &[u8]) {
    let Ok((mut solo, _)) = Solo::load(CRYPT.clone(), file) else { return };
    for _ in 0..16 {
        let now = solo.advance(TICK * 3);
        fight(solo.session_mut(), now);
        assert_eq!(solo.room().audit(), Ok(()));
    }
    _ = solo.save();
}

pub fn run(input: &[u8]) {
    match input.split_first() {
        Some((&PACK, bytes)) => {
            let mut forged = bytes.to_vec();
            aggro_sim::pack::file::reseal(&mut forged);
            Pack::load(&forged, &REGISTRY).into_iter().for_each(play);
        }
        Some((&RECORDING, file)) => read(file),
        Some((&SAVE, file)) => load(file),
        Some((&SAVE_JSON, json)) => load(&save::seal(json)),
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
        [&[SAVE], FROZEN_SAVE].concat(),
        [vec![SAVE_JSON], save::unseal(FROZEN_SAVE).expect("it is sound")].concat(),
    ];
    for (kind, chunk) in (CHUNK..).zip(chunks()) {
        let mut seed = vec![kind];
        DeflateDecoder::new(&chunk[12..]).read_to_end(&mut seed).expect("it is sound");
        seeds.push(seed);
    }
    seeds
}
