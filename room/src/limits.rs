//! Tells the backend of each thing that a limit has put off or refused.

use std::collections::BTreeMap;

use aggro_sim::budget::Limit;
use aggro_sim::id::BodyId;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::feed::Happening;
use crate::timelines::Timelines;

/// How often each limit has been reached, and when that may next be reported.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Limits(BTreeMap<Limit, (u64, Tick)>);

impl Limits {
    /// Counts a limit that something of `body`'s has reached. Each is reported at most once a second.
    pub fn report(&mut self, body: BodyId, limit: Limit, timelines: &Timelines, cx: &mut Context) {
        let (total, due) = self.0.entry(limit).or_default();
        *total += 1;
        cx.counters.limits_reached += 1;
        if *due > cx.now {
            return;
        }
        *due = cx.now + TICKS_PER_SECOND;
        let (limit, body) = (limit.name().to_owned(), timelines.who(body, cx));
        if *total == 1 {
            tracing::warn!(limit, ?body, "a limit on a tick's work was reached");
        }
        cx.publish(Happening::Limit { limit, body, total: *total });
    }
}
