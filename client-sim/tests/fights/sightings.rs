//! What an enemy knows of the enemies that other timelines run, and of players out of its reach.

use aggro_client_sim::Fight;
use aggro_sim::id::{BodyId, EnemyId};

use crate::backend::*;
use crate::duel::*;

const ARMIES: &str = r#"
    motion cut 40 { tracking 0 12; hitbox 20 23 damage=1 { arc radius=3 width=90 } }
    brain wait { idle }
    brain fight { first { if has-target { first { attack cut range=2.9; chase within=2.8 } }; idle } }
    enemy dummy health=10000 { brain wait; sensors hearing=100; targeting none }
    enemy friend faction=players health=10000 { brain fight; targeting nearest }"#;

fn spawn_friend(fight: &mut Fight, z: i32) -> EnemyId {
    fight.send(&format!(r#"{{"type": "spawn", "kind": "friend", "at": [0, 0, {z}]}}"#)).enemies[0]
}

#[test]
fn an_ally_attacks_the_nearest_foe_whatever_its_id_and_its_master() {
    let kdl = format!(
        r#"{ARMIES}
        brain fixated {{ first {{ pick nearest-player within=60 {{ delegate stare }}; idle }} }}
        subtree stare {{ aim }}
        enemy fan extends=dummy {{ brain fixated }}
        encounter e {{ entrance 0 0; spawn fan count=120 at="0 -40" radius=8; spawn fan at="0 2" }}"#
    );
    let (mut fight, near) = (Fight::new(stage(&kdl), Default::default()), EnemyId(120));
    fight.seat("a");
    fight.run_until(600, |fight| fight.room.master_name(near).is_some()).unwrap();
    let friend = spawn_friend(&mut fight, 7);
    for is_cut in [false, true, false] {
        let before = fight.room.agent(near).unwrap().body.health;
        fight.clients[A].cut(is_cut);
        fight.run(240);
        assert_eq!(fight.room.agent(friend).unwrap().focus.target, Some(BodyId::Enemy(near)));
        assert!(fight.room.agent(near).unwrap().body.health < before);
    }
    assert_in_step(&fight);
}

#[test]
fn a_mastered_enemy_turns_on_an_ally_that_hurts_it_far_from_its_master() {
    let kdl = format!(
        r#"{ARMIES}
        enemy sentry extends=dummy {{ targeting threat }}
        encounter e {{ entrance 0 0; spawn sentry at="0 45" }}"#
    );
    let mut fight = Fight::new(stage(&kdl), Default::default());
    fight.seat("a");
    assert!(is_granted(&fight, A));
    let friend = Some(BodyId::Enemy(spawn_friend(&mut fight, 48)));
    fight.run_until(300, |fight| ogre(fight).focus.target == friend).unwrap();
    assert_in_step(&fight);
}

/// A wolf, a player across a gate who has hurt it, and a player on its own side.
fn wolf_at_a_gate() -> Duel {
    let kdl = r#"
        class archer health=1000 { move strike loose }
        projectile arrow speed=40 damage=10
        motion loose 20 { tracking 0 1 rate=10800; shoot 4 arrow muzzle="0 1.2 0.5" }
        motion bite 40 { tracking 0 12; hitbox 20 23 damage=8 { arc radius=2 width=90 } }
        brain wolf { reactive { if "distance < 1.8" { attack bite }; if has-target { chase }; idle } }
        enemy wolf health=5000 { sensors hearing=50 threat-decay=0; brain wolf }
        level pen { floor "-20 -10" "20 14"; gate bars from="-21 6" to="21 6" height=0.2 closed=yes }
        encounter e level=pen { entrance 0 11; entrance -15 0; spawn wolf at="0 -5" }"#;
    Duel::new(kdl, [100, 100])
}

#[test]
fn an_enemy_leaves_a_target_that_it_cannot_reach_for_one_that_it_can_until_a_way_opens() {
    let mut duel = wolf_at_a_gate();
    duel.until(|fight| master(fight) == Some(id(B)));
    duel.until(|fight| fight.room.status().players[B].health < 1000);
    duel.press(A, "strike");
    duel.until(|fight| ogre(fight).body.health < 5000);
    for _ in 0..300 {
        duel.fight.step();
        assert_eq!(master(&duel.fight), Some(id(B)));
    }
    duel.fight.send(r#"{"type": "open_gate", "gate": "bars"}"#);
    duel.until(|fight| fight.room.status().players[A].health < 1000);
    assert_in_step(&duel.fight);
}
