//! What a room counts for its metrics.

use aggro_protocol::item::Closure;
use aggro_sim::hit::Outcome;
use serde::Serialize;

/// Totals since the room began.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counters {
    /// Grants issued.
    pub handoffs: u64,
    /// Enemies taken from closed timelines.
    pub takeovers: u64,
    /// Releases that went to the server because their receiver was absent or backed up.
    pub deferred_grants: u64,
    /// Orders that followed an enemy to its next timeline.
    pub reissued_orders: u64,
    pub rewound_hits: u64,
    pub hazards: u64,
    /// Times that a swing was not judged further because its master lagged.
    pub held_back_hazards: u64,
    /// Verdicts on players.
    pub hits: u64,
    pub evades: u64,
    pub guards: u64,
    pub parries: u64,
    pub misses: u64,
    pub absent_verdicts: u64,
    pub stalls_past_budget: u64,
    /// Timelines closed, by cause.
    pub closed_behind: u64,
    pub closed_unapplied: u64,
    pub closed_view: u64,
    pub closed_disconnected: u64,
    pub desyncs: u64,
    pub offences: u64,
    /// Times that a player was reported for stalling more than three times in a minute.
    pub unstable: u64,
    /// Ticks that the server ran 50 ms late or more.
    pub late_ticks: u64,
    /// Times that an enemy found no path, or made no progress along one.
    pub routes_given_up: u64,
    /// Times that a limit put something off or refused it.
    pub limits_reached: u64,
    /// Packets with frames of a closed timeline.
    pub stale_packets: u64,
    /// The game's own messages that the room has taken.
    pub messages: u64,
    /// Times that a sender was told that a message had not reached a recipient.
    pub undelivered_messages: u64,
    /// Shots, verdicts and game events left out for a spectator whose connection was behind.
    pub unshown_to_spectators: u64,
    /// Datagram payload.
    pub bytes_in: u64,
    pub bytes_out: u64,
}

impl Counters {
    pub(crate) fn count_verdict(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Hit => &mut self.hits,
            Outcome::Evaded => &mut self.evades,
            Outcome::Guarded => &mut self.guards,
            Outcome::Parried => &mut self.parries,
            Outcome::Missed => &mut self.misses,
        } += 1;
    }

    pub(crate) fn count_closure(&mut self, cause: Closure) {
        *match cause {
            Closure::Behind => &mut self.closed_behind,
            Closure::Unapplied => &mut self.closed_unapplied,
            Closure::View => &mut self.closed_view,
            Closure::Disconnected => &mut self.closed_disconnected,
            Closure::Desync => &mut self.desyncs,
        } += 1;
    }
}
