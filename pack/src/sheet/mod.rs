//! Tables from CSV, TSV and xlsx files, as spreadsheets really save them.

mod delimited;
mod grid;
mod numbers;
mod xlsx;

use std::cell::OnceCell;

use self::grid::{Content, Grid, Row};
use self::numbers::Separators;
use crate::files::text;
use crate::limits::MAX_SHEET_BYTES;
use crate::reading::Cx;
use crate::report::{Problem, Reporter, Span, nearest};
use crate::schema::{LAYERED, formats};
use crate::syntax::{Node, Value};

/// Rows, not counting empty ones, within which the header must come.
const HEADER_DEPTH: usize = 50;
/// Other spellings of headers.
const ALIASES: &[(&str, &str)] = &[
    ("behaviour", "behavior"),
    ("名前", "name"),
    ("優先度", "priority"),
    ("行動", "behavior"),
    ("条件", "condition"),
    ("頻度", "frequency"),
    ("リキャスト", "recast"),
    ("グループ", "group"),
    ("敵", "enemy"),
    ("難易度", "difficulty"),
];
/// Headers that are never taken for a misspelling.
const NOTES: &[&str] =
    &["note", "notes", "memo", "comment", "comments", "id", "no", "date", "team"];
/// Headers of the columns that say what a row is for, besides the sorts of declaration.
const NAMING: &[&str] = &["name", "number", "setting", "difficulty", "behavior"];

/// The columns that a table is read for. Any other is a note.
pub struct Columns<'a> {
    /// The declaration that reads the table.
    pub keyword: &'a str,
    pub required: &'a [&'a str],
    pub optional: &'a [&'a str],
}

/// Whether empty cells keep their places in the file, which only an editor needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blanks {
    Kept,
    Skipped,
}

/// The first `most` rows below the header of the file that `file` names, on its tab `tab` if it is
/// a workbook, and how many rows there are in all. Each row is a node, whose properties are its
/// cells that are not empty.
pub fn read(
    cx: &Cx,
    file: &Value,
    tab: Option<&Value>,
    columns: &Columns,
    most: usize,
) -> Option<(Vec<Node>, usize)> {
    let all = columns.required.iter().chain(columns.optional).copied();
    let (known, newer) = by_format(cx, columns.keyword, all);
    let sheet = Sheet::open(cx, file, tab, &known, Blanks::Skipped)?;
    let headers: Vec<_> = sheet.headers().map(|(_, name)| name).collect();
    let absent: Vec<_> =
        known.iter().copied().filter(|name| !headers.iter().any(|has| has == name)).collect();
    let before = cx.errors();
    let mut meant = Vec::new();
    let chosen = sheet.headers().map(|(cell, name)| {
        let found = known.contains(&name.as_str());
        if !found {
            let near = misspelt(cx, cell, &name, &absent);
            if near.is_none() && newer.contains(&name.as_str()) {
                warn_of_newer(cx, cell, columns.keyword, &name);
            }
            meant.extend(near);
        }
        found.then_some(name)
    });
    let chosen: Vec<_> = chosen.collect();
    for name in
        columns.required.iter().filter(|name| absent.contains(name) && !meant.contains(name))
    {
        let hint = format!("the table needs the columns {}", columns.required.join(", "));
        cx.error(sheet.header_span(), Problem::new(format!("there is no `{name}` column"), hint));
    }
    let mut rows = (cx.errors() == before).then(|| sheet.rows(cx, &chosen))?;
    let kept: Vec<_> = rows.by_ref().take(most).collect();
    let count = kept.len() + rows.count();
    (cx.errors() == before).then_some((kept, count))
}

/// Parts the columns of `keyword`'s rows into those that the pack's format has, and those that are newer.
pub fn by_format<'w>(
    cx: &Cx,
    keyword: &str,
    words: impl Iterator<Item = &'w str>,
) -> (Vec<&'w str>, Vec<&'w str>) {
    let format = cx.format();
    // Rows that are newer than the format were never notes, so they have every column.
    let is_new_sort = format < formats::of_rows(keyword);
    words.partition(|word| is_new_sort || formats::of_column(keyword, word) <= format)
}

/// Says that a column is a note only because the pack's format is older than the setting `word`.
pub fn warn_of_newer(cx: &Cx, cell: &Value, keyword: &str, word: &str) {
    let (format, since) = (cx.format(), formats::of_column(keyword, word));
    let message = format!(
        "the column `{}` is a note in a pack of format {format}, though `{word}` is now a setting of `{keyword}`",
        cell.text
    );
    let hint = format!(
        "to use it, write `pack format={since}`; if it is a note, begin its header with `#`"
    );
    cx.warning(cell.span, Problem::new(message, hint));
}

