//! Keeps floors from one check to the next, since a large one takes seconds to build and an editor
//! checks after every edit.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use aggro_sim::level::{Level, LevelData, Marker};

use super::found::Found;
use super::places;
use crate::Site;
use crate::files::{Sources, extension};
use crate::reading::Cx;
use crate::report::{Diagnostic, Problem, Span};
use crate::schema::blocks::levels::{item, level, marker, route};
use crate::syntax::{Node, Value};

/// Files of these sorts are never read for a level.
const UNRELATED: [&str; 5] = ["kdl", "csv", "tsv", "xls", "xlsx"];

/// The last floor that was built without an error for each level of one pack. A level that differs
/// from it only in its markers, items and routes is not built again.
#[derive(Default)]
pub struct Floors(Mutex<BTreeMap<String, Arc<Kept>>>);

struct Kept {
    recipe: Recipe,
    level: Level,
    /// The empties of its models, each with the place among its values of the one that names that model.
    empties: Vec<(Marker, usize)>,
    /// Its warnings, each with the place of its value unless it is about another file.
    warnings: Vec<(Diagnostic, Option<usize>)>,
}

/// All that a floor depends on.
#[derive(PartialEq)]
struct Recipe {
    format: u32,
    /// The level's lines, without their places in the file.
    lines: Node,
    /// What each `$name` in them stands for.
    numbers: Vec<Option<String>>,
    files: Sources,
}

/// A level's declaration as it stands in one check.
pub struct Written {
    recipe: Recipe,
    /// Where each value of the recipe's lines is.
    spans: Vec<Span>,
}

fn is_furniture(line: &Node) -> bool {
    [&marker::BLOCK, &item::BLOCK, &route::BLOCK].iter().any(|block| line.is(block.word))
}

/// Calls `visit` with each name and value in a tree.
fn each_value(node: &mut Node, visit: &mut impl FnMut(&mut Value)) {
    std::iter::once(&mut node.name).chain(&mut node.args).for_each(&mut *visit);
    node.props.iter_mut().chain(&mut node.children).for_each(|line| each_value(line, visit));
}

impl Written {
    pub fn of(cx: &Cx, node: &Node) -> Written {
        let (mut lines, mut spans, mut numbers) = (node.clone(), Vec::new(), Vec::new());
        lines.children.retain(|line| !is_furniture(line));
        each_value(&mut lines, &mut |value| {
            spans.push(std::mem::take(&mut value.span));
            let words = value.text.split_whitespace().chain([&*value.text]);
            let names = words.filter_map(|word| word.strip_prefix('$'));
            numbers.extend(names.map(|name| cx.number(name).ok().map(|it| it.text.clone())));
        });
        let mut files = cx.sources.clone();
        let unrelated = cx.sources.paths().filter(|path| UNRELATED.contains(&&*extension(path)));
        unrelated.for_each(|path| files.remove(path));
        Written { recipe: Recipe { format: cx.format(), lines, numbers, files }, spans }
    }
}

impl Floors {
    fn all(&self) -> std::sync::MutexGuard<'_, BTreeMap<String, Arc<Kept>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Forgets the levels that are no longer declared.
    pub(super) fn prune(&self, cx: &Cx) {
        self.all().retain(|name, _| cx.declarations.get(level::BLOCK.word, name).is_some());
    }

    /// Keeps a level that has no error, unless a warning could not be given again in its place.
    pub(super) fn keep(
        &self,
        cx: &Cx,
        Written { recipe, spans }: Written,
        level: &Level,
        found: &Found,
        warnings: Vec<Diagnostic>,
    ) -> Option<()> {
        let sites = Site::all(spans.iter().copied(), cx);
        let placed = |warning: Diagnostic| {
            let is_it = |it: &Site| *it.file == *warning.file && it.range == warning.range;
            let place = sites.iter().position(is_it);
            (place.is_some() || extension(&warning.file) != "kdl").then_some((warning, place))
        };
        let named = |(empty, span): &(Marker, Span)| {
            Some((empty.clone(), spans.iter().position(|it| it == span)?))
        };
        let kept = Kept {
            recipe,
            warnings: warnings.into_iter().map(placed).collect::<Option<_>>()?,
            empties: found.empties.iter().map(named).collect::<Option<_>>()?,
            level: level.clone(),
        };
        self.all().insert(level.name().to_owned(), kept.into());
        Some(())
    }

    /// The data of a level whose floor was kept, with its furniture as it is now written.
    pub(super) fn recall(&self, cx: &Cx, node: &Node, written: &Written) -> Option<LevelData> {
        let kept =
            self.all().get(node.title()).cloned().filter(|it| it.recipe == written.recipe)?;
        for (warning, place) in kept.warnings.iter().cloned() {
            match place {
                Some(place) => {
                    let Diagnostic { message, hint, .. } = warning;
                    cx.warning(written.spans[place], Problem { message, hint });
                }
                None => cx.repeat_warning(warning),
            }
        }
        let (floor, mut data) = (Some(&kept.level), kept.level.data().clone());
        places::read(cx, &mut cx.settings(node, &level::BLOCK), floor, &mut data);
        data.links = kept.level.links().clone();
        let empties = kept.empties.iter().map(|(it, place)| (it.clone(), written.spans[*place]));
        Found { empties: empties.collect(), ..Found::default() }.add(cx, floor, &mut data);
        Some(data)
    }
}
