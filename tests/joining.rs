//! Getting into a room, and being told why not.

use std::fs;
use std::net::UdpSocket;
use std::time::Duration;

use aggro::node::{Action, Actor, Args, Spec, Status};
use aggro::{Client, ErrorKind, Join, Registry};

use crate::rig::{DUEL, Player, Rig, pack, refused, until, wait_for};

/// A game's own node, with a bug in it.
pub struct Trip;

impl Action for Trip {
    const SPEC: Spec = Spec::new("trip", 3, "Panics.");
    type State = ();

    fn new(_: &Args) -> Trip {
        Trip
    }

    fn enter(&self, _: &mut Actor) {
        panic!("a planted fault");
    }

    fn tick(&self, (): &mut (), _: &mut Actor) -> Status {
        Status::Done
    }
}

/// A server whose pack has a `clown` that runs [`Trip`].
pub fn with_clown() -> (Rig, Registry) {
    let registry = Registry::default().action::<Trip>();
    let text = format!("{DUEL}\nbrain clown {{ trip }}\nenemy clown health=1 {{ brain clown }}");
    let pack = aggro_pack::from_kdl(&text, &registry).unwrap_or_else(|faults| panic!("{faults}"));
    (Rig::start(pack, &registry, |config| config.threads = 1), registry)
}

fn changed(mut join: Join, change: impl FnOnce(&mut Join)) -> Join {
    change(&mut join);
    join
}

#[test]
fn a_join_creates_its_room_and_the_last_to_leave_ends_it() {
    let rig = Rig::duel();
    let by_name =
        |join: &mut Join| join.server = format!("localhost:{}", rig.server.address().port());
    let [mut ann, mut bob] = [rig.join("ann"), changed(rig.join("bob"), by_name)].map(Player::new);
    until("each to see the other", [&mut ann, &mut bob], |both| {
        both.iter().all(|one| one.is_live() && one.client.display().players.len() == 1)
    });
    assert_eq!(ann.client.kind_name(&ann.client.display().enemies[0]), Some("ogre"));
    drop((ann, bob));
    wait_for("the room to end", || rig.server.rooms().list().is_empty().then_some(()));
    let reasons: Vec<_> = rig.events("left").iter().map(|event| event["reason"].clone()).collect();
    assert_eq!(reasons, ["quit", "quit"]);
    wait_for("the connections to go", || (rig.metric("aggro_connections") == 0.0).then_some(()));
}

#[test]
fn a_wrong_address_is_named() {
    for address in ["localhost", ":4433", "127.0.0.1:0", "127.0.0.1:port"] {
        let error = Client::connect(Join::new(address)).err().unwrap();
        assert!(error.to_string().contains("is not HOST:PORT"), "{error}");
    }
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut join = Join::new(silent.local_addr().unwrap());
    join.connect_for = Duration::from_secs(1);
    let words = format!("no answer from {}", join.server);
    refused(join, ErrorKind::Unreachable, &words);
}

#[test]
fn only_the_trusted_certificate_is_accepted() {
    let (rig, other) = (Rig::duel(), Rig::duel());
    for certificate in [None, Some(other.server.certificate())] {
        let join = changed(rig.join("ann"), |join| join.certificate = certificate);
        refused(join, ErrorKind::Certificate, "is not trusted");
    }
    let junk = changed(rig.join("ann"), |join| join.certificate = Some("hello".into()));
    assert_eq!(Client::connect(junk).err().unwrap().kind(), ErrorKind::Certificate);
    assert_eq!(rig.metric("aggro_joins_total"), 0.0);
}

#[test]
fn an_operators_certificate_is_checked_against_its_authority_and_name_and_reloaded() {
    let mut authority = rcgen::CertificateParams::default();
    authority.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    authority.distinguished_name.push(rcgen::DnType::CommonName, "Studio");
    let authority =
        rcgen::CertifiedIssuer::self_signed(authority, rcgen::KeyPair::generate().unwrap())
            .unwrap();
    let issue = |name: &str| {
        let (key, params) =
            (rcgen::KeyPair::generate().unwrap(), rcgen::CertificateParams::new([name.into()]));
        params.unwrap().signed_by(&key, &authority).unwrap().pem() + &key.serialize_pem()
    };
    let rig = Rig::with(|config| {
        let both = config.state_dir.join("both.pem");
        fs::write(&both, issue("127.0.0.1")).unwrap();
        (config.cert, config.key) = (Some(both.clone()), Some(both));
    });
    let trusting = |name| changed(rig.join(name), |join| join.certificate = Some(authority.pem()));
    let (mut ann, first) = (Player::playing(trusting("ann")), rig.server.certificate());
    assert!(!first.contains("PRIVATE"));

    fs::write(rig.dir.path().join("both.pem"), issue("elsewhere.example")).unwrap();
    until("the reload", [&mut ann], |_| rig.server.certificate() != first);
    refused(trusting("bob"), ErrorKind::Certificate, "not valid for name");
    until("the old connection to play on", [&mut ann], |[ann]| ann.is_live());
    Player::playing(rig.join("bob"));
}

