//! The game's own messages: each arrives once and in order, within its limits, and behind the fight.

use std::time::Duration;

use aggro_client::Solo;
use aggro_client::event::Event;
use aggro_client::message::{Failure, Recipient, SendError};
use aggro_client_sim::{Conditions, Fight, Pilot, TICK};
use aggro_protocol::mail::{Channel, Delivered, Payload, Posted};
use aggro_room::command::{Command, Refusal};
use aggro_room::{Entry, Settings};
use aggro_sim::id::PlayerId;
use aggro_sim::tick::Tick;
use serde_json::json;

use crate::backend::*;
use crate::duel::*;

const C: usize = 2;

fn trio() -> Fight {
    let mut fight = hall("encounter e { spawn king }");
    ["a", "b", "c"].into_iter().for_each(|name| _ = fight.seat(name));
    fight
}

/// The text of each message that a client has had from `from`, without its padding.
fn heard(fight: &Fight, client: usize, from: Option<PlayerId>) -> Vec<String> {
    let text = |event: &Event| match event {
        Event::Message(it) if it.from == from => Some(it.text()?.trim().to_owned()),
        _ => None,
    };
    fight.clients[client].mail.iter().filter_map(text).collect()
}

fn failures(fight: &Fight, client: usize) -> Vec<(u32, Option<PlayerId>, Failure)> {
    let failure = |event: &Event| match event {
        Event::Undelivered(it) => Some((it.id.0, it.player, it.cause)),
        _ => None,
    };
    fight.clients[client].mail.iter().filter_map(failure).collect()
}

fn message(more: serde_json::Value) -> String {
    let mut command = json!({"type": "message"});
    command.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    command.to_string()
}

#[test]
fn a_message_reaches_those_whom_it_is_for_and_no_one_else() {
    let mut fight = trio();
    let watcher = fight.spectate("s", Conditions::rtt(80)).unwrap();
    for (to, text) in [
        (Recipient::Everyone, "all"),
        (Recipient::Player(id(B)), "psst"),
        (Recipient::Backend, "chest"),
    ] {
        fight.clients[A].send_message(to, text.as_bytes()).unwrap();
    }
    fight.run(60);
    fight.send(&message(json!({"text": "news"})));
    let receipt = fight.send(&message(json!({"player": "c", "text": "loot"})));
    fight.send(&message(json!({"spectator": "s", "base64": "/wA="})));
    fight.run(60);

    let of = |from| [A, B, C, watcher].map(|client| heard(&fight, client, from).join(" "));
    assert_eq!(of(Some(id(A))), ["all", "all psst", "all", "all"]);
    assert_eq!(of(None), ["news", "news", "news loot", "news"]);
    let Some(Event::Message(last)) = fight.clients[watcher].mail.last() else { panic!() };
    assert_eq!((&last.data[..], last.text(), last.is_private), (&[255, 0][..], None, true));

    let feed = fight.events("message");
    let lines = feed.iter().map(|it| json!([it["player"], it["to"], it["recipient"], it["text"]]));
    let expected = json!([
        ["a", "everyone", null, "all"],
        ["a", "player", "b", "psst"],
        ["a", "backend", null, "chest"],
        [null, "everyone", null, "news"],
        [null, "player", "c", "loot"],
        [null, "spectator", "s", null],
    ]);
    assert_eq!(json!(lines.collect::<Vec<_>>()), expected);
    assert_eq!((feed[4]["id"].as_u64(), &feed[5]["base64"]), (receipt.event, &json!("/wA=")));
    assert_eq!(fight.clients[A].session.pending_messages(), 0);
}

