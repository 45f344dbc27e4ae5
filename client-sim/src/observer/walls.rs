//! Whether the level stands between an attack and a body. The test reads the level's triangles, and
//! shares no code with the simulation's.

use aggro_client::display::Platform;
use aggro_client::units::{Point, metres, point};
use aggro_sim::level::{Gates, Level};

use crate::contact::{Rod, Target, distance, ground_distance, minus, plus, raised};

/// A line that comes this near a wall's edge, in metres, may be stopped or not. The simulation rounds
/// walls and lines to 1/256 m.
const EDGE: f32 = 0.02;
/// How high above its feet a body looks from, and the share of a tall one's height at which it also does.
const SHOULDER: f32 = 1.25;
const TALL: f32 = 0.7;
/// How much of a cylinder a game's controller may hold inside a wall, and how much of it is too near
/// the floor to be looked for.
const SKIN: f32 = 0.5;
const ANKLE: f32 = 0.05;
/// The spans into which a hurtbox is divided, to look for it at the ends of each.
const SPANS: u8 = 12;

/// What lies between two things, from the most open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cover {
    Clear,
    /// Some lines are stopped, and some are not.
    Partial,
    Walled,
}

impl Cover {
    fn of(mut stopped: impl Iterator<Item = bool>) -> Cover {
        let first = stopped.next().unwrap_or(false);
        match (stopped.all(|it| it == first), first) {
            (false, _) => Cover::Partial,
            (true, false) => Cover::Clear,
            (true, true) => Cover::Walled,
        }
    }
}

type Triangle = [Point; 3];

/// The walls, floors, closed gates and platforms near some points.
pub(super) struct Walls(Vec<Triangle>);

impl Walls {
    fn near(scenery: Scenery, points: impl Iterator<Item = Point>) -> Walls {
        let Scenery { level, gates, platforms } = scenery;
        let (mut low, mut high) = ([f32::MAX; 3], [f32::MIN; 3]);
        for at in points {
            low = [0, 1, 2].map(|axis| low[axis].min(at[axis] - EDGE));
            high = [0, 1, 2].map(|axis| high[axis].max(at[axis] + EDGE));
        }
        let closed = level.gates().iter().filter(|(id, _)| gates.is_closed(*id));
        let doors = closed.flat_map(|(_, gate)| {
            let [a, b] = [gate.from, gate.to].map(point);
            let [c, d] = [b, a].map(|foot| raised(foot, metres(gate.height)));
            [[a, b, c], [a, c, d]]
        });
        let decks = platforms.iter().flat_map(|platform| {
            let [x, z] = platform.size.map(|side| side / 2.0);
            let corners = [[-x, 0.0, -z], [x, 0.0, -z], [x, 0.0, z], [-x, 0.0, z]];
            let [a, b, c, d] = corners.map(|corner| plus(platform.position, corner));
            [[a, b, c], [a, c, d]]
        });
        let fixed = level.blockers().iter().copied().chain(level.floor()).map(|it| it.map(point));
        let is_near = |corners: &Triangle| {
            (0..3).all(|axis| {
                corners.iter().any(|at| at[axis] >= low[axis])
                    && corners.iter().any(|at| at[axis] <= high[axis])
            })
        };
        Walls(fixed.chain(doors).chain(decks).filter(is_near).collect())
    }

    /// Whether the line is stopped, and each copy of it that is moved aside by [`EDGE`].
    fn stop(&self, from: Point, to: Point) -> impl Iterator<Item = bool> {
        let shifts = (0..3).flat_map(|axis| {
            [EDGE, -EDGE].map(|by| [0, 1, 2].map(|other| if other == axis { by } else { 0.0 }))
        });
        shifts.chain([[0.0; 3]]).map(move |by| {
            self.0.iter().any(|triangle| crosses(plus(from, by), plus(to, by), *triangle))
        })
    }
}

