//! `serve`, `demo` and `aggro-bots run`, as a user calls them.

use std::fs;

use aggro::ErrorKind;
use serde_json::Value;

use crate::process::{Served, aggro, bots, finish};
use crate::rig::{Player, refused, until, wait_for};

#[test]
fn the_demo_shows_handoffs_dodges_and_a_takeover() {
    let dir = tempfile::tempdir().unwrap();
    let story = finish(aggro(dir.path(), "demo --seconds 20")).succeeds();
    for words in [
        "s  handoff",
        "s  dodge",
        "s  dropout",
        "s  takeover",
        "s  return",
        " 0 unfair",
        " 0 desyncs",
    ] {
        assert!(story.contains(words), "no {words:?} in:\n{story}");
    }
    assert_eq!(dir.path().read_dir().unwrap().count(), 0);
}

#[test]
fn bots_play_on_a_served_pack_in_several_rooms_and_report_it() {
    let dir = tempfile::tempdir().unwrap();
    finish(aggro(dir.path(), "token --new-key join.key")).succeeds();
    let served = Served::start(Served::command(dir.path(), "--threads 2 --token-keys join.key"));
    let run = format!("run --server {} --players 12 --room-size 4 --seconds 5", served.listen);
    finish(bots(dir.path(), &run)).fails(1, "error: this server needs a join token");
    finish(bots(dir.path(), &format!("{run} --token-key join.key --report out.json"))).succeeds();

    let report: Value =
        serde_json::from_slice(&fs::read(dir.path().join("out.json")).unwrap()).unwrap();
    assert_eq!([&report["players_joined"], &report["desyncs"], &report["unfair_hits"]], [12, 0, 0]);
    assert!(
        report["handoffs"].as_u64() > Some(0) && report["round_trip_ms"]["p99"].is_f64(),
        "{report:#}"
    );
    wait_for("the rooms to end", || {
        (served.process.stderr().matches("room ended").count() == 3).then_some(())
    });
    assert!(
        served.process.stderr().lines().all(|line| serde_json::from_str::<Value>(line).is_ok())
    );
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let dir = tempfile::tempdir().unwrap();
    let first = Served::start(Served::command(dir.path(), ""));
    let serve = |words: &str| finish(aggro(dir.path(), &format!("serve {words}")));
    serve(&format!("--listen {} --admin 127.0.0.1:0", first.listen))
        .fails(1, "that port is already in use; choose another with --listen");
    serve(&format!("--listen 127.0.0.1:0 --admin {}", first.admin))
        .fails(1, "choose another with --admin");
    serve("--listen 0.0.0.0:0").fails(2, "give --token-keys PATH, or --allow-anonymous");
    serve("--listen 4433").fails(2, "write IP:PORT");
    serve("--threads 0").fails(2, "`threads` is 0, and must be from 1 to 256");

    let serve = |words: &str| finish(Served::command(dir.path(), words));
    fs::create_dir(dir.path().join("broken")).unwrap();
    fs::write(dir.path().join("broken/pack.kdl"), "pack format=1\nenemy ogre helth=3").unwrap();
    serve("--pack broken").fails(1, "pack.kdl:2");
    fs::write(dir.path().join("short"), "hunter2").unwrap();
    serve("--token-keys short").fails(1, "short: a token key is");
    serve("--cert short --key .aggro/key.pem").fails(1, "short: it holds no certificate");
}

#[test]
fn a_flag_overrides_the_environment_which_overrides_the_file() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("etc")).unwrap();
    let file = dir.path().join("etc/aggro.toml");
    fs::write(&file, "\u{feff}threads = 3\r\nmax-rooms = 4\r\nseed = 5\r\npack = \"game\"\r\n")
        .unwrap();
    let print = |words: &str| {
        aggro(dir.path(), &format!("serve --print-config --config etc/aggro.toml {words}"))
    };
    let mut command = print("--threads 9 --set grace_seconds=8 --state-dir 2024");
    command.envs([
        ("AGGRO_THREADS", "6"),
        ("AGGRO_SEED", "7"),
        ("AGGRO_PORT", "udp://10.0.0.1:4433"),
    ]);
    let settings = finish(command).succeeds();
    for line in [
        "threads = 9",
        "seed = 7",
        "max_rooms = 4",
        "grace_seconds = 8",
        "state_dir = \"2024\"",
        "pack = \"etc",
    ] {
        assert!(settings.contains(line), "no {line:?} in:\n{settings}");
    }
    fs::write(&file, &settings).unwrap();
    assert!(finish(print("")).succeeds().contains("threads = 9"));

    fs::write(&file, "seed = 1\nmax_palyers = 4").unwrap();
    finish(print(""))
        .fails(2, "aggro.toml:2: unknown key \"max_palyers\"; did you mean `max_players`?");
    fs::write(&file, "threads = \"many\"").unwrap();
    finish(print("")).fails(2, "aggro.toml:1: `threads` cannot be \"many\"");
}

