//! The built-in actions that no other test is about.

use aggro_sim::brain::Ending;
use aggro_sim::math::{Angle, Len, Vec3};
use aggro_sim::timeline::Event;

use crate::rig::{IT, Rig, metres};

/// Runs `action` once against a player 4 m along +z.
fn after(action: &str, more: &str, ticks: u32) -> Rig {
    let mut rig = Rig::with(&format!("once {{ if has-target {{ {action} }} }}"), more);
    rig.put(0, metres(0.0, 4.0));
    rig.run(ticks);
    rig
}

fn is_at(rig: &Rig, x: f64, z: f64) -> bool {
    rig.it().body.position().within(metres(x, z), Len::mm(150))
}

#[test]
fn walking_actions_arrive() {
    assert!(is_at(&after("chase within=1", "", 60), 0.0, 3.0));
    assert!(is_at(&after("retreat distance=7", "", 60), 0.0, -3.0));
    assert!(is_at(&after("chase pace=50 for=20", "", 60), 0.0, 1.0));
    assert!(is_at(&after("steps { chase; go-home within=0.1 }", "", 90), 0.0, 0.0));
    let level = r#"level yard { floor "-20 -20" "20 20"; marker pit 3 -3 }"#;
    assert!(is_at(&after("go-to pit within=0.1", level, 90), 3.0, -3.0));
}

#[test]
fn strafing_circles_the_player_and_faces_them() {
    for (side, sign) in [("left", -1), ("right", 1)] {
        let rig = after(&format!("strafe side={side}"), "", 60);
        let (body, player) = (&rig.it().body, metres(0.0, 4.0));
        assert!(body.position().x * sign > Len::metres(2));
        assert!((body.position().distance(player) - Len::metres(4)).abs() < Len::mm(100));
        assert!(body.facing.apart((player - body.position()).heading()) < Angle::degrees(3));
    }
}

#[test]
fn a_cornered_retreat_fails() {
    let rig = after("retreat distance=30", r#"level cell { floor "-1 -2" "1 5" }"#, 200);
    assert_eq!(rig.ended.iter().map(|it| it.2).collect::<Vec<_>>(), [Ending::Failed]);
}

#[test]
fn for_ends_an_action_as_done_and_timeout_as_failed_but_neither_cuts_a_swing() {
    assert_eq!(after("idle for=7", "", 20).ended, [(7, "idle".into(), Ending::Done)]);
    assert_eq!(after("chase timeout=7", "", 20).ended, [(7, "chase".into(), Ending::Failed)]);
    assert_eq!(
        after("attack swing timeout=7", "", 50).ended,
        [(31, "attack".into(), Ending::Failed)]
    );
}

#[test]
fn a_chained_attack_gives_way_in_its_cancel_window() {
    assert_eq!(
        after("steps { attack swing chain=yes; attack swing; attack swing }", "", 99)
            .starts("attack"),
        [1, 32, 73]
    );
}

#[test]
fn a_dodge_steers_away_and_a_guard_turns_to_the_attack() {
    let motions =
        "motion roll 20 steering=100; motion block 30 { tracking 0 29 rate=720; guard 0 29 }";
    assert!(is_at(&after("dodge roll", motions, 30), 0.0, -2.0));
    assert!(is_at(&after("dodge roll direction=right", motions, 30), 2.0, 0.0));
    let mut rig = Rig::with("if attacked { guard block }", motions);
    rig.swing();
    assert_eq!(rig.run(30).it().body.facing, Angle::HALF);
}

#[test]
fn a_power_up_that_is_cut_short_gains_nothing() {
    let (action, fury) = ("power-up fury motion=hop", "modifier fury speed=200");
    assert_eq!(after(action, fury, 20).it().body.modifiers().count(), 1);
    let mut rig = after(action, fury, 5);
    rig.hit(0, 80);
    assert_eq!(rig.run(60).it().body.modifiers().count(), 0);
}

#[test]
fn exploding_while_alive_is_one_death() {
    let mut rig = after("explode remove-after=30", "", 1);
    assert!(!rig.it().body.is_alive());
    assert_ne!(rig.run(20).it().body.position(), Vec3::ZERO);
    assert!(rig.run(10).agents.get(IT).is_none());
    assert_eq!(rig.events.iter().filter(|event| matches!(event, Event::Died(_))).count(), 1);
}
