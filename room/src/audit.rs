//! The invariants that a room can check on its own, between ticks.

use aggro_sim::id::EnemyId;

use crate::room::Room;

/// An invariant that does not hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Breach {
    #[error("enemy {0} is not on exactly the timeline that its lease names")]
    Lease(EnemyId),
    #[error("enemy {0} has not lived the ticks that its timeline has")]
    Ticks(EnemyId),
}

impl Room {
    pub fn audit(&self) -> Result<(), Breach> {
        for (master, troop) in self.troops() {
            let mirror = master.and_then(|player| self.mirror(player));
            let lived = mirror.map_or(self.tick, |timeline| timeline.tick()).min(self.tick);
            for (capsule, _) in troop.iter() {
                if self.leases.get(&capsule.id).is_none_or(|lease| lease.master != master) {
                    return Err(Breach::Lease(capsule.id));
                }
                // An enemy can reach a mirror before that mirror has reached its release.
                if !(lived..=self.tick).contains(&capsule.tick) {
                    return Err(Breach::Ticks(capsule.id));
                }
            }
        }
        let lost = self.leases.keys().find(|enemy| self.capsule(**enemy).is_none());
        lost.map_or(Ok(()), |enemy| Err(Breach::Lease(*enemy)))
    }
}
