//! Hits between the player and the enemies, in both directions.

use super::dangers::group_bit;
use super::enemy::swing_of;
use super::{EnemyOrder, Event, Stimulus, Timeline, Touch};
use crate::budget::{self, Limit, SWEEP_STEPS};
use crate::content::CueKind;
use crate::hazard::{Hazard, HazardId, Launch, Shot, Strike};
use crate::hit::{Attack, Outcome, Part, Stance, Verdict, Victim};
use crate::id::BodyId;
use crate::math::Angle;
use crate::pack::Stage;
use crate::player::Held;
use crate::senses::SwingBegun;
use crate::tick::Tick;

impl Timeline {
    /// Works out the player's live strikes, and lands them before the enemies act, so that a stagger
    /// comes in time to stop an attack.
    pub(super) fn strike(&mut self, stage: &Stage, events: &mut Vec<Event>) {
        let (content, now) = (stage.content(), self.tick);
        let _allowance = budget::allow(SWEEP_STEPS, Limit::Strikes);
        let mut strikes = std::mem::take(&mut self.strikes);
        if let Some(playing) = self.player.body.playing {
            let wielder = self.player.wielder(content);
            if playing.start == now && content.motions[playing.motion].is_attack() {
                let (position, facing) = (wielder.position.into(), wielder.facing);
                let swing =
                    SwingBegun { by: self.player.id, motion: playing.motion, position, facing };
                self.agents.notice_swing(stage, swing);
                events.push(Event::SwingBegun(swing));
            }
            for (cue, kind) in self.player.body.cues(content, now) {
                match kind {
                    CueKind::Shoot { .. }
                        if budget::is_spent() || !self.dangers.has_room_for_players_shot() =>
                    {
                        budget::reach(Limit::PlayerShots);
                    }
                    CueKind::Shoot { projectile, muzzle, spread } => {
                        let launch = Launch { cue, projectile, muzzle, spread };
                        let shot = Shot::launch(wielder, launch, None, self.ground(stage), now);
                        self.dangers.hold_shot(shot, true, now);
                        events.push(Event::Committed(Hazard::Shot(shot)));
                    }
                    CueKind::Revive { radius, percent } => {
                        let (by, at) = (wielder.by, wielder.position);
                        events.push(Event::Raising { by, at, radius, percent });
                    }
                    CueKind::Heal(_) | CueKind::Modifier(_) => {}
                }
            }
            strikes.extend(wielder.strikes(playing, content, now));
        }
        self.dangers.fly_missiles(now, content, &mut strikes);
        self.strikes = strikes;
        self.land_strikes(stage, events);
    }

    /// Lands the player's strikes again where the enemies have moved to, which is where the tick is
    /// displayed, and passes them on for the enemies that are not here.
    pub(super) fn follow_through(&mut self, stage: &Stage, events: &mut Vec<Event>) {
        self.land_strikes(stage, events);
        events.extend(self.strikes.drain(..).map(Event::Strike));
    }

    /// Takes the player's word that a strike of the tick just lived touched an enemy on their screen.
    /// `events` are that tick's. A shot ends there, so it can hit nothing else.
    pub fn touch(&mut self, touch: Touch, events: &mut Vec<Event>) {
        let attack =
            Attack { by: BodyId::Player(self.player.id), start: touch.start, part: touch.part };
        if !events.iter().any(|it| matches!(it, Event::Strike(live) if live.blow.attack == attack))
        {
            return;
        }
        // A hit group can have several hitboxes live at once, and any of them may be the one.
        for index in 0..events.len() {
            if let Event::Strike(strike) = events[index]
                && strike.blow.attack == attack
            {
                events.push(Event::Touched(strike, touch.enemy));
            }
        }
        if let Some(at) = self.dangers.stop_shot(attack) {
            events.push(Event::HazardEnded(HazardId::Shot(attack), at));
        }
    }

    /// Tests the player's strikes against the enemies whose grant is applied. A shot hits the first
    /// in its way, and is dropped.
    fn land_strikes(&mut self, stage: &Stage, events: &mut Vec<Event>) {
        let (content, mut strikes) = (stage.content(), std::mem::take(&mut self.strikes));
        let faction = self.player.build(content).faction;
        // A tick has two passes.
        let _allowance = budget::allow(SWEEP_STEPS / 2, Limit::Strikes);
        strikes.retain(|&Strike { shape, blow, .. }| {
            let mut first = None;
            for index in (0..self.agents.members.len()).take_while(|_| !budget::is_spent()) {
                let member = &self.agents.members[index];
                let (body, build) = (&member.agent.body, &member.agent.data(content).build);
                if !member.granted
                    || !body.is_alive()
                    || build.faction == faction
                    || !shape.touches(body.cylinder(build))
                {
                    continue;
                }
                if let Part::Shot(_) = blow.attack.part {
                    let own = (body.position().distance_squared(blow.from.get()), index);
                    first = Some(first.map_or(own, |first| own.min(first)));
                } else {
                    self.agents.enemy(stage, index, false, events).obey(&EnemyOrder::Blow(blow));
                }
            }
            let Some((_, index)) = first else { return true };
            self.agents.enemy(stage, index, false, events).obey(&EnemyOrder::Blow(blow));
            let end = self.dangers.stop_shot(blow.attack);
            events.extend(end.map(|at| Event::HazardEnded(HazardId::Shot(blow.attack), at)));
            false
        });
        self.strikes = strikes;
    }

