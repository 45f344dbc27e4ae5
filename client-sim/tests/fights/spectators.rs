//! Spectators see the fight, and nothing in the fight sees them.

use aggro_client::event::Event;
use aggro_client::message::{Recipient, SendError};
use aggro_client::units::point;
use aggro_client_sim::{Conditions, Fight};
use aggro_protocol::control::CloseReason;
use aggro_protocol::mail::{Channel, Delivered, Payload, Posted};
use aggro_protocol::uplink::Focus;
use aggro_room::{Entry, JoinError, Progress, Settings};
use aggro_sim::id::{BodyId, EnemyId};
use aggro_sim::math::Len;
use aggro_sim::tick::Tick;

use crate::backend::*;
use crate::duel::*;

const S: usize = 2;
const LOSSY: Conditions = Conditions {
    delay: std::time::Duration::from_millis(75),
    jitter: std::time::Duration::from_millis(10),
    loss: 0.05,
    burst: 0.0,
    duplication: 0.0,
    bytes_per_second: None,
    cut: false,
};

const RANGE_PACK: &str = r#"
    zone embers radius=3 lasts="20s" every=600 damage=1
    zone snare radius=1 lasts="20s" once=yes damage=7
    projectile dart speed=8 damage=2
    motion burn 20 { place 2 embers }
    motion lay 20 { place 2 snare }
    motion throw 20 { shoot 2 dart }
    motion fire 20 { ray 2 damage=3 }
    class hunter { move strike fire; move throw throw; move burn burn; move trap lay }
    enemy ogre health=1000 { sensors hearing=50; targeting nearest margin=1000 }
    level yard size=40
    encounter range { entrance 0 0; entrance 6 0; spawn ogre at="0 8" }"#;

#[test]
fn a_spectator_sees_every_body_where_it_was_and_hears_of_every_hit() {
    let mut duel = Duel::new(OGRE_PACK, [100, 60]);
    let before = duel.feed("hit").len();
    duel.fight.spectate("s", LOSSY).unwrap();
    duel.fight.run(45);
    duel.walk(B, [0.3, 0.0]);
    let (mut truth, mut swings) = (Vec::new(), 0);
    for tick in 0..400 {
        duel.fight.step();
        truth.push((duel.fight.room.now(), point(duel.player(B).position())));
        let display = duel.fight.clients[S].session.latest();
        assert!(display.live && display.me.is_none());
        assert_eq!((display.players.len(), display.enemies.len()), (2, 1));
        assert!(duel.fight.room.now().since(display.view) < 24);
        swings += u32::from(display.enemies[0].animation.is_some());
        if tick > 30 {
            let walker = display.players[B];
            let (_, at) = truth.iter().find(|(tick, _)| *tick == walker.tick).unwrap();
            assert!((walker.position[0] - at[0]).abs() < 0.1, "{walker:?} for {at:?}");
            assert!(walker.velocity[0] > 0.5, "{walker:?}");
        }
    }
    duel.until_frame(90);
    let hits = confirmed(&duel.fight, S).filter(|it| it.damage > 0).count();
    assert!(swings > 200 && hits >= 3);
    assert_eq!(hits, duel.feed("hit").len() - before);
    assert_eq!(duel.fight.heard(S, &Event::Joined(id(B), "b".to_owned())), 1);
    assert_eq!(duel.fight.heard(S, &Event::Started), 1);
}

#[test]
fn a_spectator_sees_shots_and_rays() {
    let mut duel = Duel::new(RANGE_PACK, [100, 60]);
    duel.fight.spectate("s", LOSSY).unwrap();
    duel.fight.run(30);
    duel.act(B, "strike");
    let fired = duel.fight.clients[S].events.iter().filter(|it| matches!(it, Event::Fired(_)));
    assert_eq!(fired.count(), 1);
    duel.press(A, "throw");
    duel.until(|fight| fight.clients[S].session.latest().shots.len() == 1);
    assert!(duel.until(|fight| fight.clients[S].session.latest().shots.is_empty()) < 70);
    duel.fight.run(20);
    assert_eq!(confirmed(&duel.fight, S).map(|it| it.damage).collect::<Vec<_>>(), [3, 2]);
}

