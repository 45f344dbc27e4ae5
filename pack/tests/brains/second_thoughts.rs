//! Cutting a cooldown short, picking again, going on after a `while`, and what the trace says of it.

use aggro_sim::brain::{Effect, Ending, Number, explain};
use aggro_sim::timeline::EnemyOrder;

use crate::rig::{IT, Rig, metres};

/// When `big` runs, in a brain that does `deed` at tick 11.
fn uses(blocked: &str, deed: &str) -> Vec<u32> {
    let once = format!("once {{ steps {{ idle for=9; {deed} }} }}");
    Rig::new(&format!("first {{ {blocked}; {once}; idle for=1 }}")).run(99).starts("big")
}

#[test]
fn a_cooldown_a_once_a_row_and_a_group_can_be_cleared_or_shortened_by_name() {
    let big = "{ idle for=1 name=big }";
    for blocked in [
        format!("cooldown exactly=100 name=x {big}"),
        format!("table {{ row x priority=1 recast=100 {big} }}"),
        format!("table {{ row y priority=1 recast=100 group=x {big} }}"),
    ] {
        assert_eq!(uses(&blocked, "clear-cooldown x"), [1, 12], "{blocked}");
        assert_eq!(uses(&blocked, "shorten-cooldown x by=\"1s\""), [1, 41], "{blocked}");
        assert_eq!(uses(&blocked, "shorten-cooldown x by=999"), [1, 12], "{blocked}");
    }
    assert_eq!(uses(&format!("once name=x {big}"), "clear-cooldown x"), [1, 12]);
    assert_eq!(uses(&format!("once name=x {big}"), "shorten-cooldown x by=999"), [1]);
}

#[test]
fn a_name_means_the_cooldown_in_the_same_use_of_a_subtree_and_otherwise_every_one() {
    let part = "subtree part called clears=no {
        first {
            cooldown exactly=99 name=x { idle for=1 name=$called }
            if $clears { once { clear-cooldown x } }
        }
    }";
    let actions = |last: &str| {
        let brain = format!("first {{ part called=a; part called=b clears=yes; {last} }}");
        Rig::with(&brain, part).run(9).actions().replace("clear-cooldown", "-")
    };
    assert_eq!(actions("idle"), "a b - b idle");
    assert_eq!(actions("once { clear-cooldown x }"), "a b - b - a b");
}

#[test]
fn the_time_left_on_a_cooldown_can_be_read() {
    let brain = "var left 0
        steps { cooldown exactly=50 name=x { idle for=1 }; idle for=9; set left to=\"cooldown-left(x)\" }";
    assert_eq!(Rig::new(brain).run(20).variable("left"), Number::whole(40));
}

/// When each chase began, if player 1 comes nearer than player 0 after tick 5.
fn chases(settings: &str) -> (Vec<u32>, bool) {
    let mut rig = Rig::new(&format!("pick nearest-player {settings} {{ chase }}"));
    rig.put(0, metres(0.0, 20.0));
    rig.run(5).put(1, metres(0.0, -12.0));
    (rig.run(60).starts("chase"), rig.it().body.position().z.raw() < 0)
}

#[test]
fn a_pick_that_looks_again_restarts_its_child_only_for_another_object_that_suits() {
    assert_eq!(chases(""), (vec![1], false));
    assert_eq!(chases("every=10"), (vec![1, 11], true));
    assert_eq!(chases("every=10 when=\"distance > 19\""), (vec![1], false));
}

#[test]
fn a_pick_that_looks_again_keeps_an_item_that_it_has_claimed() {
    let level = "level yard { floor \"-9 -9\" \"9 9\"; item rock 0 1; item rock 0 5 }; motion eat 90 { cancel 0 89 }";
    let mut rig = Rig::with("pick nearest-item every=1 { fetch eat }", level);
    rig.run(3).order(IT, EnemyOrder::Claim { ticket: 1, granted: true });
    rig.agents.world.taken = vec![rig.it().brain.holding().unwrap()];
    let effects = rig.run(95).effects();
    assert!(matches!(effects[..], [_, (_, Effect::Consumed(_))]), "{effects:?}");
}

/// An enemy whose player starts this far away.
fn closing(ends: &str, before: &str, distance: f64) -> Rig {
    let steps = format!("steps {{ {before} while \"distance > 3\" {ends} {{ chase }}; play hop }}");
    let mut rig = Rig::new(&format!("first {{ once {{ {steps} }}; idle for=999 name=rest }}"));
    rig.put(0, metres(0.0, distance));
    rig.run(60);
    rig
}

#[test]
fn a_while_fails_its_steps_unless_it_ends_as_done() {
    assert_eq!(closing("", "", 5.0).actions(), "chase rest");
    assert_eq!(closing("ends=failed", "", 5.0).actions(), "chase rest");
    let rig = closing("ends=done", "", 5.0);
    assert_eq!((rig.actions(), rig.ended[0].2), ("chase play rest".into(), Ending::Interrupted));
}

#[test]
fn a_while_that_ends_as_done_is_skipped_if_its_condition_is_already_false() {
    assert_eq!(closing("ends=done", "", 2.0).actions(), "play rest");
    assert_eq!(closing("ends=done", "idle for=2;", 2.0).actions(), "idle play rest");
    assert_eq!(closing("", "idle for=2;", 2.0).actions(), "idle rest");
}

#[test]
fn the_trace_says_why_each_interruption_came() {
    let (aim, near) = ("idle for=999", "\"distance < 3\"");
    let cases = [
        (
            format!("while \"distance > 3\" {{ {aim} }}"),
            "while distance > 3 cut in: its condition no longer held",
        ),
        (
            format!("steps {{ while \"distance > 3\" {{ {aim} }}; idle }}"),
            "steps gave up at `while distance > 3`: its condition was false; to go on, give it `ends=done`",
        ),
        ("steps { idle timeout=15; idle }".into(), "steps gave up at `idle`: it failed"),
        (
            "if has-target { steps { idle for=15; attack swing range=1 } }".into(),
            "steps gave up at `attack(swing)`: out of range: ",
        ),
        (
            format!("reactive {{ if {near} {{ idle }}; {aim} }}"),
            "cut in: `if distance < 3` has a higher priority",
        ),
        (format!("trigger {near} {{ {aim}; idle }}"), "cut in: it fired"),
        (format!("switch {{ case \"distance > 3\" {{ {aim} }} }}"), "cut in: no case held"),
        (
            format!("machine {{ state a {{ to b when={near}; {aim} }}; state b }}"),
            "cut in: `distance < 3` led to `b`",
        ),
        (
            format!(
                "utility {{ option a {{ consider {near}; idle }}; option b weight=9 {{ {aim} }} }}"
            ),
            "cut in: `a` scored more",
        ),
        (format!("parallel {{ idle for=15; {aim} }}"), "cut in: its first child had ended"),
    ];
    for (brain, line) in cases {
        let mut rig = Rig::new(&brain);
        rig.put(0, metres(0.0, 9.0));
        rig.run(9).put(0, metres(0.0, 2.0));
        rig.run(12);
        let told = explain(rig.it(), &rig.stage).render(&rig.stage);
        assert!(told.contains(line), "{brain}\n{told}");
    }
}
