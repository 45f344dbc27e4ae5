//! How long each zone has shown, and when it last hurt the player.

use std::collections::BTreeMap;

use aggro_client::event::{Attack, Part};
use aggro_sim::content::MIN_WIND_UP;
use aggro_sim::id::ZoneId;
use aggro_sim::tick::Tick;

use super::Mismatch;
use super::sight::Sight;

/// The ticks for which a zone is remembered after it was last shown, beyond its period.
const MEMORY: u32 = 60 * 60;

struct Seen {
    zone: ZoneId,
    first: Tick,
    last: Tick,
    /// The first tick at which it was shown as able to hit.
    armed: Tick,
    every: u32,
    stacks: bool,
    /// The player's tick at its latest confirmed hit.
    hurt: Option<Tick>,
}

#[derive(Default)]
pub(super) struct Zones(BTreeMap<Attack, Seen>);

impl Zones {
    pub fn watch(&mut self, sight: &Sight) {
        let now = sight.tick();
        self.0.retain(|_, seen| now.since(seen.last) <= seen.every + MEMORY);
        for field in sight.hostile_zones() {
            let data = &sight.content.zones[field.zone];
            let seen = self.0.entry(field.attack).or_insert(Seen {
                zone: field.zone,
                first: now,
                last: now,
                armed: Tick::NEVER,
                every: data.every.into(),
                stacks: data.stacks,
                hurt: None,
            });
            seen.last = now;
            if field.armed_in == 0 {
                seen.armed = seen.armed.min(now);
            }
        }
    }

    /// Takes a confirmed hit, and says what was wrong with its timing if it is a zone's.
    pub fn confirm(&mut self, attack: Attack) -> Option<Mismatch> {
        let Part::Zone { cue, age } = attack.part else { return None };
        let (key, at) =
            (Attack { part: Part::Zone { cue, age: 0 }, ..attack }, attack.start + age.into());
        let seen = self.0.get(&key)?;
        let alike = (self.0.iter()).filter(|(other, it)| {
            **other == key || (!seen.stacks && it.zone == seen.zone && seen.first <= it.last)
        });
        let rested = alike.filter_map(|(_, it)| Some(it.hurt? + seen.every)).max();
        let flaw = if at < seen.armed.max(seen.first + MIN_WIND_UP.into()) {
            Some(Mismatch::Unwarned)
        } else {
            rested.is_some_and(|rested| at < rested).then_some(Mismatch::TooOften)
        };
        self.0.get_mut(&key)?.hurt = Some(at);
        flaw
    }
}
