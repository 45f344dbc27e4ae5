//! Counts work in *steps*, so that it can be limited in the same way on every machine.
//!
//! A step is about as much work as testing one bounding box. Each loop whose length a pack or a
//! position decides calls [`spend`]. The count is kept for the thread, and only differences of it
//! are ever read, so no result depends on what the thread did before.

use std::cell::Cell;

use serde::{Deserialize, Serialize};

/// The most steps of one ray, one search for the nearest floor, one move or one shot's flight.
pub const QUERY_STEPS: u64 = 1 << 15;
/// The most steps of one tick of one brain.
pub const BRAIN_STEPS: u64 = 1 << 17;
/// The most steps of one pass of attacks over bodies.
pub const SWEEP_STEPS: u64 = 1 << 19;

/// Something that there was too much of, so that the rest was put off or refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Limit {
    /// A query of the level was cut short.
    Geometry,
    /// A brain stopped thinking partway through a tick.
    Brain,
    /// A brain had too many effects in one tick.
    Effects,
    /// An enemy missed a turn, because it or its timeline had done too much work.
    Turns,
    /// An enemy's attack was cancelled, because its timeline had done far too much work.
    Attacks,
    EnemyShots,
    PlayerShots,
    /// A player was not given an attack that another timeline committed.
    Hazards,
    /// A player's attack was not tested against every enemy.
    Strikes,
    /// An enemy's attack was not tested against the enemies of other factions.
    Crossfire,
    /// An add was not spawned, because the room was full.
    Enemies,
    /// A zone was not placed, because its timeline or the room had too many.
    Zones,
    /// A noise was not heard, because its timeline had too many in one tick.
    Noises,
}

impl Limit {
    /// Each limit with the name that the backend is told, in the enum's order.
    const ALL: [(Limit, &str); 13] = [
        (Limit::Geometry, "geometry"),
        (Limit::Brain, "brain"),
        (Limit::Effects, "effects"),
        (Limit::Turns, "turns"),
        (Limit::Attacks, "attacks"),
        (Limit::EnemyShots, "enemy_shots"),
        (Limit::PlayerShots, "player_shots"),
        (Limit::Hazards, "hazards"),
        (Limit::Strikes, "strikes"),
        (Limit::Crossfire, "crossfire"),
        (Limit::Enemies, "enemies"),
        (Limit::Zones, "zones"),
        (Limit::Noises, "noises"),
    ];

    pub fn name(self) -> &'static str {
        Limit::ALL[self as usize].1
    }
}

struct Meter {
    steps: Cell<u64>,
    /// The count at which the innermost [`allow`] runs out.
    stop: Cell<u64>,
    /// The limits reached within the innermost [`measure`], one bit each.
    reached: Cell<u16>,
}

thread_local! {
    static METER: Meter =
        const { Meter { steps: Cell::new(0), stop: Cell::new(u64::MAX), reached: Cell::new(0) } };
}

#[inline]
pub fn spend(steps: usize) {
    METER.with(|meter| meter.steps.set(meter.steps.get() + steps as u64));
}

/// A point in this thread's work, to count from.
#[derive(Clone, Copy)]
pub struct Mark(u64);

impl Mark {
    #[inline]
    pub fn now() -> Mark {
        Mark(METER.with(|meter| meter.steps.get()))
    }

    /// The steps that have been spent since the mark.
    #[inline]
    pub fn spent(self) -> u64 {
        Mark::now().0 - self.0
    }
}

/// Notes that a limit has been reached, for the enclosing [`measure`] to report.
pub(crate) fn reach(limit: Limit) {
    METER.with(|meter| meter.reached.set(meter.reached.get() | 1 << limit as u16));
}

/// The work that a call did.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub steps: u64,
    reached: u16,
}

impl Usage {
    #[inline]
    pub fn limits(self) -> impl Iterator<Item = Limit> {
        let candidates = if self.reached == 0 { &[][..] } else { &Limit::ALL };
        candidates.iter().map(|it| it.0).filter(move |limit| self.reached & 1 << *limit as u16 != 0)
    }
}

/// Counts the work of `run`. The limits that it reaches are not passed on to an outer call.
#[inline]
pub(crate) fn measure(run: impl FnOnce()) -> Usage {
    let (start, outer) = (Mark::now(), METER.with(|meter| meter.reached.take()));
    run();
    Usage { steps: start.spent(), reached: METER.with(|meter| meter.reached.replace(outer)) }
}

/// While this lives, [`is_spent`] says whether its steps have run out.
pub(crate) struct Allowance {
    limit: Limit,
    outer: u64,
}

#[inline]
pub(crate) fn allow(steps: u64, limit: Limit) -> Allowance {
    Allowance { limit, outer: METER.with(|meter| meter.stop.replace(meter.steps.get() + steps)) }
}

#[inline]
pub(crate) fn is_spent() -> bool {
    METER.with(|meter| meter.steps.get() >= meter.stop.get())
}

impl Drop for Allowance {
    #[inline]
    fn drop(&mut self) {
        if is_spent() {
            reach(self.limit);
        }
        METER.with(|meter| meter.stop.set(self.outer));
    }
}
