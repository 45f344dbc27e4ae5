//! Makes a level's floor and blockers from its geometry, for `bake=yes`.

use std::cell::Cell;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use aggro_bake::{Baked, Cache, Error, Plan};
use aggro_sim::level::{MAX_BLOCKERS, MAX_INSET};
use aggro_sim::math::{Angle, Len, Vec3};

use super::import::{Import, Z_UP_HINT};
use crate::reading::{Cx, Settings};
use crate::report::Problem;
use crate::schema::blocks::levels::mesh;

pub const HINT: &str = "if the file is the level's geometry and not its navmesh, add bake=yes";
/// The cells of all of a pack's bakes. It counts those that are cached too, so that a pack is
/// refused everywhere or nowhere.
const MAX_PACK_VOXELS: u64 = 512_000_000;

/// Every check in a process shares this, so that an edit to a brain bakes nothing.
static CACHE: Cache = Cache::new();
static WATCHER: OnceLock<fn(&BakeProgress)> = OnceLock::new();

/// How far a bake has got. One that is found in the cache reports nothing.
#[derive(Debug)]
#[non_exhaustive]
pub struct BakeProgress<'a> {
    /// The file's path within its pack.
    pub file: &'a str,
    pub stage: &'static str,
    /// It is 100 once, when the bake has ended in any way.
    pub percent: u8,
    pub elapsed: Duration,
}

/// Has every bake in this process report to `watcher`. Only the first call counts.
pub fn on_bake_progress(watcher: fn(&BakeProgress)) {
    _ = WATCHER.set(watcher);
}

/// What a level's own line says of the bodies in it.
#[derive(Clone, Copy)]
pub struct Walker {
    pub step: Option<Len>,
    pub headroom: Len,
}

/// The settings of a bake, as far as its line gives them.
pub struct Recipe {
    step: Option<Len>,
    slope: Option<Angle>,
    headroom: Option<Len>,
    radius: Option<Len>,
    cell: Option<Len>,
    min_area: u32,
    blocker_error: Option<Len>,
    jump_down: Len,
    jump_spacing: Len,
}

impl Recipe {
    /// `None` if the line asks for no bake.
    pub fn read(cx: &Cx, line: &mut Settings) -> Option<Recipe> {
        let recipe = Recipe {
            step: line.get(mesh::STEP),
            slope: line.given(mesh::SLOPE),
            headroom: line.get(mesh::HEADROOM),
            radius: line.given(mesh::RADIUS),
            cell: line.get(mesh::CELL),
            min_area: line.get(mesh::MIN_AREA),
            blocker_error: line.get(mesh::BLOCKER_ERROR),
            jump_down: line.get(mesh::JUMP_DOWN),
            jump_spacing: line.get(mesh::JUMP_SPACING),
        };
        let bakes = line.get(mesh::BAKE);
        let warn = |names: &[&str], why: &str, hint: &str| {
            for setting in line.node().settings().filter(|it| names.iter().any(|name| it.is(name)))
            {
                cx.warning(setting.span(), Problem::idle(&setting.name.text, why, hint));
            }
        };
        if !bakes {
            let names = [
                mesh::STEP.name,
                mesh::SLOPE.name,
                mesh::HEADROOM.name,
                mesh::RADIUS.name,
                mesh::CELL.name,
                mesh::MIN_AREA.name,
                mesh::BLOCKER_ERROR.name,
                mesh::JUMP_DOWN.name,
                mesh::JUMP_SPACING.name,
            ];
            warn(&names, "this mesh is not baked", "add bake=yes, or remove it");
        } else if recipe.jump_down == Len::ZERO {
            warn(
                &[mesh::JUMP_SPACING.name],
                "this bake makes no jumps",
                "add `jump-down`, or remove it",
            );
        }
        bakes.then_some(recipe)
    }

    /// The line comes first, then the agent of an Unreal export, then the level.
    fn settings(&self, import: &Import, walker: Walker) -> aggro_bake::Settings {
        let agent = &import.unreal;
        aggro_bake::Settings {
            step: self.step.or(agent.step).or(walker.step).unwrap_or(Len::mm(500)),
            slope: self.slope.or(agent.slope).unwrap_or(mesh::SLOPE.default()),
            headroom: self.headroom.or(agent.headroom).unwrap_or(walker.headroom),
            radius: self.radius.or(agent.radius).unwrap_or(mesh::RADIUS.default()),
            cell: self.cell,
            min_area: self.min_area,
            blocker_error: self.blocker_error,
            jump_down: self.jump_down,
            jump_spacing: self.jump_spacing,
            bounds: agent.bounds,
        }
    }
}

