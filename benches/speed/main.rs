//! Measures the real server beside its baselines, and prints one table. It needs Linux, and about
//! nine minutes of an otherwise idle machine. A word picks the groups whose name has it. Three more
//! run only when named: `soak`; `survival`, which needs `valkey-server`; and `smoke`, which checks
//! that `cpu` works and is too short to trust.

mod allocations;
mod bare;
mod clients;
mod crowd;
mod process;
mod served;
mod server;
mod soak;
mod survival;
mod tree;

use bare::Baseline;
use served::Workload;

const TICK_SECONDS: f64 = 1.0 / 60.0;

fn row(what: &str, target: &str, is_met: bool, measured: String) {
    println!("| {what} | {target} | {measured} | {} |", if is_met { "met" } else { "**missed**" });
}

fn cpu() {
    compare_cpu(250, 15, 5);
}

/// Compares the server's CPU with both baselines. A shared machine's speed wanders, so the three
/// take turns, and the round with the middle ratio counts.
fn compare_cpu(players: u32, seconds: u64, rounds: usize) {
    let round = |_| {
        let server = Workload { seconds, ..Workload::standard(players) }.run().cpu_ms;
        (
            server,
            [Baseline::StockQuinn, Baseline::OwnTransport].map(|it| it.cpu_ms(players, seconds)),
        )
    };
    let rounds: Vec<_> = (0..rounds).map(round).collect();
    let against = |baseline: usize, name: &str| {
        let mut pairs: Vec<_> = rounds
            .iter()
            .map(|(server, bare)| (server / bare[baseline], *server, bare[baseline]))
            .collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (ratio, server, bare) = pairs[pairs.len() / 2];
        let (least, most) = (pairs[0].0, pairs[pairs.len() - 1].0);
        (
            ratio,
            format!("{server:.2} ms; {name} {bare:.2} ms; {ratio:.2} × ({least:.2} to {most:.2})"),
        )
    };
    let what = format!("Server CPU per player-second, {players} players");
    let (ratio, measured) = against(0, "stock quinn");
    row(&what, "1.2 × stock quinn", ratio <= 1.2, measured);
    let (_, measured) = against(1, "our transport");
    println!("| Server CPU against our own transport with no room | none | {measured} | |");
}

/// The horde has about 77 living enemies for 8 players, so it takes 79 rooms to pass 6,000 enemies.
fn core() {
    let [few, many, most] = [40, 400, 632].map(|players| Workload::standard(players).run());
    for (players, figures, goal) in [(400, &many, "400"), (632, &most, "600")] {
        let (late, resets) = (figures.p99_lateness, figures.count("resets"));
        let measured = format!(
            "{players} players, {} enemies, {:.0}% busy, p99 lateness under {:.1} ms, {resets} resets, \
             {:.0} KiB a player{}",
            figures.enemies,
            figures.cpu_ms * f64::from(players) / 10.0,
            late * 1000.0,
            figures.kib_per_player,
            if figures.is_understated() { "; the bots fell behind" } else { "" }
        );
        let is_met = late <= TICK_SECONDS * 1.01 && resets == 0.0 && !figures.is_understated();
        let what = format!("One core, {goal} players");
        row(&what, "p99 lateness under a tick, no resets", is_met, measured);
    }
    let memory = many.kib_per_player;
    row("Server memory per player", "200 KiB", memory <= 200.0, format!("{memory:.0} KiB"));
    let growth = 10.0 * many.cpu_ms / few.cpu_ms;
    row("CPU for 50 rooms, against 5", "12 ×", growth <= 12.0, format!("{growth:.1} ×"));
}

fn bytes() {
    let party = Workload { rtt_ms: 100, seconds: 30, ..Workload::standard(16) }.run();
    let updates = party.count("enemy_updates");
    let poses = party.count("snapshot_bytes") / updates;
    let all = party.bytes_down / (updates / party.count("player_seconds"));
    row("Pose bytes per enemy update, 100 ms", "2.5", poses <= 2.5, format!("{poses:.2}"));
    row("The same, counting all UDP payload", "4.0", all <= 4.0, format!("{all:.2}"));
    let alone = Workload { rtt_ms: 100, ..Workload::standard(1) }.run();
    let (party, alone) = (party.bytes_up / 1000.0, alone.bytes_up / 1000.0);
    let measured = format!("{party:.2} kB/s; {alone:.2} kB/s alone with the horde");
    row("Upstream UDP payload per player, 100 ms", "3 kB/s", party.max(alone) <= 3.0, measured);
}

fn crowds() {
    let [few, many] = [200, 2000].map(|enemies| Workload::crowd(8, enemies).run().cpu_ms);
    let growth = many / few;
    let what = "CPU for 2,000 enemies, against 200 as dense";
    row(what, "12 ×", growth <= 12.0, format!("{growth:.1} ×"));
    let large = Workload::crowd(64, 10_000).run();
    let (resets, unfair) = (large.count("resets"), large.count("unfair_hits"));
    let measured = format!(
        "{:.1} ticks a second, {:.0}% busy, {:.1} kB/s a player, {resets} resets, {unfair} unfair hits",
        large.ticks_per_second,
        large.cpu_ms * 6.4,
        large.bytes_down / 1000.0
    );
    let is_met =
        large.ticks_per_second >= 59.5 && large.bytes_down <= 24_000.0 && resets + unfair == 0.0;
    row("One room of 64 players and 10,000 enemies", "60 ticks within 24 kB/s", is_met, measured);
}

fn allocations() {
    let (count, steps) = allocations::in_steady_steps();
    row(
        "Allocations in a steady timeline step",
        "none",
        count == 0,
        format!("{count} in {steps} steps"),
    );
}

fn brain() {
    let tree::Tree { ours_ns, bonsai_ns, state_bytes } = tree::measure();
    let ratio = bonsai_ns / ours_ns;
    let measured = format!("{ours_ns:.0} ns; bonsai-bt {bonsai_ns:.0} ns; {ratio:.1} × as fast");
    row("The 12-node tree, per agent-tick", "15 × bonsai-bt", ratio >= 15.0, measured);
    row("Its serialised state", "under 68 B", state_bytes < 68, format!("{state_bytes} B"));
}

fn soak() {
    let soak::Soak { joins, peaks_mib: peaks @ [_, second, .., last] } = soak::run();
    let peaks = peaks.map(|peak| format!("{peak:.1}")).join(", ");
    let measured = format!("{joins} joins; peaks of {peaks} MiB in each 3 minutes");
    row("Memory through 15 minutes of joins and drops", "flat", last <= second * 1.1, measured);
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if bare::act_as_child(&words) {
        return;
    }
    println!("| | Target | Measured | |\n|---|---|---|---|");
    let groups: [(&str, fn()); 7] = [
        ("cpu", cpu),
        ("core", core),
        ("bytes", bytes),
        ("crowds", crowds),
        ("allocations", allocations),
        ("brain", brain),
        ("clients", clients::run),
    ];
    for (name, group) in groups {
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            group();
        }
    }
    if words.iter().any(|word| word == "soak") {
        soak();
    }
    if words.iter().any(|word| word == "survival") {
        survival::run();
    }
    if words.iter().any(|word| word == "smoke") {
        compare_cpu(16, 2, 1);
    }
}
