//! Bad and heavy input costs only its sender.

use std::net::UdpSocket;
use std::time::Instant;

use aggro::{ErrorKind, Registry};
use aggro_protocol::handshake::{self, CloseCode, Hello, Reply, Request};
use aggro_protocol::item::{Epoch, stream_start};
use aggro_protocol::uplink::Uplink;
use aggro_sim::codec;
use aggro_transport::tls::Trust;
use aggro_transport::{Dial, Ending, IDLE_TIMEOUT};

use crate::joining::with_clown;
use crate::rig::{DUEL, Player, ROOM, Rig, pack, refused, until, wait_for};

/// A client that says whatever it is told to, with a packet that acknowledges nothing.
struct Raw(Dial, Uplink);

impl Raw {
    /// Sends its first packet, and no more until it is pumped.
    fn knock(rig: &Rig) -> Raw {
        let trust = Trust::new(Some(rig.server.certificate().as_bytes())).unwrap();
        let mut dial = Dial::new(rig.server.address(), "localhost", &trust, IDLE_TIMEOUT).unwrap();
        dial.flush(Instant::now());
        Raw(dial, Uplink::default())
    }

    fn saying(rig: &Rig, messages: Vec<Vec<u8>>) -> Raw {
        let mut raw = Raw::knock(rig);
        messages.into_iter().for_each(|message| raw.0.peer.send_message(message));
        raw
    }

    fn seated(rig: &Rig) -> Raw {
        let hello = Hello { pack: Some(pack(DUEL).hash()), ..hello() };
        let mut raw = Raw::saying(rig, vec![hello.encode()]);
        let reply = wait_for("a welcome", || raw.pump().peer.poll_message(1000).unwrap());
        let Ok(Reply::Welcome(welcome)) = handshake::decode(&reply) else { panic!("no welcome") };
        raw.1.received = stream_start(welcome.tick);
        raw
    }

    fn pump(&mut self) -> &mut Dial {
        self.0.receive(Instant::now(), |_| {});
        self.0.flush(Instant::now());
        &mut self.0
    }

    #[track_caller]
    fn ends_as(mut self, expected: CloseCode, words: &str) {
        let ending = wait_for("a close", || self.pump().peer.ending().cloned());
        let is_right = matches!(&ending, Ending::Closed(code, why) if *code == expected && why.contains(words));
        assert!(is_right, "{ending:?}");
    }
}

fn hello() -> Hello {
    let (room, name) = (Some(ROOM.to_owned()), Some("mallory".to_owned()));
    Hello { room, name, nodes: Registry::default().nodes(), ..Hello::default() }
}

/// Whether a client that asks for its old place with these gets it.
pub fn resumes(rig: &Rig, token: Option<String>, secret: [u8; 32]) -> bool {
    let pack = Some(pack(DUEL).hash());
    let hello = Hello { token, secret, pack, resumes: true, ..Hello::default() };
    let mut raw = Raw::saying(rig, vec![hello.encode()]);
    wait_for("an answer", || {
        let peer = &mut raw.pump().peer;
        peer.poll_message(1000).unwrap().map(|_| true).or(peer.ending().map(|_| false))
    })
}

#[track_caller]
fn plays_on(player: &mut Player) {
    let later = player.client.display().view + 30;
    until("play to go on", [player], |[player]| {
        player.is_live() && player.client.display().view > later
    });
}

#[test]
fn another_protocol_or_revision_is_refused_in_words() {
    let rig = Rig::duel();
    for (at, words) in [(4, "speaks protocol version 200"), (8, "has simulation revision 200")] {
        let mut bytes = hello().encode();
        bytes[at] = 200;
        Raw::saying(&rig, vec![bytes]).ends_as(CloseCode::Incompatible, words);
    }
}

#[test]
fn a_malformed_handshake_is_refused() {
    let rig = Rig::duel();
    let fetch = codec::encode(&Request::Fetch);
    let cases = [
        (vec![b"GET / HTTP/1.1".to_vec()], "it is not a hello"),
        (vec![Vec::new()], "it is not a hello"),
        (vec![vec![0; 1 << 20]], "a message is too large"),
        (vec![hello().encode(), vec![9]], "malformed"),
        (vec![hello().encode(), fetch.clone(), fetch], "it asks for the pack twice"),
    ];
    for (messages, words) in cases {
        Raw::saying(&rig, messages).ends_as(CloseCode::Malformed, words);
    }
    assert!(rig.server.rooms().list().is_empty());
}

