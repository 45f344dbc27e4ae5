//! A quarter of an hour of players who join, leave and vanish.

use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::server::Server;

const PART: Duration = Duration::from_secs(180);

pub struct Soak {
    pub joins: f64,
    /// The most that the server held in each fifth of the run.
    pub peaks_mib: [f64; 5],
}

/// Each round sends one party to a new room, and one to a room that lasts the whole run. In every
/// fourth round both are killed.
pub fn run() -> Soak {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::start(dir.path(), "");
    let mut resident = server.bots("--players 2 --room lasting --seconds 900");
    let mut round = 0_u32;
    let peaks_mib = [(); 5].map(|()| {
        let (began, mut peak) = (Instant::now(), 0.0_f64);
        while began.elapsed() < PART {
            round += 1;
            let parties = ["--players 8", "--players 4 --room lasting"]
                .map(|party| server.bots(&format!("{party} --name r{round} --seconds 2")));
            sleep(Duration::from_millis(1500));
            peak = peak.max(server.process.resident_kib() / 1024.0);
            for mut party in parties.into_iter().filter(|_| !round.is_multiple_of(4)) {
                assert!(party.0.wait().unwrap().success(), "a party failed");
            }
        }
        peak
    });
    assert!(resident.0.wait().unwrap().success(), "the lasting room failed");
    Soak { joins: server.metrics().get("joins_total"), peaks_mib }
}
