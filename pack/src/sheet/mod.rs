//! Tables from CSV, TSV and xlsx files, as spreadsheets really save them.

mod delimited;
mod numbers;
mod xlsx;

use self::numbers::Separators;
use crate::files::text;
use crate::limits::MAX_SHEET_BYTES;
use crate::reading::Cx;
use crate::report::{Problem, Reporter, nearest};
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

/// The columns that a table is read for. Any other is a note.
pub struct Columns<'a> {
    pub required: &'a [&'a str],
    pub optional: &'a [&'a str],
}

/// The rows below the header of the file that `file` names, on its tab `tab` if it is a workbook.
/// Each row is a node, whose properties are its cells that are not empty.
pub fn read(cx: &Cx, file: &Value, tab: Option<&Value>, columns: &Columns) -> Option<Vec<Node>> {
    let known = [columns.required, columns.optional].concat();
    let sheet = Sheet::open(cx, file, tab, &known)?;
    let headers: Vec<_> = sheet.headers().map(|(_, name)| name).collect();
    let absent: Vec<_> =
        known.iter().copied().filter(|name| !headers.iter().any(|has| has == name)).collect();
    let before = cx.errors();
    let mut meant = Vec::new();
    let chosen = sheet.headers().map(|(cell, name)| {
        let found = known.contains(&name.as_str());
        meant.extend((!found).then(|| misspelt(cx, cell, &name, &absent)).flatten());
        found.then_some(name)
    });
    let chosen: Vec<_> = chosen.collect();
    for name in
        columns.required.iter().filter(|name| absent.contains(name) && !meant.contains(name))
    {
        let hint = format!("the table needs the columns {}", columns.required.join(", "));
        cx.error(sheet.header().span, Problem::new(format!("there is no `{name}` column"), hint));
    }
    (cx.errors() == before).then(|| sheet.rows(cx, &chosen))?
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

/// Cells by row and column, tidied, with no empty row.
struct Grid {
    rows: Vec<Vec<Cell>>,
    /// The separators that a number with no other clue is taken to use.
    usual: Separators,
    /// The tab's name, in a workbook.
    tab: String,
    /// What parts the cells, in a text file.
    separator: Option<char>,
}

#[derive(Clone, Default)]
struct Cell {
    value: Value,
    /// Whether a workbook stored the cell as a number, so that its separators are not in doubt.
    exact: bool,
    /// Why the cell cannot be used, which matters only if its column is read.
    flaw: Option<Problem>,
}

/// A grid, and which of its rows is the header.
pub struct Sheet {
    grid: Grid,
    header: usize,
}

impl Sheet {
    /// Finds the table whose header has the most of `known` in it.
    pub fn open(cx: &Cx, file: &Value, tab: Option<&Value>, known: &[&str]) -> Option<Sheet> {
        let (path, bytes) = cx.file(file)?;
        let refuse = |message: &str, hint: &str| {
            cx.error(file.span, Problem::new(format!("{path} {message}"), hint));
            None
        };
        cx.spend(file.span, bytes.len() / 64)?;
        let score = |grid: &Grid| header_of(grid, known).1;
        let grid = if bytes.starts_with(b"PK\x03\x04") {
            let mut tabs = xlsx::read(cx, &path, bytes, tab)?;
            let best = tabs.iter().map(score).max()?;
            tabs.retain(|grid| score(grid) == best);
            if tabs.len() > 1 && best.0 > 0 {
                let names: Vec<_> = tabs.iter().map(|grid| grid.tab.as_str()).collect();
                let hint = format!("choose one with sheet=\"…\": {}", names.join(", "));
                return refuse("has such a table on more than one tab", &hint);
            }
            tabs.swap_remove(0)
        } else if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return refuse(
                "is an old .xls workbook, or has a password",
                "save it as .xlsx or CSV, with no password",
            );
        } else if bytes.len() > MAX_SHEET_BYTES {
            return refuse(&format!("is larger than {} MiB", MAX_SHEET_BYTES >> 20), "split it");
        } else {
            let text = text::legacy(&path, bytes, cx)?;
            delimited::read(cx, &path, &text, score)?
        };
        let (header, (found, _)) = header_of(&grid, known);
        if found == 0 {
            let hint = format!(
                "one of its first rows must name the columns, such as {}",
                known[..known.len().min(4)].join(", ")
            );
            return refuse("has no header row", &hint);
        }
        Some(Sheet { grid, header })
    }

    /// The header's first cell that is not empty.
    pub fn header(&self) -> &Value {
        first_filled(&self.grid.rows[self.header])
    }

    /// Each column's header, as written and in its one spelling.
    pub fn headers(&self) -> impl Iterator<Item = (&Value, String)> {
        self.grid.rows[self.header].iter().map(|cell| (&cell.value, header_name(&cell.value.text)))
    }

    /// The sheet's separator, which row is its header, and every cell.
    pub fn as_written(&self) -> (Option<char>, usize, Vec<Vec<&Value>>) {
        let rows = self.grid.rows.iter().map(|row| row.iter().map(|cell| &cell.value).collect());
        (self.grid.separator, self.header, rows.collect())
    }

    /// Whether a column has numbers in it and nothing else.
    pub fn is_numeric(&self, column: usize) -> bool {
        let cells = self.body().filter_map(|row| row.get(column)).map(|cell| &cell.value.text);
        let mut filled = cells.filter(|text| !text.is_empty()).peekable();
        filled.peek().is_some() && filled.all(|text| text.replace(',', ".").parse::<f64>().is_ok())
    }

    /// The rows, with a property for each filled cell of each column that `chosen` gives a name.
    pub fn rows(&self, cx: &Cx, chosen: &[Option<String>]) -> Option<Vec<Node>> {
        let before = cx.errors();
        for (index, (cell, _)) in self.headers().enumerate() {
            if chosen[index].is_some() && chosen[..index].contains(&chosen[index]) {
                let message = format!("there are two `{}` columns", cell.text);
                cx.error(cell.span, Problem::new(message, "remove or rename one"));
            }
        }
        let cells = |row| filled(row, chosen);
        let typed = self.body().flat_map(cells).filter(|(_, cell)| !cell.exact);
        let separators =
            Separators::shown_by(typed.map(|(_, cell)| cell.value.text.as_str()), self.grid.usual);

        let mut nodes = Vec::new();
        for row in self.body() {
            if let Some(stray) =
                row.iter().skip(chosen.len()).find(|cell| !cell.value.text.is_empty())
            {
                let hint =
                    "put quotes round a cell that holds the separator, or give the column a header";
                cx.error(
                    stray.value.span,
                    Problem::new("this row has more cells than the header", hint),
                );
                continue;
            }
            let name = Value { text: "row".to_owned(), span: first_filled(row).span };
            let mut node = Node { name, ..Node::default() };
            for (column, Cell { value, exact, flaw }) in cells(row) {
                let plain = match flaw {
                    Some(flaw) => Err(flaw.clone()),
                    None if is_formula_error(&value.text) => Err(formula_error()),
                    None if *exact => Ok(value.text.clone()),
                    None => separators.plain(&value.text),
                };
                let at = |text| Value { text, span: value.span };
                match plain {
                    Ok(text) => node.props.push(Node::pair(at(column.clone()), at(text))),
                    Err(problem) => cx.error(value.span, problem),
                }
            }
            cx.spend(node.span(), node.size())?;
            nodes.extend((!node.props.is_empty()).then_some(node));
        }
        (cx.errors() == before).then_some(nodes)
    }

    /// The rows below the header, less comments and repeats of the header.
    fn body(&self) -> impl Iterator<Item = &[Cell]> {
        let header = &self.grid.rows[self.header];
        let repeats = move |row: &[Cell]| {
            row.len() == header.len()
                && row.iter().zip(header).all(|(a, b)| a.value.text == b.value.text)
        };
        let is_comment =
            |row| ["# ", "//"].iter().any(|mark| first_filled(row).text.starts_with(mark));
        let below = self.grid.rows[self.header + 1..].iter().map(Vec::as_slice);
        below.filter(move |row| !is_comment(row) && !repeats(row))
    }
}

