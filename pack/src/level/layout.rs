//! Reads a level's floors, and what stands on them.

use std::sync::LazyLock;

use aggro_sim::level::{MAX_BLOCKERS, wall};
use aggro_sim::math::{Len, Vec3};

use super::bake::{self, Bakery, Walker};
use super::found::Found;
use super::import::{self, Import, Polygon};
use super::mesh::{Cutter, Origin, Tolerance};
use super::outline::{self, Outline};
use crate::reading::{Cx, Settings};
use crate::report::{Problem, Span};
use crate::schema::Block;
use crate::schema::blocks::levels::{self, ends, level, slope, surface, upright};

/// The height of the walls round a level that is only a `size`.
const ARENA_WALLS: Len = Len::metres(100);
/// A floor this near to the top of an obstacle rests on it.
const RESTING: Len = Len::mm(50);

/// One `floor`, `ramp` or `mesh`.
#[derive(Default)]
pub struct Surface {
    pub triangles: Vec<([Vec3; 3], Origin)>,
    /// The height of the walls where the floor ends at its edge.
    pub walls: Option<Len>,
    pub is_solid: bool,
    /// Whether the floor is meant to be out of reach.
    pub is_isolated: bool,
    /// Whether it is a file that was taken as a navmesh.
    pub is_imported: bool,
}

pub struct Layout {
    pub surfaces: Vec<Surface>,
    pub cutters: Vec<Cutter>,
    pub blockers: Vec<[Vec3; 3]>,
    pub tolerance: Tolerance,
    pub headroom: Len,
    pub inset: Len,
    pub found: Found,
}

type ReadPart = fn(&mut Layout, &Cx, &mut Settings) -> Option<()>;

static FLOORS: [(&LazyLock<Block>, ReadPart); 3] = [
    (&levels::floor::BLOCK, Layout::floor),
    (&levels::ramp::BLOCK, Layout::ramp),
    (&levels::stairs::BLOCK, Layout::ramp),
];

/// These are read after the meshes, which may give the level its inset.
static FURNITURE: [(&LazyLock<Block>, ReadPart); 5] = [
    (&levels::obstacle::BLOCK, Layout::obstacle),
    (&levels::wall::BLOCK, Layout::wall),
    (&levels::hole::BLOCK, Layout::hole),
    (&levels::blocker::BLOCK, Layout::blocker),
    (&levels::blockers::BLOCK, Layout::imported_blockers),
];

impl Layout {
    pub fn read(cx: &Cx, level: &mut Settings, bakery: &Bakery) -> Layout {
        let aside = level.get(level::WELD).max(Len::mm(1));
        let mut layout = Layout {
            tolerance: Tolerance { aside, up: level.get(level::STEP) },
            headroom: level.get(level::HEADROOM),
            inset: Len::ZERO,
            found: Found::default(),
            surfaces: Vec::new(),
            cutters: Vec::new(),
            blockers: Vec::new(),
        };
        if let Some(size) = level.get(level::SIDE) {
            let ends = [-size / 2, size / 2].map(|x| Vec3 { x, ..Vec3::ZERO });
            let square = outline::strip(cx, level.span(), ends, size);
            let walled = Surface { walls: Some(ARENA_WALLS), ..Surface::default() };
            layout.lay(level.span(), square, walled);
        }
        layout.parts(cx, level, &FLOORS);
        let walker = Walker { step: level.given(level::STEP), headroom: layout.headroom };
        for node in level.lines(&levels::mesh::BLOCK) {
            if !layout.is_too_large() {
                let line = cx.settings(node, &levels::mesh::BLOCK);
                line.read(|line| layout.mesh(cx, line, walker, bakery));
            }
        }
        layout.inset = level.get(level::INSET).or(layout.found.inset).unwrap_or_default();
        layout.parts(cx, level, &FURNITURE);
        layout
    }

