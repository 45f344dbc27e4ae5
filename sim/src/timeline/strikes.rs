//! The player's own strikes: launching them, and landing them on the bodies that they touch.
//!
//! A swing is exact against this timeline's enemies. What a shot meets first may be anyone's, so it
//! lands last of all, on the nearest of those and of what the player's screen says that it touched.

use super::dangers::group_bit;
use super::{EnemyOrder, Event, Timeline, Touch};
use crate::budget::{self, Limit, SWEEP_STEPS};
use crate::content::{CueKind, Spent};
use crate::controller::Ground;
use crate::hazard::{HazardId, Launcher, Strike, Wielder};
use crate::hit::{Aid, Outcome};
use crate::hurtbox::{Hurtboxes, Impact};
use crate::id::BodyId;
use crate::math::Len;
use crate::pack::Stage;
use crate::senses::{Noise, SwingBegun};

/// A body in a shot's way. If this timeline tested it, that is the enemy at this index, met there.
type Met = (Touch, Option<(usize, Impact)>);

impl Touch {
    fn new(strike: &Strike, body: BodyId, impact: Impact) -> Touch {
        let attack = strike.blow.attack;
        let depth = if strike.is_shot() { centimetres(impact.depth) } else { 0 };
        Touch { start: attack.start, part: attack.part, body, hurtbox: impact.part, depth }
    }

    pub fn is_by(&self, strike: &Strike) -> bool {
        (self.start, self.part) == (strike.blow.attack.start, strike.blow.attack.part)
    }
}

fn centimetres(length: Len) -> u16 {
    ((length.wide() * 100) >> 16).clamp(0, 0xffff) as u16
}

impl Strike {
    /// Adds what the strike touches among `bodies` to `touches`: for a shot, only the nearest that it
    /// could hit.
    pub fn find_touches<'c>(
        &self,
        bodies: impl Iterator<Item = (BodyId, Hurtboxes<'c>)>,
        ground: Ground,
        touches: &mut Vec<(Touch, Impact)>,
    ) {
        let before = touches.len();
        touches.extend(bodies.filter_map(|(id, body)| {
            let reached =
                Some(body).filter(|it| self.reaches(id, it.build.faction, ground.content));
            let impact = reached?.meet(self, ground)?;
            Some((Touch::new(self, id, impact), impact))
        }));
        if self.is_shot() {
            touches[before..].sort_by_key(|(touch, impact)| (impact.depth, touch.body));
            touches.truncate(before + self.capacity(ground.content));
        }
    }
}

impl Timeline {
    /// The player's strikes in a step that has begun, and is not finished.
    pub fn strikes(&self) -> &[Strike] {
        &self.strikes
    }

    /// Works out the player's live strikes, and lands the swings before the enemies act, so that a
    /// stagger comes in time to stop an attack.
    pub(super) fn strike(&mut self, stage: &Stage, events: &mut Vec<Event>) {
        let (content, now) = (stage.content(), self.tick);
        let _allowance = budget::allow(SWEEP_STEPS, Limit::Strikes);
        self.strikes.clear();
        self.has_hit = false;
        if let Some(playing) = self.player.body.playing {
            let wielder = self.player.wielder(content);
            if playing.start == now && content.motions[playing.motion].can_harm(content) {
                let (position, facing) = (wielder.position.into(), wielder.facing);
                let swing =
                    SwingBegun { by: self.player.id, motion: playing.motion, position, facing };
                self.agents.notice_swing(stage, swing);
                events.push(Event::SwingBegun(swing));
            }
            if let Some(range) = self.player.body.noise(content, now) {
                let Wielder { by, faction, position: place, .. } = wielder;
                self.make_noise(
                    Noise { by, faction, place, range, gives_away: true },
                    stage,
                    events,
                );
            }
            self.play_cues(wielder, stage, events);
            self.strikes.extend(wielder.strikes(playing, content, now));
            self.aid_self(stage, events);
        }
        self.dangers.fly_missiles(now, content, &mut self.strikes);
        self.land_swings(stage, events);
    }

