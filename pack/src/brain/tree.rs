//! The nodes of search trees and reactive trees, and the way to every other kind.
//!
//! Each method says whether its node always gives an action, which is how what can never run is found.

use aggro_sim::brain::{
    Expr, ExprId, Limit, NodeKind, Number, Occasion, Role, Search, Spec, Subject, Unit,
    Value as Arg, is_reserved,
};

use super::builder::Builder;
use super::cooldowns::Timer;
use super::scope::Scope;
use super::syntax::{STRUCTURES, is_structure};
use super::term::Term;
use crate::reading::Fields;
use crate::report::{Problem, Span};
use crate::schema::unit;
use crate::syntax::{Node, Value};

/// The built-in actions that can always start once they have their subject.
const ALWAYS_READY: &[&str] =
    &["add", "aim", "chase", "emit", "face", "go-home", "idle", "set", "strafe", "todo", "wander"];

impl Builder<'_> {
    /// Compiles a node and all beneath it. `parent` is the word that the node stands under.
    pub fn tree(&mut self, node: &Node, parent: &str, scope: &Scope) -> bool {
        let (cx, word, first) = (self.cx, node.name.text.as_str(), self.next());
        if self.is_full(node.span()) {
            return false;
        }
        let mut fields = cx.fields(node);
        fields.children();
        if parent == "random" {
            fields.value("weight");
        }
        if let Some(name) =
            fields.value("name").and_then(|name| cx.read(scope.params.follow(name), unit::name))
        {
            self.name(first, &name);
        }
        let is_users = || {
            cx.declarations.get("subtree", word).is_some() || cx.registry.claims(word, Role::Action)
        };
        let always = match cx.registry.spec(word) {
            _ if is_structure(word) && (is_reserved(word) || !is_users()) => {
                self.structure(node, parent, &mut fields, scope)
            }
            _ if cx.declarations.get("subtree", word).is_some()
                && !cx.registry.claims(word, Role::Action) =>
            {
                self.call_subtree(&node.name, node, &mut fields, scope)
            }
            Some((Role::Action, spec)) => self.action(spec, node, &mut fields, scope),
            role => {
                self.unknown(node, role.map(|(role, _)| role));
                return false;
            }
        };
        fields.finish();
        always
    }

    fn unknown(&self, node: &Node, role: Option<Role>) {
        let (cx, word) = (self.cx, node.name.text.as_str());
        let misplaced = |what, hint: String| Problem::new(format!("`{word}` is {what}"), hint);
        let actions = cx
            .registry
            .specs()
            .filter(|(role, _)| *role == Role::Action)
            .map(|(_, spec)| spec.name);
        let known = actions
            .chain(STRUCTURES.iter().map(|it| it.spec.name))
            .chain(cx.declarations.all("subtree").map(Node::title));
        let problem = match (role, word) {
            (Some(Role::Finder), _) => {
                misplaced("not an action", format!("write `pick {word} {{ … }}`"))
            }
            (Some(_), _) => misplaced("not an action", format!("write `if \"{word} …\" {{ … }}`")),
            (_, "state" | "any") => {
                misplaced("misplaced", "it belongs directly in a `machine`".into())
            }
            (_, "to" | "on-enter" | "on-exit") => {
                misplaced("misplaced", "it belongs directly in a `state`".into())
            }
            (_, "option") => misplaced("misplaced", "it belongs directly in a `utility`".into()),
            (_, "consider") => misplaced("misplaced", "it belongs directly in an `option`".into()),
            (_, "var" | "handling") => {
                misplaced("misplaced", "it belongs at the top of the brain".into())
            }
            (_, "else") => misplaced(
                "not a node",
                "put the `if` and this under `first`, which tries them in order".into(),
            ),
            _ => Problem::unknown("node", word, known),
        };
        cx.error(node.span(), problem);
    }

    /// Reports an error unless `node` has from `least` to `most` children.
    pub fn count(&self, node: &Node, children: usize, least: usize, most: usize) {
        let word = &node.name.text;
        let (wanted, hint) = match (least, most) {
            _ if (least..=most).contains(&children) => return,
            (_, 0) => ("no children", "to do one thing after another, put both under `steps`"),
            (2, _) => ("two children", "the first is the normal one, and the second interrupts it"),
            (_, 1) if children > 1 => {
                ("one child", "put them under `steps` to do all in order, or `first` to choose")
            }
            (_, 1) => ("one child", "write it in braces, on the same line: `{ … }`"),
            _ => ("at least one child", "write them in braces, on the same line: `{ … }`"),
        };
        self.cx.error(
            node.span(),
            Problem::new(format!("`{word}` takes {wanted}, and has {children}"), hint),
        );
    }

    /// Writes `kind` over the node's one child.
    fn decorate(&mut self, node: &Node, kind: NodeKind, scope: &Scope) -> bool {
        self.count(node, node.children.len(), 1, 1);
        self.node(node.span(), kind, |builder, _| builder.all(node, scope) == [true])
    }

    pub fn all(&mut self, node: &Node, scope: &Scope) -> Vec<bool> {
        node.children.iter().map(|child| self.tree(child, &node.name.text, scope)).collect()
    }

    fn composite(&mut self, node: &Node, kind: NodeKind, scope: &Scope) -> Vec<bool> {
        self.count(node, node.children.len(), 1, usize::MAX);
        self.node(node.span(), kind, |builder, _| builder.all(node, scope))
    }

    /// A composite that takes the first child to give an action.
    fn choice(&mut self, node: &Node, kind: NodeKind, scope: &Scope) -> bool {
        let certain = self.composite(node, kind, scope).iter().position(|always| *always);
        if let Some([before, after, ..]) = certain.map(|at| &node.children[at..])
            // A reactive tree goes on to a lower child when a higher one fails.
            && (node.is("first") || before.is("idle"))
            && !before.args.iter().any(|arg| arg.text.contains('$'))
        {
            self.never(
                after.span(),
                &format!("the `{}` before it always gives an action", before.name.text),
            );
        }
        certain.is_some()
    }

    pub fn never(&self, at: Span, why: &str) {
        self.cx.warning(at, Problem::new("this can never run", why));
    }

    /// A setting that may also be written as the node's first argument.
    pub fn leading<'f>(&self, fields: &mut Fields<'f>, key: &'f str) -> Option<&'f Value> {
        fields.value(key).or_else(|| fields.next_arg())
    }

    fn required<'f>(
        &self,
        node: &Node,
        fields: &mut Fields<'f>,
        key: &'f str,
        example: &str,
    ) -> Option<&'f Value> {
        let (value, word) = (self.leading(fields, key), &node.name.text);
        if value.is_none() {
            let what = if key == "when" { "a condition".to_owned() } else { format!("its {key}") };
            self.cx.error(
                node.span(),
                Problem::new(
                    format!("`{word}` needs {what}"),
                    format!("write `{word} {example} {{ … }}`"),
                ),
            );
        }
        value
    }

    /// The node's condition, which it must have.
    fn guard(&mut self, node: &Node, fields: &mut Fields, scope: &Scope) -> Term {
        let stand_in = Value { text: "has-target".into(), span: node.span() };
        let value = self.required(node, fields, "when", "\"distance < 3\"");
        self.condition(value.unwrap_or(&stand_in), scope, None)
    }

    fn structure(&mut self, node: &Node, parent: &str, fields: &mut Fields, scope: &Scope) -> bool {
        let at = node.span();
        match node.name.text.as_str() {
            "first" => self.choice(node, NodeKind::First, scope),
            "reactive" => {
                let every = fields
                    .value("every")
                    .and_then(|value| self.fixed(value, scope, Unit::Ticks, (1, 3600)));
                let kind = NodeKind::Reactive {
                    interval: every.map_or(6, Number::ticks) as u16,
                    due: self.slots(at, 1),
                };
                self.choice(node, kind, scope)
            }
            "steps" => self.composite(node, NodeKind::Steps, scope).first() == Some(&true),
            "sequence" => {
                if parent == "sequence" {
                    let hint = "the inner one gives one action each time round; to run all of them in a row, write `steps`";
                    self.cx.warning(
                        at,
                        Problem::new("this `sequence` is directly inside another", hint),
                    );
                }
                let cursor = self.slots(at, 1);
                self.composite(node, NodeKind::Sequence { cursor }, scope);
                false
            }
            "random" => {
                let weights = node
                    .children
                    .iter()
                    .map(|child| self.weight(child.prop("weight"), scope, at, 1));
                let kind = NodeKind::Random { weights: weights.collect() };
                let is_plain = node.children.iter().all(|child| child.prop("weight").is_none());
                self.composite(node, kind, scope).iter().all(|always| *always) && is_plain
            }
            word @ ("if" | "while") => {
                let term = self.guard(node, fields, scope);
                let (when, holds) = (self.write(term), word == "while");
                let ends = holds.then(|| fields.value("ends")).flatten();
                let endings = unit::choice("ending", &[("failed", false), ("done", true)]);
                let kind = match ends.and_then(|it| self.cx.read(scope.params.follow(it), endings))
                {
                    Some(true) => NodeKind::While { when },
                    _ => NodeKind::If { when, holds },
                };
                self.decorate(node, kind, &term.narrow(scope))
                    && term.constant() == Some(Number::ONE)
            }
            "pick" => self.pick(node, fields, scope),
            "trigger" => self.trigger(node, fields, scope),
            "switch" => self.switch(node, scope),
            "chance" => self.chance(node, fields, scope),
            "cooldown" => self.cooldown(node, fields, scope),
            "once" => {
                let time = self.literal(at, Number::MAX);
                self.block(node, time, true, scope)
            }
            "exit" => {
                self.count(node, node.children.len(), 0, 0);
                self.keep_first(node, "ends a delegation", scope);
                if !scope.delegated {
                    let hint = "`exit` belongs in a subtree that is entered with `delegate`";
                    self.cx.error(at, Problem::new("`exit` has nothing to return to", hint));
                }
                self.node(at, NodeKind::Exit, |_, _| true)
            }
            "utility" => self.utility(node, fields, scope),
            "parallel" => self.parallel(node, fields, scope),
            "machine" => self.machine(node, scope),
            "phases" => self.phases(node, scope),
            "table" => self.table(node, fields, scope),
            _ => self.reuse(node, fields, scope),
        }
    }

    fn action(&mut self, spec: &Spec, node: &Node, fields: &mut Fields, scope: &Scope) -> bool {
        self.count(node, node.children.len(), 0, 0);
        let call = self.call(Role::Action, spec, &node.name, fields, scope);
        if spec.name == "todo" {
            let note = node
                .args
                .first()
                .or(node.prop("note"))
                .map_or("it stands still", |note| &note.text);
            self.cx.warning(node.span(), Problem::new("this action is unfinished", note));
        }
        let (lasts, timeout) = (fields.value("for"), fields.value("timeout"));
        if let Some((timeout, _)) = timeout.zip(lasts) {
            let hint = "`for` ends an action as done, and `timeout` as failed; keep one";
            self.cx.error(
                timeout.span,
                Problem::new("an action takes `for` or `timeout`, not both", hint),
            );
        }
        let time = match lasts.or(timeout) {
            Some(value) => self.time(value, scope).map(|term| self.write(term)),
            None => spec.lasts.map(|ticks| self.literal(node.span(), Number::whole(ticks.into()))),
        };
        let limit = time.map(|time| Limit { time, fails: timeout.is_some() });
        let (id, content) = (self.next(), self.content);
        self.label(id, spec.name);
        let args = call.map(|call| self.brain.calls[call].args.clone()).unwrap_or_default();
        self.check_side(node, spec, &args, scope);
        if let Some(Arg::Motion(motion)) = args.iter().find(|arg| matches!(arg, Arg::Motion(_))) {
            self.label(id, &content.motions[*motion].name);
        }
        let kind = NodeKind::Action { call: call.unwrap_or_default(), limit };
        self.node(node.span(), kind, |_, _| call.is_some() && ALWAYS_READY.contains(&spec.name))
    }

    /// Looks for what `name` finds, and gives the scope that has it.
    fn search(
        &mut self,
        name: &Value,
        fields: &mut Fields,
        scope: &Scope,
    ) -> Option<(Search, Scope)> {
        let (registry, name) = (self.cx.registry, scope.params.follow(name));
        let Some((Role::Finder, spec)) = registry.spec(&name.text) else {
            let known = registry
                .specs()
                .filter(|(role, _)| *role == Role::Finder)
                .map(|(_, spec)| spec.name);
            self.cx.unknown(name.span, "thing to pick:", &name.text, known);
            return None;
        };
        let finder = self.call(Role::Finder, spec, name, fields, scope).unwrap_or_default();
        let into = self.slots(name.span, 2);
        let mut inner = scope.clone().with(spec.output?, Some(Subject::Passed(into)));
        inner.attacked |= spec.name == "attacker";
        Some((Search { finder, into }, inner))
    }

    fn pick(&mut self, node: &Node, fields: &mut Fields, scope: &Scope) -> bool {
        let (name, when) =
            (self.required(node, fields, "finder", "nearest-player"), fields.value("when"));
        let Some((search, inner)) = name.and_then(|name| self.search(name, fields, scope)) else {
            fields.forgive();
            return false;
        };
        // A game's finder may have a parameter of this name, and then keeps it.
        let finder = name.and_then(|name| self.cx.registry.spec(&scope.params.follow(name).text));
        let is_free =
            finder.is_none_or(|(_, spec)| spec.params.iter().all(|it| it.name != "every"));
        let every = is_free.then(|| fields.value("every")).flatten();
        let every = every.and_then(|it| self.fixed(it, scope, Unit::Ticks, (1, 36_000)));
        let term = when.map(|when| self.condition(when, &inner, None));
        let when = term.map(|term| self.write(term));
        let kind = every.map_or(NodeKind::Pick(search), |every| {
            let (interval, due) = (every.ticks() as u16, self.slots(node.span(), 1));
            NodeKind::Repick { search, when, interval, due }
        });
        match term.zip(when) {
            None => _ = self.decorate(node, kind, &inner),
            Some((term, when)) => self.node(node.span(), kind, |builder, _| {
                builder.decorate(node, NodeKind::If { when, holds: false }, &term.narrow(&inner));
            }),
        }
        false
    }

    fn trigger(&mut self, node: &Node, fields: &mut Fields, scope: &Scope) -> bool {
        self.count(node, node.children.len(), 2, 2);
        let (finder, mut search, mut other) = (fields.value("pick"), None, scope.clone());
        let when = match finder {
            Some(_) => self.leading(fields, "when"),
            None => self.required(node, fields, "when", "\"distance < 3\""),
        };
        if let Some(name) = finder {
            let Some(found) = self.search(name, fields, scope) else {
                fields.forgive();
                return false;
            };
            (search, other) = (Some(found.0), found.1);
        }
        let term = when.map(|when| self.condition(when, &other, None));
        let other = term.map_or(other.clone(), |term| term.narrow(&other));
        let kind = NodeKind::Trigger { search, when: term.map(|term| self.write(term)) };
        self.node(node.span(), kind, |builder, _| {
            let scopes = std::iter::once(scope).chain(std::iter::repeat(&other));
            let all = node
                .children
                .iter()
                .zip(scopes)
                .map(|(child, scope)| builder.tree(child, "trigger", scope));
            all.collect::<Vec<_>>().first() == Some(&true)
        })
    }

    fn switch(&mut self, node: &Node, scope: &Scope) -> bool {
        self.count(node, node.children.len(), 1, usize::MAX);
        let (cx, mut settled) = (self.cx, false);
        self.node(node.span(), NodeKind::Switch, |builder, _| {
            for case in &node.children {
                let mut fields = cx.fields(case);
                fields.children();
                let term = match case.name.text.as_str() {
                    "case" => builder.guard(case, &mut fields, scope),
                    "otherwise" => builder.condition(
                        &Value { text: "yes".into(), span: case.span() },
                        scope,
                        None,
                    ),
                    word => {
                        return cx.unknown(
                            case.span(),
                            "part of a `switch`:",
                            word,
                            ["case", "otherwise"],
                        );
                    }
                };
                fields.finish();
                if std::mem::replace(&mut settled, case.is("otherwise")) {
                    builder.never(case.span(), "the `otherwise` before it always holds");
                }
                let kind = NodeKind::If { when: builder.write(term), holds: false };
                builder.decorate(case, kind, &term.narrow(scope));
            }
        });
        false
    }

    fn chance(&mut self, node: &Node, fields: &mut Fields, scope: &Scope) -> bool {
        let percent = self.required(node, fields, "percent", "\"30%\"");
        let percent = percent.and_then(|value| self.amount(value, scope, Unit::Percent, (0, 100)));
        let occasion = match fields
            .value("per")
            .map(|value| (value, scope.params.follow(value).text.as_str()))
        {
            None if scope.attacked => Occasion::Attack,
            Some((_, "attack")) => Occasion::Attack,
            None | Some((_, "choice")) => Occasion::Choice,
            Some((value, word)) if word.starts_with(char::is_alphabetic) => {
                let hint = "write per=attack, per=choice, or a time such as per=\"2s\"";
                self.cx.error(value.span, Problem::new(format!("unknown occasion `{word}`"), hint));
                Occasion::Choice
            }
            Some((value, _)) => Occasion::Every(
                self.fixed(value, scope, Unit::Ticks, (1, 36_000)).map_or(1, Number::ticks) as u16,
            ),
        };
        let percent = percent.map(|term| self.write(term)).unwrap_or_default();
        let latch = self.slots(node.span(), 1);
        self.decorate(node, NodeKind::Chance { percent, occasion, latch }, scope);
        false
    }

    fn cooldown(&mut self, node: &Node, fields: &mut Fields, scope: &Scope) -> bool {
        let (at, exactly) = (node.span(), fields.value("exactly"));
        let value = exactly.or_else(|| self.required(node, fields, "range", "\"2s\""));
        let term = value.and_then(|value| self.time(value, scope));
        let mut time = term.map(|term| self.write(term)).unwrap_or_default();
        if exactly.is_none() && term.is_some_and(|term| !term.random) {
            let zero = self.literal(at, Number::ZERO);
            time = self.expr(at, Expr::Uniform(zero, time));
        }
        let from = fields.value("from").map(|value| scope.params.follow(value));
        let ends = unit::choice("moment", &[("end", false), ("start", true)]);
        let from_start = from.and_then(|word| self.cx.read(word, ends)).unwrap_or(false);
        self.block(node, time, from_start, scope)
    }

    /// Writes a node that blocks its child for `time` after each use.
    fn block(&mut self, node: &Node, time: ExprId, from_start: bool, scope: &Scope) -> bool {
        let (until, instance) = (self.slots(node.span(), 1), scope.instance);
        self.timers.all.push(Timer {
            node: self.next(),
            until: Some(until),
            group: None,
            instance,
        });
        self.decorate(node, NodeKind::Cooldown { time, from_start, until }, scope);
        false
    }
}
