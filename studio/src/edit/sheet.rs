//! Changes to a CSV or TSV text that keep its separator, its quoting and every other cell.

use aggro_pack::outline::{Sheet, Word};

use super::{line_break, splice};
use crate::error::{Answer, StudioError, refuse};

pub struct Delimited<'a> {
    pub text: &'a str,
    pub sheet: &'a Sheet,
    pub separator: char,
}

impl Delimited<'_> {
    fn row(&self, row: usize) -> Answer<(&[Word], usize)> {
        let cells = self.sheet.rows.get(row).filter(|_| row > self.sheet.header);
        let found = cells.and_then(|cells| Some((cells.as_slice(), cells.last()?.range.end)));
        found.ok_or_else(|| StudioError("that row is no longer there".to_owned()))
    }

    fn spell(&self, value: &str, quoted: bool) -> String {
        if quoted || value.contains([self.separator, '"', '\n', '\r']) {
            format!("\"{}\"", value.replace('"', "\"\""))
        } else {
            value.to_owned()
        }
    }

    pub fn set(&self, row: usize, column: usize, value: &str) -> Answer<String> {
        let (cells, end) = self.row(row)?;
        Ok(match cells.get(column) {
            _ if column >= self.sheet.columns.len() => return refuse("that column is not there"),
            Some(cell) if cell.text == value => self.text.to_owned(),
            None if value.is_empty() => self.text.to_owned(),
            Some(cell) => {
                let quoted = self.text[cell.range.clone()].starts_with('"');
                splice(self.text, cell.range.clone(), &self.spell(value, quoted))
            }
            None => {
                let gap = self.separator.to_string().repeat(column + 1 - cells.len());
                splice(self.text, end..end, &(gap + &self.spell(value, false)))
            }
        })
    }

    /// Adds a row below the last.
    pub fn add(&self, cells: &[String]) -> String {
        let last = self.sheet.rows.last().and_then(|row| row.last());
        let end = last.map_or(self.text.len(), |cell| cell.range.end);
        let cells: Vec<_> = cells.iter().map(|cell| self.spell(cell, false)).collect();
        let row = cells.join(&self.separator.to_string());
        splice(self.text, end..end, &format!("{}{row}", line_break(self.text)))
    }

    /// Takes a row out, with the line break before it.
    pub fn remove(&self, row: usize) -> Answer<String> {
        let (cells, end) = self.row(row)?;
        let above = self.text[..cells[0].range.start].trim_end_matches(' ');
        let above = above.strip_suffix('\n').unwrap_or(above);
        Ok(splice(self.text, above.strip_suffix('\r').unwrap_or(above).len()..end, ""))
    }
}
