//! Follows each enemy from timeline to timeline: its ticks, its actions and its encoding.

use std::collections::BTreeMap;

use aggro_room::Room;
use aggro_sim::agent::Agent;
use aggro_sim::brain::{Happening, NodeId, NodeKind};
use aggro_sim::codec;
use aggro_sim::id::EnemyId;
use aggro_sim::pack::Stage;
use aggro_sim::tick::Tick;

use super::{Flaw, Rule};

#[derive(Clone)]
struct Life {
    /// Its tick, less the ticks that it has lived.
    born: Tick,
    tick: Tick,
    /// The decisions that have been read, and the action that they leave running on each strand.
    decided: u64,
    actions: [Option<NodeId>; 2],
}

#[derive(Clone, Default)]
pub(super) struct Lives {
    lives: BTreeMap<EnemyId, Life>,
    bytes: Vec<u8>,
}

impl Lives {
    pub fn review(&mut self, room: &Room) -> Result<(), Flaw> {
        let mut count = 0;
        for (agent, _) in room.agent_sets().flat_map(|(_, agents)| agents.iter()) {
            self.follow(agent, room.stage())?;
            count += 1;
        }
        if self.lives.len() > count {
            self.lives.retain(|enemy, _| room.agent(*enemy).is_some());
        }
        Ok(())
    }

    /// The enemies' traces start afresh in a resumed room, each at the tick that its enemy had reached.
    pub fn resume(&mut self) {
        self.lives.values_mut().for_each(|life| (life.born, life.decided) = (life.tick, 0));
    }

    pub fn follow(&mut self, agent: &Agent, stage: &Stage) -> Result<(), Flaw> {
        let (id, tick) = (agent.id, agent.tick);
        let Some(trace) = agent.tracer.get() else {
            return Err(Rule::OneLife.broken(format!("enemy {id} was replaced by a copy")));
        };
        let born = tick - trace.lived();
        let life =
            self.lives.entry(id).or_insert(Life { born, tick, decided: 0, actions: [None; 2] });
        Rule::OneLife.require(life.born == born && life.tick <= tick, || {
            format!("enemy {id} went from tick {} to {tick} without living each once", life.tick)
        })?;
        life.tick = tick;

        let brain = agent.brain_data(stage.content());
        let unread =
            (trace.decided() - std::mem::replace(&mut life.decided, trace.decided())) as usize;
        let fresh: Vec<_> = trace.decisions().rev().take(unread).collect();
        let is_whole = fresh.len() == unread;
        for decision in fresh.into_iter().rev().filter(|_| is_whole) {
            let (before, after) = match (&brain.nodes[decision.node].kind, decision.what) {
                (NodeKind::Action { .. }, Happening::Entered) => (None, Some(decision.node)),
                (NodeKind::Action { .. }, Happening::Exited(_)) => (Some(decision.node), None),
                _ => continue,
            };
            let strand = usize::from(brain.is_on_second_strand(decision.node));
            let running = std::mem::replace(&mut life.actions[strand], after);
            Rule::Exit.require(running == before, || {
                format!("enemy {id} had {running:?} running at {decision:?}")
            })?;
        }
        let actions = [agent.brain.action(), agent.brain.second_action()];
        if !is_whole {
            life.actions = actions;
        }
        let running = actions.map(|action| action.filter(|_| agent.body.is_alive()));
        Rule::Exit.require(life.actions == running, || {
            format!("enemy {id} never left {:?}, and is running {running:?}", life.actions)
        })?;

        self.bytes.clear();
        codec::encode_into(agent, &mut self.bytes);
        let copy = codec::decode::<Agent, { 1 << 18 }>(&self.bytes);
        Rule::RoundTrip.require(copy.is_ok_and(|copy| copy == *agent && copy.fits(stage)), || {
            format!("a client would misread or refuse {agent:?}")
        })
    }
}
