//! Where a bot puts its feet: along a path, round solid bodies, and out of harmful zones.

use aggro_client::display::Field;
use aggro_client::input::Controls;
use aggro_client::units::{self, Point, metres};
use aggro_sim::id::KindId;
use aggro_sim::level::Costs;
use aggro_sim::route::{Route, Walker, Way};

use super::defence::REACTION;
use super::outlook::Outlook;
use crate::contact::{ground_distance, heading};

/// The metres that a bot keeps between itself and a harmful zone.
const BERTH: f32 = 0.3;
/// How near a zone or a solid body is, in metres, when a bot turns aside from it.
const STRIDE: f32 = 0.4;

#[derive(Default)]
pub(super) struct Footwork(Route);

pub(super) fn along(heading: f32) -> [f32; 2] {
    let (x, z) = heading.sin_cos();
    [x, z]
}

impl Footwork {
    /// The stick that leads to `goal`, or `None` once the bot is there or has no way.
    pub fn toward(&mut self, goal: Point, sees: &Outlook) -> Option<[f32; 2]> {
        let (level, build) = (sees.session.stage().level(), sees.build(sees.me));
        let walker = Walker {
            level,
            gates: sees.display.gates,
            costs: Costs::Ignored,
            spot: level.nearest(units::vector(sees.me.position)),
            radius: build.radius,
            speed: build.speed,
            jumps: false,
            now: sees.display.tick,
        };
        match self.0.toward(walker, units::vector(goal), units::length(0.5), &mut 1) {
            Way::Step(step) => Some([step.x, step.z].map(|it| metres(it) / metres(build.speed))),
            Way::Jump(_) | Way::Arrived | Way::GaveUp(_) => None,
        }
    }
}

/// The harmful zones on the bot's floor that it has had time to notice.
fn dangers<'a>(sees: &'a Outlook) -> impl Iterator<Item = &'a Field> {
    sees.display.zones.iter().filter(|field| {
        let data = &sees.content.zones[field.zone];
        let age = (u32::from(data.delay) + u32::from(data.ticks)).saturating_sub(field.ends_in);
        let rise = sees.me.position[1] - field.centre[1];
        field.hostile && age >= REACTION.1 && (-2.5..metres(data.height)).contains(&rise)
    })
}

/// Changes `controls` so that they lead out of a harmful zone, and otherwise into no zone or solid body.
pub(super) fn mind_the_floor(sees: &Outlook, mut controls: Controls) -> Controls {
    let (at, radius) = (sees.me.position, metres(sees.build(sees.me).radius));
    let zones = || dangers(sees).map(|field| (field.centre, field.radius + radius + BERTH));
    let around = zones().filter(|(centre, size)| ground_distance(at, *centre) < *size);
    if let Some((centre, _)) =
        around.min_by(|a, b| sees.distance(a.0).total_cmp(&sees.distance(b.0)))
    {
        controls = Controls::new(along(heading(centre, at)), None, None);
    }
    if controls.travel == [0.0; 2] {
        return controls;
    }
    let solids = sees.display.enemies.iter().filter_map(|enemy| {
        let kind = &sees.content.kinds[KindId(enemy.kind)];
        let is_in_the_way = kind.solid && enemy.health > 0 && enemy.position[1] < at[1] + 2.0;
        is_in_the_way.then(|| (enemy.position, metres(kind.build.radius) + radius))
    });
    for (centre, size) in zones().chain(solids) {
        if ground_distance(at, centre) > size + STRIDE {
            continue;
        }
        let ([x, z], [in_x, in_z]) = (controls.travel, along(heading(at, centre)));
        if x * in_x + z * in_z > 0.0 {
            let pace = x.hypot(z).copysign(x * in_z - z * in_x);
            controls.travel = [in_z * pace, -in_x * pace];
        }
    }
    controls
}
