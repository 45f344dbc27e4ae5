//! An enemy's swing, from the tick at which nothing can steer it.

use serde::{Deserialize, Serialize};

use super::{Strike, Wielder};
use crate::body::Playing;
use crate::content::Content;
use crate::id::{BodyId, EnemyId, KindId};
use crate::level::{Gates, Spot};
use crate::math::Angle;
use crate::pack::Stage;
use crate::tick::Tick;

/// A committed swing, as its enemy stands at `tick`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Swing {
    pub enemy: EnemyId,
    pub kind: KindId,
    pub playing: Playing,
    pub tick: Tick,
    pub spot: Spot,
    pub facing: Angle,
    pub gates: Gates,
    pub power: u16,
}

impl Swing {
    /// The first and last tick with a live hitbox, from the swing's own tick on.
    pub fn live(&self, content: &Content) -> (Tick, Tick) {
        let motion = &content.motions[self.playing.motion];
        motion.swing_from(self.playing.frame(self.tick)).map_or((self.tick, self.tick), |frames| {
            let end = self.playing.tick_of(frames.last.saturating_add(1));
            (self.playing.tick_of(frames.first), end - 1)
        })
    }

    /// Moves the swing on one tick, exactly as its enemy does.
    pub fn advance(&mut self, stage: &Stage) {
        let ground = stage.ground(self.gates, self.tick);
        let build = &ground.content.kinds[self.kind].build;
        self.tick = self.tick + 1;
        (self.spot, self.facing) =
            ground.follow(self.playing, self.spot, self.facing, build, self.tick);
    }

    /// The swing's live hitboxes, placed in the level.
    pub fn strikes<'c>(&self, content: &'c Content) -> impl Iterator<Item = Strike> + use<'c> {
        let build = &content.kinds[self.kind].build;
        let wielder = Wielder {
            by: BodyId::Enemy(self.enemy),
            faction: build.faction,
            height: build.height,
            position: self.spot.position,
            facing: self.facing,
            power: self.power,
        };
        wielder.strikes(self.playing, content, self.tick)
    }
}
