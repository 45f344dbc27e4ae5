//! Times a room's tick while chasers cannot reach their target, and under hostile packs. It needs
//! Linux. A word picks the rows whose name has it, and a number sets how many ticks each lives.

#[path = "../tests/fights/loads.rs"]
mod loads;

use aggro_sim::pack::Stage;
use loads::{Barrier, HOSTILE, Load};

/// The CPU time that this thread has used, in milliseconds.
fn cpu_ms() -> f64 {
    // The kernel brings the figure up to date only when it schedules.
    std::thread::yield_now();
    let stat = std::fs::read_to_string("/proc/thread-self/schedstat").expect("Linux has this file");
    stat.split(' ').next().and_then(|ns| ns.parse::<f64>().ok()).expect("a number") / 1e6
}

fn row(name: &str, stage: Stage, ticks: u32) {
    let triangles = stage.level().floor().count();
    let (mut load, mut worst, mut total) = (Load::new(stage), 0.0_f64, 0.0);
    for _ in 0..ticks {
        let before = cpu_ms();
        load.tick();
        let took = cpu_ms() - before;
        (worst, total) = (worst.max(took), total + took);
    }
    let (enemies, mean) = (load.room.room().enemy_count(), total / f64::from(ticks));
    println!("| {name} | {triangles} | {enemies} | {worst:.2} ms | {mean:.2} ms |");
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let (counts, words): (Vec<_>, Vec<_>) = words.iter().partition(|it| it.parse::<u32>().is_ok());
    let ticks = counts.first().and_then(|count| count.parse().ok()).unwrap_or(1200);
    let is_picked = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(*word));
    println!("| Load | Triangles | Enemies | Worst tick | Mean tick |\n|---|---|---|---|---|");
    let chases = [
        ("chase, open gate", Barrier::OpenGate),
        ("chase, closed gate", Barrier::ClosedGate),
        ("chase, island", Barrier::Moat),
        ("chase, narrow gap", Barrier::NarrowGap),
        ("chase, switchbacks", Barrier::Switchbacks),
    ];
    for (name, barrier) in chases.into_iter().filter(|(name, _)| is_picked(name)) {
        row(name, loads::chase(barrier), ticks);
    }
    for (name, stage) in HOSTILE.into_iter().filter(|(name, _)| is_picked(name)) {
        row(name, stage(), ticks);
    }
}