#[test]
fn a_spectator_sees_each_zone_while_it_lies_there_whenever_they_came() {
    let mut duel = Duel::new(RANGE_PACK, [100, 60]);
    let zones = |duel: &mut Duel| {
        duel.fight.run(60);
        duel.fight.clients[S].session.latest().zones.len()
    };
    duel.act(A, "burn");
    duel.fight.spectate("s", LOSSY).unwrap();
    assert_eq!(zones(&mut duel), 1);
    duel.press(B, "trap");
    assert_eq!(zones(&mut duel), 2);
    duel.fight.reconnect(S).unwrap();
    assert_eq!(zones(&mut duel), 2);
    duel.fight.send(r#"{"type": "teleport", "enemy": 0, "to": [6, 0, 0]}"#);
    assert_eq!(zones(&mut duel), 1);
    duel.fight.send(r#"{"type": "reset"}"#);
    assert_eq!(zones(&mut duel), 0);
}

#[test]
fn a_fight_is_the_same_at_every_tick_with_spectators_as_without() {
    let [mut alone, mut watched] = [(); 2].map(|()| brawl("skirmish", 2, LOSSY));
    for tick in 0..900 {
        match tick {
            0 | 100 => _ = watched.spectate(&format!("bot-{}", tick / 100), LOSSY).unwrap(),
            300 => watched.clients[S].cut(true),
            500 => watched.leave(S + 1),
            _ => {}
        }
        [&mut alone, &mut watched].into_iter().for_each(Fight::step);
        let (alone, watched) = (alone.room.status(), watched.room.status());
        assert_eq!((alone.players, alone.enemies), (watched.players, watched.enemies));
    }
    assert!(watched.room.counters().handoffs > 0 && watched.report().attacks > 0);
    assert!(watched.clients[S].session.timeline().is_none());
}

#[test]
fn a_spectator_starts_no_fight_toughens_no_enemy_and_puts_off_no_wipe() {
    let mut fight = hall("encounter e { spawn king; per-player health=100; start players=2 }");
    fight.spectate("s", LOSSY).unwrap();
    fight.run(60);
    assert!(fight.room.is_empty() && fight.clients[0].session.latest().enemies.len() == 1);
    fight.seat("a");
    assert_eq!((fight.room.progress(), fight.living()[0].1), (Progress::Waiting, 100));
    fight.seat("b");
    assert_eq!((fight.story("started"), fight.living()[0].1), ("started".to_owned(), 200));
    for name in ["a", "b"] {
        fight.send(&format!(r#"{{"type": "damage", "player": "{name}", "amount": 999}}"#));
    }
    fight.run(60);
    assert_eq!((fight.room.progress(), fight.heard(0, &Event::Wiped)), (Progress::Wiped, 1));
    assert!(fight.try_send(r#"{"type": "heal", "player": "s", "amount": 1}"#).is_err());
}

#[test]
fn a_spectator_is_shown_the_enemies_around_their_focus() {
    let kdl = format!(
        "{HALL}\nencounter e {{ entrance porch; spawn rat at=inside; spawn king at=throne }}"
    );
    let settings = Settings { interest: Len::metres(10), ..Settings::default() };
    let mut fight = Fight::new(stage(&kdl), settings);
    fight.seat("a");
    let watcher = fight.spectate("s", LOSSY).unwrap();
    let king = BodyId::Enemy(EnemyId(1));
    for (focus, enemies) in [
        (Focus::Party, vec![]),
        (Focus::Body(king), vec![king]),
        (Focus::Place([0, -3]), vec![BodyId::Enemy(EnemyId(0))]),
        (Focus::Place([i16::MAX, i16::MIN]), vec![]),
    ] {
        fight.clients[watcher].session.watch(focus);
        fight.run(90);
        let display = fight.clients[watcher].session.latest();
        assert_eq!(display.enemies.iter().map(|it| it.id).collect::<Vec<_>>(), enemies);
        assert_eq!(display.players.len(), 1);
    }
}

#[test]
fn spectators_have_a_limit_of_their_own_and_keep_their_place_for_the_grace_period() {
    let settings =
        Settings { max_spectators: 2, max_players: 1, grace_ticks: 120, ..Settings::default() };
    let mut fight = Fight::new(stage(OGRE_PACK), settings);
    ["s", "t"].into_iter().for_each(|name| _ = fight.spectate(name, LOSSY).unwrap());
    fight.seat("a");
    let full = fight.spectate("u", LOSSY).unwrap_err();
    assert_eq!(full.to_string(), "the room is full: it takes 2 spectators");
    let impostor = Entry { name: "s".to_owned(), identity: [1; 32], ..Entry::default() };
    assert_eq!(fight.room.spectate(&impostor).err(), Some(JoinError::NameTaken("s".to_owned())));

    [0, 1].into_iter().for_each(|client| fight.disconnect(client));
    fight.run(60);
    assert!(fight.spectate("u", LOSSY).is_err());
    fight.reconnect(0).unwrap();
    fight.run(90);
    assert!(fight.clients[0].session.latest().live);
    assert_eq!(fight.spectate("new\nline", LOSSY), Err(JoinError::BadName));
    fight.spectate("u", LOSSY).unwrap();
    fight.send(r#"{"type": "kick", "spectator": "s", "reason": "enough"}"#);
    fight.run(2);
    assert_eq!(fight.clients[0].close_reason, Some(CloseReason::Kicked("enough".to_owned())));
    let left = fight.events("spectator_left");
    let left: Vec<_> = left.iter().flat_map(|it| [&it["spectator"], &it["reason"]]).collect();
    assert_eq!(left, ["t", "timed_out", "s", "kicked"]);

    let none = Settings { max_spectators: 0, ..Settings::default() };
    let refusal = Fight::new(stage(OGRE_PACK), none).spectate("s", LOSSY);
    assert_eq!(refusal, Err(JoinError::NoSpectators));
}

#[test]
fn a_spectator_can_write_only_to_the_backend_and_can_send_no_frames() {
    let mut duel = Duel::new(OGRE_PACK, [100, 60]);
    let fight = &mut duel.fight;
    fight.spectate("s", LOSSY).unwrap();
    let refusal = fight.clients[S].send_message(Recipient::Everyone, b"behind you");
    assert_eq!(refusal, Err(SendError::Spectator));
    let mut modified = Channel::<_, Delivered>::default();
    let data = Payload(b"behind you"[..].into());
    modified.send(Posted { id: 1, to: Recipient::Everyone, data });
    let mut frames = Vec::new();
    fight.clients[A].up.conditions.delay *= 2;
    fight.run(4);
    frames.extend(std::iter::from_fn(|| fight.clients[A].up.receive(std::time::Duration::MAX)));
    for bytes in [modified.transmit(0, Tick(0)).unwrap(), frames.pop().unwrap()] {
        fight.room.handle_datagram(fight.clients[S].link.unwrap(), &bytes);
        fight.run(2);
        let reason = fight.clients[S].close_reason.take();
        assert!(matches!(reason, Some(CloseReason::Malformed(_))), "{reason:?}");
        fight.reconnect(S).unwrap();
    }
    fight.clients[S].send_message(Recipient::Backend, b"bravo").unwrap();
    fight.run(60);
    let [message] = &fight.events("message")[..] else { panic!() };
    assert_eq!([&message["spectator"], &message["text"]], ["s", "bravo"]);
    assert!(fight.clients[A].mail.is_empty());
}
