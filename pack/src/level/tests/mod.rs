mod authoring;
mod baking;
mod costs;
mod engines;
mod generated;
mod import;
mod large;
mod movement;
mod players;

use aggro_sim::body::Body;
use aggro_sim::brain::Registry;
use aggro_sim::content::{Build, Content};
use aggro_sim::controller::Ground;
use aggro_sim::level::{AreaCost, Costs, Gates, Level};
use aggro_sim::math::{Angle, Len, Vec3};
use aggro_sim::route::{Route, Walker, Way};
use aggro_sim::tick::Tick;

use crate::{Checked, Sources, check};

const OPEN: Gates = Gates::OPEN;
const SPEED: Len = Len::mm(80);
/// What `files/make.py` had Blender export.
const BLENDER: [(&str, &[u8]); 6] = [
    ("hall.glb", include_bytes!("files/hall.glb")),
    ("hall.obj", include_bytes!("files/hall.obj")),
    ("hall-z-up.obj", include_bytes!("files/hall-z-up.obj")),
    ("navmesh.glb", include_bytes!("files/navmesh.glb")),
    ("navmesh.obj", include_bytes!("files/navmesh.obj")),
    ("navmesh-z-up.obj", include_bytes!("files/navmesh-z-up.obj")),
];

fn len(metres: f64) -> Len {
    Len::from_raw((metres * 65_536.0).round() as i32)
}

fn metres(len: Len) -> f64 {
    f64::from(len.raw()) / 65_536.0
}

fn at(x: f64, y: f64, z: f64) -> Vec3 {
    Vec3::new(len(x), len(y), len(z))
}

/// `body` starts on line 1 of `pack.kdl`, inside a level.
fn checked(body: &str, mesh: &[u8]) -> Checked {
    let text = format!(
        "level test {{ {body}\n}}\npack format=1; class knight health=100 speed=6; encounter fight"
    );
    let mut sources = Sources::default().with("pack.kdl", text).with("mesh.obj", mesh);
    for (path, bytes) in [("mesh.tres", mesh)].into_iter().chain(BLENDER) {
        sources.insert(path, bytes);
    }
    check(&sources, &Registry::default())
}

fn level_with(body: &str, mesh: &[u8]) -> Level {
    let pack =
        checked(body, mesh).into_result().unwrap_or_else(|faults| panic!("{faults}\n{body}"));
    pack.data().levels.rows().iter().find(|level| level.name() == "test").unwrap().clone()
}

fn level(body: &str) -> Level {
    level_with(body, b"")
}

/// Each diagnostic, as `Severity file:line message`.
fn told(checked: Checked) -> Vec<String> {
    let all = checked.diagnostics.all().iter();
    all.map(|one| format!("{:?} {}:{} {}", one.severity, one.file, one.line, one.message)).collect()
}

/// The hint of the first diagnostic.
fn hint(checked: Checked) -> String {
    checked.diagnostics.all()[0].hint.clone().unwrap_or_default()
}

/// A body that follows a route with the real controller.
struct Traveller<'a> {
    level: &'a Level,
    gates: Gates,
    costs: Vec<AreaCost>,
    build: Build,
    body: Body,
    route: Route,
    now: Tick,
    searches: u32,
}

impl<'a> Traveller<'a> {
    fn new(level: &'a Level, from: Vec3, radius: Len) -> Traveller<'a> {
        let build = Build {
            radius,
            height: Len::metres(2),
            health: 1,
            speed: SPEED,
            turn_rate: Angle::HALF,
            faction: Default::default(),
            meters: Vec::new(),
            resistances: Vec::new(),
            stagger: None,
            death: None,
            reactions: Vec::new(),
            parts: Vec::new(),
            flight: None,
            leaps: false,
        };
        let body = Body::new(&build, level.nearest(from), Angle::ZERO);
        let (gates, route) = (level.initial_gates(), Route::default());
        Traveller { level, gates, costs: Vec::new(), build, body, route, now: Tick(1), searches: 0 }
    }

    fn step(&mut self, goal: Vec3, range: Len) -> Way {
        let Traveller { level, gates, now, .. } = *self;
        let (spot, radius, speed) = (self.body.spot, self.build.radius, self.build.speed);
        let costs = Costs::Heeded(&self.costs);
        let (walker, mut budget) =
            (Walker { level, gates, spot, radius, speed, jumps: true, costs, now }, 1);
        let way = self.route.toward(walker, goal, range, &mut budget);
        let ground = Ground { content: &Content::default(), level, gates, tick: now, costs };
        self.body.spot =
            ground.stride(&self.body, &self.build, speed, &way.intent(), Vec3::ZERO, now).0;
        assert!(level.holds(self.body.spot), "left the mesh at {:?}", self.body.spot);
        (self.now, self.searches) = (now + 1, self.searches + u32::from(1 - budget));
        way
    }

    /// How a walk ends, and each position on the way.
    fn go(&mut self, goal: Vec3) -> (Way, Vec<Vec3>) {
        let mut track = Vec::new();
        while track.len() < 6000 {
            match self.step(goal, Len::ZERO) {
                Way::Step(_) | Way::Jump(_) => track.push(self.body.position()),
                end => return (end, track),
            }
        }
        (Way::Step(Vec3::ZERO), track)
    }
}
