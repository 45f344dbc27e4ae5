//! What the page can ask to have changed. Each edit gives new files, or changes nothing.

mod declare;
mod kdl;
mod rebase;
mod rename;
mod sheet;
mod text;

use std::ops::Range;

use aggro_pack::outline::{self, Line, Text, spell};
use aggro_pack::{Sources, brain_syntax};
use aggro_sim::brain::{Registry, is_reserved};
use serde::{Deserialize, Serialize};

use self::declare::{declare, give_brain};
use self::kdl::Kdl;
pub use self::kdl::Slot;
use self::sheet::Delimited;
pub use self::sheet::as_written;
pub use self::text::with_plain_endings;
use crate::error::{Answer, StudioError, because, refuse};
use crate::key::{Key, find, title};

const MAX_LEADING: usize = 8;
/// Enough to move every corner of the largest area.
const MAX_SEVERAL: usize = aggro_sim::level::MAX_OUTLINE;

/// A document gives the page ready-made edits, in which it has only to fill in `value`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Edit {
    /// Adds a node of these words, and then `value` if there is one, as `setting` if that is given.
    Insert {
        parent: Key,
        index: usize,
        words: Vec<String>,
        setting: Option<String>,
        #[serde(default)]
        value: String,
    },
    /// Puts a new node in the place of one, which becomes its child.
    Wrap {
        key: Key,
        words: Vec<String>,
    },
    /// Takes a node out, and leaves its children in its place.
    Unwrap {
        key: Key,
    },
    Remove {
        key: Key,
    },
    Duplicate {
        key: Key,
    },
    /// `index` counts the parent's children as they are before the move.
    Move {
        key: Key,
        parent: Key,
        index: usize,
    },
    Set {
        key: Key,
        slot: Slot,
        value: String,
    },
    /// Sets a node's first values together, such as both ends of a window.
    SetLeading {
        key: Key,
        values: Vec<String>,
    },
    /// Replaces `count` of a node's values with any number of them, typed as in a file.
    SetValues {
        key: Key,
        from: usize,
        count: usize,
        value: String,
    },
    /// Makes edits in turn, as one step of undo. Each one's keys count in what the last one left.
    Several {
        edits: Vec<Edit>,
    },
    /// Renames a declaration, or a line such as a state or a part, and all that refers to it.
    Rename {
        key: Key,
        value: String,
    },
    /// Adds a declaration to the end of a file, which need not exist. A brain can be given to an enemy.
    Declare {
        file: String,
        keyword: String,
        name: String,
        enemy: Option<Key>,
    },
    /// Sets a cell of a sheet. If it is the name of a table's row, all that refers to it follows.
    Cell {
        file: String,
        row: usize,
        column: usize,
        value: String,
    },
    AddRow {
        file: String,
        cells: Vec<String>,
    },
    /// Adds a column headed `value` to the right of a sheet.
    AddColumn {
        file: String,
        value: String,
    },
    RemoveRow {
        file: String,
        row: usize,
    },
    /// Replaces a file's text, in which the page ends every line with `\n`. `was` is the text
    /// that the designer began from.
    Text {
        file: String,
        value: String,
        was: String,
    },
}

fn splice(text: &str, range: Range<usize>, with: &str) -> String {
    [&text[..range.start], with, &text[range.end..]].concat()
}

/// How a text ends its lines.
fn line_break(text: &str) -> &'static str {
    ["\r\n", "\n", "\r"].into_iter().find(|ending| text.contains(ending)).unwrap_or("\n")
}

/// Puts a file's text through `change`, and writes the result in the file's own encoding.
fn rewrite(
    files: &mut Sources,
    path: &str,
    change: impl FnOnce(&str) -> Answer<String>,
) -> Answer<()> {
    let Some(bytes) = files.get(path) else { return refuse(format!("there is no file {path}")) };
    let Some(old) = Text::decode(path, bytes).filter(|_| !crate::document::is_workbook(bytes))
    else {
        return refuse(format!("{path} cannot be changed here; edit it in its own program"));
    };
    let bytes = old.encode(&change(&old.text)?).map_err(|it| {
        StudioError(format!("{path} is in {}, which has no `{}`", it.encoding, it.character))
    })?;
    files.insert(path, bytes);
    Ok(())
}

