use aggro_sim::content::WindowKind;
use aggro_sim::math::{Angle, Len, Vec3};
use aggro_sim::shape::Shape;

use super::*;

#[test]
fn the_embedded_pack_is_clean_passes_its_tests_and_has_its_two_encounters() {
    passing(&Sources::embedded());
    let pack = compile(&Sources::embedded());
    for content in pack.data().difficulties.rows() {
        let size = |name| {
            let encounter = &content.encounters[content.encounters.find(name).unwrap()];
            assert!(encounter.player_respawn.is_some());
            assert!(encounter.spawns.iter().all(|spawn| spawn.respawn.is_some()));
            encounter.spawns.iter().map(|spawn| spawn.count).sum::<u16>()
        };
        assert_eq!((size("skirmish"), size("horde")), (12, 80));
        assert_eq!(content.encounters.rows()[0].name, "skirmish");
    }
    assert_eq!(pack.data().difficulties.rows()[0].name, "normal");
}

#[test]
fn each_move_of_the_embedded_class_can_be_aimed_anywhere() {
    let pack = compile(&Sources::embedded());
    let content = at(&pack, "normal");
    for name in ["strike", "dodge", "guard", "parry"] {
        let motion = &content.motions[content.classes.rows()[0].move_named(name).unwrap()];
        assert_eq!([motion.tracking(0), motion.tracking(1)], [Some(Angle::HALF); 2], "{name}");
    }
}

#[test]
fn spelling_layout_and_file_order_do_not_change_the_hash() {
    let plain = pack(
        "damage-type fire
         motion fall 30
         motion swing 60 {
             tracking 0 12 rate=360
             cancel 50 59
             hitbox 30 33 poise=5 { damage 10; damage fire 2; arc radius=1.5 width=90 }
         }
         enemy a health=30 speed=10 death=fall { meter poise 9; meter bleed 20 }
         enemy b",
    );
    let respelled = Sources::sketch("enemy \"b\" radius=\"40cm\" health=100 // the defaults")
        .with("z/1.kdl", "\u{feff}number life 30.0\r\nmotion fall (ms)500\r\ndamage-type fire\r\n")
        .with(
            "a.KDL",
            "enemy a { meter bleed 20; meter poise 9; death fall; speed \"36km/h\"; health $life }
             /- enemy c
             hit cut { damage fire 2; drain poise 5 }
             motion swing \"1s\" { /* a /* nested */ comment */
                 hitbox \"0.5s\" 33 hit=cut damage=1e1 { arc { width \"90deg\"; radius \"150cm\" } }
                 cancel 50 59; tracking 0 \"200ms\"
             }",
        );
    assert_eq!(compile(&respelled).hash(), plain.hash());
    let changed = respelled.with("z/1.kdl", "number life 31; motion fall 30; damage-type fire");
    assert_ne!(compile(&changed).hash(), plain.hash());
}

#[test]
fn travel_and_turn_add_up_exactly() {
    let pack =
        pack("motion spin 30 { travel 3 9 forward=1; travel 8 20 right=-2; turn 0 28 by=720 }");
    let spin = motion(at(&pack, "normal"), "spin");
    assert_eq!(spin.root.iter().fold(Vec3::ZERO, |sum, step| sum + *step), Vec3::ground(-2, 1));
    assert_eq!((spin.root[2], spin.root[21]), (Vec3::ZERO, Vec3::ZERO));
    assert_eq!(spin.turn.iter().map(|turn| i32::from(*turn)).sum::<i32>(), 2 << 16);
}

#[test]
fn keyframes_are_joined_by_straight_lines_and_an_arc_sweeps_through_the_front() {
    let pack = pack(
        "motion cut 60 {
             hitbox 20 24 damage=1 { arc radius=1 heading=-120; arc radius=3 heading=120 }
             hitbox 30 36 damage=1 {
                 sphere at=\"0 0\" radius=1 frame=32; sphere at=\"0 4\" radius=1 frame=34
             }
         }",
    );
    let shape = |frame| motion(at(&pack, "normal"), "cut").shapes_at(frame).next().unwrap().1;
    let Shape::Arc { radius, heading, .. } = shape(22) else { panic!() };
    assert_eq!((radius, heading), (Len::metres(2), Angle::ZERO));
    for (frame, z) in [(30, 0), (33, 2), (36, 4)] {
        let centre = Vec3::ground(0, z);
        assert_eq!(shape(frame), Shape::Sphere { centre, radius: Len::metres(1) });
    }
}

#[test]
fn hitboxes_share_a_group_only_when_they_name_it() {
    let pack = pack(
        "motion combo 90 {
             hitbox 50 52 damage=7 { arc radius=1 }
             hitbox 20 22 group=first damage=5 { arc radius=1 }
             hitbox 22 26 group=first { arc radius=2 }
             guard 0 5 absorb=50 meter=stamina
         }",
    );
    let content = at(&pack, "normal");
    let combo = motion(content, "combo");
    assert_eq!(combo.hitboxes.iter().map(|hitbox| hitbox.group).collect::<Vec<_>>(), [0, 0, 1]);
    assert_eq!(damage(content, "combo"), [5, 7]);
    assert!(
        combo.is_open(WindowKind::Guard { absorb: 50, meter: content.meters.find("stamina") }, 5)
    );
}
