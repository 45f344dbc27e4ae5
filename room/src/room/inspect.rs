//! The ways to look into a room. None of them changes what it does.

use aggro_sim::agent::Agent;
use aggro_sim::codec;
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::pack::Stage;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{AgentSet, Timeline};

use super::Room;
use crate::connections::{Seat, Spectator};
use crate::encounter::Progress;
use crate::feed::Feed;
use crate::gear;
use crate::notes::Note;
use crate::settings::Settings;
use crate::status::{Counters, EnemyStatus, PlayerStatus, SpectatorStatus, Status, ZoneStatus};
use crate::timelines::Timelines;

impl Room {
    pub fn stage(&self) -> &Stage {
        &self.cx.stage
    }

    pub fn settings(&self) -> &Settings {
        &self.cx.settings
    }

    /// The last tick lived.
    pub fn now(&self) -> Tick {
        self.cx.now
    }

    pub fn feed(&self) -> &Feed {
        &self.cx.feed
    }

    pub fn counters(&self) -> &Counters {
        &self.cx.counters
    }

    pub fn progress(&self) -> Progress {
        self.director.progress()
    }

    /// How many waves have come.
    pub fn wave(&self) -> u16 {
        self.director.wave()
    }

    /// Whether no player is here or expected back.
    pub fn is_empty(&self) -> bool {
        self.timelines.connections.seats().is_empty()
    }

    /// The names of everyone who has a place, present or not.
    pub fn player_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.timelines.connections.seats().iter().map(Seat::name)
    }

    /// The names of the spectators who have a place, connected or not.
    pub fn spectator_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.timelines.connections.spectators().iter().map(Spectator::name)
    }

    pub fn enemy_count(&self) -> usize {
        self.timelines.leases.len()
    }

    /// The server's copy of a present player's timeline.
    pub fn mirror(&self, player: PlayerId) -> Option<&Timeline> {
        self.timelines.connections.seat(player)?.timeline()
    }

    /// The offset that a connection's item stream has reached.
    pub fn stream_offset(&self, player: PlayerId) -> Option<u64> {
        self.timelines.connections.seat(player)?.stream_offset()
    }

    /// Every server-side timeline's enemies, with their master.
    pub fn agent_sets(&self) -> impl Iterator<Item = (Option<PlayerId>, &AgentSet)> {
        self.timelines.agent_sets()
    }

    /// An enemy as the server last computed it, on whichever timeline.
    pub fn agent(&self, enemy: EnemyId) -> Option<&Agent> {
        self.timelines.agent(enemy)
    }

    /// The name of the player who masters an enemy. `None` is the server.
    pub fn master_name(&self, enemy: EnemyId) -> Option<String> {
        self.timelines.connections.name(self.timelines.leases.get(enemy)?.master())
    }

    pub fn status(&self) -> Status {
        let Timelines { connections, leases } = &self.timelines;
        let players = connections.seats().iter().map(|seat| PlayerStatus {
            id: seat.id(),
            name: seat.name().to_owned(),
            present: seat.is_present(),
            class: seat.player().data(self.stage().content()).name.clone(),
            gear: gear::describe(&seat.player().gear, self.stage().content()),
            health: seat.player().body.health,
            max_health: seat.player().body.max_health,
            shield: seat.player().body.shield(),
            position: seat.player().position(),
            facing: seat.player().body.facing,
            round_trip_ms: seat.round_trip_ms(),
        });
        let enemies = leases.iter().filter_map(|(id, lease)| {
            let (agent, content) = (self.agent(id)?, self.stage().content());
            let motion = agent.body.motion(content, agent.tick);
            let parts = agent.data(content).build.parts.iter().enumerate();
            let broken = parts.filter(|(index, _)| agent.body.broken.has(*index));
            Some(EnemyStatus {
                id,
                kind: agent.data(content).name.clone(),
                motion: motion.map(|(motion, frame)| (motion.name.clone(), frame)),
                broken: broken.map(|(_, part)| content.parts[part.id].clone()).collect(),
                master: connections.name(lease.master()),
                target: connections.name(agent.focus.target.and_then(BodyId::player)),
                health: agent.body.health,
                max_health: agent.body.max_health,
                position: agent.body.position(),
                facing: agent.body.facing,
            })
        });
        let spectators = connections.spectators().iter().map(|spectator| SpectatorStatus {
            name: spectator.name().to_owned(),
            position: spectator.eye,
            round_trip_ms: spectator.round_trip_ms(),
        });
        let zones = self.combat.zones().iter();
        let gates = self.stage().level().gates().iter();
        let closed = gates.filter(|(id, _)| leases.world().gates.is_closed(*id));
        Status {
            closed_gates: closed.map(|(_, gate)| gate.name.clone()).collect(),
            tick: self.now(),
            players: players.collect(),
            enemies: enemies.collect(),
            spectators: spectators.collect(),
            zones: zones.map(|zone| ZoneStatus::of(zone, self.stage().content())).collect(),
            rays: self.combat.recent_rays(self.now()).collect(),
        }
    }

    /// A digest of every player and enemy, and of who masters what.
    pub fn state_hash(&self) -> u64 {
        let (cx, Timelines { connections, leases }) = (&self.cx, &self.timelines);
        let room = (cx.now, cx.dice, cx.feed.last(), leases.world(), self.director.state());
        let players = connections.seats().iter().fold(codec::checksum(&room), |sum, seat| {
            codec::checksum(&(sum, seat.epoch(), seat.player()))
        });
        self.agent_sets().fold(players, |sum, (master, agents)| {
            agents.iter().fold(sum, |sum, enemy| codec::checksum(&(sum, master, enemy)))
        })
    }

    /// Starts or stops recording an enemy's decisions, for `brain::explain`.
    pub fn trace(&mut self, enemy: EnemyId, on: bool) {
        self.timelines.leases.trace(enemy, on);
        self.timelines.connections.seats_mut().iter_mut().for_each(|seat| seat.trace(enemy, on));
    }

    /// From now on, keeps notes and traces every enemy. The caller must
    /// [`take_notes`](Room::take_notes) after each tick.
    pub fn keep_notes(&mut self) {
        self.cx.notes.keep();
        let enemies: Vec<_> = self.timelines.leases.iter().map(|(enemy, _)| enemy).collect();
        enemies.into_iter().for_each(|enemy| self.trace(enemy, true));
    }

    pub fn take_notes(&mut self) -> Vec<Note> {
        self.cx.notes.take()
    }
}