    /// Tests the timeline's own enemies in the present, and everyone else's at the view. A player is
    /// not judged in the tick of their revival, so that they are shown alive before any blow.
    pub(super) fn judge(&mut self, stage: &Stage, was_alive: bool, events: &mut Vec<Event>) {
        let (content, now) = (stage.content(), self.tick);
        self.judged_motion = self.player.body.playing;
        let exposed = self.rules.judges && was_alive && self.player.body.is_alive();
        let body = exposed.then(|| self.player.cylinder(content));
        let (me, faction) = (BodyId::Player(self.player.id), self.player.build(content).faction);
        let mut touches = std::mem::take(&mut self.strikes);
        for member in &mut self.agents.members {
            let agent = &mut member.agent;
            let Some((_, last)) = agent.swing.committed.filter(|_| agent.tick == now) else {
                continue;
            };
            let Some((swing, body)) = swing_of(agent, content).zip(body) else { continue };
            if agent.data(content).build.faction == faction {
                continue;
            }
            for strike in swing.strikes(content) {
                #[cfg(aggro_faults)]
                if crate::faults::passes_over(&strike, &self.player, content, now) {
                    continue;
                }
                let bit = group_bit(strike.blow.attack);
                if agent.swing.judged & bit == 0 && strike.shape.touches(body) {
                    agent.swing.judged |= bit;
                    touches.push(strike);
                }
            }
            if now != last {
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
                if agent.swing.judged & group_bit(attack) == 0 {
                    agent.swing.judged |= group_bit(attack);
                    let hit = motion.groups[usize::from(hitbox.group)];
                    events.push(Event::Verdict(
                        me,
                        Verdict {
                            attack,
                            hit,
                            outcome: Outcome::Missed,
                            damage: 0,
                            staggers: false,
                        },
                    ));
                }
            }
        }
        self.dangers.sweep(stage, now, self.view, body, &mut touches);
        self.take_blows(stage, &touches, events);
        touches.clear();
        self.strikes = touches;
    }

    fn take_blows(&mut self, stage: &Stage, touches: &[Strike], events: &mut Vec<Event>) {
        if touches.is_empty() {
            return;
        }
        let (content, now) = (stage.content(), self.tick);
        let (me, build) = (BodyId::Player(self.player.id), self.player.build(content));
        let stance = Stance::of(&self.player.body, content, now);
        let mut staggered = false;
        for strike in touches {
            #[cfg(aggro_faults)]
            let stance = crate::faults::stance(stance, strike, &self.player, content, now);
            let Strike { blow, approach, .. } = strike;
            let body = &mut self.player.body;
            let bearing = approach.bearing(body.position());
            let verdict =
                Victim { body, build, content, stance, floor: 0, now }.suffer(blow, bearing);
            staggered |= verdict.staggers;
            events.push(Event::Verdict(me, verdict));
            let Some(enemy) = blow.attack.by.enemy() else { continue };
            match verdict.outcome {
                Outcome::Parried => self.agents.order(stage, enemy, &EnemyOrder::Parried, events),
                Outcome::Hit | Outcome::Guarded => {
                    if let Some(at) = self.dangers.stop_shot(blow.attack) {
                        events.push(Event::HazardEnded(HazardId::Shot(blow.attack), at));
                    } else if content.hits[blow.hit].grab.is_some() && self.player.held.is_none() {
                        self.player.held =
                            Some(Held { by: enemy, attack: blow.attack, hit: blow.hit });
                        staggered = true;
                    }
                }
                Outcome::Evaded | Outcome::Missed => {}
            }
        }
        if !self.player.body.is_alive() {
            self.player.held = None;
            self.player.body.force(build.death, now);
            events.push(Event::Died(me));
        } else if staggered && (build.stagger.is_some() || self.player.held.is_some()) {
            self.player.body.force(build.stagger, now);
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
            self.agents.enemy(stage, index, false, events).force(motion);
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
        let body = self.player.body.is_alive().then(|| self.player.cylinder(content));
        let mut touches = Vec::new();
        let usage = budget::measure(|| {
            let _allowance = budget::allow(SWEEP_STEPS, Limit::Hazards);
            self.dangers.sweep(stage, Tick::NEVER, Tick::NEVER, body, &mut touches);
        });
        events.extend(usage.limits().map(|it| Event::Limit(BodyId::Player(self.player.id), it)));
        let already_judged = |attack: Attack| {
            attack.by.enemy().and_then(|enemy| self.agents.get(enemy)).is_some_and(|agent| {
                agent.body.playing.is_some_and(|playing| playing.start == attack.start)
                    && agent.swing.judged & group_bit(attack) != 0
            })
        };
        touches.retain(|strike| !already_judged(strike.blow.attack));
        // A stall in mid-dodge must not hold the dodge's invulnerability open.
        self.player.body.playing = None;
        self.take_blows(stage, &touches, events);
    }
}
