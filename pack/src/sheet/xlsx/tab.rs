//! One tab's cells, placed by row and column.

use std::collections::BTreeMap;
use std::ops::Range;

use roxmltree::Node as Xml;

use super::too_large;
use super::values::{NO_RESULT, Shared};
use super::xml::all;
use crate::limits::{MAX_COLUMNS, MAX_ROWS, MAX_SHEET_BYTES};
use crate::report::{Problem, Reporter};
use crate::sheet::HEADER_DEPTH;
use crate::sheet::grid::{Content, Grid};
use crate::sheet::numbers::Separators;

/// Bytes of cells that are read from a tab to learn whether it holds the table.
const GLANCE_BYTES: usize = 1 << 20;

/// A row and a column, from 0.
type Place = (usize, usize);

/// How much of a tab is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The rows that could be its header. What is past a limit is passed over.
    Glance,
    Whole,
}

/// A tab's filled cells.
pub struct Tab {
    /// The text of every cell. Those that are merged share theirs.
    text: String,
    placed: BTreeMap<(u32, u32), Cell>,
    /// Bytes of cells still allowed. One shared string can fill any number of cells.
    room: usize,
    extent: Extent,
}

#[derive(Clone)]
struct Cell {
    /// Where the cell's text is among its tab's.
    text: Range<u32>,
    content: Content,
    /// How many columns to its right it is merged with.
    reach: u8,
}

/// Why the reading of a tab stopped.
enum Stop {
    Limit(Problem),
    Damage(Problem),
}

impl Tab {
    pub fn read(sheet: Xml, shared: &Shared, extent: Extent) -> Result<Tab, Problem> {
        let room = if extent == Extent::Glance { GLANCE_BYTES } else { 2 * MAX_SHEET_BYTES };
        let mut tab = Tab { text: String::new(), placed: BTreeMap::new(), room, extent };
        match tab.fill(sheet, shared).and_then(|()| tab.merge(sheet)) {
            Err(Stop::Limit(_)) if extent == Extent::Glance => Ok(tab),
            Err(Stop::Limit(problem) | Stop::Damage(problem)) => Err(problem),
            Ok(()) => Ok(tab),
        }
    }

    fn fill(&mut self, sheet: Xml, shared: &Shared) -> Result<(), Stop> {
        let (mut next_row, mut filled_rows, mut arrays) = (0_usize, 0, Vec::new());
        for row in all(sheet, "row") {
            let number =
                row.attribute("r").and_then(|text| text.parse::<usize>().ok()?.checked_sub(1));
            let (mut at, before) = ((number.unwrap_or(next_row), 0), self.placed.len());
            next_row = at.0.saturating_add(1);
            for cell in row.children().filter(|cell| cell.has_tag_name("c")) {
                at = cell.attribute("r").and_then(address).unwrap_or(at);
                let (text, content) = shared.value(cell).map_err(Stop::Damage)?;
                if content == Content::FormulaWithoutResult || !shared.is_calculated {
                    let is_array =
                        |it: &Xml| it.has_tag_name("f") && it.attribute("t") == Some("array");
                    let area = cell.children().find(is_array).and_then(area);
                    arrays.extend(area.map(|area| (area, content)));
                }
                if !text.is_empty() {
                    let cell = self.stored(&text, content)?;
                    self.put(at, cell)?;
                }
                at.1 += 1;
            }
            filled_rows += usize::from(self.placed.len() > before);
            if self.extent == Extent::Glance && filled_rows == HEADER_DEPTH {
                return Ok(());
            }
        }
        arrays.into_iter().try_for_each(|(area, first)| self.mark_array(area, first))
    }

    /// Marks the cells that an array formula was never calculated for. Only the first holds the
    /// formula, and the others are absent or 0.
    fn mark_array(&mut self, (top, bottom): (Place, Place), first: Content) -> Result<(), Stop> {
        let unknown = self.stored(NO_RESULT, Content::FormulaWithoutResult)?;
        for row in top.0..=bottom.0.min(MAX_ROWS) {
            self.charge(1)?;
            for column in top.1..=bottom.1 {
                self.charge(1)?;
                let lacks_result = match self.placed.get(&(row as u32, column as u32)) {
                    Some(cell) => matches!(self.text_of(cell), "0" | "0%"),
                    None => first == Content::FormulaWithoutResult,
                };
                if lacks_result {
                    self.put((row, column), unknown.clone())?;
                }
            }
        }
        Ok(())
    }

