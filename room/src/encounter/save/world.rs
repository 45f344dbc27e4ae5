//! Gates, room variables and items.

use std::collections::BTreeMap;

use aggro_sim::agent::Agent;
use aggro_sim::brain::{MAX_ROOM_VARIABLES, Number};
use aggro_sim::content::Beat;
use aggro_sim::id::Id;
use aggro_sim::level::{ItemId, Level, MAX_GATES, MAX_ITEMS};
use aggro_sim::math::Vec3;
use aggro_sim::pack::Stage;
use aggro_sim::save::{Impossible, Loader, quoted, require};
use aggro_sim::tick::Tick;
use aggro_sim::world::World;
use serde::{Deserialize, Serialize};

use crate::encounter::items::{Items, Taken};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedWorld {
    /// Whether each gate is closed.
    gates: BTreeMap<String, bool>,
    variables: BTreeMap<String, Number>,
    /// The items that have been used up. One that an enemy holds is saved with its brain.
    used: Vec<UsedItem>,
}

/// An item has no name, so it is known by its kind and its place.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct UsedItem {
    kind: String,
    at: Vec3,
    /// When the item is back.
    until: Tick,
}

impl SavedWorld {
    pub fn of(world: &World, items: &Items, stage: &Stage) -> SavedWorld {
        let (level, names) = (stage.level(), stage.content().brains.room_variables.names());
        let gates =
            level.gates().iter().map(|(id, it)| (it.name.clone(), world.gates.is_closed(id)));
        let used = items.taken.iter().filter_map(|(id, taken)| {
            let (&Taken::Until(until), item) = (taken, &level.items()[*id]) else { return None };
            Some(UsedItem { kind: item.kind.clone(), at: item.position, until })
        });
        SavedWorld {
            gates: gates.collect(),
            variables: names.map(str::to_owned).zip(world.variables.iter().copied()).collect(),
            used: used.collect(),
        }
    }

    /// A gate that the save does not know stands as the `played` beats would have left it.
    pub fn load<'e>(
        &self,
        played: impl Iterator<Item = &'e Beat>,
        agents: &[Agent],
        loader: &mut Loader,
    ) -> Result<(World, Items), Impossible> {
        require(self.gates.len() <= MAX_GATES, "the number of its gates")?;
        require(self.variables.len() <= MAX_ROOM_VARIABLES, "the number of its variables")?;
        require(self.used.len() <= MAX_ITEMS, "the number of its items")?;
        let (level, brains) = (loader.stage.level(), &loader.stage.content().brains);
        let moves = played.flat_map(|beat| &beat.gates);
        let mut gates =
            moves.fold(level.initial_gates(), |all, &(id, closed)| all.with(id, closed));
        for (name, &closed) in &self.gates {
            if let Some(id) = loader.find(level.gates(), "gate", name, "it bars nothing") {
                gates = gates.with(id, closed);
            }
        }
        let mut variables = brains.initial_variables();
        for (name, &value) in &self.variables {
            let then = "its value is forgotten";
            if let Some(id) = loader.find(&brains.room_variables, "room variable", name, then) {
                variables[id.index()] = value;
            }
        }
        let mut items = Items::default();
        let held = agents.iter().filter_map(|it| Some((it.brain.holding()?, Taken::By(it.id))));
        items.taken.extend(held);
        for used in &self.used {
            require(used.at.is_in_world(), "a place outside the world")?;
            match used.nearest_free(&items, level) {
                Some(id) => _ = items.taken.insert(id, Taken::Until(used.until)),
                None => loader.note(format!("the level has fewer items {}", quoted(&used.kind))),
            }
        }
        let taken = items.taken.keys().copied().collect();
        Ok((World { gates, variables, taken, bodies: Vec::new() }, items))
    }
}

impl UsedItem {
    fn nearest_free(&self, items: &Items, level: &Level) -> Option<ItemId> {
        let alike = level.items().iter().filter(|(_, item)| item.kind == self.kind);
        let free = alike.filter(|(id, _)| !items.taken.contains_key(id));
        free.min_by_key(|(_, item)| item.position.distance_squared(self.at)).map(|(id, _)| id)
    }
}
