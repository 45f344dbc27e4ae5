//! Short waits that end on time on Windows too.
//!
//! There, a wait with a timeout, such as `park_timeout` or a poll, ends only at the system's timer
//! interrupt, which is every 15.6 ms. `thread::sleep` instead uses a high-resolution timer, since
//! Windows 10 version 1803. Raising the interrupt's rate would cost power for the whole machine.

use std::time::Duration;

/// How late a timeout may end on this system.
pub(crate) const SLACK: Duration = Duration::from_millis(if cfg!(windows) { 16 } else { 0 });
/// The longest sleep where timeouts are coarse. Nothing interrupts a sleep, so this is how long
/// new work can go unseen.
const NAP: Duration = Duration::from_millis(2);

/// How to spend the first part of a wait.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Wait {
    /// In a call with this timeout, which new work interrupts.
    Timeout(Duration),
    Sleep(Duration),
}

impl Wait {
    /// A wait that ends within `time`, where a timeout may end `slack` late.
    pub fn within(time: Duration, slack: Duration) -> Wait {
        match time.checked_sub(slack) {
            Some(early) => Wait::Timeout(early),
            None => Wait::Sleep(time.min(NAP)),
        }
    }
}

/// Waits for `time` at most, or until soon after the thread is unparked. Like `park_timeout`, it
/// may return early, so the caller loops.
pub fn park_within(time: Duration) {
    match Wait::within(time, SLACK) {
        Wait::Timeout(time) => std::thread::park_timeout(time),
        Wait::Sleep(time) => std::thread::sleep(time),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_deadline_is_missed_where_timeouts_end_at_a_coarse_interrupt() {
        const INTERRUPT: u64 = 15_625;
        for start in (0..INTERRUPT).step_by(625) {
            for deadline in (1..100_000).step_by(347).map(|micros| start + micros) {
                let mut now = start;
                while now < deadline {
                    let left = Duration::from_micros(deadline - now);
                    now = match Wait::within(left, Duration::from_millis(16)) {
                        Wait::Timeout(time) => {
                            (now + 1 + time.as_micros() as u64).next_multiple_of(INTERRUPT)
                        }
                        Wait::Sleep(time) => now + time.as_micros() as u64,
                    };
                }
                assert_eq!(now, deadline, "from {start}");
            }
        }
    }

    #[test]
    fn a_system_with_exact_timeouts_waits_in_one_call() {
        let time = Duration::from_micros(4167);
        assert_eq!(Wait::within(time, Duration::ZERO), Wait::Timeout(time));
    }
}
