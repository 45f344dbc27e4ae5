//! Gets the tick at which a blow hurt the player onto the screen.
//!
//! A blended frame lies before the latest tick, and a slow game draws only some ticks. Either would
//! show the wound without the hitbox that dealt it: a blade still winding up, an arrow short of its
//! mark, or a dodge on the last of its i-frames.

use std::time::Duration;

use aggro_sim::hit::Outcome;
use aggro_sim::id::BodyId;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::Event;

use crate::display::Display;

/// Whether `event` is a blow that got through to the player `me`, guarded or not.
pub(crate) fn hurts(event: &Event, me: BodyId) -> bool {
    matches!(event, Event::Verdict(victim, verdict)
        if *victim == me && matches!(verdict.outcome, Outcome::Hit | Outcome::Guarded))
}

#[derive(Clone, Copy, Default)]
enum Progress {
    #[default]
    Over,
    Undrawn,
    /// The rendered frame at this time shows the blow, however often it asks for the display.
    Drawn(Duration),
}

#[derive(Default)]
pub(crate) struct ContactFrame {
    blow: Display,
    progress: Progress,
}

impl ContactFrame {
    pub fn new() -> ContactFrame {
        ContactFrame { blow: Display::roomy(), ..ContactFrame::default() }
    }

    /// Keeps a tick for the next rendered frame. A later tick replaces it, because a queue of them
    /// would let the picture fall behind the fight.
    pub fn keep(&mut self, tick: &Display) {
        self.blow.mix(tick, tick, 1.0);
        self.progress = Progress::Undrawn;
    }

    /// The tick to draw at `now` in place of a blend, if there is one. That tick stays while it is the
    /// `latest`, so that the picture never runs backward.
    pub fn take(&mut self, now: Duration, latest: Tick) -> Option<&Display> {
        self.progress = match self.progress {
            Progress::Undrawn => Progress::Drawn(now),
            Progress::Drawn(at) if at == now || self.blow.tick == latest => Progress::Drawn(at),
            Progress::Drawn(_) | Progress::Over => Progress::Over,
        };
        matches!(self.progress, Progress::Drawn(_)).then_some(&self.blow)
    }
}
