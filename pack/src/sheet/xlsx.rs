//! Workbooks. A cell's number format is needed to tell 100% from 1, and a date from a number,
//! which is why this reads the XML and not a ready-made reader's values.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use roxmltree::{Document, Node as Xml};
use xmlparser::{ElementEnd, Token, Tokenizer};
use zip::ZipArchive;

use super::numbers::Separators;
use super::{Cell, Grid, tidy};
use crate::limits::{MAX_COLUMNS, MAX_ROWS, MAX_SHEET_BYTES, MAX_TABS};
use crate::report::{Problem, Reporter};
use crate::syntax::Value;

/// Elements within elements. A workbook needs about ten.
const MAX_XML_DEPTH: usize = 64;

/// Filled cells by row and column, from 0.
type Cells = BTreeMap<(usize, usize), Cell>;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Plain,
    Percent,
    Date,
}

/// The tab that `tab` names, or else every visible one.
pub fn read(report: &Reporter, path: &str, bytes: &[u8], tab: Option<&Value>) -> Option<Vec<Grid>> {
    let read = || {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut declarations = Workbook {
            archive,
            strings: Vec::new(),
            formats: Vec::new(),
            room: 2 * MAX_SHEET_BYTES,
        };
        let parts = declarations.tabs(tab.map(|name| name.text.as_str()))?;
        declarations.load_strings_and_formats()?;
        let one = |(name, part): (String, String)| {
            Ok(grid(report, path, name, declarations.cells(&part)?))
        };
        parts.into_iter().map(one).collect::<Result<Vec<_>, Problem>>()
    };
    read().map_err(|problem| report.file_error(path, problem)).ok()
}

fn damaged(cause: impl std::fmt::Display) -> Problem {
    Problem::new(
        format!("this is not a readable xlsx workbook: {cause}"),
        "save it again as .xlsx or CSV",
    )
}

fn too_large() -> Problem {
    let message = format!("a workbook may unpack to at most {} MiB a tab", MAX_SHEET_BYTES >> 20);
    Problem::new(message, "keep the table in a workbook of its own")
}

fn parse(xml: &str) -> Result<Document<'_>, Problem> {
    // The tree builder recurses, so the depth is bounded first.
    let mut depth = 0_usize;
    for token in Tokenizer::from(xml) {
        match token.map_err(damaged)? {
            Token::ElementEnd { end: ElementEnd::Open, .. } => depth += 1,
            Token::ElementEnd { end: ElementEnd::Close(..), .. } => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_XML_DEPTH {
            return Err(damaged("it nests too deeply"));
        }
    }
    Document::parse(xml).map_err(damaged)
}

fn all<'a, 'x>(within: Xml<'a, 'x>, name: &'static str) -> impl Iterator<Item = Xml<'a, 'x>> {
    within.descendants().filter(move |node| node.has_tag_name(name))
}

/// A string's runs, without the phonetic guide that Japanese Excel stores beside them.
fn string(item: Xml) -> String {
    let spoken = |run: &Xml| run.parent().is_some_and(|parent| parent.has_tag_name("rPh"));
    let runs: String =
        all(item, "t").filter(|run| !spoken(run)).filter_map(|run| run.text()).collect();
    tidy(&runs.replace("_x000D_", ""))
}

