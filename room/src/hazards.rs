//! Gets each committed attack to the players that it could reach, other than its master.

use aggro_sim::hazard::{Hazard, HazardId};
use aggro_sim::id::EnemyId;
use aggro_sim::math::Len;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use aggro_sim::timeline::Stimulus;

use crate::room::Room;

/// How much further than running alone could take them a player may get: a dodge, or a push.
const STRAY: Len = Len::metres(4);
/// A shot is displayed from its hazard, so it goes to everyone who could make it out.
const SHOT_SIGHT: Len = Len::metres(40);

/// A hazard that a player's timeline has been sent.
pub(crate) struct Watched {
    id: HazardId,
    first: Tick,
    last: Tick,
    /// The last tick of it that the timeline has been told it may judge.
    shown: Tick,
}

impl Watched {
    /// The enemy whose swing this is.
    pub fn swinger(&self) -> Option<EnemyId> {
        match self.id {
            HazardId::Swing(enemy, _) => Some(enemy),
            HazardId::Shot(_) => None,
        }
    }
}

impl Room {
    pub(crate) fn spread_hazard(&mut self, from: Option<usize>, hazard: Hazard) {
        self.follow_hazard(hazard);
        let (content, now) = (self.stage.content(), self.tick);
        let ((first, last), sight) = match hazard {
            Hazard::Swing(swing) => (swing.live(content), Len::ZERO),
            Hazard::Shot(shot) => ((shot.attack.start, shot.last()), SHOT_SIGHT),
        };
        let mut encoded = Vec::new();
        for (index, seat) in self.seats.iter_mut().enumerate() {
            let player = seat.player();
            let is_foe = hazard.faction(content) != player.build(content).faction;
            let matters = is_foe || matches!(hazard, Hazard::Shot(_));
            if Some(index) == from || seat.mirror().is_none() || !matters {
                continue;
            }
            // The player's present runs ahead of the mirror, and their view behind it.
            let ticks = (last.since(now) + TICKS_PER_SECOND / 2).min(600) as i32;
            let margin = (player.speed(content) * ticks + STRAY).max(sight);
            if hazard.passes_near(player.position(), margin, content) {
                seat.issue_shared(Stimulus::Hazard(hazard), &mut encoded, now);
                seat.watched.push(Watched { id: hazard.id(), first, last, shown: Tick::NEVER });
                self.counters.hazards += 1;
            }
        }
    }

    pub(crate) fn end_hazard(&mut self, from: Option<usize>, id: HazardId, at: Tick) {
        self.drop_hazard(id, at);
        for (index, seat) in self.seats.iter_mut().enumerate() {
            // A shot that another player stopped is still flying on its master's timeline.
            let holds_own = matches!(id, HazardId::Shot(_))
                && seat.mirror().is_some_and(|mirror| {
                    let mut shots = mirror.timeline.dangers().shots().iter();
                    shots.any(|held| held.own && HazardId::Shot(held.shot.attack) == id)
                });
            let is_watched = seat.watched.iter().any(|watched| watched.id == id);
            if Some(index) != from && (is_watched || holds_own) {
                seat.issue(Stimulus::HazardEnd(id, at), self.tick);
            }
        }
    }

    /// Tells a timeline how far each swing's enemy is known, if its master is lagging. The ticks
    /// beyond cannot be shown yet, so they are not judged.
    pub(crate) fn review_watched(&mut self, index: usize) {
        let now = self.tick;
        let mut watched = std::mem::take(&mut self.seats[index].watched);
        watched.retain_mut(|watched| {
            let Some(enemy) = watched.swinger() else {
                return now <= watched.last + TICKS_PER_SECOND;
            };
            let known = self.agent(enemy).map_or(Tick::NEVER, |agent| agent.tick);
            let lags = now >= watched.first && known < now.min(watched.last);
            let shown = if lags { known } else { Tick::NEVER };
            if std::mem::replace(&mut watched.shown, shown) != shown {
                self.counters.held_back_hazards += u64::from(lags);
                self.seats[index].issue(Stimulus::Shown(watched.id, shown), now);
            }
            known <= watched.last
        });
        self.seats[index].watched = watched;
    }
}
