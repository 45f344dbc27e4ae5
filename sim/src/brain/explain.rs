//! What a brain is doing and why, as data.

use serde::Serialize;

use super::state::Place;
use super::{BrainId, Decision, Mind, NodeId, NodeKind, Number, Rejection, Row};
use crate::capsule::Capsule;
use crate::id::BodyId;
use crate::pack::Stage;
use crate::senses::Senses;
use crate::tick::Tick;

/// One enemy's brain at the end of a tick. The compiler's source map gives each node's text and line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    pub tick: Tick,
    pub brain: BrainId,
    /// From the root to the running action, or to whatever will choose one.
    pub active: Vec<NodeId>,
    pub phase: Option<String>,
    pub target: Option<BodyId>,
    pub variables: Vec<(String, Number)>,
    /// Cooldowns and recasts that are not over.
    pub waits: Vec<Wait>,
    pub senses: Senses,
    /// Empty unless the capsule is being traced.
    pub rejections: Vec<Rejection>,
    /// Oldest first. Empty unless the capsule is being traced.
    pub decisions: Vec<Decision>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Wait {
    pub node: NodeId,
    pub until: Tick,
}

pub fn explain(capsule: &Capsule, stage: &Stage) -> Explanation {
    let (id, state) = (capsule.data(stage.content()).brain, &capsule.brain);
    let Mind { brain, program } = Mind::of(stage, id);
    let parent = |node: &NodeId| (*node != NodeId::ROOT).then(|| program.links[*node].parent);
    let innermost = match state.place {
        Place::Holding(node) | Place::Running(node) => Some(node),
        Place::Next(node) => parent(&node),
    };
    let mut active: Vec<NodeId> = std::iter::successors(innermost, parent).collect();
    active.reverse();
    let waits = brain.nodes.iter().filter_map(|(node, data)| match data.kind {
        NodeKind::Cooldown { until, .. } | NodeKind::Row(Row { until: Some(until), .. }) => {
            Some(Wait { node, until: state.get(until) }).filter(|wait| wait.until > capsule.tick)
        }
        _ => None,
    });
    let variables = brain.variables.iter().map(|known| (known.name.clone(), state.get(known.slot)));
    let trace = capsule.tracer.get().into_iter();
    Explanation {
        tick: capsule.tick,
        brain: id,
        active,
        phase: brain.phases.get(usize::from(state.phase)).map(|phase| phase.name.clone()),
        target: capsule.focus.target,
        variables: variables.collect(),
        waits: waits.collect(),
        senses: capsule.senses.clone(),
        rejections: trace.clone().flat_map(|trace| trace.rejections()).copied().collect(),
        decisions: trace.flat_map(|trace| trace.decisions()).copied().collect(),
    }
}
