//! One fight between bots and an encounter, and what it showed.

use std::collections::{BTreeMap, BTreeSet};

use aggro_client_sim::{Conditions, Fight, Pilot, Report};
use aggro_room::feed::{Happening, Who};
use aggro_room::{JoinError, Progress, Room, Settings};
use aggro_sim::brain::{NodeId, NodeKind};
use aggro_sim::content::Policy;
use aggro_sim::id::EnemyId;
use aggro_sim::pack::Stage;
use aggro_sim::tick::Tick;

use super::goal::{Goal, HitList};
use crate::insight::{DecisionCursor, trace_all};

pub const ROUND_TRIP_MS: u64 = 60;
/// The times to kill that one fight keeps for each kind.
const MAX_KILLS: usize = 1000;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Ending {
    Won,
    Lost,
    #[default]
    OutOfTime,
}

/// How often each of some things happened.
pub type Counts = BTreeMap<String, u32>;

#[derive(Default)]
pub struct FightResult {
    pub ending: Ending,
    pub ticks: u32,
    /// For each kind, the ticks from the first wound of each that was killed to its death.
    pub kills: BTreeMap<String, Vec<u32>>,
    /// For each kind, the actions that it began.
    pub actions: BTreeMap<String, Counts>,
    /// How the attacks on the bots ended.
    pub attacks: Counts,
}

/// What must be remembered while a fight is played.
#[derive(Default)]
struct Referee {
    result: FightResult,
    decisions: DecisionCursor,
    wounded: BTreeMap<EnemyId, Tick>,
    /// The tick from which each enemy has been in the fight.
    engaged: BTreeMap<EnemyId, Tick>,
    /// When each enemy last began each action.
    begun: BTreeMap<(EnemyId, NodeId), Tick>,
    fallen: BTreeSet<Option<String>>,
}

impl FightResult {
    /// Plays one fight. The result is `None` if `goes_on` stopped it.
    pub fn play(
        stage: &Stage,
        (bots, seed, most_ticks): (usize, u64, u32),
        goes_on: impl Fn() -> bool,
    ) -> Result<Option<FightResult>, JoinError> {
        let mut fight = Fight::new(stage.clone(), Settings { seed, ..Settings::default() });
        for bot in 0..bots {
            let pilot = Pilot::bot(seed.wrapping_mul(64).wrapping_add(bot as u64));
            fight.join(&format!("bot-{bot}"), Conditions::rtt(ROUND_TRIP_MS), pilot)?;
        }
        let (goal, mut hit_list) = (Goal::of(stage, bots), HitList::new(stage, bots));
        let (mut referee, mut cursor) = (Referee::default(), 0);
        let ending = loop {
            if !goes_on() {
                return Ok(None);
            }
            trace_all(&mut fight.room);
            fight.step();
            referee.result.ticks += 1;
            let room = &fight.room;
            for event in room.feed().after(cursor).into_iter().flatten() {
                hit_list.note(&event.what);
                referee.note(event.tick, &event.what);
            }
            cursor = room.feed().last();
            referee.count_actions(room);
            let is_late = referee.result.ticks >= most_ticks;
            let have_all_died = stage.encounter().wipe.is_none() && referee.fallen.len() == bots;
            match (referee.result.ending, goal) {
                (declared @ (Ending::Won | Ending::Lost), _) => break declared,
                (_, Goal::KillEachOnce) if hit_list.is_done() => break Ending::Won,
                _ if have_all_died => break Ending::Lost,
                (_, Goal::Survive) if is_late => break Ending::Won,
                _ if is_late => break Ending::OutOfTime,
                _ => {}
            }
        };
        Ok(Some(FightResult { ending, attacks: attacks(&fight.report()), ..referee.result }))
    }
}

fn attacks(report: &Report) -> Counts {
    let Report { hits, evades, guards, parries, .. } = *report;
    let all = [("hit", hits), ("evaded", evades), ("guarded", guards), ("parried", parries)];
    let happened = all.into_iter().filter(|(_, count)| *count > 0);
    happened.map(|(word, count)| (word.to_owned(), count as u32)).collect()
}

impl Referee {
    fn note(&mut self, tick: Tick, what: &Happening) {
        match what {
            Happening::Won => self.result.ending = Ending::Won,
            Happening::Wiped => self.result.ending = Ending::Lost,
            Happening::Hit { victim: Who::Enemy { enemy, .. }, damage: 1.., .. } => {
                self.wounded.entry(*enemy).or_insert(tick);
            }
            Happening::Died { body: Who::Enemy { enemy, kind: Some(kind) }, .. } => {
                if let Some(first) = self.wounded.remove(enemy) {
                    let times = self.result.kills.entry(kind.clone()).or_default();
                    times.extend((times.len() < MAX_KILLS).then_some(tick.since(first)));
                }
            }
            Happening::Died { body: Who::Player { player }, .. } => {
                self.fallen.insert(player.clone());
            }
            _ => {}
        }
    }

    /// Counts the actions that enemies in the fight have begun. An enemy is in it from its first
    /// target or wound, or from the encounter's start if it takes no targets.
    fn count_actions(&mut self, room: &Room) {
        let content = room.stage().content();
        let has_started = room.progress() != Progress::Waiting;
        for (agent, _) in room.agent_sets().flat_map(|(_, agents)| agents.iter()) {
            let takes_none = agent.data(content).targeting.policy == Policy::None;
            if agent.focus.target.is_some()
                || self.wounded.contains_key(&agent.id)
                || (takes_none && has_started)
            {
                self.engaged.entry(agent.id).or_insert(agent.tick);
            }
        }
        self.decisions.each(room, |agent, node, tick| {
            let brain = agent.brain_data(content);
            let is_engaged = self.engaged.get(&agent.id).is_some_and(|since| *since <= tick);
            if !is_engaged || !matches!(brain.nodes[node].kind, NodeKind::Action { .. }) {
                return;
            }
            // An action that ends at once, and is chosen again on each tick, is one choice.
            if self.begun.insert((agent.id, node), tick).is_none_or(|last| tick.since(last) > 1) {
                let counts =
                    self.result.actions.entry(agent.data(content).name.clone()).or_default();
                *counts.entry(brain.describe(node, content)).or_default() += 1;
            }
        });
    }
}
