//! All that an enemy may read during a tick, besides its agent.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::agent::Agent;
use crate::id::{BodyId, EnemyId, FactionId, PlayerId};
use crate::math::{Angle, Len, Vec3};
use crate::pack::Stage;
use crate::tick::Tick;
use crate::world::{Rough, Sighting, World};

/// The body of the player whose timeline this is, exactly as it is at this tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct MasterBody {
    pub id: PlayerId,
    pub faction: FactionId,
    pub position: Vec3,
    /// The mean step of the last few ticks.
    pub velocity: Vec3,
    pub facing: Angle,
    pub radius: Len,
    pub height: Len,
    /// Health in percent; zero is dead.
    pub health: u8,
    pub on_ground: bool,
}

pub struct Scene<'a> {
    pub stage: &'a Stage,
    pub now: Tick,
    /// The master's body. `None` on the server's own timeline.
    pub master: Option<MasterBody>,
    /// The rest of the room, for sensors only. `None` while the enemy is catching up: its new
    /// master cannot know what the timeline knew at those ticks, and it must then do nothing that
    /// others would hear of.
    pub world: Option<&'a World>,
    /// For sensors only: this timeline's living enemies in order of faction, if any of them looks for
    /// allies or rivals.
    pub neighbours: &'a [Sighting],
    /// The places that this timeline's enemies have chosen to stand at. Empty while catching up.
    pub stations: &'a [(EnemyId, Rough)],
    /// Whether the target may change: not while catching up, in an attack, or in the minimum hold.
    pub may_retarget: bool,
    /// Whether an attack slot is free.
    pub slot_free: bool,
    /// Set when the brain would have attacked, but for a slot. It is atomic only because a node's
    /// `View` is promised to be `Sync`.
    pub wants_slot: AtomicBool,
    /// Whether the timeline can spare a path search.
    pub may_search: bool,
    /// The target as the tick began, whose slots were counted.
    pub target: Option<BodyId>,
    /// Whether mastership follows the target in this room.
    pub handoffs: bool,
}

impl Scene<'_> {
    pub fn is_catching_up(&self) -> bool {
        self.world.is_none()
    }

    /// Whether `agent` may begin an attack.
    pub fn may_attack(&self, agent: &Agent) -> bool {
        self.slot_free && self.is_settled(agent)
    }

    /// The same, for an enemy that would begin one now. If it lacks only a slot, it joins the queue.
    pub fn ask_to_attack(&self, agent: &Agent) -> bool {
        if !self.slot_free && self.is_settled(agent) {
            self.wants_slot.store(true, Ordering::Relaxed);
        }
        self.may_attack(agent)
    }

    /// An enemy that is due to change target or master waits for that, so that its target judges its
    /// attack exactly.
    pub(crate) fn is_settled(&self, agent: &Agent) -> bool {
        let master = self.master.map(|master| master.id);
        let leaving = self.handoffs && agent.rightful_master(master) != master;
        let counted =
            agent.focus.target == self.target || self.stage.encounter().attack_slots.is_none();
        !self.is_catching_up() && counted && !leaving && agent.wish.is_none()
    }
}