#[test]
fn an_edited_pack_reaches_new_rooms_and_a_broken_one_does_not() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("game")).unwrap();
    let write = |health: &str| {
        let text = format!(
            "pack format=1\nlevel arena size=50\nclass hero health=9\nenemy rat health={health}\n\
             encounter cellar {{ entrance 0 0; spawn rat {{ at 0 5 }} }}"
        );
        fs::write(dir.path().join("game/pack.kdl"), text).unwrap();
    };
    write("5");
    let served = Served::start(Served::command(dir.path(), "--pack game"));
    let health = |room: &str| {
        served.http("POST", "/v1/rooms", &format!(r#"{{"name": "{room}"}}"#));
        served.http("GET", &format!("/v1/rooms/{room}"), "").1["enemies"][0]["health"].clone()
    };
    let logged = |words| wait_for(words, || served.process.stderr().contains(words).then_some(()));
    assert_eq!(health("first"), 5);
    write("66");
    logged("new rooms will play this pack");
    write("lots");
    logged("the edited pack is not used");
    assert_eq!([health("first"), health("second")], [5, 66]);
}

#[cfg(unix)]
#[test]
fn sigterm_lets_fights_finish_and_opens_no_more() {
    let dir = tempfile::tempdir().unwrap();
    let mut served = Served::start(Served::command(dir.path(), ""));
    let mut ann = Player::playing(served.join("ann"));
    served.process.signal("TERM");
    until("the drain", [&mut ann], |_| served.http("GET", "/readyz", "").0 == 503);
    let mut elsewhere = served.join("bob");
    elsewhere.room = Some("another".to_owned());
    refused(elsewhere, ErrorKind::Unavailable, "opens no new rooms");
    let mut bob = Player::playing(served.join("bob"));
    until("the fight to go on", [&mut ann, &mut bob], |both| both.iter().all(|one| one.is_live()));
    drop((ann, bob));
    served.process.finish().succeeds();
}

#[cfg(unix)]
#[test]
fn a_drain_ends_at_its_deadline_tells_the_players_and_closes_recordings() {
    let dir = tempfile::tempdir().unwrap();
    let mut served =
        Served::start(Served::command(dir.path(), "--set drain_seconds=1 --record tapes"));
    let mut ann = Player::playing(served.join("ann"));
    served.process.signal("TERM");
    assert_eq!(ann.end().to_string(), "the server has shut down");
    served.process.finish().succeeds();
    let mut replay = aggro(dir.path(), "replay --json");
    replay.arg(dir.path().join("tapes").read_dir().unwrap().next().unwrap().unwrap().path());
    let result: Value = serde_json::from_str(&finish(replay).succeeds()).unwrap();
    assert_eq!([&result["ok"], &result["truncated"]], [true, false]);
}

#[cfg(unix)]
#[test]
fn a_server_that_was_held_up_does_not_blame_its_players() {
    let dir = tempfile::tempdir().unwrap();
    let served = Served::start(Served::command(dir.path(), ""));
    let mut ann = Player::playing(served.join("ann"));
    let tick = |ann: &Player| ann.client.latest().tick;
    // A busy machine can hold the client up too, so one clean round is what shows it.
    let is_clean = (0..8).any(|_| {
        let (resets, resumed) = (ann.client.stats().resets, tick(&ann) + 30);
        served.process.signal("STOP");
        until("half a second", [&mut ann], |[ann]| tick(ann) > resumed || !ann.is_live());
        served.process.signal("CONT");
        until("a second more", [&mut ann], |[ann]| ann.is_live() && tick(ann) > resumed + 60);
        ann.client.stats().resets == resets
    });
    assert!(is_clean);
}
