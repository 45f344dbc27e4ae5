//! What a brain is doing and why, as data.

use serde::Serialize;

use super::situation::situation;
use super::state::Place;
use super::states;
use super::{BrainId, Decision, Mind, NodeId, NodeKind, Number, Rejection, Row, Score};
use crate::agent::Agent;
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
    /// The active nodes, from the root to the running action, or to whatever will choose one.
    pub active: Vec<NodeId>,
    /// The active nodes of the second child of a `parallel`, outermost first.
    pub meanwhile: Vec<NodeId>,
    pub phase: Option<String>,
    pub target: Option<BodyId>,
    pub variables: Vec<(String, Number)>,
    /// Cooldowns and recasts that are not over.
    pub waits: Vec<Wait>,
    pub senses: Senses,
    /// What else acts on the enemy, such as its squad or the crowd round it, as a word and a phrase.
    pub situation: Vec<(String, String)>,
    /// Why nodes gave nothing when last asked. Empty unless the agent is being traced.
    pub rejections: Vec<Rejection>,
    /// What each other state of an active machine, and each other phase, waits for.
    pub states: Vec<(NodeId, String)>,
    /// How each option of a `utility` last scored. Empty unless the agent is being traced.
    pub scores: Vec<Score>,
    /// The latest decisions, oldest first. Empty unless the agent is being traced.
    pub decisions: Vec<Decision>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Wait {
    pub node: NodeId,
    pub until: Tick,
}

/// The nodes from the root to a strand's place.
fn path_to(place: Place, agent: &Agent, stage: &Stage) -> Vec<NodeId> {
    let mind = Mind::of(stage, agent.data(stage.content()).brain);
    let parent = |node: &NodeId| (*node != NodeId::ROOT).then(|| mind.program.links[*node].parent);
    let mut path: Vec<_> = std::iter::successors(Some(place.innermost(mind)), parent).collect();
    path.reverse();
    path
}

fn active(agent: &Agent, stage: &Stage) -> Vec<NodeId> {
    path_to(agent.brain.place, agent, stage)
}

/// The names of the active states, rows, subtrees and other named nodes, outermost first, and then
/// the word of the running action.
pub fn active_path(agent: &Agent, stage: &Stage) -> Vec<String> {
    let (brain, active) = (agent.brain_data(stage.content()), active(agent, stage));
    let names =
        brain.names.iter().filter(|(node, _)| active.contains(node)).map(|(_, name)| &**name);
    let action = agent.brain.action().map(|action| brain.word(action, stage.content()));
    names.chain(action).map(str::to_owned).collect()
}

pub fn explain(agent: &Agent, stage: &Stage) -> Explanation {
    let (id, state) = (agent.data(stage.content()).brain, &agent.brain);
    let brain = agent.brain_data(stage.content());
    let waits = brain.nodes.iter().filter_map(|(node, data)| match data.kind {
        NodeKind::Cooldown { until, .. } | NodeKind::Row(Row { until: Some(until), .. }) => {
            Some(Wait { node, until: state.get(until) }).filter(|wait| wait.until > agent.tick)
        }
        _ => None,
    });
    let variables = brain.variables.iter().map(|known| (known.name.clone(), state.get(known.slot)));
    let trace = agent.tracer.get().into_iter();
    let active = active(agent, stage);
    let second = state.second.iter().flat_map(|second| path_to(second.place, agent, stage));
    let meanwhile: Vec<_> = second.filter(|node| !active.contains(node)).collect();
    Explanation {
        states: [&active, &meanwhile]
            .map(|path| states::waiting(agent, stage.content(), path))
            .concat(),
        meanwhile,
        scores: trace.clone().flat_map(|trace| trace.scores.values()).cloned().collect(),
        tick: agent.tick,
        brain: id,
        active,
        phase: brain.phases.get(usize::from(state.phase)).map(|phase| phase.name.clone()),
        target: agent.focus.target,
        variables: variables.collect(),
        waits: waits.collect(),
        senses: agent.senses.clone(),
        situation: situation(agent, stage, numbered),
        rejections: trace.clone().flat_map(|trace| trace.rejections()).copied().collect(),
        decisions: trace.flat_map(|trace| trace.decisions()).copied().collect(),
    }
}

fn numbered(body: BodyId) -> String {
    match body {
        BodyId::Player(player) => format!("player {player}"),
        BodyId::Enemy(enemy) => format!("enemy {enemy}"),
    }
}

/// The most decisions that [`Explanation::render`] lists.
const RECENT: usize = 24;

impl Explanation {
    /// Renders the explanation as text, for the stage that it was made on.
    pub fn render(&self, stage: &Stage) -> String {
        let content = stage.content();
        let brain = &content.brains.brains[self.brain];
        let say = |node: NodeId| brain.describe(node, content);
        let target = self.target.map_or_else(|| "none".to_owned(), numbered);
        let phase = self.phase.as_ref().map_or(String::new(), |phase| format!(", phase {phase}"));
        let mut text = format!("tick {}, target {target}{phase}\n", self.tick);
        let mut section = |title: &str, lines: Vec<String>| {
            if !lines.is_empty() {
                text += &format!("{title}:\n  {}\n", lines.join("\n  "));
            }
        };
        let outline = |path: &[NodeId]| {
            path.iter().enumerate().map(|(depth, node)| "  ".repeat(depth) + &say(*node)).collect()
        };
        section("active", outline(&self.active));
        section("meanwhile", outline(self.meanwhile.get(1..).unwrap_or_default()));
        let scored = |it: &Score| {
            format!("{}: {} (tick {})", say(it.node), it.describe(brain, content), it.tick)
        };
        section("scores", self.scores.iter().map(scored).collect());
        let rejected = |it: &Rejection| {
            format!("{}: {} (tick {})", say(it.node), it.reason.describe(brain, content), it.tick)
        };
        section("passed over", self.rejections.iter().map(rejected).collect());
        section(
            "other states",
            self.states.iter().map(|(node, why)| format!("{}: {why}", say(*node))).collect(),
        );
        let wait = |wait: &Wait| match wait.until {
            Tick::NEVER => format!("{}: spent", say(wait.node)),
            until => format!("{}: {} ticks left", say(wait.node), until.since(self.tick)),
        };
        section("waiting", self.waits.iter().map(wait).collect());
        section(
            "variables",
            self.variables.iter().map(|(name, it)| format!("{name} = {it}")).collect(),
        );
        section(
            "situation",
            self.situation.iter().map(|(word, it)| format!("{word}: {it}")).collect(),
        );
        let decided = |it: &Decision| {
            format!("tick {}: {} {}", it.tick, say(it.node), it.describe(brain, content))
        };
        let recent = &self.decisions[self.decisions.len().saturating_sub(RECENT)..];
        section("decisions", recent.iter().map(decided).collect());
        text
    }
}
