//! The pictures in Edit show what the compiler makes, and their handles write where it reads.

use std::fs;

use aggro_pack::Sources;
use aggro_sim::brain::Registry;
use aggro_sim::math::Vec3;
use aggro_sim::pack::Pack;
use base64::Engine;
use serde_json::{Value, json};

use crate::rig::{Rig, until};

const SMITH: &[u8] = include_bytes!("../../../examples/smithy/smith.glb");

fn smithy(text: &str) -> Rig {
    Rig::new(&Sources::sketch(text).with("smith.glb", SMITH))
}

fn compiled(rig: &Rig) -> Pack {
    rig.order("save").unwrap();
    aggro_pack::check(&rig.on_disk(), &Registry::default()).into_result().unwrap()
}

fn body(rig: &Rig, document: &str) -> Value {
    rig.call("picture/body", json!({ "document": document }))
}

fn level(rig: &Rig, document: &str) -> Value {
    rig.call("picture/level", json!({ "document": document }))
}

fn words(packed: &Value) -> Vec<u32> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(packed.as_str().unwrap()).unwrap();
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}

fn floats(packed: &Value) -> Vec<f64> {
    words(packed).into_iter().map(|word| f32::from_bits(word).into()).collect()
}

fn numbers(list: &Value) -> [f64; 3] {
    [0, 1, 2].map(|axis| list[axis].as_f64().unwrap())
}

fn metres(at: Vec3) -> [f64; 3] {
    [at.x, at.y, at.z].map(|axis| f64::from(axis.raw()) / 65_536.0)
}

fn gap(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|n| (a[n] - b[n]).powi(2)).sum::<f64>().sqrt()
}

fn place(space: &[f64], [x, y, z]: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|n| space[n] * x + space[3 + n] * y + space[6 + n] * z + space[9 + n])
}

#[test]
fn bones_and_mesh_are_posed_where_the_compiler_puts_a_hitbox() {
    for (settings, scale) in
        [("", 1.0), ("scale=1.5 faces=\"+x\"", 1.5), ("\"3s\" faces=\"-z\" root=none", 1.0)]
    {
        let rig = smithy(&format!(
            "motion swing {settings} model=smith.glb clip=Hammer {{
                hitbox 10 100 damage=1 {{ sphere bone=hammer at=\"0.1 1.3 -0.2\" radius=0.2 }}
            }}"
        ));
        let (picture, pack) = (body(&rig, "motion swing"), compiled(&rig));
        let motions = &pack.data().difficulties.rows()[0].motions;
        let (figure, motion) = (&picture["figure"], &motions[motions.find("swing").unwrap()]);
        let bones = figure["bones"].as_array().unwrap();
        let hammer = bones.iter().position(|bone| bone[0] == "hammer").unwrap();
        let [spaces, joint_spaces, positions, weights] =
            ["bone_spaces", "joint_spaces", "positions", "weights"].map(|it| floats(&figure[it]));
        let joints = words(&figure["joints"]);
        let (mut first, per_frame) = (None, joint_spaces.len() / usize::from(motion.frames));
        for frame in 10..=100 {
            let centre = metres(motion.shapes_at(frame as u16).next().unwrap().1.rod().0);
            let space = &spaces[12 * (frame * bones.len() + hammer)..];
            assert!(gap(place(space, [0.1, 1.3, -0.2]), centre) < 0.002, "{settings} {frame}");
            let drawn = numbers(&picture["hitboxes"][0]["shapes"][frame - 10]["from"]);
            assert!(gap(drawn, centre) < 1e-5);

            // The hammer is rigid, so one of its corners keeps its distance from the hitbox.
            let away = |vertex: usize| {
                let bond = (4 * vertex..4 * vertex + 4).find(|it| weights[*it] > 0.99).unwrap();
                let space = &joint_spaces[frame * per_frame + 12 * joints[bond] as usize..];
                gap(place(space, [0, 1, 2].map(|n| positions[3 * vertex + n])), centre)
            };
            let nearest = || (0..positions.len() / 3).min_by(|a, b| away(*a).total_cmp(&away(*b)));
            let (corner, was) =
                *first.get_or_insert_with(|| nearest().map(|it| (it, away(it))).unwrap());
            assert!(was < 0.8 * scale && (away(corner) - was).abs() < 0.003, "{settings} {frame}");
        }
    }
}