    fn parts(
        &mut self,
        cx: &Cx,
        level: &mut Settings,
        parts: &[(&'static LazyLock<Block>, ReadPart)],
    ) {
        for (block, read_part) in parts {
            for node in level.lines(block) {
                if !self.is_too_large() {
                    cx.settings(node, block).read(|line| read_part(self, cx, line));
                }
            }
        }
    }

    /// Whether the level will be refused when it is built, so that nothing more need be read.
    fn is_too_large(&self) -> bool {
        self.blockers.len() > MAX_BLOCKERS
    }

    fn lay(&mut self, span: Span, outline: Option<Outline>, mut surface: Surface) -> Option<()> {
        let origin = Origin { floor: self.surfaces.len(), span };
        surface.triangles = outline?.triangles.into_iter().map(|own| (own, origin)).collect();
        self.surfaces.push(surface);
        Some(())
    }

    fn floor(&mut self, cx: &Cx, line: &mut Settings) -> Option<()> {
        self.lay(line.span(), outline::read(cx, line), surface(line))
    }

    fn ramp(&mut self, cx: &Cx, line: &mut Settings) -> Option<()> {
        let (ends, width, surface) = (ends(line), line.get(slope::WIDTH), surface(line));
        self.lay(line.span(), outline::strip(cx, line.span(), ends?, width?), surface)
    }

    fn mesh(
        &mut self,
        cx: &Cx,
        line: &mut Settings,
        walker: Walker,
        bakery: &Bakery,
    ) -> Option<()> {
        let errors = cx.errors();
        let (import, mut surface) = (import::read(cx, line), surface(line));
        let (recipe, has_markers) = (bake::Recipe::read(cx, line), line.get(levels::mesh::MARKERS));
        let mut import = import.filter(|_| cx.errors() == errors)?;
        let floor = self.surfaces.len();
        if let Some(recipe) = recipe {
            let bake = bakery.bake(cx, &import, recipe, walker)?;
            let origin = Origin { floor, span: import.span };
            surface.triangles = bake.baked.floor.iter().map(|own| (*own, origin)).collect();
            // Every bake has roofs and table tops. `stranded` warns only of those that matter.
            surface.is_isolated = true;
            self.blockers.extend(&bake.baked.blockers);
            self.found.drops.extend(bake.baked.drops.iter().map(|ends| (*ends, import.span)));
            self.headroom = self.headroom.min(bake.headroom);
            import.inset = Some(bake.inset);
        } else {
            surface.triangles = navmesh(cx, &import, floor)?;
            surface.is_imported = true;
        }
        self.cutters.extend(import.unreal.cutters_of(&surface.triangles));
        self.found.inset = [self.found.inset, import.inset].into_iter().flatten().min();
        self.found.empties.extend(import.empties.into_iter().filter(|_| has_markers));
        self.surfaces.push(surface);
        Some(())
    }

    fn obstacle(&mut self, cx: &Cx, line: &mut Settings) -> Option<()> {
        let height = line.get(upright::HEIGHT);
        self.stand(outline::read(cx, line)?, height, line.span());
        Some(())
    }

    fn wall(&mut self, cx: &Cx, line: &mut Settings) -> Option<()> {
        let thickness = line.get(levels::wall::THICKNESS);
        let height = line.get(upright::HEIGHT);
        let points = polyline(cx, line)?;
        for (index, pair) in points.windows(2).enumerate() {
            // Each piece runs on into the next, which fills the outside of the bend.
            let more = (pair[1] - pair[0]).flat().with_length(thickness / 2);
            let from = if index > 0 { pair[0] - more } else { pair[0] };
            let to = if index + 2 < points.len() { pair[1] + more } else { pair[1] };
            self.stand(
                outline::strip(cx, line.span(), [from, to], thickness)?,
                height,
                line.span(),
            );
        }
        Some(())
    }

    fn hole(&mut self, cx: &Cx, line: &mut Settings) -> Option<()> {
        self.cut(outline::read(cx, line)?.corners, Len::metres(1), line.span());
        Some(())
    }

    fn blocker(&mut self, cx: &Cx, line: &mut Settings) -> Option<()> {
        let height = line.get(upright::HEIGHT);
        let points = polyline(cx, line)?;
        self.blockers.extend(points.windows(2).flat_map(|pair| wall(pair[0], pair[1], height)));
        Some(())
    }

    fn imported_blockers(&mut self, cx: &Cx, line: &mut Settings) -> Option<()> {
        for polygon in import::read(cx, line)?.polygons {
            self.blockers.extend(polygon.triangles(cx, polygon.axis()));
        }
        Some(())
    }

    /// Puts a solid thing on the floor.
    fn stand(&mut self, Outline { corners, triangles }: Outline, height: Len, span: Span) {
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        self.blockers.extend(sides.flat_map(|(a, b)| wall(*a, *b, height)));
        let raise = |at: Vec3| Vec3 { y: (at.y + height).min(Len::WORLD), ..at };
        self.blockers.extend(triangles.into_iter().map(|cap| cap.map(raise)));
        // The floor stands back from it as far as from any other wall.
        let corner = |index: usize| corners[index % corners.len()];
        let grown = |at: usize| outline::mitre([at, at + 1, at + 2].map(corner), self.inset);
        self.cut((0..corners.len()).map(grown).collect(), (height - RESTING).max(RESTING), span);
    }

    fn cut(&mut self, outline: Vec<Vec3>, height: Len, span: Span) {
        let heights = || outline.iter().map(|at| at.y);
        let bottom = heights().min().unwrap_or_default() - self.headroom.max(RESTING);
        let top = heights().max().unwrap_or_default() + height;
        self.cutters.push(Cutter { outline, bottom, top, span });
    }
}

/// The triangles of a file that is a navmesh already, as the level's floor number `floor`.
fn navmesh(cx: &Cx, import: &Import, floor: usize) -> Option<Vec<([Vec3; 3], Origin)>> {
    let exposures: Vec<_> = import.polygons.iter().map(Polygon::exposure).collect();
    let [x, y, z] = [0, 1, 2].map(|axis| exposures.iter().map(|own| own[axis]).sum::<f64>());
    if y * 2.0 < x.max(z) {
        let hint = format!("{}; {}", bake::HINT, import::Z_UP_HINT);
        cx.error(import.span, Problem::new("most of this mesh stands upright", hint));
        return None;
    }
    let mut triangles = Vec::new();
    for (polygon, [x, y, z]) in import.polygons.iter().zip(exposures) {
        // The risers of stairs are not floor.
        if y * 20.0 >= x.max(z) {
            let origin = Origin { floor, span: polygon.span };
            triangles.extend(polygon.triangles(cx, 1).into_iter().map(|own| (own, origin)));
        }
    }
    Some(triangles)
}

fn surface(line: &mut Settings) -> Surface {
    Surface {
        triangles: Vec::new(),
        is_imported: false,
        walls: line.get(surface::WALLS),
        is_solid: line.get(surface::SOLID),
        is_isolated: line.get(surface::ISOLATED),
    }
}

/// The points `from` and `to`.
pub fn ends(line: &mut Settings) -> Option<[Vec3; 2]> {
    let (from, to) = (line.get(ends::FROM), line.get(ends::TO));
    Some([from?, to?])
}

fn polyline(cx: &Cx, line: &mut Settings) -> Option<Vec<Vec3>> {
    let (node, points) = (line.node(), outline::points(cx, line)?);
    if points.len() < 2 {
        cx.error(node.span(), format!("`{}` needs two points or more", node.name.text));
        return None;
    }
    Some(points.into_iter().map(|(at, _)| at).collect())
}
