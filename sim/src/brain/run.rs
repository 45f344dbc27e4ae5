//! One tick of a brain: interrupt, unwind, select, enter, act.

use super::bind::Deed;
use super::parallel::Side;
use super::select::WON;
use super::state::{MAX_OUTBOX, Place};
use super::view::Kept;
use super::{
    Actor, Amount, CallId, Cause, Decision, Effect, Ending, ExprId, Handling, Happening, Mind,
    NodeId, NodeKind, Number, Object, Reason, Row, Slot, Status, Subject, Takeover, Utility, View,
};
use crate::agent::{Agent, Focus};
use crate::budget::{self, BRAIN_STEPS, Limit};
use crate::controller::Intent;
use crate::math::{Angle, Len, Vec3, narrow};
use crate::scene::Scene;
use crate::tick::{TICKS_PER_SECOND, Tick};

/// Why a running action is being cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shock {
    Stagger,
    Death,
}

/// One tick of a living enemy's brain, after its senses and before its body moves.
///
/// Once a brain has used its steps, every value is missing, no node can start, nothing interrupts and
/// no hook runs. Each of those takes no work, so the tick soon ends.
#[inline]
pub fn think(agent: &mut Agent, scene: &Scene, effects: &mut Vec<Effect>) -> Intent {
    let mut intent = Intent::default();
    decide(agent, scene, effects, &mut intent);
    intent
}

/// Thinks into an `intent` that is the default, which saves copying it.
pub(crate) fn decide(
    agent: &mut Agent,
    scene: &Scene,
    effects: &mut Vec<Effect>,
    intent: &mut Intent,
) {
    // In a crowd the agent is seldom in the cache. Its parts are fetched together here, since the
    // tick would otherwise wait for one after another.
    let Agent { id, body, senses, brain, .. } = &*agent;
    let flags = u32::from(senses.returning) ^ u32::from(brain.choices);
    std::hint::black_box(id.0 ^ body.health as u32 ^ flags);
    let _allowance = budget::allow(BRAIN_STEPS, Limit::Brain);
    let mut actor = Actor::new(agent, scene, intent);
    if actor.mind.program.reads_room {
        actor.read_room();
    }
    actor.agent.retarget(scene);
    // Interruptions and choices wait for a cancel window.
    if actor.view().is_free() && actor.agent.brain.outbox.len() < MAX_OUTBOX / 2 {
        actor.check();
        if actor.agent.senses.returning {
            actor.go_home();
        } else if !actor.agent.brain.is_acting() {
            actor.choose();
        }
    }
    actor.agent.retarget(scene);
    actor.act();
    actor.deliver(effects);
    if actor.mind.program.handles {
        actor.handle();
    }
}

/// Ends the running action at once, whatever the motion's windows. The body already plays its
/// stagger or death motion.
pub(crate) fn shock(agent: &mut Agent, scene: &Scene, shock: Shock, effects: &mut Vec<Effect>) {
    let _allowance = budget::allow(BRAIN_STEPS, Limit::Brain);
    let mut unused = Intent::default();
    let mut actor = Actor::new(agent, scene, &mut unused);
    match shock {
        Shock::Stagger => actor.stop(Ending::Staggered),
        Shock::Death => {
            // An enemy that dies before its first tick has yet to enter its machine.
            actor.enter_states();
            if actor.watch_death(actor.mind.program.links[actor.innermost()].watch) {
                actor.choose();
                actor.act();
            }
            actor.unwind(NodeId::ROOT, Ending::Died);
        }
    }
    actor.deliver(effects);
}

/// Where the player is that the running action is about.
pub(crate) fn subject_position(agent: &Agent, scene: &Scene) -> Option<Vec3> {
    let mind = Mind::of(scene.stage, agent.data(scene.stage.content()).brain);
    let NodeKind::Action { call, .. } = mind.brain.nodes[agent.brain.action()?].kind else {
        return None;
    };
    let subject = View { agent, scene, mind, subject: Subject::Target }.about(call).subject()?;
    matches!(subject.object, Object::Player(_) | Object::Foe(_)).then_some(subject.position)
}

