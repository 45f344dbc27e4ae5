//! Tells a form where a balance sheet has the last word on one of its settings.

use aggro_pack::outline::{self, Line, Sheet, Word};

use super::DocumentBuilder;
use super::fields::Field;
use crate::key::{prop, title};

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

impl DocumentBuilder<'_> {
    /// Gives a note to each field of the declaration `line` that a balance sheet overrides.
    pub(super) fn note_overrides(self, line: &Line, fields: &mut [Field]) {
        for (_, balance) in self.analysis.all("balance") {
            let Some(file) = self.sheet_of(balance) else { continue };
            let bytes = self.analysis.files.get(&file).unwrap_or_default();
            let Some(sheet) = outline::sheet(&file, bytes, prop(balance, "sheet")) else {
                continue;
            };
            for field in fields.iter_mut().skip(1) {
                let values = values(&sheet, line, &field.name);
                if !values.is_empty() {
                    field.note += &format!("{file} overrides it: {}. ", values.join(", "));
                }
            }
        }
    }
}
