//! What a player who knows the enemies' moves can tell is about to hit them.

use aggro_client::display::{Animation, Figure, Volume};
use aggro_client::event::{Attack, Part};
use aggro_client::telegraph::telegraphs;
use aggro_client::units::{Point, metres, turn};
use aggro_sim::content::{CueKind, Hitbox, Motion, WindowKind};
use aggro_sim::math::Len;
use aggro_sim::pack::Stage;

use super::outlook::Outlook;
use crate::contact::{Placed, Rod, Slice, Target, ground_distance, heading};

/// How much further than an attack reaches a wary player still reacts to it.
const WARINESS: f32 = 0.9;
/// The distance in metres beyond which a player does not watch for a swing.
const ATTENTION: f32 = 14.0;
/// A hitbox that is live for more frames than this may take a while to arrive.
const LINGERING: u16 = 20;
/// The metres by which a course may start from elsewhere than its figure is drawn.
const LEEWAY: f32 = 1.0;

#[derive(Clone, Copy)]
pub(super) struct Threat {
    pub attack: Attack,
    /// Ticks until the attack lands.
    pub ticks: f32,
    pub from: Point,
    pub parryable: bool,
    pub guardable: bool,
}

/// For each motion of a stage, the distance beyond which it threatens no player unless it is stretched.
/// That rules out most of a crowd at a glance.
#[derive(Default)]
pub(super) struct Horizons {
    stage: Option<Stage>,
    metres: Vec<f32>,
}

impl Horizons {
    pub fn learn(&mut self, stage: &Stage) {
        let content = stage.content();
        if self.stage.as_ref().is_some_and(|known| std::ptr::eq(known.content(), content)) {
            return;
        }
        self.stage = Some(stage.clone());
        let sizes = content
            .classes
            .rows()
            .iter()
            .map(|class| Target::of([0.0; 3], &class.build).bounds().1);
        let girth = sizes.fold(0.0, f32::max) + 2.0 * WARINESS;
        let horizon = |motion: &Motion| {
            let has_ray = motion.cues.iter().any(|cue| matches!(cue.kind, CueKind::Ray { .. }));
            let swung = range(motion, 0, 1.0).map_or(0.0, |range| range + girth);
            if has_ray { f32::INFINITY } else { swung }
        };
        self.metres = content.motions.rows().iter().map(horizon).collect();
    }

    fn holds(&self, enemy: &Figure, now: Animation, me: &Figure) -> bool {
        let horizon = self.metres[usize::from(now.motion.0)] * now.stretch.max(1.0);
        ground_distance(enemy.position, me.position) < horizon
    }
}

pub(super) fn threats<'a>(
    sees: &'a Outlook,
    horizons: &'a Horizons,
) -> impl Iterator<Item = Threat> + 'a {
    let Outlook { me, display, content, .. } = *sees;
    let attackers = display.enemies.iter().filter_map(|enemy| Some((enemy, enemy.animation?)));
    let swings = (attackers
        .filter(|(enemy, now)| horizons.holds(enemy, *now, me) && sees.is_foe(enemy)))
    .filter_map(|(enemy, now)| swing(enemy, now, sees).or_else(|| ray(enemy, now, sees)));
    let shots = display.shots.iter().filter(|shot| shot.hostile).filter_map(move |shot| {
        let speed = ground_distance(shot.from, shot.position);
        let distance = ground_distance(shot.position, me.position);
        if speed == 0.0 || distance > speed * 60.0 {
            return None;
        }
        let off = turn(heading(shot.from, shot.position), heading(shot.position, me.position));
        (off.cos() > 0.0 && off.sin().abs() * distance < WARINESS).then(|| Threat {
            attack: shot.attack,
            ticks: (distance - 0.6) / speed,
            from: shot.position,
            parryable: false,
            guardable: !content.hits[content.projectiles[shot.projectile].hit].unguardable,
        })
    });
    swings.chain(shots)
}

