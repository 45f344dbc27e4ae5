//! Shares out the attack slots round each target, to those who have waited longest.

use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::content::Content;
use crate::id::{BodyId, EnemyId};
use crate::tick::Tick;

/// An enemy loses its place if it goes this many ticks without asking, unless others keep it back.
const LAPSE: u32 = 30;
/// The ticks of waiting that an enemy forfeits when it is called and cannot get through.
const SETBACK: u32 = 240;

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

/// A target or none, as one number, which is quicker to copy and compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Target(u64);

impl Target {
    #[inline]
    fn of(target: Option<BodyId>) -> Target {
        Target(match target {
            None => 0,
            Some(BodyId::Player(player)) => 1 << 32 | u64::from(player.0),
            Some(BodyId::Enemy(enemy)) => 2 << 32 | u64::from(enemy.0),
        })
    }
}

/// An enemy that holds a ticket. The order of the fields is that of the queues.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Waiter {
    target: Target,
    /// The tick since which the enemy has waited, above its id.
    turn: u64,
}

impl Waiter {
    #[inline]
    fn new(target: Option<BodyId>, since: Tick, enemy: EnemyId) -> Waiter {
        Waiter { target: Target::of(target), turn: u64::from(since.0) << 32 | u64::from(enemy.0) }
    }
}

/// Made afresh in each tick, for an encounter that has attack slots.
#[derive(Clone, Debug, Default)]
pub(super) struct Slots {
    /// The target of each enemy that is attacking, in order.
    taken: Vec<Target>,
    /// The enemies with a ticket, and those of them that could attack at once.
    waiting: Queues,
    asking: Queues,
}

/// The queue for each target.
#[derive(Clone, Debug, Default)]
struct Queues {
    /// In order, once every waiter has been added.
    all: Vec<Waiter>,
    /// While they are added, the head of the first target's queue. A master's enemies nearly all have
    /// one target, and only the head of a queue matters, so most are never sorted.
    head: Vec<Waiter>,
}

impl Queues {
    /// Adds a waiter, who may be left out if more than `slots` are ahead of it.
    #[inline]
    fn add(&mut self, waiter: Waiter, slots: usize) {
        if self.head.first().is_some_and(|first| first.target != waiter.target) {
            self.all.push(waiter);
        } else if self.head.get(slots).is_none_or(|last| waiter < *last) {
            self.head.truncate(slots);
            self.head.insert(self.head.partition_point(|it| *it < waiter), waiter);
        }
    }

    fn finish(&mut self) {
        self.all.append(&mut self.head);
        self.all.sort_unstable();
    }

    /// Whether fewer than `count` are ahead of `waiter`, for the same target. `count` is at most one
    /// more than the slots.
    #[inline]
    fn is_among_first(&self, count: usize, waiter: Waiter) -> bool {
        let first = self.all.partition_point(|it| it.target < waiter.target);
        count > 0 && self.all.get(first + count - 1).is_none_or(|last| waiter <= *last)
    }
}

#[inline]
fn waiter(agent: &Agent) -> Waiter {
    let since = agent.ticket.map_or(Tick(u32::MAX), |ticket| ticket.since);
    Waiter::new(agent.focus.target, since, agent.id)
}

impl Slots {
    pub fn clear(&mut self) {
        self.taken.clear();
        self.waiting.all.clear();
        self.asking.all.clear();
    }

    /// Counts an enemy, before any has lived the tick `now`. One that is not `granted` cannot queue.
    #[inline]
    pub fn add(
        &mut self,
        agent: &Agent,
        granted: bool,
        slots: usize,
        content: &Content,
        now: Tick,
    ) {
        if agent.body.is_attacking(content, now) {
            self.taken.push(Target::of(agent.focus.target));
        } else if let Some(ticket) = agent.ticket.filter(|_| granted) {
            self.waiting.add(waiter(agent), slots);
            if ticket.is_asking(now) {
                self.asking.add(waiter(agent), slots);
            }
        }
    }

    /// Puts the queues in order, once every enemy has been added.
    pub fn finish(&mut self) {
        self.taken.sort_unstable();
        self.waiting.finish();
        self.asking.finish();
    }

    /// Says whether the enemy has one of its target's `slots`, and lets it through the crowd if it
    /// is among the next.
    #[inline]
    pub fn offer(&self, agent: &mut Agent, slots: usize, content: &Content, now: Tick) -> bool {
        let me = waiter(agent);
        let is_next = || self.waiting.is_among_first(slots + 1, me);
        agent.avoidance.call(agent.ticket.is_some_and(|it| !it.is_asking(now) && is_next()));
        let taken = self.taken.partition_point(|it| *it <= me.target)
            - self.taken.partition_point(|it| *it < me.target);
        // An attacker keeps its slot, so that it can go on to a follow-up.
        agent.body.is_attacking(content, now)
            || self.asking.is_among_first(slots.saturating_sub(taken), me)
    }

    /// Notes that an enemy has begun an attack on `target`.
    pub fn take(&mut self, target: Option<BodyId>) {
        let target = Target::of(target);
        self.taken.insert(self.taken.partition_point(|it| *it < target), target);
    }
}

/// Gives, keeps or takes back an enemy's ticket, once it has lived the tick `now`.
#[inline]
pub(super) fn queue(agent: &mut Agent, has_asked: bool, content: &Content, now: Tick) {
    if agent.ticket.is_none() && !has_asked && !agent.avoidance.is_waiting() {
        return;
    }
    let mut ticket = agent.ticket.unwrap_or(Ticket { since: now, asked: None, renewed: now });
    if has_asked {
        ticket.asked = Some(now);
    }
    // One who is called and cannot get through must not hold up the rest, nor wait a whole round again.
    if agent.avoidance.is_called && agent.avoidance.is_stuck() {
        ticket.since = now.min(ticket.since + SETBACK);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    #[test]
    fn keeping_only_the_head_of_a_queue_changes_no_ones_place() {
        let mut dice = Dice::new(1);
        for slots in 0..6 {
            let waiter = |enemy| {
                let target = dice.below(3).checked_sub(1).map(|it| BodyId::Enemy(EnemyId(it)));
                Waiter::new(target, Tick(dice.below(9)), EnemyId(enemy))
            };
            let (all, mut queues) = ((0..60).map(waiter).collect::<Vec<_>>(), Queues::default());
            // The last twenty hold no ticket, and only ask where they would stand.
            all[..40].iter().for_each(|waiter| queues.add(*waiter, slots));
            queues.finish();
            for me in &all {
                let ahead =
                    all[..40].iter().filter(|it| it.target == me.target && *it < me).count();
                for count in 0..=slots + 1 {
                    assert_eq!(queues.is_among_first(count, *me), ahead < count);
                }
            }
        }
    }
}
