//! State machines, phases and the tank.

use aggro_pack::Sources;
use aggro_sim::brain::{Effect, Number};
use aggro_sim::hazard::Hazard;
use aggro_sim::math::{Angle, Len, Vec3};
use aggro_sim::timeline::Event;

use crate::rig::{IT, KIT, Rig, metres};

fn tank() -> Rig {
    let text = include_str!("../../../packs/default/brains/tank.kdl");
    Rig::of(&Sources::sketch(&format!("{text}\nbrain main {{ idle }}\n{KIT}")), "tank")
}

/// The tank's state, once it has sensed a player at this squared distance.
fn state_at(rig: &mut Rig, squared: f64) -> String {
    let origin = rig.stage.level().nearest(Vec3::ZERO);
    rig.put(0, metres(0.0, squared.sqrt()));
    for _ in 0..45 {
        rig.tamper(|tank| tank.body.spot = origin);
        rig.run(1);
    }
    rig.doing().split(' ').next().unwrap().to_owned()
}

#[test]
fn the_tank_changes_state_at_its_four_thresholds() {
    let mut rig = tank();
    // A sighting is exact to 1/16 m, so each step is the nearest such distance to a threshold.
    let walk = [
        (49.5_f64, "wander"),
        (49.4375, "pursuit"),
        (50.4375, "pursuit"),
        (50.5, "wander"),
        (29.1875, "pursuit"),
        (29.125, "attack"),
        (30.8125, "attack"),
        (30.875, "pursuit"),
    ];
    for (distance, state) in walk {
        assert_eq!(state_at(&mut rig, distance * distance), state, "at {distance} m");
    }
}

#[test]
fn the_tank_stands_and_fires_every_two_seconds() {
    let mut rig = tank();
    rig.put(0, metres(0.0, 20.0));
    let (spot, facing) = (rig.run(10).it().body.spot, rig.it().body.facing);
    rig.run(600);
    let shot = |event: &Event| {
        if let Event::Committed(Hazard::Shot(shot)) = event { Some(*shot) } else { None }
    };
    let shots: Vec<_> = rig.events.iter().filter_map(shot).collect();
    assert_eq!(shots.len(), 5);
    assert!(shots.windows(2).all(|pair| pair[1].attack.start.since(pair[0].attack.start) == 120));
    assert_eq!((rig.it().body.spot, rig.it().body.facing), (spot, facing));
    let (content, last) = (rig.stage.content(), shots[4]);
    let aggro_sim::hazard::Round::Projectile(shell) = last.round else { panic!("a ray") };
    let shell = &content.projectiles[shell];
    assert_eq!((shell.speed, shell.ticks), (Len::metres(50) / 60, 300));
    assert_eq!((content.hits[shell.hit].damage[0].1, rig.it().body.max_health), (1, 3));
    assert!(last.velocity.heading().apart(Angle::ZERO) < Angle::degrees(2));
}

#[test]
fn the_hull_eases_at_one_and_the_turret_at_four_fifths() {
    // After a second at rate r, e^-r of the turn is left.
    for (distance, left) in [(45.0, 0.368), (20.0, 0.449)] {
        let mut rig = tank();
        state_at(&mut rig, distance * distance);
        let origin = rig.stage.level().nearest(Vec3::ZERO);
        rig.tamper(|tank| {
            (tank.body.facing, tank.body.aim) = (Angle::QUARTER, Some(Angle::QUARTER))
        });
        for _ in 0..60 {
            rig.tamper(|tank| tank.body.spot = origin);
            rig.run(1);
        }
        let body = &rig.it().body;
        let angle = if distance > 30.0 { body.facing } else { body.aim.unwrap() };
        let share = f64::from(angle.0) / f64::from(Angle::QUARTER.0);
        assert!((share - left).abs() < 0.015, "{share}");
    }
}

