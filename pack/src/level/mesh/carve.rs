//! Flat regions of floor, and what obstacles and low ceilings take out of them.

use std::cell::OnceCell;

use aggro_sim::level::{Bounds, Point, Tree};
use aggro_sim::math::{Len, Vec3};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use rustc_hash::FxHashMap;

use super::{Mesh, Origin, area, triangulate};
use crate::report::Span;

/// How far a corner may be from a region's plane, in raw units.
const FLAT: f64 = 256.0;
/// Triangles and corners of outlines that are compared with regions: in any level, and for each face.
const MAX_WORK: usize = 20_000_000;
const WORK_PER_FACE: usize = 400;

type Contour = Vec<IntPoint<i32>>;

/// One `floor`, `ramp` or `mesh`, welded by itself.
pub struct Floor {
    pub mesh: Mesh,
    /// Whether nothing can walk beneath this floor, however high it is.
    pub is_solid: bool,
}

/// Removes the floor within an outline that turns left, between two heights.
pub struct Cutter {
    pub outline: Vec<Vec3>,
    pub bottom: Len,
    pub top: Len,
    pub span: Span,
}

/// What is left of the floors.
#[derive(Default)]
pub struct Carved {
    pub triangles: Vec<([Vec3; 3], Origin)>,
    /// For each cutter, whether it met any floor.
    pub met: Vec<bool>,
}

#[derive(Clone, Copy)]
pub(super) struct Plane {
    through: [f64; 3],
    slope: [f64; 2],
}

struct Region {
    plane: Plane,
    contours: Vec<Contour>,
    faces: Vec<[Vec3; 3]>,
    tree: OnceCell<Tree>,
    /// The heights of authored corners, which are kept exactly.
    heights: FxHashMap<[i32; 2], Len>,
    /// The least and the greatest corner of the region's bounding box.
    extent: [Vec3; 2],
    origin: Origin,
}

fn flat(at: &Vec3) -> IntPoint<i32> {
    IntPoint::new(at.x.raw(), at.z.raw())
}

fn extent(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    let Bounds { min, max } = Bounds::around(points);
    [min, max]
        .map(|axes| axes.map(|raw| Len::from_raw(raw as i32)))
        .map(|[x, y, z]| Vec3::new(x, y, z))
}

impl Plane {
    pub fn of(corners: [Vec3; 3]) -> Plane {
        let [a, b, c] = corners.map(|at| [at.x, at.y, at.z].map(|axis| f64::from(axis.raw())));
        let [u, v] = [b, c].map(|to| [to[0] - a[0], to[1] - a[1], to[2] - a[2]]);
        let slope = [u[1] * v[2] - v[1] * u[2], v[1] * u[0] - u[1] * v[0]];
        Plane { through: a, slope: slope.map(|rise| rise / area(corners) as f64) }
    }

    fn height(self, at: IntPoint<i32>) -> f64 {
        let [x, y, z] = self.through;
        y + (f64::from(at.x) - x) * self.slope[0] + (f64::from(at.y) - z) * self.slope[1]
    }

    /// The point of the plane that is straight above or below `at`.
    pub fn over(self, at: Point) -> Vec3 {
        at.at_height(Len::from_raw(self.height(flat(&at.at_height(Len::ZERO))).round() as i32))
    }

    pub fn holds(self, at: Vec3) -> bool {
        (self.height(flat(&at)) - f64::from(at.y.raw())).abs() <= FLAT
    }
}

