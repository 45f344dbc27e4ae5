//! Makes every sort of declaration and line that the schema has, with only what the page is given.

use aggro_pack::Sources;
use aggro_pack::schema::{self, Block, Kind, Spec};
use serde_json::{Value, json};

use crate::rig::Rig;

/// One of each thing that a line could refer to.
const PACK: &str = "
    class a { meter a 5; move a a; react a a }; enemy a { part a { sphere at=\"0 1 0\" radius=1 } }; enemy b
    motion a 30; hit a damage=1; projectile a speed=9 damage=1; zone a radius=1 damage=1; modifier a
    level a size=30 { gate a from=\"-16 8\" to=\"16 8\"; area a \"0 0\" \"2 2\" cost=3; route a { waypoint 1 1 } }
    encounter a level=a; squad a; query a { prefer range }; number a 1; room-variable v; difficulty a
    brain a { idle }; subtree a { idle }; condition c has-target; table a { row a priority=1 { idle } }
";
const FLOOR: &str = "v 12 4 0\nv 15 4 0\nv 12 4 3\nf 1 2 3";
/// Each error that a new line may begin with. A button or a field of its form mends every one.
const UNFINISHED: &[&str] = &[
    "needs a shape",
    "no travel to stretch",
    "from wall to wall",
    "route is empty",
    "stops, not 0",
    "needs a body",
];

struct Walk {
    rig: Rig,
    id: String,
    seen: Vec<&'static Block>,
    faults: Vec<String>,
}

fn with_key(node: &Value, key: &Value) -> Option<Value> {
    let mut children = node["children"].as_array()?.iter();
    (node["key"] == *key)
        .then(|| node.clone())
        .or_else(|| children.find_map(|it| with_key(it, key)))
}

/// A value of the right form, other than the one that the field has.
fn sample(spec: &Spec, field: &Value) -> String {
    match (&spec.ty.kind, field["choices"].as_array().unwrap()) {
        (Kind::Point(_) | Kind::Place, _) => "1 7".to_owned(),
        (_, choices) => {
            let other = choices.iter().find(|it| **it != field["value"]);
            other.map_or("z7", |it| it.as_str().unwrap()).to_owned()
        }
    }
}

impl Walk {
    fn node(&self, key: &Value) -> Value {
        with_key(&self.rig.view(&self.id)["document"]["node"], key).expect("the line is shown")
    }

    /// Checks a line that has just been made, and then makes each that can go in it.
    fn visit(&mut self, block: &'static Block, key: &Value) {
        let node = self.node(key);
        for problem in node["problems"].as_array().unwrap() {
            let message = problem["message"].as_str().unwrap();
            if problem["severity"] == "error" && !UNFINISHED.iter().any(|it| message.contains(it)) {
                self.faults.push(format!("{}, {}: {message}", self.id, block.word));
            }
        }
        if self.seen.contains(&block) {
            return;
        }
        self.seen.push(block);
        for inner in &block.lines {
            let mut offers = node["offers"].as_array().unwrap().iter();
            let offer = offers.find(|it| it["word"] == inner.word).expect(inner.word);
            let made = self.rig.edit(offer["edit"].clone()).unwrap()["select"].take();
            assert_eq!(made, format!("{}.0", key.as_str().unwrap()), "{} goes inside", inner.word);
            self.visit(inner, &made);
            self.rig.edit(json!({ "op": "remove", "key": made })).unwrap();
        }
        self.fill(block, key, node);
    }

    fn fill(&self, block: &Block, key: &Value, mut node: Value) {
        let field = |node: &Value, spec: &Spec| {
            let mut fields = node["fields"].as_array().unwrap().iter();
            fields.find(|it| it["name"] == spec.name).expect(spec.name).clone()
        };
        // A declaration's first value is its name, which the tests of renaming cover.
        let is_root = !key.as_str().unwrap().rsplit('#').next().unwrap().contains('.');
        for spec in block.specs().skip(usize::from(is_root && !block.arguments.is_empty())) {
            let (place, before) = (format!("{} {}", block.word, spec.name), field(&node, spec));
            assert_eq!(before["doc"], spec.help, "{place}");
            match &spec.ty.kind {
                Kind::Reference(sort) => assert_eq!(before["names"], *sort, "{place}"),
                Kind::Number(measure) => assert_eq!(before["unit"], measure.unit, "{place}"),
                _ => {}
            }
            let value = sample(spec, &before);
            self.rig.fill(&before, &value).unwrap_or_else(|why| panic!("{place}: {why}"));
            node = self.node(key);
            assert_eq!(field(&node, spec)["value"], value, "{place}");
        }
    }
}

#[test]
fn every_declaration_and_line_is_made_and_every_setting_edited_with_no_text() {
    let files = Sources::default().with("a.kdl", PACK).with("a.obj", FLOOR);
    let mut walk = Walk { rig: Rig::new(&files), id: String::new(), seen: vec![], faults: vec![] };
    // A difficulty holds other declarations, each of which is first to be seen alone.
    let mut blocks: Vec<_> = schema::declarations().collect();
    blocks.sort_by_key(|block| block.word == "difficulty");
    for block in blocks {
        let name = match block.word {
            "pack" => "",
            "balance" => "new.csv",
            "test" => "it is new",
            _ => "new",
        };
        let edit = json!({ "op": "declare", "file": "b.kdl", "keyword": block.word, "name": name });
        let key = walk.rig.edit(edit).unwrap()["select"].take();
        walk.id = format!("{} {name}", block.word);
        walk.visit(block, &key);
        walk.rig.edit(json!({ "op": "remove", "key": key })).unwrap();
        if block.word == "pack" {
            let edit = json!({ "op": "declare", "file": "a.kdl", "keyword": "pack", "name": "" });
            walk.rig.edit(edit).unwrap();
            let view = walk.rig.view("");
            assert_eq!(view["encounters"], json!(["a"]), "{}", view["index"]["problems"]);
        }
    }
    assert_eq!(walk.faults.join("\n"), "");
    assert_eq!(walk.seen.len(), schema::all_blocks().len());
}
