//! A room of a running server, through its admin API. The studio only ever reads from it.

mod admin;
mod view;

use std::sync::Arc;

use aggro_sim::brain::Registry;
use aggro_sim::pack::{Pack, Stage};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::admin::Admin;
use self::admin::escape;
use self::view::{Identity, RoomView};
use crate::error::Answer;
use crate::scene::{Plan, Scene};

#[derive(Deserialize)]
pub struct Request {
    room: String,
    /// The room that the page is showing, and the tick at which it last saw it.
    seen: Option<(Identity, u32)>,
    /// The last event that the page has.
    after: Option<u64>,
}

#[derive(Serialize)]
pub struct Sighting {
    /// `None` once the room that the page was showing has ended, though another may have its name.
    room: Option<RoomSnapshot>,
    events: Vec<Value>,
}

#[derive(Serialize)]
struct RoomSnapshot {
    identity: Identity,
    note: Option<&'static str>,
    /// The level, at the first look.
    plan: Option<Plan>,
    scene: Scene,
    /// Each player's name and round trip.
    players: Vec<(String, Option<u32>)>,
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
struct Events {
    ended: bool,
    events: Vec<Value>,
}

impl Admin {
    pub fn rooms(&self) -> Answer<Vec<Listed>> {
        Ok(self.get::<Rooms>("")?.map(|it| it.rooms).unwrap_or_default())
    }

    /// The events that the page lacks. A cursor that has expired starts again from what the server
    /// still has.
    fn events(&self, request: &Request, instance: u64) -> Answer<Events> {
        let all = format!("/{}/events?instance={instance}", escape(&request.room));
        let later = request.after.map(|after| self.get(&format!("{all}&after={after}")));
        match later.transpose()?.flatten() {
            Some(events) => Ok(events),
            None => Ok(self.get(&all)?.unwrap_or_default()),
        }
    }

    /// Fetches a room's state. The level and the sizes come from the room's pack, or failing that
    /// from `open` if it has the room's encounter.
    pub fn look(
        &self,
        request: &Request,
        open: Option<Arc<Pack>>,
        registry: &Registry,
    ) -> Answer<Sighting> {
        let is_same = |room: &RoomView| {
            request
                .seen
                .as_ref()
                .is_none_or(|(seen, tick)| *seen == room.identity && *tick <= room.tick)
        };
        let Some(room) = self.get(&format!("/{}", escape(&request.room)))?.filter(is_same) else {
            let last = request.seen.as_ref().map(|(seen, _)| self.events(request, seen.instance));
            // After a restart of the server, a room that is running can have the same instance.
            let last = last.transpose()?.filter(|page| page.ended).unwrap_or_default();
            return Ok(Sighting { room: None, events: last.events });
        };
        let Identity { instance, encounter, difficulty, pack } = &room.identity;
        let same = open.clone().filter(|open| open.hash().to_string() == *pack);
        let pack = same.or_else(|| self.pack(pack, registry)).or(open);
        let stage = pack.and_then(|it| Stage::new(it, Some(encounter), Some(difficulty)).ok());
        let plan = || stage.as_ref().map(|it| it.level().into()).unwrap_or_default();
        Ok(Sighting {
            events: self.events(request, *instance)?.events,
            room: Some(RoomSnapshot {
                note: room.caveat(stage.as_ref()),
                plan: request.seen.is_none().then(plan),
                scene: room.scene(stage.as_ref()),
                players: room.links(),
                identity: room.identity,
            }),
        })
    }
}
