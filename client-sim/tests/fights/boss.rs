//! Staggers, parries, grabs, items, phases and kills, across timelines.

use aggro_client::event::{Event, Outcome};
use aggro_client_sim::Fight;
use aggro_sim::id::{BodyId, EnemyId};
use aggro_sim::math::Len;

use crate::backend::*;
use crate::duel::*;

fn is_reeling(fight: &Fight) -> bool {
    let motion = ogre(fight).body.motion(fight.room.stage().content(), ogre(fight).tick);
    motion.is_some_and(|(motion, _)| motion.name == "reel")
}

#[test]
fn a_staggered_bosss_swing_stops_for_everyone() {
    for (poise, striker, hits) in [(1000, B, 3), (10, A, 0), (10, B, 0)] {
        let kdl = OGRE_PACK.replace("poise 1000", &format!("poise {poise}"));
        let mut duel = Duel::new(&kdl.replace("spawn", "entrance 1.5 1.5; spawn"), [60, 60]);
        duel.join("c", 250);
        duel.fight.run(60);
        duel.until_frame(99);
        duel.until_frame(8);
        let before = duel.fight.room.counters().hits;
        duel.press(striker, "strike");
        duel.fight.run(65);
        assert_eq!(duel.fight.room.counters().hits - before, hits, "poise {poise}, by {striker}");
        duel.assert_clean();
    }
}

#[test]
fn a_non_masters_parry_staggers() {
    let kdl = OGRE_PACK.replace("tracking 0 9;", "tracking 0 9; parryable 40 44;");
    let mut duel = Duel::new(&kdl, [150, 150]);
    duel.until_frame(1);
    duel.until_shown(B, 35.0);
    duel.press(B, "parry");
    assert!(duel.until(is_reeling) < 40);
    assert_eq!((master(&duel.fight), duel.count(B, Outcome::Parried)), (Some(id(A)), 1));
    duel.assert_clean();
}

