use aggro_pack::Sources;
use aggro_sim::brain::{Action, Actor, Args, ObjectKind, Param, ParamKind, Registry, Spec, Status};
use aggro_sim::dice::Dice;
use aggro_studio::Options;
use serde_json::{Value, json};

use crate::rig::Rig;

const BRAIN: &str = "\
// The file's own.
brain wolf {
    first {
        // Hunts.
        if has-target { chase   within=(m)2 } // Close.

        /* Otherwise. */
        wander radius=5; idle
    }
}
";

/// Makes one edit to `BRAIN`, and holds the result to `BRAIN` with `from` replaced by `to`.
#[track_caller]
fn changes(edit: Value, from: &str, to: &str) {
    assert!(BRAIN.contains(from));
    for style in [
        |text: &str| text.to_owned(),
        |text: &str| text.replace('\n', "\r\n").replace("    ", "\t"),
    ] {
        let rig = Rig::sketch(&style(BRAIN));
        rig.edit(edit.clone()).unwrap();
        let expected = style(&BRAIN.replace(from, to));
        assert_eq!(String::from_utf8(rig.saved("pack.kdl")).unwrap(), expected);
        rig.order("undo").unwrap();
        assert_eq!(rig.saved("pack.kdl"), style(BRAIN).as_bytes());
        rig.order("redo").unwrap();
        assert_eq!(rig.saved("pack.kdl"), expected.as_bytes());
    }
}

#[test]
fn setting_a_value_touches_nothing_else() {
    let set = |slot: &str, value: &str| json!({ "op": "set", "key": "pack.kdl#0.0.0.0", "slot": slot, "value": value });
    changes(set("within", "3"), "(m)2", "3");
    changes(set("within", ""), "   within=(m)2", "");
    changes(set("for", "2s"), "(m)2", "(m)2 for=\"2s\"");
    changes(set("name", "a\"}\n//"), "(m)2", "(m)2 name=\"a\\\"}\\u{a}//\"");
}

#[test]
fn a_node_moves_with_its_comments() {
    let hunt = "        // Hunts.\n        if has-target { chase   within=(m)2 } // Close.\n";
    let rest = "\n        /* Otherwise. */\n        wander radius=5; idle\n";
    let edit =
        json!({ "op": "move", "key": "pack.kdl#0.0.0", "parent": "pack.kdl#0.0", "index": 3 });
    changes(edit, &format!("{hunt}{rest}"), &format!("{rest}{hunt}"));
}

#[test]
fn a_block_on_one_line_opens_out_when_it_gains_a_child() {
    let edit = json!({ "op": "insert", "parent": "pack.kdl#0.0.0", "index": 1, "words": ["face", "for=2s"] });
    let opened = "{\n            chase   within=(m)2\n            face for=\"2s\"\n        }";
    changes(edit, "{ chase   within=(m)2 }", opened);
}

#[test]
fn removing_an_only_child_removes_the_braces() {
    changes(json!({ "op": "remove", "key": "pack.kdl#0.0.0.0" }), " { chase   within=(m)2 }", "");
    changes(json!({ "op": "remove", "key": "pack.kdl#0.0.1" }), "wander radius=5; ", "");
    changes(json!({ "op": "remove", "key": "pack.kdl#0.0.2" }), "; idle", "");
}

#[derive(Clone, Debug, PartialEq)]
struct Shape(String, Vec<Shape>);

impl Shape {
    fn of(node: &Value) -> Shape {
        let children = node["children"].as_array().unwrap().iter().map(Shape::of);
        Shape(node["word"].as_str().unwrap().to_owned(), children.collect())
    }

    fn at(&mut self, path: &[usize]) -> &mut Vec<Shape> {
        path.iter().fold(&mut self.1, |children, index| &mut children[*index].1)
    }

    fn pick(&mut self, dice: &mut Dice) -> Vec<usize> {
        let mut path = Vec::new();
        while !self.at(&path).is_empty() && dice.below(4) > 0 {
            path.push(dice.below(self.at(&path).len() as u32) as usize);
        }
        path
    }

    fn sweep(&mut self) {
        self.1.retain(|child| !child.0.is_empty());
        self.1.iter_mut().for_each(Shape::sweep);
    }
}