fn swing(enemy: &Figure, now: Animation, sees: &Outlook) -> Option<Threat> {
    let (motion, frame) = (&sees.content.motions[now.motion], now.frame as u16);
    let hit = |hitbox: &Hitbox| &sees.content.hits[motion.groups[usize::from(hitbox.group)]];
    let coming = motion.hitboxes.iter().filter(|it| frame <= it.frames.last && !hit(it).is_aid());
    let next = coming.min_by_key(|hitbox| hitbox.frames.first)?;
    let is_roving = next.frames.last - next.frames.first > LINGERING || motion.stretch.is_some();
    let (next, frames) = match is_roving {
        true => arrival(enemy, motion, sees)?,
        false => is_in_reach(enemy, motion, next, sees.me)
            .then(|| (next, f32::from(next.frames.first) - now.frame))?,
    };
    Some(Threat {
        attack: Attack { by: enemy.id, start: now.start, part: Part::Group(next.group) },
        ticks: frames / now.rate,
        from: enemy.position,
        parryable: motion.is_open(WindowKind::Parryable, next.frames.first),
        guardable: !hit(next).unguardable && hit(next).grab.is_none(),
    })
}

/// Whether a brief hitbox may reach the player, by a glance at its size and its body's travel.
fn is_in_reach(enemy: &Figure, motion: &Motion, hitbox: &Hitbox, me: &Figure) -> bool {
    let distance = ground_distance(enemy.position, me.position);
    if distance > ATTENTION {
        return false;
    }
    let frame = enemy.animation.map_or(0, |now| now.frame as usize);
    let steps = motion.root.iter().take(usize::from(hitbox.frames.last) + 1).skip(frame);
    let travel: f32 = steps.map(|step| metres(step.z).abs()).sum();
    let reach = hitbox.shapes.first().map_or(0.0, |shape| metres(shape.reach()));
    let facing_away = turn(enemy.facing, heading(enemy.position, me.position)).abs() > 1.2;
    distance <= reach + WARINESS + if facing_away { 0.0 } else { travel }
}

/// The hitbox of a charge, a spin or a leap that will come by the player, and the frames until it does.
fn arrival<'m>(enemy: &Figure, motion: &'m Motion, sees: &Outlook) -> Option<(&'m Hitbox, f32)> {
    let body = Target::of(sees.me.position, sees.build(sees.me)).shrunk(-WARINESS / 3.0)?;
    let now = enemy.animation?;
    if sees.distance(enemy.position)
        > range(motion, now.frame as usize, now.stretch)? + body.bounds().1
    {
        return None;
    }
    let course = telegraphs(&enemy.stance(), sees.session.stage(), sees.display.gates);
    let first = course.into_iter().find(|telegraph| match telegraph.volume {
        Volume::Capsule { from, to, radius } => body.meets(Placed::Rod(Rod { from, to, radius })),
        Volume::Arc { base, radius, height, heading, half_width } => {
            body.meets(Placed::Slice(Slice { base, radius, height, heading, half_width }))
        }
        _ => false,
    })?;
    Some((motion.hitboxes.get(usize::from(first.hitbox))?, first.frames_until))
}

/// A distance from its body that no hitbox of a motion gets beyond, from `frame` on.
fn range(motion: &Motion, frame: usize, stretch: f32) -> Option<f32> {
    let steps = motion.root.iter().skip(frame);
    let travel: i64 = steps.map(|step| step.x.wide().abs() + step.z.wide().abs()).sum();
    let shapes = motion.hitboxes.iter().flat_map(|hitbox| &hitbox.shapes);
    let reach = metres(shapes.map(|shape| shape.reach()).max()?);
    Some(travel as f32 / Len::PER_METRE as f32 * stretch.max(1.0) + reach + LEEWAY)
}

/// A ray that the enemy is about to fire, along an aim that passes near the player.
fn ray(enemy: &Figure, now: Animation, sees: &Outlook) -> Option<Threat> {
    let cues = sees.content.motions[now.motion].cues.iter();
    let mut coming = (0..).zip(cues).filter(|(_, cue)| now.frame < f32::from(cue.frame));
    coming.find_map(|(number, cue)| {
        let CueKind::Ray { ray, muzzle } = cue.kind else { return None };
        let (ray, at) = (&sees.content.rays[ray], sees.me.position);
        let (hit, distance) = (&sees.content.hits[ray.hit], sees.distance(enemy.position));
        let off = turn(enemy.aim.unwrap_or(enemy.facing), heading(enemy.position, at));
        let is_aimed =
            off.cos() > 0.0 && off.sin().abs() * distance < WARINESS + metres(ray.radius);
        (is_aimed && !hit.is_aid() && distance < metres(ray.range + muzzle.z) + WARINESS).then(
            || Threat {
                attack: Attack { by: enemy.id, start: now.start, part: Part::Shot(number) },
                ticks: (f32::from(cue.frame) - now.frame) / now.rate,
                from: enemy.position,
                parryable: false,
                guardable: !hit.unguardable,
            },
        )
    })
}
