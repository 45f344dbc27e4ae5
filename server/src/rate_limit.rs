//! Limits the rate of a player's packets, and of log lines about refused joins.

use std::time::{Duration, Instant};

/// The sustained rate is 200 a second. An honest client sends 30 packets a second.
const INTERVAL: Duration = Duration::from_millis(5);
/// A burst may be 600 at once, which is more than a link can hold back without the connection
/// ending.
const BURST: Duration = Duration::from_secs(3);

/// A token bucket, kept as one instant (the generic cell rate algorithm).
pub(crate) struct RateLimiter {
    /// When the bucket will be full again.
    paid: Instant,
}

impl RateLimiter {
    pub fn new(now: Instant) -> RateLimiter {
        RateLimiter { paid: now }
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
        let mut rate_limiter = RateLimiter::new(start);
        let mut passed = |at| (0..5000).filter(|_| rate_limiter.spend(start + at)).count();
        assert_eq!(passed(Duration::ZERO), 600);
        assert_eq!(passed(Duration::from_secs(1)), 200);
        assert_eq!(passed(Duration::from_secs(100)), 600);
    }
}
