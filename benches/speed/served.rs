//! A steady load of bots on a server, and what it costs.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::crowd;
use crate::process::WARM_UP;
use crate::server::Server;

pub struct Workload {
    pub players: u32,
    pub room_size: u32,
    /// Enemies on an open floor, in place of the horde.
    pub crowd: Option<u32>,
    pub rtt_ms: u32,
    pub seconds: u64,
}

/// Rates are for each player and second, and bytes are UDP payload.
pub struct Figures {
    pub cpu_ms: f64,
    pub bytes_down: f64,
    pub bytes_up: f64,
    pub kib_per_player: f64,
    /// The 99th percentile of a tick's lateness, in seconds: the top of its bucket in the
    /// histogram.
    pub p99_lateness: f64,
    /// The ticks of all rooms together.
    pub ticks_per_second: f64,
    pub enemies: f64,
    report: Value,
}

impl Figures {
    /// A count from the bots' report, which covers the warm-up too.
    pub fn count(&self, key: &str) -> f64 {
        self.report[key].as_f64().unwrap()
    }

    /// Whether the bots fell behind, so that the server had less to do than the workload says.
    pub fn is_understated(&self) -> bool {
        self.report["bots_are_the_bottleneck"].as_bool().unwrap()
    }
}

impl Workload {
    pub fn standard(players: u32) -> Workload {
        Workload { players, room_size: 8, crowd: None, rtt_ms: 0, seconds: 15 }
    }

    pub fn crowd(players: u32, enemies: u32) -> Workload {
        Workload { room_size: players, crowd: Some(enemies), ..Workload::standard(players) }
    }

    pub fn run(&self) -> Figures {
        let dir = tempfile::tempdir().unwrap();
        let (pack, encounter) = self.crowd.map_or(("", "horde"), |enemies| {
            write_crowd(&dir.path().join("pack"), enemies);
            ("--pack pack --set max_room_enemies=16384", "crowd")
        });
        let server = Server::start(dir.path(), pack);
        let idle_kib = server.process.resident_kib();

        let Workload { players, room_size, rtt_ms, seconds, .. } = *self;
        let words = format!(
            "--players {players} --room-size {room_size} --encounter {encounter} --rtt-ms {rtt_ms} \
             --seconds {} --report report.json",
            WARM_UP.as_secs() + seconds + 1
        );
        let mut bots = server.bots(&words);
        sleep(WARM_UP);
        let (before, cpu, began) = (server.metrics(), server.process.cpu_ms(), Instant::now());
        sleep(Duration::from_secs(seconds));
        let (cpu, elapsed) = (server.process.cpu_ms() - cpu, began.elapsed().as_secs_f64());
        let (after, kib) = (server.metrics(), server.process.resident_kib() - idle_kib);
        assert!(bots.0.wait().unwrap().success(), "the bots failed");

        let (players, rise) = (f64::from(players), |name: &str| after.get(name) - before.get(name));
        let ticks = rise("tick_lateness_seconds_count");
        let p99 = after.0.iter().find_map(|(name, _)| {
            let top =
                name.strip_prefix("tick_lateness_seconds_bucket{le=\"")?.strip_suffix("\"}")?;
            top.parse().ok().filter(|_| rise(name) >= 0.99 * ticks)
        });
        Figures {
            cpu_ms: cpu / elapsed / players,
            bytes_down: rise("sent_bytes_total") / elapsed / players,
            bytes_up: rise("received_bytes_total") / elapsed / players,
            kib_per_player: kib / players,
            p99_lateness: p99.unwrap_or(f64::INFINITY),
            ticks_per_second: ticks / elapsed,
            enemies: after.get("enemies"),
            report: serde_json::from_slice(&fs::read(dir.path().join("report.json")).unwrap())
                .unwrap(),
        }
    }
}

/// The default pack, with the encounter `crowd`.
fn write_crowd(dir: &Path, enemies: u32) {
    let shipped = concat!(env!("CARGO_MANIFEST_DIR"), "/packs/default");
    assert!(Command::new("cp").arg("-r").arg(shipped).arg(dir).status().unwrap().success());
    fs::write(dir.join("crowd.kdl"), crowd::encounter(enemies)).unwrap();
}