/// Merges each floor's joined faces that lie in one plane.
fn regions_of(mesh: &Mesh, regions: &mut Vec<Region>) {
    let mut is_taken = vec![false; mesh.faces.len()];
    // The largest faces come first, and give the truest planes.
    for (seed, face) in mesh.faces.iter().enumerate() {
        if is_taken[seed] {
            continue;
        }
        let (plane, corners) = (Plane::of(mesh.positions(face.corners)), |face: usize| {
            mesh.positions(mesh.faces[face].corners)
        });
        let own = mesh.spread(&[seed], |_, face| {
            !is_taken[face] && corners(face).into_iter().all(|at| plane.holds(at))
        });
        own.iter().for_each(|face| is_taken[*face] = true);
        let points = || own.iter().flat_map(|face| corners(*face));
        let faces: Vec<Contour> =
            own.iter().map(|face| corners(*face).iter().map(flat).collect()).collect();
        regions.push(Region {
            plane,
            contours: subtract(&faces, &[]),
            faces: own.iter().map(|face| corners(*face).map(Vec3::flat)).collect(),
            tree: OnceCell::new(),
            heights: points().map(|at| ([at.x.raw(), at.z.raw()], at.y)).collect(),
            extent: extent(points()),
            origin: face.origin,
        });
    }
}

fn subtract(from: &[Contour], cuts: &[Contour]) -> Vec<Contour> {
    if from.len() == 1 && cuts.is_empty() {
        return from.to_vec();
    }
    let mut overlay = Overlay::new(0);
    from.iter().for_each(|contour| overlay.add_contour(contour, ShapeType::Subject));
    cuts.iter().for_each(|contour| overlay.add_contour(contour, ShapeType::Clip));
    overlay.overlay(OverlayRule::Difference, FillRule::NonZero).into_iter().flatten().collect()
}

/// The part of `contour` where a linear `measure` is at least zero.
fn clip(contour: &Contour, measure: impl Fn(IntPoint<i32>) -> f64) -> Contour {
    // A corner that is all but on the line is on it, so that floors which meet there still do.
    let measure = |at| Some(measure(at)).filter(|value| value.abs() > FLAT).unwrap_or(0.0);
    if !contour.iter().any(|at| measure(*at) > 0.0) {
        return Vec::new();
    }
    let mut kept = Vec::new();
    for (&a, &b) in contour.iter().zip(contour.iter().cycle().skip(1)) {
        let (at_a, at_b) = (measure(a), measure(b));
        if at_a >= 0.0 {
            kept.push(a);
        }
        if at_a * at_b < 0.0 {
            let mix = |a: i32, b: i32| {
                ((f64::from(a) * at_b - f64::from(b) * at_a) / (at_b - at_a)).round() as i32
            };
            kept.push(IntPoint::new(mix(a.x, b.x), mix(a.y, b.y)));
        }
    }
    kept
}

/// Whether two triangles that turn left share any ground, as seen from above.
fn overlap(a: [Vec3; 3], b: [Vec3; 3]) -> bool {
    let reaches = |own: [Vec3; 3], other: [Vec3; 3]| {
        (0..3).all(|side| other.iter().any(|at| area([own[side], own[(side + 1) % 3], *at]) > 0))
    };
    reaches(a, b) && reaches(b, a)
}

impl Region {
    /// Whether any of `other` may be over this region, by less than `headroom`. Neighbours on uneven
    /// ground never are, and cutting each by the others would only chip its edges.
    fn lies_under(&self, other: &Region, headroom: Len, work: &mut usize) -> bool {
        let ([low, high], [bottom, top], slack) = (self.extent, other.extent, Len::mm(50));
        *work += 1;
        if top.y + slack < low.y || bottom.y - high.y - slack > headroom {
            return false;
        }
        let (few, many) =
            if self.faces.len() < other.faces.len() { (self, other) } else { (other, self) };
        few.faces.iter().any(|&face| {
            let mut meets = false;
            let mut test = |index: usize| {
                *work += 1;
                meets |= overlap(face, many.faces[index]);
            };
            if many.faces.len() <= 8 {
                (0..many.faces.len()).for_each(test);
            } else {
                let (tree, reach) =
                    (many.tree.get_or_init(|| Tree::new(&many.faces)), Bounds::around(face));
                tree.visit(|bounds| bounds.overlaps(&reach), &mut test);
            }
            meets
        })
    }

