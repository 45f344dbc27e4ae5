//! Shares out the roles of each squad, and gives each companion a player to follow.

use std::collections::BTreeMap;

use aggro_sim::agent::Agent;
use aggro_sim::brain::Sensor;
use aggro_sim::content::Squad;
use aggro_sim::duty::Posting;
use aggro_sim::id::{EnemyId, PlayerId};
use aggro_sim::timeline::EnemyOrder;

use super::Director;
use crate::context::Context;
use crate::timelines::Timelines;
use crate::work::Job;

/// Ticks between rounds.
const ROUND_TICKS: u32 = 6;

/// The last posting that each enemy was sent, which may still be on its way.
pub(super) type Postings = BTreeMap<EnemyId, Posting>;

impl Director {
    /// Sends a new posting to each enemy whose squad, or whose player, has changed.
    pub fn post_enemies(&mut self, timelines: &Timelines, cx: &mut Context) {
        let (stage, content) = (&cx.stage, cx.stage.content());
        let has_posts = stage.has_companions() || !content.squads.rows().is_empty();
        if !has_posts || cx.now.0 % ROUND_TICKS != 1 {
            return;
        }
        let is_companion = |agent: &Agent| stage.uses(agent.kind, Sensor::Friends);
        let agents = timelines.agent_sets().flat_map(|(_, set)| set.iter()).map(|(agent, _)| agent);
        let old = |agent: &Agent| self.attempt.postings.get(&agent.id).copied().unwrap_or_default();
        let posted = agents.filter(|agent| agent.duty.squad.is_some() || is_companion(agent));
        let posted = posted.filter(|agent| self.attempt.roster.is_alive(agent.id));
        let mut posted: Vec<_> = posted.map(|agent| (agent, old(agent))).collect();

        posted.sort_unstable_by_key(|(agent, _)| (agent.duty.squad, agent.id));
        for members in posted.chunk_by_mut(|a, b| a.0.duty.squad == b.0.duty.squad) {
            if let Some(squad) = members[0].0.duty.squad.and_then(|id| content.squads.get(id)) {
                fill_roles(squad, members);
            }
        }

        // Each player's companions, who stay with them for as long as they have a place in the room.
        let seats = timelines.connections.seats();
        let mut escorts: BTreeMap<PlayerId, usize> = seats.iter().map(|it| (it.id(), 0)).collect();
        for (_, posting) in &mut posted {
            posting.friend = posting.friend.filter(|friend| escorts.contains_key(friend));
            posting.friend.map(|friend| escorts.entry(friend).and_modify(|count| *count += 1));
        }
        for (agent, posting) in
            posted.iter_mut().filter(|it| is_companion(it.0) && it.1.friend.is_none())
        {
            let faction = agent.data(content).build.faction;
            let friends = seats.iter().filter(|it| it.player().build(content).faction == faction);
            let friend = friends.min_by_key(|seat| {
                (
                    escorts[&seat.id()],
                    seat.player().position().distance_squared(agent.body.position()),
                )
            });
            posting.friend = friend.map(|seat| seat.id());
            posting.friend.map(|friend| escorts.entry(friend).and_modify(|count| *count += 1));
        }

        let changed = posted.iter().filter(|(agent, posting)| old(agent) != *posting);
        cx.work.extend(changed.map(|(agent, it)| Job::OrderEnemy(agent.id, EnemyOrder::Post(*it))));
        self.attempt.postings =
            posted.iter().map(|(agent, posting)| (agent.id, *posting)).collect();
    }
}

/// Fills each role in turn: with those who hold it, then those who have none, then the holders of
/// the least of the later roles.
fn fill_roles(squad: &Squad, members: &mut [(&Agent, Posting)]) {
    let strength = members.len().try_into().unwrap_or(u8::MAX);
    let rank =
        |posting: &Posting| squad.roles.iter().position(|role| Some(role.id) == posting.role);
    for (index, role) in squad.roles.iter().enumerate() {
        let held = members.iter().filter(|(_, posting)| posting.role == Some(role.id)).count();
        let mut free: Vec<_> = (members.iter_mut())
            .filter(|(agent, _)| role.kind.is_none_or(|kind| kind == agent.kind))
            .filter(|(_, posting)| rank(posting).is_none_or(|own| own > index))
            .collect();
        free.sort_by_key(|(_, posting)| rank(posting).map(std::cmp::Reverse));
        for (_, posting) in free.into_iter().take(usize::from(role.count).saturating_sub(held)) {
            posting.role = Some(role.id);
        }
    }
    members.iter_mut().for_each(|(_, posting)| posting.strength = strength);
}
