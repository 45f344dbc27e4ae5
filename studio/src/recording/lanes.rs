//! Each enemy's life in a recording: who mastered it when, and how its attacks ended.

use std::collections::BTreeMap;

use aggro_room::record::{Header, Subject, Track};
use serde::Serialize;

const MAX_LANES: usize = 4096;
/// The most handoffs and verdicts that are kept, in all lanes together.
const MAX_MARKS: usize = 200_000;

#[derive(Default, Serialize)]
pub struct Lane {
    enemy: u32,
    kind: String,
    /// The tick at which each master took the enemy. `None` is the server.
    masters: Vec<(u32, Option<String>)>,
    last_tick: u32,
    died: Option<u32>,
    /// The tick, the outcome and the victim's name of each of the enemy's attacks on a player.
    verdicts: Vec<(u32, String, String)>,
}

#[derive(Default)]
pub struct Lanes {
    pub lanes: BTreeMap<u32, Lane>,
    pub players: BTreeMap<u32, String>,
    marks: usize,
}

impl Lanes {
    pub fn is_full(&self) -> bool {
        self.lanes.len() >= MAX_LANES || self.marks >= MAX_MARKS
    }

    pub fn name(&self, player: u32) -> String {
        self.players.get(&player).cloned().unwrap_or_else(|| format!("player {player}"))
    }

    pub fn add(&mut self, track: &Track, header: &Header) {
        self.players.extend(track.players.iter().cloned());
        let figures =
            track.samples.iter().flat_map(|it| it.figures.iter().map(|figure| (it.tick, figure)));
        for (tick, figure) in figures {
            let (Subject::Enemy(enemy), false) = (figure.id, self.is_full()) else { continue };
            let master = figure.master.map(|player| self.name(player));
            let lane = self.lanes.entry(enemy).or_insert_with(|| {
                let kind = header.kinds.get(figure.kind as usize).map(|it| it.name.clone());
                Lane { enemy, kind: kind.unwrap_or_default(), ..Lane::default() }
            });
            if lane.masters.last().is_none_or(|(_, last)| *last != master) {
                lane.masters.push((tick, master));
                self.marks += 1;
            }
            lane.last_tick = tick;
            lane.died = lane.died.or((figure.health <= 0).then_some(tick));
        }
        for verdict in &track.verdicts {
            if let (Subject::Enemy(enemy), Subject::Player(player), false) =
                (verdict.attacker, verdict.victim, self.is_full())
            {
                let mark = (verdict.tick, verdict.outcome.clone(), self.name(player));
                self.lanes.entry(enemy).and_modify(|lane| lane.verdicts.push(mark));
                self.marks += 1;
            }
        }
    }
}
