//! A record of one brain's decisions, kept only while someone is looking.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use serde::Serialize;

use super::{ExprId, Hindrance, NodeId, Number};
use crate::tick::Tick;

/// The most decisions that a trace keeps. One more drops the oldest.
pub const MAX_DECISIONS: usize = 256;

/// Why a node gave nothing when it was last asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case", tag = "type")]
#[non_exhaustive]
pub enum Reason {
    ConditionFalse,
    NothingFound,
    /// The player, ally or item that the node is about is not there.
    NoSubject,
    /// The node cannot start. A game's own action does not say why.
    NotReady {
        why: Option<Hindrance>,
    },
    CoolingDown {
        until: Tick,
    },
    Recast {
        until: Tick,
    },
    LostRoll {
        percent: Number,
    },
    /// The node has had its turn on this occasion, or lost the roll for it.
    OccasionSpent,
    /// Another row of the same priority was drawn.
    LostDraw,
    /// This row has a higher priority.
    Outranked {
        by: NodeId,
    },
    SequenceEnded,
    ZeroWeight,
    ZeroScore,
    /// This option has a higher score, or an equal one and the advantage.
    Outscored {
        by: NodeId,
    },
    /// The option has lately failed.
    Failed {
        until: Tick,
    },
}

/// Why a node cut short what ran beneath it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    ConditionFalse,
    /// An object that a delegation was passed has gone.
    NoSubject,
    /// This child is to run instead.
    Branch(NodeId),
    Transition {
        to: NodeId,
        when: ExprId,
    },
    /// No case holds, or no option can run.
    NothingLeft,
    FoundAnother,
    FirstEnded,
    SecondEnded,
    Leash,
}

/// How an option of a `utility` scored when it was last weighed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Score {
    pub node: NodeId,
    pub tick: Tick,
    pub total: Number,
    pub weight: Number,
    /// One for each of the option's considerations.
    pub factors: Vec<Factor>,
    /// The percentage that was added because the option was running, or had just run.
    pub inertia: Number,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Factor {
    pub input: Option<Number>,
    /// What the curve made of the input, in percent.
    pub share: Number,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Rejection {
    pub node: NodeId,
    pub tick: Tick,
    pub reason: Reason,
}

/// How an action came to an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Done,
    Failed,
    Interrupted,
    Staggered,
    Died,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Happening {
    /// An action, a state or a delegation began.
    Entered,
    /// An action, a state or a delegation ended.
    Exited(Ending),
    /// This trigger, machine, table or other parent cut short what ran beneath it.
    Interrupted(Cause),
    /// These `steps` stopped short at one that failed, or that gave nothing for this reason.
    GaveUp { step: NodeId, why: Option<Reason> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Decision {
    pub tick: Tick,
    pub node: NodeId,
    pub what: Happening,
}

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub(super) rejections: BTreeMap<NodeId, Rejection>,
    pub(super) scores: BTreeMap<NodeId, Score>,
    decisions: VecDeque<Decision>,
    decided: u64,
    lived: u32,
    heals: u32,
}

impl Trace {
    /// The latest decisions, oldest first.
    pub fn decisions(&self) -> impl DoubleEndedIterator<Item = &Decision> {
        self.decisions.iter()
    }

    /// How many decisions there have been since tracing began, kept or not.
    pub fn decided(&self) -> u64 {
        self.decided
    }

    /// How many ticks the enemy has lived since tracing began.
    pub fn lived(&self) -> u32 {
        self.lived
    }

    /// How many times a node has healed the enemy since tracing began.
    pub fn heals(&self) -> u32 {
        self.heals
    }

    /// Each node that gave nothing when it was last asked.
    pub fn rejections(&self) -> impl Iterator<Item = &Rejection> {
        self.rejections.values()
    }

    /// Why a node gave nothing, if it did so at `tick`.
    pub(super) fn reason(&self, node: NodeId, tick: Tick) -> Option<Reason> {
        self.rejections.get(&node).filter(|it| it.tick == tick).map(|it| it.reason)
    }

    /// Why none of `nodes` could start at `tick`, if one action's hindrance is the whole reason.
    #[cold]
    pub(super) fn hindrance(&self, nodes: Range<NodeId>, tick: Tick) -> Hindrance {
        let mut refused = self.rejections.range(nodes).filter(|(_, it)| it.tick == tick);
        match (refused.next().map(|(_, it)| it.reason), refused.next()) {
            (Some(Reason::NotReady { why: Some(why) }), None) => why,
            _ => Hindrance::Children,
        }
    }

    #[cold]
    pub(super) fn decide(&mut self, decision: Decision) {
        if self.decisions.len() == MAX_DECISIONS {
            self.decisions.pop_front();
        }
        self.decisions.push_back(decision);
        self.decided += 1;
    }

    #[cold]
    pub(super) fn reject(&mut self, rejection: Rejection) {
        self.rejections.insert(rejection.node, rejection);
    }
}

/// An agent's trace, if it is being traced. It follows the agent within one process, and is no
/// part of its state: it is not sent, compared or checksummed.
#[derive(Clone, Debug, Default)]
pub struct Tracer(pub(super) Option<Box<Trace>>);

impl Tracer {
    /// Starts or stops tracing. Starting again keeps what is there.
    pub fn set(&mut self, on: bool) {
        self.0 = on.then(|| self.0.take().unwrap_or_default());
    }

    pub fn get(&self) -> Option<&Trace> {
        self.0.as_deref()
    }

    pub(super) fn count_heal(&mut self) {
        if let Some(trace) = &mut self.0 {
            trace.heals = trace.heals.wrapping_add(1);
        }
    }

    #[inline]
    pub(crate) fn count_tick(&mut self) {
        if let Some(trace) = &mut self.0 {
            trace.lived = trace.lived.wrapping_add(1);
        }
    }
}

impl PartialEq for Tracer {
    fn eq(&self, _: &Tracer) -> bool {
        true
    }
}

impl Eq for Tracer {}
