//! Hits, and the modifiers that go with them.

use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::codec;
use aggro_sim::content::{Grab, Hit, Modifier};
use aggro_sim::id::{HitId, MeterId, Table};
use aggro_sim::validate::limits::MAX_LIST;

use super::Reader;
use super::names::POISE;
use crate::reading::Settings;
use crate::report::{Problem, Span};
use crate::schema::blocks::hits::{
    attack, damage, drain, effects, grab, hit, meter_points, modifier, tags,
};
use crate::syntax::Node;

/// Each distinct hit, once.
#[derive(Default)]
pub struct Hits {
    pub table: Table<HitId, Hit>,
    known: BTreeMap<Vec<u8>, HitId>,
}

impl Hits {
    /// The id of `hit`, which is added if it is new. A full table gives id 0, and the validator
    /// reports its size.
    pub fn id(&mut self, hit: Hit) -> HitId {
        let entry = self.known.entry(codec::encode(&hit));
        *entry.or_insert_with(|| self.table.push(hit).unwrap_or_default())
    }
}

/// What a hitbox, a shot or a zone deals: the `hit` that it names, changed by its own settings.
pub fn read<'a>(reader: &Reader<'a>, settings: &mut Settings<'a>) -> Hit {
    // Each user reads the shared hit again, so a very large one counts toward the pack's size.
    let is_affordable =
        |node: &&Node| reader.cx.spend(node.span(), node.weight() / MAX_LIST).is_some();
    let shared = settings.declaration(attack::HIT).filter(is_affordable);
    let base = shared.map(|node| declared(reader, &mut reader.cx.settings(node, &hit::BLOCK)));
    let hit = changed(reader, settings, base.unwrap_or_else(|| defaults(reader)));
    // An empty shield has been kept until now for its `shield-lasts`.
    Hit { shield: hit.shield.filter(|(points, _)| *points > 0), ..hit }
}

/// What a `hit` declaration deals.
pub fn declared<'a>(reader: &Reader<'a>, settings: &mut Settings<'a>) -> Hit {
    changed(reader, settings, defaults(reader))
}

fn defaults(reader: &Reader) -> Hit {
    Hit {
        knockback: effects::KNOCKBACK.default(),
        modifier: effects::MODIFIER.among(&reader.names.modifiers).default(),
        unguardable: effects::UNGUARDABLE.default(),
        ..Hit::default()
    }
}

