//! Keeps a client just far enough ahead that its frame for a tick arrives before the server's does.

use std::time::Duration;

use aggro_sim::tick::Tick;

use crate::units::ticks;

/// Ticks of lead beyond the measured delay: a frame may wait for its packet, and that may be lost.
const MARGIN: f64 = 3.0;
/// How much each sample moves the estimate.
const GAIN: f64 = 0.08;
/// The most that play speeds up or slows down, which is three times the drift that it must follow.
const SLEW: f64 = 0.06;
/// Beyond an error of this many ticks the clock jumps forward, or runs at half speed.
const FAR: f64 = 8.0;
/// A sample this many ticks from the estimate is set aside, unless the next ones agree.
const OUTLIER: f64 = 30.0;
/// Samples after a long silence before play goes on.
const RESYNC_SAMPLES: u8 = 2;

#[derive(Default)]
pub(crate) struct Clock {
    /// The room's tick at which a packet arrives, less the local tick at which it left.
    mean: Option<f64>,
    deviation: f64,
    outliers: u8,
    /// Samples to go before the room's clock is known again.
    doubts: u8,
    /// What is added to local ticks to give the frame that is due.
    offset: f64,
    advanced: Duration,
}

impl Clock {
    /// Notes that a packet which left at `sent` reached the room during `arrival`.
    pub fn sample(&mut self, sent: Duration, arrival: Tick) {
        let sample = f64::from(arrival.0) + 0.5 - ticks(sent);
        if self.doubts > 0 {
            (self.mean, self.outliers, self.doubts) = (Some(sample), 0, self.doubts - 1);
            return self.settle();
        }
        let error = self.mean.map_or(0.0, |mean| sample - mean);
        self.outliers = if error.abs() > OUTLIER { self.outliers + 1 } else { 0 };
        match &mut self.mean {
            Some(_) if matches!(self.outliers, 1 | 2) => {}
            Some(mean) if self.outliers == 0 => {
                *mean += error * GAIN;
                self.deviation += (error.abs() - self.deviation) * GAIN;
            }
            mean => (*mean, self.deviation, self.outliers) = (Some(sample), 1.0, 0),
        }
    }

    /// After a long silence the room's clock may have stopped too, so it is measured afresh. The first
    /// samples may be of packets that waited out the silence, and only the last counts.
    pub fn doubt(&mut self) {
        self.doubts = RESYNC_SAMPLES;
    }

    fn goal(&self) -> Option<f64> {
        Some(self.mean? + 2.0 * self.deviation + MARGIN)
    }

    /// Drops any error at once. A timeline that is then ahead of the clock waits for it.
    pub fn settle(&mut self) {
        self.offset = self.goal().unwrap_or(self.offset);
    }

    /// The frame that is due at `now`, and how far into it `now` is.
    pub fn advance(&mut self, now: Duration) -> Option<(Tick, f32)> {
        let elapsed = ticks(now.saturating_sub(self.advanced));
        self.advanced = self.advanced.max(now);
        let error = self.goal().filter(|_| self.doubts == 0)? - self.offset;
        self.offset += match error {
            FAR.. => error,
            _ if error < -FAR => (-0.5 * elapsed).max(error),
            _ => (error * 0.05).clamp(-SLEW, SLEW) * elapsed.min(20.0),
        };
        let due = ticks(self.advanced) + self.offset;
        Some((Tick(due as u32), due.fract() as f32))
    }
}
