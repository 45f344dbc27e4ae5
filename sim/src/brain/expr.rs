//! Conditions and amounts.
//!
//! A value is missing when it is about someone who is not there, such as `distance` with no target.
//! Arithmetic on a missing value is missing, and a comparison with one is false.

use serde::{Deserialize, Serialize};

use super::{CallId, ExprId, NodeId, Number, Slot, View};
use crate::budget;
use crate::dice::Dice;
use crate::math::narrow;
use crate::tick::Tick;

/// The most terms in one expression, with named conditions written out.
pub const MAX_TERMS: u32 = 256;

/// Operands come earlier in the brain's list than the expressions that use them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Expr {
    Constant(Number),
    Variable(Slot),
    /// Ticks since the tick in a slot.
    Since(Slot),
    Call(CallId),
    /// Whether the action that ended last is in one of these runs of nodes, first to end.
    LastAction(Vec<(NodeId, NodeId)>),
    Not(ExprId),
    And(ExprId, ExprId),
    Or(ExprId, ExprId),
    Compare(Comparison, ExprId, ExprId),
    Arithmetic(Operator, ExprId, ExprId),
    /// A condition, then a value for each outcome.
    If(ExprId, ExprId, ExprId),
    Uniform(ExprId, ExprId),
    /// A random value, from the least, the likeliest and the greatest.
    Triangular(ExprId, ExprId, ExprId),
    /// A random value, from the least and the greatest, which are three standard deviations either
    /// side of the mean.
    Bell(ExprId, ExprId),
    /// A random choice, from pairs of a weight and a value.
    Weighted(Vec<(ExprId, ExprId)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

impl Comparison {
    pub fn holds(self, a: Number, b: Number) -> bool {
        match self {
            Comparison::Less => a < b,
            Comparison::AtMost => a <= b,
            Comparison::Equal => a == b,
            Comparison::Unequal => a != b,
            Comparison::AtLeast => a >= b,
            Comparison::Greater => a > b,
        }
    }
}

impl Operator {
    /// Applies the operator. The result saturates, and a division by zero gives zero.
    pub fn apply(self, a: Number, b: Number) -> Number {
        let (a, b) = (i64::from(a.0), i64::from(b.0));
        Number(narrow(match self {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b / 1000,
            Operator::Divide => (a * 1000).checked_div(b).unwrap_or(0),
            Operator::Min => a.min(b),
            Operator::Max => a.max(b),
        }))
    }
}

impl Expr {
    pub fn operands(&self) -> Vec<ExprId> {
        match *self {
            Expr::Constant(_)
            | Expr::Variable(_)
            | Expr::Since(_)
            | Expr::Call(_)
            | Expr::LastAction(_) => Vec::new(),
            Expr::Not(a) => vec![a],
            Expr::And(a, b)
            | Expr::Or(a, b)
            | Expr::Compare(_, a, b)
            | Expr::Arithmetic(_, a, b)
            | Expr::Uniform(a, b)
            | Expr::Bell(a, b) => vec![a, b],
            Expr::If(a, b, c) | Expr::Triangular(a, b, c) => vec![a, b, c],
            Expr::Weighted(ref list) => list.iter().flat_map(|&(a, b)| [a, b]).collect(),
        }
    }
}

impl View<'_> {
    /// Whether a condition holds. Conditions are pure: they have no dice to roll.
    #[inline(always)]
    pub(super) fn holds(&self, expr: ExprId) -> bool {
        match self.mind.brain.exprs[expr] {
            Expr::Call(call) => self.read(call).is_some_and(Number::is_true),
            _ => self.compound_holds(expr),
        }
    }

    #[inline(always)]
    fn read(&self, call: CallId) -> Option<Number> {
        if budget::is_spent() {
            return None;
        }
        budget::spend(2);
        self.mind.program.leaves[call].read(&self.about(call))
    }

    #[inline(never)]
    fn compound_holds(&self, expr: ExprId) -> bool {
        if budget::is_spent() {
            return false;
        }
        budget::spend(1);
        match self.mind.brain.exprs[expr] {
            Expr::Not(a) => !self.holds(a) && !budget::is_spent(),
            Expr::And(a, b) => self.holds(a) && self.holds(b),
            Expr::Or(a, b) => self.holds(a) || self.holds(b),
            Expr::Compare(comparison, a, b) => (self.value(a))
                .is_some_and(|a| self.value(b).is_some_and(|b| comparison.holds(a, b))),
            _ => self.value(expr).is_some_and(Number::is_true),
        }
    }

    #[inline]
    pub(super) fn value(&self, expr: ExprId) -> Option<Number> {
        match self.mind.brain.exprs[expr] {
            Expr::Constant(number) => Some(number),
            Expr::Call(call) => self.read(call),
            _ => self.draw(expr, &mut Dice::new(0)),
        }
    }

    pub(super) fn draw(&self, expr: ExprId, dice: &mut Dice) -> Option<Number> {
        if budget::is_spent() {
            return None;
        }
        budget::spend(1);
        let state = &self.agent.brain;
        Some(match self.mind.brain.exprs[expr] {
            Expr::Constant(_) | Expr::Call(_) => return self.value(expr),
            Expr::Not(_) | Expr::And(..) | Expr::Or(..) | Expr::Compare(..) => {
                self.holds(expr).into()
            }
            Expr::Variable(slot) => state.get(slot),
            Expr::Since(slot) => Number::of_ticks(self.now().since(state.get::<Tick>(slot))),
            Expr::LastAction(ref runs) => {
                budget::spend(runs.len() / 8);
                let holds = |last| runs.iter().any(|(first, end)| (*first..*end).contains(&last));
                state.last.is_some_and(holds).into()
            }
            Expr::Arithmetic(operator, a, b) => {
                operator.apply(self.draw(a, dice)?, self.draw(b, dice)?)
            }
            Expr::If(when, yes, no) => self.draw(if self.holds(when) { yes } else { no }, dice)?,
            Expr::Uniform(low, high) => {
                between(self.draw(low, dice)?, self.draw(high, dice)?, dice.ratio().0)
            }
            Expr::Triangular(low, mode, high) => {
                let (low, mode) = (self.draw(low, dice)?, self.draw(mode, dice)?);
                let high = self.draw(high, dice)?;
                // A mix of the lesser and greater of two uniform draws is triangular.
                let (a, b) = (dice.ratio().0, dice.ratio().0);
                let rising = i64::from(between(low, mode, a.max(b)).0);
                let falling = i64::from(between(mode, high, a.min(b)).0);
                Number(narrow(rising + falling - i64::from(mode.0)))
            }
            Expr::Bell(low, high) => {
                let share = (0..3).map(|_| dice.ratio().0).sum::<i32>() / 3;
                between(self.draw(low, dice)?, self.draw(high, dice)?, share)
            }
            Expr::Weighted(ref list) => {
                let weights = list.iter().map(|(weight, _)| self.weight(*weight));
                self.draw(list[lottery(weights, dice)?].1, dice)?
            }
        })
    }

    pub(super) fn weight(&self, expr: ExprId) -> u64 {
        budget::spend(1);
        self.value(expr).map_or(0, |weight| weight.0.max(0) as u64)
    }
}

/// The number that lies `share` of the way from `low` to `high`, where `share` is in 1/65,536.
fn between(low: Number, high: Number, share: i32) -> Number {
    let span = i64::from(high.0) - i64::from(low.0);
    Number(narrow(i64::from(low.0) + ((span * i64::from(share)) >> 16)))
}

/// Draws a place in the list, by weight. It rolls only if there is a choice.
pub(super) fn lottery(
    weights: impl Iterator<Item = u64> + Clone,
    dice: &mut Dice,
) -> Option<usize> {
    let (total, greatest) =
        weights.clone().fold((0, 0), |(total, greatest), each| (total + each, each.max(greatest)));
    let mut ticket = 0;
    if total > greatest {
        ticket = ((u128::from(dice.roll()) * u128::from(total)) >> 32) as u64;
    }
    weights.into_iter().position(|weight| {
        let won = ticket < weight;
        ticket = ticket.saturating_sub(weight);
        won
    })
}
