//! Reactive trees and their handicaps.

use aggro_pack::Sources;
use aggro_sim::brain::Registry;
use aggro_sim::math::Vec3;

use crate::rig::{Rig, metres, stage};

#[test]
fn a_higher_child_interrupts_at_the_next_check() {
    let mut rig =
        Rig::new("reactive every=10 { if has-target { idle name=high }; idle for=99 name=low }");
    rig.run(13).put(0, metres(0.0, 9.0));
    assert_eq!(rig.run(20).starts("high"), [21]);
}

#[test]
fn a_running_child_keeps_its_progress() {
    let mut rig = Rig::new(
        "reactive every=1 { if attacked { idle }; steps { idle for=9 name=a; idle for=9 name=b } }",
    );
    assert_eq!(rig.run(18).actions(), "a b");
}

#[test]
fn a_child_that_fails_gives_way_to_the_next() {
    let mut rig = Rig::new("reactive every=60 { idle timeout=2 name=a; idle for=3 name=b }");
    assert_eq!(rig.run(6).actions(), "a b a");
}

#[test]
fn a_chance_rolls_once_for_each_incoming_attack() {
    let mut rig = Rig::new(
        "reactive every=1 { if attacked { chance 30 { idle for=2 name=dodge } }; idle for=1 }",
    );
    for _ in 0..1000 {
        let before = rig.starts("dodge").len();
        rig.swing();
        assert!(rig.run(20).starts("dodge").len() <= before + 1);
        rig.begun.retain(|it| it.1 == "dodge");
    }
    assert!((260..340).contains(&rig.begun.len()), "{}", rig.begun.len());
}

#[test]
fn a_chance_rolls_once_each_time_its_condition_comes_to_hold() {
    let mut rig = Rig::new(
        "reactive every=1 { if has-target { chance 30 { idle for=15 name=taunt } }; idle for=\"9min\" }",
    );
    for _ in 0..1000 {
        rig.run(9).put(0, metres(0.0, 9.0));
        rig.run(10).remove(0);
    }
    let taunts = rig.starts("taunt").len();
    assert!((260..340).contains(&taunts), "{taunts}");
}

/// The ticks from the end of each use to the start of the next.
fn gaps(cooldown: &str) -> Vec<u32> {
    let mut rig = Rig::new(&format!("cooldown {cooldown} {{ idle for=1 }}"));
    rig.run(60_000).starts("idle").windows(2).map(|pair| pair[1] - pair[0]).collect()
}

fn share(gaps: &[u32], range: std::ops::Range<u32>) -> usize {
    gaps.iter().filter(|gap| range.contains(*gap)).count() * 100 / gaps.len()
}

#[test]
fn a_cooldown_is_its_range_times_a_random_share() {
    let gaps = gaps("60");
    assert_eq!((gaps.iter().min(), gaps.iter().max()), (Some(&1), Some(&60)));
    assert!(
        [0..20, 20..40, 40..61].into_iter().all(|third| (29..38).contains(&share(&gaps, third)))
    );
    assert!(self::gaps("exactly=60").iter().all(|gap| *gap == 60));
}

#[test]
fn each_distribution_has_its_shape() {
    let expected = [
        ("uniform(10, 70)", 10..40, 49),
        ("triangular(10, 10, 70)", 10..40, 74),
        ("triangular(10, 25, 70)", 10..25, 23),
        ("bell(10, 70)", 30..50, 67),
        ("weighted(3: 10, 1: 1s)", 10..11, 75),
        ("if(health > 50%, uniform(10, 12), 70)", 10..13, 100),
    ];
    for (draw, range, percent) in expected {
        let gaps = gaps(&format!("\"{draw}\""));
        assert_eq!(share(&gaps, 10..71), 100, "{draw}");
        assert!(
            share(&gaps, range.clone()).abs_diff(percent) <= 3,
            "{draw}: {}",
            share(&gaps, range)
        );
    }
}

#[test]
fn the_duelist_dodges_and_attacks_more_as_the_difficulty_rises() {
    let counts = ["easy", "normal", "hard"].map(|difficulty| {
        let mut rig =
            Rig::on(stage(&Sources::embedded(), &Registry::default(), None, Some(difficulty)));
        rig.spawn("duelist", Vec3::ZERO, 5);
        let centre = rig.it().body.spot;
        rig.put(0, metres(0.0, -1.5));
        for _ in 0..200 {
            rig.tamper(|it| it.body.spot = centre);
            rig.run(45).tamper(|it| it.body.spot = centre);
            rig.run(46).swing();
        }
        (rig.starts("dodge").len(), rig.starts("attack").len())
    });
    let rises =
        |pair: &[(usize, usize)]| pair[1].0 > pair[0].0 * 6 / 5 && pair[1].1 > pair[0].1 * 6 / 5;
    assert!(counts.windows(2).all(rises), "{counts:?}");
}
