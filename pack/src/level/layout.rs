//! Reads a level's floors, and what stands on them.

use std::sync::LazyLock;

use aggro_sim::level::{MAX_BLOCKERS, wall};
use aggro_sim::math::{Len, Vec3};

use super::mesh::{Cutter, Origin, Tolerance};
use super::obj;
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
}

pub struct Layout {
    pub surfaces: Vec<Surface>,
    pub cutters: Vec<Cutter>,
    pub blockers: Vec<[Vec3; 3]>,
    pub tolerance: Tolerance,
    pub headroom: Len,
    pub inset: Len,
}

type ReadPart = fn(&mut Layout, &Cx, &mut Settings) -> Option<()>;

static PARTS: [(&LazyLock<Block>, ReadPart); 9] = [
    (&levels::floor::BLOCK, Layout::floor),
    (&levels::ramp::BLOCK, Layout::ramp),
    (&levels::stairs::BLOCK, Layout::ramp),
    (&levels::mesh::BLOCK, Layout::mesh),
    (&levels::obstacle::BLOCK, Layout::obstacle),
    (&levels::wall::BLOCK, Layout::wall),
    (&levels::hole::BLOCK, Layout::hole),
    (&levels::blocker::BLOCK, Layout::blocker),
    (&levels::blockers::BLOCK, Layout::imported_blockers),
];

impl Layout {
    pub fn read(cx: &Cx, level: &mut Settings) -> Layout {
        let aside = level.get(level::WELD).max(Len::mm(1));
        let mut layout = Layout {
            tolerance: Tolerance { aside, up: level.get(level::STEP) },
            headroom: level.get(level::HEADROOM),
            inset: level.get(level::INSET),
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
        for (block, read_part) in PARTS {
            for node in level.lines(block) {
                // A level that is already too large is refused when it is built.
                if layout.blockers.len() <= MAX_BLOCKERS {
                    cx.settings(node, block).read(|line| read_part(&mut layout, cx, line));
                }
            }
        }
        layout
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

    fn mesh(&mut self, cx: &Cx, line: &mut Settings) -> Option<()> {
        let (polygons, mut surface) = (obj::read(cx, line), surface(line));
        let polygons = polygons?;
        let exposures: Vec<_> = polygons.iter().map(obj::Polygon::exposure).collect();
        let [x, y, z] = [0, 1, 2].map(|axis| exposures.iter().map(|own| own[axis]).sum::<f64>());
        if y * 2.0 < x.max(z) {
            let hint = "if its z is up, set axes=\"x z -y\", or \"x z y\" if it comes out mirrored";
            cx.error(
                line.node().title_span(),
                Problem::new("most of this mesh stands upright", hint),
            );
            return None;
        }
        for (polygon, [x, y, z]) in polygons.iter().zip(exposures) {
            // The risers of stairs are not floor.
            if y * 20.0 >= x.max(z) {
                let origin = Origin { floor: self.surfaces.len(), span: polygon.span };
                surface
                    .triangles
                    .extend(polygon.triangles(cx, 1).into_iter().map(|own| (own, origin)));
            }
        }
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
        for polygon in obj::read(cx, line)? {
            let exposure = polygon.exposure();
            let axis = (0..3).max_by(|a, b| exposure[*a].total_cmp(&exposure[*b])).unwrap_or(1);
            self.blockers.extend(polygon.triangles(cx, axis));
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

fn surface(line: &mut Settings) -> Surface {
    Surface {
        triangles: Vec::new(),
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
