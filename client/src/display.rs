//! What a game draws. Lengths are metres and angles radians, with y up; a facing of zero looks
//! along +z, and a quarter turn along +x.
//!
//! [`Source`], [`Animation`], [`Volume`] and [`Platform`] are part of the stable API. `aggro-sdk`
//! converts the rest to types of its own, so they are free to change.

use aggro_protocol::pose::{SHOWN_VARIABLES, State};
use aggro_sim::body::Playing;
use aggro_sim::content::{Build, Content};
use aggro_sim::hit::Attack;
use aggro_sim::hurtbox::{Broken, Hurtboxes};
use aggro_sim::id::{
    BodyId, ClassId, KindId, MeterId, MotionId, PlayerId, ProjectileId, RayId, ZoneId,
};
use aggro_sim::level::Gates;
use aggro_sim::math::Pitch;
use aggro_sim::shape::{Cylinder, Shape};
use aggro_sim::tick::Tick;

use crate::units::{self, Point};

/// The shots, rays and zones that a display has room for from the start.
const ROOM: usize = 32;

/// The whole fight at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Display {
    /// The player's tick, at which the enemies that they master are shown too.
    pub tick: Tick,
    /// The earlier tick at which everything else is shown.
    pub view: Tick,
    /// False until play starts, and while the connection is stalled. Nothing harms the player then.
    pub live: bool,
    /// The player's own body, or `None` until play starts.
    pub me: Option<Avatar>,
    /// The other players, in order of id.
    pub players: Vec<Figure>,
    /// The enemies, in order of id.
    pub enemies: Vec<Figure>,
    pub shots: Vec<Missile>,
    /// The rays of this one tick. A game that draws fewer ticks hears of each as an event.
    pub rays: Vec<Tracer>,
    pub zones: Vec<Field>,
    pub gates: Gates,
    /// Every platform of the level, in its order, at the player's tick.
    pub platforms: Vec<Platform>,
}

/// A level rectangle that moves, and that players can ride.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Platform {
    /// The middle of the platform's top.
    pub position: Point,
    /// The platform's size along x and along z.
    pub size: [f32; 2],
    /// How far the platform moves in the next tick. A game's own controller adds this to a rider.
    pub step: Point,
}

/// The player's own body, as their timeline has it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Avatar {
    pub figure: Figure,
    /// Whether the game must move its character to the figure's position: it was grabbed, respawned,
    /// teleported, reset or corrected.
    pub placed: bool,
    /// Knockback that the game should add to its next tick's movement.
    pub push: Point,
    /// Each meter of the class with its points, then `None`.
    pub meters: [Option<(MeterId, i32)>; aggro_sim::content::MAX_METERS],
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    pub id: BodyId,
    /// The index of an enemy's kind, or of a player's class.
    pub kind: u16,
    /// The position of the feet.
    pub position: Point,
    /// Metres a second along the level's axes.
    pub velocity: Point,
    pub facing: f32,
    pub aim: Option<f32>,
    /// How far above level the body aims.
    pub pitch: f32,
    pub animation: Option<Animation>,
    pub health: i32,
    pub max_health: i32,
    /// The damage that a shield has left to absorb.
    pub shield: i32,
    pub broken: Broken,
    /// Whether an enemy is on the wing.
    pub flying: bool,
    /// The index of the platform that a player rides.
    pub platform: Option<u8>,
    /// Whether the body is an enemy of another faction than this player's, or for a spectator, of a
    /// faction that no class has.
    pub hostile: bool,
    pub target: Option<BodyId>,
    /// Who runs the body. `None` is the server, or for a player, that they are absent.
    pub master: Option<PlayerId>,
    /// The variables that an enemy's brain shows.
    pub shown: [i32; SHOWN_VARIABLES],
    /// The tick of the body's life that is shown.
    pub tick: Tick,
    pub source: Source,
}

/// The part of a figure that places its body and its hitboxes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    pub id: BodyId,
    pub kind: u16,
    pub position: Point,
    pub facing: f32,
    pub animation: Option<Animation>,
    pub broken: Broken,
}

impl Stance {
    /// Where the figure can be hit, as it is displayed.
    pub fn hurtboxes<'c>(&self, content: &'c Content) -> Option<Hurtboxes<'c>> {
        let motion =
            self.animation.and_then(|it| Some((content.motions.get(it.motion)?, it.frame as u16)));
        let (feet, facing) = (units::vector(self.position), units::angle(self.facing));
        Some(Hurtboxes { build: self.build(content)?, feet, facing, motion, broken: self.broken })
    }

    /// The build of the figure's kind or class.
    #[inline]
    pub fn build<'c>(&self, content: &'c Content) -> Option<&'c Build> {
        Some(match self.id {
            BodyId::Enemy(_) => &content.kinds.get(KindId(self.kind))?.build,
            BodyId::Player(_) => &content.classes.get(ClassId(self.kind.try_into().ok()?))?.build,
        })
    }
}