    fn play_cues(&mut self, wielder: Wielder, stage: &Stage, events: &mut Vec<Event>) {
        let (content, now, body) = (stage.content(), self.tick, &self.player.body);
        let launcher = Launcher {
            wielder: Wielder { facing: body.aim.unwrap_or(body.facing), ..wielder },
            pitch: body.pitch,
            mark: None,
            is_flying: false,
            ground: self.ground(stage),
            now,
        };
        for (number, cue) in body.cues(content, now) {
            if let CueKind::Revive { radius, percent } = cue {
                let (by, at) = (wielder.by, wielder.position);
                events.push(Event::Raising { by, at, radius, percent });
            }
            let Some(hit) = cue.hit(content) else { continue };
            if budget::is_spent() || !self.dangers.has_room_for_players_shots(cue.numbers(content))
            {
                budget::reach(Limit::PlayerShots);
                continue;
            }
            launcher.launch(number, cue, |hazard| {
                if self.hold_own(hazard, content) {
                    events.push(Event::Committed(hazard));
                }
            });
            if !content.hits[hit].is_aid() {
                self.player.body.spend(Spent::Dealing, content);
            }
        }
    }

    /// A hitbox that affects allies aids its own wielder too, if they are inside it.
    fn aid_self(&mut self, stage: &Stage, events: &mut Vec<Event>) {
        let (ground, content, player) = (self.ground(stage), stage.content(), &mut self.player);
        for strike in self.strikes.iter().filter(|it| content.hits[it.blow.hit].is_aid()) {
            let (attack, (start, done)) = (strike.blow.attack, player.self_aided);
            let done = if start == attack.start { done } else { 0 };
            if done & group_bit(attack) == 0
                && player.hurtboxes(content).meet(strike, ground).is_some()
            {
                player.self_aided = (attack.start, done | group_bit(attack));
                let aid = Aid::give(&strike.blow, &mut player.body, content, self.tick);
                events.push(Event::Aided(attack.by, aid));
            }
        }
    }

    /// Tests the player's swings against the enemies whose grant is applied. A tick does so twice:
    /// before the enemies move, and where they have moved to, which is where it is displayed.
    pub(super) fn land_swings(&mut self, stage: &Stage, events: &mut Vec<Event>) {
        let _allowance = budget::allow(SWEEP_STEPS / 2, Limit::Strikes);
        let (strikes, before) = (std::mem::take(&mut self.strikes), events.len());
        for strike in strikes.iter().filter(|strike| !strike.is_shot()) {
            for index in (0..self.agents.members.len()).take_while(|_| !budget::is_spent()) {
                if let Some(impact) = self.meet(strike, index, stage) {
                    self.deal(strike, impact, index, stage, events);
                }
            }
        }
        self.strikes = strikes;
        self.has_hit |= events[before..].iter().any(|event| {
            matches!(event, Event::Verdict(_, it) if matches!(it.outcome, Outcome::Hit | Outcome::Guarded))
        });
    }

    /// Where a strike touches the enemy at `index`, if it can hit that enemy here.
    #[inline]
    fn meet(&self, strike: &Strike, index: usize, stage: &Stage) -> Option<Impact> {
        let (member, content) = (&self.agents.members[index], stage.content());
        let (agent, faction) = (&member.agent, member.agent.data(content).build.faction);
        let is_open = member.granted
            && agent.body.is_alive()
            && strike.reaches(BodyId::Enemy(agent.id), faction, content)
            && !agent.struck.contains(&strike.blow.attack);
        is_open.then(|| agent.hurtboxes(content).meet(strike, self.ground(stage)))?
    }

    fn deal(
        &mut self,
        strike: &Strike,
        at: Impact,
        index: usize,
        stage: &Stage,
        events: &mut Vec<Event>,
    ) {
        let content = stage.content();
        let victim = &self.agents.members[index].agent.data(content).build;
        let blow = self.player.gear.sharpen(strike.blow_at(at, content), victim, content);
        self.agents.enemy(stage, index, events).obey(&EnemyOrder::Blow(blow));
    }

