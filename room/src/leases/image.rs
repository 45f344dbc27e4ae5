//! The leases, and the server's own timeline, as an image keeps them.

use std::collections::BTreeMap;

use aggro_sim::agent::Agent;
use aggro_sim::id::EnemyId;
use aggro_sim::world::World;
use serde::{Deserialize, Serialize};

use super::{Lease, Leases};
use crate::context::Context;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Image {
    leases: BTreeMap<EnemyId, Lease>,
    world: World,
    agents: Vec<Agent>,
}

impl Image {
    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.agents.iter()
    }

    pub fn agents_mut(&mut self) -> impl Iterator<Item = &mut Agent> {
        self.agents.iter_mut()
    }
}

impl Leases {
    pub fn image(&self) -> Image {
        let agents = self.server.iter().map(|(agent, _)| agent.clone()).collect();
        Image { leases: self.leases.clone(), world: self.server.world.clone(), agents }
    }

    /// The enemies that players mastered follow by takeover.
    pub fn resume(Image { leases, world, agents }: Image, cx: &mut Context) -> Leases {
        let mut resumed = Leases { leases, ..Leases::new(&cx.settings) };
        for lease in resumed.leases.values() {
            *resumed.census.entry(lease.kind).or_default() += 1;
        }
        resumed.server.world = world;
        agents.into_iter().for_each(|agent| resumed.run_on_server(agent, cx));
        resumed
    }
}
