//! Limits the shots that one timeline's enemies have in the air. A shot is refused before it is
//! launched, so no one ever sees a shot that does not fly.

use serde::Serialize;

use crate::budget;
use crate::id::EnemyId;
use crate::tick::{TICKS_PER_SECOND, Tick};

/// The most shots in flight of one timeline's enemies.
pub const MAX_ENEMY_SHOTS: usize = 1024;
/// A shot counts as in flight for at least this long, which bounds how fast shots are launched.
const LEAST_FLIGHT: u32 = TICKS_PER_SECOND / 2;

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Flights {
    /// Each shot's shooter and the last tick that it could fly, in order of shooter.
    shots: Vec<(EnemyId, Tick)>,
    /// The shots that an enemy may still have once half of the places are taken, so that a few
    /// enemies cannot take them all.
    share: usize,
}

impl Flights {
    /// Starts the tick `now`, with this many enemies on the timeline.
    pub fn begin(&mut self, enemies: usize, now: Tick) {
        self.shots.retain(|(_, last)| now <= *last);
        self.share = (MAX_ENEMY_SHOTS / enemies.max(1)).max(1);
    }

    /// Whether an enemy may launch `count` shots at once.
    pub fn has_room_for(&self, enemy: EnemyId, count: u8) -> bool {
        let own = || self.end_of(enemy) - self.shots.partition_point(|(by, _)| *by < enemy);
        self.shots.len() < MAX_ENEMY_SHOTS / 2
            || (self.shots.len() + usize::from(count) <= MAX_ENEMY_SHOTS && own() < self.share)
    }

    pub fn add(&mut self, enemy: EnemyId, start: Tick, last: Tick) {
        budget::spend(32);
        let last = last.max(start + LEAST_FLIGHT);
        self.shots.insert(self.end_of(enemy), (enemy, last));
    }

    fn end_of(&self, enemy: EnemyId) -> usize {
        self.shots.partition_point(|(by, _)| *by <= enemy)
    }
}
