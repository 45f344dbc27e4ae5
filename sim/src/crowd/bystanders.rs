//! The bodies of other timelines that are near a timeline's enemies, as the room last told of them.

use serde::{Deserialize, Serialize};

use super::{Occupant, Role};
use crate::agent::Agent;
use crate::content::{Build, Content};
use crate::id::{BodyId, ClassId, KindId};
use crate::math::Vec3;
use crate::player::Player;
use crate::shape::Cylinder;
use crate::tick::Tick;
use crate::world::{Drift, Rough};

/// The most bystanders that a master is told of.
pub const MAX_BYSTANDERS: usize = 64;
/// A bystander is taken to keep its step for at most this many ticks.
const MAX_FORECAST: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bystander {
    pub id: BodyId,
    /// An enemy's kind, or a player's class.
    pub kind: u16,
    pub position: Rough,
    pub drift: Drift,
    pub role: Role,
}

impl Bystander {
    pub fn of_enemy(agent: &Agent, content: &Content) -> Bystander {
        let cylinder = agent.body.cylinder(&agent.data(content).build);
        Bystander {
            id: BodyId::Enemy(agent.id),
            kind: agent.kind.0,
            position: cylinder.feet.into(),
            drift: agent.avoidance.drift,
            role: Role::of(agent, cylinder.radius),
        }
    }

    pub fn of_player(player: &Player, velocity: Vec3) -> Bystander {
        Bystander {
            id: BodyId::Player(player.id),
            kind: player.class.0.into(),
            position: player.position().into(),
            drift: velocity.into(),
            role: Role::Player,
        }
    }

    fn build<'c>(&self, content: &'c Content) -> Option<&'c Build> {
        Some(match self.id {
            BodyId::Enemy(_) => &content.kinds.get(KindId(self.kind))?.build,
            BodyId::Player(_) => &content.classes.get(ClassId(self.kind.try_into().ok()?))?.build,
        })
    }

    pub fn cylinder(&self, content: &Content) -> Cylinder {
        let size = self.build(content).map(|build| (build.radius, build.height));
        let (radius, height) = size.unwrap_or_default();
        Cylinder { feet: self.position.get(), radius, height }
    }
}

/// Any value is safe to use.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bystanders {
    /// When they stood so. It is zero if none of them was moving, so that equal reports compare equal.
    pub tick: Tick,
    /// Each position is told from this one, which takes fewer bytes.
    pub origin: Rough,
    pub bodies: Vec<Bystander>,
}

/// A derived `clone_from` would not reuse the list.
impl Clone for Bystanders {
    fn clone(&self) -> Bystanders {
        Bystanders { bodies: self.bodies.clone(), ..*self }
    }

    fn clone_from(&mut self, Bystanders { tick, origin, bodies }: &Bystanders) {
        (self.tick, self.origin) = (*tick, *origin);
        self.bodies.clone_from(bodies);
    }
}

impl Bystanders {
    pub fn new(mut bodies: Vec<Bystander>, now: Tick) -> Bystanders {
        let origin = bodies.first().map(|body| body.position).unwrap_or_default();
        bodies.iter_mut().for_each(|body| body.position = body.position.off(origin));
        let is_still = bodies.iter().all(|body| body.drift == Drift::default());
        Bystanders { tick: if is_still { Tick(0) } else { now }, origin, bodies }
    }

    pub(crate) fn fits(&self) -> bool {
        self.bodies.len() <= MAX_BYSTANDERS
    }

    /// Each bystander, where it has probably got to by `now`.
    pub(super) fn occupants(&self, content: &Content, now: Tick) -> impl Iterator<Item = Occupant> {
        let age = now.since(self.tick).min(MAX_FORECAST) as i32;
        self.bodies.iter().map(move |body| {
            let body = Bystander { position: body.position.onto(self.origin), ..*body };
            let (mut cylinder, step) = (body.cylinder(content), body.drift.get());
            cylinder.feet += step.map(|axis| axis * age);
            Occupant { is_remote: true, ..Occupant::new(body.id, cylinder, body.role, step) }
        })
    }
}
