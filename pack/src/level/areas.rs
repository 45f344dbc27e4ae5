//! Reads a level's areas, and gives their costs to the floor.

use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::level::{Area, AreaCost, Cost, Level, LevelData, MAX_PLACES, TerrainId};
use aggro_sim::math::{Len, Vec3};

use super::mesh::{Mesh, triangulate};
use super::outline;
use super::places::{STOREY, each_named};
use crate::reading::{Cx, Settings};
use crate::report::Span;
use crate::schema::blocks::levels::area;

pub struct Areas {
    /// Where each of the level's areas was written.
    spans: Vec<Span>,
    /// The areas that have a cost or a type, as they were written. A later one lies over an earlier.
    costly: Vec<(usize, TerrainId)>,
}

impl Areas {
    /// Reads the areas, and lays the borders of those that have a cost or a type.
    pub fn read(
        cx: &Cx,
        level: &mut Settings,
        mesh: Option<&mut Mesh>,
        data: &mut LevelData,
    ) -> Areas {
        let mut costs = BTreeMap::new();
        let areas = each_named(cx, level, &area::BLOCK, |name, line| {
            let (height, cost, area_type) =
                (line.get(area::HEIGHT), line.get(area::COST), line.get(area::TYPE));
            let (outline, name) = (outline::read(cx, line)?.corners, name?);
            let base = outline.iter().map(|at| at.y).min()?;
            let (bottom, top) =
                height.map_or((-Len::WORLD, Len::WORLD), |own| (base - STOREY / 2, base + own));
            if cost.is_some() || area_type.is_some() {
                let area_type = area_type.unwrap_or_else(|| name.clone());
                costs.insert(
                    name.clone(),
                    AreaCost { area_type, cost: cost.unwrap_or(Cost::PLAIN) },
                );
            }
            Some(Area { name, outline, bottom, top })
        });
        let spans: Vec<_>;
        (data.areas, spans) = areas.into_iter().unzip();
        if data.areas.len() > MAX_PLACES {
            // The level is refused when it is checked.
            return Areas { spans, costly: Vec::new() };
        }
        let terrains = Vec::from_iter(costs.values().cloned().collect::<BTreeSet<_>>());
        let terrain = |area: &Area| terrains.binary_search(costs.get(&area.name)?).ok();
        let mut costly: Vec<_> = (data.areas.iter().enumerate())
            .filter_map(|(index, area)| Some((index, TerrainId(terrain(area)? as u16))))
            .collect();
        if let Some(mesh) = mesh {
            for (index, _) in &costly {
                if !mesh.is_too_large() {
                    mesh.lay_border(&data.areas[*index]);
                }
            }
        }
        costly.sort_by_key(|(index, _)| spans[*index]);
        data.terrains = terrains.into();
        Areas { spans, costly }
    }

    /// Stores which triangles of the finished mesh have which cost.
    pub fn store(&self, mesh: &mut Mesh, data: &mut LevelData) {
        let mut terrains = vec![None; mesh.faces.len()];
        for &(index, terrain) in &self.costly {
            for face in mesh.faces_in(&data.areas[index]) {
                terrains[face] = Some(terrain);
            }
        }
        data.patches = (0..).zip(terrains).filter_map(|(face, own)| Some((face, own?))).collect();
    }

    /// Warns of each area that has no floor in it.
    pub fn warn(&self, cx: &Cx, floor: &Level) {
        for (area, span) in floor.areas().iter().zip(&self.spans) {
            if !holds_floor(area, floor) {
                let message = format!("the area `{}` is unreachable: it holds no floor", area.name);
                cx.warning(*span, message);
            }
        }
    }
}

fn holds_floor(area: &Area, level: &Level) -> bool {
    let inner = triangulate(std::slice::from_ref(&area.outline)).unwrap_or_default();
    let centre = |[a, b, c]: [Vec3; 3]| (a + b + c).map(|axis| axis / 3);
    let under =
        inner.into_iter().filter_map(|own| level.floor_under(Vec3 { y: area.top, ..centre(own) }));
    (under.map(|spot| spot.position))
        .chain(level.floor().flat_map(|own| [own[0], own[1], own[2], centre(own)]))
        .any(|at| area.contains(at))
}
