//! A server's rooms, as the game's backend works with them.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::sync_channel;

use aggro_room::command::{Command, Receipt};
use aggro_room::feed::{CursorExpired, Event};
use aggro_sim::math::{Angle, Len, Vec3};
use aggro_sim::pack::Stage;
use aggro_sim::tick::TICKS_PER_SECOND;
use serde::Serialize;

use crate::directory::Listing;
use crate::error::RoomError;
use crate::exchange::Mail;
use crate::hosted::Hosted;
use crate::hub::Hub;
use crate::lock;
use crate::worker::Job;

/// Events in one page.
const MAX_PAGE: usize = 2048;

/// Cheap to clone and to share. A call on one room waits for that room's thread, between two ticks.
#[derive(Clone)]
pub struct Rooms(pub(crate) Arc<Hub>);

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RoomSummary {
    pub name: String,
    /// Tells it from an earlier room of the same name on this server.
    pub instance: u64,
    pub encounter: String,
    pub difficulty: String,
    pub level: String,
    /// The hash of its pack.
    pub pack: String,
    pub tick: u32,
    /// Those who have a place, present or not.
    pub player_count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RoomView {
    #[serde(flatten)]
    pub summary: RoomSummary,
    pub players: Vec<PlayerView>,
    pub enemies: Vec<EnemyView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayerView {
    pub name: String,
    pub present: bool,
    pub health: i32,
    /// In metres.
    pub position: [f32; 3],
    /// In degrees: 0 looks along +z, and 90 along +x.
    pub facing: f32,
    /// From a snapshot to its acknowledgement. `None` without a connection.
    pub round_trip_ms: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EnemyView {
    pub id: u32,
    pub kind: String,
    /// A player's name; `None` is the server.
    pub master: Option<String>,
    pub target: Option<String>,
    pub health: i32,
    pub position: [f32; 3],
    pub facing: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EventPage {
    /// A room of the same name but another instance numbers its events from 1 again.
    pub instance: u64,
    /// No events will follow these.
    pub ended: bool,
    pub events: Vec<Event>,
}

fn summary(listing: &Listing) -> RoomSummary {
    RoomSummary {
        name: listing.name.clone(),
        instance: listing.id,
        encounter: listing.stage.encounter().name.clone(),
        difficulty: listing.stage.content().name.clone(),
        level: listing.stage.level().name().to_owned(),
        pack: listing.stage.pack().hash().to_string(),
        tick: listing.tick.load(Relaxed),
        player_count: listing.players.load(Relaxed),
    }
}

fn metres(at: Vec3) -> [f32; 3] {
    [at.x, at.y, at.z].map(|axis| axis.raw() as f32 / Len::PER_METRE as f32)
}

fn degrees(angle: Angle) -> f32 {
    f32::from(angle.0) * (360.0 / 65_536.0)
}

impl Rooms {
    /// In order of name.
    pub fn list(&self) -> Vec<RoomSummary> {
        lock(&self.0.directory).rooms().map(|listing| summary(listing)).collect()
    }

    /// Opens a room on the active pack, which waits for its first player.
    pub fn create(
        &self,
        name: &str,
        encounter: Option<&str>,
        difficulty: Option<&str>,
    ) -> Result<RoomSummary, RoomError> {
        let hub = &*self.0;
        let stage = Stage::new(lock(&hub.packs).active(), encounter, difficulty)?;
        let mut directory = lock(&hub.directory);
        directory.check_new(&hub.config, name)?;
        let wait = hub.config.room_wait_seconds * TICKS_PER_SECOND;
        Ok(summary(&directory.open(hub, name, stage, wait)))
    }

    /// Ends a room, and tells its players so.
    pub fn close(&self, name: &str) -> Result<(), RoomError> {
        let listing = self.call(name, |room| {
            room.is_closed = true;
            room.listing.clone()
        })?;
        // The thread has ended the room by the time that it answers again.
        self.call_listed(&listing, |_| ());
        Ok(())
    }

    pub fn view(&self, name: &str) -> Result<RoomView, RoomError> {
        let (summary, status) =
            self.call(name, |room| (summary(&room.listing), room.room().status()))?;
        let players = status.players.into_iter().map(|player| PlayerView {
            name: player.name,
            present: player.present,
            health: player.health,
            position: metres(player.position),
            facing: degrees(player.facing),
            round_trip_ms: player.round_trip_ms,
        });
        let enemies = status.enemies.into_iter().map(|enemy| EnemyView {
            id: enemy.id.0,
            kind: enemy.kind,
            master: enemy.master,
            target: enemy.target,
            health: enemy.health,
            position: metres(enemy.position),
            facing: degrees(enemy.facing),
        });
        Ok(RoomView { summary, players: players.collect(), enemies: enemies.collect() })
    }

    /// A command that is refused changes nothing.
    pub fn command(&self, name: &str, command: Command) -> Result<Receipt, RoomError> {
        Ok(self.call(name, move |room| room.command(&command))??)
    }

    /// The events after the one whose id is `after`, or all that are kept. The last events of a
    /// room that has recently ended can still be read.
    pub fn events(&self, name: &str, after: Option<u64>) -> Result<EventPage, RoomError> {
        let live = self.call(name, move |room| {
            let feed = room.room().feed();
            let events = match after {
                Some(cursor) => feed.after(cursor)?.take(MAX_PAGE).cloned().collect(),
                None => feed.kept().take(MAX_PAGE).cloned().collect(),
            };
            Ok::<_, RoomError>(EventPage { instance: room.listing.id, ended: false, events })
        });
        live.or_else(|missing| {
            let directory = lock(&self.0.directory);
            let ended = directory.find_ended(name).ok_or(missing)?;
            let oldest = ended.events.first().map_or(1, |event| event.id);
            if after.is_some_and(|cursor| cursor < oldest - 1) {
                return Err(RoomError::from(CursorExpired { oldest }));
            }
            let events = ended.events.iter().filter(|event| Some(event.id) > after).cloned();
            Ok(Ok(EventPage { instance: ended.id, ended: true, events: events.collect() }))
        })?
    }

    fn call<T: Send + 'static>(
        &self,
        name: &str,
        call: impl FnOnce(&mut Hosted) -> T + Send + 'static,
    ) -> Result<T, RoomError> {
        let listing = lock(&self.0.directory).find(name);
        (listing.and_then(|listing| self.call_listed(&listing, call)))
            .ok_or_else(|| RoomError::NotFound(name.to_owned()))
    }

    fn call_listed<T: Send + 'static>(
        &self,
        listing: &Listing,
        call: impl FnOnce(&mut Hosted) -> T + Send + 'static,
    ) -> Option<T> {
        let (answer, answered) = sync_channel(1);
        let job = Job::Call(listing.id, Box::new(move |room| _ = answer.send(call(room))));
        self.0.exchange.post(listing.desk, None, Mail::Job(job));
        answered.recv().ok()
    }
}
