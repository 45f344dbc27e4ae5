//! One run: many seeds against bots at every difficulty, played on a thread and summed up as it goes.

use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use aggro_pack::Sources;
use aggro_sim::pack::{Pack, Stage};
use aggro_sim::tick::TICKS_PER_SECOND;
use serde::{Deserialize, Serialize};

use super::fight::{FightResult, ROUND_TRIP_MS};
use super::goal::Goal;
use super::summary::Summary;
use crate::error::{Answer, because, refuse};
use crate::lock;

const MAX_SEEDS: u64 = 1000;
const MAX_BOTS: usize = 8;
const MAX_SECONDS: u32 = 600;

#[derive(Clone, Deserialize, Serialize)]
pub struct Trial {
    pub encounter: String,
    pub bots: usize,
    pub seeds: u64,
    /// The longest that one fight lasts.
    pub seconds: u32,
}

/// What produced a run, and how far it has got.
#[derive(Clone, Serialize)]
pub struct RunInfo {
    /// Runs count from 1.
    pub number: u32,
    pub trial: Trial,
    /// The hash of the compiled pack.
    pub pack: String,
    /// Seconds since 1970.
    began: u64,
    round_trip_ms: u64,
    /// What wins a fight, at each difficulty.
    goals: Vec<Goal>,
    pub running: bool,
    failure: Option<String>,
    pub difficulties: Vec<Summary>,
}

/// A run that is under way or has ended. Its thread stops when it is dropped.
pub struct Run {
    pub files: Sources,
    info: Arc<Mutex<RunInfo>>,
}

impl Run {
    pub fn start(number: u32, trial: Trial, pack: &Arc<Pack>, files: Sources) -> Answer<Run> {
        let Trial { bots, seeds, seconds, .. } = trial;
        if !((1..=MAX_BOTS).contains(&bots)
            && (1..=MAX_SEEDS).contains(&seeds)
            && (1..=MAX_SECONDS).contains(&seconds))
        {
            return refuse(format!(
                "give 1 to {MAX_BOTS} bots, 1 to {MAX_SEEDS} seeds and 1 to {MAX_SECONDS} seconds"
            ));
        }
        let stage =
            |name| Stage::new(pack.clone(), Some(&trial.encounter), Some(name)).map_err(because);
        let stages = pack.data().difficulties.names().map(stage).collect::<Answer<Vec<_>>>()?;
        let info = Arc::new(Mutex::new(RunInfo {
            number,
            pack: pack.hash().to_string(),
            began: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            round_trip_ms: ROUND_TRIP_MS,
            goals: stages.iter().map(|stage| Goal::of(stage, bots)).collect(),
            running: true,
            failure: None,
            difficulties: stages.iter().map(|it| Summary::of(&it.content().name, &[])).collect(),
            trial,
        }));
        let shared = info.clone();
        let work = move || {
            // A game's own node may panic, and the run must not then seem to go on for ever.
            let play = std::panic::AssertUnwindSafe(|| play(&stages, &shared));
            let outcome =
                std::panic::catch_unwind(play).unwrap_or_else(|_| refuse("a fight crashed"));
            let mut info = lock(&shared);
            (info.running, info.failure) = (false, outcome.err().map(|why| why.to_string()));
        };
        std::thread::Builder::new().name("balance".to_owned()).spawn(work).map_err(because)?;
        Ok(Run { files, info })
    }

    pub fn stop(&self) {
        lock(&self.info).running = false;
    }

    pub fn info(&self) -> RunInfo {
        lock(&self.info).clone()
    }
}

/// Plays seed by seed, so that the difficulties can be compared at any moment.
fn play(stages: &[Stage], info: &Mutex<RunInfo>) -> Answer<()> {
    let Trial { bots, seeds, seconds, .. } = lock(info).trial.clone();
    let mut played: Vec<Vec<FightResult>> = stages.iter().map(|_| Vec::new()).collect();
    for seed in 1..=seeds {
        for (index, (stage, fights)) in stages.iter().zip(&mut played).enumerate() {
            let limits = (bots, seed, seconds * TICKS_PER_SECOND);
            let fight = FightResult::play(stage, limits, || lock(info).running).map_err(because)?;
            let Some(fight) = fight else { return Ok(()) };
            fights.push(fight);
            let summary = Summary::of(&stage.content().name, fights);
            lock(info).difficulties[index] = summary;
        }
    }
    Ok(())
}

impl Drop for Run {
    fn drop(&mut self) {
        self.stop();
    }
}
