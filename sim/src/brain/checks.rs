//! The watches of each active node, laid out as one flat list of checks.
//!
//! On most ticks a brain only confirms that nothing interrupts it. A list does that without walking
//! the tree or its expressions: each check names the next, by its outcome. What has no check of its own
//! is left to [`watch`](super::watch), which decides the same and counts the same steps.

use std::sync::Arc;

use super::bind::Program;
use super::registry::Leaf;
use super::watch::Instead;
use super::{
    Actor, Brain, Comparison, Expr, ExprId, NodeId, NodeKind, Number, Reason, Slot, Subject,
    Transition,
};
use crate::budget;

/// The most checks of all the brains of one difficulty. The watches past that are not laid out.
pub(super) const MAX_CHECKS: usize = 1 << 14;
/// The most checks of one brain, for each of its nodes and expressions.
const CHECKS_EACH: usize = 8;

/// The index of a check for an enemy that is not being traced, and for one that is.
pub(super) type Next = [u16; 2];
/// What follows the last check of a list.
pub(super) const END: Next = [u16::MAX; 2];

pub(super) struct Check {
    test: Test,
    /// The steps of the nodes and operators that were passed on the way here.
    steps: u16,
    yes: Next,
    no: Next,
}

enum Test {
    /// Whether a condition's value is `least`, or at most `span` above it. The range may wrap.
    Read {
        leaf: Arc<dyn Leaf>,
        subject: Subject,
        least: i32,
        span: u32,
    },
    Holds(ExprId),
    IsDue {
        interval: u16,
        due: Slot,
    },
    /// Clears from the trace why a node last gave nothing.
    Consider(NodeId),
    /// The condition of a rival is false.
    Refuse(NodeId),
    /// Interrupts `parent` if a search from `node` finds something.
    Search {
        parent: NodeId,
        node: NodeId,
    },
    /// The condition of an active node is false.
    Lapse(NodeId),
    Take {
        machine: NodeId,
        transition: Transition,
    },
    /// One watch, in the general way.
    Watch(u16),
}

/// Lays out lists back to front, so that what follows a check is known when it is made.
pub(super) struct Layout<'a> {
    brain: &'a Brain,
    program: &'a Program,
    pub checks: Vec<Check>,
    most: usize,
}

impl<'a> Layout<'a> {
    /// A layout of at most `spare` checks.
    pub fn new(brain: &'a Brain, program: &'a Program, spare: usize) -> Layout<'a> {
        let own = (brain.nodes.rows().len() + brain.exprs.rows().len()) * CHECKS_EACH;
        Layout { brain, program, checks: Vec::new(), most: own.min(spare) }
    }

    /// The list for a watch and all those outside it, unless there is no room left.
    pub fn list(&mut self, innermost: u16) -> Option<Next> {
        let program = self.program;
        let outer = |at: &u16| program.watches[usize::from(*at)].outer;
        std::iter::successors(Some(innermost), outer).try_fold(END, |next, at| self.watch(at, next))
    }

    fn push(&mut self, test: Test, steps: u16, yes: Next, no: Next) -> Option<Next> {
        let at = Some(self.checks.len()).filter(|count| *count < self.most)? as u16;
        self.checks.push(Check { test, steps, yes, no });
        Some([at; 2])
    }

    /// Adds a check that goes on to `next` unless it interrupts.
    fn then(&mut self, test: Test, next: Next) -> Option<Next> {
        self.push(test, 0, next, next)
    }

    /// Adds a check that only an enemy that is being traced comes to.
    fn when_traced(&mut self, test: Test, next: Next) -> Option<Next> {
        Some([next[0], self.then(test, next)?[1]])
    }

    fn watch(&mut self, at: u16, next: Next) -> Option<Next> {
        let (brain, watch) = (self.brain, self.program.watches[usize::from(at)]);
        let (node, parent) = (watch.node, self.program.links[watch.node].parent);
        match (watch.by_parent, &brain.nodes[parent].kind, &brain.nodes[node].kind) {
            (false, _, &(NodeKind::If { when, .. } | NodeKind::While { when })) => {
                let lapse = self.then(Test::Lapse(node), next)?;
                self.condition(when, 0, next, lapse)
            }
            (true, &NodeKind::Reactive { interval, due }, _) => {
                let rivals: Vec<_> =
                    brain.siblings(parent.next(), node).take(self.room()).collect();
                let first =
                    rivals.iter().try_rfold(next, |next, it| self.rival(parent, *it, next))?;
                match interval {
                    ..=1 => Some(first),
                    _ => self.push(Test::IsDue { interval, due }, 0, first, next),
                }
            }
            (true, NodeKind::Machine { any }, NodeKind::State(state))
                if any.len() + state.transitions.len() < self.room()
                    && any.iter().chain(&state.transitions).all(|it| it.once.is_none()) =>
            {
                let open = any.iter().filter(|it| it.to != node).chain(&state.transitions);
                open.rev().try_fold(next, |next, &transition| {
                    let take = self.then(Test::Take { machine: parent, transition }, next)?;
                    self.condition(transition.when, 0, take, next)
                })
            }
            _ => self.then(Test::Watch(at), next),
        }
    }

    /// One more than the checks that still fit, so that a list which is cut to this length fails.
    fn room(&self) -> usize {
        self.most - self.checks.len() + 1
    }

    /// The search of a higher child of a reactive node, with the conditions at its top laid out.
    fn rival(&mut self, parent: NodeId, node: NodeId, next: Next) -> Option<Next> {
        let (when, steps) = match self.brain.nodes[node].kind {
            NodeKind::If { when, .. } => (when, 0),
            NodeKind::While { when } => (when, 2),
            _ => return self.then(Test::Search { parent, node }, next),
        };
        let yes = self.rival(parent, node.next(), next)?;
        let no = match self.program.links[node].latches.is_empty() {
            true => self.when_traced(Test::Refuse(node), next)?,
            false => self.then(Test::Refuse(node), next)?,
        };
        let first = self.condition(when, steps, yes, no)?;
        self.when_traced(Test::Consider(node), first)
    }

    fn condition(&mut self, expr: ExprId, steps: u16, yes: Next, no: Next) -> Option<Next> {
        let (brain, program) = (self.brain, self.program);
        let read = |call, (least, span)| {
            let (leaf, subject) = (program.leaves[call].clone(), brain.calls[call].subject);
            Test::Read { leaf, subject, least, span }
        };
        let (test, steps) = match brain.exprs[expr] {
            Expr::Not(a) => return self.condition(a, steps + 1, no, yes),
            Expr::And(a, b) => {
                let second = self.condition(b, 0, yes, no)?;
                return self.condition(a, steps + 1, second, no);
            }
            Expr::Or(a, b) => {
                let second = self.condition(b, 0, yes, no)?;
                return self.condition(a, steps + 1, yes, second);
            }
            Expr::Call(call) => (read(call, (1, u32::MAX - 1)), steps + 2),
            Expr::Compare(comparison, a, b) => {
                if let (&Expr::Call(call), &Expr::Constant(to)) = (&brain.exprs[a], &brain.exprs[b])
                    && let Some(range) = range(comparison, to)
                {
                    (read(call, range), steps + 3)
                } else {
                    (Test::Holds(expr), steps)
                }
            }
            _ => (Test::Holds(expr), steps),
        };
        self.push(test, steps, yes, no)
    }
}

