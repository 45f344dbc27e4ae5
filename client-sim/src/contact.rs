//! The observer's own geometry. It uses floats, and shares no code with what gives verdicts.

use aggro_client::display::Figure;
use aggro_client::units::{Point, metres, point, radians, turn};
use aggro_sim::content::{Build, Content};
use aggro_sim::id::PartId;
use aggro_sim::shape::Shape;

/// The greatest distance between the points of a part that are tested against an arc.
const SAMPLE_METRES: f32 = 0.02;
/// The steps of a search along a segment, after which a float can tell no more apart.
const SEARCH_STEPS: u32 = 40;
/// More metres than the rounding of a gap comes to, so that a quick test rules out no touch.
const ROUNDING: f32 = 0.01;

#[inline]
pub(crate) fn ground_distance(a: Point, b: Point) -> f32 {
    let (x, z) = (a[0] - b[0], a[2] - b[2]);
    (x * x + z * z).sqrt()
}

pub(crate) fn heading(from: Point, to: Point) -> f32 {
    (to[0] - from[0]).atan2(to[2] - from[2])
}

#[inline]
pub(crate) fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline]
pub(crate) fn plus(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline]
pub(crate) fn dot(a: Point, b: Point) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
pub(crate) fn distance(a: Point, b: Point) -> f32 {
    dot(minus(a, b), minus(a, b)).sqrt()
}

#[inline]
pub(crate) fn raised(at: Point, by: f32) -> Point {
    [at[0], at[1] + by, at[2]]
}

/// A capsule. A sphere has both ends at its centre.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rod {
    pub from: Point,
    pub to: Point,
    pub radius: f32,
}

impl Rod {
    pub fn length(self) -> f32 {
        distance(self.from, self.to)
    }

    /// The point of the axis at `share` of its length.
    pub fn at(self, share: f32) -> Point {
        plus(self.from, minus(self.to, self.from).map(|axis| axis * share))
    }

    /// The point of the axis that is nearest to `to`.
    pub fn nearest(self, to: Point) -> Point {
        let span = minus(self.to, self.from);
        let share = dot(minus(to, self.from), span) / dot(span, span).max(f32::MIN_POSITIVE);
        self.at(share.clamp(0.0, 1.0))
    }
}

/// A slice of an upright cylinder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slice {
    pub base: Point,
    pub radius: f32,
    pub height: f32,
    pub heading: f32,
    pub half_width: f32,
}

impl Slice {
    fn ground_gap(self, at: Point) -> f32 {
        let distance = ground_distance(self.base, at);
        let off = turn(self.heading, heading(self.base, at)).abs();
        // The point's offset is measured along and across the slice's nearest direction.
        let (across, along) = (off - self.half_width).max(0.0).sin_cos();
        let (across, along) = (across * distance, along * distance);
        across.hypot(along - along.clamp(0.0, self.radius))
    }

    fn gap(self, at: Point) -> f32 {
        let off = (at[1] - self.base[1] - self.height).max(self.base[1] - at[1]).max(0.0);
        self.ground_gap(at).hypot(off)
    }
}

/// A shape of the pack's, placed in the level.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Placed {
    Rod(Rod),
    Slice(Slice),
}

impl Placed {
    /// Where `shape` is, on a body at `origin` with this `facing`.
    pub fn of(shape: Shape, origin: Point, facing: f32) -> Placed {
        let (sin, cos) = facing.sin_cos();
        let place = |local| {
            let [x, y, z] = point(local);
            [origin[0] + x * cos + z * sin, origin[1] + y, origin[2] + z * cos - x * sin]
        };
        let rod = |from, to, radius| {
            Placed::Rod(Rod { from: place(from), to: place(to), radius: metres(radius) })
        };
        match shape {
            Shape::Sphere { centre, radius } => rod(centre, centre, radius),
            Shape::Capsule { from, to, radius } => rod(from, to, radius),
            Shape::Arc { base, radius, height, heading, half_width } => Placed::Slice(Slice {
                base: place(base),
                radius: metres(radius),
                height: metres(height),
                heading: facing + radians(heading),
                half_width: radians(half_width),
            }),
        }
    }
}

/// A hurtbox: a body's upright cylinder, or one of its parts.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Cylinder { feet: Point, radius: f32, height: f32 },
    Part(Rod),
}

