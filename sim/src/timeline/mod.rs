//! One player and the enemies that they master, as a pure state machine.
//!
//! The client steps its timeline as the player plays, and the server steps a mirror of it with the
//! same frames and stimuli. Neither is ever rolled back. A step runs in this order: stimuli, the
//! player's body, the player's strikes, the enemies, those strikes again, verdicts on the player,
//! releases. Last, once a client has seen what its strikes touch on screen, they land there.

mod agents;
mod aiming;
mod dangers;
mod enemy;
mod falls;
mod flights;
mod judge;
mod messages;
mod orders;
mod slots;
mod strikes;
mod turns;
mod zones;

use std::collections::VecDeque;

pub use agents::{AgentSet, MIN_HOLD};
pub use dangers::{Dangers, HeldShot, MAX_HAZARDS, MAX_HELD_SHOTS};
pub use messages::{EnemyOrder, Event, Frame, PlayerOrder, Stimulus, Touch};
use serde::{Deserialize, Serialize};
pub(crate) use slots::Ticket;
pub use zones::{HeldZone, MAX_HELD_ZONES};

use crate::agent::Agent;
use crate::body::Playing;
use crate::budget;
use crate::codec;
use crate::content::Content;
use crate::controller::Ground;
use crate::hazard::{Hazard, HazardId, PlacedZone, Round, Strike};
use crate::hurtbox::Impact;
use crate::id::BodyId;
use crate::math::{Len, Vec3};
use crate::pack::Stage;
use crate::player::{Player, PlayerInput, Violation};
use crate::scene::MasterBody;
use crate::senses::Noise;
use crate::shape::Cylinder;
use crate::solid;
use crate::tick::Tick;
use zones::Zones;

/// Ticks of the player's body that are kept for catching an enemy up. The server closes a timeline
/// before any grant is this old.
pub const CATCH_UP_TICKS: u32 = 256;

/// The ticks over which the player's velocity is measured.
const VELOCITY_TICKS: usize = 6;
/// A player who moves further than this in those ticks has been put somewhere else.
const TELEPORT: Len = Len::metres(4);

/// How far a game's own controller may let its player into a solid enemy.
const SOLID_SLACK: Len = Len::mm(50);

/// How a timeline treats its player. A client and its mirror must agree on these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    /// Cut an impossible move short, rather than only report it.
    pub corrects: bool,
    /// Give verdicts on the player. A client of an uncompensated room is told them instead.
    pub judges: bool,
}

#[derive(Clone, Debug)]
pub struct Timeline {
    rules: Rules,
    tick: Tick,
    view: Tick,
    applied: u32,
    player: Player,
    agents: AgentSet,
    dangers: Dangers,
    zones: Zones,
    /// The player's body at each recent tick, newest last.
    past: VecDeque<MasterBody>,
    judged_motion: Option<Playing>,
    /// The player's strikes of the latest tick, until they have landed.
    strikes: Vec<Strike>,
    /// Whether one of those swings has hit an enemy of this timeline.
    has_hit: bool,
    /// What touches the player in this tick. Each step reuses the list.
    touching: Vec<(Strike, Impact)>,
}

impl Timeline {
    /// A timeline whose first frame will be the tick `first`.
    pub fn new(stage: &Stage, rules: Rules, mut player: Player, first: Tick) -> Timeline {
        player.held = None;
        player.settle(first);
        player.ride(stage.level(), first - 1);
        let mut agents = AgentSet::new(true);
        agents.world.gates = player.gates;
        agents.master = Some(player.as_master(stage.content()));
        let mut past = VecDeque::with_capacity(CATCH_UP_TICKS as usize);
        past.extend(agents.master);
        let faction = player.build(stage.content()).faction;
        Timeline {
            rules,
            tick: first - 1,
            view: Tick(0),
            applied: 0,
            player,
            agents,
            dangers: Dangers::new(faction),
            zones: Zones::new(faction, first),
            past,
            judged_motion: None,
            strikes: Vec::new(),
            has_hit: false,
            touching: Vec::new(),
        }
    }

