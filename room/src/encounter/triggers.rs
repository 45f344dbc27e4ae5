//! Whether what a beat waits for has come about.

use aggro_sim::content::{Beat, Trigger};
use aggro_sim::id::Id;

use super::party::is_being_moved;
use super::{Countdown, Director};
use crate::connections::Seat;
use crate::context::Context;
use crate::timelines::Timelines;

impl Director {
    /// Sets `countdown` off if its beat's time has come. Waves still to come count as foes remaining
    /// if `awaits_waves`.
    pub(super) fn count_down(
        &self,
        countdown: Countdown,
        beat: &Beat,
        awaits_waves: bool,
        timelines: &Timelines,
        cx: &Context,
    ) -> Countdown {
        if countdown.due.is_some() {
            return countdown;
        }
        // Nothing starts, and no time runs out, in an empty room.
        if timelines.connections.seats().is_empty() && self.attempt.beats == 0 {
            return Countdown { waiting_since: cx.now, due: None };
        }
        let waited = cx.now.since(countdown.waiting_since);
        let is_set_off = beat.timeout.is_some_and(|timeout| waited >= timeout)
            || beat
                .when
                .iter()
                .all(|trigger| self.holds(*trigger, waited, awaits_waves, timelines, cx));
        Countdown { due: is_set_off.then(|| cx.now + beat.delay), ..countdown }
    }

    fn holds(
        &self,
        trigger: Trigger,
        waited: u32,
        awaits_waves: bool,
        timelines: &Timelines,
        cx: &Context,
    ) -> bool {
        let players = || timelines.connections.seats().iter().filter(|seat| seat.is_in_play());
        // After a reset a player's mirror still stands where the last fight left it.
        let is_in = |area: u16, seat: &Seat| {
            cx.stage.level().areas()[usize::from(area)].contains(seat.player().position())
                && !is_being_moved(seat)
        };
        let roster = &self.attempt.roster;
        match trigger {
            Trigger::Players(least) => players().count() >= usize::from(least),
            Trigger::Enters(area) => players().any(|seat| is_in(area, seat)),
            Trigger::Gathered(area) => {
                players().next().is_some() && players().all(|seat| is_in(area, seat))
            }
            Trigger::Hurt => self.attempt.hurt,
            Trigger::Remaining(most) => !awaits_waves && roster.foes_are_at_most(most),
            Trigger::Slain(kind) => roster.is_slain(kind),
            Trigger::Variable(variable, least) => timelines
                .leases
                .world()
                .variables
                .get(variable.index())
                .is_some_and(|value| *value >= least),
            Trigger::After(ticks) => waited >= ticks,
        }
    }
}
