//! Gets an order to an enemy exactly once, wherever it is or goes.

use aggro_sim::id::EnemyId;
use aggro_sim::timeline::{EnemyOrder, Stimulus};

use super::Leases;
use crate::connections::Connections;
use crate::context::Context;
use crate::work::{Emitter, Job};

impl Leases {
    /// An order to a mirror is a stimulus, which is recalled if the enemy leaves before it is applied.
    /// An order to the server's timeline is obeyed at once.
    pub fn route_order(
        &mut self,
        enemy: EnemyId,
        order: EnemyOrder,
        connections: &mut Connections,
        cx: &mut Context,
    ) {
        let Some(lease) = self.leases.get_mut(&enemy) else { return };
        match lease.master.and_then(|master| connections.seat_mut(master)) {
            Some(seat) if seat.is_present() => seat.issue(Stimulus::Enemy(enemy, order), cx.now),
            None if self.server.is_granted(enemy) => {
                let server = &mut self.server;
                cx.work.gather(Emitter::Server, |out| server.order(&cx.stage, enemy, &order, out));
            }
            _ => lease.parked.push(order),
        }
    }

    /// Sends on the orders that came while an enemy was between two timelines.
    pub(super) fn unpark_orders(&mut self, enemy: EnemyId, cx: &mut Context) {
        if let Some(lease) = self.leases.get_mut(&enemy) {
            cx.work.extend(lease.parked.drain(..).map(|order| Job::Reissue(enemy, order)));
        }
    }
}
