//! An animation, as numbers. A motion's *frame* is a tick of it played at normal rate.

use serde::{Deserialize, Serialize};

use crate::id::{HitId, MeterId, ModifierId, ProjectileId};
use crate::math::{Angle, Len, Vec3};
use crate::shape::Shape;

/// The most hit groups in one motion.
pub const MAX_GROUPS: usize = 8;
/// The fewest frames before an enemy's first hitbox or shot. A client's blending is over within
/// them.
pub const MIN_WIND_UP: u16 = 10;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Motion {
    pub name: String,
    pub frames: u16,
    /// Movement during each frame, in the body's own space. Empty, or one per frame.
    pub root: Vec<Vec3>,
    /// Turn during each frame. Empty, or one per frame.
    pub turn: Vec<i16>,
    /// The share of its speed at which the body can still be steered, in percent.
    pub steering: u8,
    /// What each hit group deals. A group hits a body once.
    pub groups: Vec<HitId>,
    pub hitboxes: Vec<Hitbox>,
    pub windows: Vec<Window>,
    pub cues: Vec<Cue>,
    /// Points taken from the body's meters as the motion begins. A body that lacks them cannot
    /// begin it.
    pub costs: Vec<(MeterId, i32)>,
}

/// A run of frames, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frames {
    pub first: u16,
    pub last: u16,
}

impl Frames {
    pub fn contains(self, frame: u16) -> bool {
        (self.first..=self.last).contains(&frame)
    }

    pub fn overlaps(self, other: Frames) -> bool {
        self.first <= other.last && other.first <= self.last
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hitbox {
    pub group: u8,
    pub frames: Frames,
    /// One shape per frame, or one for all of them.
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    pub frames: Frames,
    pub kind: WindowKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WindowKind {
    /// The body may turn at this rate. A swing commits when its tracking ends.
    Tracking(Angle),
    /// Another motion may begin, and a brain may interrupt.
    Cancel,
    /// A depleted meter does not stagger.
    HyperArmour,
    Invulnerable,
    /// A parry beats the hitboxes of these frames.
    Parryable,
    /// Beats a parryable hit from the front.
    Parry,
    /// Takes `absorb` percent off a hit from the front, and drains `meter` by what it took off.
    Guard {
        absorb: u8,
        meter: Option<MeterId>,
    },
}

/// Something that happens once, at a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cue {
    pub frame: u16,
    pub kind: CueKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CueKind {
    /// Launches a projectile from `muzzle`, in the body's own space, `spread` off its aim.
    Shoot {
        projectile: ProjectileId,
        muzzle: Vec3,
        spread: Angle,
    },
    Heal(i32),
    Modifier(ModifierId),
    /// Raises dead players within `radius`, with this `percent` of their health.
    Revive {
        radius: Len,
        percent: u8,
    },
}

impl Motion {
    /// The kinds of window open at `frame`.
    pub fn windows_at(&self, frame: u16) -> impl Iterator<Item = WindowKind> {
        self.windows.iter().filter(move |open| open.frames.contains(frame)).map(|open| open.kind)
    }

    pub fn is_open(&self, kind: WindowKind, frame: u16) -> bool {
        self.windows_at(frame).any(|open| open == kind)
    }

    /// The turn rate, if the motion is tracking at `frame`.
    pub fn tracking(&self, frame: u16) -> Option<Angle> {
        self.windows_at(frame).find_map(|open| match open {
            WindowKind::Tracking(rate) => Some(rate),
            _ => None,
        })
    }

    /// The hitboxes live at `frame`, each with its group.
    pub fn shapes_at(&self, frame: u16) -> impl Iterator<Item = (u8, Shape)> {
        self.hitboxes.iter().filter(move |hitbox| hitbox.frames.contains(frame)).filter_map(
            move |hitbox| {
                let own = hitbox.shapes.get(usize::from(frame - hitbox.frames.first));
                Some((hitbox.group, *own.or(hitbox.shapes.first())?))
            },
        )
    }

    /// The frame of the first hitbox or shot.
    pub fn wind_up(&self) -> Option<u16> {
        let shots = self.cues.iter().filter(|cue| matches!(cue.kind, CueKind::Shoot { .. }));
        let hitboxes = self.hitboxes.iter().map(|hitbox| hitbox.frames.first);
        hitboxes.chain(shots.map(|cue| cue.frame)).min()
    }

    pub fn is_attack(&self) -> bool {
        !self.hitboxes.is_empty()
            || self.cues.iter().any(|cue| matches!(cue.kind, CueKind::Shoot { .. }))
    }

    /// The frames, from first hitbox to last, of the swing that is committed at `frame`: those
    /// still to come before tracking starts again.
    pub fn swing_from(&self, frame: u16) -> Option<Frames> {
        let tracks_again = (self.windows.iter())
            .filter(|open| {
                matches!(open.kind, WindowKind::Tracking(_)) && open.frames.first > frame
            })
            .map(|open| open.frames.first)
            .min()
            .unwrap_or(self.frames);
        (self.hitboxes.iter())
            .map(|hitbox| hitbox.frames)
            .filter(|live| live.last >= frame && live.first < tracks_again)
            .reduce(|a, b| Frames { first: a.first.min(b.first), last: a.last.max(b.last) })
    }

    /// The furthest from its starting point that the motion can hit.
    pub fn reach(&self) -> Len {
        // Most steps are straight ahead, and need no square root.
        let length = |step: &Vec3| {
            if [step.x, step.y] == [Len::ZERO; 2] { step.z.abs() } else { step.length() }
        };
        let travel = self.root.iter().fold(Len::ZERO, |sum, step| sum + length(step));
        let shapes = self.hitboxes.iter().flat_map(|hitbox| &hitbox.shapes);
        travel + shapes.map(|shape| shape.reach()).max().unwrap_or_default()
    }
}
