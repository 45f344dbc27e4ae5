//! Tells whether a brain is the one that a save was made with.

use std::collections::BTreeMap;

use super::bind::bit;
use super::save::timer_names;
use super::{BrainId, Mind, Sensor, Slot, Value};
use crate::codec::checksum;
use crate::content::Content;
use crate::pack::Stage;

/// The fingerprints of one stage's brains, each worked out when it is first needed.
#[derive(Default)]
pub struct Fingerprints(BTreeMap<BrainId, Known>);

/// How a save knows a brain again.
pub(super) struct Known {
    pub fingerprint: String,
    /// Each cooldown's name, how many earlier ones share that, and the slot that keeps its end.
    pub timers: Vec<(String, u16, Slot)>,
}

impl Fingerprints {
    pub(super) fn of(&mut self, stage: &Stage, brain: BrainId) -> &Known {
        self.0.entry(brain).or_insert_with(|| Known {
            fingerprint: format!("{:016x}", fingerprint(stage, brain)),
            timers: timer_names(Mind::of(stage, brain).brain, stage.content()),
        })
    }
}

/// A digest of all that gives a brain's memory its meaning. It holds the names of what the brain uses,
/// and not their ids, so the rest of the pack may change.
fn fingerprint(stage: &Stage, id: BrainId) -> u64 {
    let (content, Mind { brain, program }) = (stage.content(), Mind::of(stage, id));
    let calls = brain.calls.rows().iter().map(|call| {
        // A parameter that a later release adds to a node is absent here, and must change nothing.
        let given = (0_u32..).zip(&call.args).filter(|(_, value)| **value != Value::Absent);
        let args: Vec<_> = given.map(|(at, value)| (at, digest(value, content))).collect();
        (&content.brains.types[call.node], args, call.subject)
    });
    let variables = brain.variables.iter().map(|it| (&it.name, it.slot, it.room.is_some()));
    let cooldowns = brain.cooldowns.iter().map(|it| &it.slots);
    // A brain remembers an item by its place in the level's list.
    let items = stage.level().items().rows().iter().map(|item| &item.kind);
    let items = items.filter(|_| program.sensors & bit(Sensor::Items) != 0);
    checksum(&(
        (&brain.nodes, &brain.exprs, &brain.phases, brain.slots),
        calls.collect::<Vec<_>>(),
        variables.collect::<Vec<_>>(),
        cooldowns.collect::<Vec<_>>(),
        items.collect::<Vec<_>>(),
    ))
}

fn digest(value: &Value, content: &Content) -> u64 {
    checksum(match *value {
        Value::Motion(id) => &content.motions[id].name,
        Value::Kind(id) => &content.kinds[id].name,
        Value::Modifier(id) => &content.modifiers[id].name,
        Value::Meter(id) => &content.meters[id],
        Value::Signal(id) => &content.brains.signals[id],
        Value::Part(id) => &content.parts[id],
        Value::Query(id) => &content.queries[id].name,
        Value::Role(id) => &content.roles[id],
        Value::Absent
        | Value::Number(_)
        | Value::Amount(_)
        | Value::Text(_)
        | Value::Variable(_)
        | Value::Cooldown(_) => return checksum(value),
    })
}
