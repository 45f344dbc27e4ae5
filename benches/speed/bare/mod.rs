//! Two baselines that carry a fight's traffic and play no game: stock quinn, and our own transport.

mod batched;
mod stock;

use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::process::{Process, WARM_UP};

/// A child ends by itself after this, should its parent be killed.
const LIFE: Duration = Duration::from_secs(60);
/// What each client sends, and what it is sent.
const UP: Flow = Flow { per_second: 30, payload: &[0; 40] };
const DOWN: Flow = Flow { per_second: 20, payload: &[0; 200] };

struct Flow {
    per_second: u32,
    payload: &'static [u8],
}

#[derive(Clone, Copy)]
pub enum Baseline {
    StockQuinn,
    OwnTransport,
}

impl Baseline {
    fn word(self) -> &'static str {
        match self {
            Baseline::StockQuinn => "stock",
            Baseline::OwnTransport => "batched",
        }
    }

    /// Server CPU for each player and second, measured over `seconds`.
    pub fn cpu_ms(self, players: u32, seconds: u64) -> f64 {
        let dir = tempfile::tempdir().unwrap();
        let child = |words: &[&str]| {
            let mut command = Command::new(std::env::current_exe().unwrap());
            Process::start(command.args(words).current_dir(&dir).stderr(Stdio::piped()))
        };
        let mut server = child(&["bare-server", self.word()]);
        let address = server.line_with("127.0.0.1");
        let mut clients = child(&["bare-clients", self.word(), &address, &players.to_string()]);
        clients.line_with("connected");
        sleep(WARM_UP);
        let (cpu, began) = (server.cpu_ms(), Instant::now());
        sleep(Duration::from_secs(seconds));
        let used = (server.cpu_ms() - cpu) / began.elapsed().as_secs_f64();
        for process in [&mut server, &mut clients] {
            assert!(process.0.try_wait().unwrap().is_none(), "the traffic stopped early");
        }
        used / f64::from(players)
    }
}

/// Plays either end of a baseline, if `words` ask for one.
pub fn act_as_child(words: &[String]) -> bool {
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bare-server", "stock"] => stock::server(),
        ["bare-server", "batched"] => batched::server(),
        ["bare-clients", "stock", server, n] => stock::clients(server, n.parse().unwrap()),
        ["bare-clients", "batched", server, n] => batched::clients(server, n.parse().unwrap()),
        _ => return false,
    }
    true
}
