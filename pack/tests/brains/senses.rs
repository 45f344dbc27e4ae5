//! Sensors, their budget, and targeting policies.

use aggro_pack::Sources;
use aggro_sim::brain::Number;
use aggro_sim::id::{BodyId, PlayerId};
use aggro_sim::math::{Angle, Len};

use crate::rig::{KIT, Rig, metres};

const WALLED: &str =
    r#"level yard { floor "-50 -50" "50 50" walls=5; wall "-3 3" "3 3" thickness=0.5 }"#;

fn body(player: u32) -> BodyId {
    BodyId::Player(PlayerId(player))
}

/// An enemy at the origin that faces +z, with these settings.
fn sentry(settings: &str, brain: &str) -> Rig {
    let text = format!(
        "enemy sentry extends=it {{ {settings} }}\nbrain main {{ {brain} }}\n{WALLED}\n{KIT}"
    );
    let mut rig = Rig::of(&Sources::sketch(&text), "sentry");
    rig.tamper(|it| it.body.facing = Angle::ZERO);
    rig
}

#[test]
fn hearing_is_a_radius_and_sight_a_cone_that_walls_block() {
    let cases = [
        ((0.0, -4.5), true),
        ((0.0, -5.5), false),
        ((0.0, 4.5), true),
        ((0.0, 9.0), false),
        ((12.0, 8.0), true),
        ((12.0, 5.0), false),
        ((18.0, 12.0), false),
    ];
    for ((x, z), noticed) in cases {
        let mut rig = sentry("sensors hearing=5 sight=20 sight-width=120", "idle");
        rig.put(0, metres(x, z));
        assert_eq!(rig.run(2).target().is_some(), noticed, "at {x}, {z}");
    }
}

#[test]
fn each_sensor_refreshes_at_its_own_interval() {
    for (at, tick) in [(metres(0.0, -3.0), 10), (metres(12.0, 8.0), 25)] {
        let mut rig =
            sentry("sensors hearing=5 sight=20 hearing-interval=10 sight-interval=25", "idle");
        rig.run(1).put(0, at);
        assert_eq!(rig.run(tick - 2).target(), None);
        assert_eq!(rig.run(1).target(), Some(0));
    }
}

#[test]
fn rays_past_the_budget_wait_their_turn() {
    let brain = r#"first { if "line-of-sight and wall-distance < 1" { idle }; idle }"#;
    for (setting, waiting) in [("", vec![9, 4, 0]), ("rays=3", vec![11, 8, 5, 2, 0])] {
        let mut rig = sentry(&format!("sensors interval=60 {setting}"), brain);
        (0..6).for_each(|player| rig.put(player, metres(f64::from(player), -5.0)));
        let seen: Vec<_> = waiting.iter().map(|_| rig.run(1).it().senses.rays_waiting()).collect();
        assert_eq!(seen, waiting);
        assert!((0..6).all(|player| rig.it().senses.has_line_to(body(player).into())));
    }
}

#[test]
fn a_sensor_that_is_always_due_cannot_starve_another() {
    let brain = r#"var gap 0; steps { if "line-of-sight or yes" { idle for=1 }; set gap to=wall-distance }"#;
    let mut rig = sentry("sensors rays=1", &brain.replace("or yes", "or has-target"));
    (0..6).for_each(|player| rig.put(player, metres(f64::from(player), -5.0)));
    assert!((Number(2700)..Number(2800)).contains(&rig.run(16).variable("gap")));
}

#[test]
fn the_wall_sensor_knows_each_side() {
    let brain = r#"var ahead 0; var behind 0
        steps { set ahead to="wall-distance(ahead)"; set behind to="wall-distance(behind)" }"#;
    let mut rig = sentry("sensors walls=6", brain);
    assert!((Number(2700)..Number(2800)).contains(&rig.run(6).variable("ahead")));
    assert_eq!(rig.variable("behind"), Number::whole(6));
}

#[test]
fn the_nearest_policy_changes_only_by_its_margin() {
    let mut rig = sentry("targeting nearest margin=25", "idle");
    rig.put(0, metres(0.0, -10.0));
    rig.run(1).put(1, metres(8.1, 0.0));
    assert_eq!(rig.run(2).target(), Some(0));
    rig.put(1, metres(7.9, 0.0));
    assert_eq!(rig.run(1).target(), Some(1));
}