#[test]
fn messages_arrive_once_and_in_order_through_loss_dropouts_and_reconnects() {
    for seed in 0..6 {
        let settings = Settings { seed, kept_events: 1 << 16, ..Settings::default() };
        let mut fight = Fight::new(stage(OGRE_PACK), settings);
        let jitter = Duration::from_millis(40);
        let link =
            Conditions { loss: 0.2, burst: 0.5, duplication: 0.2, jitter, ..Conditions::rtt(150) };
        for name in ["a", "b"] {
            fight.join(name, link, Pilot::idle()).unwrap();
        }
        let mut sent = Vec::new();
        for tick in 0..1200 {
            match tick + seed as usize {
                200 => fight.clients[A].cut(true),
                380 => fight.clients[A].cut(false),
                450 => fight.disconnect(B),
                600 => fight.reconnect(B).unwrap(),
                // Each of these reconnects loses the letters and the acknowledgements in flight.
                700 | 731 | 900 => fight.reconnect(A).unwrap(),
                800 | 822 | 901 => fight.reconnect(B).unwrap(),
                _ => {}
            }
            if tick % 15 == 0 {
                let text = format!("{tick:<0$}", [1, 30, 300, 1][tick / 15 % 4]);
                let to = [Recipient::Everyone, Recipient::Player(id(B))][tick / 15 % 2];
                for to in [to, Recipient::Backend] {
                    fight.clients[A].send_message(to, text.as_bytes()).unwrap();
                }
                fight.send(&message(json!({"text": text})));
                sent.push(tick.to_string());
            }
            fight.step();
        }
        let is_done = |fight: &Fight| fight.clients[B].mail.len() >= 2 * sent.len();
        fight.run_until(3600, is_done).unwrap();
        fight.run(600);
        assert_eq!(heard(&fight, B, Some(id(A))), sent, "seed {seed}");
        assert_eq!([A, B].map(|client| heard(&fight, client, None)), [&sent[..]; 2], "seed {seed}");
        assert!(heard(&fight, A, Some(id(A))).iter().eq(sent.iter().step_by(2)), "seed {seed}");
        let feed = fight.events("message");
        let to_backend = feed.iter().filter(|it| it["to"] == "backend");
        assert!(to_backend.map(|it| it["text"].as_str().unwrap().trim()).eq(&sent), "seed {seed}");
        assert_eq!((failures(&fight, A), fight.clients[A].session.pending_messages()), (vec![], 0));
        assert_in_step(&fight);
    }
}

#[test]
fn a_message_comes_after_the_news_that_its_sender_has_joined() {
    for seed in 0..20 {
        let mut fight = Fight::new(stage(OGRE_PACK), Settings { seed, ..Settings::default() });
        fight.join("a", Conditions { loss: 0.4, ..Conditions::rtt(20) }, Pilot::idle()).unwrap();
        fight.run(30);
        fight.join("b", Conditions::rtt(0), Pilot::idle()).unwrap();
        fight.clients[B].send_message(Recipient::Everyone, b"hello").unwrap();
        fight.run_until(600, |fight| !fight.clients[A].mail.is_empty()).unwrap();
        let mut before =
            fight.clients[A].events.iter().take_while(|it| !matches!(it, Event::Message(_)));
        assert!(before.any(|it| *it == Event::Joined(id(B), "b".to_owned())), "seed {seed}");
    }
}

#[test]
fn a_game_that_is_started_again_gets_the_messages_that_waited_for_it() {
    let mut fight = trio();
    fight.clients[B].send_message(Recipient::Player(id(A)), b"first life").unwrap();
    fight.send(&message(json!({"player": "b", "text": "read"})));
    fight.run(60);
    fight.clients[B].link = None;
    fight.send(&message(json!({"player": "b", "text": "waiting"})));
    fight.run(120);
    let again = fight.seat("b");
    fight.clients[again].send_message(Recipient::Player(id(A)), b"second life").unwrap();
    fight.run(60);
    assert_eq!(heard(&fight, again, None), ["waiting"]);
    assert_eq!(heard(&fight, A, Some(id(B))), ["first life", "second life"]);
}

#[test]
fn a_new_process_hears_no_report_that_was_for_the_last_one() {
    let mut fight = trio();
    fight.clients[B].down.conditions.cut = true;
    fight.clients[B].send_message(Recipient::Player(PlayerId(8)), b"first life").unwrap();
    fight.run(20);
    fight.clients[B].link = None;
    fight.run(120);
    let again = fight.seat("b");
    fight.clients[again].send_message(Recipient::Player(PlayerId(9)), b"second life").unwrap();
    fight.run(60);
    assert_eq!(failures(&fight, again), [(1, Some(PlayerId(9)), Failure::NotFound)]);
}

