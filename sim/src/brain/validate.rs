//! The checks that make a compiled brain safe to run, wherever it came from.

use super::registry::Entry;
use super::*;
use crate::content::{Content, MIN_WIND_UP};
use crate::id::Table;

type Checked = Result<(), &'static str>;

pub(super) struct Checker<'a> {
    pub brain: &'a Brain,
    pub content: &'a Content,
    pub types: &'a Table<TypeId, &'a Entry>,
}

fn require(holds: bool, problem: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(problem) }
}

impl Checker<'_> {
    pub fn check(&self) -> Checked {
        let brain = self.brain;
        require(usize::from(brain.slots) <= MAX_SLOTS, "it has too many slots")?;
        let longest = brain.calls.rows().len().max(brain.exprs.rows().len());
        require(longest <= usize::from(u16::MAX), "it has too many expressions")?;
        require(brain.variables.len() <= MAX_SLOTS, "it has too many variables")?;
        for variable in &brain.variables {
            self.slots(variable.slot, 1)?;
            let known = variable.room.is_none_or(|id| self.content.brains.room_variables.has(id));
            require(known, "a room variable does not exist")?;
        }
        for named in &brain.cooldowns {
            require(named.slots.len() <= MAX_SLOTS, "a name stands for too many cooldowns")?;
            named.slots.iter().try_for_each(|slot| self.slots(*slot, 1))?;
        }
        brain.calls.rows().iter().try_for_each(|call| self.arguments(call))?;
        self.expressions()?;
        self.shape()?;
        self.strands()?;
        brain.phases.iter().try_for_each(|phase| self.exprs(phase.when))?;
        brain.nodes.iter().try_for_each(|(id, node)| self.node(id, &node.kind))
    }

    fn slots(&self, first: Slot, count: usize) -> Checked {
        require(
            usize::from(first.0) + count <= usize::from(self.brain.slots),
            "a slot does not exist",
        )
    }

    fn exprs(&self, ids: impl IntoIterator<Item = ExprId>) -> Checked {
        require(ids.into_iter().all(|id| self.brain.exprs.has(id)), "an expression does not exist")
    }

    fn call(&self, id: CallId, role: Role) -> Checked {
        let call = self.brain.calls.get(id).ok_or("a call does not exist")?;
        require(self.types[call.node].role == role, "a node is used in the wrong role")
    }

    fn subject(&self, subject: Subject) -> Checked {
        if let Subject::Passed(slot) = subject { self.slots(slot, 2) } else { Ok(()) }
    }

    fn search(&self, search: Search) -> Checked {
        self.call(search.finder, Role::Finder).and(self.slots(search.into, 2))
    }

    fn arguments(&self, call: &Call) -> Checked {
        let params = self.types.get(call.node).ok_or("a type of node does not exist")?.spec.params;
        self.subject(call.subject)?;
        // A pack that was built before a node gained an optional parameter has no value for it.
        let values = call.args.iter().chain(std::iter::repeat(&Value::Absent));
        let fit = params.len() >= call.args.len()
            && params.iter().zip(values).all(|(param, value)| self.suits(param, value));
        require(fit, "a node's parameters are not those that it takes")
    }

    fn suits(&self, param: &Param, value: &Value) -> bool {
        use ParamKind as P;
        let content = self.content;
        match (param.kind, value) {
            (_, Value::Absent) => !param.required && param.default.is_none(),
            (P::Number(_, least, most), Value::Number(number)) => {
                (Number::whole(least)..=Number::whole(most)).contains(number)
            }
            (P::Flag, Value::Number(_)) => true,
            (P::Amount(_), Value::Amount(expr)) => self.brain.exprs.has(*expr),
            (P::Choice(words), Value::Text(text)) => words.contains(&text.as_str()),
            (P::Text | P::Marker | P::Area | P::Gate | P::ItemKind | P::Route, Value::Text(_)) => {
                true
            }
            (P::Motion | P::Attack, Value::Motion(id)) => (content.motions.get(*id))
                .is_some_and(|motion| motion.wind_up().is_none_or(|frames| frames >= MIN_WIND_UP)),
            (P::Kind, Value::Kind(id)) => content.kinds.has(*id),
            (P::Modifier, Value::Modifier(id)) => content.modifiers.has(*id),
            (P::Meter, Value::Meter(id)) => content.meters.has(*id),
            (P::Part, Value::Part(id)) => content.parts.has(*id),
            (P::Query, Value::Query(id)) => content.queries.has(*id),
            (P::Role, Value::Role(id)) => content.roles.has(*id),
            (P::Variable, Value::Variable(at)) => usize::from(*at) < self.brain.variables.len(),
            (P::Cooldown, Value::Cooldown(at)) => usize::from(*at) < self.brain.cooldowns.len(),
            (P::Signal, Value::Signal(id)) => content.brains.signals.has(*id),
            _ => false,
        }
    }

    /// Checks each expression's size. Counting shared operands each time bounds both the work and
    /// the recursion.
    fn expressions(&self) -> Checked {
        let mut terms: Table<ExprId, u32> = Table::default();
        for expr in self.brain.exprs.rows() {
            let mut size = 1_u32;
            for operand in expr.operands() {
                let own = terms.get(operand).ok_or("an expression comes before its operand")?;
                size = size.saturating_add(*own);
            }
            match expr {
                Expr::Variable(slot) | Expr::Since(slot) => self.slots(*slot, 1)?,
                Expr::Call(call) => self.call(*call, Role::Condition)?,
                Expr::LastAction(runs) => require(runs.len() <= MAX_ROWS, "a list is too long")?,
                // Weights are read twice, so nesting them would double the work each time.
                Expr::Weighted(_) => size = size.saturating_mul(2),
                _ => {}
            }
            require(size <= MAX_TERMS, "an expression is too long")?;
            terms.push(size);
        }
        Ok(())
    }

    /// Whether the nodes are one tree, listed parents first.
    fn shape(&self) -> Checked {
        let count = self.brain.nodes.rows().len();
        require((1..=MAX_NODES).contains(&count), "it has no nodes, or too many")?;
        let mut open = vec![NodeId(count as u16)];
        for (id, node) in self.brain.nodes.iter() {
            open.retain(|end| *end > id);
            let outer = open.last().copied().unwrap_or_default();
            let is_root = id == NodeId::ROOT;
            require(id < node.end && node.end <= outer, "its nodes are not a tree")?;
            require(!is_root || node.end == outer, "its nodes are not a tree")?;
            require(is_root == (node.kind == NodeKind::Root), "its root is misplaced")?;
            require(open.len() <= MAX_DEPTH, "it is too deep")?;
            open.push(node.end);
        }
        Ok(())
    }

    /// Whether the brain needs at most two strands, and the second stays beneath its `parallel`.
    fn strands(&self) -> Checked {
        let (mut parallel_end, mut second_end) = (NodeId::ROOT, NodeId::ROOT);
        for (id, node) in self.brain.nodes.iter() {
            match node.kind {
                NodeKind::Parallel { .. } => {
                    require(id >= parallel_end, "a `parallel` is inside another")?;
                    parallel_end = node.end;
                }
                NodeKind::Meanwhile => second_end = node.end,
                NodeKind::Delegate { .. } | NodeKind::Exit => {
                    require(id >= second_end, "the second child of a `parallel` delegates")?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn option(&self, option: &Candidate) -> Checked {
        let all = &option.considerations;
        require(all.len() <= MAX_CONSIDERATIONS, "an option has too many considerations")?;
        let is_sound = |it: &Consideration| {
            it.from != it.to && (Number::ZERO..=Number::whole(100)).contains(&it.least)
        };
        require(all.iter().all(is_sound), "a curve is out of range")?;
        option.retry.map_or(Ok(()), |(_, slot)| self.slots(slot, 1))?;
        self.exprs(all.iter().map(|it| it.input).chain([option.weight]))
    }

    fn node(&self, id: NodeId, kind: &NodeKind) -> Checked {
        use NodeKind as K;
        let children: Vec<NodeId> = self.brain.children(id).collect();
        let kinds = || children.iter().map(|child| &self.brain.nodes[*child].kind);
        let has_states = matches!(kind, K::Machine { .. } | K::Phases);
        let is_parallel = matches!(kind, K::Parallel { .. });
        let placed = kinds().enumerate().all(|(at, child)| {
            matches!(child, K::State(_)) == has_states
                && matches!(child, K::Row(_)) == (*kind == K::Table)
                && matches!(child, K::Candidate(_)) == matches!(kind, K::Utility(_))
                && (*child == K::Meanwhile) == (is_parallel && at == 1)
                && (*kind != K::Switch || matches!(child, K::If { .. }))
                && (*child != K::Phases || id == NodeId::ROOT)
        });
        require(placed, "a node is under the wrong parent")?;
        let counts = match kind {
            K::Action { .. } | K::Exit => 0..=0,
            K::State(_) => 0..=1,
            K::Root
            | K::If { .. }
            | K::While { .. }
            | K::Pick(_)
            | K::Repick { .. }
            | K::Candidate(_)
            | K::Meanwhile
            | K::Delegate { .. }
            | K::Chance { .. }
            | K::Cooldown { .. } => 1..=1,
            K::Row(_) => 1..=2,
            K::Trigger { .. } | K::Parallel { .. } => 2..=2,
            K::Random { weights } => weights.len().max(1)..=weights.len(),
            K::Phases => self.brain.phases.len().max(1)..=self.brain.phases.len().min(MAX_ROWS),
            K::Table | K::Utility(_) => 1..=MAX_ROWS,
            _ => 1..=MAX_NODES,
        };
        require(counts.contains(&children.len()), "a node has the wrong number of children")?;

        match *kind {
            K::Root | K::First | K::Exit | K::Phases | K::Table | K::Switch | K::Steps => Ok(()),
            K::Action { call, limit } => {
                self.call(call, Role::Action).and(self.exprs(limit.map(|limit| limit.time)))
            }
            K::Sequence { cursor: slot } | K::Reactive { due: slot, .. } => self.slots(slot, 1),
            K::Random { ref weights } => self.exprs(weights.iter().copied()),
            K::Parallel { .. } | K::Meanwhile => Ok(()),
            K::If { when, .. } | K::While { when } => self.exprs([when]),
            K::Repick { search, when, due, .. } => {
                self.search(search).and(self.exprs(when)).and(self.slots(due, 1))
            }
            K::Utility(Utility { inertia, due, latest, .. }) => {
                let is_sound = (Number::ZERO..=Number::whole(MAX_INERTIA)).contains(&inertia);
                require(is_sound, "an inertia is out of range")?;
                self.slots(due, 1).and(self.slots(latest, 2))
            }
            K::Candidate(ref option) => self.option(option),
            K::Pick(search) => self.search(search),
            K::Trigger { search, when } => {
                search.map_or(Ok(()), |search| self.search(search)).and(self.exprs(when))
            }
            K::Delegate { ref passed, takeover } => {
                require(passed.len() <= MAX_HOOKS, "too many objects are passed")?;
                passed.iter().try_for_each(|subject| self.subject(*subject))?;
                takeover.map_or(Ok(()), |it| self.subject(it.player).and(self.slots(it.earlier, 3)))
            }
            K::Machine { ref any } => {
                let own = kinds().flat_map(|child| match child {
                    K::State(state) => state.transitions.as_slice(),
                    _ => &[],
                });
                require(any.len() <= MAX_ROWS, "a machine has too many transitions")?;
                any.iter().chain(own).try_for_each(|transition| {
                    let known = children.binary_search(&transition.to).is_ok();
                    require(known, "a transition leaves its machine")?;
                    transition.once.map_or(Ok(()), |slot| self.slots(slot, 1))?;
                    self.exprs([transition.when])
                })
            }
            K::State(ref state) => {
                let hooks = state.enter.len().max(state.exit.len());
                require(
                    hooks <= MAX_HOOKS && state.transitions.len() <= MAX_ROWS,
                    "a state is too large",
                )?;
                state
                    .since
                    .iter()
                    .chain(&state.ending)
                    .try_for_each(|slot| self.slots(*slot, 1))?;
                state
                    .enter
                    .iter()
                    .chain(&state.exit)
                    .try_for_each(|call| self.call(*call, Role::Action))
            }
            K::Row(row) => {
                row.until.map_or(Ok(()), |slot| self.slots(slot, 1))?;
                self.exprs([row.frequency].into_iter().chain(row.when).chain(row.recast))
            }
            K::Chance { percent: expr, latch: slot, .. }
            | K::Cooldown { time: expr, until: slot, .. } => {
                self.exprs([expr]).and(self.slots(slot, 1))
            }
        }
    }
}
