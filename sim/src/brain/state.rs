//! What one enemy's brain remembers.

use arrayvec::ArrayVec;
use serde::{Deserialize, Deserializer, Serialize};
use smallvec::{SmallVec, smallvec};

use super::plain::{MAX_SCRATCH, Plain};
use super::{Brain, BrainId, Effect, MAX_SHOWN, Mind, NodeId, NodeKind, Slot};
use crate::budget::{self, Limit};
use crate::level::ItemId;
use crate::math::percent_of;
use crate::pack::Stage;
use crate::tick::Tick;

/// The most effects that wait for a grant. A brain stops choosing actions when half as many are
/// waiting.
pub(super) const MAX_OUTBOX: usize = 64;
/// The steps of work that an effect counts as, for what the room must do about it.
const EFFECT_STEPS: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// The brain's memory. Most brains have few slots, which are then stored inline.
    #[serde(deserialize_with = "read_slots")]
    pub(super) slots: Slots,
    pub(super) scratch: ArrayVec<i32, MAX_SCRATCH>,
    pub(super) outbox: Vec<Effect>,
}

type Slots = SmallVec<[i32; 8]>;

/// Reads the slots through a `Vec`, because a `SmallVec` would reserve whatever length the bytes
/// claim.
fn read_slots<'de, D: Deserializer<'de>>(input: D) -> Result<Slots, D::Error> {
    Vec::deserialize(input).map(|slots: Vec<i32>| Slots::from_slice(&slots))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Place {
    /// The root, a delegation or a state, with nothing running beneath it.
    Holding(NodeId),
    Running(NodeId),
    /// This node's parent is active, and will search it next.
    Next(NodeId),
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
            slots: smallvec![0; brain.slots.into()],
            scratch: ArrayVec::new(),
            outbox: Vec::new(),
        };
        brain.variables.iter().for_each(|variable| state.set(variable.slot, variable.initial));
        state
    }

    pub(crate) fn fits(&self, stage: &Stage, brain: BrainId) -> bool {
        let Mind { brain, program } = Mind::of(stage, brain);
        let kind = |node| brain.nodes.get(node).map(|node| &node.kind);
        let place = match self.place {
            Place::Holding(node) => kind(node).is_some_and(|kind| {
                matches!(kind, NodeKind::Root | NodeKind::Delegate { .. } | NodeKind::State(_))
            }),
            Place::Running(node) => matches!(kind(node), Some(NodeKind::Action { call, .. })
                if program.leaves[*call].words() == self.scratch.len()),
            Place::Next(node) => node != NodeId::ROOT && kind(node).is_some(),
        };
        place
            && self.slots.len() == usize::from(brain.slots)
            && usize::from(self.phase) < brain.phases.len().max(1)
            && self.last.is_none_or(|last| brain.nodes.has(last))
            && self.claim.is_none_or(|(item, _)| stage.level().items().has(item))
            && self.outbox.len() <= MAX_OUTBOX
            && self.outbox.iter().all(|effect| effect.fits(stage))
    }

    /// Whether an action has been entered and not yet exited.
    pub fn is_acting(&self) -> bool {
        self.action().is_some()
    }

    /// The running action.
    pub fn action(&self) -> Option<NodeId> {
        if let Place::Running(node) = self.place { Some(node) } else { None }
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

    pub(super) fn get<T: Plain>(&self, slot: Slot) -> T {
        T::load(&self.slots[slot.0.into()..])
    }

    pub(super) fn set<T: Plain>(&mut self, slot: Slot, value: T) {
        value.store(&mut self.slots[slot.0.into()..]);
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
