//! What a spectator has in place of a timeline: a view that follows real time, and what it shows
//! besides poses.

use std::collections::VecDeque;

use aggro_protocol::Malformed;
use aggro_protocol::item::Item;
use aggro_protocol::uplink::Focus;
use aggro_sim::content::Content;
use aggro_sim::hazard::{Hazard, Round};
use aggro_sim::level::Gates;
use aggro_sim::tick::Tick;

use crate::display::{Display, Field, Missile, Tracer};
use crate::event::{Beam, Event};
use crate::predictions::Predictions;
use crate::units::{metres, point, radians};

/// The most shots and zones that are held, and the most items that wait for the view. Beyond this
/// the oldest go, which only a game that has stopped drawing can bring about.
const MAX_HELD: usize = 8192;

#[derive(Default)]
pub(crate) struct Spectator {
    pub focus: Focus,
    /// The tick of the client's own clock at which the view last moved.
    pub stepped: Option<Tick>,
    gates: Gates,
    /// The shots and zones, each with the tick at which something ended it early.
    hazards: VecDeque<(Hazard, Tick)>,
    /// Verdicts and aid, each with its snapshot. They wait for the view, so that a hit is reported as
    /// it is drawn.
    waiting: VecDeque<(Tick, Item)>,
}

impl Spectator {
    pub fn take(&mut self, item: Item, snapshot: Tick) -> Result<(), Malformed> {
        match item {
            Item::Hazard(hazard) => hold(&mut self.hazards, (hazard, Tick::NEVER)),
            Item::HazardEnd(id, at) => {
                for (_, end) in self.hazards.iter_mut().filter(|(hazard, _)| hazard.id() == id) {
                    *end = at.min(*end);
                }
            }
            Item::Gates(gates) => self.gates = gates,
            Item::Verdict(..) | Item::Aid(..) => hold(&mut self.waiting, (snapshot, item)),
            _ => return Err("an item is for a player".into()),
        }
        Ok(())
    }

    /// Fills in all of `display` but its figures, as of `view`. No attack is hostile to a spectator.
    pub fn show(
        &mut self,
        view: Tick,
        content: &Content,
        display: &mut Display,
        events: &mut Predictions,
    ) {
        (display.tick, display.view, display.live) = (view, view, true);
        display.gates = self.gates;
        // What a snapshot reports happened a tick before it, on average.
        while let Some((_, item)) = self.waiting.pop_front_if(|(tick, _)| *tick <= view + 1) {
            match item {
                Item::Verdict(victim, verdict) => {
                    events.confirm(victim, verdict, false, display.centre_of(victim, content));
                }
                Item::Aid(body, aid) => events.push(Event::Aided(body, aid)),
                _ => {}
            }
        }
        display.shots.clear();
        display.rays.clear();
        display.zones.clear();
        self.hazards.retain(|(hazard, end)| draw(hazard, *end, content, display, events));
    }
}

fn hold<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MAX_HELD {
        queue.pop_front();
    }
    queue.push_back(item);
}

/// Adds a hazard to `display` once the view has reached it, and says whether it is still needed.
fn draw(
    hazard: &Hazard,
    end: Tick,
    content: &Content,
    display: &mut Display,
    events: &mut Predictions,
) -> bool {
    let last = match hazard {
        Hazard::Shot(shot) => shot.last(),
        Hazard::Zone(zone) => zone.last(content),
        Hazard::Swing(_) => return false,
    };
    let (view, last, hostile) = (display.view, last.min(end - 1), false);
    match hazard {
        Hazard::Shot(shot) if view >= shot.attack.start => {
            let (attack, at) = (shot.attack, |tick| shot.position(tick, content));
            match shot.round {
                Round::Ray(ray) => {
                    let (hit, from, to) = (content.rays[ray].hit, shot.origin, at(shot.last()));
                    events.push(Event::Fired(Beam { attack, hit, from, to, hostile }));
                    display.rays.push(Tracer {
                        attack,
                        ray,
                        from: point(from),
                        to: point(to),
                        hostile,
                    });
                    return false;
                }
                Round::Projectile(projectile) if view <= last => {
                    let (position, from) = (point(at(view)), point(at(view - 1)));
                    let heading = radians(shot.velocity.heading());
                    display.shots.push(Missile {
                        attack,
                        projectile,
                        position,
                        from,
                        hostile,
                        heading,
                    });
                }
                Round::Projectile(_) => {}
            }
        }
        Hazard::Zone(zone) if (zone.start..=last).contains(&view) => {
            display.zones.push(Field {
                attack: zone.attack,
                zone: zone.zone,
                centre: point(zone.centre),
                radius: metres(content.zones[zone.zone].radius),
                hostile,
                armed_in: zone.armed(content).since(view),
                ends_in: last.since(view),
            });
        }
        Hazard::Shot(_) => return true,
        Hazard::Zone(_) | Hazard::Swing(_) => {}
    }
    view < last
}