    /// The last tick lived.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn view(&self) -> Tick {
        self.view
    }

    /// How many stimuli have been applied.
    pub fn applied(&self) -> u32 {
        self.applied
    }

    pub fn player(&self) -> &Player {
        &self.player
    }

    /// The player's body as enemies perceive it.
    pub fn body(&self, content: &Content) -> MasterBody {
        let velocity = self.agents.master.map_or(Vec3::ZERO, |master| master.velocity);
        MasterBody { velocity, ..self.player.as_master(content) }
    }

    /// The motion in which the latest tick's blows met the player, before any replaced it with a
    /// stagger or a death.
    pub fn judged_motion(&self) -> Option<Playing> {
        self.judged_motion
    }

    /// Lets the client of an uncompensated room overwrite its player's state with the server's.
    pub fn player_mut(&mut self) -> &mut Player {
        &mut self.player
    }

    pub fn agents(&self) -> &AgentSet {
        &self.agents
    }

    /// See [`AgentSet::trace`].
    pub fn trace(&mut self, enemy: crate::id::EnemyId, on: bool) {
        self.agents.trace(enemy, on);
    }

    pub fn dangers(&self) -> &Dangers {
        &self.dangers
    }

    pub fn zones(&self) -> &[HeldZone] {
        self.zones.held()
    }

    pub fn ground<'a>(&self, stage: &'a Stage) -> Ground<'a> {
        stage.ground(self.agents.world.gates, self.tick)
    }

    /// Whether an attack is under way that could reach the player.
    pub fn is_under_attack(&self, stage: &Stage) -> bool {
        self.dangers.is_threatening()
            || self
                .agents
                .granted()
                .filter_map(|enemy| enemy.body.motion(stage.content(), enemy.tick))
                .any(|(motion, _)| motion.can_harm(stage.content()))
    }

    /// A digest of all that the client and its mirror must agree on. It leaves out the enemies that
    /// are catching up, which only the mirror has.
    pub fn checksum(&self) -> u32 {
        let AgentSet { world, bystanders, turns, flights, .. } = &self.agents;
        let own = (
            self.tick,
            self.view,
            self.applied,
            &self.player,
            &self.dangers,
            &self.zones,
            world,
            bystanders,
            turns,
            flights,
        );
        let sum = self.agents.granted().fold(codec::digest(0, &own), codec::digest);
        (sum ^ (sum >> 32)) as u32
    }

    /// Lives the next tick, for a player who has touched nothing on a screen.
    pub fn step<'s>(
        &mut self,
        stage: &Stage,
        frame: &Frame,
        stimuli: impl IntoIterator<Item = &'s Stimulus>,
        events: &mut Vec<Event>,
    ) {
        self.begin_step(stage, frame, stimuli, events);
        self.finish_step(stage, &[], events);
    }

    /// Lives the next tick as far as it can be displayed. `frame.tick` and `frame.applied` are the
    /// caller's to check.
    pub fn begin_step<'s>(
        &mut self,
        stage: &Stage,
        frame: &Frame,
        stimuli: impl IntoIterator<Item = &'s Stimulus>,
        events: &mut Vec<Event>,
    ) {
        let usage = budget::measure(|| self.live(stage, frame, stimuli, events));
        self.report(usage, events);
    }

    /// Lands the tick's [`strikes`](Timeline::strikes), given what they touched on the player's screen.
    pub fn finish_step(&mut self, stage: &Stage, touches: &[Touch], events: &mut Vec<Event>) {
        let usage = budget::measure(|| {
            self.land(stage, touches, events);
            self.settle_shots(stage, events);
        });
        self.report(usage, events);
    }

    fn report(&self, usage: budget::Usage, events: &mut Vec<Event>) {
        let me = BodyId::Player(self.player.id);
        events.extend(usage.limits().map(|limit| Event::Limit(me, limit)));
    }

    /// Reads a word of each part that every step uses. A server takes many timelines in turn, so none
    /// is in the cache when its step begins. See [`Agent::preload`].
    #[inline]
    fn preload(&self) -> u32 {
        let AgentSet { members, world, bystanders, .. } = &self.agents;
        let oldest = self.past.front().map_or(0, |body| body.id.0);
        let earlier = self.past.iter().nth_back(VELOCITY_TICKS - 1).map_or(0, |body| body.id.0);
        let others = bystanders.bodies.iter().step_by(3).fold(0, |sum, body| sum ^ body.kind);
        let first = members.first().is_some_and(|member| member.granted);
        let gates = world.gates.first_word() ^ self.player.gates.first_word();
        let player = self.player.body.health as u32 ^ self.player.body.modifiers.len() as u32;
        oldest
            ^ earlier
            ^ u32::from(others)
            ^ u32::from(first)
            ^ gates
            ^ player
            ^ self.dangers.preload()
    }

    fn live<'s>(
        &mut self,
        stage: &Stage,
        frame: &Frame,
        stimuli: impl IntoIterator<Item = &'s Stimulus>,
        events: &mut Vec<Event>,
    ) {
        let (content, now) = (stage.content(), self.tick + 1);
        std::hint::black_box(self.preload());
        // The action is judged before the stimuli, which the game could not have known of when it
        // acted.
        if frame.input.action.is_some_and(|motion| !self.player.can_begin(motion, content, now)) {
            events.push(Event::Violation(Violation::Action));
        }
        // A new hazard counts from the first tick that this frame reveals, so that a view which leaps
        // ahead passes over none of it.
        self.view = frame.view.clamp(self.view, self.view + 1);
        self.dangers.forget_spent();
        self.zones.forget_spent();
        let was_alive = self.player.body.is_alive();
        for stimulus in stimuli {
            self.apply(stage, stimulus, events);
        }
        (self.tick, self.view) = (now, self.view.max(frame.view));

        let input = self.outside_solids(frame.input, stage);
        let violation = self.player.live(&input, self.ground(stage), self.rules.corrects, now);
        events.extend(violation.map(Event::Violation));
        let mut master = self.player.as_master(content);
        let earlier = self.past.iter().nth_back(VELOCITY_TICKS - 1);
        if let Some(earlier) = earlier.filter(|it| it.position.within(master.position, TELEPORT)) {
            let moved = master.position - earlier.position;
            master.velocity = moved.map(|axis| axis / VELOCITY_TICKS as i32);
        }
        if self.past.len() == CATCH_UP_TICKS as usize {
            self.past.pop_front();
        }
        self.past.push_back(master);
        self.agents.master = Some(master);

        self.strike(stage, events);
        self.begin_hold(stage, events);
        let before = events.len();
        self.agents.step(stage, now, events);
        let mut index = 0;
        events.retain(|event| {
            index += 1;
            match event {
                Event::Committed(hazard) if index > before => self.hold_own(*hazard, content),
                _ => true,
            }
        });
        self.land_swings(stage, events);
        self.carry(stage);
        self.judge(stage, was_alive, events);
        self.agents.release(stage, events);
    }

    /// Holds what this timeline has just launched, and says whether the room is to hear of it now. A
    /// ray waits until it is known where it stops.
    fn hold_own(&mut self, hazard: Hazard, content: &Content) -> bool {
        match hazard {
            Hazard::Swing(_) => true,
            Hazard::Shot(shot) => {
                self.dangers.hold_shot(shot, true, self.tick, content);
                shot.ray().is_none()
            }
            Hazard::Zone(zone) => self.zones.hold(zone, true, content),
        }
    }

    /// Tells the room of this tick's rays, and leaves a zone and a noise where each own shot has ended.
    fn settle_shots(&mut self, stage: &Stage, events: &mut Vec<Event>) {
        let (ground, now) = (self.ground(stage), self.tick);
        let mut noises = Vec::new();
        for (shot, last) in self.dangers.own_spent_shots() {
            if let Round::Projectile(id) = shot.round
                && let Some(range) = ground.content.projectiles[id].noise
            {
                let (by, place) = (shot.attack.by, shot.position(last, ground.content));
                noises.push(Noise { by, faction: shot.faction, place, range, gives_away: false });
            }
            if shot.ray().is_some() {
                events.push(Event::Committed(Hazard::Shot(shot)));
            } else if let Some(zone) = PlacedZone::left_by(&shot, last, ground, now)
                && self.zones.hold(zone, true, ground.content)
            {
                events.push(Event::Committed(Hazard::Zone(zone)));
            }
        }
        noises.into_iter().for_each(|noise| self.make_noise(noise, stage, events));
    }

    fn make_noise(&mut self, noise: Noise, stage: &Stage, events: &mut Vec<Event>) {
        self.agents.hear(stage, &noise, events);
        events.push(Event::Noise(noise));
    }

    /// `input`, held out of this timeline's solid enemies. Those of others are the client's to avoid.
    fn outside_solids(&self, input: PlayerInput, stage: &Stage) -> PlayerInput {
        let content = stage.content();
        if !self.rules.corrects || !stage.has_solids() {
            return input;
        }
        let solids = (self.agents.members.iter())
            .filter(|it| it.granted && it.agent.data(content).solid && it.agent.body.is_alive())
            .map(|it| it.agent.hurtboxes(content).cylinder());
        let walker = self.player.cylinder(content);
        let walker = Cylinder { radius: walker.radius - SOLID_SLACK, ..walker };
        PlayerInput { position: solid::slide(walker, input.position, solids), ..input }
    }

    fn apply(&mut self, stage: &Stage, stimulus: &Stimulus, events: &mut Vec<Event>) {
        let (content, now) = (stage.content(), self.tick + 1);
        self.applied = self.applied.wrapping_add(1);
        match stimulus {
            Stimulus::Grant(agent) => {
                // The mirror has had the enemy since the release; the client meets it only now.
                let index = (self.agents.index(agent.id))
                    .unwrap_or_else(|| self.catch_up(stage, Agent::clone(agent), events));
                let member = &mut self.agents.members[index];
                member.granted = true;
                member.agent.hold = now + MIN_HOLD;
                self.dangers.drop_swings_of(agent.id);
                events.push(Event::Granted(agent.id));
            }
            Stimulus::Enemy(enemy, order) => self.agents.order(stage, *enemy, order, events),
            Stimulus::Player(order) => order.apply(&mut self.player, content, now, events),
            Stimulus::Swing(swing) => self.agents.notice_swing(stage, *swing),
            Stimulus::World(world) => self.agents.world.clone_from(world),
            Stimulus::Bystanders(others) => self.agents.bystanders.clone_from(others),
            Stimulus::Hazard(Hazard::Zone(zone)) => _ = self.zones.hold(*zone, false, content),
            Stimulus::HazardEnd(HazardId::Zone(zone), _) => self.zones.end(*zone),
            Stimulus::Hazard(hazard) => self.dangers.hold(*hazard, self.view, content),
            Stimulus::HazardEnd(hazard, at) => self.dangers.end(*hazard, *at),
            Stimulus::Shown(hazard, until) => self.dangers.show_until(*hazard, *until),
            Stimulus::Rekey(key) => self.agents.rekey(*key),
        }
    }

    /// Puts an enemy on a mirror ahead of its grant, so that observers see no pause.
    pub fn adopt(&mut self, stage: &Stage, agent: Agent, events: &mut Vec<Event>) {
        self.catch_up(stage, agent, events);
    }

    /// Runs an enemy up to this timeline's tick, against the player's body as it was at each.
    fn catch_up(&mut self, stage: &Stage, mut agent: Agent, events: &mut Vec<Event>) -> usize {
        // Only a closed timeline or a false grant is older; skipping keeps the loop bounded.
        agent.tick = agent.tick.max(self.tick - 2 * CATCH_UP_TICKS);
        let (from, present) = (agent.tick, self.agents.master);
        let index = self.agents.insert(agent, false);
        for tick in from.until(self.tick) {
            let age = self.tick.since(tick) as usize;
            self.agents.master = self.past.get(self.past.len().saturating_sub(age + 1)).copied();
            self.agents.live(stage, index, None, events);
        }
        self.agents.master = present;
        index
    }

    /// Ends the timeline, giving up its player and its enemies as they stand.
    pub fn close(mut self) -> (Player, impl Iterator<Item = Agent>) {
        self.player.held = None;
        (self.player, self.agents.into_agents())
    }
}
