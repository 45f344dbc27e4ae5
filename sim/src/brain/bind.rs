//! Joins compiled brains to the registry's nodes, and works out once what every tick would need.

use std::ops::Range;
use std::sync::Arc;

use super::checks::{Check, END, Layout, MAX_CHECKS, Next};
use super::registry::{Entry, Leaf};
use super::validate::Checker;
use super::{
    Args, Brain, BrainId, CallId, Handling, Limit, NodeId, NodeKind, Occasion, Registry, Sensor,
    Slot, Subject, TypeId,
};
use crate::content::{Content, Kind, Motion};
use crate::id::{KindId, MotionId, Table};
use crate::math::Len;
use crate::pack::PackError;

/// A content's brains, looked up in a registry.
pub(crate) struct Bindings {
    pub(super) programs: Table<BrainId, Program>,
    /// The sensors of each kind's brain.
    pub(super) sensors: Table<KindId, u8>,
    pub(super) has_rivals: bool,
    pub(super) has_solids: bool,
    pub(super) has_companions: bool,
    /// How far each motion can hit, which takes a pass over all its frames to work out.
    pub(super) reaches: Table<MotionId, Len>,
    /// How far from its feet each kind can be hurt, along the ground and in any motion.
    pub(super) girths: Table<KindId, Len>,
}

pub(super) struct Program {
    pub leaves: Table<CallId, Arc<dyn Leaf>>,
    pub links: Table<NodeId, Link>,
    pub watches: Vec<Watch>,
    pub checks: Vec<Check>,
    /// The latch of each `chance` that rolls once per choice, in the order of their nodes.
    pub latches: Vec<Slot>,
    /// One bit for each [`Sensor`] that the brain reads.
    pub sensors: u8,
    pub reads_room: bool,
    /// Whether the brain bends its intents as a vehicle does.
    pub handles: bool,
}

pub(super) struct Link {
    /// The node's parent. The root is its own parent.
    pub parent: NodeId,
    /// The innermost watch that is kept while this node is active.
    pub watch: Option<u16>,
    /// The same watches as a list of checks, if there was room for one.
    pub checks: Option<Next>,
    /// What the node does, if it is an action.
    pub deed: Option<Deed>,
    /// The latches beneath this node.
    pub latches: Range<u16>,
    /// The `parallel` that this node is, or is beneath.
    pub parallel: Option<NodeId>,
}

/// All that a tick needs to run an action.
pub(super) struct Deed {
    pub leaf: Arc<dyn Leaf>,
    pub subject: Subject,
    pub limit: Option<Limit>,
}

/// A node that can be interrupted while it is active, by itself or by its parent.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    pub node: NodeId,
    pub by_parent: bool,
    pub outer: Option<u16>,
}

pub(super) fn bit(sensor: Sensor) -> u8 {
    1 << sensor as u8
}

impl Registry {
    /// Checks `content`'s brains, and finds each node that they use.
    pub(crate) fn bind(&self, content: &Content) -> Result<Bindings, PackError> {
        let types = content.brains.types.rows().iter().map(|(name, revision)| {
            let entry = self.entry(name).filter(|entry| entry.spec.revision == *revision);
            entry.ok_or_else(|| PackError::MissingNode { name: name.clone(), revision: *revision })
        });
        let types: Table<TypeId, &Entry> = types.collect::<Result<Vec<_>, _>>()?.into();
        let invalid =
            |place: String, problem: &str| PackError::Invalid { place, problem: problem.into() };
        if content.brains.room_variables.rows().len() > super::MAX_ROOM_VARIABLES {
            return Err(invalid("room variables".into(), "there are too many"));
        }
        let mut kinds = content.kinds.rows().iter();
        if let Some(kind) = kinds.find(|kind| !content.brains.brains.has(kind.brain)) {
            return Err(invalid(format!("enemy {:?}", kind.name), "its brain does not exist"));
        }
        let mut spare = MAX_CHECKS;
        let programs = content.brains.brains.rows().iter().map(|brain| {
            (Checker { brain, content, types: &types }.check())
                .map_err(|problem| invalid(format!("brain {:?}", brain.name), problem))?;
            let mut program = Program::new(brain, &types);
            program.lay_out_checks(brain, spare);
            spare -= program.checks.len();
            Ok(program)
        });
        let programs: Table<BrainId, _> = programs.collect::<Result<Vec<_>, PackError>>()?.into();
        let sensors = content.kinds.rows().iter().map(|kind| programs[kind.brain].sensors);
        let has_companions = sensors.clone().any(|own| own & bit(Sensor::Friends) != 0);
        let sensors = sensors.collect::<Vec<_>>().into();
        let has_rivals = content
            .kinds
            .rows()
            .windows(2)
            .any(|pair| pair[0].build.faction != pair[1].build.faction);
        let reaches = content.motions.rows().iter().map(Motion::reach).collect::<Vec<_>>().into();
        let has_solids = content.kinds.rows().iter().any(|kind| kind.solid);
        Ok(Bindings {
            programs,
            sensors,
            has_rivals,
            has_solids,
            has_companions,
            reaches,
            girths: girths(content),
        })
    }
}

