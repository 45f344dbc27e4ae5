//! `extends` and difficulties.

use super::*;

const SWING: &str = "
    damage-type fire
    motion swing 60 {
        tracking 0 10
        hitbox 20 22 damage=10 { arc radius=2 width=90 }
        hitbox 40 42 damage=20 { arc radius=2 }
    }\n";

#[test]
fn extending_is_the_same_as_writing_it_all_out() {
    let base =
        "enemy base health=50 { meter poise 30 regen=5; meter bleed 9; sensors sight=9 hearing=3 }
        encounter one { entrance 1 1; entrance 2 2; spawn base count=2 { at 0 5 } }\n";
    let short = "
        enemy elite extends=base speed=6 { meter poise regen=8; remove meter bleed; sensors sight=12 }
        encounter two extends=one { entrance 3 3; spawn base count=4 at=\"1 0 6\"; spawn elite }
        motion heavy 70 extends=swing {
            hitbox { arc radius=3 }
            hitbox 40 damage=25 { damage fire 5 }
            remove tracking
            tracking 0 15
        }";
    let long = "
        enemy elite health=50 speed=6 { meter poise 30 regen=8; sensors sight=12 hearing=3 }
        encounter two { entrance 3 3; spawn base count=4 at=\"1 6\"; spawn elite }
        motion heavy 70 {
            tracking 0 15
            hitbox 20 22 damage=10 { arc radius=3 width=90 }
            hitbox 40 42 damage=25 { damage fire 5; arc radius=3 }
        }";
    assert_eq!(
        pack(&[SWING, base, short].concat()).data(),
        pack(&[SWING, base, long].concat()).data()
    );
}

#[test]
fn an_override_reaches_heirs_unless_they_set_it_themselves() {
    let pack = pack(
        "enemy a health=10; enemy b extends=a; enemy c extends=b health=5
         difficulty hard { enemy a health=20 }",
    );
    let health = |level| ["a", "b", "c"].map(|name| kind(at(&pack, level), name).build.health);
    assert_eq!((health("normal"), health("hard")), ([10, 10, 5], [20, 20, 5]));
}

#[test]
fn a_difficulty_overrides_numbers_and_lines_and_swaps_declarations() {
    let rest = "
        number life 10
        enemy a health=$life
        motion gentle 30 { hitbox 20 22 damage=1 { arc radius=1 } }
        difficulty easy { swap motion swing gentle }
        difficulty hard { number life 30; motion swing { hitbox 40 damage=50 } }
        difficulty cruel extends=hard { motion swing { hitbox 20 damage=40 } }";
    let pack = pack(&[SWING, rest].concat());
    let seen =
        |level| (kind(at(&pack, level), "a").build.health, damage(at(&pack, level), "swing"));
    assert_eq!(seen("easy"), (10, vec![1]));
    assert_eq!(seen("normal"), (10, vec![10, 20]));
    assert_eq!(seen("hard"), (30, vec![10, 50]));
    assert_eq!(seen("cruel"), (30, vec![40, 50]));
}

#[test]
fn a_difficulty_scales_all_enemy_health_and_damage() {
    let pack = pack(
        "pack format=1 difficulty=hard
         damage-type fire
         class mage { resist fire 50 }
         enemy a health=45
         difficulty hard enemy-health=200 enemy-damage=\"150%\"",
    );
    let hard = &pack.data().difficulties.rows()[0];
    assert_eq!(kind(hard, "a").build.health, 90);
    let resisted: Vec<_> = hard.classes.rows()[0].build.resistances.iter().map(|r| r.1).collect();
    assert_eq!(resisted, [25, -50]);
}

#[test]
fn a_difficulty_swaps_a_brain_or_a_table_file_and_sets_a_parameter() {
    let text = r#"
        brain calm rest=5 { idle for=$rest }; brain roving { wander }; brain listed { table t }
        table t file="a.csv"
        enemy a { brain calm }; enemy b { brain listed }
        difficulty easy { enemy a { brain rest=50 } }
        difficulty hard { swap brain calm roving; swap file "a.csv" "b.csv" }
        test one { enemy a at="0 0"; enemy b at="9 0"; expect row x; expect action idle who=a times="50.." }
        test two difficulty=easy { enemy a at="0 0"; expect action idle times="5..7" }
        test three difficulty=hard { enemy a at="0 0"; enemy b at="9 0"; expect action wander who=a; expect action wander who=b }"#;
    let sources = Sources::sketch(text)
        .with("a.csv", "name,priority,behavior\nx,1,idle")
        .with("b.csv", "name,priority,behavior\ny,1,wander");
    assert_eq!(passing(&sources), 3);
}
