//! Reads one node by its block in the schema, which gives every name, unit, range and default.

use aggro_sim::math::{Len, Vec3};

use super::{Cx, Fields};
use crate::report::Span;
use crate::schema::setting::{Absence, Defaulted, Setting};
use crate::schema::types::{Point, Reference};
use crate::schema::unit::Unit;
use crate::schema::{Block, Position, Presence};
use crate::syntax::{Node, Value};

/// Every getter reports its own faults, so ask for everything before using `?`, then call `finish`.
#[must_use = "call `finish` to report unknown settings"]
pub struct Settings<'a> {
    cx: &'a Cx<'a>,
    node: &'a Node,
    block: &'static Block,
    fields: Fields<'a>,
}

/// A type whose value can be read with nothing but the pack's named numbers.
pub trait Readable: Sized {
    type Out;
    fn written<A>(setting: &Setting<Self, A>, from: &mut Settings) -> Option<Self::Out>;
    fn parse_default(&self, text: &str) -> Option<Self::Out>;
}

impl<U: Unit> Readable for U {
    type Out = U::Out;

    fn written<A>(setting: &Setting<U, A>, from: &mut Settings) -> Option<U::Out> {
        let value = from.value(setting)?;
        from.cx.read(value, |text: &str| setting.ty.read(text))
    }

    fn parse_default(&self, text: &str) -> Option<U::Out> {
        self.read(text).ok()
    }
}

impl Readable for Point {
    type Out = Vec3;

    fn written<A>(setting: &Setting<Point, A>, from: &mut Settings) -> Option<Vec3> {
        let (span, values) = from.values(setting)?;
        from.cx.point(span, values, setting.ty.0)
    }

    fn parse_default(&self, text: &str) -> Option<Vec3> {
        let axes: Option<Vec<Len>> = text.split(' ').map(|axis| self.0.read(axis).ok()).collect();
        let [x, y, z] = axes?.try_into().ok()?;
        Some(Vec3::new(x, y, z))
    }
}

fn default_of<T: Readable, A>(setting: &Setting<T, A>) -> T::Out {
    let default = setting.default_text().and_then(|text| setting.ty.parse_default(text));
    default.expect("a declared default is a value of its type")
}

impl<T: Readable> Defaulted<T> {
    pub fn default(&self) -> T::Out {
        default_of(self)
    }
}

impl<'a> Cx<'a> {
    pub fn settings(&'a self, node: &'a Node, block: &'static Block) -> Settings<'a> {
        Settings { cx: self, node, block, fields: self.fields(node) }
    }
}

impl<'a> Settings<'a> {
    pub fn node(&self) -> &'a Node {
        self.node
    }

    /// Where the node's word is.
    pub fn span(&self) -> Span {
        self.node.span()
    }

    /// A setting's value. One that is absent or at fault gives its default, if it has one.
    pub fn get<T: Readable, A: Absence>(&mut self, setting: Setting<T, A>) -> A::Of<T::Out> {
        A::resolve(T::written(&setting, self), || default_of(&setting))
    }

    /// A setting's value only if it is written, for when something else comes before its default.
    pub fn given<T: Readable, A>(&mut self, setting: Setting<T, A>) -> Option<T::Out> {
        T::written(&setting, self)
    }

    /// A setting's value in a unit that only its reader can make, such as the names that exist.
    pub fn get_as<T, A, U: Unit>(&mut self, setting: Setting<T, A>, unit: U) -> Option<U::Out> {
        let value = self.value(&setting)?;
        self.cx.read(value, unit)
    }

