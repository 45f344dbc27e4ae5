//! The one controller. A brain, a bot and a gamepad all move a body by giving it an intent.

use crate::body::{Body, Playing};
use crate::content::{Build, Content};
use crate::crowd::Errand;
use crate::id::MotionId;
use crate::level::{Costs, Gates, Level, LinkId, Spot};
use crate::math::{Angle, Len, Pitch, Ratio, Vec3};
use crate::pack::Stage;
use crate::tick::Tick;

/// What a body is asked to do during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Intent {
    /// The step to take. It is shortened to the body's speed.
    pub travel: Vec3,
    /// Where to turn to, at the body's turn rate, or in a motion at its tracking rate.
    pub face: Option<Angle>,
    /// Where to turn the aim to. Without one, the aim follows the facing.
    pub aim: Option<Angle>,
    /// How far above level a player aims. An enemy's pitch follows its target by itself.
    pub pitch: Pitch,
    /// Keeps a player's charge going.
    pub is_holding: bool,
    /// A motion to begin, if the body is free and can pay for it.
    pub begin: Option<MotionId>,
    /// Ends the motion under way, if it is in a cancel window.
    pub cancel: bool,
    /// A jump link to take, if the body plays no motion and stands at its start.
    pub jump: Option<LinkId>,
    /// The height for a flier to make for while it plays no motion, in place of its own altitude. One
    /// that is on the floor takes off.
    pub climb: Option<Len>,
    /// Lets a flier drop to the floor.
    pub land: bool,
    /// Where an enemy's step leads, which tells a crowd how it may be bent.
    pub errand: Option<Errand>,
}

/// Whether a [`stride`](Ground::stride) with no nudge would do no more than turn the body at its own
/// rate, as it does for most of a crowd.
#[inline]
pub(crate) fn only_turns(body: &Body, build: &Build, intent: &Intent) -> bool {
    (intent.travel == Vec3::ZERO && intent.jump.is_none())
        && (body.playing.is_none() && body.push.is_none())
        && (body.is_alive() && build.flight.is_none() && !body.spot.is_in_flight())
}

/// What a body moves through.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub content: &'a Content,
    pub level: &'a Level,
    pub gates: Gates,
    /// The tick that places the level's platforms.
    pub tick: Tick,
    /// Keeps a body from walking onto forbidden floor. Root motion and knockback can take it there.
    pub costs: Costs<'a>,
}

impl Stage {
    pub fn ground(&self, gates: Gates, tick: Tick) -> Ground<'_> {
        Ground { content: self.content(), level: self.level(), gates, tick, costs: Costs::Ignored }
    }
}

