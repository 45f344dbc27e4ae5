//! Levels: floors, what stands on them, and named places.

use aggro_sim::level::Cost;

use super::*;
use crate::schema::unit::{RATIO, Unit};

const TALLNESS: Quantity<Len> = LENGTH.within(0, 1000);
const DECK: Quantity<Len> = LENGTH.within(0, 200).at_least_hundredths(50);
const PAUSE: Quantity<u16> = ticks(0..=36_000);
const NAMES: Parsed<Vec<String>> = Parsed { form: "names, with commas between", parse: patterns };
const POSITION: Point = Point(OFFSET);

/// For each of a level's axes, which of a file's gives it, and the sign.
#[derive(Clone, Copy, PartialEq)]
pub struct Axes(pub [(usize, f64); 3]);

/// The program that a file comes from, or the file's axes one by one.
#[derive(Clone, Copy, PartialEq)]
pub enum Convention {
    Blender,
    BlenderZUp,
    Godot,
    Unity,
    Unreal,
    Listed(Axes),
}

const CONVENTIONS: [(&str, Convention); 5] = [
    ("blender", Convention::Blender),
    ("blender-z-up", Convention::BlenderZUp),
    ("godot", Convention::Godot),
    ("unity", Convention::Unity),
    ("unreal", Convention::Unreal),
];

fn axes(text: &str) -> Result<Convention, Problem> {
    if let Some((_, named)) = CONVENTIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
        return Ok(*named);
    }
    let axis = |word: &str| {
        let sign = if word.starts_with('-') { -1.0 } else { 1.0 };
        let name = word.strip_prefix(['-', '+']).unwrap_or(word);
        Some((["x", "y", "z"].iter().position(|known| known.eq_ignore_ascii_case(name))?, sign))
    };
    let words = text.split([' ', ',']).filter(|word| !word.is_empty());
    match words.map(axis).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[x, y, z]) if x.0 != y.0 && y.0 != z.0 && z.0 != x.0 => {
            Ok(Convention::Listed(Axes([x, y, z])))
        }
        _ => Err(Problem::new(
            format!("`{text}` does not name each axis once"),
            "write blender, blender-z-up, godot, unity or unreal, or the file's axes that become \
             x, up and z, as \"x y -z\"",
        )),
    }
}

fn patterns(text: &str) -> Result<Vec<String>, Problem> {
    let patterns: Vec<_> = text.split(',').map(|it| it.trim().to_lowercase()).collect();
    if patterns.len() > 64 || patterns.iter().any(String::is_empty) {
        let hint = "give 1 to 64 names with commas between, as \"door*, sky\"";
        return Err(Problem::new(format!("`{text}` is not a list of names"), hint));
    }
    Ok(patterns)
}

fn scale(text: &str) -> Result<f64, Problem> {
    crate::schema::unit::float(text).filter(|scale| *scale > 0.0).ok_or_else(|| {
        let hint = "give the metres in one of the file's units: 0.01 for centimetres";
        Problem::new(format!("`{text}` is not a scale"), hint)
    })
}

/// A multiple of a length, or the word `forbidden`.
pub const AREA_COST: Parsed<Cost> =
    Parsed { form: "number from 1 to 100, or `forbidden`", parse: cost };

fn cost(text: &str) -> Result<Cost, Problem> {
    match RATIO.within(1, 100).read(text) {
        Ok(times) => Ok(Cost::Percent(((times.0 * 100 + (1 << 15)) >> 16) as u16)),
        Err(_) if text == "forbidden" => Ok(Cost::Forbidden),
        Err(_) => Err(Problem::new(
            format!("`{text}` is not a cost"),
            "give a number from 1, which is plain floor, to 100, or write `forbidden`",
        )),
    }
}

