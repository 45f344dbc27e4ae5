//! How an enemy that is in the air comes down.

use super::enemy::Enemy;
use crate::id::MotionId;
use crate::math::Len;

/// A flier whose motion ends this near to the floor has landed.
const TOUCHING: Len = Len::mm(50);

impl Enemy<'_> {
    fn fall_motion(&self) -> Option<MotionId> {
        self.agent.data(self.content()).build.flight?.fall
    }

    fn is_brought_down(&self) -> bool {
        self.agent.body.playing.is_some_and(|playing| Some(playing.motion) == self.fall_motion())
    }

    /// Starts the fall of an enemy that flies or leaps. A committed swing's path cannot change, so an
    /// enemy that has one stays up.
    pub(super) fn let_fall(&mut self) {
        if self.agent.swing.committed.is_none_or(|(_, last)| last < self.scene.now) {
            let hull = self.agent.data(self.content()).build.hull(self.agent.gates);
            self.agent.body.spot = self.scene.stage.level().let_fall(self.agent.body.spot, hull);
        }
    }

    /// Makes a flier fall in its `fall` motion, and says whether it is in the air and has one.
    pub(super) fn bring_down(&mut self) -> bool {
        let spot = self.agent.body.spot;
        let fall = self.fall_motion().filter(|_| spot.is_flying() || spot.is_falling());
        if fall.is_some() {
            if !self.is_brought_down() {
                self.force(fall);
            }
            self.let_fall();
        }
        fall.is_some()
    }

    /// Does what follows from a motion that has run out in the air, before the body forgets it.
    #[inline]
    pub(super) fn end_motion_in_air(&mut self) {
        let (body, content) = (&self.agent.body, self.content());
        if body.spot.is_on_floor() || body.motion(content, self.scene.now).is_some() {
            return;
        }
        let floor = self.scene.stage.level().beneath(body.spot).position;
        let lands = body.playing.is_some_and(|playing| {
            content.motions[playing.motion].lands || floor.within(body.position(), TOUCHING)
        });
        if body.spot.is_falling() && self.is_brought_down() {
            self.force(self.fall_motion());
        } else if lands || body.spot.is_leaping() {
            self.let_fall();
        }
    }

    /// Follows a tick of falling. A corpse's time starts on the floor.
    pub(super) fn go_on_falling(&mut self) {
        let (kind, now) = (self.agent.data(self.content()), self.scene.now);
        if let Some(removal) = self.agent.removal.as_mut().filter(|removal| now < **removal) {
            *removal = *removal + 1;
        }
        if self.agent.body.spot.is_on_floor() && self.is_brought_down() {
            let crash = kind.build.flight.and_then(|flight| flight.crash);
            self.force(if self.agent.body.is_alive() { crash } else { kind.build.death });
        }
    }
}
