//! What `aggro import` lists and drafts.

use aggro_pack::{ImportOptions, Imported, import};
use serde_json::Value;

use super::gltf::{CUBIC, with_models};
use super::*;

fn imported(sources: &Sources, path: &str) -> Imported {
    import(sources, path, &ImportOptions::default()).unwrap()
}

#[test]
fn a_model_is_listed_and_drafted() {
    let Imported { listing, draft, .. } = imported(&with_models(""), "smith.glb");
    insta::assert_snapshot!(format!("{listing}\n\n{draft}"));
}

#[test]
fn each_draft_is_clean_and_its_enemy_fights_and_can_be_killed() {
    for (file, name) in [("smith.glb", "smith"), ("hips.glb", "hips"), ("cubic.gltf", "cubic")] {
        let sources = with_models(&format!(
            r#"test strikes {{ enemy {name} at="0 8"; player at="0 0"; expect hit within="8s" }}
            test dies {{
                enemy {name} at="0 8"; player at="0 0" health=5000 {{ follow; do strike every=40 }}
                expect motion {name}-death within="30s"
            }}"#
        ));
        let draft = imported(&sources, file).draft;
        assert_eq!(passing(&sources.with("draft.kdl", draft)), 2);
    }
}

#[test]
fn an_artists_names_stay_text_in_the_listing_and_the_draft() {
    let mut model: Value = serde_json::from_slice(CUBIC).unwrap();
    model["animations"][1]["name"] = "Attack\" }\nenemy stray\u{1b}[2J".into();
    let nodes = model["nodes"].as_array_mut().unwrap();
    nodes.iter_mut().find(|it| it["name"] == "hammer").unwrap()["name"] = "hammer\\\"; 槌".into();
    let sources = with_models("").with("my model.gltf", model.to_string());
    let Imported { listing, draft, .. } = imported(&sources, "my model.gltf");
    assert!(!listing.contains('\u{1b}') && draft.contains("hitbox"), "{draft}");
    let pack = compile(&sources.with("draft.kdl", draft));
    assert_eq!(at(&pack, "normal").kinds.names().collect::<Vec<_>>(), ["my-model"]);
}

#[test]
fn the_weapon_the_name_and_the_scale_can_be_given() {
    let mut options = ImportOptions::default();
    (options.name, options.weapon, options.scale) =
        (Some("giant".into()), Some("hand.l".into()), Some(2.0));
    let draft = import(&with_models(""), "smith.glb", &options).unwrap().draft;
    assert!(draft.contains("enemy giant") && draft.contains("height=5.2"), "{draft}");
    assert!(!draft.contains("bone=\"hammer\""), "{draft}");
    assert_eq!(told(&with_models("").with("draft.kdl", draft)), "");

    options.weapon = Some("hamer".into());
    let refusal = import(&with_models(""), "smith.glb", &options).unwrap_err();
    assert_eq!(refusal, "it has no bone `hamer`; did you mean `hammer`?");
}

#[test]
fn a_level_far_from_the_origin_is_drafted_with_an_offset_and_two_markers_that_a_walk_joins() {
    let corners =
        [(5000, 0), (5030, 0), (5030, 8), (5000, 8), (5040, 0), (5044, 0), (5044, 4), (5040, 4)];
    let vertices: String = corners.iter().map(|(x, z)| format!("v {x} 0 {z}\n")).collect();
    let sources = Sources::sketch("level a size=9; encounter a level=a")
        .with("Long Hall.obj", vertices + "f 4 3 2 1\nf 8 7 6 5");
    let draft = imported(&sources, "Long Hall.obj").draft;
    assert!(draft.contains(r#"bake=yes offset="-5000 0 0""#), "{draft}");
    let fight = r#"enemy dog { brain dog; sensors hearing=99 }; brain dog { if has-target { first { attack bite range=2; chase } } }
        motion bite 40 { hitbox 20 24 damage=1 { arc radius=2 } }
        test crossed level=long-hall { enemy dog at=start; player at=end; expect hit within="12s" }"#;
    assert_eq!(passing(&sources.with("hall.kdl", draft).with("fight.kdl", fight)), 1);
}

#[test]
fn a_file_that_cannot_be_read_is_refused_at_its_line() {
    let sources = Sources::default().with("a.obj", "v 0 0 0\nv 1 zero 0");
    assert_eq!(
        import(&sources, "a.obj", &ImportOptions::default()).unwrap_err(),
        "line 2: `zero` is not a number"
    );
}
