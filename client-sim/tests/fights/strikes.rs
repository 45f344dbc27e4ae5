//! A player's strikes on enemies that others run.

use aggro_client::event::Event;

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
