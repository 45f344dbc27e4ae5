//! Two things at once. The second child of a `parallel` runs on a strand of its own, and gets
//! whatever the first leaves of the body.
//!
//! The second strand changes places with the first for the length of a call, so that one
//! interpreter runs both. It never begins or cancels a motion, and holds no item.

use std::mem::{replace, swap, take};

use super::state::{MAX_OUTBOX, Place, Strand};
use super::{Actor, Cause, Ending, Happening, NodeId};
use crate::content::CueKind;
use crate::controller::Intent;

/// Which strand an [`Actor`] is running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    First,
    Second { may_walk: bool },
}

/// An intent that gets about as `walker` does, and turns and plays as `rest` does.
fn legs_of(walker: Intent, rest: Intent) -> Intent {
    Intent { face: rest.face, aim: rest.aim, begin: rest.begin, cancel: rest.cancel, ..walker }
}

impl Actor<'_> {
    pub(super) fn start_second(&mut self, parallel: NodeId) {
        let place = Place::Holding(self.mind.brain.meanwhile(parallel));
        let choices = self.agent.brain.choices;
        self.agent.brain.second = Some(Box::new(Strand::new(place, choices)));
    }

    /// Runs `inside` on the second strand, if there is one, and gives what it asked of the body.
    pub(super) fn on_second(&mut self, may_walk: bool, inside: impl FnOnce(&mut Self)) -> Intent {
        let (intent, subject) = (take(self.intent), self.subject);
        if self.change_strands() {
            self.side = Side::Second { may_walk };
            inside(self);
            self.side = Side::First;
            self.change_strands();
        }
        self.subject = subject;
        replace(self.intent, intent)
    }

    fn change_strands(&mut self) -> bool {
        let state = &mut self.agent.brain;
        let Some(other) = &mut state.second else { return false };
        swap(&mut state.place, &mut other.place);
        swap(&mut state.deadline, &mut other.deadline);
        swap(&mut state.last, &mut other.last);
        swap(&mut state.choices, &mut other.choices);
        swap(&mut state.scratch, &mut other.scratch);
        true
    }

    /// One tick of the second strand, after the first has had its own.
    #[inline(never)]
    pub(super) fn run_second(&mut self) {
        if self.second_ending().is_some() || self.agent.senses.returning {
            return;
        }
        // The first strand's motion does not hold up the second's choices, but a stagger does.
        let is_able = self.view().is_free()
            || (self.agent.brain.is_acting() && !self.agent.body.spot.is_in_flight());
        let may_walk = self.has_legs_to_spare();
        let asked = self.on_second(may_walk, |actor| {
            if is_able && actor.agent.brain.outbox.len() < MAX_OUTBOX / 2 {
                actor.check();
                actor.choose();
            }
            actor.act();
        });
        let first = *self.intent;
        let (face, aim) = (first.face.or(asked.face), first.aim.or(asked.aim));
        *self.intent = legs_of(if may_walk { asked } else { first }, Intent { face, aim, ..first });
    }

    /// Whether the first strand leaves the body free to walk. A swing's path and a ray's line are
    /// fixed once their tracking ends, because that is what players dodge.
    fn has_legs_to_spare(&self) -> bool {
        let (body, content, now) = (&self.agent.body, self.scene.stage.content(), self.now());
        if legs_of(*self.intent, Intent::default()) != Intent::default() {
            return false;
        }
        let Some((playing, (motion, frame))) = body.playing.zip(body.motion(content, now)) else {
            return true;
        };
        let unplayed = *playing.new_frames(now).start();
        let mut rays = motion.cues.iter().filter(|cue| matches!(cue.kind, CueKind::Ray { .. }));
        let is_fixed = motion.tracking(frame).is_none()
            && (motion.swing_from(frame).is_some() || rays.any(|ray| ray.frame >= unplayed));
        motion.steering > 0 && !is_fixed
    }

    /// Whether the running action may be ended now.
    pub(super) fn may_break_off(&self) -> bool {
        match self.side {
            Side::First => self.view().is_free(),
            Side::Second { .. } => !self.agent.body.spot.is_in_flight(),
        }
    }

    /// How the second child ended, if the `parallel` is to end with it.
    pub(super) fn second_ending(&self) -> Option<Ending> {
        let is_done = self.agent.brain.second.as_ref()?.is_done?;
        Some(if is_done { Ending::Done } else { Ending::Failed })
    }

    /// Leaves all that runs on the second strand, as `parallel` is left with `ending`.
    pub(super) fn end_second(&mut self, parallel: NodeId, mut ending: Ending) {
        if matches!(ending, Ending::Done | Ending::Failed) {
            ending = Ending::Interrupted;
            if self.agent.brain.second_action().is_some() {
                self.note(parallel, Happening::Interrupted(Cause::FirstEnded));
            }
        }
        let meanwhile = self.mind.brain.meanwhile(parallel);
        self.on_second(false, |actor| actor.unwind(meanwhile, ending));
        // The next strand counts its choices anew, and must not find them already rolled for.
        self.end_occasions(meanwhile);
        self.agent.brain.second = None;
    }
}