    /// Makes each merged cell speak for all that it covers, in place of anything hidden there.
    fn merge(&mut self, sheet: Xml) -> Result<(), Stop> {
        let last_row = self.placed.last_key_value().map_or(0, |((row, _), _)| *row as usize);
        let last_column = self.width().saturating_sub(1);
        for (top, bottom) in all(sheet, "mergeCell").filter_map(area) {
            if top.0 > last_row || top.1 > last_column {
                continue;
            }
            let (left, right) = (top.1 as u32, bottom.1.clamp(top.1, last_column) as u32);
            let shown = self.placed.get(&(top.0 as u32, left));
            let shown = shown.map(|cell| Cell { reach: (right - left) as u8, ..cell.clone() });
            let adds_rows = shown.is_some() && self.extent == Extent::Whole;
            for row in top.0..=bottom.0.min(if adds_rows { MAX_ROWS } else { last_row }) {
                self.charge(1)?;
                let covered = (row as u32, left)..=(row as u32, right);
                self.placed.extract_if(covered, |_, _| true).for_each(drop);
                shown.iter().try_for_each(|cell| self.put((row, top.1), cell.clone()))?;
            }
        }
        Ok(())
    }

    fn charge(&mut self, bytes: usize) -> Result<(), Stop> {
        self.room = self.room.checked_sub(bytes).ok_or_else(|| Stop::Limit(too_large()))?;
        Ok(())
    }

    /// A cell with this text, which is charged for once it is placed.
    fn stored(&mut self, text: &str, content: Content) -> Result<Cell, Stop> {
        if self.text.len() > 2 * MAX_SHEET_BYTES {
            return Err(Stop::Limit(too_large()));
        }
        let start = self.text.len() as u32;
        self.text += text;
        Ok(Cell { text: start..self.text.len() as u32, content, reach: 0 })
    }

    fn put(&mut self, at: Place, cell: Cell) -> Result<(), Stop> {
        if at.0 >= MAX_ROWS || at.1 >= MAX_COLUMNS {
            if self.extent == Extent::Glance {
                return self.charge(cell.text.len());
            }
            let message = format!(
                "a sheet may have at most {MAX_ROWS} rows and {MAX_COLUMNS} columns, and {} is past that",
                name_of(at)
            );
            return Err(Stop::Limit(Problem::new(message, "move that cell to another tab")));
        }
        // The cells to its left are charged too, since a row is laid out in full for diagnostics.
        self.charge((cell.text.len() + 8) * (usize::from(cell.reach) + 1) + at.1)?;
        self.placed.insert((at.0 as u32, at.1 as u32), cell);
        Ok(())
    }

    fn text_of(&self, cell: &Cell) -> &str {
        &self.text[cell.text.start as usize..cell.text.end as usize]
    }

    fn width(&self) -> usize {
        let end = |((_, column), cell): (&(u32, u32), &Cell)| {
            *column as usize + usize::from(cell.reach) + 1
        };
        self.placed.iter().map(end).max().unwrap_or(0)
    }

    /// Lays the cells out as text, a row to a line, so that a diagnostic can show its row.
    pub fn grid(&self, report: &Reporter, path: &str) -> Grid {
        let (mut text, mut pen, mut starts) = (String::new(), (0, 0), Vec::new());
        for (&(row, column), cell) in &self.placed {
            text += &"\n".repeat((row - pen.0) as usize);
            text += &" | ".repeat((column - if row == pen.0 { pen.1 } else { 0 }) as usize);
            starts.push(text.len());
            text += self.text_of(cell);
            pen = (row, column);
        }
        let mut grid = Grid::new(report.add_text(path, &text), Separators::LikelyPoint, None);
        let (width, mut row_end) = (self.width(), 0);
        let mut placed = self.placed.iter().zip(starts).peekable();
        while let Some(((&(row, column), cell), start)) = placed.next() {
            let written = start..start + cell.text.len();
            grid.push(column as usize, self.text_of(cell), written, cell.content);
            grid.merge_right(cell.reach);
            row_end = row_end.max(column as usize + usize::from(cell.reach) + 1);
            if placed.peek().is_none_or(|(((next, _), _), _)| *next != row) {
                // Any of the first rows may be the header, so each is made as wide as the tab. A cell
                // beyond the last heading is then a note, and no error.
                grid.end_row(if grid.row_count() < HEADER_DEPTH { width } else { row_end });
                row_end = 0;
            }
        }
        grid
    }
}

/// `B3` as row 2, column 1.
fn address(text: &str) -> Option<Place> {
    let (letters, row) =
        text.split_at(text.find(|c: char| !c.is_ascii_uppercase()).filter(|at| *at <= 3)?);
    let column = letters.bytes().fold(0, |sum, letter| sum * 26 + usize::from(letter - b'A') + 1);
    Some((row.parse::<usize>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}

/// Row 2, column 1 as `B3`.
fn name_of((row, column): Place) -> String {
    let digits = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
    let letters: Vec<_> = digits.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
    format!("{}{}", String::from_iter(letters.iter().rev()), row.saturating_add(1))
}

/// The corners of the range that an element's `ref` gives, such as `B3:C9`.
fn area(element: Xml) -> Option<(Place, Place)> {
    let (top, bottom) = element.attribute("ref")?.split_once(':')?;
    address(top).zip(address(bottom))
}
