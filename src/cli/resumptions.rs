//! Measures what one bot goes through when its room crashes or moves.

use std::time::Duration;

use aggro_client::Session;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};

/// The most that one bot keeps. A run reports the first ones.
const MAX_KEPT: usize = 4096;

#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// From the last snapshot of the old server to the first tick played on the new.
    pub pause: Duration,
    /// From the save to the tick that the bot had reached when that snapshot came.
    pub lost: Duration,
}

#[derive(Default)]
pub(super) struct Resumptions {
    pub gaps: Vec<Gap>,
    count: u64,
    bytes_in: u64,
    /// When a datagram last came, and the tick that was then on screen.
    heard: (Duration, Tick),
    is_in_gap: bool,
}

impl Resumptions {
    /// Call it after each frame.
    pub fn watch(&mut self, session: &Session, now: Duration) {
        let (stats, (heard, tick)) = (session.stats(), self.heard);
        self.is_in_gap |=
            std::mem::replace(&mut self.count, stats.resumptions) != stats.resumptions;
        if !session.latest().live {
            return;
        }
        if std::mem::take(&mut self.is_in_gap) && self.gaps.len() < MAX_KEPT {
            let ticks = session.resumed().map_or(0, |save| tick.since(save.tick));
            let lost = Duration::from_secs(1) * ticks / TICKS_PER_SECOND;
            self.gaps.push(Gap { pause: now - heard, lost });
        }
        if std::mem::replace(&mut self.bytes_in, stats.bytes_in) != stats.bytes_in {
            self.heard = (now, session.latest().tick);
        }
    }
}
