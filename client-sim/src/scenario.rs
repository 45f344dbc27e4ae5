//! A whole simulated run of bots, with planned dropouts.

use std::time::Duration;

use aggro_room::{Breach, Entry, JoinError, Settings};
use aggro_sim::dice::Dice;
use aggro_sim::pack::Stage;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};

use crate::cheat::Cheat;
use crate::fight::Fight;
use crate::network::Conditions;
use crate::participant::Pilot;
use crate::report::Report;

/// The shortest and longest dropout, in ticks.
const DROPOUT_TICKS: (u32, u32) = (60, 240);
/// Ticks after a dropout in which its own client's freezes are still its own doing.
const RECOVERY_TICKS: u32 = 90;
/// The most that a player's clock runs fast or slow.
const DRIFT: f64 = 0.02;
/// The frame rates that the players draw at, in turn.
const FRAME_RATES: [u32; 4] = [144, 30, 60, 45];

#[derive(Clone, Debug)]
pub struct Scenario {
    pub players: usize,
    pub seconds: u32,
    /// The room's settings, whose seed decides the whole run.
    pub settings: Settings,
    /// The conditions on each direction of each link.
    pub conditions: Conditions,
    /// Times that a master vanishes for one to four seconds. Every other one comes back on a new
    /// connection.
    pub dropouts: u32,
    /// How the first player cheats, if they do.
    pub cheat: Option<Cheat>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScenarioError {
    #[error(transparent)]
    Join(#[from] JoinError),
    #[error("at tick {0}, {1}")]
    Breach(Tick, Breach),
}

struct Dropout {
    client: usize,
    back: u32,
    reconnects: bool,
}

/// Plays `scenario` to its end. `each_tick` sees the fight after every step.
pub fn simulate(
    stage: Stage,
    scenario: &Scenario,
    each_tick: impl FnMut(&mut Fight),
) -> Result<Report, ScenarioError> {
    simulate_party(stage, scenario, &[], each_tick)
}

/// Plays `scenario` with bots who take these `classes` in turn, or with none the pack's own.
pub fn simulate_party(
    stage: Stage,
    scenario: &Scenario,
    classes: &[String],
    mut each_tick: impl FnMut(&mut Fight),
) -> Result<Report, ScenarioError> {
    let mut dice = Dice::new(scenario.settings.seed.rotate_left(32) ^ 0xb07);
    let mut fight = Fight::new(stage, scenario.settings.clone());
    for index in 0..scenario.players {
        let class = classes.iter().cycle().nth(index).cloned();
        let entry = Entry { name: format!("bot-{index}"), class, ..Entry::default() };
        let client = fight.join_as(entry, scenario.conditions, Pilot::bot(dice.key()))?;
        fight.clients[client].clock_rate += DRIFT * (f64::from(dice.below(201)) / 100.0 - 1.0);
        fight.clients[client].frame_time =
            Duration::from_secs(1) / FRAME_RATES[index % FRAME_RATES.len()];
    }

    if let Some((cheat, client)) = scenario.cheat.zip(fight.clients.first_mut()) {
        cheat.install(client);
    }

    let ticks = scenario.seconds.saturating_mul(TICKS_PER_SECOND);
    let (mut begun, mut under_way) = (0, Vec::<Dropout>::new());
    for tick in 0..ticks {
        let due = u64::from(tick) * (u64::from(scenario.dropouts) + 1) / u64::from(ticks);
        if begun < due {
            let free = |client: &usize| under_way.iter().all(|dropout| dropout.client != *client);
            let turn = (0..scenario.players).map(|at| (at + begun as usize) % scenario.players);
            if let Some(client) = turn.filter(free).min_by_key(|client| !is_master(&fight, *client))
            {
                fight.clients[client].cut(true);
                fight.clients[client].participant.observer.excused = true;
                let back = tick + DROPOUT_TICKS.0 + dice.below(DROPOUT_TICKS.1 - DROPOUT_TICKS.0);
                under_way.push(Dropout { client, back, reconnects: begun % 2 == 1 });
                begun += 1;
            }
        }
        for dropout in under_way.iter().filter(|dropout| dropout.back == tick) {
            fight.clients[dropout.client].cut(false);
            if dropout.reconnects {
                fight.reconnect(dropout.client)?;
            }
        }
        for dropout in under_way.extract_if(.., |dropout| tick >= dropout.back + RECOVERY_TICKS) {
            fight.clients[dropout.client].participant.observer.excused = false;
        }
        fight.step();
        fight.room.audit().map_err(|breach| ScenarioError::Breach(fight.room.now(), breach))?;
        each_tick(&mut fight);
    }
    Ok(fight.report())
}

fn is_master(fight: &Fight, client: usize) -> bool {
    let mirror = fight.room.mirror(fight.clients[client].session.player());
    mirror.is_some_and(|mirror| !mirror.agents().is_empty())
}
