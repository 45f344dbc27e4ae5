//! What any attack is for one tick: a volume, and the blow that it deals.

use crate::body::Playing;
use crate::content::{Content, WindowKind};
use crate::hit::{Attack, Blow, Part};
use crate::hurtbox::Impact;
use crate::id::{BodyId, FactionId, RayId};
use crate::math::{Angle, Len, Vec3, percent_of};
use crate::shape::Shape;
use crate::tick::Tick;

/// A volume that is dangerous for one tick, and what it deals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strike {
    pub shape: Shape,
    pub blow: Blow,
    pub approach: Approach,
    /// The wielder's faction.
    pub faction: FactionId,
    /// The ray that the strike is a pellet of.
    pub ray: Option<RayId>,
}

impl Strike {
    /// Whether the strike can touch this body. A shot never touches its own shooter.
    pub fn reaches(&self, body: BodyId, faction: FactionId, content: &Content) -> bool {
        content.hits[self.blow.hit].reaches(self.faction, faction)
            && !(self.is_shot() && body == self.blow.attack.by)
    }

    pub fn is_shot(&self) -> bool {
        matches!(self.blow.attack.part, Part::Shot(_))
    }

    /// The most bodies that a shot can hit.
    pub fn capacity(&self, content: &Content) -> usize {
        1 + self.ray.map_or(0, |ray| usize::from(content.rays[ray].pierce))
    }

    /// The blow as it arrives at `impact`, less a ray's falloff.
    pub fn blow_at(&self, impact: Impact, content: &Content) -> Blow {
        let strength = self.ray.map_or(100, |ray| content.rays[ray].strength_at(impact.depth));
        let power = percent_of(self.blow.power.into(), strength) as u16;
        Blow { power, part: impact.part, at: Some(impact.at.into()), ..self.blow }
    }
}

/// Where a strike comes from. A player's guard is tested against this and not the blow's rounded
/// position, so that the edge of the guard is where the screen shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    /// A swing comes from its wielder, and a zone from its middle.
    From { feet: Vec3, height: Len },
    /// A shot comes along its velocity.
    Along(Vec3),
}

impl Approach {
    /// The direction in which a body at `position` must look to face the strike.
    pub fn bearing(self, position: Vec3) -> Angle {
        match self {
            Approach::From { feet, .. } => (feet - position).heading(),
            Approach::Along(velocity) => velocity.heading() + Angle::HALF,
        }
    }
}

/// Whoever is attacking, at one tick.
#[derive(Clone, Copy)]
pub(crate) struct Wielder {
    pub by: BodyId,
    pub faction: FactionId,
    pub position: Vec3,
    pub height: Len,
    pub facing: Angle,
    pub power: u16,
}

impl Wielder {
    pub fn strikes(
        self,
        playing: Playing,
        content: &Content,
        now: Tick,
    ) -> impl Iterator<Item = Strike> {
        let (motion, frame) = (&content.motions[playing.motion], playing.frame(now));
        #[cfg(aggro_faults)]
        let frame = crate::faults::frame(self.by, motion, playing.start, frame, now);
        let shapes = motion.shapes_at(frame);
        #[cfg(aggro_faults)]
        let shapes =
            shapes.map(move |(group, shape)| (group, crate::faults::shape(self.by, shape)));
        #[cfg(aggro_faults)]
        let shapes = shapes.map(move |(group, it)| (group, crate::faults::sunk(it, self.position)));
        shapes.map(move |(group, shape)| Strike {
            shape: shape.placed(self.position, self.facing),
            blow: Blow {
                parryable: motion.is_open(WindowKind::Parryable, frame),
                ..Blow::new(
                    Attack { by: self.by, start: playing.start, part: Part::Group(group) },
                    motion.groups[usize::from(group)],
                    self.power,
                    self.position,
                )
            },
            approach: Approach::From { feet: self.position, height: self.height },
            faction: self.faction,
            ray: None,
        })
    }
}
