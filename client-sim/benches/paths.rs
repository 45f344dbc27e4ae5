//! Finds the way between random places of a town of 30,000 triangles, beside Detour and an exact method.
//! It needs Linux, `g++` and Debian's `librecast-dev`.
//! A number picks other pairs of places.

#[path = "paths/detour.rs"]
mod detour;
#[path = "paths/exact.rs"]
mod exact;
#[path = "paths/town.rs"]
mod town;

use std::hint::black_box;

use aggro_sim::dice::Dice;
use aggro_sim::level::{Costs, Gates, Level, Spot};
use aggro_sim::math::{Len, Vec3};
use aggro_sim::route::{Route, Walker, Way};
use aggro_sim::tick::Tick;

const PAIRS: usize = 300;
/// The turns that each side takes at all the pairs. The fastest counts.
const ROUNDS: usize = 5;

/// A position as seen from above, in metres.
fn flat(at: Vec3) -> [f64; 2] {
    [at.x, at.z].map(|axis| f64::from(axis.raw()) / f64::from(Len::metres(1).raw()))
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

/// This thread's CPU time, in seconds.
fn cpu_time() -> f64 {
    // The kernel brings the figure up to date only when it schedules.
    std::thread::yield_now();
    let stat = std::fs::read_to_string("/proc/thread-self/schedstat").expect("Linux has this");
    stat.split(' ').next().and_then(|ns| ns.parse::<f64>().ok()).expect("a number") / 1e9
}

/// A body that is about to ask its way. Like Detour's, it has no width.
#[derive(Clone)]
struct Question {
    route: Route,
    spot: Spot,
    goal: Vec3,
    now: Tick,
}

impl Question {
    /// The answer, and whether it took a search.
    fn ask(&mut self, level: &Level) -> (Way, bool) {
        let walker = Walker {
            level,
            gates: Gates::OPEN,
            spot: self.spot,
            radius: Len::ZERO,
            speed: Len::mm(100),
            jumps: true,
            costs: Costs::Heeded(&[]),
            now: self.now,
        };
        let mut searches = 1;
        (self.route.toward(walker, self.goal, Len::ZERO, &mut searches), searches == 0)
    }
}

/// Walks the whole way and gives its length. Keeps the first tick's question, and each that took a search.
fn walk(level: &Level, [from, to]: [Spot; 2], plans: &mut Vec<Question>) -> f64 {
    let mut body =
        Question { route: Route::default(), spot: from, goal: to.position, now: Tick(100) };
    let mut length = 0.0;
    for tick in 0..20_000 {
        let before = body.clone();
        let (way, has_searched) = body.ask(level);
        plans.extend((has_searched || tick == 0).then_some(before));
        let at = flat(body.spot.position);
        match way {
            Way::Step(step) => body.spot = level.slide(body.spot, step, Len::ZERO, Gates::OPEN),
            Way::Arrived => return length + distance(at, flat(to.position)),
            _ => break,
        }
        length += distance(at, flat(body.spot.position));
        body.now = body.now + 1;
    }
    panic!("a body from {from:?} to {to:?} got only to {:?}", body.spot);
}

fn row(name: &str, seconds: f64, lengths: &[f64], shortest: &[f64]) {
    let excess = lengths.iter().zip(shortest).map(|(own, least)| (own / least - 1.0) * 100.0);
    let mut excess: Vec<_> = excess.collect();
    excess.sort_by(f64::total_cmp);
    assert!(excess[0] > -0.01, "{name} found a way {}% shorter than the shortest", -excess[0]);
    let (micros, mean) = (seconds * 1e6 / PAIRS as f64, excess.iter().sum::<f64>() / PAIRS as f64);
    let (most, worst) = (excess[PAIRS * 95 / 100], excess[PAIRS - 1]);
    println!("| {name} | {micros:.0} µs | {mean:.2}% | {most:.2}% | {worst:.2}% |");
}

fn main() {
    let peer = detour::Peer::compile();
    let seed = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(2);
    let (level, mut dice) = (&town::level(), Dice::new(seed));
    let graph = exact::Graph::new(level.data());
    // A few blocks are fenced in on all sides.
    let pairs = std::iter::repeat_with(|| [(); 2].map(|()| town::place(level, &mut dice)));
    let (pairs, shortest): (Vec<_>, Vec<_>) =
        pairs.filter_map(|pair| Some((pair, graph.shortest(pair)?))).take(PAIRS).unzip();
    let mut plans = Vec::new();
    let walked: Vec<_> = pairs.iter().map(|pair| walk(level, *pair, &mut plans)).collect();

    let (mut ours, mut theirs, mut lengths) = (f64::MAX, f64::MAX, Vec::new());
    for _ in 0..ROUNDS {
        let (mut plans, start) = (plans.clone(), cpu_time());
        plans.iter_mut().for_each(|plan| _ = black_box(plan.ask(level)));
        ours = ours.min(cpu_time() - start);
        let seconds;
        (seconds, lengths) = peer.run(level.data(), &graph.neighbours, &pairs);
        theirs = theirs.min(seconds);
    }
    println!(
        "{} triangles and {PAIRS} ways. The mean way is {:.0} m long, and Aggro plans {:.1} times on it.\n",
        level.floor().count(),
        shortest.iter().sum::<f64>() / PAIRS as f64,
        plans.len() as f64 / PAIRS as f64,
    );
    println!("| | CPU time for a way | Mean excess | 95th percentile | Worst |");
    println!("|---|---|---|---|---|");
    row("Aggro", ours, &walked, &shortest);
    row("Detour", theirs, &lengths, &shortest);
    println!("\nAggro is {:.2} × as fast as Detour.", theirs / ours);
}