/// `base`, with whatever `settings` gives in place of its own.
fn changed<'a>(reader: &Reader<'a>, settings: &mut Settings<'a>, base: Hit) -> Hit {
    let names = &reader.names;
    let mut damage: BTreeMap<_, _> = base.damage.into_iter().collect();
    damage.extend(reader.keyed(settings, &damage::BLOCK, |line| {
        let kind = damage::TYPE.among(&names.damage_types);
        let is_written = damage::BLOCK.first_written(line.node().args.len()) == 0;
        let kind = if is_written { line.given(kind) } else { Some(kind.default()) };
        kind.zip(line.get(damage::AMOUNT))
    }));
    let mut drains: BTreeMap<_, _> = base.drains.into_iter().collect();
    drains.extend(reader.keyed(settings, &drain::BLOCK, |line| meter_points(reader, line)));
    drains.extend(names.meters.find(POISE).zip(settings.get(effects::POISE)));

    let mut tags: BTreeSet<_> = base.tags.into_iter().collect();
    let words = |line: &mut Settings<'a>| {
        let words = line.rest(&tags::NAMES).iter();
        words.map(|tag| reader.cx.read(tag, tags::NAMES.ty)).collect::<Option<Vec<_>>>()
    };
    tags.extend(settings.each(&tags::BLOCK, words).into_iter().flat_map(|(_, words)| words));
    let grab = settings.one(&grab::BLOCK, |line| {
        let (motion, hold) = (line.get(grab::MOTION.among(&names.motions)), line.get(grab::HOLD));
        Some(Grab { motion: motion?, hold })
    });
    let modifier = settings.given(effects::MODIFIER.among(&names.modifiers));
    let reaction = settings.given(effects::REACTION.among(&names.reactions));
    let (points, lasts) = base.shield.unwrap_or((0, effects::SHIELD_LASTS.default()));
    let points = settings.given(effects::SHIELD).unwrap_or(points);
    let written = settings.given(effects::SHIELD_LASTS);
    // A shared `hit` may leave the shield's size to each of its users.
    if written.is_some() && points == 0 && !settings.node().is(hit::BLOCK.word) {
        let problem =
            Problem::idle(effects::SHIELD_LASTS.name, "there is no shield", "add shield=20");
        reader.cx.warning(settings.span(), problem);
    }
    let shield = (points, written.unwrap_or(lasts));
    Hit {
        through_walls: settings.given(effects::THROUGH_WALLS).unwrap_or(base.through_walls),
        reaction: reaction.unwrap_or(base.reaction),
        threat: settings.given(effects::THREAT).unwrap_or(base.threat),
        taunt: settings.given(effects::TAUNT).unwrap_or(base.taunt),
        affects: settings.given(effects::AFFECTS).unwrap_or(base.affects),
        heal: settings.given(effects::HEAL).unwrap_or(base.heal),
        shield: Some(shield),
        cleanse: settings.given(effects::CLEANSE).unwrap_or(base.cleanse),
        damage: damage.into_iter().collect(),
        drains: drains.into_iter().collect(),
        knockback: settings.given(effects::KNOCKBACK).unwrap_or(base.knockback),
        modifier: modifier.unwrap_or(base.modifier),
        unguardable: settings.given(effects::UNGUARDABLE).unwrap_or(base.unguardable),
        grab: grab.flatten().or(base.grab),
        tags: tags.into_iter().collect(),
    }
}

/// The `METER AMOUNT` of a drain or a cost.
pub fn meter_points(reader: &Reader, line: &mut Settings) -> Option<(MeterId, i32)> {
    line.get(meter_points::METER.among(&reader.names.meters)).zip(line.get(meter_points::AMOUNT))
}

/// Warns of a hit that does nothing, or whose effects are for another side than the one it touches.
pub fn warn_if_idle(reader: &Reader, at: Span, hit: &Hit) {
    let aids = hit.heal > 0 || hit.shield.is_some() || hit.cleanse;
    let Hit { affects, through_walls, unguardable, modifier, .. } = *hit;
    let (tags, plain) = (hit.tags.clone(), Hit::default());
    let aid = Hit { heal: hit.heal, shield: hit.shield, cleanse: hit.cleanse, ..plain.clone() };
    let harms = *hit != Hit { affects, through_walls, unguardable, modifier, tags, ..aid };
    let problem = match hit.is_aid() {
        // After an error, the missing effect is most likely the setting that was misread.
        _ if reader.cx.errors() > 0 => return,
        false if aids => Problem::new(
            "this heals, shields or cleanses no one, since it touches only foes",
            "add affects=allies",
        ),
        true if harms => Problem::new(
            "a hit on allies only heals, shields, cleanses and gives its modifier",
            "put its other effects in a second hit, on foes",
        ),
        true if *hit == Hit { affects, through_walls, ..plain.clone() } => {
            Problem::new("this does nothing for the allies that it touches", "add heal=10")
        }
        false if *hit == Hit { through_walls, ..plain } => {
            Problem::new("this does nothing to what it hits", "add damage=10")
        }
        _ => return,
    };
    reader.cx.warning(at, problem);
}

pub fn modifier(settings: &mut Settings) -> Modifier {
    Modifier {
        name: settings.node().title().to_owned(),
        damage_dealt: settings.get(modifier::DAMAGE_DEALT),
        damage_taken: settings.get(modifier::DAMAGE_TAKEN),
        speed: settings.get(modifier::RUN_SPEED),
        rate: settings.get(modifier::RATE),
        ticks: settings.get(modifier::LASTS),
        health_per_second: settings.get(modifier::REGEN),
        spent: settings.get(modifier::SPENT),
    }
}
