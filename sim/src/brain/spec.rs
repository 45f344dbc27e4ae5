//! How a node describes itself to the checker, the reference and the editor.

use serde::{Deserialize, Serialize};

use super::{ExprId, Number, SignalId};
use crate::id::{KindId, MeterId, ModifierId, MotionId, PartId, QueryId, RoleId};
use crate::math::Len;

/// What a registered node is called, takes and gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Spec {
    pub name: &'static str,
    /// Raise the revision whenever the same inputs give different behaviour.
    pub revision: u32,
    pub doc: &'static str,
    /// The node's parameters. The first may be written without its name.
    pub params: &'static [Param],
    /// The object that the node is about, which an ancestor must supply.
    pub input: Option<ObjectKind>,
    /// The object that a finder gives.
    pub output: Option<ObjectKind>,
    /// What a condition measures. Without one, it is true or false.
    pub unit: Option<Unit>,
    /// Sensors that run only for the brains that ask for them.
    pub sensors: &'static [Sensor],
    /// An action that ends within its first tick, and so may run as a state is entered or left.
    pub instant: bool,
    /// The ticks for which an action that never ends by itself lasts, unless its author says.
    pub lasts: Option<u16>,
}

impl Spec {
    pub const fn new(name: &'static str, revision: u32, doc: &'static str) -> Spec {
        Spec {
            name,
            revision,
            doc,
            params: &[],
            input: None,
            output: None,
            unit: None,
            sensors: &[],
            instant: false,
            lasts: None,
        }
    }

    pub const fn params(self, params: &'static [Param]) -> Spec {
        Spec { params, ..self }
    }

    pub const fn input(self, input: ObjectKind) -> Spec {
        Spec { input: Some(input), ..self }
    }

    pub const fn output(self, output: ObjectKind) -> Spec {
        Spec { output: Some(output), ..self }
    }

    pub const fn unit(self, unit: Unit) -> Spec {
        Spec { unit: Some(unit), ..self }
    }

    pub const fn sensors(self, sensors: &'static [Sensor]) -> Spec {
        Spec { sensors, ..self }
    }

    pub const fn instant(self) -> Spec {
        Spec { instant: true, ..self }
    }

    pub const fn lasts(self, ticks: u16) -> Spec {
        Spec { lasts: Some(ticks), ..self }
    }
}

/// What can be passed down a tree.
///
/// Games' nodes share this enum with the engine and match it in full, so it gains no variant.
/// Another kind of object needs another field of [`Spec`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum ObjectKind {
    Player,
    Ally,
    Item,
}

/// A sensor that costs enough to be off unless a node reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Sensor {
    /// Rays to players who are heard anyway.
    LineOfSight,
    Walls,
    Allies,
    Items,
    /// The players of its own faction.
    #[doc(hidden)]
    Friends,
}

/// What a node's number measures.
///
/// Games' nodes share this enum with the engine and match it in full, so it gains no variant.
/// Another unit needs another [`ParamKind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Unit {
    Plain,
    Metres,
    Ticks,
    Percent,
    Degrees,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Param {
    pub name: &'static str,
    pub kind: ParamKind,
    pub doc: &'static str,
    /// The default value, as an author would write it.
    pub default: Option<&'static str>,
    pub required: bool,
}

impl Param {
    /// A parameter that must be given.
    pub const fn new(name: &'static str, kind: ParamKind, doc: &'static str) -> Param {
        Param { name, kind, doc, default: None, required: true }
    }

    pub const fn or(self, default: &'static str) -> Param {
        Param { default: Some(default), required: false, ..self }
    }

