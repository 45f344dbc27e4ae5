//! A `parallel`, and what may stand on each side of it.

use aggro_sim::brain::{NodeId, NodeKind, ObjectKind, Spec, Value as Arg};
use aggro_sim::content::Motion;

use super::builder::Builder;
use super::scope::{Scope, Side};
use crate::reading::Fields;
use crate::report::Problem;
use crate::schema::unit;
use crate::syntax::Node;

impl Builder<'_> {
    pub fn parallel(&mut self, node: &Node, fields: &mut Fields, scope: &Scope) -> bool {
        let (cx, at) = (self.cx, node.span());
        let ends = unit::choice("child", &[("first", false), ("second", true)]);
        let until = fields.value("until").and_then(|it| cx.read(scope.params.follow(it), ends));
        let until_second = until.unwrap_or(false);
        if scope.side.is_some() {
            let hint = "an enemy does at most two things at once";
            cx.error(at, Problem::new("a `parallel` cannot be inside another", hint));
        }
        let [first, second] = &node.children[..] else {
            let message = format!("`parallel` takes two children, and has {}", node.children.len());
            cx.error(at, Problem::new(message, "the first plays motions, and the second moves"));
            return false;
        };
        let on = |side| Scope { side: Some(side), ..scope.clone() };
        self.node(at, NodeKind::Parallel { until_second }, |builder, _| {
            let start = builder.next();
            let leads = builder.tree(first, "parallel", &on(Side::First));
            builder.find_rooted(node, start, until_second);
            let follows = builder.node(second.span(), NodeKind::Meanwhile, |builder, _| {
                builder.tree(second, "parallel", &on(Side::Second))
            });
            if until_second { follows } else { leads }
        })
    }

    /// The motion that a node plays, if it is an action that names one.
    fn motion_of(&self, kind: &NodeKind) -> Option<&Motion> {
        let NodeKind::Action { call, .. } = kind else { return None };
        let motion = |arg: &Arg| if let Arg::Motion(id) = arg { Some(*id) } else { None };
        self.content.motions.get(self.brain.calls.get(*call)?.args.iter().find_map(motion)?)
    }

    /// Warns if the first child, which is the nodes from `start` on, never lets the body walk.
    fn find_rooted(&self, parallel: &Node, start: NodeId, until_second: bool) {
        let nodes = self.brain.nodes.rows().get(start.0.into()..).unwrap_or_default();
        let actions = nodes.iter().filter(|node| matches!(node.kind, NodeKind::Action { .. }));
        let motions: Vec<_> = actions.map(|node| self.motion_of(&node.kind)).collect();
        // A child that is asked again and again may leave gaps in which to walk.
        let has_gaps = until_second && nodes.len() > 1;
        if let Some(Some(Motion { name, .. })) = motions.first()
            && motions.iter().all(|motion| motion.is_some_and(|it| it.steering == 0))
            && !has_gaps
        {
            let message = format!("the enemy cannot walk while it plays `{name}`");
            let hint = "give the motion `steering`, the share of its speed that the body keeps";
            self.cx.warning(parallel.span(), Problem::new(message, hint));
        }
    }

    /// Reports an action that needs what only the first child of a `parallel` has.
    pub fn check_side(&self, node: &Node, spec: &Spec, args: &[Arg], scope: &Scope) {
        if args.iter().any(|arg| matches!(arg, Arg::Motion(_))) {
            self.keep_first(node, "plays a motion", scope);
        } else if spec.input == Some(ObjectKind::Item) {
            self.keep_first(node, "takes an item", scope);
        }
    }

    /// Reports a node that `does` something, if it is in the second child of a `parallel`.
    pub fn keep_first(&self, node: &Node, does: &str, scope: &Scope) {
        if scope.side == Some(Side::Second) {
            let word = &node.name.text;
            let message = format!("`{word}` {does}, which the second child of a `parallel` cannot");
            let hint =
                "put it in the first child; with `until=second` the other still says when both end";
            self.cx.error(node.span(), Problem::new(message, hint));
        }
    }
}
