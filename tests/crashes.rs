//! Rooms that outlive `kill -9`, with nothing but the state folder.

use std::fs;
use std::path::{Path, PathBuf};

use aggro::ErrorKind;
use aggro::event::Event;
use aggro::message::Recipient;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::{Served, aggro, finish};
use crate::rig::{DUEL, Player, ROOM, http, pack, until, wait_for};

/// A folder with `duel.pack`.
pub fn duel_folder() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("duel.pack"), pack(DUEL).bytes()).unwrap();
    dir
}

pub const SERVE: &str = "--pack duel.pack --threads 1 --set stall_ms=500";

fn serve(dir: &Path, words: &str) -> Served {
    Served::start(Served::command(dir, &format!("{SERVE} {words}")))
}

fn restart(mut served: Served, dir: &Path, words: &str) -> Served {
    served.process.kill();
    Served::start(Served::command_at(dir, served.listen, &format!("{SERVE} {words}")))
}

pub fn count(events: &[Value], of: &str) -> usize {
    events.iter().filter(|event| event["type"] == of).count()
}

/// Plays until every player is present on this server.
#[track_caller]
pub fn until_present<const N: usize>(served: &Served, players: [&mut Player; N]) {
    until("everyone to be present", players, |players| {
        let view = served.http("GET", "/v1/rooms", "").1;
        let is_here = view["rooms"].as_array().unwrap().iter().any(|room| room["name"] == ROOM);
        let present = || {
            served.view()["players"]
                .as_array()
                .map_or(0, |all| all.iter().filter(|it| it["present"] == true).count())
        };
        players.iter().all(|player| player.is_live()) && is_here && present() == N
    });
}

/// Checks that `later` begins with every one of `earlier`, and blames no one.
#[track_caller]
pub fn assert_final(earlier: &[Value], later: &[Value]) {
    assert_eq!(earlier, &later[..earlier.len()]);
    assert!(later.iter().zip(1..).all(|(event, id)| event["id"] == id), "{later:?}");
    assert_eq!((count(later, "cheat"), count(later, "left")), (0, 0), "{later:?}");
}

fn saves(dir: &Path) -> Vec<PathBuf> {
    let folders = fs::read_dir(dir.join(".aggro/rooms")).unwrap().flatten();
    let files = folders.flat_map(|folder| fs::read_dir(folder.path()).unwrap().flatten());
    let mut paths: Vec<_> = files.map(|file| file.path()).collect();
    paths.sort();
    paths
}

