//! Times a client's frame in a large fight, and bots in the horde, both without QUIC. The word
//! `frame` or `bots` picks one of the two.

#[path = "../tests/frames/tape.rs"]
mod tape;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use aggro_client_sim::{Participant, Pilot, Report};
use aggro_sim::pack::Stage;
use tape::{PLAYERS, Part, Tape};

/// The frames in which the fight gets going, and those that are measured after them.
const WARM_UP: usize = 300;
const FRAMES: usize = 1200;
/// The same frames are played this often, and the middle time of each counts. That leaves out the
/// moments at which the system ran something else, and keeps the frames that are slow every time.
const ROUNDS: usize = 5;
/// More than a core's own caches hold.
const GAME_BYTES: usize = 4 << 20;
const TARGET_MS: f64 = 0.25;

/// The milliseconds of each part of each frame. The rest of the game writes to `game` between frames.
fn time_frames(tape: &Tape, game: &mut [u8]) -> Vec<[f64; 5]> {
    let round = |_| -> Vec<_> {
        let mut session = tape.session();
        let frames = tape.frames.iter().map(|frame| {
            black_box(&mut *game).iter_mut().step_by(64).for_each(|it| *it = it.wrapping_add(1));
            Part::ALL.map(|part| {
                let began = Instant::now();
                part.play(&mut session, frame);
                began.elapsed().as_secs_f64() * 1000.0
            })
        });
        frames.collect()
    };
    let rounds: [_; ROUNDS] = std::array::from_fn(round);
    let middle = |frame: usize| {
        std::array::from_fn(|part| {
            let mut times = rounds.each_ref().map(|round| round[frame][part]);
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        })
    };
    (WARM_UP..tape.frames.len()).map(middle).collect()
}

fn count_allocations(tape: &Tape) -> Vec<[f64; 5]> {
    let mut session = tape.session();
    let frames = tape.frames.iter().map(|frame| {
        let count = |part: Part| allocation_counter::measure(|| part.play(&mut session, frame));
        Part::ALL.map(count).map(|it| it.count_total as f64)
    });
    frames.collect::<Vec<_>>().split_off(WARM_UP)
}

/// Prints each part's mean, and the whole frame's mean and 99th percentile.
fn row(name: &str, frames: &[[f64; 5]], target: f64) {
    let count = frames.len() as f64;
    let parts = [0, 1, 2, 3, 4].map(|part| frames.iter().map(|it| it[part]).sum::<f64>() / count);
    let mut wholes: Vec<f64> = frames.iter().map(|parts| parts.iter().sum()).collect();
    wholes.sort_by(f64::total_cmp);
    let (mean, p99) = (parts.iter().sum::<f64>(), wholes[wholes.len() * 99 / 100]);
    let [mean, p99] = [mean, p99]
        .map(|it| format!("{it:.3}, {}", if it <= target { "met" } else { "**missed**" }));
    let parts = parts.map(|mean| format!("{mean:.3}")).join(" | ");
    println!("| {name} | {parts} | {target} | {mean} | {p99} |");
}

fn frame() {
    let tape = tape::record(&tape::two_camps(), (WARM_UP + FRAMES) as u32, 1).swap_remove(0);
    let measured = tape.frames[WARM_UP..].iter();
    let (own, others) = measured.fold((0, 0), |sum, it| (sum.0 + it.own, sum.1 + it.others));
    let (own, others) = (own / FRAMES, others / FRAMES);
    assert!(own >= 100 && others >= 255, "the fight has only {own} and {others} bodies");
    println!("A frame with {own} enemies of the client's own, and {others} other bodies in view\n");
    println!("| | Datagrams | Ticks | Packet | Events | Display | Target | Mean | p99 |");
    println!("|---|---|---|---|---|---|---|---|---|");
    row("Milliseconds", &time_frames(&tape, &mut []), TARGET_MS);
    row("The same, from cold caches", &time_frames(&tape, &mut vec![0; GAME_BYTES]), TARGET_MS);
    row("Allocations", &count_allocations(&tape), 0.0);
}

/// Plays copies of one room's bots in turn, at 30 frames a second as a large crowd does. There are so
/// many that each finds its state gone from the caches.
fn bots() {
    const BOTS: u64 = 200;
    const SECONDS: usize = 12;
    let pack = Arc::new(aggro_pack::embedded(&Default::default()).unwrap());
    let stage = Stage::new(pack, Some("horde"), None).unwrap();
    let tapes = tape::record(&stage, SECONDS as u32 * 60, 2);
    let bot = |seed: u64| {
        let tape = &tapes[seed as usize];
        (tape, tape.session(), Participant::new(Pilot::bot(seed)))
    };
    let mut bots: Vec<_> = (0..BOTS).map(|index| bot(index % PLAYERS)).collect();
    let began = cpu_ms();
    for index in 0..SECONDS * 30 {
        for (tape, session, participant) in &mut bots {
            let frame = &tape.frames[index];
            Part::Datagrams.play(session, frame);
            participant.play(session, frame.now, drop);
            Part::Packet.play(session, frame);
        }
    }
    let each = (cpu_ms() - began) / BOTS as f64 / SECONDS as f64;
    let mut report = Report::default();
    for (_, session, participant) in &bots[..PLAYERS as usize] {
        report.merge(&participant.report(session));
    }
    assert!(report.strikes > 0 && report.unfair_hits + report.forgiven_hits == 0, "{report}");
    println!("\nA bot in the horde takes {each:.3} ms of CPU a second, without QUIC\n\n{report}");
}

/// The CPU time that this thread has used, in milliseconds.
fn cpu_ms() -> f64 {
    let stat = std::fs::read_to_string("/proc/thread-self/schedstat").expect("Linux has this file");
    stat.split(' ').next().and_then(|ns| ns.parse::<f64>().ok()).expect("a number") / 1e6
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, group) in [("frame", frame as fn()), ("bots", bots)] {
        if words.is_empty() || words.iter().any(|word| word == name) {
            group();
        }
    }
}
