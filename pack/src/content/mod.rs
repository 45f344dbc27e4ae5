//! Compiles one difficulty's content. Ids follow the order of names, and lists whose order means
//! nothing are sorted, so that only meaning reaches the hash.

mod body;
pub mod bones;
pub mod encounter;
mod hit;
mod hitbox;
pub mod motion;
mod names;
mod part;
pub mod rig;
pub mod roles;
mod senses;
pub mod shape;
mod shot;
mod tactics;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::content::{Content, Ray};
use aggro_sim::id::{LevelId, RayId, Table};
use aggro_sim::level::Level;
use aggro_sim::validate::{self, Fault, Part};

use self::bones::Skeletons;
use self::hit::Hits;
pub use self::names::BUILT_IN_METERS;
use self::names::Names;
use crate::layers::{Difficulty, Manifest};
use crate::reading::{Cx, Settings};
use crate::report::{Problem, Span};
use crate::schema::blocks::tactics::{query, squad};
use crate::schema::blocks::{bodies, encounters, extending, hits, motions, named};
use crate::schema::{Block, Role};
use crate::syntax::Node;

/// Where each part of each declaration was written, by the place of the declaration's name.
pub type Places = BTreeMap<(Span, Part), Span>;

/// What the readers of one difficulty share.
struct Reader<'a> {
    cx: &'a Cx<'a>,
    names: Names,
    hits: RefCell<Hits>,
    rays: RefCell<Table<RayId, Ray>>,
    parts: RefCell<Places>,
    skeletons: RefCell<Skeletons<'a>>,
    /// The declarations that have an error. The validator's faults in them are not shown, since
    /// they would only follow from that error.
    broken: RefCell<BTreeSet<Span>>,
}

pub fn compile(
    cx: &Cx,
    difficulty: &Difficulty,
    manifest: &Manifest,
    levels: &Table<LevelId, Level>,
) -> (Content, Places) {
    let reader = Reader::new(cx, manifest);
    let terrains = levels.rows().iter().flat_map(|level| level.data().terrains.rows());
    let area_types = terrains.map(|it| it.area_type.as_str()).collect();
    let mut brains = Vec::new();
    reader.each(&hits::hit::BLOCK, None, hit::declared);
    let mut content = Content {
        name: difficulty.name.clone(),
        modifiers: reader.each(&hits::modifier::BLOCK, None, |_, it| hit::modifier(it)).into(),
        projectiles: reader.each(&hits::projectile::BLOCK, None, shot::projectile).into(),
        zones: reader.each(&hits::zone::BLOCK, None, shot::zone).into(),
        motions: reader.each(&motions::motion::BLOCK, None, motion::read).into(),
        classes: reader.each(&bodies::class::BLOCK, manifest.class, body::class).into(),
        kinds: (reader.each(&bodies::enemy::BLOCK, None, |reader, settings| {
            brains.push(settings.line(&bodies::brain_use::BLOCK));
            body::kind(reader, &area_types, settings)
        }))
        .into(),
        encounters: (reader.each(
            &encounters::encounter::BLOCK,
            manifest.encounter,
            |reader, it| encounter::read(reader, levels, it),
        ))
        .into(),
        queries: reader.each(&query::BLOCK, None, tactics::query).into(),
        squads: reader.each(&squad::BLOCK, None, tactics::squad).into(),
        roles: reader.names.roles.clone(),
        lead: None,
        hits: reader.hits.take().table,
        rays: reader.rays.take(),
        parts: reader.names.parts.clone(),
        reactions: reader.names.reactions.clone(),
        factions: reader.names.factions.clone(),
        meters: reader.names.meters.clone(),
        damage_types: reader.names.damage_types.clone(),
        brains: Default::default(),
    };
    difficulty.scale(&mut content);
    validate::content(&content, levels).into_iter().for_each(|fault| reader.show(fault));
    crate::brain::compile(cx, &mut content, &brains, levels);
    if cx.errors() == 0 {
        reader.skeletons.borrow().pose_parts(cx, &mut content);
    }
    (content, reader.parts.take())
}

/// Compiled content, with the encounters that `cx` declares in place of its own.
pub fn with_encounters(cx: &Cx, base: &Content, levels: &Table<LevelId, Level>) -> Content {
    let manifest = Manifest { class: None, encounter: None, difficulty: base.name.clone() };
    let mut reader = Reader::new(cx, &manifest);
    reader.names.adopt(base);
    let encounters = reader.each(&encounters::encounter::BLOCK, None, |reader, it| {
        encounter::read(reader, levels, it)
    });
    let content = Content { encounters: encounters.into(), ..base.clone() };
    validate::content(&content, levels).into_iter().for_each(|fault| reader.show(fault));
    content
}

impl<'a> Reader<'a> {
    fn new(cx: &'a Cx<'a>, manifest: &Manifest) -> Reader<'a> {
        let (hits, rays, parts, skeletons, broken) = Default::default();
        Reader { cx, names: Names::of(cx, manifest.class), hits, rays, parts, skeletons, broken }
    }

    /// Reads every declaration of one sort, the one called `first` before the rest.
    fn each<T>(
        &self,
        block: &'static Block,
        first: Option<&str>,
        mut read: impl FnMut(&Self, &mut Settings<'a>) -> T,
    ) -> Vec<T> {
        let mut nodes: Vec<_> = self.cx.declarations.all(block.word).collect();
        nodes.sort_by_key(|node| Some(node.title()) != first);
        let read = |node: &'a Node| {
            let before = self.cx.errors();
            let row = self.cx.settings(node, block).read(|settings| {
                settings.value(&named::NAME);
                // The layers have used up a well-formed `extends`, so this reports any other.
                if block.role == Role::Layered {
                    settings.value(&extending::EXTENDS);
                }
                read(self, settings)
            });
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
        settings: &mut Settings<'a>,
        block: &'static Block,
        read: impl FnMut(&mut Settings<'a>) -> Option<(K, T)>,
    ) -> BTreeMap<K, T> {
        let (mut all, key) = (BTreeMap::new(), block.word);
        for (span, (name, value)) in settings.each(block, read) {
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
            Part::Reaction(motion) => {
                let inner = node.settings().flat_map(Node::settings);
                let keys = [bodies::part::ON_BREAK, bodies::flight::FALL, bodies::flight::CRASH];
                let inner = inner.filter(|line| keys.iter().any(|key| line.is(key.name)));
                let lines = node.settings().filter(|line| line.is(bodies::react::BLOCK.word));
                let mut names = lines.chain(inner).filter_map(|line| line.args.last());
                names.find(|name| name.text == self.names.motions[motion]).map(|name| name.span)
            }
            part => self.parts.borrow().get(&(owner, part)).copied(),
        };
        if !self.broken.borrow().contains(&owner) {
            self.cx.error(span.unwrap_or(owner), problem);
        }
    }
}