    /// The parts of `other` that lie above this region by less than `headroom`.
    fn shadow(&self, other: &Region, headroom: f64, wins_ties: bool) -> Vec<Contour> {
        let gap = |at| other.plane.height(at) - self.plane.height(at);
        let ([a, b], [c, d]) = (self.extent, other.extent);
        let (xs, zs) = ([a.x.max(c.x), b.x.min(d.x)], [a.z.max(c.z), b.z.min(d.z)]);
        if xs[0] >= xs[1] || zs[0] >= zs[1] {
            return Vec::new();
        }
        let mut shared = xs.into_iter().flat_map(|x| zs.map(|z| IntPoint::new(x.raw(), z.raw())));
        if shared.all(|at| gap(at).abs() <= FLAT * 4.0) {
            return if wins_ties { other.contours.clone() } else { Vec::new() };
        }
        other.contours.iter().map(|own| clip(&clip(own, gap), |at| headroom - gap(at))).collect()
    }

    fn lift(&self, at: &IntPoint<i32>) -> Vec3 {
        let rounded = || Len::from_raw(((self.plane.height(*at) / 64.0).round() * 64.0) as i32);
        let [low, high] = self.extent;
        let y = self.heights.get(&[at.x, at.y]).copied().unwrap_or_else(rounded);
        Vec3::new(Len::from_raw(at.x), y.clamp(low.y, high.y), Len::from_raw(at.y))
    }
}

/// Cuts the floors and fills what is left with triangles. An error is a floor that is too tangled.
pub fn carve(floors: &[Floor], cutters: &[Cutter], headroom: Len) -> Result<Carved, Span> {
    let mut regions = Vec::new();
    floors.iter().for_each(|floor| regions_of(&floor.mesh, &mut regions));
    let extents = (regions.iter().map(|region| region.extent))
        .chain(cutters.iter().map(|cutter| extent(cutter.outline.iter().copied())));
    let boxes: Vec<_> = extents.map(|[low, high]| [low, high, low].map(Vec3::flat)).collect();
    let (tree, mut work) = (Tree::new(&boxes), 0);
    let most =
        MAX_WORK + floors.iter().map(|it| it.mesh.faces.len() * WORK_PER_FACE).sum::<usize>();
    let mut carved = Carved { met: vec![false; cutters.len()], ..Carved::default() };

    for (index, region) in regions.iter().enumerate() {
        let (reach, mut near, mut cuts) = (Bounds::around(boxes[index]), Vec::new(), Vec::new());
        tree.visit(|bounds| bounds.overlaps(&reach), |other| near.push(other));
        near.retain(|other| *other != index && Bounds::around(boxes[*other]).overlaps(&reach));
        for other in near {
            if let Some(above) = regions.get(other) {
                let room = if floors[above.origin.floor].is_solid { Len::MAX } else { headroom };
                if region.lies_under(above, room, &mut work) {
                    cuts.extend(region.shadow(above, room.raw().into(), other < index));
                    work += above.contours.iter().map(Vec::len).sum::<usize>();
                }
            } else {
                let (cutter, height) =
                    (&cutters[other - regions.len()], |at| region.plane.height(at));
                let cut = cutter.outline.iter().map(flat).collect();
                let cut = clip(&cut, |at| height(at) - f64::from(cutter.bottom.raw()));
                let cut = clip(&cut, |at| f64::from(cutter.top.raw()) - height(at));
                carved.met[other - regions.len()] |= !cut.is_empty();
                cuts.push(cut);
                work += cutter.outline.len();
            }
            if work > most {
                return Err(region.origin.span);
            }
        }
        cuts.retain(|cut| cut.len() > 2);
        let outlines: Vec<Vec<Vec3>> = (subtract(&region.contours, &cuts).iter())
            .map(|contour| contour.iter().map(|at| region.lift(at)).collect())
            .collect();
        let triangles = match (&outlines[..], region.faces.len() + cuts.len()) {
            ([only], 1) => vec![[only[0], only[1], only[2]]],
            _ => triangulate(&outlines).map_err(|_| region.origin.span)?,
        };
        carved.triangles.extend(triangles.into_iter().map(|corners| (corners, region.origin)));
    }
    Ok(carved)
}
