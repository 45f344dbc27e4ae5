//! What a timeline has been told of the rest of the room.

use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::brain::{MAX_ROOM_VARIABLES, Number};
use crate::content::Content;
use crate::id::{BodyId, FactionId, KindId};
use crate::level::{Gates, ItemId};
use crate::math::{Len, Vec3};
use crate::scene::MasterBody;

/// The most bodies in one refresh.
pub const MAX_WORLD_BODIES: usize = 96;

/// A body as last reported. Only a player who has companions is reported while dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sighting {
    pub id: BodyId,
    pub faction: FactionId,
    pub position: Rough,
    pub drift: Drift,
    /// Health, in percent.
    pub health: u8,
    pub on_ground: bool,
    /// An enemy's kind.
    pub kind: Option<KindId>,
}

impl Sighting {
    pub fn of_player(body: &MasterBody) -> Sighting {
        let MasterBody { id, faction, position, health, on_ground, .. } = *body;
        let (id, position) = (BodyId::Player(id), position.into());
        Sighting {
            id,
            faction,
            position,
            drift: body.velocity.into(),
            health,
            on_ground,
            kind: None,
        }
    }

    pub fn of_enemy(agent: &Agent, content: &Content) -> Sighting {
        Sighting {
            id: BodyId::Enemy(agent.id),
            faction: agent.data(content).build.faction,
            position: agent.body.position().into(),
            drift: agent.avoidance.drift,
            health: agent.body.health_percent(),
            on_ground: !agent.body.spot.is_flying(),
            kind: Some(agent.kind),
        }
    }
}

/// A position to the nearest 1/16 m, which is a third of the bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rough(pub [i16; 3]);

impl From<Vec3> for Rough {
    #[inline]
    fn from(at: Vec3) -> Rough {
        let round = |axis: Len| ((axis.wide() + 2048) >> 12).clamp(-0x7fff, 0x7fff) as i16;
        Rough([at.x, at.y, at.z].map(round))
    }
}

impl Rough {
    #[inline]
    pub fn get(self) -> Vec3 {
        let [x, y, z] = self.0.map(|axis| Len::from_raw(i32::from(axis) << 12));
        Vec3::new(x, y, z)
    }

    /// This position as an offset from `origin`, which [`onto`](Rough::onto) undoes.
    pub(crate) fn off(self, origin: Rough) -> Rough {
        Rough([0, 1, 2].map(|axis| self.0[axis].wrapping_sub(origin.0[axis])))
    }

    pub(crate) fn onto(self, origin: Rough) -> Rough {
        Rough([0, 1, 2].map(|axis| self.0[axis].wrapping_add(origin.0[axis])))
    }
}

/// A step along the ground to the nearest 1/256 m, up to half a metre on each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drift(pub [i8; 2]);

impl From<Vec3> for Drift {
    #[inline]
    fn from(step: Vec3) -> Drift {
        Drift([step.x, step.z].map(|axis| ((axis.wide() + 128) >> 8).clamp(-127, 127) as i8))
    }
}

impl Drift {
    #[inline]
    pub fn get(self) -> Vec3 {
        let [x, z] = self.0.map(|axis| Len::from_raw(i32::from(axis) << 8));
        Vec3::new(x, Len::ZERO, z)
    }
}

/// What a timeline knows of the rest of the room. The server refreshes it, and each enemy's sensors
/// copy from it.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct World {
    /// Every other player who can be targeted, and enemies of other timelines that are close.
    pub bodies: Vec<Sighting>,
    pub gates: Gates,
    /// The level's items that an enemy holds, or that have yet to respawn.
    pub taken: Vec<ItemId>,
    /// The room's variables, in the pack's order.
    pub variables: Vec<Number>,
}

/// A derived `clone_from` would not reuse the lists.
impl Clone for World {
    fn clone(&self) -> World {
        let mut copy = World::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, World { bodies, gates, taken, variables }: &World) {
        self.bodies.clone_from(bodies);
        self.gates = *gates;
        self.taken.clone_from(taken);
        self.variables.clone_from(variables);
    }
}

impl World {
    /// Whether a world from outside this process is within its limits.
    pub fn fits(&self) -> bool {
        self.bodies.len() <= MAX_WORLD_BODIES
            && self.taken.len() <= usize::from(u8::MAX) + 1
            && self.variables.len() <= MAX_ROOM_VARIABLES
    }
}
