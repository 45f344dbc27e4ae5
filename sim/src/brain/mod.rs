//! The one interpreter for every kind of brain.
//!
//! `program` is what the compiler makes, and `bind` checks it and joins it to a `Registry`. A tick
//! is `run`, which calls `checks` and `watch` for interruptions,
//! and `select` for the next action.

mod actor;
mod bind;
mod checks;
mod describe;
mod effect;
mod explain;
mod expr;
mod fingerprint;
mod hindrance;
mod lead;
mod nodes;
mod number;
mod parallel;
mod plain;
mod program;
mod registry;
mod reserved;
mod run;
mod save;
mod select;
mod situation;
mod spec;
mod state;
mod states;
mod trace;
mod utility;
mod validate;
mod view;
mod watch;
mod wording;

pub use actor::Actor;
pub(crate) use bind::Bindings;
use bind::Program;
pub use effect::Effect;
pub use explain::{Explanation, Wait, active_path, explain};
pub use expr::{Comparison, Expr, MAX_TERMS, Operator};
pub use fingerprint::Fingerprints;
pub use hindrance::Hindrance;
pub use number::Number;
pub use plain::{MAX_SCRATCH, Plain};
pub use program::*;
pub use registry::{Action, Condition, Finder, Registry, Role, Status};
pub use reserved::is_reserved;
pub use run::think;
pub(crate) use run::{Shock, decide, shock, subject_position};
pub(crate) use save::SavedBrain;
pub use situation::{landmarks, situation};
pub use spec::{
    Amount, Args, ObjectKind, Param, ParamKind, Sensor, Spec, Unit, Value, VariableRef,
};
pub use state::{BrainState, Claim};
pub use trace::{
    Cause, Decision, Ending, Factor, Happening, MAX_DECISIONS, Reason, Rejection, Score, Trace,
    Tracer,
};
pub use view::{Object, View};

use crate::id::{KindId, MotionId, ids};
use crate::math::Len;
use crate::pack::Stage;

ids! {
    /// One compiled brain.
    BrainId(u16);
}

/// A brain, with what binding worked out about it.
#[derive(Clone, Copy)]
struct Mind<'a> {
    brain: &'a Brain,
    program: &'a Program,
}

impl Mind<'_> {
    #[inline]
    fn of(stage: &Stage, id: BrainId) -> Mind<'_> {
        Mind { brain: &stage.content().brains.brains[id], program: &stage.bindings().programs[id] }
    }
}

impl Stage {
    /// Whether the stage's kinds of enemy are of more than one faction.
    pub fn has_rival_enemies(&self) -> bool {
        self.bindings().has_rivals
    }

    /// Whether any kind of enemy follows or revives the players.
    pub fn has_companions(&self) -> bool {
        self.bindings().has_companions
    }

    /// Whether any kind of enemy is solid.
    pub fn has_solids(&self) -> bool {
        self.bindings().has_solids
    }

    /// The furthest from its starting point that a motion can hit.
    pub fn reach(&self, motion: MotionId) -> Len {
        self.bindings().reaches[motion]
    }

    /// The furthest from its feet that a kind of enemy can be hurt, along the ground.
    pub fn girth(&self, kind: KindId) -> Len {
        self.bindings().girths[kind]
    }

    /// Whether the brain of this kind of enemy reads `sensor`.
    #[inline]
    pub fn uses(&self, kind: KindId, sensor: Sensor) -> bool {
        self.bindings().sensors[kind] & bind::bit(sensor) != 0
    }
}
