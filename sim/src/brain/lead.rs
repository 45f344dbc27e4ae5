//! Aims an attack at where its target will be.

use super::{Actor, Number};
use crate::content::CueKind;
use crate::id::MotionId;
use crate::math::{Len, narrow};

/// The furthest ahead that an enemy allows for, in ticks.
const MAX_TICKS: i32 = 180;

impl Actor<'_> {
    /// Moves this tick's aim ahead of the subject, by `share` percent of the way that they would go
    /// before the next blow of `motion` reaches them. The motion is at `frame`.
    pub(super) fn lead(&mut self, motion: MotionId, frame: u16, share: Number) {
        let (view, content) = (self.view(), self.content());
        let Some(subject) = view.subject() else { return };
        let motion = &content.motions[motion];
        let shots =
            motion.cues.iter().filter(|cue| cue.kind.launches()).map(|cue| match cue.kind {
                CueKind::Shoot { projectile, .. } => {
                    (cue.frame, content.projectiles[projectile].speed)
                }
                _ => (cue.frame, Len::MAX),
            });
        let swings = motion.hitboxes.iter().map(|hitbox| (hitbox.frames.first, Len::MAX));
        let Some((lands, speed)) = shots.chain(swings).filter(|it| it.0 >= frame).min() else {
            return;
        };
        let rate = view.body().playing.map_or(100, |playing| i32::from(playing.rate.max(1)));
        let wait = i32::from(lands - frame) * 100 / rate;
        // The flight depends on where the subject will be, and that on the flight.
        let mut ahead = Default::default();
        for _ in 0..3 {
            let range = (subject.position + ahead - view.position()).flat().length();
            let ticks = wait.saturating_add(range.raw() / speed.raw().max(1)).min(MAX_TICKS);
            ahead = subject.velocity.flat().map(|axis| axis * ticks);
        }
        let share = narrow(i64::from(share.0) * i64::from(content.lead.unwrap_or(100)) / 100);
        let ahead = ahead.map(|axis| axis.scaled(share, 100_000));
        let heading = view.heading_to(subject.position + ahead);
        self.intent.face = self.intent.face.map(|_| heading);
        (self.intent.aim, self.agent.lead) = (Some(heading), ahead.into());
    }
}
