//! What one enemy's brain is doing and why, in words.

use aggro_client::units::{Point, metres, point, radians};
use aggro_room::Room;
use aggro_sim::agent::Agent;
use aggro_sim::brain::{
    self, Brain, BrainId, Decision, Ending, Happening, NodeId, NodeKind, Reason,
};
use aggro_sim::content::Content;
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::pack::Stage;
use aggro_sim::senses::is_in_sight;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use serde::Serialize;

use crate::scene::altitude;

/// Decisions that the page is shown.
const RECENT: usize = 12;

#[derive(Serialize)]
pub struct Insight {
    enemy: EnemyId,
    kind: String,
    pub brain: BrainId,
    /// The brain's nodes, unless the page has them.
    pub nodes: Option<Vec<BrainNode>>,
    health: (i32, i32),
    master: Option<String>,
    target: Option<String>,
    phase: Option<String>,
    active: Vec<NodeId>,
    /// The active nodes of the second child of a `parallel`.
    meanwhile: Vec<NodeId>,
    scores: Vec<OptionScore>,
    /// Why each node lost when it was last asked, and how many ticks ago. A later entry wins.
    reasons: Vec<(NodeId, String, u32)>,
    waits: Vec<(NodeId, String)>,
    variables: Vec<(String, String)>,
    sensors: Vec<(String, String)>,
    /// Its motion, meters, parts, modifiers and the like.
    body: Vec<(String, String)>,
    /// The places that it has in mind, each after a word for it.
    landmarks: Vec<(&'static str, Point)>,
    /// How far from home it will go.
    leash: Option<f32>,
    /// The sensors' ranges, here and below, are in metres and radians.
    hearing: f32,
    sight: f32,
    sight_half_width: f32,
    /// The enemy's recent decisions, the newest first.
    decisions: Vec<(Tick, String)>,
}

/// How an option of a `utility` last scored.
#[derive(Serialize)]
struct OptionScore {
    node: NodeId,
    total: String,
    /// What was multiplied to give the total, each with its value.
    terms: Vec<(String, String)>,
    /// How many ticks ago.
    age: u32,
}

/// One node, with subtrees and tables copied in.
#[derive(Serialize)]
pub struct BrainNode {
    depth: usize,
    word: String,
    text: String,
    /// The key of the line or row that this node was written as, if the pack's files are at hand.
    key: Option<String>,
}

pub fn nodes(brain: &Brain, content: &Content, keys: &[String]) -> Vec<BrainNode> {
    let mut ends: Vec<NodeId> = Vec::new();
    let one = |(id, node): (NodeId, &brain::Node)| {
        ends.retain(|end| *end > id);
        ends.push(node.end);
        BrainNode {
            depth: ends.len() - 1,
            word: brain.word(id, content).to_owned(),
            text: brain.describe(id, content),
            key: keys.get(usize::from(id.0)).cloned(),
        }
    };
    brain.nodes.iter().map(one).collect()
}

fn seconds(ticks: u32) -> String {
    format!("{:.1} s", f64::from(ticks) / f64::from(TICKS_PER_SECOND))
}

/// The branches that rank below the running one. They are not asked, so the trace has nothing
/// recent on them.
fn not_asked(brain: &Brain, content: &Content, active: &[NodeId]) -> Vec<(NodeId, String, u32)> {
    let mut all = Vec::new();
    for (parent, running) in active.iter().copied().zip(active.iter().copied().skip(1)) {
        for later in brain.children(parent).filter(|child| *child > running) {
            let why = match [parent, running, later].map(|node| &brain.nodes[node].kind) {
                [_, NodeKind::Row(won), NodeKind::Row(lost)] if won.priority < lost.priority => {
                    Reason::Outranked { by: running }.describe(brain, content)
                }
                [NodeKind::First | NodeKind::Reactive { .. } | NodeKind::Switch, ..] => {
                    "an earlier branch is running".to_owned()
                }
                _ => continue,
            };
            all.push((later, why, 0));
        }
    }
    all
}

/// The latest decisions, newest first. An action that is begun again and again is told of once.
fn recent(all: &[Decision]) -> Vec<&Decision> {
    let mut told: Vec<&Decision> = Vec::new();
    for decision in all.iter().rev() {
        let mut latest = told.iter().rev().take_while(|it| it.node == decision.node);
        if !latest.any(|it| it.what == decision.what) && told.len() < RECENT {
            told.push(decision);
        }
    }
    told
}

/// Each fact about an enemy's body that a brain can read or a hit can change, after a word for it.
fn body(agent: &Agent, stage: &Stage) -> Vec<(String, String)> {
    let (content, body) = (stage.content(), &agent.body);
    let build = &agent.data(content).build;
    let motion = body.motion(content, agent.tick);
    let motion =
        motion.map(|(it, frame)| (it.name.clone(), format!("frame {frame} of {}", it.frames)));
    let height = || altitude(stage.level(), body.position());
    let air =
        body.spot.is_flying().then(|| ("in the air".to_owned(), format!("{:.1} m up", height())));
    let shield = (body.shield() > 0).then(|| ("shield".to_owned(), body.shield().to_string()));
    let meters = build.meters.iter().filter_map(|it| {
        Some((
            content.meters[it.id].clone(),
            format!("{} of {}", body.meter(it.id, build)?, it.max),
        ))
    });
    let parts = build.parts.iter().enumerate().filter_map(|(index, part)| {
        let state = match (body.broken.has(index), part.breakage?.severs) {
            (false, _) => format!("{}% health", body.part_health(index)),
            (true, false) => "broken".to_owned(),
            (true, true) => "severed".to_owned(),
        };
        Some((content.parts[part.id].clone(), state))
    });
    let modifiers =
        body.modifiers().map(|id| (content.modifiers[id].name.clone(), "modifier".to_owned()));
    meters.chain(parts).chain(modifiers).chain(shield).chain(air).chain(motion).collect()
}

impl Insight {
    /// Describes the server's copy of the enemy, if there is one.
    pub fn of(room: &Room, enemy: EnemyId) -> Option<Insight> {
        let (agent, stage, status) = (room.agent(enemy)?, room.stage(), room.status());
        let (content, now, senses) = (stage.content(), agent.tick, &agent.senses);
        let (kind, brain) = (agent.data(content), agent.brain_data(content));
        let mut explained = brain::explain(agent, stage);
        // An action that has ended in this very tick is shown, or the briefest would never be.
        let ended = explained.decisions.iter().rev().take_while(|it| it.tick == now);
        let ended = ended
            .filter(|it| matches!(it.what, Happening::Entered | Happening::Exited(_)))
            .find(|it| !brain.is_on_second_strand(it.node))
            .filter(|it| matches!(it.what, Happening::Exited(Ending::Done | Ending::Failed)));
        if let Some(ended) = ended.filter(|_| agent.brain.action().is_none()) {
            let above = brain.nodes.iter().filter(|(id, it)| (*id..it.end).contains(&ended.node));
            explained.active = above.map(|(id, _)| id).collect();
        }
        let name = |id: PlayerId| {
            let player = status.players.iter().find(|player| player.id == id);
            player.map_or_else(|| format!("player {id}"), |player| player.name.clone())
        };
        let called = |body| match body {
            BodyId::Player(player) => name(player),
            BodyId::Enemy(enemy) => format!("enemy {enemy}"),
        };
        let contacts = senses.foes().map(|foe| {
            let threat = Some(senses.threat(foe)).filter(|threat| threat.is_true());
            let (is_seen, is_heard) = (is_in_sight(agent, stage, foe.into()), senses.hears(foe));
            let facts = [
                is_seen.then(|| "seen".to_owned()),
                is_heard.then(|| "heard".to_owned()),
                (!is_seen && !is_heard).then(|| "unseen".to_owned()),
                threat.map(|threat| format!("threat {}", threat.units())),
            ];
            (called(foe.into()), facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
        });
        let incoming = senses.incoming(now).map(|it| {
            (
                "attack".to_owned(),
                format!("by {}, in {}", name(it.by), seconds(it.lands.since(now))),
            )
        });
        let counts = [("allies", senses.allies().count()), ("items", senses.items().count())];
        let counts = counts.into_iter().filter(|(_, count)| *count > 0);
        let counts = counts.map(|(what, count)| (what.to_owned(), format!("{count} known")));
        let reasons = explained
            .rejections
            .iter()
            .map(|it| (it.node, it.reason.describe(brain, content), now.since(it.tick)));
        let waits = explained.waits.iter().map(|wait| match wait.until {
            Tick::NEVER => (wait.node, "spent".to_owned()),
            until => (wait.node, seconds(until.since(now))),
        });
        let decided = |it: &Decision| {
            let name = match brain.nodes[it.node].kind {
                NodeKind::Action { .. } => brain.describe(it.node, content),
                _ => brain.title(it.node, content).to_owned(),
            };
            (it.tick, format!("{name} {}", it.describe(brain, content)))
        };
        let scores = explained.scores.iter().map(|it| OptionScore {
            node: it.node,
            total: it.total.to_string(),
            terms: it.terms(brain, content),
            age: now.since(it.tick),
        });
        let states = explained.states.iter().map(|(node, why)| (*node, why.clone(), 0));
        let landmarks = brain::landmarks(agent, stage).into_iter();
        Some(Insight {
            body: body(agent, stage),
            landmarks: landmarks.map(|(word, at)| (word, point(at))).collect(),
            leash: kind.targeting.leash.map(metres),
            enemy,
            kind: kind.name.clone(),
            brain: kind.brain,
            nodes: None,
            health: (agent.body.health, agent.body.max_health),
            master: status.enemies.iter().find(|it| it.id == enemy)?.master.clone(),
            target: explained.target.map(called),
            reasons: reasons
                .chain(states)
                .chain(not_asked(brain, content, &explained.active))
                .collect(),
            waits: waits.collect(),
            scores: scores.collect(),
            variables: explained
                .variables
                .iter()
                .map(|(a, b)| (a.clone(), b.to_string()))
                .collect(),
            sensors: contacts
                .chain(incoming)
                .chain(counts)
                .chain(brain::situation(agent, stage, called))
                .collect(),
            hearing: metres(kind.sensors.hearing),
            sight: metres(kind.sensors.sight),
            sight_half_width: radians(kind.sensors.sight_half_width),
            decisions: recent(&explained.decisions).into_iter().map(decided).collect(),
            phase: explained.phase,
            active: explained.active,
            meanwhile: explained.meanwhile,
        })
    }
}

/// Has every enemy keep its decisions, so that one picked later already has a past.
pub fn trace_all(room: &mut Room) {
    let agents = room.agent_sets().flat_map(|(_, agents)| agents.iter().map(|(agent, _)| agent));
    let untraced: Vec<_> = agents.filter(|it| it.tracer.get().is_none()).map(|it| it.id).collect();
    untraced.into_iter().for_each(|enemy| room.trace(enemy, true));
}

/// Finds each decision once, although a mirror can live several ticks between two looks, or none.
#[derive(Default)]
pub struct DecisionCursor(std::collections::BTreeMap<EnemyId, Tick>);

impl DecisionCursor {
    /// Calls `began` for each action, state and delegation that has begun since the last call, oldest first.
    pub fn each(&mut self, room: &Room, mut began: impl FnMut(&Agent, NodeId, Tick)) {
        for (agent, _) in room.agent_sets().flat_map(|(_, agents)| agents.iter()) {
            let seen = self.0.insert(agent.id, agent.tick);
            let decisions = agent.tracer.get().into_iter().flat_map(|it| it.decisions().rev());
            let new = decisions.take_while(|it| Some(it.tick) > seen);
            let new: Vec<_> = new.filter(|it| it.what == Happening::Entered).collect();
            new.iter().rev().for_each(|it| began(agent, it.node, it.tick));
        }
        self.0.retain(|enemy, _| room.agent(*enemy).is_some());
    }
}
