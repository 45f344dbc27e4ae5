//! What a name in an expression can mean.

use aggro_sim::brain::{Comparison, Expr, Number, ObjectKind, Operator, Role, Unit};

use super::expression::Parser;
use super::lexer::Token;
use super::syntax::FUNCTIONS;
use super::term::{Code, Term, Type};
use crate::report::Problem;
use crate::schema::unit;
use crate::syntax::{Node, Value};

impl Parser<'_, '_> {
    pub fn named(&mut self, name: &Value) -> Option<Term> {
        let (cx, text) = (self.builder.cx, name.text.as_str());
        if let Ok(flag) = unit::flag(text) {
            return Some(Term::new(Code::Constant(flag.into()), Type::Flag, name.span));
        }
        if let Some(function) = FUNCTIONS.iter().find(|known| known.name == text) {
            return self.function(name, function.form);
        }
        if let Some(at) = self.builder.variable(name, self.scope) {
            let expr = Expr::Variable(self.builder.brain.variables[usize::from(at)].slot);
            let kind = self.builder.variable_types[usize::from(at)];
            return Some(self.builder.compose(expr, kind, name.span, &[]));
        }
        if let Some(declared) = cx.declarations.get("condition", text) {
            let (scope, margin, depth) = (self.scope, self.margin, self.depth);
            return self.builder.within("condition", name, |builder| {
                Parser::parse(builder, declared.args.get(1)?, scope, margin, depth)
            });
        }
        if cx.registry.spec(text).is_some_and(|(role, _)| role == Role::Condition) {
            return self.sensor(name);
        }
        let sensors = cx.registry.specs().filter(|(role, _)| *role == Role::Condition);
        let known =
            (sensors.map(|(_, spec)| spec.name).chain(FUNCTIONS.iter().map(|known| known.name)))
                .chain(self.scope.variables.iter().map(|(name, _)| name.as_str()))
                .chain(
                    ["condition", "room-variable"]
                        .iter()
                        .flat_map(|word| cx.declarations.all(word).map(Node::title)),
                );
        let known: Vec<&str> = known.collect();
        let mut problem = Problem::unknown("condition or variable", text, known.iter().copied());
        if let Some((left, right)) = text.rsplit_once('-').filter(|(left, _)| known.contains(left))
        {
            problem.hint = Some(format!("to subtract, leave spaces: `{left} - {right}`"));
        } else if self.scope.params.get(cx, text).is_ok() {
            problem.hint = Some(format!("a parameter or a number is written `${text}`"));
        }
        cx.error(name.span, problem);
        None
    }

    /// What is in the brackets after a name, as the arguments and properties of a node.
    fn words(&mut self, name: &Value) -> Option<Node> {
        let mut node = Node { name: name.clone(), ..Node::default() };
        if !self.eat("(") || self.eat(")") {
            return Some(node);
        }
        loop {
            let mut key = None;
            if let [(Token::Name(text), _), (Token::Sign("="), _), ..] = self.tokens[self.at..] {
                self.at += 1;
                key = Some(Value { text: text.to_owned(), span: self.since(self.at - 1) });
                self.at += 1;
            }
            let (first, mut open) = (self.at, 0);
            while let Some(token) =
                self.peek().filter(|it| open > 0 || !matches!(it, Token::Sign("," | ")")))
            {
                open += i32::from(token == Token::Sign("(")) - i32::from(token == Token::Sign(")"));
                self.at += 1;
            }
            let text = match &self.tokens[first..self.at] {
                [] => return self.fail("expected a value", "something is missing beside this"),
                [(Token::Name(name), _)] => name,
                all => &self.value.text[all[0].1.start..all[all.len() - 1].1.end],
            };
            let value = Value { text: text.to_owned(), span: self.since(first) };
            match key {
                Some(key) => node.props.push(Node::pair(key, value)),
                None => node.args.push(value),
            }
            if !self.eat(",") {
                return self.close().map(|()| node);
            }
        }
    }

    /// A registered condition.
    fn sensor(&mut self, name: &Value) -> Option<Term> {
        let (cx, node) = (self.builder.cx, self.words(name)?);
        let (_, spec) = cx.registry.spec(&name.text)?;
        let mut fields = cx.fields(&node);
        let call = self.builder.call(Role::Condition, spec, name, &mut fields, self.scope);
        fields.finish();
        let kind = spec.unit.map_or(Type::Flag, Type::of);
        Some(Term {
            alone: (spec.input == Some(ObjectKind::Player)).then_some(false),
            accompanied: (spec.name == "has-target").then_some(true),
            attacked: matches!(spec.name, "attacked" | "attack-lands-in"),
            ..self.builder.compose(Expr::Call(call?), kind, name.span, &[])
        })
    }

