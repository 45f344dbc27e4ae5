//! Where an enemy's attacks go: the point that it fires at, and how far it leaps.

use crate::agent::Agent;
use crate::body::Playing;
use crate::content::{Frames, Motion};
use crate::hurtbox::SHOULDER;
use crate::math::{Len, Pitch, Vec3};
use crate::scene::Scene;
use crate::senses;

/// Where on a target a shot is aimed, above its feet.
const CHEST: Len = Len::metres(1);

/// The point on its target that the enemy would fire at now.
pub(super) fn mark(agent: &Agent, scene: &Scene) -> Option<Vec3> {
    senses::target_position(agent, scene).map(|feet| feet + agent.lead.get() + Vec3::up(CHEST))
}

/// Whether the enemy's aim is fixed. A ray cannot be outrun, so it is dodged once its tracking ends.
#[inline]
pub(super) fn is_locked(agent: &Agent, scene: &Scene) -> bool {
    let now = agent.body.motion(scene.stage.content(), scene.now);
    now.is_some_and(|(motion, frame)| {
        motion.fires_rays() && !can_steer(agent, motion, frame, scene)
    })
}

fn can_steer(agent: &Agent, motion: &Motion, frame: u16, scene: &Scene) -> bool {
    motion.tracking(frame).is_some() || agent.body.playing.is_some_and(|it| it.start == scene.now)
}

/// Brings the enemy's mark, its pitch and its leap to its target, as far as its motion allows.
#[inline]
pub(super) fn follow_target(agent: &mut Agent, scene: &Scene) {
    if agent.body.playing.is_none() && agent.body.aim.is_none() {
        (agent.mark, agent.body.pitch) = (None, Pitch::LEVEL);
    } else {
        take_aim(agent, scene);
    }
}

fn take_aim(agent: &mut Agent, scene: &Scene) {
    let playing = agent.body.motion(scene.stage.content(), scene.now);
    let launches = playing.is_some_and(|(it, _)| it.cues.iter().any(|cue| cue.kind.launches()));
    if !launches && agent.body.aim.is_none() {
        (agent.mark, agent.body.pitch) = (None, Pitch::LEVEL);
    } else if !launches || playing.is_some_and(|(it, frame)| can_steer(agent, it, frame, scene)) {
        let (mark, eye) = (mark(agent, scene), agent.body.position() + Vec3::up(SHOULDER));
        agent.mark = mark.map(Into::into);
        agent.body.pitch = mark.map_or(Pitch::LEVEL, |mark| Pitch::of(mark - eye));
    }
    if let Some((motion, frame)) = playing.filter(|_| agent.swing.committed.is_none()) {
        stretch(agent, motion, frame, scene);
    }
}

/// Scales a leap or a dive that has not begun, so that it ends at the target as they now stand.
fn stretch(agent: &mut Agent, motion: &Motion, frame: u16, scene: &Scene) {
    let Some(stretch) = motion.stretch.filter(|stretch| frame <= stretch.frames.first) else {
        return;
    };
    let Some(target) = senses::target_position(agent, scene) else { return };
    let target = target + agent.lead.get();
    let (leap, distance) =
        (motion.advance(stretch.frames), (target - agent.body.position()).flat().length());
    let run_up = motion.advance(Frames { first: frame, ..stretch.frames }) - leap;
    let wanted = (distance - stretch.short - run_up).min(stretch.most).max(Len::ZERO);
    let scale = (wanted.wide() * i64::from(Playing::UNSTRETCHED)).checked_div(leap.wide());
    if let Some((playing, scale)) = agent.body.playing.as_mut().zip(scale) {
        playing.stretch = scale.clamp(0, 0xffff) as u16;
    }
    let height = agent.body.position().y - target.y;
    if let Some((playing, above)) = agent.body.playing.as_mut().zip(motion.dive) {
        let drop = height + motion.travel(Frames { first: frame, ..stretch.frames }).y - above;
        // The descent is rounded up, so that a dive at the floor gets there.
        playing.descent = ((drop.wide() * 100 + 0xffff) >> 16).clamp(-0x7fff, 0x7fff) as i16;
    }
}
