//! One brain as it is being written out, and the limits on its size.

use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::brain::{
    Brain, Brains, Expr, ExprId, MAX_DEPTH, MAX_NODES, MAX_ROWS, MAX_SLOTS, MAX_TERMS, Node,
    NodeId, NodeKind, Slot,
};
use aggro_sim::content::Content;
use aggro_sim::id::{LevelId, Table};
use aggro_sim::level::Level;

use super::cooldowns::Timers;
use super::term::Type;
use crate::reading::Cx;
use crate::report::{Problem, Span};
use crate::syntax::Value;

/// What the brains of one difficulty share.
#[derive(Default)]
pub struct Shared {
    pub brains: Brains,
    pub room_types: Vec<Type>,
    /// The keyword and name of each declaration that a brain has used.
    pub used: BTreeSet<(&'static str, String)>,
    /// The rows of each table that is kept in a spreadsheet, once it has been read.
    pub sheets: BTreeMap<String, Option<std::rc::Rc<[crate::syntax::Node]>>>,
    /// Whether the rest of the content compiled, so that what it lacks is not just another fault.
    pub sound: bool,
}

/// The slots that all the states of one machine share, once something reads them.
#[derive(Clone, Copy, Default)]
pub struct MachineSlots {
    pub since: Option<Slot>,
    pub ending: Option<Slot>,
}

/// Compiles one brain. It reports each fault and carries on, so that one check finds them all.
pub struct Builder<'a> {
    pub cx: &'a Cx<'a>,
    pub content: &'a Content,
    pub levels: &'a Table<LevelId, Level>,
    pub shared: &'a mut Shared,
    pub brain: Brain,
    /// Where each node was written.
    pub spans: Vec<Span>,
    pub variable_types: Vec<Type>,
    pub machines: Vec<MachineSlots>,
    /// For each state, whether something in it relies on the target that its transitions promise.
    pub relies: Vec<bool>,
    pub recasts: BTreeMap<(usize, String, String), Slot>,
    pub timers: Timers,
    pub instances: usize,
    /// The declarations being copied in, outermost first.
    trail: Vec<(&'static str, String)>,
    /// What `last-action` can call each node.
    labels: Vec<(String, NodeId)>,
    last_actions: Vec<(ExprId, Value)>,
    terms: Vec<u32>,
    depth: usize,
    overflowed: bool,
}

impl<'a> Builder<'a> {
    pub fn new(
        cx: &'a Cx<'a>,
        content: &'a Content,
        levels: &'a Table<LevelId, Level>,
        shared: &'a mut Shared,
    ) -> Builder<'a> {
        let (brain, spans, variable_types, machines, relies, recasts) = Default::default();
        let (instances, trail, labels, last_actions, terms, depth, overflowed) = Default::default();
        Builder {
            cx,
            content,
            levels,
            shared,
            brain,
            spans,
            variable_types,
            machines,
            relies,
            recasts,
            timers: Timers::default(),
            instances,
            trail,
            labels,
            last_actions,
            terms,
            depth,
            overflowed,
        }
    }

    /// Whether the brain has passed a limit or the check a flood of errors, after which nothing more is written.
    pub fn is_full(&mut self, at: Span) -> bool {
        if self.cx.is_flooded() {
            return true;
        }
        self.overflowed = self.overflowed || self.cx.spend(at, 1).is_none();
        self.overflowed
    }

    pub fn overflow(&mut self, at: Span, limit: String, hint: &str) {
        if !std::mem::replace(&mut self.overflowed, true) {
            let message = format!("the brain `{}` {limit}", self.brain.name);
            self.cx.error(at, Problem::new(message, hint));
        }
    }

    /// Writes a node, then whatever `inside` writes beneath it.
    pub fn node<T: Default>(
        &mut self,
        at: Span,
        kind: NodeKind,
        inside: impl FnOnce(&mut Self, NodeId) -> T,
    ) -> T {
        if self.spans.len() == MAX_NODES {
            let hint = "each use of a subtree or a table counts as a copy of it";
            self.overflow(at, format!("has more than {MAX_NODES} nodes"), hint);
        } else if self.depth == MAX_DEPTH {
            self.overflow(at, format!("is more than {MAX_DEPTH} nodes deep"), "flatten it");
        }
        if self.is_full(at) {
            return T::default();
        }
        let id = self.next();
        self.brain.nodes.push(Node { end: id, kind });
        self.spans.push(at);
        self.depth += 1;
        let result = inside(self, id);
        self.depth -= 1;
        self.brain.nodes[id].end = self.next();
        result
    }

