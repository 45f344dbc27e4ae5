//! Hits on the player.

use super::dangers::group_bit;
use super::enemy::swing_of;
use super::{EnemyOrder, Event, Stimulus, Timeline};
use crate::budget::{self, Limit, SWEEP_STEPS};
use crate::content::WindowKind;
use crate::hazard::{Hazard, HazardId, Strike};
use crate::hit::{Aid, Attack, Outcome, Part, Stance, Verdict, Victim};
use crate::hurtbox::Impact;
use crate::id::BodyId;
use crate::math::Angle;
use crate::pack::Stage;
use crate::player::Held;
use crate::tick::Tick;

impl Timeline {
    /// Tests the timeline's own enemies in the present, and everyone else's at the view. A player is
    /// not judged in the tick of their revival, so that they are shown alive before any blow.
    pub(super) fn judge(&mut self, stage: &Stage, was_alive: bool, events: &mut Vec<Event>) {
        let (content, now) = (stage.content(), self.tick);
        self.judged_motion = self.player.body.playing;
        let exposed = self.rules.judges && was_alive && self.player.body.is_alive();
        let (body, ground) = (exposed.then(|| self.player.hurtboxes(content)), self.ground(stage));
        let (me, faction) = (BodyId::Player(self.player.id), self.player.build(content).faction);
        let mut touches = std::mem::take(&mut self.touching);
        for member in &mut self.agents.members {
            let agent = &mut member.agent;
            let Some((_, last)) = agent.swing.committed.filter(|_| agent.tick == now) else {
                continue;
            };
            let Some((swing, body)) = swing_of(agent, content).zip(body) else { continue };
            let side = agent.data(content).build.faction;
            for strike in swing.strikes(content).filter(|it| it.reaches(me, faction, content)) {
                #[cfg(aggro_faults)]
                if crate::faults::passes_over(&strike, &self.player, content, now) {
                    continue;
                }
                let bit = group_bit(strike.blow.attack);
                if agent.swing.judged & bit == 0
                    && let Some(impact) = body.meet(&strike, ground)
                {
                    agent.swing.judged |= bit;
                    touches.push((strike, impact));
                }
            }
            if now != last || side == faction {
                continue;
            }
            let motion = &content.motions[swing.playing.motion];
            for hitbox in motion
                .hitboxes
                .iter()
                .filter(|hitbox| hitbox.frames.first <= swing.playing.frame(now))
            {
                let (by, part) = (BodyId::Enemy(agent.id), Part::Group(hitbox.group));
                let attack = Attack { by, start: swing.playing.start, part };
                let hit = motion.groups[usize::from(hitbox.group)];
                if agent.swing.judged & group_bit(attack) == 0 && !content.hits[hit].is_aid() {
                    agent.swing.judged |= group_bit(attack);
                    events.push(Event::Verdict(me, Verdict::new(attack, hit, Outcome::Missed)));
                }
            }
        }
        self.dangers.sweep(stage, now, self.view, (body, ground), &mut touches);
        let evades = self.player.body.is_in(WindowKind::Invulnerable, content, now);
        let sprung = |attack| events.push(Event::HazardEnded(HazardId::Zone(attack), now + 1));
        self.zones.sweep(
            (now, self.view),
            body.map(|it| (it, evades)),
            ground,
            &mut touches,
            sprung,
        );
        self.take_blows(stage, &touches, events);
        touches.clear();
        self.touching = touches;
    }

    fn take_blows(&mut self, stage: &Stage, touches: &[(Strike, Impact)], events: &mut Vec<Event>) {
        if touches.is_empty() {
            return;
        }
        let (content, now) = (stage.content(), self.tick);
        let (me, build) = (BodyId::Player(self.player.id), self.player.build(content));
        let stance = Stance::of(&self.player.body, content, now);
        let (mut staggered, mut reaction) = (false, None);
        for (strike, impact) in touches {
            #[cfg(aggro_faults)]
            let stance =
                crate::faults::stance(stance, strike, &self.player, self.ground(stage), now);
            let (blow, body) = (strike.blow_at(*impact, content), &mut self.player.body);
            if content.hits[blow.hit].is_aid() {
                if body.is_alive() {
                    events.push(Event::Aided(me, Aid::give(&blow, body, content, now)));
                    self.stop(strike, *impact, stage, events);
                }
                continue;
            }
            let (bearing, gear) = (strike.approach.bearing(body.position()), &self.player.gear);
            let mut victim = Victim { body, build, content, stance, floor: 0, gear, now };
            let (verdict, asked) = victim.suffer(&blow, bearing);
            (staggered, reaction) = (staggered || verdict.staggers, reaction.or(asked));
            events.push(Event::Verdict(me, verdict));
            let Some(enemy) = blow.attack.by.enemy() else { continue };
            match verdict.outcome {
                Outcome::Parried => self.agents.order(stage, enemy, &EnemyOrder::Parried, events),
                Outcome::Hit | Outcome::Guarded if strike.is_shot() => {
                    self.stop(strike, *impact, stage, events);
                }
                Outcome::Hit | Outcome::Guarded if matches!(blow.attack.part, Part::Group(_)) => {
                    self.agents.order(stage, enemy, &EnemyOrder::Landed, events);
                    if content.hits[blow.hit].grab.is_some() && self.player.held.is_none() {
                        self.player.held =
                            Some(Held { by: enemy, attack: blow.attack, hit: blow.hit });
                        staggered = true;
                    }
                }
                _ => {}
            }
        }
        if !self.player.body.is_alive() {
            self.player.held = None;
            self.player.body.force(build.death, now);
            events.push(Event::Died(me));
        } else if reaction.is_some() {
            self.player.body.force(reaction, now);
        } else if staggered && (build.stagger.is_some() || self.player.held.is_some()) {
            self.player.body.force(build.stagger, now);
        }
    }

