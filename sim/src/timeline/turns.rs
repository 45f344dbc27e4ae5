//! Shares out the work of a tick between a timeline's enemies.
//!
//! An enemy's turn, once begun, runs to its end. What it spends beyond a budget is a debt, which
//! later ticks pay off. An enemy that is catching up is held only to its own budget, because the
//! client cannot know what the mirror's other enemies spent at those ticks.

use serde::Serialize;

use crate::agent::Agent;
use crate::id::EnemyId;

/// The steps that a timeline's enemies share in a tick, and how many more each of them brings.
const TIMELINE_STEPS: u64 = 1 << 16;
const STEPS_PER_ENEMY: u64 = 1 << 9;
/// A timeline that is this many steps in debt cancels its enemies' attacks.
const OVERDRAFT: u64 = 1 << 19;
/// The steps that one enemy may spend in a tick, on average, and how far it may run ahead of that.
const ENEMY_STEPS: u32 = 1 << 13;
const ENEMY_BURST: u32 = 1 << 17;

/// What an enemy may do in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    /// The enemy senses, thinks and moves. Without `may_search`, it keeps to the way that it has.
    Full { may_search: bool },
    /// The enemy does not think, and moves only in a jump or a committed swing.
    Missed,
    /// The enemy misses its turn, and any attack of its is cancelled.
    Cancelled,
}

/// The turn that an enemy's own budget allows.
#[inline]
pub(super) fn own_turn(agent: &Agent) -> Turn {
    if agent.debt > ENEMY_BURST { Turn::Missed } else { Turn::Full { may_search: true } }
}

/// Counts a tick's steps against an enemy's own budget.
#[inline]
pub(super) fn charge_enemy(agent: &mut Agent, steps: u64) {
    let debt = (u64::from(agent.debt) + steps).saturating_sub(ENEMY_STEPS.into());
    agent.debt = debt.min(OVERDRAFT) as u32;
}

/// The budget that the enemies whose grant is applied share.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Turns {
    /// This tick's steps, those spent of them, and what earlier ticks overspent.
    budget: u64,
    spent: u64,
    debt: u64,
    /// The first enemy that was refused something in this tick, with whom the next tick starts.
    first_refused: Option<EnemyId>,
}

impl Turns {
    /// Starts a tick of this many enemies, and gives the one that goes first.
    pub fn begin(&mut self, enemies: usize) -> EnemyId {
        let debt = (self.debt + self.spent).saturating_sub(self.budget);
        let budget = TIMELINE_STEPS + STEPS_PER_ENEMY * enemies as u64;
        let last = std::mem::replace(self, Turns { budget, debt, ..Turns::default() });
        last.first_refused.unwrap_or(EnemyId(0))
    }

    /// Adds an enemy's share, for a tick that it lives late.
    pub fn extend(&mut self) {
        self.budget += STEPS_PER_ENEMY;
    }

    /// Gives an enemy its turn. Path searches start only in the first quarter of the budget, so
    /// that they do not cost the other enemies theirs.
    #[inline]
    pub fn next(&mut self, agent: &Agent) -> Turn {
        let used = self.debt + self.spent;
        if used >= self.budget {
            self.refuse(agent.id);
            return if used >= self.budget + OVERDRAFT { Turn::Cancelled } else { Turn::Missed };
        }
        match own_turn(agent) {
            Turn::Full { .. } => Turn::Full { may_search: self.spent < self.budget / 4 },
            missed => missed,
        }
    }

    #[inline]
    pub fn charge(&mut self, steps: u64) {
        self.spent += steps;
    }

    pub fn refuse(&mut self, enemy: EnemyId) {
        self.first_refused.get_or_insert(enemy);
    }
}
