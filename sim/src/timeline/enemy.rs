//! One tick of one enemy, and what others can do to it.

use super::aiming;
use super::flights::Flights;
use super::turns::{self, Turn};
use super::{EnemyOrder, Event};
use crate::agent::{Agent, SwingState};
use crate::body::Push;
use crate::brain::{self, Effect, Shock};
use crate::budget::{self, BRAIN_STEPS, Limit, Mark};
use crate::content::{Content, CueKind, MIN_WIND_UP, Spent};
use crate::controller::{self, Ground, Intent};
use crate::crowd::{Crowd, Steerer};
use crate::gear::Gear;
use crate::hazard::{Hazard, HazardId, Launcher, Swing, Wielder};
use crate::hit::{Aid, Blow, Part, Stance, Victim};
use crate::id::{BodyId, MotionId};
use crate::math::{Angle, Len, Vec3};
use crate::scene::Scene;
use crate::senses::{self, Noise};
use crate::world::Rough;

/// A motion that travels less than this in a tick is not charging, and no wall ends it.
const CHARGE_STEP: Len = Len::mm(20);

/// An enemy that is living the scene's tick, which is the one after its agent's.
pub(super) struct Enemy<'a> {
    pub agent: &'a mut Agent,
    pub scene: Scene<'a>,
    pub content: &'a Content,
    pub events: &'a mut Vec<Event>,
    pub effects: &'a mut Vec<Effect>,
    pub flights: &'a mut Flights,
    /// `None` while the enemy lives its ticks alone, to catch up with the others.
    pub crowd: Option<&'a mut Crowd>,
}

