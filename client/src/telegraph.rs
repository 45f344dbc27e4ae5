//! Where the rest of a motion's hitboxes will land.

use aggro_sim::body::Playing;
use aggro_sim::content::WindowKind;
use aggro_sim::id::HitId;
use aggro_sim::level::Gates;
use aggro_sim::math::Vec3;
use aggro_sim::pack::Stage;

use crate::display::{Stance, Volume};
use crate::units;

/// A hitbox that is still to come, placed where it will land if its body keeps its course.
///
/// A hitbox that moves while it is live gives one telegraph for each place, and together they cover
/// all that it sweeps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Telegraph {
    pub volume: Volume,
    /// Which of the motion's hitboxes this is, counting from 0.
    pub hitbox: u16,
    pub hit: HitId,
    /// The motion's frames until the hitbox is live here. Divide by the animation's `rate` for ticks.
    pub frames_until: f32,
    /// The frames for which the hitbox stays here.
    pub frames_live: u16,
    pub parryable: bool,
    pub guardable: bool,
    /// Whether the body may still turn after its target first, which would move the telegraph.
    pub tracking: bool,
}

/// The telegraphs of a displayed figure, soonest first. The body follows its root motion, and walls
/// and closed `gates` stop it.
pub fn telegraphs(figure: &Stance, stage: &Stage, gates: Gates) -> Vec<Telegraph> {
    course(figure, stage, gates).unwrap_or_default()
}

fn course(figure: &Stance, stage: &Stage, gates: Gates) -> Option<Vec<Telegraph>> {
    let (content, level, animation) = (stage.content(), stage.level(), figure.animation?);
    let (motion, shown) = (content.motions.get(animation.motion)?, animation.frame as u16);
    let last = motion.hitboxes.iter().map(|it| it.frames.last).max().filter(|it| *it > shown)?;
    let (build, ground) = (figure.build(content)?, stage.ground(gates, animation.start));
    let rate = (animation.rate * 100.0).round().max(1.0) as u8;
    let stretch = (animation.stretch * f32::from(Playing::UNSTRETCHED)).round() as u16;
    let descent = (animation.descent * 100.0).round() as i16;
    let playing =
        Playing { motion: animation.motion, start: animation.start, rate, stretch, descent };

    // A figure that is drawn between two ticks has already made part of the next one's step.
    let mut tick = playing.tick_of(shown + 1) - 1;
    let (from, to) = (f32::from(playing.frame(tick)), f32::from(playing.frame(tick + 1)));
    let (share, drawn) = ((animation.frame - from) / (to - from), units::angle(figure.facing));
    let (turned, step) = ground.root(playing, drawn, tick + 1);
    let mut facing =
        units::angle(figure.facing - units::turn(figure.facing, units::radians(turned)) * share);
    let feet =
        units::vector(figure.position) - units::vector(units::point(step).map(|it| it * share));
    let mut spot = match build.flight.is_some() || build.leaps {
        true => level.spot_at(feet, build.flight.is_some()),
        false => level.floor_under(feet).unwrap_or_else(|| level.nearest(feet)),
    };
    let lift = Vec3::up(feet.y - spot.position.y);

    let (mut found, mut tracking) = (Vec::<Telegraph>::new(), false);
    // For each hitbox, its latest entry in `found`.
    let mut latest: Vec<Option<usize>> = vec![None; motion.hitboxes.len()];
    while playing.frame(tick) <= last {
        let frame = playing.frame(tick);
        let live = (0..).zip(&motion.hitboxes).filter(|(_, it)| it.frames.contains(frame));
        for (index, hitbox) in live {
            let own = hitbox.shapes.get(usize::from(frame - hitbox.frames.first));
            let shape = own.or(hitbox.shapes.first())?.placed(spot.position + lift, facing);
            let (volume, hit) = (Volume::of(shape), motion.groups[usize::from(hitbox.group)]);
            let parryable = motion.is_open(WindowKind::Parryable, frame);
            let frames = playing.frame(tick + 1).min(hitbox.frames.last + 1) - frame;
            match latest[usize::from(index)].map(|at| &mut found[at]) {
                Some(same) if (same.volume, same.parryable) == (volume, parryable) => {
                    same.frames_live += frames;
                }
                _ => {
                    latest[usize::from(index)] = Some(found.len());
                    let dealt = &content.hits[hit];
                    found.push(Telegraph {
                        volume,
                        hitbox: index,
                        hit,
                        frames_until: f32::from(frame) - animation.frame,
                        frames_live: frames,
                        parryable,
                        guardable: !dealt.unguardable && dealt.grab.is_none(),
                        tracking,
                    });
                }
            }
        }
        tick = tick + 1;
        tracking |= motion.tracking(playing.frame(tick)).is_some();
        (spot, facing) = ground.follow(playing, spot, facing, build, tick);
    }
    found.retain(|telegraph| telegraph.frames_until > 0.0);
    Some(found)
}
