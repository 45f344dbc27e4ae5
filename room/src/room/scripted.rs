//! A room whose players are played by a script, with no client and no network, for a pack's tests.

use aggro_protocol::SNAPSHOT_TICKS;
use aggro_sim::hazard::PlacedZone;
use aggro_sim::hurtbox::Hurtboxes;
use aggro_sim::id::{BodyId, EnemyId, KindId, PlayerId};
use aggro_sim::level::Spot;
use aggro_sim::math::{Angle, percent_of};
use aggro_sim::pack::Stage;
use aggro_sim::player::PlayerInput;
use aggro_sim::timeline::{Event, PlayerOrder};

use super::Room;
use crate::connections::{Entry, JoinError};
use crate::context::Context;
use crate::encounter::Origin;
use crate::notes::Note;
use crate::settings::Settings;
use crate::work::Job;

/// An enemy as a test places it.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub kind: KindId,
    pub spot: Spot,
    pub facing: Angle,
    /// In percent of its kind's.
    pub health: i32,
}

/// Every rule is a [`Room`]'s. The players' frames take no time to arrive, each applies every
/// stimulus so far, and each views the others' enemies one snapshot in the past. No one
/// can read an enemy's dice here, so it keeps those that its seed gave it.
pub struct ScriptedRoom(Room);

impl ScriptedRoom {
    /// Every enemy's decisions are traced.
    pub fn new(stage: Stage, seed: u64) -> ScriptedRoom {
        let mut room = ScriptedRoom::untraced(stage, seed);
        room.0.keep_notes();
        room
    }

    /// A room that traces no one and whose ticks give no events, so that it costs what a server's does.
    pub fn untraced(stage: Stage, seed: u64) -> ScriptedRoom {
        ScriptedRoom(Room::new(stage, Settings { seed, stall_ticks: None, ..Settings::default() }))
    }

    pub fn room(&self) -> &Room {
        &self.0
    }

    /// Whether the encounter's director is letting the party rest.
    pub fn is_resting(&self) -> bool {
        self.0.director.is_resting()
    }

    /// Seats a player at `spot`. The enemies can see them from the next tick.
    pub fn add_player(&mut self, entry: &Entry, spot: Spot) -> Result<PlayerId, JoinError> {
        let Room { timelines, cx, .. } = &mut self.0;
        let player = timelines.connections.admit(entry, |_, _: &Context| spot, cx)?;
        let gates = timelines.leases.world().gates;
        if let Some(seat) = timelines.connections.seat_mut(player) {
            seat.open_scripted(gates, cx);
        }
        self.0.settle();
        let Room { timelines, snapshots, cx, .. } = &mut self.0;
        timelines.leases.refresh_server_world(&timelines.connections, snapshots.poses(), cx);
        Ok(player)
    }

    pub fn add_enemy(&mut self, Placement { kind, spot, facing, health }: Placement) -> EnemyId {
        let Room { director, timelines, cx, .. } = &mut self.0;
        let mut agent = director.recruit(kind, spot, Origin::Command, cx);
        let (enemy, body) = (agent.id, &mut agent.body);
        (body.facing, body.aim) = (facing, body.aim.map(|_| facing));
        body.health = percent_of(body.health, health).max(1);
        timelines.leases.enlist(agent, cx);
        self.0.settle();
        enemy
    }

    /// Shows the players the bodies that have been placed, ahead of the first snapshot.
    pub fn show_bodies(&mut self) {
        let Room { timelines, snapshots, combat, cx, .. } = &mut self.0;
        snapshots.gather_opening(timelines, cx);
        combat.note_snapshot(snapshots.seen(), timelines, cx);
    }

    /// Gives a player an order, as a backend's command does. It takes effect in the next tick.
    pub fn order(&mut self, player: PlayerId, order: PlayerOrder) {
        self.0.cx.work.push(Job::OrderPlayer(player, order));
        self.0.settle();
    }

    /// A living body as a player sees it: exactly if they master it, or else as at the latest snapshot.
    pub fn seen(&self, player: PlayerId, body: BodyId) -> Option<Hurtboxes<'_>> {
        let (content, agents) = (self.0.cx.stage.content(), self.0.mirror(player)?.agents());
        let own = body.enemy().filter(|it| agents.is_granted(*it)).and_then(|it| agents.get(it));
        if let Some(agent) = own {
            return agent.body.is_alive().then(|| agent.hurtboxes(content));
        }
        let pose = self.0.snapshots.seen().iter().find(|pose| pose.id == body)?;
        (pose.state.health > 0).then(|| pose.hurtboxes(content))
    }

    pub fn zones(&self) -> &[PlacedZone] {
        self.0.combat.zones()
    }

    /// Lives a tick, with one input for each player in order of id, and gives its events.
    pub fn tick(&mut self, inputs: impl IntoIterator<Item = PlayerInput>) -> Vec<Event> {
        let view = self.0.now() + 1 - SNAPSHOT_TICKS;
        for (seat, input) in self.0.timelines.connections.seats_mut().iter_mut().zip(inputs) {
            seat.take_scripted_frame(input, view);
        }
        self.0.tick();
        let event = |note| if let Note::Event(event) = note { Some(event) } else { None };
        self.0.take_notes().into_iter().filter_map(event).collect()
    }
}
