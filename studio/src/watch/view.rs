//! A room as the admin API gives it, and the scene that the page draws of it.

use aggro_client::units::{Point, metres};
use aggro_sim::hurtbox::Broken;
use aggro_sim::pack::Stage;
use serde::{Deserialize, Serialize};

use crate::scene::{Body, Performance, Ray, Scene, Side, Zone, platforms};

/// The radius that is drawn for a body whose kind the open pack lacks.
const USUAL_RADIUS: f32 = 0.45;

/// What tells a room from an earlier one of its name, even across a restart of the server.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Identity {
    pub instance: u64,
    pub encounter: String,
    pub difficulty: String,
    pub pack: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RoomView {
    pub tick: u32,
    #[serde(flatten)]
    pub identity: Identity,
    /// `None` from a server that is too old to say.
    closed_gates: Option<Vec<String>>,
    players: Vec<AdminBody>,
    enemies: Vec<AdminBody>,
    zones: Vec<AdminZone>,
    rays: Vec<AdminRay>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AdminZone {
    name: String,
    enemy: Option<u32>,
    position: Point,
    radius: f32,
    armed: bool,
    aids: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AdminRay {
    tick: u32,
    enemy: Option<u32>,
    from: Point,
    to: Point,
}

/// A player or an enemy.
#[derive(Default, Deserialize)]
#[serde(default)]
struct AdminBody {
    id: Option<u32>,
    #[serde(alias = "kind")]
    name: String,
    present: bool,
    master: Option<String>,
    health: i32,
    max_health: Option<i32>,
    position: Point,
    facing: f32,
    round_trip_ms: Option<u32>,
    class: String,
    shield: i32,
    motion: Option<String>,
    frame: u16,
    broken: Vec<String>,
}

impl AdminBody {
    /// The body as the page draws it, with whatever `stage` knows of its names.
    fn drawn(&self, stage: Option<&Stage>) -> Body {
        let content = stage.map(Stage::content);
        let kind = self.id.and(content).and_then(|content| content.kinds.find(&self.name));
        let build = content.and_then(|content| match self.id {
            Some(_) => Some(&content.kinds[kind?].build),
            None => {
                Some(&content.classes[content.classes.find(&self.class).unwrap_or_default()].build)
            }
        });
        let mut body = Body {
            enemy: self.id,
            name: self.name.clone(),
            position: self.position,
            facing: self.facing.to_radians(),
            radius: build.map_or(USUAL_RADIUS, |build| metres(build.radius)),
            health: self.health,
            max_health: self.max_health.or(build.map(|it| it.health)).unwrap_or(0).max(self.health),
            shield: self.shield,
            master: self.master.clone().or(self.present.then(|| self.name.clone())),
            motion: self.motion.clone(),
            ..Body::default()
        };
        if let Some((stage, build)) = stage.zip(build) {
            let content = stage.content();
            let motion = self.motion.as_ref().and_then(|name| content.motions.find(name));
            let parts = (0..).zip(&build.parts);
            let broken = parts.filter(|(_, part)| self.broken.contains(&content.parts[part.id]));
            let broken = Broken(broken.fold(0, |bits, (index, _): (u32, _)| bits | 1 << index));
            body.detail(
                kind,
                motion.map(|it| Performance {
                    motion: &content.motions[it],
                    frame: self.frame,
                    stretch: None,
                }),
                broken,
                stage,
            );
        }
        body
    }
}

impl RoomView {
    /// Each player's name and round trip.
    pub fn links(&self) -> Vec<(String, Option<u32>)> {
        self.players.iter().map(|it| (it.name.clone(), it.round_trip_ms)).collect()
    }

    /// Why the picture may not be the truth, if there is a reason.
    pub fn caveat(&self, stage: Option<&Stage>) -> Option<&'static str> {
        match stage {
            None => Some("The open pack lacks this encounter, so no level is drawn."),
            Some(stage) if stage.pack().hash().to_string() != self.identity.pack => {
                Some("The server has another version of the pack, so the level may differ.")
            }
            Some(_) if self.closed_gates.is_none() => {
                Some("The server is too old to tell of closed gates, or of health that is scaled.")
            }
            Some(_) => None,
        }
    }

    pub fn scene(&self, stage: Option<&Stage>) -> Scene {
        let bodies = self.players.iter().chain(&self.enemies).map(|it| it.drawn(stage));
        let rays = self.rays.iter().map(|&AdminRay { tick, enemy, from, to }| Ray {
            tick,
            from,
            to,
            side: Side::of(enemy.is_some(), false),
        });
        let zones = self.zones.iter().map(|zone| Zone {
            name: zone.name.clone(),
            centre: zone.position,
            radius: zone.radius,
            side: Side::of(zone.enemy.is_some(), zone.aids),
            armed: zone.armed,
        });
        let gates = stage.into_iter().flat_map(|stage| stage.level().gates().iter());
        let closed = gates.filter(|(_, gate)| {
            self.closed_gates.as_ref().map_or(gate.closed, |names| names.contains(&gate.name))
        });
        Scene {
            tick: self.tick,
            bodies: bodies.collect(),
            rays: rays.collect(),
            zones: zones.collect(),
            gates: closed.map(|(id, _)| id.0).collect(),
            platforms: stage.map_or_else(Vec::new, |it| platforms(it.level(), self.tick)),
            ..Scene::default()
        }
    }
}
