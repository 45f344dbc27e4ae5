//! Faults planted in the simulation itself, of which the observer must count every hit, and faults
//! planted in resuming, which the swarm must find. They exist only in the build that `.ci/faults` makes.

#[cfg(not(aggro_faults))]
#[test]
#[ignore = "it needs a build with planted faults: run .ci/faults"]
fn the_observer_counts_every_hit_of_each_planted_fault() {
    panic!("this build has no faults to plant; run .ci/faults");
}

#[cfg(aggro_faults)]
mod planted {
    use std::collections::{BTreeMap, BTreeSet};
    use std::sync::Arc;
    use std::time::Duration;

    use aggro_client::event::Part;
    use aggro_client_sim::{Conditions, Mismatch, Report, Scenario, simulate_party};
    use aggro_room::Settings;
    use aggro_sim::faults::{self, Case, Fault};
    use aggro_sim::id::BodyId;
    use aggro_sim::pack::Stage;
    use aggro_sim::tick::{TICKS_PER_SECOND, Tick};

    const SECONDS: u32 = 240;
    /// The attacks that begin later than this may not have their verdict by the end.
    const LAST: Tick = Tick((SECONDS - 10) * TICKS_PER_SECOND);
    /// The fewest hits of a fault that make its test worth passing.
    const ENOUGH: usize = 10;

    const GAUNTLET: &str = include_str!("../../packs/gauntlet/pack.kdl");
    const RANGE: &str = include_str!("range.kdl");

    type Found = BTreeMap<Case, Mismatch>;

    /// Plays the gauntlet with `fault`. Gives what the fault says it did, and what the observer found.
    fn play(fault: Fault) -> (BTreeSet<Case>, Found) {
        play_on(GAUNTLET, fault)
    }

    fn play_on(text: &str, fault: Fault) -> (BTreeSet<Case>, Found) {
        let ((_, found), mut changed) = faults::with(fault, || observe(text));
        changed.retain(|(attack, _)| attack.start < LAST);
        assert!(changed.len() >= ENOUGH, "{fault:?} changed only {} attacks", changed.len());
        let counted = changed.iter().filter(|case| found.contains_key(case)).count();
        println!("{fault:?}: planted {}, counted {counted}", changed.len());
        (changed, found)
    }

    fn observe(text: &str) -> (Report, Found) {
        let pack = aggro_pack::from_kdl(text, &Default::default()).unwrap();
        let stage = Stage::new(Arc::new(pack), None, None).unwrap();
        let jitter = Duration::from_millis(10);
        let conditions = Conditions { loss: 0.02, jitter, ..Conditions::rtt(150) };
        let settings = Settings::default();
        let scenario = Scenario {
            players: 4,
            seconds: SECONDS,
            settings,
            conditions,
            dropouts: 0,
            cheat: None,
        };
        let mut found = BTreeMap::new();
        let classes: Vec<_> = stage.content().classes.names().map(str::to_owned).collect();
        let report = simulate_party(stage, &scenario, &classes, |fight| {
            for client in &mut fight.clients {
                // A slower game cannot draw every blow, whatever its frames show.
                if faults::is(Fault::EnemiesDrawnAside) {
                    client.frame_time = Duration::from_secs(1) / 144;
                }
                if fight.room.now() == Tick(SECONDS * TICKS_PER_SECOND) {
                    let me = BodyId::Player(client.session.player());
                    let findings = client.participant.observer.findings();
                    found.extend(findings.map(|it| ((it.attack, it.enemy.unwrap_or(me)), it.flaw)));
                }
            }
        })
        .unwrap();
        // A closed timeline would leave hits that the fault dealt and the server never confirmed.
        assert_eq!(report.resets, 0);
        found.retain(|(attack, _), _| attack.start < LAST);
        (report, found)
    }

    /// The unfair hits must be exactly those of the fault, and each for one of these `reasons`.
    fn counts_as_unfair(fault: Fault, reasons: &[Mismatch]) {
        counts_as_unfair_on(GAUNTLET, fault, reasons);
    }

    fn counts_as_unfair_on(text: &str, fault: Fault, reasons: &[Mismatch]) {
        let (changed, mut found) = play_on(text, fault);
        found.retain(|_, flaw| flaw.is_unfair());
        let missed: Vec<_> = changed.iter().filter(|case| !found.contains_key(case)).collect();
        assert!(missed.is_empty(), "the observer missed {missed:?}");
        found.retain(|case, flaw| !changed.contains(case) || !reasons.contains(flaw));
        assert!(found.is_empty(), "the observer also found {found:?}");
    }

