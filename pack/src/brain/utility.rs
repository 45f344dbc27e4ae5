//! A `utility`, its options and what they consider.

use aggro_sim::brain::{
    Candidate, Consideration, Curve, MAX_CONSIDERATIONS, MAX_INERTIA, NodeKind, Number, Unit,
    Utility,
};

use super::builder::Builder;
use super::scope::{PlayerSource, Scope};
use super::term::{Term, Type};
use crate::reading::Fields;
use crate::report::Problem;
use crate::schema::unit;
use crate::syntax::Node;

const CURVES: &[(&str, Curve)] = &[
    ("linear", Curve::Linear),
    ("ease-in", Curve::EaseIn),
    ("ease-out", Curve::EaseOut),
    ("smooth", Curve::Smooth),
    ("peak", Curve::Peak),
];

impl Builder<'_> {
    pub fn utility(&mut self, node: &Node, fields: &mut Fields, scope: &Scope) -> bool {
        let (cx, at) = (self.cx, node.span());
        let interrupts = fields.value("interrupts").map(|it| scope.params.follow(it));
        let interrupts = interrupts.and_then(|it| cx.read(it, unit::flag)).unwrap_or(true);
        let mut number = |key, unit, range, default| {
            let given = fields.value(key).and_then(|it| self.fixed(it, scope, unit, range));
            given.unwrap_or(Number::whole(default))
        };
        let every = number("every", Unit::Ticks, (1, 3600), 6).ticks() as u16;
        let inertia = number("inertia", Unit::Percent, (0, MAX_INERTIA), 25);
        let retry = number("retry", Unit::Ticks, (0, 36_000), 30).ticks() as u16;
        let interval = if interrupts { every } else { 0 };
        let (due, latest) = (self.slots(at, 1), self.slots(at, 2));
        let options = self.parts(node, "option", &[]);
        self.node(
            at,
            NodeKind::Utility(Utility { interval, inertia, due, latest }),
            |builder, _| {
                options.into_iter().for_each(|option| builder.option(option, retry, scope));
            },
        );
        false
    }

    fn option(&mut self, node: &Node, retry: u16, scope: &Scope) {
        let (cx, at) = (self.cx, node.title_span());
        let mut fields = cx.fields(node);
        let (lines, body): (Vec<_>, Vec<_>) =
            fields.children().iter().partition(|line| line.is("consider"));
        let name = fields.arg("a name", unit::name).unwrap_or_default();
        let weight = self.weight(fields.value("weight"), scope, at, 100);
        fields.finish();
        if let Some(extra) = lines.get(MAX_CONSIDERATIONS) {
            let message = format!("an option may consider at most {MAX_CONSIDERATIONS} things");
            cx.error(extra.span(), Problem::new(message, "join its conditions with `and`"));
        }
        let (mut inner, mut considerations) = (scope.clone(), Vec::new());
        for line in lines {
            match self.consideration(line, scope) {
                Some((consideration, term)) => {
                    // An option runs only while none of its curves gives zero.
                    if term.kind != Type::Flag || consideration.least == Number::ZERO {
                        inner = term.narrow(&inner);
                    }
                    considerations.push(consideration);
                }
                // It may have been meant to supply a player, and one fault is enough to report.
                None => inner.player = PlayerSource::From(aggro_sim::brain::Subject::Target),
            }
        }
        self.count(node, body.len(), 1, 1);
        let retry = (retry > 0).then(|| (retry, self.slots(at, 1)));
        self.name(self.next(), &name);
        let option = Candidate { weight, considerations, retry };
        self.node(at, NodeKind::Candidate(option.into()), |builder, _| {
            body.into_iter().for_each(|child| _ = builder.tree(child, "option", &inner));
        });
    }

    fn consideration(&mut self, line: &Node, scope: &Scope) -> Option<(Consideration, Term)> {
        let (cx, mut fields) = (self.cx, self.cx.fields(line));
        self.count(line, fields.children().len(), 0, 0);
        let input = self.leading(&mut fields, "input");
        let [from, to, curve, least] =
            ["from", "to", "curve", "least"].map(|key| fields.value(key));
        fields.finish();
        let fault = |at, message: &str, hint: &str| {
            cx.error(at, Problem::new(message, hint));
            None
        };
        let Some(input) = input else {
            let hint = "write `consider distance from=10 to=2`, or `consider has-target`";
            return fault(line.span(), "`consider` needs a number or a condition", hint);
        };
        let term = self.term(input, scope).and_then(|term| self.steady(term))?;
        let least = least
            .map_or(Some(Number::ZERO), |it| self.fixed(it, scope, Unit::Percent, (0, 100)))?;
        let (from, to, curve) = match (term.kind, from.zip(to)) {
            (Type::Flag, _) => {
                if let Some(extra) = from.or(to).or(curve) {
                    let hint = "it gives 100% when it holds, and otherwise `least`";
                    return fault(extra.span, "a condition has no curve", hint);
                }
                (Number::ZERO, Number::ONE, Curve::Flag)
            }
            (Type::Number(_), None) => {
                let hint =
                    "add from=… for where it scores least, and to=… for where it scores most";
                return fault(input.span, "a number needs both ends of its curve", hint);
            }
            (Type::Number(unit), Some((from, to))) => {
                let (unit, range) = (unit.unwrap_or(Unit::Plain), (-2_000_000, 2_000_000));
                let ends = [from, to].map(|end| self.fixed(end, scope, unit, range));
                if ends[0]? == ends[1]? {
                    let hint = "for a threshold, consider a condition such as \"distance < 3\"";
                    return fault(to.span, "`from` and `to` are the same", hint);
                }
                let read = |word| cx.read(scope.params.follow(word), unit::choice("curve", CURVES));
                (ends[0]?, ends[1]?, curve.map_or(Some(Curve::Linear), read)?)
            }
        };
        if term.needs_player() && (curve != Curve::Flag || least == Number::ZERO) {
            cx.target_guards.borrow_mut().insert(input.span);
        }
        Some((Consideration { input: self.write(term), from, to, curve, least }, term))
    }
}
