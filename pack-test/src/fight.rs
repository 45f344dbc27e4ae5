//! One scripted fight: a room, its players' scripts, and what its latest tick brought.

use std::collections::BTreeMap;

use aggro_pack::script::Test;
use aggro_room::{Entry, Placement, ScriptedRoom};
use aggro_sim::agent::Agent;
use aggro_sim::body::Body;
use aggro_sim::content::Build;
use aggro_sim::hazard::{Hazard, PlacedZone};
use aggro_sim::hit::{Attack, Part};
use aggro_sim::id::{BodyId, ZoneId};
use aggro_sim::math::Vec3;
use aggro_sim::pack::Stage;
use aggro_sim::player::{Player, Stats};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::Event;

use crate::puppet::{Attempt, Puppet};

pub struct Fight<'a> {
    pub stage: &'a Stage,
    pub now: Tick,
    /// What happened in the latest tick.
    pub events: Vec<Event>,
    /// The moves that players were cued to begin in the latest tick.
    pub attempts: Vec<Attempt<'a>>,
    /// The zones that appeared in the latest tick.
    pub placed: Vec<PlacedZone>,
    /// Every zone so far, by the attack that placed it.
    zones: BTreeMap<Attack, ZoneId>,
    room: ScriptedRoom,
    /// In the order of the test's players.
    puppets: Vec<Puppet<'a>>,
}

/// An enemy or a player, as far as they are alike.
pub struct Fighter<'f> {
    pub id: BodyId,
    pub body: &'f Body,
    pub build: &'f Build,
    pub feet: Vec3,
    pub enemy: Option<&'f Agent>,
    pub player: Option<&'f Player>,
}

impl<'a> Fight<'a> {
    pub fn new(test: &'a Test, stage: &'a Stage, seed: u32) -> Fight<'a> {
        let (mut room, level) = (ScriptedRoom::new(stage.clone(), seed.into()), stage.level());
        let mut puppets = Vec::new();
        for (index, player) in test.players.iter().enumerate() {
            let entry = Entry {
                name: index.to_string(),
                class: Some(stage.content().classes[player.class].name.clone()),
                stats: Stats { health: player.health, ..Stats::default() },
                ..Entry::default()
            };
            let id = (room.add_player(&entry, level.nearest(player.at)))
                .expect("a test has fewer players than a room takes, and they are of its classes");
            puppets.push(Puppet::new(id, player));
        }
        for enemy in &test.enemies {
            let toward = test.players.first().map(|player| (player.at - enemy.at).heading());
            let (spot, facing) = (level.nearest(enemy.at), enemy.facing.or(toward));
            let (kind, facing, health) = (enemy.kind, facing.unwrap_or_default(), enemy.health);
            room.add_enemy(Placement { kind, spot, facing, health });
        }
        room.show_bodies();
        let (events, attempts, placed, zones) = Default::default();
        Fight { stage, now: Tick(0), events, attempts, placed, zones, room, puppets }
    }

    pub fn players(&self) -> impl Iterator<Item = &Player> {
        let timelines = self.puppets.iter().filter_map(|it| self.room.room().mirror(it.id));
        timelines.map(|timeline| timeline.player())
    }

    pub fn enemies(&self) -> impl Iterator<Item = &Agent> {
        self.room.room().agent_sets().flat_map(|(_, agents)| agents.iter()).map(|(agent, _)| agent)
    }

    pub fn is_resting(&self) -> bool {
        self.room.is_resting()
    }

    pub fn fighters(&self) -> impl Iterator<Item = Fighter<'_>> {
        let content = self.stage.content();
        let enemies = self.enemies().map(|it| Fighter {
            id: BodyId::Enemy(it.id),
            body: &it.body,
            build: &it.data(content).build,
            feet: it.hurtboxes(content).feet,
            enemy: Some(it),
            player: None,
        });
        enemies.chain(self.players().map(|it| Fighter {
            id: BodyId::Player(it.id),
            body: &it.body,
            build: it.build(content),
            feet: it.position(),
            enemy: None,
            player: Some(it),
        }))
    }

    /// The zone of which `attack` is one hit, if it is.
    pub fn zone_of(&self, attack: Attack) -> Option<ZoneId> {
        let Part::Zone { cue, .. } = attack.part else { return None };
        self.zones.get(&Attack { part: Part::Zone { cue, age: 0 }, ..attack }).copied()
    }

    pub fn step(&mut self) {
        self.now = self.now + 1;
        self.attempts.clear();
        let mut inputs = Vec::new();
        for puppet in &mut self.puppets {
            let (input, attempt) = puppet.act(&mut self.room, self.now);
            inputs.push(input);
            self.attempts.extend(attempt);
        }
        self.events = self.room.tick(inputs);
        self.note_zones();
    }

    /// A trap may be gone by the end of its first tick, and a zone that the room places has no event.
    fn note_zones(&mut self) {
        let told = self.events.iter().filter_map(|event| match event {
            Event::Committed(Hazard::Zone(zone)) => Some(zone),
            _ => None,
        });
        let is_new = |zone: &&PlacedZone| self.zones.insert(zone.attack, zone.zone).is_none();
        self.placed = told.chain(self.room.zones()).filter(is_new).copied().collect();
    }
}
