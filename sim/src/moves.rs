//! Which motion a player's buttons begin: a move, the next of a combo, or a charge's release.

use crate::body::Body;
use crate::content::{Class, Content};
use crate::id::MotionId;
use crate::tick::Tick;

/// A player's body at the tick `now`, before any motion has begun in it.
#[derive(Clone, Copy)]
pub(crate) struct Moves<'a> {
    pub body: &'a Body,
    pub class: &'a Class,
    /// The move that the player last began, which a combo goes on with unless it names another.
    pub pressed: Option<MotionId>,
    pub content: &'a Content,
    pub now: Tick,
}

impl Moves<'_> {
    /// The motion that beginning the move `action` would play. A combo's motions are not moves, so
    /// they can be reached only in their order.
    pub fn on_press(self, action: MotionId) -> Option<MotionId> {
        let Moves { body, class, content, now, .. } = self;
        class.moves.iter().find(|(_, known)| *known == action)?;
        let combo = body.motion(content, now).and_then(|(motion, frame)| {
            motion.combos.iter().find(|combo| {
                let button = combo.on.as_ref().map_or(self.pressed, |name| class.move_named(name));
                combo.frames.contains(frame) && button == Some(action)
            })
        });
        match combo {
            Some(combo) => body.affords(combo.next, &class.build, content).then_some(combo.next),
            None => body.can_begin(action, &class.build, content, now).then_some(action),
        }
    }

    /// The motion that a charge goes into: as soon as it can once the button is let go, and at the
    /// end of its last release however long that is held.
    pub fn on_release(self, is_holding: bool) -> Option<MotionId> {
        let (motion, frame) = self.body.motion(self.content, self.now)?;
        let release = motion.releases.iter().find(|release| release.frames.contains(frame))?;
        let next_frame = self.body.playing?.frame(self.now + 1);
        let is_full = motion.releases.iter().all(|release| release.frames.last < next_frame);
        let is_due = !is_holding || is_full;
        (is_due && self.body.affords(release.next, &self.class.build, self.content))
            .then_some(release.next)
    }
}
