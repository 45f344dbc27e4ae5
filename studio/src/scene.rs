//! A fight as the page draws it, in metres and radians, whether it is live, recorded or watched.

use aggro_client::units::{self, Point, metres, point, radians};
use aggro_sim::agent::Agent;
use aggro_sim::content::{Build, Motion, WindowKind};
use aggro_sim::hurtbox::{Broken, Hurtboxes};
use aggro_sim::id::{BodyId, KindId};
use aggro_sim::level::Level;
use aggro_sim::math::{Len, Vec3};
use aggro_sim::pack::Stage;
use aggro_sim::shape::Shape;
use aggro_sim::tick::Tick;
use serde::Serialize;

/// How long a ray is drawn for.
pub const RAY_TICKS: u32 = 15;

/// The parts of a level that do not move.
#[derive(Clone, Default, Serialize)]
pub struct Plan {
    pub floor: Vec<[Point; 3]>,
    pub walls: Vec<[Point; 2]>,
    pub gates: Vec<[Point; 2]>,
    pub jumps: Vec<[Point; 2]>,
    pub markers: Vec<(String, Point)>,
    pub items: Vec<(String, Point)>,
}

#[derive(Default, Serialize)]
pub struct Scene {
    pub tick: u32,
    pub bodies: Vec<Body>,
    /// Where each projectile was a tick ago, and where it is.
    pub shots: Vec<[Point; 2]>,
    /// The closed gates, by their place in the plan.
    pub gates: Vec<u16>,
    pub rays: Vec<Ray>,
    pub zones: Vec<Zone>,
    pub platforms: Vec<Platform>,
}

#[derive(Serialize)]
pub struct Platform {
    name: String,
    /// The middle of its top, and its size along x and z.
    position: Point,
    size: [f32; 2],
}

/// Where the platforms of a level are at a tick.
pub fn platforms(level: &Level, tick: u32) -> Vec<Platform> {
    let placed = level.platforms().rows().iter().map(|platform| Platform {
        name: platform.name.clone(),
        position: point(platform.position(Tick(tick))),
        size: platform.size.map(metres),
    });
    placed.collect()
}

/// Whose a ray or a zone is, or that it helps its owner's allies.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Enemy,
    Player,
    Aid,
}

impl Side {
    pub fn of(is_enemys: bool, aids: bool) -> Side {
        match (aids, is_enemys) {
            (true, _) => Side::Aid,
            (false, true) => Side::Enemy,
            (false, false) => Side::Player,
        }
    }
}

#[derive(Clone, Serialize)]
pub struct Ray {
    /// When it was fired.
    pub tick: u32,
    pub from: Point,
    pub to: Point,
    pub side: Side,
}

#[derive(Serialize)]
pub struct Zone {
    pub name: String,
    pub centre: Point,
    pub radius: f32,
    pub side: Side,
    /// Whether its delay is over.
    pub armed: bool,
}

