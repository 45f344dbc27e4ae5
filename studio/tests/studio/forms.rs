//! The forms that the pack's schema gives to enemies, motions and the rest.

use aggro_pack::schema;
use serde_json::{Value, json};

use crate::rig::Rig;

fn root(rig: &Rig, id: &str) -> Value {
    rig.view(id)["document"]["node"].take()
}

fn field(node: &Value, name: &str) -> Value {
    let mut fields = node["fields"].as_array().unwrap().iter();
    fields.find(|field| field["name"] == name).unwrap_or_else(|| panic!("no `{name}`")).clone()
}

#[test]
fn every_setting_and_line_of_a_declaration_is_offered_though_none_is_written() {
    let is_form = |block: &&schema::Block| !["pack", "brain", "subtree"].contains(&block.word);
    let blocks: Vec<_> = schema::declarations().filter(is_form).collect();
    let rig = Rig::sketch(&blocks.iter().map(|it| format!("{} a\n", it.word)).collect::<String>());
    for block in blocks {
        let node = root(&rig, &format!("{} a", block.word));
        for spec in block.specs() {
            let field = field(&node, spec.name);
            assert_eq!(field["doc"], spec.help);
            assert_eq!(field["kind"], spec.ty.to_string().replace('`', ""));
            if let schema::Presence::Default(default) = spec.presence {
                assert_eq!(field["default"], default);
            }
        }
        assert_eq!(node["offers"].as_array().unwrap().len(), block.lines.len(), "{}", block.word);
    }
}

#[test]
fn a_setting_is_edited_where_it_is_written() {
    let rig = Rig::sketch(
        "enemy a speed=3 {\n    health 9\n}\nencounter e {\n    spawn a { at 1 2 }\n}\n",
    );
    assert_eq!(root(&rig, "enemy a")["children"][0]["in_parent_form"], true);
    rig.fill(&field(&root(&rig, "enemy a"), "health"), "20").unwrap();
    rig.fill(&field(&root(&rig, "enemy a"), "speed"), "5").unwrap();
    let at = field(&root(&rig, "encounter e")["children"][0], "at");
    assert_eq!(at["value"], "1 2");
    rig.fill(&at, "3 0 4").unwrap();
    let expected =
        "enemy a speed=5 {\n    health 20\n}\nencounter e {\n    spawn a { at 3 0 4 }\n}\n";
    assert_eq!(rig.text("pack.kdl"), expected);
    rig.edit(field(&root(&rig, "enemy a"), "health")["clear"].take()).unwrap();
    assert!(rig.text("pack.kdl").starts_with("enemy a speed=5\n"));
}

#[test]
fn a_damage_type_goes_before_the_amount_and_can_be_taken_away() {
    let rig = Rig::sketch("damage-type fire; hit a { damage 5 }");
    let damage = |name| field(&root(&rig, "hit a")["children"][0], name);
    assert_eq!(damage("amount")["value"], "5");
    rig.fill(&damage("type of damage"), "fire").unwrap();
    assert_eq!(rig.text("pack.kdl"), "damage-type fire; hit a { damage fire 5 }");
    rig.edit(damage("type of damage")["clear"].take()).unwrap();
    assert_eq!(rig.text("pack.kdl"), "damage-type fire; hit a { damage 5 }");
}

#[test]
fn a_default_is_not_promised_where_a_value_may_be_inherited() {
    let rig = Rig::sketch("enemy a health=5; enemy b extends=a; difficulty hard { enemy a }");
    for node in [root(&rig, "enemy b"), root(&rig, "difficulty hard")["children"][0].take()] {
        assert_eq!(field(&node, "health")["default"], "inherited, or 100");
    }
}

#[test]
fn a_utility_and_a_parallel_are_built_from_the_palette_and_their_forms() {
    let rig = Rig::sketch("brain b {\n    utility\n}\nenemy e { brain b }\n");
    let insert = |parent: &str, index: usize, word: &str| {
        let parent = format!("pack.kdl#0.0{parent}");
        rig.edit(json!({ "op": "insert", "parent": parent, "index": index, "words": [word] }))
            .unwrap();
    };
    insert("", 0, "option");
    insert(".0", 0, "consider");
    insert(".0", 1, "parallel");
    insert(".0.1", 0, "aim");
    insert(".0.1", 1, "strafe");
    let option = || root(&rig, "brain b")["children"][0]["children"][0].take();
    for (child, name, value) in
        [(0, "input", "distance"), (0, "from", "9"), (0, "to", "2"), (1, "until", "second")]
    {
        rig.fill(&field(&option()["children"][child], name), value).unwrap();
    }
    let words = rig.text("pack.kdl").split_whitespace().collect::<Vec<_>>().join(" ");
    let option_text =
        "option-1 { consider distance from=9 to=2 parallel until=second { aim strafe } }";
    assert!(words.contains(option_text), "{words}");
    assert_eq!(rig.view("brain b")["index"]["problems"], json!([]));
    assert_eq!(
        (&option()["room"], &option()["children"][0]["supplies"]),
        (&json!(0), &json!("Player"))
    );
}

#[test]
fn a_subtree_that_has_a_newer_built_in_word_is_shown_as_that_subtree() {
    for word in ["utility", "option", "clear-cooldown"] {
        let rig = Rig::sketch(&format!("subtree {word} {{ idle }}; brain b {{ {word} }}"));
        assert_eq!(root(&rig, "brain b")["children"][0]["sort"], "call", "{word}");
    }
}

#[test]
fn a_models_clips_and_bones_are_offered_through_extends() {
    let pack = "motion a model=\"art/smith.glb\" clip=Hammer\n\
        motion b extends=a { hitbox 30 33 damage=1 { sphere radius=1 } }";
    let model = include_bytes!("../../../examples/smithy/smith.glb");
    let rig = Rig::new(&aggro_pack::Sources::sketch(pack).with("art/smith.glb", model));
    let motion = root(&rig, "motion b");
    let offers = |node: &Value, name, value: &str| {
        field(node, name)["options"].as_array().unwrap().contains(&value.into())
    };
    assert_eq!(field(&motion, "model")["options"], json!(["art/smith.glb"]));
    assert!(offers(&motion, "clip", "Death") && offers(&motion, "root", "none"));
    assert!(offers(&motion["children"][0]["children"][0], "bone", "hammer"));
}

#[test]
fn a_setting_that_a_balance_sheet_overrides_says_so() {
    let rig = Rig::new(&aggro_pack::Sources::starter());
    let note = |name| field(&root(&rig, "enemy ogre"), name)["note"].take();
    assert_eq!(note("health"), "balance.csv overrides it: 200, 300 on hard. ");
    assert_eq!(note("radius"), "");
    let lines = root(&rig, "enemy fencer")["children"].take();
    let brain = lines.as_array().unwrap().iter().find(|it| it["word"] == "brain").unwrap();
    assert_eq!(
        field(brain, "wariness")["note"],
        "balance.csv overrides it: 20 on easy, 85 on hard. "
    );
}
