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

#[derive(Default)]
pub(crate) struct Clock {
    /// The room's tick at which a packet arrives, less the local tick at which it left.
    mean: Option<f64>,
    deviation: f64,
    outliers: u8,
    /// What is added to local ticks to give the frame that is due.
    offset: f64,
    advanced: Duration,
}

impl Clock {
    /// Notes that a packet which left at `sent` reached the room during `arrival`.
    pub fn sample(&mut self, sent: Duration, arrival: Tick) {
        let sample = f64::from(arrival.0) + 0.5 - ticks(sent);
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

    fn goal(&self) -> Option<f64> {
        Some(self.mean? + 2.0 * self.deviation + MARGIN)
    }

    /// Drops any error at once, which is safe only between timelines.
    pub fn settle(&mut self) {
        self.offset = self.goal().unwrap_or(self.offset);
    }

    /// The frame that is due at `now`, and how far into it `now` is.
    pub fn advance(&mut self, now: Duration) -> Option<(Tick, f32)> {
        let elapsed = ticks(now.saturating_sub(self.advanced));
        self.advanced = self.advanced.max(now);
        let error = self.goal()? - self.offset;
        self.offset += match error {
            FAR.. => error,
            _ if error < -FAR => (-0.5 * elapsed).max(error),
            _ => (error * 0.05).clamp(-SLEW, SLEW) * elapsed.min(20.0),
        };
        let due = ticks(self.advanced) + self.offset;
        Some((Tick(due as u32), due.fract() as f32))
    }
}