/// Where a figure's pose comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// This player's timeline, with no delay.
    Own,
    /// Snapshots, at the view.
    Remote,
    /// The enemy has just left this timeline, and coasts harmlessly until the view catches up.
    Ghost,
}

/// The motion that a figure is playing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animation {
    pub motion: MotionId,
    /// The tick at which the motion began, which tells one play of it from the next.
    pub start: Tick,
    /// How far the motion has got. Windows and hitboxes are those of this frame rounded down.
    pub frame: f32,
    /// The frames that the motion plays in a tick.
    pub rate: f32,
    /// The scale of a leap that is stretched to reach its target, which is otherwise 1.
    pub stretch: f32,
    /// How far a dive comes down to reach its target, in metres, which is otherwise 0.
    pub descent: f32,
}

/// A projectile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Missile {
    pub attack: Attack,
    pub projectile: ProjectileId,
    pub position: Point,
    /// Where the projectile was at the tick before. It is dangerous all the way from there.
    pub from: Point,
    /// Whether the projectile can hurt this player.
    pub hostile: bool,
    /// The direction in which the shot flies. A guard must face the opposite way.
    pub heading: f32,
}

/// One pellet of a ray, from its muzzle to what stopped it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tracer {
    pub attack: Attack,
    pub ray: RayId,
    pub from: Point,
    pub to: Point,
    /// Whether the ray can hurt this player.
    pub hostile: bool,
}

/// A zone on the floor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// What placed the zone. The attack of each of its hits differs from this only in its age.
    pub attack: Attack,
    pub zone: ZoneId,
    pub centre: Point,
    pub radius: f32,
    /// Whether the zone can hurt this player.
    pub hostile: bool,
    /// Ticks until the zone can first hit this player, and until it is gone.
    pub armed_in: u32,
    pub ends_in: u32,
}

/// A live hitbox, placed in the level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Volume {
    /// A sphere has both ends at its centre.
    Capsule { from: Point, to: Point, radius: f32 },
    /// A slice of an upright cylinder that stands on `base`.
    Arc { base: Point, radius: f32, height: f32, heading: f32, half_width: f32 },
}

impl Animation {
    /// How far `playing` has got at `tick`, or `None` once the motion has ended.
    #[inline]
    pub(crate) fn at(playing: Playing, tick: Tick, content: &Content) -> Option<Animation> {
        let frame = playing.frame(tick);
        (frame < content.motions[playing.motion].frames).then(|| Animation {
            motion: playing.motion,
            start: playing.start,
            frame: frame.into(),
            rate: f32::from(playing.rate) / 100.0,
            stretch: f32::from(playing.stretch) / f32::from(Playing::UNSTRETCHED),
            descent: f32::from(playing.descent) / 100.0,
        })
    }

    /// The hitboxes that are live at this frame, in the body's own space.
    pub(crate) fn shapes(self, content: &Content) -> impl Iterator<Item = Shape> {
        let motion = content.motions.get(self.motion).into_iter();
        motion.flat_map(move |motion| motion.shapes_at(self.frame as u16)).map(|(_, shape)| shape)
    }

    /// The hitboxes that are live at this frame, on a body at `position`.
    #[doc(hidden)]
    pub fn hitboxes(
        self,
        position: Point,
        facing: f32,
        content: &Content,
    ) -> impl Iterator<Item = Volume> {
        let (position, facing) = (units::vector(position), units::angle(facing));
        self.shapes(content).map(move |shape| Volume::of(shape.placed(position, facing)))
    }
}

impl Volume {
    #[doc(hidden)]
    pub fn of(placed: Shape) -> Volume {
        use units::{metres, point, radians};
        match placed {
            Shape::Sphere { centre, radius } => {
                Volume::Capsule { from: point(centre), to: point(centre), radius: metres(radius) }
            }
            Shape::Capsule { from, to, radius } => {
                Volume::Capsule { from: point(from), to: point(to), radius: metres(radius) }
            }
            Shape::Arc { base, radius, height, heading, half_width } => Volume::Arc {
                base: point(base),
                radius: metres(radius),
                height: metres(height),
                heading: radians(heading),
                half_width: radians(half_width),
            },
        }
    }
}

