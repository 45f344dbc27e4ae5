//! The schema as plain data, for whatever lists or shows it.

use std::fmt;

/// One sort of line: `word ARGUMENT… setting=value… { line… }`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Block {
    pub word: &'static str,
    pub help: &'static str,
    pub role: Role,
    /// The values that follow its word, in order.
    pub arguments: Vec<Spec>,
    pub settings: Vec<Spec>,
    /// The blocks that may stand in its braces.
    pub lines: Vec<&'static Block>,
}

/// Where a block stands, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// At the top of a file.
    Declaration,
    /// A declaration that `extends`, a difficulty or a balance sheet can change setting by setting.
    Layered,
    /// At most once in its parent.
    Once,
    /// Any number of times. An override replaces the whole set.
    Many,
    /// Any number of times. An override picks one out by its first value: a name or a frame.
    Keyed,
    /// Never written. It holds what several blocks include.
    Shared,
}

/// One argument or setting of a block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spec {
    /// A setting's key, or the noun for an argument.
    pub name: &'static str,
    pub help: &'static str,
    pub position: Position,
    pub presence: Presence,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// Written `key=value`, or as a line `key value`.
    Setting,
    /// The next value after the block's word.
    Argument,
    /// All the values that are left after the block's word.
    Rest,
}

/// What holds when a value is not written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    Required,
    /// This text is read in its place.
    Default(&'static str),
    /// No one value stands for its absence, which these words describe.
    Optional(&'static str),
}

/// What a value may be.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Type {
    pub kind: Kind,
    /// The word `none` is a value too, with which an override takes the setting away.
    pub or_none: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    Number(Measure),
    Flag,
    Choice(Vec<&'static str>),
    /// The name of something of this sort, such as `motion` or `gate`.
    Reference(&'static str),
    /// `x y z` or `x z`, with each axis in this range.
    Point(Measure),
    /// A point on a level's floor, or a marker's name.
    Place,
    /// Text of the form that these words describe.
    Text(&'static str),
}

/// The unit of a bare number, and its range in that unit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    pub unit: &'static str,
    pub least: f64,
    pub most: f64,
}

impl Block {
    pub(super) fn new(word: &'static str, role: Role, help: &'static str) -> Block {
        let (arguments, settings, lines) = Default::default();
        Block { word, help: help.trim(), role, arguments, settings, lines }
    }

    pub(super) fn add(&mut self, mut spec: Spec) {
        if spec.ty.kind == Kind::Reference(OWN_SORT) && self.role != Role::Shared {
            spec.ty.kind = Kind::Reference(self.word);
        }
        match spec.position {
            Position::Setting => self.settings.push(spec),
            Position::Argument | Position::Rest => self.arguments.push(spec),
        }
    }

    pub(super) fn include(&mut self, shared: &Block) {
        shared.specs().for_each(|spec| self.add(spec.clone()));
        self.lines.extend(&shared.lines);
    }

    /// Adds this block and those within it to `all`, unless they are there.
    pub(crate) fn collect(&'static self, all: &mut Vec<&'static Block>) {
        if !all.contains(&self) {
            all.push(self);
            self.lines.iter().for_each(|line| line.collect(all));
        }
    }

    /// Its arguments, and then its settings.
    pub fn specs(&self) -> impl Iterator<Item = &Spec> {
        self.arguments.iter().chain(&self.settings)
    }

    pub fn setting(&self, key: &str) -> Option<&Spec> {
        self.settings.iter().find(|spec| spec.name == key)
    }

    pub fn line(&self, word: &str) -> Option<&'static Block> {
        self.lines.iter().copied().find(|line| line.word == word)
    }

    /// The keys of its settings and the words of its lines.
    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        self.settings.iter().map(|spec| spec.name).chain(self.lines.iter().map(|line| line.word))
    }

    /// Which of its arguments a line with `count` values begins with. `damage 10` leaves out its
    /// first, because that has a default and the second does not.
    pub fn first_written(&self, count: usize) -> usize {
        match &self.arguments[..] {
            [first, .., last] if count < self.arguments.len() => usize::from(
                first.presence != Presence::Required && last.presence == Presence::Required,
            ),
            _ => 0,
        }
    }
}

/// Each block is one static, and two may share a word, so a block equals only itself.
impl PartialEq for Block {
    fn eq(&self, other: &Block) -> bool {
        std::ptr::eq(self, other)
    }
}

/// In a shared reference, the sort of whichever block includes it.
pub(super) const OWN_SORT: &str = "";

impl From<Kind> for Type {
    fn from(kind: Kind) -> Type {
        Type { kind, or_none: false }
    }
}

/// The type in words, with its unit and range. What is typed as it stands is in backquotes.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Number(measure) => write!(f, "{measure}"),
            Kind::Flag => f.write_str("yes or no"),
            Kind::Choice(words) => write!(f, "`{}`", words.join("`, `")),
            Kind::Reference(sort) => f.write_str(sort),
            Kind::Point(measure) => write!(f, "point in {measure}"),
            Kind::Place => f.write_str("point or marker"),
            Kind::Text(form) => f.write_str(form),
        }?;
        f.write_str(if self.or_none { ", or `none`" } else { "" })
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} to {}", self.unit, self.least, self.most)
    }
}
