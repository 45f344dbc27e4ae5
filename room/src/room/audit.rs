//! The invariants that a room can check on its own.

use aggro_sim::id::{EnemyId, PlayerId};
use aggro_sim::tick::Tick;

use super::Room;
use crate::combat::MAX_WATCHED;

/// An invariant that does not hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Breach {
    #[error("enemy {0} is not on exactly the timeline that its lease names")]
    Lease(EnemyId),
    #[error("enemy {0} has not lived the ticks that its timeline has")]
    Ticks(EnemyId),
    #[error("there are {size} {what}, and the bound is {bound}")]
    Bound { what: &'static str, size: usize, bound: usize },
}

impl Room {
    /// Call it between ticks, once the outputs have been taken.
    pub fn audit(&self) -> Result<(), Breach> {
        let (leases, seats) = (&self.timelines.leases, self.timelines.connections.seats());
        let masters = leases.iter().map(|(enemy, lease)| (enemy, lease.master()));
        audit_leases(masters, self.residents().collect())?;
        let settings = self.settings();
        within("jobs left over", self.cx.work.len(), 0)?;
        within("enemies", leases.len(), settings.max_enemies)?;
        within("players", seats.len(), settings.max_players)?;
        within("spectators", self.spectator_names().len(), settings.max_spectators)?;
        within("events kept", self.feed().kept().count(), self.feed().limit())?;
        within("hazards watched by a player", self.combat.longest_watchlist(), MAX_WATCHED)?;
        let mut queues = seats.iter().flat_map(|seat| seat.queues());
        queues.try_for_each(|(what, size, bound)| within(what, size, bound))
    }

    fn residents(&self) -> impl Iterator<Item = Resident> {
        let now = self.now();
        self.agent_sets().flat_map(move |(master, agents)| {
            let mirror = master.and_then(|player| self.mirror(player));
            // An enemy can reach a mirror before that mirror has reached its release.
            let due = (mirror.map_or(now, |timeline| timeline.tick()).min(now), now);
            agents.iter().map(move |(it, _)| Resident { enemy: it.id, master, tick: it.tick, due })
        })
    }
}

/// An enemy as found on a timeline.
#[derive(Clone, Copy)]
struct Resident {
    enemy: EnemyId,
    master: Option<PlayerId>,
    tick: Tick,
    /// The least and the most that its tick may be.
    due: (Tick, Tick),
}

/// `leases` are in order of id.
fn audit_leases(
    leases: impl Iterator<Item = (EnemyId, Option<PlayerId>)>,
    mut residents: Vec<Resident>,
) -> Result<(), Breach> {
    residents.sort_unstable_by_key(|resident| resident.enemy);
    let mut residents = residents.into_iter();
    for (enemy, master) in leases {
        let Resident { tick, due, .. } = match residents.next() {
            Some(found) if (found.enemy, found.master) == (enemy, master) => found,
            found => return Err(Breach::Lease(found.map_or(enemy, |it| it.enemy.min(enemy)))),
        };
        if !(due.0..=due.1).contains(&tick) {
            return Err(Breach::Ticks(enemy));
        }
    }
    residents.next().map_or(Ok(()), |extra| Err(Breach::Lease(extra.enemy)))
}

fn within(what: &'static str, size: usize, bound: usize) -> Result<(), Breach> {
    if size <= bound { Ok(()) } else { Err(Breach::Bound { what, size, bound }) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENEMY: EnemyId = EnemyId(7);
    const SOUND: Resident =
        Resident { enemy: ENEMY, master: None, tick: Tick(9), due: (Tick(9), Tick(9)) };

    fn audit(residents: &[Resident]) -> Result<(), Breach> {
        audit_leases([(ENEMY, None)].into_iter(), residents.to_vec())
    }

    #[test]
    fn an_enemy_must_be_on_exactly_the_timeline_of_its_lease() {
        let elsewhere = Resident { master: Some(PlayerId(0)), ..SOUND };
        assert_eq!(audit(&[SOUND]), Ok(()));
        for residents in [&[][..], &[elsewhere], &[SOUND, elsewhere], &[SOUND, SOUND]] {
            assert_eq!(audit(residents), Err(Breach::Lease(ENEMY)));
        }
    }

    #[test]
    fn an_enemy_may_neither_trail_its_timeline_nor_lead_the_room() {
        for tick in [Tick(8), Tick(10)] {
            assert_eq!(audit(&[Resident { tick, ..SOUND }]), Err(Breach::Ticks(ENEMY)));
        }
    }
}
