//! Adds declarations, and the files that they go in.

use aggro_pack::limits::MAX_FOLDER_DEPTH;
use aggro_pack::outline::{self, Line, spell};
use aggro_pack::{Sources, schema};

use super::kdl::{Kdl, Slot};
use super::{head, in_kdl, rename};
use crate::error::{Answer, refuse};
use crate::key::{Key, find};
use crate::starter::Surroundings;

/// What a new balance sheet holds.
const NEW_SHEET: &str = "enemy,difficulty,health,speed,notes\n";

fn add_file(files: &mut Sources, file: &str, example: &str, text: &str) -> Answer<()> {
    let is_plain = |part: &str| {
        let odd = |c: char| c.is_control() || "\\:*?\"<>|".contains(c);
        (1..=200).contains(&part.len()) && !part.starts_with(['.', '~']) && !part.contains(odd)
    };
    let (parts, sort) = (Vec::from_iter(file.split('/')), &example[example.len() - 4..]);
    if file.ends_with(sort) && parts.len() <= MAX_FOLDER_DEPTH && parts.into_iter().all(is_plain) {
        files.insert(file, text);
        return Ok(());
    }
    refuse(format!("`{file}` must be a {sort} file inside the pack, such as {example}"))
}

pub fn declare(files: &mut Sources, file: &str, keyword: &str, name: &str) -> Answer<Option<Key>> {
    let Some(block) = schema::declaration(keyword) else {
        return refuse(format!("`{keyword}` is not something that a pack declares"));
    };
    let name = if block.arguments.is_empty() { "" } else { name };
    rename::check_free(files, keyword, name)?;
    if keyword == "balance" && outline::file_named(files, name).is_none() {
        add_file(files, name, "balance.csv", NEW_SHEET)?;
    }
    if files.get(file).is_none() {
        add_file(files, file, "brains/wolf.kdl", "")?;
    }
    let mut words = Surroundings::default().words(block);
    let title = block.arguments.first().map(|_| words.remove(1));
    let rest = head(&words, &Line::default())?.split_off(keyword.len());
    let title = title.map(|_| format!(" {}", spell(name))).unwrap_or_default();
    let line = format!("{keyword}{title}{rest}");
    in_kdl(files, file, |kdl| Ok(vec![kdl.insert(&[], 0, &line)?]))
}

/// Gives an enemy a brain. The old brain's parameters would mean nothing to the new one, so they
/// are removed.
pub fn give_brain(kdl: &mut Kdl, enemy: &[usize], brain: &str) -> Answer<Vec<usize>> {
    kdl.set(enemy, &Slot::Property("brain".to_owned()), "")?;
    let old = find(&kdl.lines, enemy)?.children.iter().position(|line| line.name.text == "brain");
    let index = kdl.insert(enemy, old.unwrap_or(usize::MAX), &format!("brain {}", spell(brain)))?;
    old.map(|_| kdl.remove(&[enemy, &[index + 1]].concat())).transpose()?;
    Ok(enemy.to_vec())
}
