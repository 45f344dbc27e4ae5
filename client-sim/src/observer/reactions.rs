//! Times each staggering strike or parry of the player's, until its stagger is on their screen.

use std::time::Duration;

use aggro_client::event::{Contact, Outcome};
use aggro_sim::id::BodyId;
use aggro_sim::tick::Tick;

use crate::report::Report;

/// A stagger that is not on screen this long after its cause never will be: the enemy died first.
const PATIENCE: Duration = Duration::from_secs(3);

/// A strike or a parry that the client has announced.
struct Cause {
    contact: u64,
    enemy: BodyId,
    tick: Tick,
    at: Duration,
    /// Whether it is known to stagger. Of a strike on another's enemy only the server can say so.
    staggers: bool,
    /// When the enemy was first shown in a stagger that began no earlier than this.
    shown: Option<Duration>,
}

impl Cause {
    fn see(&mut self, staggered: &[(BodyId, Tick)], now: Duration) {
        if staggered.iter().any(|(enemy, start)| *enemy == self.enemy && *start >= self.tick) {
            self.shown.get_or_insert(now);
        }
    }
}

#[derive(Default)]
pub(super) struct Reactions {
    causes: Vec<Cause>,
    /// The latest tick, and the staggers that came on screen in it.
    tick: Tick,
    staggered: Vec<(BodyId, Tick)>,
}

impl Reactions {
    pub fn watch(
        &mut self,
        tick: Tick,
        staggered: &[(BodyId, Tick)],
        now: Duration,
        report: &mut Report,
    ) {
        self.tick = tick;
        staggered.clone_into(&mut self.staggered);
        self.causes.retain(|cause| now <= cause.at + PATIENCE);
        self.causes.iter_mut().for_each(|cause| cause.see(staggered, now));
        self.record(report);
    }

    pub fn predict(&mut self, contact: &Contact, now: Duration, report: &mut Report) {
        let (enemy, staggers) = match contact.victim {
            BodyId::Enemy(_) => (contact.victim, contact.staggers),
            BodyId::Player(_) if contact.outcome == Outcome::Parried => (contact.attack.by, true),
            BodyId::Player(_) => return,
        };
        let mut cause =
            Cause { contact: contact.id, enemy, tick: self.tick, at: now, staggers, shown: None };
        cause.see(&self.staggered, now);
        self.causes.push(cause);
        self.record(report);
    }

    pub fn confirm(&mut self, contact: &Contact, report: &mut Report) {
        if let Some(at) = self.causes.iter().position(|cause| cause.contact == contact.id) {
            self.causes[at].staggers |= contact.staggers;
            if !self.causes[at].staggers {
                self.causes.swap_remove(at);
            }
        }
        self.record(report);
    }

    fn record(&mut self, report: &mut Report) {
        self.causes.retain(|cause| match cause.shown.filter(|_| cause.staggers) {
            Some(shown) => {
                report.reactions.add(shown - cause.at);
                false
            }
            None => true,
        });
    }
}
