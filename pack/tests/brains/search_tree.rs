//! The search tree's nodes.

use aggro_sim::brain::Ending;

use crate::rig::{Rig, metres};

/// An action that takes one tick, for each name.
fn blips(text: &str) -> String {
    let blip =
        |c: char| if c.is_ascii_uppercase() { format!("idle for=1 name={c};") } else { c.into() };
    text.chars().map(blip).collect()
}

#[test]
fn a_nested_sequence_gives_one_action_each_time_round() {
    let mut rig = Rig::new(&blips("sequence { A sequence { B C }; D }"));
    assert_eq!(rig.run(11).actions(), "A B D A C D A D A B D");
}

#[test]
fn steps_run_to_the_end_and_stop_at_a_failure() {
    let mut rig = Rig::new(&blips("sequence { steps { A B idle timeout=1 name=x; C }; D }"));
    assert_eq!(rig.run(5).actions(), "A B x D A");
}

#[test]
fn first_takes_the_first_child_that_gives_an_action() {
    let mut rig = Rig::new(&blips(r#"first { if "distance < 3" { A }; if has-target { B }; C }"#));
    rig.run(1).put(0, metres(0.0, 9.0));
    rig.run(1).put(0, metres(0.0, 2.0));
    assert_eq!(rig.run(1).actions(), "C B A");
}

#[test]
fn nothing_twice_is_idle_for_the_tick() {
    let mut rig = Rig::new(&blips("if has-target { A }"));
    assert!(!rig.run(5).it().brain.is_acting());
    rig.put(0, metres(0.0, 9.0));
    assert_eq!(rig.run(1).starts("A"), [6]);
}

#[test]
fn random_draws_by_weight() {
    let mut rig = Rig::new("random { idle for=1 name=a weight=3; idle for=1 name=b }");
    let share = rig.run(4000).starts("a").len();
    assert!((2900..3100).contains(&share), "{share}");
}

#[test]
fn a_trigger_is_never_searched_but_interrupts() {
    let mut rig = Rig::new("trigger has-target { idle for=100 name=calm; idle for=3 name=alarm }");
    rig.run(10).put(0, metres(0.0, 9.0));
    rig.run(5);
    assert_eq!(rig.begun.iter().map(|it| it.0).collect::<Vec<_>>(), [1, 11, 14, 15]);
    assert_eq!(rig.actions(), "calm alarm calm alarm");
    assert_eq!(rig.ended[0], (11, "calm".into(), Ending::Interrupted));
}

#[test]
fn a_trigger_passes_down_what_it_found() {
    let mut rig = Rig::new("trigger pick=farthest-player { idle; chase }");
    rig.put(0, metres(0.0, 3.0));
    rig.put(1, metres(0.0, -20.0));
    assert!(rig.run(60).it().body.position().z < metres(0.0, -5.0).z);
    assert_eq!(rig.target(), Some(0), "only a delegation changes the target");
}

#[test]
fn the_outermost_interruption_wins() {
    let mut rig = Rig::new(
        "trigger has-target { trigger has-target { idle; idle name=inner }; idle name=outer }",
    );
    rig.run(3).put(0, metres(0.0, 9.0));
    assert_eq!(rig.run(3).actions(), "idle outer");
}

#[test]
fn an_interruption_waits_for_a_cancel_window() {
    let brain = r#"trigger "distance > 5" { if has-target { attack swing }; idle name=other }"#;
    let mut rig = Rig::new(brain);
    rig.put(0, metres(0.0, 1.0));
    rig.run(2).put(0, metres(0.0, 9.0));
    assert_eq!(rig.run(40).starts("other"), [31]);
    assert_eq!(rig.it().body.playing, None);
}

#[test]
fn a_stagger_ends_the_action_whatever_its_windows() {
    let mut rig = Rig::new("if has-target { steps { attack swing; idle } }");
    rig.put(0, metres(0.0, 1.0));
    rig.run(5).hit(0, 80);
    rig.run(30);
    assert_eq!(rig.ended[0], (6, "attack".into(), Ending::Staggered));
    assert_eq!(rig.starts("attack"), [1, 26], "it waits out the stagger, and starts afresh");
}

const HUNT: &str = "subtree hunt { sequence { face for=1; idle for=5; exit } }";

#[test]
fn a_delegation_takes_the_passed_player_as_target_and_exit_restores_the_earlier() {
    let mut rig = Rig::with(
        "steps { idle for=2; pick farthest-player { delegate hunt }; idle name=after }",
        HUNT,
    );
    rig.put(0, metres(0.0, 3.0));
    rig.put(1, metres(0.0, 20.0));
    assert_eq!(rig.run(2).target(), Some(0));
    assert_eq!(rig.run(4).target(), Some(1));
    assert_eq!(rig.doing(), "hunt idle");
    assert_eq!(rig.run(6).target(), Some(0));
    assert_eq!(rig.actions(), "idle face idle after");
}

#[test]
fn a_delegation_ends_when_its_player_leaves() {
    let brain = "first { pick farthest-player { delegate wait }; idle name=alone }";
    let mut rig = Rig::with(brain, "subtree wait { idle for=500 }");
    rig.put(0, metres(0.0, 3.0));
    rig.run(5).remove(0);
    assert_eq!(rig.run(2).doing(), "alone idle");
    assert_eq!(rig.target(), None);
}

#[test]
fn an_action_fails_when_its_player_leaves() {
    let mut rig = Rig::new("pick nearest-player { aim for=500 }");
    rig.put(0, metres(0.0, 3.0));
    rig.run(5).remove(0);
    assert_eq!(rig.run(2).ended, [(6, "aim".into(), Ending::Failed)]);
}

#[test]
fn each_use_of_a_subtree_has_its_own_slots_and_parameters() {
    let pair = "subtree pair one two=z { sequence { idle for=1 name=$one; idle for=1 name=$two } }";
    let mut rig = Rig::with("steps { first { pair one=a }; first { use pair one=b two=c } }", pair);
    let names = rig.run(4).ended.len();
    assert_eq!((names, rig.actions().as_str()), (4, "a b z c"));
}

#[test]
fn once_is_once() {
    assert_eq!(Rig::new(&blips("first { once { A }; B }")).run(4).actions(), "A B B B");
}

#[test]
fn while_stops_its_child_and_if_does_not() {
    for (word, doing) in [("while", "no idle"), ("if", "yes idle")] {
        let mut rig =
            Rig::new(&format!("first {{ {word} has-target {{ idle name=yes }}; idle name=no }}"));
        rig.put(0, metres(0.0, 3.0));
        rig.run(3).remove(0);
        assert_eq!(rig.run(2).doing(), doing);
    }
}