#[test]
fn damage_steals_aggro_by_the_margin_even_from_out_of_earshot() {
    let mut rig = sentry("targeting threat margin=50; sensors threat-decay=0", "idle");
    rig.put(0, metres(0.0, -2.0));
    rig.put(1, metres(0.0, -45.0));
    (0..4).for_each(|_| rig.run(1).hit(0, 1));
    (0..6).for_each(|_| rig.run(1).hit(1, 1));
    assert_eq!(rig.run(1).target(), Some(0));
    rig.hit(1, 1);
    assert_eq!(rig.run(1).target(), Some(1));
}

#[test]
fn threat_decays() {
    let mut rig = sentry("sensors threat-decay=50 threat-interval=60", "idle");
    rig.put(0, metres(0.0, -2.0));
    rig.run(1).hit(0, 80);
    let threats = [60, 60].map(|ticks| rig.run(ticks).it().senses.threat(body(0).into()).units());
    assert_eq!(threats, [40, 20]);
}

#[test]
fn a_target_is_kept_out_of_earshot_until_it_is_past_giving_up() {
    let mut rig = sentry("sensors hearing=5; targeting give-up=20", "idle");
    for (distance, target) in [(4.0, Some(0)), (19.0, Some(0)), (21.0, None), (19.0, None)] {
        rig.put(0, metres(0.0, -distance));
        assert_eq!(rig.run(2).target(), target);
    }
}

#[test]
fn past_its_leash_any_brain_goes_home() {
    let mut rig = sentry("targeting leash=8", "if has-target { chase }");
    rig.put(0, metres(0.0, -25.0));
    assert_eq!(rig.run(100).target(), None);
    let nearest = (0..80).map(|_| rig.run(1).it().body.position().length()).min();
    assert!(nearest <= Some(Len::metres(1)));
    assert_eq!(rig.target(), Some(0));
}

#[test]
fn a_crowd_of_players_cannot_push_out_the_target() {
    let mut rig = sentry("sensors threat-decay=0", "idle");
    rig.put(0, metres(0.0, -29.0));
    rig.run(1).hit(0, 1);
    (1..20).for_each(|player| rig.put(player, metres(0.0, -f64::from(player))));
    assert_eq!(rig.run(3).target(), Some(0));
    assert_eq!(rig.it().senses.foes().max(), Some(body(5).into()));
}

#[test]
fn only_a_swing_that_could_reach_is_an_incoming_attack() {
    for (from, facing, expected) in [(-2.0, 0, true), (-2.0, 180, false), (-9.0, 0, false)] {
        let mut rig = sentry("", "idle");
        let motion = rig.stage.content().motions.find("knight-strike").unwrap();
        let (position, facing) = (metres(0.0, from).into(), Angle::degrees(facing));
        let swing = aggro_sim::senses::SwingBegun { by: PlayerId(7), motion, position, facing };
        rig.agents.notice_swing(&rig.stage, swing);
        rig.run(1);
        assert_eq!(rig.it().senses.incoming(rig.now).is_some(), expected);
        rig.run(20);
        assert_eq!(rig.it().senses.incoming(rig.now), None);
    }
}

#[test]
fn an_enemy_targets_other_factions_and_never_its_own() {
    let mut rig = Rig::with("if has-target { chase }", "enemy friend extends=it faction=players");
    rig.spawn("it", metres(-3.0, 0.0), 2);
    let friend = rig.spawn("friend", metres(0.0, 12.0), 3);
    rig.put(0, metres(0.0, 25.0));
    assert_eq!(rig.run(90).it().focus.target, Some(BodyId::Enemy(friend)));
    let friend = rig.agents.get(friend).unwrap();
    assert!(matches!(friend.focus.target, Some(BodyId::Enemy(_))));
    assert!(friend.body.position().within(rig.it().body.position(), Len::metres(2)));
    assert_eq!(rig.it().rightful_master(Some(PlayerId(0))), None);
}
