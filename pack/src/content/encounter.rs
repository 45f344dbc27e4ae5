//! Encounters: a level, where players enter it, and what spawns there.

use aggro_sim::content::{Encounter, Spawn};
use aggro_sim::id::{LevelId, Table};
use aggro_sim::level::Level;
use aggro_sim::math::Vec3;
use aggro_sim::validate::limits::MAX_ENEMIES;

use super::Reader;
use super::hit::MAX_WAIT;
use crate::fields::Fields;
use crate::node::Node;
use crate::unit::{LENGTH, named, or_none, ticks, whole};

pub fn read<'a>(
    reader: &Reader<'a>,
    levels: &Table<LevelId, Level>,
    node: &Node,
    fields: &mut Fields<'a>,
) -> Encounter {
    let id = match fields.value("level") {
        None if levels.rows().len() == 1 => Some(LevelId(0)),
        _ => fields.need("level", named("level", levels)),
    };
    let level = id.and_then(|id| levels.get(id));
    let place = |line: &mut Fields<'a>| {
        let values = line.rest();
        crate::level::place(reader.cx, level?, line.span(), values)
    };
    let middle = level.map_or(Vec3::ZERO, |level| level.nearest(Vec3::ZERO).position);
    let wait = or_none(ticks(0..=MAX_WAIT));

    let mut entrances = fields.each("entrance", place);
    if entrances.is_empty() {
        entrances.push((node.span(), middle));
    }
    let spawns = fields.each("spawn", |line| {
        let kind = line.arg("a kind of enemy", named("enemy", &reader.names.kinds));
        let at = reader.keyed(line, "at", |at| Some(((), place(at)?))).into_values().next();
        let count = line.get_or("count", whole(0..=MAX_ENEMIES as i64), "1");
        let radius =
            line.get_or("radius", LENGTH.within(0, 2048), if count > 1 { "3" } else { "0" });
        let respawn = line.get_or("respawn", wait, "none");
        Some(Spawn { kind: kind?, count, at: at.unwrap_or(middle), radius, respawn })
    });
    Encounter {
        name: node.title().to_owned(),
        level: id.unwrap_or_default(),
        entrances: entrances.into_iter().map(|(_, at)| at).collect(),
        player_respawn: fields.get_or("player-respawn", wait, "none"),
        attack_slots: fields.get_or("attack-slots", or_none(whole(1..=255)), "none"),
        spawns: spawns.into_iter().map(|(_, spawn)| spawn).collect(),
    }
}