/// Whether the segment passes through the triangle: its ends lie on either side, and it passes all
/// three edges the same way round.
fn crosses(from: Point, to: Point, [a, b, c]: Triangle) -> bool {
    let volume = |origin: Point, corners: [Point; 3]| {
        let [u, v, w] = corners.map(|corner| minus(corner, origin).map(f64::from));
        u[0] * (v[1] * w[2] - v[2] * w[1]) - u[1] * (v[0] * w[2] - v[2] * w[0])
            + u[2] * (v[0] * w[1] - v[1] * w[0])
    };
    volume(from, [a, b, c]) * volume(to, [a, b, c]) < 0.0 && {
        let turns = [[a, b], [b, c], [c, a]].map(|[p, q]| volume(from, [to, p, q]));
        turns.iter().all(|it| *it >= 0.0) || turns.iter().all(|it| *it <= 0.0)
    }
}

/// The points of a hurtbox at which something at `eye` looks for it.
fn marks(body: Target, eye: Point) -> impl Iterator<Item = Point> + Clone {
    (0..=SPANS).flat_map(move |span| {
        let share = f32::from(span) / f32::from(SPANS);
        match body {
            Target::Cylinder { feet, radius, height } => {
                let out = ((radius - SKIN) / ground_distance(feet, eye).max(EDGE)).clamp(0.0, 1.0);
                let side = plus(feet, minus(eye, feet).map(|axis| axis * out));
                let mark = [side[0], feet[1] + ANKLE + (height - ANKLE) * share, side[2]];
                [mark; 5].into_iter().take(1)
            }
            Target::Part(rod) => {
                let (at, by) = (rod.at(share), rod.radius);
                let around = [
                    [by, 0.0, 0.0],
                    [-by, 0.0, 0.0],
                    [0.0, by, 0.0],
                    [0.0, 0.0, by],
                    [0.0, 0.0, -by],
                ];
                around.map(|offset| plus(at, offset)).into_iter().take(5)
            }
        }
    })
}

/// The level as a picture shows it.
#[derive(Clone, Copy)]
pub(super) struct Scenery<'a> {
    pub level: &'a Level,
    pub gates: Gates,
    pub platforms: &'a [Platform],
}

impl Scenery<'_> {
    pub fn between(self, from: Point, to: Point) -> Cover {
        Cover::of(Walls::near(self, [from, to].into_iter()).stop(from, to))
    }

    /// As much of `line` as surely meets nothing.
    pub fn before_wall(self, line: Rod) -> Rod {
        let (mut clear, mut stopped) = (0.0, 1.0);
        while (stopped - clear) * line.length() > EDGE {
            let middle = f32::midpoint(clear, stopped);
            let is_clear = self.between(line.from, line.at(middle)) == Cover::Clear;
            *if is_clear { &mut clear } else { &mut stopped } = middle;
        }
        Rod { to: line.at(clear), ..line }
    }

    fn around(self, eyes: [Point; 2], body: Target) -> Cover {
        let marks = marks(body, eyes[0]);
        let walls = Walls::near(self, marks.clone().chain(eyes));
        if walls.0.is_empty() {
            return Cover::Clear;
        }
        let lines = marks.flat_map(|mark| eyes.map(|eye| (eye, mark)));
        Cover::of(lines.flat_map(|(eye, mark)| walls.stop(eye, mark)))
    }

    /// What hides `body` from a swing whose wielder stands at `feet`, and is so tall.
    pub fn hides_from_swing(self, feet: Point, height: f32, body: Target) -> Cover {
        let tall = height * TALL;
        self.around([tall.min(SHOULDER), tall].map(|by| raised(feet, by)), body)
    }

    /// What hides `body` from a shot that touches it at `share` of its `path`.
    pub fn hides_from_shot(self, path: Rod, share: f32, body: Target) -> Cover {
        let at = path.at(share);
        let last = match body {
            Target::Cylinder { .. } => self.around([at; 2], body),
            Target::Part(rod) => {
                let axis = Rod { from: rod.nearest(at), to: at, radius: 0.0 };
                self.between(at, axis.at((rod.radius / distance(axis.from, at).max(EDGE)).min(1.0)))
            }
        };
        self.between(path.from, at).max(last)
    }
}
