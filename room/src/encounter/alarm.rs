//! Passes on what an enemy perceives: to its squad wherever they are, and to the allies that it alerts.
//!
//! The word is taken from the agents as they stand, so no handoff can lose it.

use std::collections::BTreeMap;

use aggro_sim::agent::Agent;
use aggro_sim::senses::{self, Tip};
use aggro_sim::timeline::EnemyOrder;

use crate::context::Context;
use crate::timelines::Timelines;
use crate::work::Job;

/// Ticks between rounds for the server's own enemies, and for a master's, to whom word costs bytes.
const ROUND_TICKS: u32 = 6;
const MASTERED_TICKS: u32 = 30;
/// The most enemies whose alert counts in one round. Any more take turns.
const MAX_CRIERS: usize = 32;

pub(crate) fn spread_word(timelines: &Timelines, cx: &mut Context) {
    let content = cx.stage.content();
    let alerts = || content.kinds.rows().iter().any(|kind| kind.targeting.alert.is_some());
    if !cx.now.0.is_multiple_of(ROUND_TICKS) || (content.squads.rows().is_empty() && !alerts()) {
        return;
    }
    let (mut squads, mut criers) = (BTreeMap::<_, Vec<Tip>>::new(), Vec::new());
    for agent in timelines.agent_sets().flat_map(|(_, agents)| agents.granted()) {
        let (Some(tip), kind) = (senses::report(agent), agent.data(content)) else { continue };
        if let Some(squad) = agent.duty.squad {
            let known = squads.entry((squad, kind.build.faction)).or_default();
            if known.iter().all(|other| other.foe != tip.foe) {
                known.push(tip);
            }
        }
        let (faction, at) = (kind.build.faction, agent.body.position());
        criers.extend(kind.targeting.alert.map(|range| (faction, at, range, tip)));
    }
    if squads.is_empty() && criers.is_empty() {
        return;
    }
    let stride = criers.len().div_ceil(MAX_CRIERS).max(1);
    // The turn is counted in the longer rounds too, or a master's enemies could always miss one.
    let turn = (cx.now.0 / ROUND_TICKS + cx.now.0 / MASTERED_TICKS) as usize % stride;
    let word = |agent: &Agent| {
        let (faction, here) = (agent.data(content).build.faction, agent.body.position());
        let mates = agent.duty.squad.and_then(|squad| squads.get(&(squad, faction)));
        let cries = criers.iter().skip(turn).step_by(stride);
        let cries =
            cries.filter(|(side, at, range, _)| *side == faction && at.within(here, *range));
        let tips = mates.into_iter().flatten().chain(cries.map(|(.., tip)| tip));
        let rank = |tip: &&Tip| {
            (Some(tip.foe) != agent.focus.target, tip.place.get().distance_squared(here))
        };
        tips.min_by_key(rank).copied()
    };
    for (master, agents) in timelines.agent_sets() {
        if master.is_none() || cx.now.0.is_multiple_of(MASTERED_TICKS) {
            let listeners = agents.granted().filter(|agent| senses::wants_tips(agent));
            let tell =
                |agent: &Agent| Some(Job::OrderEnemy(agent.id, EnemyOrder::Tip(word(agent)?)));
            cx.work.extend(listeners.filter_map(tell));
        }
    }
}
