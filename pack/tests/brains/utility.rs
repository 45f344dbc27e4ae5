//! Options, their scores and inertia.

use aggro_sim::brain::{Ending, Number, explain};

use crate::rig::{Rig, metres};

/// Two options whose scores cross at 5 m.
fn torn(settings: &str) -> Rig {
    Rig::new(&format!(
        "utility {settings} {{
            option near {{ consider distance from=10 to=0; idle for=200 name=a }}
            option far {{ consider distance from=0 to=10; idle for=200 name=b }}
        }}"
    ))
}

/// Stands player 0 at each distance in turn, for 12 ticks.
fn pace(mut rig: Rig, distances: &[f64]) -> Rig {
    for distance in distances {
        rig.put(0, metres(0.0, *distance));
        rig.run(12);
    }
    rig
}

#[test]
fn the_best_option_runs_until_another_beats_it_by_the_inertia() {
    let wobble = [4.75, 5.25, 4.75, 5.25];
    assert_eq!(pace(torn("inertia=0"), &wobble).actions(), "a b a b");
    assert_eq!(pace(torn(""), &wobble).actions(), "a");
    assert_eq!(pace(torn(""), &[4.75, 5.5, 5.75]).starts("b"), [25]);
    assert_eq!(pace(torn("every=20"), &[1.0, 9.0, 9.0]).starts("b"), [21]);
}

#[test]
fn inertia_outlasts_the_end_of_an_action() {
    let mut distances = vec![5.25; 40];
    distances[0] = 4.75;
    assert_eq!(pace(torn(""), &distances).actions(), "a a a");
}

#[test]
fn one_that_does_not_interrupt_scores_again_only_as_its_option_ends() {
    assert_eq!(pace(torn("interrupts=no"), &[1.0, 9.0]).run(200).starts("b"), [201]);
}

#[test]
fn an_option_that_scores_zero_stops_even_with_no_other_to_run() {
    let brain = "first { utility { option a { consider distance from=5 to=0; aim } }; idle }";
    let rig = pace(Rig::new(brain), &[2.0, 8.0]);
    assert_eq!((rig.actions(), rig.ended[0].2), ("aim idle".into(), Ending::Interrupted));
}

#[test]
fn a_row_whose_utility_runs_out_of_options_begins_its_recast() {
    let utility = "utility { option a { consider distance from=5 to=0; aim } }";
    let brain = format!("table {{ row r priority=1 recast=99 {{ {utility} }} }}");
    assert_eq!(pace(Rig::new(&brain), &[2.0, 8.0, 2.0]).actions(), "aim");
}

#[test]
fn an_option_that_cannot_start_or_has_just_failed_gives_way_to_the_next() {
    let brain = "utility retry=20 every=1 {
        option a weight=90 { if has-target { chase } }
        option b weight=50 { idle timeout=2 name=b }
        option c weight=10 { idle for=99 name=c }
    }";
    let mut rig = Rig::new(brain);
    assert_eq!((rig.run(30).starts("b"), rig.starts("c")), (vec![1, 22], vec![3, 24]));
}

#[test]
fn equal_scores_go_to_the_earlier_option() {
    let brain = "utility { option a { idle name=a }; option b { idle name=b } }";
    assert_eq!(Rig::new(brain).run(70).actions(), "a a a");
}

#[test]
fn an_explanation_shows_each_score_and_what_made_it() {
    let brain = "utility {
        option fight weight=80 {
            consider distance from=10 to=2
            consider \"health < 50%\" least=\"50%\"
            aim for=99
        }
        option rest weight=10 { idle }
        option lost { consider \"not has-target\"; idle }
    }";
    let rig = pace(Rig::new(brain), &[4.0]);
    let why = explain(rig.it(), &rig.stage);
    assert_eq!(why.scores[0].total, Number(37_500));
    let told = why.render(&rig.stage);
    for line in [
        "option [fight]: 37.5 = 80 (weight) × 75% (distance: 4) × 50% (health < 50: no) × 125% (inertia) (tick 7)",
        "option [rest]: `fight` scored more",
        "option [lost]: its score was zero",
    ] {
        assert!(told.contains(line), "{told}");
    }
}
