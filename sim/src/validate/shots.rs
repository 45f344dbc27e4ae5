//! The rules on projectiles, rays and zones.

use super::Check;
use super::limits::*;
use super::motions::grabs;
use crate::content::{Content, Ray};
use crate::math::{Angle, Len};

pub(super) fn check<'a>(check: &mut Check<'a>, content: &'a Content) {
    for projectile in content.projectiles.rows() {
        check.about("projectile", &projectile.name);
        check.within("its speed", projectile.speed, Len::from_raw(1)..=MAX_STEP);
        check.length("its gravity", projectile.gravity, Len::mm(30));
        check.length("its radius", projectile.radius, MAX_SIZE);
        check.within("its life in ticks", projectile.ticks, 1..=MAX_FLIGHT_TICKS);
        check.id("hit", &content.hits, projectile.hit);
        let grabs = grabs(projectile.hit, content);
        check.advise(!grabs, "a projectile cannot grab", "put the grab in a hitbox");
        projectile.on_impact.map(|zone| check.id("zone", &content.zones, zone));
    }

    for zone in content.zones.rows() {
        check.about("zone", &zone.name);
        check.length("its radius", zone.radius, MAX_SIZE);
        check.length("its height", zone.height, MAX_SIZE);
        check.within("its delay", zone.delay, 0..=MAX_FRAMES);
        check.within("its life in ticks", zone.ticks, 1..=MAX_FRAMES);
        check.within("its period", zone.every, MIN_PERIOD..=MAX_FRAMES);
        check.id("hit", &content.hits, zone.hit);
        check.advise(!grabs(zone.hit, content), "a zone cannot grab", "put the grab in a hitbox");
    }

    check.about("pack", "");
    content.rays.rows().iter().for_each(|each| ray(check, each, content));
}

fn ray(check: &mut Check, ray: &Ray, content: &Content) {
    check.length("a ray's range", ray.range, Len::metres(MAX_RANGE_METRES));
    check.length("a ray's radius", ray.radius, MAX_SIZE);
    check.within("a ray's spread", ray.spread, Angle::ZERO..=Angle::QUARTER);
    check.within("a ray's pellets", ray.pellets, 1..=MAX_RAY_HITS);
    check.id("hit", &content.hits, ray.hit);
    if let Some(falloff) = ray.falloff {
        check.length("a ray's falloff", falloff.from, Len::metres(MAX_RANGE_METRES));
        check.within("a ray's last share", falloff.percent, 0..=100);
    }
}