#[test]
fn a_full_room_and_a_full_server_say_so() {
    let rig = Rig::with(|config| {
        (config.max_room_players, config.max_players, config.max_rooms) = (1, 2, 2)
    });
    let elsewhere = |room: &str| changed(rig.join("bob"), |join| join.room = Some(room.into()));
    let _ann = Player::playing(rig.join("ann"));
    refused(rig.join("bob"), ErrorKind::Full, "the room is full: it takes 1 players");
    let _bob = Player::playing(elsewhere("second"));
    refused(elsewhere("third"), ErrorKind::Full, "it takes 2 rooms");
    refused(rig.join("cat"), ErrorKind::Full, "the server is full: it takes 2 players");
}

#[test]
fn a_wrong_name_is_refused_and_disturbs_no_one() {
    let rig = Rig::duel();
    let mut ann = Player::playing(rig.join("ann"));
    type Change = fn(&mut Join);
    let cases: [(Change, &str); 6] = [
        (|join| join.name = Some("ann".into()), "belongs to another player"),
        (|join| join.name = Some("b\nb".into()), "a player's name has"),
        (|join| join.room = Some("../etc".into()), "a room's name has"),
        (|join| join.class = Some("bard".into()), "no class \"bard\"; it has knight"),
        (|join| join.encounter = Some("empty".into()), "is playing \"duel\", not \"empty\""),
        (|join| (join.room, join.encounter) = (None, Some("x".into())), "it has duel, empty"),
    ];
    for (change, words) in cases {
        refused(changed(rig.join("bob"), change), ErrorKind::BadRequest, words);
    }
    until("play to go on", [&mut ann], |[ann]| ann.is_live());
    assert_eq!((rig.server.rooms().list().len(), rig.metric("aggro_joins_total")), (1, 1.0));
}

#[test]
fn the_same_secret_takes_the_players_place() {
    let rig = Rig::duel();
    let join = rig.join("ann");
    let (mut old, new) = (Player::playing(join.clone()), Player::playing(join));
    assert_eq!(old.end().kind(), ErrorKind::Replaced);
    assert_eq!(old.client.player(), new.client.player());
}

#[test]
fn a_client_that_lacks_a_node_is_refused_by_its_name() {
    let (rig, registry) = with_clown();
    refused(rig.join("ann"), ErrorKind::Incompatible, "`trip` at revision 3");
    Player::playing(changed(rig.join("ann"), |join| join.registry = registry));
}

#[test]
fn a_pack_is_downloaded_compressed_once_and_again_if_its_copy_is_damaged() {
    let motion = |at: u32| format!("\nmotion filler-{} 10", blake3::hash(&at.to_le_bytes()));
    let filler: String = (0..3000).map(motion).collect();
    let large = pack(&format!("{DUEL}{filler}"));
    let size = aggro_transport::download::compress(large.bytes()).unwrap().len() as f64;
    assert!(2.0 * size < large.bytes().len() as f64, "a whole pack would count as two downloads");
    let rig = Rig::start(large, &Registry::default(), |_| {});
    let cache = rig.dir.path().join("cache");
    let downloads = || {
        let (_relay, join) = rig.relayed(&format!("ann{}", rig.metric("aggro_joins_total")));
        Player::playing(changed(join, |join| join.cache_dir = Some(cache.clone())));
        (rig.metric("aggro_sent_bytes_total") / size) as u32
    };
    assert_eq!([downloads(), downloads()], [1, 1]);
    let copy = cache.read_dir().unwrap().next().unwrap().unwrap().path();
    fs::write(copy, pack(DUEL).bytes()).unwrap();
    assert_eq!(downloads(), 2);
}