impl Figure {
    /// A figure with no aim, which the caller adds since it depends on the facing. It is marked as
    /// hostile only as it is listed for a viewer.
    #[inline(always)]
    pub(crate) fn new(
        id: BodyId,
        state: &State,
        (position, facing): (Point, f32),
        tick: Tick,
        source: Source,
        content: &Content,
    ) -> Figure {
        Figure {
            id,
            kind: state.kind,
            position,
            velocity: [0.0; 3],
            facing,
            aim: None,
            pitch: units::elevation(Pitch(i16::from(state.pitch) << 8)),
            shield: state.shield,
            broken: state.broken,
            flying: state.flying,
            platform: state.platform.map(|platform| platform.0),
            hostile: false,
            animation: state.playing.and_then(|playing| Animation::at(playing, tick, content)),
            health: state.health,
            max_health: state.max_health,
            target: state.target,
            master: state.master,
            shown: state.shown,
            tick,
            source,
        }
    }

    #[inline]
    pub fn stance(&self) -> Stance {
        let Figure { id, kind, position, facing, animation, broken, .. } = *self;
        Stance { id, kind, position, facing, animation, broken }
    }

    /// Moves the figure back to `share` of the way from `before` to where it is.
    #[inline(always)]
    fn rewind(&mut self, before: &Figure, share: f32) {
        let ease = |from: f32, to: f32| from + units::turn(from, to) * share;
        // Nothing runs 4 m in a tick, so a longer move is a teleport and is not smoothed.
        if (0..3).all(|axis| (self.position[axis] - before.position[axis]).abs() < 4.0) {
            self.position = units::lerp(before.position, self.position, share);
        }
        self.velocity = units::lerp(before.velocity, self.velocity, share);
        self.facing = ease(before.facing, self.facing);
        self.pitch = ease(before.pitch, self.pitch);
        self.aim = self.aim.map(|aim| ease(before.aim.unwrap_or(aim), aim));
        if let (Some(now), Some(then)) = (&mut self.animation, before.animation)
            && (now.motion, now.start) == (then.motion, then.start)
        {
            now.frame = then.frame + (now.frame - then.frame) * share;
        }
    }
}

impl Display {
    /// An empty display whose lists a fight's first shots and zones do not have to grow.
    pub(crate) fn roomy() -> Display {
        let mut display = Display::default();
        display.shots.reserve(ROOM);
        display.rays.reserve(ROOM);
        display.zones.reserve(ROOM);
        display
    }

    /// Another player or an enemy, if they are displayed.
    pub fn figure(&self, id: BodyId) -> Option<&Figure> {
        let list = if id.enemy().is_some() { &self.enemies } else { &self.players };
        list.binary_search_by_key(&id, |figure| figure.id).ok().map(|at| &list[at])
    }

    /// The middle of a displayed body.
    pub(crate) fn centre_of(&self, id: BodyId, content: &Content) -> Option<aggro_sim::math::Vec3> {
        Some(self.figure(id)?.stance().hurtboxes(content)?.cylinder().centre())
    }

    /// The enemies that a player cannot walk through.
    pub(crate) fn solids(&self, content: &Content) -> impl Iterator<Item = Cylinder> {
        (self.enemies.iter())
            .filter(|enemy| enemy.health > 0 && content.kinds[KindId(enemy.kind)].solid)
            .filter_map(|enemy| Some(enemy.stance().hurtboxes(content)?.cylinder()))
    }

    /// Becomes the moment that lies `share` of the way from `before` to `after`.
    pub(crate) fn mix(&mut self, before: &Display, after: &Display, share: f32) {
        (self.tick, self.view, self.live) = (after.tick, after.view, after.live);
        self.gates = after.gates;
        self.me.clone_from(&after.me);
        if let (Some(me), Some(before)) = (&mut self.me, &before.me)
            && !me.placed
        {
            me.figure.rewind(&before.figure, share);
        }
        let lists = [
            (&mut self.players, &before.players, &after.players),
            (&mut self.enemies, &before.enemies, &after.enemies),
        ];
        for (mixed, before, after) in lists {
            mixed.clone_from(after);
            let mut before = before.iter().peekable();
            for figure in mixed {
                while before.next_if(|gone| gone.id < figure.id).is_some() {}
                if let Some(before) = before.next_if(|before| before.id == figure.id) {
                    figure.rewind(before, share);
                }
            }
        }
        self.platforms.clone_from(&after.platforms);
        for (platform, before) in self.platforms.iter_mut().zip(&before.platforms) {
            // A player who is placed is shown at the newer tick, and must be on their platform there.
            if after.me.as_ref().is_none_or(|me| !me.placed || me.figure.platform.is_none()) {
                platform.position = units::lerp(before.position, platform.position, share);
            }
        }
        self.rays.clone_from(&after.rays);
        self.zones.clone_from(&after.zones);
        self.shots.clone_from(&after.shots);
        for shot in &mut self.shots {
            shot.position = units::lerp(shot.from, shot.position, share);
        }
    }
}