    /// Ends a shot that has met the player, unless it pierces.
    fn stop(&mut self, strike: &Strike, impact: Impact, stage: &Stage, events: &mut Vec<Event>) {
        let attack = strike.blow.attack;
        if strike.is_shot() && strike.capacity(stage.content()) == 1 {
            let end = self.dangers.stop_shot(attack, impact.depth);
            events.extend(end.map(|at| Event::HazardEnded(HazardId::Shot(attack), at)));
        }
    }

    /// Starts the hold of an enemy whose grab landed last tick, which had to be displayed first.
    pub(super) fn begin_hold(&mut self, stage: &Stage, events: &mut Vec<Event>) {
        let Some(held) = self.player.held else { return };
        let grabbing = |index: &usize| {
            let agent = &self.agents.members[*index].agent;
            agent.body.playing.is_some_and(|playing| playing.start == held.attack.start)
        };
        if let Some(index) = self.agents.index(held.by).filter(grabbing) {
            let motion = stage.content().hits[held.hit].grab.map(|grab| grab.motion);
            self.agents.enemy(stage, index, events).force(motion);
        }
    }

    /// Carries a held player, or lets go once the hold has ended for any reason.
    pub(super) fn carry(&mut self, stage: &Stage) {
        let Some(held) = self.player.held else { return };
        let holder = self.agents.get(held.by).zip(stage.content().hits[held.hit].grab);
        let Some((enemy, grab)) = holder.filter(|(enemy, grab)| {
            enemy.body.playing.is_some_and(|playing| playing.motion == grab.motion)
        }) else {
            self.player.held = None;
            return;
        };
        let (body, radius) = (&enemy.body, self.player.build(stage.content()).radius);
        let spot = stage.level().slide(
            body.spot,
            grab.hold.flat().rotated(body.facing),
            radius,
            enemy.gates,
        );
        self.player.body.facing = body.facing + Angle::HALF;
        self.player.place(spot, self.tick);
        self.player.lift = grab.hold.y;
    }

    /// Takes up the committed swings of this timeline's own enemies, and all that the `unapplied`
    /// stimuli say of other hazards, their ends included. The server does this as it closes a timeline.
    pub fn hold_every_hazard(&mut self, stage: &Stage, unapplied: &[Stimulus]) {
        let content = stage.content();
        for stimulus in unapplied {
            match *stimulus {
                Stimulus::Hazard(hazard) => self.dangers.hold(hazard, Tick(0), content),
                Stimulus::HazardEnd(hazard, at) => self.dangers.end(hazard, at),
                Stimulus::Shown(hazard, until) => self.dangers.show_until(hazard, until),
                _ => {}
            }
        }
        for swing in self.agents.committed_swings(stage) {
            self.dangers.hold(Hazard::Swing(swing), Tick(0), content);
        }
    }

    /// Judges the hazards held here to their ends, against the player's last body. The server does
    /// this to a timeline that has stalled under attack too often.
    pub fn judge_absent(&mut self, stage: &Stage, events: &mut Vec<Event>) {
        let content = stage.content();
        let body = self.player.body.is_alive().then(|| self.player.hurtboxes(content));
        let ground = self.ground(stage);
        let mut touches = Vec::new();
        let usage = budget::measure(|| {
            let _allowance = budget::allow(SWEEP_STEPS, Limit::Hazards);
            self.dangers.sweep(stage, Tick::NEVER, Tick::NEVER, (body, ground), &mut touches);
        });
        self.report(usage, events);
        let already_judged = |attack: Attack| {
            attack.by.enemy().and_then(|enemy| self.agents.get(enemy)).is_some_and(|agent| {
                agent.body.playing.is_some_and(|playing| playing.start == attack.start)
                    && agent.swing.judged & group_bit(attack) != 0
            })
        };
        touches.retain(|(strike, _)| !already_judged(strike.blow.attack));
        // A stall in mid-dodge must not hold the dodge's invulnerability open.
        self.player.body.playing = None;
        self.take_blows(stage, &touches, events);
    }
}
