//! The client that a game holds: alone, and against a server that misbehaves.

use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro::command::Command;
use aggro::input::Controls;
use aggro::{Client, Error, ErrorKind, PlayerId, SoloPlay, Tick};
use aggro_protocol::MAX_DATAGRAM;
use aggro_protocol::control::{Authority, Welcome};
use aggro_protocol::handshake::Reply;
use aggro_sim::codec;
use aggro_transport::{Listener, Peer, Socket, server_config, tls};

use crate::rig::{DUEL, Player, join, pack, wait_for};

#[test]
fn solo_play_moves_by_the_games_clock_pauses_and_takes_commands() {
    let mut client = Client::solo(SoloPlay::new(pack(DUEL))).unwrap();
    let play = |client: &mut Client| {
        for _ in 0..30 {
            client.update_by(Duration::from_micros(33_333));
            client.drive(Controls::default());
        }
        client.display().tick.0
    };
    let first = play(&mut client);
    assert!(client.display().live && client.stats().handoffs == 1);
    assert!(client.set_paused(true));
    assert_eq!(play(&mut client), first);

    client.set_paused(false);
    let spawn = Command::from_json(br#"{"type": "spawn", "kind": "ogre", "at": [5, 0, 5]}"#);
    client.command(&spawn.unwrap()).unwrap().unwrap();
    assert!((first + 57..=first + 63).contains(&play(&mut client)));
    assert_eq!((client.display().enemies.len(), client.stats().resets), (2, 0));

    let mut wrong = SoloPlay::new(pack(DUEL));
    wrong.encounter = Some("picnic".to_owned());
    assert_eq!(Client::solo(wrong).err().unwrap().kind(), ErrorKind::BadRequest);
}

/// Answers each of a client's messages with the next of `answers`, and then sends too large a datagram.
fn served_by(answers: Vec<Vec<u8>>) -> Error {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let (certificate, key) = (made.cert.pem(), made.signing_key.serialize_pem());
    let config = server_config(tls::identity(certificate.as_bytes(), key.as_bytes()).unwrap());
    let (config, mut listener) = (Arc::new(config), Listener::new(Arc::default()));
    let socket = Socket::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let mut player = Player::new(join(socket.local_addr().unwrap(), certificate, "ann"));
    let (mut peer, mut answers) = (None::<Peer>, answers.into_iter());
    wait_for("the client to give up", || {
        let now = Instant::now();
        socket.receive(now, 64, |packet| match &mut peer {
            Some(peer) => peer.handle_packet(packet),
            None => peer = listener.examine(packet, config.clone(), &socket).unwrap().accept(now),
        });
        if let Some(peer) = &mut peer {
            if let Some(answer) = peer.poll_message(1 << 16).unwrap().and_then(|_| answers.next()) {
                peer.send_message(answer);
            } else if answers.len() == 0 {
                peer.send_datagram(vec![0; MAX_DATAGRAM + 1]);
            }
            peer.flush(now, &socket);
        }
        player.frame();
        player.client.error().cloned()
    })
}

#[test]
fn a_client_trusts_nothing_that_a_server_sends() {
    let (duel, other) = (pack(DUEL), pack(&DUEL.replace("30000", "29999")));
    let offer = |bytes| codec::encode(&Reply::Offer { pack: duel.hash(), bytes });
    let welcome = |encounter: &str| {
        codec::encode(&Reply::Welcome(Welcome {
            mail: Default::default(),
            resumed: None,
            player: PlayerId(0),
            tick: Tick(0),
            pack: duel.hash(),
            encounter: encounter.to_owned(),
            difficulty: duel.data().difficulties.rows()[0].name.clone(),
            authority: Authority::Target,
            corrects: true,
        }))
    };
    let (fair, bytes) = (offer(duel.bytes().len() as u32), duel.bytes().to_vec());
    let cases = [
        (vec![vec![0xff; 9]], "malformed"),
        (vec![welcome("duel")], "a pack that was not offered"),
        (vec![offer(u32::MAX)], "too large a pack"),
        (vec![offer(10), bytes.clone()], "a message is too large"),
        (vec![fair.clone(), bytes[..100].to_vec()], "does not unpack"),
        (vec![offer(100), bytes[..100].to_vec()], "the pack is damaged"),
        (vec![fair.clone(), other.bytes().to_vec()], "another pack than it offered"),
        (vec![fair.clone(), bytes.clone(), welcome("picnic")], "no encounter \"picnic\""),
        (vec![fair, bytes, welcome("duel")], "the server sent a malformed packet"),
    ];
    for (answers, words) in cases {
        let error = served_by(answers);
        assert!(error.to_string().contains(words), "{error} is not {words}");
    }
}

#[test]
fn solo_play_takes_a_class_and_gear_from_the_game() {
    use aggro::command::{Command, Rating};

    let text = "class knight; class mage health=50; encounter empty";
    let mut client = aggro::Client::solo(aggro::SoloPlay::new(crate::rig::pack(text))).unwrap();
    let gear = [("physical".to_owned(), Rating::new(200, -50))].into();
    let geared = Command::SetGear { player: "player".to_owned(), gear };
    let json = r#"{"type": "set_gear", "player": "player",
        "gear": {"physical": {"damage": 200, "resistance": -50}}}"#;
    assert_eq!(Command::from_json(json.as_bytes()).as_ref(), Ok(&geared));
    let class = Command::SetClass { player: "player".to_owned(), class: "mage".to_owned() };
    for command in [geared, class] {
        client.command(&command).unwrap().unwrap();
    }
    for _ in 0..90 {
        client.update_by(std::time::Duration::from_micros(16_667));
        client.drive(Default::default());
    }
    let me = &client.display().me.as_ref().unwrap().figure;
    assert_eq!((client.kind_name(me), me.max_health), (Some("mage"), 50));
    let (_, timeline) = client.session().unwrap().timeline().unwrap();
    assert_eq!(timeline.player().gear.iter().count(), 1);
}
