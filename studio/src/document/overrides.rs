//! Tells a form where a balance sheet has the last word on one of its settings.

use aggro_pack::outline::{self, Line, Sheet, Word};

use super::DocumentBuilder;
use super::node::Node;
use crate::key::{prop, title};

/// Each line doubles the ways to reach those within it, and no sheet reaches deeper than this allows.
const MAX_PATHS: usize = 8;

/// What `sheet` gives one setting of a declaration, as `200` or `300 on hard`.
fn values(sheet: &Sheet, line: &Line, setting: &str) -> Vec<String> {
    let value = |row: &Vec<Word>| {
        let cell = |name: &str| {
            let cell = row.get(sheet.columns.iter().position(|it| it == name)?)?;
            Some(cell.text.as_str()).filter(|text| !text.is_empty())
        };
        cell(&line.name.text).filter(|name| *name == title(line))?;
        let listed = cell("setting").filter(|name| *name == setting).and_then(|_| cell("value"));
        let value = listed.or_else(|| cell(setting))?;
        Some(cell("difficulty").map_or(value.to_owned(), |name| format!("{value} on {name}")))
    };
    sheet.rows.iter().skip(sheet.header + 1).filter_map(value).collect()
}

/// Notes the overridden fields of `node` and of its lines. A sheet reaches it by any of `paths`,
/// such as `meter.poise.`.
fn note(node: &mut Node, paths: &[String], said: &dyn Fn(&str) -> Option<String>) {
    for field in &mut node.fields {
        field.note.extend(paths.iter().filter_map(|path| said(&format!("{path}{}", field.name))));
    }
    for child in &mut node.children {
        let named = child.args.first().map(|name| format!("{}.{name}", child.word));
        let steps: Vec<_> = named.into_iter().chain([child.word.clone()]).collect();
        let inner =
            paths.iter().flat_map(|path| steps.iter().map(move |it| format!("{path}{it}.")));
        note(child, &inner.take(MAX_PATHS).collect::<Vec<_>>(), said);
    }
}

impl DocumentBuilder<'_> {
    /// Gives a note to each field of the declaration `line` that a balance sheet overrides.
    pub(super) fn note_overrides(self, line: &Line, mut node: Node) -> Node {
        for (_, balance) in self.analysis.all("balance") {
            let Some(file) = self.sheet_of(balance) else { continue };
            let bytes = self.analysis.files.get(&file).unwrap_or_default();
            let Some(sheet) = outline::sheet(&file, bytes, prop(balance, "sheet")) else {
                continue;
            };
            let said = |path: &str| {
                let values = values(&sheet, line, path);
                (!values.is_empty())
                    .then(|| format!("{file} overrides it: {}. ", values.join(", ")))
            };
            if sheet.columns.contains(&line.name.text) {
                note(&mut node, &[String::new()], &said);
            }
        }
        node
    }
}