#[test]
fn the_tank_drives_at_ten_metres_a_second_between_points_within_fifty_five() {
    let (mut rig, mut furthest) = (tank(), Len::ZERO);
    let mut driven = Len::ZERO;
    for _ in 0..12_000 {
        let from = rig.it().body.position();
        let to = rig.run(1).it().body.position();
        driven += from.distance(to);
        furthest = furthest.max(to.x.abs()).max(to.z.abs());
    }
    assert!((Len::metres(1980)..=Len::metres(2001)).contains(&driven), "{driven:?}");
    assert!((Len::metres(45)..Len::metres(66)).contains(&furthest), "{furthest:?}");
    assert!(rig.starts("wander").len() > 15);
}

#[test]
fn the_tank_explodes_once_from_any_state_and_is_removed_after_a_second() {
    for (ticks, distance) in [(0, 90.0), (30, 90.0), (30, 45.0), (10, 20.0)] {
        let mut rig = tank();
        rig.put(0, metres(0.0, distance));
        rig.run(ticks).hit(0, 80);
        let facing = rig.it().body.facing;
        assert!(rig.run(30).it().lift() > Len::metres(1));
        assert_ne!(rig.it().body.facing, facing);
        assert!(rig.run(30).agents.get(IT).is_some());
        assert!(rig.run(1).agents.get(IT).is_none());
        let exploded = |it: &&(_, Effect)| matches!(it.1, Effect::Exploded { .. });
        assert_eq!(rig.effects().iter().filter(exploded).count(), 1);
    }
}

#[test]
fn a_change_runs_the_old_exit_and_then_the_new_enter() {
    let mut rig = Rig::new(
        r#"var log 0
        machine {
            state a { to b after=3; on-enter { set log to=1 }; on-exit { set log to="log * 10 + 2" }; idle }
            state b { on-enter { set log to="log * 10 + 3" }; idle }
        }"#,
    );
    assert_eq!(rig.run(3).variable("log"), Number::whole(1));
    assert_eq!(rig.run(1).variable("log"), Number::whole(123));
}

#[test]
fn a_transition_can_wait_for_its_state_to_be_done_and_a_final_state_ends_the_machine() {
    let mut rig = Rig::new(
        "steps {
            machine {
                state a { to b when=done; idle for=2 name=one }
                state b final=yes { idle for=1 name=two }
            }
            idle name=after
        }",
    );
    assert_eq!(rig.run(5).begun, [(1, "one".into()), (3, "two".into()), (4, "after".into())]);
}

#[test]
fn a_state_that_loses_its_target_returns_to_the_first() {
    let mut rig =
        Rig::new("machine { state rest { to hunt when=has-target; idle }; state hunt { chase } }");
    rig.put(0, metres(0.0, 20.0));
    assert_eq!(rig.run(3).doing(), "hunt chase");
    rig.remove(0);
    assert_eq!(rig.run(2).doing(), "rest idle");
}

#[test]
fn death_takes_only_a_transition_that_death_opens() {
    let mut rig = Rig::new(
        r#"machine {
            any { to rage when="health < 10%"; to last when="health <= 0" }
            state calm { idle }
            state rage { emit rage }
            state last { emit last-words }
        }"#,
    );
    rig.run(1).tamper(|it| it.body.health = 50);
    rig.hit(0, 80);
    let signal = rig.stage.content().brains.signals.find("last-words").unwrap();
    assert_eq!(rig.effects(), [(IT, Effect::Signal { signal, value: Number::ZERO })]);
    assert!(!rig.it().brain.is_acting());
}

#[test]
fn a_burst_cannot_skip_a_phase_with_a_floor_and_healing_does_not_undo_one() {
    let mut rig = Rig::new(
        "phases { phase one { idle }; phase two health=60 floor=yes { idle }; phase three health=30 floor=yes { idle } }",
    );
    for (health, phase) in [(60, "two idle"), (30, "three idle")] {
        (0..3).for_each(|_| rig.hit(0, 80));
        assert_eq!(rig.it().body.health, health);
        assert_eq!(rig.run(30).doing(), phase);
    }
    rig.tamper(|it| it.body.heal(100));
    assert_eq!(rig.run(5).doing(), "three idle");
    (0..2).for_each(|_| rig.hit(0, 80));
    assert!(!rig.it().body.is_alive());
    assert_eq!(rig.effects(), [(IT, Effect::Phase(1)), (IT, Effect::Phase(2))]);
}
