//! Attacks whose shape, path and timing are fixed, so that anyone can work them out.

use serde::{Deserialize, Serialize};

use crate::body::Playing;
use crate::budget::{self, Limit, Mark, QUERY_STEPS};
use crate::content::Content;
use crate::controller::Ground;
use crate::hit::{Attack, Blow, Part};
use crate::id::{BodyId, EnemyId, FactionId, KindId, ProjectileId};
use crate::level::{Gates, Spot};
use crate::math::{Angle, Len, Ratio, Vec3};
use crate::pack::Stage;
use crate::shape::Shape;
use crate::tick::Tick;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hazard {
    Swing(Swing),
    Shot(Shot),
}

/// An attacker commits at most one swing, and launches each of its shots once, in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HazardId {
    Swing(EnemyId, Tick),
    Shot(Attack),
}

impl HazardId {
    pub fn attacker(self) -> BodyId {
        match self {
            HazardId::Swing(enemy, _) => BodyId::Enemy(enemy),
            HazardId::Shot(attack) => attack.by,
        }
    }
}

impl Hazard {
    pub fn id(&self) -> HazardId {
        match self {
            Hazard::Swing(swing) => HazardId::Swing(swing.enemy, swing.tick),
            Hazard::Shot(shot) => HazardId::Shot(shot.attack),
        }
    }

    /// The faction that the hazard does not harm.
    pub fn faction(&self, content: &Content) -> FactionId {
        match self {
            Hazard::Swing(swing) => content.kinds[swing.kind].build.faction,
            Hazard::Shot(shot) => shot.faction,
        }
    }

    /// The last tick at which the hazard can hit.
    pub fn last(&self, content: &Content) -> Tick {
        match self {
            Hazard::Swing(swing) => swing.live(content).1,
            Hazard::Shot(shot) => shot.last(),
        }
    }

    /// Whether the hazard ever comes within `margin` of `point`. The answer errs toward yes.
    pub fn passes_near(&self, point: Vec3, margin: Len, stage: &Stage) -> bool {
        let content = stage.content();
        match self {
            Hazard::Swing(swing) => {
                let reach = stage.reach(swing.playing.motion);
                swing.spot.position.flat().within(point.flat(), reach + margin)
            }
            Hazard::Shot(shot) => {
                let (from, to) = (shot.origin.flat(), shot.position(shot.last(), content).flat());
                let nearest = from.lerp(to, point.flat().share_along(from, to));
                nearest.within(point.flat(), content.projectiles[shot.projectile].radius + margin)
            }
        }
    }

    /// Whether a hazard from outside this process refers only to what `stage` has.
    pub fn fits(&self, stage: &Stage) -> bool {
        let content = stage.content();
        match self {
            Hazard::Swing(swing) => {
                content.kinds.has(swing.kind)
                    && swing.playing.fits(content)
                    && swing.tick >= swing.playing.start
                    && stage.level().holds(swing.spot)
            }
            Hazard::Shot(shot) => content.projectiles.has(shot.projectile),
        }
    }
}

/// A committed swing, as its enemy stands at `tick`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Swing {
    pub enemy: EnemyId,
    pub kind: KindId,
    pub playing: Playing,
    pub tick: Tick,
    pub spot: Spot,
    pub facing: Angle,
    pub gates: Gates,
    pub power: u16,
}

impl Swing {
    /// The first and last tick with a live hitbox, from the swing's own tick on.
    pub fn live(&self, content: &Content) -> (Tick, Tick) {
        let motion = &content.motions[self.playing.motion];
        motion.swing_from(self.playing.frame(self.tick)).map_or((self.tick, self.tick), |frames| {
            let end = self.playing.tick_of(frames.last.saturating_add(1));
            (self.playing.tick_of(frames.first), end - 1)
        })
    }

    /// Moves the swing on one tick, exactly as its enemy does.
    pub fn advance(&mut self, stage: &Stage) {
        let ground = Ground { content: stage.content(), level: stage.level(), gates: self.gates };
        let radius = ground.content.kinds[self.kind].build.radius;
        self.tick = self.tick + 1;
        (self.spot, self.facing) =
            ground.follow(self.playing, self.spot, self.facing, radius, self.tick);
    }

    /// The swing's live hitboxes, placed in the level.
    pub fn strikes<'c>(&self, content: &'c Content) -> impl Iterator<Item = Strike> + use<'c> {
        let (by, faction) = (BodyId::Enemy(self.enemy), content.kinds[self.kind].build.faction);
        let wielder = Wielder {
            by,
            faction,
            position: self.spot.position,
            facing: self.facing,
            power: self.power,
        };
        wielder.strikes(self.playing, content, self.tick)
    }
}

/// A volume that is dangerous for one tick, and what it deals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strike {
    pub shape: Shape,
    pub blow: Blow,
    pub approach: Approach,
}

/// Where a strike comes from. A player's guard is tested against this and not the blow's rounded
/// position, so that the edge of the guard is where the screen shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    /// A swing comes from its wielder's feet.
    From(Vec3),
    /// A shot comes along its velocity.
    Along(Vec3),
}

