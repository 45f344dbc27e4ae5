//! What the fights at one difficulty add up to, and how two runs compare.

use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::tick::TICKS_PER_SECOND;
use serde::Serialize;

use super::estimate::Estimate;
use super::fight::{Counts, Ending, FightResult};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    WinRate,
    TimeToWin,
    TimeToKill,
    /// An outcome's share of the attacks on the bots.
    Attacks,
    /// An action's share of those that one kind began.
    Actions,
}

/// What a figure measures. `kind` and `item` are empty where the measure has none.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Subject {
    pub measure: Measure,
    pub kind: String,
    /// An action, or the outcome of an attack.
    pub item: String,
}

#[derive(Clone, Default, Serialize)]
pub struct Summary {
    pub difficulty: String,
    pub wins: usize,
    pub losses: usize,
    pub out_of_time: usize,
    /// A share with no `item` stands for each item that never happened.
    #[serde(skip)]
    figures: BTreeMap<Subject, Estimate>,
}

/// One figure at one difficulty. An estimate is `None` where a run had nothing to measure.
#[derive(Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub subject: Subject,
    pub difficulty: String,
    pub before: Option<Estimate>,
    pub after: Option<Estimate>,
    pub difference: Option<Estimate>,
}

impl Measure {
    fn is_share(self) -> bool {
        matches!(self, Measure::Attacks | Measure::Actions)
    }

    fn of(self, kind: &str, item: &str) -> Subject {
        Subject { measure: self, kind: kind.to_owned(), item: item.to_owned() }
    }
}

fn seconds(ticks: &[u32]) -> Vec<f64> {
    ticks.iter().map(|ticks| f64::from(*ticks) / f64::from(TICKS_PER_SECOND)).collect()
}

/// The share of each item in these fights, and that of the empty name, which never happens.
fn shares(measure: Measure, kind: &str, fights: &[&Counts]) -> Vec<(Subject, Option<Estimate>)> {
    let items = fights.iter().flat_map(|counts| counts.keys().map(String::as_str));
    let share = |item: &str| {
        let parts = fights.iter().map(|it| (it.get(item).copied().unwrap_or(0), it.values().sum()));
        (measure.of(kind, item), Estimate::share(parts))
    };
    items.chain([""]).collect::<BTreeSet<_>>().into_iter().map(share).collect()
}

impl Summary {
    pub fn of(difficulty: &str, fights: &[FightResult]) -> Summary {
        let ended = |ending| fights.iter().filter(move |fight| fight.ending == ending);
        let wins = ended(Ending::Won).count();
        let times = ended(Ending::Won).map(|fight| seconds(&[fight.ticks]));
        let mut figures = vec![
            (Measure::WinRate.of("", ""), Estimate::rate(wins, fights.len())),
            (Measure::TimeToWin.of("", ""), Estimate::median(times)),
        ];
        let attacks: Vec<_> = fights.iter().map(|fight| &fight.attacks).collect();
        figures.extend(shares(Measure::Attacks, "", &attacks));
        let kinds = fights.iter().flat_map(|fight| fight.kills.keys().chain(fight.actions.keys()));
        for kind in kinds.collect::<BTreeSet<_>>() {
            let times = fights.iter().filter_map(|fight| Some(seconds(fight.kills.get(kind)?)));
            figures.push((Measure::TimeToKill.of(kind, ""), Estimate::median(times)));
            let actions: Vec<_> = fights.iter().filter_map(|it| it.actions.get(kind)).collect();
            figures.extend(shares(Measure::Actions, kind, &actions));
        }
        Summary {
            difficulty: difficulty.to_owned(),
            wins,
            losses: ended(Ending::Lost).count(),
            out_of_time: ended(Ending::OutOfTime).count(),
            figures: figures.into_iter().filter_map(|(subject, it)| Some((subject, it?))).collect(),
        }
    }

    fn get(&self, subject: &Subject) -> Option<Estimate> {
        let unused = || self.figures.get(&subject.measure.of(&subject.kind, ""));
        self.figures.get(subject).or_else(unused).copied()
    }
}

/// Every figure of either run, at every difficulty of either. `before` may be empty.
pub fn compare(before: &[Summary], after: &[Summary]) -> Vec<Row> {
    let is_new = |it: &&Summary| after.iter().all(|own| own.difficulty != it.difficulty);
    let difficulties: Vec<_> = after.iter().chain(before.iter().filter(is_new)).collect();
    let always = [Measure::WinRate, Measure::TimeToWin].map(|measure| measure.of("", ""));
    let subjects = before.iter().chain(after).flat_map(|it| it.figures.keys()).chain(&always);
    let subjects: BTreeSet<_> =
        subjects.filter(|it| !(it.measure.is_share() && it.item.is_empty())).collect();
    let row = |subject: &Subject, difficulty: &str| {
        let [before, after] = [before, after]
            .map(|run| run.iter().find(|it| it.difficulty == difficulty)?.get(subject));
        let difference = after.zip(before).map(|(after, before)| after.minus(before));
        Row {
            subject: subject.clone(),
            difficulty: difficulty.to_owned(),
            before,
            after,
            difference,
        }
    };
    let pairs = subjects.into_iter().flat_map(|it| difficulties.iter().map(move |at| (it, at)));
    pairs.map(|(subject, at)| row(subject, &at.difficulty)).collect()
}
