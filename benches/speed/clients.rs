//! What the players' side costs over real QUIC: a crowd of bots, and one game's frame.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use aggro::display::Source;
use aggro::{Client, Join, State};
use aggro_client_sim::{Bot, TICK};
use serde_json::Value;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region};

use crate::process::WARM_UP;
use crate::row;
use crate::server::Server;

const SECONDS: u64 = 15;

pub fn run() {
    bots();
    frame();
}

/// There are enough bots to overflow every cache, and few enough for one thread of the server.
fn bots() {
    const PLAYERS: u32 = 400;
    let dir = tempfile::tempdir().unwrap();
    let server = Server::start(dir.path(), "");
    let mut bots = server.bots(&format!(
        "--players {PLAYERS} --encounter horde --seconds {} --report report.json",
        WARM_UP.as_secs() + SECONDS + 1
    ));
    sleep(WARM_UP);
    let (cpu, began) = (bots.cpu_ms(), Instant::now());
    sleep(Duration::from_secs(SECONDS));
    let each = (bots.cpu_ms() - cpu) / began.elapsed().as_secs_f64() / f64::from(PLAYERS);
    assert!(bots.0.wait().unwrap().success(), "the bots failed");

    let report = fs::read(dir.path().join("report.json")).unwrap();
    let report: Value = serde_json::from_slice(&report).unwrap();
    // A bot that is being reset lives no ticks, which would flatter the figure.
    let (resets, most) = (report["resets"].as_u64().unwrap(), 1000.0 / each);
    let measured =
        format!("{most:.0}: {each:.2} ms per bot-second among {PLAYERS}, {resets} resets");
    row("Bots on one core", "1,000", most >= 1000.0 && resets == 0, measured);
}

/// The pack of `client-sim`'s own benchmark of a frame.
fn write_camps(dir: &Path) {
    let shipped = concat!(env!("CARGO_MANIFEST_DIR"), "/packs/default");
    assert!(Command::new("cp").arg("-r").arg(shipped).arg(dir).status().unwrap().success());
    let knight = fs::read_to_string(dir.join("player.kdl")).unwrap();
    fs::write(dir.join("player.kdl"), knight.replacen("health=100", "health=60000", 1)).unwrap();
    let camps = include_str!("../../client-sim/tests/frames/camps.kdl");
    fs::write(dir.join("camps.kdl"), camps).unwrap();
}

/// Times every call that a game makes on the SDK in a frame. The bot's thinking is left out.
fn frame() {
    let dir = tempfile::tempdir().unwrap();
    write_camps(&dir.path().join("pack"));
    let server = Server::start(dir.path(), "--pack pack");
    let mut join = Join::new(&server.listen);
    join.certificate = Some(fs::read_to_string(dir.path().join(".aggro/cert.pem")).unwrap());
    [join.room, join.name, join.encounter] = ["camps", "game", "camps"].map(|it| Some(it.into()));
    let mut client = Client::connect(join).unwrap();
    while client.update() == State::Connecting {
        sleep(TICK);
    }
    assert_eq!(client.state(), State::Playing, "{:?}", client.error());
    let _party = server.bots("--players 7 --room camps --seconds 60");

    let (mut bot, mut times, began) = (Bot::new(0), Vec::new(), Instant::now());
    let (mut allocations, mut own, mut others) = (0, 0, 0);
    for frame in 0..(WARM_UP.as_secs() + SECONDS) as u32 * 60 {
        sleep((began + TICK * frame).saturating_duration_since(Instant::now()));
        let controls = bot.decide(client.session().unwrap());
        let (region, start) = (Region::new(&INSTRUMENTED_SYSTEM), Instant::now());
        client.update();
        client.drive(controls);
        while client.poll_event().is_some() {}
        let (took, change, display) = (start.elapsed(), region.change(), client.display());
        if TICK * frame >= WARM_UP {
            times.push(took.as_secs_f64() * 1000.0);
            allocations += change.allocations + change.reallocations;
            let run = display.enemies.iter().filter(|it| it.source == Source::Own).count();
            (own, others) =
                (own + run, others + display.enemies.len() + display.players.len() - run);
        }
    }
    times.sort_by(f64::total_cmp);
    let (count, resets) = (times.len(), client.stats().resets);
    let (mean, p99) = (times.iter().sum::<f64>() / count as f64, times[count * 99 / 100]);
    let (own, others) = (own / count, others / count);
    let measured = format!(
        "{mean:.2} ms, p99 {p99:.2} ms; {own} of its own, {others} others, {resets} resets"
    );
    let is_met = mean <= 0.25 && own >= 100 && others >= 255 && resets == 0;
    row("A game's frame, with the SDK and QUIC", "0.25 ms", is_met, measured);
    let measured = format!("{:.1}", allocations as f64 / count as f64);
    row("Allocations in that frame", "none", allocations == 0, measured);
}
