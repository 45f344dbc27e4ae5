//! Where bodies can stand, and what blocks sight.

mod places;

pub use places::{Area, Gate, GateId, Gates, Item, ItemId, LinkId, MAX_GATES, Marker};
use serde::{Deserialize, Serialize};

use crate::dice::Dice;
use crate::id::{Table, named};
use crate::math::{Len, Ratio, Vec3};

/// A flat, rectangular arena with a wall round it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Level {
    name: String,
    corner: Vec3,
    markers: Vec<Marker>,
    areas: Vec<Area>,
    items: Table<ItemId, Item>,
    gates: Table<GateId, Gate>,
}

named!(Level);

/// A position that is known to be on a level's floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub position: Vec3,
    polygon: u16,
}

impl Level {
    /// A flat floor that spans `-corner..corner`, with a wall round it.
    pub fn arena(name: &str, corner: Vec3) -> Level {
        let (markers, areas, items, gates) = Default::default();
        Level { name: name.to_owned(), corner, markers, areas, items, gates }
    }

    /// The same level with these items.
    pub fn with_items(self, items: Vec<Item>) -> Level {
        Level { items: items.into(), ..self }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    pub fn marker(&self, name: &str) -> Option<&Marker> {
        self.markers.iter().find(|marker| marker.name == name)
    }

    pub fn areas(&self) -> &[Area] {
        &self.areas
    }

    pub fn area(&self, name: &str) -> Option<&Area> {
        self.areas.iter().find(|area| area.name == name)
    }

    pub fn items(&self) -> &Table<ItemId, Item> {
        &self.items
    }

    pub fn gates(&self) -> &Table<GateId, Gate> {
        &self.gates
    }

    /// The gates as they stand when a fight begins.
    pub fn initial_gates(&self) -> Gates {
        self.gates.iter().fold(Gates::default(), |all, (id, gate)| all.with(id, gate.closed))
    }

    /// Whether nothing lies between two points. Give eye or chest heights, not feet.
    pub fn sees(&self, from: Vec3, to: Vec3, gates: Gates) -> bool {
        self.ray(from, to, gates).is_none()
    }

    /// A random place within `range` of `around`, to which a body of this `radius` can walk.
    pub fn random_spot(
        &self,
        around: Spot,
        range: Len,
        radius: Len,
        gates: Gates,
        dice: &mut Dice,
    ) -> Spot {
        self.slide(around, dice.in_disc(range), radius, gates)
    }

    /// The nearest point of a wall, a ledge or a closed gate, if one is within `range`.
    pub fn nearest_wall(&self, at: Spot, range: Len, _gates: Gates) -> Option<Vec3> {
        let (at, Vec3 { x, z, .. }) = (at.position, self.corner);
        [Vec3 { x, ..at }, Vec3 { x: -x, ..at }, Vec3 { z, ..at }, Vec3 { z: -z, ..at }]
            .into_iter()
            .filter(|wall| at.within(*wall, range))
            .min_by_key(|wall| at.distance(*wall))
    }

    /// The floor nearest to `position`.
    pub fn nearest(&self, position: Vec3) -> Spot {
        self.inside(position, Len::ZERO)
    }

    /// Moves a body of this `radius` along the floor, sliding on walls.
    pub fn slide(&self, from: Spot, step: Vec3, radius: Len, _gates: Gates) -> Spot {
        self.inside(from.position + step, radius)
    }

    /// How far along the segment the first wall or floor lies, if there is one.
    pub fn ray(&self, from: Vec3, to: Vec3, _gates: Gates) -> Option<Ratio> {
        let crossing = |from: Len, to: Len, limit: Len| {
            (to > limit).then(|| Ratio::of((limit - from).wide(), (to - from).wide()))
        };
        let walls = [
            crossing(from.x, to.x, self.corner.x),
            crossing(-from.x, -to.x, self.corner.x),
            crossing(from.z, to.z, self.corner.z),
            crossing(-from.z, -to.z, self.corner.z),
            crossing(-from.y, -to.y, Len::ZERO),
        ];
        walls.into_iter().flatten().min().map(|share| share.clamp(Ratio::ZERO, Ratio::ONE))
    }

    /// Whether a spot from outside this process belongs to this level.
    pub fn holds(&self, spot: Spot) -> bool {
        spot.position.is_in_world()
    }

    fn inside(&self, position: Vec3, margin: Len) -> Spot {
        let clamp = |value: Len, limit: Len| {
            let limit = (limit - margin).max(Len::ZERO);
            value.clamp(-limit, limit)
        };
        let (x, z) = (clamp(position.x, self.corner.x), clamp(position.z, self.corner.z));
        Spot { position: Vec3::new(x, Len::ZERO, z), polygon: 0 }
    }
}