/// The ogre has `a` in a grab, and `b` stands within the same swing.
fn grabbed() -> Duel {
    let kdl = (OGRE_PACK.replace("damage=1 {", r#"damage=1 { grab hug hold="0 1 1";"#))
        .replace("poise 1000", "poise 10");
    let mut duel = Duel::new(&format!("{kdl}\nmotion hug 500"), [100, 100]);
    duel.until(|fight| is_held(fight, A));
    duel.fight.run(30);
    assert!(is_held(&duel.fight, A) && !is_held(&duel.fight, B));
    duel
}

fn is_held(fight: &Fight, player: usize) -> bool {
    fight.room.mirror(id(player)).is_some_and(|mirror| mirror.player().held.is_some())
}

#[test]
fn a_grab_lets_go_when_its_victim_drops() {
    let mut duel = grabbed();
    duel.fight.clients[A].cut(true);
    assert!(duel.until(|fight| is_granted(fight, B)) < 90, "it goes on hugging the air");
    assert!(duel.until(|fight| swing_frame(fight).is_some()) < 90, "it goes on hugging the air");
    duel.fight.clients[A].cut(false);
    duel.until(|fight| fight.room.mirror(id(A)).is_some());
    duel.walk(A, [0.0, -1.0]);
    duel.fight.run(90);
    let player = &duel.fight.room.status().players[A];
    assert!(player.position.z < Len::metres(-3) && player.position.y == Len::ZERO, "{player:?}");
    assert_in_step(&duel.fight);
}

#[test]
fn a_grab_pins_the_lease_and_lets_go_on_a_stagger_or_a_death() {
    let mut duel = grabbed();
    duel.press(B, "strike");
    assert!(duel.until(|fight| !is_held(fight, A)) < 40 && is_reeling(&duel.fight));

    let mut duel = grabbed();
    duel.fight.kill_enemies();
    assert!(duel.until(|fight| !is_held(fight, A)) < 20);

    let mut duel = grabbed();
    duel.fight.send(r#"{"type": "set_stats", "player": "b", "damage": 900}"#);
    duel.fight.run(200);
    assert!(is_held(&duel.fight, A) && master(&duel.fight) == Some(id(A)));
    duel.assert_clean();
}

#[test]
fn two_enemies_on_different_masters_never_get_the_same_item() {
    let kdl = r#"
        level yard { floor "-30 -30" "30 30"; item potion 0 0 respawn=150 }
        motion drink 30
        brain thirsty { first {
            if has-target { pick nearest-item potion { steps { fetch drink reach=3; emit drank } } }
            idle for=1
        } }
        enemy imp { brain thirsty }
        encounter e { entrance -6 0; entrance 6 0; spawn imp at="-2 0"; spawn imp at="2 0" }"#;
    let mut fight = Fight::new(stage(kdl), Default::default());
    _ = (fight.seat("a"), fight.seat("b"));
    fight.send(r#"{"type": "reset"}"#);
    let (start, mut contests) = (fight.events("custom").len(), 0);
    for tick in 0..3000 {
        fight.clients[A].cut(tick % 700 > 640);
        fight.step();
        let imps = fight
            .room
            .agent_sets()
            .flat_map(|(master, it)| it.iter().map(move |it| (master, it.0)));
        let imps: Vec<_> = imps.filter(|(_, imp)| imp.body.is_alive()).collect();
        assert!(imps.iter().filter(|(_, imp)| imp.brain.holding().is_some()).count() <= 1);
        let is_fetching = |imp| aggro_sim::brain::active_path(imp, fight.room.stage()) == ["fetch"];
        contests += u32::from(imps[0].0 != imps[1].0 && imps.iter().all(|it| is_fetching(it.1)));
    }
    let drinks = fight.events("custom").split_off(start);
    let ticks: Vec<_> = drinks.iter().map(|drink| drink["tick"].as_u64().unwrap()).collect();
    assert!(ticks.len() >= 10 && contests >= 10, "{contests} contests, and drinks at {ticks:?}");
    assert!(ticks.windows(2).all(|pair| pair[1] - pair[0] >= 150), "{ticks:?}");
    assert_in_step(&fight);
}

#[test]
fn an_item_is_free_again_once_its_holder_is_gone() {
    let kdl = r#"
        level yard { floor "-30 -30" "30 30"; item potion 0 0 }
        motion drink 900
        brain thirsty { first { pick nearest-item potion { fetch drink reach=3 }; idle for=1 } }
        enemy imp { brain thirsty }
        encounter e { entrance 0 6; spawn imp count=3 }"#;
    let mut fight = Fight::new(stage(kdl), Default::default());
    fight.seat("a");
    let holder = |fight: &Fight| {
        let holds = |id: &u32| {
            fight.room.agent(EnemyId(*id)).is_some_and(|it| it.brain.holding().is_some())
        };
        (0..3).find(holds).expect("one of them holds it")
    };
    let mut holders = vec![];
    for end in [r#""despawn""#, r#""damage", "amount": 9999"#] {
        holders.push(holder(&fight));
        fight.send(&format!(r#"{{"type": {end}, "enemy": {}}}"#, holder(&fight)));
        fight.run(120);
    }
    assert!(!holders.contains(&holder(&fight)));
}

#[test]
fn shown_variables_and_an_explosion_reach_master_and_bystander_alike() {
    let kdl = OGRE_PACK.replace("brain brute }", "brain bomb }")
        + "\nbrain bomb {
            var fuse 2.5 shown=yes
            machine { state armed { idle; to gone when=dead }; state gone { explode } }
        }";
    let mut duel = Duel::new(&kdl, [100, 100]);
    assert_eq!([A, B].map(|player| shown(&duel.fight, player).unwrap().shown[0]), [2500; 2]);
    duel.fight.kill_enemies();
    for player in [A, B] {
        duel.until(|fight| shown(fight, player).is_some_and(|it| it.position[1] > 2.0));
    }
}

#[test]
fn a_burst_cannot_skip_a_phase() {
    let kdl = OGRE_PACK.replace("brain brute }", "brain staged }")
        + "\nbrain staged { phases {
            phase calm { idle }
            phase angry health=60 floor=yes { idle }
            phase last health=30 floor=yes { idle }
        } }";
    let mut duel = Duel::new(&kdl, [150, 300]);
    for player in ["a", "b"] {
        duel.fight
            .send(&format!(r#"{{"type": "set_stats", "player": "{player}", "damage": 1000}}"#));
    }
    duel.fight.run(40);
    for health in [600, 300] {
        (0..5).for_each(|_| duel.fight.kill_enemies());
        duel.fight.run(60);
        assert_eq!(ogre(&duel.fight).body.health, health);
        duel.fight.send(r#"{"type": "heal", "enemy": 0, "amount": 500}"#);
        duel.fight.run(30);
    }
    duel.join("late", 100);
    while ogre(&duel.fight).body.is_alive() {
        _ = [A, B].map(|player| duel.press(player, "strike"));
        duel.fight.run(40);
        assert!(duel.fight.room.now().0 < 2000);
    }
    duel.fight.run(40);
    assert_eq!(duel.fight.story("phase died won"), "phase phase died won");
    let heard = |player, phase: &str| duel.fight.heard(player, &Event::Phase(OGRE, phase.into()));
    assert_eq!(
        [heard(A, "angry"), heard(B, "last"), heard(2, "angry"), heard(2, "last")],
        [1, 1, 0, 1]
    );
}

#[test]
fn a_kill_is_reported_once_with_shares_that_add_up_however_the_master_changes_or_drops() {
    let kdl = OGRE_PACK
        .replace("health=1000", "health=70")
        .replace("motion swing 100", "motion swing 50");
    let kdl = kdl.replace("hearing=50;", "hearing=50 threat-decay=100; targeting threat margin=0;");
    let (mut handoffs, mut reissued) = (0, 0);
    for (drop_at, dropper) in (120..300).step_by(5).zip([A, B].into_iter().cycle()) {
        let mut duel = Duel::new(&kdl, [250, 80]);
        duel.fight.send(r#"{"type": "damage", "enemy": 0, "amount": 3}"#);
        for tick in 0..500 {
            duel.fight.clients[dropper].cut((drop_at..drop_at + 45).contains(&tick));
            if tick % 45 == 0 {
                duel.press(if tick % 90 == 0 { B } else { A }, "strike");
            }
            duel.fight.step();
        }
        let [death] = &duel.fight.events("died")[..] else { panic!("dropped at {drop_at}") };
        let shares = death["shares"].as_array().unwrap();
        let sum = |key: &str| shares.iter().map(|it| it[key].as_u64().unwrap()).sum::<u64>();
        assert_eq!((sum("damage"), sum("percent")), (70, 100), "{death}");
        for (player, name) in [(A, "a"), (B, "b")] {
            let dealt =
                confirmed(&duel.fight, player).filter(|it| it.victim == BodyId::Enemy(OGRE));
            let share = shares.iter().find(|it| it["player"] == name);
            let share = share.map_or(0, |it| it["damage"].as_i64().unwrap() as i32);
            assert_eq!(dealt.map(|it| it.damage).sum::<i32>(), share, "{death}");
            assert_eq!(duel.fight.heard(player, &Event::Died(BodyId::Enemy(OGRE))), 1);
        }
        handoffs += duel.fight.room.counters().handoffs;
        reissued += duel.fight.room.counters().reissued_orders;
        assert_in_step(&duel.fight);
    }
    assert!(handoffs > 60 && reissued > 0, "{handoffs} handoffs, {reissued} orders reissued");
}
