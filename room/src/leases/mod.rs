//! Who masters each enemy, and the server's own timeline, which runs those that no player does.

mod bystanders;
mod handoff;
mod image;
mod orders;
mod sightings;

use std::collections::BTreeMap;

use aggro_sim::agent::Agent;
use aggro_sim::id::{EnemyId, KindId, PlayerId};
use aggro_sim::senses::{Noise, SwingBegun};
use aggro_sim::timeline::{AgentSet, EnemyOrder};
use aggro_sim::world::World;
pub(crate) use image::Image;
use serde::{Deserialize, Serialize};
use sightings::Refreshes;

use crate::baseline;
use crate::context::Context;
use crate::settings::Settings;
use crate::work::Emitter;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lease {
    /// `None` is the server.
    master: Option<PlayerId>,
    /// Rises on every change of master.
    epoch: u32,
    kind: KindId,
    /// Orders that came while the enemy was in the queue of work, between two timelines.
    parked: Vec<EnemyOrder>,
}

impl Lease {
    /// `None` is the server.
    pub fn master(&self) -> Option<PlayerId> {
        self.master
    }

    pub fn kind(&self) -> KindId {
        self.kind
    }
}

pub(crate) struct Leases {
    leases: BTreeMap<EnemyId, Lease>,
    /// How many leases there are of each kind that has had any.
    census: BTreeMap<KindId, u32>,
    /// The server's own timeline. Its world is the room's record of gates, variables and items.
    server: AgentSet,
    refreshes: Refreshes,
}

impl Leases {
    pub fn new(settings: &Settings) -> Leases {
        Leases {
            leases: BTreeMap::new(),
            census: BTreeMap::new(),
            server: AgentSet::new(baseline::mode(settings).hands_off),
            refreshes: Refreshes::default(),
        }
    }

    pub fn get(&self, enemy: EnemyId) -> Option<&Lease> {
        self.leases.get(&enemy)
    }

    /// Every enemy's lease, in order of id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (EnemyId, &Lease)> {
        self.leases.iter().map(|(enemy, lease)| (*enemy, lease))
    }

    /// The kinds of which the room has an enemy.
    pub fn kinds(&self) -> impl Iterator<Item = KindId> {
        self.census.iter().filter(|(_, count)| **count > 0).map(|(kind, _)| *kind)
    }

    pub fn len(&self) -> usize {
        self.leases.len()
    }

    pub fn server_agents(&self) -> &AgentSet {
        &self.server
    }

    /// The gates, room variables and taken items that every timeline is told of.
    pub fn world(&self) -> &World {
        &self.server.world
    }

    /// For a change to the world, which every timeline then hears of at once.
    pub fn change_world(&mut self) -> &mut World {
        self.outdate_worlds();
        &mut self.server.world
    }

    /// Puts a new enemy on the server's timeline.
    pub fn enlist(&mut self, mut agent: Agent, cx: &mut Context) {
        let lease = Lease { master: None, epoch: 0, kind: agent.kind, parked: Vec::new() };
        self.leases.insert(agent.id, lease);
        *self.census.entry(agent.kind).or_default() += 1;
        agent.gates = self.server.world.gates;
        if cx.notes.are_kept() {
            agent.tracer.set(true);
        }
        self.run_on_server(agent, cx);
    }

    /// Forgets an enemy whose timeline has removed it.
    pub fn remove(&mut self, enemy: EnemyId) {
        if let Some(lease) = self.leases.remove(&enemy) {
            self.census.entry(lease.kind).and_modify(|count| *count -= 1);
        }
    }

    /// Tells the server's own enemies that a player has begun an attack.
    pub fn notice_swing(&mut self, swing: SwingBegun, cx: &Context) {
        self.server.notice_swing(&cx.stage, swing);
    }

    /// Lets the server's own enemies, which are those with no target, hear a noise of a mirror's.
    pub fn hear(&mut self, noise: &Noise, cx: &mut Context) {
        cx.work.gather(Emitter::Server, |out| self.server.hear(&cx.stage, noise, out));
    }

    pub fn trace(&mut self, enemy: EnemyId, on: bool) {
        self.server.trace(enemy, on);
    }
}
