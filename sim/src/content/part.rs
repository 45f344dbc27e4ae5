//! The places where a body can be hurt, and how motions move them.

use serde::{Deserialize, Serialize};

use super::Frames;
use crate::id::{DamageTypeId, ModifierId, MotionId, PartId};
use crate::shape::Shape;

/// The most parts of one body.
pub const MAX_PARTS: usize = 16;

/// A hurtbox. A body that has any is hurt only there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BodyPart {
    pub id: PartId,
    /// A sphere or a capsule in the body's own space, for when no motion moves the part.
    pub shape: Shape,
    /// In percent.
    pub damage_taken: u16,
    /// Each takes the place of the body's resistance to its type.
    pub resistances: Vec<(DamageTypeId, i16)>,
    pub breakage: Option<Breakage>,
}

/// When a part breaks, and what follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Breakage {
    /// The damage that breaks the part. It scales with the body's maximum health.
    pub health: i32,
    /// Whether the broken part is gone, and can no longer be hit.
    pub severs: bool,
    /// The part's factor on damage once it is broken, in percent.
    pub damage_taken: u16,
    pub motion: Option<MotionId>,
    pub modifier: Option<ModifierId>,
}

/// Where a motion holds a part during some of its frames.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartTrack {
    pub part: PartId,
    pub frames: Frames,
    /// One shape per frame, or one for all of them.
    pub shapes: Vec<Shape>,
}
