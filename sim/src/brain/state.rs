//! What one enemy's brain remembers.

use arrayvec::ArrayVec;
use serde::{Deserialize, Deserializer, Serialize};
use smallvec::{SmallVec, smallvec};

use super::plain::{MAX_SCRATCH, Plain};
use super::{Brain, BrainId, Effect, MAX_SHOWN, Mind, NodeId, NodeKind, Slot};
use crate::budget::{self, Limit};
use crate::codec::encoded_as;
use crate::level::ItemId;
use crate::math::percent_of;
use crate::pack::Stage;
use crate::tick::Tick;

/// The most effects that wait for a grant. A brain stops choosing actions when half as many are
/// waiting.
pub(super) const MAX_OUTBOX: usize = 64;
/// The steps of work that an effect counts as, for what the room must do about it.
const EFFECT_STEPS: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct BrainState {
    /// Every node has one parent, so the innermost active node stands for the whole stack.
    pub(super) place: Place,
    /// When the running action's time is up; zero if it has no limit.
    pub(super) deadline: Tick,
    /// The action that ended last.
    pub(super) last: Option<NodeId>,
    /// Counts choices, and wraps.
    pub(super) choices: u8,
    pub(super) phase: u8,
    /// Counts claims, and wraps, so that the answer to an abandoned one is ignored.
    pub(super) ticket: u8,
    pub(super) claim: Option<(ItemId, Claim)>,
    /// Where the second child of a `parallel` stands, exactly while one is active.
    pub(super) second: Option<Box<Strand>>,
    pub(super) outbox: Vec<Effect>,
    /// The brain's memory. Most brains have few slots, which are then stored inline.
    pub(super) slots: Slots,
    pub(super) scratch: ArrayVec<i32, MAX_SCRATCH>,
}

encoded_as!(BrainState {
    place,
    deadline,
    last,
    choices,
    phase,
    ticket,
    claim,
    slots,
    scratch,
    outbox,
    second
});

/// A second line of actions. Each field but the last is as in [`BrainState`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Strand {
    pub place: Place,
    pub deadline: Tick,
    pub last: Option<NodeId>,
    pub choices: u8,
    pub scratch: ArrayVec<i32, MAX_SCRATCH>,
    /// Whether the strand's child was done or failed, once it has ended for good.
    pub is_done: Option<bool>,
}

