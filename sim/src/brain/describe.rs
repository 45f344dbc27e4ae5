//! Compiled nodes in words, for a reader who has no source files.

use super::{Brain, CallId, Comparison, Expr, ExprId, NodeId, NodeKind, Number, Operator, Value};
use crate::content::Content;

impl Brain {
    /// What the author called a node, if anything. The outermost name wins.
    pub fn name_of(&self, node: NodeId) -> Option<&str> {
        let at = self.names.partition_point(|(named, _)| *named < node);
        self.names.get(at).filter(|(named, _)| *named == node).map(|(_, name)| name.as_str())
    }

    /// The word that begins a node in its source, such as `first` or `chase`.
    pub fn word<'a>(&self, node: NodeId, content: &'a Content) -> &'a str {
        match self.nodes[node].kind {
            NodeKind::Action { call, .. } => &content.brains.types[self.calls[call].node].0,
            NodeKind::Root => "brain",
            NodeKind::Sequence { .. } => "sequence",
            NodeKind::First => "first",
            NodeKind::Random { .. } => "random",
            NodeKind::If { holds: false, .. } => "if",
            NodeKind::If { holds: true, .. } | NodeKind::While { .. } => "while",
            NodeKind::Pick(_) | NodeKind::Repick { .. } => "pick",
            NodeKind::Utility(_) => "utility",
            NodeKind::Candidate(_) => "option",
            NodeKind::Parallel { .. } => "parallel",
            NodeKind::Meanwhile => "meanwhile",
            NodeKind::Trigger { .. } => "trigger",
            NodeKind::Delegate { .. } => "delegate",
            NodeKind::Exit => "exit",
            NodeKind::Machine { .. } => "machine",
            NodeKind::Phases => "phases",
            NodeKind::State(_) => "state",
            NodeKind::Table => "table",
            NodeKind::Row(_) => "row",
            NodeKind::Switch => "switch",
            NodeKind::Reactive { .. } => "reactive",
            NodeKind::Steps => "steps",
            NodeKind::Chance { .. } => "chance",
            NodeKind::Cooldown { time, .. } if self.exprs[time] == Expr::Constant(Number::MAX) => {
                "once"
            }
            NodeKind::Cooldown { .. } => "cooldown",
        }
    }

    /// A node's name, or failing that its word.
    pub fn title<'a>(&'a self, node: NodeId, content: &'a Content) -> &'a str {
        self.name_of(node).unwrap_or(self.word(node, content))
    }

    /// An expression, much as its author wrote it.
    pub(super) fn spell(&self, expr: ExprId, content: &Content) -> String {
        Words { brain: self, content }.expr(expr)
    }

    /// A node in one line, such as `if distance < 3` or `attack(swing)`.
    pub fn describe(&self, node: NodeId, content: &Content) -> String {
        let (words, word) = (Words { brain: self, content }, self.word(node, content));
        let expr = |expr: Option<ExprId>| expr.map(|expr| words.expr(expr));
        let details = match self.nodes[node].kind {
            NodeKind::Action { call, .. } => [Some(words.call(call)), None],
            NodeKind::Root => [Some(self.name.clone()), None],
            NodeKind::If { when, .. } => [expr(Some(when)), None],
            NodeKind::While { when } => [expr(Some(when)), Some("ends=done".to_owned())],
            NodeKind::Repick { search, interval, .. } => {
                [Some(words.call(search.finder)), Some(format!("every {interval} ticks"))]
            }
            NodeKind::Parallel { until_second: true } => [Some("until=second".to_owned()), None],
            NodeKind::Pick(search) => [Some(words.call(search.finder)), None],
            NodeKind::Trigger { search, when } => {
                [search.map(|it| words.call(it.finder)), expr(when)]
            }
            NodeKind::Row(row) => [
                Some(format!("priority {}", row.priority)),
                expr(row.when).map(|it| format!("if {it}")),
            ],
            NodeKind::Chance { percent, .. } => [Some(words.expr(percent) + "%"), None],
            NodeKind::Cooldown { time, .. } if word != "once" => {
                [Some(words.expr(time) + " ticks"), None]
            }
            _ => [None, None],
        };
        let word =
            (!matches!(self.nodes[node].kind, NodeKind::Action { .. })).then(|| word.to_owned());
        let name = self.name_of(node).map(|name| format!("[{name}]"));
        [word, name].into_iter().chain(details).flatten().collect::<Vec<_>>().join(" ")
    }
}

