//! A body as a crowd sees it, and who gives way to whom.

use serde::{Deserialize, Serialize};

use super::avoidance::Plan;
use crate::agent::Agent;
use crate::content::Build;
use crate::id::BodyId;
use crate::math::{Angle, Len, Vec3};
use crate::scene::MasterBody;
use crate::shape::Cylinder;

/// An enemy that stands within this of its target, beyond its own radius, is in the melee.
const MELEE: Len = Len::metres(3);

/// What a body is doing, as far as those who would pass it care.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// An enemy that stands and has no target. Only another such moves it.
    Post,
    /// An enemy that stands at a distance from its target.
    Standing,
    /// An enemy that stands at its target, or waits for a place there.
    Besieging,
    Walking,
    /// An enemy that waits to get on.
    Queuing,
    /// An enemy that passes through the others.
    Squeezing,
    Player,
}

impl Role {
    #[inline]
    pub(super) fn of(agent: &Agent, radius: Len) -> Role {
        let (avoidance, at) = (&agent.avoidance, agent.body.position());
        let is_close =
            |target| agent.senses.place_of(target).is_some_and(|it| at.within(it, radius + MELEE));
        match (avoidance.plan, agent.focus.target) {
            (Plan::Stand, None) => Role::Post,
            (Plan::Stand, Some(target)) if is_close(target) => Role::Besieging,
            (Plan::Stand, Some(_)) => Role::Standing,
            (Plan::Wait, _) if avoidance.approach.is_some() => Role::Besieging,
            (Plan::Wait, _) => Role::Queuing,
            (Plan::Squeeze, _) => Role::Squeezing,
            (Plan::Clear | Plan::Straight | Plan::Aside(_), _) => Role::Walking,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Occupant {
    pub id: BodyId,
    pub cylinder: Cylinder,
    pub role: Role,
    /// The step that the body last took.
    pub step: Vec3,
    /// The heading that an enemy of this timeline wants, unless it wants to stand.
    pub way: Option<Angle>,
    /// Whether the body is known only from the room's reports, which are late.
    pub is_remote: bool,
    pub is_called: bool,
    /// Whether the enemy is in a swing whose path is fixed, so that nothing can push it.
    pub is_committed: bool,
    /// Whether the enemy shoulders aside those who come after it. In a ring round a target they
    /// would jostle for ever, so there it does only where a wall could jam them all.
    pub presses: bool,
}

/// Which of two bodies that meet is to make room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Yielder {
    First,
    Second,
    Both,
}

impl Occupant {
    /// A body of which only this much is known.
    #[inline]
    pub fn new(id: BodyId, cylinder: Cylinder, role: Role, step: Vec3) -> Occupant {
        let (way, is_remote, is_called, presses) = (None, false, false, false);
        Occupant {
            id,
            cylinder,
            role,
            step,
            way,
            is_remote,
            is_called,
            is_committed: false,
            presses,
        }
    }

    #[inline(always)]
    pub fn of_enemy(agent: &Agent, build: &Build) -> Occupant {
        let (avoidance, cylinder) = (&agent.avoidance, agent.body.cylinder(build));
        let role = Role::of(agent, cylinder.radius);
        Occupant {
            way: (avoidance.plan != Plan::Stand).then_some(avoidance.way),
            is_called: avoidance.is_called,
            is_committed: agent.swing.committed.is_some_and(|(_, last)| agent.tick < last),
            presses: avoidance.is_wedged || avoidance.approach.is_none_or(|it| it.sector.is_none()),
            ..Occupant::new(BodyId::Enemy(agent.id), cylinder, role, avoidance.drift.get())
        }
    }

    pub fn of_master(master: MasterBody) -> Occupant {
        let MasterBody { id, position: feet, radius, height, .. } = master;
        let cylinder = Cylinder { feet, radius, height };
        Occupant::new(BodyId::Player(id), cylinder, Role::Player, master.velocity.flat())
    }

    /// Whether the two can touch at all.
    #[inline]
    pub fn meets(&self, other: &Occupant) -> bool {
        let (a, b) = (self.cylinder, other.cylinder);
        self.id != other.id
            && other.role != Role::Squeezing
            && a.feet.y < b.feet.y + b.height
            && b.feet.y < a.feet.y + a.height
    }

    #[inline]
    pub fn dwarfs(&self, other: &Occupant) -> bool {
        self.cylinder.radius * 2 >= other.cylinder.radius * 3
    }

    /// Who makes room when this enemy meets `other`. Both of them come to the same answer.
    #[inline]
    pub fn yielder(&self, other: &Occupant) -> Yielder {
        let to = |is_first: bool| if is_first { Yielder::First } else { Yielder::Second };
        match (self.role, other.role) {
            (Role::Post, Role::Post) if !other.is_remote => Yielder::Both,
            (Role::Post, _) => Yielder::Second,
            (_, Role::Post | Role::Player) => Yielder::First,
            _ if self.dwarfs(other) || other.dwarfs(self) => to(other.dwarfs(self)),
            // If both moved on late news, they would part too far and then close again.
            _ if other.is_remote => to(self.id > other.id),
            _ if self.is_committed != other.is_committed => to(other.is_committed),
            _ if self.is_called != other.is_called => to(other.is_called),
            _ if !self.presses && !other.presses => Yielder::Both,
            _ => match self.leads(other) {
                Some(true) if self.presses => Yielder::Second,
                Some(false) if other.presses => Yielder::First,
                _ => Yielder::Both,
            },
        }
    }

    /// Whether this enemy is ahead of `other`, if both want to go roughly the same way.
    fn leads(&self, other: &Occupant) -> Option<bool> {
        let (own, theirs) = self.way.zip(other.way)?;
        (own.apart(theirs) < Angle::degrees(135)).then(|| {
            let onward = Vec3::along(own, Len::metres(1)) + Vec3::along(theirs, Len::metres(1));
            let lead = (self.cylinder.feet - other.cylinder.feet).dot(onward);
            (lead, other.id) > (0, self.id)
        })
    }
}
