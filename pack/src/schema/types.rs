//! The types that a setting can be declared with. Each describes itself, and most are a [`Unit`].

use aggro_sim::id::{Id, Named, Table};
use aggro_sim::math::Len;

use super::unit::{self, Quantity, Unit};
use super::{Kind, Type};
use crate::report::Problem;

pub trait Described {
    fn describe(&self) -> Type;
}

impl<T> Described for Quantity<T> {
    fn describe(&self) -> Type {
        Kind::Number(self.measure()).into()
    }
}

/// Yes or no.
#[derive(Clone, Copy)]
pub struct Flag;

impl Unit for Flag {
    type Out = bool;
    fn read(&self, text: &str) -> Result<bool, Problem> {
        unit::flag(text)
    }
}

impl Described for Flag {
    fn describe(&self) -> Type {
        Kind::Flag.into()
    }
}

/// Text with a form of its own.
pub struct Parsed<T> {
    /// Describes the form to a designer.
    pub form: &'static str,
    pub parse: fn(&str) -> Result<T, Problem>,
}

impl<T> Copy for Parsed<T> {}

impl<T> Clone for Parsed<T> {
    fn clone(&self) -> Self {
        *self
    }
}

pub type Text = Parsed<String>;

/// A name that is being given to something.
pub const NEW_NAME: Text = Parsed { form: "name", parse: unit::name };
/// A file's path from the pack's folder.
pub const PATH: Text = text("file");

/// Text that its reader makes sense of.
pub const fn text(form: &'static str) -> Text {
    Parsed { form, parse: unit::text }
}

impl<T> Unit for Parsed<T> {
    type Out = T;
    fn read(&self, text: &str) -> Result<T, Problem> {
        (self.parse)(text)
    }
}

impl<T> Described for Parsed<T> {
    fn describe(&self) -> Type {
        Kind::Text(self.form).into()
    }
}

/// One of a few words: what to call such a word in a message, and what each one means.
#[derive(Clone, Copy)]
pub struct Choice<T: 'static>(pub &'static str, pub &'static [(&'static str, T)]);

impl<T: Copy> Unit for Choice<T> {
    type Out = T;
    fn read(&self, text: &str) -> Result<T, Problem> {
        unit::choice(self.0, self.1).read(text)
    }
}

impl<T> Described for Choice<T> {
    fn describe(&self) -> Type {
        Kind::Choice(self.1.iter().map(|(word, _)| *word).collect()).into()
    }
}

/// A `T`, or the word `none`.
#[derive(Clone, Copy)]
pub struct OrNone<T>(pub T);

impl<T: Unit> Unit for OrNone<T> {
    type Out = Option<T::Out>;
    fn read(&self, text: &str) -> Result<Self::Out, Problem> {
        if text == "none" { Ok(None) } else { self.0.read(text).map(Some) }
    }
}

impl<T: Described> Described for OrNone<T> {
    fn describe(&self) -> Type {
        Type { or_none: true, ..self.0.describe() }
    }
}

/// The name of something of this sort. It is a [`Unit`] once it is given a table to look in.
#[derive(Clone, Copy)]
pub struct Reference(pub &'static str);

impl Described for Reference {
    fn describe(&self) -> Type {
        Kind::Reference(self.0).into()
    }
}

/// A type that needs a table `L` before it can be read.
pub trait Among<L> {
    type Resolved;
    fn among(self, table: L) -> Self::Resolved;
}

/// A [`Reference`] with its table.
#[derive(Clone, Copy)]
pub struct Lookup<L>(&'static str, L);

impl<L> Among<L> for Reference {
    type Resolved = Lookup<L>;
    fn among(self, table: L) -> Lookup<L> {
        Lookup(self.0, table)
    }
}

impl<L, T: Among<L>> Among<L> for OrNone<T> {
    type Resolved = OrNone<T::Resolved>;
    fn among(self, table: L) -> Self::Resolved {
        OrNone(self.0.among(table))
    }
}

impl<I: Id, T: Named> Unit for Lookup<&Table<I, T>> {
    type Out = I;
    fn read(&self, text: &str) -> Result<I, Problem> {
        unit::named(self.0, self.1).read(text)
    }
}

/// `x y z`, or `x z` at height zero, with each axis in this range.
#[derive(Clone, Copy)]
pub struct Point(pub Quantity<Len>);

impl Described for Point {
    fn describe(&self) -> Type {
        Kind::Point(self.0.measure()).into()
    }
}

/// A point on a level's floor, or a marker's name. Only a compiled level can read one.
#[derive(Clone, Copy)]
pub struct Place;

impl Described for Place {
    fn describe(&self) -> Type {
        Kind::Place.into()
    }
}