#[test]
fn reach_counts_root_motion_and_the_size_of_a_player() {
    let rig = Rig::sketch(
        "class hero radius=0.5
        motion lunge 40 {
            travel 0 9 forward=2
            hitbox 20 22 damage=1 { sphere at=\"0 1 1\" radius=0.25 }
        }
        motion aside 40 extends=lunge { turn 10 19 by=90 }
        motion high 40 { hitbox 20 22 damage=1 { sphere at=\"0 4 1\" radius=0.25 } }",
    );
    let reach = |motion: &str| body(&rig, motion)["reach"].as_f64();
    assert!((reach("motion lunge").unwrap() - 3.75).abs() < 0.005);
    assert_eq!([reach("motion aside"), reach("motion high")], [None; 2]);
    let trial = |motion: &str, x: f32, z: f32| {
        rig.call("picture/trial", json!({ "document": motion, "target": [x, 0, z] })).as_u64()
    };
    assert_eq!(
        [trial("motion lunge", 0.0, 3.7), trial("motion lunge", 0.0, 3.8)],
        [Some(20), None]
    );
    assert_eq!(
        [trial("motion aside", 1.7, 2.0), trial("motion aside", 1e30, 2.0)],
        [Some(20), None]
    );
}

#[test]
fn a_handle_writes_a_value_where_it_is_written_and_never_in_another_declaration() {
    let rig = Rig::sketch(
        "number size 0.5
motion jab 40 {
    hitbox 30 31 damage=1 { sphere at=\"0 1 1\" radius=$size }
    hitbox 20 22 damage=1 { arc { at 0 0 1; radius 2 } }
}
motion big-jab extends=jab { hitbox 20 { arc radius=3 } }
",
    );
    let handle = |motion: &str, track: usize, name: &str| {
        let all = body(&rig, motion)["tracks"][track]["keyframes"][0][1]["handles"].take();
        all.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
    };
    for (name, value) in [("at", "1 0 2"), ("radius", "2.5"), ("width", "90")] {
        rig.fill(&handle("motion jab", 0, name), value).unwrap();
    }
    rig.fill(&handle("motion big-jab", 0, "radius"), "4").unwrap();
    let text = rig.text("pack.kdl");
    assert!(text.contains("{ arc width=90 { at 1 0 2; radius 2.5 } }"), "{text}");
    assert!(text.contains("{ hitbox 20 { arc radius=4 } }"), "{text}");
    assert_eq!(handle("motion big-jab", 0, "at")["lock"], "This is written in motion jab.");
    let named = handle("motion jab", 1, "radius");
    assert_eq!(named["numbers"], json!([0.5]));
    assert!(named["lock"].as_str().unwrap().contains("$size") && named["edit"].is_null());
}

#[test]
fn several_edits_are_one_step_of_undo_or_none() {
    let rig = Rig::sketch("motion jab 40\n");
    let insert = |parent: &str, words: Value| json!({ "op": "insert", "parent": parent, "index": 0, "words": words });
    let add = |inner: &str| {
        let hitbox = insert("pack.kdl#0", json!(["hitbox", "20", "22", "damage=1"]));
        rig.edit(json!({ "op": "several", "edits": [hitbox, insert(inner, json!(["arc", "radius=2"]))] }))
    };
    add("pack.kdl#0.7").unwrap_err();
    assert_eq!(rig.text("pack.kdl"), "motion jab 40\n");
    assert_eq!(add("pack.kdl#0.0").unwrap()["select"], "pack.kdl#0.0.0");
    assert_eq!(body(&rig, "motion jab")["hitboxes"][0]["shapes"][0]["radius"], 2.0);
    rig.order("undo").unwrap();
    assert_eq!(rig.text("pack.kdl"), "motion jab 40\n");
}

#[test]
fn places_are_drawn_where_they_compile_and_stay_movable_while_one_is_off_the_floor() {
    let rig = Rig::sketch(
        "level hall {
    floor \"-9 -9\" \"9 9\"
    floor \"-9 4 0\" \"0 4 9\" isolated=yes
    marker loft -4 4.5 4
}
enemy rat
encounter raid { entrance 0 -8; spawn rat; wave { spawn rat count=2 at=loft } }
",
    );
    let at = |picture: &Value, place: usize| picture["places"][place]["handles"][0].clone();
    let (first, pack) = (level(&rig, "encounter raid"), compiled(&rig));
    let raid = &pack.data().difficulties.rows()[0].encounters.rows()[0];
    let marker = pack.data().levels.rows()[0].markers()[0].position;
    let wanted = [marker, raid.entrances[0], raid.spawns[0].at, raid.waves[0].spawns[0].at];
    for (place, wanted) in wanted.into_iter().enumerate() {
        assert_eq!(numbers(&at(&first, place)["numbers"]), metres(wanted));
    }
    assert_eq!(first["places"][3]["handles"][1]["numbers"], json!([3.0]));

    rig.fill(&at(&first, 0), "30 30").unwrap();
    let faulty =
        rig.call("picture/level", json!({ "document": "level hall", "stamp": first["stamp"] }));
    assert!(faulty["is_stale"] == true && faulty["mesh"].is_null() && !first["mesh"].is_null());
    assert_eq!(numbers(&at(&faulty, 0)["numbers"]), [30.0, 0.0, 30.0]);
    rig.fill(&at(&faulty, 0), "3 3").unwrap();
    assert_eq!(level(&rig, "level hall")["is_stale"], false);

    let was = rig.text("pack.kdl");
    rig.edit(json!({ "op": "text", "file": "pack.kdl", "value": format!("{{ {was}"), "was": was }))
        .unwrap();
    let broken = level(&rig, "level hall");
    assert_eq!(numbers(&at(&broken, 0)["numbers"]), [3.0, 0.0, 3.0]);
    assert!(at(&broken, 0)["edit"].is_null() && broken["end"].is_null());
}

#[test]
#[cfg(unix)]
fn a_model_is_sent_only_from_within_the_pack_and_only_to_the_studios_page() {
    let rig = Rig::sketch("motion jab 40\n");
    let outside = rig.around.path().join("smith.glb");
    fs::write(&outside, SMITH).unwrap();
    std::os::unix::fs::symlink(&outside, rig.path("linked.glb")).unwrap();
    for model in ["linked.glb", "../smith.glb"] {
        let text = format!("motion jab 40 model=\"{model}\" clip=Hammer\n");
        fs::write(rig.path("pack.kdl"), &text).unwrap();
        until(|| (rig.text("pack.kdl") == text).then_some(()));
        let picture = body(&rig, "motion jab");
        assert!(picture["is_stale"] == true && picture["figure"].is_null());
    }
    assert!(rig.attempt("picture/body", json!({ "document": "file linked.glb" })).is_err());

    let request = rig.agent.post(format!("{}api/picture/body", rig.studio.url()));
    let request = request.header("origin", "http://localhost:1").content_type("application/json");
    assert_eq!(request.send(r#"{"document":"motion jab"}"#).unwrap().status(), 403);
}

#[test]
fn a_check_that_keeps_its_floors_gives_what_a_fresh_one_does() {
    let mut text = "number side 9
level hall {
    marker first 1 1
    floor \"-9 -9\" \"$side 9\"
    floor \"20 20\" \"30 30\"
    mesh ledge.obj
    jump from=\"0 0\" to=\"2 2\"
}
level forge { mesh forge.glb bake=yes; marker door 0 0 }
encounter raid level=hall { entrance first }
"
    .to_owned();
    let mut ledge = "v 40 0 0\nv 45 0 0\nv 45 0 5\nf 1 2 3\n".to_owned();
    let forge = include_bytes!("../../../examples/smithy/forge.glb");
    let (floors, registry) = (aggro_pack::Floors::default(), Registry::default());
    let changes = [
        ("", ""),
        ("first 1 1", "first 1.25 -3; item rock 2 2"),
        ("; marker door 0 0", ""),
        ("rock 2 2", "rock 200 2"),
        ("rock 200 2", "rock 4 4"),
        ("side 9", "side 12"),
        ("v 45 0 5", "v 45 0 8"),
        ("\"30 30\"", "\"30 30\" isolated=yes"),
    ];
    for (old, new) in changes {
        (text, ledge) = (text.replacen(old, new, 1), ledge.replacen(old, new, 1));
        let files = Sources::sketch(&text).with("ledge.obj", &ledge).with("forge.glb", forge);
        let again = aggro_pack::check_again(&files, &registry, &floors);
        let fresh = aggro_pack::check(&files, &registry);
        assert!(!fresh.diagnostics.all().is_empty() && fresh.pack.is_some() != new.contains("200"));
        assert_eq!(again.diagnostics.all(), fresh.diagnostics.all(), "{new}");
        assert!(
            again.pack.as_ref().map(Pack::data) == fresh.pack.as_ref().map(Pack::data),
            "{new}"
        );
    }
}
