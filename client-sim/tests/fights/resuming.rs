//! A room that goes on from a save harms and blames no one for the gap.

use aggro_client::event::Outcome;
use aggro_client::message::Recipient;
use aggro_client_sim::{Conditions, Fight, Hosting};
use aggro_room::record::{Recording, Replay};
use aggro_room::{Image, Resume, Room, Settings};
use aggro_sim::id::BodyId;

use crate::backend::Backend;
use crate::duel::*;

/// The server dies, and half a second later another goes on from `image`.
pub fn crash(fight: &mut Fight, image: &Image, id: u64) {
    let events = fight.room.feed().kept().cloned().collect();
    fight.kill();
    fight.run(30);
    fight.resume(image, Resume { id, events, ..Resume::default() }).unwrap();
}

pub fn bring_back(fight: &mut Fight) {
    (0..fight.clients.len()).for_each(|client| fight.reconnect(client).unwrap());
}

#[test]
fn a_room_resumed_mid_swing_goes_on_with_that_swing_and_harms_no_one_with_it() {
    // At the first frame the swing has yet to be committed, and at the others it has been.
    for frame in [2, 12, 30] {
        let mut duel = Duel::new(OGRE_PACK, [20, 20]);
        duel.until_frame(frame);
        let (image, swing) = (duel.fight.room.image(), ogre(&duel.fight).body.playing);
        let health = |duel: &Duel| [A, B].map(|player| duel.player(player).body.health);
        let saved = health(&duel);
        duel.until_frame(60);
        assert_eq!(health(&duel), saved.map(|health| health - 1), "the swing should reach both");

        crash(&mut duel.fight, &image, 1);
        bring_back(&mut duel.fight);
        duel.until_frame(39);
        assert_eq!(ogre(&duel.fight).body.playing, swing);
        duel.until_frame(90);
        assert_eq!(health(&duel), saved, "frame {frame}");

        duel.until_frame(60);
        assert_eq!(health(&duel), saved.map(|health| health - 1), "the next swing is a real one");
        let report = duel.fight.report();
        assert_eq!((report.unfair_hits, report.cheats_caught), (0, Some(0)), "{report}");
    }
}

#[test]
fn a_resumed_room_stands_still_until_a_player_is_back_or_the_grace_is_over() {
    let mut duel = Duel::empty(OGRE_PACK, Settings { grace_ticks: 120, ..Settings::default() });
    duel.join("a", 40);
    duel.until_frame(20);
    let image = duel.fight.room.image();
    crash(&mut duel.fight, &image, 1);
    duel.fight.run(120);
    assert_eq!((duel.fight.room.now(), duel.fight.room.is_empty()), (image.tick(), false));
    duel.fight.step();
    assert_eq!((duel.fight.hosting(), duel.fight.room.is_empty()), (Hosting::Running, true));
}

#[test]
fn an_enemy_keeps_its_target_and_its_threat_for_a_player_who_is_the_last_back() {
    let kdl = OGRE_PACK.replace("brain brute }", "targeting threat; brain brute }");
    let mut duel = Duel::new(&kdl, [40, 40]);
    let target = |fight: &Fight| ogre(fight).focus.target;
    (0..4).for_each(|_| duel.act(B, "strike"));
    duel.until(|fight| is_granted(fight, B));
    let image = duel.fight.room.image();
    crash(&mut duel.fight, &image, 1);
    duel.fight.reconnect(A).unwrap();
    for tick in 0..420 {
        if tick == 120 {
            duel.fight.reconnect(B).unwrap();
        }
        duel.fight.step();
        assert_eq!(target(&duel.fight), Some(BodyId::Player(id(B))), "tick {tick}");
    }
    assert!(is_granted(&duel.fight, B));
}

#[test]
fn crash_after_crash_in_mid_swing_is_no_stall_of_a_players() {
    let mut duel = Duel::new(OGRE_PACK, [150, 150]);
    for id in 1..=6 {
        duel.until(|fight| is_granted(fight, A));
        duel.until_frame(30);
        let image = duel.fight.room.image();
        assert_eq!(duel.fight.room.counters().absent_verdicts, 0);
        crash(&mut duel.fight, &image, id);
        bring_back(&mut duel.fight);
    }
    duel.fight.run(300);
    assert_eq!(duel.feed("resumed").len(), 6);
    assert_eq!((duel.feed("unstable"), duel.feed("cheat")), (vec![], vec![]));
    assert!(duel.count(A, Outcome::Hit) > 0 && duel.fight.report().absent_hits == 0);
}

/// Bots on lossy links, with a spectator, and letters on their way in both directions.
pub fn busy() -> Fight {
    let link = Conditions { loss: 0.1, ..Conditions::rtt(150) };
    let mut fight = brawl("skirmish", 3, link);
    fight.spectate("s", link).unwrap();
    for tick in 0..300 {
        if tick % 4 == 0 {
            fight.clients[A].send_message(Recipient::Everyone, b"hi").unwrap();
        }
        fight.step();
    }
    fight.send(r#"{"type": "damage", "enemy": 0, "amount": 1}"#);
    fight
}

#[test]
fn a_resumed_rooms_recording_replays_to_the_same_checksums() {
    // A recording holds the image's bytes, whether or not the room itself came through them.
    for is_through_bytes in [true, false] {
        let mut fight = busy();
        let (image, resume) =
            (fight.room.image(), || Resume { id: 9, record: true, ..Resume::default() });
        fight.resume(&image, resume()).unwrap();
        if !is_through_bytes {
            fight.room = Room::resume(fight.room.stage().clone(), image, resume()).unwrap();
        }
        bring_back(&mut fight);
        let mut file = Vec::new();
        for _ in 0..300 {
            fight.step();
            file.extend(fight.room.poll_chunk().iter().flat_map(|chunk| chunk.encode()));
        }
        fight.room.end_recording();
        file.extend(std::iter::from_fn(|| fight.room.poll_chunk()).flat_map(|it| it.encode()));

        let recording = Recording::open(&file[..]).unwrap();
        let mut replay = Replay::new(recording, &Default::default()).unwrap();
        let ticks = std::iter::from_fn(|| replay.step().unwrap().then_some(())).count();
        assert!(ticks >= 300 && fight.room.counters().handoffs > 0);
        assert_eq!(replay.room().state_hash(), fight.room.state_hash());
        assert_eq!(replay.room().counters(), fight.room.counters());
    }
}
