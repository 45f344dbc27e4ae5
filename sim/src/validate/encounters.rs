//! The rules for encounters.

use super::Check;
use super::limits::*;
use crate::content::{Beat, Content, Encounter, Trigger};
use crate::id::Id;
use crate::level::Level;
use crate::math::{Len, Vec3};

pub(super) fn check<'a>(check: &mut Check<'a>, encounter: &'a Encounter, content: &Content) {
    check.about("encounter", &encounter.name);
    let level = check.levels.get(encounter.level.index());
    check.rule(level.is_some(), "its level does not exist");
    check.within("entrances", encounter.entrances.len(), 1..=MAX_LIST);
    check.count("waves", encounter.waves.len(), MAX_WAVES);
    check.count("spawns", encounter.all_spawns().count(), MAX_SPAWNS);
    check.count("adds", encounter.max_adds.into(), MAX_ENEMIES);
    check.rule(encounter.attack_slots != Some(0), "with no attack slots, nothing can attack");
    check.within("health per player", encounter.per_player.health, 0..=MAX_FACTOR);
    check.within("damage per player", encounter.per_player.damage, 0..=MAX_FACTOR);

    for spawns in encounter.beats().map(|beat| &beat.spawns).chain([&encounter.spawns]) {
        let enemies = spawns.iter().map(|spawn| usize::from(spawn.count));
        check.count("enemies", enemies.fold(0, usize::saturating_add), MAX_ENEMIES);
    }
    let entrances = encounter.beats().flat_map(|beat| &beat.entrances).chain(&encounter.entrances);
    let places = encounter.all_spawns().map(|spawn| &spawn.at).chain(entrances);
    check.rule(places.copied().all(Vec3::is_in_world), "a point lies outside the world");
    for spawn in encounter.all_spawns() {
        check.id("enemy", &content.kinds, spawn.kind);
        check.length("a spawn's radius", spawn.radius, Len::WORLD);
        spawn.squad.map(|squad| check.id("squad", &content.squads, squad));
        let has_route = |route: u16| level.is_none_or(|it| usize::from(route) < it.routes().len());
        check.rule(spawn.route.is_none_or(has_route), "a route does not exist");
    }
    if let Some(pacing) = &encounter.pacing {
        let problem = "its director's `calm` is not below its `peak`";
        check.advise(pacing.calm < pacing.peak, problem, "a rest could never end; lower `calm`");
        let is_once = pacing.spawns.iter().all(|spawn| spawn.respawn.is_none());
        check.advise(
            is_once,
            "its director's spawn respawns",
            "the director sends it again itself",
        );
        check.within("its director's period", pacing.every, 1..=u32::MAX);
    }
    for (each, level) in encounter.beats().zip(level.into_iter().cycle()) {
        beat(check, each, level, content);
    }
}

fn beat(check: &mut Check, beat: &Beat, level: &Level, content: &Content) {
    check.count("conditions", beat.when.len(), MAX_LIST);
    check.count("gates", beat.gates.len(), MAX_LIST);
    check.count("entrances", beat.entrances.len(), MAX_LIST);
    for (gate, _) in &beat.gates {
        check.id("gate", level.gates(), *gate);
    }
    for trigger in &beat.when {
        match *trigger {
            Trigger::Enters(area) | Trigger::Gathered(area) => {
                check.rule(usize::from(area) < level.areas().len(), "an area does not exist");
            }
            Trigger::Slain(kind) => _ = check.id("enemy", &content.kinds, kind),
            // Brains, which own the room's variables, are compiled later. A missing one never holds.
            Trigger::Variable(..) => {}
            Trigger::Players(_) | Trigger::Hurt | Trigger::Remaining(_) | Trigger::After(_) => {}
        }
    }
}
