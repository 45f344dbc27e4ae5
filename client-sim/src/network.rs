//! One direction of a simulated link.

use std::collections::VecDeque;
use std::time::Duration;

use aggro_sim::dice::Dice;

/// How long a datagram may wait for a capped link before it is dropped.
const MAX_QUEUE: Duration = Duration::from_millis(200);
/// Bytes that QUIC, UDP and IP add to a datagram.
const OVERHEAD: usize = 60;

/// Chances are from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// One way.
    pub delay: Duration,
    /// Each datagram's delay differs by up to this, either way, which also reorders them.
    pub jitter: Duration,
    pub loss: f64,
    /// The chance that the datagram after a lost one is lost too, if that is higher.
    pub burst: f64,
    pub duplication: f64,
    pub bytes_per_second: Option<u32>,
    /// Nothing gets through.
    pub cut: bool,
}

impl Conditions {
    /// One direction of a clean link with this round trip.
    pub fn rtt(milliseconds: u64) -> Conditions {
        Conditions { delay: Duration::from_millis(milliseconds) / 2, ..Conditions::default() }
    }
}

pub struct Pipe {
    pub conditions: Conditions,
    dice: Dice,
    lost_last: bool,
    /// When a capped link has sent all that it was given.
    free: Duration,
    /// In order of arrival.
    flying: VecDeque<(Duration, Vec<u8>)>,
}

impl Pipe {
    pub fn new(conditions: Conditions, seed: u64) -> Pipe {
        let (free, flying) = Default::default();
        Pipe { conditions, dice: Dice::new(seed), lost_last: false, free, flying }
    }

    fn uniform(&mut self) -> f64 {
        f64::from(self.dice.roll()) / 4_294_967_296.0
    }

    fn happens(&mut self, chance: f64) -> bool {
        chance > 0.0 && self.uniform() < chance
    }

    pub fn send(&mut self, now: Duration, bytes: Vec<u8>) {
        let Conditions { loss, burst, duplication, bytes_per_second, cut, .. } = self.conditions;
        self.lost_last = self.happens(if self.lost_last { loss.max(burst) } else { loss });
        if cut || self.lost_last || self.free > now + MAX_QUEUE {
            return;
        }
        let busy =
            |rate: u32| Duration::from_secs(1) * (bytes.len() + OVERHEAD) as u32 / rate.max(1);
        self.free = self.free.max(now) + bytes_per_second.map_or(Duration::ZERO, busy);
        if self.happens(duplication) {
            self.launch(bytes.clone());
        }
        self.launch(bytes);
    }

    fn launch(&mut self, bytes: Vec<u8>) {
        let Conditions { delay, jitter, .. } = self.conditions;
        let extra = if jitter.is_zero() { jitter } else { jitter.mul_f64(2.0 * self.uniform()) };
        let arrival = self.free + (delay + extra).saturating_sub(jitter);
        self.flying.insert(self.flying.partition_point(|(at, _)| *at <= arrival), (arrival, bytes));
    }

    /// The next datagram that has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.flying.pop_front_if(|(at, _)| *at <= now).map(|(_, bytes)| bytes)
    }

    /// Loses all that is in flight.
    pub fn clear(&mut self) {
        self.flying.clear();
    }
}
