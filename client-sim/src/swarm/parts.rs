//! Holds each part to breaking once: in the verdicts, on its enemy and in the room's events.

use std::collections::{BTreeMap, BTreeSet};

use aggro_room::feed::Happening;
use aggro_room::{Note, Room};
use aggro_sim::id::{BodyId, EnemyId, PartId};
use aggro_sim::timeline::Event;

use super::{Flaw, Rule};

#[derive(Clone, Default)]
pub(super) struct Parts {
    /// The parts of each enemy that a verdict has broken.
    broken: BTreeMap<EnemyId, BTreeSet<PartId>>,
    /// The last event of the feed that has been read.
    cursor: u64,
}

impl Parts {
    pub fn review(&mut self, room: &Room, notes: &[Note]) -> Result<(), Flaw> {
        let mut breaks = 0;
        for note in notes {
            if let Note::Event(Event::Verdict(BodyId::Enemy(enemy), verdict)) = note
                && let Some(part) = verdict.part.filter(|_| verdict.breaks)
            {
                breaks += 1;
                let is_new = self.broken.entry(*enemy).or_default().insert(part);
                Rule::PartBreaksOnce
                    .require(is_new, || format!("{part:?} of enemy {enemy} broke again"))?;
            }
        }
        let cursor = std::mem::replace(&mut self.cursor, room.feed().last());
        let events = room.feed().after(cursor).into_iter().flatten();
        let told = events.filter(|event| matches!(event.what, Happening::Broke { .. })).count();
        Rule::PartBreaksOnce.require(told == breaks, || {
            format!("{breaks} parts broke, and the backend was told of {told}")
        })?;

        self.broken.retain(|enemy, _| room.agent(*enemy).is_some());
        for (agent, _) in room.agent_sets().flat_map(|(_, agents)| agents.iter()) {
            let hurtboxes = agent.hurtboxes(room.stage().content());
            if hurtboxes.build.parts.is_empty() && !self.broken.contains_key(&agent.id) {
                continue;
            }
            let parts = hurtboxes.build.parts.iter().enumerate();
            let actual: BTreeSet<_> =
                parts.filter(|(at, _)| hurtboxes.broken.has(*at)).map(|(_, it)| it.id).collect();
            // An enemy that has been made whole may have its parts back.
            if actual.is_empty() && agent.body.health == agent.body.max_health {
                self.broken.remove(&agent.id);
            }
            let known = self.broken.get(&agent.id);
            Rule::PartBreaksOnce.require(known.into_iter().flatten().eq(&actual), || {
                format!("enemy {} has {actual:?} broken, and its verdicts {known:?}", agent.id)
            })?;
        }
        Ok(())
    }
}
