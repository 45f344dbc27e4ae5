//! A room of a running server, through its admin API. The studio only ever reads from it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use aggro_client::units::{Point, metres};
use aggro_sim::brain::Registry;
use aggro_sim::hurtbox::Broken;
use aggro_sim::pack::{MAX_PACK_BYTES, Pack, Stage};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ureq::typestate::WithoutBody;
use ureq::{Agent, RequestBuilder};

use crate::error::{Answer, StudioError, refuse};
use crate::lock;
use crate::scene::{Body, Plan, Ray, Scene, Side, Zone, platforms};

const PATIENCE: Duration = Duration::from_secs(3);
const MAX_ANSWER_BYTES: u64 = 8 << 20;
/// The time that a room's pack has to arrive.
const PACK_PATIENCE: Duration = Duration::from_secs(30);
/// How many of the server's packs are remembered.
const MAX_FETCHED: usize = 4;
/// The radius that is drawn for a body whose kind the open pack lacks.
const USUAL_RADIUS: f32 = 0.45;

/// The one server that the studio was told of. The page cannot name another.
pub struct Admin {
    pub address: String,
    token: Option<String>,
    agent: Agent,
    /// The packs last asked for, by hash. One that the server did not give is not asked for again.
    fetched: Mutex<Vec<(String, Option<Arc<Pack>>)>>,
}

#[derive(Deserialize)]
pub struct Request {
    room: String,
    /// The last event that the page has.
    after: Option<u64>,
    has_plan: bool,
}

#[derive(Serialize)]
pub struct RoomSnapshot {
    title: String,
    note: Option<&'static str>,
    plan: Option<Plan>,
    scene: Scene,
    /// Each player's name and round trip.
    players: Vec<(String, Option<u32>)>,
    events: Vec<Value>,
}

#[derive(Deserialize)]
struct Rooms {
    rooms: Vec<Listed>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Listed {
    name: String,
    encounter: String,
    player_count: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RoomView {
    tick: u32,
    encounter: String,
    difficulty: String,
    pack: String,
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
            body.detail(kind, motion.map(|it| (&content.motions[it], self.frame)), broken, stage);
        }
        body
    }
}

#[derive(Deserialize)]
struct Events {
    events: Vec<Value>,
}

/// Text as one segment of a path.
fn escape(text: &str) -> String {
    text.bytes().map(|byte| format!("%{byte:02X}")).collect()
}

impl Admin {
    /// Makes a client of the admin API at `address`, which is a host and port.
    pub fn new(address: &str, token: Option<String>) -> Answer<Admin> {
        let bare = address.trim_start_matches("http://").trim_end_matches('/');
        if !bare.parse::<axum::http::uri::Authority>().is_ok_and(|it| it.port().is_some()) {
            return refuse(format!("`{address}` is not a host and port, such as 127.0.0.1:4480"));
        }
        let config = Agent::config_builder().timeout_global(Some(PATIENCE)).max_redirects(0);
        let agent = config.proxy(None).http_status_as_error(false).build().into();
        Ok(Admin { address: bare.to_owned(), token, agent, fetched: Mutex::default() })
    }

    fn request(&self, path: &str) -> RequestBuilder<WithoutBody> {
        let request = self.agent.get(format!("http://{}/v1/{path}", self.address));
        match &self.token {
            Some(token) => request.header("authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    /// The server's pack with this hash, unless the server is too old to give it or this build
    /// lacks its nodes.
    fn pack(&self, hash: &str, registry: &Registry) -> Option<Arc<Pack>> {
        let mut fetched = lock(&self.fetched);
        if let Some((_, pack)) = fetched.iter().find(|(known, _)| known == hash) {
            return pack.clone();
        }
        let request = self.request(&format!("packs/{}", escape(hash)));
        let mut response =
            request.config().timeout_global(Some(PACK_PATIENCE)).build().call().ok()?;
        let bytes =
            response.body_mut().with_config().limit(MAX_PACK_BYTES as u64 + 1).read_to_vec();
        let pack = bytes.ok().and_then(|bytes| Pack::load(&bytes, registry).ok()).map(Arc::new);
        fetched.truncate(MAX_FETCHED - 1);
        fetched.insert(0, (hash.to_owned(), pack.clone()));
        pack
    }

    fn get<T: DeserializeOwned>(&self, path: &str) -> Answer<T> {
        let failed = |why: &dyn std::fmt::Display| StudioError(format!("{}: {why}", self.address));
        let response = self.request(&format!("rooms{path}")).call();
        let mut response = response.map_err(|why| failed(&why))?;
        let body = response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec();
        let body = body.map_err(|why| failed(&why))?;
        if !response.status().is_success() {
            let said = serde_json::from_slice::<Value>(&body).unwrap_or_default();
            let status = response.status().to_string();
            return Err(failed(&said["error"].as_str().unwrap_or(&status)));
        }
        serde_json::from_slice(&body).map_err(|why| failed(&format!("not an admin API: {why}")))
    }

    pub fn rooms(&self) -> Answer<Vec<Listed>> {
        self.get::<Rooms>("").map(|it| it.rooms)
    }

    /// Fetches a room's state. The level and the sizes come from the room's pack, or failing that
    /// from `open` if it has the room's encounter.
    pub fn look(
        &self,
        request: &Request,
        open: Option<Arc<Pack>>,
        registry: &Registry,
    ) -> Answer<RoomSnapshot> {
        let escaped = escape(&request.room);
        let room: RoomView = self.get(&format!("/{escaped}"))?;
        let same = open.clone().filter(|open| open.hash().to_string() == room.pack);
        let pack = same.or_else(|| self.pack(&room.pack, registry)).or(open);
        let events = |query: String| self.get::<Events>(&format!("/{escaped}/events{query}"));
        // A cursor that has expired starts again from what the server still has.
        let events = (request.after.and_then(|after| events(format!("?after={after}")).ok()))
            .map_or_else(|| events(String::new()), Ok)?;
        let stage =
            pack.and_then(|it| Stage::new(it, Some(&room.encounter), Some(&room.difficulty)).ok());
        let bodies = room.players.iter().chain(&room.enemies).map(|it| it.drawn(stage.as_ref()));
        let rays = room.rays.iter().map(|&AdminRay { tick, enemy, from, to }| Ray {
            tick,
            from,
            to,
            side: Side::of(enemy.is_some(), false),
        });
        let zones = room.zones.iter().map(|zone| Zone {
            name: zone.name.clone(),
            centre: zone.position,
            radius: zone.radius,
            side: Side::of(zone.enemy.is_some(), zone.aids),
            armed: zone.armed,
        });
        let (bodies, rays, zones) = (bodies.collect(), rays.collect(), zones.collect());
        let platforms = stage.as_ref().map_or_else(Vec::new, |it| platforms(it.level(), room.tick));
        Ok(RoomSnapshot {
            title: format!("{}, {}", room.encounter, room.difficulty),
            note: match &stage {
                None => Some("The open pack lacks this encounter, so no level is drawn."),
                Some(stage) if stage.pack().hash().to_string() != room.pack => {
                    Some("The server has another version of the pack, so the level may differ.")
                }
                Some(_) => None,
            },
            plan: (!request.has_plan)
                .then(|| stage.as_ref().map(|it| it.level().into()).unwrap_or_default()),
            scene: Scene { tick: room.tick, bodies, rays, zones, platforms, ..Scene::default() },
            players: room.players.iter().map(|it| (it.name.clone(), it.round_trip_ms)).collect(),
            events: events.events,
        })
    }
}
