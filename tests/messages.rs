//! The game's own messages and spectators, through the public client and the admin API.

use aggro::event::Event;
use aggro::message::{Recipient, SendError};
use aggro::server::{Claims, Signer};
use aggro::{ErrorKind, Join};
use serde_json::{Value, json};

use crate::process::{Served, aggro, finish};
use crate::rig::{self, Player, ROOM, Rig, refused, until, wait_for};

const COMMANDS: &str = "/v1/rooms/arena/commands";

fn texts(player: &Player) -> Vec<&str> {
    let messages = player.events.iter().filter_map(|event| match event {
        Event::Message(message) => message.text(),
        _ => None,
    });
    messages.collect()
}

fn watching(mut join: Join) -> Join {
    join.spectator = true;
    join
}

#[test]
fn messages_pass_between_players_a_spectator_and_the_backend_across_a_reconnect() {
    let rig = Rig::duel();
    refused(watching(rig.join("sam")), ErrorKind::BadRequest, "arena");
    let (_relay, join) = rig.relayed("ann");
    let (mut ann, mut bo) = (Player::playing(join), Player::playing(rig.join("bo")));
    let mut sam = Player::playing(watching(rig.join("sam")));
    assert!(sam.client.is_spectator() && sam.client.player().is_none());
    assert_eq!(sam.client.send_message(Recipient::Everyone, b"hi"), Err(SendError::Spectator));

    let to_bo = Recipient::Player(bo.client.player().unwrap());
    ann.client.send_message(Recipient::Everyone, b"one").unwrap();
    ann.frame();
    ann.client.reconnect();
    ann.client.send_message(to_bo, b"two").unwrap();
    ann.client.send_message(Recipient::Backend, b"open the chest").unwrap();
    until("the backend's turn", [&mut ann, &mut bo, &mut sam], |[ann, ..]| {
        ann.client.pending_messages() == 0
    });
    let (_, page) = rig.http("GET", "/v1/rooms/arena/events", "");
    let mut events = page["events"].as_array().unwrap().iter();
    let asked = events.find(|event| event["to"] == "backend").unwrap();
    assert_eq!([&asked["player"], &asked["text"]], ["ann", "open the chest"]);

    let post = |command: Value| rig.http("POST", COMMANDS, command.to_string());
    assert_eq!(post(json!({"type": "message", "player": "ann", "text": "a ruby"})).0, 200);
    assert_eq!(post(json!({"type": "message", "text": "three"})).0, 200);
    let (status, answer) = post(json!({"type": "message", "text": "x".repeat(1025)}));
    assert_eq!((status, &answer["field"]), (400, &json!("text")), "{answer}");
    until("the last message", [&mut ann, &mut bo, &mut sam], |all| {
        all.iter().all(|one| texts(one).last() == Some(&"three"))
    });
    assert_eq!(texts(&ann), ["one", "a ruby", "three"]);
    assert_eq!(texts(&bo), ["one", "two", "three"]);
    assert_eq!(texts(&sam), ["one", "three"]);

    until("the whole fight to show", [&mut ann, &mut bo, &mut sam], |[.., sam]| {
        let display = sam.client.display();
        (display.players.len(), display.enemies.len(), display.me.is_some()) == (2, 1, false)
    });
    let (_, room) = rig.http("GET", "/v1/rooms/arena", "");
    assert_eq!(json!([room["player_count"], room["spectators"][0]["name"]]), json!([2, "sam"]));
    assert_eq!((rig.metric("aggro_spectators"), rig.metric("aggro_players")), (1.0, 2.0));
    drop((ann, bo));
    assert!(sam.end().to_string().contains("the room has ended"));
    assert_eq!(sam.client.send_message(Recipient::Backend, b"hi"), Err(SendError::NotInRoom));
}

#[test]
fn watching_needs_the_tokens_claim_and_a_place_on_the_server() {
    let mut signer = None;
    let rig = Rig::with(|config| {
        config.token_keys = Some(config.state_dir.join("join.key"));
        signer = Signer::create(config.state_dir.join("join.key")).ok();
        config.max_spectators = 1;
    });
    let showing = |name: &str, spectator| {
        let (mut join, mut claims) = (rig.join(name), Claims::new(name, ROOM, 600));
        claims.spectator = spectator;
        join.token = Some(signer.as_ref().unwrap().sign(&claims));
        join
    };
    let _ann = Player::playing(showing("ann", None));
    for claim in [None, Some(false)] {
        let words = "watching needs the claim `\"aggro_spectator\": true`";
        refused(watching(showing("ann", claim)), ErrorKind::Unauthorized, words);
    }
    refused(watching(rig.join("sam")), ErrorKind::Unauthorized, "needs a join token");

    // A spectator's token buys no seat, whatever its holder asks for.
    let mut join = rig.join("sam");
    let words = "token --key join.key --player sam --room arena --spectator";
    join.token = Some(finish(aggro(rig.dir.path(), words)).succeeds());
    let sam = Player::playing(join);
    assert!(sam.client.is_spectator() && rig.view().players.len() == 1);
    refused(showing("tom", Some(true)), ErrorKind::Full, "it takes 1 spectators");
}

#[test]
fn a_message_is_never_logged_and_is_listed_as_plain_text() {
    const TEXT: &str = "secret\n\u{1b}[2J\u{9b}2J\u{202e}\u{2028}é";
    let dir = tempfile::tempdir().unwrap();
    let mut command = Served::command(dir.path(), "--record tapes");
    command.env("RUST_LOG", "debug");
    let served = Served::start(command);
    let mut ann = Player::playing(served.join("ann"));
    ann.client.send_message(Recipient::Everyone, TEXT.as_bytes()).unwrap();
    let command = json!({"type": "message", "text": TEXT}).to_string();
    assert_eq!(rig::http(served.admin, "POST", COMMANDS, &[], command.as_bytes()).0, 200);
    until("both messages", [&mut ann], |[ann]| texts(ann) == [TEXT; 2]);
    drop(ann);

    let listed = wait_for("the recording", || {
        let tape = dir.path().join("tapes").read_dir().unwrap().next()?.unwrap().path();
        let mut replay = aggro(dir.path(), "replay --events");
        replay.arg(tape);
        Some(finish(replay).stdout).filter(|listed| listed.contains("\"left\""))
    });
    let is_plain = |letter: char| matches!(letter, ' '..='~' | '\n' | 'é');
    assert!(listed.chars().all(is_plain), "{listed:?}");
    let events = listed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_eq!(events.filter(|event| event["text"] == TEXT).count(), 2);
    assert!(!served.process.stderr().contains("secret"));
}
