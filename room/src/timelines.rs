//! Every server-side timeline: the players' mirrors and the server's own.

use aggro_protocol::item::News;
use aggro_sim::agent::Agent;
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::timeline::AgentSet;

use crate::connections::Connections;
use crate::context::Context;
use crate::feed::{Happening, Who};
use crate::leases::Leases;

/// The two parts that hold the bodies. Combat, the encounter and snapshots act through both.
pub(crate) struct Timelines {
    pub connections: Connections,
    pub leases: Leases,
}

impl Timelines {
    /// Every timeline's enemies, with their master.
    pub fn agent_sets(&self) -> impl Iterator<Item = (Option<PlayerId>, &AgentSet)> {
        let mirrors = self.connections.seats().iter();
        let mastered = mirrors.filter_map(|seat| Some((Some(seat.id()), seat.agents()?)));
        std::iter::once((None, self.leases.server_agents())).chain(mastered)
    }

    /// An enemy as the server last computed it, on whichever timeline.
    pub fn agent(&self, enemy: EnemyId) -> Option<&Agent> {
        match self.leases.get(enemy)?.master() {
            None => self.leases.server_agents().get(enemy),
            Some(master) => self.connections.seat(master)?.agents()?.get(enemy),
        }
    }

    /// Whether this player's mirror ran the enemy, with its grant applied, in its latest frame.
    pub fn runs_on(&self, player: PlayerId, enemy: EnemyId) -> bool {
        let agents = self.connections.seat(player).and_then(|seat| seat.agents());
        // An enemy that the frame released has left the mirror, and its handoff is still queued.
        self.leases.get(enemy).is_some_and(|lease| lease.master() == Some(player))
            && agents.is_some_and(|agents| agents.is_granted(enemy) || agents.get(enemy).is_none())
    }

    /// A body as the feed names it.
    pub fn who(&self, body: BodyId, cx: &Context) -> Who {
        match body {
            BodyId::Player(player) => Who::Player { player: self.connections.name(Some(player)) },
            BodyId::Enemy(enemy) => {
                let kind = self.leases.get(enemy).map(|lease| lease.kind());
                let kind = kind.map(|kind| cx.stage.content().kinds[kind].name.clone());
                Who::Enemy { enemy, kind }
            }
        }
    }

    /// Tells the backend and every player.
    pub fn broadcast(&mut self, what: Happening, news: News, cx: &mut Context) {
        cx.publish(what);
        self.connections.announce(news);
    }
}
