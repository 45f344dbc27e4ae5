//! One fight between bots and an encounter, and what it showed.

use std::collections::{BTreeMap, BTreeSet};

use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_room::feed::{Happening, Who};
use aggro_room::{JoinError, Settings};
use aggro_sim::brain::NodeKind;
use aggro_sim::id::EnemyId;
use aggro_sim::pack::Stage;
use aggro_sim::tick::Tick;

use crate::insight::{DecisionCursor, trace_all};

const ROUND_TRIP_MS: u64 = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Won,
    Lost,
    OutOfTime,
}

#[derive(Default)]
pub struct FightResult {
    pub ticks: u32,
    /// For each enemy killed, its kind and the ticks from its first wound.
    pub kills: Vec<(String, u32)>,
    /// Times that each kind began each action.
    pub uses: BTreeMap<(String, String), u32>,
    wounded: BTreeMap<EnemyId, Tick>,
    /// The enemies that were there at the start, and have not died.
    alive: BTreeSet<EnemyId>,
    fallen: BTreeSet<Option<String>>,
}

impl FightResult {
    /// Plays one fight, which the encounter's own rules end. Where it has none, the bots win once
    /// every enemy that it began with has died, and lose once each bot has. The result is `None` if
    /// `goes_on` stopped the fight.
    pub fn play(
        stage: &Stage,
        (bots, seed, most_ticks): (usize, u64, u32),
        goes_on: impl Fn() -> bool,
    ) -> Result<Option<(Ending, FightResult)>, JoinError> {
        let mut fight = Fight::new(stage.clone(), Settings { seed, ..Settings::default() });
        for bot in 0..bots {
            let pilot = Pilot::bot(seed.wrapping_mul(64).wrapping_add(bot as u64));
            fight.join(&format!("bot-{bot}"), Conditions::rtt(ROUND_TRIP_MS), pilot)?;
        }
        let (content, encounter) = (stage.content(), stage.encounter());
        let (mut result, mut decisions, mut cursor) =
            (FightResult::default(), DecisionCursor::default(), 0);
        let players = content.classes.rows()[0].build.faction;
        let mut has_foes = false;
        while result.ticks < most_ticks {
            if !goes_on() {
                return Ok(None);
            }
            trace_all(&mut fight.room);
            fight.step();
            result.ticks += 1;
            let room = &fight.room;
            if !has_foes {
                let all = room.agent_sets().flat_map(|(_, agents)| agents.iter()).map(|(it, _)| it);
                let foes = all.filter(|it| it.data(content).build.faction != players);
                result.alive.extend(foes.map(|it| it.id));
                has_foes = !result.alive.is_empty();
            }
            decisions.each(room, |agent, node| {
                let brain = agent.brain_data(content);
                if matches!(brain.nodes[node].kind, NodeKind::Action { .. }) {
                    let key = (agent.data(content).name.clone(), brain.describe(node, content));
                    *result.uses.entry(key).or_default() += 1;
                }
            });
            let events = room.feed().after(cursor).into_iter().flatten();
            let declared = events.filter_map(|event| result.note(event.tick, &event.what)).last();
            cursor = room.feed().last();
            let is_clear = has_foes
                && result.alive.is_empty()
                && room.wave() as usize == encounter.waves.len();
            let ending = declared
                .or((encounter.win.is_none() && is_clear).then_some(Ending::Won))
                .or((encounter.wipe.is_none() && result.fallen.len() == bots)
                    .then_some(Ending::Lost));
            if let Some(ending) = ending {
                return Ok(Some((ending, result)));
            }
        }
        Ok(Some((Ending::OutOfTime, result)))
    }

    fn note(&mut self, tick: Tick, what: &Happening) -> Option<Ending> {
        match what {
            Happening::Won => return Some(Ending::Won),
            Happening::Wiped => return Some(Ending::Lost),
            Happening::Hit { victim: Who::Enemy { enemy, .. }, damage: 1.., .. } => {
                self.wounded.entry(*enemy).or_insert(tick);
            }
            Happening::Died { body: Who::Enemy { enemy, kind }, .. } => {
                self.alive.remove(enemy);
                let took = self.wounded.remove(enemy).map(|first| tick.since(first));
                self.kills.extend(kind.clone().zip(took));
            }
            Happening::Despawned { enemy, .. } => _ = self.alive.remove(enemy),
            Happening::Died { body: Who::Player { player }, .. } => {
                self.fallen.insert(player.clone());
            }
            _ => {}
        }
        None
    }
}