    /// Every strike of the fault must be retracted, and no other may be lost.
    fn counts_as_retracted(fault: Fault) {
        let (changed, found) = play(fault);
        let missed: Vec<_> = changed.iter().filter(|case| !found.contains_key(case)).collect();
        assert!(missed.is_empty(), "the observer missed {missed:?}");
        let lost: Vec<_> = found.iter().filter(|(_, flaw)| **flaw == Mismatch::Lost).collect();
        assert!(lost.len() * 2 > changed.len(), "only {} were called lost", lost.len());
        for ((attack, _), _) in lost {
            assert!(matches!(attack.part, Part::Group(_)) && attack.start.0 % 3 == 0, "{attack:?}");
        }
    }

    #[test]
    fn every_killing_blow_through_i_frames_is_counted() {
        counts_as_unfair(Fault::KillingBlowThroughIFrames, &[Mismatch::ThroughIFrames]);
    }

    #[test]
    fn every_blow_through_i_frames_is_counted() {
        counts_as_unfair(Fault::AnyBlowThroughIFrames, &[Mismatch::ThroughIFrames]);
    }

    #[test]
    fn every_hit_on_the_first_or_last_i_frame_is_counted() {
        counts_as_unfair(Fault::ShortIFrames, &[Mismatch::ThroughIFrames]);
    }

    #[test]
    fn every_hit_whose_first_touch_was_dodged_is_counted() {
        counts_as_unfair(Fault::SwingOutlastsIFrames, &[Mismatch::ThroughIFrames]);
    }

    #[test]
    fn every_hit_through_a_guard_is_counted() {
        counts_as_unfair(Fault::GuardIgnored, &[Mismatch::ThroughGuard]);
    }

    #[test]
    fn every_hit_through_a_parry_is_counted() {
        counts_as_unfair(Fault::ParryIgnored, &[Mismatch::ThroughParry]);
    }

    #[test]
    fn every_hit_of_a_hitbox_larger_than_shown_is_counted() {
        counts_as_unfair(Fault::LargerHitbox, &[Mismatch::Untouched]);
    }

    #[test]
    fn every_hit_of_a_hitbox_earlier_than_shown_is_counted() {
        counts_as_unfair(Fault::EarlierHitbox, &[Mismatch::Untouched]);
    }

    #[test]
    fn every_hit_that_the_rendered_frames_do_not_show_is_counted() {
        counts_as_unfair(Fault::EnemiesDrawnAside, &[Mismatch::NotDrawn]);
    }

    #[test]
    fn every_strike_that_touches_on_screen_and_does_nothing_is_counted() {
        counts_as_retracted(Fault::StrikeDoesNothing);
    }

    #[test]
    fn every_announced_strike_that_the_server_drops_is_counted() {
        counts_as_retracted(Fault::StrikeDropped);
    }

    /// Every hit of the fault must be found, for this `reason`. The fault lists no hit at a wall's edge.
    fn finds_each(fault: Fault, reason: Mismatch) {
        let (changed, found) = play_on(RANGE, fault);
        let missed: Vec<_> = changed.iter().filter(|it| found.get(it) != Some(&reason)).collect();
        assert!(missed.is_empty(), "the observer missed {missed:?}");
    }

    #[test]
    fn with_no_fault_the_range_gives_no_finding_but_a_forgiven_hit() {
        let (report, mut found) = observe(RANGE);
        found.retain(|_, flaw| *flaw != Mismatch::Forgiven);
        assert!(found.is_empty() && report.part_rays.percent() == Some(100.0), "{report}{found:?}");
    }

    #[test]
    fn every_blow_through_a_wall_is_counted() {
        finds_each(Fault::BlowThroughWall, Mismatch::ThroughWall);
    }

    #[test]
    fn every_hit_of_a_ray_thicker_than_shown_is_counted() {
        counts_as_unfair_on(RANGE, Fault::ThickerRay, &[Mismatch::Untouched]);
    }

    #[test]
    fn every_hit_of_a_zone_larger_than_shown_is_counted() {
        counts_as_unfair_on(RANGE, Fault::LargerZone, &[Mismatch::Untouched]);
    }