/// A place where a body can be hurt.
#[derive(Serialize)]
pub struct Part {
    name: String,
    /// Where the part is, or would be if it were not severed.
    patch: Patch,
    state: PartState,
    /// The percent of a hit's damage that the part takes, as it now is.
    damage_taken: u16,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum PartState {
    Whole,
    Broken,
    Severed,
}

#[derive(Default, Serialize)]
pub struct Body {
    /// The enemy's id, or `None` for a player.
    pub enemy: Option<u32>,
    /// A player's name, or an enemy's kind.
    pub name: String,
    pub position: Point,
    pub facing: f32,
    pub aim: Option<f32>,
    pub radius: f32,
    pub health: i32,
    pub max_health: i32,
    pub shield: i32,
    /// Whether players cannot walk through the body.
    pub solid: bool,
    /// How far the body is above the floor.
    pub altitude: f32,
    pub parts: Vec<Part>,
    /// The name of the body's master. `None` is the server, or for a player means that they are
    /// absent.
    pub master: Option<String>,
    pub motion: Option<String>,
    /// How near the body's next hitbox or shot is, from 0 to 1.
    pub wind_up: Option<f32>,
    pub invulnerable: bool,
    pub hitboxes: Vec<Patch>,
    /// Where the body's next hitbox will be, unless the body turns.
    pub coming: Vec<Patch>,
    pub path: Vec<Point>,
}

/// A hitbox seen from above.
#[derive(Serialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
pub enum Patch {
    Capsule { from: Point, to: Point, radius: f32 },
    Arc { base: Point, radius: f32, heading: f32, half_width: f32 },
}

impl From<Shape> for Patch {
    fn from(shape: Shape) -> Patch {
        match shape {
            Shape::Sphere { centre, radius } => {
                Shape::Capsule { from: centre, to: centre, radius }.into()
            }
            Shape::Capsule { from, to, radius } => {
                Patch::Capsule { from: point(from), to: point(to), radius: metres(radius) }
            }
            Shape::Arc { base, radius, heading, half_width, .. } => Patch::Arc {
                base: point(base),
                radius: metres(radius),
                heading: radians(heading),
                half_width: radians(half_width),
            },
        }
    }
}

impl From<&Level> for Plan {
    fn from(level: &Level) -> Plan {
        let (markers, items) = (level.markers().iter(), level.items().rows().iter());
        Plan {
            floor: level.floor().map(|corners| corners.map(point)).collect(),
            walls: level.outline().map(|ends| ends.map(point)).collect(),
            gates: level.gates().rows().iter().map(|it| [it.from, it.to].map(point)).collect(),
            jumps: level.links().rows().iter().map(|it| [it.from, it.to].map(point)).collect(),
            markers: markers.map(|it| (it.name.clone(), point(it.position))).collect(),
            items: items.map(|it| (it.kind.clone(), point(it.position))).collect(),
        }
    }
}

impl Body {
    /// Shows all that the pack knows of the body: its motion at a frame, its height, and for an
    /// enemy, which has a `kind`, its parts.
    pub fn detail(
        &mut self,
        kind: Option<KindId>,
        motion: Option<(&Motion, u16)>,
        broken: Broken,
        stage: &Stage,
    ) {
        let (content, level, feet) = (stage.content(), stage.level(), units::vector(self.position));
        // A pose is rounded, so feet that are on a floor may be just beneath it.
        let floor = level.floor_under(feet + Vec3::up(Len::mm(100)));
        self.altitude = metres(feet.y - floor.unwrap_or_else(|| level.nearest(feet)).position.y);
        if let Some((motion, frame)) = motion {
            self.perform(motion, frame);
        }
        let Some(kind) = kind.and_then(|kind| content.kinds.get(kind)) else { return };
        let whole = Hurtboxes::standing(&kind.build, feet, units::angle(self.facing));
        let shapes = Hurtboxes { motion, ..whole }.parts().enumerate();
        let parts = shapes.map(|(index, (id, shape))| {
            let (state, damage_taken) = condition(&kind.build, index, broken);
            Part { name: content.parts[id].clone(), patch: shape.into(), state, damage_taken }
        });
        (self.solid, self.parts) = (kind.solid && self.health > 0, parts.collect());
    }

    fn perform(&mut self, motion: &Motion, frame: u16) {
        let (position, facing) = (units::vector(self.position), units::angle(self.facing));
        let patches =
            |frame, at| motion.shapes_at(frame).map(move |(_, it)| it.placed(at, facing).into());
        self.motion = Some(motion.name.clone());
        self.invulnerable = motion.is_open(WindowKind::Invulnerable, frame);
        self.hitboxes = patches(frame, position).collect();
        let starts =
            motion.hitboxes.iter().map(|hitbox| hitbox.frames.first).chain(motion.wind_up());
        if let Some(next) = starts.filter(|start| *start > frame).min() {
            let steps = motion.root.iter().take(usize::from(next) + 1).skip(usize::from(frame) + 1);
            let arrival = steps.fold(position, |at, step| at + step.rotated(facing));
            self.wind_up = Some(f32::from(frame) / f32::from(next));
            self.coming = patches(next, arrival).collect();
        }
    }

    /// Shows the path that the server's copy of the enemy means to follow.
    pub fn follow(&mut self, agent: &Agent, stage: &Stage) {
        self.path = agent.route.ahead(stage.level(), agent.tick).map(point).collect();
    }
}

/// The state of a build's part, and the percent of damage that it takes in that state.
fn condition(build: &Build, index: usize, broken: Broken) -> (PartState, u16) {
    let part = &build.parts[index];
    match part.breakage.filter(|_| broken.has(index)) {
        None => (PartState::Whole, part.damage_taken),
        Some(breakage) if breakage.severs => (PartState::Severed, 0),
        Some(breakage) => (PartState::Broken, breakage.damage_taken),
    }
}

pub fn enemy_number(body: BodyId) -> Option<u32> {
    body.enemy().map(|enemy| enemy.0)
}
