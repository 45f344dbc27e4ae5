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
        self.audit_leases()?;
        within("enemies", self.leases.len(), self.settings.max_enemies)?;
        within("players", self.seats.len(), self.settings.max_players)?;
        within("events kept", self.feed.kept().count(), self.settings.kept_events.max(1))?;
        self.seats.iter().try_for_each(audit_seat)
    }

    fn audit_leases(&self) -> Result<(), Breach> {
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
    use std::sync::Arc;

    use aggro_sim::brain::Registry;
    use aggro_sim::pack::Stage;

    use super::*;
    use crate::Settings;

    /// A sound room, and one of its enemies.
    fn room() -> (Room, EnemyId) {
        let pack = Arc::new(aggro_pack::embedded(&Registry::default()).unwrap());
        let mut room =
            Room::new(Stage::new(pack, Some("skirmish"), None).unwrap(), Settings::default());
        room.tick();
        assert_eq!(room.audit(), Ok(()));
        let enemy = *room.leases.keys().next().unwrap();
        (room, enemy)
    }

    #[test]
    fn an_enemy_on_a_timeline_that_its_lease_does_not_name_is_a_breach() {
        let (mut room, enemy) = room();
        room.leases.get_mut(&enemy).unwrap().master = Some(PlayerId(0));
        assert_eq!(room.audit(), Err(Breach::Lease(enemy)));
    }

    #[test]
    fn an_enemy_on_no_timeline_is_a_breach() {
        let (mut room, enemy) = room();
        room.own = aggro_sim::timeline::Troop::new(true);
        assert_eq!(room.audit(), Err(Breach::Lease(enemy)));
    }

    #[test]
    fn an_enemy_that_missed_a_tick_is_a_breach() {
        let (mut room, enemy) = room();
        room.tick = room.tick + 1;
        assert_eq!(room.audit(), Err(Breach::Ticks(enemy)));
    }

    #[test]
    fn a_collection_past_its_bound_is_a_breach() {
        let (mut room, _) = room();
        room.settings.max_enemies = 3;
        assert!(matches!(room.audit(), Err(Breach::Bound { what: "enemies", .. })));
    }
}
