//! Workbooks. A cell's number format is needed to tell 100% from 1, and a date from a number,
//! which is why this reads the XML and not a ready-made reader's values.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::ops::Range;

use roxmltree::{Document, Node as Xml};
use xmlparser::{ElementEnd, Token, Tokenizer};
use zip::ZipArchive;

use super::grid::{Content, Grid};
use super::numbers::Separators;
use super::{HEADER_DEPTH, tidy};
use crate::limits::{MAX_COLUMNS, MAX_ROWS, MAX_SHEET_BYTES, MAX_TABS};
use crate::report::{Problem, Reporter};
use crate::syntax::Value;

/// Elements within elements. A workbook needs about ten.
const MAX_XML_DEPTH: usize = 64;
/// Attributes of one element, and namespaces in force at one. The tree builder compares each with
/// all the others, and a workbook needs about twenty.
const MAX_ATTRIBUTES: usize = 128;
const MAX_NAMESPACES: usize = 64;

/// A tab's filled cells.
#[derive(Default)]
struct Cells {
    /// The text of every cell. Those that are merged share theirs.
    text: String,
    /// Each cell by its row and column, from 0.
    placed: BTreeMap<(u32, u32), Cell>,
}

/// Where a cell's text is among its tab's, and how that text came to be.
type Cell = (Range<u32>, Content);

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
        let mut workbook = Workbook {
            archive,
            strings: Vec::new(),
            formats: Vec::new(),
            room: 2 * MAX_SHEET_BYTES,
        };
        let parts = workbook.tabs(tab.map(|name| name.text.as_str()))?;
        workbook.load_strings_and_formats()?;
        let one =
            |(name, part): (String, String)| Ok(grid(report, path, name, workbook.cells(&part)?));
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
    // The tree builder recurses, so the depth is bounded first. Each open element is remembered by
    // the number of namespaces that were in force outside it.
    let (mut open, mut attributes, mut namespaces) = (Vec::new(), 0, 0);
    for token in Tokenizer::from(xml) {
        match token.map_err(damaged)? {
            Token::ElementStart { .. } => {
                open.push(namespaces);
                attributes = 0;
            }
            Token::Attribute { prefix, .. } => {
                attributes += 1;
                namespaces += usize::from(prefix == "xmlns");
            }
            Token::ElementEnd { end: ElementEnd::Open, .. } if open.len() > MAX_XML_DEPTH => {
                return Err(damaged("it nests too deeply"));
            }
            Token::ElementEnd { end: ElementEnd::Close(..) | ElementEnd::Empty, .. } => {
                namespaces = open.pop().unwrap_or(0);
            }
            _ => {}
        }
        if attributes > MAX_ATTRIBUTES || namespaces > MAX_NAMESPACES {
            return Err(damaged("an element has too many attributes"));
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

impl Cells {
    fn get(&self, (row, column): (usize, usize)) -> Option<Cell> {
        self.placed.get(&(row.try_into().ok()?, column.try_into().ok()?)).cloned()
    }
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
        let (index, links) =
            (self.needed_part("xl/workbook.xml")?, self.needed_part("xl/_rels/workbook.xml.rels")?);
        let (index, links) = (parse(&index)?, parse(&links)?);
        let name = |tab: Xml| tidy(tab.attribute("name").unwrap_or(""));
        let folded = wanted.map(|wanted| tidy(wanted).to_lowercase());
        let is_chosen = |tab: &Xml| match &folded {
            Some(wanted) => name(*tab).to_lowercase() == *wanted,
            None => tab.attribute("state").is_none_or(|state| state == "visible"),
        };
        let chosen: Vec<_> = all(index.root(), "sheet").filter(is_chosen).collect();
        if chosen.is_empty() {
            let names: Vec<_> = all(index.root(), "sheet").map(name).collect();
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
        let (mut cells, mut next_row) = (Cells::default(), 0_usize);
        for row in all(sheet.root(), "row") {
            let number =
                row.attribute("r").and_then(|text| text.parse::<usize>().ok()?.checked_sub(1));
            let mut at = (number.unwrap_or(next_row), 0);
            next_row = at.0.saturating_add(1);
            for cell in row.children().filter(|cell| cell.has_tag_name("c")) {
                at = cell.attribute("r").and_then(address).unwrap_or(at);
                let (text, content) = self.cell(cell);
                let start = cells.text.len() as u32;
                cells.text += &text;
                let cell = (start..cells.text.len() as u32, content);
                self.put(&mut cells, at, cell)?;
                at.1 += 1;
            }
        }
        // A cell merged down several rows speaks for each of them.
        for range in all(sheet.root(), "mergeCell")
            .filter_map(|merge| merge.attribute("ref")?.split_once(':'))
        {
            let Some((top, bottom)) = address(range.0).zip(address(range.1)) else { continue };
            let Some(cell) = cells.get(top).filter(|_| top.1 == bottom.1) else {
                continue;
            };
            (top.0 + 1..=bottom.0)
                .try_for_each(|row| self.put(&mut cells, (row, top.1), cell.clone()))?;
        }
        Ok(cells)
    }

    fn put(&mut self, cells: &mut Cells, at: (usize, usize), cell: Cell) -> Result<(), Problem> {
        if cell.0.is_empty() {
            return Ok(());
        }
        if at.0 >= MAX_ROWS || at.1 >= MAX_COLUMNS {
            return Err(format!(
                "a sheet may have at most {MAX_ROWS} rows and {MAX_COLUMNS} columns"
            )
            .into());
        }
        // The cells to its left are charged too, since a row is laid out in full for diagnostics.
        self.room = self.room.checked_sub(cell.0.len() + 8 + at.1).ok_or_else(too_large)?;
        cells.placed.insert((at.0 as u32, at.1 as u32), cell);
        Ok(())
    }

    fn cell(&self, cell: Xml) -> (String, Content) {
        let child = |name| cell.children().find(|child| child.has_tag_name(name));
        let stored = child("v").and_then(|value| value.text()).unwrap_or("");
        let style =
            cell.attribute("s").and_then(|index| self.formats.get(index.parse::<usize>().ok()?));
        let date = || ("(date)".to_owned(), Content::Date);
        let typed = |text: String| (text, Content::Typed);
        match (cell.attribute("t"), stored.parse::<f64>()) {
            (Some("s"), _) => {
                let shared = stored.parse().ok().and_then(|at: usize| self.strings.get(at));
                typed(shared.cloned().unwrap_or_default())
            }
            (Some("inlineStr"), _) => typed(child("is").map(string).unwrap_or_default()),
            (Some("str"), _) => typed(tidy(stored)),
            (Some("e"), _) => (tidy(stored), Content::FormulaError),
            (Some("d"), _) => date(),
            _ if stored.is_empty() && child("f").is_some() => {
                ("(formula)".to_owned(), Content::FormulaWithoutResult)
            }
            (Some("b"), _) => typed((stored == "1").to_string()),
            (_, Err(_)) => typed(tidy(stored)),
            (_, Ok(number)) => match style.unwrap_or(&Format::Plain) {
                Format::Date => date(),
                Format::Percent => (shown(number * 100.0) + "%", Content::Number),
                Format::Plain => (shown(number), Content::Number),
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
    let text_of = |range: &Range<u32>| &cells.text[range.start as usize..range.end as usize];
    let (mut text, mut pen, mut starts) = (String::new(), (0, 0), Vec::new());
    for (&(row, column), (range, _)) in &cells.placed {
        text += &"\n".repeat((row - pen.0) as usize);
        text += &" | ".repeat((column - if row == pen.0 { pen.1 } else { 0 }) as usize);
        starts.push(text.len());
        text += text_of(range);
        pen = (row, column);
    }
    let mut grid = Grid::new(report.add_text(path, &text), Separators::LikelyPoint, tab, None);
    let width = cells.placed.keys().map(|(_, column)| *column as usize + 1).max().unwrap_or(0);
    let mut placed = cells.placed.iter().zip(starts).peekable();
    while let Some(((&(row, column), (range, content)), start)) = placed.next() {
        grid.push(column as usize, text_of(range), start..start + range.len(), *content);
        if placed.peek().is_none_or(|(((next, _), _), _)| *next != row) {
            // Any of the first rows may be the header, so each is made as wide as the tab. A cell
            // beyond the last heading is then a note, and no error.
            grid.end_row(if grid.row_count() < HEADER_DEPTH { width } else { column as usize + 1 });
        }
    }
    grid
}
