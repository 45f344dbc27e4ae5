//! Scores the options of a `utility`, and chooses the best that can start.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::watch::Instead;
use super::{
    Actor, Candidate, Consideration, Curve, Ending, Factor, MAX_ROWS, NodeId, NodeKind, Number,
    Reason, Score, Utility,
};
use crate::budget;
use crate::math::narrow;
use crate::tick::{TICKS_PER_SECOND, Tick};

/// 100%, in a [`Number`]'s thousandths.
const WHOLE: i64 = 100_000;
/// How long after an option has ended it still has the inertia.
const AFTERGLOW: u32 = TICKS_PER_SECOND;

impl Consideration {
    /// The percentage of its score that an option keeps at this input.
    fn share(&self, input: Number) -> Number {
        let [input, from, to, least] =
            [input, self.from, self.to, self.least].map(|it| i64::from(it.0));
        let (gone, span) = (input - from, to - from);
        let x = (gone * WHOLE).checked_div(span).unwrap_or(0).clamp(0, WHOLE);
        let y = match self.curve {
            Curve::Flag | Curve::Linear => x,
            Curve::EaseIn => x * x / WHOLE,
            Curve::EaseOut => x * (2 * WHOLE - x) / WHOLE,
            Curve::Smooth => x * x * (3 * WHOLE - 2 * x) / (WHOLE * WHOLE),
            Curve::Peak => 4 * x * (WHOLE - x) / WHOLE,
        };
        Number(narrow(least + (WHOLE - least) * y / WHOLE))
    }
}

/// `percent` of a score. It rounds up, so that only a zero rules an option out.
fn part_of(score: u64, percent: i64) -> u64 {
    (score * percent.max(0) as u64).div_ceil(WHOLE as u64)
}

impl Actor<'_> {
    fn score(&mut self, node: NodeId, option: &Candidate, inertia: Number) -> u64 {
        let (view, is_traced) = (self.view(), self.agent.tracer.0.is_some());
        let weight = view.weight(option.weight);
        let (mut total, mut factors) = (weight, Vec::new());
        for consideration in &option.considerations {
            budget::spend(2);
            let input = match consideration.curve {
                Curve::Flag => Some(view.holds(consideration.input).into()),
                _ => view.value(consideration.input),
            };
            let share = input.map_or(Number::ZERO, |input| consideration.share(input));
            total = part_of(total, share.0.into());
            factors.extend(is_traced.then_some(Factor { input, share }));
        }
        total = part_of(total, WHOLE + i64::from(inertia.0));
        if let Some(trace) = &mut self.agent.tracer.0 {
            let [weight, total] = [weight, total].map(|it| Number(narrow(it as i64)));
            let score = Score { node, tick: self.scene.now, total, weight, factors, inertia };
            trace.scores.insert(node, score);
        }
        total
    }

    /// What to run in place of the option that is `running`, or to begin with if none is.
    pub(super) fn weigh(
        &mut self,
        id: NodeId,
        utility: Utility,
        running: Option<NodeId>,
    ) -> Option<Instead> {
        let (brain, now) = (self.mind.brain, self.now());
        let (latest, ended): (u32, Tick) = self.agent.brain.get(utility.latest);
        let favoured = running.or((now.since(ended) <= AFTERGLOW).then_some(NodeId(latest as u16)));
        let mut ranked = ArrayVec::<(Reverse<u64>, bool, NodeId), MAX_ROWS>::new();
        for child in brain.children(id) {
            let NodeKind::Candidate(option) = &brain.nodes[child].kind else { continue };
            if budget::is_spent() {
                return None;
            }
            let is_favoured = favoured == Some(child);
            let inertia = if is_favoured { utility.inertia } else { Number::ZERO };
            let score = self.score(child, option, inertia);
            let until = option.retry.map_or(Tick(0), |(_, slot)| self.agent.brain.get(slot));
            if budget::is_spent() {
                return None;
            } else if score == 0 {
                self.refuse(child, Reason::ZeroScore);
            } else if now < until {
                self.reject(child, Reason::Failed { until });
            } else {
                budget::spend(8);
                ranked.push((Reverse(score), !is_favoured, child));
            }
        }
        ranked.sort_unstable();
        let mut rest = ranked.into_iter().map(|(.., option)| option);
        while let Some(by) = rest.next() {
            let found = if running == Some(by) { None } else { self.select(by) };
            if found.is_some() || running == Some(by) {
                rest.for_each(|lower| _ = self.reject(lower, Reason::Outscored { by }));
                return found.map(Instead::Enter);
            }
            self.reject_parent(by);
        }
        (!budget::is_spent()).then_some(Instead::Nothing)
    }

    /// Remembers an option that is being left, for its inertia and in case it has failed.
    pub(super) fn leave_option(&mut self, id: NodeId, option: &Candidate, ending: Ending) {
        let now = self.now();
        if let NodeKind::Utility(utility) = self.mind.brain.nodes[self.parent(id)].kind {
            self.agent.brain.set(utility.latest, (u32::from(id.0), now));
        }
        if let Some((ticks, until)) = option.retry.filter(|_| ending == Ending::Failed) {
            self.agent.brain.set(until, now + ticks.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::brain::ExprId;

    fn shares(curve: Curve, from: i32, to: i32, least: i32) -> [String; 6] {
        let [from, to, least] = [from, to, least].map(Number::whole);
        let it = Consideration { input: ExprId(0), from, to, curve, least };
        [-9, 0, 2, 4, 8, 99].map(|input| it.share(Number::whole(input)).to_string())
    }

    #[test]
    fn each_curve_has_its_shape_and_is_level_beyond_its_ends() {
        assert_eq!(shares(Curve::Linear, 0, 8, 0), ["0", "0", "25", "50", "100", "100"]);
        assert_eq!(shares(Curve::Linear, 8, 0, 20), ["100", "100", "80", "60", "20", "20"]);
        assert_eq!(shares(Curve::EaseIn, 0, 8, 0), ["0", "0", "6.25", "25", "100", "100"]);
        assert_eq!(shares(Curve::EaseOut, 0, 8, 0), ["0", "0", "43.75", "75", "100", "100"]);
        assert_eq!(shares(Curve::Smooth, 0, 8, 0), ["0", "0", "15.625", "50", "100", "100"]);
        assert_eq!(shares(Curve::Peak, 0, 8, 0), ["0", "0", "75", "100", "0", "0"]);
    }

    #[test]
    fn the_widest_range_does_not_overflow_and_a_small_score_is_not_rounded_away() {
        let (from, to, least) = (Number(i32::MIN), Number::MAX, Number::ZERO);
        let it = Consideration { input: ExprId(0), from, to, curve: Curve::Smooth, least };
        assert_eq!(it.share(Number::MAX), Number::whole(100));
        assert_eq!([part_of(1, 1), part_of(1, 0)], [1, 0]);
    }
}
