//! One scripted fight, on the timelines that a room would use, joined with no delay.

use std::collections::BTreeMap;

use aggro_sim::agent::Agent;
use aggro_sim::brain::Effect;
use aggro_sim::controller::Intent;
use aggro_sim::dice::Dice;
use aggro_sim::hazard::Strike;
use aggro_sim::hit::Outcome;
use aggro_sim::id::{BodyId, EnemyId, KindId, MotionId, PlayerId};
use aggro_sim::level::{ItemId, Spot};
use aggro_sim::math::{Len, Vec3, percent_of};
use aggro_sim::pack::Stage;
use aggro_sim::player::{Player, Stats};
use aggro_sim::route::{Route, Walker};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{AgentSet, EnemyOrder, Event, Frame, Rules, Stimulus, Timeline};
use aggro_sim::world::{MAX_WORLD_BODIES, Sighting, World};

use super::{Deed, Test};

pub struct Fight<'a> {
    test: &'a Test,
    pub stage: &'a Stage,
    pub now: Tick,
    /// What happened in the latest tick.
    pub events: Vec<Event>,
    /// The moves that players were cued to begin in the latest tick, and whether they could.
    pub attempts: Vec<(usize, MotionId, bool)>,
    dice: Dice,
    /// The enemies that no player masters.
    own: AgentSet,
    seats: Vec<Seat>,
    /// What is the same for every timeline.
    shared: World,
    /// For each enemy by id, the enemy that called it.
    callers: Vec<Option<EnemyId>>,
    /// Who holds each item that is not free, and when it returns once it is used up.
    items: BTreeMap<ItemId, (Option<EnemyId>, Tick)>,
}

struct Seat {
    timeline: Timeline,
    /// For the next frame.
    stimuli: Vec<Stimulus>,
    errand: Option<Deed>,
    route: Route,
}

