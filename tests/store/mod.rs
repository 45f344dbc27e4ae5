//! Rooms that move between real servers, through a real Valkey. `.ci/store` installs one and runs these.

mod valkey;

use std::fs;
use std::path::Path;

use aggro::{ErrorKind, State};
use aggro_transport::relay::{Impairment, Relay};
use serde_json::{Value, json};
use tempfile::TempDir;
use valkey::Valkey;

use crate::crashes::{SERVE, assert_final, count, duel_folder, until_present};
use crate::fleet::Sidecar;
use crate::process::{Process, Served, aggro, bots, finish};
use crate::rig::{Player, ROOM, until, wait_for};

/// Each server has its own state folder, and so its own certificate.
fn serve(dir: &Path, name: &str, valkey: &Valkey, words: &str) -> Served {
    Served::start(Served::command(
        dir,
        &format!("--state-dir {name} --store {} {words}", valkey.url),
    ))
}

/// Two servers that know of each other.
fn pair(words: &str) -> (TempDir, Valkey, Served, Served) {
    let (dir, valkey) = (duel_folder(), Valkey::start());
    let [a, b] = ["a", "b"].map(|name| serve(dir.path(), name, &valkey, words));
    wait_for("the servers to meet", || {
        (a.metric("standbys") + b.metric("standbys") == 2.0).then_some(())
    });
    (dir, valkey, a, b)
}

/// Plays on for a second of the room's time, by when the players have been told of the standbys.
fn play_a_while<const N: usize>(served: &Served, players: [&mut Player; N]) {
    let later = served.view()["tick"].as_u64().unwrap() + 60;
    until("a second of play", players, |players| {
        players.iter().all(|player| player.is_live())
            && served.view()["tick"].as_u64() > Some(later)
    });
}

fn rooms(served: &Served) -> Vec<Value> {
    served.http("GET", "/v1/rooms", "").1["rooms"].as_array().unwrap().clone()
}

fn blow(amount: u32) -> Value {
    json!({"type": "damage", "enemy": 0, "amount": amount})
}

#[test]
#[ignore = "needs valkey-server; see .ci/store"]
fn a_drain_moves_eight_rooms_on_a_bad_link_and_every_player_follows() {
    let (dir, valkey, mut a, b) = pair("--threads 1 --set stall_ms=500");
    let words = format!(
        "run --server {} --cert a/cert.pem --players 16 --room-size 2 --encounter skirmish \
         --rtt-ms 150 --loss 0.05 --seconds 0 --report report.json",
        a.listen
    );
    let mut bots = Process::start(bots(dir.path(), &words));
    let is_played = |served: &Served, room: &Value| {
        let (_, view) =
            served.http("GET", &format!("/v1/rooms/{}", room["name"].as_str().unwrap()), "");
        view["players"]
            .as_array()
            .is_some_and(|all| all.len() == 2 && all.iter().all(|it| it["present"] == true))
    };
    let all_played = |served: &Served| {
        let all = rooms(served);
        (all.len() == 8
            && all.iter().all(|room| room["tick"].as_u64() > Some(180) && is_played(served, room)))
        .then_some(all)
    };
    let before = wait_for("eight fights", || all_played(&a));
    let names: Vec<_> = before.iter().map(|room| room["name"].as_str().unwrap()).collect();
    let read: Vec<_> = names.iter().map(|name| a.events(name)).collect();

    a.process.signal("TERM");
    a.process.finish().succeeds();
    let after = wait_for("eight fights on the other server", || all_played(&b));
    assert!(before.iter().zip(&after).all(|(old, new)| old["instance"] == new["instance"]));
    assert_eq!(b.metric("rooms_resumed_total{cause=\"move\"}"), 8.0);
    for (name, read) in names.iter().zip(&read) {
        let events = b.events(name);
        assert_final(read, &events);
        assert_final(&events, &valkey.events(name));
        assert_eq!(valkey.notices(name), ["opened", "moved"]);
    }
    bots.signal("INT");
    bots.finish().succeeds();
    let report: Value =
        serde_json::from_slice(&fs::read(dir.path().join("report.json")).unwrap()).unwrap();
    assert_eq!([&report["resumptions"], &report["unfair_hits"], &report["desyncs"]], [16, 0, 0]);
}