    /// The arguments not yet taken, for a setting that is read one word at a time.
    pub fn words<T, A>(&mut self, setting: &Setting<T, A>) -> &mut Fields<'a> {
        self.ask_for(setting);
        &mut self.fields
    }

    /// The declaration that a setting names.
    pub fn declaration<A>(&mut self, setting: Setting<Reference, A>) -> Option<&'a Node> {
        let name = self.value(&setting)?;
        self.cx.declaration(setting.ty.0, name)
    }

    /// A setting's one value, as written.
    pub fn value<T, A>(&mut self, setting: &Setting<T, A>) -> Option<&'a Value> {
        self.ask_for(setting);
        if setting.position == Position::Setting {
            return self.fields.value(setting.name);
        }
        self.fields.next_arg().or_else(|| {
            if setting.presence == Presence::Required {
                let article =
                    if setting.name.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" };
                self.fields.report_missing_arg(&format!("{article} {}", setting.name));
            }
            None
        })
    }

    /// All of a setting's values as written, such as a point's, and where to report a fault in them.
    pub fn values<T, A>(&mut self, setting: &Setting<T, A>) -> Option<(Span, &'a [Value])> {
        if setting.position == Position::Rest {
            return Some((self.span(), self.rest(setting)));
        }
        let line = self.setting_line(setting)?;
        let mut inner = self.cx.fields(line);
        let values = inner.rest();
        inner.finish();
        Some((line.span(), values))
    }

    /// The arguments not yet taken.
    pub fn rest<T, A>(&mut self, setting: &Setting<T, A>) -> &'a [Value] {
        self.ask_for(setting);
        self.fields.rest()
    }

    /// The property or child that gives a setting, with nothing in it checked.
    pub fn setting_line<T, A>(&mut self, setting: &Setting<T, A>) -> Option<&'a Node> {
        self.ask_for(setting);
        self.fields.one(setting.name)
    }

    /// Reports an error if a setting is missing that other settings have made necessary.
    pub fn require<T, A>(&self, setting: &Setting<T, A>) {
        self.fields.require(setting.name);
    }

    fn ask_for<T, A>(&self, setting: &Setting<T, A>) {
        let (word, name) = (self.block.word, setting.name);
        debug_assert!(self.block.specs().any(|it| it.name == name), "`{word}` has no `{name}`");
        if (setting.position, setting.presence) == (Position::Setting, Presence::Required) {
            self.require(setting);
        }
    }

    /// Every line of one sort, unread.
    pub fn lines(&mut self, block: &'static Block) -> Vec<&'a Node> {
        debug_assert!(self.block.lines.contains(&block), "`{}` is misplaced", block.word);
        self.fields.all(block.word)
    }

    /// The line of a sort that may be given once, unread.
    pub fn line(&mut self, block: &'static Block) -> Option<&'a Node> {
        debug_assert!(self.block.lines.contains(&block), "`{}` is misplaced", block.word);
        self.fields.one(block.word)
    }

    /// Reads every line of one sort, leaving out those for which `read` gives nothing.
    pub fn each<T>(
        &mut self,
        block: &'static Block,
        mut read: impl FnMut(&mut Settings<'a>) -> Option<T>,
    ) -> Vec<(Span, T)> {
        let cx = self.cx;
        let one = |node: &'a Node| Some((node.span(), cx.settings(node, block).read(&mut read)?));
        self.lines(block).into_iter().filter_map(one).collect()
    }

    /// Reads the line of a sort that may be given once.
    pub fn one<T>(
        &mut self,
        block: &'static Block,
        read: impl FnOnce(&mut Settings<'a>) -> T,
    ) -> Option<T> {
        let node = self.line(block)?;
        Some(self.cx.settings(node, block).read(read))
    }

    /// Reads the line of a sort that may be given once. An absent line is read as an empty one,
    /// which gives its defaults.
    pub fn one_or_empty<T>(
        &mut self,
        block: &'static Block,
        read: impl FnOnce(&mut Settings<'a>) -> T,
    ) -> T {
        let node = self.line(block).unwrap_or(Node::empty());
        self.cx.settings(node, block).read(read)
    }

    /// Takes the children, to be read as something other than settings. Call it first.
    pub fn children(&mut self) -> &'a [Node] {
        self.fields.children()
    }

    /// Runs `read`, and then finishes.
    pub fn read<T>(mut self, read: impl FnOnce(&mut Settings<'a>) -> T) -> T {
        let value = read(&mut self);
        self.finish();
        value
    }

    /// Reports each argument and setting that was not read, with the nearest word of the block.
    pub fn finish(self) {
        let (block, has_lines) = (self.block, self.fields.has_children_as_settings());
        let lines = block.lines.iter().filter(|_| has_lines).map(|line| line.word);
        self.fields.finish_among(block.settings.iter().map(|spec| spec.name).chain(lines));
    }
}
