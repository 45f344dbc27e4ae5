//! One tick of one enemy, and what others can do to it.

use super::{EnemyOrder, Event};
use crate::body::Push;
use crate::brain::{self, Effect, Shock};
use crate::capsule::{Capsule, SwingState};
use crate::content::{Content, CueKind, MIN_WIND_UP};
use crate::controller::{Ground, Intent};
use crate::hazard::{Hazard, HazardId, Launch, Shot, Swing, Wielder};
use crate::hit::{Blow, Stance, Victim};
use crate::id::{BodyId, MotionId};
use crate::math::{Len, Vec3};
use crate::scene::Scene;
use crate::senses;

/// Where on a target a shot is aimed, above its feet.
const CHEST: Len = Len::metres(1);

/// An enemy at the tick after its capsule's, which is the scene's.
pub(super) struct Enemy<'a> {
    pub capsule: &'a mut Capsule,
    pub scene: Scene<'a>,
    pub events: &'a mut Vec<Event>,
    pub effects: &'a mut Vec<Effect>,
}

impl<'a> Enemy<'a> {
    fn content(&self) -> &'a Content {
        self.scene.stage.content()
    }

    fn ground(&self) -> Ground<'a> {
        Ground {
            content: self.content(),
            level: self.scene.stage.level(),
            gates: self.capsule.gates,
        }
    }

    pub fn live(&mut self, nudge: Vec3) {
        let (content, now) = (self.content(), self.scene.now);
        let kind = self.capsule.data(content);
        self.capsule.body.advance(&kind.build, content, now);
        if self.capsule.body.playing.is_none() {
            self.capsule.swing = SwingState::default();
        }
        // A committed swing keeps the gates that its hazard was sent with.
        if let (Some(world), None) = (self.scene.world, self.capsule.swing.committed) {
            self.capsule.gates = world.gates;
        }

        let mut intent = Intent::default();
        if self.capsule.body.is_alive() {
            senses::sense(self.capsule, &self.scene);
            intent = brain::think(self.capsule, &self.scene, self.effects);
            self.flush_effects();
            self.change_motion(&intent);
            if self.capsule.tumble.is_some() {
                self.capsule.body.health = 0;
                self.die();
            }
        }
        if let Some(tumble) = self.capsule.tumble.filter(|_| self.capsule.lift() > Len::ZERO) {
            let body = &mut self.capsule.body;
            body.facing = body.facing.turned(tumble.spin.into());
            body.push = Some(Push { step: tumble.velocity.flat(), last: now });
        }

        let ground = self.ground();
        let body = &mut self.capsule.body;
        let speed = body.speed(kind.build.speed, content);
        (body.spot, body.facing) = ground.stride(body, &kind.build, speed, &intent, nudge, now);
        if let (Some(aim), Some(rate)) = (body.aim, kind.aim_rate) {
            body.aim = Some(aim.toward(intent.aim.unwrap_or(body.facing), rate));
        }
        self.capsule.tick = now;
        self.capsule.tracer.count_tick();
        if self.capsule.body.playing.is_some() {
            self.play_cues();
            self.commit();
        }
    }

    fn change_motion(&mut self, intent: &Intent) {
        let (content, now) = (self.content(), self.scene.now);
        if intent.cancel && self.capsule.body.is_free(content, now) {
            self.force(None);
        }
        let Some(motion) = intent.begin else { return };
        let wind_up = content.motions.get(motion).and_then(|motion| motion.wind_up());
        if wind_up
            .is_some_and(|frames| frames < MIN_WIND_UP || !self.scene.may_attack(self.capsule))
        {
            return;
        }
        let build = &self.capsule.data(content).build;
        if self.capsule.body.begin(motion, build, content, now) {
            // However hastened, a wind-up outlasts the blending that hides a handoff.
            if let (Some(playing), Some(frames)) = (&mut self.capsule.body.playing, wind_up) {
                let fastest = u32::from(frames) * 100 / u32::from(MIN_WIND_UP);
                playing.rate = playing.rate.min(fastest.try_into().unwrap_or(u8::MAX));
            }
            self.end_swing();
        }
    }

    fn play_cues(&mut self) {
        let (content, now) = (self.content(), self.scene.now);
        for (cue, kind) in self.capsule.body.cues(content, now) {
            let body = &mut self.capsule.body;
            match kind {
                CueKind::Heal(points) => body.heal(points),
                CueKind::Modifier(modifier) => body.modify(modifier, content, now),
                CueKind::Revive { radius, percent } => {
                    let (by, at) = (BodyId::Enemy(self.capsule.id), body.position());
                    self.events.push(Event::Raising { by, at, radius, percent });
                }
                CueKind::Shoot { projectile, muzzle, spread } => {
                    let wielder = Wielder {
                        by: BodyId::Enemy(self.capsule.id),
                        faction: content.kinds[self.capsule.kind].build.faction,
                        position: body.position(),
                        facing: body.aim.unwrap_or(body.facing),
                        power: body.power(content),
                    };
                    let feet = senses::target_position(self.capsule, &self.scene);
                    let mark = feet.map(|feet| feet + Vec3::up(CHEST));
                    let launch = Launch { cue, projectile, muzzle, spread };
                    let shot = Shot::launch(wielder, launch, mark, self.ground(), now);
                    self.events.push(Event::Committed(Hazard::Shot(shot)));
                }
            }
        }
    }

    /// Commits the next swing, once nothing can steer it.
    fn commit(&mut self) {
        let (content, now) = (self.content(), self.scene.now);
        let Some((motion, frame)) = self.capsule.body.motion(content, now) else { return };
        if motion.tracking(frame).is_some() {
            self.capsule.swing.committed = None;
        } else if self.capsule.swing.committed.is_none()
            && motion.swing_from(frame).is_some()
            && let Some(swing) = swing_of(self.capsule, content)
        {
            self.capsule.swing.committed = Some((now, swing.live(content).1));
            self.events.push(Event::Committed(Hazard::Swing(swing)));
        }
    }

    /// Replaces the motion, whatever its windows.
    pub fn force(&mut self, motion: Option<MotionId>) {
        self.capsule.body.force(motion, self.scene.now);
        self.end_swing();
    }

    fn end_swing(&mut self) {
        let swing = std::mem::take(&mut self.capsule.swing);
        if let Some((commit, _)) = swing.committed.filter(|(_, last)| self.scene.now <= *last) {
            let hazard = HazardId::Swing(self.capsule.id, commit);
            self.events.push(Event::HazardEnded(hazard, self.scene.now));
        }
    }

    pub fn obey(&mut self, order: &EnemyOrder) {
        if self.capsule.body.is_alive() {
            self.carry_out(order);
        }
        if *order == EnemyOrder::Despawn {
            self.capsule.removal = Some(self.scene.now);
        }
    }

    fn carry_out(&mut self, order: &EnemyOrder) {
        match order {
            EnemyOrder::Blow(blow) => self.suffer(blow),
            EnemyOrder::Parried => self.stagger(),
            EnemyOrder::Claim { ticket, granted } => {
                self.capsule.brain.answer_claim(*ticket, *granted);
            }
            EnemyOrder::Damage(points) => self.harm(*points),
            EnemyOrder::Heal(points) => self.capsule.body.heal(*points),
            EnemyOrder::Teleport(spot) => {
                self.force(None);
                self.shock(Shock::Stagger);
                let capsule = &mut *self.capsule;
                (capsule.body.spot, capsule.home) = (*spot, *spot);
                (capsule.body.push, capsule.route) = Default::default();
            }
            EnemyOrder::Scale { health, damage } => {
                self.capsule.scale(*health, *damage, self.content());
            }
            EnemyOrder::LetGo => self.force(None),
            EnemyOrder::Despawn => {
                self.capsule.body.health = 0;
                self.force(None);
                self.shock(Shock::Death);
            }
        }
    }

    fn suffer(&mut self, blow: &Blow) {
        let (content, now) = (self.content(), self.scene.now);
        let struck = &mut self.capsule.struck;
        if struck.contains(&blow.attack) {
            return;
        }
        if struck.is_full() {
            // The master's own swings are tested again on every tick, so they are forgotten last.
            let master = self.scene.master.map(|master| BodyId::Player(master.id));
            let others = struck.iter().position(|attack| Some(attack.by) != master);
            struck.remove(others.unwrap_or(0));
        }
        struck.push(blow.attack);

        let (build, floor) = (&self.capsule.data(content).build, self.health_floor());
        let body = &mut self.capsule.body;
        let stance = Stance::of(body, content, now);
        let (verdict, staggered) = Victim { body, build, content, stance, floor, now }.suffer(blow);
        self.events.push(Event::Verdict(BodyId::Enemy(self.capsule.id), verdict));
        senses::provoke(self.capsule, blow.attack.by, verdict.damage, now);
        if !self.capsule.body.is_alive() {
            self.die();
        } else if staggered {
            self.stagger();
        }
    }

    fn harm(&mut self, points: i32) {
        let lost = points.min(self.capsule.body.health.saturating_sub(self.health_floor())).max(0);
        self.capsule.body.health -= lost;
        self.events.push(Event::Harmed(BodyId::Enemy(self.capsule.id), lost));
        if !self.capsule.body.is_alive() {
            self.die();
        }
    }

    fn health_floor(&self) -> i32 {
        let capsule = &*self.capsule;
        capsule.brain.health_floor(capsule.brain_data(self.content()), capsule.body.max_health)
    }

    fn stagger(&mut self) {
        if let Some(motion) = self.capsule.data(self.content()).build.stagger {
            self.force(Some(motion));
            self.shock(Shock::Stagger);
        }
    }

    fn die(&mut self) {
        let kind = self.capsule.data(self.content());
        self.force(kind.build.death);
        self.capsule.removal.get_or_insert(self.scene.now + kind.corpse_ticks.into());
        self.shock(Shock::Death);
        self.events.push(Event::Died(BodyId::Enemy(self.capsule.id)));
    }

    fn shock(&mut self, shock: Shock) {
        brain::shock(self.capsule, &self.scene, shock, self.effects);
        self.flush_effects();
    }

    fn flush_effects(&mut self) {
        if !self.effects.is_empty() {
            let id = self.capsule.id;
            self.events.extend(self.effects.drain(..).map(|effect| Event::Effect(id, effect)));
        }
    }
}

/// The motion that an enemy is playing, as a swing at its own tick.
pub(super) fn swing_of(capsule: &Capsule, content: &Content) -> Option<Swing> {
    let body = &capsule.body;
    Some(Swing {
        enemy: capsule.id,
        kind: capsule.kind,
        playing: body.playing?,
        tick: capsule.tick,
        spot: body.spot,
        facing: body.facing,
        gates: capsule.gates,
        power: body.power(content),
    })
}
