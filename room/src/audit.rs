//! The invariants that a room can check on its own, and the notes from which a simulator checks the
//! rest.

use aggro_protocol::item::{Epoch, MAX_BACKLOG};
use aggro_sim::id::{EnemyId, PlayerId};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{EnemyOrder, Event, MAX_HAZARDS, PlayerOrder};

use crate::mirror::MAX_LEAD;
use crate::room::Room;
use crate::seat::Seat;
use crate::settings::MAX_STALL_TICKS;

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

/// Something that happened inside a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A mirror executed a frame.
    Frame {
        player: PlayerId,
        epoch: Epoch,
        tick: Tick,
        checksum: u32,
    },
    /// An event of any server-side timeline.
    Event(Event),
    /// An order, as it is first given.
    Enemy(EnemyId, EnemyOrder),
    Player(PlayerId, PlayerOrder),
}

impl Room {
    /// From now on, keeps notes and traces every enemy, which changes nothing that the room does.
    /// The caller must [`take_notes`](Room::take_notes) after each tick.
    pub fn keep_notes(&mut self) {
        self.notes.get_or_insert_default();
        self.leases.keys().for_each(|enemy| self.own.trace(*enemy, true));
    }

    pub fn take_notes(&mut self) -> Vec<Note> {
        self.notes.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The offset that a connection's item stream has reached.
    pub fn stream_offset(&self, player: PlayerId) -> Option<u64> {
        Some(self.seats[self.seat_of(player)?].link.as_ref()?.sent())
    }

    #[inline]
    pub(crate) fn note(&mut self, note: impl FnOnce(&Room) -> Option<Note>) {
        if self.notes.is_some() {
            let note = note(self);
            self.notes.get_or_insert_default().extend(note);
        }
    }

    pub(crate) fn note_frame(&mut self, seat: usize) {
        self.note(|room| {
            let seat = &room.seats[seat];
            let timeline = &seat.mirror()?.timeline;
            let (tick, checksum) = (timeline.tick(), timeline.checksum());
            Some(Note::Frame { player: seat.id, epoch: seat.epoch, tick, checksum })
        });
    }

    /// Call it between ticks, once the outputs have been taken.
    pub fn audit(&self) -> Result<(), Breach> {
        let leases = self.leases.iter().map(|(enemy, lease)| (*enemy, lease.master));
        audit_leases(leases, self.residents().collect())?;
        within("enemies", self.leases.len(), self.settings.max_enemies)?;
        within("players", self.seats.len(), self.settings.max_players)?;
        within("events kept", self.feed.kept().count(), self.settings.kept_events.max(1))?;
        self.seats.iter().try_for_each(audit_seat)
    }

    fn residents(&self) -> impl Iterator<Item = Resident> {
        self.agent_sets().flat_map(|(master, agents)| {
            let mirror = master.and_then(|player| self.mirror(player));
            let lived = mirror.map_or(self.tick, |timeline| timeline.tick()).min(self.tick);
            // An enemy can reach a mirror before that mirror has reached its release.
            let due = (lived, self.tick);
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

fn audit_seat(seat: &Seat) -> Result<(), Breach> {
    // The item that overruns a backlog is kept whole.
    let backlog = seat.link.as_ref().map_or(0, |link| link.backlog());
    within("bytes in a backlog", backlog, 2 * MAX_BACKLOG)?;
    within("hazards watched by a player", seat.watched.len(), 8 * MAX_HAZARDS)?;
    let Some(mirror) = seat.mirror() else { return Ok(()) };
    let waiting = mirror.newest_frame().since(mirror.timeline.tick());
    within("frames waiting", waiting as usize, (MAX_LEAD + MAX_STALL_TICKS) as usize)?;
    within("stimuli unapplied", mirror.unapplied().count(), MAX_BACKLOG)?;
    within("shots on a timeline", mirror.timeline.dangers().shots().len(), MAX_HAZARDS)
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