/// Changes a KDL file. `change` gives the path of the node to select.
fn in_kdl(
    files: &mut Sources,
    file: &str,
    change: impl FnOnce(&mut Kdl) -> Answer<Vec<usize>>,
) -> Answer<Option<Key>> {
    let mut key = Key::of_file(file);
    rewrite(files, file, |text| {
        let mut kdl = Kdl::new(text.to_owned())?;
        key.path = change(&mut kdl)?;
        Ok(kdl.text)
    })?;
    Ok(Some(key))
}

fn in_sheet(
    files: &mut Sources,
    file: &str,
    change: impl FnOnce(Delimited) -> Answer<String>,
) -> Answer<Option<Key>> {
    let sheet = files.get(file).and_then(|bytes| outline::sheet(file, bytes, None));
    rewrite(files, file, |text| match sheet.as_ref().and_then(|it| Some((it, it.separator?))) {
        Some((sheet, separator)) => change(Delimited { text, sheet, separator }),
        None => refuse(format!("{file} cannot be read as a table; change it in its text")),
    })?;
    Ok(None)
}

/// A new node's line, from values and `key=value`s. A state, a row or the like that was given
/// no name gets a free one.
fn head(words: &[String], parent: &Line) -> Answer<String> {
    let Some(word) = words.first() else { return refuse("a node needs a word") };
    let entry = |(index, word): (usize, &String)| match word.split_once('=') {
        Some((key, value)) if index > 0 && !key.contains(' ') => spell(key) + "=" + &spell(value),
        _ => spell(word),
    };
    let mut head: Vec<_> = words.iter().enumerate().map(entry).collect();
    let part = brain_syntax().parts.iter().find(|part| part.spec.name == word);
    // Anywhere else, a newer part's word is a user's own.
    let part = part.filter(|part| is_reserved(word) || part.parents.contains(&&*parent.name.text));
    let params = part.map_or(&[][..], |part| part.spec.params);
    if words.len() == 1 && params.first().is_some_and(|param| param.name == "name") {
        let mut names = (1..).map(|number| format!("{word}-{number}"));
        head.extend(names.find(|name| parent.children.iter().all(|other| title(other) != name)));
        head.extend((word == "var").then(|| "0".to_owned()));
        head.extend((word == "row").then(|| "priority=1".to_owned()));
    }
    Ok(head.join(" "))
}

/// The values in a typed text. Spaces part them, except within quotes.
fn typed_values(text: &str) -> Vec<&str> {
    let pieces = text.split('"').enumerate().flat_map(|(index, piece)| match index % 2 {
        0 => piece.split_whitespace().collect(),
        _ => vec![piece],
    });
    pieces.collect()
}

/// A node's parent and its place there. Declarations have no order, so they are not rearranged.
fn place(key: &Key) -> Answer<(&[usize], usize)> {
    match key.path.split_last() {
        Some((index, parent)) if !parent.is_empty() => Ok((parent, *index)),
        _ => refuse("that can be done only to a node inside a declaration"),
    }
}

/// Where `path` leads once the node at `moved` has been put in (1) or taken out (-1).
fn shifted(path: &[usize], moved: &[usize], by: isize) -> Vec<usize> {
    let (mut path, depth) = (path.to_vec(), moved.len() - 1);
    if path.len() > depth && path[..depth] == moved[..depth] && path[depth] >= moved[depth] {
        path[depth] = path[depth].saturating_add_signed(by);
    }
    path
}