#[test]
#[ignore = "needs valkey-server; see .ci/store"]
fn a_killed_servers_room_is_adopted_and_its_players_find_it() {
    let (_dir, valkey, mut a, b) = pair(SERVE);
    let mut ann = Player::playing(a.join("ann"));
    // Bob knows only the other server, which refers him.
    let mut bob = Player::playing(b.join("bob"));
    until_present(&a, [&mut ann, &mut bob]);
    play_a_while(&a, [&mut ann, &mut bob]);
    let (status, elsewhere) = b.http("GET", "/v1/rooms/arena", "");
    assert_eq!((status, &elsewhere["admin"]), (421, &json!(a.admin.to_string())));
    assert_eq!(b.http("POST", "/v1/rooms", r#"{"name": "arena"}"#).0, 409);
    assert_eq!(a.http("POST", "/v1/rooms", r#"{"name": "waiting"}"#).0, 201);
    let (receipt, read) = (a.command_once("blow", &blow(1000)), a.events(ROOM));

    a.process.kill();
    until_present(&b, [&mut ann, &mut bob]);
    assert_eq!(b.command_once("blow", &blow(1000)), receipt);
    play_a_while(&b, [&mut ann, &mut bob]);
    assert_eq!(b.view()["enemies"][0]["health"], 29_000);
    let events = b.events(ROOM);
    assert_final(&read, &events);
    assert_final(&events, &valkey.events(ROOM));
    until("the room that no one asks for", [&mut ann, &mut bob], |_| rooms(&b).len() == 2);
    assert_eq!(b.metric("rooms_resumed_total{cause=\"adoption\"}"), 2.0);

    drop((ann, bob));
    wait_for("the end", || (valkey.notices(ROOM) == ["opened", "moved", "ended"]).then_some(()));
    assert_eq!(valkey.ask::<String>("HGET aggro:room:arena sealed"), "");
    for key in valkey.ask::<Vec<String>>("KEYS *").iter().filter(|key| *key != "aggro:events") {
        assert_ne!(valkey.ask::<i64>(&format!("TTL {key}")), -1, "{key} never expires");
    }
}

#[test]
#[ignore = "needs valkey-server; see .ci/store"]
fn a_standby_that_has_named_the_living_server_is_asked_again_when_that_dies() {
    let (_dir, _valkey, mut a, b) = pair(SERVE);
    let (relay, mut join) =
        (Relay::start(a.listen, Impairment::default(), 1).unwrap(), a.join("ann"));
    join.server = relay.address().to_string();
    let mut ann = Player::playing(join);
    play_a_while(&a, [&mut ann]);
    let lost = Impairment { loss: 1.0, ..Impairment::default() };
    relay.set(lost, lost);
    // Sent on by the standby, she asks the first server at its own address, which still has her.
    until("the referral", [&mut ann], |_| {
        a.metric("refusals_total{reason=\"slow\"}") > 0.0 || a.metric("joins_total") > 1.0
    });
    a.process.kill();
    until("the adoption", [&mut ann], |_| b.metric("joins_total") > 0.0);
    until_present(&b, [&mut ann]);
}

#[test]
#[ignore = "needs valkey-server; see .ci/store"]
fn a_frozen_server_that_wakes_after_an_adoption_cannot_go_on_with_the_room() {
    let (_dir, valkey, a, b) = pair(SERVE);
    let [mut ann, mut bob] = ["ann", "bob"].map(|name| Player::playing(a.join(name)));
    until_present(&a, [&mut ann, &mut bob]);
    play_a_while(&a, [&mut ann, &mut bob]);
    let read = a.events(ROOM);

    a.process.signal("STOP");
    until("the adoption", [&mut ann], |[ann]| ann.is_live() && rooms(&b).len() == 1);
    assert_eq!(b.command_once("new", &blow(1000)).0, 200);
    // This waits in the frozen server's socket, and may be the first thing that it does.
    let stale = std::thread::scope(|scope| {
        let stale = scope.spawn(|| a.command_once("stale", &blow(30_000)));
        play_a_while(&b, [&mut ann]);
        a.process.signal("CONT");
        until("the answer", [&mut ann], |_| stale.is_finished());
        stale.join().unwrap()
    });
    assert_eq!((stale.0, &stale.1["admin"]), (421, &json!(b.admin.to_string())), "{}", stale.1);
    assert!(a.metric("saves_total{outcome=\"fenced\"}") > 0.0 && rooms(&a).is_empty());
    assert_eq!(a.http("GET", "/v1/rooms/arena/events", "").0, 421);

    // Bob's game was hung throughout, and finds the room all the same.
    until_present(&b, [&mut ann, &mut bob]);
    assert_eq!(b.view()["enemies"][0]["health"], 29_000);
    let events = b.events(ROOM);
    assert_final(&read, &events);
    assert_final(&events, &valkey.events(ROOM));
    assert_eq!(count(&valkey.events(ROOM), "died"), 0);
}

#[test]
#[ignore = "needs valkey-server; see .ci/store"]
fn a_store_that_is_killed_stops_no_fight_and_is_filled_again_when_it_returns() {
    let (_dir, mut valkey, mut a, b) = pair(SERVE);
    let mut ann = Player::playing(a.join("ann"));
    until_present(&a, [&mut ann]);
    let read = a.events(ROOM);

    valkey.process.kill();
    until("the metric", [&mut ann], |_| a.metric("store_up") == 0.0);
    let (status, receipt) = a.command_once("kill", &blow(30_000));
    assert_eq!((status, &receipt["saved"]), (202, &json!(false)));
    let mut bob = Player::playing(a.join("bob"));
    play_a_while(&a, [&mut ann, &mut bob]);
    assert_eq!(b.http("POST", "/v1/rooms", r#"{"name": "meanwhile"}"#).0, 201);
    let (_, page) = a.http("GET", "/v1/rooms/arena/events", "");
    assert_eq!(count(page["events"].as_array().unwrap(), "died"), 0);
    assert!(page["withheld"].as_u64() > Some(0), "{page}");
    assert!(a.metric("saves_total{outcome=\"failed\"}") > 0.0);
    assert!(a.process.stderr().contains("the store has failed"));

    let valkey = valkey.restart();
    until("the death to be final", [&mut ann, &mut bob], |_| count(&a.events(ROOM), "died") == 1);
    until("the command to be saved", [&mut ann, &mut bob], |_| {
        a.command_once("kill", &blow(30_000)).0 == 200
    });
    let events = a.events(ROOM);
    assert_final(&read, &events);
    assert_final(&events, &valkey.events(ROOM));
    assert_eq!((count(&events, "resumed"), rooms(&a).len(), rooms(&b).len()), (0, 1, 1));

    until("the servers to meet", [&mut ann, &mut bob], |_| a.metric("standbys") == 1.0);
    play_a_while(&a, [&mut ann, &mut bob]);
    a.process.kill();
    until_present(&b, [&mut ann, &mut bob]);
    assert_final(&events, &b.events(ROOM));
}

#[test]
#[ignore = "needs valkey-server; see .ci/store"]
fn a_store_that_is_full_or_slow_stops_no_fight_and_loses_no_event() {
    let (_dir, valkey, a, b) = pair(SERVE);
    let mut ann = Player::playing(a.join("ann"));
    until_present(&a, [&mut ann]);
    let full = |bytes: u32| valkey.ask::<()>(&format!("CONFIG SET maxmemory {bytes}"));
    let faults: [[&dyn Fn(); 2]; 2] = [
        [&|| full(1), &|| full(0)],
        [&|| valkey.process.signal("STOP"), &|| valkey.process.signal("CONT")],
    ];
    for (round, [fail, mend]) in faults.into_iter().enumerate() {
        fail();
        until("the metric", [&mut ann], |_| a.metric("store_up") == 0.0);
        let note = json!({"type": "message", "text": "hello"});
        assert_eq!(a.command_once(&round.to_string(), &note).0, 202);
        play_a_while(&a, [&mut ann]);
        mend();
        until("the event", [&mut ann], |_| count(&valkey.events(ROOM), "message") == round + 1);
        until("the metric", [&mut ann], |_| a.metric("store_up") == 1.0);
    }
    assert!(a.process.stderr().contains("maxmemory"), "{}", a.process.stderr());
    assert_final(&a.events(ROOM), &valkey.events(ROOM));
    assert_eq!((count(&valkey.events(ROOM), "resumed"), rooms(&b).len()), (0, 0));
}

#[test]
#[ignore = "needs valkey-server; see .ci/store"]
fn a_server_on_the_same_address_takes_its_rooms_back_and_refuses_a_damaged_one() {
    let (dir, valkey) = (duel_folder(), Valkey::start());
    let mut old = serve(dir.path(), "a", &valkey, SERVE);
    let mut ann = Player::playing(old.join("ann"));
    assert_eq!(old.http("POST", "/v1/rooms", r#"{"name": "damaged"}"#).0, 201);
    let read = old.events(ROOM);
    old.process.kill();
    valkey.ask::<()>("HSET aggro:room:damaged sealed nonsense");

    let words = format!("--state-dir a --store {} {SERVE}", valkey.url);
    let mut new = Served::start(Served::command_at(dir.path(), old.listen, &words));
    until_present(&new, [&mut ann]);
    assert_final(&read, &new.events(ROOM));
    wait_for("the refusal", || (valkey.notices("damaged").last()? == "ended").then_some(()));
    wait_for("the log", || new.process.stderr().contains("refused: it is damaged").then_some(()));

    new.process.signal("INT");
    assert_eq!(ann.end().kind(), ErrorKind::Unavailable);
    new.process.finish().succeeds();
    assert_eq!(valkey.notices(ROOM).last().unwrap(), "ended");
}

#[test]
#[ignore = "needs valkey-server; see .ci/store"]
fn a_client_does_not_trust_another_server_at_a_standbys_address() {
    let (dir, _valkey, mut a, mut b) = pair(SERVE);
    let mut join = a.join("ann");
    join.reconnect_for = std::time::Duration::from_secs(1);
    let mut ann = Player::playing(join);
    play_a_while(&a, [&mut ann]);
    a.process.kill();
    b.process.kill();
    let stranger =
        Served::start(Served::command_at(dir.path(), b.listen, &format!("--state-dir c {SERVE}")));
    let mut was_called = false;
    until("play to end", [&mut ann], |[ann]| {
        was_called |= stranger.metric("connections") > 0.0;
        ann.client.state() == State::Ended
    });
    // Had the client said hello, it would have been told that its room is gone.
    assert!(was_called && stranger.metric("refusals_total{reason=\"gone\"}") == 0.0);
    assert_eq!(ann.end().kind(), ErrorKind::Unreachable);
}

#[test]
#[ignore = "needs valkey-server; see .ci/store"]
fn a_fleet_says_where_a_server_is_and_a_retired_one_hands_on_its_rooms() {
    let (dir, valkey, mut sidecar) = (duel_folder(), Valkey::start(), Sidecar::new(&[]));
    let heir = serve(dir.path(), "b", &valkey, SERVE);
    let mut command = Served::command_at(dir.path(), ([0, 0, 0, 0], 0).into(), SERVE);
    command
        .args(["--allow-anonymous", "--store", &valkey.url])
        .env("AGONES_SDK_HTTP_PORT", sidecar.port());
    let mut old = Served::start(command);
    old.listen.set_ip([127, 0, 0, 1].into());
    wait_for("ready", || (sidecar.poll().state == "Ready").then_some(()));
    let mut ann = Player::playing(old.join("ann"));
    until("the save", [&mut ann], |_| !valkey.notices(ROOM).is_empty());
    assert_eq!(valkey.entries(ROOM)[0]["server"], "127.0.0.1:7001");
    sidecar.labels = json!({ "aggro.dev/retired": "true" });
    until("the move", [&mut ann], |_| {
        sidecar.poll().state != "Scheduled" && rooms(&heir).len() == 1
    });
    until_present(&heir, [&mut ann]);
}

#[test]
fn a_store_that_is_set_up_wrongly_is_refused_in_words_without_its_password() {
    let dir = duel_folder();
    let run =
        |words: &str| finish(aggro(dir.path(), &format!("serve --admin 127.0.0.1:0 {words}")));
    let wrong = run("--listen 127.0.0.1:0 --store reddis://:hunter2@127.0.0.1");
    wrong.fails(2, "`store` is not a URL such as redis://HOST:PORT");
    assert!(!wrong.stderr.contains("hunter2"));
    run("--listen 0.0.0.0:0 --allow-anonymous --store redis://127.0.0.1:1").fails(2, "--advertise");
    run("--listen 127.0.0.1:0 --advertise 0.0.0.0:4433").fails(2, "write HOST:PORT");
}
