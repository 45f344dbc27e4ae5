//! What each timeline's enemies are told of the rest of the room.

use std::collections::{BTreeMap, BTreeSet};

use aggro_protocol::pose::Pose;
use aggro_sim::body::health_percent;
use aggro_sim::brain::Sensor;
use aggro_sim::content::Content;
use aggro_sim::id::{FactionId, KindId, PlayerId};
use aggro_sim::math::Len;
use aggro_sim::pack::Stage;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{AgentSet, Stimulus};
use aggro_sim::world::{Sighting, World};

use super::Leases;
use crate::baseline::{self, SIGHTING_TICKS};
use crate::connections::{Connections, Seat};
use crate::context::Context;
use crate::nearest::{Viewpoint, keep_least, squared_centimetres};
use crate::snapshots::Snapshots;

/// The nearest other players that a master's enemies know of.
const SIGHTED_PLAYERS: usize = 16;
/// The other timelines' enemies that a master's enemies know of: the nearest to the master within a
/// range, if any of them looks for allies, and the nearest rivals that they could sense.
const SIGHTED_ALLIES: usize = 4;
const ALLY_RANGE: Len = Len::metres(30);
const SIGHTED_RIVALS: usize = 16;
/// The most enemies of a master from whose places the nearest rivals are picked.
const LOOKOUTS: usize = 16;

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
    /// the last snapshot. Nothing is sent, so it hears of every body that matters to its enemies.
    pub fn refresh_server_world(&mut self, players: &Connections, poses: &[Pose], cx: &Context) {
        if self.refreshes.server > cx.now {
            return;
        }
        let (mut factions, mut seeks_allies) = (BTreeSet::<FactionId>::new(), false);
        let mut last = None;
        for (enemy, _) in
            self.server.iter().filter(|(it, _)| last.replace(it.kind) != Some(it.kind))
        {
            factions.insert(enemy.data(cx.stage.content()).build.faction);
            seeks_allies |= cx.stage.uses(enemy.kind, Sensor::Allies);
        }
        let matters = |it: &Sighting| seeks_allies || factions.iter().any(|own| *own != it.faction);
        let (bodies, content) = (&mut self.server.world.bodies, cx.stage.content());
        bodies.clear();
        bodies.extend(sighted_players(players, None, cx));
        let mastered = poses.iter().filter(|pose| pose.state.master.is_some());
        bodies.extend(mastered.filter_map(|pose| sighting(pose, content)).filter(matters));
        self.refreshes.server = cx.now + baseline::mode(&cx.settings).server_sighting_ticks;
    }

    /// Tells the mirrors that are due, and that have an enemy or a stale gate.
    pub fn refresh_mirror_worlds(
        &mut self,
        players: &mut Connections,
        poses: &Snapshots,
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
        poses: &Snapshots,
        cx: &Context,
    ) {
        let Some(seat) = players.seat(player) else { return };
        let (here, content) = (seat.player().position(), cx.stage.content());
        let mut bodies: Vec<_> = sighted_players(players, Some(player), cx).collect();
        keep_least(&mut bodies, SIGHTED_PLAYERS, |other| {
            (other.position.get().distance_squared(here), other.id)
        });
        let others = |eye, range| {
            poses.near(eye, range).filter(move |pose| {
                pose.id.enemy().is_some()
                    && pose.state.master != Some(player)
                    && pose.state.health > 0
            })
        };
        if let Some(agents) = seat.agents() {
            let mut near = nearest_rivals(agents, others, &cx.stage);
            if agents.iter().any(|(enemy, _)| cx.stage.uses(enemy.kind, Sensor::Allies)) {
                let (eye, range) = (Viewpoint::at(here), squared_centimetres(ALLY_RANGE));
                let mut allies: Vec<_> = others(eye, range).collect();
                allies.retain(|pose| near.iter().all(|rival| rival.id != pose.id));
                keep_least(&mut allies, SIGHTED_ALLIES, |pose| (eye.apart(pose), pose.id));
                near.extend(allies);
            }
            bodies.extend(near.into_iter().filter_map(|pose| sighting(pose, content)));
        }
        bodies.sort_unstable_by_key(|sighting| sighting.id);

        if let Some(seat) = players.seat_mut(player) {
            seat.issue(Stimulus::World(World { bodies, ..self.server.world.clone() }), cx.now);
        }
        self.refreshes.mirrors.insert(player, cx.now + SIGHTING_TICKS);
    }
}

/// Those of `others` that are nearest to an enemy of `agents` whose rival they are, and that it could
/// sense or chase.
fn nearest_rivals<'p, Near: Iterator<Item = &'p Pose>>(
    agents: &AgentSet,
    others: impl Fn(Viewpoint, u64) -> Near,
    stage: &Stage,
) -> Vec<&'p Pose> {
    if !stage.has_rival_enemies() {
        return Vec::new();
    }
    let living = || agents.iter().filter(|(enemy, _)| enemy.body.is_alive());
    let lookouts: Vec<_> = (living().step_by(living().count().div_ceil(LOOKOUTS).max(1)))
        .map(|(enemy, _)| {
            let kind = enemy.data(stage.content());
            let range = kind.sensors.hearing.max(kind.sensors.sight).max(kind.targeting.give_up);
            (kind.build.faction, Viewpoint::at(enemy.body.position()), squared_centimetres(range))
        })
        .collect();
    let Some(&(_, centre, _)) = lookouts.first() else { return Vec::new() };
    let reaches = lookouts
        .iter()
        .map(|(_, eye, range)| centre.squared_distance(*eye).isqrt() + range.isqrt() + 1);
    let ranked = others(centre, reaches.max().unwrap_or(0).pow(2)).filter_map(|pose| {
        let faction = stage.content().kinds[KindId(pose.state.kind)].build.faction;
        let rivals = lookouts.iter().filter(|(own, ..)| *own != faction);
        let gaps =
            rivals.filter_map(|(_, eye, range)| Some(eye.apart(pose)).filter(|it| it <= range));
        Some((gaps.min()?, pose))
    });
    let mut ranked: Vec<_> = ranked.collect();
    keep_least(&mut ranked, SIGHTED_RIVALS, |(gap, pose)| (*gap, pose.id));
    ranked.into_iter().map(|(_, pose)| pose).collect()
}

/// The players who are in play or awaited, and for companions those who lie dead too.
fn sighted_players(
    players: &Connections,
    but: Option<PlayerId>,
    cx: &Context,
) -> impl Iterator<Item = Sighting> {
    let matters = |seat: &&Seat| seat.player().body.is_alive() || cx.stage.has_companions();
    (players.seats().iter().filter(move |seat| Some(seat.id()) != but).filter(matters))
        .filter_map(|seat| Some(Sighting::of_player(&seat.perceived(cx.stage.content(), cx.now)?)))
}

/// A living enemy's pose as a sighting.
fn sighting(pose: &Pose, content: &Content) -> Option<Sighting> {
    let (health, max) = (pose.state.health, pose.state.max_health);
    (pose.id.enemy().is_some() && health > 0).then(|| Sighting {
        id: pose.id,
        faction: content.kinds[KindId(pose.state.kind)].build.faction,
        position: pose.position().into(),
        drift: Default::default(),
        health: health_percent(health, max),
        on_ground: true,
        kind: Some(KindId(pose.state.kind)),
    })
}
