//! Stops a fight as an enemy begins something at or beneath a chosen node.

use aggro_room::Room;
use aggro_sim::brain::{BrainId, NodeId};
use aggro_sim::id::{EnemyId, Table};
use aggro_sim::pack::Stage;
use serde::Serialize;

use crate::analysis::Compiled;
use crate::insight::DecisionCursor;

#[derive(Serialize)]
pub struct Break {
    pub enemy: EnemyId,
    node: NodeId,
}

pub struct Breakpoints {
    /// Each node's key, which is what a breakpoint names, so that it outlasts a restart.
    keys: Table<BrainId, Vec<String>>,
    beginnings: DecisionCursor,
}

impl Breakpoints {
    pub fn new(compiled: &Compiled, stage: &Stage) -> Breakpoints {
        let keys = stage.content().brains.brains.iter().map(|(id, _)| compiled.keys(stage, id));
        Breakpoints { keys: keys.collect::<Vec<_>>().into(), beginnings: DecisionCursor::default() }
    }

    pub fn keys(&self, brain: BrainId) -> &[String] {
        &self.keys[brain]
    }

    /// Looks for a breakpoint that was hit, and must be called after every tick. With an enemy
    /// selected, no other stops the fight.
    pub fn check(
        &mut self,
        room: &Room,
        set: &[String],
        selected: Option<EnemyId>,
    ) -> Option<Break> {
        let (content, mut found) = (room.stage().content(), None);
        let only = selected.filter(|enemy| room.agent(*enemy).is_some());
        self.beginnings.each(room, |agent, began, _| {
            let (brain, keys) = (agent.brain_data(content), &self.keys[agent.data(content).brain]);
            let mut nodes = brain.nodes.iter().zip(keys);
            let hit =
                nodes.find(|((id, it), key)| (*id..it.end).contains(&began) && set.contains(key));
            if let Some(((node, _), _)) = hit.filter(|_| only.is_none_or(|it| it == agent.id)) {
                found.get_or_insert(Break { enemy: agent.id, node });
            }
        });
        found
    }
}
