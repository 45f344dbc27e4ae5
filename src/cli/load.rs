//! What a load run measures besides the fight: latency, traffic, and its own strain.

use std::time::Duration;

use aggro_client::State;
use aggro_client_sim::Report;
use hdrhistogram::Histogram;
use serde::Serialize;

use super::crowd::Crowd;

/// Past this share of a core, or with frames this late, the bots are measuring themselves.
const MAX_BUSY: f64 = 0.9;
const MAX_LATE_MS: f64 = 50.0;

/// A histogram of durations in microseconds, up to ten minutes.
pub(super) struct Times(Histogram<u64>);

#[derive(Serialize)]
struct Percentiles {
    p50: f64,
    p90: f64,
    p99: f64,
    max: f64,
}

impl Default for Times {
    fn default() -> Times {
        Times(Histogram::new_with_max(600_000_000, 2).expect("the bounds are valid"))
    }
}

impl Times {
    pub fn record(&mut self, time: Duration) {
        self.0.saturating_record(time.as_micros() as u64);
    }

    fn percentiles(&self) -> Percentiles {
        let [p50, p90, p99, max] =
            [0.5, 0.9, 0.99, 1.0].map(|share| self.0.value_at_quantile(share) as f64 / 1000.0);
        Percentiles { p50, p90, p99, max }
    }
}

impl std::fmt::Display for Percentiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Percentiles { p50, p90, p99, max } = self;
        write!(f, "p50 {p50:.0} ms, p90 {p90:.0} ms, p99 {p99:.0} ms, max {max:.0} ms")
    }
}

#[derive(Default)]
pub(super) struct Load {
    pub lateness: Times,
    round_trips: Times,
    joins: Times,
    has_joined: Vec<bool>,
}

#[derive(Serialize)]
pub(super) struct Summary {
    #[serde(flatten)]
    pub fight: Report,
    seconds: f64,
    /// Bots that never joined, or whose play ended in an error.
    pub failed: usize,
    /// The time from a frame's packet to the snapshot that echoes it, less the wait for that snapshot.
    round_trip_ms: Percentiles,
    join_ms: Percentiles,
    /// Times that a bot played on after a crash or a move of its room, with its pause and the play lost.
    resumptions: u64,
    pause_ms: Percentiles,
    lost_ms: Percentiles,
    /// The bytes of UDP payload, handshakes included.
    udp_bytes_down: u64,
    udp_bytes_up: u64,
    udp_packets_up: u64,
    player_seconds: f64,
    /// The share of the time that the bots' thread was playing, and how late its frames began.
    bots_busy: f64,
    bots_late_ms: Percentiles,
    bots_are_the_bottleneck: bool,
}

impl Load {
    pub fn note_joins(&mut self, crowd: &Crowd) {
        self.has_joined.resize(crowd.members.len(), false);
        for (has_joined, member) in self.has_joined.iter_mut().zip(&crowd.members) {
            if !*has_joined && member.connection.session().is_some() {
                *has_joined = true;
                self.joins.record(member.connection.now());
            }
        }
    }

    /// Samples the bots' latency, and gives how many are playing.
    pub fn sample(&mut self, crowd: &Crowd) -> usize {
        let connections = crowd.members.iter().map(|member| &member.connection);
        let playing = connections.filter(|connection| connection.state() == State::Playing);
        for session in playing.clone().filter_map(|connection| connection.session()) {
            if session.latest().live {
                self.round_trips.record(session.stats().round_trip);
            }
        }
        playing.count()
    }

    pub fn summary(&self, crowd: &Crowd, elapsed: Duration) -> Summary {
        let connections = crowd.members.iter().map(|member| &member.connection);
        let traffic = connections.clone().map(|connection| connection.traffic());
        let joined = connections.clone().filter(|connection| connection.session().is_some());
        let bots_busy = crowd.busy.as_secs_f64() / elapsed.as_secs_f64().max(0.001);
        let bots_late_ms = self.lateness.percentiles();
        let (mut pauses, mut losses) = (Times::default(), Times::default());
        for gap in crowd.members.iter().flat_map(|member| &member.resumptions.gaps) {
            pauses.record(gap.pause);
            losses.record(gap.lost);
        }
        Summary {
            resumptions: pauses.0.len(),
            pause_ms: pauses.percentiles(),
            lost_ms: losses.percentiles(),
            fight: crowd.report(),
            seconds: elapsed.as_secs_f64(),
            failed: crowd.members.len()
                - joined.clone().filter(|one| one.error().is_none()).count(),
            round_trip_ms: self.round_trips.percentiles(),
            join_ms: self.joins.percentiles(),
            udp_bytes_down: traffic.clone().map(|traffic| traffic.bytes_in).sum(),
            udp_bytes_up: traffic.clone().map(|traffic| traffic.bytes_out).sum(),
            udp_packets_up: traffic.map(|traffic| traffic.packets_out).sum(),
            player_seconds: joined.map(|connection| connection.now().as_secs_f64()).sum(),
            bots_are_the_bottleneck: bots_busy > MAX_BUSY || bots_late_ms.p99 > MAX_LATE_MS,
            bots_busy,
            bots_late_ms,
        }
    }
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [down, up] = [self.udp_bytes_down, self.udp_bytes_up]
            .map(|bytes| bytes as f64 / 1000.0 / self.player_seconds.max(0.001));
        let (busy, late) = (self.bots_busy * 100.0, self.bots_late_ms.p99);
        writeln!(f, "{}", self.fight)?;
        writeln!(f, "traffic    {down:.2} kB/s down and {up:.2} kB/s up for each player")?;
        writeln!(f, "round trip {}", self.round_trip_ms)?;
        writeln!(f, "joining    {}", self.join_ms)?;
        if self.resumptions > 0 {
            writeln!(
                f,
                "resumed    {} times, after a pause of {}",
                self.resumptions, self.pause_ms
            )?;
            writeln!(f, "play lost  {}", self.lost_ms)?;
        }
        write!(f, "the bots   busy {busy:.0}% of the time, p99 frame {late:.0} ms late")?;
        if self.bots_are_the_bottleneck {
            f.write_str(
                "\n\nThe bots were the bottleneck, so these figures understate the server. \
                 Run fewer, or give them a core of their own.",
            )?;
        }
        Ok(())
    }
}