/// Where a figure is shown to be open to hits: each part that it still has, or else its cylinder.
pub(crate) fn hurtboxes<'a>(
    figure: &'a Figure,
    build: &'a Build,
    content: &'a Content,
) -> impl Iterator<Item = (Option<PartId>, Target)> + 'a {
    let parts = build.parts.iter().enumerate().filter_map(move |(index, part)| {
        if figure.broken.has(index) && part.breakage.is_some_and(|it| it.severs) {
            return None;
        }
        let posed = (figure.animation)
            .and_then(|now| content.motions[now.motion].pose_at(part.id, now.frame as u16));
        match Placed::of(posed.unwrap_or(part.shape), figure.position, figure.facing) {
            Placed::Rod(rod) => Some((Some(part.id), Target::Part(rod))),
            Placed::Slice(_) => None,
        }
    });
    build
        .parts
        .is_empty()
        .then(|| (None, Target::of(figure.position, build)))
        .into_iter()
        .chain(parts)
}

impl Target {
    pub fn of(feet: Point, build: &Build) -> Target {
        Target::Cylinder { feet, radius: metres(build.radius), height: metres(build.height) }
    }

    /// What lies at least `depth` inside the hurtbox, if anything does. A negative depth grows it.
    pub fn shrunk(self, depth: f32) -> Option<Target> {
        match self {
            Target::Cylinder { feet, radius, height } => {
                let (feet, radius, height) =
                    (raised(feet, depth), radius - depth, height - 2.0 * depth);
                (radius >= 0.0 && height >= 0.0).then_some(Target::Cylinder {
                    feet,
                    radius,
                    height,
                })
            }
            Target::Part(rod) => (rod.radius >= depth)
                .then_some(Target::Part(Rod { radius: rod.radius - depth, ..rod })),
        }
    }

    /// The centre and the radius of a ball that holds the hurtbox.
    pub fn bounds(self) -> (Point, f32) {
        match self {
            Target::Cylinder { feet, radius, height } => {
                (raised(feet, height / 2.0), radius + height / 2.0)
            }
            Target::Part(rod) => (rod.at(0.5), rod.length() / 2.0 + rod.radius),
        }
    }

    fn gap(self, at: Point) -> f32 {
        match self {
            Target::Cylinder { feet, radius, height } => {
                let out = (ground_distance(at, feet) - radius).max(0.0);
                out.hypot((at[1] - feet[1] - height).max(feet[1] - at[1]).max(0.0))
            }
            Target::Part(rod) => (distance(rod.nearest(at), at) - rod.radius).max(0.0),
        }
    }

    /// Some share of its length at which `rod` touches the hurtbox. The gap to a convex body has one
    /// valley along a line, so a search by thirds finds its floor.
    fn touch(self, rod: Rod) -> Option<f32> {
        let (centre, size) = self.bounds();
        if distance(rod.nearest(centre), centre) > size + rod.radius {
            return None;
        }
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..SEARCH_STEPS {
            let shares = [(2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0];
            let gaps = shares.map(|share| self.gap(rod.at(share)));
            let nearer = usize::from(gaps[1] < gaps[0]);
            if gaps[nearer] <= rod.radius {
                return Some(shares[nearer]);
            }
            (low, high) = if nearer == 0 { (low, shares[1]) } else { (shares[0], high) };
        }
        None
    }

    /// The share of its length at which `rod` first touches the hurtbox.
    pub fn entry(self, rod: Rod) -> Option<f32> {
        let (mut clear, mut touching) = (0.0, self.touch(rod)?);
        for _ in 0..SEARCH_STEPS / 2 {
            let middle = f32::midpoint(clear, touching);
            *if self.gap(rod.at(middle)) <= rod.radius { &mut touching } else { &mut clear } =
                middle;
        }
        Some(touching)
    }

    pub fn meets(self, shape: Placed) -> bool {
        match (self, shape) {
            (_, Placed::Rod(rod)) => self.touch(rod).is_some(),
            (Target::Cylinder { feet, radius, height }, Placed::Slice(slice)) => {
                ground_distance(slice.base, feet) <= slice.radius + radius + ROUNDING
                    && slice.ground_gap(feet) <= radius
                    && feet[1] <= slice.base[1] + slice.height
                    && slice.base[1] <= feet[1] + height
            }
            (Target::Part(rod), Placed::Slice(slice)) => {
                let ((centre, size), samples) =
                    (self.bounds(), (rod.length() / SAMPLE_METRES).ceil().max(1.0));
                slice.gap(centre) <= size
                    && (0..=samples as u32)
                        .any(|sample| slice.gap(rod.at(sample as f32 / samples)) <= rod.radius)
            }
        }
    }
}