#[test]
fn a_sender_hears_of_each_message_that_did_not_arrive() {
    let mut fight = trio();
    fight.clients[B].cut(true);
    fight.clients[A].send_message(Recipient::Player(PlayerId(9)), b"who?").unwrap();
    fight.clients[A].send_message(Recipient::Everyone, b"all").unwrap();
    let receipt = fight.send(&message(json!({"player": "b", "text": "loot"})));
    fight.run(60);
    fight.send(r#"{"type": "kick", "player": "b"}"#);
    fight.run(60);
    let expected = [(1, Some(PlayerId(9)), Failure::NotFound), (2, Some(id(B)), Failure::Left)];
    assert_eq!(failures(&fight, A), expected);
    let [lost] = &fight.events("undelivered")[..] else { panic!() };
    assert_eq!(
        json!([lost["player"], lost["messages"], lost["reason"]]),
        json!(["b", [receipt.event], "left"])
    );

    fight.clients[C].cut(true);
    fight.clients[C].send_message(Recipient::Backend, b"farewell").unwrap();
    fight.clients[C].session.abandon_messages();
    fight.run(2);
    assert_eq!(failures(&fight, C), [(1, None, Failure::Ended)]);
}

#[test]
fn a_client_refuses_in_words_what_is_past_its_limits() {
    let mut fight = trio();
    let send = |fight: &mut Fight, bytes: usize| {
        fight.clients[A].send_message(Recipient::Backend, &vec![b'x'; bytes])
    };
    let until_refused = |fight: &mut Fight, bytes| {
        let refusal = (0..).find_map(|count| Some((count, send(fight, bytes).err()?)));
        refusal.map(|(count, error): (u32, SendError)| (count, error.to_string())).unwrap()
    };
    assert_eq!(until_refused(&mut fight, 1025), (0, "a message has at most 1024 bytes".into()));
    let too_fast = "messages are over their rate of 4 KiB or 32 a second; try again later";
    assert_eq!(until_refused(&mut fight, 1024), (16, too_fast.into()));
    fight.run(61);
    assert_eq!(until_refused(&mut fight, 0), (32, too_fast.into()));
    fight.run(600);
    assert_eq!(fight.events("message").len(), 48);

    fight.clients[A].cut(true);
    until_refused(&mut fight, 1024);
    fight.run(300);
    let backlog = "32 KiB of messages have yet to reach the room; try again later";
    assert_eq!(until_refused(&mut fight, 1024), (16, backlog.into()));
    fight.clients[A].cut(false);
    fight.run(900);
    assert_eq!(fight.events("message").len(), 80);
}

#[test]
fn a_room_refuses_in_words_what_is_past_the_backends_limits() {
    let mut fight = trio();
    let (before, long) = (fight.room.state_hash(), "é".repeat(513));
    for (fields, kind, words) in [
        (json!({"text": long}), Refusal::Invalid, "at most 1024 bytes, not 1026"),
        (json!({}), Refusal::Invalid, "exactly one of \"text\" and \"base64\""),
        (json!({"base64": "?"}), Refusal::Invalid, "standard Base64"),
        (json!({"text": "", "player": "a", "spectator": "s"}), Refusal::Invalid, "at most one of"),
        (json!({"text": "", "player": "z"}), Refusal::NotFound, "no player \"z\""),
        (json!({"text": "", "spectator": "a"}), Refusal::NotFound, "no spectator \"a\""),
    ] {
        let error = fight.try_send(&message(fields)).unwrap_err();
        assert!(error.kind == kind && error.to_string().contains(words), "{error}");
    }
    assert_eq!(fight.room.state_hash(), before);

    fight.clients[A].cut(true);
    let full = message(json!({"player": "a", "text": "x".repeat(1024)}));
    for words in ["over their rate of 8 KiB a second", "too many messages are waiting"] {
        (0..64).for_each(|_| _ = fight.send(&full));
        let error = fight.try_send(&full).unwrap_err();
        assert!(error.kind == Refusal::Busy && error.to_string().contains(words), "{error}");
        fight.run(480);
    }
    fight.clients[A].cut(false);
    fight.run_until(3600, |fight| fight.clients[A].mail.len() == 128).unwrap();
}

#[test]
fn a_client_that_ignores_the_rate_is_held_to_it_and_loses_nothing() {
    let mut fight = trio();
    let (link, mut channel) = (fight.clients[A].link.unwrap(), Channel::<_, Delivered>::default());
    fight.clients[A].frozen = true;
    for id in 0..1000 {
        let data = Payload(id.to_string().as_bytes().into());
        channel.send(Posted { id, to: Recipient::Backend, data });
    }
    for tick in 0..600 {
        // Its clock runs ten times too fast, so nothing but the room holds it back.
        for bytes in (0..10).filter_map(|part| channel.transmit(0, Tick(tick * 10 + part))) {
            fight.room.handle_datagram(link, &bytes);
        }
        fight.step();
        while let Some(bytes) = fight.clients[A].down.receive(Duration::MAX) {
            if aggro_protocol::mail::is_mail(&bytes) {
                channel.receive(&bytes).unwrap();
            }
        }
    }
    let taken = fight.events("message");
    assert!((440..=128 + 320).contains(&taken.len()), "{}", taken.len());
    assert!(
        (0..).zip(&taken).all(|(id, event): (u32, _)| event["text"] == id.to_string().as_str())
    );
}

/// Every player and the backend write to everyone, as fast as they may.
fn flood(fight: &mut Fight) {
    for client in &mut fight.clients {
        while client.send_message(Recipient::Everyone, &[b'x'; 1000]).is_ok() {}
    }
    while fight.try_send(&message(json!({"text": "x".repeat(1000)}))).is_ok() {}
}

#[test]
fn a_flood_of_messages_changes_no_tick_of_the_fight_on_any_screen() {
    let [mut calm, mut flooded] = [(); 2].map(|()| brawl("skirmish", 4, Conditions::rtt(150)));
    for _ in 0..900 {
        flood(&mut flooded);
        [&mut calm, &mut flooded].into_iter().for_each(Fight::step);
        assert_eq!(calm.room.status(), flooded.room.status());
        for (calm, flooded) in calm.clients.iter().zip(&flooded.clients) {
            assert_eq!(calm.session.latest(), flooded.session.latest());
        }
    }
    assert!(flooded.clients.iter().all(|client| heard_count(client) > 80));
    assert!(calm.report().attacks > 0);
}

fn heard_count(client: &aggro_client_sim::Client) -> usize {
    client.mail.iter().filter(|event| matches!(event, Event::Message(_))).count()
}

#[test]
fn a_flood_of_messages_gives_way_on_a_link_too_narrow_for_both() {
    let link = Conditions { bytes_per_second: Some(10_000), ..Conditions::rtt(100) };
    let mut fight = brawl("skirmish", 3, link);
    fight.run(180);
    for _ in 0..1800 {
        flood(&mut fight);
        fight.step();
    }
    let report = fight.report();
    assert_eq!((report.resets, report.unfair_hits), (0, 0), "{report}");
    assert!(fight.clients.iter().all(|client| heard_count(client) > 20));
}

#[test]
fn no_flood_of_the_players_crowds_out_the_backend_and_each_loss_is_told() {
    let mut fight = trio();
    fight.clients[C].cut(true);
    let mut sent = 0;
    for _ in 0..1320 {
        for client in [A, B] {
            let to = Recipient::Player(id(C));
            sent += usize::from(fight.clients[client].send_message(to, &[b'x'; 1024]).is_ok());
        }
        fight.step();
    }
    fight.run(180);
    fight.send(&message(json!({"player": "c", "text": "loot"})));
    fight.clients[C].cut(false);
    fight.run(1200);
    let lost = [A, B].map(|client| failures(&fight, client)).concat();
    assert!(lost.iter().all(|it| (it.1, it.2) == (Some(id(C)), Failure::Backlog)));
    assert_eq!((sent - lost.len(), heard_count(&fight.clients[C])), (64, 65));
    assert_eq!(fight.heard(C, &Event::MessagesMissed(lost.len() as u32)), 1);
    assert_eq!(heard(&fight, C, None), ["loot"]);
}

#[test]
fn solo_play_carries_messages_both_ways() {
    let entry = Entry { name: "solo".to_owned(), ..Entry::default() };
    let mut solo = Solo::new(stage(OGRE_PACK), Settings::default(), &entry).unwrap();
    solo.session_mut().send_message(Duration::ZERO, Recipient::Everyone, b"echo").unwrap();
    solo.advance(TICK);
    let command = Command::from_json(message(json!({"text": "loot"})).as_bytes()).unwrap();
    solo.room_mut().command(&command).unwrap();
    let mut heard = Vec::new();
    for _ in 0..20 {
        let now = solo.advance(TICK);
        solo.session_mut().drive(now, Default::default());
        while let Some(event) = solo.session_mut().poll_event() {
            if let Event::Message(message) = event {
                heard.push((message.from, message.data));
            }
        }
    }
    assert_eq!(heard, [(Some(id(A)), b"echo".to_vec()), (None, b"loot".to_vec())]);
    assert_eq!(solo.session().pending_messages(), 0);
}
