//! The rate at which a player may send.

use std::time::{Duration, Instant};

/// 200 a second. An honest client sends 30.
const INTERVAL: Duration = Duration::from_millis(5);
/// 600 at once, which is more than a link can hold back without the connection ending.
const BURST: Duration = Duration::from_secs(3);

/// Counts packets, and any datagram after a packet's first.
pub(crate) struct Allowance {
    /// When what has been spent will have been earned.
    paid: Instant,
}

impl Allowance {
    pub fn new(now: Instant) -> Allowance {
        Allowance { paid: now }
    }

    pub fn spend(&mut self, now: Instant) -> bool {
        let paid = self.paid.max(now) + INTERVAL;
        let is_allowed = paid <= now + BURST;
        if is_allowed {
            self.paid = paid;
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_bounded_and_is_earned_back_at_the_stated_rate() {
        let start = Instant::now();
        let mut allowance = Allowance::new(start);
        let mut passed = |at| (0..5000).filter(|_| allowance.spend(start + at)).count();
        assert_eq!(passed(Duration::ZERO), 600);
        assert_eq!(passed(Duration::from_secs(1)), 200);
        assert_eq!(passed(Duration::from_secs(100)), 600);
    }
}
