//! Compiles one difficulty's content. Ids follow the order of names, and lists whose order means
//! nothing are sorted, so that only meaning reaches the hash.

mod body;
mod encounter;
mod hit;
mod hitbox;
mod motion;
mod names;
mod senses;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::content::Content;
use aggro_sim::id::{LevelId, Table};
use aggro_sim::level::Level;
use aggro_sim::validate::{self, Fault, Part};

use self::hit::Hits;
use self::names::Names;
use crate::layers::{Difficulty, Manifest};
use crate::reading::{Cx, Fields};
use crate::report::{Problem, Span};
use crate::syntax::Node;

/// What the readers of one difficulty share.
struct Reader<'a> {
    cx: &'a Cx<'a>,
    names: Names,
    hits: RefCell<Hits>,
    /// Where each part of each declaration was written, to show the validator's faults there.
    parts: RefCell<BTreeMap<(Span, Part), Span>>,
    /// Declarations with an error. What the validator says of them would only follow from it.
    broken: RefCell<BTreeSet<Span>>,
}

pub fn compile(
    cx: &Cx,
    difficulty: &Difficulty,
    manifest: &Manifest,
    levels: &Table<LevelId, Level>,
) -> Content {
    let reader = Reader::new(cx);
    let mut brains = Vec::new();
    reader.each("hit", None, |_, fields| hit::settings(&reader, fields, Default::default()));
    let mut content = Content {
        name: difficulty.name.clone(),
        modifiers: reader.each("modifier", None, hit::modifier).into(),
        projectiles: (reader
            .each("projectile", None, |node, fields| hit::projectile(&reader, node, fields)))
        .into(),
        motions: reader
            .each("motion", None, |node, fields| motion::read(&reader, node, fields))
            .into(),
        classes: (reader
            .each("class", manifest.class, |node, fields| body::class(&reader, node, fields)))
        .into(),
        kinds: (reader.each("enemy", None, |node, fields| {
            brains.push(fields.one("brain"));
            body::kind(&reader, node, fields)
        }))
        .into(),
        encounters: (reader.each("encounter", manifest.encounter, |node, fields| {
            encounter::read(&reader, levels, node, fields)
        }))
        .into(),
        hits: reader.hits.take().table,
        factions: reader.names.factions.clone(),
        meters: reader.names.meters.clone(),
        damage_types: reader.names.damage_types.clone(),
        ..Content::default()
    };
    difficulty.scale(&mut content);
    validate::content(&content, levels).into_iter().for_each(|fault| reader.show(fault));
    crate::brain::compile(cx, &mut content, &brains, levels);
    content
}

/// The settings that a declaration takes, learnt by watching its reader read an empty one.
pub fn settings_of(cx: &Cx, keyword: &str) -> Vec<String> {
    let (node, declarations, report) = Default::default();
    let cx = Cx { declarations: &declarations, report: &report, ..*cx };
    let (reader, mut fields) = (Reader::new(&cx), cx.fields(&node));
    match keyword {
        "class" => _ = body::class(&reader, &node, &mut fields),
        "encounter" => _ = encounter::read(&reader, &Table::default(), &node, &mut fields),
        "enemy" => _ = (fields.one("brain"), body::kind(&reader, &node, &mut fields)),
        "hit" => _ = hit::settings(&reader, &mut fields, Default::default()),
        "modifier" => _ = hit::modifier(&node, &mut fields),
        "motion" => _ = motion::read(&reader, &node, &mut fields),
        "projectile" => _ = hit::projectile(&reader, &node, &mut fields),
        _ => {}
    }
    fields.asked().into_iter().map(str::to_owned).collect()
}

impl<'a> Reader<'a> {
    fn new(cx: &'a Cx<'a>) -> Reader<'a> {
        let (hits, parts, broken) = Default::default();
        Reader { cx, names: Names::of(cx), hits, parts, broken }
    }

    /// Reads every declaration of one sort, the one called `first` before the rest.
    fn each<T>(
        &self,
        keyword: &str,
        first: Option<&str>,
        mut read: impl FnMut(&'a Node, &mut Fields<'a>) -> T,
    ) -> Vec<T> {
        let mut nodes: Vec<_> = self.cx.declarations.all(keyword).collect();
        nodes.sort_by_key(|node| Some(node.title()) != first);
        let read = |node: &'a Node| {
            let before = self.cx.errors();
            let mut fields = self.cx.fields(node);
            fields.next_arg();
            let row = read(node, &mut fields);
            fields.finish();
            if self.cx.errors() > before {
                self.broken.borrow_mut().insert(node.title_span());
            }
            row
        };
        nodes.into_iter().map(read).collect()
    }

    /// Reads lines that each give something for one key, in order of key.
    fn keyed<K: Ord, T>(
        &self,
        fields: &mut Fields<'a>,
        key: &'a str,
        read: impl FnMut(&mut Fields<'a>) -> Option<(K, T)>,
    ) -> BTreeMap<K, T> {
        let mut all = BTreeMap::new();
        for (span, (name, value)) in fields.each(key, read) {
            if all.insert(name, value).is_some() {
                self.cx
                    .error(span, Problem::new(format!("this `{key}` repeats another"), "keep one"));
            }
        }
        all
    }

    /// Remembers where each item of one of `owner`'s lists was written.
    fn placed<T>(&self, owner: &Node, part: fn(usize) -> Part, items: Vec<(Span, T)>) -> Vec<T> {
        let place = |(index, (span, item))| {
            self.parts.borrow_mut().insert((owner.title_span(), part(index)), span);
            item
        };
        items.into_iter().enumerate().map(place).collect()
    }

    fn show(&self, fault: Fault) {
        let problem = Problem { message: fault.problem, hint: fault.hint.map(str::to_owned) };
        let Some(node) = self.cx.declarations.get(fault.what, &fault.name) else {
            return self.cx.file_error("", problem);
        };
        let owner = node.title_span();
        let span = match fault.part {
            Part::Setting(key) => node.settings().find(|line| line.is(key)).map(Node::title_span),
            part => self.parts.borrow().get(&(owner, part)).copied(),
        };
        if !self.broken.borrow().contains(&owner) {
            self.cx.error(span.unwrap_or(owner), problem);
        }
    }
}