impl Ground<'_> {
    /// How far along the segment the first wall, floor, closed gate or platform lies, if there is one.
    pub fn ray(self, from: Vec3, to: Vec3) -> Option<Ratio> {
        let fixed = self.level.ray(from, to, self.gates);
        fixed.into_iter().chain(self.level.platform_ray(from, to, self.tick)).min()
    }

    /// Where `intent` takes `body` during `now`, after any motion has begun. `nudge` is an outside
    /// push, which a committed swing ignores.
    #[inline]
    pub fn stride(
        self,
        body: &Body,
        build: &Build,
        speed: Len,
        intent: &Intent,
        nudge: Vec3,
        now: Tick,
    ) -> (Spot, Angle) {
        if body.spot.is_in_flight() {
            return (self.level.fly(body.spot), body.facing);
        }
        if let Some(link) = intent.jump.filter(|_| body.playing.is_none() && body.is_alive())
            && let Some(spot) = self.level.jump(body.spot, link, build.radius, self.gates)
        {
            return (spot, (self.level.links()[link].to - body.position()).heading());
        }
        let (facing, step) = self.step(body, build, speed, intent, nudge, now);
        if self.level.has_terrain() && self.only_walks(body, step, now) {
            let disc = self.level.disc(build.radius, &self.gates).with(self.costs);
            return (self.level.slide_disc(body.spot, step, disc), facing);
        }
        (self.moved(body.spot, step, build), facing)
    }

    /// Whether a step is along the floor, and owes nothing to root motion or knockback.
    fn only_walks(self, body: &Body, step: Vec3, now: Tick) -> bool {
        let is_rooted = |playing| self.root(playing, body.facing, now).1 == Vec3::ZERO;
        (step != Vec3::ZERO && step.y == Len::ZERO && body.spot.is_on_floor())
            && body.push.is_none()
            && body.playing.is_none_or(is_rooted)
    }

    /// The facing and the step of a [`stride`](Ground::stride), before the level has its say.
    #[inline]
    pub(crate) fn step(
        self,
        body: &Body,
        build: &Build,
        speed: Len,
        intent: &Intent,
        nudge: Vec3,
        now: Tick,
    ) -> (Angle, Vec3) {
        let turn = |rate| intent.face.map_or(body.facing, |goal| body.facing.toward(goal, rate));
        let pushed = body.push.map_or(Vec3::ZERO, |push| push.step);
        match body.playing.zip(body.motion(self.content, now)) {
            None if body.is_alive() => {
                let own = intent.travel.flat().limited(speed) + self.climb(body, build, intent);
                (turn(build.turn_rate), own + nudge + pushed)
            }
            None => (body.facing, pushed),
            Some((playing, (motion, frame))) => match motion.tracking(frame) {
                None if motion.swing_from(frame).is_some() => self.root(playing, body.facing, now),
                tracking => {
                    let (facing, root) =
                        self.root(playing, turn(tracking.unwrap_or_default()), now);
                    let pace = speed.scaled(motion.steering.into(), 100);
                    (facing, root + intent.travel.flat().limited(pace) + nudge + pushed)
                }
            },
        }
    }

    /// One tick of a committed swing. Only the motion and the level decide it, which is what lets
    /// every other player work out the same path.
    pub fn follow(
        self,
        playing: Playing,
        from: Spot,
        facing: Angle,
        build: &Build,
        now: Tick,
    ) -> (Spot, Angle) {
        if from.is_in_flight() {
            return (self.level.fly(from), facing);
        }
        let (facing, step) = self.root(playing, facing, now);
        (self.moved(from, step, build), facing)
    }

    /// The facing and the step that a motion's root gives at `now`.
    pub fn root(self, playing: Playing, mut facing: Angle, now: Tick) -> (Angle, Vec3) {
        let motion = &self.content.motions[playing.motion];
        let mut step = Vec3::ZERO;
        for frame in playing.new_frames(now) {
            facing =
                facing.turned(motion.turn.get(usize::from(frame)).copied().unwrap_or(0).into());
            let mut root = motion.root.get(usize::from(frame)).copied().unwrap_or_default();
            if let Some(frames) = motion.stretch.map(|it| it.frames).filter(|it| it.contains(frame))
            {
                root.z = root.z.scaled(playing.stretch.into(), Playing::UNSTRETCHED.into());
                let count = i32::from(frames.last - frames.first) + 1;
                root.y = root.y - Len::metres(1).scaled(playing.descent.into(), count * 100);
            }
            step += root.rotated(facing);
        }
        (facing, step)
    }

    /// A flier's step toward the height that it wants.
    #[inline]
    fn climb(self, body: &Body, build: &Build, intent: &Intent) -> Vec3 {
        let Some(flight) = build.flight else { return Vec3::ZERO };
        let own = || self.level.beneath(body.spot).position.y + flight.altitude;
        let goal = intent.climb.or_else(|| body.spot.is_flying().then(own));
        let most = body.speed(flight.climb, self.content);
        Vec3::up(goal.map_or(Len::ZERO, |goal| (goal - body.position().y).clamp(-most, most)))
    }

    /// Where a step takes a body. Only one that flies or leaps can leave the floor.
    #[inline]
    pub(crate) fn moved(self, from: Spot, step: Vec3, build: &Build) -> Spot {
        if step == Vec3::ZERO {
            from
        } else if build.flight.is_some() && (from.is_flying() || step.y > Len::ZERO) {
            self.level.soar(from, step, build.hull(self.gates))
        } else if build.leaps {
            self.level.leap(from, step, build.hull(self.gates))
        } else {
            self.level.slide(from, step, build.radius, self.gates)
        }
    }
}
