//! A trace in words, for a failed test, `--explain` and the studio alike.

use super::{Brain, Cause, Curve, Decision, Factor, Happening, NodeId, NodeKind, Reason, Score};
use crate::content::Content;
use crate::tick::Tick;

impl Decision {
    /// What the decision's node did, to follow that node's name.
    pub fn describe(&self, brain: &Brain, content: &Content) -> String {
        match self.what {
            Happening::Entered => "began".to_owned(),
            Happening::Exited(ending) => format!("{ending:?}").to_lowercase(),
            Happening::Interrupted(cause) => {
                format!("cut in: {}", cause.describe(self.node, brain, content))
            }
            Happening::GaveUp { step, why } => {
                let is_while = matches!(brain.nodes[step].kind, NodeKind::If { holds: true, .. });
                let hint = match why {
                    Some(Reason::ConditionFalse) if is_while => "; to go on, give it `ends=done`",
                    _ => "",
                };
                let why = why.map_or("it failed".to_owned(), |why| why.describe(brain, content));
                format!("gave up at `{}`: {why}{hint}", brain.describe(step, content))
            }
        }
    }
}

impl Cause {
    fn describe(self, node: NodeId, brain: &Brain, content: &Content) -> String {
        let kind = &brain.nodes[node].kind;
        match self {
            Cause::ConditionFalse => "its condition no longer held".into(),
            Cause::NoSubject => "what it was passed had gone".into(),
            Cause::Branch(to) => {
                let why = match kind {
                    NodeKind::Trigger { .. } => return "it fired".into(),
                    NodeKind::Utility(_) => "scored more",
                    NodeKind::Phases => "was due",
                    NodeKind::Switch => "was now the first case to hold",
                    _ => "has a higher priority",
                };
                let name = brain.name_of(to).map(str::to_owned);
                format!("`{}` {why}", name.unwrap_or_else(|| brain.describe(to, content)))
            }
            Cause::Transition { to, when } => {
                format!("`{}` led to `{}`", brain.spell(when, content), brain.title(to, content))
            }
            Cause::NothingLeft if *kind == NodeKind::Switch => "no case held".into(),
            Cause::NothingLeft => "its option scored zero, and no other could start".into(),
            Cause::FoundAnother => "it found another".into(),
            Cause::FirstEnded => "its first child had ended".into(),
            Cause::SecondEnded => "its second child had ended".into(),
            Cause::Leash => "its leash called it home".into(),
        }
    }
}

impl Reason {
    pub fn describe(self, brain: &Brain, content: &Content) -> String {
        match self {
            Reason::ConditionFalse => "its condition was false".into(),
            Reason::NothingFound => "nothing was found".into(),
            Reason::NoSubject => "what it is about was not there".into(),
            Reason::NotReady { why: None } => "it could not start".into(),
            Reason::NotReady { why: Some(why) } => why.describe(content).to_string(),
            Reason::CoolingDown { until: Tick::NEVER } => "it has run once".into(),
            Reason::CoolingDown { until } => format!("cooling down until tick {until}"),
            Reason::Recast { until } => format!("in recast until tick {until}"),
            Reason::LostRoll { percent } => format!("it lost a roll of {percent}%"),
            Reason::OccasionSpent => "it has had its roll for this occasion".into(),
            Reason::LostDraw => "another of its priority was drawn".into(),
            Reason::Outranked { by } => {
                format!("`{}` has a higher priority", brain.title(by, content))
            }
            Reason::SequenceEnded => "it had come to its end".into(),
            Reason::ZeroWeight => "its weight was zero".into(),
            Reason::ZeroScore => "its score was zero".into(),
            Reason::Outscored { by } => format!("`{}` scored more", brain.title(by, content)),
            Reason::Failed { until } => format!("it failed, and waits until tick {until}"),
        }
    }
}

impl Score {
    /// Each thing that was multiplied to give the total, with its value.
    pub fn terms(&self, brain: &Brain, content: &Content) -> Vec<(String, String)> {
        let mut terms = vec![("weight".to_owned(), self.weight.to_string())];
        if let NodeKind::Candidate(option) = &brain.nodes[self.node].kind {
            for (it, Factor { input, share }) in option.considerations.iter().zip(&self.factors) {
                let value = match (input, it.curve) {
                    (None, _) => "missing".to_owned(),
                    (Some(flag), Curve::Flag) => if flag.is_true() { "yes" } else { "no" }.into(),
                    (Some(number), _) => number.to_string(),
                };
                terms.push((
                    format!("{}: {value}", brain.spell(it.input, content)),
                    format!("{share}%"),
                ));
            }
        }
        if self.inertia.is_true() {
            let factor = super::Number(self.inertia.0.saturating_add(100_000));
            terms.push(("inertia".to_owned(), format!("{factor}%")));
        }
        terms
    }

    /// The sum in one line, such as `50 = 100 (weight) × 50% (distance: 4)`.
    pub fn describe(&self, brain: &Brain, content: &Content) -> String {
        let terms = self.terms(brain, content).into_iter();
        let terms: Vec<_> = terms.map(|(what, value)| format!("{value} ({what})")).collect();
        format!("{} = {}", self.total, terms.join(" × "))
    }
}
