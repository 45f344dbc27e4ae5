//! Reads a level's moving platforms.

use aggro_sim::level::{Level, MAX_PLATFORMS, MAX_STOPS, Platform, Stop};
use aggro_sim::math::{Len, Vec3};

use super::places::each_named;
use crate::reading::{Cx, Settings};
use crate::report::Problem;
use crate::schema::blocks::levels::{platform, stop};
use crate::schema::unit::OFFSET;

/// The most stops that are written for one platform, which may pass each on its way back too.
const MAX_WRITTEN: usize = MAX_STOPS / 2;
/// How far from a platform's edge, and from its height, a floor is within a player's reach.
const REACH: Len = Len::metres(1);

pub fn read(cx: &Cx, level: &mut Settings) -> Vec<Platform> {
    let mut all = each_named(cx, level, &platform::BLOCK, |name, line| one(cx, name, line));
    if let Some((_, span)) = all.get(MAX_PLATFORMS) {
        cx.error(*span, format!("a level has at most {MAX_PLATFORMS} platforms"));
        all.truncate(MAX_PLATFORMS);
    }
    all.into_iter().map(|(platform, _)| platform).collect()
}

fn one(cx: &Cx, name: Option<String>, line: &mut Settings) -> Option<Platform> {
    let size = [line.get(platform::WIDTH), line.get(platform::DEPTH)];
    let (speed, wait) = (line.get(platform::PACE), line.get(platform::WAIT));
    let (loops, offset) = (line.get(platform::LOOPS), line.get(platform::HEAD_START));
    let (span, errors) = (line.node().title_span(), cx.errors());
    let mut places = line.each(&stop::BLOCK, |line| {
        let own = line.get(stop::WAIT);
        Some((cx.point(line.span(), line.rest(&stop::AT), OFFSET)?, own.unwrap_or(wait)))
    });
    if cx.errors() > errors {
        return None;
    }
    if !(2..=MAX_WRITTEN).contains(&places.len()) {
        let message = format!("a platform has 2 to {MAX_WRITTEN} stops, not {}", places.len());
        cx.error(span, Problem::new(message, "write each as `stop X Y Z`"));
        return None;
    }
    if places.iter().all(|(_, (at, _))| *at == places[0].1.0) {
        let hint = "give its stops different points, or make it a `floor`";
        cx.warning(span, Problem::new("this platform never moves", hint));
    }
    if !loops {
        let back: Vec<_> = places[1..places.len() - 1].iter().rev().copied().collect();
        places.extend(back);
    }
    let legs = places.iter().zip(places.iter().cycle().skip(1));
    let stops = legs.map(|(&(span, (at, wait)), (_, (next, _)))| {
        // The speed was rounded to a step, so the nearest whole tick is the time that was meant.
        let ticks = (at.distance(*next).wide() + speed.wide() / 2) / speed.wide();
        let travel = u16::try_from(ticks.max(1)).map_err(|_| {
            let message = "the way from this stop to the next takes over 18 minutes";
            cx.error(span, Problem::new(message, "raise the platform's `speed`"));
        });
        Some(Stop { at, wait, travel: travel.ok()? })
    });
    Some(Platform { name: name?, size, stops: stops.collect::<Option<_>>()?, offset })
}

/// The floors that a player can step onto from a platform at one of its stops.
pub fn landings<'a>(level: &'a Level, platform: &'a Platform) -> impl Iterator<Item = usize> + 'a {
    let sides = [(-1, 0), (1, 0), (0, -1), (0, 1)];
    let half = |side: usize| platform.size[side] / 2;
    let edges = sides.map(|(x, z)| Vec3::new(half(0) * x, Len::ZERO, half(1) * z));
    platform.stops.iter().flat_map(move |stop| {
        let floors = edges.map(|edge| level.nearest(stop.at + edge)).into_iter();
        let is_near =
            move |at: Vec3| platform.covers(at, REACH + level.data().inset) && at.y.abs() <= REACH;
        floors.filter(move |it| is_near(it.position - stop.at)).map(|it| it.polygon())
    })
}
