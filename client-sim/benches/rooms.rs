//! Measures a room without its network: the bytes that it sends, and its CPU time. It needs Linux.
//! A word picks the rows whose name has it, and a number sets the seconds of play.
//!
//! Bots first play the fight in virtual time. Their datagrams are then handed to new rooms on a
//! thread called `rooms`, so that the bots are in neither the time nor that thread's profile.

#[path = "../../benches/speed/crowd.rs"]
mod crowd;

use std::sync::Arc;

use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_pack::Sources;
use aggro_protocol::SNAPSHOT_TICKS;
use aggro_room::{Room, Settings};
use aggro_sim::brain::Registry;
use aggro_sim::pack::Stage;
use aggro_sim::tick::TICKS_PER_SECOND;

/// Ticks between a server's saves of a room.
const SAVE_TICKS: u32 = TICKS_PER_SECOND / 2;
/// The ticks at the start that are not timed, in which the enemies are spawned.
const WARM_UP: u32 = 2 * TICKS_PER_SECOND;

/// The CPU time that this thread has used, in milliseconds.
fn cpu_ms() -> f64 {
    // The kernel brings the figure up to date only when it schedules.
    std::thread::yield_now();
    let stat = std::fs::read_to_string("/proc/thread-self/schedstat").expect("Linux has this file");
    stat.split(' ').next().and_then(|ns| ns.parse::<f64>().ok()).expect("a number") / 1e6
}

fn play(sources: &Sources, encounter: &str, players: u64, seconds: u32) -> Fight {
    let pack = aggro_pack::check(sources, &Registry::default()).into_result();
    let pack = Arc::new(pack.unwrap_or_else(|faults| panic!("{faults}")));
    let stage = Stage::new(pack, Some(encounter), None).expect("the pack has it");
    let mut fight = Fight::new(stage, Settings { seed: 1, ..Settings::default() });
    fight.heard = Some(Vec::new());
    for bot in 0..players {
        let name = format!("bot-{bot}");
        fight.join(&name, Conditions::rtt(100), Pilot::bot(bot)).expect("there is a place");
    }
    fight.run(WARM_UP + seconds * TICKS_PER_SECOND);
    fight
}

/// What rooms cost once they had warmed up.
#[derive(Default)]
struct Cost {
    /// The milliseconds of each tick of all the rooms, with its datagrams and its copies for saving.
    ticks: Vec<f64>,
    /// The milliseconds in all of encoding those copies, which a server does on another thread.
    encoding: f64,
    datagrams: u32,
}

/// Plays the fight again in each of `count` rooms. As on a server's thread, small rooms take turns of a
/// snapshot's ticks each.
fn replay(fight: &Fight, count: usize) -> impl FnOnce() -> Cost + Send + use<> {
    let together = if count > 1 { SNAPSHOT_TICKS } else { 1 };
    let open = |_| {
        let mut room = Room::new(fight.room.stage().clone(), fight.room.settings().clone());
        fight.clients.iter().for_each(|client| _ = room.join(&client.entry));
        room
    };
    let mut rooms: Vec<_> = (0..count).map(open).collect();
    let (heard, last, hash) = (fight.heard.clone(), fight.room.now(), fight.room.state_hash());
    move || {
        let (mut cost, mut heard) = (Cost::default(), heard.as_deref().unwrap_or_default());
        for first in (0..last.0).step_by(together as usize) {
            if first == WARM_UP {
                cost = Cost::default();
            }
            let ticks = (first..first + together).map(|tick| {
                let due = heard.split_off(..heard.partition_point(|(at, ..)| at.0 <= tick));
                (tick, due.unwrap_or_default())
            });
            let ticks: Vec<_> = ticks.collect();
            let (before, mut images) = (cpu_ms(), Vec::new());
            for (index, room) in (0..).zip(&mut rooms) {
                for (tick, due) in &ticks {
                    due.iter().for_each(|(_, link, bytes)| room.handle_datagram(*link, bytes));
                    room.tick();
                    cost.datagrams += std::iter::from_fn(|| room.poll_output()).count() as u32;
                    images.extend((tick + index).is_multiple_of(SAVE_TICKS).then(|| room.image()));
                }
            }
            let ticked = cpu_ms();
            cost.ticks.extend(ticks.iter().map(|_| (ticked - before) / f64::from(together)));
            if !images.is_empty() {
                images.into_iter().for_each(|image| _ = std::hint::black_box(image.encode()));
                cost.encoding += cpu_ms() - ticked;
            }
        }
        assert_eq!(rooms[0].state_hash(), hash, "the room played another fight");
        cost
    }
}

fn row(name: &str, fight: &Fight, rooms: usize) {
    let thread = std::thread::Builder::new().name("rooms".into()).spawn(replay(fight, rooms));
    let mut cost = thread.expect("a thread starts").join().expect("the rooms play");
    cost.ticks.sort_by(f64::total_cmp);
    let (ticks, total) = (cost.ticks.len(), cost.ticks.iter().sum::<f64>());
    let player_seconds = (rooms * fight.clients.len() * ticks) as f64 / f64::from(TICKS_PER_SECOND);
    let report = fight.report();
    let each = |bytes: u64| bytes as f64 / report.enemy_updates as f64;
    let cells = [
        (rooms * fight.room.enemy_count()).to_string(),
        format!("{:.2} ms", total / ticks as f64),
        format!("{:.2} ms", cost.ticks[ticks * 99 / 100]),
        format!("{:.3} ms", total / player_seconds),
        format!("{:.3} ms", cost.encoding / player_seconds),
        format!("{:.1}", f64::from(cost.datagrams) / player_seconds),
        format!("{:.2}", each(report.snapshot_bytes)),
        format!("{:.2}", each(fight.room.counters().bytes_out)),
        report.resets.to_string(),
    ];
    println!("| {name} | {} |", cells.join(" | "));
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let (counts, words): (Vec<_>, Vec<_>) = words.iter().partition(|it| it.parse::<u32>().is_ok());
    let seconds = counts.first().and_then(|count| count.parse().ok()).unwrap_or(30).max(1);
    let is_picked = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(*word));
    println!(
        "| Rooms | Enemies | Mean tick | p99 tick | CPU per player-second | Encoding saves | \
         Datagrams per player-second | Pose bytes per update | With items and headers | Resets |"
    );
    println!("{}|", "|---".repeat(10));
    if is_picked("horde") {
        row("horde, 32 rooms of 8", &play(&Sources::embedded(), "horde", 8, seconds), 32);
    }
    if is_picked("crowd") {
        let sources = Sources::embedded().with("crowd.kdl", crowd::encounter(10_000));
        row("crowd, one room of 64", &play(&sources, "crowd", 64, seconds), 1);
    }
}
