//! Holds the schema to what the checker does. Each test goes through every declared setting, and
//! changes it in a small pack. A new setting needs nothing here; a new block needs a line in
//! `EXAMPLES`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use aggro_pack::outline::{self, Line, spell};
use aggro_pack::schema::{self, Block, Kind, Measure, Position, Presence, Role, Spec};
use serde_json::json;

use super::*;

/// Every block is in one of these packs, with its settings as `key=value`. Things that others refer
/// to are called `a` and `b`.
const EXAMPLES: [&str; 13] = [
    "pack format=1; class a; class b speed=$n; encounter a; encounter b; number n 3; number m 4
     difficulty a enemy-health=50 { swap number n m }; difficulty b; number spare 5
     enemy z; enemy a; balance \"a.csv\"; balance \"tabs.xlsx\"; enemy wolf; enemy 小鬼; difficulty hard
     damage-type fire",
    "faction a; damage-type a; damage-type b; modifier a; modifier b rate=60; motion a 9; motion b 9
     brain a { idle }; brain b { wander }
     class z { move a a; meter a 5; resist a 5 }; class a health=5
     enemy z { brain a; sensors; targeting nearest }; enemy a health=5",
    "damage-type a; damage-type b; modifier a; motion a 9; motion b 9; class z { meter a 5; meter b 5 }
     hit y { damage a 5; drain a 5; grab a; tags a }; hit a damage=3 knockback=1; hit b damage=4
     projectile z speed=5 damage=1; projectile a speed=6 damage=2 gravity=1; projectile b speed=7 damage=1
     motion z 3600 {
         hitbox 20 30 damage=1 hit=y { arc radius=1; arc radius=2 }
         hitbox 40 50 damage=1 group=a { sphere at=\"0 1 0\" radius=1; sphere at=\"0 1 0\" radius=2 }
         hitbox 60 70 damage=1 { capsule from=\"0 0\" to=\"0 1\" radius=1; capsule from=\"0 0\" to=\"0 1\" radius=2 }
         shoot 20 a
     }",
    "modifier a; modifier b; class z { meter a 5; meter b 5 }; motion a 9 steering=5
     motion z 60 {
         tracking 0 30; travel 0 30 forward=1; turn 0 30 by=5; cancel 0 30; invulnerable 0 30; hyper-armour 0 30
         parryable 0 30; parry 0 30; guard 0 30; cost a 5; heal 5 5; apply 5 a; revive 5
     }",
    "motion a 9; motion b 9; modifier a; modifier b rate=60; damage-type a; damage-type b
     zone z radius=1 damage=1; zone a radius=2 damage=1; zone b radius=3 damage=1
     enemy z {
         part a health=5 { sphere at=\"0 1 0\" radius=1 }; part b { sphere at=\"0 2 0\" radius=1 }
         react a a; react b a; meter a 5
     }
     hit a affects=allies shield=5; hit b damage=2; projectile a speed=5 damage=1
     zone y radius=1 hit=a; projectile y speed=5 hit=a
     motion z 60 {
         ray 20 damage=1 falloff=1; place 20 a; travel 0 59 forward=1; stretch 0 30
         pose a 0 30 { sphere at=\"0 1 0\" radius=1 }
     }
     motion y 60 { ray 20 hit=a; ray 25 hit=b; hitbox 20 30 hit=a { arc radius=1 } }",
    "motion a 9; motion b 9; enemy z { flight fall=a; area-cost a 3 }; motion z 3600 { dive 0 3000 }",
    "motion a 9; motion b 9; class a; class b speed=3; class z { meter a 5; meter b 5; move a z }
     motion z 60 { combo 0 30 a; release 0 30 a; refill 5 poise; become 5 a }",
    "level a size=20 {
         area a \"0 0\" \"5 5\"; gate a from=\"-11 8\" to=\"11 8\"; gate b from=\"-11 -8\" to=\"11 -8\"
     }
     level b size=9; enemy a; enemy b; room-variable a 5; encounter a level=a max-adds=3
     encounter y level=b
     encounter z level=a {
         entrance 3 3; spawn a; per-player; wipe
         start variable=a { open a }; wave variable=a { close a }; win variable=a
     }",
    "encounter z level=plain; level plain size=9; level spare size=9
     level z {
         floor \"-9 -9\" \"9 9\"; floor \"9.5 -9\" \"12 9\" isolated=yes; floor \"-9 0.5 9\" \"9 0.5 12\" isolated=yes
     }
     level storeys {
         floor \"-30 -30\" \"30 30\"; floor \"-20 4 -20\" radius=3 isolated=yes
         ramp from=\"-9 4 -9\" to=\"-9 5 -5\" width=2 isolated=yes
         stairs from=\"9 4 9\" to=\"9 5 5\" width=2 isolated=yes
         mesh \"a.obj\" isolated=yes; blockers \"a.obj\"
     }
     level things size=20 {
         obstacle \"5 5\" radius=1; hole \"-5 5\" radius=1; area a \"-5 -5\" radius=1
         wall \"3 -3\" { point 6 -3 }; blocker \"3 -6\" \"6 -6\"; blocker { point 4 -7; point 6 -7 }
         marker a 3 0; item a 3 0; jump from=\"3 0\" to=\"-3 0\"
     }
     level lifted size=9 { platform a { stop 0 0 0; stop 0 5 0; stop 3 5 0 } }
     level gated { floor \"-2 -2\" \"2 2\"; gate a from=\"-3 0\" to=\"3 0\"; jump from=\"0 1\" to=\"0 -1\" }",
    "level z { mesh \"hall.glb\" bake=yes skip=\"torch, door, stair*, lookout\" cell=0.3 jump-down=4 }",
    "motion a 9; motion b 9; class y; class a { move a a; move b b }; class b health=5 { move a a }
     difficulty b; level a size=20; enemy a { brain z; part a { sphere at=\"0 1 0\" radius=1 } }; enemy b
     damage-type a; damage-type b; zone a radius=1 damage=1
     brain z { if c { s } }; subtree s { table t }; condition c \"distance < 3\"; table t file=\"rows.csv\"
     test z seeds=1 {
         enemy a at=\"3 3\"; enemy b at=\"4 4\"
         player at=\"0 0\" { do a; walk 3 0; follow; aim; become a; gear a; harm 5 }
         expect hurt within=9
     }",
    "squad a { role a }; squad b; enemy a; enemy b; query a { require cover; prefer range }
     level z size=20 { route a { waypoint 3 0 }; route b { waypoint 3 3 } }
     encounter a { director { spawn a hidden=yes } }; encounter b
     test z seeds=1 { player at=\"0 0\"; expect aid within=9 }",
    "enemy z model=a.gltf { part a { sphere bone=a at=\"0 0 0\" radius=1 } }; projectile a speed=5 damage=1
     motion z 60 model=a.gltf clip=a {
         hitbox 20 30 damage=1 { capsule bone=a to=\"0 1 0\" radius=1 }; shoot 20 a; ray 20 damage=1
     }",
];

const FILES: [(&str, &[u8]); 8] = [
    ("a.csv", b"enemy,health\na,5"),
    ("b.csv", b"enemy,health\na,6"),
    ("rows.csv", b"name,priority,behavior\na,1,idle"),
    ("other-rows.csv", b"name,priority,behavior\na,1,wander"),
    ("tabs.xlsx", include_bytes!("fixtures/balance.xlsx")),
    ("hall.glb", include_bytes!("../../src/level/tests/files/hall.glb")),
    ("a.obj", b"v 12 4 0\nv 15 4 0\nv 12 4 3\nv 15 4 3\no a\nf 1 2 3\no other\nf 2 3 4"),
    ("b.obj", b"v 12 4 0\nv 14 4 0\nv 12 4 3\nf 1 2 3"),
];

/// A model whose bones, and the clips that move them, are called `a` and `other`.
fn model(height: f32) -> String {
    let nodes = json!([
        { "name": "a", "translation": [1, height, 0], "children": [1] },
        { "name": "other", "translation": [0, 1, 1] },
    ]);
    let slide =
        |name, node| (name, node, "LINEAR", &[0.0, 1.0][..], &[1.0, 0.0, 0.0, 2.0, 0.0, 1.0][..]);
    gltf::moving(nodes, &[slide("a", 0), slide("other", 1)]).to_string()
}

/// What a check made of a pack: its compiled form and its tests if it has no error, and each
/// message with its hint.
#[derive(Debug, PartialEq)]
struct Outcome {
    compiled: Option<String>,
    messages: Vec<String>,
}

/// Words of the rules that tie a value to others, such as a frame to its motion's length or a point
/// to the floor. Only these may refuse what the schema allows.
const RULES_BETWEEN_VALUES: [&str; 21] = [
    "needs a length in frames",
    "`sphere` needs",
    "`capsule` needs",
    "the level has no floor",
    "needs a wind-up",
    "must last at least 2 frames",
    "runs past the end of a motion",
    "is too late in a motion",
    "are not within the motion",
    "keyframe is out of place",
    "needs a shape",
    "needs two points or more",
    "covers no ground",
    "reaches further than 2048 m",
    "a level reaches 2048 m at most",
    "is off the floor",
    "from wall to wall",
    "a table has 1 to",
    "a rest could never end",
    "its inner radius",
    "it has no travel to stretch",
];

impl Outcome {
    /// Whether the change itself was accepted, though it may not fit the values round it.
    fn is_taken(&self) -> bool {
        let is_tied = |said: &String| RULES_BETWEEN_VALUES.iter().any(|rule| said.contains(rule));
        self.compiled.is_some() || self.messages.iter().all(is_tied)
    }
}

fn outcome(text: &str) -> Outcome {
    let fillers = [("class", "class z"), ("level", "level z size=9")];
    let lines = outline::lines(text).unwrap();
    let lacking = fillers.iter().filter(|(word, _)| lines.iter().all(|it| it.name.text != *word));
    let text = lacking.fold(text.to_owned(), |text, (_, filler)| text + "\n" + filler);
    let sources = FILES.iter().fold(Sources::sketch(&text), |all, (path, it)| all.with(path, it));
    let sources = sources.with("a.gltf", model(1.0)).with("b.gltf", model(2.0));
    let checked = check(&sources, &Registry::default());
    // An expectation keeps the words that it was written in, which are not its meaning.
    let tests = format!("{:#?}", checked.tests);
    let tests: String = tests.lines().filter(|line| !line.trim().starts_with("text:")).collect();
    let message = |it: &aggro_pack::Diagnostic| format!("{} {:?}", it.message, it.hint);
    // The examples are scraps, in which much is never used.
    let said = checked.diagnostics.all().iter().filter(|it| !it.message.contains("has no effect"));
    Outcome {
        compiled: checked.pack.map(|pack| format!("{:?}{tests}", pack.hash())),
        messages: said.map(message).collect(),
    }
}

static AS_WRITTEN: LazyLock<BTreeMap<&str, Outcome>> =
    LazyLock::new(|| EXAMPLES.into_iter().map(|example| (example, outcome(example))).collect());

/// One line of an example.
struct Occurrence {
    example: &'static str,
    block: &'static Block,
    line: Line,
}

static OCCURRENCES: LazyLock<Vec<Occurrence>> = LazyLock::new(|| {
    fn walk(example: &'static str, block: &'static Block, line: Line, all: &mut Vec<Occurrence>) {
        let children = line.children.clone();
        all.push(Occurrence { example, block, line });
        for child in children {
            block
                .line(&child.name.text)
                .into_iter()
                .for_each(|it| walk(example, it, child.clone(), all));
        }
    }
    let mut all = Vec::new();
    for example in EXAMPLES {
        for line in outline::lines(example).unwrap() {
            walk(example, schema::declaration(&line.name.text).unwrap(), line, &mut all);
        }
    }
    all
});

impl Occurrence {
    /// The outcome of the example with `spec` given `value` on this line, or left out.
    fn with(&self, spec: &Spec, value: Option<&str>) -> Outcome {
        let (range, written) = match (spec.position, value) {
            (Position::Setting, Some(value)) => {
                (self.slot(spec), format!("{}={}", spec.name, spell(value)))
            }
            (_, value) => (self.slot(spec), value.map(spell).unwrap_or_default()),
        };
        let (before, after) = (&self.example[..range.start], &self.example[range.end..]);
        outcome(&format!("{before} {written} {after}"))
    }

    /// Where `spec` is written on this line, or could be.
    fn slot(&self, spec: &Spec) -> Range<usize> {
        let Line { name, args, props, .. } = &self.line;
        let end = args.last().unwrap_or(name).range.end;
        let Some(index) = self.block.arguments.iter().position(|it| std::ptr::eq(it, spec)) else {
            let written = props.iter().find(|(key, _)| key.text == spec.name);
            return written.map_or(end..end, |(key, value)| key.range.start..value.range.end);
        };
        match (args.get(index), spec.position) {
            (Some(first), Position::Rest) => first.range.start..end,
            (Some(only), _) => only.range.clone(),
            (None, _) => end..end,
        }
    }
}

fn occurrences(block: &'static Block) -> impl Iterator<Item = &'static Occurrence> {
    OCCURRENCES.iter().filter(move |it| it.block == block)
}

fn first(block: &'static Block) -> &'static Occurrence {
    occurrences(block).next().unwrap_or_else(|| panic!("add `{}` to an example", block.word))
}

/// Each setting and argument for which `holds` fails, as `block setting`.
fn failing(holds: impl Fn(&'static Block, &Spec) -> bool) -> Vec<String> {
    let all =
        schema::all_blocks().iter().flat_map(|block| block.specs().map(move |it| (block, it)));
    let failed = all.filter(|(block, spec)| !holds(block, spec));
    failed.map(|(block, spec)| format!("{} {}", block.word, spec.name)).collect()
}

/// Values that may suit a setting.
fn samples(spec: &Spec) -> Vec<String> {
    let words = match &spec.ty.kind {
        Kind::Number(Measure { least, most, .. }) => {
            let within = [2.0, 12.0, 25.0, 28.0, 45.0, 48.0, 65.0, 68.0].into_iter();
            let within = within.filter(|it| (least..=most).contains(&it));
            return within.chain([*least, *most]).map(|it| it.to_string()).collect();
        }
        Kind::Flag => &["yes", "no"][..],
        Kind::Choice(words) => words,
        Kind::Reference(_) => &["a", "b"],
        Kind::Point(_) | Kind::Place => &["1 0 1", "-4 0 0", "4 0 0", "1 4 1"],
        Kind::Text("file") => &["b.csv", "b.obj", "other-rows.csv", "b.gltf"],
        Kind::Text("bone") => &["a", "other", "none"],
        _ => &["a", "other", "2", "z y x", "death", "has-target", "spare"],
    };
    words.iter().map(|word| (*word).to_owned()).collect()
}

#[test]
fn the_examples_are_clean_and_hold_every_block() {
    for example in EXAMPLES {
        assert_eq!(AS_WRITTEN[example].messages, [""; 0], "{example}");
    }
    for block in schema::all_blocks() {
        first(block);
    }
}

#[test]
fn every_declared_setting_changes_what_is_compiled() {
    let unchanging = failing(|block, spec| {
        // A declaration that is given another name leaves whatever refers to it broken.
        let is_title = (spec.name, spec.position) == ("name", Position::Argument);
        is_title
            || occurrences(block).any(|at| {
                let mut values = samples(spec).into_iter().map(Some).chain([None]);
                values.any(|value| {
                    let after = at.with(spec, value.as_deref());
                    after.compiled.is_some() && after != AS_WRITTEN[at.example]
                })
            })
    });
    // Each of these has only one value that its example accepts, so the next test speaks for it.
    let fixed = ["pack format", "swap sort", "balance sheet", "table sheet"];
    assert!(unchanging.iter().all(|it| fixed.contains(&it.as_str())), "{unchanging:?}");
}

#[test]
fn every_declared_setting_is_checked() {
    let unchecked = failing(|block, spec| {
        occurrences(block).any(|at| {
            let said = at.with(spec, Some("$unheard-of")).messages;
            let is_unknown = |it: &String| it.contains("` setting `") || it.contains("not take");
            !said.is_empty() && !said.iter().any(is_unknown)
        })
    });
    // A test's name is any text, and the tab of a CSV file means nothing.
    assert_eq!(unchecked, ["table sheet", "test name"]);
}

#[test]
fn writing_a_stated_default_is_the_same_as_leaving_it_out() {
    let wrong = failing(|block, spec| {
        let Presence::Default(default) = spec.presence else { return true };
        let written = first(block).with(spec, Some(default));
        written.compiled.is_some() && written == first(block).with(spec, None)
    });
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_setting_can_be_left_out_unless_it_is_stated_to_be_required() {
    let wrong = failing(|block, spec| {
        let outcome = first(block).with(spec, None);
        match spec.presence {
            Presence::Required => outcome.compiled.is_none(),
            _ => outcome.is_taken(),
        }
    });
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn none_is_a_value_exactly_where_it_is_stated_to_be() {
    let wrong = failing(|block, spec| {
        let is_taken = || first(block).with(spec, Some("none")).compiled.is_some();
        matches!(spec.ty.kind, Kind::Text(_) | Kind::Choice(_)) || is_taken() == spec.ty.or_none
    });
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_stated_range_is_taken_to_both_ends_and_no_further() {
    let wrong = failing(|block, spec| {
        let (measure, rest) = match &spec.ty.kind {
            Kind::Number(measure) => (measure, ""),
            Kind::Point(measure) => (measure, " 0 0"),
            _ => return true,
        };
        let at = first(block);
        let with = |number: f64| at.with(spec, Some(&format!("{number}{rest}")));
        let is_taken = |number| with(number).is_taken();
        let is_refused = |number| {
            let said = with(number).messages;
            said.iter().any(|it| it.contains("is out of range") || it.contains("newer release"))
        };
        let is_whole = ["ticks", "percent", "whole number"].contains(&measure.unit);
        let (least, most, step) = (measure.least, measure.most, if is_whole { 1.0 } else { 0.001 });
        is_taken(least) && is_taken(most) && is_refused(least - step) && is_refused(most + step)
    });
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_slip_in_any_key_is_answered_with_that_key() {
    let wrong = failing(|block, spec| {
        if spec.position != Position::Setting {
            return true;
        }
        let at = first(block);
        let (before, after) =
            at.example.split_at(at.line.args.last().unwrap_or(&at.line.name).range.end);
        let said = outcome(&format!("{before} {}q=1 {after}", spec.name)).messages;
        said.iter().any(|it| it.contains(&format!("did you mean `{}`?", spec.name)))
    });
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn every_block_has_sentences_of_help_and_no_word_twice() {
    for block in schema::all_blocks() {
        for help in block.specs().map(|spec| spec.help).chain([block.help]) {
            assert!(help.ends_with('.') && !help.contains('|'), "`{}`: {help}", block.word);
        }
        let distinct: BTreeSet<_> = block.words().collect();
        assert_eq!(distinct.len(), block.words().count(), "{}", block.word);
        assert_ne!(block.role, Role::Shared);
    }
}
