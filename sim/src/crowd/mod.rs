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
use crate::content::Content;
use crate::id::EnemyId;
use crate::scene::MasterBody;
use crate::tick::Tick;

/// The bodies that a timeline's enemies must go round. It is made afresh in each tick, and carries
/// nothing to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Crowd {
    /// First the timeline's own living enemies, in order of id.
    occupants: Vec<Occupant>,
    own: usize,
    grid: Grid,
    sieges: Sieges,
}

impl Crowd {
    /// Takes in where everyone stands as the tick `now` begins. `agents` are in order of id.
    pub fn survey<'a>(
        &mut self,
        agents: impl Iterator<Item = &'a Agent>,
        master: Option<MasterBody>,
        bystanders: &Bystanders,
        content: &Content,
        now: Tick,
    ) {
        self.occupants.clear();
        self.sieges.clear();
        for agent in agents.filter(|agent| agent.body.is_alive()) {
            self.occupants.push(Occupant::of_enemy(agent, content));
            self.sieges.count(agent, agent.data(content).build.radius);
        }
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
    pub fn update(&mut self, agent: &Agent, content: &Content) {
        if let Some(index) = self.index(agent.id) {
            self.occupants[index] = Occupant::of_enemy(agent, content);
        }
    }

    fn index(&self, enemy: EnemyId) -> Option<usize> {
        self.occupants[..self.own].binary_search_by_key(&Some(enemy), |it| it.id.enemy()).ok()
    }
}
