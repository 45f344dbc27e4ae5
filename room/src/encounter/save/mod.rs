//! What a solo save keeps of the encounter's progress.

mod roster;
mod world;

use aggro_sim::agent::Agent;
use aggro_sim::content::{Beat, Encounter};
use aggro_sim::pack::Stage;
use aggro_sim::save::{Impossible, Loader, PLAYER, require};
use aggro_sim::tick::Tick;
use aggro_sim::world::World;
use serde::{Deserialize, Serialize};

use self::roster::SavedRoster;
use self::world::SavedWorld;
use super::pacing::{FULL, Pace};
use super::{Attempt, Countdown, Director, Progress};

/// The greatest id that a save may go on from, which leaves as many again.
const MAX_ID: u32 = 1 << 31;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedEncounter {
    /// The beats that have happened: the start, and then the waves.
    beats: u16,
    next: SavedCountdown,
    win: SavedCountdown,
    ending: Option<Ending>,
    reset_at: Option<Tick>,
    /// Whether the player has damaged a foe.
    hurt: bool,
    dead_since: Option<Tick>,
    respawn_at: Option<Tick>,
    next_enemy: u32,
    pace: SavedPace,
    roster: SavedRoster,
    world: SavedWorld,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Ending {
    Won,
    Wiped,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedCountdown {
    since: Tick,
    due: Option<Tick>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedPace {
    /// The player's health in percent, and the pressure on them in quarters of a percent.
    measured: Option<(u8, u32)>,
    pressed: Option<Tick>,
    due: Tick,
    sent: u32,
}

/// The beats that an attempt has played, in their order.
fn played<'e>(
    encounter: &'e Encounter,
    attempt: &Attempt,
) -> impl Iterator<Item = &'e Beat> + use<'e> {
    let beats = std::iter::once(&encounter.start).chain(&encounter.waves);
    let win = encounter.win.as_ref().filter(|_| attempt.ending == Some(Progress::Won));
    beats.take(attempt.beats.into()).chain(win.map(|win| &win.beat))
}

impl Director {
    pub fn save(&self, world: &World, stage: &Stage) -> SavedEncounter {
        let attempt = &self.attempt;
        let countdown = |it: Countdown| SavedCountdown { since: it.waiting_since, due: it.due };
        let Pace { pressed, due, sent, .. } = attempt.pace;
        let measured = attempt.pace.players.get(&PLAYER).copied();
        SavedEncounter {
            beats: attempt.beats,
            next: countdown(attempt.next),
            win: countdown(attempt.win),
            ending: (attempt.ending)
                .map(|it| if it == Progress::Won { Ending::Won } else { Ending::Wiped }),
            reset_at: attempt.reset_at,
            hurt: attempt.hurt,
            dead_since: attempt.lost_since,
            respawn_at: attempt.respawns.get(&PLAYER).copied(),
            next_enemy: self.next_enemy,
            pace: SavedPace { measured, pressed, due, sent },
            roster: SavedRoster::of(attempt, stage),
            world: SavedWorld::of(world, &attempt.items, stage),
        }
    }

    /// The director, and the world's gates, variables and items. `agents` are the enemies that were
    /// loaded.
    pub fn load(
        saved: &SavedEncounter,
        agents: &[Agent],
        loader: &mut Loader,
    ) -> Result<(Director, World), Impossible> {
        let (encounter, next_enemy) = (loader.stage.encounter(), saved.next_enemy);
        let SavedPace { measured, pressed, due, sent } = saved.pace;
        let are_older = agents.iter().all(|agent| agent.id.0 < next_enemy);
        require(are_older && next_enemy <= MAX_ID, "an enemy's id")?;
        require(measured.is_none_or(|(_, pressure)| pressure <= FULL), "the pressure")?;
        let beats = saved.beats.min(encounter.waves.len() as u16 + 1);
        if beats < saved.beats {
            let (wave, last) = (saved.beats - 1, beats - 1);
            loader
                .note(format!("the encounter no longer has wave {wave}, so it is at wave {last}"));
        }
        let countdown = |it: SavedCountdown| Countdown { waiting_since: it.since, due: it.due };
        let players = measured.map(|measured| (PLAYER, measured)).into_iter().collect();
        let mut attempt = Attempt {
            beats,
            next: countdown(saved.next),
            win: countdown(saved.win),
            ending: (saved.ending)
                .map(|it| if it == Ending::Won { Progress::Won } else { Progress::Wiped }),
            reset_at: saved.reset_at,
            hurt: saved.hurt,
            lost_since: saved.dead_since,
            respawns: saved.respawn_at.map(|at| (PLAYER, at)).into_iter().collect(),
            pace: Pace { players, pressed, due, sent },
            postings: agents.iter().map(|agent| (agent.id, agent.duty.posting)).collect(),
            ..Attempt::default()
        };
        // A rest ends only by the director, so without one it would hold the waves back for ever.
        attempt.pace.pressed.take_if(|_| encounter.pacing.is_none());
        let moved =
            played(encounter, &attempt).map(|beat| &beat.entrances).filter(|it| !it.is_empty());
        attempt.entrances = moved.last().unwrap_or(&encounter.entrances).clone();
        attempt.roster = saved.roster.load(&attempt, agents, loader)?;
        let (world, items) = saved.world.load(played(encounter, &attempt), agents, loader)?;
        attempt.items = items;
        Ok((Director { attempt, next_enemy }, world))
    }
}
