//! When the server itself stops for a while, no player is blamed.

use std::time::Duration;

use aggro_client::Waiting;
use aggro_client_sim::{Conditions, Fight};
use aggro_room::feed::Happening;

use crate::duel::*;

fn pause(fight: &mut Fight, ticks: u32) {
    fight.frozen = true;
    fight.run(ticks);
    fight.frozen = false;
}

#[track_caller]
fn assert_blameless(fight: &Fight, case: &str) {
    let (report, counters) = (fight.report(), fight.room.counters());
    let blame = (report.resets, counters.unstable, counters.absent_verdicts, counters.offences);
    assert_eq!((blame, report.unfair_hits), ((0, 0, 0, 0), 0), "{case}: {counters:?}");
    assert!(fight.clients.iter().all(|client| client.session.latest().live), "{case}");
}

#[test]
fn a_pause_of_any_length_resets_no_one() {
    for (encounter, round_trip) in [("skirmish", 20), ("horde", 150), ("skirmish", 1000)] {
        for ticks in [10, 30, 44, 60, 300] {
            let jitter = Duration::from_millis(5);
            let mut fight =
                brawl(encounter, 3, Conditions { jitter, ..Conditions::rtt(round_trip) });
            fight.run(400);
            for _ in 0..6 {
                pause(&mut fight, ticks);
                fight.run(150);
            }
            assert_blameless(&fight, &format!("{encounter}, {round_trip} ms, {ticks} ticks"));
        }
    }
}

#[test]
fn a_pause_that_loses_every_datagram_resets_no_one() {
    let mut fight = brawl("skirmish", 4, Conditions::rtt(80));
    fight.run(400);
    for _ in 0..6 {
        pause(&mut fight, 30);
        fight.clients.iter_mut().for_each(|client| client.up.clear());
        fight.run(90);
    }
    assert_blameless(&fight, "lost");
}

#[test]
fn a_long_pause_tells_the_game_that_it_waits_for_the_server() {
    let mut fight = brawl("skirmish", 1, Conditions::rtt(80));
    fight.run(120);
    pause(&mut fight, 120);
    assert_eq!(fight.clients[A].session.waiting(), Some(Waiting::Server));
    fight.run(90);
    assert_eq!(fight.clients[A].session.waiting(), None);
}

#[test]
fn a_player_who_vanishes_in_a_pause_is_still_taken_over() {
    let mut duel = Duel::new(OGRE_PACK, [100, 100]);
    duel.fight.clients[A].cut(true);
    // The server is late again and again, which must not put the stall off for ever.
    for _ in 0..6 {
        pause(&mut duel.fight, 10);
        duel.fight.run(2);
    }
    assert_ne!(master(&duel.fight), Some(id(A)));
    let mut events = duel.fight.room.feed().kept();
    assert!(!events.any(|event| matches!(event.what, Happening::Unstable { .. })));
}

#[test]
fn a_pause_does_not_leave_the_stall_limit_wider() {
    let mut duel = Duel::new(OGRE_PACK, [20, 20]);
    pause(&mut duel.fight, 28);
    duel.fight.run(300);
    duel.fight.clients[A].cut(true);
    assert!(duel.until(|fight| fight.room.mirror(id(A)).is_none()) <= 18);
}

#[test]
fn a_reset_after_a_long_pause_shows_no_tick_twice() {
    let mut fight = brawl("skirmish", 1, Conditions::rtt(40));
    fight.run(120);
    pause(&mut fight, 100);
    let lived = fight.clients[A].session.latest().tick;
    fight.reconnect(A).unwrap();
    fight.run_until(120, |fight| fight.clients[A].session.latest().live).unwrap();
    assert!(fight.clients[A].session.latest().tick > lived);
}
