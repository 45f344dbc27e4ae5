//! Why each other state of an active machine, and each other phase, is not the active one.

use std::cmp::Ordering;

use super::{Brain, NodeId, NodeKind, Transition};
use crate::agent::Agent;
use crate::content::Content;

/// Each state or phase that is a sibling of one in `active`, with what it waits for.
pub(super) fn waiting(
    agent: &Agent,
    content: &Content,
    active: &[NodeId],
) -> Vec<(NodeId, String)> {
    let (brain, mut all) = (agent.brain_data(content), Vec::new());
    for pair in active.windows(2) {
        let (parent, running) = (pair[0], pair[1]);
        let others = brain.children(parent).enumerate().filter(|(_, it)| *it != running);
        match (&brain.nodes[parent].kind, &brain.nodes[running].kind) {
            (NodeKind::Machine { any }, NodeKind::State(state)) => {
                let ways: Vec<_> = any.iter().chain(&state.transitions).collect();
                all.extend(
                    others.map(|(_, to)| (to, for_state(agent, content, &ways, running, to))),
                );
            }
            (NodeKind::Phases, _) => {
                let now = usize::from(agent.brain.phase);
                all.extend(others.map(|(at, node)| (node, for_phase(brain, content, now, at))));
            }
            _ => {}
        }
    }
    all
}

fn for_state(
    agent: &Agent,
    content: &Content,
    ways: &[&Transition],
    from: NodeId,
    to: NodeId,
) -> String {
    let brain = agent.brain_data(content);
    let mut ways = ways.iter().filter(|way| way.to == to).peekable();
    if ways.peek().is_none() {
        return format!("no transition from `{}`", brain.title(from, content));
    }
    let unspent = ways.filter(|way| way.once.is_none_or(|slot| !agent.brain.get::<bool>(slot)));
    let conditions: Vec<_> =
        unspent.map(|way| format!("`{}`", brain.spell(way.when, content))).collect();
    match conditions.is_empty() {
        true => "its transition has been taken once".to_owned(),
        false => format!("waits for {}", conditions.join(" or ")),
    }
}

fn for_phase(brain: &Brain, content: &Content, now: usize, number: usize) -> String {
    match (number.cmp(&(now + 1)), brain.phases.get(number)) {
        (Ordering::Less, _) => "it is over".to_owned(),
        (Ordering::Equal, Some(phase)) => {
            let health = phase.health.map(|percent| format!("{percent}% health"));
            let when = phase.when.map(|when| format!("`{}`", brain.spell(when, content)));
            format!("waits for {}", health.into_iter().chain(when).collect::<Vec<_>>().join(" or "))
        }
        _ => "an earlier phase comes first".to_owned(),
    }
}
