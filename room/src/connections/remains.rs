//! What the server keeps of a timeline that closes.

use aggro_sim::agent::Agent;
use aggro_sim::id::EnemyId;
use aggro_sim::player::Player;
use aggro_sim::timeline::{EnemyOrder, PlayerOrder, Stimulus};
use serde::{Deserialize, Serialize};

use super::mirror::Mirror;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Remains {
    pub player: Player,
    /// The enemy that had hold of the player.
    pub holder: Option<EnemyId>,
    pub agents: Vec<Agent>,
    /// The orders that were issued and not applied, in their order.
    pub enemy_orders: Vec<(EnemyId, EnemyOrder)>,
    pub player_orders: Vec<PlayerOrder>,
}

impl Remains {
    /// What would be left if this mirror were closed now.
    pub fn copy(mirror: &Mirror) -> Remains {
        let agents = mirror.timeline.agents().iter().map(|(agent, _)| agent.clone());
        let rest = Remains::without_agents(mirror);
        #[cfg(aggro_faults)]
        let rest = match aggro_sim::faults::is(aggro_sim::faults::Fault::ImageForgetsOrders) {
            true => Remains { enemy_orders: Vec::new(), ..rest },
            false => rest,
        };
        Remains { agents: agents.collect(), ..rest }
    }

    pub fn take(mirror: Mirror) -> Remains {
        let rest = Remains::without_agents(&mirror);
        Remains { agents: mirror.timeline.close().1.collect(), ..rest }
    }

    fn without_agents(mirror: &Mirror) -> Remains {
        let (mut enemy_orders, mut player_orders) = (Vec::new(), Vec::new());
        for stimulus in mirror.unapplied() {
            match stimulus {
                Stimulus::Enemy(enemy, order) => enemy_orders.push((*enemy, *order)),
                Stimulus::Player(order) => player_orders.push(*order),
                _ => {}
            }
        }
        let mut player = mirror.timeline.player().clone();
        let holder = player.held.take().map(|held| held.by);
        Remains { player, holder, agents: Vec::new(), enemy_orders, player_orders }
    }
}