impl<'a> Actor<'a> {
    #[inline(always)]
    fn new(agent: &'a mut Agent, scene: &'a Scene<'a>, intent: &'a mut Intent) -> Actor<'a> {
        let kind = agent.data(scene.stage.content());
        let mind = Mind::of(scene.stage, kind.brain);
        Actor {
            agent,
            scene,
            mind,
            subject: Subject::Target,
            intent,
            side: Side::First,
            searches: scene.may_search.into(),
        }
    }

    pub(super) fn parent(&self, node: NodeId) -> NodeId {
        self.mind.program.links[node].parent
    }

    #[inline(always)]
    pub(super) fn innermost(&self) -> NodeId {
        self.agent.brain.place.innermost(self.mind)
    }

    /// The nearest of `node` and its ancestors that is wanted, or else the root.
    fn ancestor(&self, mut node: NodeId, wanted: impl Fn(&NodeKind) -> bool) -> NodeId {
        while node != NodeId::ROOT && !wanted(&self.mind.brain.nodes[node].kind) {
            node = self.parent(node);
        }
        node
    }

    #[inline]
    pub(super) fn note(&mut self, node: NodeId, what: Happening) {
        if let Some(trace) = &mut self.agent.tracer.0 {
            trace.decide(Decision { tick: self.scene.now, node, what });
        }
    }

    /// Ends whatever runs beneath the innermost delegation or state, on either strand.
    fn stop(&mut self, ending: Ending) {
        let holds =
            |kind: &NodeKind| kind.is_holder() && !matches!(kind, NodeKind::Parallel { .. });
        let stop = |it: &mut Self| it.unwind(it.ancestor(it.innermost(), holds), ending);
        stop(self);
        self.on_second(false, stop);
    }

    /// Walks the enemy home, since the targeting policy's leash overrides every brain. With no way
    /// back, where it stands becomes its home.
    #[cold]
    fn go_home(&mut self) {
        if self.agent.brain.is_acting() {
            self.note(NodeId::ROOT, Happening::Interrupted(Cause::Leash));
        }
        self.stop(Ending::Interrupted);
        self.intent.cancel = true;
        let status = self.walk_to(self.agent.home.position, Len::metres(1), Number::whole(100));
        self.agent.senses.returning = status == Status::Running;
        if status == Status::Failed {
            self.agent.home = self.scene.stage.level().beneath(self.agent.body.spot);
        }
    }

    #[inline(never)]
    fn read_room(&mut self) {
        let Some(world) = self.scene.world else { return };
        for variable in &self.mind.brain.variables {
            if let Some(value) = variable.room.and_then(|id| world.variables.get(usize::from(id.0)))
            {
                self.agent.brain.set(variable.slot, *value);
            }
        }
    }

    #[inline(always)]
    fn deliver(&mut self, effects: &mut Vec<Effect>) {
        if !self.agent.brain.outbox.is_empty() && !self.scene.is_catching_up() {
            effects.append(&mut self.agent.brain.outbox);
        }
    }

    /// Searches until an action runs or there is none. Each turn of the loop goes deeper, or on to
    /// a later node, or back to a holder that then goes deeper or stops, so it ends.
    pub(super) fn choose(&mut self) {
        let brain = self.mind.brain;
        let mut deepest = None;
        loop {
            match self.agent.brain.place {
                Place::Running(_) => return,
                Place::Next(node) => self.go_on_to(node),
                Place::Holding(_) if self.side != Side::First && self.second_ending().is_some() => {
                    return;
                }
                // An `exit` has returned here, and that was this tick's action.
                Place::Holding(holder) if deepest >= Some(holder) => return,
                Place::Holding(holder) => {
                    deepest = Some(holder);
                    self.agent.brain.choices = self.agent.brain.choices.wrapping_add(1);
                    let Some(child) = brain.children(holder).next() else {
                        return self.pass_to(holder, Ending::Done);
                    };
                    match self.select(child).or_else(|| self.select(child)) {
                        Some(found) => self.enter(holder, found),
                        None => return self.pass_to(holder, Ending::Failed),
                    }
                    if matches!(self.agent.brain.place, Place::Next(_)) {
                        return;
                    }
                }
            }
        }
    }

    /// Enters what `node` gives, whose parent is active, or else tells that parent.
    fn go_on_to(&mut self, node: NodeId) {
        let parent = self.parent(node);
        let kind = &self.mind.brain.nodes[parent].kind;
        if matches!(kind, NodeKind::Steps) && self.is_skipped(node) {
            return self.pass_up(node, Ending::Done);
        }
        match self.select(node) {
            Some(found) => self.enter(parent, found),
            // A row has run its course even if it has no follow-up to give.
            None if matches!(kind, NodeKind::Row(_)) => self.pass_up(node, Ending::Done),
            None => {
                if matches!(kind, NodeKind::Steps) && self.reason(node).is_none() {
                    self.reject_parent(node);
                }
                self.pass_up(node, Ending::Failed);
            }
        }
    }

    /// Why a node has given nothing in this tick, if the enemy is being traced.
    fn reason(&self, node: NodeId) -> Option<Reason> {
        self.agent.tracer.get()?.reason(node, self.now())
    }

    /// Enters the phase and the machine at the top of the brain, if it has not yet.
    fn enter_states(&mut self) {
        while let Place::Holding(holder) = self.agent.brain.place
            && let Some(child) = self.mind.brain.children(holder).next()
            && matches!(
                self.mind.brain.nodes[child].kind,
                NodeKind::Machine { .. } | NodeKind::Phases
            )
            && let Some(state) = self.select(child)
        {
            self.enter(holder, state);
        }
    }

    /// Enters each node beneath `top` down to `id`, which a search has given.
    pub(super) fn enter(&mut self, top: NodeId, id: NodeId) {
        let (brain, parallel) = (self.mind.brain, self.mind.program.links[id].parallel);
        match parallel.filter(|parallel| top < *parallel && brain.meanwhile(*parallel) < id) {
            None => self.enter_path(top, id),
            Some(parallel) => {
                self.enter_path(top, parallel);
                self.on_second(false, |actor| actor.enter_path(brain.meanwhile(parallel), id));
            }
        }
    }

    /// Enters the nodes beneath `top` down to `id`, which are all on the running strand.
    fn enter_path(&mut self, top: NodeId, id: NodeId) {
        if id <= top {
            return;
        }
        self.enter_path(top, self.parent(id));
        let now = self.now();
        match self.mind.brain.nodes[id].kind {
            NodeKind::Action { call, limit } => {
                self.note(id, Happening::Entered);
                self.subject = self.mind.brain.calls[call].subject;
                let deadline = limit.map_or(Tick(0), |limit| self.after(limit.time));
                let state = &mut self.agent.brain;
                (state.place, state.deadline) = (Place::Running(id), deadline);
                state.choices = state.choices.wrapping_add(1);
                self.mind.program.leaves[call].enter(self);
            }
            NodeKind::Exit => {
                self.note(id, Happening::Entered);
                self.agent.brain.place = Place::Next(id);
                let delegate = self.ancestor(id, |kind| matches!(kind, NodeKind::Delegate { .. }));
                self.unwind(self.parent(delegate), Ending::Done);
                self.pass_up(delegate, Ending::Done);
            }
            NodeKind::Delegate { takeover, .. } => {
                self.note(id, Happening::Entered);
                self.agent.brain.place = Place::Holding(id);
                takeover.into_iter().for_each(|takeover| self.take_over(takeover));
            }
            NodeKind::State(ref state) => {
                self.note(id, Happening::Entered);
                self.agent.brain.place = Place::Holding(id);
                state.since.into_iter().for_each(|slot| self.agent.brain.set(slot, now));
                state.ending.into_iter().for_each(|slot| self.agent.brain.set(slot, 0_u32));
                self.run_hooks(&state.enter);
            }
            NodeKind::Parallel { .. } => {
                self.agent.brain.place = Place::Holding(id);
                self.start_second(id);
            }
            NodeKind::Reactive { interval: interval @ 2.., due }
            | NodeKind::Repick { interval: interval @ 2.., due, .. }
            | NodeKind::Utility(Utility { interval: interval @ 2.., due, .. }) => {
                self.agent.brain.set(due, now + interval.into());
            }
            NodeKind::Chance { latch, .. } => {
                self.agent.brain.set(latch, self.agent.brain.get::<u32>(latch) & !WON);
            }
            NodeKind::Cooldown { time, from_start: true, until } => self.block(until, time),
            _ => {}
        }
    }

    fn take_over(&mut self, Takeover { player, handoff, earlier }: Takeover) {
        let before = self.agent.wish.unwrap_or(self.agent.focus);
        let flags = u32::from(before.by_brain) | (u32::from(before.handoff) << 1);
        self.agent.brain.set(earlier, (Kept(before.target.map(Object::from)), flags));
        let target = self.view().resolve(player).and_then(|player| player.object.body_id());
        self.agent.wish_for(Focus { target, by_brain: true, handoff });
        self.agent.retarget(self.scene);
    }

    fn after(&mut self, time: ExprId) -> Tick {
        self.now() + self.roll(Amount(Some(time))).ticks()
    }

    fn block(&mut self, until: Slot, time: ExprId) {
        let end = self.after(time);
        self.agent.brain.set(until, end);
    }

    fn run_hooks(&mut self, calls: &[CallId]) {
        for call in calls.iter().take_while(|_| !budget::is_spent()) {
            budget::spend(8);
            let leaf = &self.mind.program.leaves[*call];
            self.subject = self.mind.brain.calls[*call].subject;
            if leaf.ready(&self.view()) {
                leaf.enter(self);
                leaf.tick(self);
                self.exit(*call);
            }
        }
    }

    #[inline(always)]
    pub(super) fn act(&mut self) {
        let ended = self.tick_action();
        // The second strand moves even in the tick in which the first ends, or the body would stutter.
        if self.agent.brain.second.is_some() && self.side == Side::First {
            self.run_second();
        }
        if let Some((id, ending)) = ended {
            self.leave(id, ending);
            self.pass_up(id, ending);
        }
    }

    /// Runs the action for a tick, and gives it with its ending if it has come to one.
    #[inline(always)]
    fn tick_action(&mut self) -> Option<(NodeId, Ending)> {
        let id = self.agent.brain.action()?;
        let Deed { ref leaf, subject, limit } = *self.mind.program.links[id].deed.as_ref()?;
        self.subject = subject;
        let ending = match (leaf.tick(self), limit) {
            (Status::Done, _) => Ending::Done,
            (Status::Failed, _) => Ending::Failed,
            (Status::Running, Some(limit))
                if self.now() + 1 >= self.agent.brain.deadline
                    && self.intent.begin.is_none()
                    && self.may_break_off() =>
            {
                self.intent.cancel = true;
                if limit.fails { Ending::Failed } else { Ending::Done }
            }
            (Status::Running, _) => return None,
        };
        Some((id, ending))
    }

    /// Exits an action. Nothing else calls an action's `exit`, which is why that runs exactly once.
    fn exit(&mut self, call: CallId) {
        self.subject = self.mind.brain.calls[call].subject;
        self.mind.program.leaves[call].exit(self);
        self.let_go(Effect::Dropped);
    }

    /// Leaves every active node beneath `top`, innermost first. If `top` is no holder, the caller
    /// must then give the brain a place.
    pub(super) fn unwind(&mut self, top: NodeId, ending: Ending) {
        let mut node = self.innermost();
        while node > top {
            self.leave(node, ending);
            node = self.parent(node);
        }
        self.agent.brain.place = Place::Holding(top);
    }

    fn leave(&mut self, id: NodeId, ending: Ending) {
        let (nodes, parent) = (&self.mind.brain.nodes, self.parent(id));
        match nodes[id].kind {
            NodeKind::Action { call, .. } => {
                self.note(id, Happening::Exited(ending));
                self.exit(call);
                (self.agent.brain.last, self.agent.brain.deadline) = (Some(id), Tick(0));
            }
            NodeKind::Delegate { takeover, .. } => {
                self.note(id, Happening::Exited(ending));
                if let Some(Takeover { earlier, .. }) = takeover {
                    let (Kept(target), flags): (Kept, u32) = self.agent.brain.get(earlier);
                    let (by_brain, handoff) = (flags & 1 != 0, flags & 2 != 0);
                    let target = target.and_then(Object::body_id);
                    self.agent.wish_for(Focus { target, by_brain, handoff });
                }
            }
            NodeKind::State(ref state) => {
                self.note(id, Happening::Exited(ending));
                self.run_hooks(&state.exit);
            }
            NodeKind::Cooldown { time, from_start: false, until } => self.block(until, time),
            NodeKind::Candidate(ref option) => self.leave_option(id, option, ending),
            NodeKind::Parallel { .. } => self.end_second(id, ending),
            _ => {}
        }
        if let NodeKind::Row(Row { recast: Some(time), until: Some(until), .. }) =
            nodes[parent].kind
            && id == parent.next()
        {
            self.block(until, time);
        }
    }

    /// Gives the ending of `child`, which is no longer active, to its parent, and so on up until a
    /// node has something more to do.
    pub(super) fn pass_up(&mut self, mut child: NodeId, ending: Ending) {
        let nodes = &self.mind.brain.nodes;
        loop {
            let (parent, next) = (self.parent(child), nodes[child].end);
            let goes_on = match nodes[parent].kind {
                ref kind if kind.is_holder() => return self.pass_to(parent, ending),
                NodeKind::Steps if ending == Ending::Failed => {
                    let why = self.reason(child);
                    if why.is_some() || next < nodes[parent].end {
                        self.note(parent, Happening::GaveUp { step: child, why });
                    }
                    false
                }
                NodeKind::Steps | NodeKind::Row(_) => ending == Ending::Done,
                NodeKind::Reactive { .. } => ending == Ending::Failed,
                _ => false,
            };
            if goes_on && next < nodes[parent].end {
                self.agent.brain.place = Place::Next(next);
                return;
            }
            self.leave(parent, ending);
            child = parent;
        }
    }

    /// Tells a holder how its child ended. It asks again, unless it is a machine's final state or
    /// holds the child with which a `parallel` ends.
    fn pass_to(&mut self, holder: NodeId, ending: Ending) {
        self.agent.brain.place = Place::Holding(holder);
        let nodes = &self.mind.brain.nodes;
        if matches!(nodes[holder].kind, NodeKind::Meanwhile)
            && nodes[self.parent(holder)].kind.is_holder()
            && let Some(second) = &mut self.agent.brain.second
        {
            second.is_done = Some(ending == Ending::Done);
        }
        let NodeKind::State(state) = &nodes[holder].kind else { return };
        if let Some(slot) = state.ending {
            self.agent.brain.set(slot, Number::whole(if ending == Ending::Done { 1 } else { 2 }));
        }
        if state.last {
            self.leave(holder, ending);
            self.pass_up(holder, ending);
        }
    }

    /// Bends the intent to what a vehicle can do.
    #[inline(never)]
    fn handle(&mut self) {
        let (Handling { ease, aim_ease, drives }, body) =
            (self.mind.brain.handling, &self.agent.body);
        let eased = |from: Angle, to: Angle, rate: Option<Number>| {
            let Some(rate) = rate else { return to };
            let (whole, per_tick) = (i64::from(from.to(to)), 1000 * i64::from(TICKS_PER_SECOND));
            let part = whole * i64::from(rate.0).clamp(0, per_tick) / per_tick;
            from.turned(narrow(if part == 0 { whole.signum() } else { part }))
        };
        let intent = &mut *self.intent;
        intent.face = intent.face.map(|face| eased(body.facing, face, ease));
        intent.aim = body.aim.map(|aim| eased(aim, intent.aim.unwrap_or(body.facing), aim_ease));
        if drives {
            intent.travel = Vec3::along(intent.face.unwrap_or(body.facing), intent.travel.length());
        }
    }
}
