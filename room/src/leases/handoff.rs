//! How an enemy moves from one timeline to another. Its lease and its agent move in the same call.

use aggro_sim::agent::Agent;
use aggro_sim::dice::Dice;
use aggro_sim::id::{EnemyId, PlayerId};
use aggro_sim::tick::{Tick, ticks_from_ms};
use aggro_sim::timeline::Stimulus;

use super::Leases;
use crate::baseline;
use crate::connections::{Connections, Seat};
use crate::context::Context;
use crate::feed::Happening;
use crate::snapshots::Snapshots;
use crate::work::{Emitter, Job};

/// A grant waits while its receiver has this many bytes of load.
const GRANT_LOAD: usize = 2048;
/// Enemies that leave the server's timeline in one tick.
const RELEASES_PER_TICK: usize = 4;
/// Ticks between new dice for a master's enemies.
const REKEY_TICKS: u32 = ticks_from_ms(10_000);

/// A mirror whose first frame is still ahead of the room would run an enemy into the future.
fn takes_grants(seat: &Seat, now: Tick) -> bool {
    seat.timeline().is_some_and(|timeline| timeline.tick() <= now)
        && seat.load().is_some_and(|load| load < GRANT_LOAD)
}

fn rightful_seat<'c>(agent: &Agent, connections: &'c Connections) -> Option<&'c Seat> {
    connections.seat(agent.rightful_master(None)?)
}

impl Leases {
    /// Lives the tick on the server's timeline, and releases the enemies whose target can take them.
    pub fn step_server(&mut self, connections: &Connections, cx: &mut Context) {
        let most = if baseline::mode(&cx.settings).hands_off { RELEASES_PER_TICK } else { 0 };
        let admit = |agent: &Agent| {
            rightful_seat(agent, connections).is_some_and(|seat| takes_grants(seat, cx.now))
        };
        cx.work.gather(Emitter::Server, |events| {
            self.server.step(&cx.stage, cx.now, events);
            self.server.release_in_turn(&cx.stage, most, admit, events);
        });
    }

    /// Moves an enemy that `from` has released to its target's mirror, or else to the server.
    pub fn hand_off(
        &mut self,
        from: Option<PlayerId>,
        agent: Agent,
        connections: &mut Connections,
        poses: &Snapshots,
        cx: &mut Context,
    ) {
        let (enemy, wanted) = (agent.id, rightful_seat(&agent, connections));
        match wanted.filter(|seat| takes_grants(seat, cx.now)).map(Seat::id) {
            Some(player) => self.grant(player, agent, connections, poses, cx),
            None => {
                cx.counters.deferred_grants += u64::from(wanted.is_some());
                self.take_over(agent, connections, cx);
            }
        }
        cx.work.extend(from.map(|player| Job::Recall(player, enemy)));
    }

    fn grant(
        &mut self,
        player: PlayerId,
        mut agent: Agent,
        connections: &mut Connections,
        poses: &Snapshots,
        cx: &mut Context,
    ) {
        let enemy = agent.id;
        // The old master could read the old dice.
        if connections.seat(player).is_some_and(Seat::has_client) {
            agent.dice = Dice::new(cx.dice.key());
        }
        self.move_lease(enemy, Some(player), connections, cx);
        cx.counters.handoffs += 1;
        if self.refreshes.is_due(player, cx.now) {
            self.send_world(player, connections, poses, cx);
        }
        if let Some(seat) = connections.seat_mut(player) {
            seat.grant(agent, cx);
        }
        self.unpark_orders(enemy, cx);
    }

    /// Takes an enemy as it stands, and runs it forward to the room's tick.
    pub fn take_over(&mut self, agent: Agent, connections: &Connections, cx: &mut Context) {
        let enemy = agent.id;
        self.move_lease(enemy, None, connections, cx);
        self.run_on_server(agent, cx);
        self.unpark_orders(enemy, cx);
    }

    pub(super) fn run_on_server(&mut self, agent: Agent, cx: &mut Context) {
        let server = &mut self.server;
        cx.work.gather(Emitter::Server, |out| server.take_over(&cx.stage, agent, cx.now, out));
    }

    fn move_lease(
        &mut self,
        enemy: EnemyId,
        master: Option<PlayerId>,
        connections: &Connections,
        cx: &mut Context,
    ) {
        let Some(lease) = self.leases.get_mut(&enemy).filter(|lease| lease.master != master) else {
            return;
        };
        let from = std::mem::replace(&mut lease.master, master);
        lease.epoch += 1;
        let (epoch, from, to) = (lease.epoch, connections.name(from), connections.name(master));
        tracing::debug!(%enemy, epoch, ?from, ?to, "handoff");
        cx.publish(Happening::Handoff { enemy, epoch, from, to });
    }

    /// Gives each master's enemies new dice now and then, since a master can read the old ones.
    pub fn rekey(&self, connections: &mut Connections, cx: &mut Context) {
        for seat in connections.seats_mut() {
            let is_due = cx.now.0.wrapping_add(seat.id().0).is_multiple_of(REKEY_TICKS);
            if is_due && seat.has_client() && seat.agents().is_some_and(|agents| !agents.is_empty())
            {
                seat.issue(Stimulus::Rekey(cx.dice.key()), cx.now);
            }
        }
    }
}
