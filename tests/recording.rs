//! `--record` and `aggro replay`, with the real binaries and real files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use aggro_room::record::{Ending, Recording};
use aggro_room::{Room, Settings};
use aggro_server::{Archive, Tape};
use aggro_sim::pack::Stage;
use serde_json::{Value, json};

use crate::process::{Process, Served, aggro, bots, finish};
use crate::rig::wait_for;

/// The exit code, stdout and stderr.
fn replay(file: &Path, flags: &[&str]) -> (i32, String, String) {
    let mut command = aggro(&std::env::temp_dir(), "replay");
    command.arg(file).args(flags);
    let done = finish(command);
    (done.code.unwrap(), done.stdout, done.stderr)
}

fn findings(file: &Path) -> (i32, Value) {
    let (code, out, _) = replay(file, &["--json"]);
    (code, serde_json::from_str(&out).unwrap())
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    files.sort();
    files
}

/// A horde with no players, for this many seconds.
fn record(archive: &Archive, tape: &Tape, seconds: u32) -> Room {
    let pack = Arc::new(aggro_pack::embedded(&Default::default()).unwrap());
    let stage = Stage::new(pack, Some("horde"), None).unwrap();
    let mut room = Room::new(stage, Settings { record: true, ..Settings::default() });
    for _ in 0..seconds * 60 {
        room.tick();
        tape.store(&mut room);
        archive.flush();
    }
    room.end_recording();
    tape.store(&mut room);
    archive.flush();
    room
}

fn ending(file: &Path) -> Ending {
    let mut recording = Recording::open(std::fs::File::open(file).unwrap()).unwrap();
    while recording.next_track().is_some() {}
    recording.ending().unwrap().clone()
}

#[test]
fn replay_passes_a_whole_or_cut_file_and_fails_a_damaged_one() {
    let folder = tempfile::tempdir().unwrap();
    let archive = Archive::open(folder.path(), u64::MAX).unwrap();
    let tape = archive.tape("room");
    let hash = format!("{:016x}", record(&archive, &tape, 10).state_hash());
    let summary = |(code, it): (i32, Value)| {
        json!([code, it["ok"], it["truncated"], it["resimulated"], it["ticks"] == 600])
    };
    assert_eq!(summary(findings(tape.path())), json!([0, true, false, true, true]));
    assert_eq!(findings(tape.path()).1["hash"], hash);

    let (mut bytes, other) = (std::fs::read(tape.path()).unwrap(), folder.path().join("other"));
    let at = bytes.len() * 3 / 4;
    std::fs::write(&other, &bytes[..at]).unwrap();
    assert_eq!(summary(findings(&other)), json!([0, true, true, true, false]));
    bytes[at] ^= 1;
    std::fs::write(&other, &bytes).unwrap();
    assert_eq!(summary(findings(&other)), json!([1, false, true, true, false]));
    assert!(findings(&other).1["ticks"].as_u64() >= Some(240));
    assert!(replay(&other, &[]).2.contains("damaged at byte"));

    std::fs::write(&other, "not one").unwrap();
    for file in [&other, &folder.path().join("missing"), folder.path()] {
        assert_eq!(summary(findings(file)), json!([1, false, false, false, false]));
    }

    let (code, told, _) = replay(tape.path(), &["--explain", "3", "--tick", "100"]);
    assert!(code == 0 && told.contains("tick 100") && told.contains("active:"), "{told}");
    assert_eq!(replay(tape.path(), &["--explain", "999", "--tick", "100"]).0, 1);
    assert_eq!(replay(tape.path(), &["--explain", "3"]).0, 2);
    let events = replay(tape.path(), &["--events"]).1;
    assert_eq!(events.lines().filter(|line| line.contains(r#""type":"spawned""#)).count(), 80);
}

#[test]
fn the_limit_stops_a_recording_and_deletes_nothing() {
    const LIMIT: u64 = 150_000;
    let folder = tempfile::tempdir().unwrap();
    let archive = Archive::open(folder.path(), LIMIT).unwrap();
    let (first, second) = (archive.tape("room"), archive.tape("room"));
    record(&archive, &first, 1);
    assert_eq!(record(&archive, &second, 40).now().0, 2400);
    assert_eq!((first.fault(), ending(first.path())), (None, Ending::Complete));
    assert!(
        second.fault().unwrap().contains("limit")
            && matches!(ending(second.path()), Ending::Truncated { .. })
    );

    let later = Archive::open(folder.path(), LIMIT).unwrap();
    record(&later, &later.tape("later"), 5);
    let sizes = files(folder.path()).into_iter().map(|file| file.metadata().unwrap().len());
    assert!((LIMIT / 2..=LIMIT).contains(&sizes.sum::<u64>()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_stops_its_recording_and_neither_the_fight_nor_another() {
    let folder = tempfile::tempdir().unwrap();
    let archive = Archive::open(folder.path(), u64::MAX).unwrap();
    let (full, fine) = (archive.tape_at(Path::new("/dev/full")), archive.tape("fine"));
    assert_eq!(record(&archive, &full, 3).state_hash(), record(&archive, &fine, 3).state_hash());
    assert_eq!((full.fault().is_some(), ending(fine.path())), (true, Ending::Complete));
}

#[test]
fn a_simulation_replays_to_its_own_state_hash() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let run = "simulate --seconds 15 --loss 0.05 --dropouts 2 --cheat speed --report report.json";
    for path in ["fight.rec", "all"] {
        finish(bots(dir, &format!("{run} --record {path}"))).succeeds();
    }
    let report: Value =
        serde_json::from_slice(&std::fs::read(dir.join("report.json")).unwrap()).unwrap();
    for file in [&dir.join("fight.rec"), &files(&dir.join("all"))[0]] {
        let (code, it) = findings(file);
        let found = json!([code, it["ticks"], it["hash"], it["truncated"], it["resimulated"]]);
        assert_eq!(found, json!([0, 900, report["state_hash"], false, true]));
    }
    finish(bots(dir, &format!("{run} --record fight.rec/under"))).fails(1, "cannot record here");
}

#[cfg(unix)]
#[test]
fn a_server_that_is_killed_has_lost_at_most_two_seconds_and_one_that_is_stopped_nothing() {
    for (signal, truncated) in [("KILL", true), ("INT", false)] {
        let folder = tempfile::tempdir().unwrap();
        let mut served = Served::start(Served::command(folder.path(), "--record all --threads 1"));
        let run = format!("run --server {} --cert .aggro/cert.pem --room r", served.listen);
        let _bots =
            Process::start(bots(folder.path(), &format!("{run} --players 2 --seconds 120")));
        let reached = wait_for("four seconds of a fight", || {
            served.http("GET", "/v1/rooms/r", "").1["tick"].as_u64().filter(|tick| *tick >= 240)
        });
        served.process.signal(signal);
        served.process.finish();
        let (code, it) = findings(&files(&folder.path().join("all"))[0]);
        assert_eq!(json!([code, it["truncated"], it["resimulated"]]), json!([0, truncated, true]));
        let lost = reached.saturating_sub(it["ticks"].as_u64().unwrap());
        assert!(lost <= if truncated { 120 } else { 0 }, "{it}");
    }
}