impl Approach {
    /// The direction in which a body at `position` must look to face the strike.
    pub fn bearing(self, position: Vec3) -> Angle {
        match self {
            Approach::From(wielder) => (wielder - position).heading(),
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
        shapes.map(move |(group, shape)| Strike {
            shape: shape.placed(self.position, self.facing),
            blow: Blow {
                attack: Attack { by: self.by, start: playing.start, part: Part::Group(group) },
                hit: motion.groups[usize::from(group)],
                power: self.power,
                from: self.position.into(),
                parryable: motion.is_open(crate::content::WindowKind::Parryable, frame),
                ignores_iframes: false,
            },
            approach: Approach::From(self.position),
        })
    }
}

/// What a motion's cue asks to be launched.
#[derive(Clone, Copy)]
pub(crate) struct Launch {
    pub cue: u8,
    pub projectile: ProjectileId,
    pub muzzle: Vec3,
    pub spread: Angle,
}

/// A projectile. It needs nothing more from its shooter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shot {
    pub attack: Attack,
    /// The shooter's faction, which the shot does not harm.
    pub faction: FactionId,
    pub projectile: ProjectileId,
    pub origin: Vec3,
    pub velocity: Vec3,
    /// How long the shot flies, cut short where it meets a wall.
    pub ticks: u16,
    pub power: u16,
}

impl Shot {
    /// Fires along the wielder's facing, pitched to come down on `mark` if there is one.
    pub(crate) fn launch(
        wielder: Wielder,
        launch: Launch,
        mark: Option<Vec3>,
        ground: Ground,
        now: Tick,
    ) -> Shot {
        let data = &ground.content.projectiles[launch.projectile];
        let origin = wielder.position + launch.muzzle.rotated(wielder.facing);
        let mut velocity = Vec3::along(wielder.facing + launch.spread, data.speed);
        if let Some(mark) = mark {
            let range = (mark - origin).flat().length().max(Len::metres(1));
            let flight = Ratio::of(range.wide(), data.speed.wide());
            let climb = (mark.y - origin.y).scaled(data.speed.raw(), range.raw());
            velocity.y =
                (climb + data.gravity * flight / 2).clamp(-data.speed.abs(), data.speed.abs());
        }
        let attack = Attack { by: wielder.by, start: now, part: Part::Shot(launch.cue) };
        let (projectile, ticks) = (launch.projectile, data.ticks);
        let Wielder { faction, power, .. } = wielder;
        let mut shot = Shot { attack, faction, projectile, origin, velocity, ticks, power };

        // A muzzle that pokes through a wall does not put the shot on its far side.
        if !ground.level.sees(Vec3 { y: origin.y, ..wielder.position }, origin, ground.gates) {
            return Shot { origin: Vec3 { y: origin.y, ..wielder.position }, ticks: 0, ..shot };
        }
        // A curved flight is tested in short chords, and a straight one in a single ray.
        let chord = if data.gravity == Len::ZERO { ticks.max(1) } else { 6 };
        let start = Mark::now();
        for from in (0..ticks).step_by(chord.into()) {
            if start.spent() >= QUERY_STEPS {
                budget::reach(Limit::Geometry);
                return Shot { ticks: from, ..shot };
            }
            budget::spend(8);
            let span = chord.min(ticks - from);
            let at = |age: u16| shot.position(now + age.into(), ground.content);
            if let Some(share) = ground.level.ray(at(from), at(from + span), ground.gates) {
                shot.ticks = from + ((i64::from(span) * i64::from(share.0)) >> 16) as u16;
                break;
            }
        }
        shot
    }

    pub fn last(&self) -> Tick {
        self.attack.start + self.ticks.into()
    }

    pub fn position(&self, at: Tick, content: &Content) -> Vec3 {
        let age = at.since(self.attack.start).min(self.ticks.into()) as i32;
        let drop = (content.projectiles[self.projectile].gravity * age).scaled(age, 2);
        self.origin + self.velocity.map(|axis| axis * age) - Vec3::up(drop)
    }

    /// The volume that the shot sweeps during the tick `at`, so that it cannot pass through a body.
    pub fn shape(&self, at: Tick, content: &Content) -> Shape {
        let (from, to) = (self.position(at - 1, content), self.position(at, content));
        Shape::Capsule { from, to, radius: content.projectiles[self.projectile].radius }
    }

    /// The volume of a shot that is displayed standing still at the tick `at`.
    pub fn at_rest(&self, at: Tick, content: &Content) -> Shape {
        let radius = content.projectiles[self.projectile].radius;
        Shape::Sphere { centre: self.position(at, content), radius }
    }

    pub fn strike(&self, at: Tick, content: &Content) -> Strike {
        let data = &content.projectiles[self.projectile];
        let behind = self.position(at - 1, content) - self.velocity.with_length(Len::metres(2));
        Strike {
            shape: self.shape(at, content),
            blow: Blow {
                attack: self.attack,
                hit: data.hit,
                power: self.power,
                from: behind.into(),
                parryable: false,
                ignores_iframes: false,
            },
            approach: Approach::Along(self.velocity),
        }
    }
}