/// The values that compare so with a number, as in [`Test::Read`], if there are any.
fn range(comparison: Comparison, Number(to): Number) -> Option<(i32, u32)> {
    let (least, most) = match comparison {
        Comparison::Less => (i32::MIN, to.checked_sub(1)?),
        Comparison::AtMost => (i32::MIN, to),
        Comparison::Equal => (to, to),
        Comparison::Unequal => (to.wrapping_add(1), to.wrapping_sub(1)),
        Comparison::AtLeast => (to, i32::MAX),
        Comparison::Greater => (to.checked_add(1)?, i32::MAX),
    };
    Some((least, most.wrapping_sub(least) as u32))
}

impl Actor<'_> {
    /// Lets the outermost of the active nodes that would do so interrupt what runs.
    #[inline(always)]
    pub(super) fn check(&mut self) {
        let program = self.mind.program;
        let link = &program.links[self.innermost()];
        match link.checks {
            Some([first, _]) if self.agent.tracer.0.is_none() => self.run_checks::<0>(first),
            Some([_, first]) => self.run_traced_checks(first),
            None => _ = self.watch(link.watch),
        }
    }

    #[inline(never)]
    fn run_traced_checks(&mut self, first: u16) {
        self.run_checks::<1>(first);
    }

    #[inline(always)]
    fn run_checks<const TRACED: usize>(&mut self, mut at: u16) {
        let checks = &self.mind.program.checks[..];
        while let Some(check) = checks.get(usize::from(at)) {
            if !matches!(check.test, Test::Read { .. }) {
                let Some(next) = self.run_check(check) else { return };
                at = next[TRACED];
                continue;
            }
            // Reading changes nothing, so one view serves a whole run of conditions.
            let mut view = self.view();
            while let Some(check) = checks.get(usize::from(at))
                && let Test::Read { ref leaf, subject, least, span } = check.test
            {
                view.subject = subject;
                let holds = !budget::is_spent() && {
                    budget::spend(check.steps.into());
                    leaf.read(&view).is_some_and(|it| it.0.wrapping_sub(least) as u32 <= span)
                };
                // A true branch lets the processor run ahead on its guess, which a selection does not.
                at = if holds {
                    std::hint::black_box(());
                    check.yes[TRACED]
                } else {
                    check.no[TRACED]
                };
            }
        }
    }

    /// Runs any check but a read, and gives the next unless it has interrupted. Once the brain has
    /// used its steps, conditions may come out either way, and so nothing is done about them.
    #[inline(never)]
    fn run_check(&mut self, check: &Check) -> Option<Next> {
        let interrupts = match check.test {
            Test::IsDue { interval, due } => {
                return Some(if self.is_due(interval, due) { check.yes } else { check.no });
            }
            Test::Watch(at) => self.keep_watch(at),
            _ if budget::is_spent() => false,
            Test::Holds(expr) => {
                budget::spend(check.steps.into());
                return Some(if self.view().holds(expr) { check.yes } else { check.no });
            }
            Test::Consider(node) => {
                self.consider(node);
                false
            }
            Test::Refuse(node) => self.refuse(node, Reason::ConditionFalse).is_some(),
            Test::Search { parent, node } => self
                .select(node)
                .map(|found| self.interrupt(parent, Instead::Enter(found)))
                .is_some(),
            Test::Lapse(node) => {
                self.end_while(node);
                true
            }
            Test::Take { machine, transition } => {
                self.interrupt(machine, Instead::Take(transition));
                true
            }
            Test::Read { .. } => false,
        };
        (!interrupts).then_some(check.no)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_holds_the_values_that_its_comparison_does() {
        use Comparison::*;
        let numbers = [i32::MIN, i32::MIN + 1, -1, 0, 1, i32::MAX - 1, i32::MAX].map(Number);
        for comparison in [Less, AtMost, Equal, Unequal, AtLeast, Greater] {
            for (value, to) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
                let is_in = |(least, span): (i32, u32)| value.0.wrapping_sub(least) as u32 <= span;
                assert_eq!(range(comparison, to).is_some_and(is_in), comparison.holds(value, to));
            }
        }
    }
}
