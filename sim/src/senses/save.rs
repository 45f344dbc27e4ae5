//! What a save keeps of an enemy's senses: all that its sensors could not find out again.

use serde::{Deserialize, Serialize};

use super::memory::Memory;
use super::{MAX_CONTACTS, Percept, Senses};
use crate::math::Vec3;
use crate::save::{Impossible, SavedId, require};
use crate::tick::Tick;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedSenses {
    foes: Vec<SavedFoe>,
    /// Counts incoming attacks, each of which a `chance` rolls for once.
    attacks: u8,
    hurt: Option<Tick>,
    taunt: Option<(SavedId, Tick)>,
    returning: bool,
    awaits_reset: bool,
    noise: Option<(Vec3, Tick)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedFoe {
    id: SavedId,
    at: Vec3,
    /// In thousandths of a point of damage.
    threat: u32,
    heard: bool,
    in_cone: bool,
    clear: bool,
    /// Where and when the foe was last perceived.
    known: Option<(Vec3, Tick)>,
    told: Option<Tick>,
}

impl SavedSenses {
    pub fn of(senses: &Senses) -> SavedSenses {
        let pair = |memory: Memory| (memory.place.get(), memory.tick);
        let foes = senses.contacts.iter().map(|contact| {
            let Percept { threat, heard, in_cone, clear, told, .. } = *contact;
            let (id, at, known) =
                (contact.id.into(), contact.position.get(), contact.memory.map(pair));
            SavedFoe { id, at, threat, heard, in_cone, clear, known, told }
        });
        SavedSenses {
            foes: foes.collect(),
            attacks: senses.attacks,
            hurt: senses.hurt,
            taunt: senses.taunt.map(|(by, end)| (by.into(), end)),
            returning: senses.returning,
            awaits_reset: senses.awaits_reset,
            noise: senses.noise.map(pair),
        }
    }

    pub fn load(&self) -> Result<Senses, Impossible> {
        require(self.foes.len() <= MAX_CONTACTS, "the number of an enemy's foes")?;
        let memory = |(place, tick): (Vec3, Tick)| Memory { place: place.into(), tick };
        let contacts = self.foes.iter().map(|foe| {
            let SavedFoe { threat, heard, in_cone, clear, told, .. } = *foe;
            let (new, memory) = (Percept::new(foe.id.into(), foe.at.into()), foe.known.map(memory));
            Percept { threat, heard, in_cone, clear, told, memory, ..new }
        });
        Ok(Senses {
            contacts: contacts.collect(),
            attacks: self.attacks,
            hurt: self.hurt,
            taunt: self.taunt.map(|(by, end)| (by.into(), end)),
            returning: self.returning,
            awaits_reset: self.awaits_reset,
            noise: self.noise.map(memory),
            ..Senses::default()
        })
    }
}
