//! The room's one queue of work.
//!
//! A part never acts on the consequences of what it does. It finishes its own change and queues
//! them, so no part is entered twice at once. The queue is empty whenever a call on the room returns.

use aggro_protocol::item::Closure;
use aggro_sim::agent::Agent;
use aggro_sim::budget::Limit;
use aggro_sim::hazard::HazardId;
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{EnemyOrder, Event, PlayerOrder};

use crate::feed::{Departure, Happening};

/// The timeline that gave an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Emitter {
    Server,
    /// A mirror, at a frame whose player was viewing `view`.
    Mirror {
        player: PlayerId,
        view: Tick,
    },
    /// A mirror that is being judged without its player.
    Absent {
        player: PlayerId,
    },
}

impl Emitter {
    pub fn player(self) -> Option<PlayerId> {
        match self {
            Emitter::Server => None,
            Emitter::Mirror { player, .. } | Emitter::Absent { player } => Some(player),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Job {
    /// Act on an event of a server-side timeline.
    Event(Emitter, Event),
    /// Tell the backend, after the jobs that were queued before this one.
    Publish(Happening),
    /// Report that something of this body's was put off or refused.
    Limit(BodyId, Limit),

    /// Get an order to a player exactly once, present or not.
    OrderPlayer(PlayerId, PlayerOrder),
    /// Tell a timeline that has just started of the room, and the others of its player.
    GreetTimeline(PlayerId),
    /// Make a player absent, and give their enemies to the server.
    EndTimeline(PlayerId, Closure),
    /// Apply the orders that wait for a player who no longer has a connection.
    PassOnOrders(PlayerId),
    /// Give up an absent player's seat.
    Unseat(PlayerId, Departure),

    /// Get an order to an enemy exactly once, wherever it is or goes.
    OrderEnemy(EnemyId, EnemyOrder),
    /// Send an order after an enemy that left its timeline with the order unapplied.
    Reissue(EnemyId, EnemyOrder),
    /// Reissue the orders that this player's mirror holds for an enemy that it has released.
    Recall(PlayerId, EnemyId),
    /// Put an enemy of a closed timeline on the server's.
    TakeOver(Box<Agent>),

    /// Make a hazard harmless from this tick on, on every timeline.
    EndHazard(HazardId, Tick),

    /// Remove an enemy for good, without a death.
    Despawn(EnemyId),
    /// Play the encounter's `win` beat, once its foes are gone.
    PlayVictory,
    /// Set the encounter up again, once its enemies are gone.
    Restart,
}

/// The jobs that one job queues run in the order given, and before any that were already waiting.
/// So an event's consequences are complete before the next event is looked at.
#[derive(Default)]
pub(crate) struct Work {
    /// The waiting jobs, with the next one last, and then the new jobs in the order given.
    jobs: Vec<Job>,
    /// How many of `jobs` were waiting when the current job began.
    waiting: usize,
    /// An empty buffer, kept for its capacity.
    events: Vec<Event>,
}

impl Work {
    pub fn push(&mut self, job: Job) {
        self.jobs.push(job);
    }

    pub fn extend(&mut self, jobs: impl IntoIterator<Item = Job>) {
        self.jobs.extend(jobs);
    }

    /// Queues each event that `run` gives.
    pub fn gather<T>(&mut self, emitter: Emitter, run: impl FnOnce(&mut Vec<Event>) -> T) -> T {
        let result = run(&mut self.events);
        self.jobs.extend(self.events.drain(..).map(|event| Job::Event(emitter, event)));
        result
    }

    pub fn pop(&mut self) -> Option<Job> {
        self.jobs[self.waiting..].reverse();
        let job = self.jobs.pop();
        self.waiting = self.jobs.len();
        job
    }

    pub fn len(&self) -> usize {
        self.jobs.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jobs_follow_ups_run_in_order_and_before_the_next_job() {
        let job = |id| Job::Despawn(EnemyId(id));
        let (mut work, mut done) = (Work::default(), Vec::new());
        work.extend([job(1), job(2)]);
        while let Some(Job::Despawn(EnemyId(id))) = work.pop() {
            done.push(id);
            if id == 1 || id == 11 {
                work.extend([job(id * 10 + 1), job(id * 10 + 2)]);
            }
        }
        assert_eq!(done, [1, 11, 111, 112, 12, 2]);
    }
}