/// Reports a header that is nearly one of `known`, and gives that one. Passing it over as a note
/// would silently drop its column.
pub fn misspelt<'k>(
    report: &Reporter,
    cell: &Value,
    name: &str,
    known: &[&'k str],
) -> Option<&'k str> {
    let is_note = NOTES.contains(&name) || cell.text.starts_with('#');
    let near = nearest(name, known.iter().copied()).filter(|_| !is_note)?;
    let hint = format!("did you mean `{near}`? To keep it as a note, begin its header with `#`");
    report.error(cell.span, Problem::new(format!("unknown column `{}`", cell.text), hint));
    Some(near)
}

/// A grid, and which of its rows is the header.
pub struct Sheet {
    grid: Grid,
    header: usize,
    /// The header's cell in each column.
    headings: Vec<Value>,
    /// For each column, whether it has cells below the header, and if so whether all are numbers.
    numeric: OnceCell<Vec<Option<bool>>>,
}

impl Sheet {
    /// Finds the table whose header has the most of `known` in it.
    pub fn open(
        cx: &Cx,
        file: &Value,
        tab: Option<&Value>,
        known: &[&str],
        blanks: Blanks,
    ) -> Option<Sheet> {
        let (path, bytes) = cx.file(file)?;
        let refuse = |message: &str, hint: &str| {
            cx.error(file.span, Problem::new(format!("{path} {message}"), hint));
            None
        };
        cx.spend(file.span, bytes.len() / 64)?;
        let score = |grid: &Grid| header_of(grid, known).1;
        let mut grid = if bytes.starts_with(b"PK\x03\x04") {
            match xlsx::read(cx, &path, bytes, tab.map(|name| name.text.as_str()), score)? {
                xlsx::Found::Table(grid) => grid,
                xlsx::Found::Several(names) => {
                    let hint = format!("choose one with sheet=\"…\": {}", names.join(", "));
                    return refuse("has such a table on more than one tab", &hint);
                }
            }
        } else if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return refuse(
                "is an old .xls workbook, or has a password",
                "save it as .xlsx or CSV, with no password",
            );
        } else if bytes.len() > MAX_SHEET_BYTES {
            return refuse(&format!("is larger than {} MiB", MAX_SHEET_BYTES >> 20), "split it");
        } else {
            let text = text::legacy(&path, bytes, cx)?;
            delimited::read(cx, &path, &text, blanks, score)?
        };
        let (header, (found, _)) = header_of(&grid, known);
        if found == 0 {
            let hint = format!(
                "one of its first rows must name the columns, such as {}",
                known[..known.len().min(4)].join(", ")
            );
            return refuse("has no header row", &hint);
        }
        confine_labels(&mut grid, header);
        let headings = grid.row(header).values();
        Some(Sheet { grid, header, headings, numeric: OnceCell::new() })
    }

    /// Where the header's first cell that is not empty is.
    pub fn header_span(&self) -> Span {
        self.grid.row(self.header).first_filled().span
    }

    /// Each column's header, as written and in its one spelling.
    pub fn headers(&self) -> impl Iterator<Item = (&Value, String)> {
        self.headings.iter().map(|cell| (cell, header_name(&cell.text)))
    }

    /// The sheet's separator, which row is its header, and every row's cells.
    pub fn as_written(&self) -> (Option<char>, usize, impl Iterator<Item = Vec<Value>>) {
        (self.grid.separator, self.header, self.grid.rows().map(Row::values))
    }

    /// Whether a column has numbers in it and nothing else.
    pub fn is_numeric(&self, column: usize) -> bool {
        let numeric = self.numeric.get_or_init(|| {
            let mut numeric = vec![None; self.headings.len()];
            for cell in self.body().flat_map(Row::filled) {
                if let Some(so_far @ (None | Some(true))) = numeric.get_mut(cell.column) {
                    *so_far = Some(cell.text.replace(',', ".").parse::<f64>().is_ok());
                }
            }
            numeric
        });
        numeric[column] == Some(true)
    }

    /// The rows, with a property for each filled cell of each column that `chosen` gives a name.
    /// They are made one at a time, and one with a fault is reported and left out.
    pub fn rows(&self, report: &Reporter, chosen: &[Option<String>]) -> impl Iterator<Item = Node> {
        let before = report.errors();
        for (index, cell) in self.headings.iter().enumerate() {
            if chosen[index].is_some() && chosen[..index].contains(&chosen[index]) {
                let message = format!("there are two `{}` columns", cell.text);
                report.error(cell.span, Problem::new(message, "remove or rename one"));
            }
        }
        // A heading that was never calculated could be that of any setting.
        for cell in self.grid.row(self.header).filled() {
            if let (Content::FormulaWithoutResult, Err(problem)) =
                (cell.content, cell.plain(self.grid.usual))
            {
                report.error(cell.span, problem);
            }
        }
        let is_sound = report.errors() == before;
        let typed = self.body().flat_map(Row::filled).filter(|cell| {
            cell.content != Content::Number && chosen.get(cell.column).is_some_and(Option::is_some)
        });
        let separators = Separators::shown_by(typed.map(|cell| cell.text), self.grid.usual);
        (self.body().take_while(move |_| is_sound && !report.is_flooded()))
            .filter_map(move |row| row_node(report, row, chosen, separators))
            .take_while(|node| report.spend(node.span(), node.size()).is_some())
            .filter(|node| !node.props.is_empty())
    }

    /// The rows below the header, less comments and repeats of the header.
    fn body(&self) -> impl Iterator<Item = Row<'_>> {
        fn words<'g>(row: Row<'g>) -> impl Iterator<Item = (usize, &'g str)> {
            row.distinct().map(|cell| (cell.column, cell.text))
        }
        let header = self.grid.row(self.header);
        let repeats = move |row: Row| row.width() == header.width() && words(row).eq(words(header));
        let is_comment =
            |row: Row| ["# ", "//"].iter().any(|mark| row.first_filled().text.starts_with(mark));
        self.grid
            .rows()
            .skip(self.header + 1)
            .filter(move |row| !is_comment(*row) && !repeats(*row))
    }
}

