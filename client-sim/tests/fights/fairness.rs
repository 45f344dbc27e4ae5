//! Whole fights of bots, as the observer counts them.

use std::time::Duration;

use aggro_client::event::{Event, Outcome};
use aggro_client_sim::{Conditions, Observer, Report, Scenario, simulate};
use aggro_protocol::control::Authority;
use aggro_room::Settings;

use crate::duel::*;

fn run(round_trip: u64, loss: f64, seconds: u32, settings: Settings) -> Report {
    let conditions = Conditions {
        loss,
        jitter: Duration::from_millis(round_trip / 10),
        ..Conditions::rtt(round_trip)
    };
    let scenario = Scenario { players: 4, seconds, settings, conditions, dropouts: 0, cheat: None };
    simulate(shipped("skirmish"), &scenario, |_| {}).unwrap()
}

#[test]
fn no_hit_is_unfair_on_any_link() {
    let mut all = Report::default();
    for (seed, round_trip) in [(1, 20), (2, 150), (3, 300)] {
        for loss in [0.0, 0.05, 0.1] {
            let report = run(round_trip, loss, 120, Settings { seed, ..Settings::default() });
            let faults = (report.unfair_hits, report.desyncs, report.cheats_caught);
            assert_eq!(faults, (0, 0, Some(0)), "{round_trip} ms, {loss}: {report}");
            all.merge(&report);
        }
    }
    assert!(all.hits.min(all.evades).min(all.handoffs) >= 200, "{all}");
    assert!(all.forgiven_percent() <= 2.0, "{all}");
}

#[test]
fn a_conventional_server_gives_unfair_hits() {
    let report =
        run(150, 0.0, 120, Settings { authority: Authority::Server, ..Settings::default() });
    assert!(report.unfair_hits > 10 && report.handoffs == 0, "{report}");
}

#[test]
fn the_same_seed_gives_the_same_state() {
    let seeded = |seed| run(150, 0.05, 20, Settings { seed, ..Settings::default() });
    assert_eq!(seeded(7), seeded(7));
    assert_ne!(seeded(7).state_hash, seeded(8).state_hash);
}

#[test]
fn the_observer_catches_a_forged_hit_and_a_withheld_one() {
    let mut duel = Duel::new(OGRE_PACK, [20, 20]);
    duel.until_frame(99);
    let (mut observer, first) = (Observer::default(), duel.fight.clients[A].events.len());
    let mut watch = |duel: &mut Duel, ticks| {
        for _ in 0..ticks {
            duel.fight.step();
            let content = duel.fight.room.stage().content();
            observer.watch(duel.fight.clients[A].session.latest(), content, duel.fight.now());
        }
    };
    duel.until_shown(A, 39.0);
    watch(&mut duel, 10);
    duel.until_shown(A, 39.0);
    duel.press(A, "dodge");
    watch(&mut duel, 90);
    for event in &duel.fight.clients[A].events[first..] {
        if let Event::Confirmed(mut contact) = event.clone()
            && contact.outcome == Outcome::Evaded
        {
            contact.outcome = Outcome::Hit;
            observer.hear(&Event::Confirmed(contact));
        }
    }
    assert_eq!((observer.report().unfair_hits, observer.report().forgiven_hits), (1, 1));
}

#[test]
fn four_bots_both_beat_the_warden_and_wipe_to_it_fairly() {
    let jitter = Duration::from_millis(15);
    let conditions = Conditions { loss: 0.05, jitter, ..Conditions::rtt(150) };
    let settings = Settings::default();
    let scenario =
        Scenario { players: 4, seconds: 1500, settings, conditions, dropouts: 15, cheat: None };
    let report = simulate(shipped("warden"), &scenario, |_| {}).unwrap();
    assert!(report.wins > 0 && report.wipes > 0 && report.resets >= 15, "{report}");
    assert_eq!((report.unfair_hits, report.desyncs), (0, 0), "{report}");
    assert!(report.forgiven_percent() <= 4.0, "{report}");
}
