//! The enemies of one timeline. A set with no master is the server's own timeline.

use std::cell::Cell;

use super::enemy::{Enemy, swing_of};
use super::flights::Flights;
use super::slots::{self, Slots};
use super::turns::{Turn, Turns, own_turn};
use super::{EnemyOrder, Event};
use crate::agent::Agent;
use crate::brain::Effect;
use crate::budget::Limit;
use crate::crowd::{Bystanders, Crowd};
use crate::dice::Dice;
use crate::hazard::Swing;
use crate::id::{EnemyId, PlayerId};
use crate::pack::Stage;
use crate::scene::{MasterBody, Scene};
use crate::senses::{self, Noise, SwingBegun};
use crate::tick::Tick;
use crate::world::{Rough, Sighting, World};

/// Ticks that a new master keeps an enemy, so that two players cannot bounce it between them.
pub const MIN_HOLD: u32 = 45;
/// Ticks for which an enemy remembers a swing that hit it: longer than any stimulus can be late.
const STRUCK_MEMORY: u32 = 360;
/// The most noises that a timeline's enemies hear between two of its steps.
const MAX_NOISES: u8 = 32;
/// How many agents are fetched from memory together, just ahead of their turns.
const PRELOADED: usize = 8;
/// Up to this many agents stay in the cache for a whole step, so they are fetched once, as it begins.
const CACHED: usize = 256;

/// What enemies that live a tick in step share. It is made afresh in each step, so one serves all the
/// timelines of a thread, and stays in its cache.
#[derive(Default)]
pub(super) struct Commons {
    crowd: Crowd,
    slots: Slots,
}

thread_local! {
    /// No result depends on what this held before.
    static COMMONS: Cell<Option<Box<Commons>>> = const { Cell::new(None) };
}

#[derive(Clone, Debug)]
pub(super) struct Member {
    /// The agent is boxed, so that making room in a long list moves few bytes.
    pub agent: Box<Agent>,
    /// Whether the enemy's grant has been applied. Until then the enemy is catching up.
    pub granted: bool,
}

impl Member {
    /// Whether the enemy belongs with someone other than `master`, and is free to go.
    #[inline]
    fn is_leaving(&self, master: Option<PlayerId>, stage: &Stage) -> bool {
        let agent = &self.agent;
        self.granted
            && agent.rightful_master(master) != master
            && agent.body.is_alive()
            && agent.tick >= agent.hold
            && !agent.body.is_attacking(stage.content(), agent.tick)
    }

    fn release(self) -> Event {
        let (now, mut agent) = (self.agent.tick, self.agent);
        agent.struck.retain(|attack| now.since(attack.start) < STRUCK_MEMORY);
        Event::Released(agent)
    }
}

#[derive(Clone, Debug)]
pub struct AgentSet {
    /// The enemies, in order of id.
    pub(super) members: Vec<Member>,
    pub(super) master: Option<MasterBody>,
    pub world: World,
    pub bystanders: Bystanders,
    handoffs: bool,
    pub(super) turns: Turns,
    pub(super) flights: Flights,
    neighbours: Vec<Sighting>,
    stations: Vec<(EnemyId, Rough)>,
    /// The noises that have been heard since the last step began.
    noises: u8,
    effects: Vec<Effect>,
}

impl AgentSet {
    /// Makes an empty set. Without `handoffs`, its enemies attack their targets from here and never
    /// move to them.
    pub fn new(handoffs: bool) -> AgentSet {
        AgentSet {
            members: Vec::new(),
            master: None,
            world: World::default(),
            bystanders: Bystanders::default(),
            handoffs,
            turns: Turns::default(),
            flights: Flights::default(),
            neighbours: Vec::new(),
            stations: Vec::new(),
            noises: 0,
            effects: Vec::new(),
        }
    }

    /// Every enemy here, in order of id, with whether its grant has been applied.
    pub fn iter(&self) -> impl Iterator<Item = (&Agent, bool)> {
        self.members.iter().map(|member| (&*member.agent, member.granted))
    }

    /// The enemies whose grant has been applied.
    pub fn granted(&self) -> impl Iterator<Item = &Agent> {
        self.iter().filter_map(|(agent, granted)| granted.then_some(agent))
    }

    pub fn get(&self, id: EnemyId) -> Option<&Agent> {
        self.index(id).map(|index| &*self.members[index].agent)
    }

    /// Starts or stops recording an enemy's decisions, which changes nothing that it does.
    pub fn trace(&mut self, id: EnemyId, on: bool) {
        if let Some(index) = self.index(id) {
            self.members[index].agent.tracer.set(on);
        }
    }