fn filled<'r>(
    row: &'r [Cell],
    chosen: &'r [Option<String>],
) -> impl Iterator<Item = (&'r String, &'r Cell)> {
    let named = chosen.iter().zip(row).filter_map(|(name, cell)| Some((name.as_ref()?, cell)));
    named.filter(|(_, cell)| !cell.value.text.is_empty())
}

/// `#DIV/0!`, `#NAME?` and the like, which a CSV file holds as text.
fn is_formula_error(text: &str) -> bool {
    text.starts_with('#') && (text.ends_with(['!', '?']) || text == "#N/A")
}

fn formula_error() -> Problem {
    Problem::new("this cell's formula has an error", "mend it in the spreadsheet")
}

fn first_filled(row: &[Cell]) -> &Value {
    &row.iter().find(|cell| !cell.value.text.is_empty()).unwrap_or(&row[0]).value
}

/// The likeliest header row, with how many of `known` it names and whether it has other cells.
fn header_of(grid: &Grid, known: &[&str]) -> (usize, (usize, bool)) {
    let score = |row: &Vec<Cell>| {
        let names: Vec<_> = row.iter().map(|cell| header_name(&cell.value.text)).collect();
        let found = known.iter().filter(|name| names.iter().any(|has| has == *name)).count();
        (found, names.iter().filter(|name| !name.is_empty()).count() > 1)
    };
    let scored = grid.rows.iter().take(HEADER_DEPTH).map(score).enumerate();
    scored.rev().max_by_key(|(_, score)| *score).unwrap_or_default()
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
