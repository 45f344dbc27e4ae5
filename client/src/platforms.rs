//! Shows the level's platforms at the player's own tick, and their riders on them.

use aggro_sim::level::{Level, PlatformId};
use aggro_sim::math::Vec3;
use aggro_sim::tick::Tick;

use crate::display::{Figure, Platform};
use crate::units::{Point, metres, minus, point};

pub(crate) fn show(level: &Level, now: Tick, shown: &mut Vec<Platform>) {
    shown.clear();
    shown.extend(level.platforms().rows().iter().map(|platform| Platform {
        position: point(platform.position(now)),
        size: platform.size.map(metres),
        step: point(platform.carry(now, now + 1)),
    }));
}

/// Moves a rider, who is shown as they were a moment ago, to where their platform is at `now`.
#[inline]
pub(crate) fn carry(figure: &mut Figure, level: &Level, now: Tick) {
    if let Some(platform) = figure.platform.and_then(|it| level.platforms().get(PlatformId(it))) {
        let carry = point(platform.carry(figure.tick, now));
        figure.position = [0, 1, 2].map(|axis| figure.position[axis] + carry[axis]);
    }
}

/// A position at `tick` as seen from a rider's platform, in which only their own movement shows.
#[inline]
pub(crate) fn aboard(at: Point, platform: Option<PlatformId>, level: &Level, tick: Tick) -> Point {
    let platform = platform.and_then(|id| level.platforms().get(id));
    let middle = point(platform.map_or(Vec3::ZERO, |platform| platform.position(tick)));
    minus(at, middle)
}
