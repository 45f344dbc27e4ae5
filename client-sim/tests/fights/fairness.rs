//! Whole fights of bots, as the observer counts them.

use std::time::Duration;

use aggro_client::event::{Event, Outcome};
use aggro_client_sim::{Conditions, Observer, Report, Scenario, simulate};
use aggro_protocol::control::Authority;
use aggro_room::Settings;
use aggro_sim::pack::Stage;

use crate::duel::*;

fn run(round_trip: u64, loss: f64, seconds: u32, settings: Settings) -> Report {
    run_on(shipped("skirmish"), round_trip, loss, seconds, settings)
}

fn run_on(stage: Stage, round_trip: u64, loss: f64, seconds: u32, settings: Settings) -> Report {
    let conditions = Conditions {
        loss,
        jitter: Duration::from_millis(round_trip / 10),
        ..Conditions::rtt(round_trip)
    };
    let scenario = Scenario { players: 4, seconds, settings, conditions, dropouts: 0, cheat: None };
    simulate(stage, &scenario, |_| {}).unwrap()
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
fn in_the_gauntlet_no_hit_is_unfair_and_no_strike_is_lost() {
    let gauntlet = stage(include_str!("../../../packs/gauntlet/pack.kdl"));
    for authority in [Authority::Target, Authority::Compensated] {
        let settings = Settings { authority, ..Settings::default() };
        let report = run_on(gauntlet.clone(), 300, 0.1, 240, settings);
        assert_eq!(
            (report.unfair_hits, report.lost_strikes, report.desyncs),
            (0, 0, 0),
            "{report}"
        );
        let counts = [report.hits, report.evades, report.guards, report.parries, report.strikes];
        assert!(counts.iter().all(|count| *count >= 40), "{report}");
    }
}

#[test]
fn no_hit_is_unfair_from_enemies_that_move_as_they_attack() {
    let skirmishers = stage(include_str!("../skirmishers.kdl"));
    let report = run_on(skirmishers, 200, 0.05, 90, Settings::default());
    assert_eq!((report.unfair_hits, report.desyncs), (0, 0), "{report}");
    assert!(report.hits >= 50 && report.handoffs >= 10, "{report}");
}

#[test]
fn a_stagger_shows_at_once_to_its_master_and_a_round_trip_later_on_a_compensated_server() {
    let json = |authority| {
        let report = run(150, 0.0, 120, Settings { authority, ..Settings::default() });
        serde_json::to_value(report).unwrap()
    };
    let (mastered, compensated) = (json(Authority::Target), json(Authority::Compensated));
    assert_eq!([&mastered["reaction_ms"], &compensated["handoffs"]], [0, 0]);
    // The view trails by 100 ms, and a frame waits for its tick and a verdict for its snapshot.
    assert!((250..400).contains(&compensated["reaction_ms"].as_u64().unwrap()), "{compensated}");
    assert!(compensated["retracted_strikes"].as_u64() > Some(0), "{compensated}");
}

#[test]
fn a_compensated_server_rewinds_an_enemys_i_frames() {
    let dodger = "
        motion hop 60 { invulnerable 0 59 }
        brain wary { reactive { if attacked { dodge hop }; idle } }
        enemy ogre health=1000 speed=0.01 { sensors hearing=50; brain wary }
        encounter duel { entrance 0 0; entrance 0 3.2; spawn ogre { at 0 1.5 } }";
    for (authority, expected) in
        [(Authority::Target, (1000, 1)), (Authority::Compensated, (988, 0))]
    {
        let mut duel = Duel::empty(dodger, Settings { authority, ..Settings::default() });
        for name in ["a", "b"] {
            duel.join(name, 200);
            duel.fight.run(90);
        }
        duel.press(B, "strike");
        duel.fight.run(300);
        let retracted = duel.fight.report().retracted_strikes;
        assert_eq!((ogre(&duel.fight).body.health, retracted), expected, "{authority:?}");
    }
}

#[test]
fn the_frame_that_first_shows_a_wound_shows_its_hitbox_at_any_frame_rate() {
    for (player, rate) in [A, B].into_iter().flat_map(|it| [20, 30, 59, 144].map(|rate| (it, rate)))
    {
        let mut duel = Duel::new(OGRE_PACK, [100, 100]);
        duel.fight.clients[player].frame_time = Duration::from_secs(1) / rate;
        let (mut health, mut wounds) = (None, 0);
        for _ in 0..600 {
            duel.fight.step();
            let client = &mut duel.fight.clients[player];
            let now = client.now();
            let frame = client.session.display(now);
            let shown = frame.me.as_ref().unwrap().figure.health;
            if health.replace(shown).is_some_and(|before| shown < before) {
                // A step of the fight can hold three of the fastest game's frames.
                let swing = frame.enemies[0].animation.unwrap().frame;
                assert!(
                    swing == 40.0 || rate > 60 && (40.0..41.0).contains(&swing),
                    "{swing} at {rate}"
                );
                wounds += 1;
            }
        }
        assert!(wounds >= 4);
    }
}

#[test]
fn an_uncompensated_server_gives_unfair_hits() {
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
            let stage = duel.fight.room.stage();
            observer.watch(duel.fight.clients[A].session.latest(), stage, duel.fight.now());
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
