//! Projectiles in flight, and rays, which fly their whole way in one tick.

use serde::{Deserialize, Serialize};

use super::{Approach, Strike};
use crate::content::Content;
use crate::hit::{Attack, Blow};
use crate::id::{FactionId, HitId, ProjectileId, RayId, ZoneId};
use crate::math::{Len, Vec3};
use crate::shape::Shape;
use crate::tick::Tick;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Round {
    Projectile(ProjectileId),
    Ray(RayId),
}

/// A projectile, or one pellet of a ray. It needs nothing more from its shooter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shot {
    pub attack: Attack,
    /// The shooter's faction.
    pub faction: FactionId,
    pub round: Round,
    pub origin: Vec3,
    /// A projectile's first step, or the whole of a ray.
    pub velocity: Vec3,
    /// How long the shot flies, cut short where it meets a wall.
    pub ticks: u16,
    pub power: u16,
}

impl Shot {
    pub fn last(&self) -> Tick {
        self.attack.start + self.ticks.into()
    }

    pub fn ray(&self) -> Option<RayId> {
        match self.round {
            Round::Projectile(_) => None,
            Round::Ray(ray) => Some(ray),
        }
    }

    pub fn radius(&self, content: &Content) -> Len {
        match self.round {
            Round::Projectile(projectile) => content.projectiles[projectile].radius,
            Round::Ray(ray) => content.rays[ray].radius,
        }
    }

    pub fn hit(&self, content: &Content) -> HitId {
        match self.round {
            Round::Projectile(projectile) => content.projectiles[projectile].hit,
            Round::Ray(ray) => content.rays[ray].hit,
        }
    }

    /// The zone that the shot leaves where its flight ends.
    pub fn on_impact(&self, content: &Content) -> Option<ZoneId> {
        match self.round {
            Round::Projectile(projectile) => content.projectiles[projectile].on_impact,
            Round::Ray(_) => None,
        }
    }

    pub fn position(&self, at: Tick, content: &Content) -> Vec3 {
        let Round::Projectile(projectile) = self.round else {
            return if at < self.attack.start { self.origin } else { self.origin + self.velocity };
        };
        let age = at.since(self.attack.start).min(self.ticks.into()) as i32;
        let drop = (content.projectiles[projectile].gravity * age).scaled(age, 2);
        self.origin + self.velocity.map(|axis| axis * age) - Vec3::up(drop)
    }

    /// The shot during the tick `at`. Its shape is all that it sweeps, so that it cannot pass through
    /// a body.
    pub fn strike(&self, at: Tick, content: &Content) -> Strike {
        let (from, to) = (self.position(at - 1, content), self.position(at, content));
        let behind = from - self.velocity.with_length(Len::metres(2));
        Strike {
            shape: Shape::Capsule { from, to, radius: self.radius(content) },
            blow: Blow::new(self.attack, self.hit(content), self.power, behind),
            approach: Approach::Along(self.velocity),
            faction: self.faction,
            ray: self.ray(),
        }
    }

    /// The shot as it is displayed standing still at the tick `at`.
    pub fn at_rest(&self, at: Tick, content: &Content) -> Strike {
        let shape =
            Shape::Sphere { centre: self.position(at, content), radius: self.radius(content) };
        Strike { shape, ..self.strike(at, content) }
    }
}
