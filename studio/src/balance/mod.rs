//! How hard a pack is: runs against bots, which are kept so that any two can be compared.

mod changes;
mod csv;
mod estimate;
mod fight;
mod goal;
mod run;
mod summary;

use std::sync::Arc;

use aggro_pack::Sources;
use aggro_sim::pack::Pack;
use serde::{Deserialize, Serialize};

use self::changes::Change;
pub use self::run::Trial;
use self::run::{Run, RunInfo};
use self::summary::Row;
use crate::error::{Answer, refuse};

const MAX_RUNS: usize = 50;

/// The runs that are kept, oldest first.
#[derive(Default)]
pub struct Runs {
    kept: Vec<Run>,
    started: u32,
}

/// The runs to show, by number. One that is not kept counts as not given.
#[derive(Deserialize)]
pub struct Choice {
    /// Without it, the newest.
    after: Option<u32>,
    /// Without it, the last earlier run of the same encounter that played a fight.
    before: Option<u32>,
    /// Whether to compare with no run at all.
    #[serde(default)]
    alone: bool,
}

#[derive(Serialize)]
pub struct Results {
    /// Every run that is kept, newest first.
    runs: Vec<RunInfo>,
    after: RunInfo,
    before: Option<RunInfo>,
    /// Whether the pack has been edited since `after` began.
    outdated: bool,
    changes: Vec<Change>,
    rows: Vec<Row>,
}

impl Runs {
    pub fn start(&mut self, trial: Trial, pack: &Arc<Pack>, files: Sources) -> Answer<()> {
        if let Some(run) = self.kept.last().map(Run::info).filter(|run| run.running) {
            return refuse(format!("run {} is still going; wait for it, or stop it", run.number));
        }
        if self.kept.len() == MAX_RUNS {
            return refuse(format!(
                "{MAX_RUNS} runs are kept, which is the most; remove one first"
            ));
        }
        self.kept.push(Run::start(self.started + 1, trial, pack, files)?);
        self.started += 1;
        Ok(())
    }

    pub fn stop(&self) {
        self.kept.iter().for_each(Run::stop);
    }

    pub fn remove(&mut self, number: u32) {
        self.kept.retain(|run| run.info().number != number);
    }

    /// The chosen runs side by side, or `None` if there is no run. `current` is the open pack.
    pub fn results(&self, choice: &Choice, current: Option<&Pack>) -> Option<Results> {
        let runs: Vec<_> = self.kept.iter().map(Run::info).collect();
        let numbered = |number| runs.iter().position(|run| Some(run.number) == number);
        let after = numbered(choice.after).or(runs.len().checked_sub(1))?;
        let has_played = |it: &summary::Summary| it.wins + it.losses + it.out_of_time > 0;
        let earlier = runs[..after].iter().rposition(|run| {
            run.trial.encounter == runs[after].trial.encounter
                && run.difficulties.iter().any(has_played)
        });
        let before =
            numbered(choice.before).filter(|at| *at != after).or(earlier).filter(|_| !choice.alone);
        let changes =
            before.map(|at| changes::between(&self.kept[at].files, &self.kept[after].files));
        let (before, after) = (before.map(|at| runs[at].clone()), runs[after].clone());
        Some(Results {
            outdated: current.is_none_or(|pack| pack.hash().to_string() != after.pack),
            changes: changes.unwrap_or_default(),
            rows: summary::compare(
                before.as_ref().map_or(&[], |it| &it.difficulties),
                &after.difficulties,
            ),
            runs: runs.into_iter().rev().collect(),
            before,
            after,
        })
    }
}

impl Results {
    pub fn to_csv(&self) -> String {
        csv::write(self)
    }
}
