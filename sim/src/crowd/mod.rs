//! Keeps enemies out of each other and out of the players, on one timeline and across them.
//!
//! A brain says where its enemy wants to go, and the crowd decides which step it takes. Enemies move
//! one after another, each against the others as they then stand, so none steps into another.
//! `steering` looks ahead for a way past, and `siege` spreads chasers round their target.

mod avoidance;
mod bystanders;
mod grid;
mod lookahead;
mod occupant;
mod siege;
mod steering;

pub use avoidance::{Avoidance, Errand};
pub use bystanders::{Bystander, Bystanders, MAX_BYSTANDERS};
use grid::Grid;
use occupant::Occupant;
pub use occupant::Role;
use siege::Sieges;
pub(crate) use steering::Steerer;

use crate::agent::Agent;
use crate::content::{Build, Content};
use crate::id::{BodyId, EnemyId};
use crate::scene::MasterBody;
use crate::tick::Tick;

/// The bodies that a timeline's enemies must go round. It is made afresh in each tick, and carries
/// nothing to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Crowd {
    /// First the timeline's own living enemies, in order of id.
    occupants: Vec<Occupant>,
    own: usize,
    /// The occupant after the last that moved, which is nearly always the next to.
    next: usize,
    grid: Grid,
    sieges: Sieges,
}

impl Crowd {
    /// Empties the crowd, as a tick begins.
    pub fn clear(&mut self) {
        self.occupants.clear();
        self.sieges.clear();
        self.next = 0;
    }

    /// Takes in where a living enemy stands. Enemies are added in order of id.
    #[inline]
    pub fn add(&mut self, agent: &Agent, content: &Content) {
        let build = &agent.data(content).build;
        self.occupants.push(Occupant::of_enemy(agent, build));
        self.sieges.count(agent, build.radius);
    }

    /// Takes in where everyone else stands at `now`, once every enemy has been added.
    pub fn finish(
        &mut self,
        master: Option<MasterBody>,
        bystanders: &Bystanders,
        content: &Content,
        now: Tick,
    ) {
        self.sieges.finish();
        self.own = self.occupants.len();
        if self.own == 0 {
            return;
        }
        self.occupants.extend(master.filter(|it| it.health > 0).map(Occupant::of_master));
        for other in bystanders.occupants(content, now) {
            // An enemy that has just arrived may still be listed among the bystanders too.
            if other.id.enemy().is_none_or(|enemy| self.index(enemy).is_none()) {
                self.occupants.push(other);
            }
        }
        self.grid.fill(self.occupants.iter().map(|it| it.cylinder));
    }

    /// Takes in where an enemy has moved to, for those that move after it.
    #[inline]
    pub fn update(&mut self, agent: &Agent, build: &Build) {
        if let Some(index) = self.index_if_next(agent.id).or_else(|| self.index(agent.id)) {
            self.occupants[index] = Occupant::of_enemy(agent, build);
            self.grid.shift(index, agent.body.position());
            self.next = index + 1;
        }
    }

    /// Reads a word of the next `count` enemies to move, and of the grid round them. See [`Agent::preload`].
    #[inline]
    pub fn preload(&self, count: usize) -> u32 {
        let next = self.occupants[..self.own].iter().enumerate().skip(self.next).take(count);
        next.fold(0, |sum, (index, it)| {
            sum ^ it.role as u32 ^ self.grid.preload(index, it.cylinder)
        })
    }

    #[inline]
    fn index_if_next(&self, enemy: EnemyId) -> Option<usize> {
        (self.next < self.own && self.occupants[self.next].id == BodyId::Enemy(enemy))
            .then_some(self.next)
    }

    fn index(&self, enemy: EnemyId) -> Option<usize> {
        self.occupants[..self.own].binary_search_by_key(&Some(enemy), |it| it.id.enemy()).ok()
    }
}
