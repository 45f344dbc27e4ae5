//! The lines that Unreal's `ExportNavigation` command adds to an OBJ file of a level's collision.
//!
//! `rd_*` lines are the settings of the engine's own bake. `AE` begins a modifier volume, with its area,
//! its number of corners and its least and greatest height, and each `Av` after it is a corner.

use aggro_sim::level::{Bounds, MAX_OUTLINE, MAX_PLACES, Tree};
use aggro_sim::math::{Angle, Len, Vec3};

use super::contents::{number, vertex};
use super::placing::Placing;
use crate::level::mesh::{Cutter, Origin, area};
use crate::report::{Problem, Span};

/// The area of a volume in which nothing walks.
const NULL_AREA: f64 = 0.0;

struct Volume {
    area: f64,
    heights: [f64; 2],
    corners: Vec<[f64; 3]>,
    span: Span,
}

/// The lines as the file has them.
#[derive(Default)]
pub struct Export {
    height: Option<f64>,
    radius: Option<f64>,
    climb: Option<f64>,
    slope: Option<f64>,
    bounds: Option<[[f64; 3]; 2]>,
    volumes: Vec<Volume>,
}

/// What the lines mean in the level.
pub struct Navigation {
    pub headroom: Option<Len>,
    pub radius: Option<Len>,
    pub step: Option<Len>,
    pub slope: Option<Angle>,
    pub bounds: Option<[Vec3; 2]>,
    forbidden: Vec<Cutter>,
}

/// `word` is in lower case.
pub fn is_statement(word: &str) -> bool {
    word.starts_with("rd_") || word == "ae" || word == "av"
}

impl Export {
    pub fn statement(&mut self, word: &str, rest: &[&str], span: Span) -> Result<(), Problem> {
        let numbers = || rest.iter().copied().map(number).collect::<Result<Vec<_>, _>>();
        let wrong = |count: &str| Problem::from(format!("this line takes {count}"));
        let one = || numbers()?.first().copied().map(Some).ok_or_else(|| wrong("a number"));
        match word {
            "rd_agh" => self.height = one()?,
            "rd_agr" => self.radius = one()?,
            "rd_amc" => self.climb = one()?,
            "rd_ams" => self.slope = one()?,
            "rd_bbox" => {
                let [a, b, c, x, y, z] = numbers()?[..] else { return Err(wrong("six numbers")) };
                // A level with no navigation bounds has an empty box.
                self.bounds = (a < x && c < z).then_some([[a, b, c], [x, y, z]]);
            }
            "ae" if self.volumes.len() == MAX_PLACES * 16 => {
                return Err(format!("the file has more than {} volumes", MAX_PLACES * 16).into());
            }
            "ae" => {
                let [area, _, low, high] = numbers()?[..] else {
                    return Err(wrong("four numbers"));
                };
                self.volumes.push(Volume { area, heights: [low, high], corners: Vec::new(), span });
            }
            "av" => {
                let volume = self.volumes.last_mut().ok_or("`Av` must follow an `AE` line")?;
                if volume.corners.len() == MAX_OUTLINE {
                    return Err(format!("a volume has at most {MAX_OUTLINE} corners").into());
                }
                volume.corners.push(vertex(rest)?);
            }
            // The other settings tune stages that this bake does not have.
            _ => {}
        }
        Ok(())
    }

    /// Whether a face comes within the navigation bounds, seen from above.
    pub fn reaches(&self, vertices: &[([f64; 3], Span)], corners: &[usize]) -> bool {
        let Some([low, high]) = self.bounds else { return true };
        [0, 2].into_iter().all(|axis| {
            let along = || corners.iter().map(|corner| vertices[*corner].0[axis]);
            along().any(|at| at >= low[axis]) && along().any(|at| at <= high[axis])
        })
    }

    pub fn placed(&self, placing: &Placing) -> Navigation {
        let length =
            |length: Option<f64>, most| Some(placing.length(length?).min(Len::metres(most)));
        let bounds = self.bounds.map(|corners| {
            let [a, b] = corners.map(|at| placing.clamped(at));
            [Ord::min, Ord::max]
                .map(|pick| Vec3::new(pick(a.x, b.x), pick(a.y, b.y), pick(a.z, b.z)))
        });
        let cutter = |volume: &Volume| {
            let mut outline: Vec<_> =
                volume.corners.iter().map(|at| placing.clamped(*at)).collect();
            let fan = outline.windows(2).map(|it| i128::from(area([outline[0], it[0], it[1]])));
            if fan.sum::<i128>() < 0 {
                outline.reverse();
            }
            let [bottom, top] = volume.heights.map(|y| placing.clamped([0.0, y, 0.0]).y);
            Cutter { outline, bottom, top, span: volume.span }
        };
        let null = self.volumes.iter().filter(|it| it.area == NULL_AREA && it.corners.len() > 2);
        Navigation {
            headroom: length(self.height, 100),
            radius: length(self.radius, 4),
            step: length(self.climb, 2),
            slope: self
                .slope
                .map(|it| Angle((it.clamp(0.0, 80.0) * 65_536.0 / 360.0).round() as u16)),
            bounds,
            forbidden: null.map(cutter).collect(),
        }
    }
}

impl Navigation {
    /// The volumes in which nothing walks. Those that are far from the floor are no fault of the author's,
    /// so they are left out and not warned of.
    pub fn cutters_of(self, floor: &[([Vec3; 3], Origin)]) -> Vec<Cutter> {
        let mut cutters = self.forbidden;
        if !cutters.is_empty() {
            let tree = Tree::new(&floor.iter().map(|(corners, _)| *corners).collect::<Vec<_>>());
            cutters.retain(|Cutter { outline, bottom, top, .. }| {
                let prism =
                    outline.iter().flat_map(|at| [*bottom, *top].map(|y| Vec3 { y, ..*at }));
                let (reach, is_met) = (Bounds::around(prism), std::cell::Cell::new(false));
                tree.visit(
                    |bounds| !is_met.get() && bounds.overlaps(&reach),
                    |it| is_met.set(is_met.get() || Bounds::around(floor[it].0).overlaps(&reach)),
                );
                is_met.get()
            });
        }
        cutters
    }
}
