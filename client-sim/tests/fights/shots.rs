//! Every shot flies and is shown, or a limit refuses it and the backend is told.

use std::collections::BTreeSet;

use aggro_client_sim::Fight;
use aggro_room::Note;
use aggro_sim::hazard::Hazard;
use aggro_sim::hit::Attack;
use aggro_sim::id::BodyId;
use aggro_sim::timeline::Event;

use crate::backend::*;
use crate::duel::*;

/// Archers, each of whom looses this many slow shots a second, 30 m from two players.
fn archers(count: u32, shots: usize) -> Duel {
    let kdl = format!(
        r#"class hero health=1000000 {{ move strike loose }}
        projectile bolt speed=1 life="10s" damage=1
        projectile arrow speed=20 life="1s" damage=9
        motion loose 20 {{ shoot 4 arrow muzzle="0 1 0" }}
        motion volley 60 {{ tracking 0 14; {} }}
        brain still {{ idle }}
        brain bow {{ first {{ if has-target {{ shoot volley }}; idle }} }}
        enemy post health=1000 {{ sensors hearing=50; brain still }}
        enemy bow radius=0.3 {{ sensors hearing=100; targeting nearest; brain bow }}
        encounter e {{ entrance 0 0; entrance 0 -3; spawn post at="0 5" }}"#,
        r#"shoot 20 bolt muzzle="0 1 0"; "#.repeat(shots)
    );
    let mut duel = Duel::new(&kdl, [60, 60]);
    duel.fight.room.keep_notes();
    let spawn =
        format!(r#"{{"type": "spawn", "kind": "bow", "at": [30, 0, 9], "count": {count}}}"#);
    duel.fight.send(&spawn);
    duel
}

/// Runs the fight, and gives the shots that were launched and those that each player was shown.
fn watch(fight: &mut Fight, ticks: u32) -> (BTreeSet<Attack>, [BTreeSet<Attack>; 2]) {
    let (mut launched, mut shown) = <(BTreeSet<_>, [BTreeSet<_>; 2])>::default();
    for tick in 0..ticks + 40 {
        fight.step();
        for note in fight.room.take_notes().into_iter().filter(|_| tick < ticks) {
            if let Note::Event(Event::Committed(Hazard::Shot(shot))) = note {
                launched.insert(shot.attack);
            }
        }
        for player in [A, B].into_iter().filter(|_| tick % 10 == 0) {
            shown[player]
                .extend(fight.clients[player].session.latest().shots.iter().map(|it| it.attack));
        }
    }
    fight.room.take_notes();
    (launched, shown)
}

/// Each player looses an arrow at the post, which must hit it.
fn assert_players_can_shoot(duel: &mut Duel) {
    for player in [A, B] {
        let before = ogre(&duel.fight).body.health;
        duel.press(player, "strike");
        let (launched, shown) = watch(&mut duel.fight, 40);
        let arrow = launched.iter().find(|it| it.by == BodyId::Player(id(player))).unwrap();
        assert!(shown[A].contains(arrow) && shown[B].contains(arrow));
        assert_eq!(ogre(&duel.fight).body.health, before - 9);
    }
}

#[test]
fn hundreds_of_shots_all_fly_for_master_and_bystander_alike() {
    let mut duel = archers(30, 2);
    let (launched, shown) = watch(&mut duel.fight, 700);
    assert!(duel.fight.clients[A].session.latest().shots.len() > 512);
    assert!(shown.iter().all(|shown| launched.is_subset(shown)));
    assert_players_can_shoot(&mut duel);
    assert_eq!(duel.fight.story("limit absent"), "");

    duel.fight.clients[A].cut(true);
    duel.until(|fight| fight.room.mirror(id(A)).is_none());
    duel.fight.room.take_notes();
    let (launched, shown) = watch(&mut duel.fight, 300);
    assert!(launched.len() > 100 && launched.is_subset(&shown[B]));
    assert_in_step(&duel.fight);
}

#[test]
fn past_the_limit_an_enemys_shot_is_refused_aloud_and_a_players_still_flies() {
    let mut duel = archers(30, 6);
    let (launched, shown) = watch(&mut duel.fight, 700);
    assert!(shown.iter().all(|shown| launched.is_subset(shown)));
    assert_players_can_shoot(&mut duel);
    let told = duel.fight.events("limit");
    assert!(told.iter().all(|it| it["limit"] == "enemy_shots" && it["body"]["kind"] == "bow"));
    assert!((2..=12).contains(&told.len()), "{told:?}");
    assert!(told.last().unwrap()["total"].as_u64() > Some(100));

    let fired =
        |bow| launched.iter().filter(|it| it.by.enemy().is_some_and(|it| it.0 == bow)).count();
    let counts: Vec<_> = (1..=30).map(fired).collect();
    assert!(counts.iter().min().unwrap() * 2 > *counts.iter().max().unwrap(), "{counts:?}");
    assert_eq!(duel.fight.story("absent"), "");
    assert_in_step(&duel.fight);
}

#[test]
fn over_a_thousand_attacks_at_once_all_reach_a_rival() {
    let kdl = r#"faction beasts
        motion spin 200 { hitbox 100 103 damage=1 { arc radius=40 width=360 } }
        brain still { idle }
        brain once { steps { play spin; idle for="60s" } }
        enemy deer health=5000 faction=beasts { sensors hearing=0 sight=0; brain still }
        enemy top radius=0.2 { sensors hearing=0 sight=0; brain once }
        encounter e { spawn deer at="0 0"; spawn top count=1100 at="0 0" radius=30 }"#;
    let mut fight = Fight::new(stage(kdl), Default::default());
    fight.run(130);
    assert_eq!(ogre(&fight).body.health, 5000 - 1100);
}

#[test]
fn a_players_shot_past_their_own_limit_is_refused_aloud() {
    let kdl = format!(
        r#"class hero {{ move strike fan }}
        projectile bolt speed=1 life="10s" damage=1
        motion fan 20 {{ {} }}
        enemy post {{ sensors hearing=50; brain still }}
        brain still {{ idle }}
        encounter e {{ entrance 0 0; entrance 0 -3; spawn post at="0 30" }}"#,
        r#"shoot 4 bolt muzzle="0 1 0"; "#.repeat(60)
    );
    let mut duel = Duel::new(&kdl, [60, 60]);
    for flying in [60, 120, 180, 240, 256] {
        assert_eq!(duel.fight.story("limit"), "");
        duel.press(A, "strike");
        duel.fight.run(50);
        assert_eq!(
            [A, B].map(|it| duel.fight.clients[it].session.latest().shots.len()),
            [flying; 2]
        );
    }
    let told = &duel.fight.events("limit")[0];
    assert!(told["limit"] == "player_shots" && told["body"]["player"] == "a", "{told}");
    assert_in_step(&duel.fight);
}

#[test]
fn a_fast_shot_hits_the_first_enemy_in_its_way_and_not_the_first_by_id() {
    let kdl = r#"class hero { move strike loose }
        projectile arrow speed=300 life="1s" damage=9
        motion loose 20 { shoot 4 arrow muzzle="0 1 0" }
        brain still { idle }
        enemy post health=100 { sensors hearing=50; brain still }
        encounter e { entrance 0 0; entrance 0 -3; spawn post at="0 9"; spawn post at="0 7" }"#;
    let mut duel = Duel::new(kdl, [60, 60]);
    duel.press(A, "strike");
    duel.fight.run(50);
    assert_eq!(duel.fight.living(), [("post".into(), 100), ("post".into(), 91)]);
    assert_in_step(&duel.fight);
}
