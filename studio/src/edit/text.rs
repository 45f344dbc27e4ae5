//! A whole text, as the designer has typed it in a browser.

use std::collections::BTreeMap;
use std::ops::Range;

use super::line_break;

/// A text as a browser holds it.
pub fn with_plain_endings(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The browser has made every line end alike, so each line that is left gets its own ending back.
fn with_old_endings(old: &str, new: &str) -> String {
    let endings: BTreeMap<_, _> =
        old.split_inclusive('\n').map(|row| (row.trim_end_matches(['\r', '\n']), row)).collect();
    let row = |row: &str| match row.strip_suffix('\n') {
        Some(bare) => match endings.get(bare).filter(|kept| kept.ends_with('\n')) {
            Some(kept) => (*kept).to_owned(),
            None => bare.to_owned() + line_break(old),
        },
        None => row.to_owned(),
    };
    new.split_inclusive('\n').map(row).collect()
}

/// The one run of `old` that covers every difference, and what `new` has in its place.
fn hunk<'a>(old: &[&str], new: &'a [&'a str]) -> (Range<usize>, &'a [&'a str]) {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    let tail = ends.take_while(|(a, b)| a == b).count();
    (start..old.len() - tail, &new[start..new.len() - tail])
}

/// The file `now`, with the change from `was` to `typed`. It is nothing if the file has changed in
/// the same lines, or on both sides of them.
pub fn merged(now: &str, was: &str, typed: &str) -> Option<String> {
    let plain = with_plain_endings(now);
    if plain == typed || was == typed {
        return Some(now.to_owned());
    }
    if plain == was {
        return Some(with_old_endings(now, typed));
    }
    let [was, typed, theirs] = [was, typed, &plain].map(|it| Vec::from_iter(it.split('\n')));
    let mut hunks = [hunk(&was, &typed), hunk(&was, &theirs)];
    hunks.sort_by_key(|(range, _)| (range.start, range.end));
    let [(upper, upper_lines), (lower, lower_lines)] = hunks;
    let between = was.get(upper.end..lower.start)?;
    let parts = [&was[..upper.start], upper_lines, between, lower_lines, &was[lower.end..]];
    Some(with_old_endings(now, &parts.concat().join("\n")))
}
