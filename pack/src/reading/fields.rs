//! Reads one node's arguments and settings by name, and reports whatever is left over. Brains use
//! it directly, since their nodes have a `Spec`. A block of the schema is read through `Settings`.

use std::collections::BTreeSet;

use crate::files::extension;
use crate::reading::Cx;
use crate::report::{Problem, Span};
use crate::schema::unit::Unit;
use crate::syntax::{Node, Value};

/// A setting may be written `key=value` or as a child `key value`. Every getter reports its own
/// faults and gives `None` for them, so ask for everything before using `?`, then call `finish`.
#[must_use = "call `finish` to report unknown settings"]
pub struct Fields<'a> {
    cx: &'a Cx<'a>,
    node: &'a Node,
    args_taken: usize,
    asked: BTreeSet<&'a str>,
    children_taken: bool,
}

impl<'a> Fields<'a> {
    pub fn new(cx: &'a Cx<'a>, node: &'a Node) -> Fields<'a> {
        Fields { cx, node, args_taken: 0, asked: BTreeSet::new(), children_taken: false }
    }

    /// Where the node's name is.
    pub fn span(&self) -> Span {
        self.node.span()
    }

    pub fn args_left(&self) -> usize {
        self.node.args.len() - self.args_taken
    }

    /// The next argument as written, if there is one.
    pub fn next_arg(&mut self) -> Option<&'a Value> {
        let value = self.node.args.get(self.args_taken)?;
        self.args_taken += 1;
        Some(value)
    }

    /// The next argument, which must be there. `what` completes "`node` needs …".
    pub fn arg<U: Unit>(&mut self, what: &str, unit: U) -> Option<U::Out> {
        let Some(value) = self.next_arg() else {
            self.report_missing_arg(what);
            return None;
        };
        self.cx.read(value, unit)
    }

    pub(super) fn report_missing_arg(&self, what: &str) {
        let name = &self.node.name.text;
        let hint = format!("write it after `{name}`, on the same line");
        self.cx.error(self.node.span(), Problem::new(format!("`{name}` needs {what}"), hint));
    }

    /// The arguments not yet taken.
    pub fn rest(&mut self) -> &'a [Value] {
        let from = std::mem::replace(&mut self.args_taken, self.node.args.len());
        &self.node.args[from..]
    }

    /// Takes the children, to be read as something other than settings. Call it first.
    pub fn children(&mut self) -> &'a [Node] {
        self.children_taken = true;
        &self.node.children
    }

    /// Every setting called `key`.
    pub fn all(&mut self, key: &'a str) -> Vec<&'a Node> {
        self.asked.insert(key);
        self.settings().filter(|setting| setting.is(key)).collect()
    }

    /// The setting called `key`, which may be given once.
    pub fn one(&mut self, key: &'a str) -> Option<&'a Node> {
        let all = self.all(key);
        for again in all.iter().skip(1).take_while(|_| !self.cx.is_flooded()) {
            let hint = format!("it is also at {}", self.cx.place(all[0].span()));
            self.cx.error(again.span(), Problem::new(format!("`{key}` is given twice"), hint));
        }
        all.first().copied()
    }

    /// The one value of the setting `key`, as written.
    pub fn value(&mut self, key: &'a str) -> Option<&'a Value> {
        let setting = self.one(key)?;
        let mut inner = Fields::new(self.cx, setting);
        inner.next_arg().or_else(|| inner.arg("a value", |_: &str| Ok(None))?);
        inner.finish();
        setting.args.first()
    }

    /// An optional setting.
    pub fn get<U: Unit>(&mut self, key: &'a str, unit: U) -> Option<U::Out> {
        self.value(key).and_then(|value| self.cx.read(value, unit))
    }

    /// Reports an error if the setting `key` is missing.
    pub fn require(&self, key: &str) {
        if !self.settings().any(|setting| setting.is(key)) {
            let message = format!("`{}` needs `{key}`", self.node.name.text);
            let in_kdl = extension(&self.cx.source(self.span()).path) == "kdl";
            let hint =
                if in_kdl { format!("add {key}=…") } else { "fill in that cell".to_owned() };
            self.cx.error(self.span(), Problem::new(message, hint));
        }
    }

    /// Takes each setting whose key `is_allowed`, for the caller to judge.
    pub fn allow(&mut self, mut is_allowed: impl FnMut(&str) -> bool) {
        self.asked
            .extend(self.settings().map(|line| &*line.name.text).filter(|key| is_allowed(key)));
    }

    /// Takes whatever is left, when an earlier fault leaves no way to judge it.
    pub fn forgive(&mut self) {
        self.rest();
        self.allow(|_| true);
    }

    /// Reports each argument and setting that nothing asked for.
    pub fn finish(self) {
        self.finish_among(self.asked.iter().copied());
    }

    /// Reports what nothing asked for, and suggests the nearest of `known` for an unknown setting.
    pub(super) fn finish_among<'k>(&self, known: impl Iterator<Item = &'k str> + Clone) {
        let name = &self.node.name.text;
        if let Some(extra) = self.node.args.get(self.args_taken) {
            let message = format!("`{name}` does not take `{}` here", extra.text);
            let hint = match extra.text.starts_with(|c: char| c.is_ascii_digit())
                || self.args_taken == 0
            {
                true => "write a setting as key=value",
                false => {
                    "write a setting as key=value, a unit inside quotes as \"2s\", and `;` between two lines"
                }
            };
            self.cx.error(extra.span, Problem::new(message, hint));
        }
        let mut unknown =
            self.settings().filter(|it| !self.asked.contains(&*it.name.text)).peekable();
        if unknown.peek().is_some() {
            let what = format!("`{name}` setting");
            unknown.for_each(|it| self.cx.unknown(it.span(), &what, &it.name.text, known.clone()));
        }
    }

    pub(super) fn has_children_as_settings(&self) -> bool {
        !self.children_taken
    }

    fn settings(&self) -> impl Iterator<Item = &'a Node> + use<'a> {
        let children = if self.children_taken { &[] } else { self.node.children.as_slice() };
        self.node.props.iter().chain(children)
    }
}