    fn function(&mut self, name: &Value, form: &str) -> Option<Term> {
        let cx = self.builder.cx;
        let misused = || {
            let message = format!("`{}` is not written this way", name.text);
            cx.error(name.span, Problem::new(message, format!("write `{form}`")));
            None
        };
        match name.text.as_str() {
            "time-in-state" | "done" | "failed" => self.of_state(name),
            "last-action" | "difficulty" => {
                let node = self.words(name)?;
                let ([word], []) = (&node.args[..], &node.props[..]) else { return misused() };
                let word = self.scope.params.follow(word);
                let code = if name.text == "difficulty" {
                    let own = self.builder.content.name.as_str();
                    let known = || {
                        cx.declarations
                            .all("difficulty")
                            .map(Node::title)
                            .chain([own, cx.default_difficulty()])
                    };
                    if known().all(|known| known != word.text) {
                        cx.unknown(word.span, "difficulty", &word.text, known());
                    }
                    Code::Written(self.builder.literal(word.span, (word.text == own).into()))
                } else {
                    Code::Written(self.builder.last_action(word.clone()))
                };
                Some(Term::new(code, Type::Flag, name.span))
            }
            _ if !self.eat("(") => misused(),
            function => {
                let mut args = vec![self.any()?];
                while self.eat(if function == "weighted" && args.len() % 2 == 1 {
                    ":"
                } else {
                    ","
                }) {
                    args.push(self.any()?);
                }
                let fits = match function {
                    "if" | "triangular" => args.len() == 3,
                    "weighted" => args.len() % 2 == 0,
                    _ => args.len() == 2,
                };
                if fits { self.close().and_then(|()| self.apply(name, &args)) } else { misused() }
            }
        }
    }

    fn apply(&mut self, name: &Value, args: &[Term]) -> Option<Term> {
        let (function, bare) = (name.text.as_str(), Type::Number(None));
        let is_value = |at: usize| match function {
            "if" => at > 0,
            "weighted" => at % 2 == 1,
            _ => true,
        };
        let values = || (0..args.len()).filter(|at| is_value(*at)).map(|at| args[at]);
        let first = if function == "if" { args[1].kind } else { bare };
        let kind = values().try_fold(first, |kind, value| self.builder.expect(value, kind))?;
        for chooser in (0..args.len()).filter(|at| !is_value(*at)).map(|at| args[at]) {
            self.builder.expect(chooser, if function == "if" { Type::Flag } else { bare })?;
            self.builder.steady(chooser)?;
        }
        match (function, args[0].constant()) {
            ("min", _) => {
                return Some(self.builder.calculate(Operator::Min, args[0], args[1], kind));
            }
            ("max", _) => {
                return Some(self.builder.calculate(Operator::Max, args[0], args[1], kind));
            }
            ("if", Some(flag)) => {
                return Some(Term { kind, ..args[if flag.is_true() { 1 } else { 2 }] });
            }
            ("if" | "weighted", _) => {}
            _ if !args.iter().filter_map(|arg| arg.constant()).is_sorted() => {
                let message = format!("the values of `{function}` are out of order");
                self.builder.cx.error(name.span, Problem::new(message, "write the least first"));
                return None;
            }
            _ => {}
        }
        let ids: Vec<_> = args.iter().map(|arg| self.builder.write(*arg)).collect();
        let expr = match function {
            "if" => Expr::If(ids[0], ids[1], ids[2]),
            "uniform" => Expr::Uniform(ids[0], ids[1]),
            "bell" => Expr::Bell(ids[0], ids[1]),
            "triangular" => Expr::Triangular(ids[0], ids[1], ids[2]),
            _ => Expr::Weighted(ids.chunks(2).map(|pair| (pair[0], pair[1])).collect()),
        };
        let term = self.builder.compose(expr, kind, name.span, args);
        Some(Term { alone: None, random: term.random || function != "if", ..term })
    }

    /// `time-in-state`, `done` or `failed`.
    fn of_state(&mut self, name: &Value) -> Option<Term> {
        let builder = &mut *self.builder;
        let Some(machine) = self.scope.machine else {
            let message = format!("`{}` has a meaning only in a state or a phase", name.text);
            builder.cx.error(name.span, Problem::new(message, "put this inside a `machine`"));
            return None;
        };
        let (clocks, is_time) = (builder.machines[machine], name.text == "time-in-state");
        let slot = if is_time { clocks.since } else { clocks.ending };
        let slot = slot.unwrap_or_else(|| builder.slots(name.span, 1));
        if is_time {
            builder.machines[machine].since = Some(slot);
            return Some(builder.compose(Expr::Since(slot), Type::of(Unit::Ticks), name.span, &[]));
        }
        builder.machines[machine].ending = Some(slot);
        let (bare, wanted) =
            (Type::Number(None), Number::whole(if name.text == "done" { 1 } else { 2 }));
        let ending = builder.compose(Expr::Variable(slot), bare, name.span, &[]);
        Some(builder.compare(
            Comparison::Equal,
            ending,
            Term::new(Code::Constant(wanted), bare, name.span),
        ))
    }
}
