//! Shares out the attack slots round each target, to those who have waited longest.

use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::content::Content;
use crate::id::{BodyId, EnemyId};
use crate::tick::Tick;

/// An enemy loses its place if it goes this many ticks without asking, unless others keep it back.
const LAPSE: u32 = 30;

/// An enemy's place in the queue for a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub since: Tick,
    /// When its brain last wanted to attack, and had no slot.
    asked: Option<Tick>,
    /// When it last did that, or was on its way to its target.
    renewed: Tick,
}

impl Ticket {
    fn is_asking(self, now: Tick) -> bool {
        self.asked.is_some_and(|asked| now.since(asked) <= LAPSE)
    }
}

/// An enemy that holds a ticket. The order of the fields is that of the queues.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Waiter {
    target: Option<BodyId>,
    since: Tick,
    enemy: EnemyId,
}

/// Made afresh in each tick, for an encounter that has attack slots.
#[derive(Clone, Debug, Default)]
pub(super) struct Slots {
    /// The target of each enemy that is attacking, in order.
    taken: Vec<Option<BodyId>>,
    /// Every enemy with a ticket, and those of them that could attack at once.
    waiting: Vec<Waiter>,
    asking: Vec<Waiter>,
}

fn waiter(agent: &Agent) -> Waiter {
    let since = agent.ticket.map_or(Tick(u32::MAX), |ticket| ticket.since);
    Waiter { target: agent.focus.target, since, enemy: agent.id }
}

/// How many of `queue` are ahead of `waiter`, for the same target.
fn ahead(queue: &[Waiter], waiter: Waiter) -> usize {
    queue.partition_point(|it| *it < waiter) - queue.partition_point(|it| it.target < waiter.target)
}

impl Slots {
    pub fn survey<'a>(
        &mut self,
        agents: impl Iterator<Item = (&'a Agent, bool)>,
        content: &Content,
        now: Tick,
    ) {
        self.taken.clear();
        self.waiting.clear();
        self.asking.clear();
        for (agent, granted) in agents {
            if agent.body.is_attacking(content, now) {
                self.taken.push(agent.focus.target);
            } else if let Some(ticket) = agent.ticket.filter(|_| granted) {
                self.waiting.push(waiter(agent));
                self.asking.extend(ticket.is_asking(now).then(|| waiter(agent)));
            }
        }
        self.taken.sort_unstable();
        self.waiting.sort_unstable();
        self.asking.sort_unstable();
    }

    /// Says whether the enemy has one of its target's `slots`, and lets it through the crowd if it
    /// is among the next.
    pub fn offer(&self, agent: &mut Agent, slots: usize, content: &Content, now: Tick) -> bool {
        let me = waiter(agent);
        let is_next = || ahead(&self.waiting, me) <= slots;
        agent.avoidance.call(agent.ticket.is_some_and(|it| !it.is_asking(now) && is_next()));
        let taken = self.taken.partition_point(|it| *it <= me.target)
            - self.taken.partition_point(|it| *it < me.target);
        // An attacker keeps its slot, so that it can go on to a follow-up.
        agent.body.is_attacking(content, now)
            || (taken < slots && taken + ahead(&self.asking, me) < slots)
    }

    /// Notes that an enemy has begun an attack on `target`.
    pub fn take(&mut self, target: Option<BodyId>) {
        self.taken.insert(self.taken.partition_point(|it| *it < target), target);
    }
}

/// Gives, keeps or takes back an enemy's ticket, once it has lived the tick `now`.
pub(super) fn queue(agent: &mut Agent, has_asked: bool, content: &Content, now: Tick) {
    let mut ticket = agent.ticket.unwrap_or(Ticket { since: now, asked: None, renewed: now });
    if has_asked {
        ticket.asked = Some(now);
    }
    // One who is called and cannot get through must not hold up the rest.
    if agent.avoidance.is_called && agent.avoidance.is_stuck() {
        ticket.since = now;
    }
    if has_asked || agent.avoidance.is_closing_in() {
        ticket.renewed = now;
    }
    let is_held_up = agent.avoidance.is_closing_in() && agent.avoidance.is_waiting();
    let is_held = agent.ticket.is_some() && now.since(ticket.renewed) <= LAPSE;
    let waits = has_asked || is_held_up || is_held;
    let is_idle = agent.body.is_alive() && !agent.body.is_attacking(content, now);
    agent.ticket = (waits && is_idle).then_some(ticket);
}