/// A row as a node with a property for each filled cell that is `chosen`, unless it has a fault.
fn row_node(
    report: &Reporter,
    row: Row,
    chosen: &[Option<String>],
    separators: Separators,
) -> Option<Node> {
    if let Some(stray) = row.filled().find(|cell| cell.column >= chosen.len()) {
        let hint = "put quotes round a cell that holds the separator, or give the column a header";
        report.error(stray.span, Problem::new("this row has more cells than the header", hint));
        return None;
    }
    let name = Value { text: "row".to_owned(), span: row.first_filled().span };
    let (mut node, before) = (Node { name, ..Node::default() }, report.errors());
    for cell in row.filled() {
        let Some(column) = &chosen[cell.column] else { continue };
        let at = |text| Value { text, span: cell.span };
        match cell.plain(separators) {
            Ok(text) => node.props.push(Node::pair(at(column.clone()), at(text))),
            Err(problem) => report.error(cell.span, problem),
        }
    }
    (report.errors() == before).then_some(node)
}

/// A merged value speaks for every column that it covers. A label does not: a heading, a title on a
/// row of its own, a note, or the name of what its row is for.
fn confine_labels(grid: &mut Grid, header: usize) {
    grid.confine_labels(|index, _, _| index <= header);
    let headings = grid.row(header).values();
    grid.confine_labels(|_, row, cell| {
        let heading = headings.get(cell.column).map_or("", |it| &it.text);
        let name = header_name(heading);
        let is_note = name.is_empty() || heading.starts_with('#') || NOTES.contains(&name.as_str());
        let is_name = NAMING.contains(&name.as_str()) || LAYERED.contains(&name.as_str());
        let is_alone = row.distinct().nth(1).is_none();
        is_name || is_alone || (is_note && cell.content != Content::Number)
    });
}

/// How many known columns a row names, and whether it has other cells.
type HeaderScore = (usize, bool);

/// The likeliest header row, given the columns that are `known`.
fn header_of(grid: &Grid, known: &[&str]) -> (usize, HeaderScore) {
    let score = |row: Row| {
        let names: Vec<_> = row.distinct().map(|cell| header_name(cell.text)).collect();
        let found = known.iter().filter(|name| names.iter().any(|has| has == *name)).count();
        (found, names.iter().filter(|name| !name.is_empty()).count() > 1)
    };
    let candidates = (0..grid.row_count().min(HEADER_DEPTH)).rev();
    let scored = candidates.map(|index| (index, score(grid.row(index))));
    scored.max_by_key(|(_, score)| *score).unwrap_or_default()
}

/// A header in lower case, with `-` between its words.
pub fn header_name(text: &str) -> String {
    let lower = text.to_lowercase();
    let words =
        lower.split(|c: char| c.is_whitespace() || c == '_').filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-");
    ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, known)| (*known).to_owned())
}

/// A cell's text without what a keyboard, a paste or autocorrect added to it.
fn tidy(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text::folded(text.to_owned()).chars() {
        match c {
            '−' | '–' | '‐' => plain.push('-'),
            '“' | '”' | '„' => plain.push('"'),
            '‘' | '’' => plain.push('\''),
            '≤' | '≦' => plain += "<=",
            '≥' | '≧' => plain += ">=",
            '≠' => plain += "!=",
            '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}' | '\u{ad}' | '\u{1a}' | '\0' => {}
            c if c.is_whitespace() => plain.push(' '),
            c => plain.push(c),
        }
    }
    match plain.trim() {
        word @ ("TRUE" | "FALSE") => word.to_lowercase(),
        other => other.to_owned(),
    }
}
