//! Where players enter, and what follows their deaths.

use std::collections::BTreeMap;

use aggro_protocol::item::News;
use aggro_sim::id::{BodyId, PlayerId};
use aggro_sim::level::Spot;
use aggro_sim::math::{Len, Vec3};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::PlayerOrder;

use super::{Director, Progress};
use crate::connections::Seat;
use crate::context::Context;
use crate::feed::Happening;
use crate::timelines::Timelines;
use crate::work::Job;

/// When each dead player respawns.
pub(super) type Respawns = BTreeMap<PlayerId, Tick>;

pub(super) fn is_being_moved(seat: &Seat) -> bool {
    seat.coming_orders().any(|it| matches!(it, PlayerOrder::Respawn(_) | PlayerOrder::Teleport(_)))
}

/// Whether a player is dead, with no order on its way to change that.
fn is_down(seat: &Seat) -> bool {
    let raises = |it: &_| matches!(it, PlayerOrder::Respawn(_) | PlayerOrder::Revive { .. });
    !seat.player().body.is_alive() && !seat.coming_orders().any(raises)
}

/// Serves a motion's `revive` cue.
pub(crate) fn raise_allies(
    by: BodyId,
    at: Vec3,
    radius: Len,
    percent: u8,
    timelines: &Timelines,
    cx: &mut Context,
) {
    let content = cx.stage.content();
    let build = match by {
        BodyId::Player(id) => timelines.connections.seat(id).map(|it| it.player().build(content)),
        BodyId::Enemy(id) => timelines.leases.get(id).map(|it| &content.kinds[it.kind()].build),
    };
    for seat in timelines.connections.seats() {
        let player = seat.player();
        let is_ally = build.is_some_and(|build| build.faction == player.build(content).faction);
        if is_ally && is_down(seat) && player.position().within(at, radius) {
            cx.work.push(Job::OrderPlayer(seat.id(), PlayerOrder::Revive { percent }));
        }
    }
}

impl Director {
    pub fn entrance(&self, player: PlayerId, cx: &Context) -> Spot {
        let entrances = &self.attempt.entrances;
        let at = entrances.get(player.0 as usize % entrances.len().max(1));
        cx.stage.level().nearest(at.copied().unwrap_or_default())
    }

    pub(super) fn await_respawn(&mut self, player: PlayerId, cx: &Context) {
        if let Some(wait) = cx.stage.encounter().player_respawn {
            self.attempt.respawns.insert(player, cx.now + wait);
        }
    }

    /// A player who comes back dead respawns at once if their time came while they were away.
    pub fn readmit(&mut self, player: PlayerId, timelines: &Timelines, cx: &Context) {
        let is_dead = timelines.connections.seat(player).is_some_and(is_down);
        if is_dead && cx.stage.encounter().player_respawn.is_some() {
            self.attempt.respawns.entry(player).or_insert(cx.now);
        }
    }

    /// Calls a wipe, or takes one back, and respawns the players who are due.
    pub fn watch_party(&mut self, timelines: &mut Timelines, cx: &mut Context) {
        let is_open = self.attempt.ending.is_none() && self.attempt.win.due.is_none();
        if let Some(wipe) = cx.stage.encounter().wipe {
            // An abandoned fight is reset too, or the next party would find its gates shut.
            let is_abandoned = wipe.reset.is_some() && self.attempt.beats > 0;
            let seats = timelines.connections.seats();
            let is_lost = seats.iter().all(is_down) && (!seats.is_empty() || is_abandoned);
            let since = self.attempt.lost_since.unwrap_or(cx.now);
            self.attempt.lost_since = is_lost.then_some(since);
            if is_open && is_lost && cx.now.since(since) >= wipe.after.unwrap_or(0) {
                self.end(Progress::Wiped, wipe.reset, timelines, cx);
            } else if self.progress() == Progress::Wiped && wipe.reset.is_none() && !is_lost {
                self.attempt.ending = None;
            }
        }
        if self.progress() == Progress::Wiped && self.attempt.reset_at.is_some() {
            return;
        }
        let due: Vec<_> = self.attempt.respawns.extract_if(.., |_, at| *at <= cx.now).collect();
        for (player, _) in due {
            if timelines.connections.seat(player).is_some_and(is_down) {
                let respawn = PlayerOrder::Respawn(self.entrance(player, cx));
                cx.work.push(Job::OrderPlayer(player, respawn));
            }
        }
    }

    pub fn note_revival(&mut self, id: PlayerId, timelines: &mut Timelines, cx: &mut Context) {
        self.attempt.respawns.remove(&id);
        timelines.leases.outdate_worlds();
        if let Some(player) = timelines.connections.name(Some(id)) {
            timelines.broadcast(Happening::Revived { player }, News::Revived(id), cx);
        }
    }
}
