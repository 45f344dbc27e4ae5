//! What a crash or a move costs the players, and what being ready for one costs the server.

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use aggro_client_sim::{Conditions, Scenario, simulate};
use aggro_sim::pack::Stage;
use serde_json::Value;

use crate::process::{Process, WARM_UP};
use crate::row;
use crate::server::Server;

const PLAYERS: u32 = 32;
const BOTS: &str = "--room-size 4 --encounter horde --rtt-ms 150 --jitter-ms 18 --loss 0.05";
/// The time that the last snapshot of a dead server is still on its way.
const ONE_WAY_MS: f64 = 75.0;

/// The pause of every bot and the play that it lost, over several runs.
#[derive(Default)]
struct Gaps {
    medians: Vec<f64>,
    longest: f64,
    most_lost: f64,
    resumed: u64,
    faults: u64,
}

impl Gaps {
    /// Plays until `disturb` has returned and everyone has had time to come back. It gives a server
    /// to keep, and the milliseconds that are not counted toward the pause.
    fn add(
        &mut self,
        dir: &Path,
        server: Server,
        seed: usize,
        disturb: impl FnOnce(Server) -> (Server, f64),
    ) {
        let mut bots = server.bots(&format!(
            "--players {PLAYERS} {BOTS} --seconds 0 --seed {seed} --report report.json"
        ));
        let has_everyone = |_| {
            sleep(Duration::from_millis(100));
            server.metrics().get("players") >= f64::from(PLAYERS)
        };
        assert!((0..300).any(has_everyone), "the bots did not all join");
        sleep(WARM_UP + Duration::from_millis(130) * seed as u32);
        let (_kept, uncounted) = disturb(server);
        sleep(Duration::from_secs(5));
        bots.signal("INT");
        assert!(bots.0.wait().unwrap().success(), "the bots failed");
        let report: Value =
            serde_json::from_slice(&fs::read(dir.join("report.json")).unwrap()).unwrap();
        let figure = |of: &str, which: &str| report[of][which].as_f64().unwrap();
        let count = |of: &str| report[of].as_u64().unwrap();
        self.medians.push(figure("pause_ms", "p50") - uncounted);
        self.longest = self.longest.max(figure("pause_ms", "max") - uncounted);
        self.most_lost = self.most_lost.max(figure("lost_ms", "max"));
        self.resumed += count("resumptions");
        self.faults += count("unfair_hits") + count("desyncs");
    }

    fn print(mut self, what: &str, most_ms: Option<f64>) {
        self.medians.sort_by(f64::total_cmp);
        let Gaps { medians, longest, most_lost, resumed, faults } = self;
        let (median, due) = (medians[medians.len() / 2], u64::from(PLAYERS) * medians.len() as u64);
        let target = most_ms.map_or("1 s lost".to_owned(), |most| format!("{most} ms; 1 s lost"));
        let measured = format!(
            "median {median:.0} ms, longest {longest:.0} ms; at most {most_lost:.0} ms lost; \
             {resumed} of {due} back; {faults} unfair hits or desyncs"
        );
        let is_soon = most_ms.is_none_or(|most| longest < most);
        row(
            what,
            &target,
            is_soon && most_lost <= 1000.0 && resumed == due && faults == 0,
            measured,
        );
    }
}

/// A Valkey on loopback, and the flag that names it.
fn valkey(dir: &Path) -> (Process, String) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut command =
        Command::new(std::env::var("VALKEY_SERVER").unwrap_or("valkey-server".into()));
    command.current_dir(dir).args([
        "--bind",
        "127.0.0.1",
        "--save",
        "",
        "--port",
        &port.to_string(),
    ]);
    (Process::start(command.stdout(Stdio::null())), format!("--store redis://127.0.0.1:{port}"))
}

fn restarts() {
    let mut gaps = Gaps::default();
    for (seed, down_ms) in [0, 500, 1300, 3000, 9000].into_iter().enumerate() {
        let dir = tempfile::tempdir().unwrap();
        gaps.add(dir.path(), Server::start(dir.path(), ""), seed, |server| {
            let listen = server.listen.clone();
            drop(server);
            sleep(Duration::from_millis(down_ms));
            (Server::start_at(dir.path(), &listen, ""), down_ms as f64 - ONE_WAY_MS)
        });
    }
    gaps.print("After `kill -9`, from the next server's start to play", Some(2000.0));
}

fn handovers(what: &str, signal: &str, runs: usize, most_ms: Option<f64>) {
    let mut gaps = Gaps::default();
    for seed in 0..runs {
        let dir = tempfile::tempdir().unwrap();
        let (_valkey, store) = valkey(dir.path());
        let _heir = Server::start(dir.path(), &format!("{store} --state-dir heir"));
        gaps.add(dir.path(), Server::start(dir.path(), &store), seed, |server| {
            server.process.signal(signal);
            (server, 0.0)
        });
    }
    gaps.print(what, most_ms);
}

fn cost(uses_store: bool) {
    let (dir, players, rooms) = (tempfile::tempdir().unwrap(), 248.0, 31.0);
    let valkey = uses_store.then(|| valkey(dir.path()));
    let server = Server::start(dir.path(), valkey.as_ref().map_or("", |it| &it.1));
    let _bots = server.bots(&format!("--players {players} --encounter horde --seconds 30"));
    let sample = || {
        let (process, metrics) = (&server.process, server.metrics());
        [
            process.cpu_ms(),
            process.cpu_ms_of(&["saves", "pulse", "finder"]),
            valkey.as_ref().map_or(0.0, |it| it.0.cpu_ms()),
            metrics.get("saved_bytes_total"),
            metrics.get("saves_total{outcome=\"kept\"}"),
        ]
    };
    sleep(WARM_UP);
    let (before, began) = (sample(), Instant::now());
    sleep(Duration::from_secs(15));
    let (after, seconds) = (sample(), began.elapsed().as_secs_f64());
    let [all, saving, store, bytes, saves] =
        std::array::from_fn(|at| (after[at] - before[at]) / seconds);
    let (place, store) = match uses_store {
        true => ("Valkey", format!("; Valkey itself {:.3} ms", store / players)),
        false => ("the state folder", String::new()),
    };
    println!(
        "| Saving to {place}, for each player and second | none | {:.3} ms, {:.1}% of the server's CPU{store}; \
         {:.1} kB a save, {:.1} kB/s a room | |",
        saving / players,
        100.0 * saving / all,
        bytes / saves / 1000.0,
        bytes / rooms / 1000.0
    );
}

fn copying() {
    let pack = aggro_pack::embedded(&Default::default()).unwrap();
    let stage = Stage::new(pack.into(), Some("horde"), None).unwrap();
    let (settings, conditions) = (Default::default(), Conditions::rtt(100));
    let scenario =
        Scenario { players: 8, seconds: 30, settings, conditions, dropouts: 0, cheat: None };
    let mut times = Vec::new();
    simulate(stage, &scenario, |fight| {
        if fight.room.now().0.is_multiple_of(30) {
            let began = Instant::now();
            let _image = std::hint::black_box(fight.room.image());
            times.push(began.elapsed());
        }
    })
    .unwrap();
    times.sort();
    let median = times[times.len() / 2].as_secs_f64() * 1e6;
    println!("| The copy that the tick's thread makes of a room | none | {median:.0} µs | |");
}

pub fn run() {
    restarts();
    handovers("The pause of a drain of eight rooms", "TERM", 5, Some(500.0));
    handovers("The pause when a server dies and another adopts its rooms", "KILL", 3, None);
    cost(false);
    cost(true);
    copying();
}
