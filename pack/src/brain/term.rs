//! A compiled expression, with what the checker knows of it.

use aggro_sim::brain::{Comparison, Expr, ExprId, Number, Operator, Subject, Unit};

use super::builder::Builder;
use super::expression::Parser;
use super::scope::{PlayerSource, Scope};
use crate::report::{Problem, Span};
use crate::syntax::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Flag,
    /// A bare number has no unit, and suits any.
    Number(Option<Unit>),
}

impl Type {
    pub fn of(unit: Unit) -> Type {
        Type::Number(Some(unit).filter(|unit| *unit != Unit::Plain))
    }

    /// The type of both together, if they can be compared or added.
    pub fn join(self, other: Type) -> Option<Type> {
        match (self, other) {
            (Type::Number(None), both @ Type::Number(_))
            | (both @ Type::Number(_), Type::Number(None)) => Some(both),
            _ => (self == other).then_some(self),
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Type::Flag => "a yes or no",
            Type::Number(None | Some(Unit::Plain)) => "a number",
            Type::Number(Some(Unit::Metres)) => "a length",
            Type::Number(Some(Unit::Ticks)) => "a time",
            Type::Number(Some(Unit::Percent)) => "a percentage",
            Type::Number(Some(Unit::Degrees)) => "an angle",
        }
    }
}

#[derive(Clone, Copy)]
pub enum Code {
    /// A constant is kept out of the compiled brain until it is needed, so that it can be folded.
    Constant(Number),
    Written(ExprId),
}

#[derive(Clone, Copy)]
pub struct Term {
    pub code: Code,
    pub kind: Type,
    pub span: Span,
    /// A flag's value when there is no player, if that decides it. `Some(false)` for a number
    /// that is then missing.
    pub alone: Option<bool>,
    /// A flag's value when there is a player, if that decides it.
    pub accompanied: Option<bool>,
    pub random: bool,
    /// Whether the term is about an incoming attack.
    pub attacked: bool,
}

impl Term {
    pub fn new(code: Code, kind: Type, span: Span) -> Term {
        Term { code, kind, span, alone: None, accompanied: None, random: false, attacked: false }
    }

    pub fn constant(self) -> Option<Number> {
        if let Code::Constant(number) = self.code { Some(number) } else { None }
    }

    pub fn needs_player(self) -> bool {
        self.alone == Some(false)
    }

    /// Whether losing the player is what makes this condition hold.
    pub fn is_about_absence(self) -> bool {
        self.alone == Some(true) || self.accompanied == Some(false)
    }

    /// What is known beneath a node that this condition guards.
    pub fn narrow(self, scope: &Scope) -> Scope {
        let mut scope = scope.clone();
        if !matches!(scope.player, PlayerSource::From(Subject::Passed(_))) {
            if self.needs_player() {
                scope.player = PlayerSource::From(Subject::Target);
            } else if self.accompanied == Some(false) {
                scope.player = PlayerSource::Nobody;
            }
        }
        scope.attacked |= self.attacked;
        scope
    }
}

