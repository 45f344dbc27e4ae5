//! Shows the shots and zones that a timeline holds, exactly as it judges them.

use aggro_sim::content::Content;
use aggro_sim::hazard::Round;
use aggro_sim::timeline::Timeline;

use crate::display::{Display, Field, Missile, Tracer};
use crate::units::{metres, point, radians};

pub(crate) fn show(timeline: &Timeline, content: &Content, display: &mut Display) {
    display.shots.clear();
    display.rays.clear();
    for held in timeline.dangers().shots() {
        let Some((from, to)) = held.flight(content) else { continue };
        let (attack, hostile, from, to) =
            (held.shot.attack, !held.harmless, point(from), point(to));
        match held.shot.round {
            Round::Ray(ray) => display.rays.push(Tracer { attack, ray, from, to, hostile }),
            Round::Projectile(projectile) => {
                let heading = radians(held.shot.velocity.heading());
                display.shots.push(Missile {
                    attack,
                    projectile,
                    position: to,
                    from,
                    hostile,
                    heading,
                });
            }
        }
    }

    let (now, faction) = (timeline.tick(), timeline.player().build(content).faction);
    display.zones.clear();
    display.zones.extend(timeline.zones().iter().filter_map(|held| {
        let (zone, clock) = (held.zone, if held.own { now } else { timeline.view() });
        let hit = &content.hits[content.zones[zone.zone].hit];
        Some(Field {
            attack: zone.attack,
            zone: zone.zone,
            centre: point(zone.centre),
            radius: metres(content.zones[zone.zone].radius),
            hostile: !hit.is_aid() && hit.reaches(zone.faction, faction),
            // A zone that the tick's last step has just placed shows from the next.
            armed_in: held.armed?.since(now),
            ends_in: zone.last(content).since(clock),
        })
    }));
}
