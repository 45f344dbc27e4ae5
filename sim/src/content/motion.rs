//! An animation, as numbers. A motion's *frame* is a tick of it played at normal rate.

use serde::{Deserialize, Serialize};

use super::{Content, PartTrack};
use crate::id::{
    ClassId, HitId, MeterId, ModifierId, MotionId, PartId, ProjectileId, RayId, ZoneId,
};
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
    #[serde(default)]
    pub poses: Vec<PartTrack>,
    #[serde(default)]
    pub combos: Vec<Combo>,
    /// A motion that has any is a charge, which lasts while its player holds the button.
    #[serde(default)]
    pub releases: Vec<Release>,
    /// The motion that an enemy goes into when a wall stops this one's travel.
    pub on_wall: Option<MotionId>,
    pub stretch: Option<Stretch>,
    /// Makes the stretch a dive, which also ends this far above its target's feet.
    pub dive: Option<Len>,
    /// Whether a flier drops to the floor when the motion ends.
    #[serde(default)]
    pub lands: bool,
    /// How far away the motion is heard.
    pub noise: Option<Len>,
    /// The name of the animation that it was sampled from, for the game to play.
    pub clip: Option<String>,
}

/// A player who begins a move during `frames` plays `next` in its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Combo {
    pub frames: Frames,
    pub next: MotionId,
    /// The move's name. `None` is the move that the player last began.
    pub on: Option<String>,
}

/// A player who is not holding the button during `frames` plays `next`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Release {
    pub frames: Frames,
    pub next: MotionId,
}

/// An enemy's forward travel during `frames` is scaled to end `short` of its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stretch {
    pub frames: Frames,
    pub short: Len,
    /// The furthest that those frames may take the body.
    pub most: Len,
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

    /// The shape at `frame`, from a list of one for each of these frames, or of one for all.
    fn shape_at(self, shapes: &[Shape], frame: u16) -> Option<Shape> {
        let index = frame.checked_sub(self.first).filter(|_| frame <= self.last)?;
        shapes.get(usize::from(index)).or(shapes.first()).copied()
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
    /// Fires a ray from `muzzle`, in the body's own space, along its aim.
    Ray {
        ray: RayId,
        muzzle: Vec3,
    },
    /// Puts a zone on the floor under `at`, in the body's own space. With `aimed`, it goes under what
    /// the body aims at, up to that far away.
    Zone {
        zone: ZoneId,
        at: Vec3,
        aimed: Option<Len>,
    },
    /// Adds up to `points` to a meter, and takes as many `from` another.
    Refill {
        meter: MeterId,
        points: Option<i32>,
        from: Option<MeterId>,
    },
    /// Changes a player's class.
    Become(ClassId),
}

impl CueKind {
    /// Whether the cue sends a hit out into the level.
    pub fn launches(self) -> bool {
        matches!(self, CueKind::Shoot { .. } | CueKind::Ray { .. } | CueKind::Zone { .. })
    }

    /// The hit that the cue launches.
    pub fn hit(self, content: &Content) -> Option<HitId> {
        match self {
            CueKind::Shoot { projectile, .. } => Some(content.projectiles.get(projectile)?.hit),
            CueKind::Ray { ray, .. } => Some(content.rays.get(ray)?.hit),
            CueKind::Zone { zone, .. } => Some(content.zones.get(zone)?.hit),
            _ => None,
        }
    }

    /// How many attack numbers the cue takes. Each pellet is an attack of its own.
    pub fn numbers(self, content: &Content) -> u8 {
        match self {
            CueKind::Ray { ray, .. } => content.rays.get(ray).map_or(1, |ray| ray.pellets),
            _ => 1,
        }
    }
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
        let shape = move |hitbox: &Hitbox| hitbox.frames.shape_at(&hitbox.shapes, frame);
        self.hitboxes.iter().filter_map(move |hitbox| Some((hitbox.group, shape(hitbox)?)))
    }

    /// Where the motion holds a part at `frame`, if it moves that part then.
    pub fn pose_at(&self, part: PartId, frame: u16) -> Option<Shape> {
        let mut tracks = self.poses.iter().filter(|track| track.part == part);
        tracks.find_map(|track| track.frames.shape_at(&track.shapes, frame))
    }

    /// The frame of the first hitbox, shot or zone.
    pub fn wind_up(&self) -> Option<u16> {
        let launches = self.cues.iter().filter(|cue| cue.kind.launches());
        let hitboxes = self.hitboxes.iter().map(|hitbox| hitbox.frames.first);
        hitboxes.chain(launches.map(|cue| cue.frame)).min()
    }

    /// Whether the motion can touch another body, to harm it or to aid it.
    pub fn is_attack(&self) -> bool {
        !self.hitboxes.is_empty() || self.cues.iter().any(|cue| cue.kind.launches())
    }

    /// Every hit that the motion deals or launches.
    pub fn hits(&self, content: &Content) -> impl Iterator<Item = HitId> {
        let launched = self.cues.iter().filter_map(|cue| cue.kind.hit(content));
        self.groups.iter().copied().chain(launched)
    }

    pub fn can_harm(&self, content: &Content) -> bool {
        self.hits(content).any(|hit| !content.hits[hit].is_aid())
    }

    pub fn fires_rays(&self) -> bool {
        self.cues.iter().any(|cue| matches!(cue.kind, CueKind::Ray { .. }))
    }

    /// The motions that a player can go on to, by a combo or by releasing a charge.
    pub fn follow_ups(&self) -> impl Iterator<Item = MotionId> {
        let releases = self.releases.iter().map(|release| release.next);
        self.combos.iter().map(|combo| combo.next).chain(releases)
    }

    /// How far forward the root moves during `frames`.
    pub fn advance(&self, frames: Frames) -> Len {
        self.travel(frames).z
    }

    /// The sum of the root's steps during `frames`.
    pub fn travel(&self, frames: Frames) -> Vec3 {
        let steps = self.root.iter().take(usize::from(frames.last) + 1).skip(frames.first.into());
        steps.fold(Vec3::ZERO, |sum, step| sum + *step)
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
        let stretched = self.stretch.map_or(Len::ZERO, |stretch| stretch.most);
        travel + stretched + shapes.map(|shape| shape.reach()).max().unwrap_or_default()
    }
}
