//! Subtrees, which are copied in wherever they are used or delegated to.

use std::collections::BTreeSet;

use aggro_sim::brain::{NodeKind, ObjectKind, Role, Subject, Takeover};

use super::builder::Builder;
use super::scope::{Params, Scope};
use crate::reading::Fields;
use crate::report::Problem;
use crate::schema::unit;
use crate::syntax::{Node, Value};

/// The settings of a use of a subtree that are not its parameters.
pub const RESERVED: &[&str] = &["name", "weight", "pass", "handoff", "retarget"];
const OBJECTS: &[(&str, ObjectKind)] =
    &[("player", ObjectKind::Player), ("ally", ObjectKind::Ally), ("item", ObjectKind::Item)];

impl Builder<'_> {
    /// `use NAME` or `delegate NAME`.
    pub fn reuse(&mut self, node: &Node, fields: &mut Fields, scope: &Scope) -> bool {
        let Some(name) = fields.next_arg().map(|name| scope.params.follow(name)) else {
            fields.arg("the name of a subtree", unit::text);
            fields.forgive();
            return false;
        };
        if node.is("use") {
            return self.call_subtree(name, node, fields, scope);
        }
        self.keep_first(node, "hands over to another tree", scope);
        let mut flag = |key| {
            fields.value(key).and_then(|it| self.cx.read(scope.params.follow(it), unit::flag))
        };
        let (handoff, retarget) =
            (flag("handoff").unwrap_or(true), flag("retarget").unwrap_or(true));
        let listed = fields.value("pass").map(|list| self.objects(scope.params.follow(list)));
        let (mut inner, mut passed, mut takeover) =
            (Scope { delegated: true, ..scope.clone() }, Vec::new(), None);
        for &(_, kind) in OBJECTS {
            let subject = match &listed {
                Some(kinds) if kinds.contains(&kind) => {
                    self.supply(Role::Action, kind, &node.name, scope).or(Some(Subject::Target))
                }
                Some(_) => None,
                // The target is not passed unasked, so that its policy can still change it.
                None if scope.subject(kind) == Some(Subject::Target) => continue,
                None => scope.subject(kind),
            };
            inner = inner.with(kind, subject);
            passed.extend(subject);
            if let Some(player) = subject.filter(|_| retarget && kind == ObjectKind::Player) {
                takeover = Some(Takeover { player, handoff, earlier: self.slots(node.span(), 3) });
            }
        }
        let always = passed.is_empty();
        self.node(node.span(), NodeKind::Delegate { passed, takeover }, |builder, _| {
            builder.call_subtree(name, node, fields, &inner);
            always
        })
    }

    fn objects(&self, list: &Value) -> Vec<ObjectKind> {
        let words = list.text.split([' ', ',']).filter(|word| !matches!(*word, "" | "none"));
        let words = words.map(|word| Value { text: word.to_owned(), span: list.span });
        words.filter_map(|word| self.cx.read(&word, unit::choice("object", OBJECTS))).collect()
    }

    pub fn call_subtree(
        &mut self,
        name: &Value,
        node: &Node,
        fields: &mut Fields,
        scope: &Scope,
    ) -> bool {
        self.count(node, node.children.len(), 0, 0);
        let given = node.props.iter().filter(|prop| !RESERVED.contains(&prop.name.text.as_str()));
        let keys: BTreeSet<_> = given.clone().map(|prop| prop.name.text.as_str()).collect();
        fields.allow(|key| keys.contains(key));
        let Some(declaration) = self.cx.declaration("subtree", name) else { return false };
        let always =
            self.within("subtree", name, |builder| {
                let params =
                    Params::bind(builder.cx, declaration, given, (node.span(), &scope.params))?;
                builder.instances += 1;
                builder.name(builder.next(), declaration.title());
                Some(builder.body(
                    declaration,
                    Scope { params, instance: builder.instances, ..scope.clone() },
                ))
            });
        always.unwrap_or(false)
    }

    /// The variables and the one node of a brain or a subtree.
    pub fn body(&mut self, declaration: &Node, mut scope: Scope) -> bool {
        let mut nodes = Vec::new();
        for line in &declaration.children {
            match line.name.text.as_str() {
                "var" => self.declare(line, &mut scope),
                "handling" if declaration.is("brain") => self.handling(line, &scope),
                _ => nodes.push(line),
            }
        }
        if nodes.is_empty() && declaration.is("brain") {
            let hint = "write what it does in braces: `{ wander }`";
            self.cx
                .warning(declaration.title_span(), Problem::new("this brain does nothing", hint));
            return self.idle(declaration, &scope);
        }
        self.count(declaration, nodes.len(), 1, 1);
        nodes
            .into_iter()
            .map(|node| self.tree(node, &declaration.name.text, &scope))
            .collect::<Vec<_>>()
            == [true]
    }

    pub fn idle(&mut self, at: &Node, scope: &Scope) -> bool {
        let name = Value { text: "idle".into(), span: at.span() };
        self.tree(&Node { name, ..Node::default() }, "", scope)
    }
}