impl Strand {
    pub fn new(place: Place, choices: u8) -> Strand {
        let (deadline, last, scratch, is_done) = Default::default();
        Strand { place, deadline, last, choices, scratch, is_done }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub(super) struct Slots(pub SmallVec<[i32; 8]>);

/// Reads the slots through a `Vec`, because a `SmallVec` would reserve whatever length the bytes
/// claim.
impl<'de> Deserialize<'de> for Slots {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Slots, D::Error> {
        Vec::deserialize(input).map(|slots: Vec<i32>| Slots(SmallVec::from_slice(&slots)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Place {
    /// A node that asks its child again and again, with nothing running beneath it.
    Holding(NodeId),
    Running(NodeId),
    /// This node's parent is active, and will search it next.
    Next(NodeId),
}

impl Place {
    /// The innermost active node.
    #[inline]
    pub fn innermost(self, mind: Mind) -> NodeId {
        match self {
            Place::Holding(node) | Place::Running(node) => node,
            Place::Next(node) => mind.program.links[node].parent,
        }
    }

    fn action(self) -> Option<NodeId> {
        if let Place::Running(node) = self { Some(node) } else { None }
    }

    /// Whether a brain can stand here, with this many words of scratch.
    fn fits(self, Mind { brain, program }: Mind, scratch: usize) -> bool {
        let kind = |node| brain.nodes.get(node).map(|node| &node.kind);
        match self {
            Place::Holding(node) => kind(node).is_some_and(NodeKind::is_holder),
            Place::Running(node) => matches!(kind(node), Some(NodeKind::Action { call, .. })
                if program.leaves[*call].words() == scratch),
            Place::Next(node) => {
                !matches!(kind(node), None | Some(NodeKind::Root | NodeKind::Meanwhile))
            }
        }
    }
}

impl NodeKind {
    /// Whether the node asks its first child again whenever that ends.
    pub(super) fn is_holder(&self) -> bool {
        use NodeKind as K;
        matches!(
            self,
            K::Root
                | K::Delegate { .. }
                | K::State(_)
                | K::Meanwhile
                | K::Parallel { until_second: true }
        )
    }
}

/// How an enemy's request for an item stands.
///
/// Games' nodes share this enum with the engine and match it in full, so it gains no variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Claim {
    Waiting,
    Granted,
    Refused,
}

impl BrainState {
    pub(crate) fn new(stage: &Stage, brain: BrainId) -> BrainState {
        let brain = &stage.content().brains.brains[brain];
        let mut state = BrainState {
            place: Place::Holding(NodeId::ROOT),
            deadline: Tick(0),
            last: None,
            choices: 0,
            phase: 0,
            ticket: 0,
            claim: None,
            slots: Slots(smallvec![0; brain.slots.into()]),
            scratch: ArrayVec::new(),
            outbox: Vec::new(),
            second: None,
        };
        brain.variables.iter().for_each(|variable| state.set(variable.slot, variable.initial));
        state
    }

    pub(crate) fn fits(&self, stage: &Stage, brain: BrainId) -> bool {
        let mind = Mind::of(stage, brain);
        let brain = mind.brain;
        self.place.fits(mind, self.scratch.len())
            && self.strands_fit(mind)
            && self.slots.0.len() == usize::from(brain.slots)
            && usize::from(self.phase) < brain.phases.len().max(1)
            && self.last.is_none_or(|last| brain.nodes.has(last))
            && self.claim.is_none_or(|(item, _)| stage.level().items().has(item))
            && self.outbox.len() <= MAX_OUTBOX
            && self.outbox.iter().all(|effect| effect.fits(stage))
    }

    /// Whether there is a second strand exactly while a `parallel` is active, and each strand is on
    /// its own side of that.
    fn strands_fit(&self, mind: Mind) -> bool {
        let first = self.place.innermost(mind);
        match (mind.program.links[first].parallel, &self.second) {
            (Some(parallel), Some(second)) => {
                let meanwhile = mind.brain.meanwhile(parallel);
                let side = meanwhile..mind.brain.nodes[meanwhile].end;
                first < meanwhile
                    && second.place.fits(mind, second.scratch.len())
                    && side.contains(&second.place.innermost(mind))
                    && second.last.is_none_or(|last| mind.brain.nodes.has(last))
            }
            (parallel, second) => parallel.is_none() && second.is_none(),
        }
    }

    /// See [`Agent::preload`](crate::agent::Agent::preload).
    #[inline]
    pub(crate) fn preload(&self) -> usize {
        usize::from(self.choices) ^ self.scratch.len()
    }

    /// Whether an action has been entered and not yet exited.
    #[inline]
    pub fn is_acting(&self) -> bool {
        self.action().is_some()
    }

    /// The running action.
    #[inline]
    pub fn action(&self) -> Option<NodeId> {
        self.place.action()
    }

    /// The action that runs beside that, in the second child of a `parallel`.
    pub fn second_action(&self) -> Option<NodeId> {
        self.second.as_ref()?.place.action()
    }

    /// The number of the enemy's phase. The first is 0.
    pub fn phase(&self) -> u8 {
        self.phase
    }

    /// The item that the enemy has asked for, unless the room has refused.
    pub(crate) fn claimed(&self) -> Option<ItemId> {
        self.claim.and_then(|(item, claim)| (claim != Claim::Refused).then_some(item))
    }

    /// The item that the room has let the enemy take.
    pub fn holding(&self) -> Option<ItemId> {
        self.claim.and_then(|(item, claim)| (claim == Claim::Granted).then_some(item))
    }

    pub(crate) fn shown(&self, brain: &Brain) -> [i32; MAX_SHOWN] {
        let mut shown = brain.variables.iter().filter(|variable| variable.shown);
        std::array::from_fn(|_| shown.next().map_or(0, |variable| self.get(variable.slot)))
    }

    /// The health below which damage cannot take the enemy, until its next phases have begun.
    pub(crate) fn health_floor(&self, brain: &Brain, max_health: i32) -> i32 {
        let ahead = brain.phases.iter().skip(usize::from(self.phase) + 1);
        let floor = ahead.filter(|phase| phase.floor).filter_map(|phase| phase.health).max();
        floor.map_or(0, |percent| threshold(max_health, percent))
    }

    pub(crate) fn answer_claim(&mut self, ticket: u8, granted: bool) {
        if let Some((_, claim @ Claim::Waiting)) = &mut self.claim
            && ticket == self.ticket
        {
            *claim = if granted { Claim::Granted } else { Claim::Refused };
        }
    }

    #[inline]
    pub(super) fn get<T: Plain>(&self, slot: Slot) -> T {
        T::load(&self.slots.0[slot.0.into()..])
    }

    #[inline]
    pub(super) fn set<T: Plain>(&mut self, slot: Slot, value: T) {
        value.store(&mut self.slots.0[slot.0.into()..]);
    }

    pub(super) fn post(&mut self, effect: Effect) {
        if self.outbox.len() < MAX_OUTBOX {
            budget::spend(EFFECT_STEPS);
            self.outbox.push(effect);
        } else {
            budget::reach(Limit::Effects);
        }
    }
}

/// The health at which a phase begins. The living have at least a point.
pub(super) fn threshold(max_health: i32, percent: u8) -> i32 {
    percent_of(max_health, percent.into()).max(1)
}
