//! A player's strikes on enemies that others run.

use aggro_client::event::{Event, Part};
use aggro_client_sim::{Fight, Tamper};
use aggro_protocol::uplink::Uplink;
use aggro_sim::id::BodyId;
use aggro_sim::timeline::Touch;

use crate::duel::*;

#[test]
fn a_strike_lands_where_the_striker_saw_the_enemy() {
    let kdl = OGRE_PACK
        .replace("cooldown 20 { attack swing range=2.2 }; ", "")
        .replace("speed=3", "speed=5");
    let mut duel = Duel::new(&kdl, [20, 400]);
    duel.walk(A, [0.0, -1.0]);
    duel.until(|fight| shown(fight, B).unwrap().position[2] < 1.45);
    duel.press(B, "strike");
    duel.until(|fight| fight.clients[B].events.iter().any(|it| matches!(it, Event::Predicted(_))));
    let away = aggro_client::units::metres(ogre(&duel.fight).body.position().z);
    assert!(away < -0.3, "on the server it is out of reach, but was at {away}");
    duel.until(|fight| confirmed(fight, B).count() == 1);
    assert_eq!(ogre(&duel.fight).body.health, 988);
}

#[test]
fn a_hit_that_crosses_a_handoff_is_applied_once() {
    let mut crossed = 0;
    for frame in (60..99).step_by(3) {
        let mut duel = Duel::new(OGRE_PACK, [300, 20]);
        duel.until_frame(1);
        duel.press(B, "strike");
        duel.until_frame(frame);
        duel.press(B, "strike");
        duel.fight.run(90);
        assert_eq!(ogre(&duel.fight).body.health, 1000 - 2 * 12, "struck at frame {frame}");
        crossed += duel.fight.room.counters().reissued_orders;
        duel.assert_clean();
    }
    assert!(crossed > 0);
}

#[test]
fn a_hit_that_a_vanished_master_never_applied_is_applied_once() {
    let mut duel = Duel::new(OGRE_PACK, [100, 20]);
    duel.until_frame(50);
    duel.press(B, "strike");
    duel.until(|fight| fight.room.counters().rewound_hits == 1);
    duel.fight.clients[A].cut(true);
    duel.fight.run(90);
    assert_eq!(
        (ogre(&duel.fight).body.health, duel.fight.room.counters().reissued_orders),
        (988, 1)
    );
}

/// `a` has a bow, and masters a far post. A near post, in the line of fire, hears only `b`.
const POSTS_PACK: &str = r#"
    projectile arrow speed=20 damage=10
    motion loose 30 { tracking 0 1 rate=10800; shoot 10 arrow muzzle="0 1 0.5" }
    class archer { move strike loose }
    enemy far { sensors hearing=50; targeting threat margin=1000 }
    enemy near { sensors hearing=2 sight=0 }
    encounter posts { entrance 0 0; entrance 1.5 4; spawn far { at 0 6 }; spawn near { at 0 4 } }"#;

#[test]
fn an_arrow_stops_in_the_first_enemy_whoever_masters_it() {
    for round_trip in [0, 100, 300] {
        let mut duel = Duel::new(POSTS_PACK, [round_trip, round_trip]);
        duel.fight.run(90);
        let post = |fight: &Fight, post: usize| fight.clients[A].session.latest().enemies[post];
        assert_eq!([0, 1].map(|at| post(&duel.fight, at).master), [Some(id(A)), Some(id(B))]);
        duel.press(A, "strike");
        duel.fight.run(150);
        assert_eq!([0, 1].map(|at| post(&duel.fight, at).health), [100, 90], "at {round_trip} ms");
        assert_eq!(confirmed(&duel.fight, A).count(), 1);
    }
}

#[test]
fn after_a_dropout_an_enemy_is_not_shown_where_it_was_seconds_ago() {
    let mut duel = Duel::new(&OGRE_PACK.replace("range=2.2", "range=0.1"), [100, 20]);
    duel.fight.clients[A].cut(true);
    duel.walk(B, [0.0, 1.0]);
    duel.fight.run(150);
    duel.fight.clients[A].cut(false);
    duel.until(|fight| fight.clients[A].session.latest().live);
    let truth = aggro_client::units::metres(ogre(&duel.fight).body.position().z);
    let shown = shown(&duel.fight, A).unwrap().position[2];
    assert!(truth > 5.0 && (truth - shown).abs() < 1.0, "{shown} for {truth}");
}

/// Says of every frame of a swing that it touched the ogre.
struct Boaster;

impl Tamper for Boaster {
    fn transmit(&mut self, mut packet: Uplink) -> Option<Uplink> {
        for (frame, _) in &packet.frames {
            let start = frame.tick - 10;
            let (part, body) = (Part::Group(0), BodyId::Enemy(OGRE));
            packet.touches.push((frame.tick, Touch { start, part, body, hurtbox: None, depth: 0 }));
        }
        Some(packet)
    }
}

#[test]
fn a_touch_that_no_screen_could_have_shown_does_nothing() {
    // The strike reaches 2.7 m with its step, and the ogre's radius is 0.4 m.
    for (entrance, health) in [("0 4.4", 988), ("0 4.7", 1000)] {
        let mut duel = Duel::new(&OGRE_PACK.replace("0 3.2", entrance), [60, 60]);
        duel.fight.clients[B].tamper = Some(Box::new(Boaster));
        duel.press(B, "strike");
        duel.fight.run(90);
        assert_eq!(ogre(&duel.fight).body.health, health, "from {entrance}");
    }
}
