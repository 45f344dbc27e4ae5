//! A player's offences: the things that no honest client does.

use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use serde::{Deserialize, Serialize};

use super::Seat;
use crate::context::Context;
use crate::feed::{Happening, Offence};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Conduct {
    offences: u32,
    /// The feed hears of an offence again from this tick.
    quiet_until: Tick,
}

impl Conduct {
    pub fn deserves_kick(&self, kick_after: Option<u32>) -> bool {
        kick_after.is_some_and(|most| self.offences >= most.max(1))
    }
}

impl Seat {
    /// Counts an offence, and reports at most one a second.
    pub fn flag(&mut self, offence: Offence, cx: &mut Context) {
        let conduct = &mut self.conduct;
        conduct.offences = conduct.offences.saturating_add(1);
        cx.counters.offences += 1;
        if cx.now >= conduct.quiet_until {
            conduct.quiet_until = cx.now + TICKS_PER_SECOND;
            let (player, total) = (self.name.clone(), conduct.offences);
            tracing::warn!(?player, ?offence, total, "a client broke the rules");
            cx.publish(Happening::Cheat { player, offence, total });
        }
    }
}
