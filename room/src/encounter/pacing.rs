//! Measures how hard the party is pressed, and lets it rest after a peak.

use std::collections::BTreeMap;

use aggro_sim::id::PlayerId;
use aggro_sim::math::Len;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use serde::{Deserialize, Serialize};

use super::{Director, Progress};
use crate::context::Context;
use crate::feed::Happening;
use crate::grid::Grid;
use crate::nearest::{Viewpoint, surely_covering};
use crate::timelines::Timelines;

/// The pressure is measured this often in a second, and counted in as many parts of a percent.
const RATE: u32 = 4;
pub(super) const FULL: u32 = 100 * RATE;
/// The percent that a player's pressure gains for each percent of their health that they lose.
const WOUND: u32 = 2;
/// A foe within this range adds a percent in each second, up to a limit.
const NEAR: Len = Len::metres(5);
const MAX_NEAR: usize = 5;
/// The percent that it loses in each second with no foe near.
const RELIEF: u32 = 10;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Pace {
    /// Each player's health when it was last measured, and the pressure on them.
    pub players: BTreeMap<PlayerId, (u8, u32)>,
    /// During a rest, the last tick at which the party was not yet calm.
    pub pressed: Option<Tick>,
    /// When the next of the director's own spawns may come, and how many have.
    pub due: Tick,
    pub sent: u32,
}

impl Pace {
    pub fn is_resting(&self) -> bool {
        self.pressed.is_some()
    }
}

impl Director {
    pub fn is_resting(&self) -> bool {
        self.attempt.pace.is_resting()
    }

    /// Begins or ends a rest, and between rests sends the director's own spawns.
    pub fn pace(&mut self, timelines: &Timelines, cx: &mut Context) {
        let (stage, now) = (cx.stage.clone(), cx.now);
        let Some(pacing) = &stage.encounter().pacing else { return };
        if self.progress() != Progress::Fighting || !now.0.is_multiple_of(TICKS_PER_SECOND / RATE) {
            return;
        }
        let pressure = self.measure_pressure(timelines);
        let pace = &mut self.attempt.pace;
        let was_resting = pace.is_resting();
        pace.pressed = match pace.pressed {
            None => (pressure >= pacing.peak).then_some(now),
            Some(_) if pressure > pacing.calm => Some(now),
            pressed => pressed.filter(|pressed| now.since(*pressed) < pacing.rest),
        };
        if pace.is_resting() != was_resting {
            cx.publish(Happening::Pace { resting: !was_resting, pressure });
        }
        let is_played = timelines.connections.seats().iter().any(|seat| seat.is_in_play());
        if pace.is_resting() {
            self.attempt.roster.hold_reinforcements();
        } else if is_played && !pacing.spawns.is_empty() && pace.due <= now {
            let turn = pace.sent as usize % pacing.spawns.len();
            self.attempt.roster.reinforce(turn, pacing.most, now);
            (pace.due, pace.sent) = (now + pacing.every, pace.sent.wrapping_add(1));
        }
    }

    /// The pressure on the player who is hardest pressed, in percent.
    fn measure_pressure(&mut self, timelines: &Timelines) -> u8 {
        let (roster, known) = (&self.attempt.roster, &self.attempt.pace.players);
        let idle: Vec<_> =
            timelines.leases.server_agents().iter().map(|(agent, _)| agent).collect();
        let places: Vec<_> = idle.iter().map(|it| Viewpoint::at(it.body.position())).collect();
        let mut grid = Grid::default();
        grid.fill(places.iter().copied());
        let measured = timelines.connections.seats().iter().map(|seat| {
            let (health, at) = (seat.player().body.health_percent(), seat.player().position());
            let (before, pressure) = known.get(&seat.id()).copied().unwrap_or((health, 0));
            let own = seat.agents().into_iter().flat_map(|it| it.iter()).map(|(agent, _)| agent);
            let others = grid.within(Viewpoint::at(at), surely_covering(NEAR)).map(|at| idle[at]);
            let near = own.chain(others).filter(|agent| {
                agent.body.position().within(at, NEAR)
                    && agent.body.is_alive()
                    && roster.is_foe(agent.id)
            });
            let near = if seat.is_in_play() { near.take(MAX_NEAR).count() as u32 } else { 0 };
            let pressure = match u32::from(before.saturating_sub(health)) {
                1.. if health == 0 => FULL,
                0 if near == 0 => pressure.saturating_sub(RELIEF),
                lost => (pressure + lost * WOUND * RATE + near).min(FULL),
            };
            (seat.id(), (health, pressure))
        });
        self.attempt.pace.players = measured.collect();
        let pressures = self.attempt.pace.players.values().map(|(_, pressure)| pressure / RATE);
        pressures.max().unwrap_or(0) as u8
    }
}