pub struct Bake {
    pub baked: Arc<Baked>,
    pub inset: Len,
    pub headroom: Len,
}

/// Does the bakes of one check.
pub struct Bakery<'a> {
    folder: Option<&'a Path>,
    voxels: Cell<u64>,
}

impl<'a> Bakery<'a> {
    pub fn new(folder: Option<&'a Path>) -> Bakery<'a> {
        Bakery { folder, voxels: Cell::new(0) }
    }

    pub fn bake(&self, cx: &Cx, import: &Import, recipe: Recipe, walker: Walker) -> Option<Bake> {
        let turned = |[a, b, c]: [Vec3; 3]| if import.is_mirrored { [a, c, b] } else { [a, b, c] };
        let triangles: Vec<_> =
            import.polygons.iter().flat_map(|it| it.oriented()).map(turned).collect();
        if is_on_its_side(&triangles) {
            cx.warning(import.span, Problem::new("this level seems to lie on its side", Z_UP_HINT));
        }
        let bake = self.checked(&import.path, &triangles, recipe.settings(import, walker));
        bake.map_err(|problem| cx.error(import.span, problem)).ok()
    }

    fn checked(
        &self,
        file: &str,
        triangles: &[[Vec3; 3]],
        settings: aggro_bake::Settings,
    ) -> Result<Bake, Problem> {
        if settings.step * 2 > settings.headroom {
            let hint = "lower `step`, or raise `headroom`";
            return Err(Problem::new("a bake's step may be at most half of its headroom", hint));
        }
        let plan = Plan::new(triangles, settings).map_err(problem)?;
        self.voxels.set(self.voxels.get() + plan.voxels());
        if self.voxels.get() > MAX_PACK_VOXELS {
            let message = format!("the pack's bakes come to more than {MAX_PACK_VOXELS} cells");
            return Err(Problem::new(message, "give them a larger `cell`, or divide the pack"));
        }
        let baked = self.watched(file, &plan).map_err(problem)?;
        if baked.floor.is_empty() {
            let hint = "check its `scale` and `axes`, and then `slope`, `headroom` and `radius`";
            return Err(Problem::new(format!("there is nowhere to stand in `{file}`"), hint));
        }
        if baked.blockers.len() > MAX_BLOCKERS {
            let count = baked.blockers.len();
            let message = format!(
                "this bake has {count} blocking triangles, and the limit is {MAX_BLOCKERS}"
            );
            let hint =
                "raise `blocker-error`, `skip` the ornaments, or export only the collision shapes";
            return Err(Problem::new(message, hint));
        }
        Ok(Bake { baked, inset: plan.inset().min(MAX_INSET), headroom: settings.headroom })
    }

    fn watched(&self, file: &str, plan: &Plan) -> Result<Arc<Baked>, Error> {
        let Some(watcher) = WATCHER.get() else {
            return CACHE.bake(plan, self.folder, &mut |_, _| {});
        };
        let mut began = None;
        let baked = CACHE.bake(plan, self.folder, &mut |stage, percent| {
            let elapsed = began.get_or_insert_with(Instant::now).elapsed();
            watcher(&BakeProgress { file, stage, percent, elapsed });
        });
        if let Some(elapsed) = began.map(|began| began.elapsed()) {
            watcher(&BakeProgress { file, stage: "done", percent: 100, elapsed });
        }
        baked
    }
}

fn problem(error: Error) -> Problem {
    let hint = match error {
        Error::TooWide { .. } => {
            "set a larger `cell`, `skip` far scenery, or set scale=0.01 for centimetres"
        }
        Error::TooManyStoreys => "check its `axes`, or divide it into several levels",
        Error::TooDense { .. } | Error::TooIntricate => {
            "set a larger `cell`, `skip` the ornaments, or export only the collision shapes"
        }
    };
    Problem::new(error.to_string(), hint)
}

/// Whether a level is as tall as it is wide but shallow along z, and most of its faces look along z.
fn is_on_its_side(triangles: &[[Vec3; 3]]) -> bool {
    let bounds = aggro_sim::level::Bounds::around(triangles.as_flattened().iter().copied());
    let [_, tall, deep] = [0, 1, 2].map(|axis| bounds.max[axis].saturating_sub(bounds.min[axis]));
    let seen = |view: fn(Vec3) -> Vec3| -> i128 {
        triangles.iter().map(|own| i128::from(super::mesh::area(own.map(view)).abs())).sum()
    };
    tall / 2 > deep && seen(|at| Vec3::new(at.x, at.z, at.y)) > seen(|at| at) * 2
}
