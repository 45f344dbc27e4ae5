//! CSV and TSV.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::grid::{Content, Grid};
use super::numbers::Separators;
use super::{Blanks, HEADER_DEPTH, tidy};
use crate::limits::{MAX_COLUMNS, MAX_ROWS};
use crate::report::{Problem, Reporter, Span};

/// Reads `text` with whichever separator gives the best `score`, which is that of its header.
pub fn read<S: Ord>(
    report: &Reporter,
    path: &str,
    text: &str,
    blanks: Blanks,
    score: impl Fn(&Grid) -> S,
) -> Option<Grid> {
    let whole = report.add_text(path, text);
    let separator = b"|\t;,"
        .iter()
        .copied()
        .max_by_key(|separator| score(&split(text, whole, *separator, HEADER_DEPTH, blanks).0))?;
    let (grid, fault) = split(text, whole, separator, MAX_ROWS + 1, blanks);
    let too_long = || {
        let row = grid.rows().nth(MAX_ROWS)?;
        Some((row.first_filled().span, format!("a sheet may have at most {MAX_ROWS} rows").into()))
    };
    match fault.or_else(too_long) {
        Some((span, problem)) => {
            report.error(span, problem);
            None
        }
        None => Some(grid),
    }
}

/// Up to `most` rows, and the fault that stopped the reading, if one did.
fn split(
    text: &str,
    whole: Span,
    separator: u8,
    most: usize,
    blanks: Blanks,
) -> (Grid, Option<(Span, Problem)>) {
    // Where a comma parts the cells, the point is decimal. Other separators are used both ways.
    let usual = if separator == b',' { Separators::LikelyPoint } else { Separators::Unknown };
    let mut grid = Grid::new(whole, usual, Some(separator.into()));
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let (mut buffer, mut column) = (vec![0; text.len() + 1], 0);
    let (mut start, mut at, mut length) = (0, 0, 0);
    while grid.row_count() < most {
        // Hand-typed files pad before a quote, which would otherwise not count as one.
        if at == start {
            at += text.as_bytes()[at..].iter().take_while(|byte| **byte == b' ').count();
        }
        let (result, read, written) =
            reader.read_field(&text.as_bytes()[at..], &mut buffer[length..]);
        (at, length) = (at + read, length + written);
        let record_end = match result {
            ReadFieldResult::InputEmpty => continue,
            ReadFieldResult::End | ReadFieldResult::OutputFull => break,
            ReadFieldResult::Field { record_end } => record_end,
        };
        let raw = &text[start..at];
        // Before a row's first cell comes the end of the row above. Any other stays on its line.
        let padding: &[char] = if column == 0 { &[' ', '\r', '\n'] } else { &[' '] };
        let from = start + raw.len() - raw.trim_start_matches(padding).len();
        let raw = text[from..at].trim_end_matches([' ', '\r', '\n', separator.into()]);
        let quoted = raw.starts_with('"');
        let written =
            from + usize::from(quoted)..from + raw.len() - usize::from(quoted && raw.len() > 1);
        // A quote left open swallows the rows below it, up to the next quote or the file's end.
        let open = raw.matches('"').count() % 2 == 1
            || (!raw.ends_with('"') && raw.contains(['\n', '\r']));
        if quoted && open {
            let problem = Problem::new("this quote is never closed", "end the cell with `\"`");
            return (grid, Some((whole.slice(from..from + 1), problem)));
        }
        let cell = tidy(&String::from_utf8_lossy(&buffer[..length]));
        if column >= MAX_COLUMNS && !cell.is_empty() {
            let message = format!("a sheet may have at most {MAX_COLUMNS} columns");
            return (grid, Some((whole.slice(written), message.into())));
        }
        if column < MAX_COLUMNS && (!cell.is_empty() || blanks == Blanks::Kept) {
            grid.push(column, &cell, written, Content::Typed);
        }
        (start, length, column) = (at, 0, column + 1);
        if record_end {
            grid.end_row(std::mem::take(&mut column).min(MAX_COLUMNS));
        }
    }
    (grid, None)
}