struct Words<'a> {
    brain: &'a Brain,
    content: &'a Content,
}

impl Words<'_> {
    /// A call, with those of its parameters that name something.
    fn call(&self, call: CallId) -> String {
        let (call, content) = (&self.brain.calls[call], self.content);
        let named = call.args.first().and_then(|arg| match *arg {
            Value::Motion(id) => Some(&content.motions[id].name),
            Value::Kind(id) => Some(&content.kinds[id].name),
            Value::Modifier(id) => Some(&content.modifiers[id].name),
            Value::Meter(id) => Some(&content.meters[id]),
            Value::Part(id) => Some(&content.parts[id]),
            Value::Query(id) => Some(&content.queries[id].name),
            Value::Role(id) => Some(&content.roles[id]),
            Value::Signal(id) => Some(&content.brains.signals[id]),
            Value::Variable(at) => Some(&self.brain.variables[usize::from(at)].name),
            Value::Cooldown(at) => Some(&self.brain.cooldowns[usize::from(at)].name),
            Value::Text(ref text) => Some(text),
            Value::Absent | Value::Number(_) | Value::Amount(_) => None,
        });
        let name = &content.brains.types[call.node].0;
        named.map_or_else(|| name.clone(), |first| format!("{name}({first})"))
    }

    fn operand(&self, id: ExprId, outer: u8) -> String {
        let text = self.expr(id);
        if self.tightness(id) < outer { format!("({text})") } else { text }
    }

    fn tightness(&self, id: ExprId) -> u8 {
        match self.brain.exprs[id] {
            Expr::Or(..) => 0,
            Expr::And(..) => 1,
            Expr::Not(_) => 2,
            Expr::Compare(..) => 3,
            Expr::Arithmetic(Operator::Add | Operator::Subtract, ..) => 4,
            Expr::Arithmetic(Operator::Multiply | Operator::Divide, ..) => 5,
            _ => 6,
        }
    }

    fn expr(&self, id: ExprId) -> String {
        let (brain, own) = (self.brain, self.tightness(id));
        let infix =
            |a, sign, b| format!("{} {sign} {}", self.operand(a, own), self.operand(b, own + 1));
        let function = |name| {
            let operands = brain.exprs[id].operands().into_iter().map(|operand| self.expr(operand));
            format!("{name}({})", operands.collect::<Vec<_>>().join(", "))
        };
        match brain.exprs[id] {
            Expr::Constant(number) => number.to_string(),
            Expr::Variable(slot) => {
                let variable = brain.variables.iter().find(|variable| variable.slot == slot);
                variable.map_or("ending", |variable| &variable.name).to_owned()
            }
            Expr::Since(_) => "time-in-state".into(),
            Expr::Call(call) => self.call(call),
            Expr::LastAction(ref runs) => {
                let node =
                    runs.first().map(|(node, _)| *node).filter(|node| brain.nodes.has(*node));
                format!("last-action({})", node.map_or("", |node| brain.title(node, self.content)))
            }
            Expr::Not(a) => format!("not {}", self.operand(a, own)),
            Expr::And(a, b) => infix(a, "and", b),
            Expr::Or(a, b) => infix(a, "or", b),
            Expr::Compare(comparison, a, b) => {
                let sign = match comparison {
                    Comparison::Less => "<",
                    Comparison::AtMost => "<=",
                    Comparison::Equal => "=",
                    Comparison::Unequal => "!=",
                    Comparison::AtLeast => ">=",
                    Comparison::Greater => ">",
                };
                infix(a, sign, b)
            }
            Expr::Arithmetic(Operator::Add, a, b) => infix(a, "+", b),
            Expr::Arithmetic(Operator::Subtract, a, b) => infix(a, "-", b),
            Expr::Arithmetic(Operator::Multiply, a, b) => infix(a, "*", b),
            Expr::Arithmetic(Operator::Divide, a, b) => infix(a, "/", b),
            Expr::Arithmetic(Operator::Min, ..) => function("min"),
            Expr::Arithmetic(Operator::Max, ..) => function("max"),
            Expr::If(..) => function("if"),
            Expr::Uniform(..) => function("uniform"),
            Expr::Triangular(..) => function("triangular"),
            Expr::Bell(..) => function("bell"),
            Expr::Weighted(_) => function("weighted"),
        }
    }
}
