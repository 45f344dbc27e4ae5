//! However an enemy loses health, it stops at a phase's floor and counts in someone's share.

use aggro_client_sim::Fight;
use serde_json::{Value, json};

use crate::backend::*;
use crate::duel::*;

/// A boss between two players. It cannot change phase until its roar of ten seconds has ended.
fn boss(venom: &str, stab: &str) -> Duel {
    let kdl = format!(
        r#"modifier venom lasts="60s" {venom}
        modifier blight lasts="60s" regen=-30
        class hero {{ move strike stab; move curse curse }}
        motion stab 30 {{ tracking 0 1 rate=10800; hitbox 5 8 {stab} {{ arc radius=3 }} }}
        motion curse 30 {{ tracking 0 1 rate=10800; hitbox 5 8 modifier=blight {{ arc radius=3 }} }}
        hit gash {{ drain bleed 10 }}
        motion roar 600
        enemy boss health=1000 {{
            meter bleed 10 damage=900 modifier=venom; sensors hearing=50; brain boss
        }}
        brain boss {{ phases {{
            phase one {{ play roar }}
            phase two health="50%" floor=yes {{ play roar }}
            phase three health="20%" floor=yes {{ play roar }}
        }} }}
        encounter e {{ entrance 0 0; entrance 0 4.4; spawn boss at="0 2" }}"#
    );
    Duel::new(&kdl, [100, 150])
}

/// Kills the boss with commands, and gives each player's damage, and then nobody's.
fn shares(fight: &mut Fight) -> [Value; 3] {
    while fight.story("died").is_empty() {
        fight.kill_enemies();
        fight.run(100);
    }
    let died = fight.events("died").remove(0);
    [json!("a"), json!("b"), Value::Null].map(|player| {
        let share = died["shares"].as_array().unwrap().iter().find(|it| it["player"] == player);
        share.map_or(json!(0), |share| share["damage"].clone())
    })
}

#[test]
fn poison_and_a_bleed_stop_at_each_floor_on_any_timeline_and_count_for_their_dealer() {
    let (venom, gash) = ("damage=1 modifier=venom", "damage=1 hit=gash");
    for (stab, dealer) in [(venom, A), (venom, B), (gash, B)] {
        let mut duel = boss("regen=-600", stab);
        duel.press(dealer, "strike");
        for tick in 0..1500 {
            // The server takes the boss over, and later hands it on.
            duel.fight.clients[dealer].cut((100..200).contains(&tick));
            duel.fight.step();
            let boss = ogre(&duel.fight);
            let floor = [500, 200, 1][usize::from(boss.brain.phase())];
            assert!(boss.body.health >= floor, "{} at tick {tick}", boss.body.health);
        }
        assert_eq!(ogre(&duel.fight).body.health, 1);
        assert!(duel.fight.room.counters().takeovers > 0);
        let mut expected = [0, 0, 1];
        expected[dealer] = 999;
        assert_eq!(shares(&mut duel.fight), expected);
        assert_in_step(&duel.fight);
    }
}

#[test]
fn two_poisons_share_what_is_lost_by_their_strength_even_after_a_dealer_has_left() {
    let mut duel = boss("regen=-10", "modifier=venom");
    duel.until(|fight| fight.room.now().0 % 60 == 1);
    duel.press(A, "strike");
    duel.press(B, "curse");
    duel.fight.run(100);
    duel.fight.leave(B);
    duel.until(|fight| ogre(fight).body.health <= 600);
    duel.fight.run(2400);
    let [a, b, nobody] = shares(&mut duel.fight).map(|share| share.as_i64().unwrap());
    assert!((245..=260).contains(&a) && (a + b, nobody) == (999, 1), "{a} {b} {nobody}");
    assert_in_step(&duel.fight);
}
