//! Holds each zone to one hit on a body in each of its periods, whichever timelines judged them.

use std::collections::{BTreeMap, BTreeSet};

use aggro_room::{Note, Room};
use aggro_sim::hit::{Attack, Part};
use aggro_sim::id::BodyId;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::Event;

use super::{Flaw, Rule};

/// The ticks at which each zone hit each body. A hit that follows an enemy can arrive out of order.
#[derive(Clone, Default)]
pub(super) struct Periods(BTreeMap<(Attack, BodyId), BTreeSet<Tick>>);

impl Periods {
    pub fn review(&mut self, room: &Room, notes: &[Note]) -> Result<(), Flaw> {
        for note in notes {
            let (body, attack, hit) = match note {
                Note::Event(Event::Verdict(body, it)) => (*body, it.attack, it.hit),
                Note::Event(Event::Aided(body, it)) => (*body, it.attack, it.hit),
                _ => continue,
            };
            let Part::Zone { cue, age } = attack.part else { continue };
            let zones = room.stage().content().zones.rows().iter().filter(|zone| zone.hit == hit);
            let every = zones.map(|zone| u32::from(zone.every)).min().unwrap_or(1);
            let (zone, at) =
                (Attack { part: Part::Zone { cue, age: 0 }, ..attack }, attack.start + age.into());
            let hits = self.0.entry((zone, body)).or_default();
            let other = hits.range(at - (every - 1)..at + every).next();
            Rule::ZonePeriod.require(other.is_none(), || {
                format!("{zone:?} hit {body:?} at tick {at}, and at {other:?}")
            })?;
            hits.insert(at);
        }
        Ok(())
    }

    /// How many hits zones have dealt.
    pub fn hits(&self) -> u64 {
        self.0.values().map(|hits| hits.len() as u64).sum()
    }
}