    #[test]
    fn every_hit_of_a_zone_that_gave_no_warning_is_counted() {
        counts_as_unfair_on(RANGE, Fault::ZoneUnwarned, &[Mismatch::Unwarned]);
    }

    #[test]
    fn every_second_hit_of_a_zone_in_one_period_is_counted() {
        counts_as_unfair_on(RANGE, Fault::ZoneTooOften, &[Mismatch::TooOften]);
    }

    #[test]
    fn every_hit_of_a_dive_lower_than_shown_is_counted() {
        finds_each(Fault::LowerDive, Mismatch::Untouched);
    }

    #[test]
    fn every_ray_that_is_confirmed_through_a_wall_is_counted() {
        finds_each(Fault::RayThroughWall, Mismatch::RayThroughWall);
    }

    #[test]
    fn every_ray_that_is_confirmed_on_another_part_is_counted() {
        finds_each(Fault::RayOnFirstPart, Mismatch::OtherPart);
    }

    /// The client's own verdicts agree with the server's here, so only the picture can tell.
    #[test]
    fn a_hit_test_that_ignores_poses_misses_the_target_for_rays() {
        let ((report, _), _) = faults::with(Fault::PosesIgnored, || observe(RANGE));
        println!("PosesIgnored: {:?}", report.part_rays);
        assert!(report.part_rays.percent().is_some_and(|share| share < 95.0), "{report}");
    }
}

#[cfg(aggro_faults)]
mod resuming {
    use std::sync::Arc;

    use aggro_client_sim::swarm::{Rule, run_seed};
    use aggro_sim::faults::{self, Fault};

    /// A small fight in which enemies die, lay zones, and are struck by players who do not master them.
    const YARD: &str = r#"
        motion jab 20 { hitbox 4 6 damage=10 { arc radius=3 width=180 } }
        class fencer health=100000 { move strike jab }
        zone fire radius=3 delay=20 lasts="3s" every=30 damage=1
        motion slam 70 { tracking 0 9; hitbox 50 54 damage=1 { arc radius=4 width=360 }; place 60 fire }
        brain brute { reactive { if has-target { first { attack slam range=3; chase within=2 } }; idle } }
        enemy ogre health=150 { sensors hearing=50; brain brute }
        encounter yard { entrance -2 0; entrance 2 0; spawn ogre count=3 at="0 2" radius=2 }"#;

    /// The first seed that fails with `fault` must break `rule`, and must pass without it.
    fn is_found(fault: Fault, rule: Rule, words: &str) {
        let pack = Arc::new(aggro_pack::from_kdl(YARD, &Default::default()).unwrap());
        let first = || (0..100).find_map(|seed| run_seed(&pack, seed).err());
        let failure = faults::with(fault, first).0.expect("no seed found the fault");
        println!("{fault:?}: {failure}");
        assert!(failure.flaw.rule == rule && failure.flaw.detail.contains(words), "{failure}");
        assert_eq!(run_seed(&pack, failure.seed).err(), None);
    }

    #[test]
    fn an_image_that_forgets_orders_in_flight_is_found() {
        is_found(Fault::ImageForgetsOrders, Rule::Resumption, "an order on its way");
    }

    #[test]
    fn an_image_that_forgets_shares_is_found() {
        is_found(Fault::ImageForgetsShares, Rule::Shares, "its shares");
    }

    #[test]
    fn an_image_that_forgets_zones_is_found() {
        is_found(Fault::ImageForgetsZones, Rule::Resumption, "fire");
    }

    #[test]
    fn a_feed_that_numbers_anew_is_found() {
        is_found(Fault::FeedNumbersAnew, Rule::Finality, "changed or lost");
    }

    #[test]
    fn enemies_that_lose_their_targets_are_found() {
        is_found(Fault::NoOneAwaited, Rule::Resumption, "sight of player");
    }

    #[test]
    fn a_hit_by_an_attack_of_the_save_is_found() {
        is_found(Fault::ResumedAttackHarms, Rule::Fairness, "an attack of the save");
    }

    #[test]
    fn a_message_that_is_told_twice_is_found() {
        is_found(Fault::MessageToldTwice, Rule::Messages, "twice");
    }

    #[test]
    fn a_message_that_is_not_sent_again_is_found() {
        is_found(Fault::MessageNotSentAgain, Rule::Messages, "message");
    }
}