impl Builder<'_> {
    pub fn write(&mut self, term: Term) -> ExprId {
        match term.code {
            Code::Constant(number) => self.expr(term.span, Expr::Constant(number)),
            Code::Written(id) => id,
        }
    }

    pub fn literal(&mut self, at: Span, number: Number) -> ExprId {
        self.expr(at, Expr::Constant(number))
    }

    /// A term made of `parts`, which is missing if one of them is.
    pub fn compose(&mut self, expr: Expr, kind: Type, at: Span, parts: &[Term]) -> Term {
        Term {
            alone: parts.iter().any(|part| part.needs_player()).then_some(false),
            random: parts.iter().any(|part| part.random),
            attacked: parts.iter().any(|part| part.attacked),
            ..Term::new(Code::Written(self.expr(at, expr)), kind, at)
        }
    }

    pub fn calculate(&mut self, operator: Operator, a: Term, b: Term, kind: Type) -> Term {
        if let Some((x, y)) = a.constant().zip(b.constant()) {
            return Term::new(Code::Constant(operator.apply(x, y)), kind, a.span);
        }
        let expr = Expr::Arithmetic(operator, self.write(a), self.write(b));
        self.compose(expr, kind, a.span, &[a, b])
    }

    pub fn compare(&mut self, comparison: Comparison, a: Term, b: Term) -> Term {
        if let Some((x, y)) = a.constant().zip(b.constant()) {
            return Term::new(Code::Constant(comparison.holds(x, y).into()), Type::Flag, a.span);
        }
        let expr = Expr::Compare(comparison, self.write(a), self.write(b));
        let term = self.compose(expr, Type::Flag, a.span, &[a, b]);
        // A flag that is false without a player is not missing, so it can still equal `no`.
        Term { alone: term.alone.filter(|_| a.kind != Type::Flag), ..term }
    }

    pub fn negate(&mut self, term: Term) -> Term {
        let code = match term.code {
            Code::Constant(flag) => Code::Constant((!flag.is_true()).into()),
            Code::Written(id) => Code::Written(self.expr(term.span, Expr::Not(id))),
        };
        let [alone, accompanied] =
            [term.alone, term.accompanied].map(|known| known.map(|flag| !flag));
        Term { code, alone, accompanied, attacked: false, ..term }
    }

    /// Joins two flags. `decisive` is the value with which either side settles the result: true for
    /// `or`, and false for `and`.
    pub fn connect(&mut self, decisive: bool, a: Term, b: Term) -> Term {
        for (known, other) in [(a, b), (b, a)] {
            if let Some(flag) = known.constant() {
                return if flag.is_true() == decisive { known } else { other };
            }
        }
        let both = |x: Option<bool>, y: Option<bool>| match (x, y) {
            _ if x == Some(decisive) || y == Some(decisive) => Some(decisive),
            _ => x.and(y),
        };
        let (x, y) = (self.write(a), self.write(b));
        let expr = if decisive { Expr::Or(x, y) } else { Expr::And(x, y) };
        let (alone, accompanied) = (both(a.alone, b.alone), both(a.accompanied, b.accompanied));
        Term { alone, accompanied, ..self.compose(expr, Type::Flag, a.span, &[a, b]) }
    }

    /// Checks that a term is of the `wanted` type, and gives the type that suits both.
    pub fn expect(&self, term: Term, wanted: Type) -> Option<Type> {
        let Some(joined) = term.kind.join(wanted) else {
            let message = format!("expected {}, but this is {}", wanted.words(), term.kind.words());
            let hint = match (wanted, term.kind) {
                (Type::Flag, _) => "compare it with something, as in `distance < 3`",
                (_, Type::Flag) => "to choose a number by it, write `if(condition, a, b)`",
                _ => "a length is written 2m, a time 2s, a share 20% and an angle 90deg",
            };
            self.cx.error(term.span, Problem::new(message, hint));
            return None;
        };
        let bare = term.constant().filter(|_| term.kind == Type::Number(None));
        match (bare, joined) {
            (Some(number), Type::Number(Some(Unit::Ticks))) if number.0 % 1000 != 0 => {
                let hint = format!(
                    "a bare time is in ticks, 60 to a second; for seconds write \"{number}s\""
                );
                self.cx.error(
                    term.span,
                    Problem::new(format!("`{number}` is not a whole number of ticks"), hint),
                );
            }
            (Some(number @ Number(1..1000)), Type::Number(Some(Unit::Percent))) => {
                let hint = format!(
                    "write \"{}%\", or \"{number}%\" if that is meant",
                    Number(number.0 * 100)
                );
                self.cx.warning(
                    term.span,
                    Problem::new(format!("`{number}` here means {number}%"), hint),
                );
            }
            _ => {}
        }
        Some(joined)
    }

    /// Reports a term that rolls dice where it would do so on every check.
    pub fn steady(&self, term: Term) -> Option<Term> {
        if term.random {
            let hint = "use a `chance` node, or `set` a variable to the roll and read that";
            self.cx
                .error(term.span, Problem::new("a condition or a weight cannot roll dice", hint));
        }
        (!term.random).then_some(term)
    }

    pub fn term(&mut self, value: &Value, scope: &Scope) -> Option<Term> {
        Parser::parse(self, value, scope, None, 0)
    }

    /// A condition. Each comparison in it must hold by `margin`. One that has a fault is taken to
    /// supply a player, so that no more faults follow from it.
    pub fn condition(&mut self, value: &Value, scope: &Scope, margin: Option<Number>) -> Term {
        let term = Parser::parse(self, value, scope, margin, 0);
        let term = term
            .filter(|term| self.expect(*term, Type::Flag).is_some())
            .and_then(|term| self.steady(term));
        if term.and_then(Term::constant) == Some(Number::ZERO) && !value.text.contains('$') {
            let hint = "remove it, or mend the condition";
            self.cx.warning(
                value.span,
                Problem::new("this never holds, so what it guards can never run", hint),
            );
        }
        if term.is_some_and(Term::needs_player) {
            self.cx.target_guards.borrow_mut().insert(value.span);
        }
        term.unwrap_or(Term {
            alone: Some(false),
            ..Term::new(Code::Written(ExprId(0)), Type::Flag, value.span)
        })
    }

    /// A number in `unit`. If it is fixed, it must lie from `least` to `most`.
    pub fn amount(
        &mut self,
        value: &Value,
        scope: &Scope,
        unit: Unit,
        (least, most): (i32, i32),
    ) -> Option<Term> {
        let term = self.term(value, scope)?;
        self.expect(term, Type::of(unit))?;
        if let Some(number) = term.constant()
            && !(Number::whole(least)..=Number::whole(most)).contains(&number)
        {
            let plain = match unit {
                Unit::Plain => "",
                Unit::Metres => " m",
                Unit::Ticks => " ticks",
                Unit::Percent => "%",
                Unit::Degrees => " degrees",
            };
            let hint = format!("it must be from {least} to {most}{plain}");
            let written = &scope.params.follow(value);
            self.cx.error(
                written.span,
                Problem::new(format!("`{}` is out of range", written.text), hint),
            );
            return None;
        }
        Some(term)
    }

    /// A number that is known before the fight.
    pub fn fixed(
        &mut self,
        value: &Value,
        scope: &Scope,
        unit: Unit,
        range: (i32, i32),
    ) -> Option<Number> {
        let number = self.amount(value, scope, unit, range)?.constant();
        if number.is_none() {
            let hint = "it may use parameters and arithmetic, but no variable, sensor or dice";
            self.cx.error(value.span, Problem::new("this must be a fixed number", hint));
        }
        number
    }

    /// A time, which may be random.
    pub fn time(&mut self, value: &Value, scope: &Scope) -> Option<Term> {
        self.amount(value, scope, Unit::Ticks, (0, 216_000))
    }

    /// A weight or a frequency.
    pub fn weight(
        &mut self,
        value: Option<&Value>,
        scope: &Scope,
        at: Span,
        default: i32,
    ) -> ExprId {
        let term = value.and_then(|value| self.amount(value, scope, Unit::Plain, (0, 1_000_000)));
        let Some(term) = term.and_then(|term| self.steady(term)) else {
            return self.literal(at, Number::whole(default));
        };
        if value.is_some_and(|value| value.text == "0") {
            self.cx.warning(
                term.span,
                Problem::new("with 0 here, this can never run", "remove it, or raise the number"),
            );
        }
        self.write(term)
    }
}
