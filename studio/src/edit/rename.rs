//! Renames by asking the checker. Once a thing has its new name, each use of the old one is a
//! fault with an exact place, so nothing here needs to know what may refer to what.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use aggro_pack::outline::{self, Line, Text, spell};
use aggro_pack::{Diagnostic, Severity, Sources, check_cached};
use aggro_sim::brain::Registry;
use aggro_sim::content::MAX_NAME_BYTES;

use super::{Slot, in_kdl, rewrite, splice};
use crate::error::{Answer, refuse};
use crate::key::{Key, find, title};

/// One fault can hide another, so the checker is asked until it finds no more, at most this often.
const MAX_ROUNDS: usize = 64;
/// A file that exists only while renaming. A real one cannot be hidden.
const PROBE: &str = ".rename.kdl";

fn declarations(files: &Sources) -> impl Iterator<Item = Line> {
    let texts = files.iter().filter(|(path, _)| crate::document::is_kdl(path));
    texts.filter_map(|(path, bytes)| outline::lines(&Text::decode(path, bytes)?.text)).flatten()
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// Refuses a name that would need quotes in a line, an expression or a cell.
fn check_plain(name: &str) -> Answer<()> {
    let is_plain = name.starts_with(char::is_alphabetic) && name.chars().all(is_letter);
    if is_plain && name.len() <= MAX_NAME_BYTES && spell(name) == name {
        return Ok(());
    }
    refuse(format!(
        "`{name}` will not do: begin with a letter, and use letters, digits, `-` and `_`, up to {MAX_NAME_BYTES} bytes"
    ))
}

fn article(word: &str) -> &'static str {
    if word.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" }
}

pub fn check_free(files: &Sources, keyword: &str, name: &str) -> Answer<()> {
    match keyword {
        "pack" => {}
        // A test's name is a sentence, and a balance sheet's is its file.
        "test" | "balance" if !name.is_empty() => {}
        _ => check_plain(name)?,
    }
    match declarations(files).find(|line| line.name.text == keyword && title(line) == name) {
        Some(_) if name.is_empty() => refuse(format!("there is already a `{keyword}` line")),
        Some(_) => {
            refuse(format!("there is already {} {keyword} called `{name}`", article(keyword)))
        }
        None => Ok(()),
    }
}

/// A brain for each part, since one that no brain uses is not checked.
fn probe(files: &Sources) -> String {
    let one = |(number, line): (usize, Line)| {
        let name = spell(title(&line));
        let given = line.args.iter().skip(1).map(|param| format!(" {}=1", spell(&param.text)));
        let inner = match line.name.text.as_str() {
            "subtree" => format!("use {name}{}", given.collect::<String>()),
            "table" => format!("table {name}"),
            "condition" => format!("if {name} {{ idle }}"),
            _ => return None,
        };
        Some(format!("brain probe-for-renaming-{number} {{ {inner} }}\n"))
    };
    declarations(files).enumerate().filter_map(one).collect()
}

/// Where `name` first stands as a whole word in `range` of `text`.
fn whole_word(text: &str, range: Range<usize>, name: &str) -> Option<usize> {
    let mut found = text.get(range.clone())?.match_indices(name).map(|(at, _)| range.start + at);
    found.find(|at| {
        !text[..*at].ends_with(is_letter) && !text[at + name.len()..].starts_with(is_letter)
    })
}

/// The faults and warnings that quote `name`.
fn complaints(files: &Sources, name: &str, probing: bool, registry: &Registry) -> Vec<Diagnostic> {
    let files = if probing { files.clone().with(PROBE, probe(files)) } else { files.clone() };
    let quotes = |found: &&Diagnostic| {
        let mut quoted = found.message.split('`').skip(1).step_by(2);
        found.file != PROBE && quoted.any(|part| whole_word(part, 0..part.len(), name).is_some())
    };
    check_cached(&files, registry).diagnostics.all().iter().filter(quotes).cloned().collect()
}

fn errors(files: &Sources, registry: &Registry) -> Vec<Diagnostic> {
    let found = check_cached(files, registry).diagnostics;
    found.all().iter().filter(|found| found.severity == Severity::Error).cloned().collect()
}

