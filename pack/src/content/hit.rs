//! Hits, and the projectiles and modifiers that go with them.

use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::codec;
use aggro_sim::content::{Grab, Hit, Modifier, Projectile};
use aggro_sim::id::{HitId, Table};
use aggro_sim::math::{Len, Vec3};
use aggro_sim::validate::limits::{MAX_FACTOR, MAX_FLIGHT_TICKS, MAX_POINTS, MAX_SIZE_METRES};

use super::Reader;
use super::names::{PHYSICAL, POISE};
use crate::reading::Fields;
use crate::report::Problem;
use crate::schema::unit::{
    self, ACCELERATION, LENGTH, OFFSET, Quantity, SPEED, flag, named, or_none, percent, ticks,
    whole,
};
use crate::syntax::Node;

/// A radius or a height.
pub const SIZE: Quantity<Len> = LENGTH.within(0, MAX_SIZE_METRES as i64);
/// An axis of a point in a body's own space.
pub const NEARBY: Quantity<Len> = OFFSET.within(-MAX_SIZE_METRES as i64, MAX_SIZE_METRES as i64);
/// A day, which is as long as anything is timed.
pub const MAX_WAIT: i64 = 24 * 3600 * 60;

/// Health, damage or part of a meter.
pub fn points(least: i64) -> Quantity<i32> {
    whole(least..=MAX_POINTS.into())
}

/// Each distinct hit, once.
#[derive(Default)]
pub struct Hits {
    pub table: Table<HitId, Hit>,
    known: BTreeMap<Vec<u8>, HitId>,
}

impl Hits {
    /// A full table gives id 0, and the validator reports its size.
    pub fn id(&mut self, hit: Hit) -> HitId {
        let entry = self.known.entry(codec::encode(&hit));
        *entry.or_insert_with(|| self.table.push(hit).unwrap_or_default())
    }
}

/// What a hitbox or a projectile deals: the `hit` that it names, changed by its own settings.
pub fn read<'a>(reader: &Reader<'a>, fields: &mut Fields<'a>) -> Hit {
    let shared = fields.value("hit").and_then(|name| reader.cx.declaration("hit", name));
    let base = shared.map(|node| settings(reader, &mut reader.cx.fields(node), Hit::default()));
    settings(reader, fields, base.unwrap_or_default())
}

pub fn settings<'a>(reader: &Reader<'a>, fields: &mut Fields<'a>, base: Hit) -> Hit {
    let names = &reader.names;
    let mut damage: BTreeMap<_, _> = base.damage.into_iter().collect();
    damage.extend(reader.keyed(fields, "damage", |line| {
        let kind = match line.args_left() {
            0 | 1 => names.damage_types.find(PHYSICAL),
            _ => line.arg("a damage type", named("damage-type", &names.damage_types)),
        };
        kind.zip(line.arg("an amount", points(0)))
    }));
    let mut drains: BTreeMap<_, _> = base.drains.into_iter().collect();
    drains.extend(reader.keyed(fields, "drain", |line| {
        line.arg("a meter", named("meter", &names.meters)).zip(line.arg("an amount", points(0)))
    }));
    drains.extend(names.meters.find(POISE).zip(fields.get("poise", points(0))));

    let mut tags: BTreeSet<_> = base.tags.into_iter().collect();
    let words = |line: &mut Fields<'a>| {
        line.rest().iter().map(|tag| reader.cx.read(tag, unit::name)).collect::<Option<Vec<_>>>()
    };
    tags.extend(fields.each("tags", words).into_iter().flat_map(|(_, words)| words));
    let grab = reader.keyed(fields, "grab", |line| {
        let motion = line.arg("the motion that holds the victim", named("motion", &names.motions));
        let hold = line.point_in("hold", NEARBY).unwrap_or(Vec3::ground(0, 1));
        Some(((), Grab { motion: motion?, hold }))
    });
    let modifier = fields.get("modifier", or_none(named("modifier", &names.modifiers)));
    Hit {
        damage: damage.into_iter().collect(),
        drains: drains.into_iter().collect(),
        knockback: fields.get("knockback", NEARBY).unwrap_or(base.knockback),
        modifier: modifier.unwrap_or(base.modifier),
        unguardable: fields.get("unguardable", flag).unwrap_or(base.unguardable),
        grab: grab.into_values().next().or(base.grab),
        tags: tags.into_iter().collect(),
    }
}

pub fn projectile<'a>(reader: &Reader<'a>, node: &Node, fields: &mut Fields<'a>) -> Projectile {
    let hit = read(reader, fields);
    warn_if_harmless(reader, node.title_span(), &hit);
    Projectile {
        name: node.title().to_owned(),
        speed: fields.need("speed", SPEED.within(1, 300)).unwrap_or_default(),
        gravity: fields.get("gravity", ACCELERATION).unwrap_or_default(),
        radius: fields.get_or("radius", SIZE, "0.1"),
        ticks: fields.get("life", ticks(1..=MAX_FLIGHT_TICKS.into())).unwrap_or(180),
        hit: reader.hits.borrow_mut().id(hit),
    }
}

pub fn warn_if_harmless(reader: &Reader, at: crate::report::Span, hit: &Hit) {
    // After an error, the missing effect is most likely the setting that was misread.
    if *hit == Hit::default() && reader.cx.errors() == 0 {
        reader.cx.warning(at, Problem::new("this does nothing to what it hits", "add damage=10"));
    }
}

pub fn modifier(node: &Node, fields: &mut Fields) -> Modifier {
    let mut factor = |key| fields.get(key, percent(0..=MAX_FACTOR.into())).unwrap_or(100);
    Modifier {
        name: node.title().to_owned(),
        damage_dealt: factor("damage-dealt"),
        damage_taken: factor("damage-taken"),
        speed: factor("speed"),
        rate: fields.get("rate", percent(50..=200)).unwrap_or(100),
        ticks: fields.get("lasts", or_none(ticks(1..=MAX_WAIT))).flatten(),
        health_per_second: fields.get("regen", points(-i64::from(MAX_POINTS))).unwrap_or(0),
    }
}
