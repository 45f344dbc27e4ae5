//! Parses conditions and amounts, checking their types as it goes.

use std::ops::Range;

use aggro_sim::brain::{Comparison, Number, Operator};

use super::builder::Builder;
use super::lexer::{self, Token};
use super::scope::Scope;
use super::term::{Code, Term, Type};
use crate::report::{Problem, Span};
use crate::syntax::Value;

/// How deep brackets, signs, parameters and named conditions may nest.
const MAX_NESTING: usize = 32;

const COMPARISONS: &[(&str, Comparison)] = &[
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    ("=", Comparison::Equal),
    ("!=", Comparison::Unequal),
    (">=", Comparison::AtLeast),
    (">", Comparison::Greater),
];

/// Parses one expression. Each method reports the first fault that it meets, and gives `None`.
pub struct Parser<'p, 'a> {
    pub builder: &'p mut Builder<'a>,
    pub scope: &'p Scope,
    pub value: &'p Value,
    pub tokens: Vec<(Token<'p>, Range<usize>)>,
    pub at: usize,
    /// By how much a comparison must hold. It changes sign under `not`.
    pub margin: Option<Number>,
    pub depth: usize,
}

impl<'p, 'a> Parser<'p, 'a> {
    pub fn parse(
        builder: &'p mut Builder<'a>,
        value: &'p Value,
        scope: &'p Scope,
        margin: Option<Number>,
        depth: usize,
    ) -> Option<Term> {
        let cx = builder.cx;
        cx.spend(value.span, 1 + value.text.len() / 8)?;
        let tokens = lexer::tokens(&value.text);
        let tokens =
            tokens.map_err(|(at, problem)| cx.error(value.span.slice(at), problem)).ok()?;
        if tokens.is_empty() {
            cx.error(
                value.span,
                Problem::new("this is empty", "write a value, or remove the setting"),
            );
            return None;
        }
        let mut parser = Parser { builder, scope, value, tokens, at: 0, margin, depth };
        let term = parser.any()?;
        match parser.peek() {
            None => Some(term),
            Some(Token::Sign(")")) => parser.fail("this bracket closes nothing", "remove it"),
            Some(_) => parser.fail(
                "expected the end of the expression",
                "join two conditions with `and` or `or`",
            ),
        }
    }

    pub fn peek(&self) -> Option<Token<'p>> {
        self.tokens.get(self.at).map(|(token, _)| *token)
    }

    pub fn eat(&mut self, sign: &'static str) -> bool {
        let found = self.peek() == Some(Token::Sign(sign));
        self.at += usize::from(found);
        found
    }

    /// Where the tokens from `first` to the last one taken were written.
    pub fn since(&self, first: usize) -> Span {
        self.value.span.slice(self.tokens[first].1.start..self.tokens[self.at - 1].1.end)
    }

    pub fn fail<T>(&self, message: &str, hint: &str) -> Option<T> {
        let token = self.tokens.get(self.at).or(self.tokens.last());
        let at = token.map_or(self.value.span, |(_, range)| self.value.span.slice(range.clone()));
        self.builder.cx.error(at, Problem::new(message, hint));
        None
    }

    pub fn close(&mut self) -> Option<()> {
        if self.eat(")") { Some(()) } else { self.fail("expected `)`", "each `(` needs one") }
    }

    fn nested(&mut self, inside: impl FnOnce(&mut Self) -> Option<Term>) -> Option<Term> {
        if self.depth >= MAX_NESTING {
            return self.fail(
                &format!("an expression may nest at most {MAX_NESTING} deep"),
                "simplify it",
            );
        }
        self.depth += 1;
        let term = inside(self);
        self.depth -= 1;
        term
    }

    pub fn any(&mut self) -> Option<Term> {
        self.nested(|parser| {
            parser.connected("or", |parser| parser.connected("and", Self::negation))
        })
    }

    fn connected(
        &mut self,
        word: &'static str,
        side: fn(&mut Self) -> Option<Term>,
    ) -> Option<Term> {
        let (first, mut left) = (self.at, side(self)?);
        while self.eat(word) {
            let right = side(self)?;
            self.builder.expect(left, Type::Flag).and(self.builder.expect(right, Type::Flag))?;
            left =
                Term { span: self.since(first), ..self.builder.connect(word == "or", left, right) };
        }
        Some(left)
    }

    fn negation(&mut self) -> Option<Term> {
        if !self.eat("not") {
            return self.comparison();
        }
        let margin = self.margin;
        self.margin = margin.map(|margin| Number(-margin.0));
        let term = self.nested(Self::negation)?;
        self.margin = margin;
        self.builder.expect(term, Type::Flag)?;
        Some(self.builder.negate(term))
    }