    pub fn is_granted(&self, id: EnemyId) -> bool {
        self.index(id).is_some_and(|index| self.members[index].granted)
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// The swings that are committed and still to land, as they now stand.
    pub fn committed_swings(&self, stage: &Stage) -> impl Iterator<Item = Swing> {
        self.granted()
            .filter(|agent| agent.swing.committed.is_some_and(|(_, last)| agent.tick < last))
            .filter_map(|agent| swing_of(agent, stage.content()))
    }

    pub(super) fn index(&self, id: EnemyId) -> Option<usize> {
        self.members.binary_search_by_key(&id, |member| member.agent.id).ok()
    }

    pub(super) fn insert(&mut self, agent: Agent, granted: bool) -> usize {
        match self.members.binary_search_by_key(&agent.id, |member| member.agent.id) {
            Ok(index) => index,
            Err(index) => {
                self.members.insert(index, Member { agent: Box::new(agent), granted });
                index
            }
        }
    }

    /// Takes an enemy onto the server's timeline as it stands, and runs it forward to `now`.
    pub fn take_over(
        &mut self,
        stage: &Stage,
        mut agent: Agent,
        now: Tick,
        events: &mut Vec<Event>,
    ) {
        agent.hold = agent.hold.min(agent.tick);
        let from = agent.tick;
        let index = self.insert(agent, true);
        for _ in from.until(now) {
            self.turns.extend();
            self.live(stage, index, None, events);
        }
    }

    /// Lives the next tick of the enemy at `index`, with the turn that the budgets allow it. An
    /// enemy that is not in step with the others has no `commons`, lives it alone, and begins no attack.
    pub(super) fn live(
        &mut self,
        stage: &Stage,
        index: usize,
        commons: Option<&mut Commons>,
        events: &mut Vec<Event>,
    ) {
        let Member { agent, granted } = &mut self.members[index];
        let (content, now) = (stage.content(), agent.tick + 1);
        let commons = commons.filter(|_| *granted);
        let (crowd, queues) = commons.map(|it| (&mut it.crowd, &mut it.slots)).unzip();
        let turn = if *granted { self.turns.next(agent) } else { own_turn(agent) };
        let slots = queues.zip(stage.encounter().attack_slots);
        let was_attacking = slots.is_some() && agent.body.is_attacking(content, now);
        let slot_free = (slots.as_ref())
            .is_none_or(|(queues, count)| queues.offer(agent, (*count).into(), content, now));

        let mut enemy = self.enemy(stage, index, events);
        enemy.scene.slot_free = crowd.is_some() && slot_free;
        enemy.crowd = crowd;
        let steps = enemy.live(turn);
        let wants_slot = enemy.scene.wants_slot.into_inner();

        let Member { agent, granted: true } = &mut self.members[index] else { return };
        self.turns.charge(steps);
        if turn == (Turn::Full { may_search: false }) && agent.route.awaits_search(now) {
            self.turns.refuse(agent.id);
        }
        if let Some((queues, _)) = slots {
            slots::queue(agent, wants_slot, content, now);
            if !was_attacking && agent.body.is_attacking(content, now) {
                queues.take(agent.focus.target);
            }
        }
    }

    /// The enemy at `index`, about to live its next tick.
    #[inline(always)]
    pub(super) fn enemy<'a>(
        &'a mut self,
        stage: &'a Stage,
        index: usize,
        events: &'a mut Vec<Event>,
    ) -> Enemy<'a> {
        let Member { agent, granted } = &mut self.members[index];
        let now = agent.tick + 1;
        let scene = Scene {
            stage,
            now,
            master: self.master,
            world: granted.then_some(&self.world),
            neighbours: &self.neighbours,
            stations: if *granted { &self.stations } else { &[] },
            may_retarget: *granted
                && now >= agent.hold
                && !agent.body.is_attacking(stage.content(), now),
            slot_free: false,
            wants_slot: Default::default(),
            may_search: false,
            target: agent.focus.target,
            handoffs: self.handoffs,
        };
        let (content, effects, flights) = (stage.content(), &mut self.effects, &mut self.flights);
        Enemy { agent, scene, content, events, effects, flights, crowd: None }
    }

    /// Applies an order, unless its enemy has left, or has come back and awaits its new grant.
    pub fn order(
        &mut self,
        stage: &Stage,
        id: EnemyId,
        order: &EnemyOrder,
        events: &mut Vec<Event>,
    ) {
        if let Some(index) = self.index(id).filter(|index| self.members[*index].granted) {
            self.enemy(stage, index, events).obey(order);
        }
    }

    fn granted_mut(&mut self) -> impl Iterator<Item = &mut Agent> {
        self.members.iter_mut().filter(|member| member.granted).map(|member| &mut *member.agent)
    }

    pub fn notice_swing(&mut self, stage: &Stage, swing: SwingBegun) {
        let living = self.granted_mut().filter(|agent| agent.body.is_alive());
        senses::notice_swing(living, swing, stage);
    }

    /// Lets the enemies hear a noise, unless they have heard too many in this tick.
    pub fn hear(&mut self, stage: &Stage, noise: &Noise, events: &mut Vec<Event>) {
        if self.noises == MAX_NOISES {
            return events.push(Event::Limit(noise.by, Limit::Noises));
        }
        self.noises += 1;
        for agent in self.granted_mut().filter(|agent| agent.body.is_alive()) {
            senses::hear(agent, noise, stage.content(), agent.tick);
        }
    }

    pub(super) fn rekey(&mut self, key: u64) {
        let mut keys = Dice::new(key);
        self.granted_mut().for_each(|agent| agent.dice = Dice::new(keys.key()));
    }

    /// Works out what the set's enemies need to know of each other, before any of them moves, and
    /// says how many are granted. It reads each agent once, since a crowd's do not fit a cache.
    fn survey(&mut self, stage: &Stage, commons: &mut Commons, now: Tick) -> usize {
        let (content, slots) = (stage.content(), stage.encounter().attack_slots);
        let Commons { crowd, slots: queues } = commons;
        let (mut enemies, mut looks) = (0, false);
        self.stations.clear();
        crowd.clear();
        queues.clear();
        for (index, Member { agent, granted }) in self.members.iter().enumerate() {
            if index.is_multiple_of(2 * PRELOADED) {
                let next = self.members[index..].iter().take(2 * PRELOADED);
                std::hint::black_box(match self.members.len() <= CACHED {
                    true => next.fold(0, |sum, it| sum ^ it.agent.preload()),
                    false => next.fold(0, |sum, it| sum ^ it.agent.preload_outside()),
                });
            }
            if let Some(slots) = slots {
                queues.add(agent, *granted, slots.into(), content, now);
            }
            if !granted {
                continue;
            }
            enemies += 1;
            looks = looks || senses::looks_for_neighbours(agent, stage, now);
            if agent.body.is_alive() {
                self.stations.extend(agent.duty.station.map(|station| (agent.id, station)));
                crowd.add(agent, content);
            }
        }
        crowd.finish(self.master, &self.bystanders, content, now);
        queues.finish();

        self.neighbours.clear();
        if looks {
            let living = self.members.iter().filter(|it| it.granted && it.agent.body.is_alive());
            self.neighbours.extend(living.map(|it| Sighting::of_enemy(&it.agent, content)));
            self.neighbours.sort_by_key(|body| body.faction);
        }
        enemies
    }

    /// Lives the tick `now` for every enemy that has not yet, and removes old corpses.
    pub fn step(&mut self, stage: &Stage, now: Tick, events: &mut Vec<Event>) {
        let mut commons = COMMONS.take().unwrap_or_default();
        let enemies = self.survey(stage, &mut commons, now);
        self.noises = 0;
        let before = events.len();
        self.flights.begin(enemies, now);
        let first = self.turns.begin(enemies);
        let first = self.members.partition_point(|member| member.agent.id < first);
        let mut has_corpses = false;
        for index in (first..self.members.len()).chain(0..first) {
            if self.members.len() > CACHED && index.is_multiple_of(PRELOADED) {
                let next = self.members[index..].iter().take(PRELOADED);
                let occupants = commons.crowd.preload(PRELOADED);
                std::hint::black_box(next.fold(occupants, |sum, it| sum ^ it.agent.preload()));
            }
            if self.members[index].agent.tick < now {
                self.live(stage, index, Some(&mut commons), events);
            }
            has_corpses |= self.members[index].agent.removal.is_some_and(|at| at <= now);
        }
        COMMONS.set(Some(commons));

        for index in before..events.len() {
            if let Event::Noise(noise) = events[index] {
                self.hear(stage, &noise, events);
            }
        }

        if has_corpses {
            self.remove_corpses(now, events);
        }
    }

    fn remove_corpses(&mut self, now: Tick, events: &mut Vec<Event>) {
        self.members.retain(|Member { agent, granted }| {
            let gone = *granted && agent.removal.is_some_and(|removal| removal <= now);
            if gone {
                events.push(Event::Removed(agent.id));
            }
            !gone
        });
    }

    /// Releases each of a master's enemies that belongs elsewhere and is free to go.
    pub(super) fn release(&mut self, stage: &Stage, events: &mut Vec<Event>) {
        let master = self.master.map(|master| master.id);
        let leaving = self.members.extract_if(.., |member| member.is_leaving(master, stage));
        events.extend(leaving.map(|mut member| {
            // An enemy that must now wait for a grant does so behind all who already wait.
            member.agent.hold = member.agent.tick;
            member.release()
        }));
    }

    /// Releases at most `most` enemies from the server's timeline: of those that belong elsewhere and
    /// that `admit` accepts, the ones that have been longest without a master.
    pub fn release_in_turn(
        &mut self,
        stage: &Stage,
        most: usize,
        admit: impl Fn(&Agent) -> bool,
        events: &mut Vec<Event>,
    ) {
        let mut first: Vec<(Tick, EnemyId)> = Vec::new();
        for member in self.members.iter().filter(|it| most > 0 && it.is_leaving(None, stage)) {
            let turn = (member.agent.hold, member.agent.id);
            if first.get(most - 1).is_none_or(|last| turn < *last) && admit(&member.agent) {
                first.truncate(most - 1);
                first.insert(first.partition_point(|it| *it < turn), turn);
            }
        }
        for (_, enemy) in first {
            events.extend(self.index(enemy).map(|index| self.members.remove(index).release()));
        }
    }

    /// Every enemy as it stands, when a timeline is closed.
    pub fn into_agents(self) -> impl Iterator<Item = Agent> {
        self.members.into_iter().map(|member| *member.agent)
    }
}