#[test]
fn a_killed_server_goes_on_mid_swing_and_its_players_come_back_by_themselves() {
    let dir = duel_folder();
    let served = serve(dir.path(), "--record tapes");
    let [mut ann, mut bob] = ["ann", "bob"].map(|name| Player::playing(served.join(name)));
    until("the wind-up", [&mut ann, &mut bob], |_| {
        served.view()["enemies"][0]["frame"]
            .as_u64()
            .is_some_and(|frame| (30..120).contains(&frame))
    });
    ann.client.send_message(Recipient::Everyone, b"before").unwrap();
    let blow = json!({"type": "damage", "enemy": 0, "amount": 1000});
    let (status, receipt) = served.command_once("blow-1", &blow);
    assert_eq!((status, &receipt["saved"]), (200, &json!(true)));
    let (before, read) = (served.view(), served.events(ROOM));

    let served = restart(served, dir.path(), "--record tapes");
    let held = served.view();
    let ogre = &held["enemies"][0];
    assert_eq!((&held["instance"], &ogre["motion"]), (&before["instance"], &json!("heave")));
    assert!(ogre["frame"].as_u64() >= Some(30) && ogre["target"] != Value::Null, "{ogre}");
    assert_eq!(served.command_once("blow-1", &blow), (200, receipt));
    assert_eq!(served.command_once("blow-1", &json!({"type": "reset"})).0, 400);

    until_present(&served, [&mut ann, &mut bob]);
    ann.client.send_message(Recipient::Everyone, b"after").unwrap();
    let swing_ends = held["tick"].as_u64().unwrap() + 300 - ogre["frame"].as_u64().unwrap();
    until("that swing to end", [&mut ann, &mut bob], |_| {
        served.view()["tick"].as_u64() > Some(swing_ends)
    });
    let heard = |bob: &Player| -> Vec<_> {
        let text = |event: &Event| {
            if let Event::Message(it) = event { Some(it.data.clone()) } else { None }
        };
        bob.events.iter().filter_map(text).collect()
    };
    until("the messages", [&mut ann, &mut bob], |[_, bob]| heard(bob).len() > 1);
    assert_eq!(heard(&bob), [b"before".to_vec(), b"after".to_vec()]);
    assert_eq!(served.view()["enemies"][0]["health"], 29_000);
    let events = served.events(ROOM);
    assert_final(&read, &events);
    assert_eq!((count(&events, "resumed"), count(&events, "message")), (1, 2));
    let mut since = events.iter().skip_while(|event| event["type"] != "resumed");
    assert!(
        !since.any(|it| it["type"] == "hit" && it["tick"].as_u64() <= Some(swing_ends)),
        "{events:?}"
    );
    assert_eq!(served.metric("rooms_resumed_total{cause=\"restart\"}"), 1.0);

    drop((ann, bob));
    let tapes = || Vec::from_iter(fs::read_dir(dir.path().join("tapes")).unwrap().flatten());
    assert_eq!(tapes().len(), 2);
    for tape in tapes() {
        let words = format!("replay --json tapes/{}", tape.file_name().display());
        let replay: Value =
            serde_json::from_str(&finish(aggro(dir.path(), &words)).succeeds()).unwrap();
        assert_eq!(
            (&replay["ok"], &replay["resimulated"]),
            (&json!(true), &json!(true)),
            "{replay}"
        );
    }
}

#[cfg(unix)]
#[test]
fn saves_are_private_and_a_deliberate_stop_leaves_none() {
    use std::os::unix::fs::MetadataExt;

    let dir = duel_folder();
    let mut served = serve(dir.path(), "");
    let mut ann = Player::playing(served.join("ann"));
    served.events(ROOM);
    let room = saves(dir.path()).into_iter().find(|path| path.ends_with("1.room")).unwrap();
    for path in [&room, room.parent().unwrap()] {
        assert_eq!(path.metadata().unwrap().mode() & 0o077, 0, "{path:?}");
    }
    served.process.signal("INT");
    assert_eq!(ann.end().kind(), ErrorKind::Unavailable);
    served.process.finish().succeeds();
    assert_eq!(saves(dir.path()), [] as [PathBuf; 0]);
    assert_eq!(restart(served, dir.path(), "").http("GET", "/v1/rooms", "").1["rooms"], json!([]));
}

