//! Who masters each enemy, and how that changes.

use aggro_protocol::control::Authority;
use aggro_sim::agent::Agent;
use aggro_sim::dice::Dice;
use aggro_sim::id::{EnemyId, KindId, PlayerId};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{EnemyOrder, Event, Stimulus};

use crate::audit::Note;
use crate::consequences::Source;
use crate::feed::{Happening, Ledger};
use crate::room::Room;
use crate::seat::Seat;

/// A grant waits while its receiver has this many bytes of items unacknowledged.
const GRANT_BACKLOG: usize = 2048;
/// Enemies that leave the server's timeline in one tick.
const RELEASES_PER_TICK: usize = 4;

pub(crate) struct Lease {
    /// `None` is the server.
    pub master: Option<PlayerId>,
    /// Rises on every change of master.
    pub epoch: u32,
    pub kind: KindId,
    pub ledger: Ledger,
}

/// A mirror whose first frame is still ahead of the room would run an enemy into the future.
fn takes_grants(seat: &Seat, now: Tick) -> bool {
    seat.mirror().is_some_and(|mirror| mirror.timeline.tick() <= now)
        && seat.link.as_ref().is_some_and(|link| link.backlog() < GRANT_BACKLOG)
}

impl Room {
    /// Puts a new enemy on the server's timeline.
    pub(crate) fn enlist(&mut self, mut agent: Agent) {
        let lease = Lease { master: None, epoch: 0, kind: agent.kind, ledger: Ledger::default() };
        self.leases.insert(agent.id, lease);
        agent.gates = self.own.world.gates;
        if self.notes.is_some() {
            agent.tracer.set(true);
        }
        self.take_over(agent);
    }

    /// Releases the server's enemies whose target can take them.
    pub(crate) fn release_own(&mut self, events: &mut Vec<Event>) {
        if self.settings.authority != Authority::Target {
            return;
        }
        let (seats, mut left) = (&self.seats, RELEASES_PER_TICK);
        let admit = |agent: &Agent| {
            let master = agent.rightful_master(None);
            let ready = left > 0
                && seats.iter().any(|s| Some(s.id) == master && takes_grants(s, self.tick));
            left -= usize::from(ready);
            ready
        };
        self.own.release(&self.stage, admit, events);
    }

    /// Moves an enemy that a timeline has released to its target's mirror, or else to the server.
    pub(crate) fn hand_off(&mut self, from: Option<usize>, agent: Agent) {
        let enemy = agent.id;
        let wanted = agent.rightful_master(None).and_then(|player| self.seat_of(player));
        match wanted.filter(|seat| takes_grants(&self.seats[*seat], self.tick)) {
            Some(seat) => self.grant(seat, agent),
            None => {
                self.counters.deferred_grants += u64::from(wanted.is_some());
                self.take_over(agent);
            }
        }
        let mirror = from.and_then(|seat| self.seats[seat].mirror_mut());
        for order in mirror.map(|mirror| mirror.recall(enemy)).unwrap_or_default() {
            self.reissue(enemy, order);
        }
    }

    fn grant(&mut self, index: usize, mut agent: Agent) {
        // The old master could read the old dice.
        agent.dice = Dice::new(self.dice.key());
        self.move_lease(agent.id, Some(self.seats[index].id));
        self.counters.handoffs += 1;
        if self.seats[index].world_due <= self.tick {
            self.send_world(index);
        }
        let (seat, mut events) = (&mut self.seats[index], Vec::new());
        seat.issue(Stimulus::Grant(Box::new(agent.clone())), self.tick);
        if let Some(mirror) = seat.mirror_mut() {
            mirror.timeline.adopt(&self.stage, agent, &mut events);
        }
        self.absorb(Source::Server, &mut events);
    }

    /// Takes an enemy as it stands, and runs it forward to the room's tick.
    pub(crate) fn take_over(&mut self, agent: Agent) {
        self.move_lease(agent.id, None);
        let mut events = Vec::new();
        self.own.take_over(&self.stage, agent, self.tick, &mut events);
        self.absorb(Source::Server, &mut events);
    }

    fn move_lease(&mut self, enemy: EnemyId, master: Option<PlayerId>) {
        let Some(lease) = self.leases.get_mut(&enemy).filter(|lease| lease.master != master) else {
            return;
        };
        let from = std::mem::replace(&mut lease.master, master);
        lease.epoch += 1;
        let epoch = lease.epoch;
        let (from, to) = (self.name_of(from), self.name_of(master));
        tracing::debug!(%enemy, epoch, ?from, ?to, "handoff");
        self.feed.push(self.tick, Happening::Handoff { enemy, epoch, from, to });
    }

    pub(crate) fn name_of(&self, player: Option<PlayerId>) -> Option<String> {
        Some(self.seats[self.seat_of(player?)?].name.clone())
    }

    /// Gets an order to an enemy exactly once, wherever it is or goes.
    pub(crate) fn order_enemy(&mut self, enemy: EnemyId, order: EnemyOrder) {
        self.note(|_| Some(Note::Enemy(enemy, order)));
        self.route_order(enemy, order);
    }

    /// Sends an order after an enemy that left its timeline with the order unapplied.
    pub(crate) fn reissue(&mut self, enemy: EnemyId, order: EnemyOrder) {
        self.counters.reissued_orders += 1;
        self.route_order(enemy, order);
    }

    fn route_order(&mut self, enemy: EnemyId, order: EnemyOrder) {
        let Some(lease) = self.leases.get(&enemy) else { return };
        match lease.master.and_then(|master| self.seat_of(master)) {
            Some(seat) => self.seats[seat].issue(Stimulus::Enemy(enemy, order), self.tick),
            None => {
                let mut events = Vec::new();
                self.own.order(&self.stage, enemy, &order, &mut events);
                self.absorb(Source::Server, &mut events);
            }
        }
    }
}
