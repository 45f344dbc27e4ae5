//! Reads a level's floors, and what stands on them.

use aggro_sim::level::{MAX_BLOCKERS, wall};
use aggro_sim::math::{Len, Vec3};

use super::mesh::{Cutter, Origin, Tolerance};
use super::obj;
use super::outline::{self, Outline};
use crate::reading::{Cx, Fields};
use crate::report::{Problem, Span};
use crate::schema::unit::{LENGTH, Quantity, flag};
use crate::syntax::Node;

pub const HEIGHT: Quantity<Len> = LENGTH.within(0, 1000);
/// Of an obstacle, a wall, a blocker or a gate.
pub const DEFAULT_HEIGHT: Len = Len::metres(3);
/// Of the walls round a level that is only a `size`.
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
    /// It is meant to be out of reach.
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

type Reader = fn(&mut Layout, &Cx, &Node, &mut Fields) -> Option<()>;

const PARTS: [(&str, Reader); 9] = [
    ("floor", Layout::floor),
    ("ramp", Layout::ramp),
    ("stairs", Layout::ramp),
    ("mesh", Layout::mesh),
    ("obstacle", Layout::obstacle),
    ("wall", Layout::wall),
    ("hole", Layout::hole),
    ("blocker", Layout::blocker),
    ("blockers", Layout::imported_blockers),
];

impl Layout {
    pub fn read(cx: &Cx, level: &Node, fields: &mut Fields) -> Layout {
        let mut setting =
            |key, most, default| fields.get(key, LENGTH.within(0, most)).unwrap_or(default);
        let aside = setting("weld", 1, Len::mm(10)).max(Len::mm(1));
        let mut layout = Layout {
            tolerance: Tolerance { aside, up: setting("step", 1, Len::mm(300)) },
            headroom: setting("headroom", 100, Len::mm(1800)),
            inset: setting("inset", 4, Len::ZERO),
            surfaces: Vec::new(),
            cutters: Vec::new(),
            blockers: Vec::new(),
        };
        if let Some(size) = fields.get("size", LENGTH.within(1, 4096)) {
            let ends = [-size / 2, size / 2].map(|x| Vec3 { x, ..Vec3::ZERO });
            let square = outline::strip(cx, level.span(), ends, size);
            let walled = Surface { walls: Some(ARENA_WALLS), ..Surface::default() };
            layout.lay(level.span(), square, walled);
        }
        for (keyword, reader) in PARTS {
            for node in fields.all(keyword) {
                let mut fields = cx.fields(node);
                // A level that is already too large is refused when it is built.
                if layout.blockers.len() <= MAX_BLOCKERS {
                    reader(&mut layout, cx, node, &mut fields);
                    fields.finish();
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

    fn floor(&mut self, cx: &Cx, node: &Node, fields: &mut Fields) -> Option<()> {
        self.lay(node.span(), outline::read(cx, node, fields), surface(fields))
    }

    fn ramp(&mut self, cx: &Cx, node: &Node, fields: &mut Fields) -> Option<()> {
        let (ends, width, surface) = (ends(fields), fields.need("width", LENGTH), surface(fields));
        self.lay(node.span(), outline::strip(cx, node.span(), ends?, width?), surface)
    }

    fn mesh(&mut self, cx: &Cx, node: &Node, fields: &mut Fields) -> Option<()> {
        let (polygons, mut surface) = (obj::read(cx, fields), surface(fields));
        let polygons = polygons?;
        let exposures: Vec<_> = polygons.iter().map(obj::Polygon::exposure).collect();
        let [x, y, z] = [0, 1, 2].map(|axis| exposures.iter().map(|own| own[axis]).sum::<f64>());
        if y * 2.0 < x.max(z) {
            let hint = "if its z is up, set axes=\"x z -y\", or \"x z y\" if it comes out mirrored";
            cx.error(node.title_span(), Problem::new("most of this mesh stands upright", hint));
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

    fn obstacle(&mut self, cx: &Cx, node: &Node, fields: &mut Fields) -> Option<()> {
        let height = height(fields);
        self.stand(outline::read(cx, node, fields)?, height, node.span());
        Some(())
    }

    fn wall(&mut self, cx: &Cx, node: &Node, fields: &mut Fields) -> Option<()> {
        let thickness = fields.get("thickness", LENGTH.within(0, 100)).unwrap_or(Len::mm(400));
        let height = height(fields);
        let line = line(cx, node, fields)?;
        for (index, pair) in line.windows(2).enumerate() {
            // Each piece runs on into the next, which fills the outside of the bend.
            let more = (pair[1] - pair[0]).flat().with_length(thickness / 2);
            let from = if index > 0 { pair[0] - more } else { pair[0] };
            let to = if index + 2 < line.len() { pair[1] + more } else { pair[1] };
            self.stand(
                outline::strip(cx, node.span(), [from, to], thickness)?,
                height,
                node.span(),
            );
        }
        Some(())
    }

    fn hole(&mut self, cx: &Cx, node: &Node, fields: &mut Fields) -> Option<()> {
        self.cut(outline::read(cx, node, fields)?.corners, Len::metres(1), node.span());
        Some(())
    }

    fn blocker(&mut self, cx: &Cx, node: &Node, fields: &mut Fields) -> Option<()> {
        let height = height(fields);
        let line = line(cx, node, fields)?;
        self.blockers.extend(line.windows(2).flat_map(|pair| wall(pair[0], pair[1], height)));
        Some(())
    }

    fn imported_blockers(&mut self, cx: &Cx, _: &Node, fields: &mut Fields) -> Option<()> {
        for polygon in obj::read(cx, fields)? {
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

fn surface(fields: &mut Fields) -> Surface {
    Surface {
        triangles: Vec::new(),
        walls: fields.get("walls", HEIGHT),
        is_solid: fields.get("solid", flag).unwrap_or(false),
        is_isolated: fields.get("isolated", flag).unwrap_or(false),
    }
}

pub fn height(fields: &mut Fields) -> Len {
    fields.get("height", HEIGHT).unwrap_or(DEFAULT_HEIGHT)
}

/// The points `from` and `to`.
pub fn ends(fields: &mut Fields) -> Option<[Vec3; 2]> {
    let [from, to] = ["from", "to"].map(|key| {
        fields.require(key);
        fields.point(key)
    });
    Some([from?, to?])
}

fn line(cx: &Cx, node: &Node, fields: &mut Fields) -> Option<Vec<Vec3>> {
    let points = outline::points(cx, node, fields)?;
    if points.len() < 2 {
        cx.error(node.span(), format!("`{}` needs two points or more", node.name.text));
        return None;
    }
    Some(points.into_iter().map(|(at, _)| at).collect())
}
