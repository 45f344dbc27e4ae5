//! Why a player is out of play.

use std::time::Duration;

use aggro_protocol::MAX_ROUND_TRIP;

use crate::units::ticks;

/// What play is waiting for, while the display is not live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiting {
    /// Play is about to start, or to start again after a reset.
    Start,
    /// Nothing is getting through to the server or back, or the server has paused.
    Server,
    /// The round trip is too long to play at. Play starts by itself if it shortens.
    RoundTrip,
    /// The game fell too far behind the room's clock, and is about to be reset.
    Game,
}

/// A smoothed round trip, so that one late datagram neither stops play nor starts it.
#[derive(Default)]
pub(crate) struct RoundTrip {
    ticks: Option<f64>,
}

impl RoundTrip {
    pub fn sample(&mut self, round_trip: Duration) {
        // A sample from before an outage is as old as the outage, and must not count for long.
        let sample = ticks(round_trip).min(1.5 * f64::from(MAX_ROUND_TRIP));
        self.ticks = Some(self.ticks.map_or(sample, |mean| mean + (sample - mean) / 4.0));
    }

    /// The round trip in whole ticks, which is zero until it is known.
    pub fn ticks(&self) -> u32 {
        self.ticks.map_or(0, |ticks| ticks.ceil() as u32)
    }

    pub fn is_too_long(&self) -> bool {
        self.ticks.is_some_and(|ticks| ticks > f64::from(MAX_ROUND_TRIP))
    }
}
