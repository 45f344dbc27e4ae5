//! Kinds of enemy and classes of player.

use std::collections::BTreeSet;

use aggro_sim::content::{Build, Class, Depletion, Flight, Kind, Meter};
use aggro_sim::id::{DamageTypeId, FactionId, MeterId};
use aggro_sim::level::AreaCost;

use super::names::POISE;
use super::{Reader, part, senses};
use crate::reading::Settings;
use crate::report::Problem;
use crate::schema::blocks::bodies::{
    area_cost, body, class, class_move, enemy, flight, meter, react, resist,
};
use crate::schema::blocks::named;

pub fn class<'a>(reader: &Reader<'a>, settings: &mut Settings<'a>) -> Class {
    let moves = reader.keyed(settings, &class_move::BLOCK, |line| {
        line.get(named::NAME).zip(line.get(class_move::MOTION.among(&reader.names.motions)))
    });
    let faction = settings.get(class::FACTION.among(&reader.names.factions));
    Class {
        name: settings.node().title().to_owned(),
        build: build(reader, settings, faction),
        moves: moves.into_iter().collect(),
    }
}

pub fn kind<'a>(
    reader: &Reader<'a>,
    area_types: &BTreeSet<&str>,
    settings: &mut Settings<'a>,
) -> Kind {
    let faction = settings.get(enemy::FACTION.among(&reader.names.factions));
    let build = build(reader, settings, faction);
    let flight = settings.one(&flight::BLOCK, |line| Flight {
        speed: line.get(flight::AIR_SPEED).unwrap_or(build.speed),
        climb: line.get(flight::CLIMB),
        altitude: line.get(flight::ALTITUDE),
        fall: line.get(flight::FALL.among(&reader.names.motions)),
        crash: line.get(flight::CRASH.among(&reader.names.motions)),
    });
    let leaps = settings.get(enemy::LEAPS);
    Kind {
        name: settings.node().title().to_owned(),
        sensors: senses::sensors(settings),
        targeting: senses::targeting(reader, settings),
        build: Build { parts: part::parts(reader, settings), flight, leaps, ..build },
        solid: settings.get(enemy::SOLID),
        squad: settings.get(enemy::SQUAD.among(&reader.names.squads)),
        aim_rate: settings.get(enemy::AIM_RATE),
        brain: Default::default(),
        corpse_ticks: settings.get(enemy::CORPSE),
        area_costs: area_costs(reader, area_types, settings),
    }
}

/// A type that no level has is only a warning, since a level that is generated later may have it.
fn area_costs<'a>(
    reader: &Reader<'a>,
    known: &BTreeSet<&str>,
    settings: &mut Settings<'a>,
) -> Vec<AreaCost> {
    let costs = reader.keyed(settings, &area_cost::BLOCK, |line| {
        let (area_type, cost) = line.get(area_cost::TYPE).zip(line.get(area_cost::COST))?;
        if !known.contains(area_type.as_str()) {
            let why = format!("no area has the type `{area_type}`, or that name and a cost");
            let nearest = Problem::unknown("type of area", &area_type, known.iter().copied()).hint;
            let hint = nearest.filter(|_| !known.is_empty());
            let hint = hint.unwrap_or_else(|| format!("give an area `type={area_type}`"));
            reader.cx.warning(line.span(), Problem::idle("area-cost", why, hint));
        }
        Some((area_type, cost))
    });
    costs.into_iter().map(|(area_type, cost)| AreaCost { area_type, cost }).collect()
}

fn build<'a>(reader: &Reader<'a>, settings: &mut Settings<'a>, faction: FactionId) -> Build {
    let names = &reader.names;
    let meters = reader.keyed(settings, &meter::BLOCK, |line| meter(reader, line));
    let resistances = resistances(reader, settings);
    let reactions = reader.keyed(settings, &react::BLOCK, |line| {
        let (name, motion) = (line.get(named::NAME), line.get(react::MOTION.among(&names.motions)));
        names.reactions.find(&name?).zip(motion)
    });
    Build {
        radius: settings.get(body::RADIUS),
        height: settings.get(body::HEIGHT),
        health: settings.get(body::HEALTH),
        speed: settings.get(body::RUN_SPEED),
        turn_rate: settings.get(body::TURN_SPEED),
        faction,
        meters: meters.into_values().collect(),
        resistances,
        reactions: reactions.into_iter().collect(),
        parts: Vec::new(),
        flight: None,
        leaps: false,
        stagger: settings.get(body::STAGGER.among(&names.motions)),
        death: settings.get(body::DEATH.among(&names.motions)),
    }
}

pub fn resistances<'a>(
    reader: &Reader<'a>,
    settings: &mut Settings<'a>,
) -> Vec<(DamageTypeId, i16)> {
    let read = |line: &mut Settings<'a>| {
        line.get(resist::TYPE.among(&reader.names.damage_types)).zip(line.get(resist::SHARE))
    };
    reader.keyed(settings, &resist::BLOCK, read).into_iter().collect()
}

fn meter(reader: &Reader, line: &mut Settings) -> Option<(MeterId, Meter)> {
    let names = &reader.names;
    let (name, max) = (line.get(named::NAME), line.get(meter::CAPACITY));
    let (regen_per_second, regen_delay) = (line.get(meter::REGEN), line.get(meter::DELAY));
    let depletion = Depletion {
        stagger: line.get(meter::STAGGER).unwrap_or(name.as_deref() == Some(POISE)),
        damage: line.get(meter::DAMAGE),
        modifier: line.get(meter::MODIFIER.among(&names.modifiers)),
        reaction: line.get(meter::REACTION.among(&names.reactions)),
    };
    let depletion = (depletion != Depletion::default()).then_some(depletion);
    let id = names.meters.find(&name?)?;
    Some((id, Meter { id, max: max?, regen_per_second, regen_delay, depletion }))
}
