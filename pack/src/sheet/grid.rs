//! A sheet's cells, packed so that a large sheet costs little more than its text.

use std::ops::Range;

use super::numbers::Separators;
use crate::report::{Problem, Span};
use crate::syntax::Value;

/// Tidied cells by row and column, with no empty row.
pub struct Grid {
    /// The text of every cell, end to end.
    text: String,
    cells: Vec<Stored>,
    /// Each row's run of `cells`, and how many columns it has.
    rows: Vec<(Range<u32>, u16)>,
    /// All of the text that the cells' spans are within.
    source: Span,
    /// The separators that a number with no other clue is taken to use.
    pub usual: Separators,
    /// What parts the cells, in a text file.
    pub separator: Option<char>,
}

struct Stored {
    /// Where the cell's text ends in the grid's. It begins where the cell before it ends.
    text_end: u32,
    written: Range<u32>,
    column: u16,
    /// How many columns to its right the cell is merged with, and speaks for.
    reach: u8,
    content: Content,
}

/// How a cell's text came to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Typed,
    /// A workbook stored a number, so its separators are not in doubt.
    Number,
    Date,
    FormulaError,
    FormulaWithoutResult,
}

#[derive(Clone, Copy)]
pub struct Cell<'g> {
    pub column: usize,
    pub text: &'g str,
    pub span: Span,
    pub content: Content,
}

#[derive(Clone, Copy)]
pub struct Row<'g> {
    grid: &'g Grid,
    index: usize,
}

impl Grid {
    pub fn new(source: Span, usual: Separators, separator: Option<char>) -> Grid {
        let (text, cells, rows) = Default::default();
        Grid { text, cells, rows, source, usual, separator }
    }

    /// Adds a cell to the row being built, to the right of any others. `written` is where it is in
    /// the source. An empty cell need not be added.
    pub fn push(&mut self, column: usize, text: &str, written: Range<usize>, content: Content) {
        self.text += text;
        let written = written.start as u32..written.end as u32;
        let (text_end, column) = (self.text.len() as u32, column as u16);
        self.cells.push(Stored { text_end, written, column, reach: 0, content });
    }

    /// Merges the cell that was added last with the `reach` columns to its right.
    pub fn merge_right(&mut self, reach: u8) {
        if let Some(last) = self.cells.last_mut() {
            last.reach = reach;
        }
    }

    /// Keeps to its first column each merged cell that `is_label` picks, given the index of its row.
    pub fn confine_labels(&mut self, is_label: impl Fn(usize, Row, Cell) -> bool) {
        for row in 0..self.rows.len() {
            for index in self.rows[row].0.clone().map(|index| index as usize) {
                if self.cells[index].reach > 0 && is_label(row, self.row(row), self.cell(index)) {
                    self.cells[index].reach = 0;
                }
            }
        }
    }

    /// Ends the row being built, which is dropped if all of its cells are empty.
    pub fn end_row(&mut self, width: usize) {
        let first = self.rows.last().map_or(0, |(cells, _)| cells.end);
        if self.text_start(first as usize) == self.text.len() {
            self.cells.truncate(first as usize);
        } else {
            self.rows.push((first..self.cells.len() as u32, width as u16));
        }
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        Row { grid: self, index }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.rows.len()).map(|index| self.row(index))
    }

    fn text_start(&self, cell: usize) -> usize {
        cell.checked_sub(1).map_or(0, |before| self.cells[before].text_end as usize)
    }

    fn cell(&self, index: usize) -> Cell<'_> {
        let Stored { text_end, ref written, column, content, .. } = self.cells[index];
        Cell {
            column: column.into(),
            text: &self.text[self.text_start(index)..text_end as usize],
            span: self.source.slice(written.start as usize..written.end as usize),
            content,
        }
    }
}

impl<'g> Row<'g> {
    pub fn width(self) -> usize {
        self.grid.rows[self.index].1.into()
    }

    fn stored(self) -> impl Iterator<Item = Cell<'g>> {
        self.grid.rows[self.index].0.clone().flat_map(move |index| {
            let (cell, reach) =
                (self.grid.cell(index as usize), self.grid.cells[index as usize].reach);
            (0..usize::from(reach) + 1).map(move |step| Cell { column: cell.column + step, ..cell })
        })
    }

    /// The cells that have text, with each merged one counted once.
    pub fn distinct(self) -> impl Iterator<Item = Cell<'g>> {
        let cells =
            self.grid.rows[self.index].0.clone().map(move |index| self.grid.cell(index as usize));
        cells.filter(|cell| !cell.text.is_empty())
    }

    /// The cells that have text, from left to right.
    pub fn filled(self) -> impl Iterator<Item = Cell<'g>> {
        self.stored().filter(|cell| !cell.text.is_empty())
    }

    pub fn first_filled(self) -> Cell<'g> {
        self.filled().next().expect("a grid keeps no empty row")
    }

    /// A value for each column. An empty cell that was never added has no place.
    pub fn values(self) -> Vec<Value> {
        let mut values = vec![Value::default(); self.width()];
        for Cell { column, text, span, .. } in self.stored() {
            values[column] = Value { text: text.to_owned(), span };
        }
        values
    }
}

impl Cell<'_> {
    /// The cell's text with its numbers in plain form, or why the cell cannot be used.
    pub fn plain(self, separators: Separators) -> Result<String, Problem> {
        // A CSV file holds `#DIV/0!`, `#NAME?` and the like as text.
        let is_error =
            self.text.starts_with('#') && (self.text.ends_with(['!', '?']) || self.text == "#N/A");
        let (message, hint) = match self.content {
            Content::Typed if !is_error => return separators.plain(self.text),
            Content::Number => return Ok(self.text.to_owned()),
            Content::Typed | Content::FormulaError => {
                ("this cell's formula has an error", "mend it in the spreadsheet")
            }
            Content::Date => (
                "the spreadsheet turned this cell into a date",
                "format it as text, and type it again",
            ),
            Content::FormulaWithoutResult => (
                "this formula was saved without its result",
                "open the workbook in a spreadsheet, recalculate all of it (Ctrl+Alt+F9 in Excel, Ctrl+Shift+F9 in LibreOffice), and save it",
            ),
        };
        Err(Problem::new(message, hint))
    }
}
