//! `aggro serve` on one thread, played by `aggro-bots run` on loopback.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::process::{Process, WARM_UP};

/// Floor for each enemy of a crowd, in square metres. It is what the horde's field has.
const SPACE: f64 = 45.0;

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
    /// In seconds: the top of the histogram's bucket that holds it.
    pub p99_lateness: f64,
    /// Of all rooms together.
    pub ticks_per_second: f64,
    pub enemies: f64,
    report: Value,
}

impl Figures {
    /// From the bots' report, which covers the warm-up too.
    pub fn count(&self, key: &str) -> f64 {
        self.report[key].as_f64().unwrap()
    }
}

struct Metrics(Vec<(String, f64)>);

impl Metrics {
    fn read(admin: &str) -> Metrics {
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let mut answer = agent.get(format!("http://{admin}/metrics")).call().unwrap();
        let text = answer.body_mut().read_to_string().unwrap();
        let samples = text.lines().filter_map(|line| {
            let (name, value) = line.strip_prefix("aggro_")?.rsplit_once(' ')?;
            Some((name.to_owned(), value.parse().ok()?))
        });
        Metrics(samples.collect())
    }

    fn get(&self, name: &str) -> f64 {
        self.0.iter().find(|(known, _)| known == name).unwrap().1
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
        let command = |program: &str, words: String| {
            let mut command = Command::new(program);
            command.current_dir(&dir).args(words.split_whitespace()).stdout(Stdio::null());
            command
        };
        let (pack, encounter) = self.crowd.map_or(("", "horde"), |enemies| {
            write_crowd(&dir.path().join("pack"), enemies);
            ("--pack pack", "crowd")
        });
        let words = format!(
            "serve --listen 127.0.0.1:0 --admin 127.0.0.1:0 --threads 1 --seed 1 --log-format json {pack}"
        );
        let mut server =
            Process::start(command(env!("CARGO_BIN_EXE_aggro"), words).stderr(Stdio::piped()));
        let ready: Value = serde_json::from_str(&server.line_with("\"serving\"")).unwrap();
        let [listen, admin] = ["listen", "admin"].map(|key| ready[key].as_str().unwrap());
        let idle_kib = server.resident_kib();

        let Workload { players, room_size, rtt_ms, seconds, .. } = *self;
        let words = format!(
            "run --server {listen} --players {players} --room-size {room_size} --encounter {encounter} \
             --rtt-ms {rtt_ms} --seconds {} --report report.json",
            WARM_UP.as_secs() + seconds + 1
        );
        let mut bots = Process::start(&mut command(env!("CARGO_BIN_EXE_aggro-bots"), words));
        sleep(WARM_UP);
        let (before, cpu, began) = (Metrics::read(admin), server.cpu_ms(), Instant::now());
        sleep(Duration::from_secs(seconds));
        let (cpu, elapsed) = (server.cpu_ms() - cpu, began.elapsed().as_secs_f64());
        let (after, kib) = (Metrics::read(admin), server.resident_kib() - idle_kib);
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

/// The default pack, with the encounter `crowd`: its players enter all over the floor.
fn write_crowd(dir: &Path, enemies: u32) {
    let shipped = concat!(env!("CARGO_MANIFEST_DIR"), "/packs/default");
    assert!(Command::new("cp").arg("-r").arg(shipped).arg(dir).status().unwrap().success());
    let radius = (f64::from(enemies) * SPACE / std::f64::consts::PI).sqrt().round();
    let mut text = format!("level plain size={}\n", 2.0 * radius + 20.0);
    text += "encounter crowd level=plain player-respawn=180 attack-slots=3 {\n";
    for place in 0..64 {
        let [x, z] =
            [place % 8, (place / 8 + place * 3) % 8].map(|at| (f64::from(at) - 3.5) * radius / 5.0);
        text += &format!("entrance {x:.0} {z:.0}\n");
    }
    for kind in ["grunt", "grunt", "grunt", "grunt", "archer"] {
        let count = enemies / 5;
        text += &format!("spawn {kind} count={count} at=\"0 0\" radius={radius} respawn=120\n");
    }
    fs::write(dir.join("crowd.kdl"), text + "}\n").unwrap();
}
