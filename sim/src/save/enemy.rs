//! One enemy. Its route and its place in a crowd are worked out afresh, and so are not kept.

use serde::{Deserialize, Serialize};

use super::body::SavedBody;
use super::{Impossible, Loader, PLAYER, SavedId, quoted, require};
use crate::agent::{Agent, Focus};
use crate::body::Playing;
use crate::brain::{Fingerprints, SavedBrain};
use crate::dice::Dice;
use crate::duty::{Duty, Posting, Round};
use crate::id::EnemyId;
use crate::math::{Angle, Vec3};
use crate::pack::Stage;
use crate::senses::SavedSenses;
use crate::tick::Tick;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedEnemy {
    pub id: u32,
    kind: String,
    /// An enemy that jumps or falls is saved where it will land.
    at: Vec3,
    flies: bool,
    home: Vec3,
    aim: Option<Angle>,
    body: SavedBody,
    motion: Option<SavedMotion>,
    /// The tick at which the corpse is removed.
    removal: Option<Tick>,
    dice: Dice,
    target: Option<SavedId>,
    /// Whether the brain chose the target, and whether mastership follows it.
    target_by_brain: bool,
    hands_off: bool,
    senses: SavedSenses,
    duty: SavedDuty,
    brain: SavedBrain,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedMotion {
    name: String,
    start: Tick,
    rate: u8,
    stretch: u16,
    descent: i16,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedDuty {
    squad: Option<String>,
    role: Option<String>,
    strength: u8,
    follows_player: bool,
    route: Option<String>,
    /// The route that the enemy is patrolling, and its next waypoint.
    round: Option<(String, u16)>,
    station: Option<Vec3>,
}

impl SavedEnemy {
    pub fn of(agent: &Agent, stage: &Stage, prints: &mut Fingerprints) -> SavedEnemy {
        let (content, level, body) = (stage.content(), stage.level(), &agent.body);
        let (kind, focus) = (agent.data(content), agent.wish.unwrap_or(agent.focus));
        let flies = body.spot.is_flying();
        let playing = body.playing.filter(|_| flies || body.spot.is_on_floor() || !body.is_alive());
        SavedEnemy {
            id: agent.id.0,
            kind: kind.name.clone(),
            at: if flies { body.position() } else { level.beneath(body.spot).position },
            flies,
            home: level.beneath(agent.home).position,
            aim: body.aim,
            body: SavedBody::of(body, &kind.build, content),
            motion: playing.map(|Playing { motion, start, rate, stretch, descent }| {
                let name = content.motions[motion].name.clone();
                SavedMotion { name, start, rate, stretch, descent }
            }),
            removal: agent.removal,
            dice: agent.dice,
            target: focus.target.map(Into::into),
            target_by_brain: focus.by_brain,
            hands_off: focus.handoff,
            senses: SavedSenses::of(&agent.senses),
            duty: SavedDuty::of(&agent.duty, stage),
            brain: SavedBrain::of(agent, stage, prints),
        }
    }

    /// The enemy, unless the pack no longer has its kind.
    pub fn load(
        &self,
        prints: &mut Fingerprints,
        loader: &mut Loader,
    ) -> Result<Option<Agent>, Impossible> {
        let (stage, now) = (loader.stage, loader.now);
        let (kinds, then) = (&stage.content().kinds, "those of that kind are gone");
        let Some(id) = loader.find(kinds, "enemy", &self.kind, then) else { return Ok(None) };
        let (kind, whose) = (&kinds[id], &format!("the enemy {}", quoted(&self.kind)));
        require(self.at.is_in_world(), "a place outside the world")?;
        let spot = match (self.flies, kind.build.flight) {
            (true, Some(_)) => stage.level().spot_at(self.at, true),
            (true, None) => {
                loader.note(format!("{whose} no longer flies, so it stands on the floor"));
                stage.level().nearest(self.at)
            }
            (false, _) => loader.floor(self.at, whose)?,
        };
        let mut agent = Agent::new(stage, EnemyId(self.id), id, spot, 0, now);
        (agent.home, agent.dice) =
            (loader.floor(self.home, &format!("the home of {whose}"))?, self.dice);
        self.body.load(&mut agent.body, &kind.build, whose, loader)?;
        require(agent.body.is_alive() == self.removal.is_none(), "a corpse")?;
        agent.removal = self.removal;
        agent.body.aim = kind.aim_rate.map(|_| self.aim.unwrap_or(self.body.facing));
        if let Some(motion) = &self.motion {
            agent.body.playing = motion.load(loader)?;
        }
        agent.senses = self.senses.load()?;
        self.duty.load(&mut agent.duty, loader);
        agent.focus = Focus { target: self.target.map(Into::into), ..Focus::default() };
        if self.brain.load(&mut agent, prints, loader)? {
            (agent.focus.by_brain, agent.focus.handoff) = (self.target_by_brain, self.hands_off);
        }
        require(agent.fits(stage), "an enemy")?;
        Ok(Some(agent))
    }
}

impl SavedMotion {
    /// The motion, unless it has yet to strike: the player would not have seen its wind-up.
    fn load(&self, loader: &mut Loader) -> Result<Option<Playing>, Impossible> {
        let (content, &SavedMotion { start, rate, stretch, descent, .. }) =
            (loader.stage.content(), self);
        let Some(motion) = loader.find(&content.motions, "motion", &self.name, "it has ended")
        else {
            return Ok(None);
        };
        let playing = Playing { motion, start, rate, stretch, descent };
        require(playing.fits(content) && start <= loader.now + 1, "a motion")?;
        let (motion, frame) = (&content.motions[motion], playing.frame(loader.now));
        let may_strike = motion.hitboxes.iter().any(|hitbox| frame <= hitbox.frames.last)
            || motion.cues.iter().any(|cue| cue.kind.launches() && frame <= cue.frame);
        Ok((!may_strike).then_some(playing))
    }
}

impl SavedDuty {
    fn of(duty: &Duty, stage: &Stage) -> SavedDuty {
        let (content, Posting { role, strength, friend }) = (stage.content(), duty.posting);
        let route = |at: u16| Some(stage.level().routes().get(usize::from(at))?.name.clone());
        SavedDuty {
            squad: duty.squad.and_then(|id| Some(content.squads.get(id)?.name.clone())),
            role: role.and_then(|id| content.roles.get(id).cloned()),
            strength,
            follows_player: friend.is_some(),
            route: duty.route.and_then(route),
            round: duty.round.and_then(|round| Some((route(round.route)?, round.step))),
            station: duty.station.map(|place| place.get()),
        }
    }

    /// What the save does not give stays as a new enemy has it.
    fn load(&self, duty: &mut Duty, loader: &mut Loader) {
        let (content, routes) = (loader.stage.content(), loader.stage.level().routes());
        let squad = self.squad.as_ref();
        let squad =
            squad.and_then(|it| loader.find(&content.squads, "squad", it, "it is disbanded"));
        let role = self.role.as_ref();
        let role = role.and_then(|it| loader.find(&content.roles, "role", it, "no one holds it"));
        let mut route = |name: &String| {
            let found = routes.iter().position(|route| route.name == *name);
            if found.is_none() {
                loader.note(format!("the pack no longer has the route {}", quoted(name)));
            }
            u16::try_from(found?).ok()
        };
        let friend = self.follows_player.then_some(PLAYER);
        *duty = Duty {
            squad: squad.or(duty.squad),
            posting: Posting { role, strength: self.strength, friend },
            route: self.route.as_ref().and_then(&mut route),
            round: (self.round.as_ref())
                .and_then(|(name, step)| Some(Round { route: route(name)?, step: *step })),
            station: self.station.map(Into::into),
        };
    }
}
