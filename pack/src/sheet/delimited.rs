//! CSV and TSV.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::numbers::Separators;
use super::{Cell, Grid, HEADER_DEPTH, tidy};
use crate::limits::{MAX_COLUMNS, MAX_ROWS};
use crate::report::{Problem, Reporter, Span};
use crate::syntax::Value;

/// Reads `text` with whichever separator gives the best `score`, which is that of its header.
pub fn read<S: Ord>(
    report: &Reporter,
    path: &str,
    text: &str,
    score: impl Fn(&Grid) -> S,
) -> Option<Grid> {
    let whole = report.add_text(path, text);
    let separator = b"|\t;,"
        .iter()
        .copied()
        .max_by_key(|separator| score(&split(text, whole, *separator, HEADER_DEPTH).0))?;
    let (grid, fault) = split(text, whole, separator, MAX_ROWS + 1);
    let too_long = || {
        let row = grid.rows.get(MAX_ROWS)?;
        Some((row[0].value.span, format!("a sheet may have at most {MAX_ROWS} rows").into()))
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
fn split(text: &str, whole: Span, separator: u8, most: usize) -> (Grid, Option<(Span, Problem)>) {
    // Where a comma parts the cells, the point is decimal. Other separators are used both ways.
    let usual = if separator == b',' { Separators::LikelyPoint } else { Separators::Unknown };
    let mut grid =
        Grid { rows: Vec::new(), usual, tab: String::new(), separator: Some(separator.into()) };
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let (mut buffer, mut row) = (vec![0; text.len() + 1], Vec::new());
    let (mut start, mut at, mut length) = (0, 0, 0);
    while grid.rows.len() < most {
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
        let padding: &[char] = if row.is_empty() { &[' ', '\r', '\n'] } else { &[' '] };
        let from = start + raw.len() - raw.trim_start_matches(padding).len();
        let raw = text[from..at].trim_end_matches([' ', '\r', '\n', separator.into()]);
        let quoted = raw.starts_with('"');
        let span = whole.slice(
            from + usize::from(quoted)..from + raw.len() - usize::from(quoted && raw.len() > 1),
        );
        // A quote left open swallows the rows below it, up to the next quote or the file's end.
        let open = raw.matches('"').count() % 2 == 1
            || (!raw.ends_with('"') && raw.contains(['\n', '\r']));
        if quoted && open {
            let problem = Problem::new("this quote is never closed", "end the cell with `\"`");
            return (grid, Some((whole.slice(from..from + 1), problem)));
        }
        let value = Value { text: tidy(&String::from_utf8_lossy(&buffer[..length])), span };
        if row.len() < MAX_COLUMNS {
            row.push(Cell { value, ..Cell::default() });
        } else if !value.text.is_empty() {
            return (
                grid,
                Some((span, format!("a sheet may have at most {MAX_COLUMNS} columns").into())),
            );
        }
        (start, length) = (at, 0);
        if record_end && row.iter().any(|cell| !cell.value.text.is_empty()) {
            grid.rows.push(std::mem::take(&mut row));
        } else if record_end {
            row.clear();
        }
    }
    (grid, None)
}