impl<'a> Fight<'a> {
    pub fn new(test: &'a Test, stage: &'a Stage, seed: u32) -> Fight<'a> {
        let (content, level) = (stage.content(), stage.level());
        let seat = |(id, cast): (u32, &super::TestPlayer)| {
            let stats = Stats { health: cast.health, ..Stats::default() };
            let player =
                Player::new(content, PlayerId(id), cast.class, stats, level.nearest(cast.at));
            let timeline =
                Timeline::new(stage, Rules { corrects: true, judges: true }, player, Tick(1));
            Seat { timeline, stimuli: Vec::new(), errand: None, route: Route::default() }
        };
        let (gates, variables) = (level.initial_gates(), content.brains.initial_variables());
        let mut fight = Fight {
            test,
            stage,
            now: Tick(0),
            events: Vec::new(),
            attempts: Vec::new(),
            dice: Dice::new(seed.into()),
            own: AgentSet::new(true),
            seats: (0..).zip(&test.players).map(seat).collect(),
            shared: World { gates, variables, ..World::default() },
            callers: Vec::new(),
            items: BTreeMap::new(),
        };
        for cast in &test.enemies {
            let mut agent = fight.agent(cast.kind, level.nearest(cast.at), None);
            let toward = test.players.first().map(|player| (player.at - cast.at).heading());
            let body = &mut agent.body;
            body.facing = cast.facing.or(toward).unwrap_or_default();
            body.aim = body.aim.map(|_| body.facing);
            body.health = percent_of(body.health, cast.health).max(1);
            fight.own.take_over(stage, agent, fight.now, &mut Vec::new());
        }
        fight
    }

    fn agent(&mut self, kind: KindId, spot: Spot, caller: Option<EnemyId>) -> Agent {
        let id = EnemyId(self.callers.len() as u32);
        self.callers.push(caller);
        let mut agent = Agent::new(self.stage, id, kind, spot, self.dice.key(), self.now);
        agent.gates = self.shared.gates;
        agent.tracer.set(true);
        agent
    }

    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.seats.iter().map(|seat| seat.timeline.player())
    }

    /// Every enemy, with the seat that has it or is about to.
    fn placed(&self) -> impl Iterator<Item = (Option<usize>, &Agent)> {
        let mastered = self.seats.iter().enumerate().flat_map(|(index, seat)| {
            let arriving = seat.stimuli.iter().filter_map(|stimulus| match stimulus {
                Stimulus::Grant(agent) => Some(&**agent),
                _ => None,
            });
            seat.timeline.agents().granted().chain(arriving).map(move |enemy| (Some(index), enemy))
        });
        self.own.granted().map(|enemy| (None, enemy)).chain(mastered)
    }

    pub fn enemies(&self) -> impl Iterator<Item = &Agent> {
        self.placed().map(|(_, enemy)| enemy)
    }

    pub fn step(&mut self) {
        self.now = self.now + 1;
        self.attempts.clear();
        self.items.retain(|_, (_, back)| *back > self.now);
        self.shared.taken = self.items.keys().copied().collect();

        let worlds: Vec<_> = (0..self.seats.len()).map(|seat| self.world(Some(seat))).collect();
        self.own.world = self.world(None);
        let mut told = Vec::new();
        for (index, world) in worlds.into_iter().enumerate() {
            let (frame, mut events) = (self.frame(index), Vec::new());
            let Seat { timeline, stimuli, .. } = &mut self.seats[index];
            stimuli.push(Stimulus::World(world));
            timeline.step(self.stage, &frame, &std::mem::take(stimuli), &mut events);
            told.extend(events.into_iter().map(|event| (Some(index), event)));
        }
        self.events.clear();
        self.own.step(self.stage, self.now, &mut self.events);
        self.own.release(self.stage, |_| true, &mut self.events);
        told.extend(self.events.drain(..).map(|event| (None, event)));

        // Enemies move first, so that no order goes to a timeline that one has left.
        told.sort_by_key(|(_, event)| !matches!(event, Event::Released(_)));
        let mut told = std::collections::VecDeque::from(told);
        while let Some((from, event)) = told.pop_front() {
            let mut more = Vec::new();
            self.serve(from, &event, &mut more);
            told.extend(more.into_iter().map(|event| (None, event)));
            self.events.push(event);
        }
    }

    fn world(&self, of: Option<usize>) -> World {
        let content = self.stage.content();
        let players = self
            .players()
            .enumerate()
            .filter(|(seat, player)| Some(*seat) != of && player.body.is_alive());
        let enemies = self.placed().filter(|(seat, enemy)| *seat != of && enemy.body.is_alive());
        let bodies = (players.map(|(_, player)| Sighting::of_player(&player.as_master(content))))
            .chain(enemies.map(|(_, enemy)| Sighting::of_enemy(enemy, content)));
        World { bodies: bodies.take(MAX_WORLD_BODIES).collect(), ..self.shared.clone() }
    }

    /// What a player's script has them do now. They face the nearest enemy unless they are walking.
    fn frame(&mut self, index: usize) -> Frame {
        let (now, content) = (self.now, self.stage.content());
        let here = self.seats[index].timeline.player().body.position();
        let living =
            self.enemies().filter(|enemy| enemy.body.is_alive()).map(|enemy| enemy.body.position());
        let nearest = living.min_by_key(|at| at.distance(here));

        let (seat, mut begin) = (&mut self.seats[index], None);
        for cue in &self.test.players[index].cues {
            let since = now.0.checked_sub(cue.tick);
            match cue.deed {
                _ if !since.is_some_and(|since| since.is_multiple_of(cue.every.unwrap_or(0))) => {}
                Deed::Begin(motion) => begin = Some(motion),
                errand => seat.errand = Some(errand),
            }
        }
        let (player, ground) = (seat.timeline.player(), seat.timeline.ground(self.stage));
        let goal = match seat.errand {
            Some(Deed::Walk(to)) => Some((to, Len::mm(50))),
            Some(Deed::Follow(range)) => nearest.zip(Some(range)),
            _ => None,
        };
        let mut intent = goal.map_or(Intent::default(), |(goal, range)| {
            let (radius, speed) = (player.build(content).radius, player.speed(content));
            let (level, gates, spot) = (ground.level, ground.gates, player.body.spot);
            let walker = Walker { level, gates, spot, radius, speed, jumps: false, now };
            seat.route.toward(walker, goal, range, &mut 1).intent()
        });
        if intent.travel == Vec3::ZERO {
            intent.face = nearest.map(|at| (at - here).heading());
        }
        let input = player.steer(&Intent { begin, ..intent }, ground, now);
        self.attempts.extend(begin.map(|motion| (index, motion, input.action.is_some())));
        Frame { tick: now, input, view: now - 1, applied: 0 }
    }

    fn serve(&mut self, from: Option<usize>, event: &Event, more: &mut Vec<Event>) {
        let mut spread = |stimulus: Stimulus| {
            let others =
                self.seats.iter_mut().enumerate().filter(|(index, _)| Some(*index) != from);
            others.for_each(|(_, seat)| seat.stimuli.push(stimulus.clone()));
        };
        match *event {
            Event::Released(ref agent) => match agent.rightful_master(None) {
                Some(player) => {
                    self.seats[player.0 as usize].stimuli.push(Stimulus::Grant(agent.clone()))
                }
                None => self.own.take_over(self.stage, Agent::clone(agent), self.now, more),
            },
            Event::Committed(hazard) => {
                let content = self.stage.content();
                for (index, seat) in self.seats.iter_mut().enumerate() {
                    let side = seat.timeline.player().build(content).faction;
                    if Some(index) != from && side != hazard.faction(content) {
                        seat.stimuli.push(Stimulus::Hazard(hazard));
                    }
                }
            }
            Event::HazardEnded(hazard, at) => spread(Stimulus::HazardEnd(hazard, at)),
            Event::SwingBegun(swing) => {
                spread(Stimulus::Swing(swing));
                self.own.notice_swing(self.stage, swing);
            }
            Event::Strike(strike) => self.strike(from, strike, more),
            Event::Verdict(BodyId::Player(_), verdict) if verdict.outcome == Outcome::Parried => {
                let elsewhere = |(seat, enemy): (_, &Agent)| (seat != from).then_some(enemy.id);
                let parried = self
                    .placed()
                    .filter_map(elsewhere)
                    .find(|id| Some(*id) == verdict.attack.by.enemy());
                parried.into_iter().for_each(|enemy| self.order(enemy, EnemyOrder::Parried, more));
            }
            Event::Effect(enemy, effect) => self.effect(enemy, effect, more),
            _ => {}
        }
    }

    /// Tests a player's strike against the enemies that are not on their timeline.
    fn strike(&mut self, from: Option<usize>, strike: Strike, more: &mut Vec<Event>) {
        let content = self.stage.content();
        let side = from.map(|seat| self.seats[seat].timeline.player().build(content).faction);
        let is_struck = |(seat, enemy): &(Option<usize>, &Agent)| {
            let build = &enemy.data(content).build;
            *seat != from
                && Some(build.faction) != side
                && strike.shape.touches(enemy.body.cylinder(build))
        };
        for enemy in self.placed().filter(is_struck).map(|(_, enemy)| enemy.id).collect::<Vec<_>>()
        {
            self.order(enemy, EnemyOrder::Blow(strike.blow), more);
        }
    }

    fn order(&mut self, enemy: EnemyId, order: EnemyOrder, more: &mut Vec<Event>) {
        let seat = self.placed().find(|(_, agent)| agent.id == enemy).and_then(|(seat, _)| seat);
        match seat {
            Some(seat) => self.seats[seat].stimuli.push(Stimulus::Enemy(enemy, order)),
            None => self.own.order(self.stage, enemy, &order, more),
        }
    }

    fn effect(&mut self, enemy: EnemyId, effect: Effect, more: &mut Vec<Event>) {
        let holds = |item| self.items.get(&item).is_some_and(|(holder, _)| *holder == Some(enemy));
        match effect {
            Effect::Spawn { kind, spot, cap } => {
                let living: Vec<_> = self.enemies().filter(|other| other.body.is_alive()).collect();
                let adds =
                    living.iter().filter(|other| self.callers[other.id.0 as usize] == Some(enemy));
                if adds.count() < usize::from(cap) && living.len() < MAX_WORLD_BODIES {
                    let agent = self.agent(kind, spot, Some(enemy));
                    self.own.take_over(self.stage, agent, self.now, more);
                }
            }
            Effect::SetVariable { variable, value } => {
                self.shared.variables[usize::from(variable.0)] = value
            }
            Effect::AddToVariable { variable, amount } => {
                let value = &mut self.shared.variables[usize::from(variable.0)].0;
                *value = value.saturating_add(amount.0);
            }
            Effect::Claim { item, ticket } => {
                let (holder, _) = *self.items.entry(item).or_insert((Some(enemy), Tick::NEVER));
                self.order(
                    enemy,
                    EnemyOrder::Claim { ticket, granted: holder == Some(enemy) },
                    more,
                );
            }
            Effect::Consumed(item) if holds(item) => {
                let wait = self.stage.level().items()[item].respawn;
                self.items.insert(item, (None, wait.map_or(Tick::NEVER, |wait| self.now + wait)));
            }
            Effect::Dropped(item) if holds(item) => _ = self.items.remove(&item),
            Effect::Gate { gate, closed } => {
                self.shared.gates = self.shared.gates.with(gate, closed)
            }
            _ => {}
        }
    }
}
