//! Chooses among a file's objects by name, as `only` and `skip` say.

use super::contents::Part;
use crate::reading::{Cx, Settings};
use crate::report::{Problem, Span};
use crate::schema::blocks::levels::import;

pub struct Choice {
    only: Option<Vec<String>>,
    skip: Option<Vec<String>>,
}

/// For each part, whether `only` and `skip` name it or a part that it is within.
pub struct Chosen {
    only: Option<Vec<bool>>,
    skip: Option<Vec<bool>>,
}

impl Choice {
    pub fn read(line: &mut Settings) -> Choice {
        Choice { only: line.get(import::ONLY), skip: line.get(import::SKIP) }
    }

    /// A name that fits no part is an error, since a slip in it would change the level unseen.
    pub fn among(self, cx: &Cx, span: Span, parts: &[Part]) -> Option<Chosen> {
        let errors = cx.errors();
        let named = |patterns: Vec<String>| {
            let names: Vec<String> = parts.iter().map(|part| part.name.to_lowercase()).collect();
            let mut is_named = vec![false; parts.len()];
            for pattern in &patterns {
                let fitting = (0..parts.len()).filter(|part| fits(pattern, &names[*part]));
                if fitting.map(|part| is_named[part] = true).count() == 0 {
                    let known = parts.iter().map(|part| part.name.as_str());
                    cx.error(span, Problem::unknown("object", pattern, known));
                }
            }
            for (index, part) in parts.iter().enumerate() {
                is_named[index] |= part.parent.is_some_and(|parent| is_named[parent]);
            }
            is_named
        };
        let chosen = Chosen { only: self.only.map(named), skip: self.skip.map(named) };
        (cx.errors() == errors).then_some(chosen)
    }
}

impl Chosen {
    pub fn skips(&self, part: usize) -> bool {
        self.skip.as_ref().is_some_and(|named| named[part])
    }

    /// Whether the faces of a part are read. `None` stands for the faces that have no name.
    pub fn has_faces(&self, part: Option<usize>) -> bool {
        self.only.as_ref().is_none_or(|named| part.is_some_and(|part| named[part]))
            && !part.is_some_and(|part| self.skips(part))
    }
}

/// Whether a name fits a pattern, in which `*` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = pieces.next().and_then(|first| name.strip_prefix(first)) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let rest = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}
