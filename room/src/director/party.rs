//! Where players enter, and what follows their deaths.

use std::collections::BTreeMap;

use aggro_protocol::item::News;
use aggro_sim::id::{BodyId, PlayerId};
use aggro_sim::level::Spot;
use aggro_sim::math::{Len, Vec3};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::PlayerOrder;

use super::Progress;
use crate::feed::Happening;
use crate::room::Room;
use crate::seat::Seat;

/// When each dead player respawns.
pub(super) type Respawns = BTreeMap<PlayerId, Tick>;

pub(super) fn is_being_moved(seat: &Seat) -> bool {
    seat.coming_orders().any(|it| matches!(it, PlayerOrder::Respawn(_) | PlayerOrder::Teleport(_)))
}

/// Dead, with nothing on its way to change that.
fn is_down(seat: &Seat) -> bool {
    let raises = |it: &_| matches!(it, PlayerOrder::Respawn(_) | PlayerOrder::Revive { .. });
    !seat.player().body.is_alive() && !seat.coming_orders().any(raises)
}

impl Room {
    pub(crate) fn entrance(&self, player: PlayerId) -> Spot {
        let entrances = &self.director.entrances;
        let at = entrances.get(player.0 as usize % entrances.len().max(1));
        self.stage.level().nearest(at.copied().unwrap_or_default())
    }

    pub(super) fn await_respawn(&mut self, player: PlayerId) {
        if let Some(wait) = self.stage.encounter().player_respawn {
            self.director.respawns.insert(player, self.tick + wait);
        }
    }

    /// Calls a wipe, or takes one back, and respawns the players who are due.
    pub(super) fn watch_party(&mut self) {
        let is_open = self.director.ending.is_none() && self.director.win.due.is_none();
        if let Some(wipe) = self.stage.encounter().wipe {
            // An abandoned fight is reset too, or the next party would find its gates shut.
            let is_abandoned = wipe.reset.is_some() && self.director.beats > 0;
            let is_lost = self.seats.iter().all(is_down) && (!self.is_empty() || is_abandoned);
            if is_open && is_lost {
                self.end(Progress::Wiped, wipe.reset);
            } else if self.progress() == Progress::Wiped && wipe.reset.is_none() && !is_lost {
                self.director.ending = None;
            }
        }
        if self.progress() == Progress::Wiped && self.director.reset_at.is_some() {
            return;
        }
        let now = self.tick;
        let due: Vec<_> = self.director.respawns.extract_if(.., |_, at| *at <= now).collect();
        for (player, _) in due {
            if let Some(seat) = self.seat_of(player).filter(|seat| is_down(&self.seats[*seat])) {
                self.order_player(seat, PlayerOrder::Respawn(self.entrance(player)));
            }
        }
    }

    /// Serves a motion's `revive` cue.
    pub(crate) fn raise(&mut self, by: BodyId, at: Vec3, radius: Len, percent: u8) {
        let stage = self.stage.clone();
        let content = stage.content();
        let build = match by {
            BodyId::Player(id) => self.seat_of(id).map(|it| self.seats[it].player().build(content)),
            BodyId::Enemy(id) => self.leases.get(&id).map(|it| &content.kinds[it.kind].build),
        };
        for index in 0..self.seats.len() {
            let (seat, player) = (&self.seats[index], self.seats[index].player());
            let is_ally = build.is_some_and(|build| build.faction == player.build(content).faction);
            if is_ally && is_down(seat) && player.position().within(at, radius) {
                self.order_player(index, PlayerOrder::Revive { percent });
            }
        }
    }

    pub(crate) fn player_revived(&mut self, id: PlayerId) {
        self.director.respawns.remove(&id);
        self.outdate_worlds();
        if let Some(player) = self.name_of(Some(id)) {
            self.record_event(Happening::Revived { player }, News::Revived(id));
        }
    }
}