blocks! {
    /// Where bodies can stand, and what blocks their sight.
    level("level", Declaration) includes [named]
    takes [
        floor, ramp, stairs, mesh, obstacle, wall, hole, blocker, blockers, gate, marker, item, area,
        route, jump, platform
    ] {
        /// The side of a walled, square floor round the origin.
        SIDE: Optional<Quantity<Len>> = setting("size", LENGTH.within(1, 4096)).optional("no square");
        // The next two defaults are 1/65,536 m short of 1.8 and 0.3, and released packs depend on it.
        /// The least room between two storeys. Give your tallest body's height.
        HEADROOM: Defaulted<Quantity<Len>> = setting("headroom", LENGTH.within(0, 100)).or("1.79999");
        /// Edges this far apart in height are joined, at the lower one.
        STEP: Defaulted<Quantity<Len>> = setting("step", LENGTH.within(0, 1)).or("0.29999");
        /// Corners and edges this far apart sideways are joined. Less than 1 mm counts as 1 mm.
        WELD: Defaulted<Quantity<Len>> = setting("weld", LENGTH.within(0, 1)).or("0.01");
        /// How far the floors' edges already stand back from the real walls: the agent radius of a
        /// navmesh bake. It counts toward every body's radius.
        INSET: Optional<Quantity<Len>> =
            setting("inset", LENGTH.within(0, 4)).optional("what its bake or `.tres` file gives, or 0");
    }

    /// A floor of any outline. Its corners may be at different heights.
    floor("floor", Many) includes [shape, surface] {}

    /// A slope along a line.
    ramp("ramp", Many) includes [slope] {}

    /// Another word for `ramp`.
    stairs("stairs", Many) includes [slope] {}

    /// A floor from a file: the navmesh that an engine has baked or, with `bake`, the level's own geometry.
    mesh("mesh", Many) includes [import, surface] {
        /// Whether each named empty in a glTF file becomes a marker.
        MARKERS: Defaulted<Flag> = setting("markers", Flag).or("yes");
        /// Whether the file is the level's geometry, from which the navmesh and the blockers are made.
        BAKE: Defaulted<Flag> = setting("bake", Flag).or("no");
        /// In a bake, the highest step that a body walks up.
        STEP: Optional<Quantity<Len>> =
            setting("step", LENGTH.within(0, 2)).optional("the level's if it gives one, or 0.5");
        /// In a bake, the steepest ground that is floor.
        SLOPE: Defaulted<Quantity<Angle>> = setting("slope", ANGLE.within(0, 80)).or("45");
        /// In a bake, the least room above a floor.
        HEADROOM: Optional<Quantity<Len>> =
            setting("headroom", LENGTH.within(0, 100)).optional("the level's");
        /// In a bake, the radius of the smallest body. Larger ones keep further from walls by themselves.
        RADIUS: Defaulted<Quantity<Len>> = setting("radius", LENGTH.within(0, 4)).or("0.4");
        /// In a bake, the side of a voxel. Smaller ones follow walls more closely, and take longer.
        CELL: Optional<Quantity<Len>> = setting("cell", LENGTH.within(0, 2).at_least_hundredths(2))
            .optional("0.1, or up to 0.5 in a large level");
        /// In a bake, the square metres of the smallest piece of floor that is kept.
        MIN_AREA: Defaulted<Quantity<u32>> = setting("min-area", whole(0..=1_000_000)).or("2");
        /// In a bake, how far the blockers may be from the file's faces, so that they are fewer. `none`
        /// makes no blockers.
        BLOCKER_ERROR: Defaulted<OrNone<Quantity<Len>>> =
            setting("blocker-error", OrNone(LENGTH.within(0, 2))).or("0.05");
        /// In a bake, the highest ledge that enemies jump down from. At 0 it makes no jumps.
        JUMP_DOWN: Defaulted<Quantity<Len>> =
            setting("jump-down", LENGTH.within(0, 100)).or("0");
        /// In a bake, the distance between two jumps along a ledge.
        JUMP_SPACING: Defaulted<Quantity<Len>> =
            setting("jump-spacing", LENGTH.within(1, 1000)).or("4");
    }

    /// A solid thing, which stops walking, and stops sight and shots up to its height.
    obstacle("obstacle", Many) includes [shape, upright] {}

    /// An obstacle along a line of two points or more.
    wall("wall", Many) includes [corners, upright] {
        /// How thick it is.
        THICKNESS: Defaulted<Quantity<Len>> = setting("thickness", LENGTH.within(0, 100)).or("0.4");
    }

    /// A gap in the floor, which stops walking but not sight or shots.
    hole("hole", Many) includes [shape] {}

    /// A screen along a line of two points or more, which stops sight and shots but not walking.
    blocker("blocker", Many) includes [corners, upright] {}

    /// A model whose faces stop sight and shots but not walking.
    blockers("blockers", Many) includes [import] {}

    /// A door from wall to wall, which stops walking, sight and shots while it is closed.
    gate("gate", Many) includes [named, ends, upright] {
        /// Whether it starts closed.
        CLOSED: Defaulted<Flag> = setting("closed", Flag).or("no");
    }

    /// A named point, which an entrance, a spawn or a brain can use.
    marker("marker", Many) includes [named] {
        /// Where on the floor it is.
        AT: Required<Point> = rest("point", POSITION);
        /// The direction that it faces.
        FACING: Defaulted<Quantity<Angle>> = setting("facing", ANGLE).or("0");
    }

    /// Something for a brain to fetch, throw or use.
    item("item", Many) {
        /// What brains look for it by. Many items can share a kind.
        KIND: Required<Text> = argument("kind", NEW_NAME);
        /// Where on the floor it is.
        AT: Required<Point> = rest("point", POSITION);
        /// How long it takes to come back once it is taken.
        RESPAWN: Defaulted<OrNone<Quantity<u32>>> =
            setting("respawn", OrNone(ticks(1..=216_000))).or("none");
    }

    /// A named region, for beats and brains to test, or for enemies to go round.
    area("area", Many) includes [named, shape] {
        /// How far it rises from its lowest corner.
        HEIGHT: Optional<Quantity<Len>> = setting("height", TALLNESS).optional("every storey");
        /// How many metres of plain floor an enemy would rather walk than one metre of this. Where areas
        /// with a cost or a type overlap, the later one counts.
        COST: Optional<Parsed<Cost>> = setting("cost", AREA_COST).optional("1");
        /// What an enemy's `area-cost` knows it by. Many areas can share a type.
        TYPE: Optional<Text> = setting("type", NEW_NAME).optional("its name, if it has a `cost`");
    }

    /// A round for `patrol`. An enemy begins at the nearest waypoint.
    route("route", Many) includes [named] takes [waypoint] {
        /// Whether the last waypoint leads to the first. Otherwise a patrol turns back at each end.
        LOOP: Defaulted<Flag> = setting("loop", Flag).or("no");
    }

    /// One place on a route.
    waypoint("waypoint", Many) {
        /// Where on the floor it is.
        AT: Required<Point> = rest("point", POSITION);
        /// How long a patrol stands there.
        WAIT: Defaulted<Quantity<u16>> = setting("wait", ticks(0..=u16::MAX as i64)).or("0");
        /// The direction that it faces meanwhile.
        FACING: Optional<Quantity<Angle>> = setting("facing", ANGLE).optional("as it came");
    }

    /// An off-mesh link, which enemies take when it is the shorter way.
    jump("jump", Many) includes [ends] {
        /// How long it takes. Nothing stops a jump, and no motion begins during one.
        TIME: Optional<Quantity<u16>> =
            setting("time", ticks(2..=600)).optional("by its length, at 6 m/s");
        /// How far it rises above the straight line.
        ARC: Defaulted<Quantity<Len>> = setting("arc", TALLNESS).or("1");
        /// Whether it can be taken from either end.
        BOTH_WAYS: Defaulted<Flag> = setting("both-ways", Flag).or("no");
        /// The radius of the largest body that takes it.
        MAX_RADIUS: Defaulted<Quantity<Len>> = setting("max-radius", LENGTH).or("2048");
        /// It is not taken while this gate is closed.
        GATE: Optional<Reference> = setting("gate", Reference("gate")).optional("no gate");
    }

    /// A level rectangle that players can ride, such as a lift or a ferry. It goes through its stops and
    /// back for ever, and stops sight and shots as a floor does.
    platform("platform", Many) includes [named] takes [stop] {
        /// Its size along x.
        WIDTH: Defaulted<Quantity<Len>> = setting("width", DECK).or("3");
        /// Its size along z.
        DEPTH: Defaulted<Quantity<Len>> = setting("length", DECK).or("3");
        /// How fast it moves.
        PACE: Defaulted<Quantity<Len>> = setting("speed", SPEED.within(0, 30).at_least_hundredths(10)).or("2");
        /// How long it stands at each stop.
        WAIT: Defaulted<Quantity<u16>> = setting("wait", PAUSE).or("2s");
        /// Whether it goes from its last stop straight to its first.
        LOOPS: Defaulted<Flag> = setting("loop", Flag).or("no");
        /// How far into its round it is when the room begins.
        HEAD_START: Defaulted<Quantity<u32>> = setting("offset", ticks(0..=216_000)).or("0");
    }

    /// A place that a platform goes to.
    stop("stop", Many) {
        /// Where the middle of the platform's top is.
        AT: Required<Point> = rest("point", POSITION);
        /// How long the platform stands there.
        WAIT: Optional<Quantity<u16>> = setting("wait", PAUSE).optional("the platform's `wait`");
    }

    /// One more point of an outline or a line, after any that follow its word.
    point("point", Many) {
        /// Where it is.
        AT: Required<Point> = rest("point", POSITION);
    }

    /// A list of points.
    corners("", Shared) takes [point] {
        /// Its points in order, each in quotes, as `"0 0" "8 5"`.
        POINTS: Optional<Point> = rest("points", POSITION).optional("its `point` lines");
    }

    /// A regular polygon, a rectangle or any polygon.
    shape("", Shared) includes [corners] {
        /// Makes it a regular polygon round its one point. Otherwise two points are the opposite
        /// corners of a rectangle, and more are a polygon.
        RADIUS: Optional<Quantity<Len>> = setting("radius", LENGTH).optional("not round");
        /// How many sides it has, if it has a `radius`.
        SIDES: Defaulted<Quantity<u32>> = setting("sides", whole(3..=64)).or("12");
    }

    /// Anything that can be walked on.
    surface("", Shared) {
        /// The height of a wall that stops sight and shots, wherever this floor's edge is the end of
        /// the level's floor.
        WALLS: Optional<Quantity<Len>> = setting("walls", TALLNESS).optional("a ledge");
        /// Whether it is filled down to the lowest floor, so that nothing walks or sees beneath it.
        SOLID: Defaulted<Flag> = setting("solid", Flag).or("no");
        /// Whether it is meant to be out of reach, so that there is no warning.
        ISOLATED: Defaulted<Flag> = setting("isolated", Flag).or("no");
    }

    /// A ramp or stairs.
    slope("", Shared) includes [ends, surface] {
        /// How wide it is.
        WIDTH: Required<Quantity<Len>> = setting("width", LENGTH);
    }

    /// Anything that runs between two points.
    ends("", Shared) {
        /// Where it begins.
        FROM: Required<Point> = setting("from", POSITION);
        /// Where it ends.
        TO: Required<Point> = setting("to", POSITION);
    }

    /// Anything that stands on the floor.
    upright("", Shared) {
        /// How far it rises above its points.
        HEIGHT: Defaulted<Quantity<Len>> = setting("height", TALLNESS).or("3");
    }

    /// Anything that is read from a model.
    import("", Shared) {
        /// An OBJ, glTF or Godot `.tres` file, by its path from the pack's folder.
        FILE: Required<Text> = argument("file", PATH);
        /// Where the file comes from: `blender`, `blender-z-up`, `godot`, `unity` or `unreal`. Or which
        /// of its axes become x, up and z, as `"x y -z"`.
        AXES: Optional<Parsed<Convention>> =
            setting("axes", Parsed { form: "a program, or three axes", parse: axes })
                .optional("`godot` for glTF and `.tres`, `unreal` for its navigation export, or \"x y z\"");
        /// The metres in one of the file's units: 0.01 for centimetres.
        SCALE: Optional<Parsed<f64>> = setting("scale", Parsed { form: "number above 0", parse: scale })
            .optional("1, or 0.01 for an OBJ file from `unreal`");
        /// Metres that are added to each position, after `axes` and `scale`.
        SHIFT: Defaulted<Point> = setting("offset", Point(OFFSET.within(-32_000, 32_000))).or("0 0 0");
        /// The objects whose faces are read. `*` stands for any text.
        ONLY: Optional<Parsed<Vec<String>>> = setting("only", NAMES).optional("all of them");
        /// The objects and empties that are left out. `*` stands for any text.
        SKIP: Optional<Parsed<Vec<String>>> = setting("skip", NAMES).optional("none");
    }
}
