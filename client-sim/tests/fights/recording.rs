//! A recording replays exactly, and is read as far as it is whole.

use std::io::{Read, Write};

use aggro_client::message::Recipient;
use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_room::Settings;
use aggro_room::record::{
    Ending, ExplainError, OpenError, Recording, Replay, Subject, Track, Unplayable,
};
use aggro_sim::id::EnemyId;
use aggro_sim::tick::Tick;
use serde_json::{Value, json};

use crate::backend::Backend;
use crate::duel::*;

/// Written by the first release. Never replace it: add a fixture for each new format.
const FORMAT_1: &[u8] = include_bytes!("fixtures/format-1.aggrorec");

const GEAR: &str = r#"{"type": "set_gear", "player": "a", "gear": {"physical": {"damage": 150}}}"#;

/// Ten seconds with every sort of call, and the fight as it ended.
fn recorded(stage: aggro_sim::pack::Stage) -> (Vec<u8>, Fight) {
    let settings = Settings { record: true, kept_events: 1 << 16, seed: 7, ..Settings::default() };
    let (mut fight, mut file) = (Fight::new(stage, settings), Vec::new());
    let link = Conditions { loss: 0.05, ..Conditions::rtt(150) };
    for (seed, name) in (0..).zip(["a", "b", "c"]) {
        fight.join(name, link, Pilot::bot(seed)).unwrap();
    }
    for tick in 0..610 {
        match tick {
            100 => _ = fight.send(r#"{"type": "damage", "enemy": 0, "amount": 1}"#),
            150 => _ = fight.try_send(r#"{"type": "heal", "player": "z", "amount": 1}"#),
            200 => fight.disconnect(A),
            260 => fight.reconnect(A).unwrap(),
            300 => fight.room.handle_datagram(fight.clients[B].link.unwrap(), &[0xff; 5000]),
            400 => fight.reconnect(B).unwrap(),
            500 => fight.leave(2),
            20 => _ = fight.spectate("s", link).unwrap(),
            50 | 210 => _ = fight.clients[A].send_message(Recipient::Everyone, b"hi\xff").unwrap(),
            70 => _ = fight.clients[3].send_message(Recipient::Backend, b"bravo").unwrap(),
            90 => _ = fight.send(r#"{"type": "message", "player": "b", "text": "loot"}"#),
            110 => _ = fight.send(GEAR),
            120 => fight.reconnect(3).unwrap(),
            450 => _ = fight.send(r#"{"type": "kick", "spectator": "s"}"#),
            _ => {}
        }
        fight.step();
        file.extend(fight.room.poll_chunk().iter().flat_map(|chunk| chunk.encode()));
    }
    fight.leave(B);
    fight.room.end_recording();
    file.extend(std::iter::from_fn(|| fight.room.poll_chunk()).flat_map(|chunk| chunk.encode()));
    (file, fight)
}

fn replay(file: &[u8]) -> Replay<&[u8]> {
    Replay::new(Recording::open(file).unwrap(), &Default::default()).unwrap()
}

fn tracks(file: &[u8]) -> (Vec<Track>, Ending) {
    let mut recording = Recording::open(file).unwrap();
    (std::iter::from_fn(|| recording.next_track()).collect(), recording.ending().unwrap().clone())
}

/// The file's chunks as the manual describes them, read without the code under test.
fn split(file: &[u8]) -> Vec<([u8; 4], Vec<u8>)> {
    let (mut rest, mut chunks) = (&file[8..], Vec::new());
    while let Some((length, after)) = rest.split_first_chunk() {
        let (chunk, mut body);
        ((chunk, rest), body) = (after[4..].split_at(u32::from_le_bytes(*length) as usize), vec![]);
        flate2::read::DeflateDecoder::new(&chunk[4..]).read_to_end(&mut body).unwrap();
        chunks.push((*chunk.first_chunk().unwrap(), body));
    }
    chunks
}

fn joined(chunks: &[([u8; 4], Vec<u8>)]) -> Vec<u8> {
    let mut file = b"AGGROREC".to_vec();
    for (tag, body) in chunks {
        let mut deflater = flate2::write::DeflateEncoder::new(tag.to_vec(), Default::default());
        deflater.write_all(body).unwrap();
        let (chunk, mut crc) = (deflater.finish().unwrap(), flate2::Crc::new());
        crc.update(&chunk);
        file.extend([(chunk.len() as u32).to_le_bytes(), crc.sum().to_le_bytes()].concat());
        file.extend(chunk);
    }
    file
}

fn edited(file: &[u8], tag: &[u8; 4], edit: impl Fn(&mut Value)) -> Vec<u8> {
    let mut chunks = split(file);
    for (_, body) in chunks.iter_mut().filter(|(known, _)| known == tag) {
        let mut value = serde_json::from_slice(body).unwrap();
        edit(&mut value);
        *body = value.to_string().into_bytes();
    }
    joined(&chunks)
}

#[test]
fn a_replay_gives_the_same_state_and_events_and_the_track_tells_of_them() {
    let (file, fight) = recorded(shipped("skirmish"));
    let mut replay = replay(&file);
    while replay.step().unwrap() {}
    assert_eq!(replay.recording().ending(), Some(&Ending::Complete));
    assert_eq!(replay.room().state_hash(), fight.room.state_hash());
    assert!(replay.room().feed().kept().eq(fight.room.feed().kept()));
    assert_eq!(replay.room().counters().bytes_out, fight.room.counters().bytes_out);
    let story = "spectator_joined message message message message spectator_left";
    assert_eq!(fight.story("spectator_joined spectator_left message"), story);

    let (tracks, _) = tracks(&file);
    let last = tracks.last().unwrap();
    assert_eq!((last.last_tick, &last.hash), (610, &fight.report().state_hash.unwrap()));
    let events = tracks.iter().flat_map(|track| track.events.clone());
    assert!(events.eq(fight.room.feed().kept().map(|event| json!(event))));
    let on_players = (tracks.iter().flat_map(|track| &track.verdicts))
        .filter(|verdict| matches!(verdict.victim, Subject::Player(_)));
    let it = fight.room.counters();
    assert_eq!(on_players.count() as u64, it.hits + it.evades + it.guards + it.parries + it.misses);
    assert_eq!(tracks.iter().flat_map(|track| &track.samples).count(), 610 / 3);
}

#[test]
fn a_replay_names_the_first_tick_that_differs() {
    let (file, _) = recorded(stage(OGRE_PACK));
    let mut replay = replay(&file);
    (0..123).for_each(|_| assert!(replay.step().unwrap()));
    let planted = aggro_room::command::Command::from_json(
        br#"{"type": "spawn", "kind": "ogre", "at": [50, 0, 50]}"#,
    );
    replay.room_mut().command(&planted.unwrap()).unwrap();
    assert_eq!(replay.step().unwrap_err().tick, Tick(124));
}

#[test]
fn a_cut_or_damaged_file_is_read_up_to_the_fault_and_says_so() {
    let (file, _) = recorded(stage(OGRE_PACK));
    let (whole, mut lengths) = (tracks(&file).0, std::collections::BTreeSet::new());
    for at in (0..file.len()).step_by(211).chain(file.len() - 16..file.len()) {
        let mut flipped = file.clone();
        flipped[at] ^= 0x10;
        for bytes in [&file[..at], &flipped] {
            if Recording::open(bytes).is_err() {
                assert!(at < 1000, "only a fault in the header loses everything");
                continue;
            }
            let (read, ending) = tracks(bytes);
            let (Ending::Truncated { offset } | Ending::Damaged { offset, .. }) = ending else {
                panic!("a fault at byte {at} went unnoticed");
            };
            assert!(offset <= at as u64 && read == whole[..read.len()]);
            lengths.insert(read.len());
        }
    }
    assert_eq!(lengths.len(), whole.len() + 1);
    let mut replay = replay(&file[..file.len() / 2]);
    while replay.step().unwrap() {}
    assert!((120..500).contains(&replay.room().now().0));
}

#[test]
fn no_bytes_within_a_chunk_can_make_a_replay_panic() {
    let chunks = split(&recorded(stage(OGRE_PACK)).0);
    let mut dice = aggro_sim::dice::Dice::new(1);
    for _ in 0..400 {
        let mut chunks = chunks[..7].to_vec();
        let body = &mut chunks[dice.below(7) as usize].1;
        let at = dice.below(body.len() as u32) as usize;
        body[at] = [0, 0xfc, 0xff, b'9', dice.below(256) as u8][dice.below(5) as usize];
        let file = joined(&chunks);
        let Ok(recording) = Recording::open(&file[..]) else { continue };
        assert_ne!(tracks(&file).1, Ending::Complete);
        if let Ok(mut replay) = Replay::new(recording, &Default::default()) {
            while replay.step() == Ok(true) {}
        }
    }
}

#[test]
fn another_revisions_recording_shows_its_track_and_says_which_build_wrote_it() {
    let file = edited(FORMAT_1, b"HEAD", |header| {
        (header["revision"], header["build"], header["novelty"]) =
            (json!(0), json!("0.0.9"), json!(1));
    });
    let refusal = Replay::new(Recording::open(&file[..]).unwrap(), &Default::default()).err();
    assert!(matches!(refusal, Some(Unplayable::OtherBuild { build, .. }) if build == "0.0.9"));
    assert_eq!(tracks(&file), tracks(FORMAT_1));

    let newer = edited(FORMAT_1, b"HEAD", |header| *header = json!({"format": 2, "level": 7}));
    assert_eq!(Recording::open(&newer[..]).err(), Some(OpenError::Newer(2)));
}

#[test]
fn a_reader_passes_over_chunks_and_columns_that_it_does_not_know() {
    let wider = edited(FORMAT_1, b"TRAK", |track| {
        let width = track["columns"].as_array().unwrap().len();
        track["columns"].as_array_mut().unwrap().insert(0, json!("mood"));
        for sample in track["samples"].as_array_mut().unwrap() {
            let rows = sample[1].as_array().unwrap().chunks(width);
            sample[1] = rows.flat_map(|row| [&[json!(9)], row].concat()).collect();
        }
    });
    let mut chunks = split(&wider);
    chunks.insert(4, (*b"NOVL", vec![1, 2, 3]));
    assert_eq!(tracks(&joined(&chunks)), tracks(FORMAT_1));
}

#[test]
fn format_1_is_still_read() {
    let header = Recording::open(FORMAT_1).unwrap().header().clone();
    assert_eq!((header.format, &*header.encounter, &*header.kinds[0].name), (1, "duel", "ogre"));
    assert_eq!((header.level.floor.len(), header.level.outline.len()), (2, 4));
    let (tracks, ending) = tracks(FORMAT_1);
    assert_eq!((tracks.len(), tracks[10].last_tick, ending), (11, 610, Ending::Complete));
    assert_eq!(tracks[0].players, [(0, "a".into()), (1, "b".into()), (2, "c".into())]);
    let first = tracks[0].samples[0].figures[3];
    assert_eq!((first.id, first.position, first.health), (Subject::Enemy(0), [0, 0, 150], 1000));
    let mut figures = tracks.iter().flat_map(|it| &it.samples).flat_map(|it| &it.figures);
    let swings = |motion: u32| header.motions[motion as usize].name == "swing";
    assert!(
        figures.any(|it| it.motion.is_some_and(swings) && it.master.is_some() && it.frame > 40)
    );
    assert!(tracks.iter().flat_map(|it| &it.events).any(|event| event["type"] == "handoff"));
    assert!(tracks.iter().flat_map(|it| &it.verdicts).any(|verdict| verdict.outcome == "hit"));
}

#[test]
fn an_explanation_gives_the_active_nodes_the_rejections_the_path_and_the_leases() {
    let (file, _) = recorded(stage(&OGRE_PACK.replace("at 0 1.5", "at 0 45")));
    let told = replay(&file).explain(OGRE, Tick(90)).unwrap();
    assert_eq!(
        (told.tick, &told.active[..], told.path.len()),
        (Tick(90), &["chase".into()][..], 1)
    );
    let text = told.to_string();
    for part in ["passed over", "attack(swing)", "out of range", "epoch 1, from the server to"] {
        assert!(text.contains(part), "{part:?} is not in {text}");
    }
    let late = replay(&file).explain(OGRE, Tick(9999)).unwrap_err();
    assert_eq!(late, ExplainError::TooLate(Tick(610)));
    let absent = replay(&file).explain(EnemyId(5), Tick(9)).unwrap_err().to_string();
    assert!(absent.ends_with("there are: 0 (ogre)"), "{absent}");
}

#[test]
fn a_room_whose_chunks_nobody_takes_stops_recording() {
    let mut fight = Fight::new(stage(OGRE_PACK), Settings { record: true, ..Settings::default() });
    fight.run(100 * 60);
    assert_eq!(std::iter::from_fn(|| fight.room.poll_chunk()).count(), 64);
}
