//! A client keeps time with its room, at any frame rate.

use std::time::Duration;

use aggro_client_sim::Conditions;

use crate::duel::*;

#[test]
fn frames_arrive_just_in_time_under_two_percent_of_drift() {
    for rate in [0.98, 1.0, 1.02] {
        let mut fight = brawl(
            "skirmish",
            1,
            Conditions { jitter: Duration::from_millis(10), ..Conditions::rtt(200) },
        );
        fight.clients[A].clock_rate = rate;
        fight.run(120);
        // Longer than the stamp takes to wrap.
        for _ in 0..80 * 60 {
            fight.step();
            assert_eq!(fight.room.mirror(id(A)).unwrap().tick(), fight.room.now(), "at {rate}");
            let lead = fight.clients[A].session.latest().tick.since(fight.room.now());
            assert!((7..=13).contains(&lead), "{lead} at {rate}");
        }
    }
}

#[test]
fn a_change_of_route_is_followed_without_a_reset() {
    let mut fight = brawl("skirmish", 2, Conditions::rtt(40));
    for round_trip in [40, 220, 40] {
        fight.clients[A].set_conditions(Conditions::rtt(round_trip));
        fight.run(600);
        assert_eq!(fight.room.mirror(id(A)).unwrap().tick(), fight.room.now());
        let lead = fight.clients[A].session.latest().tick.since(fight.room.now());
        assert!(u64::from(lead) <= round_trip * 3 / 100 + 6, "{lead}");
    }
    assert_eq!(fight.report().resets, 0);
}

#[test]
fn play_is_fair_at_any_frame_rate() {
    let mut fight = brawl("skirmish", 4, Conditions::rtt(100));
    for (client, rate) in fight.clients.iter_mut().zip([20, 30, 144, 240]) {
        client.frame_time = Duration::from_secs(1) / rate;
    }
    fight.run(3600);
    let report = fight.report();
    assert_eq!((report.unfair_hits, report.resets), (0, 0), "{report}");
    assert!(report.hits > 0 && report.evades > 0);
}
