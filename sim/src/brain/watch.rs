//! What can interrupt a running action: triggers, transitions, higher rows and reactive siblings.

use super::bind::Watch;
use super::state::{Place, threshold};
use super::{Actor, Effect, Ending, Happening, NodeId, NodeKind, Reason, Slot, Transition};
use crate::budget;
use crate::tick::Tick;

/// What a parent runs in place of the child that it interrupts.
enum Instead {
    Enter(NodeId),
    Search(NodeId),
}

impl Actor<'_> {
    /// Checks the active nodes from the root down, and says whether one was interrupted.
    pub(super) fn watch(&mut self, innermost: Option<u16>) -> bool {
        let Some(at) = innermost else { return false };
        let Watch { node, by_parent, outer } = self.mind.program.watches[usize::from(at)];
        if outer.is_some() && self.watch(outer) {
            return true;
        }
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
        if interval > 1 {
            if self.now() < self.agent.brain.get::<Tick>(due) {
                return None;
            }
            self.agent.brain.set(due, self.scene.now + interval.into());
        }
        for child in self.mind.brain.siblings(parent.next(), active) {
            if let Some(found) = self.select(child) {
                return Some(Instead::Enter(found));
            }
        }
        None
    }

    #[inline(never)]
    fn interrupt(&mut self, parent: NodeId, instead: Instead) {
        self.note(parent, Happening::Interrupted);
        self.intent.cancel = true;
        self.unwind(parent, Ending::Interrupted);
        match instead {
            Instead::Enter(found) => self.enter(parent, found),
            Instead::Search(child) => self.agent.brain.place = Place::Next(child),
        }
    }

    /// Ends a `while` whose condition is false, or a delegation whose object has gone.
    #[inline(always)]
    fn lapse(&mut self, node: NodeId) -> bool {
        let view = self.view();
        let stands = match &self.mind.brain.nodes[node].kind {
            NodeKind::If { when, .. } => view.holds(*when) || budget::is_spent(),
            NodeKind::Delegate { passed, .. } => {
                passed.iter().all(|subject| view.resolve(*subject).is_some())
            }
            _ => true,
        };
        if !stands {
            self.note(node, Happening::Interrupted);
            self.intent.cancel = true;
            self.unwind(self.parent(node), Ending::Interrupted);
            self.pass_up(node, Ending::Failed);
        }
        !stands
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
                // With no case left, searching the old one finds it false and ends the switch.
                case => Some(Instead::Search(case.unwrap_or(active))),
            },
            NodeKind::Machine { .. } => {
                let taken = self.transitions(active).find(|transition| self.is_open(transition))?;
                Some(self.take(taken))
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

    fn take(&mut self, transition: Transition) -> Instead {
        if let Some(slot) = transition.once {
            self.agent.brain.set(slot, true);
        }
        Instead::Enter(transition.to)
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
        let (machine, instead) = (self.parent(node), self.take(taken));
        self.unwind(machine, Ending::Died);
        if let Instead::Enter(state) = instead {
            self.enter(machine, state);
        }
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
