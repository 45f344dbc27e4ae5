//! Chooses the tick at which the player sees what others run.

use aggro_protocol::{VIEW_DELAY, VIEW_SLACK};
use aggro_sim::tick::Tick;

/// The view's mean delay, which is [`VIEW_DELAY`] as a snapshot arrives and shrinks until the next.
const MEAN_DELAY: f32 = VIEW_DELAY as f32 - 1.0;

#[derive(Default)]
pub(crate) struct ViewClock {
    pub tick: Tick,
    /// How much further than it should the view has lately trailed the newest snapshot.
    excess: f32,
}

impl ViewClock {
    /// Jumps the view forward for a new timeline, which holds no hazard that a jump could skip.
    pub fn restart(&mut self, newest: Tick) {
        self.tick = self.tick.max(newest - (VIEW_DELAY + 1));
        self.excess = 0.0;
    }

    /// Moves the view on by about a tick, never past `newest`, and never over a tick that `is_live`.
    pub fn advance(&mut self, newest: Tick, is_live: impl Fn(Tick) -> bool) -> Tick {
        let delay = newest.since(self.tick + 1);
        self.excess += (delay as f32 - MEAN_DELAY - self.excess) * 0.03;
        let wanted = match delay {
            _ if delay > 3 * VIEW_DELAY => 4,
            _ if delay > VIEW_DELAY + VIEW_SLACK / 2 || self.excess > 1.0 => 2,
            _ if self.excess < -1.5 && !is_live(self.tick) => 0,
            _ => 1,
        };
        let step = (1..wanted).find(|step| is_live(self.tick + *step)).unwrap_or(wanted);
        if step != 1 {
            self.excess = (self.excess - (step as f32 - 1.0)).clamp(-1.0, 0.5);
        }
        self.tick = (self.tick + step).min(newest).max(self.tick);
        self.tick
    }
}
