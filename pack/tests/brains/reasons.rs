//! What an explanation says of an action that cannot start, and of a state that is not entered.

use aggro_sim::brain::explain;

use crate::rig::{Rig, metres};

/// The explanation of an enemy that has a player 9 m away.
fn told(brain: &str) -> String {
    let mut rig = Rig::new(brain);
    rig.put(0, metres(0.0, 9.0));
    rig.run(5);
    explain(rig.it(), &rig.stage).render(&rig.stage)
}

#[test]
fn an_action_that_cannot_start_says_why() {
    let heave = "motion heave 20 { cost poise 40 }";
    let cases = [
        ("attack swing range=2", "attack(swing): out of range: 9 m, and its range is 2 m"),
        ("attack swing angle=0", "attack(swing): its target was over 0° from straight ahead"),
        ("investigate", "investigate: it had heard no noise"),
        ("search", "search: it had not lost its target"),
        ("utility { option a { attack swing range=2 } }", "option [a]: out of range"),
        (
            "utility { option a { first { attack swing range=2; investigate } } }",
            "option [a]: nothing beneath it could start",
        ),
    ];
    for (action, line) in cases {
        let told = told(&format!("first {{ if has-target {{ {action} }}; idle for=1 }}"));
        assert!(told.contains(line), "{action}\n{told}");
    }
    let mut rig = Rig::with("first { play heave; idle for=1 }", heave);
    rig.run(25);
    let told = explain(rig.it(), &rig.stage).render(&rig.stage);
    assert!(told.contains("play(heave): it could not pay 40 poise"), "{told}");
}

#[test]
fn each_other_state_and_phase_says_what_it_waits_for() {
    let machine = r#"machine {
        state calm { idle; to angry when="distance < 3"; to angry when="health < 50" }
        state angry { idle; to spent when="health < 10" }
        state spent { idle }
    }"#;
    let phases =
        "phases { phase a { idle }; phase b health=60 { idle }; phase c health=30 { idle } }";
    for (brain, line) in [
        (machine, "state [angry]: waits for `distance < 3` or `health < 50`"),
        (machine, "state [spent]: no transition from `calm`"),
        (phases, "[b]: waits for 60% health"),
        (phases, "[c]: an earlier phase comes first"),
    ] {
        let told = told(brain);
        assert!(told.contains(line), "{told}");
    }
}