    /// Lands the tick's shots, and passes on its swings for the bodies that are not here.
    pub(super) fn land(&mut self, stage: &Stage, touches: &[Touch], events: &mut Vec<Event>) {
        let _allowance = budget::allow(SWEEP_STEPS, Limit::Strikes);
        let (content, mut strikes) = (stage.content(), std::mem::take(&mut self.strikes));
        let claims = |strike: &Strike| {
            let strike = *strike;
            touches.iter().filter(move |touch| touch.is_by(&strike))
        };
        // Every shot meets the bodies as the screen shows them, before any has made one flinch or fall.
        let shots = strikes.iter().filter(|strike| strike.is_shot());
        let paths: Vec<_> = shots.map(|shot| self.in_the_way(shot, claims(shot), stage)).collect();
        let mut paths = paths.into_iter();
        for strike in &strikes {
            if strike.is_shot() {
                self.land_shot(strike, paths.next().unwrap_or_default(), stage, events);
                continue;
            }
            // A hit group can have several hitboxes live at once, and any of them may be the one.
            for touch in claims(strike) {
                self.has_hit |= !content.hits[strike.blow.hit].is_aid();
                events.push(Event::Touched(*strike, touch.body, touch.hurtbox));
            }
        }
        // A hit that the server found by itself would not use up a modifier here, so it must not have one.
        if !self.player.body.would_spend(Spent::Dealing, content) {
            events.extend(strikes.iter().filter(|it| !it.is_shot()).map(|it| Event::Strike(*it)));
        } else if self.has_hit {
            self.player.body.spend(Spent::Dealing, content);
        }
        strikes.clear();
        self.strikes = strikes;
    }

    /// What lies in a shot's way, nearest first. A claim takes the place of the exact test of the same
    /// enemy, whom a blend may show elsewhere.
    fn in_the_way<'t>(
        &self,
        strike: &Strike,
        claims: impl Iterator<Item = &'t Touch>,
        stage: &Stage,
    ) -> Vec<Met> {
        let mut met: Vec<Met> = Vec::new();
        let is_new = |met: &[(Touch, _)], body| met.iter().all(|(known, _)| known.body != body);
        for touch in claims {
            if is_new(&met, touch.body) {
                met.push((*touch, None));
            }
        }
        for index in (0..self.agents.members.len()).take_while(|_| !budget::is_spent()) {
            let body = BodyId::Enemy(self.agents.members[index].agent.id);
            if let Some(impact) = self.meet(strike, index, stage).filter(|_| is_new(&met, body)) {
                met.push((Touch::new(strike, body, impact), Some((index, impact))));
            }
        }
        met.sort_by_key(|(touch, _)| (touch.depth, touch.body));
        met
    }

    fn land_shot(
        &mut self,
        strike: &Strike,
        mut met: Vec<Met>,
        stage: &Stage,
        events: &mut Vec<Event>,
    ) {
        let members = &self.agents.members;
        met.retain(|(_, exact)| {
            exact.is_none_or(|(index, _)| members[index].agent.body.is_alive())
        });
        let capacity = strike.capacity(stage.content());
        for &(touch, exact) in met.iter().take(capacity) {
            #[cfg(aggro_faults)]
            crate::faults::note_landing(strike, touch, self.ground(stage));
            match exact {
                Some((index, impact)) => self.deal(strike, impact, index, stage, events),
                None => events.push(Event::Touched(*strike, touch.body, touch.hurtbox)),
            }
        }
        if let Some((last, _)) = met.get(capacity - 1) {
            let (attack, depth) =
                (strike.blow.attack, Len::metres(1).scaled(last.depth.into(), 100));
            let end = self.dangers.stop_shot(attack, depth);
            events.extend(end.map(|at| Event::HazardEnded(HazardId::Shot(attack), at)));
        }
    }
}
