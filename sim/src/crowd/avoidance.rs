//! What an enemy remembers of its way through a crowd. It travels with the agent.

use serde::{Deserialize, Serialize};

use crate::id::BodyId;
use crate::math::{Angle, Len, Vec3};
use crate::world::{Drift, Rough};

/// Where an enemy is walking to in this tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errand {
    pub goal: Vec3,
    /// How near to the goal is near enough.
    pub range: Len,
    /// The foe who stands at the goal.
    pub quarry: Option<BodyId>,
    /// The step that they take.
    pub velocity: Vec3,
    /// Whether no corner lies between the enemy and the goal.
    pub is_direct: bool,
}

/// Any value is safe to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Avoidance {
    pub(super) plan: Plan,
    /// The ticks for which the plan still holds.
    pub(super) lasts: u8,
    /// The heading that the enemy wanted when it chose the plan.
    pub(super) way: Angle,
    /// The step that the enemy last took.
    pub(crate) drift: Drift,
    /// Where the enemy last got on along its way, and for how many ticks others have since stopped it.
    pub(super) mark: Rough,
    pub(super) hindrance: u16,
    /// How many of those ticks it has spent behind someone who is in no queue.
    pub(super) refusal: u8,
    /// The heading in which the enemy was last pushed, and the ticks until it may be pushed back.
    pub(super) shove: Option<(Angle, u8)>,
    /// Whether the enemy waits with a wall at its side, as it does in a doorway.
    pub(super) is_wedged: bool,
    /// Whether the others are to let the enemy through, since its turn to attack is near.
    pub(crate) is_called: bool,
    pub(super) approach: Option<Approach>,
    /// A goal that others stand on, and the ticks for which the enemy counts as being there.
    pub(super) crowded_out: Option<(Rough, u8)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Plan {
    /// The enemy wants to go nowhere.
    #[default]
    Stand,
    /// No one is in the way.
    Clear,
    /// Someone is in the way, and the enemy walks up to them.
    Straight,
    /// The enemy keeps this heading, to get past someone.
    Aside(Angle),
    Wait,
    /// The enemy has found no way round, and passes through.
    Squeeze,
}

/// The chase of one foe. It lasts while the enemy stands there and attacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Approach {
    pub quarry: BodyId,
    pub centre: Rough,
    pub range: Len,
    /// The side of the quarry that the enemy has taken, once it is near.
    pub sector: Option<u8>,
    /// Where the quarry stood when the enemy got to that side. It then goes round no further.
    pub joined: Option<Rough>,
}

impl Avoidance {
    /// See [`Agent::preload`](crate::agent::Agent::preload).
    #[inline]
    pub(crate) fn preload(&self) -> u32 {
        u32::from(self.lasts) ^ u32::from(self.approach.is_some())
    }

    /// Whether the enemy is as near to `goal` as those who stand there let it come.
    pub(crate) fn is_crowded_out_of(&self, goal: Vec3) -> bool {
        self.crowded_out.is_some_and(|(known, _)| known.get().within(goal, Len::mm(500)))
    }

    /// Whether the enemy is near the foe that it chases, and has yet to reach them.
    pub(crate) fn is_closing_in(&self) -> bool {
        self.plan != Plan::Stand && self.approach.is_some_and(|it| it.sector.is_some())
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.plan == Plan::Wait
    }

    /// Whether others have kept the enemy from getting on for two seconds.
    pub(crate) fn is_stuck(&self) -> bool {
        self.hindrance >= 120
    }

    /// What the others are making the enemy do, if anything.
    pub(crate) fn describe(&self) -> Option<&'static str> {
        Some(match self.plan {
            Plan::Stand => return None,
            _ if self.is_called => "is let through for its turn",
            Plan::Wait => "waits for others to move",
            Plan::Squeeze => "squeezes through",
            Plan::Aside(_) => "goes round someone",
            Plan::Clear | Plan::Straight => {
                self.approach.filter(|it| it.sector.is_some() && it.joined.is_none())?;
                "goes round to its side of the target"
            }
        })
    }

    /// Lets the enemy through the others, or no longer.
    pub(crate) fn call(&mut self, is_called: bool) {
        if std::mem::replace(&mut self.is_called, is_called) != is_called {
            (self.lasts, self.hindrance) = (0, 0);
        }
    }
}
