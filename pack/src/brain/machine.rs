//! State machines, and phases, which are a machine that only goes forward.

use aggro_sim::brain::{
    CallId, Handling, MAX_HOOKS, MAX_ROWS, NodeId, NodeKind, Number, ObjectKind, Phase, Role,
    State, Subject, Transition, Unit,
};

use super::builder::{Builder, MachineSlots};
use super::scope::{PlayerSource, Scope};
use super::term::Term;
use crate::report::{Problem, Span};
use crate::schema::unit;
use crate::syntax::{Node, Value};

/// A transition between states by their place in the machine. `from` is `None` for any state.
struct Edge {
    from: Option<usize>,
    to: usize,
    term: Term,
    at: Span,
    once: bool,
}

impl Edge {
    fn leaves(&self, state: usize) -> bool {
        self.from.map_or(self.to != state, |from| from == state)
    }
}

impl Builder<'_> {
    fn open_machine(&mut self, scope: &Scope) -> Scope {
        self.machines.push(MachineSlots::default());
        Scope { machine: Some(self.machines.len() - 1), ..scope.clone() }
    }

    /// The children of `node` that are called `word`, which must have different names.
    pub fn parts<'n>(&self, node: &'n Node, word: &str, others: &[&str]) -> Vec<&'n Node> {
        let mut parts: Vec<&Node> = Vec::new();
        for child in
            node.children.iter().filter(|child| !others.contains(&child.name.text.as_str()))
        {
            if !child.is(word) {
                let what = format!("part of a `{}`:", node.name.text);
                self.cx.unknown(
                    child.span(),
                    &what,
                    &child.name.text,
                    others.iter().copied().chain([word]),
                );
            } else if let Some(first) = parts.iter().find(|part| part.title() == child.title()) {
                let hint = format!("it is also at {}", self.cx.place(first.span()));
                self.cx.error(
                    child.title_span(),
                    Problem::new(format!("there are two of the {word} `{}`", child.title()), hint),
                );
            } else if parts.len() == MAX_ROWS {
                self.cx.error(
                    child.span(),
                    format!("there may be at most {MAX_ROWS} of `{word}` here"),
                );
                break;
            } else {
                parts.push(child);
            }
        }
        if node.children.iter().all(|child| others.contains(&child.name.text.as_str())) {
            let order = if word == "option" { "" } else { "; the first is where it starts" };
            let hint = format!("write `{word} NAME {{ … }}` in it{order}");
            self.cx.error(
                node.span(),
                Problem::new(format!("`{}` needs at least one {word}", node.name.text), hint),
            );
        }
        parts
    }

    pub fn machine(&mut self, node: &Node, scope: &Scope) -> bool {
        let (scope, states) = (self.open_machine(scope), self.parts(node, "state", &["any"]));
        let mut edges = Vec::new();
        for any in node.children.iter().filter(|child| child.is("any")) {
            let mut fields = self.cx.fields(any);
            let lines = fields.all("to");
            fields.finish();
            edges.extend(
                lines.into_iter().filter_map(|line| self.edge(line, None, &states, &scope)),
            );
        }
        for (from, state) in states.iter().enumerate() {
            let lines = state.children.iter().filter(|line| line.is("to"));
            edges.extend(lines.filter_map(|line| self.edge(line, Some(from), &states, &scope)));
        }
        if let Some(edge) = edges.get(MAX_ROWS - 1) {
            self.cx
                .error(edge.at, format!("a machine must have fewer than {MAX_ROWS} transitions"));
            return false;
        }
        let is_whole = edges.len()
            == node
                .children
                .iter()
                .flat_map(|it| &it.children)
                .filter(|line| line.is("to"))
                .count();
        if is_whole {
            self.find_unreachable(&states, &edges);
        }
        let unguarded = unguarded(&states, &edges, scope.subject(ObjectKind::Player).is_some());

        self.node(node.span(), NodeKind::Machine { any: Vec::new() }, |builder, machine| {
            let mut ids = Vec::new();
            for (from, (state, way_in)) in states.iter().zip(unguarded).enumerate() {
                let (mut inner, reliance) = (scope.clone(), builder.relies.len());
                builder.relies.push(false);
                inner.player = match (way_in, scope.subject(ObjectKind::Player)) {
                    (_, Some(Subject::Passed(_))) => inner.player,
                    (Some(at), _) => PlayerSource::Unguarded((state.title().to_owned(), at).into()),
                    (None, _) => PlayerSource::State(reliance),
                };
                ids.push(builder.next());
                builder.state(state, &["final"], &inner);
                if builder.relies[reliance] && from > 0 {
                    // A state's target can still vanish while the state runs, which restarts the
                    // machine.
                    let lost = Value { text: "not has-target".into(), span: state.title_span() };
                    let term = builder.condition(&lost, &scope, None);
                    edges.push(Edge { from: Some(from), to: 0, term, at: lost.span, once: false });
                }
                if let (true, PlayerSource::State(outer)) =
                    (builder.relies[reliance] && from == 0, &scope.player)
                {
                    builder.relies[*outer] = true;
                }
            }
            builder.join(machine, &ids, &edges, &scope);
        });
        true
    }

    fn edge(
        &mut self,
        line: &Node,
        from: Option<usize>,
        states: &[&Node],
        scope: &Scope,
    ) -> Option<Edge> {
        let mut fields = self.cx.fields(line);
        let to = fields.arg("the name of a state", |name: &str| {
            let found = states.iter().position(|state| state.title() == name);
            found.ok_or_else(|| {
                Problem::unknown("state", name, states.iter().map(|state| state.title()))
            })
        });
        let margin = fields
            .value("margin")
            .and_then(|it| self.fixed(it, scope, Unit::Plain, (0, 1_000_000)));
        let mut term =
            self.leading(&mut fields, "when").map(|when| self.condition(when, scope, margin));
        if let Some(after) = fields.value("after") {
            let ticks =
                self.fixed(after, scope, Unit::Ticks, (0, 216_000)).map_or(0, Number::ticks);
            let waited = Value { text: format!("time-in-state >= {ticks}"), span: after.span };
            let waited = self.condition(&waited, scope, None);
            term = Some(term.map_or(waited, |term| self.connect(false, waited, term)));
        }
        let once = fields.get("once", unit::flag).unwrap_or(false);
        fields.finish();
        if term.is_none() {
            let hint = "add when=\"distance < 3\", when=done or after=\"2s\"";
            self.cx.error(
                line.span(),
                Problem::new("this transition needs a condition or a time", hint),
            );
        }
        Some(Edge { from, to: to?, term: term?, at: line.span(), once })
    }

    fn find_unreachable(&self, states: &[&Node], edges: &[Edge]) {
        let mut reached = vec![0];
        for at in 0..states.len() {
            let Some(&from) = reached.get(at) else { break };
            for edge in edges.iter().filter(|edge| edge.leaves(from)) {
                if !reached.contains(&edge.to) {
                    reached.push(edge.to);
                }
            }
        }
        for (_, state) in states.iter().enumerate().filter(|(at, _)| !reached.contains(at)) {
            self.never(state.title_span(), "no transition leads to it from the first state");
        }
    }

    /// Gives the states of a machine their transitions, and the slots that their conditions read.
    fn join(&mut self, machine: NodeId, states: &[NodeId], edges: &[Edge], scope: &Scope) {
        if self.is_full(self.spans[usize::from(machine.0)]) {
            return;
        }
        for edge in edges {
            let once = edge.once.then(|| self.slots(edge.at, 1));
            let transition = Transition { to: states[edge.to], when: self.write(edge.term), once };
            match &mut self.brain.nodes[edge.from.map_or(machine, |from| states[from])].kind {
                NodeKind::Machine { any } => any.push(transition),
                NodeKind::State(state) => state.transitions.push(transition),
                _ => {}
            }
        }
        let MachineSlots { since, ending } =
            scope.machine.map(|at| self.machines[at]).unwrap_or_default();
        for id in states {
            if let NodeKind::State(state) = &mut self.brain.nodes[*id].kind {
                (state.since, state.ending) = (since, ending);
            }
        }
    }

    /// Compiles a state or a phase, which may have the settings that `settings` names.
    fn state(&mut self, node: &Node, settings: &[&'static str], scope: &Scope) {
        let mut fields = self.cx.fields(node);
        fields.children();
        let name = fields.arg("a name", unit::name).unwrap_or_default();
        settings.iter().for_each(|key| _ = fields.value(key));
        fields.finish();
        let last =
            node.prop("final").and_then(|flag| self.cx.read(flag, unit::flag)).unwrap_or(false);
        let (enter, exit) =
            (self.hooks(node, "on-enter", scope), self.hooks(node, "on-exit", scope));
        let is_body = |line: &&Node| {
            !(line.is("on-enter") || line.is("on-exit") || (line.is("to") && node.is("state")))
        };
        self.count(node, node.children.iter().filter(is_body).count(), 0, 1);
        self.name(self.next(), &name);
        let state = State { enter, exit, last, ..State::default() };
        self.node(node.title_span(), NodeKind::State(state.into()), |builder, _| {
            node.children
                .iter()
                .filter(is_body)
                .for_each(|body| _ = builder.tree(body, "state", scope));
        });
    }

    fn hooks(&mut self, state: &Node, word: &str, scope: &Scope) -> Vec<CallId> {
        let (cx, mut calls) = (self.cx, Vec::new());
        for block in state.children.iter().filter(|line| line.is(word)) {
            let mut fields = cx.fields(block);
            let lines = fields.children();
            fields.finish();
            for line in lines {
                let instant =
                    cx.registry.specs().filter(|(_, spec)| spec.instant).map(|(_, spec)| spec);
                let Some(spec) = instant.clone().find(|spec| line.is(spec.name)) else {
                    let names = instant.map(|spec| spec.name).collect::<Vec<_>>().join(", ");
                    let message = format!("`{}` cannot run in `{word}`", line.name.text);
                    cx.error(
                        line.span(),
                        Problem::new(
                            message,
                            format!("only actions that take no time can: {names}"),
                        ),
                    );
                    continue;
                };
                if calls.len() == MAX_HOOKS {
                    cx.error(line.span(), format!("`{word}` may run at most {MAX_HOOKS} actions"));
                }
                let mut fields = cx.fields(line);
                calls.extend(self.call(Role::Action, spec, &line.name, &mut fields, scope));
                fields.finish();
            }
        }
        calls
    }

    pub fn phases(&mut self, node: &Node, scope: &Scope) -> bool {
        if self.next() != NodeId(1) {
            let hint =
                "a health floor must hold at all times, so `phases` is the brain's first node";
            self.cx
                .error(node.span(), Problem::new("`phases` cannot be inside another node", hint));
        }
        let (scope, phases) = (self.open_machine(scope), self.parts(node, "phase", &[]));
        self.node(node.span(), NodeKind::Phases, |builder, machine| {
            let mut ids = Vec::new();
            for phase in phases {
                builder.phase(phase, ids.is_empty(), &scope);
                let settings: &[&str] =
                    if ids.is_empty() { &[] } else { &["health", "when", "floor"] };
                ids.push(builder.next());
                builder.state(phase, settings, &scope);
            }
            builder.join(machine, &ids, &[], &scope);
        });
        true
    }

    fn phase(&mut self, node: &Node, is_first: bool, scope: &Scope) {
        let (cx, given) = (self.cx, |key| node.prop(key).filter(|_| !is_first));
        let health = given("health").and_then(|it| self.fixed(it, scope, Unit::Percent, (0, 99)));
        let health = health.map(|percent| percent.units() as u8);
        let when = given("when")
            .map(|when| self.condition(when, scope, None))
            .map(|term| self.write(term));
        let floor = given("floor").and_then(|flag| cx.read(scope.params.follow(flag), unit::flag));
        let earlier = self.brain.phases.iter().filter_map(|phase| phase.health).min();
        let problem = match given("health") {
            None if !is_first && when.is_none() => {
                Some(("nothing begins this phase", "add health=\"50%\" or when=\"…\""))
            }
            None if floor == Some(true) => Some(("a floor needs a `health`", "add health=\"50%\"")),
            _ if earlier.zip(health).is_some_and(|(earlier, own)| own >= earlier) => Some((
                "this phase must begin at less health than those before it",
                "list phases in the order in which they happen",
            )),
            _ => None,
        };
        problem
            .into_iter()
            .for_each(|(message, hint)| cx.error(node.title_span(), Problem::new(message, hint)));
        self.brain.phases.push(Phase {
            name: node.title().to_owned(),
            health,
            when,
            floor: floor.unwrap_or(false),
        });
    }

    pub fn handling(&mut self, line: &Node, scope: &Scope) {
        let mut fields = self.cx.fields(line);
        let mut rate =
            |key| fields.value(key).and_then(|it| self.fixed(it, scope, Unit::Plain, (0, 60)));
        let (ease, aim_ease) = (rate("ease"), rate("aim-ease"));
        let drives = fields.get("drives", unit::flag).unwrap_or(false);
        fields.finish();
        self.brain.handling = Handling { ease, aim_ease, drives };
    }
}

/// For each state, a way into it that promises no target, if there is one.
fn unguarded(states: &[&Node], edges: &[Edge], supplied: bool) -> Vec<Option<Span>> {
    let mut ways = vec![None; states.len()];
    if let Some(first) = states.first().filter(|_| !supplied) {
        ways[0] = Some(first.title_span());
    }
    loop {
        let opens = |edge: &&Edge| {
            let from_unguarded =
                (0..ways.len()).any(|from| ways[from].is_some() && edge.leaves(from));
            ways[edge.to].is_none()
                && !edge.term.needs_player()
                && (edge.term.is_about_absence() || from_unguarded)
        };
        let Some(edge) = edges.iter().find(opens) else { return ways };
        ways[edge.to] = Some(edge.at);
    }
}
