//! What can interrupt a running action: triggers, transitions, higher rows, better options and the like.

use super::bind::Watch;
use super::state::{Place, threshold};
use super::view::Kept;
use super::{
    Actor, Cause, Effect, Ending, ExprId, Happening, NodeId, NodeKind, Object, Reason, Search,
    Slot, Subject, Transition,
};
use crate::budget;
use crate::tick::Tick;

/// What a parent runs in place of the child that it interrupts.
#[derive(Clone, Copy)]
pub(super) enum Instead {
    Enter(NodeId),
    Search(NodeId),
    Take(Transition),
    /// The same child, with this object in this slot.
    Pick(Slot, Object),
    /// The same child, which will give nothing and so end its parent.
    Retry(NodeId),
    /// The parent fails at once.
    Nothing,
}

impl Actor<'_> {
    /// Checks the active nodes from the root down, and says whether one was interrupted.
    pub(super) fn watch(&mut self, innermost: Option<u16>) -> bool {
        let Some(at) = innermost else { return false };
        self.watch(self.mind.program.watches[usize::from(at)].outer) || self.keep_watch(at)
    }

    /// Checks one active node, and says whether it was interrupted.
    pub(super) fn keep_watch(&mut self, at: u16) -> bool {
        let Watch { node, by_parent, .. } = self.mind.program.watches[usize::from(at)];
        if by_parent {
            let parent = self.parent(node);
            let instead = match self.mind.brain.nodes[parent].kind {
                NodeKind::Reactive { interval, due } => self.react(parent, node, interval, due),
                _ => self.challenge(parent, node),
            };
            instead.map(|instead| self.interrupt(parent, instead)).is_some()
        } else {
            self.lapse(node)
        }
    }

    /// The first of a reactive node's higher children that has something to do, when it is time to look.
    #[inline(always)]
    fn react(
        &mut self,
        parent: NodeId,
        active: NodeId,
        interval: u16,
        due: Slot,
    ) -> Option<Instead> {
        if !self.is_due(interval, due) {
            return None;
        }
        for child in self.mind.brain.siblings(parent.next(), active) {
            if let Some(found) = self.select(child) {
                return Some(Instead::Enter(found));
            }
        }
        None
    }

    /// Whether it is time for a node to look again. If so, its next look is set.
    #[inline(always)]
    pub(super) fn is_due(&mut self, interval: u16, due: Slot) -> bool {
        if interval > 1 {
            if self.now() < self.agent.brain.get::<Tick>(due) {
                return false;
            }
            self.agent.brain.set(due, self.scene.now + interval.into());
        }
        true
    }

    #[inline(never)]
    pub(super) fn interrupt(&mut self, parent: NodeId, instead: Instead) {
        let cause = match instead {
            Instead::Enter(mut node) | Instead::Search(mut node) => {
                while self.parent(node) > parent {
                    node = self.parent(node);
                }
                Cause::Branch(node)
            }
            Instead::Take(Transition { to, when, .. }) => Cause::Transition { to, when },
            Instead::Pick(..) => Cause::FoundAnother,
            Instead::Retry(_) | Instead::Nothing => Cause::NothingLeft,
        };
        let top = if matches!(instead, Instead::Nothing) { self.parent(parent) } else { parent };
        self.cut_in(parent, cause, top);
        match instead {
            Instead::Enter(found) => self.enter(parent, found),
            Instead::Take(transition) => self.take(parent, transition),
            Instead::Search(child) | Instead::Retry(child) => {
                self.agent.brain.place = Place::Next(child);
            }
            Instead::Pick(into, object) => {
                self.agent.brain.set(into, Kept(Some(object)));
                self.agent.brain.place = Place::Next(parent.next());
            }
            Instead::Nothing => self.pass_up(parent, Ending::Failed),
        }
    }

    /// Has `node` cut short all that is active beneath `top`.
    fn cut_in(&mut self, node: NodeId, cause: Cause, top: NodeId) {
        self.note(node, Happening::Interrupted(cause));
        self.intent.cancel = true;
        self.unwind(top, Ending::Interrupted);
    }

    /// Ends a `while` whose condition is false, a delegation whose object has gone, or a `parallel`
    /// whose second child has ended.
    #[inline(always)]
    fn lapse(&mut self, node: NodeId) -> bool {
        let view = self.view();
        let is_gone = |subject: &Subject| view.resolve(*subject).is_none();
        let (cause, ending) = match &self.mind.brain.nodes[node].kind {
            NodeKind::If { when, .. } | NodeKind::While { when } => {
                let fails = !view.holds(*when) && !budget::is_spent();
                return fails.then(|| self.end_while(node)).is_some();
            }
            NodeKind::Delegate { passed, .. } if passed.iter().any(is_gone) => {
                (Cause::NoSubject, Ending::Failed)
            }
            NodeKind::Parallel { .. } => match self.second_ending() {
                Some(ending) => (Cause::SecondEnded, ending),
                None => return false,
            },
            _ => return false,
        };
        self.cut_in(node, cause, self.parent(node));
        self.pass_up(node, ending);
        true
    }

    /// Ends an active node whose condition is false.
    pub(super) fn end_while(&mut self, node: NodeId) {
        let is_done = matches!(self.mind.brain.nodes[node].kind, NodeKind::While { .. });
        self.reject(node, Reason::ConditionFalse);
        self.cut_in(node, Cause::ConditionFalse, self.parent(node));
        self.pass_up(node, if is_done { Ending::Done } else { Ending::Failed });
    }

    /// Another object for a `pick` that is running. An item that has been claimed is kept, since the
    /// finder no longer sees it as free.
    fn pick_again(&mut self, search: Search, when: Option<ExprId>) -> Option<Instead> {
        let Kept(old) = self.agent.brain.get(search.into);
        if self.agent.brain.claimed().is_some_and(|item| old == Some(Object::Item(item))) {
            return None;
        }
        let new = self.find(search).filter(|new| Some(*new) != old)?;
        // The old object goes back, because what is running must still exit with it.
        self.agent.brain.set(search.into, Kept(Some(new)));
        let suits = when.is_none_or(|when| self.view().holds(when));
        self.agent.brain.set(search.into, Kept(old));
        (suits && !budget::is_spent()).then_some(Instead::Pick(search.into, new))
    }

    #[inline(never)]
    fn challenge(&mut self, parent: NodeId, active: NodeId) -> Option<Instead> {
        let brain = self.mind.brain;
        match brain.nodes[parent].kind {
            NodeKind::Table => self.draw_row(parent, Some(active)).map(Instead::Enter),
            NodeKind::Trigger { search, when } => {
                let other = brain.nodes[active].end;
                if !search.is_none_or(|search| self.search(search)) {
                    self.reject(other, Reason::NothingFound)?;
                }
                if !when.is_none_or(|when| self.view().holds(when)) {
                    self.reject(other, Reason::ConditionFalse)?;
                }
                Some(Instead::Search(other))
            }
            NodeKind::Switch => match self.case(parent) {
                Some(case) if case == active => None,
                None if budget::is_spent() => None,
                Some(case) => Some(Instead::Search(case)),
                None => Some(Instead::Retry(active)),
            },
            NodeKind::Utility(utility) if self.is_due(utility.interval, utility.due) => {
                self.weigh(parent, utility, Some(active))
            }
            NodeKind::Repick { search, when, interval, due } if self.is_due(interval, due) => {
                self.pick_again(search, when)
            }
            NodeKind::Machine { .. } => {
                self.transitions(active).find(|it| self.is_open(it)).map(Instead::Take)
            }
            NodeKind::Phases => {
                let number = self.agent.brain.phase.checked_add(1)?;
                let (next, body) = (brain.phases.get(usize::from(number))?, &self.agent.body);
                let hurt = |percent| body.health <= threshold(body.max_health, percent);
                let begins = next.health.is_some_and(hurt)
                    || next.when.is_some_and(|when| self.view().holds(when));
                let state = brain.children(parent).nth(number.into()).filter(|_| begins)?;
                self.agent.brain.phase = number;
                self.emit(Effect::Phase(number));
                Some(Instead::Enter(state))
            }
            _ => None,
        }
    }

    fn is_open(&self, transition: &Transition) -> bool {
        transition.once.is_none_or(|slot| !self.agent.brain.get::<bool>(slot))
            && self.view().holds(transition.when)
    }

    fn take(&mut self, machine: NodeId, transition: Transition) {
        if let Some(slot) = transition.once {
            self.agent.brain.set(slot, true);
        }
        self.enter(machine, transition.to);
    }

    /// Takes the outermost transition that death itself has opened, and says whether there was one.
    pub(super) fn watch_death(&mut self, innermost: Option<u16>) -> bool {
        let Some(at) = innermost else { return false };
        let Watch { node, by_parent, outer } = self.mind.program.watches[usize::from(at)];
        if self.watch_death(outer) {
            return true;
        }
        let health = self.agent.body.health;
        let taken = self.transitions(node).find(|transition| {
            self.agent.body.health = 1;
            let was_open = self.is_open(transition);
            self.agent.body.health = health;
            by_parent && !was_open && self.is_open(transition)
        });
        let Some(taken) = taken else { return false };
        self.unwind(self.parent(node), Ending::Died);
        self.take(self.parent(node), taken);
        true
    }
}

impl<'a> Actor<'a> {
    /// The ways out of a machine's state, those from any state first.
    fn transitions(&self, id: NodeId) -> impl Iterator<Item = Transition> + use<'a> {
        let nodes = &self.mind.brain.nodes;
        let (any, own): (&[Transition], &[Transition]) =
            match (&nodes[self.parent(id)].kind, &nodes[id].kind) {
                (NodeKind::Machine { any }, NodeKind::State(state)) => (any, &state.transitions),
                _ => (&[], &[]),
            };
        any.iter().filter(move |transition| transition.to != id).chain(own).copied()
    }
}
