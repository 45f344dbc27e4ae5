//! What a player who knows the enemies' moves can tell is about to hit them.

use aggro_client::display::{Display, Figure};
use aggro_client::event::{Attack, Part};
use aggro_client::units::{Point, metres, turn};
use aggro_sim::content::{Content, WindowKind};

use crate::contact::{ground_distance, heading};

/// How much further than an attack reaches a wary player still reacts to it.
const WARINESS: f32 = 0.9;
/// The distance in metres beyond which a player does not watch for a swing.
const ATTENTION: f32 = 14.0;

#[derive(Clone, Copy)]
pub(crate) struct Threat {
    pub attack: Attack,
    /// Ticks until the attack lands.
    pub ticks: f32,
    pub from: Point,
    pub parryable: bool,
    pub guardable: bool,
}

pub(crate) fn threats<'a>(
    me: &'a Figure,
    display: &'a Display,
    content: &'a Content,
) -> impl Iterator<Item = Threat> + 'a {
    let swings = display.enemies.iter().filter_map(|enemy| swing(me, enemy, content));
    let shots = display.shots.iter().filter(|shot| shot.hostile).filter_map(|shot| {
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

fn swing(me: &Figure, enemy: &Figure, content: &Content) -> Option<Threat> {
    let now = enemy.animation?;
    let distance = ground_distance(enemy.position, me.position);
    if distance > ATTENTION {
        return None;
    }
    let (motion, frame) = (&content.motions[now.motion], now.frame as u16);
    let coming = motion.hitboxes.iter().filter(|hitbox| frame <= hitbox.frames.last);
    let next = coming.min_by_key(|hitbox| hitbox.frames.first)?;
    let steps = motion.root.iter().take(usize::from(next.frames.last) + 1).skip(frame.into());
    let travel: f32 = steps.map(|step| metres(step.z).abs()).sum();
    let reach = next.shapes.first().map_or(0.0, |shape| metres(shape.reach()));
    let facing_away = turn(enemy.facing, heading(enemy.position, me.position)).abs() > 1.2;
    if distance > reach + WARINESS + if facing_away { 0.0 } else { travel } {
        return None;
    }
    let hit = &content.hits[motion.groups[usize::from(next.group)]];
    Some(Threat {
        attack: Attack { by: enemy.id, start: now.start, part: Part::Group(next.group) },
        ticks: (f32::from(next.frames.first) - now.frame) / now.rate,
        from: enemy.position,
        parryable: motion.is_open(WindowKind::Parryable, next.frames.first),
        guardable: !hit.unguardable && hit.grab.is_none(),
    })
}
