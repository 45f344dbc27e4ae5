//! A fight as the page draws it, in metres and radians, whether it is live, recorded or watched.

use std::ops::RangeInclusive;

use aggro_client::units::{self, Point, metres, point, radians};
use aggro_room::Room;
use aggro_sim::agent::Agent;
use aggro_sim::brain;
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
/// The most frames for which a noise is drawn.
const NOISE_FRAMES: u16 = 20;

/// The parts of a level that do not move.
#[derive(Clone, Default, Serialize)]
pub struct Plan {
    pub floor: Vec<[Point; 3]>,
    pub walls: Vec<[Point; 2]>,
    pub gates: Vec<[Point; 2]>,
    pub jumps: Vec<[Point; 2]>,
    pub markers: Vec<(String, Point)>,
    pub items: Vec<(String, Point)>,
    /// Each area's outline.
    pub areas: Vec<(String, Vec<Point>)>,
    /// Each patrol route's waypoints. One that loops ends with its first again.
    pub routes: Vec<(String, Vec<Point>)>,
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
    /// `guard` or `parry`, while that window is open.
    pub defence: Option<&'static str>,
    /// How far a noise that the body has just made carries, and how much of its time on show has passed.
    pub noise: Option<(f32, f32)>,
    /// Whether an enemy is on the players' side.
    pub ally: bool,
    /// Short words for what acts on the body, such as its role and its modifiers.
    pub tags: Vec<String>,
    pub hitboxes: Vec<Patch>,
    /// Where the body's next hitbox will be, unless the body turns.
    pub coming: Vec<Patch>,
    pub path: Vec<Point>,
}

/// A motion that a body is playing.
#[derive(Clone, Copy)]
pub struct Performance<'a> {
    pub motion: &'a Motion,
    pub frame: u16,
    /// The scale of a leap that stretches to its target, if that is known.
    pub stretch: Option<f32>,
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
        let areas = level
            .areas()
            .iter()
            .map(|it| (it.name.clone(), it.outline.iter().copied().map(point).collect()));
        let routes = level.routes().iter().map(|route| {
            let stops =
                route.waypoints.iter().chain(route.waypoints.first().filter(|_| route.loops));
            (route.name.clone(), stops.map(|it| point(it.position)).collect())
        });
        Plan {
            areas: areas.collect(),
            routes: routes.collect(),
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
        playing: Option<Performance>,
        broken: Broken,
        stage: &Stage,
    ) {
        let (content, feet) = (stage.content(), units::vector(self.position));
        self.altitude = altitude(stage.level(), feet);
        if let Some(playing) = playing {
            self.perform(playing);
        }
        let Some(kind) = kind.and_then(|kind| content.kinds.get(kind)) else { return };
        self.ally = content.classes.rows().iter().any(|it| it.build.faction == kind.build.faction);
        let motion = playing.map(|it| (it.motion, it.frame));
        let whole = Hurtboxes::standing(&kind.build, feet, units::angle(self.facing));
        let shapes = Hurtboxes { motion, ..whole }.parts().enumerate();
        let parts = shapes.map(|(index, (id, shape))| {
            let (state, damage_taken) = condition(&kind.build, index, broken);
            Part { name: content.parts[id].clone(), patch: shape.into(), state, damage_taken }
        });
        (self.solid, self.parts) = (kind.solid && self.health > 0, parts.collect());
    }

    fn perform(&mut self, Performance { motion, frame, stretch }: Performance) {
        let (position, facing) = (units::vector(self.position), units::angle(self.facing));
        let patches =
            |frame, at| motion.shapes_at(frame).map(move |(_, it)| it.placed(at, facing).into());
        self.motion = Some(motion.name.clone());
        self.invulnerable = motion.is_open(WindowKind::Invulnerable, frame);
        self.defence = motion.windows.iter().find_map(|window| match window.kind {
            _ if !window.frames.contains(frame) => None,
            WindowKind::Guard { .. } => Some("guard"),
            WindowKind::Parry => Some("parry"),
            _ => None,
        });
        let age = frame.checked_sub(motion.wind_up().unwrap_or(0)).filter(|it| *it < NOISE_FRAMES);
        self.noise = (motion.noise.zip(age))
            .map(|(range, age)| (metres(range), f32::from(age) / f32::from(NOISE_FRAMES)));
        self.hitboxes = patches(frame, position).collect();
        let starts =
            motion.hitboxes.iter().map(|hitbox| hitbox.frames.first).chain(motion.wind_up());
        if let Some(next) = starts.filter(|start| *start > frame).min() {
            self.wind_up = Some(f32::from(frame) / f32::from(next));
            if let Some(travel) = travel(motion, frame + 1..=next, stretch) {
                self.coming = patches(next, position + travel.rotated(facing)).collect();
            }
        }
    }

    /// Shows what only the server's copy of the body knows: what acts on it, and an enemy's path.
    pub fn follow(&mut self, id: BodyId, room: &Room) {
        let (stage, content) = (room.stage(), room.stage().content());
        let body = match id {
            BodyId::Player(player) => room.mirror(player).map(|it| &it.player().body),
            BodyId::Enemy(enemy) => room.agent(enemy).map(|agent| {
                self.path = agent.route.ahead(stage.level(), agent.tick).map(point).collect();
                self.tags = tags(agent, stage);
                &agent.body
            }),
        };
        let modifiers = body.into_iter().flat_map(|body| body.modifiers());
        self.tags.extend(modifiers.map(|id| content.modifiers[id].name.clone()));
    }
}

/// How far `feet` are above the floor.
pub fn altitude(level: &Level, feet: Vec3) -> f32 {
    // A pose is rounded, so feet that are on a floor may be just beneath it.
    let floor = level.floor_under(feet + Vec3::up(Len::mm(100)));
    metres(feet.y - floor.unwrap_or_else(|| level.nearest(feet)).position.y)
}

/// How far `frames` of a motion carry a body, unless that turns on a stretch that is not known.
fn travel(motion: &Motion, mut frames: RangeInclusive<u16>, stretch: Option<f32>) -> Option<Vec3> {
    frames.try_fold(Vec3::ZERO, |sum, frame| {
        let mut step = motion.root.get(usize::from(frame)).copied().unwrap_or_default();
        if motion.stretch.is_some_and(|it| it.frames.contains(frame)) {
            step.z = Len::from_raw((step.z.raw() as f32 * stretch?) as i32);
        }
        Some(sum + step)
    })
}

fn tags(agent: &Agent, stage: &Stage) -> Vec<String> {
    let role = agent.duty.posting.role.and_then(|id| stage.content().roles.get(id)).cloned();
    let facts = brain::situation(agent, stage, |_| String::new());
    let states = facts.iter().filter_map(|(word, _)| match word.as_str() {
        "lost" => Some("lost its target"),
        "leash" => Some("going home"),
        "taunt" => Some("taunted"),
        _ => None,
    });
    role.into_iter().chain(states.map(str::to_owned)).collect()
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
