//! Mastership follows the target.

use std::collections::BTreeMap;

use aggro_client::display::Source;
use aggro_client::event::Outcome;
use aggro_client_sim::Conditions;
use aggro_sim::id::BodyId;
use aggro_sim::timeline::MIN_HOLD;

use crate::duel::*;

/// `b` takes the ogre's aggro early in a swing at `a`.
fn stolen(kdl: &str, round_trips: [u64; 2]) -> Duel {
    let mut duel = Duel::new(kdl, round_trips);
    duel.until_frame(1);
    duel.press(B, "strike");
    duel.until(|fight| ogre(fight).body.health < 1000);
    duel
}

#[test]
fn handoff_waits_for_recovery_to_end() {
    let mut duel = stolen(OGRE_PACK, [60, 60]);
    assert!(swing_frame(&duel.fight).unwrap() < 40);
    duel.until(|fight| {
        assert_eq!(master(fight), Some(id(A)));
        assert_eq!(ogre(fight).focus.target, Some(BodyId::Player(id(A))));
        swing_frame(fight) == Some(99)
    });
    assert!(duel.until(|fight| master(fight) == Some(id(B))) <= 8);
    duel.assert_clean();
}

#[test]
fn client_and_mirror_release_at_the_same_tick_with_no_message() {
    let mut duel = stolen(OGRE_PACK, [60, 60]);
    duel.until_frame(90);
    duel.fight.clients[A].down.conditions.cut = true;
    duel.until(|fight| !is_granted(fight, A));
    let released = duel.fight.clients[A].session.latest().tick;
    assert_eq!(master(&duel.fight), Some(id(A)), "the client is ahead of its mirror");
    duel.until(|fight| master(fight) != Some(id(A)));
    assert_eq!((master(&duel.fight), ogre(&duel.fight).tick), (Some(id(B)), released));
    duel.fight.clients[A].cut(false);
    duel.fight.run(60);
    duel.assert_clean();
}

#[test]
fn an_enemy_catching_up_moves_but_neither_attacks_nor_retargets_nor_takes_strikes() {
    let mut fight = brawl("skirmish", 4, Conditions::rtt(300));
    let (mut before, mut moves) = (BTreeMap::new(), 0);
    for _ in 0..3600 {
        fight.step();
        let mut now = BTreeMap::new();
        for (master, agents) in fight.room.agent_sets() {
            for (enemy, _) in agents.iter().filter(|(_, granted)| !granted) {
                assert!(!enemy.body.is_attacking(fight.room.stage().content(), enemy.tick));
                let state = (enemy.focus.target, enemy.body.health);
                if let Some((then, position)) = before.get(&(master, enemy.id)) {
                    assert_eq!(state, *then);
                    moves += u32::from(enemy.body.position() != *position);
                }
                now.insert((master, enemy.id), (state, enemy.body.position()));
            }
        }
        before = now;
    }
    assert!(moves > 500, "{moves}");
    assert_eq!(fight.report().desyncs, 0);
}

#[test]
fn a_grant_drops_the_swing_that_its_new_master_can_no_longer_be_shown() {
    // With no recovery, the grant arrives before the view has reached the hitbox.
    let kdl = OGRE_PACK.replace("hitbox 40 44", "hitbox 97 98");
    let mut duel = stolen(&kdl.replace("hearing=50", "hearing=50 interval=1"), [20, 20]);
    let hits = duel.count(B, Outcome::Hit);
    let holds = |fight: &aggro_client_sim::Fight| {
        fight.clients[B].session.timeline().unwrap().1.dangers().is_threatening()
    };
    duel.until_frame(96);
    assert!(holds(&duel.fight));
    duel.until(|fight| is_granted(fight, B));
    assert!(!holds(&duel.fight));
    duel.fight.run(25);
    assert_eq!(duel.count(B, Outcome::Hit), hits);
    duel.assert_clean();
}

#[test]
fn a_new_master_keeps_its_enemy_for_the_minimum_hold() {
    // It never attacks, and turns on whoever struck last.
    let kdl = OGRE_PACK.replace("cooldown 20 { attack swing range=2.2 }; ", "");
    let kdl = kdl.replace(
        "sensors hearing=50",
        "sensors hearing=50 threat-decay=90; targeting threat margin=0",
    );
    let mut duel = Duel::new(&kdl, [20, 20]);
    duel.fight.run(60);
    duel.press(B, "strike");
    duel.until(|fight| is_granted(fight, B));
    duel.press(A, "strike");
    let held = duel.until(|fight| !is_granted(fight, B));
    assert!((MIN_HOLD - 1..MIN_HOLD + 10).contains(&held), "{held}");
}

#[test]
fn nobody_sees_a_jump_or_a_gap_at_a_handoff() {
    let mut fight = brawl("skirmish", 3, Conditions::rtt(200));
    let (mut before, mut changes) = (BTreeMap::new(), 0);
    for _ in 0..3600 {
        fight.step();
        let mut now = BTreeMap::new();
        for (viewer, client) in fight.clients.iter().enumerate() {
            now.extend(client.session.latest().enemies.iter().map(|it| ((viewer, it.id), *it)));
        }
        for (key, then) in &before {
            let then: &aggro_client::display::Figure = then;
            let Some(enemy) = now.get(key) else {
                assert_eq!(then.health, 0, "{then:?} vanished alive");
                continue;
            };
            if enemy.source != then.source {
                changes += u32::from(enemy.source == Source::Own);
                let step = [0, 2].map(|axis| enemy.position[axis] - then.position[axis]);
                assert!(step[0].hypot(step[1]) < 0.7, "{then:?} jumped to {enemy:?}");
            }
        }
        before = now;
    }
    assert!(changes > 50, "{changes}");
}
