//! Kinds of enemy and classes of player.

use aggro_sim::content::{Build, Class, Depletion, Kind, Meter};
use aggro_sim::id::MeterId;
use aggro_sim::math::Len;
use aggro_sim::validate::limits::{MAX_FACTOR, MIN_CORPSE_TICKS};

use super::hit::{SIZE, points};
use super::names::{ENEMIES, PLAYERS, POISE};
use super::{Reader, senses};
use crate::reading::Fields;
use crate::report::Problem;
use crate::schema::unit::{self, SPEED, TURN_RATE, flag, named, or_none, percent, ticks};
use crate::syntax::Node;

pub fn class<'a>(reader: &Reader<'a>, node: &Node, fields: &mut Fields<'a>) -> Class {
    let moves = reader.keyed(fields, "move", |line| {
        let name = line.arg("a name and a motion", unit::name);
        name.zip(line.arg("a motion", named("motion", &reader.names.motions)))
    });
    let (name, moves) = (node.title().to_owned(), moves.into_iter().collect());
    Class { name, build: build(reader, fields, PLAYERS), moves }
}

pub fn kind<'a>(reader: &Reader<'a>, node: &Node, fields: &mut Fields<'a>) -> Kind {
    let corpse = ticks(MIN_CORPSE_TICKS.into()..=u16::MAX.into());
    let (sensors, targeting) = senses::read(reader.cx, fields);
    Kind {
        name: node.title().to_owned(),
        build: build(reader, fields, ENEMIES),
        aim_rate: fields.get("aim-rate", or_none(TURN_RATE)).flatten(),
        brain: Default::default(),
        sensors,
        targeting,
        corpse_ticks: fields.get("corpse", corpse).unwrap_or(120),
    }
}

fn build<'a>(reader: &Reader<'a>, fields: &mut Fields<'a>, side: &str) -> Build {
    let names = &reader.names;
    let motion = or_none(named("motion", &names.motions));
    let faction = fields.get("faction", named("faction", &names.factions));
    let meters = reader.keyed(fields, "meter", |line| meter(reader, line));
    let resistances = reader.keyed(fields, "resist", |line| {
        let kind = line.arg("a damage type", named("damage-type", &names.damage_types));
        kind.zip(line.arg("a percentage", percent(-i64::from(MAX_FACTOR)..=100)))
    });
    let size = |text: &str| match unit::Unit::read(&SIZE, text)? {
        size if size < Len::mm(10) => {
            Err(Problem::new("a body cannot be this small", "the least is \"1cm\""))
        }
        size => Ok(size),
    };
    Build {
        radius: fields.get_or("radius", size, "0.4"),
        height: fields.get_or("height", size, "1.8"),
        health: fields.get("health", points(1)).unwrap_or(100),
        speed: fields.get_or("speed", SPEED, "4"),
        turn_rate: fields.get_or("turn-rate", TURN_RATE, "540"),
        faction: faction.or(names.factions.find(side)).unwrap_or_default(),
        meters: meters.into_values().collect(),
        resistances: resistances.into_iter().collect(),
        stagger: fields.get("stagger", motion).flatten(),
        death: fields.get("death", motion).flatten(),
    }
}

fn meter(reader: &Reader, line: &mut Fields) -> Option<(MeterId, Meter)> {
    let names = &reader.names;
    let (name, max) = (line.arg("a name and a size", unit::name), line.arg("a size", points(1)));
    let regen_per_second = line.get("regen", points(0)).unwrap_or(0);
    let regen_delay = line.get("delay", ticks(0..=u16::MAX.into())).unwrap_or(60);
    let depletion = Depletion {
        stagger: line.get("stagger", flag).unwrap_or(name.as_deref() == Some(POISE)),
        damage: line.get("damage", points(0)).unwrap_or(0),
        modifier: line.get("modifier", or_none(named("modifier", &names.modifiers))).flatten(),
    };
    let depletion = (depletion != Depletion::default()).then_some(depletion);
    let id = names.meters.find(&name?)?;
    Some((id, Meter { id, max: max?, regen_per_second, regen_delay, depletion }))
}
