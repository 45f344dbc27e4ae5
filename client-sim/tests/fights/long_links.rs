//! Play goes on at up to a second of round trip. Beyond that, the game is told why it does not.

use std::time::Duration;

use aggro_client::Waiting;
use aggro_client_sim::Conditions;
use aggro_room::command::{Command, Target};

use crate::duel::*;

#[test]
fn play_is_unbroken_and_fair_at_up_to_a_second_of_round_trip() {
    for (encounter, round_trip) in [("skirmish", 750), ("skirmish", 1000), ("horde", 1000)] {
        let jitter = Duration::from_millis(20);
        let link = Conditions { jitter, loss: 0.02, ..Conditions::rtt(round_trip) };
        let mut fight = brawl(encounter, 4, link);
        fight.run(3600);
        let report = fight.report();
        let faults = (report.resets, report.unfair_hits, report.cheats_caught);
        assert_eq!(faults, (0, 0, Some(0)), "{encounter}, {round_trip} ms: {report}");
        assert!(report.attacks > 20 && report.strikes > 20, "{report}");
        assert!(fight.room.status().players.iter().all(|player| player.present));
    }
}

#[test]
fn a_longer_round_trip_is_never_live_and_says_why_until_it_shortens() {
    let mut fight = brawl("skirmish", 1, Conditions::rtt(1500));
    for _ in 0..600 {
        fight.step();
        assert!(!fight.clients[A].session.latest().live);
    }
    assert_eq!(fight.clients[A].session.waiting(), Some(Waiting::RoundTrip));

    fight.clients[A].set_conditions(Conditions::rtt(200));
    fight.run_until(300, |fight| fight.room.mirror(id(A)).is_some()).unwrap();
    assert_eq!(fight.clients[A].session.waiting(), None);

    fight.clients[A].set_conditions(Conditions::rtt(2000));
    fight.run(480);
    for _ in 0..600 {
        fight.step();
        assert_eq!(fight.clients[A].session.waiting(), Some(Waiting::RoundTrip));
        assert!(fight.room.mirror(id(A)).is_none());
    }
}

#[test]
fn constant_orders_do_not_keep_a_distant_player_from_returning() {
    let mut fight = brawl("skirmish", 1, Conditions::rtt(1000));
    fight.run(300);
    fight.clients[A].cut(true);
    fight.run(90);
    fight.clients[A].cut(false);
    let heal = Command::Heal { target: Target::Player("bot-0".to_owned()), amount: 1 };
    let is_back = (0..600).any(|_| {
        _ = fight.command(&heal);
        fight.step();
        fight.room.mirror(id(A)).is_some()
    });
    assert!(is_back);
}