fn placed(error: &Diagnostic) -> String {
    format!("{}:{}: {}", error.file, error.line, error.message)
}

/// Whether `name` could still be written anywhere in the pack.
fn is_mentioned(files: &Sources, name: &str) -> bool {
    let has = |text: &str| whole_word(text, 0..text.len(), name).is_some();
    files.iter().any(|(path, bytes)| match crate::document::is_workbook(bytes) {
        true => outline::sheet(path, bytes, None)
            .is_none_or(|sheet| sheet.rows.iter().flatten().any(|cell| has(&cell.text))),
        false => Text::decode(path, bytes).is_some_and(|it| has(&it.text)),
    })
}

pub fn rename(files: &mut Sources, key: &Key, new: &str, registry: &Registry) -> Answer<()> {
    let (before, mut old) = (files.clone(), String::new());
    in_kdl(files, &key.file, |kdl| {
        let line = find(&kdl.lines, &key.path)?;
        let word = line.name.text.as_str();
        old = title(line).to_owned();
        match find(&kdl.lines, &key.path[..key.path.len() - 1]) {
            _ if old == new => {}
            Err(_) => check_free(&before, word, new)?,
            Ok(parent) => {
                check_plain(new)?;
                if parent.children.iter().any(|it| it.name.text == word && title(it) == new) {
                    return refuse(format!(
                        "there is already {} {word} called `{new}`",
                        article(word)
                    ));
                }
            }
        }
        kdl.set(&key.path, &Slot::Argument(0), new).map(|()| Vec::new())
    })?;
    if old == new || old.is_empty() {
        return Ok(());
    }
    uses(files, &before, &old, new, registry)
}

/// Changes each use of `old` in `files`, where the thing itself is already called `new`.
pub fn uses(
    files: &mut Sources,
    before: &Sources,
    old: &str,
    new: &str,
    registry: &Registry,
) -> Answer<()> {
    let identity = |found: &Diagnostic| (found.file.clone(), found.line, found.message.clone());
    for probing in [false, true] {
        let usual: BTreeSet<_> =
            complaints(before, old, probing, registry).iter().map(identity).collect();
        for _ in 0..MAX_ROUNDS {
            let mut found = complaints(files, old, probing, registry);
            found.retain(|found| !usual.contains(&identity(found)));
            if !follow(files, &found, old, new)? {
                break;
            }
        }
    }
    // The checker stops short of some uses, those in tests among them, while there is any error.
    let earlier = errors(before, registry);
    if let Some(error) = earlier.first().filter(|_| is_mentioned(files, old)) {
        let error = placed(error);
        return refuse(format!("an error could hide a use of `{old}`, so first mend {error}"));
    }
    let is_fresh = |error: &Diagnostic| {
        let said =
            |it: &Diagnostic| it.message.replace(old, new) == error.message.replace(old, new);
        earlier.is_empty() || (error.message.contains(new) && !earlier.iter().any(said))
    };
    match errors(files, registry).into_iter().find(is_fresh) {
        Some(error) => {
            refuse(format!("`{old}` was not renamed, as that would leave {}", placed(&error)))
        }
        None => Ok(()),
    }
}

/// Puts `new` for `old` at each fault, and says whether that changed anything.
fn follow(files: &mut Sources, faults: &[Diagnostic], old: &str, new: &str) -> Answer<bool> {
    let (before, mut by_file) = (files.clone(), BTreeMap::<_, Vec<_>>::new());
    faults.iter().for_each(|fault| by_file.entry(&fault.file).or_default().push(&fault.range));
    for (file, ranges) in by_file {
        rewrite(files, file, |text| {
            let place =
                |it: &&Range<u32>| whole_word(text, it.start as usize..it.end as usize, old);
            let places: BTreeSet<_> = ranges.iter().filter_map(place).collect();
            let replace = |text: String, at: &usize| splice(&text, *at..at + old.len(), new);
            Ok(places.iter().rev().fold(text.to_owned(), replace))
        })?;
    }
    Ok(*files != before)
}
