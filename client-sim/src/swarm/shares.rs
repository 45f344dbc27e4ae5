//! Holds the shares of each kill to the damage that its enemy took.

use std::collections::BTreeMap;

use aggro_room::feed::{Happening, Who};
use aggro_room::{Note, Room};
use aggro_sim::id::{BodyId, EnemyId};
use aggro_sim::timeline::Event;

use super::{Flaw, Rule};

#[derive(Clone, Default)]
pub(super) struct Shares {
    /// The damage that each enemy has taken since it was last whole.
    dealt: BTreeMap<EnemyId, u64>,
    /// The last event of the feed that has been read.
    cursor: u64,
}

impl Shares {
    pub fn review(&mut self, room: &Room, notes: &[Note]) -> Result<(), Flaw> {
        let mut kills = BTreeMap::new();
        for note in notes {
            let Note::Event(event) = note else { continue };
            match *event {
                Event::Verdict(BodyId::Enemy(enemy), verdict) => self.add(enemy, verdict.damage),
                Event::Harmed(BodyId::Enemy(enemy), lost) | Event::Poisoned { enemy, lost, .. } => {
                    self.add(enemy, lost);
                }
                Event::Died(BodyId::Enemy(enemy)) => {
                    kills.insert(enemy, self.dealt.remove(&enemy).unwrap_or(0));
                }
                Event::Restored(enemy) | Event::Removed(enemy) => _ = self.dealt.remove(&enemy),
                _ => {}
            }
        }
        let cursor = std::mem::replace(&mut self.cursor, room.feed().last());
        for event in room.feed().after(cursor).into_iter().flatten() {
            if let Happening::Died { body: Who::Enemy { enemy, .. }, shares, .. } = &event.what {
                let (dealt, shared) = (kills.get(enemy), shares.iter().map(|it| it.damage).sum());
                Rule::Shares.require(dealt == Some(&shared), || {
                    format!("enemy {enemy} took {dealt:?} damage, and its shares are {shares:?}")
                })?;
            }
        }
        Ok(())
    }

    fn add(&mut self, enemy: EnemyId, damage: i32) {
        *self.dealt.entry(enemy).or_default() += u64::try_from(damage).unwrap_or(0);
    }
}
