//! Every number that a difficulty can change, with a column for each difficulty.

use std::collections::BTreeSet;

use aggro_pack::outline::Line;
use aggro_pack::schema::{self, Presence};

use super::fields::Field;
use super::grid::{Grid, Row};
use super::{DocumentBuilder, children};
use crate::edit::{Edit, Slot};
use crate::key::{Key, title};

fn plain(value: &str) -> Field {
    Field { value: value.to_owned(), ..Field::default() }
}

impl DocumentBuilder<'_> {
    pub(super) fn difficulties(self) -> Grid {
        let blocks: Vec<_> = self.analysis.all("difficulty").collect();
        let row = |label: String, base: Field, cell: &dyn Fn(&Key, &Line) -> Field| {
            let cells = blocks.iter().map(|(key, block)| {
                let inherits = crate::key::prop(block, "extends").map(|it| format!("as {it}"));
                Field {
                    default: inherits.unwrap_or_else(|| base.value.clone()),
                    ..cell(key, block)
                }
            });
            let cells = [plain(&label), base.clone()].into_iter().chain(cells).collect();
            Row { key: label, cells, ..Row::default() }
        };
        let mut rows = Vec::new();
        for scale in schema::declaration("difficulty").iter().flat_map(|block| &block.settings) {
            let Presence::Default(default) = scale.presence else { continue };
            let slot = Slot::Property(scale.name.to_owned());
            let cell = |key: &Key, block: &Line| self.filled(plain(""), key, block, slot.clone());
            rows.push(row(scale.name.to_owned(), plain(default), &cell));
        }
        for (key, line) in self.analysis.all("number") {
            let base = self.filled(plain(""), &key, line, Slot::Argument(1));
            let cell = |key: &Key, block: &Line| self.number_in(key, block, title(line));
            rows.push(row(format!("${}", title(line)), base, &cell));
        }
        let lines = blocks.iter().flat_map(|(_, block)| &block.children);
        let overridden = lines.filter(|line| line.name.text != "number").flat_map(|line| {
            line.props.iter().map(move |(key, _)| (&*line.name.text, title(line), &*key.text))
        });
        for (keyword, name, setting) in overridden.collect::<BTreeSet<_>>() {
            let value = |(key, line): (Key, &Line)| {
                self.filled(plain(""), &key, line, Slot::Property(setting.to_owned()))
            };
            let base = self.analysis.declaration(keyword, name).map(value).unwrap_or_default();
            let cell = |key: &Key, block: &Line| {
                let own = changing(key, block, keyword, name).map(value);
                own.unwrap_or_else(|| adding(key, block, keyword, name, Some(setting)))
            };
            rows.push(row(format!("{keyword} {name} {setting}"), base, &cell));
        }
        let names = blocks.iter().map(|(_, block)| title(block));
        Grid {
            columns: ["Number", "Unless changed"]
                .into_iter()
                .chain(names)
                .map(Into::into)
                .collect(),
            rows,
            note: "An empty cell changes nothing. Balance sheets can change these further.".into(),
            ..Grid::default()
        }
    }

    fn number_in(self, key: &Key, block: &Line, name: &str) -> Field {
        match changing(key, block, "number", name) {
            Some((key, line)) => Field {
                clear: Some(Edit::Remove { key: key.clone() }),
                ..self.filled(plain(""), &key, line, Slot::Argument(1))
            },
            None => adding(key, block, "number", name, None),
        }
    }
}

/// The line of a difficulty that changes one declaration.
fn changing<'l>(
    key: &'l Key,
    block: &'l Line,
    keyword: &str,
    name: &str,
) -> Option<(Key, &'l Line)> {
    children(key, block).find(|(_, line)| line.name.text == keyword && title(line) == name)
}

/// An empty cell, whose filling adds such a line.
fn adding(key: &Key, block: &Line, keyword: &str, name: &str, setting: Option<&str>) -> Field {
    let edit = Edit::Insert {
        parent: key.clone(),
        index: block.children.len(),
        words: vec![keyword.to_owned(), name.to_owned()],
        setting: setting.map(str::to_owned),
        value: String::new(),
    };
    Field { edit: Some(edit), ..Field::default() }
}
