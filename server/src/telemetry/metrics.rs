//! Prometheus metrics. Every label's value is from a fixed list, and none is a name.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::time::Instant;

use aggro_protocol::handshake::CloseCode;
use aggro_room::Room;
use aggro_room::status::Counters;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

use crate::lock;
use crate::rate_limit::RateLimiter;

type Read = fn(&Counters) -> u64;

const TICK_BUCKETS: [f64; 11] =
    [0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.0167, 0.033, 0.1, 0.5];
const ROUND_TRIP_BUCKETS: [f64; 9] = [0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0];
const COMPILE_BUCKETS: [f64; 9] = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 120.0];
const SAVE_BUCKETS: [f64; 9] = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0];
const REFUSALS: [(CloseCode, &str); 8] = [
    (CloseCode::Interrupted, "slow"),
    (CloseCode::Malformed, "malformed"),
    (CloseCode::Incompatible, "incompatible"),
    (CloseCode::Unauthorized, "unauthorized"),
    (CloseCode::Full, "full"),
    (CloseCode::Unavailable, "draining"),
    (CloseCode::Gone, "gone"),
    (CloseCode::BadRequest, "bad_request"),
];

/// A counter for each value of one label. All are there from the start, since `increase()` cannot
/// see the rise with which a series begins.
pub(crate) struct Labelled(Vec<(&'static str, Counter)>);

impl Labelled {
    pub fn of(&self, value: &str) -> &Counter {
        let found = self.0.iter().find(|(known, _)| *known == value);
        &found.expect("each value is declared with its metric").1
    }
}

/// A room's totals when they were last added to the metrics.
#[derive(Default)]
pub(crate) struct Counted {
    counters: Counters,
    enemies: usize,
}

pub(crate) struct Metrics {
    pub rooms: Gauge,
    pub players: Gauge,
    pub spectators: Gauge,
    pub draining: Gauge,
    pub connections: Gauge,
    pub handshakes: Gauge,
    pub joins: Counter,
    pub spectator_joins: Counter,
    pub over_rate: Counter,
    pub panics: Counter,
    pub slipped: Counter<f64, AtomicU64>,
    pub round_trip: Histogram,
    pub packs: Gauge,
    pub pack_memory: Gauge,
    pub pack_refusals: Counter,
    pub compiling: Gauge,
    pub compile_time: Histogram,
    pub saves: Labelled,
    pub saved_bytes: Counter,
    pub save_time: Histogram,
    pub saves_waiting: Gauge,
    pub saves_refused: Counter,
    pub events_dropped: Counter,
    pub resumed: Labelled,
    pub moved: Counter,
    pub store_up: Gauge,
    pub standbys: Gauge,
    compiles: Labelled,
    enemies: Gauge,
    pub tick_time: Histogram,
    pub tick_lateness: Histogram,
    bytes_in: Counter,
    bytes_out: Counter,
    packets_out: Counter,
    refusals: Labelled,
    deferrals: Labelled,
    of_rooms: Vec<(Counter, Read)>,
    refusal_logs: Mutex<RateLimiter>,
    registry: Registry,
}

struct Builder(Registry);

impl Builder {
    fn add<M: Metric + Clone + Default>(&mut self, name: &str, help: &str) -> M {
        self.with(name, help, M::default())
    }

    fn with<M: Metric + Clone>(&mut self, name: &str, help: &str, metric: M) -> M {
        self.0.register(name, help, metric.clone());
        metric
    }

    fn histogram(&mut self, name: &str, help: &str, buckets: &[f64]) -> Histogram {
        self.with(name, help, Histogram::new(buckets.iter().copied()))
    }

    fn labelled(
        &mut self,
        name: &str,
        help: &str,
        label: &'static str,
        values: &[&'static str],
    ) -> Labelled {
        let family: Family<[(&str, &str); 1], Counter> = self.add(name, help);
        let counter = |value| (value, family.get_or_create(&[(label, value)]).clone());
        Labelled(values.iter().copied().map(counter).collect())
    }

    fn of_rooms(&mut self) -> Vec<(Counter, Read)> {
        let outcomes = ["hit", "evaded", "guarded", "parried", "missed"];
        let causes = ["behind", "unapplied", "view", "desync", "disconnected"];
        let verdicts = self.labelled("verdicts", "Attacks on players", "outcome", &outcomes);
        let resets = self.labelled("resets", "Timelines closed", "cause", &causes);
        let verdict = |outcome| verdicts.of(outcome).clone();
        let reset = |cause| resets.of(cause).clone();
        vec![
            (self.add("handoffs", "Enemies granted to a player"), |c| c.handoffs),
            (self.add("takeovers", "Enemies taken from a closed timeline"), |c| c.takeovers),
            (self.add("desyncs", "Timelines that differed from their mirror"), |c| c.desyncs),
            (self.add("cheats", "Things that no honest client does"), |c| c.offences),
            (self.add("absent_verdicts", "Verdicts past the stall budget"), |c| c.absent_verdicts),
            (self.add("limits_reached", "Work put off or refused"), |c| c.limits_reached),
            (self.add("messages", "The game's own messages taken"), |c| c.messages),
            (self.add("undelivered_messages", "Recipients that a message missed"), |c| {
                c.undelivered_messages
            }),
            (self.add("unshown_to_spectators", "Shots and events left out"), |c| {
                c.unshown_to_spectators
            }),
            (verdict("hit"), |c| c.hits),
            (verdict("evaded"), |c| c.evades),
            (verdict("guarded"), |c| c.guards),
            (verdict("parried"), |c| c.parries),
            (verdict("missed"), |c| c.misses),
            (reset("behind"), |c| c.closed_behind),
            (reset("unapplied"), |c| c.closed_unapplied),
            (reset("view"), |c| c.closed_view),
            (reset("desync"), |c| c.desyncs),
            (reset("disconnected"), |c| c.closed_disconnected),
        ]
    }
}

impl Metrics {
    pub fn new() -> Metrics {
        let mut all = Builder(Registry::with_prefix("aggro"));
        Metrics {
            rooms: all.add("rooms", "Rooms open"),
            players: all.add("players", "Players with a place in a room, present or not"),
            spectators: all.add("spectators", "Spectators with a place in a room"),
            spectator_joins: all.add("spectator_joins", "Spectators let in, or back again"),
            enemies: all.add("enemies", "Enemies in all rooms"),
            draining: all.add("draining", "1 once the server opens no new rooms"),
            connections: all.add("connections", "QUIC connections in any state"),
            handshakes: all.add("handshakes", "Connections that have not yet joined"),
            joins: all.add("joins", "Players seated, or back on a new connection"),
            refusals: all.labelled("refusals", "Joins refused", "reason", &REFUSALS.map(|it| it.1)),
            deferrals: all.labelled(
                "first_packets_turned_away",
                "Handshakes not begun",
                "reason",
                &["busy", "validation", "address"],
            ),
            over_rate: all.add("packets_over_rate", "Packets dropped for their sender's rate"),
            panics: all.add("room_panics", "Rooms ended by a panic"),
            slipped: all.add("slipped_seconds", "Time that a thread lost and did not make up"),
            bytes_in: all.add("received_bytes", "UDP payload received"),
            bytes_out: all.add("sent_bytes", "UDP payload sent"),
            packets_out: all.add("sent_packets", "UDP packets sent"),
            tick_time: all.histogram("tick_seconds", "A room's tick and sending", &TICK_BUCKETS),
            tick_lateness: all.histogram("tick_lateness_seconds", "A tick's delay", &TICK_BUCKETS),
            round_trip: all.histogram("rtt_seconds", "Players' round trips", &ROUND_TRIP_BUCKETS),
            packs: all.add("packs", "Packs held"),
            pack_memory: all.add("pack_memory_bytes", "What counts against max_pack_mb"),
            pack_refusals: all.add("pack_refusals", "Packs refused for want of memory"),
            compiling: all.add("compiling", "Levels being received, waiting or being compiled"),
            compiles: all.labelled(
                "compiles",
                "Requests to compile a level",
                "outcome",
                &["compiled", "invalid", "busy", "failed"],
            ),
            saves: all.labelled(
                "saves",
                "Saves of rooms",
                "outcome",
                &["kept", "failed", "fenced"],
            ),
            saved_bytes: all.add("saved_bytes", "Bytes of saves and events written"),
            save_time: all.histogram("save_seconds", "From a copy to its save", &SAVE_BUCKETS),
            saves_waiting: all.add("saves_waiting", "Rooms whose latest copy is not yet written"),
            saves_refused: all.add("saves_refused", "Saves that could not be resumed"),
            events_dropped: all.add("events_dropped", "Events that were never saved"),
            resumed: all.labelled(
                "rooms_resumed",
                "Rooms resumed",
                "cause",
                &["restart", "move", "adoption"],
            ),
            moved: all.add("rooms_moved", "Rooms handed to another server"),
            store_up: all.add("store_up", "1 while the store takes this server's heartbeat"),
            standbys: all.add("standbys", "Other servers that could take this one's rooms"),
            compile_time: all.histogram("compile_seconds", "A level's compile", &COMPILE_BUCKETS),
            of_rooms: all.of_rooms(),
            refusal_logs: Mutex::new(RateLimiter::new(Instant::now())),
            registry: all.0,
        }
    }

    pub fn received(&self, bytes: usize) {
        self.bytes_in.inc_by(bytes as u64);
    }

    pub fn sent(&self, (packets, bytes): (u64, u64)) {
        self.packets_out.inc_by(packets);
        self.bytes_out.inc_by(bytes);
    }

    pub fn turned_away(&self, reason: &'static str) {
        self.deferrals.of(reason).inc();
    }

    pub fn compiled(&self, outcome: &'static str) {
        self.compiles.of(outcome).inc();
    }

    /// Counts a refused join, and says whether refusals are rare enough for this one to be logged.
    pub fn refused(&self, code: CloseCode) -> bool {
        let reason = REFUSALS.iter().find(|(known, _)| *known == code);
        self.refusals.of(reason.map_or("bad_request", |it| it.1)).inc();
        lock(&self.refusal_logs).spend(Instant::now())
    }

    /// Adds what a room has done since it was last counted.
    pub fn count(&self, counted: &mut Counted, room: &Room, enemies: usize) {
        for (counter, read) in &self.of_rooms {
            counter.inc_by(read(room.counters()) - read(&counted.counters));
        }
        self.enemies.inc_by(enemies as i64 - counted.enemies as i64);
        *counted = Counted { counters: room.counters().clone(), enemies };
    }

    /// Renders every metric in the OpenMetrics text format.
    pub fn text(&self) -> String {
        let mut text = String::new();
        _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
