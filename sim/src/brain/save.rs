//! What a save keeps of a brain: its exact place, for a brain that is unchanged, and its phase, variables
//! and cooldowns by name, for one that is not.

use serde::{Deserialize, Serialize};

use super::state::{Place, Strand, threshold};
use super::{
    Brain, BrainState, Claim, Fingerprints, MAX_NODES, MAX_SCRATCH, MAX_SLOTS, NodeId, NodeKind,
    Number, Row, Slot,
};
use crate::SIM_REVISION;
use crate::agent::Agent;
use crate::content::Content;
use crate::level::ItemId;
use crate::pack::Stage;
use crate::save::{Impossible, Loader, quoted, require};
use crate::tick::Tick;

/// A cooldown that has no name is known by this many of the actions beneath it.
const NAMING_ACTIONS: usize = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedBrain {
    /// The phases that have been entered, with the current one last.
    phases: Vec<String>,
    /// When the current phase was entered, if the brain asks.
    phase_since: Option<Tick>,
    /// A name comes once for each use of the subtree that declares it.
    variables: Vec<(String, Number)>,
    /// The cooldowns that are running.
    cooldowns: Vec<SavedCooldown>,
    exact: Exact,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedCooldown {
    name: String,
    /// How many earlier cooldowns of the brain have the same name.
    nth: u16,
    until: Tick,
}

/// The numbers here mean something only to a brain with this fingerprint.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Exact {
    fingerprint: String,
    /// The simulation revision. Another one's actions may read their state differently.
    revision: u32,
    phase: u8,
    slots: Vec<i32>,
    /// The item that the enemy holds.
    item: Option<u8>,
    first: SavedStrand,
    second: Option<SavedStrand>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedStrand {
    place: SavedPlace,
    deadline: Tick,
    last: Option<u16>,
    choices: u8,
    state: Vec<i32>,
    is_done: Option<bool>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedPlace {
    Holding(u16),
    Running(u16),
    Next(u16),
}

/// Each cooldown, `once` and recast: its node, and the slot that keeps its end.
fn timers(brain: &Brain) -> impl Iterator<Item = (NodeId, Slot)> {
    brain.nodes.iter().filter_map(|(id, node)| match node.kind {
        NodeKind::Cooldown { until, .. } | NodeKind::Row(Row { until: Some(until), .. }) => {
            Some((id, until))
        }
        _ => None,
    })
}

/// The name by which a save knows each of the [`timers`], such as `cooldown slam` or `once emit(loot)`.
pub(super) fn timer_names(brain: &Brain, content: &Content) -> Vec<(String, u16, Slot)> {
    let mut named = Vec::<(String, u16, Slot)>::new();
    for (id, slot) in timers(brain) {
        let beneath = (id.0..brain.nodes[id].end.0).map(NodeId);
        let actions = beneath.filter(|it| matches!(brain.nodes[*it].kind, NodeKind::Action { .. }));
        let actions = actions.take(NAMING_ACTIONS).map(|it| brain.describe(it, content));
        let own = brain.name_of(id).map(str::to_owned);
        let own = own.unwrap_or_else(|| actions.collect::<Vec<_>>().join(", "));
        let name = format!("{} {own}", brain.word(id, content));
        let nth = named.iter().filter(|(known, ..)| *known == name).count() as u16;
        named.push((name, nth, slot));
    }
    named
}

/// The state that is the phase with this number, and the slot that keeps when it was entered.
fn phase_state(brain: &Brain, phase: usize) -> Option<(NodeId, Option<Slot>)> {
    let top = brain.children(NodeId::ROOT).next()?;
    let id =
        brain.children(top).nth(phase).filter(|_| brain.nodes[top].kind == NodeKind::Phases)?;
    let NodeKind::State(state) = &brain.nodes[id].kind else { return None };
    Some((id, state.since))
}

impl SavedBrain {
    pub fn of(agent: &Agent, stage: &Stage, prints: &mut Fingerprints) -> SavedBrain {
        let (state, id) = (&agent.brain, agent.data(stage.content()).brain);
        let (brain, known) = (agent.brain_data(stage.content()), prints.of(stage, id));
        let has_begun = state.phase > 0 || state.place != Place::Holding(NodeId::ROOT);
        let entered = brain.phases.iter().take(usize::from(state.phase) + usize::from(has_begun));
        let since = phase_state(brain, state.phase.into()).and_then(|(_, since)| since);
        let own = brain.variables.iter().filter(|variable| variable.room.is_none());
        let cooldowns = known.timers.iter().filter_map(|(name, nth, slot)| {
            let until = Some(state.get(*slot)).filter(|until| agent.tick < *until)?;
            Some(SavedCooldown { name: name.clone(), nth: *nth, until })
        });
        let &BrainState { place, deadline, last, choices, .. } = state;
        let scratch = state.scratch.clone();
        let first = Strand { place, deadline, last, choices, scratch, is_done: None };
        SavedBrain {
            phases: entered.map(|phase| phase.name.clone()).collect(),
            phase_since: since.map(|slot| state.get(slot)),
            variables: own.map(|it| (it.name.clone(), state.get(it.slot))).collect(),
            cooldowns: cooldowns.collect(),
            exact: Exact {
                fingerprint: known.fingerprint.clone(),
                revision: SIM_REVISION,
                phase: state.phase,
                slots: state.slots.0.to_vec(),
                item: state.holding().map(|item| item.0),
                first: SavedStrand::of(&first),
                second: state.second.as_deref().map(SavedStrand::of),
            },
        }
    }

    /// Gives a new enemy its saved brain, and says whether that goes on where it was. The enemy must
    /// have its saved health already.
    pub fn load(
        &self,
        agent: &mut Agent,
        prints: &mut Fingerprints,
        loader: &mut Loader,
    ) -> Result<bool, Impossible> {
        let longest = self.variables.len().max(self.phases.len()).max(self.exact.slots.len());
        require(longest <= 256 && self.cooldowns.len() <= MAX_NODES, "the size of a brain")?;
        let (stage, kind) = (loader.stage, agent.data(loader.stage.content()));
        let (brain, known) = (agent.brain_data(stage.content()), prints.of(stage, kind.brain));
        if known.fingerprint == self.exact.fingerprint {
            agent.brain = self.exact.load(&agent.brain)?;
            require(agent.brain.fits(stage, kind.brain), "a brain's place")?;
            return Ok(true);
        }

        let whose = &format!("the brain of the enemy {}", quoted(&kind.name));
        loader.note(format!("{whose} has changed, so it starts again"));
        self.load_phase(agent, brain, whose, loader);
        let mut own: Vec<_> = brain.variables.iter().filter(|it| it.room.is_none()).collect();
        for (name, value) in &self.variables {
            match own.iter().position(|variable| variable.name == *name) {
                Some(at) => agent.brain.set(own.remove(at).slot, *value),
                None => loader.note(format!("{whose} no longer has the variable {}", quoted(name))),
            }
        }
        for SavedCooldown { name, nth, until } in &self.cooldowns {
            match known.timers.iter().find(|it| (&it.0, it.1) == (name, *nth)) {
                Some((.., slot)) => agent.brain.set(*slot, *until),
                None => loader.note(format!("{whose} no longer has {}", quoted(name))),
            }
        }
        Ok(false)
    }

    /// Puts a brain inside its phase, so that the phase is neither entered nor announced again.
    fn load_phase(&self, agent: &mut Agent, brain: &Brain, whose: &str, loader: &mut Loader) {
        let Some(current) = self.phases.last() else { return };
        let phase = brain.phases.iter().position(|phase| phase.name == *current).or_else(|| {
            let is_reached =
                |percent| agent.body.health <= threshold(agent.body.max_health, percent);
            let mut phases = brain.phases.iter();
            let latest = phases.rposition(|it| {
                self.phases.contains(&it.name) || it.health.is_some_and(is_reached)
            });
            let instead = brain.phases.get(latest.unwrap_or(0));
            let instead = instead.map(|it| format!(", so it is in {}", quoted(&it.name)));
            let (current, instead) = (quoted(current), instead.unwrap_or_default());
            loader.note(format!("{whose} no longer has the phase {current}{instead}"));
            latest
        });
        let phase = phase.unwrap_or(0);
        if let Some((state, since)) = phase_state(brain, phase) {
            (agent.brain.phase, agent.brain.place) = (phase as u8, Place::Holding(state));
            let entered = self.phase_since.unwrap_or(loader.now);
            since.into_iter().for_each(|slot| agent.brain.set(slot, entered));
        }
    }
}

impl Exact {
    fn load(&self, new: &BrainState) -> Result<BrainState, Impossible> {
        require(self.slots.len() <= MAX_SLOTS, "the size of a brain")?;
        let is_alike = self.revision == SIM_REVISION;
        let Strand { place, deadline, last, choices, scratch, .. } = self.first.load(is_alike)?;
        let second = self.second.as_ref().map(|second| second.load(is_alike)).transpose()?;
        Ok(BrainState {
            place,
            deadline,
            last,
            choices,
            scratch,
            phase: self.phase,
            claim: self.item.filter(|_| is_alike).map(|item| (ItemId(item), Claim::Granted)),
            slots: super::state::Slots(self.slots.as_slice().into()),
            second: second.map(Box::new),
            ..new.clone()
        })
    }
}

impl SavedStrand {
    fn of(strand: &Strand) -> SavedStrand {
        let &Strand { deadline, choices, is_done, .. } = strand;
        let place = match strand.place {
            Place::Holding(node) => SavedPlace::Holding(node.0),
            Place::Running(node) => SavedPlace::Running(node.0),
            Place::Next(node) => SavedPlace::Next(node.0),
        };
        let (last, state) = (strand.last.map(|node| node.0), strand.scratch.to_vec());
        SavedStrand { place, deadline, last, choices, state, is_done }
    }

    /// Unless it `keeps_action`, the strand is about to begin its running action anew.
    fn load(&self, keeps_action: bool) -> Result<Strand, Impossible> {
        require(self.state.len() <= MAX_SCRATCH, "the size of a brain")?;
        let place = match self.place {
            SavedPlace::Holding(node) => Place::Holding(NodeId(node)),
            SavedPlace::Running(node) if keeps_action => Place::Running(NodeId(node)),
            SavedPlace::Running(node) | SavedPlace::Next(node) => Place::Next(NodeId(node)),
        };
        let mut strand = Strand::new(place, self.choices);
        (strand.last, strand.is_done) = (self.last.map(NodeId), self.is_done);
        if keeps_action {
            (strand.deadline, strand.scratch) =
                (self.deadline, self.state.iter().copied().collect());
        }
        Ok(strand)
    }
}