impl Edit {
    /// Makes the edit, and gives the node that the page should select next. After a refusal,
    /// `files` is to be dropped.
    pub fn apply(&self, files: &mut Sources, registry: &Registry) -> Answer<Option<Key>> {
        match self {
            Edit::Insert { parent, index, words, setting, value } => {
                in_kdl(files, &parent.file, |kdl| {
                    let line = head(words, find(&kdl.lines, &parent.path)?)?;
                    let new = parent.child(kdl.insert(&parent.path, *index, &line)?).path;
                    let next = Slot::Argument(find(&kdl.lines, &new)?.args.len());
                    kdl.set(&new, &setting.clone().map_or(next, Slot::Property), value.trim())?;
                    Ok(new)
                })
            }
            Edit::Wrap { key, words } => in_kdl(files, &key.file, |kdl| {
                let ((parent, index), piece) = (place(key)?, kdl.copy(&key.path)?);
                let line = head(words, find(&kdl.lines, parent)?)?;
                kdl.insert(parent, index + 1, &kdl.around(&line, &piece))?;
                kdl.remove(&key.path).map(|()| key.path.clone())
            }),
            Edit::Unwrap { key } => in_kdl(files, &key.file, |kdl| {
                let (parent, index) = place(key)?;
                let count = find(&kdl.lines, &key.path)?.children.len();
                for child in (0..count).rev() {
                    kdl.insert(parent, index + 1, &kdl.copy(&key.child(child).path)?)?;
                }
                kdl.remove(&key.path)?;
                Ok(if count > 0 { key.path.clone() } else { parent.to_vec() })
            }),
            Edit::Remove { key } => in_kdl(files, &key.file, |kdl| {
                kdl.remove(&key.path).map(|()| key.path[..key.path.len() - 1].to_vec())
            }),
            Edit::Duplicate { key } => in_kdl(files, &key.file, |kdl| {
                let ((parent, index), piece) = (place(key)?, kdl.copy(&key.path)?);
                Ok([parent, &[kdl.insert(parent, index + 1, &piece)?]].concat())
            }),
            Edit::Move { key, parent, index } => in_kdl(files, &key.file, |kdl| {
                let (from, piece) = (place(key)?, kdl.copy(&key.path)?);
                let index = &find(&kdl.lines, &parent.path)?.children.len().min(*index);
                if parent.file != key.file || parent.path.starts_with(&key.path) {
                    return refuse("a node cannot be moved into itself, or to another file");
                }
                if from.0 == parent.path && (from.1..=from.1 + 1).contains(index) {
                    return Ok(key.path.clone());
                }
                let new = parent.child(kdl.insert(&parent.path, *index, &piece)?).path;
                let old = shifted(&key.path, &new, 1);
                kdl.remove(&old).map(|()| shifted(&new, &old, -1))
            }),
            Edit::Set { key, slot, value } => in_kdl(files, &key.file, |kdl| {
                kdl.set(&key.path, slot, value.trim()).map(|()| key.path.clone())
            }),
            Edit::SetLeading { key, values } => in_kdl(files, &key.file, |kdl| {
                let mut slots = (0..MAX_LEADING).map(Slot::Argument).zip(values);
                slots.try_for_each(|(slot, value)| kdl.set(&key.path, &slot, value))?;
                Ok(key.path.clone())
            }),
            Edit::SetValues { key, from, count, value } => in_kdl(files, &key.file, |kdl| {
                let values = *from..from.saturating_add(*count);
                kdl.set_values(&key.path, values, &typed_values(value)).map(|()| key.path.clone())
            }),
            Edit::Several { edits } if edits.len() > MAX_SEVERAL => {
                refuse(format!("at most {MAX_SEVERAL} edits can be made at once"))
            }
            Edit::Several { edits } => {
                edits.iter().try_fold(None, |_, edit| edit.apply(files, registry))
            }
            Edit::Rename { key, value } => {
                rename::rename(files, key, value.trim(), registry).map(|()| Some(key.clone()))
            }
            Edit::Declare { file, keyword, name, enemy } => {
                let key = declare(files, file, keyword, name)?;
                if let Some(enemy) = enemy {
                    in_kdl(files, &enemy.file, |kdl| give_brain(kdl, &enemy.path, name))?;
                }
                Ok(key)
            }
            Edit::Cell { file, row, column, value } => {
                let (before, mut old) = (files.clone(), None);
                in_sheet(files, file, |sheet| {
                    old = sheet.renamed_row(*row, *column, value.trim())?;
                    sheet.set(*row, *column, value.trim())
                })?;
                let follow =
                    |old: String| rename::uses(files, &before, &old, value.trim(), registry);
                old.map(follow).transpose().map(|_| None)
            }
            Edit::AddColumn { file, value } => {
                in_sheet(files, file, |sheet| sheet.add_column(value.trim()))
            }
            Edit::AddRow { file, cells } => in_sheet(files, file, |sheet| Ok(sheet.add(cells))),
            Edit::RemoveRow { file, row } => in_sheet(files, file, |sheet| sheet.remove(*row)),
            Edit::Text { file, value, was } => {
                let clash = || because(format!("{file} changed while you were typing there"));
                let change = |now: &str| text::merged(now, was, value).ok_or_else(clash);
                rewrite(files, file, change).map(|()| None)
            }
        }
    }
}
