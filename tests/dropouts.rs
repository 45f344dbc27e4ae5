//! The fight goes on when someone's connection does not.

use aggro::display::Figure;
use aggro::event::{Closure, Event};
use aggro::input::Controls;
use aggro::{ErrorKind, State};
use aggro_transport::relay::{Impairment, Relay};

use crate::process::{Process, bots};
use crate::rig::{LOSSY, Player, ROOM, Rig, until, wait_for};

const DEAD: Impairment = Impairment { loss: 1.0, ..LOSSY };

/// Real `aggro-bots`, named bot-0 and so on, once they are all in play.
fn real_bots(rig: &Rig, relay: &Relay, count: usize) -> Process {
    let (server, last) = (relay.address(), format!("bot-{}", count - 1));
    let words = format!(
        "run --server {server} --cert cert.pem --room {ROOM} --players {count} --seconds 120"
    );
    let process = Process::start(bots(rig.dir.path(), &words));
    wait_for("the room", || rig.server.rooms().view(ROOM).ok());
    wait_for("the bots", || (rig.is_present("bot-0") && rig.is_present(&last)).then_some(()));
    process
}

fn master(rig: &Rig) -> (Relay, Player) {
    let (relay, join) = rig.relayed("ann");
    let mut ann = Player::playing(join);
    until("a grant", [&mut ann], |[ann]| ann.client.stats().handoffs > 0 && rig.is_master("ann"));
    (relay, ann)
}

fn is_taken_over(rig: &Rig, name: &str) -> bool {
    !rig.is_present(name) && rig.ogre().master.is_none()
}

#[track_caller]
fn recovers(rig: &Rig, ann: &mut Player) {
    until("the enemy to come back", [ann], |[ann]| ann.is_live() && rig.is_master("ann"));
    assert_eq!((rig.events("joined").len(), rig.events("left").len()), (1, 0));
    assert_eq!(ann.client.stats().desyncs, 0);
}

fn ogre(player: &Player) -> Option<Figure> {
    player.client.latest().enemies.first().copied()
}

#[test]
fn a_killed_masters_swing_is_finished_by_the_server() {
    let rig = Rig::duel();
    let (relay, join) = rig.relayed("watcher");
    let process = real_bots(&rig, &relay, 1);
    let mut watcher = Player::new(join);
    watcher.controls = Some(Controls::new([0.0, -0.5], None, None));
    until("a swing to begin on the bot's timeline", [&mut watcher], |[watcher]| {
        let swing = ogre(watcher).and_then(|ogre| ogre.master.and(ogre.animation));
        watcher.is_live()
            && rig.is_master("bot-0")
            && swing.is_some_and(|swing| swing.frame < 100.0)
    });
    let start = ogre(&watcher).unwrap().animation.unwrap().start;
    drop(process);
    until("the same swing to land on the server's", [&mut watcher], |[watcher]| {
        let Some(ogre) = ogre(watcher) else { return false };
        let swing = ogre.animation.expect("the swing was dropped");
        assert_eq!(swing.start, start);
        ogre.master.is_none() && swing.frame > 200.0
    });
    assert!(!rig.is_present("bot-0"));
    until("the enemy to turn on who is left", [&mut watcher], |_| rig.is_master("watcher"));
}

#[cfg(unix)]
#[test]
fn a_frozen_master_is_taken_over_and_returns_when_it_thaws() {
    let rig = Rig::duel();
    let (relay, _) = rig.relayed("");
    let mut process = real_bots(&rig, &relay, 1);
    wait_for("a grant", || rig.is_master("bot-0").then_some(()));
    process.signal("STOP");
    wait_for("the takeover", || is_taken_over(&rig, "bot-0").then_some(()));
    process.signal("CONT");
    wait_for("the enemy to come back", || rig.is_master("bot-0").then_some(()));
    process.signal("INT");
    let summary = process.finish().succeeds();
    assert!(summary.contains(" 0 desyncs") && !summary.contains(" 0 resets"), "{summary}");
}

