//! Tables as grids, whether they are kept in a spreadsheet or as `row` lines.

use aggro_pack::outline::{self, Line, Text, Word};
use aggro_pack::{brain_syntax, schema};
use aggro_sim::brain::{Param, Role};
use serde::Serialize;

use super::fields::Field;
use super::{DocumentBuilder, children, is_kdl};
use crate::analysis::{Problem, sheet_row_key};
use crate::edit::{Edit, Slot, as_written};
use crate::key::Key;

/// Rows of a sheet that the page is given.
const MAX_ROWS: usize = 2000;

#[derive(Default, Serialize)]
pub struct Grid {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// A sentence on how the table is stored.
    pub note: String,
    pub add: Option<Edit>,
    /// The header of a column that can be added, if the table is in a sheet.
    pub new_column: Option<Field>,
}

#[derive(Default, Serialize)]
pub struct Row {
    pub key: String,
    pub cells: Vec<Field>,
    /// The row's problems that belong to no one cell.
    pub problems: Vec<Problem>,
    pub remove: Option<Edit>,
}

fn row_params() -> &'static [Param] {
    brain_syntax().parts.iter().find(|it| it.spec.name == "row").map_or(&[], |it| it.spec.params)
}

impl DocumentBuilder<'_> {
    /// An empty cell for what a row does, which offers the actions and the subtrees.
    fn behavior(self) -> Field {
        let actions = self.registry.specs().filter(|(role, _)| *role == Role::Action);
        let words = actions.map(|(_, spec)| spec.name).chain(self.analysis.names.of("subtree"));
        Field { kind: "words".into(), options: words.map(Into::into).collect(), ..Field::default() }
    }

    pub(super) fn sheet(self, file: &str, tab: Option<&str>) -> Option<Grid> {
        let bytes = self.analysis.files.get(file).filter(|_| !is_kdl(file))?;
        let sheet = outline::sheet(file, bytes, tab)?;
        let text = sheet.separator.and_then(|_| Text::decode(file, bytes));
        let edit = |edit: Edit| text.is_some().then_some(edit);
        let (file, is_table) = (file.to_owned(), sheet.columns.iter().any(|it| it == "behavior"));
        let one = |(row, words): (usize, &Vec<Word>)| {
            let cell = |(column, name): (usize, &String)| {
                let param = row_params().iter().find(|param| is_table && param.name == name);
                let word = words.get(column).filter(|word| !word.text.is_empty());
                let range = word.map_or(0..0, |word| word.range.clone());
                let written = |word: &Word| match &text {
                    Some(text) => as_written(&text.text, word),
                    None => word.text.clone(),
                };
                let names = schema::declaration(name).filter(|_| !is_table).map(|it| it.word);
                let typed = param.map(|param| self.typed(param));
                let typed = typed.or_else(|| (name == "behavior").then(|| self.behavior()));
                Field {
                    value: word.map_or_else(String::new, written),
                    problems: self.analysis.problems(&file, |offset| range.contains(&offset)),
                    edit: edit(Edit::Cell {
                        file: file.clone(),
                        row,
                        column,
                        value: String::new(),
                    }),
                    ..typed.unwrap_or(Field { names, ..Field::default() })
                }
            };
            Row {
                key: sheet_row_key(&file, text.as_ref().map(|it| &*it.text), words),
                cells: sheet.columns.iter().enumerate().map(cell).collect(),
                problems: Vec::new(),
                remove: edit(Edit::RemoveRow { file: file.clone(), row }),
            }
        };
        let body = sheet.rows.iter().enumerate().skip(sheet.header + 1);
        let mut note = match (&text, sheet.separator) {
            (Some(text), Some('\t')) => format!("{file} · {} · tabs", text.encoding()),
            (Some(text), Some(mark)) => {
                format!("{file} · {} · cells split by “{mark}”", text.encoding())
            }
            _ => format!("{file} · read-only here; it reloads when you save it in its own program"),
        };
        if body.len() > MAX_ROWS {
            note += &format!(" · the first {MAX_ROWS} of {} rows", body.len());
        }
        let is_used = |name: &String| sheet.rows.iter().flatten().any(|cell| cell.text == *name);
        let name = (1..).map(|number| format!("row-{number}")).find(|name| !is_used(name))?;
        let parent = sheet.rows.last().filter(|_| body.len() > 0).and_then(|row| row.first());
        let fresh = |(index, column): (usize, &String)| match column.as_str() {
            "name" if is_table => name.clone(),
            "priority" if is_table => "99".to_owned(),
            "behavior" => "idle".to_owned(),
            _ if index == 0 && !is_table => {
                let known = || self.analysis.names.of(column).next();
                parent.map(|cell| &*cell.text).or_else(known).unwrap_or(&name).to_owned()
            }
            _ => String::new(),
        };
        let cells = sheet.columns.iter().enumerate().map(fresh).collect();
        let settings = sheet.columns.iter().find_map(|it| schema::declaration(it));
        let mut options: Vec<_> = match settings.filter(|_| !is_table) {
            Some(block) => block.settings.iter().map(|it| it.name.to_owned()).collect(),
            None => row_params().iter().map(|it| it.name.to_owned()).collect(),
        };
        options.retain(|name| !sheet.columns.contains(name) && name != "extends");
        let new_column = edit(Edit::AddColumn { file: file.clone(), value: String::new() });
        Some(Grid {
            new_column: new_column.map(|edit| {
                let default = "+ Add column".to_owned();
                Field { edit: Some(edit), options, default, ..Field::default() }
            }),
            columns: sheet.rows[sheet.header].iter().map(|cell| cell.text.clone()).collect(),
            rows: body.take(MAX_ROWS).map(one).collect(),
            add: edit(Edit::AddRow { file: file.clone(), cells }),
            note,
        })
    }

    /// The grid of a table that is written as `row` lines.
    pub(super) fn rows(self, key: &Key, table: &Line) -> Option<Grid> {
        let names_another = table.args.len() + table.props.len() > usize::from(key.path.len() == 1);
        if table.name.text != "table" || (names_another && table.children.is_empty()) {
            return None;
        }
        let text = &self.analysis.parsed.get(&key.file)?.text;
        let one = |(key, line): (Key, &Line)| {
            let cell = |param: &Param| {
                let is_bare = param.name == "name" && !line.args.is_empty();
                let slot =
                    if is_bare { Slot::Argument(0) } else { Slot::Property(param.name.into()) };
                let field = self.filled(self.typed(param), &key, line, slot);
                let rename = Edit::Rename { key: key.clone(), value: String::new() };
                if is_bare { Field { edit: Some(rename), ..field } } else { field }
            };
            let mut cells: Vec<_> = row_params().iter().map(cell).collect();
            let behavior = match line.children.first() {
                // A node in braces is edited in the tree.
                Some(child) => Field {
                    value: text[child.range.clone()]
                        .split_whitespace()
                        .collect::<Vec<_>>()
                        .join(" "),
                    problems: self.analysis.problems(&key.file, |at| child.range.contains(&at)),
                    ..Field::default()
                },
                None => self.filled(self.behavior(), &key, line, Slot::Property("behavior".into())),
            };
            cells.insert(2, behavior);
            Row {
                cells,
                problems: self.analysis.problems(&key.file, |at| line.name.range.contains(&at)),
                remove: Some(Edit::Remove { key: key.clone() }),
                key: key.into(),
            }
        };
        let mut columns: Vec<_> = row_params().iter().map(|param| param.name.to_owned()).collect();
        columns.insert(2, "behavior".to_owned());
        let (index, words) = (table.children.len(), vec!["row".to_owned()]);
        Some(Grid {
            columns,
            new_column: None,
            rows: children(key, table).map(one).collect(),
            note: format!("{} · a behavior in braces is edited in the tree", key.file),
            add: Some(Edit::Insert {
                parent: key.clone(),
                index,
                words,
                setting: None,
                value: String::new(),
            }),
        })
    }
}
