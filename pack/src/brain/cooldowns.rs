//! Finds the cooldowns and recasts that a brain refers to by name.

use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::brain::{Brain, Cooldowns, NodeId, Slot};

use crate::reading::Cx;
use crate::report::Problem;
use crate::syntax::Value;

/// A `cooldown`, a `once`, or a row that has a recast or a group.
pub struct Timer {
    pub node: NodeId,
    /// `None` for a row whose recast is zero at this difficulty.
    pub until: Option<Slot>,
    pub group: Option<String>,
    /// The use of a subtree that the node is in.
    pub instance: usize,
}

#[derive(Default)]
pub struct Timers {
    pub all: Vec<Timer>,
    /// Each name that was asked for, and the use of a subtree that asked.
    asked: Vec<(Value, usize)>,
}

impl Timers {
    /// The place that a name will have in the brain's list. Its node may not be written yet.
    pub fn ask(&mut self, name: &Value, instance: usize) -> Option<u16> {
        let at = self.asked.len().try_into().ok()?;
        self.asked.push((name.clone(), instance));
        Some(at)
    }

    /// What each name stands for: those in the same use of a subtree, or failing that all in the
    /// brain. The brain's names must be in order.
    pub fn resolve(&self, cx: &Cx, brain: &Brain) -> Vec<Cooldowns> {
        let mut known = BTreeMap::<&str, BTreeMap<usize, BTreeSet<Slot>>>::new();
        for timer in &self.all {
            let first = brain.names.partition_point(|(node, _)| *node < timer.node);
            let own = brain.names[first..].iter().take_while(|(node, _)| *node == timer.node);
            for name in own.map(|(_, name)| name).chain(&timer.group) {
                known
                    .entry(name)
                    .or_default()
                    .entry(timer.instance)
                    .or_default()
                    .extend(timer.until);
            }
        }
        let one = |(name, instance): &(Value, usize)| {
            let slots = match known.get(&*name.text) {
                Some(uses) => uses.get(instance).cloned().unwrap_or_else(|| {
                    cx.spend(name.span, uses.len() / 8);
                    uses.values().flatten().copied().collect()
                }),
                None => {
                    let what = "cooldown of this brain:";
                    let mut problem = Problem::unknown(what, &name.text, known.keys().copied());
                    if known.is_empty() {
                        let hint =
                            format!("name one: `cooldown \"2s\" name={} {{ … }}`", name.text);
                        problem.hint = Some(hint);
                    }
                    cx.error(name.span, problem);
                    BTreeSet::new()
                }
            };
            Cooldowns { name: name.text.clone(), slots: slots.into_iter().collect() }
        };
        self.asked.iter().map(one).collect()
    }
}
