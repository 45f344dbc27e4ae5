//! Projectiles, rays and zones.

use aggro_sim::content::{Falloff, Hit, Projectile, Ray, Zone};
use aggro_sim::id::RayId;

use super::{Reader, hit};
use crate::reading::Settings;
use crate::report::Problem;
use crate::schema::blocks::hits::{effects, projectile, zone};
use crate::schema::blocks::motions::ray;

pub fn projectile<'a>(reader: &Reader<'a>, settings: &mut Settings<'a>) -> Projectile {
    let (node, hit) = (settings.node(), hit::read(reader, settings));
    let on_impact = settings.get(projectile::ON_IMPACT.among(&reader.names.zones));
    if on_impact.is_none() || hit != Hit::default() {
        hit::warn_if_idle(reader, node.title_span(), &hit);
    }
    Projectile {
        name: node.title().to_owned(),
        speed: settings.get(projectile::LAUNCH_SPEED).unwrap_or_default(),
        gravity: settings.get(projectile::GRAVITY),
        radius: settings.get(projectile::RADIUS),
        ticks: settings.get(projectile::LIFE),
        hit: reader.hits.borrow_mut().id(hit),
        on_impact,
        noise: settings.get(projectile::NOISE),
    }
}

pub fn zone<'a>(reader: &Reader<'a>, settings: &mut Settings<'a>) -> Zone {
    let (node, hit) = (settings.node(), hit::read(reader, settings));
    hit::warn_if_idle(reader, node.title_span(), &hit);
    if hit.unguardable && node.settings().any(|line| line.is(effects::UNGUARDABLE.name)) {
        let problem = Problem::new("no guard stops a zone in any case", "leave out `unguardable`");
        reader.cx.warning(node.title_span(), problem);
    }
    let zone = Zone {
        name: node.title().to_owned(),
        radius: settings.get(zone::RADIUS).unwrap_or_default(),
        height: settings.get(zone::HEIGHT),
        delay: settings.get(zone::DELAY),
        ticks: settings.get(zone::LASTS),
        every: settings.get(zone::EVERY),
        once: settings.get(zone::ONCE),
        stacks: settings.get(zone::STACKS),
        hit: reader.hits.borrow_mut().id(Hit { unguardable: true, ..hit }),
    };
    if zone.once && zone.stacks && zone.every != zone::EVERY.default() {
        let problem =
            Problem::idle(zone::EVERY.name, "the zone ends at its first hit", "leave it out");
        reader.cx.warning(node.title_span(), problem);
    }
    zone
}

pub fn ray<'a>(reader: &Reader<'a>, line: &mut Settings<'a>) -> RayId {
    let (hit, range) = (hit::read(reader, line), line.get(ray::REACH));
    hit::warn_if_idle(reader, line.span(), &hit);
    let (from, weakest) = (line.get(ray::FALLOFF), line.given(ray::WEAKEST));
    if from.map_or(weakest.is_some(), |from| from >= range) {
        let hint = "give `falloff` a distance that is less than the range";
        reader.cx.warning(line.span(), Problem::new("this ray's damage never falls", hint));
    }
    let percent = weakest.unwrap_or(ray::WEAKEST.default());
    let data = Ray {
        range,
        radius: line.get(ray::RADIUS),
        spread: line.get(ray::SPREAD),
        pellets: line.get(ray::PELLETS),
        falloff: from.map(|from| Falloff { from, percent }),
        pierce: line.get(ray::PIERCE),
        hit: reader.hits.borrow_mut().id(hit),
    };
    // A full table gives id 0, and the validator reports its size.
    reader.rays.borrow_mut().push(data).unwrap_or_default()
}
