//! Motions, hitboxes and parts that come from glTF files.

use aggro_sim::content::CueKind;
use aggro_sim::math::{Angle, Vec3};
use serde_json::json;

use super::gltf::{moving, with_models};
use super::*;

fn metres(at: Vec3) -> [f64; 3] {
    [at.x, at.y, at.z].map(|axis| f64::from(axis.raw()) / 65_536.0)
}

#[track_caller]
fn assert_near(at: Vec3, expected: [f64; 3], what: &str) {
    // Blender exports a cubic key with slopes that are only near to those of its own curve.
    let tolerance = if what.starts_with("cubic.gltf ") { 0.03 } else { 0.004 };
    let gap = metres(at).iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt();
    assert!(gap < tolerance, "{what}: {:?} is {gap:.4} m from {expected:?}", metres(at));
}

/// Where a body that began at the origin is once it has played `frame`, and its facing.
fn stance(motion: &Motion, frame: u16) -> (Vec3, Angle) {
    (0..=usize::from(frame)).fold((Vec3::ZERO, Angle::ZERO), |(at, facing), frame| {
        let facing = facing.turned(motion.turn.get(frame).copied().unwrap_or(0).into());
        (at + motion.root.get(frame).copied().unwrap_or_default().rotated(facing), facing)
    })
}

fn end(motion: &Motion) -> (Vec3, Angle) {
    stance(motion, motion.frames - 1)
}

/// The second end of a motion's first hitbox, in the space in which the body began.
fn tip(motion: &Motion, frame: u16) -> Vec3 {
    let (at, facing) = stance(motion, frame);
    motion.shapes_at(frame).next().unwrap().1.placed(at, facing).rod().1
}

/// Compiles `line`, with the hammer as a hitbox up to frame `last`. A player plays it, so it needs no wind-up.
fn hammering(line: &str, last: u16) -> Motion {
    let text = format!(
        r#"class a {{ move m m }}
        motion m {line} {{ hitbox 0 {last} damage=1 {{ capsule bone=hammer to="0 1.3 0" radius=0.2 }} }}"#
    );
    motion(at(&compile(&with_models(&text)), "normal"), "m").clone()
}

/// The files differ in frame rate, sort of key, armature scale and rotation, and in which bone moves.
#[test]
fn a_bone_is_where_blender_has_it_on_every_frame() {
    let rows: Vec<Vec<_>> = include_str!("fixtures/models/hammer.csv")
        .lines()
        .skip(1)
        .map(|it| it.split(',').collect())
        .collect();
    let takes: Vec<_> = rows.chunk_by(|a, b| a[..2] == b[..2]).collect();
    assert_eq!(takes.len(), 8);
    for take in takes {
        let (file, clip) = (take[0][0], take[0][1]);
        let frames = if clip == "Hammer" { 110 } else { 60 };
        let motion = hammering(&format!("model={file} clip={clip}"), frames - 2);
        assert_eq!((motion.frames, motion.clip.as_deref()), (frames, Some(clip)), "{file}");
        for row in take {
            let expected = [3, 4, 5].map(|column| row[column].parse().unwrap());
            assert_near(tip(&motion, row[2].parse().unwrap()), expected, &row.join(" "));
        }
    }
}

#[test]
fn root_motion_is_the_same_on_a_root_bone_as_on_the_hips() {
    for file in ["smith.glb", "hips.glb", "cubic.gltf", "step.glb"] {
        let stepping = hammering(&format!("model={file} clip=Hammer"), 9);
        assert_near(end(&stepping).0, [0.0, 0.0, 1.0], file);
        assert!(stepping.turn.is_empty(), "{file}");

        let (at, facing) = end(&hammering(&format!("model={file} clip=Turn"), 9));
        assert_near(at, [1.0, 0.0, 1.0], file);
        assert!(facing.apart(Angle::QUARTER) < Angle::degrees(1), "{file}: {facing:?}");

        let falling = hammering(&format!("model={file} clip=Death"), 9);
        assert!(falling.root.is_empty() && falling.turn.is_empty(), "{file}");
    }
}

#[test]
fn a_clip_can_be_played_in_place_moved_further_and_stretched() {
    let plain = hammering("model=smith.glb clip=Hammer", 100);
    let still = hammering("model=smith.glb clip=Hammer root=none", 100);
    assert!(still.root.is_empty());
    assert_near(tip(&still, 60), metres(tip(&plain, 60)), "the pose keeps the step");

    let slow = hammering("220 model=smith.glb clip=Hammer", 200);
    assert_near(tip(&slow, 90), metres(tip(&plain, 45)), "at half speed");

    let text = "motion Hammer model=smith.glb { travel 0 9 forward=2 }";
    let pack = compile(&with_models(text));
    assert_near(end(motion(at(&pack, "normal"), "Hammer")).0, [0.0, 0.0, 3.0], "travel adds");
}

#[test]
fn a_models_right_hand_is_on_the_bodys_right_at_any_scale_and_facing() {
    for (settings, expected) in [
        ("", [0.6, 1.1, 1.3]),
        ("scale=2", [1.2, 2.2, 1.3]),
        ("faces=-z", [-0.6, 1.1, -1.3]),
        ("faces=+x", [1.3, 1.1, -0.6]),
        ("faces=-x", [-1.3, 1.1, 0.6]),
    ] {
        let motion = hammering(&format!("model=smith.glb clip=Idle {settings}"), 9);
        assert_near(tip(&motion, 0), expected, settings);
    }
}

