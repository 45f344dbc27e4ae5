//! Holds a resumed room to the room that was saved, and to harming and blaming no one for the gap.

use std::collections::{BTreeMap, BTreeSet};

use aggro_room::status::{PlayerStatus, Status};
use aggro_room::{Note, Progress, Room};
use aggro_sim::agent::Agent;
use aggro_sim::hit::{Outcome, Part};
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::math::Len;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use aggro_sim::timeline::{EnemyOrder, Event};
use aggro_sim::world::World;

use super::ledger::DELIVERY;
use super::{Flaw, Rule};

/// A player who is back within this many ticks of the save has been in their enemies' sight throughout.
const PROMPT: u32 = 2 * TICKS_PER_SECOND;
/// No enemy moves further in a tick.
const STRIDE: Len = Len::metres(2);

/// A room as it was saved, read without its image.
pub(super) struct Likeness {
    pub status: Status,
    pub agents: Vec<Agent>,
    world: World,
    stage: (Progress, u16),
}

fn world(room: &Room) -> &World {
    let server = room.agent_sets().find(|(master, _)| master.is_none());
    &server.expect("the server has a timeline").1.world
}

impl Likeness {
    pub fn of(room: &Room) -> Likeness {
        let agents = room.agent_sets().flat_map(|(_, agents)| agents.iter());
        Likeness {
            status: room.status(),
            agents: agents.map(|(agent, _)| agent.clone()).collect(),
            world: world(room).clone(),
            stage: (room.progress(), room.wave()),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Continuity {
    /// When each body was last given an order, and each enemy a teleport, which may be on its way.
    ordered: BTreeMap<BodyId, Tick>,
    teleported: BTreeMap<EnemyId, Tick>,
    /// The tick of the save that the room last went on from.
    saved: Option<Tick>,
    /// The players who were in play in that save, and have not come back.
    awaited: BTreeSet<PlayerId>,
}

fn keeps(holds: bool, what: impl FnOnce() -> String) -> Result<(), Flaw> {
    Rule::Resumption.require(holds, || format!("resuming lost or changed {}", what()))
}

impl Continuity {
    pub fn review(&mut self, room: &Room, notes: &[Note]) -> Result<(), Flaw> {
        let now = room.now();
        self.follow_orders(notes, now);
        let Some(saved) = self.saved else { return Ok(()) };
        for note in notes {
            // A zone gives each new timeline its warning anew.
            if let Note::Event(Event::Verdict(BodyId::Player(player), verdict)) = note
                && matches!(verdict.outcome, Outcome::Hit | Outcome::Guarded)
                && verdict.attack.by.enemy().is_some()
                && !matches!(verdict.attack.part, Part::Zone { .. })
            {
                Rule::Fairness.require(verdict.attack.start > saved, || {
                    format!("player {player} was hurt by an attack of the save's: {verdict:?}")
                })?;
            }
        }
        if self.awaited.is_empty() {
            return Ok(());
        }
        let players = room.status().players;
        self.awaited.retain(|id| {
            let is_away = |it: &PlayerStatus| it.id == *id && !it.present && it.health > 0;
            now.since(saved) <= PROMPT && players.iter().any(is_away)
        });
        self.awaited.iter().try_for_each(|player| {
            let is_seen = world(room).bodies.iter().any(|it| it.id == BodyId::Player(*player));
            keeps(is_seen, || format!("the enemies' sight of player {player}"))
        })
    }

    fn follow_orders(&mut self, notes: &[Note], now: Tick) {
        for note in notes {
            match *note {
                Note::Player(player, _) => _ = self.ordered.insert(BodyId::Player(player), now),
                Note::Enemy(enemy, order) => {
                    self.ordered.insert(BodyId::Enemy(enemy), now);
                    if matches!(order, EnemyOrder::Teleport(_)) {
                        self.teleported.insert(enemy, now);
                    }
                }
                _ => {}
            }
        }
        self.ordered.retain(|_, at| now.since(*at) <= DELIVERY);
        self.teleported.retain(|_, at| now.since(*at) <= DELIVERY);
    }

    /// Compares a room that has just been resumed with the one that was `saved`. The `notes` are of
    /// its enemies' catching up, and of the orders that were on their way.
    pub fn resume(&mut self, saved: &Likeness, room: &Room, notes: &[Note]) -> Result<(), Flaw> {
        let (old, new) = (&saved.status, room.status());
        self.follow_orders(notes, new.tick);
        self.saved = Some(old.tick);
        self.awaited = old.players.iter().filter(|it| it.present).map(|it| it.id).collect();
        let has = |is_it: &dyn Fn(&Event) -> bool| {
            notes.iter().any(|note| matches!(note, Note::Event(event) if is_it(event)))
        };

        let stage = (new.tick, (room.progress(), room.wave()));
        keeps(stage == (old.tick, saved.stage), || "the encounter's progress".to_owned())?;
        let (before, after) = (&saved.world, world(room));
        let is_same = (before.gates, &before.variables, &before.taken)
            == (after.gates, &after.variables, &after.taken);
        keeps(is_same || has(&|it| matches!(it, Event::Effect(..))), || format!("{before:?}"))?;
        let lost = old.zones.iter().find(|zone| !new.zones.contains(zone));
        keeps(lost.is_none(), || format!("{lost:?}"))?;
        let watchers = old.spectators.iter().map(|it| it.name.as_str());
        keeps(watchers.eq(room.spectator_names()), || "a spectator's place".to_owned())?;

        let seats = |status: &Status| -> Vec<_> {
            status.players.iter().map(|it| (it.id, it.name.clone())).collect()
        };
        keeps(seats(old) == seats(&new), || "a player's place".to_owned())?;
        for (old, new) in old.players.iter().zip(&new.players) {
            let absent = PlayerStatus { present: false, round_trip_ms: None, ..old.clone() };
            let is_ordered = self.ordered.contains_key(&BodyId::Player(old.id));
            keeps(is_ordered || absent == *new, || format!("{old:?}, which is now {new:?}"))?;
        }

        for old in &saved.agents {
            let is_kept = room.agent(old.id).map_or_else(
                || has(&|event| *event == Event::Removed(old.id)),
                |new| self.follows(old, new, saved),
            );
            keeps(is_kept, || format!("{old:?}, which is now {:?}", room.agent(old.id)))?;
        }

        let it = room.counters();
        let charges =
            it.offences + it.unstable + it.absent_verdicts + it.stalls_past_budget + it.hits;
        Rule::Innocence.require(charges == 0, || {
            format!("a player was hurt or blamed as the room resumed: {it:?}")
        })
    }

    /// Whether an enemy is the one that was saved. Its health is the ledger's to check.
    fn follows(&self, old: &Agent, new: &Agent, saved: &Likeness) -> bool {
        let lag = new.tick.since(old.tick);
        let is_mastered =
            saved.status.enemies.iter().any(|it| it.id == old.id && it.master.is_some());
        if lag == 0 && !is_mastered && !self.ordered.contains_key(&BodyId::Enemy(old.id)) {
            return (&old.body, old.focus, &old.senses, &old.brain, old.dice)
                == (&new.body, new.focus, &new.senses, &new.brain, new.dice);
        }
        let is_near = old.body.position().within(new.body.position(), STRIDE * (lag as i32 + 1));
        let is_intent = (old.focus, &old.senses) == (new.focus, &new.senses);
        old.kind == new.kind
            && (is_near || self.teleported.contains_key(&old.id))
            && (is_intent || lag > 0 || self.ordered.contains_key(&BodyId::Enemy(old.id)))
    }
}
