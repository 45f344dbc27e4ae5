//! The rules on kinds of enemy and classes of player.

use super::limits::*;
use super::motions::grabs;
use super::{Check, Part};
use crate::content::{Build, Content, CueKind, MAX_GROUPS, MAX_METERS, Sensors, WindowKind};
use crate::id::DamageTypeId;
use crate::level::{AreaCost, MAX_AREA_COSTS};
use crate::math::Len;

pub(super) fn check<'a>(check: &mut Check<'a>, content: &'a Content) {
    for class in content.classes.rows() {
        check.about("class", &class.name);
        build(check, &class.build, content);
        if !check.count("moves", class.moves.len(), MAX_LIST) {
            continue;
        }
        check.names("move", class.moves.iter().map(|(name, _)| name.as_str()));
        check.rule(class.build.parts.is_empty(), "a player has no parts");
        check.rule(
            class.build.flight.is_none() && !class.build.leaps,
            "a player cannot fly or leap",
        );
        class.motions().for_each(|motion| _ = check.id("motion", &content.motions, motion));
        if check.oversized {
            continue;
        }
        let reachable = content.reachable(class.motions());
        for (_, motion) in content.motions.iter().filter(|(id, _)| reachable[*id]) {
            for cue in motion.cues.iter().take(MAX_LIST) {
                let CueKind::Become(other) = cue.kind else { continue };
                let other = content.classes.get(other).map(|other| other.build.faction);
                let problem = format_args!("`{}` would change a player's faction", motion.name);
                let is_kept = other.is_none_or(|faction| faction == class.build.faction);
                check.advise(is_kept, problem, "give both classes one faction");
            }
            let grabs = motion.groups.iter().take(MAX_GROUPS).any(|hit| grabs(*hit, content));
            let problem = format_args!("a player cannot grab, as `{}` does", motion.name);
            check.advise(!grabs, problem, "give the class a motion without the grab");
        }
    }
    for kind in content.kinds.rows() {
        check.about("enemy", &kind.name);
        build(check, &kind.build, content);
        check.within("its corpse time", kind.corpse_ticks, MIN_CORPSE_TICKS..=u16::MAX);
        check.count("area costs", kind.area_costs.len(), MAX_AREA_COSTS);
        check.rule(kind.area_costs.iter().all(AreaCost::is_sound), "an area cost is out of range");
        let Sensors { interval, sight_interval, threat_interval, wall_interval, .. } = kind.sensors;
        for interval in [interval, sight_interval, threat_interval, wall_interval] {
            check.within("a sensor's interval", interval, 1..=u16::MAX);
        }
        check.within("its rays in a tick", kind.sensors.rays, 1..=u8::MAX);
        check.within("its threat decay", kind.sensors.threat_decay, 0..=100);
        let ranges = [
            kind.sensors.hearing,
            kind.sensors.sight,
            kind.sensors.wall_range,
            kind.targeting.give_up,
        ];
        for range in ranges.into_iter().chain(kind.targeting.leash) {
            check.length("a range", range, Len::WORLD * 2);
        }
    }
}

fn build(check: &mut Check, build: &Build, content: &Content) {
    for size in [build.radius, build.height] {
        check.within("its size", size, Len::mm(10)..=MAX_SIZE);
    }
    check.within("its health", build.health, 1..=MAX_POINTS);
    check.length("its speed", build.speed, MAX_STEP);
    check.id("faction", &content.factions, build.faction);

    check.count("meters", build.meters.len(), MAX_METERS);
    for (index, meter) in build.meters.iter().enumerate().take(MAX_METERS) {
        check.id("meter", &content.meters, meter.id);
        let once = build.meters[..index].iter().all(|other| other.id != meter.id);
        check.rule(once, "it has one meter twice");
        check.within("a meter's size", meter.max, 1..=MAX_POINTS);
        check.points("a meter's regeneration", meter.regen_per_second);
        let depletion = meter.depletion.unwrap_or_default();
        check.points("a meter's damage", depletion.damage);
        depletion.reaction.map(|reaction| check.id("reaction", &content.reactions, reaction));
        depletion.modifier.map(|modifier| check.id("modifier", &content.modifiers, modifier));
    }

    if let Some(flight) = build.flight {
        check.part = Part::Setting("flight");
        check.length("its speed in the air", flight.speed, MAX_STEP);
        check.within("its climb", flight.climb, Len::from_raw(1)..=MAX_STEP);
        check.length("its altitude", flight.altitude, MAX_SIZE);
        check.part = Part::Whole;
    }
    resistances(check, &build.resistances, content);
    super::parts::of_body(check, build, content);
    if !check.count("reactions", build.reactions.len(), MAX_LIST) || check.oversized {
        return;
    }
    build.reactions.iter().for_each(|(id, _)| _ = check.id("reaction", &content.reactions, *id));

    // These motions begin as blows land, and must not change how the other blows of that tick are
    // judged.
    let reactions = build.reaction_motions().map(|motion| ("reaction", Some(motion)));
    for (setting, motion) in
        [("stagger", build.stagger), ("death", build.death)].into_iter().chain(reactions)
    {
        let reaction = motion.filter(|_| setting == "reaction").map(Part::Reaction);
        check.part = reaction.unwrap_or(Part::Setting(setting));
        let Some(motion) = motion.and_then(|id| check.id("motion", &content.motions, id)) else {
            continue;
        };
        if motion.hitboxes.len().max(motion.cues.len()).max(motion.windows.len()) > MAX_LIST {
            continue;
        }
        let problem = format_args!("a {setting} motion cannot be an attack");
        check.advise(!motion.is_attack(), problem, "use a motion with no hitbox or shot");
        let problem = format_args!("a {setting} motion cannot be invulnerable at frame 0");
        let hint = "begin that window at frame 1 or later";
        check.advise(!motion.is_open(WindowKind::Invulnerable, 0), problem, hint);
    }
    check.part = Part::Whole;
}

pub(super) fn resistances(check: &mut Check, list: &[(DamageTypeId, i16)], content: &Content) {
    check.count("resistances", list.len(), MAX_SMALL_ROWS);
    for &(kind, percent) in list {
        check.id("damage type", &content.damage_types, kind);
        check.within("a resistance", i32::from(percent), -i32::from(MAX_FACTOR)..=100);
    }
}