#[test]
fn any_run_of_edits_gives_the_tree_that_was_asked_for_and_keeps_what_stands_apart() {
    let (before, after) = ("/* é */ enemy  a\t// x\n\n", "\n\n/-enemy b { c }\nenemy  c");
    let brain = "brain w { first { a; /-z; b { c } /* k */ }\n  // n\n d \\\n 1 {\n e }; f {} }";
    for seed in 0..4 {
        let (rig, mut dice) = (Rig::sketch(&format!("{before}{brain}{after}")), Dice::new(seed));
        let shown = || Shape::of(&rig.view("brain w")["document"]["node"]);
        let key = |path: &[usize]| {
            path.iter().fold("pack.kdl#1".to_owned(), |key, at| format!("{key}.{at}"))
        };
        let mut tree = shown();
        for step in 0..60 {
            let (path, to, word) = (tree.pick(&mut dice), tree.pick(&mut dice), format!("n{step}"));
            let index = dice.below(tree.at(&to).len() as u32 + 1) as usize;
            let edit = match (dice.below(7), path.split_last()) {
                (0 | 1, Some((at, parent))) if !to.starts_with(&path) => {
                    let node = std::mem::replace(
                        &mut tree.at(parent)[*at],
                        Shape(String::new(), Vec::new()),
                    );
                    tree.at(&to).insert(index, node);
                    tree.sweep();
                    json!({ "op": "move", "key": key(&path), "parent": key(&to), "index": index })
                }
                (2, Some((at, parent))) => {
                    let node = &mut tree.at(parent)[*at];
                    *node = Shape(word.clone(), vec![node.clone()]);
                    json!({ "op": "wrap", "key": key(&path), "words": [word] })
                }
                (3, Some((at, parent))) => {
                    let children = tree.at(&path).clone();
                    tree.at(parent).splice(*at..=*at, children);
                    json!({ "op": "unwrap", "key": key(&path) })
                }
                (4, Some((at, parent))) if path.len() > 1 => {
                    tree.at(parent).remove(*at);
                    json!({ "op": "remove", "key": key(&path) })
                }
                (5, Some((at, parent))) => {
                    let copy = tree.at(parent)[*at].clone();
                    tree.at(parent).insert(*at, copy);
                    json!({ "op": "duplicate", "key": key(&path) })
                }
                _ => {
                    tree.at(&to).insert(index, Shape(word.clone(), Vec::new()));
                    json!({ "op": "insert", "parent": key(&to), "index": index, "words": [word] })
                }
            };
            let was = rig.text("pack.kdl");
            rig.edit(edit.clone()).unwrap_or_else(|why| panic!("{why}: {edit} on\n{was}"));
            assert_eq!(shown(), tree, "seed {seed}: {edit} on\n{was}");
        }
        let text = rig.text("pack.kdl");
        assert!(text.starts_with(before) && text.ends_with(after), "{text}");
    }
}

#[test]
fn an_edit_that_names_nothing_is_refused() {
    let rig = Rig::sketch(BRAIN);
    for key in ["pack.kdl#", "pack.kdl#9", "pack.kdl#0.0.18446744073709551615", "other.kdl#0"] {
        for op in ["remove", "unwrap", "duplicate"] {
            assert!(rig.edit(json!({ "op": op, "key": key })).is_err(), "{op} {key}");
        }
        assert!(rig.edit(json!({ "op": "wrap", "key": key, "words": ["once"] })).is_err());
    }
    let inward =
        json!({ "op": "move", "key": "pack.kdl#0.0", "parent": "pack.kdl#0.0.0", "index": 0 });
    assert!(rig.edit(inward).unwrap_err().contains("into itself"));
    assert_eq!(rig.status()["revision"], 1);
}

#[test]
fn a_number_can_be_given_to_a_difficulty_and_taken_back() {
    let pack = "number pace 3\nenemy wolf speed=$pace\ndifficulty hard\n";
    let rig = Rig::sketch(pack);
    let cell =
        || rig.view("numbers by difficulty")["document"]["grid"]["rows"][3]["cells"][2].take();
    assert_eq!(cell()["default"], "3");
    rig.fill(&cell(), "5").unwrap();
    assert_eq!(rig.text("pack.kdl"), pack.replace("hard", "hard {\n    number pace 5\n}"));
    rig.edit(cell()["clear"].clone()).unwrap();
    assert_eq!(rig.text("pack.kdl"), pack);
}

#[test]
fn a_pack_with_errors_opens_and_each_fault_leads_to_its_place() {
    let rig = Rig::new(&Sources::sketch(BRAIN).with("broken.kdl", "brain x {"));
    let view = rig.view("brain wolf");
    assert_eq!(view["index"]["problems"][0]["document"], "file broken.kdl");
    assert_eq!(view["document"]["node"]["children"][0]["word"], "first");
    let mend = json!({ "op": "text", "file": "broken.kdl", "value": "brain x { chase }", "was": "brain x {" });
    rig.edit(mend).unwrap();
    assert_eq!(rig.view("")["index"]["problems"][0]["key"], "broken.kdl#0.0");
}

struct Howl;

impl Action for Howl {
    const SPEC: Spec = Spec::new("howl", 1, "Howls at the player.")
        .params(&[Param::new("pitch", ParamKind::Choice(&["low", "high"]), "How it sounds.")])
        .input(ObjectKind::Player);
    type State = ();

    fn new(_: &Args) -> Howl {
        Howl
    }

    fn enter(&self, _: &mut Actor) {}

    fn tick(&self, (): &mut (), _: &mut Actor) -> Status {
        Status::Done
    }
}

#[test]
fn a_games_own_node_is_offered_with_its_parameters() {
    let files = Sources::sketch("brain wolf { if has-target { howl } }");
    let rig = Rig::with(&files, Options::default(), Registry::default().action::<Howl>());
    let palette = rig.call("palette", json!({}));
    let offer =
        palette["nodes"].as_array().unwrap().iter().find(|it| it["words"] == json!(["howl"]));
    assert_eq!(offer.unwrap()["needs"], "Player");
    let guard = &rig.view("brain wolf")["document"]["node"]["children"][0];
    assert_eq!(guard["supplies"], "Player");
    let pitch = &guard["children"][0]["fields"][0];
    assert_eq!(pitch["choices"], json!(["low", "high"]));
    rig.fill(pitch, "low").unwrap();
    assert_eq!(rig.view("")["index"]["problems"], json!([]));
}