#[test]
fn a_damaged_save_is_refused_in_words_and_spoils_no_other_room() {
    let dir = duel_folder();
    let mut served = serve(dir.path(), "");
    let other = pack(&DUEL.replace("30000", "777"));
    let hash = http(served.admin, "POST", "/v1/packs", &[], other.bytes()).1["hash"].take();
    for room in [
        json!({"name": "flipped"}),
        json!({"name": "cut"}),
        json!({"name": "torn"}),
        json!({"name": ROOM, "pack": hash}),
        json!({"name": "over"}),
    ] {
        assert_eq!(served.http("POST", "/v1/rooms", &room.to_string()).0, 201);
    }
    assert_eq!(served.http("DELETE", "/v1/rooms/over", "").0, 204);
    let over = served.events("over");
    served.process.kill();

    let edit = |name: &str, change: fn(&mut Vec<u8>)| {
        let path = saves(dir.path()).into_iter().find(|path| path.ends_with(name)).unwrap();
        let mut bytes = fs::read(&path).unwrap();
        change(&mut bytes);
        fs::write(path, bytes).unwrap();
    };
    edit("1.room", |bytes| bytes[90] ^= 1);
    edit("2.room", |bytes| bytes.truncate(100));
    edit("3.room", |bytes| bytes.extend([7; 50]));
    let served = restart(served, dir.path(), "");

    let rooms = served.http("GET", "/v1/rooms", "").1["rooms"].take();
    let names: Vec<_> = rooms.as_array().unwrap().iter().map(|room| &room["name"]).collect();
    assert_eq!(names, [ROOM, "torn"]);
    assert_eq!(served.metric("saves_refused_total"), 2.0);
    wait_for("the log", || {
        let log = served.process.stderr();
        let causes =
            ["damaged at byte 20: its checksum is wrong", "damaged at byte 20: it is cut short"];
        (causes.iter().all(|cause| log.contains(cause)) && log.contains("1.room")).then_some(())
    });
    let _ann = Player::playing(served.join("ann"));
    assert_eq!(served.view()["enemies"][0]["max_health"], 777);
    assert_eq!(served.events("over"), over);
    assert_eq!(served.http("GET", "/v1/rooms/over/events", "").1["ended"], true);
    let (_, again) = served.http("POST", "/v1/rooms", r#"{"name": "flipped"}"#);
    assert!(again["instance"].as_u64() > Some(5), "{again}");
}

#[test]
fn a_resumed_room_stands_still_until_its_grace_is_over_and_then_ends() {
    let dir = duel_folder();
    let served = serve(dir.path(), "--set grace_seconds=2");
    let mut ann = Player::playing(served.join("ann"));
    until_present(&served, [&mut ann]);
    served.events(ROOM);
    let served = restart(served, dir.path(), "");
    let events = wait_for("the end", || {
        let (_, page) = served.http("GET", "/v1/rooms/arena/events", "");
        (page["ended"] == true).then(|| page["events"].as_array().unwrap().clone())
    });
    let [resumed, left] =
        ["resumed", "left"].map(|of| events.iter().find(|it| it["type"] == of).unwrap());
    assert_eq!((&left["reason"], &left["tick"]), (&json!("timed_out"), &resumed["tick"]));
    assert_eq!(ann.end().kind(), ErrorKind::Gone);
}

#[test]
fn a_folder_that_fails_stops_no_fight_and_withholds_no_event() {
    let dir = duel_folder();
    let served = serve(dir.path(), "");
    let mut ann = Player::playing(served.join("ann"));
    let read = served.events(ROOM);
    let rooms = dir.path().join(".aggro/rooms");
    fs::rename(&rooms, dir.path().join("elsewhere")).unwrap();
    let blow = json!({"type": "damage", "enemy": 0, "amount": 30_000});
    assert_eq!(served.command_once("kill", &blow).0, 200);
    until("the death", [&mut ann], |[ann]| {
        ann.is_live() && count(&served.events(ROOM), "died") == 1
    });
    assert_final(&read, &served.events(ROOM));
    assert!(served.metric("saves_total{outcome=\"failed\"}") > 0.0);
    wait_for("the log", || {
        served.process.stderr().contains("a room cannot be saved").then_some(())
    });

    fs::rename(dir.path().join("elsewhere"), &rooms).unwrap();
    until("saving to go on", [&mut ann], |_| served.process.stderr().contains("being saved again"));
    let read = served.events(ROOM);
    assert_final(&read, &restart(served, dir.path(), "").events(ROOM));
}

#[test]
fn every_labelled_counter_is_there_before_its_first_event() {
    let dir = duel_folder();
    let served = serve(dir.path(), "");
    for name in [
        "refusals_total{reason=\"unauthorized\"}",
        "first_packets_turned_away_total{reason=\"address\"}",
        "compiles_total{outcome=\"failed\"}",
        "saves_total{outcome=\"fenced\"}",
        "rooms_resumed_total{cause=\"adoption\"}",
        "resets_total{cause=\"desync\"}",
    ] {
        assert_eq!(served.metric(name), 0.0);
    }
}
