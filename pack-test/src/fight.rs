//! One scripted fight: a room, and what each player's script has them do in it.

use aggro_pack::script::{Deed, Test};
use aggro_room::{Entry, Placement, ScriptedRoom};
use aggro_sim::agent::Agent;
use aggro_sim::controller::Intent;
use aggro_sim::id::{MotionId, PlayerId};
use aggro_sim::math::{Len, Vec3};
use aggro_sim::pack::Stage;
use aggro_sim::player::{Player, PlayerInput, Stats};
use aggro_sim::route::{Route, Walker};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::Event;

pub struct Fight<'a> {
    test: &'a Test,
    pub stage: &'a Stage,
    pub now: Tick,
    /// What happened in the latest tick.
    pub events: Vec<Event>,
    /// The moves that players were cued to begin in the latest tick, and whether they could.
    pub attempts: Vec<(PlayerId, MotionId, bool)>,
    room: ScriptedRoom,
    /// In the order of the test's players.
    walks: Vec<Walk>,
}

/// Where a player's script has sent them, and the way there.
struct Walk {
    player: PlayerId,
    errand: Option<Deed>,
    route: Route,
}

impl<'a> Fight<'a> {
    pub fn new(test: &'a Test, stage: &'a Stage, seed: u32) -> Fight<'a> {
        let (mut room, level) = (ScriptedRoom::new(stage.clone(), seed.into()), stage.level());
        let mut walks = Vec::new();
        for (index, player) in test.players.iter().enumerate() {
            let entry = Entry {
                name: index.to_string(),
                class: Some(stage.content().classes[player.class].name.clone()),
                stats: Stats { health: player.health, ..Stats::default() },
                ..Entry::default()
            };
            let player = (room.add_player(&entry, level.nearest(player.at)))
                .expect("a test has fewer players than a room takes, and they are of its classes");
            walks.push(Walk { player, errand: None, route: Route::default() });
        }
        for enemy in &test.enemies {
            let toward = test.players.first().map(|player| (player.at - enemy.at).heading());
            let (spot, facing) = (level.nearest(enemy.at), enemy.facing.or(toward));
            let (kind, facing, health) = (enemy.kind, facing.unwrap_or_default(), enemy.health);
            room.add_enemy(Placement { kind, spot, facing, health });
        }
        Fight { test, stage, now: Tick(0), events: Vec::new(), attempts: Vec::new(), room, walks }
    }

    pub fn players(&self) -> impl Iterator<Item = &Player> {
        let timelines = self.walks.iter().filter_map(|walk| self.room.room().mirror(walk.player));
        timelines.map(|timeline| timeline.player())
    }

    pub fn enemies(&self) -> impl Iterator<Item = &Agent> {
        self.room.room().agent_sets().flat_map(|(_, agents)| agents.iter()).map(|(agent, _)| agent)
    }

    pub fn step(&mut self) {
        self.now = self.now + 1;
        self.attempts.clear();
        let inputs: Vec<_> = (0..self.walks.len()).map(|index| self.input(index)).collect();
        self.events = self.room.tick(inputs);
    }

    /// What a player's script has them do now. They face the nearest enemy unless they are walking.
    fn input(&mut self, index: usize) -> PlayerInput {
        let (now, content) = (self.now, self.stage.content());
        let timeline = self.room.room().mirror(self.walks[index].player);
        let timeline = timeline.expect("a scripted player never stalls");
        let (player, ground) = (timeline.player(), timeline.ground(self.stage));
        let here = player.body.position();
        let living =
            self.enemies().filter(|enemy| enemy.body.is_alive()).map(|enemy| enemy.body.position());
        let nearest = living.min_by_key(|at| at.distance(here));

        let (walk, mut begin) = (&mut self.walks[index], None);
        for cue in &self.test.players[index].cues {
            let since = now.0.checked_sub(cue.tick);
            match cue.deed {
                _ if !since.is_some_and(|since| since.is_multiple_of(cue.every.unwrap_or(0))) => {}
                Deed::Begin(motion) => begin = Some(motion),
                errand => walk.errand = Some(errand),
            }
        }
        let goal = match walk.errand {
            Some(Deed::Walk(to)) => Some((to, Len::mm(50))),
            Some(Deed::Follow(range)) => nearest.zip(Some(range)),
            _ => None,
        };
        let mut intent = goal.map_or(Intent::default(), |(goal, range)| {
            let (radius, speed) = (player.build(content).radius, player.speed(content));
            let (level, gates, spot) = (ground.level, ground.gates, player.body.spot);
            let walker = Walker { level, gates, spot, radius, speed, jumps: false, now };
            walk.route.toward(walker, goal, range, &mut 1).intent()
        });
        if intent.travel == Vec3::ZERO {
            intent.face = nearest.map(|at| (at - here).heading());
        }
        let input = player.steer(&Intent { begin, ..intent }, ground, now);
        self.attempts.extend(begin.map(|motion| (player.id, motion, input.action.is_some())));
        input
    }
}
