//! Gets each committed attack to the players that it could reach, other than its master.

use std::collections::BTreeMap;

use aggro_sim::budget::Limit;
use aggro_sim::hazard::{Hazard, HazardId};
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::math::Len;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use aggro_sim::timeline::Stimulus;

use crate::connections::Connections;
use crate::context::Context;
use crate::timelines::Timelines;
use crate::work::Job;

/// How much further than running alone could take them a player may get: a dodge, or a push.
const STRAY: Len = Len::metres(4);
/// A shot is displayed from its hazard, so it goes to everyone who could make it out.
const SHOT_SIGHT: Len = Len::metres(40);
/// The most hazards that one player is sent and may still hold.
pub(crate) const MAX_WATCHED: usize = 16_384;
/// A player with this many bytes of load is sent no more hazards, and no more blows of one
/// enemy on another, so that a flood of attacks cannot cost them their connection.
pub(super) const BUSY_LOAD: usize = 16 << 10;

/// A hazard that a player's timeline has been sent.
struct Watched {
    id: HazardId,
    first: Tick,
    last: Tick,
    /// The last tick of it that the timeline has been told it may judge.
    shown: Tick,
}

impl Watched {
    /// The enemy whose swing this is.
    fn swinger(&self) -> Option<EnemyId> {
        match self.id {
            HazardId::Swing(enemy, _) => Some(enemy),
            HazardId::Shot(_) | HazardId::Zone(_) => None,
        }
    }
}

/// The hazards that each present player's timeline has been sent.
#[derive(Default)]
pub(super) struct Watchlists(BTreeMap<PlayerId, Vec<Watched>>);

impl Watchlists {
    fn of(&self, player: PlayerId) -> &[Watched] {
        self.0.get(&player).map_or(&[], Vec::as_slice)
    }

    pub fn swingers(&self, player: PlayerId) -> impl Iterator<Item = EnemyId> {
        self.of(player).iter().filter_map(Watched::swinger)
    }

    pub fn longest(&self) -> usize {
        self.0.values().map(Vec::len).max().unwrap_or(0)
    }

    pub fn forget(&mut self, player: PlayerId) {
        self.0.remove(&player);
    }

    pub fn spread(
        &mut self,
        from: Option<PlayerId>,
        hazard: Hazard,
        connections: &mut Connections,
        cx: &mut Context,
    ) {
        let (content, now) = (cx.stage.content(), cx.now);
        let ((first, last), is_shot) = (hazard.live(content), matches!(hazard, Hazard::Shot(_)));
        let sight = if is_shot { SHOT_SIGHT } else { Len::ZERO };
        let is_enemys_shot = is_shot && hazard.id().attacker().enemy().is_some();
        let mut encoded = Vec::new();
        for seat in connections.seats_mut() {
            let player = seat.player();
            let matters = is_shot || hazard.reaches(player.build(content).faction, content);
            if Some(seat.id()) == from || !seat.is_present_since(first) || !matters {
                continue;
            }
            // The player's present runs ahead of the mirror, and their view behind it.
            let ticks =
                (last.since(now) + seat.round_trip() + TICKS_PER_SECOND / 2).min(600) as i32;
            let margin = (player.speed(content) * ticks + STRAY).max(sight);
            if !hazard.passes_near(player.position(), margin, &cx.stage) {
                continue;
            }
            // Enemies' shots get half of the room, so that they crowd out no swing and no player's.
            let part = if is_enemys_shot { 2 } else { 1 };
            let watchlist = self.0.entry(seat.id()).or_default();
            if watchlist.len() >= MAX_WATCHED / part || seat.load() >= Some(BUSY_LOAD / part) {
                cx.work.push(Job::Limit(BodyId::Player(seat.id()), Limit::Hazards));
                continue;
            }
            seat.issue_hazard(hazard, &mut encoded, now);
            watchlist.push(Watched { id: hazard.id(), first, last, shown: Tick::NEVER });
            cx.counters.hazards += 1;
        }
    }

    pub fn end(
        &self,
        from: Option<PlayerId>,
        id: HazardId,
        at: Tick,
        connections: &mut Connections,
        cx: &Context,
    ) {
        for seat in connections.seats_mut() {
            // A shot that another player stopped is still flying on its master's timeline.
            let holds_own = matches!(id, HazardId::Shot(_))
                && seat.timeline().is_some_and(|timeline| {
                    let mut shots = timeline.dangers().shots().iter();
                    shots.any(|held| held.own && HazardId::Shot(held.shot.attack) == id)
                });
            let is_watched = self.of(seat.id()).iter().any(|watched| watched.id == id);
            if Some(seat.id()) != from && (is_watched || holds_own) {
                seat.issue(Stimulus::HazardEnd(id, at), cx.now);
            }
        }
    }

    /// Tells each timeline how far a swing's enemy is known, if its master is lagging. The ticks
    /// beyond cannot be shown yet, so they are not judged.
    pub fn review(&mut self, timelines: &mut Timelines, cx: &mut Context) {
        let now = cx.now;
        for (player, watchlist) in &mut self.0 {
            watchlist.retain_mut(|watched| {
                let Some(enemy) = watched.swinger() else {
                    return now <= watched.last + TICKS_PER_SECOND;
                };
                let known = timelines.agent(enemy).map_or(Tick::NEVER, |agent| agent.tick);
                let lags = now >= watched.first && known < now.min(watched.last);
                let shown = if lags { known } else { Tick::NEVER };
                if std::mem::replace(&mut watched.shown, shown) != shown
                    && let Some(seat) = timelines.connections.seat_mut(*player)
                {
                    cx.counters.held_back_hazards += u64::from(lags);
                    seat.issue(Stimulus::Shown(watched.id, shown), now);
                }
                known <= watched.last
            });
        }
    }
}
