//! The search for the next action.
//!
//! A search may advance cursors, roll dice and keep what it finds, but it enters nothing. It gives
//! an action, an `exit`, or a delegation or state, beneath which another search will follow.

use arrayvec::ArrayVec;

use super::expr::lottery;
use super::view::Kept;
use super::watch::Instead;
use super::{
    Actor, Amount, ExprId, MAX_NODES, MAX_ROWS, NodeId, NodeKind, Number, Object, Occasion, Reason,
    Rejection, Row, Search, Slot,
};
use crate::budget;
use crate::tick::Tick;

/// A latch is its occasion, shifted left, and these bits.
const ROLLED: u32 = 2;
pub(super) const WON: u32 = 1;

impl Actor<'_> {
    /// Searches from the node `id`. Most searches end at a false condition, which is therefore
    /// tried without a recursive call.
    #[inline(always)]
    pub(super) fn select(&mut self, mut id: NodeId) -> Option<NodeId> {
        loop {
            self.consider(id);
            let NodeKind::If { when, .. } = self.mind.brain.nodes[id].kind else {
                return self.descend(id);
            };
            if !self.admits(id, when) {
                return None;
            }
            id = id.next();
        }
    }

    /// Clears from the trace why a node last gave nothing.
    #[inline(always)]
    pub(super) fn consider(&mut self, node: NodeId) {
        if let Some(trace) = &mut self.agent.tracer.0 {
            trace.rejections.remove(&node);
        }
    }

    #[inline(never)]
    fn descend(&mut self, id: NodeId) -> Option<NodeId> {
        if budget::is_spent() {
            return None;
        }
        budget::spend(2);
        let brain = self.mind.brain;
        match brain.nodes[id].kind {
            NodeKind::Action { call, .. } => {
                let view = self.view().about(call);
                let leaf = &self.mind.program.leaves[call];
                if leaf.ready(&view) {
                    return Some(id);
                }
                self.agent.tracer.get()?;
                self.reject(id, leaf.why_not_ready(&view))
            }
            NodeKind::Delegate { ref passed, .. } => {
                if passed.iter().all(|subject| self.view().resolve(*subject).is_some()) {
                    Some(id)
                } else {
                    self.reject(id, Reason::NoSubject)
                }
            }
            NodeKind::Root | NodeKind::Exit | NodeKind::State(_) => Some(id),
            NodeKind::Machine { .. } => Some(id.next()),
            NodeKind::Phases => brain.children(id).nth(self.agent.brain.phase.into()),
            NodeKind::First | NodeKind::Reactive { .. } => {
                brain.children(id).find_map(|child| self.select(child))
            }
            NodeKind::Trigger { .. }
            | NodeKind::Row(_)
            | NodeKind::Candidate(_)
            | NodeKind::Meanwhile
            | NodeKind::Parallel { until_second: false } => self.select(id.next()),
            NodeKind::Parallel { until_second: true } => self.select(brain.meanwhile(id)),
            NodeKind::Steps => {
                let step = brain.children(id).find(|step| !self.is_skipped(*step))?;
                self.select(step)
            }
            NodeKind::While { when } => self.admits(id, when).then(|| self.select(id.next()))?,
            NodeKind::Utility(utility) => match self.weigh(id, utility, None) {
                Some(Instead::Enter(found)) => Some(found),
                _ => None,
            },
            NodeKind::If { .. } => self.select(id),
            NodeKind::Switch => self.case(id).and_then(|case| self.select(case.next())),
            NodeKind::Pick(search) | NodeKind::Repick { search, .. } if self.search(search) => {
                self.select(id.next())
            }
            NodeKind::Pick(_) | NodeKind::Repick { .. } => self.refuse(id, Reason::NothingFound),
            NodeKind::Sequence { cursor } => self.advance(id, cursor),
            NodeKind::Random { ref weights } => {
                let (view, mut dice) = (self.view(), self.agent.dice);
                let drawn = lottery(weights.iter().map(|weight| view.weight(*weight)), &mut dice);
                self.agent.dice = dice;
                match drawn.and_then(|at| brain.children(id).nth(at)) {
                    Some(child) => self.select(child),
                    None => self.reject(id, Reason::ZeroWeight),
                }
            }
            NodeKind::Table => self.draw_row(id, None),
            NodeKind::Chance { percent, occasion, latch } => {
                self.wins(id, percent, occasion, latch).then(|| self.select(id.next()))?
            }
            NodeKind::Cooldown { until, .. } => match self.agent.brain.get::<Tick>(until) {
                until if self.now() < until => self.reject(id, Reason::CoolingDown { until }),
                _ => self.select(id.next()),
            },
        }
    }

    #[inline]
    pub(super) fn reject(&mut self, node: NodeId, reason: Reason) -> Option<NodeId> {
        if let Some(trace) = &mut self.agent.tracer.0 {
            trace.reject(Rejection { node, tick: self.scene.now, reason });
        }
        None
    }

    /// Rejects a node because nothing beneath it can start.
    #[inline]
    pub(super) fn reject_parent(&mut self, node: NodeId) {
        if let Some(trace) = self.agent.tracer.get() {
            let why = trace.hindrance(node.next()..self.mind.brain.nodes[node].end, self.now());
            self.reject(node, Reason::NotReady { why: Some(why) });
        }
    }

    /// Rejects a node whose condition is false, which ends the occasion of each `chance` beneath it.
    #[inline(always)]
    pub(super) fn refuse(&mut self, node: NodeId, reason: Reason) -> Option<NodeId> {
        self.end_occasions(node);
        self.reject(node, reason)
    }

    /// Lets each `chance` beneath a node roll anew, if it rolls once per choice.
    #[inline(always)]
    pub(super) fn end_occasions(&mut self, node: NodeId) {
        let program = self.mind.program;
        for at in program.links[node].latches.clone() {
            budget::spend(1);
            self.agent.brain.set(program.latches[usize::from(at)], 0_u32);
        }
    }

    /// Whether a step is a `while` that is done before it has begun.
    pub(super) fn is_skipped(&mut self, step: NodeId) -> bool {
        let NodeKind::While { when } = self.mind.brain.nodes[step].kind else { return false };
        !self.admits(step, when) && !budget::is_spent()
    }

    #[inline(always)]
    fn admits(&mut self, node: NodeId, when: ExprId) -> bool {
        self.view().holds(when)
            || (!budget::is_spent() && self.refuse(node, Reason::ConditionFalse).is_some())
    }

    /// The first case of a switch that holds.
    pub(super) fn case(&mut self, switch: NodeId) -> Option<NodeId> {
        let brain = self.mind.brain;
        brain.children(switch).find(|case| {
            matches!(brain.nodes[*case].kind, NodeKind::If { when, .. } if self.admits(*case, when))
        })
    }

    pub(super) fn find(&self, search: Search) -> Option<Object> {
        budget::spend(16);
        self.mind.program.leaves[search.finder].find(&self.view().about(search.finder))
    }

    pub(super) fn search(&mut self, search: Search) -> bool {
        let found = self.find(search);
        self.agent.brain.set(search.into, Kept(found));
        found.is_some()
    }

    fn advance(&mut self, sequence: NodeId, cursor: Slot) -> Option<NodeId> {
        let from: u32 = self.agent.brain.get(cursor);
        budget::spend((from as usize).min(MAX_NODES) / 4);
        for (after, child) in (1_u32..).zip(self.mind.brain.children(sequence)).skip(from as usize)
        {
            self.agent.brain.set(cursor, after);
            if let Some(found) = self.select(child) {
                return Some(found);
            }
        }
        self.agent.brain.set(cursor, 0_u32);
        self.reject(sequence, Reason::SequenceEnded)
    }

    fn wins(&mut self, node: NodeId, percent: ExprId, occasion: Occasion, latch: Slot) -> bool {
        let occasion = match occasion {
            Occasion::Attack => self.agent.senses.attacks().into(),
            Occasion::Choice => self.agent.brain.choices.into(),
            Occasion::Every(ticks) => self.now().0 / u32::from(ticks.max(1)),
        };
        let (rolled, kept) = ((occasion << 2) | ROLLED, self.agent.brain.get::<u32>(latch));
        if kept & !WON == rolled {
            return kept & WON != 0 || self.reject(node, Reason::OccasionSpent).is_some();
        }
        let percent = self.roll(Amount(Some(percent)));
        let won = Number(self.agent.dice.below(100_000) as i32) < percent;
        self.agent.brain.set(latch, rolled | u32::from(won));
        won || self.reject(node, Reason::LostRoll { percent }).is_some()
    }

    /// Draws among the best rows that can run, of those that outrank `running`.
    pub(super) fn draw_row(&mut self, table: NodeId, running: Option<NodeId>) -> Option<NodeId> {
        let brain = self.mind.brain;
        let row = |id: NodeId| match brain.nodes[id].kind {
            NodeKind::Row(row) => Some((id, row)),
            _ => None,
        };
        let bar = running.and_then(row).map(|(_, row)| row.priority);
        let rows = brain.children(table).filter_map(row);
        let mut rows =
            rows.take_while(|(_, row)| bar.is_none_or(|bar| row.priority < bar)).peekable();
        let mut tied = ArrayVec::<(NodeId, u32), MAX_ROWS>::new();
        while let Some((id, row)) = rows.next() {
            tied.extend(self.frequency(id, row).map(|frequency| (id, frequency)));
            if rows.peek().is_some_and(|(_, next)| next.priority == row.priority) {
                continue;
            }
            // A row whose behaviour cannot start drops out, and the rest are drawn again.
            while let Some(at) =
                lottery(tied.iter().map(|(_, weight)| u64::from(*weight)), &mut self.agent.dice)
            {
                if budget::is_spent() {
                    return None;
                }
                budget::spend(tied.len() / 4);
                let (winner, _) = tied.remove(at);
                let Some(found) = self.select(winner) else {
                    self.reject_parent(winner);
                    continue;
                };
                if self.agent.tracer.0.is_some() {
                    let ties = tied.iter().map(|(id, _)| (*id, Reason::LostDraw));
                    let lower = rows.map(|(id, _)| (id, Reason::Outranked { by: winner }));
                    ties.chain(lower).for_each(|(id, reason)| _ = self.reject(id, reason));
                }
                return Some(found);
            }
        }
        None
    }

    /// A row's frequency, if it may run.
    fn frequency(&mut self, id: NodeId, row: Row) -> Option<u32> {
        let until = row.until.map_or(Tick(0), |slot| self.agent.brain.get(slot));
        if self.now() < until {
            self.reject(id, Reason::Recast { until })?;
        }
        if !row.when.is_none_or(|when| self.admits(id, when)) {
            return None;
        }
        let frequency = self.view().weight(row.frequency) as u32;
        if frequency == 0 {
            self.reject(id, Reason::ZeroWeight)?;
        }
        Some(frequency)
    }
}
