//! What each timeline's enemies are told of the rest of the room.

use std::collections::BTreeMap;

use aggro_protocol::pose::Pose;
use aggro_sim::body::health_percent;
use aggro_sim::brain::Sensor;
use aggro_sim::content::Content;
use aggro_sim::id::{KindId, PlayerId};
use aggro_sim::math::Len;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::Stimulus;
use aggro_sim::world::{Sighting, World};

use super::Leases;
use crate::baseline::{self, SIGHTING_TICKS};
use crate::connections::Connections;
use crate::context::Context;
use crate::nearest::{Viewpoint, keep_least, squared_centimetres};

/// The nearest other players, and other timelines' enemies, that a master's enemies know of.
const SIGHTED_PLAYERS: usize = 16;
const SIGHTED_ENEMIES: usize = 4;
const SIGHTING_RANGE: Len = Len::metres(30);
/// Other timelines' enemies that the server's own know of.
const SIGHTED_BY_SERVER: usize = 32;

/// When each timeline is next told of the rest of the room.
#[derive(Default)]
pub(super) struct Refreshes {
    server: Tick,
    /// The mirror of a player who is not listed is due now.
    mirrors: BTreeMap<PlayerId, Tick>,
}

impl Refreshes {
    pub fn is_due(&self, player: PlayerId, now: Tick) -> bool {
        self.mirrors.get(&player).is_none_or(|due| *due <= now)
    }
}

impl Leases {
    /// Makes every timeline hear at once that a player came, went or died, or that a gate moved.
    pub fn outdate_worlds(&mut self) {
        self.refreshes.server = Tick(0);
        self.refreshes.mirrors.clear();
    }

    /// Tells the server's own timeline of the rest of the room, if that is due. `poses` are those of
    /// the last snapshot.
    pub fn refresh_server_world(&mut self, players: &Connections, poses: &[Pose], cx: &Context) {
        if self.refreshes.server > cx.now {
            return;
        }
        let (bodies, content) = (&mut self.server.world.bodies, cx.stage.content());
        bodies.clear();
        bodies.extend(sighted_players(players, None, content));
        let mastered = poses.iter().filter(|pose| pose.state.master.is_some());
        bodies.extend(mastered.filter_map(|pose| sighting(pose, content)).take(SIGHTED_BY_SERVER));
        self.refreshes.server = cx.now + baseline::mode(&cx.settings).server_sighting_ticks;
    }

    /// Tells the mirrors that are due, and that have an enemy or a stale gate.
    pub fn refresh_mirror_worlds(
        &mut self,
        players: &mut Connections,
        poses: &[Pose],
        cx: &Context,
    ) {
        for index in 0..players.seats().len() {
            let seat = &players.seats()[index];
            let Some(agents) = seat.agents() else { continue };
            let needs_it = !agents.is_empty() || agents.world.gates != self.server.world.gates;
            if needs_it && self.refreshes.is_due(seat.id(), cx.now) {
                self.send_world(seat.id(), players, poses, cx);
            }
        }
    }

    pub fn send_world(
        &mut self,
        player: PlayerId,
        players: &mut Connections,
        poses: &[Pose],
        cx: &Context,
    ) {
        let Some(seat) = players.seat(player) else { return };
        let (here, content) = (seat.player().position(), cx.stage.content());
        let mut bodies: Vec<_> = sighted_players(players, Some(player), content).collect();
        keep_least(&mut bodies, SIGHTED_PLAYERS, |other| {
            (other.position.get().distance_squared(here), other.id)
        });
        let mut agents = seat.agents().into_iter().flat_map(|agents| agents.iter());
        if agents.any(|(enemy, _)| cx.stage.uses(enemy.kind, Sensor::Allies)) {
            let (eye, range) = (Viewpoint::at(here), squared_centimetres(SIGHTING_RANGE));
            let is_other =
                |pose: &&Pose| pose.state.master != Some(player) && pose.state.health > 0;
            let mut near: Vec<_> = (poses.iter().filter(is_other))
                .filter(|pose| pose.id.enemy().is_some() && eye.apart(pose) <= range)
                .collect();
            keep_least(&mut near, SIGHTED_ENEMIES, |pose| (eye.apart(pose), pose.id));
            bodies.extend(near.into_iter().filter_map(|pose| sighting(pose, content)));
        }
        drop(agents);
        bodies.sort_unstable_by_key(|sighting| sighting.id);

        if let Some(seat) = players.seat_mut(player) {
            seat.issue(Stimulus::World(World { bodies, ..self.server.world.clone() }), cx.now);
        }
        self.refreshes.mirrors.insert(player, cx.now + SIGHTING_TICKS);
    }
}

fn sighted_players(
    players: &Connections,
    but: Option<PlayerId>,
    content: &Content,
) -> impl Iterator<Item = Sighting> {
    (players.seats().iter())
        .filter(move |seat| Some(seat.id()) != but && seat.is_in_play())
        .map(|seat| Sighting::of_player(&seat.player().as_master(content)))
}

/// A living enemy's pose as a sighting.
fn sighting(pose: &Pose, content: &Content) -> Option<Sighting> {
    let (health, max) = (pose.state.health, pose.state.max_health);
    (pose.id.enemy().is_some() && health > 0).then(|| Sighting {
        id: pose.id,
        faction: content.kinds[KindId(pose.state.kind)].build.faction,
        position: pose.position().into(),
        health: health_percent(health, max),
        on_ground: true,
        kind: Some(KindId(pose.state.kind)),
    })
}
