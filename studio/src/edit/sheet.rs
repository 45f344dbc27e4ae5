//! Changes to a CSV or TSV text that keep its separator, its quoting and every other cell.

use aggro_pack::outline::{Sheet, Word};

use super::{line_break, splice, with_plain_endings};
use crate::error::{Answer, StudioError, refuse};

pub struct Delimited<'a> {
    pub text: &'a str,
    pub sheet: &'a Sheet,
    pub separator: char,
}

/// What a cell of `text` says, with the line breaks and curly quotes that the checker tidies away.
pub fn as_written(text: &str, cell: &Word) -> String {
    let raw = text.get(cell.range.clone()).unwrap_or(&cell.text);
    let inner = raw.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    with_plain_endings(&inner.map_or(raw.to_owned(), |it| it.replace("\"\"", "\"")))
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
            Some(cell) if as_written(self.text, cell).trim() == value => self.text.to_owned(),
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

    /// The name that a table's row would lose if this cell were given `value`.
    pub fn renamed_row(&self, row: usize, column: usize, value: &str) -> Answer<Option<String>> {
        let Sheet { columns, rows, header, .. } = self.sheet;
        let is_name = columns.get(column).is_some_and(|it| it == "name")
            && columns.iter().any(|it| it == "behavior");
        let old = self.row(row)?.0.get(column).map(|cell| cell.text.clone());
        let old = old.filter(|old| is_name && !old.is_empty() && old != value);
        let mut names = rows.iter().skip(header + 1).filter_map(|cells| cells.get(column));
        if old.is_some() && names.any(|cell| cell.text == value) {
            return refuse(format!("there is already a row called `{value}`"));
        }
        Ok(old)
    }

    /// Adds a column after the last. Only the header grows, since a short row has empty cells.
    pub fn add_column(&self, name: &str) -> Answer<String> {
        let header = self.sheet.rows.get(self.sheet.header).map_or(&[][..], Vec::as_slice);
        if name.is_empty() || header.iter().any(|cell| cell.text == name) {
            return refuse("give the column a name that no other has");
        }
        let (width, mark) =
            (self.sheet.rows.iter().map(Vec::len).max(), self.separator.to_string());
        let gap = mark.repeat(1 + width.unwrap_or(0).saturating_sub(header.len()));
        let end = header.last().map_or(0, |cell| cell.range.end);
        Ok(splice(self.text, end..end, &(gap + &self.spell(name, false))))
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