#[test]
fn a_cubic_key_follows_its_slopes() {
    // Over two seconds z goes from 0 to 1, leaving at 3 m/s and arriving at -1 m/s.
    let values = [0., 0., 0., 0., 0., 0., 0., 0., 3., 0., 0., -1., 0., 0., 1., 0., 0., 0.];
    let model =
        moving(json!([{ "name": "root" }]), &[("", 0, "CUBICSPLINE", &[0.0, 2.0], &values)]);
    let pack = compile(&Sources::sketch("motion m model=a.gltf").with("a.gltf", model.to_string()));
    let motion = motion(at(&pack, "normal"), "m");
    assert_near(stance(motion, 30).0, [0.0, 0.0, 1.09375], "a quarter of the way");
    assert_near(stance(motion, 60).0, [0.0, 0.0, 1.5], "half way");
    assert_near(end(motion).0, [0.0, 0.0, 1.0], "at the end");
}

const SMITH: &str = r#"
    enemy smith model=smith.glb stance=Idle stagger=reel death=fall {
        part head { sphere bone=head at="0 0.25 0" radius=0.3 }
        part arm { capsule bone=arm.r to-bone=hand.r radius=0.2 }
        part base { sphere at="0 0.5 0" radius=0.5 }
    }
    motion reel 30
    motion fall model=hips.glb clip=Death { pose arm 10 19 { sphere at="0 1 0" radius=1 } }"#;

#[test]
fn a_part_follows_its_bone_in_each_clip_that_its_enemy_plays_even_from_another_file() {
    let pack = compile(&with_models(&format!("{SMITH}; motion unused model=smith.glb clip=Roar")));
    let content = at(&pack, "normal");
    let [arm, base, head] = ["arm", "base", "head"].map(|it| content.parts.find(it).unwrap());
    let rests = &kind(content, "smith").build.parts;
    assert_near(rests[0].shape.rod().1, [0.6, 1.3, 0.0], "the hand");
    assert_near(rests[2].shape.rod().0, [0.0, 2.35, 0.0], "the head");

    let fall = motion(content, "fall");
    assert_near(fall.pose_at(head, 59).unwrap().rod().0, [0.0, 0.404, -2.049], "the fallen head");
    assert_near(fall.pose_at(arm, 15).unwrap().rod().0, [0.0, 1.0, 0.0], "a written pose wins");
    assert!(
        (0..60)
            .all(|frame| fall.pose_at(arm, frame).is_some() && fall.pose_at(base, frame).is_none())
    );
    assert!(motion(content, "reel").poses.is_empty() && motion(content, "unused").poses.is_empty());
}

#[test]
fn a_shot_leaves_from_where_its_bone_is_on_that_frame() {
    let text = "projectile coal speed=9 damage=1
        motion m model=smith.glb clip=Throw { shoot 50 coal bone=hand.l; ray 88 damage=1 bone=hand.l }";
    let pack = compile(&with_models(text));
    let cues = &motion(at(&pack, "normal"), "m").cues;
    let (CueKind::Shoot { muzzle: first, .. }, CueKind::Ray { muzzle: last, .. }) =
        (cues[0].kind, cues[1].kind)
    else {
        panic!("{cues:?}")
    };
    let (sin, cos) = 70_f64.to_radians().sin_cos();
    assert_near(first, [-0.6, 2.0 - 0.7 * cos, 0.7 * sin], "the raised hand");
    assert!(
        last.within(Vec3::new(first.x, last.y, last.z), aggro_sim::math::Len::mm(1))
            && last.z < first.z / 10
    );
}

#[test]
fn a_bones_hitbox_hits_on_its_own_side_in_a_real_fight() {
    let text = r#"
        enemy smith speed=0 turn-rate=0 { brain smith }
        brain smith { if has-target { attack blow } }
        motion blow model=smith.glb clip=Idle {
            hitbox 46 52 damage=10 { sphere bone=hammer at="0 1.3 0" radius=0.3 }
        }
        test right { enemy smith at="0 0" facing=0; player at="0.7 1.5"; expect hit within=100 }
        test left { enemy smith at="0 0" facing=0; player at="-0.7 1.5"; expect motion blow within=60; expect no hit within=100 }"#;
    assert_eq!(passing(&with_models(text)), 2);
}

#[test]
fn a_mistake_about_a_model_names_its_cause_and_the_nearest_names() {
    let text = r#"motion a model=smith.glb clip=hamer
motion b model=smith.glb clip=Hammer { hitbox 20 30 damage=1 { sphere bone=hand radius=1 } }
motion c 60 { hitbox 20 30 damage=1 { sphere bone=head radius=1 } }
motion d clip=Hammer
motion e model=smith.glb
motion f model=smith.fbx
motion g model=pack.kdl
motion h model=smith.glb clip=Hammer root=pelvis
motion i model=smith.glb clip=Hammer scale=100 { hitbox 20 30 damage=1 { sphere bone=head radius=1 } }
motion j model=smith.glb clip=Hammer { hitbox 100 120 damage=1 { sphere bone=head radius=1 } }
motion k model=smith.glb clip=Hammer { hitbox 20 30 damage=1 { sphere bone=head radius=1; sphere bone=hips radius=1 } }
motion l model=smith.glb clip=Hammer { hitbox 20 30 damage=1 { capsule bone=head radius=1 } }
enemy m { part head { sphere bone=head radius=1 } }"#;
    let mut said = briefly(&check(&with_models(text), &Registry::default()).diagnostics);
    for variant in [
        "enemy giant extends=smith scale=2 { remove part head; remove part arm; part horn { sphere bone=head radius=1 } }",
        "enemy elder extends=smith { part head { sphere radius=0.5 } }",
    ] {
        said += &briefly(
            &check(&with_models(&format!("{SMITH}\n{variant}")), &Registry::default()).diagnostics,
        );
    }
    insta::assert_snapshot!(said);
}
