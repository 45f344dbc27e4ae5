//! Cuts a long story down to the lines that can explain it.
//!
//! What goes wrong happens once or twice, and what follows repeats. So a digest keeps the first and
//! the last time that each thing happened, and drops the repeats between.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use aggro_sim::tick::Tick;

/// A story of this many lines is told whole.
const SHORT: usize = 30;
/// The last lines of a longer one, which are always told.
const ENDING: usize = 4;
/// The most different things that are told of it.
const TOLD: usize = 32;
/// The most different things that are kept in mind. At this many, the less telling half is dropped.
const KEPT: usize = 4096;

#[derive(Clone)]
pub struct Line {
    pub tick: Tick,
    /// Who did what. Lines with the same gist are repeats.
    pub gist: String,
    pub detail: String,
    /// Whether the expectation's window is open. A repeat within it is news.
    pub is_in_window: bool,
    /// Whether it only says that something began or ended well.
    pub is_routine: bool,
}

/// A line, with its place in the whole story.
type Numbered = (usize, Line);

struct Repeats {
    first: Numbered,
    last: Numbered,
    count: usize,
}

impl Repeats {
    /// Orders the most telling first: trouble, then what is rare, then what is recent.
    fn rank(&self) -> impl Ord + use<> {
        (self.first.1.is_routine, self.count, Reverse(self.last.0))
    }
}

#[derive(Default)]
pub struct Digest {
    total: usize,
    latest: VecDeque<Numbered>,
    things: BTreeMap<(String, bool), Repeats>,
}

impl Digest {
    pub fn add(&mut self, line: Line) {
        if self.things.len() == KEPT {
            let mut all: Vec<_> = std::mem::take(&mut self.things).into_iter().collect();
            all.sort_by_key(|(_, it)| it.rank());
            self.things.extend(all.into_iter().take(KEPT / 2));
        }
        let (key, line) = ((line.gist.clone(), line.is_in_window), (self.total, line));
        let new = || Repeats { first: line.clone(), last: line.clone(), count: 0 };
        let repeats = self.things.entry(key).or_insert_with(new);
        (repeats.last, repeats.count) = (line.clone(), repeats.count + 1);
        self.total += 1;
        self.latest.push_back(line);
        if self.latest.len() > SHORT {
            self.latest.pop_front();
        }
    }

    /// The lines to tell, in order, with a mark wherever some are left out.
    pub fn tell(&self) -> Vec<String> {
        let mut things: Vec<_> = self.things.values().collect();
        things.sort_by_key(|it| it.rank());
        let landmarks = things.into_iter().take(TOLD).flat_map(|it| [&it.first, &it.last]);
        let ending = self.latest.iter().rev().take(if self.total > SHORT { ENDING } else { SHORT });
        let chosen: BTreeMap<_, _> =
            landmarks.chain(ending).map(|(at, line)| (*at, line)).collect();
        let (mut told, mut next) = (Vec::new(), 0);
        for (at, Line { tick, gist, detail, .. }) in chosen {
            match at - next {
                0 => {}
                1 => told.push("     …  1 line left out".to_owned()),
                count => told.push(format!("     …  {count} lines left out")),
            }
            told.push(format!("{:>6}  {gist}{detail}", tick.0));
            next = at + 1;
        }
        told
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(lines: impl Iterator<Item = (String, bool)>) -> Vec<String> {
        let mut digest = Digest::default();
        for (tick, (gist, is_routine)) in (0..).map(Tick).zip(lines) {
            digest.add(Line { tick, gist, detail: String::new(), is_in_window: true, is_routine });
        }
        assert!(digest.things.len() <= KEPT);
        digest.tell().iter().map(|line| line.trim().to_owned()).collect()
    }

    #[test]
    fn a_short_story_is_told_whole_and_a_long_one_without_its_repeats() {
        let story = |length| {
            told((0..length).map(|at| (if at == 9 { "fell" } else { "idled" }.to_owned(), true)))
        };
        assert_eq!(story(SHORT).len(), SHORT);
        let start =
            ["0  idled", "…  8 lines left out", "9  fell", "…  286 lines left out", "296  idled"];
        assert_eq!(story(300)[..5], start);
    }

    #[test]
    fn trouble_is_kept_among_any_number_of_things_that_went_well() {
        let story = told((0..3 * KEPT).map(|at| (format!("thing {at}"), at != 7)));
        assert!(story.contains(&"7  thing 7".to_owned()) && story.len() < 2 * TOLD, "{story:?}");
    }
}
