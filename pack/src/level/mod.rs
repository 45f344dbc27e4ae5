//! Compiles levels.

mod areas;
mod bake;
mod build;
mod found;
mod import;
mod islands;
mod layout;
mod memory;
mod mesh;
pub mod outline;
mod places;
mod platforms;
pub mod stranded;
#[cfg(test)]
mod tests;

use std::path::Path;

use aggro_sim::id::{LevelId, Table};
use aggro_sim::level::{Level, LevelData};
use aggro_sim::math::{Len, Vec3};
use areas::Areas;
use bake::Bakery;
pub use bake::{BakeProgress, on_bake_progress};
pub use import::survey;
use layout::Layout;
pub use memory::Floors;
use memory::Written;

use crate::reading::Cx;
use crate::report::{Problem, Span};
use crate::schema::blocks::levels::level;
use crate::schema::blocks::named;
use crate::syntax::{Node, Value};

/// One level for each declaration, in order of name, even for one that has faults. Bakes are
/// kept in the folder `cache`, if there is one.
pub fn compile(cx: &Cx, cache: Option<&Path>, floors: Option<&Floors>) -> Table<LevelId, Level> {
    let bakery = Bakery::new(cache);
    floors.inspect(|floors| floors.prune(cx));
    cx.declarations
        .all("level")
        .map(|node| level(cx, node, &bakery, floors))
        .collect::<Vec<_>>()
        .into()
}

fn level(cx: &Cx, node: &Node, bakery: &Bakery, floors: Option<&Floors>) -> Level {
    let checked = |data: &LevelData| {
        Level::new(data.clone())
            .map_err(|error| cx.error(node.title_span(), error.to_string()))
            .ok()
    };
    let memory = floors.map(|floors| (floors, Written::of(cx, node)));
    if let Some(data) = memory.as_ref().and_then(|(floors, it)| floors.recall(cx, node, it)) {
        return checked(&data).unwrap_or_else(|| stand_in(data));
    }
    let first = cx.count();
    let (mut settings, errors) = (cx.settings(node, &level::BLOCK), cx.errors());
    settings.value(&named::NAME);
    let mut layout = Layout::read(cx, &mut settings, bakery);
    let mut mesh = (cx.errors() == errors).then(|| build::floor(cx, node, &mut layout)).flatten();
    let mut data =
        LevelData { name: node.title().to_owned(), inset: layout.inset, ..LevelData::default() };
    places::gates(cx, &mut settings, mesh.as_mut(), &mut data);
    let areas = Areas::read(cx, &mut settings, mesh.as_mut(), &mut data);
    let floor = mesh.as_mut().and_then(|mesh| {
        build::mark_gaps(cx, node, mesh);
        areas.store(mesh, &mut data);
        mesh.store(&mut data);
        checked(&data)
    });
    floor.iter().for_each(|floor| areas.warn(cx, floor));
    let mut warnings = cx.found_since(first);
    places::read(cx, &mut settings, floor.as_ref(), &mut data);
    layout.found.add(cx, floor.as_ref(), &mut data);
    let furnished = cx.count();
    data.platforms = platforms::read(cx, &mut settings).into();
    settings.finish();

    data.blockers = std::mem::take(&mut layout.blockers);
    data.blockers.sort_by_key(|corners| corners.map(|at| (at.x, at.y, at.z)));
    let Some((level, mesh)) = floor.and_then(|_| checked(&data)).zip(mesh) else {
        return stand_in(data);
    };
    islands::warn(cx, &layout, &mesh, &level);
    if let Some((floors, written)) = memory.filter(|_| cx.errors() == errors && !cx.is_flooded()) {
        warnings.extend(cx.found_since(furnished));
        floors.keep(cx, written, &level, &layout.found, warnings);
    }
    level
}

/// Takes the place of a level that could not be built, so that the rest of the pack is checked.
fn stand_in(data: LevelData) -> Level {
    let world = Level::arena(&data.name, Vec3::new(Len::WORLD, Len::ZERO, Len::WORLD));
    let LevelData { vertices, triangles, .. } = world.data().clone();
    let (narrows, thresholds, patches, blockers) = Default::default();
    Level::new(LevelData { vertices, triangles, narrows, thresholds, patches, blockers, ..data })
        .unwrap_or(world)
}

/// The point on the floor that `values` give, for an entrance or a spawn written at `owner`: its
/// coordinates, or the name of a marker.
pub fn place(cx: &Cx, level: &Level, owner: Span, values: &[Value]) -> Option<Vec3> {
    let is_name =
        |text: &str| !text.starts_with('$') && crate::schema::unit::decimal(text).is_none();
    match values {
        [name] if is_name(&name.text) || level.marker(&name.text).is_some() => {
            cx.read(name, |name: &str| {
                let known = level.markers().iter().map(|marker| marker.name.as_str());
                let marker =
                    level.marker(name).ok_or_else(|| Problem::unknown("marker", name, known))?;
                Ok(marker.position)
            })
        }
        _ => {
            let is_stand_in = cx.errors() > 0 && level.data().vertices[0].x == -Len::WORLD;
            places::on_floor(cx, Some(level).filter(|_| !is_stand_in), owner, values)
        }
    }
}