    pub const fn optional(self) -> Param {
        Param { required: false, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum ParamKind {
    /// A fixed number, from the first whole number to the second.
    Number(Unit, i32, i32),
    /// A number that is worked out on each use, and may be random.
    Amount(Unit),
    Flag,
    /// One of these words.
    Choice(&'static [&'static str]),
    Text,
    Motion,
    /// A motion with a hitbox or a shot.
    Attack,
    /// A kind of enemy.
    Kind,
    Modifier,
    Meter,
    /// One of the brain's variables, or of the room's.
    Variable,
    /// The name of a game event.
    Signal,
    /// Names that are looked up in the level where the fight takes place.
    Marker,
    Area,
    Gate,
    ItemKind,
    /// This kind and the next three belong to the nodes that arrange others. A registered node
    /// cannot take one.
    Condition,
    Finder,
    Subtree,
    Table,
    /// The name of a body part. Only the built-in nodes can read this kind and the next three.
    #[doc(hidden)]
    Part,
    #[doc(hidden)]
    Query,
    #[doc(hidden)]
    Role,
    #[doc(hidden)]
    Route,
    /// The name of one of the brain's cooldowns. Only the built-in nodes can read one.
    #[doc(hidden)]
    Cooldown,
}

impl ParamKind {
    pub const LENGTH: ParamKind = ParamKind::Number(Unit::Metres, 0, 4096);
    pub const TIME: ParamKind = ParamKind::Number(Unit::Ticks, 0, 216_000);
    pub const PERCENT: ParamKind = ParamKind::Number(Unit::Percent, 0, 100);
}

/// A parameter's value in a compiled pack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    Absent,
    /// A number, or a flag as 0 or 1.
    Number(Number),
    Amount(ExprId),
    Text(String),
    Motion(MotionId),
    Kind(KindId),
    Modifier(ModifierId),
    Meter(MeterId),
    /// A variable, by its index in the brain's list.
    Variable(u8),
    Signal(SignalId),
    Part(PartId),
    /// Named cooldowns, by their index in the brain's list.
    Cooldown(u16),
    Query(QueryId),
    Role(RoleId),
}

/// A number to work out with [`Actor::roll`](super::Actor::roll).
#[derive(Clone, Copy, Debug)]
pub struct Amount(pub(super) Option<ExprId>);

/// A variable to read with [`View::get`](super::View::get) or change with
/// [`Actor::set`](super::Actor::set).
#[derive(Clone, Copy, Debug)]
pub struct VariableRef(pub(super) u8);

/// The checked values of one use of a node. A parameter that is absent reads as zero, empty or `None`.
pub struct Args<'a> {
    pub(super) params: &'static [Param],
    pub(super) values: &'a [Value],
}

macro_rules! getters {
    ($($name:ident: $variant:ident -> $type:ty;)*) => {$(
        pub fn $name(&self, name: &str) -> Option<$type> {
            match *self.value(name) {
                Value::$variant(value) => Some(value),
                _ => None,
            }
        }
    )*};
}

impl Args<'_> {
    fn value(&self, name: &str) -> &Value {
        let at = self.params.iter().position(|param| param.name == name);
        at.and_then(|at| self.values.get(at)).unwrap_or(&Value::Absent)
    }

    getters! {
        optional_number: Number -> Number;
        motion: Motion -> MotionId;
        kind: Kind -> KindId;
        modifier: Modifier -> ModifierId;
        meter: Meter -> MeterId;
        signal: Signal -> SignalId;
    }

    pub(crate) fn part(&self, name: &str) -> Option<PartId> {
        if let Value::Part(part) = *self.value(name) { Some(part) } else { None }
    }

    pub(crate) fn cooldown(&self, name: &str) -> Option<u16> {
        if let Value::Cooldown(at) = *self.value(name) { Some(at) } else { None }
    }

    pub(crate) fn query(&self, name: &str) -> Option<QueryId> {
        if let Value::Query(query) = *self.value(name) { Some(query) } else { None }
    }

    pub(crate) fn role(&self, name: &str) -> Option<RoleId> {
        if let Value::Role(role) = *self.value(name) { Some(role) } else { None }
    }

    pub fn number(&self, name: &str) -> Number {
        self.optional_number(name).unwrap_or_default()
    }

    pub fn length(&self, name: &str) -> Len {
        self.number(name).length()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.number(name).is_true()
    }

    /// Text, a choice, or a name in the level.
    pub fn text(&self, name: &str) -> &str {
        if let Value::Text(text) = self.value(name) { text } else { "" }
    }

    pub fn amount(&self, name: &str) -> Amount {
        Amount(if let Value::Amount(expr) = self.value(name) { Some(*expr) } else { None })
    }

    pub fn variable(&self, name: &str) -> VariableRef {
        VariableRef(if let Value::Variable(at) = self.value(name) { *at } else { u8::MAX })
    }
}