impl<'a> Enemy<'a> {
    #[inline]
    pub fn content(&self) -> &'a Content {
        self.content
    }

    #[inline]
    pub fn ground(&self) -> Ground<'a> {
        let (content, level, tick) = (self.content, self.scene.stage.level(), self.scene.now);
        let costs = self.agent.data(content).costs();
        Ground { content, level, gates: self.agent.gates_of(level), tick, costs }
    }

    /// Lives the tick, and gives the steps of work that it took.
    #[inline]
    pub fn live(&mut self, turn: Turn) -> u64 {
        self.scene.may_search = turn == Turn::Full { may_search: true };
        let steps = self.metered(|enemy| enemy.take_turn(turn));
        turns::charge_enemy(self.agent, steps);
        steps
    }

    /// Reports each limit that `run` reaches, and gives its steps.
    #[inline]
    fn metered(&mut self, run: impl FnOnce(&mut Self)) -> u64 {
        let usage = budget::measure(|| run(self));
        for limit in usage.limits() {
            self.events.push(Event::Limit(BodyId::Enemy(self.agent.id), limit));
        }
        usage.steps
    }

    fn take_turn(&mut self, turn: Turn) {
        let (content, now) = (self.content(), self.scene.now);
        let kind = self.agent.data(content);
        self.end_motion_in_air();
        self.agent.body.advance(&kind.build, content, now);
        self.regenerate();
        if self.agent.body.playing.is_none() {
            self.agent.swing = SwingState::default();
        }
        // A committed swing keeps the gates that its hazard was sent with.
        if let (Some(world), None) = (self.scene.world, self.agent.swing.committed)
            && !self.scene.stage.level().gates_agree(&self.agent.gates, &world.gates)
        {
            self.agent.gates = world.gates;
            self.agent.senses.forget_reach();
        }

        let (mut intent, has_turn) = (Intent::default(), matches!(turn, Turn::Full { .. }));
        if !has_turn {
            self.miss_turn(turn);
        } else if self.agent.body.is_alive() {
            self.reset_if_home();
            self.agent.lead = Rough::default();
            senses::sense(self.agent, &self.scene);
            brain::decide(self.agent, &self.scene, self.effects, &mut intent);
            self.flush_effects();
            self.change_motion(&intent);
            aiming::follow_target(self.agent, &self.scene);
            if self.agent.tumble.is_some() {
                self.agent.body.health = 0;
                self.die();
            }
        }
        if let Some(tumble) = self.agent.tumble
            && self.agent.lift() > Len::ZERO
        {
            let body = &mut self.agent.body;
            body.facing = body.facing.turned(tumble.spin.into());
            body.push = Some(Push { step: tumble.velocity.flat(), last: now });
        }

        if intent.land {
            self.let_fall();
        }

        let was_falling = self.agent.body.spot.is_falling();
        let may_aim = has_turn && !aiming::is_locked(self.agent, &self.scene);
        let speed = self.agent.body.speed(kind.build.speed_at(self.agent.body.spot), content);
        let mut nudge = Vec3::ZERO;
        if has_turn && self.agent.body.is_alive() {
            let (crowd, stage) = (self.crowd.as_deref_mut(), self.scene.stage);
            nudge = Steerer { agent: self.agent, kind, crowd, stage }.steer(&mut intent, speed);
        }
        // A ray that is locked must leave from where it was shown.
        let nudge = if may_aim { nudge } else { Vec3::ZERO };
        let body = &mut self.agent.body;
        if has_turn && nudge == Vec3::ZERO && controller::only_turns(body, &kind.build, &intent) {
            body.facing =
                intent.face.map_or(body.facing, |it| body.facing.toward(it, kind.build.turn_rate));
        } else if has_turn || self.agent.swing.committed.is_some() || body.spot.is_in_flight() {
            // Other players work out a committed swing's path for themselves, so it cannot wait.
            let (ground, body) = (self.ground(), &mut self.agent.body);
            let from = (body.position(), body.facing);
            (body.spot, body.facing) = ground.stride(body, &kind.build, speed, &intent, nudge, now);
            self.crash_if_stopped(from);
        }
        if was_falling {
            self.go_on_falling();
        }
        if let Some(crowd) = &mut self.crowd {
            crowd.update(self.agent, &kind.build);
        }
        let body = &mut self.agent.body;
        if let (Some(aim), Some(rate), true) = (body.aim, kind.aim_rate, may_aim) {
            body.aim = Some(aim.toward(intent.aim.unwrap_or(body.facing), rate));
        }
        self.agent.tick = now;
        self.agent.tracer.count_tick();
        if self.agent.body.playing.is_some() {
            self.play_cues();
            self.make_noise();
            self.commit();
        }
    }

    /// Ends a charge that a wall has held to under half of its step `from` there. It slides along a
    /// wall that it meets at a glance.
    #[inline]
    fn crash_if_stopped(&mut self, (from, facing): (Vec3, Angle)) {
        let Some(playing) = self.agent.body.playing else { return };
        let Some(crash) = self.content().motions[playing.motion].on_wall else { return };
        let step = self.ground().root(playing, facing, self.scene.now).1.flat();
        let gained = (self.agent.body.position() - from).flat().dot(step);
        if step.length_squared() >= CHARGE_STEP.squared() && gained < step.dot(step) / 2 {
            self.force(Some(crash));
        }
    }

    fn regenerate(&mut self) {
        let (content, now, enemy) = (self.content(), self.scene.now, self.agent.id);
        if self.agent.body.regenerates_at(now) && !self.agent.senses.awaits_reset {
            let floor = self.agent.health_floor(content);
            let tell = |by, lost| self.events.push(Event::Poisoned { enemy, by, lost });
            self.agent.body.regenerate(content, now, floor, tell);
        }
    }

    /// Makes whole an enemy that a leash has brought home, once the room can hear of it.
    fn reset_if_home(&mut self) {
        let senses = &mut self.agent.senses;
        if senses.awaits_reset && !senses.returning && !self.scene.is_catching_up() {
            senses.awaits_reset = false;
            self.force(None);
            self.shock(Shock::Stagger);
            if self.agent.brain.phase() > 0 {
                self.events.push(Event::Effect(self.agent.id, Effect::Phase(0)));
            }
            self.agent.restore(self.scene.stage);
            self.events.push(Event::Restored(self.agent.id));
        }
    }

    /// An enemy that is catching up is heard by no one.
    fn make_noise(&mut self) {
        let (body, by) = (&self.agent.body, BodyId::Enemy(self.agent.id));
        if let Some(range) = body.noise(self.content(), self.scene.now)
            && !self.scene.is_catching_up()
        {
            let (faction, place) = (self.agent.data(self.content()).build.faction, body.position());
            self.events.push(Event::Noise(Noise { by, faction, place, range, gives_away: true }));
        }
    }

    fn miss_turn(&mut self, turn: Turn) {
        senses::put_off(self.agent, self.scene.stage, self.scene.now);
        budget::reach(Limit::Turns);
        if turn == Turn::Cancelled && self.agent.body.is_attacking(self.content(), self.scene.now) {
            budget::reach(Limit::Attacks);
            self.force(None);
        }
    }

    fn change_motion(&mut self, intent: &Intent) {
        let (content, now) = (self.content(), self.scene.now);
        if intent.cancel && self.agent.body.is_free(content, now) {
            self.force(None);
        }
        let Some(motion) = intent.begin else { return };
        let wind_up = content.motions.get(motion).and_then(|motion| motion.wind_up());
        if wind_up.is_some_and(|frames| frames < MIN_WIND_UP || !self.scene.may_attack(self.agent))
        {
            return;
        }
        let build = &self.agent.data(content).build;
        if self.agent.body.begin(motion, build, content, now) {
            // However hastened, a wind-up outlasts the blending that hides a handoff.
            if let (Some(playing), Some(frames)) = (&mut self.agent.body.playing, wind_up) {
                let fastest = u32::from(frames) * 100 / u32::from(MIN_WIND_UP);
                playing.rate = playing.rate.min(fastest.try_into().unwrap_or(u8::MAX));
            }
            self.end_swing();
        }
    }

    fn play_cues(&mut self) {
        let (content, now) = (self.content(), self.scene.now);
        let (start, build) = (Mark::now(), &self.agent.data(content).build);
        let (by, power) = (BodyId::Enemy(self.agent.id), self.agent.body.power(content));
        for (number, cue) in self.agent.body.cues(content, now) {
            match cue {
                CueKind::Revive { radius, percent } => {
                    budget::spend(128);
                    let at = self.agent.body.position();
                    self.events.push(Event::Raising { by, at, radius, percent });
                }
                _ if !cue.launches() => self.agent.body.play_own_cue(cue, build, content, now),
                _ if start.spent() >= BRAIN_STEPS => budget::reach(Limit::Attacks),
                _ if !self.flights.has_room_for(self.agent.id, cue.numbers(content)) => {
                    budget::reach(Limit::EnemyShots);
                }
                _ => self.launch(number, cue, power),
            }
        }
    }

    fn launch(&mut self, number: u8, cue: CueKind, power: u16) {
        let (content, body) = (self.content(), &self.agent.body);
        let build = &self.agent.data(content).build;
        let wielder = Wielder {
            by: BodyId::Enemy(self.agent.id),
            faction: build.faction,
            position: body.position(),
            height: build.height,
            facing: body.aim.unwrap_or(body.facing),
            power,
        };
        // A projectile can be outrun, so it is pitched at the target as they stand at its launch.
        let mark = match cue {
            CueKind::Shoot { .. } => aiming::mark(self.agent, &self.scene),
            _ => self.agent.mark.map(Rough::get),
        };
        let (pitch, ground, now) = (body.pitch, self.ground(), self.scene.now);
        let is_flying = body.spot.is_flying();
        Launcher { wielder, pitch, mark, is_flying, ground, now }.launch(number, cue, |hazard| {
            let last = if let Hazard::Shot(shot) = hazard { shot.last() } else { now };
            self.flights.add(self.agent.id, now, last);
            self.events.push(Event::Committed(hazard));
        });
        if cue.hit(content).is_some_and(|hit| !content.hits[hit].is_aid()) {
            self.agent.body.spend(Spent::Dealing, content);
        }
    }

    /// Commits the next swing, once nothing can steer it.
    fn commit(&mut self) {
        let (content, now) = (self.content(), self.scene.now);
        let Some((motion, frame)) = self.agent.body.motion(content, now) else { return };
        if motion.tracking(frame).is_some() {
            self.agent.swing.committed = None;
        } else if self.agent.swing.committed.is_none()
            && motion.swing_from(frame).is_some()
            && let Some(swing) = swing_of(self.agent, content)
        {
            self.agent.swing.committed = Some((now, swing.live(content).1));
            self.events.push(Event::Committed(Hazard::Swing(swing)));
        }
    }

    /// Replaces the motion, whatever its windows.
    pub fn force(&mut self, motion: Option<MotionId>) {
        self.agent.body.force(motion, self.scene.now);
        self.end_swing();
        if self.agent.body.spot.is_leaping() {
            self.let_fall();
        }
    }

    fn end_swing(&mut self) {
        let swing = std::mem::take(&mut self.agent.swing);
        if let Some((commit, _)) = swing.committed.filter(|(_, last)| self.scene.now <= *last) {
            let hazard = HazardId::Swing(self.agent.id, commit);
            self.events.push(Event::HazardEnded(hazard, self.scene.now));
        }
    }

    pub fn obey(&mut self, order: &EnemyOrder) {
        if self.agent.body.is_alive() {
            self.metered(|enemy| enemy.carry_out(order));
        }
        if *order == EnemyOrder::Despawn {
            self.agent.removal = Some(self.scene.now);
        }
    }

    fn carry_out(&mut self, order: &EnemyOrder) {
        match order {
            EnemyOrder::Blow(blow) => self.suffer(blow),
            EnemyOrder::Parried => self.stagger(),
            EnemyOrder::Landed => self.agent.body.spend(Spent::Dealing, self.content()),
            EnemyOrder::Claim { ticket, granted } => {
                self.agent.brain.answer_claim(*ticket, *granted);
            }
            EnemyOrder::Damage(points) => self.harm(*points),
            EnemyOrder::Heal(points) => self.agent.body.heal(*points),
            EnemyOrder::Teleport(spot) => {
                self.force(None);
                self.shock(Shock::Stagger);
                let agent = &mut *self.agent;
                (agent.body.spot, agent.home) = (*spot, *spot);
                (agent.body.push, agent.route, agent.avoidance) = Default::default();
                agent.senses.forget_reach();
            }
            EnemyOrder::Scale { health, damage } => {
                self.agent.scale(*health, *damage, self.content());
            }
            EnemyOrder::Tip(tip) => senses::tell(self.agent, *tip, self.content(), self.scene.now),
            EnemyOrder::Post(posting) => self.agent.duty.posting = *posting,
            EnemyOrder::LetGo => self.force(None),
            EnemyOrder::Despawn => {
                self.agent.body.health = 0;
                self.force(None);
                self.shock(Shock::Death);
            }
        }
    }

    fn suffer(&mut self, blow: &Blow) {
        #[cfg(aggro_faults)]
        if crate::faults::swallows(blow.attack) {
            return;
        }
        let (content, now) = (self.content(), self.scene.now);
        let (me, hit) = (BodyId::Enemy(self.agent.id), &content.hits[blow.hit]);
        if !self.admit(blow) {
            return;
        }
        let (build, floor) = (&self.agent.data(content).build, self.agent.health_floor(content));
        let (body, gear) = (&mut self.agent.body, &Gear::default());
        if hit.is_aid() {
            return self.events.push(Event::Aided(me, Aid::give(blow, body, content, now)));
        }
        let mut stance = Stance::of(body, content, now);
        stance.invulnerable |= self.agent.senses.awaits_reset;
        let bearing = (blow.from.get() - body.position()).heading();
        let (verdict, reaction) =
            Victim { body, build, content, stance, floor, gear, now }.suffer(blow, bearing);
        self.events.push(Event::Verdict(me, verdict));
        senses::provoke(self.agent, blow.attack.by, hit, verdict.damage, now);
        if !self.agent.body.is_alive() {
            self.die();
        } else if let Some(motion) = reaction {
            self.react(motion);
        } else if verdict.staggers {
            self.stagger();
        }
    }

    /// Says whether a blow is new. Only a swing can come twice: a shot is spent as it lands.
    fn admit(&mut self, blow: &Blow) -> bool {
        let struck = &mut self.agent.struck;
        if struck.contains(&blow.attack) {
            return false;
        }
        if let Part::Group(_) = blow.attack.part {
            if struck.is_full() {
                // The master's own swings are tested again on every tick, so they are forgotten last.
                let master = self.scene.master.map(|master| BodyId::Player(master.id));
                let others = struck.iter().position(|attack| Some(attack.by) != master);
                struck.remove(others.unwrap_or(0));
            }
            struck.push(blow.attack);
        }
        true
    }

    fn harm(&mut self, points: i32) {
        let floor = self.agent.health_floor(self.content());
        let lost = self.agent.body.lose(points, floor);
        self.events.push(Event::Harmed(BodyId::Enemy(self.agent.id), lost));
        if !self.agent.body.is_alive() {
            self.die();
        }
    }

    fn stagger(&mut self) {
        let (content, build) = (self.content(), &self.agent.data(self.content()).build);
        if let Some(motion) = build.stagger
            && !self.agent.body.is_reacting(build, content, self.scene.now)
        {
            self.react(motion);
        }
    }

    /// Plays a motion that a blow has forced, which interrupts whatever the brain was doing.
    fn react(&mut self, motion: MotionId) {
        if !self.bring_down() {
            self.force(Some(motion));
        }
        self.shock(Shock::Stagger);
    }

    fn die(&mut self) {
        let kind = self.agent.data(self.content());
        if !self.bring_down() {
            self.force(kind.build.death);
            self.let_fall();
        }
        self.agent.removal.get_or_insert(self.scene.now + kind.corpse_ticks.into());
        self.shock(Shock::Death);
        self.events.push(Event::Died(BodyId::Enemy(self.agent.id)));
    }

    fn shock(&mut self, shock: Shock) {
        brain::shock(self.agent, &self.scene, shock, self.effects);
        self.flush_effects();
    }

    fn flush_effects(&mut self) {
        if !self.effects.is_empty() {
            let id = self.agent.id;
            self.events.extend(self.effects.drain(..).map(|effect| Event::Effect(id, effect)));
        }
    }
}

/// The motion that an enemy is playing, as a swing at its own tick.
pub(super) fn swing_of(agent: &Agent, content: &Content) -> Option<Swing> {
    let body = &agent.body;
    Some(Swing {
        enemy: agent.id,
        kind: agent.kind,
        playing: body.playing?,
        tick: agent.tick,
        spot: body.spot,
        facing: body.facing,
        gates: agent.gates,
        power: body.power(content),
    })
}