fn girths(content: &Content) -> Table<KindId, Len> {
    let mut posed = Table::from(vec![Len::ZERO; content.parts.rows().len()]);
    for track in content.motions.rows().iter().flat_map(|motion| &motion.poses) {
        let reaches = track.shapes.iter().map(|shape| shape.reach());
        posed[track.part] = reaches.fold(posed[track.part], Len::max);
    }
    let girth = |Kind { build, .. }: &Kind| {
        let reaches = build.parts.iter().map(|part| part.shape.reach().max(posed[part.id]));
        reaches.fold(build.radius, Len::max)
    };
    content.kinds.rows().iter().map(girth).collect::<Vec<_>>().into()
}

impl Program {
    fn new(brain: &Brain, types: &Table<TypeId, &Entry>) -> Program {
        let calls = brain.calls.rows().iter().map(|call| (call, types[call.node]));
        let leaves = (calls.clone()).map(|(call, entry)| {
            (entry.build)(&Args { params: entry.spec.params, values: &call.args })
        });
        let leaves: Table<CallId, Arc<dyn Leaf>> = leaves.collect::<Vec<_>>().into();
        let sensors = calls.flat_map(|(_, entry)| entry.spec.sensors);

        let mut latches = Vec::new();
        let mut latches_before = Vec::new();
        for node in brain.nodes.rows() {
            latches_before.push(latches.len() as u16);
            if let NodeKind::Chance { occasion: Occasion::Choice, latch, .. } = node.kind {
                latches.push(latch);
            }
        }
        latches_before.push(latches.len() as u16);
        let before = |node: NodeId| latches_before[usize::from(node.0)];
        let links = brain.nodes.iter().map(|(id, node)| Link {
            parent: NodeId::ROOT,
            watch: None,
            checks: None,
            deed: match node.kind {
                NodeKind::Action { call, limit } => Some(Deed {
                    leaf: leaves[call].clone(),
                    subject: brain.calls[call].subject,
                    limit,
                }),
                _ => None,
            },
            latches: before(id)..before(node.end),
            parallel: matches!(node.kind, NodeKind::Parallel { .. }).then_some(id),
        });
        let mut links: Table<NodeId, Link> = links.collect::<Vec<_>>().into();

        let mut watches = Vec::new();
        for (parent, _) in brain.nodes.iter() {
            for node in brain.children(parent) {
                // Only the first strand watches what is above a `parallel`.
                let is_second = brain.nodes[node].kind == NodeKind::Meanwhile;
                let mut outer = links[parent].watch.filter(|_| !is_second);
                links[node].parallel = links[node].parallel.or(links[parent].parallel);
                for (by_parent, is_watched) in [
                    (true, parent_watches(brain, parent, node)),
                    (false, watches_itself(brain, node)),
                ] {
                    if is_watched {
                        watches.push(Watch { node, by_parent, outer });
                        outer = Some(watches.len() as u16 - 1);
                    }
                }
                (links[node].parent, links[node].watch) = (parent, outer);
            }
        }
        Program {
            leaves,
            links,
            watches,
            checks: Vec::new(),
            latches,
            sensors: sensors.fold(0, |all, sensor| all | bit(*sensor)),
            reads_room: brain.variables.iter().any(|variable| variable.room.is_some()),
            handles: brain.handling != Handling::default(),
        }
    }

    /// Gives each action its list of checks, while they come to no more than `spare`.
    fn lay_out_checks(&mut self, brain: &Brain, spare: usize) {
        let mut layout = Layout::new(brain, self, spare);
        let mut lists = vec![None; self.watches.len()];
        let actions = self.links.rows().iter().filter(|link| link.deed.is_some());
        for at in actions.filter_map(|link| link.watch) {
            lists[usize::from(at)] = lists[usize::from(at)].or_else(|| layout.list(at));
        }
        self.checks = layout.checks;
        for (id, _) in brain.nodes.iter() {
            let link = &mut self.links[id];
            link.checks = link.watch.map_or(Some(END), |at| lists[usize::from(at)]);
        }
    }
}

fn parent_watches(brain: &Brain, parent: NodeId, child: NodeId) -> bool {
    let is_first = child == parent.next();
    match brain.nodes[parent].kind {
        NodeKind::Trigger { .. } => is_first,
        NodeKind::Reactive { .. } | NodeKind::Table => !is_first,
        NodeKind::Machine { .. } | NodeKind::Phases | NodeKind::Switch => true,
        NodeKind::Repick { .. } => true,
        NodeKind::Utility(utility) => utility.interval > 0,
        _ => false,
    }
}

fn watches_itself(brain: &Brain, node: NodeId) -> bool {
    match &brain.nodes[node].kind {
        NodeKind::If { holds, .. } => *holds,
        NodeKind::While { .. } => true,
        NodeKind::Parallel { until_second } => *until_second,
        NodeKind::Delegate { passed, .. } => !passed.is_empty(),
        _ => false,
    }
}