    /// The id that the next node will have.
    pub fn next(&self) -> NodeId {
        NodeId(self.spans.len() as u16)
    }

    pub fn slots(&mut self, at: Span, count: u8) -> Slot {
        let first = self.brain.slots;
        if usize::from(first + count) > MAX_SLOTS {
            let hint = "variables, sequences, cooldowns, chances, options and recasts take one each, and picks two";
            self.overflow(at, format!("needs more than {MAX_SLOTS} words of memory"), hint);
            return Slot(0);
        }
        self.brain.slots += count;
        Slot(first)
    }

    pub fn expr(&mut self, at: Span, expr: Expr) -> ExprId {
        let own = |operand: &ExprId| self.terms.get(usize::from(operand.0)).copied().unwrap_or(0);
        let mut size = 1 + expr.operands().iter().map(own).sum::<u32>();
        size *= if matches!(expr, Expr::Weighted(_)) { 2 } else { 1 };
        if size > MAX_TERMS {
            let limit = format!("has an expression of more than {MAX_TERMS} terms");
            self.overflow(at, limit, "named conditions and parameters count as written out");
        } else if self.terms.len() == usize::from(u16::MAX) {
            self.overflow(at, "has too many expressions".into(), "split it into smaller brains");
        }
        if self.overflowed {
            return ExprId(0);
        }
        self.terms.push(size);
        self.brain.exprs.push(expr).unwrap_or_default()
    }

    /// Gives a node a name that traces show, and that `last-action` knows.
    pub fn name(&mut self, node: NodeId, name: &str) {
        self.brain.names.push((node, name.to_owned()));
        self.label(node, name);
    }

    pub fn label(&mut self, node: NodeId, label: &str) {
        self.labels.push((label.to_owned(), node));
    }

    /// Compiles `last-action(NAME)`. The name may belong to a node that is not yet written.
    pub fn last_action(&mut self, name: Value) -> ExprId {
        let id = self.expr(name.span, Expr::LastAction(Vec::new()));
        self.last_actions.push((id, name));
        id
    }

    /// Copies in a declaration by way of `inside`, unless that would never end.
    pub fn within<T>(
        &mut self,
        keyword: &'static str,
        name: &Value,
        inside: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let entry = (keyword, name.text.clone());
        if let Some(from) = self.trail.iter().position(|outer| *outer == entry) {
            let circle = self.trail[from..].iter().chain([&entry]).map(|(_, name)| name.as_str());
            let hint = format!("break the circle {}", circle.collect::<Vec<_>>().join(" → "));
            let message = format!("the {keyword} `{}` leads back to itself", name.text);
            self.cx.error(name.span, Problem::new(message, hint));
            return None;
        }
        if self.trail.len() == MAX_DEPTH {
            self.overflow(name.span, format!("is more than {MAX_DEPTH} nodes deep"), "flatten it");
        }
        if self.is_full(name.span) {
            return None;
        }
        self.shared.used.insert(entry.clone());
        self.trail.push(entry);
        let result = inside(self);
        self.trail.pop();
        result
    }

    pub fn finish(mut self) -> (Brain, Vec<Span>) {
        self.labels.retain(|(_, node)| self.brain.nodes.has(*node));
        for (expr, name) in self.last_actions.iter().filter(|_| !self.overflowed) {
            let called = self.labels.iter().filter(|(label, _)| *label == name.text);
            let runs: Vec<_> =
                called.map(|(_, node)| (*node, self.brain.nodes[*node].end)).collect();
            if runs.is_empty() {
                let known = self.labels.iter().map(|(label, _)| label.as_str());
                self.cx.unknown(name.span, "action of this brain:", &name.text, known);
            } else if runs.len() > MAX_ROWS {
                self.cx.error(name.span, format!("more than {MAX_ROWS} nodes have this name"));
            }
            self.brain.exprs[*expr] = Expr::LastAction(runs);
        }
        self.brain.names.sort_by_key(|(node, _)| *node);
        if !self.overflowed {
            self.brain.cooldowns = self.timers.resolve(self.cx, &self.brain);
        }
        (self.brain, self.spans)
    }
}
