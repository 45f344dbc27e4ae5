//! How a setting is declared. Its Rust type says what reading it gives, so a reader has no default
//! or range of its own to get wrong.

use std::marker::PhantomData;

use super::types::{Among, Described};
use super::{Position, Presence, Spec};

/// An argument or a setting whose value is a `T`, and whose absence means what `A` says.
#[derive(Clone, Copy)]
pub struct Setting<T, A> {
    pub name: &'static str,
    pub position: Position,
    pub presence: Presence,
    pub ty: T,
    absence: PhantomData<A>,
}

/// Reads as `None` only after an error has been reported.
pub type Required<T> = Setting<T, IsError>;
/// Reads as `None` when it is not written.
pub type Optional<T> = Setting<T, IsNone>;
/// Always reads as a value.
pub type Defaulted<T> = Setting<T, IsDefault>;

#[derive(Clone, Copy)]
pub struct IsError;
#[derive(Clone, Copy)]
pub struct IsNone;
#[derive(Clone, Copy)]
pub struct IsDefault;

/// What a reader is given for a value that may not have been written.
pub trait Absence: Copy {
    type Of<V>;
    fn resolve<V>(written: Option<V>, default: impl FnOnce() -> V) -> Self::Of<V>;
}

impl Absence for IsError {
    type Of<V> = Option<V>;
    fn resolve<V>(written: Option<V>, _: impl FnOnce() -> V) -> Option<V> {
        written
    }
}

impl Absence for IsNone {
    type Of<V> = Option<V>;
    fn resolve<V>(written: Option<V>, _: impl FnOnce() -> V) -> Option<V> {
        written
    }
}

impl Absence for IsDefault {
    type Of<V> = V;
    fn resolve<V>(written: Option<V>, default: impl FnOnce() -> V) -> V {
        written.unwrap_or_else(default)
    }
}

const fn required<T>(name: &'static str, position: Position, ty: T) -> Required<T> {
    Setting { name, position, presence: Presence::Required, ty, absence: PhantomData }
}

/// `key=value`
pub const fn setting<T>(key: &'static str, ty: T) -> Required<T> {
    required(key, Position::Setting, ty)
}

/// The next value after the block's word. `noun` completes "`word` needs a …".
pub const fn argument<T>(noun: &'static str, ty: T) -> Required<T> {
    required(noun, Position::Argument, ty)
}

/// All the values that are left after the block's word.
pub const fn rest<T>(noun: &'static str, ty: T) -> Required<T> {
    required(noun, Position::Rest, ty)
}

impl<T: Copy> Required<T> {
    /// Gives the setting a default, which is read as text so that writing it out changes nothing.
    pub const fn or(self, default: &'static str) -> Defaulted<T> {
        self.absent(Presence::Default(default))
    }

    /// Lets the setting be left out. `otherwise` tells the designer what holds then.
    pub const fn optional(self, otherwise: &'static str) -> Optional<T> {
        self.absent(Presence::Optional(otherwise))
    }

    const fn absent<A>(self, presence: Presence) -> Setting<T, A> {
        let Setting { name, position, ty, .. } = self;
        Setting { name, position, presence, ty, absence: PhantomData }
    }
}

impl<T, A> Setting<T, A> {
    /// This setting with a type that only its reader can make, since it depends on the pack.
    pub fn read_as<U>(self, ty: U) -> Setting<U, A> {
        let Setting { name, position, presence, .. } = self;
        Setting { name, position, presence, ty, absence: PhantomData }
    }

    /// This reference, with the table in which its name is looked up.
    pub fn among<L>(self, table: L) -> Setting<T::Resolved, A>
    where
        T: Among<L> + Copy,
    {
        let ty = self.ty.among(table);
        self.read_as(ty)
    }

    /// The text of the default, if there is one.
    pub fn default_text(&self) -> Option<&'static str> {
        match self.presence {
            Presence::Default(text) => Some(text),
            Presence::Required | Presence::Optional(_) => None,
        }
    }

    pub(super) fn spec(&self, help: &'static str) -> Spec
    where
        T: Described,
    {
        let Setting { name, position, presence, .. } = *self;
        Spec { name, help: help.trim(), position, presence, ty: self.ty.describe() }
    }
}

/// Declares blocks. Each becomes a module with a constant for each setting, and a `BLOCK` that
/// lists them. The doc comments are the help that designers read.
macro_rules! blocks {
    ($(
        $(#[doc = $help:literal])+
        $module:ident($word:literal, $role:ident)
        $(includes [$($shared:ident),+])?
        $(takes [$($line:ident),+])?
        { $($(#[doc = $own_help:literal])+ $name:ident: $ty:ty = $setting:expr;)* }
    )+) => {$(
        $(#[doc = $help])+
        pub mod $module {
            #[allow(unused_imports)]
            use super::*;
            use $crate::schema::{Block, Role};

            $($(#[doc = $own_help])+ pub const $name: $ty = $setting;)*

            pub static BLOCK: std::sync::LazyLock<Block> = std::sync::LazyLock::new(|| {
                #[allow(unused_mut)]
                let mut block = Block::new($word, Role::$role, concat!($($help),+));
                $($(block.include(&$shared::BLOCK);)+)?
                $(block.add($name.spec(concat!($($own_help),+)));)*
                $($(block.lines.push(&$line::BLOCK);)+)?
                block
            });
        }
    )+};
}
pub(super) use blocks;