/// `B3` as row 2, column 1.
fn address(text: &str) -> Option<(usize, usize)> {
    let (letters, row) =
        text.split_at(text.find(|c: char| !c.is_ascii_uppercase()).filter(|at| *at <= 3)?);
    let column = letters.bytes().fold(0, |sum, letter| sum * 26 + usize::from(letter - b'A') + 1);
    Some((row.parse::<usize>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}

struct Workbook<'b> {
    archive: ZipArchive<Cursor<&'b [u8]>>,
    strings: Vec<String>,
    /// The number format of each cell style.
    formats: Vec<Format>,
    /// Bytes of cells still allowed. One shared string can fill any number of cells.
    room: usize,
}

impl Workbook<'_> {
    fn part(&mut self, name: &str) -> Result<Option<String>, Problem> {
        let Ok(file) = self.archive.by_name(name) else { return Ok(None) };
        let mut bytes = Vec::new();
        file.take(MAX_SHEET_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() > MAX_SHEET_BYTES {
            return Err(too_large());
        }
        String::from_utf8(bytes).map(Some).map_err(damaged)
    }

    fn needed_part(&mut self, name: &str) -> Result<String, Problem> {
        self.part(name)?.ok_or_else(|| damaged(format!("it has no {name}")))
    }

    /// The name and part of each tab to be read.
    fn tabs(&mut self, wanted: Option<&str>) -> Result<Vec<(String, String)>, Problem> {
        let (declarations, links) =
            (self.needed_part("xl/workbook.xml")?, self.needed_part("xl/_rels/workbook.xml.rels")?);
        let (declarations, links) = (parse(&declarations)?, parse(&links)?);
        let name = |tab: Xml| tidy(tab.attribute("name").unwrap_or(""));
        let is_chosen = |tab: &Xml| match wanted {
            Some(wanted) => name(*tab).to_lowercase() == tidy(wanted).to_lowercase(),
            None => tab.attribute("state").is_none_or(|state| state == "visible"),
        };
        let chosen: Vec<_> = all(declarations.root(), "sheet").filter(is_chosen).collect();
        if chosen.is_empty() {
            let names: Vec<_> = all(declarations.root(), "sheet").map(name).collect();
            return Err(Problem::unknown(
                "tab",
                wanted.unwrap_or(""),
                names.iter().map(String::as_str),
            ));
        }
        if chosen.len() > MAX_TABS {
            return Err(Problem::new(
                format!("it has more than {MAX_TABS} tabs"),
                "choose one with sheet=\"…\"",
            ));
        }
        let part = |tab: Xml| {
            let id = tab.attributes().find(|attribute| attribute.name() == "id")?.value();
            let link =
                all(links.root(), "Relationship").find(|link| link.attribute("Id") == Some(id));
            let target = link?.attribute("Target")?;
            Some((
                name(tab),
                target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned),
            ))
        };
        chosen.into_iter().map(|tab| part(tab).ok_or_else(|| damaged("a tab is missing"))).collect()
    }

    fn load_strings_and_formats(&mut self) -> Result<(), Problem> {
        if let Some(xml) = self.part("xl/sharedStrings.xml")? {
            self.strings = parse(&xml)?
                .root_element()
                .children()
                .filter(|item| item.has_tag_name("si"))
                .map(string)
                .collect();
        }
        let Some(xml) = self.part("xl/styles.xml")? else { return Ok(()) };
        let styles = parse(&xml)?;
        let custom = all(styles.root(), "numFmt");
        let custom: BTreeMap<_, _> = custom
            .filter_map(|own| {
                Some((own.attribute("numFmtId")?, format_of(own.attribute("formatCode")?)))
            })
            .collect();
        let format = |style: Xml| {
            let id = style.attribute("numFmtId").unwrap_or("0");
            custom.get(id).copied().unwrap_or(match id.parse() {
                Ok(9 | 10) => Format::Percent,
                Ok(14..=22 | 27..=36 | 45..=47 | 50..=58) => Format::Date,
                _ => Format::Plain,
            })
        };
        let list = all(styles.root(), "cellXfs").next();
        self.formats = list.into_iter().flat_map(|list| all(list, "xf")).map(format).collect();
        Ok(())
    }

    fn cells(&mut self, part: &str) -> Result<Cells, Problem> {
        let xml = self.needed_part(part)?;
        let sheet = parse(&xml)?;
        let (mut cells, mut next_row) = (Cells::new(), 0_usize);
        for row in all(sheet.root(), "row") {
            let number =
                row.attribute("r").and_then(|text| text.parse::<usize>().ok()?.checked_sub(1));
            let mut at = (number.unwrap_or(next_row), 0);
            next_row = at.0.saturating_add(1);
            for cell in row.children().filter(|cell| cell.has_tag_name("c")) {
                at = cell.attribute("r").and_then(address).unwrap_or(at);
                self.put(&mut cells, at, self.cell(cell))?;
                at.1 += 1;
            }
        }
        // A cell merged down several rows speaks for each of them.
        for range in all(sheet.root(), "mergeCell")
            .filter_map(|merge| merge.attribute("ref")?.split_once(':'))
        {
            let Some((top, bottom)) = address(range.0).zip(address(range.1)) else { continue };
            let Some(cell) = cells.get(&top).filter(|_| top.1 == bottom.1).cloned() else {
                continue;
            };
            (top.0 + 1..=bottom.0)
                .try_for_each(|row| self.put(&mut cells, (row, top.1), cell.clone()))?;
        }
        Ok(cells)
    }

    fn put(&mut self, cells: &mut Cells, at: (usize, usize), cell: Cell) -> Result<(), Problem> {
        if cell.value.text.is_empty() {
            return Ok(());
        }
        if at.0 >= MAX_ROWS || at.1 >= MAX_COLUMNS {
            return Err(format!(
                "a sheet may have at most {MAX_ROWS} rows and {MAX_COLUMNS} columns"
            )
            .into());
        }
        // The cells to its left are charged too, since a row is stored in full.
        self.room =
            self.room.checked_sub(cell.value.text.len() + 8 + at.1).ok_or_else(too_large)?;
        cells.insert(at, cell);
        Ok(())
    }

    fn cell(&self, cell: Xml) -> Cell {
        let child = |name| cell.children().find(|child| child.has_tag_name(name));
        let stored = child("v").and_then(|value| value.text()).unwrap_or("");
        let style =
            cell.attribute("s").and_then(|index| self.formats.get(index.parse::<usize>().ok()?));
        let text =
            |text: String| Cell { value: Value { text, ..Value::default() }, ..Cell::default() };
        let flawed = |shown: &str, message, hint| Cell {
            flaw: Some(Problem::new(message, hint)),
            ..text(tidy(shown))
        };
        let date = || {
            flawed(
                "(date)",
                "the spreadsheet turned this cell into a date",
                "format it as text, and type it again",
            )
        };
        match (cell.attribute("t"), stored.parse::<f64>()) {
            (Some("s"), _) => text(
                stored
                    .parse()
                    .ok()
                    .and_then(|at: usize| self.strings.get(at))
                    .cloned()
                    .unwrap_or_default(),
            ),
            (Some("inlineStr"), _) => text(child("is").map(string).unwrap_or_default()),
            (Some("str"), _) => text(tidy(stored)),
            (Some("e"), _) => Cell { flaw: Some(super::formula_error()), ..text(tidy(stored)) },
            (Some("d"), _) => date(),
            _ if stored.is_empty() && child("f").is_some() => flawed(
                "(formula)",
                "this formula was saved without its result",
                "open the workbook in a spreadsheet, and save it",
            ),
            (Some("b"), _) => text((stored == "1").to_string()),
            (_, Err(_)) => text(tidy(stored)),
            (_, Ok(number)) => match style.unwrap_or(&Format::Plain) {
                Format::Date => date(),
                Format::Percent => Cell { exact: true, ..text(shown(number * 100.0) + "%") },
                Format::Plain => Cell { exact: true, ..text(shown(number)) },
            },
        }
    }
}

