//! Brains as the compiler leaves them: flat arrays that every enemy of a kind shares.
//!
//! Subtrees are copied in at each call site, so every node has one parent and its own slots.

use serde::{Deserialize, Serialize};

use super::{BrainId, Expr, Number, Value};
use crate::id::{Table, ids, named};

/// The most nodes in one brain, with its subtrees copied in.
pub const MAX_NODES: usize = 8192;
/// The most nodes from a brain's root to its deepest action.
pub const MAX_DEPTH: usize = 64;
/// The most words of memory in one brain. With an action's scratch they come to less than 1 KiB.
pub const MAX_SLOTS: usize = 232;
/// The most rows in one table.
pub const MAX_ROWS: usize = 256;
/// The most considerations of one option.
pub const MAX_CONSIDERATIONS: usize = 16;
/// The most inertia of a `utility`, in percent.
pub const MAX_INERTIA: i32 = 1000;
/// The most actions run as a state is entered, or as it is left.
pub const MAX_HOOKS: usize = 8;
/// The most variables of one brain that other players can see.
pub const MAX_SHOWN: usize = 4;
/// The most variables of a room.
pub const MAX_ROOM_VARIABLES: usize = 64;

ids! {
    /// A node of one brain. They are numbered parents first, so the root is 0.
    NodeId(u16);
    ExprId(u16);
    /// One use of a registered action, condition or finder in one brain.
    CallId(u16);
    /// A word of one enemy's memory.
    Slot(u8);
    /// A variable that the room owns.
    RoomVariableId(u8);
    /// A game event that brains can emit.
    SignalId(u16);
    /// A registered node that a pack uses.
    TypeId(u16);
}

/// Every brain of one difficulty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Brains {
    pub brains: Table<BrainId, Brain>,
    /// The name and revision of each registered node that the brains use.
    pub types: Table<TypeId, (String, u32)>,
    pub room_variables: Table<RoomVariableId, RoomVariable>,
    pub signals: Table<SignalId, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomVariable {
    pub name: String,
    pub initial: Number,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Brain {
    pub name: String,
    pub nodes: Table<NodeId, Node>,
    pub exprs: Table<ExprId, Expr>,
    pub calls: Table<CallId, Call>,
    pub slots: u8,
    pub variables: Vec<Variable>,
    /// One phase for each child of [`NodeKind::Phases`], if that is the root's child. Otherwise
    /// empty.
    pub phases: Vec<Phase>,
    pub handling: Handling,
    /// What the author called states, rows, subtrees and other nodes, in order of node.
    pub names: Vec<(NodeId, String)>,
    /// The cooldowns that actions and conditions refer to by name.
    #[serde(default)]
    pub cooldowns: Vec<Cooldowns>,
}

/// The cooldowns and recasts that one name stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cooldowns {
    pub name: String,
    /// The slots that keep the ticks at which they end.
    pub slots: Vec<Slot>,
}

named!(Brain, RoomVariable);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub slot: Slot,
    pub initial: Number,
    /// Whether the variable is part of the enemy's pose.
    pub shown: bool,
    /// The room's variable that this is a copy of.
    pub room: Option<RoomVariableId>,
}

/// A stretch of a fight that is entered once and never returned from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phase {
    pub name: String,
    /// The phase begins when health has fallen to this percentage.
    pub health: Option<u8>,
    /// The phase also begins when this condition holds.
    pub when: Option<ExprId>,
    /// Whether damage stops at `health` until the phase has begun.
    pub floor: bool,
}

/// How a vehicle follows what its actions ask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handling {
    /// The share of the remaining turn that the body makes per second.
    pub ease: Option<Number>,
    /// The share of the remaining turn that the aim makes per second.
    pub aim_ease: Option<Number>,
    /// Whether the body moves only the way it faces.
    pub drives: bool,
}

/// One use of a registered node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub node: TypeId,
    /// One value for each of the node's parameters, in their order.
    pub args: Vec<Value>,
    pub subject: Subject,
}

