//! A run, or a comparison of two, as a file for a spreadsheet.

use super::estimate::Estimate;
use super::summary::{Measure, Row};
use super::{Results, RunInfo};

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// A cell that stays text. An apostrophe goes before whatever a spreadsheet could take for a formula,
/// a number, a date or a truth value, since quotes alone stop none of those.
fn text(name: &str) -> String {
    let lower = name.to_lowercase();
    let is_date =
        MONTHS.iter().any(|month| lower.starts_with(month)) && lower.contains(char::is_numeric);
    let is_word = name.chars().next().is_none_or(char::is_alphabetic);
    let is_plain = is_word && !is_date && !matches!(lower.trim(), "true" | "false");
    format!("\"{}{}\"", if is_plain { "" } else { "'" }, name.replace('"', "\"\""))
}

fn number(value: Option<f64>) -> String {
    // Adding zero turns a negative zero into a plain one.
    value.map_or_else(String::new, |value| ((value * 1000.0).round() / 1000.0 + 0.0).to_string())
}

/// The columns of one estimate, each after its heading's last words.
fn figure(estimate: Option<Estimate>, scale: f64) -> Vec<(&'static str, String)> {
    let (low, high) = estimate.and_then(|it| it.interval).unzip();
    let all = [("", estimate.map(|it| it.value)), (" low", low), (" high", high)];
    all.map(|(heading, value)| (heading, number(value.map(|it| it * scale)))).into()
}

/// The columns of one run: its figure, what that was taken from, and what produced it.
fn side(run: &RunInfo, estimate: Option<Estimate>, scale: f64) -> Vec<(&'static str, String)> {
    let (lower, upper) = estimate.and_then(|it| it.quartiles).unzip();
    let details = [
        (" lower quartile", number(lower)),
        (" upper quartile", number(upper)),
        (" count", estimate.map_or(0, |it| it.count).to_string()),
        (" run", run.number.to_string()),
        (" pack", text(&run.pack)),
        (" encounter", text(&run.trial.encounter)),
        (" bots", run.trial.bots.to_string()),
        (" seeds", run.trial.seeds.to_string()),
        (" seconds", run.trial.seconds.to_string()),
    ];
    [figure(estimate, scale), details.into()].concat()
}

/// Each cell of a row, after its heading.
fn cells(row: &Row, results: &Results) -> Vec<(String, String)> {
    let (measure, unit, scale) = match row.subject.measure {
        Measure::WinRate => ("win rate", "percent", 100.0),
        Measure::TimeToWin => ("time to win", "seconds", 1.0),
        Measure::TimeToKill => ("time to kill", "seconds", 1.0),
        Measure::Attacks => ("attacks on bots", "percent", 100.0),
        Measure::Actions => ("actions", "percent", 100.0),
    };
    let names = [
        ("measure", measure),
        ("enemy", &row.subject.kind),
        ("item", &row.subject.item),
        ("difficulty", &row.difficulty),
        ("unit", unit),
    ];
    let after = side(&results.after, row.after, scale);
    let groups = match &results.before {
        None => vec![("value", after)],
        Some(before) => vec![
            ("difference", figure(row.difference, scale)),
            ("before", side(before, row.before, scale)),
            ("after", after),
        ],
    };
    let figures = groups.into_iter().flat_map(|(group, columns)| {
        columns.into_iter().map(move |(ending, cell)| (format!("{group}{ending}"), cell))
    });
    names
        .into_iter()
        .map(|(heading, name)| (heading.to_owned(), text(name)))
        .chain(figures)
        .collect()
}

pub fn write(results: &Results) -> String {
    // Without the mark, Excel does not take the file for UTF-8.
    let mut file = "\u{feff}".to_owned();
    for (at, row) in results.rows.iter().enumerate() {
        let (headings, cells): (Vec<_>, Vec<_>) = cells(row, results).into_iter().unzip();
        if at == 0 {
            file += &(headings.join(",") + "\r\n");
        }
        file += &(cells.join(",") + "\r\n");
    }
    file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_a_spreadsheet_would_change_is_marked_as_text() {
        for name in [
            "=1+1", "+rat", "-rat", "@rat", "\t=1", " 7", "007", "1e5", "3-4", "True", "mar-1",
            "＝1",
        ] {
            assert_eq!(text(name), format!("\"'{name}\""));
        }
        for name in ["rat", "marksman", "attack(bite-2)", "été", "竜", "a,b\nc", ""] {
            assert_eq!(text(name), format!("\"{name}\""));
        }
        assert_eq!(text("a\",=1"), "\"a\"\",=1\"");
    }
}