#[test]
fn a_malformed_packet_costs_only_its_senders_connection() {
    let rig = Rig::duel();
    let mut ann = Player::playing(rig.join("ann"));
    let noise = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut bytes = blake3::Hasher::new().finalize_xof();
    for length in 0..1500 {
        let mut packet = vec![0; length];
        bytes.fill(&mut packet);
        noise.send_to(&packet, rig.server.address()).unwrap();
    }
    let mut mallory = Raw::seated(&rig);
    mallory.0.peer.send_datagram(vec![0xff; 40]);
    mallory.ends_as(CloseCode::Malformed, "malformed packet");
    plays_on(&mut ann);
    assert_eq!(rig.metric("aggro_joins_total"), 2.0);
}

#[test]
fn packets_past_the_rate_are_dropped() {
    let rig = Rig::duel();
    let (mut ann, mut mallory) = (Player::playing(rig.join("ann")), Raw::seated(&rig));
    until("drops", [&mut ann], |_| {
        for _ in 0..50 {
            mallory.0.peer.send_datagram(mallory.1.encode());
            mallory.pump();
        }
        rig.metric("aggro_packets_over_rate_total") > 0.0
    });
    plays_on(&mut ann);
}

#[test]
fn a_client_that_never_acknowledges_is_cut_off_at_the_backlogs_limit() {
    let rig = Rig::with(|config| config.grace_seconds = 600);
    let mut mallory = Raw::seated(&rig);
    // Each new timeline that it starts too late adds a reset to what it is owed.
    let (mut epoch, idle) = (0_u8, mallory.1.clone());
    let late = |epoch| {
        let (epoch, frames) = (Epoch(epoch), vec![Default::default()]);
        Uplink { epoch, frames, ..idle.clone() }.encode()
    };
    wait_for("the cut", || {
        epoch = epoch.wrapping_add(1);
        mallory.0.peer.send_datagram(late(epoch));
        mallory.pump().peer.is_closed().then_some(())
    });
    mallory.ends_as(CloseCode::Interrupted, "fallen too far behind");
}

#[test]
fn under_a_join_flood_a_client_must_prove_its_address() {
    let rig = Rig::with(|config| config.max_handshakes = 16);
    let mut flood = Vec::new();
    wait_for("validation", || {
        flood.extend((0..8).map(|_| Raw::knock(&rig)));
        flood.truncate(64);
        (rig.metric(r#"aggro_first_packets_turned_away_total{reason="validation"}"#) >= 40.0)
            .then_some(())
    });
    assert!(rig.metric("aggro_handshakes") <= 8.0);
    Player::playing(rig.join("ann"));
}

#[test]
fn one_address_cannot_take_every_handshake() {
    let rig = Rig::with(|config| config.max_handshakes = 16);
    let mut idlers: Vec<_> = (0..32).map(|_| Raw::knock(&rig)).collect();
    wait_for("the rest to be kept waiting", || {
        idlers.iter_mut().for_each(|idler| _ = idler.pump());
        let waiting = rig.metric(r#"aggro_first_packets_turned_away_total{reason="busy"}"#);
        (waiting >= 40.0).then_some(())
    });
    assert!(rig.metric("aggro_handshakes") <= 12.0);
}

#[test]
fn one_address_has_a_limit_and_gets_its_places_back() {
    let rig = Rig::with(|config| config.max_connections_per_address = 1);
    let ann = Player::playing(rig.join("ann"));
    refused(rig.join("bob"), ErrorKind::Full, "no more connections from this address");
    drop(ann);
    wait_for("the connection to go", || (rig.metric("aggro_connections") == 0.0).then_some(()));
    Player::playing(rig.join("bob"));
}

#[test]
fn a_client_that_never_says_hello_is_not_kept() {
    let rig = Rig::duel();
    Raw::knock(&rig).ends_as(CloseCode::Interrupted, "joining took too long");
}

#[test]
fn a_panic_in_one_room_ends_that_room_alone() {
    let (rig, registry) = with_clown();
    let [mut ann, mut bob] = [ROOM, "circus"].map(|room| {
        let mut join = rig.join("player");
        (join.room, join.registry) = (Some(room.to_owned()), registry.clone());
        Player::playing(join)
    });
    let spawn = r#"{"type": "spawn", "kind": "clown", "at": [80, 0, 80]}"#;
    assert_eq!(rig.http("POST", "/v1/rooms/circus/commands", spawn).0, 200);
    let error = bob.end();
    assert!(
        error.kind() == ErrorKind::Gone && error.to_string().contains("internal error"),
        "{error}"
    );
    plays_on(&mut ann);
    assert_eq!(rig.server.rooms().list().len(), 1);
    assert_eq!(
        (rig.metric("aggro_room_panics_total"), rig.http("GET", "/healthz", "").0),
        (1.0, 200)
    );
}