/// `number` rounded to the 15 digits that a spreadsheet shows.
fn shown(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

fn format_of(code: &str) -> Format {
    let (mut chars, mut format) = (code.chars(), Format::Plain);
    while let Some(c) = chars.next() {
        match c {
            '"' => _ = chars.find(|c| *c == '"'),
            '[' => _ = chars.find(|c| *c == ']'),
            '\\' | '_' | '*' => _ = chars.next(),
            '%' => return Format::Percent,
            'd' | 'm' | 'y' | 'h' | 's' | 'D' | 'M' | 'Y' | 'H' => format = Format::Date,
            _ => {}
        }
    }
    format
}

/// Lays the cells out as text, a row to a line, so that a diagnostic can show its row.
fn grid(report: &Reporter, path: &str, tab: String, cells: Cells) -> Grid {
    let width = cells.keys().map(|(_, column)| column + 1).max().unwrap_or(0);
    let (mut text, mut pen, mut ranges) = (String::new(), (0, 0), Vec::new());
    for (&(row, column), cell) in &cells {
        text += &"\n".repeat(row - pen.0);
        text += &" | ".repeat(column - if row == pen.0 { pen.1 } else { 0 });
        ranges.push(text.len()..text.len() + cell.value.text.len());
        text += &cell.value.text;
        pen = (row, column);
    }
    let whole = report.add_text(path, &text);
    let mut rows: BTreeMap<usize, Vec<Cell>> = BTreeMap::new();
    for (((row, column), mut cell), range) in cells.into_iter().zip(ranges) {
        cell.value.span = whole.slice(range);
        let row = rows.entry(row).or_default();
        row.resize(column, Cell::default());
        row.push(cell);
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    // Any of the first rows may be the header, so each is made as wide as the tab. A cell beyond
    // the last heading is then a note, and no error.
    rows.iter_mut().take(super::HEADER_DEPTH).for_each(|row| row.resize(width, Cell::default()));
    Grid { rows, usual: Separators::LikelyPoint, tab, separator: None }
}