#[test]
fn a_blackhole_in_either_direction_is_a_stall_and_heals() {
    let rig = Rig::duel();
    let (relay, mut ann) = master(&rig);
    for (to_server, to_client) in [(DEAD, LOSSY), (LOSSY, DEAD)] {
        relay.set(to_server, to_client);
        until("the takeover", [&mut ann], |_| is_taken_over(&rig, "ann"));
        relay.set(LOSSY, LOSSY);
        recovers(&rig, &mut ann);
    }
}

#[test]
fn a_client_that_stays_connected_and_makes_no_frames_loses_its_enemies_and_then_its_place() {
    let rig = Rig::with(|config| config.grace_seconds = 3);
    let (_relay, mut ann) = master(&rig);
    ann.controls = None;
    until("the takeover", [&mut ann], |_| is_taken_over(&rig, "ann"));
    assert_eq!(ann.client.state(), State::Playing);
    ann.controls = Some(Controls::default());
    recovers(&rig, &mut ann);
    ann.controls = None;
    assert_eq!(ann.end().kind(), ErrorKind::Gone);
    wait_for("the room to end", || rig.server.rooms().list().is_empty().then_some(()));
}

#[test]
fn a_room_outlives_every_player_dropping_at_once() {
    let rig = Rig::duel();
    let (relay, _) = rig.relayed("");
    let process = real_bots(&rig, &relay, 3);
    wait_for("a blow", || (rig.ogre().health < 30_000).then_some(()));
    drop(process);
    wait_for("everyone to be absent", || {
        rig.view().players.iter().all(|one| !one.present).then_some(())
    });
    let (before, ogre) = (rig.view().summary, rig.ogre());
    assert_eq!(ogre.master, None);

    let _process = real_bots(&rig, &relay, 3);
    wait_for("a grant", || rig.ogre().master);
    assert_eq!(rig.view().summary.instance, before.instance);
    assert!(rig.ogre().id == ogre.id && rig.ogre().health <= ogre.health);
    assert_eq!((rig.events("joined").len(), rig.view().players.len()), (3, 3));
}

#[test]
fn a_player_reconnects_from_a_new_address_with_their_state() {
    let rig = Rig::duel();
    let (relay, mut ann) = master(&rig);
    let wound = r#"{"type": "damage", "player": "ann", "amount": 40}"#;
    assert_eq!(rig.http("POST", "/v1/rooms/arena/commands", wound).0, 200);
    let wounds = |ann: &Player| {
        ann.client.display().me.as_ref().map(|me| me.figure.max_health - me.figure.health)
    };
    until("the wound", [&mut ann], |[ann]| wounds(ann) >= Some(40));
    let id = ann.client.player();

    // The old connection's goodbye is lost, so the server still holds it when the new one comes.
    relay.set(DEAD, DEAD);
    ann.client.reconnect();
    until("the takeover", [&mut ann], |_| is_taken_over(&rig, "ann"));
    assert_eq!(ann.client.state(), State::Reconnecting);
    relay.set(LOSSY, LOSSY);
    recovers(&rig, &mut ann);
    assert!(ann.client.player() == id && wounds(&ann) >= Some(40));
    assert!(ann.events.contains(&Event::Reset(Closure::Disconnected)));
    assert_eq!(rig.metric("aggro_joins_total"), 2.0);
}

#[test]
fn a_connection_that_times_out_is_made_again_without_the_game() {
    let rig = Rig::duel();
    let (relay, mut ann) = master(&rig);
    relay.set(DEAD, DEAD);
    until("the timeout", [&mut ann], |[ann]| ann.client.state() == State::Reconnecting);
    relay.set(LOSSY, LOSSY);
    recovers(&rig, &mut ann);
}

#[test]
fn a_connection_follows_its_client_to_a_new_port() {
    let rig = Rig::duel();
    let (relay, mut ann) = master(&rig);
    relay.rebind();
    let later = ann.client.display().view + 90;
    until("snapshots on the new path", [&mut ann], |[ann]| ann.client.display().view > later);
    recovers(&rig, &mut ann);
    assert_eq!(rig.metric("aggro_joins_total"), 1.0);
}
