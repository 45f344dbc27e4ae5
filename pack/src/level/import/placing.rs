//! From a file's axes and units to the level's.

use aggro_sim::math::{Angle, Len, Vec3};

use super::contents::Format;
use crate::metres::raw;
use crate::report::{Problem, Span};
use crate::schema::blocks::levels::{Axes, Convention};

/// How far a level reaches from the origin, in metres.
const REACH: f64 = 2048.0;

pub struct Placing {
    axes: Axes,
    scale: f64,
    offset: [f64; 3],
}

/// The axes and the scale that put a file where the program that it comes from has it.
fn convention(format: Format, written: Option<Convention>) -> (Axes, f64) {
    let [x, y, z] = [0, 1, 2].map(|axis| (axis, 1.0));
    let minus = |(axis, _): (usize, f64)| (axis, -1.0);
    let (axes, scale) = match (written, format) {
        (Some(Convention::Listed(axes)), _) => (axes.0, 1.0),
        (None, Format::Obj) => ([x, y, z], 1.0),
        (Some(Convention::Blender | Convention::Godot), _)
        | (None, Format::Gltf | Format::Godot) => ([x, y, minus(z)], 1.0),
        (Some(Convention::BlenderZUp), _) => ([x, z, y], 1.0),
        // glTF is right-handed and in metres, so the left-handed engines convert as they export.
        (Some(Convention::Unity), Format::Gltf) => ([minus(x), y, z], 1.0),
        (Some(Convention::Unreal), Format::Gltf) => ([z, y, x], 1.0),
        (Some(Convention::Unity), _) => ([x, y, z], 1.0),
        (Some(Convention::Unreal) | None, Format::UnrealNavigation) => {
            ([minus(z), y, minus(x)], 0.01)
        }
        (Some(Convention::Unreal), _) => ([y, z, x], 0.01),
    };
    // The navigation export is in centimetres, however its axes are given.
    (Axes(axes), if format == Format::UnrealNavigation { 0.01 } else { scale })
}

fn rounded(metres: f64) -> Len {
    Len::from_raw(raw(metres.clamp(-REACH, REACH)) as i32)
}

impl Placing {
    pub fn new(
        format: Format,
        axes: Option<Convention>,
        scale: Option<f64>,
        offset: Vec3,
    ) -> Placing {
        let (axes, usual) = convention(format, axes);
        let offset =
            [offset.x, offset.y, offset.z].map(|it| (f64::from(it.raw()) / 65.536).round() / 1e3);
        Placing { axes, scale: scale.unwrap_or(usual), offset }
    }

    fn turned(&self, at: [f64; 3]) -> [f64; 3] {
        self.axes.0.map(|(axis, sign)| at[axis] * sign)
    }

    pub fn metres(&self, at: [f64; 3]) -> [f64; 3] {
        let [x, y, z] = self.turned(at);
        [
            x * self.scale + self.offset[0],
            y * self.scale + self.offset[1],
            z * self.scale + self.offset[2],
        ]
    }

    /// A position in the level, or the nearest that a level can hold.
    pub fn clamped(&self, at: [f64; 3]) -> Vec3 {
        let [x, y, z] = self.metres(at).map(rounded);
        Vec3::new(x, y, z)
    }

    pub fn length(&self, length: f64) -> Len {
        rounded((length * self.scale).max(0.0))
    }

    /// The way that an object with these axes faces. One that is not turned faces along the level's z.
    pub fn facing(&self, axes: [[f64; 3]; 3]) -> Angle {
        let (ahead, sign) = self.axes.0[2];
        let direction = axes[ahead].map(|axis| axis * sign);
        let longest = direction.iter().fold(f64::MIN_POSITIVE, |most, it| most.max(it.abs()));
        let [x, _, z] = self.turned(direction).map(|axis| rounded(axis / longest * 10.0));
        Angle::of(x, z)
    }

    pub fn is_mirrored(&self) -> bool {
        let [x, y, z] = self.axes.0;
        ((x.0 + 1) % 3 == y.0) != (x.1 * y.1 * z.1 > 0.0)
    }

    /// Refuses the first vertex that a level cannot hold, and says what would bring the file within reach.
    pub fn check(
        &self,
        vertices: impl Iterator<Item = ([f64; 3], Span)>,
    ) -> Result<(), (Span, Problem)> {
        let (mut low, mut high, mut stray) = ([f64::MAX; 3], [f64::MIN; 3], None);
        for (at, span) in vertices {
            for (axis, metres) in self.metres(at).into_iter().enumerate() {
                (low[axis], high[axis]) = (low[axis].min(metres), high[axis].max(metres));
                if (metres.abs() > REACH || metres.is_nan()) && stray.is_none() {
                    stray = Some((span, metres.abs().min(1e12)));
                }
            }
        }
        let Some((span, out)) = stray else { return Ok(()) };
        let message =
            format!("this vertex is {out:.0} m out, and a level reaches {REACH} m at most");
        let size = (0..3).map(|axis| high[axis] - low[axis]).fold(0.0, f64::max);
        let offset = [0, 1, 2].map(|axis| {
            let is_out = low[axis] < -REACH || high[axis] > REACH;
            let middle = (low[axis] + high[axis]) / 2.0;
            let unit = if size < REACH { 100.0 } else { 1.0 };
            self.offset[axis] - if is_out { (middle / unit).round() * unit } else { 0.0 }
        });
        let moved = format!("offset=\"{} {} {}\"", offset[0], offset[1], offset[2]);
        let can_move = size < REACH * 2.0 - 1.0 && offset.iter().all(|it| it.abs() <= 32_000.0);
        let hint = match (can_move, size < REACH / 2.0) {
            (true, true) => {
                format!("the file is {size:.0} m across: bring it to the origin with {moved}")
            }
            (true, false) => {
                format!("if the file is in centimetres, set scale=0.01; otherwise set {moved}")
            }
            (false, _) => {
                "if the file is in centimetres, set scale=0.01; `skip` leaves out far objects"
                    .to_owned()
            }
        };
        Err((span, Problem::new(message, hint)))
    }
}
