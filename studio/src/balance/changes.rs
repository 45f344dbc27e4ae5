//! The lines in which the packs of two runs differ.

use std::collections::{BTreeMap, BTreeSet};

use aggro_pack::Sources;
use aggro_pack::outline::Text;
use serde::Serialize;

use crate::document::is_workbook;

/// The lines that are shown of each side of one file, and the characters of one line.
const MAX_LINES: usize = 6;
const MAX_CHARACTERS: usize = 200;

/// A file that differs. One that is no text, or whose lines have only moved, has none to show.
#[derive(Serialize)]
pub struct Change {
    file: String,
    removed: Vec<String>,
    added: Vec<String>,
    /// The changed lines that are in neither list.
    more: usize,
}

fn text(files: &Sources, file: &str) -> String {
    let decoded = files
        .get(file)
        .filter(|bytes| !is_workbook(bytes))
        .and_then(|bytes| Text::decode(file, bytes));
    decoded.map(|it| it.text).unwrap_or_default()
}

/// The lines of a text. One that is indented is put after the first two words of its declaration.
fn lines(text: &str) -> Vec<String> {
    let mut owner = String::new();
    let named = |line: &str| {
        if line.starts_with(char::is_whitespace) {
            return format!("{owner}: {}", line.trim());
        }
        owner = line.split_whitespace().take(2).collect::<Vec<_>>().join(" ");
        line.trim().to_owned()
    };
    text.lines().filter(|line| !matches!(line.trim(), "" | "}")).map(named).collect()
}

/// The lines that `own` has more often than `other`.
fn surplus(own: &[String], other: &[String]) -> Vec<String> {
    let mut spare = BTreeMap::<&str, usize>::new();
    other.iter().for_each(|line| *spare.entry(line).or_default() += 1);
    let mut is_matched = |line: &str| {
        spare.get_mut(line).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    };
    let lines = own.iter().map(String::as_str).filter(|line| !is_matched(line));
    let shortened = |line: &str| match line.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    };
    lines.map(shortened).collect()
}

pub fn between(before: &Sources, after: &Sources) -> Vec<Change> {
    let files: BTreeSet<_> = before.paths().chain(after.paths()).collect();
    let change = |file: &str| {
        let (old, new) = (lines(&text(before, file)), lines(&text(after, file)));
        let (mut removed, mut added) = (surplus(&old, &new), surplus(&new, &old));
        let more =
            [&mut removed, &mut added].map(|all| all.drain(MAX_LINES.min(all.len())..).count());
        Change { file: file.to_owned(), removed, added, more: more.iter().sum() }
    };
    files.into_iter().filter(|file| before.get(file) != after.get(file)).map(change).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_moves_to_another_declaration_is_a_change_and_names_it() {
        let [before, after] = [(1, 2), (2, 1)].map(|(jab, hook)| {
            let text =
                format!("motion jab 9 {{\n  ray {jab}\n}}\nmotion hook 9 {{\n  ray {hook}\n}}");
            Sources::default().with("a.kdl", text)
        });
        assert_eq!(between(&before, &after)[0].added, ["motion jab: ray 2", "motion hook: ray 1"]);
    }
}
