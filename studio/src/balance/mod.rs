//! Plays many seeds against bots at every difficulty, on a thread, and sums them up as it goes.

mod fight;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use aggro_sim::pack::{Pack, Stage};
use aggro_sim::tick::TICKS_PER_SECOND;
use serde::{Deserialize, Serialize};

use self::fight::{Ending, FightResult};
use crate::error::{Answer, because, refuse};
use crate::lock;

const MAX_SEEDS: u64 = 1000;
const MAX_BOTS: usize = 8;
const MAX_SECONDS: u32 = 600;
/// Times to kill that are kept for each kind and difficulty.
const MAX_KILLS: usize = 100_000;

#[derive(Clone, Deserialize, Serialize)]
pub struct BalanceRequest {
    encounter: String,
    bots: usize,
    seeds: u64,
    /// The longest that one fight lasts.
    seconds: u32,
}

/// A trial that is running or has ended. Its thread stops when it is dropped.
pub struct Run {
    trial: BalanceRequest,
    pack: Arc<Pack>,
    tallies: Arc<Mutex<Tallies>>,
}

#[derive(Default)]
struct Tallies {
    by_difficulty: Vec<Tally>,
    is_over: bool,
    failure: Option<String>,
}

#[derive(Default)]
struct Tally {
    /// The ticks that each win took.
    wins: Vec<u32>,
    losses: u32,
    out_of_time: u32,
    kills: BTreeMap<String, Vec<u32>>,
    uses: BTreeMap<String, BTreeMap<String, u32>>,
}

#[derive(Serialize)]
pub struct Results {
    trial: BalanceRequest,
    running: bool,
    /// Whether the pack has been edited since the run began.
    outdated: bool,
    failure: Option<String>,
    difficulties: Vec<Summary>,
}

#[derive(Serialize)]
struct Summary {
    name: String,
    wins: usize,
    losses: u32,
    out_of_time: u32,
    /// Where the true win rate lies, at 95%.
    interval: (f64, f64),
    time_to_win: Option<Spread>,
    time_to_kill: BTreeMap<String, Spread>,
    uses: BTreeMap<String, BTreeMap<String, u32>>,
}

/// How a set of times is spread, in seconds.
#[derive(Serialize)]
struct Spread {
    count: usize,
    /// The lower quartile. `high` is the upper.
    low: f64,
    median: f64,
    high: f64,
}

fn spread(ticks: &[u32]) -> Option<Spread> {
    let mut sorted = ticks.to_vec();
    sorted.sort_unstable();
    let last = sorted.len().checked_sub(1)?;
    let at = |quarters: usize| {
        let (below, above) = (sorted[last * quarters / 4], sorted[(last * quarters).div_ceil(4)]);
        let share = (last * quarters % 4) as f64 / 4.0;
        (f64::from(below) + f64::from(above - below) * share) / f64::from(TICKS_PER_SECOND)
    };
    Some(Spread { count: sorted.len(), low: at(1), median: at(2), high: at(3) })
}

/// Wilson's score interval, which holds for few fights and for rates of 0 and 1.
fn interval(wins: f64, fights: f64) -> (f64, f64) {
    const Z: f64 = 1.96;
    let reach = Z * (wins * (fights - wins) / fights.max(1.0) + Z * Z / 4.0).sqrt();
    let bound = |sign: f64| (wins + Z * Z / 2.0 + sign * reach) / (fights + Z * Z);
    (bound(-1.0).max(0.0), bound(1.0).min(1.0))
}

impl Tally {
    fn add(&mut self, ending: Ending, fight: FightResult) {
        match ending {
            Ending::Won => self.wins.push(fight.ticks),
            Ending::Lost => self.losses += 1,
            Ending::OutOfTime => self.out_of_time += 1,
        }
        for (kind, ticks) in fight.kills {
            let times = self.kills.entry(kind).or_default();
            times.extend((times.len() < MAX_KILLS).then_some(ticks));
        }
        for ((kind, action), count) in fight.uses {
            *self.uses.entry(kind).or_default().entry(action).or_default() += count;
        }
    }

    fn summary(&self, name: &str) -> Summary {
        let wins = self.wins.len();
        let kills = self.kills.iter().filter_map(|(kind, it)| Some((kind.clone(), spread(it)?)));
        Summary {
            name: name.to_owned(),
            wins,
            losses: self.losses,
            out_of_time: self.out_of_time,
            interval: interval(
                wins as f64,
                wins as f64 + f64::from(self.losses + self.out_of_time),
            ),
            time_to_win: spread(&self.wins),
            time_to_kill: kills.collect(),
            uses: self.uses.clone(),
        }
    }
}

impl Run {
    pub fn start(trial: BalanceRequest, pack: Arc<Pack>) -> Answer<Run> {
        let BalanceRequest { bots, seeds, seconds, .. } = trial;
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
        let by_difficulty = stages.iter().map(|_| Tally::default()).collect();
        let tallies = Arc::new(Mutex::new(Tallies { by_difficulty, ..Tallies::default() }));
        let shared = tallies.clone();
        let work = move || {
            // The fights are played seed by seed, so that the difficulties can be compared at any
            // moment.
            let fights_to_play =
                (1..=seeds).flat_map(|seed| stages.iter().enumerate().map(move |it| (seed, it)));
            for (seed, (index, stage)) in fights_to_play {
                let limits = (bots, seed, seconds * TICKS_PER_SECOND);
                match FightResult::play(stage, limits, || !lock(&shared).is_over) {
                    Ok(Some((ending, fight))) => {
                        lock(&shared).by_difficulty[index].add(ending, fight)
                    }
                    other => {
                        lock(&shared).failure = other.err().map(|error| error.to_string());
                        break;
                    }
                }
            }
            lock(&shared).is_over = true;
        };
        std::thread::Builder::new().name("balance".to_owned()).spawn(work).map_err(because)?;
        Ok(Run { trial, pack, tallies })
    }

    pub fn stop(&self) {
        lock(&self.tallies).is_over = true;
    }

    pub fn results(&self, current: Option<&Pack>) -> Results {
        let tallies = lock(&self.tallies);
        let named = tallies.by_difficulty.iter().zip(self.pack.data().difficulties.names());
        Results {
            trial: self.trial.clone(),
            running: !tallies.is_over,
            outdated: current.is_none_or(|pack| pack.hash() != self.pack.hash()),
            failure: tallies.failure.clone(),
            difficulties: named.map(|(tally, name)| tally.summary(name)).collect(),
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.stop();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        let rounded = |(low, high): (f64, f64)| ((low * 1000.0).round(), (high * 1000.0).round());
        assert_eq!(rounded(interval(5.0, 10.0)), (237.0, 763.0));
        assert_eq!(rounded(interval(0.0, 10.0)), (0.0, 278.0));
        assert_eq!(rounded(interval(0.0, 0.0)), (0.0, 1000.0));
    }

    #[test]
    fn quartiles_lie_between_their_neighbours() {
        let found = spread(&[240, 60, 180, 120]).unwrap();
        assert_eq!((found.low, found.median, found.high), (1.75, 2.5, 3.25));
        assert!(spread(&[]).is_none());
    }
}
