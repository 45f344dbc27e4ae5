//! The list of a pack's documents, faults and names.

use std::collections::{BTreeMap, BTreeSet};

use aggro_pack::Severity;
use aggro_pack::outline::{self, Line};
use aggro_sim::pack::Pack;
use serde::Serialize;

use super::{DIFFICULTIES, DocumentBuilder, id};
use crate::analysis::Problem;
use crate::key::{Key, prop, title};

#[derive(Serialize)]
pub struct Index {
    entries: Vec<Entry>,
    problems: Vec<Located>,
    /// What a parameter of each sort could name.
    names: BTreeMap<String, BTreeSet<String>>,
    keywords: Vec<&'static str>,
}

#[derive(Serialize)]
struct Entry {
    id: String,
    /// A declaration's keyword, or `file`.
    sort: String,
    name: String,
    key: Key,
    /// The worst that the checker says of the entry.
    severity: Option<Severity>,
}

#[derive(Serialize)]
struct Located {
    #[serde(flatten)]
    problem: Problem,
    file: String,
    line: u32,
    /// The document that shows the problem. `key` is its node there.
    document: Option<String>,
    key: Option<Key>,
}

impl DocumentBuilder<'_> {
    /// Lists the pack's documents, faults and names. `pack` is the last version that compiled.
    pub fn index(self, pack: Option<&Pack>) -> Index {
        let problems = self.located();
        let worst = |of: &dyn Fn(&Located) -> bool| {
            problems.iter().filter(|it| of(it)).map(|it| it.problem.severity).min()
        };
        let declarations = self.analysis.declarations().map(|(key, line)| {
            let (id, sheet) = (id(&line.name.text, title(line)), self.sheet_of(line));
            let severity =
                worst(&|it| it.document.as_ref() == Some(&id) || sheet.as_ref() == Some(&it.file));
            Entry { id, sort: line.name.text.clone(), name: title(line).to_owned(), key, severity }
        });
        let files = self.analysis.files.iter().map(|(path, _)| Entry {
            id: id("file", path),
            sort: "file".to_owned(),
            name: path.to_owned(),
            key: Key::of_file(path),
            severity: worst(&|it| it.file == path),
        });
        let numbers = Entry {
            id: DIFFICULTIES.to_owned(),
            sort: "difficulty".to_owned(),
            name: "All numbers".to_owned(),
            key: Key::default(),
            severity: None,
        };
        let entries = [numbers].into_iter().chain(declarations).chain(files).collect();
        Index { entries, problems, names: self.names(pack), keywords: outline::keywords() }
    }

    fn located(self) -> Vec<Located> {
        let one = |found: &aggro_pack::Diagnostic| {
            let within = self.analysis.parsed.get(&found.file).and_then(|parsed| {
                let key = Key::at(&found.file, &parsed.lines, found.range.start as usize);
                let line = parsed.lines.get(*key.path.first()?).filter(|_| found.line > 0)?;
                Some((id(&line.name.text, title(line)), key))
            });
            let (document, key) = within.unzip();
            let file = self.analysis.files.get(&found.file).map(|_| id("file", &found.file));
            let (problem, document) = (found.into(), document.or(file));
            Located { problem, file: found.file.clone(), line: found.line, document, key }
        };
        self.analysis.diagnostics.all().iter().map(one).collect()
    }

    fn names(self, pack: Option<&Pack>) -> BTreeMap<String, BTreeSet<String>> {
        fn variables(line: &Line, add: &mut impl FnMut(&str, &str)) {
            let own = line.children.iter().filter(|child| child.name.text == "var");
            let room = (line.name.text == "room-variable").then_some(line);
            own.chain(room).for_each(|variable| add("variable", title(variable)));
        }
        fn cooldowns(line: &Line, add: &mut impl FnMut(&str, &str)) {
            let names = match line.name.text.as_str() {
                "cooldown" | "once" => [prop(line, "name"), None],
                "row" => [prop(line, "recast").map(|_| title(line)), prop(line, "group")],
                _ => [None; 2],
            };
            names.into_iter().flatten().for_each(|name| add("cooldown", name));
            line.children.iter().for_each(|child| cooldowns(child, add));
        }
        let mut names = BTreeMap::<_, BTreeSet<_>>::new();
        let mut add = |sort: &str, name: &str| {
            names.entry(sort.to_owned()).or_default().insert(name.to_owned());
        };
        for (_, line) in self.analysis.declarations() {
            add(&line.name.text, title(line));
            variables(line, &mut add);
            cooldowns(line, &mut add);
        }
        for data in pack.iter().map(|pack| pack.data()) {
            for content in data.difficulties.rows() {
                content.meters.names().for_each(|name| add("meter", name));
                content.parts.names().for_each(|name| add("part", name));
                content.reactions.names().for_each(|name| add("reaction", name));
                content.factions.names().for_each(|name| add("faction", name));
                content.damage_types.names().for_each(|name| add("damage-type", name));
                let moves = content.classes.rows().iter().flat_map(|class| &class.moves);
                moves.for_each(|(name, _)| add("move", name));
                let attacks = content.motions.rows().iter().filter(|motion| motion.is_attack());
                attacks.for_each(|motion| add("attack", &motion.name));
            }
            for level in data.levels.rows() {
                level.markers().iter().for_each(|marker| add("marker", &marker.name));
                level.areas().iter().for_each(|area| add("area", &area.name));
                level.gates().names().for_each(|name| add("gate", name));
                level.items().rows().iter().for_each(|item| add("item", &item.kind));
            }
        }
        names
    }
}