/// Whom or what a call is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    /// The enemy's target.
    Target,
    /// What an ancestor put in this slot and the next.
    Passed(Slot),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    /// The first node after all of its descendants.
    pub end: NodeId,
    pub kind: NodeKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeKind {
    /// The top of a brain, which searches its one child again whenever an action ends.
    Root,
    Action {
        call: CallId,
        limit: Option<Limit>,
    },
    Sequence {
        cursor: Slot,
    },
    First,
    Random {
        weights: Vec<ExprId>,
    },
    If {
        when: ExprId,
        /// Whether the child is also stopped once the condition no longer holds.
        holds: bool,
    },
    Pick(Search),
    /// Runs its first child normally, and its second when the trigger fires.
    Trigger {
        search: Option<Search>,
        when: Option<ExprId>,
    },
    /// Holds its child, a copy of the other tree, until an `Exit`.
    Delegate {
        /// The objects passed to the other tree. The delegation ends when one of them disappears.
        passed: Vec<Subject>,
        takeover: Option<Takeover>,
    },
    Exit,
    /// A state machine, whose children are its states. It starts in the first.
    Machine {
        any: Vec<Transition>,
    },
    /// A machine whose children are states, one for each of the brain's phases.
    Phases,
    State(Box<State>),
    /// A table, whose children are its rows, in order of priority.
    Table,
    /// A table's row, whose children are a behaviour and perhaps a follow-up.
    Row(Row),
    /// A switch, whose children are `If`s. It runs the first that holds, for as long as that is the
    /// first.
    Switch,
    Reactive {
        interval: u16,
        due: Slot,
    },
    Steps,
    Chance {
        percent: ExprId,
        occasion: Occasion,
        latch: Slot,
    },
    Cooldown {
        time: ExprId,
        from_start: bool,
        until: Slot,
    },
    /// A `while` that is done, and has not failed, once its condition is false.
    While {
        when: ExprId,
    },
    /// A `pick` that looks again while its child runs, and starts that anew if it finds another
    /// object of which `when` holds.
    Repick {
        search: Search,
        when: Option<ExprId>,
        interval: u16,
        due: Slot,
    },
    /// Runs the best of its children, which are options.
    Utility(Utility),
    /// An option of a `utility`, over its one child.
    Candidate(Box<Candidate>),
    /// Runs its first child and its second, a `Meanwhile`, at once.
    Parallel {
        /// Whether it ends with the second child and asks the first again and again, or the reverse.
        until_second: bool,
    },
    /// Holds the second child of a `parallel`, which runs on a strand of its own.
    Meanwhile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Utility {
    /// The ticks between scorings while an option runs. With zero, it is not interrupted.
    pub interval: u16,
    /// What the running option's score is raised by, in percent.
    pub inertia: Number,
    pub due: Slot,
    /// This slot and the next keep the option that ran last, and when it ended.
    pub latest: Slot,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Candidate {
    pub weight: ExprId,
    pub considerations: Vec<Consideration>,
    /// The ticks for which the option is passed over after it fails, and the slot that keeps their end.
    pub retry: Option<(u16, Slot)>,
}

/// Multiplies an option's score by a share, which goes from `least` percent to 100 as the input goes
/// from `from` to `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consideration {
    pub input: ExprId,
    pub from: Number,
    pub to: Number,
    pub curve: Curve,
    pub least: Number,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Curve {
    /// The input is a condition, which is never missing.
    Flag,
    Linear,
    EaseIn,
    EaseOut,
    Smooth,
    /// Highest halfway, and lowest at both ends.
    Peak,
}

/// How long an action may last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limit {
    pub time: ExprId,
    /// Whether running out is a failure.
    pub fails: bool,
}

/// Finds an object, and keeps it in `into` and the next slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Search {
    pub finder: CallId,
    pub into: Slot,
}

/// Makes a passed player the target, and keeps the earlier one in three slots from `earlier`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Takeover {
    pub player: Subject,
    pub handoff: bool,
    pub earlier: Slot,
}

/// A state of a machine. It holds its one child, if it has one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    pub transitions: Vec<Transition>,
    pub enter: Vec<CallId>,
    pub exit: Vec<CallId>,
    /// The slot that keeps the tick at which the state was entered.
    pub since: Option<Slot>,
    /// The slot that keeps how the state's child last ended: 1 for done and 2 for failed, in whole
    /// units.
    pub ending: Option<Slot>,
    /// Whether this is a final state: the machine ends when the state's child does.
    pub last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transition {
    pub to: NodeId,
    pub when: ExprId,
    /// The slot that remembers the transition being taken, if it may be taken only once.
    pub once: Option<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// The row's priority, where 1 is the highest.
    pub priority: u16,
    pub when: Option<ExprId>,
    pub frequency: ExprId,
    pub recast: Option<ExprId>,
    /// The slot that keeps the tick from which the row may run again. A group's rows share one.
    pub until: Option<Slot>,
}

/// What a `chance` rolls once for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Occasion {
    /// Each incoming attack.
    Attack,
    /// Each choice of an action, and each time that the conditions above it come to hold.
    Choice,
    /// Each period of this many ticks.
    Every(u16),
}

impl Brain {
    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        self.siblings(parent.next(), self.nodes[parent].end)
    }

    /// The node that holds the second child of a `parallel`.
    pub(super) fn meanwhile(&self, parallel: NodeId) -> NodeId {
        self.nodes[parallel.next()].end
    }

    /// Whether a node runs on the second strand of a `parallel`.
    pub fn is_on_second_strand(&self, node: NodeId) -> bool {
        let mut earlier = self.nodes.iter().take_while(|(id, _)| *id <= node);
        earlier.any(|(_, it)| node < it.end && it.kind == NodeKind::Meanwhile)
    }

    /// `first` and the siblings after it, as far as `end`.
    pub(super) fn siblings(
        &self,
        first: NodeId,
        end: NodeId,
    ) -> impl Iterator<Item = NodeId> + Clone {
        let within = move |node: NodeId| (node < end).then_some(node);
        std::iter::successors(within(first), move |node| within(self.nodes[*node].end))
    }
}

impl NodeId {
    pub const ROOT: NodeId = NodeId(0);

    /// The id of the node's first child, if it has any.
    pub(super) fn next(self) -> NodeId {
        NodeId(self.0.saturating_add(1))
    }
}

impl Brains {
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (String, u32)> {
        self.types.rows().iter().cloned()
    }

    /// The room's variables as a fight begins.
    pub fn initial_variables(&self) -> Vec<Number> {
        self.room_variables.rows().iter().map(|variable| variable.initial).collect()
    }
}
