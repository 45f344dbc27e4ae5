//! Where a body hits, where it is about to, and where it can be hit.

use aggro_sdk::BodyId;
use aggro_sdk::display::{Hurtbox, Telegraph, Volume};

use crate::AggroBool;
use crate::display::{AggroBody, AggroVec3};
use crate::memory::Versioned;
use crate::names::number;

#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AggroShape {
    /// Everything within `radius` of the line from `from` to `to`, which may be one point.
    #[default]
    Capsule = 0,
    /// A slice of an upright cylinder, whose axis runs from `from` up to `to`.
    Arc = 1,
}

/// A live hitbox, placed in the level.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AggroHitbox {
    pub owner: AggroBody,
    pub shape: AggroShape,
    pub from: AggroVec3,
    pub to: AggroVec3,
    pub radius: f32,
    /// The middle of an arc, and how far it reaches to either side.
    pub heading: f32,
    pub half_width: f32,
}

/// A shape placed in the level.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AggroVolume {
    pub shape: AggroShape,
    pub from: AggroVec3,
    pub to: AggroVec3,
    pub radius: f32,
    /// The middle of an arc, and how far it reaches to either side.
    pub heading: f32,
    pub half_width: f32,
}

/// A hitbox that is still to come, placed where it will land if its body keeps its course. One that
/// moves while it is live gives a telegraph for each place.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AggroTelegraph {
    pub owner: AggroBody,
    pub volume: AggroVolume,
    /// Which of the motion's hitboxes this is, counting from 0.
    pub hitbox: u32,
    pub hit: u32,
    /// The motion's frames until the hitbox is live here, and for which it stays here.
    pub frames_until: f32,
    pub frames_live: u32,
    pub parryable: AggroBool,
    pub guardable: AggroBool,
    /// Whether the body may still turn after its target first, which would move the telegraph.
    pub tracking: AggroBool,
}

/// One part of an enemy, where its motion holds it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AggroHurtbox {
    pub owner: AggroBody,
    /// The part's id in AGGRO_NAMES_PARTS.
    pub part: u32,
    pub broken: AggroBool,
    /// Whether the part is gone. It is then broken too, and its volume is zero.
    pub severed: AggroBool,
    pub volume: AggroVolume,
}

impl Versioned for AggroHitbox {
    const FIRST_SIZE: usize = 48;
}

impl Versioned for AggroTelegraph {
    const FIRST_SIZE: usize = 76;
}

impl Versioned for AggroHurtbox {
    const FIRST_SIZE: usize = 60;
}

impl AggroVolume {
    /// The ABI's form of a volume, or `None` if the ABI has no shape for it.
    fn of(volume: Volume) -> Option<AggroVolume> {
        let (shape, from, to, radius, heading, half_width) = match volume {
            Volume::Capsule { from, to, radius } => {
                (AggroShape::Capsule, from, to, radius, 0.0, 0.0)
            }
            Volume::Arc { base: [x, y, z], radius, height, heading, half_width } => {
                (AggroShape::Arc, [x, y, z], [x, y + height, z], radius, heading, half_width)
            }
            _ => return None,
        };
        Some(AggroVolume { shape, from: from.into(), to: to.into(), radius, heading, half_width })
    }
}

impl AggroHitbox {
    pub(crate) fn of(owner: BodyId, volume: Volume) -> Option<AggroHitbox> {
        let AggroVolume { shape, from, to, radius, heading, half_width } = AggroVolume::of(volume)?;
        Some(AggroHitbox { owner: owner.into(), shape, from, to, radius, heading, half_width })
    }
}

impl AggroTelegraph {
    pub(crate) fn of(owner: BodyId, telegraph: Telegraph) -> Option<AggroTelegraph> {
        Some(AggroTelegraph {
            owner: owner.into(),
            volume: AggroVolume::of(telegraph.volume)?,
            hitbox: telegraph.hitbox.into(),
            hit: number(telegraph.hit),
            frames_until: telegraph.frames_until,
            frames_live: telegraph.frames_live.into(),
            parryable: telegraph.parryable.into(),
            guardable: telegraph.guardable.into(),
            tracking: telegraph.tracking.into(),
        })
    }
}

impl AggroHurtbox {
    pub(crate) fn of(owner: BodyId, hurtbox: Hurtbox) -> AggroHurtbox {
        AggroHurtbox {
            owner: owner.into(),
            part: number(hurtbox.part),
            broken: hurtbox.broken.into(),
            severed: hurtbox.volume.is_none().into(),
            volume: hurtbox.volume.and_then(AggroVolume::of).unwrap_or_default(),
        }
    }
}
