//! A body's velocity, measured from its positions in such a way that a jump in them leaves no trace.

use aggro_sim::tick::{TICKS_PER_SECOND, Tick};

use crate::units::{self, Point};

/// How much of the way to the measured velocity the shown one goes in a tick. It evens out the
/// rounding of poses, and gets nine tenths of the way in 0.1 s.
const EASING: f32 = 0.33;
/// A shown speed below this, in metres a second, is a standstill.
const STILL: f32 = 0.02;
/// Positions that are further apart than this many ticks say nothing of the present velocity.
const MAX_GAP: u32 = 30;

/// A median filter over a body's last three steps. A teleport, a correction or a reset spoils one
/// step whatever its length, so the median passes over it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Speedometer {
    last: Option<(Point, Tick)>,
    /// The velocity of the last two steps, newest first. Those not yet taken are zero.
    steps: [Point; 2],
    median: Point,
    taken: u8,
}

impl Speedometer {
    #[inline]
    pub fn note(&mut self, position: Point, tick: Tick) {
        match self.last.map(|(from, then)| (from, tick.since(then))) {
            Some((from, ticks @ 1..=MAX_GAP)) => {
                let per_second = TICKS_PER_SECOND as f32 / ticks as f32;
                let step = [0, 1, 2].map(|axis| (position[axis] - from[axis]) * per_second);
                let [second, third] = self.steps;
                self.median = [0, 1, 2].map(|at| median(step[at], second[at], third[at]));
                self.steps = [step, second];
                self.taken = self.taken.saturating_add(1);
            }
            Some((_, 0)) => {}
            _ => *self = Speedometer::default(),
        }
        self.last = Some((position, tick));
    }

    /// The velocity in metres a second, once two steps have been seen.
    #[inline]
    pub fn read(&self) -> Option<Point> {
        (self.taken >= 2).then_some(self.median)
    }
}

/// Positions are never NaN, so this needs none of the care that `f32::min` takes over that.
#[inline]
fn median(a: f32, b: f32, c: f32) -> f32 {
    let (low, high) = (if a < b { a } else { b }, if a > b { a } else { b });
    let capped = if high < c { high } else { c };
    if low > capped { low } else { capped }
}

/// The velocity to show one tick after `shown`. With nothing measured, it stays as it was.
#[inline]
pub(crate) fn ease(shown: Point, measured: Option<Point>) -> Point {
    let eased = units::lerp(shown, measured.unwrap_or(shown), EASING);
    let [x, y, z] = eased;
    if (x.abs() < STILL) & (y.abs() < STILL) & (z.abs() < STILL) { [0.0; 3] } else { eased }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_teleport_of_any_length_leaves_no_trace() {
        for (jump, at) in [(0.3, 1), (0.3, 9), (-2.0, 2), (500.0, 9)] {
            let mut speedometer = Speedometer::default();
            for tick in 0..20_u16 {
                let x = f32::from(tick) * 0.05 + if tick >= at { jump } else { 0.0 };
                speedometer.note([x, 0.0, 0.0], Tick(tick.into()));
                let [speed, ..] = speedometer.read().unwrap_or_default();
                assert!((0.0..3.01).contains(&speed) && (tick < 4 || speed > 2.99), "{speed}");
            }
        }
    }
}
