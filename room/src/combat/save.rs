//! What a solo save keeps of combat: zones and damage shares. Swings and shots under way are not kept.

use std::collections::BTreeMap;

use aggro_sim::agent::Agent;
use aggro_sim::hazard::PlacedZone;
use aggro_sim::hit::{Attack, Part};
use aggro_sim::id::EnemyId;
use aggro_sim::math::Vec3;
use aggro_sim::pack::Stage;
use aggro_sim::save::{Impossible, Loader, SavedId, require};
use aggro_sim::tick::Tick;
use serde::{Deserialize, Serialize};

use super::Combat;
use super::zones::MAX_ZONES;

/// The most damage of one share, which keeps the sums of shares in range.
const MAX_DAMAGE: u64 = 1 << 52;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedCombat {
    zones: Vec<SavedZone>,
    /// The damage that each enemy has taken, by its id.
    damage: BTreeMap<u32, SavedDamage>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedZone {
    name: String,
    faction: String,
    centre: Vec3,
    start: Tick,
    power: u16,
    /// These three tell the zone from any other: who placed it, when they began to, and by which cue.
    by: SavedId,
    begun: Tick,
    cue: u8,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedDamage {
    player: u64,
    others: u64,
}

impl Combat {
    pub fn save(&self, stage: &Stage) -> SavedCombat {
        let zones = self.zones.lying().iter().map(|zone| SavedZone {
            name: stage.content().zones[zone.zone].name.clone(),
            faction: stage.content().factions[zone.faction].clone(),
            centre: zone.centre,
            start: zone.start,
            power: zone.power,
            by: zone.attack.by.into(),
            begun: zone.attack.start,
            cue: zone.attack.part.number(),
        });
        let damage = self.ledgers.iter().map(|(enemy, ledger)| {
            let mut sums = SavedDamage::default();
            for (dealer, damage) in &ledger.dealt {
                *(if dealer.is_some() { &mut sums.player } else { &mut sums.others }) += damage;
            }
            (enemy.0, sums)
        });
        SavedCombat { zones: zones.collect(), damage: damage.collect() }
    }

    /// `name` is the player's, and `agents` are the enemies that were loaded.
    pub fn load(
        saved: &SavedCombat,
        name: &str,
        agents: &[Agent],
        loader: &mut Loader,
    ) -> Result<Combat, Impossible> {
        require(saved.zones.len() <= MAX_ZONES, "the number of its zones")?;
        let (content, mut combat) = (loader.stage.content(), Combat::default());
        for zone in &saved.zones {
            let &SavedZone { centre, start, power, by, begun, cue, .. } = zone;
            require(centre.is_in_world() && start.max(begun) <= loader.now + 1, "a zone")?;
            let faction =
                loader.find(&content.factions, "faction", &zone.faction, "its zones are gone");
            let zone = loader.find(&content.zones, "zone", &zone.name, "it is gone from the floor");
            let Some((zone, faction)) = zone.zip(faction) else { continue };
            let attack = Attack { by: by.into(), start: begun, part: Part::Zone { cue, age: 0 } };
            combat.zones.lying.push(PlacedZone { attack, faction, zone, centre, start, power });
        }
        for EnemyId(id) in agents.iter().map(|agent| agent.id) {
            let Some(&SavedDamage { player, others }) = saved.damage.get(&id) else { continue };
            require(player.max(others) <= MAX_DAMAGE, "a share of damage")?;
            let shares = [(Some(name.to_owned()), player), (None, others)];
            let dealt = &mut combat.ledgers.entry(EnemyId(id)).or_default().dealt;
            dealt.extend(shares.into_iter().filter(|(_, damage)| *damage > 0));
        }
        Ok(combat)
    }
}
