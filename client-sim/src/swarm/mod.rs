//! Fights whose every fault is drawn from a seed, checked against every invariant on every tick.

mod audience;
mod checker;
mod commands;
mod continuity;
mod coverage;
mod faults;
mod finality;
mod host;
mod ledger;
mod lives;
mod mirrors;
mod parts;
mod periods;
mod plan;
mod post;
mod rng;
mod shares;
#[cfg(test)]
mod tests;
mod views;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use aggro_sim::pack::Pack;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
pub use checker::{Checker, Flaw, Rule};
pub use coverage::{Coverage, Reach};
use serde::Serialize;

use self::audience::Audience;
use self::faults::Faults;
use self::host::Host;
use self::plan::{Plan, Trial};
use self::post::Post;
use self::rng::Rng;
use self::views::Convergence;
use crate::fight::{Fight, Hosting};

/// Once the network has healed, everything must agree within this many ticks.
const HEALING_TICKS: u32 = 10 * TICKS_PER_SECOND;
/// A swarm stops at this many failures.
const MAX_FAILURES: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("seed {seed} ({plan}), tick {tick}: {flaw}")]
pub struct Failure {
    pub seed: u64,
    /// What the seed drew, in words.
    pub plan: String,
    pub tick: Tick,
    pub flaw: Flaw,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub passed: u64,
    /// In order of seed.
    pub failures: Vec<Failure>,
    /// Of the seeds that passed.
    pub reached: Coverage,
}

/// Runs `seeds` on `threads` threads, and calls `progress` after each.
pub fn swarm(
    pack: &Arc<Pack>,
    seeds: Range<u64>,
    threads: usize,
    progress: impl Fn() + Sync,
) -> Summary {
    let shared = Mutex::new((seeds, Summary::default()));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || {
        let (seeds, summary) = &mut *lock();
        seeds.next().filter(|_| summary.failures.len() < MAX_FAILURES)
    };
    let work = || {
        while let Some(seed) = next() {
            let outcome = run_seed(pack, seed);
            let (_, summary) = &mut *lock();
            match outcome {
                Ok(reached) => {
                    summary.passed += 1;
                    summary.reached.merge(&reached);
                }
                Err(failure) => summary.failures.push(failure),
            }
            progress();
        }
    };
    std::thread::scope(|scope| (0..threads.max(1)).for_each(|_| _ = scope.spawn(work)));
    let mut summary = std::mem::take(&mut lock().1);
    summary.failures.sort_by_key(|failure| failure.seed);
    summary
}

/// One fight: faults for a while, and then a healed network.
pub fn run_seed(pack: &Arc<Pack>, seed: u64) -> Result<Coverage, Failure> {
    let mut rng = Rng::new(seed);
    let plan = Plan::draw(pack, &mut rng);
    let mut tick = plan.settings.first_tick;
    let outcome = catch_unwind(AssertUnwindSafe(|| play(&plan, rng, &mut tick)));
    let outcome = outcome.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        Err(Rule::NoPanic.broken(text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("")))
    });
    outcome.map_err(|flaw| Failure { seed, plan: plan.to_string(), tick, flaw })
}

fn play(plan: &Plan, rng: Rng, tick: &mut Tick) -> Result<Coverage, Flaw> {
    let mut fight = Fight::new(plan.stage.clone(), plan.settings.clone());
    let mut checker = Checker::new(&mut fight);
    let mut faults = Faults::begin(plan, rng, &mut fight);
    let (mut audience, mut post) = (Audience::new(plan), Post::new(plan.settings.seed));
    let mut host = Host::new(plan, &mut fight);
    let mut left = plan.ticks;
    while left > 0 || host.is_recovering(&fight) {
        left = left.saturating_sub(1);
        *tick = fight.room.now() + 1;
        host.act(&mut fight, &mut checker, &mut post, left > 0)?;
        if fight.hosting() != Hosting::Dead {
            faults.strike(&mut fight);
            audience.act(&mut fight, false);
        }
        post.act(&mut fight);
        checker.step(&mut fight)?;
        audience.review(&fight)?;
        post.review(&mut fight)?;
        host.save(&mut fight, &checker, &post)?;
        if plan.trial == Trial::Pauses {
            checker::review_pauses(&fight)?;
        }
    }
    faults.heal(&mut fight);
    let mut step = |fight: &mut Fight| {
        *tick = fight.room.now() + 1;
        faults.bring_back(fight);
        audience.act(fight, true);
        checker.step(fight)?;
        audience.review(fight)?;
        host.publish(fight)
    };
    converge(&mut fight, |fight| {
        step(fight)?;
        post.review(fight)
    })?;
    post.settle(&mut fight, step)?;
    let mut reached = host.reached;
    reached.add_fight(&fight);
    reached.add("zone_hits", checker.books.periods.hits());
    for more in [&faults.reached, &audience.reached, &post.reached] {
        reached.merge(more);
    }
    Ok(reached)
}

/// Calls `step` until every view is right and every enemy is with its target.
pub fn converge(
    fight: &mut Fight,
    mut step: impl FnMut(&mut Fight) -> Result<(), Flaw>,
) -> Result<(), Flaw> {
    let mut convergence = Convergence::default();
    for _ in 0..HEALING_TICKS {
        step(fight)?;
        if convergence.review(fight) {
            return Ok(());
        }
    }
    Err(Rule::Convergence.broken(convergence.obstacle(fight)))
}