    fn comparison(&mut self) -> Option<Term> {
        let (first, left) = (self.at, self.sum()?);
        let Some(&(_, comparison)) = COMPARISONS.iter().find(|(sign, _)| self.eat(sign)) else {
            return Some(left);
        };
        let mut right = self.sum()?;
        if COMPARISONS.iter().any(|(sign, _)| self.peek() == Some(Token::Sign(sign))) {
            return self
                .fail("comparisons cannot be chained", "write `2 < distance and distance < 5`");
        }
        let kind = self.alike(left, right)?;
        let stricter = match comparison {
            Comparison::Less | Comparison::AtMost => Some(Operator::Subtract),
            Comparison::Greater | Comparison::AtLeast => Some(Operator::Add),
            Comparison::Equal | Comparison::Unequal => None,
        };
        if let Some(operator) = stricter {
            self.builder.expect(left, Type::Number(None))?;
            if let Some(margin) = self.margin {
                let margin = Term::new(Code::Constant(margin), kind, right.span);
                right = self.builder.calculate(operator, right, margin, kind);
            }
        }
        let term =
            Term { span: self.since(first), ..self.builder.compare(comparison, left, right) };
        self.builder.steady(term)
    }

    /// The type of two terms that must be of one.
    pub fn alike(&self, left: Term, right: Term) -> Option<Type> {
        self.builder.expect(right, left.kind).and_then(|kind| self.builder.expect(left, kind))
    }

    fn sum(&mut self) -> Option<Term> {
        self.arithmetic([("+", Operator::Add), ("-", Operator::Subtract)], |parser| {
            parser.arithmetic([("*", Operator::Multiply), ("/", Operator::Divide)], Self::signed)
        })
    }

    fn arithmetic(
        &mut self,
        signs: [(&'static str, Operator); 2],
        side: fn(&mut Self) -> Option<Term>,
    ) -> Option<Term> {
        let (first, mut left, bare) = (self.at, side(self)?, Type::Number(None));
        while let Some((_, operator)) = signs.into_iter().find(|(sign, _)| self.eat(sign)) {
            let right = side(self)?;
            self.builder.expect(left, bare).and(self.builder.expect(right, bare))?;
            if operator == Operator::Divide && right.constant() == Some(Number::ZERO) {
                self.builder
                    .cx
                    .error(right.span, Problem::new("this divides by zero", "use another number"));
                return None;
            }
            let kind = match operator {
                Operator::Multiply | Operator::Divide if right.kind == bare => left.kind,
                Operator::Multiply if left.kind == bare => right.kind,
                Operator::Multiply | Operator::Divide => bare,
                _ => self.alike(left, right)?,
            };
            left = Term {
                span: self.since(first),
                ..self.builder.calculate(operator, left, right, kind)
            };
        }
        Some(left)
    }

    fn signed(&mut self) -> Option<Term> {
        let first = self.at;
        if !self.eat("-") {
            self.eat("+");
            return self.atom();
        }
        let term = self.nested(Self::signed)?;
        let kind = self.builder.expect(term, Type::Number(None))?;
        let zero = Term::new(Code::Constant(Number::ZERO), kind, self.since(first));
        Some(self.builder.calculate(Operator::Subtract, zero, term, kind))
    }

    fn atom(&mut self) -> Option<Term> {
        let Some(
            token @ (Token::Number(_) | Token::Name(_) | Token::Parameter(_) | Token::Sign("(")),
        ) = self.peek()
        else {
            return self.fail("expected a number or a name", "something is missing beside this");
        };
        let (cx, first) = (self.builder.cx, self.at);
        self.at += 1;
        let span = self.since(first);
        match token {
            Token::Number(text) => {
                let (number, unit) =
                    lexer::number(text).map_err(|fault| cx.error(span, fault)).ok()?;
                Some(Term::new(Code::Constant(number), Type::Number(unit), span))
            }
            Token::Parameter(name) => {
                let (value, params) =
                    self.scope.params.get(cx, name).map_err(|fault| cx.error(span, fault)).ok()?;
                let scope = Scope { params, ..self.scope.clone() };
                Parser::parse(self.builder, value, &scope, self.margin, self.depth)
            }
            Token::Name(name) => {
                let term = self.named(&Value { text: name.to_owned(), span })?;
                Some(Term { span: self.since(first), ..term })
            }
            Token::Sign(_) => {
                let term = self.any()?;
                self.close().map(|()| Term { span: self.since(first), ..term })
            }
        }
    }
}
