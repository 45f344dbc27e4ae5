//! The names that a pack gives to things, read from its text so that errors hide none of them.

use std::collections::{BTreeMap, BTreeSet};

use aggro_pack::outline::Line;
use aggro_pack::schema::{self, Block, Kind};
use aggro_sim::pack::Pack;
use serde::Serialize;

use crate::key::{prop, setting, title};

/// The lines that make a motion an attack.
const BLOWS: [&str; 4] = ["hitbox", "shoot", "ray", "place"];

/// The names of each sort, such as `motion` or `gate`.
#[derive(Clone, Default, Serialize)]
pub struct Names(BTreeMap<String, BTreeSet<String>>);

/// Whether a block's first value gives something a name.
pub fn gives_name(block: &Block) -> bool {
    block.arguments.first().is_some_and(|it| it.name == "name" && it.ty.kind == Kind::Text("name"))
}

/// The sort of name that a line of this word gives.
pub fn sort_of(word: &str) -> &str {
    if word == "react" { "reaction" } else { word }
}

impl Names {
    pub fn written<'a>(declarations: impl Iterator<Item = &'a Line>) -> Names {
        let mut names = Names::default();
        for line in declarations {
            let word = line.name.text.as_str();
            names.add(word, [title(line)]);
            if word == "room-variable" {
                names.add("variable", [title(line)]);
            }
            if word == "motion" && line.children.iter().any(|it| BLOWS.contains(&&*it.name.text)) {
                names.add("attack", [title(line)]);
            }
            match schema::declaration(word).filter(|block| !block.lines.is_empty()) {
                Some(block) => names.add_lines(line, block),
                None => names.add_nodes(line),
            }
        }
        names
    }

    pub fn of(&self, sort: &str) -> impl Iterator<Item = &str> + Clone + use<'_> {
        self.0.get(sort).into_iter().flatten().map(String::as_str)
    }

    fn add<'a>(&mut self, sort: &str, names: impl IntoIterator<Item = &'a str>) {
        let names = names.into_iter().filter(|name| !name.is_empty()).map(str::to_owned);
        self.0.entry(sort.to_owned()).or_default().extend(names);
    }

    fn add_lines(&mut self, line: &Line, block: &Block) {
        for child in &line.children {
            let Some(inner) = block.line(&child.name.text) else { continue };
            // A declaration within a difficulty only points at another.
            if (gives_name(inner) && block.word != "difficulty") || inner.word == "item" {
                self.add(sort_of(inner.word), [title(child)]);
            }
            if inner.word == "area" {
                let own = setting(child, "cost").map(|_| title(child));
                self.add("area-type", setting(child, "type").or(own));
            }
            self.add_lines(child, inner);
        }
    }

    fn add_nodes(&mut self, line: &Line) {
        match line.name.text.as_str() {
            "var" => self.add("variable", [title(line)]),
            word @ ("state" | "phase") => self.add(word, [title(line)]),
            "cooldown" | "once" => self.add("cooldown", prop(line, "name")),
            "row" => {
                self.add("row", [title(line)]);
                self.add("cooldown", prop(line, "recast").map(|_| title(line)));
                self.add("cooldown", prop(line, "group"));
            }
            _ => {}
        }
        line.children.iter().for_each(|child| self.add_nodes(child));
    }

    /// Adds those that no line gives: the built-in ones, and those that come from other files.
    pub fn add_compiled(&mut self, pack: &Pack) {
        for content in pack.data().difficulties.rows() {
            self.add("difficulty", [&*content.name]);
            self.add("meter", content.meters.names());
            self.add("faction", content.factions.names());
            self.add("damage-type", content.damage_types.names());
            let attacks = content.motions.rows().iter().filter(|motion| motion.is_attack());
            let is_written = |name: &&str| self.of("motion").any(|it| it == *name);
            let attacks: Vec<_> = attacks.map(|it| &*it.name).filter(is_written).collect();
            self.add("attack", attacks);
        }
        for level in pack.data().levels.rows() {
            self.add("marker", level.markers().iter().map(|marker| &*marker.name));
        }
    }
}
