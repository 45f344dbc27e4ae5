//! What each move of a class is for, as a player would tell from trying it.

use aggro_client::units::metres;
use aggro_sim::content::{Class, Content, CueKind, Hit, Motion, WindowKind};
use aggro_sim::id::{ClassId, MeterId, MotionId};

/// The furthest from its enemy that a bot chooses to shoot, in metres.
const FURTHEST_STAND: f32 = 13.0;

/// How a move brings its hit to a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Delivery {
    Swing {
        reach: f32,
    },
    /// `best` is the distance to shoot from. A ray has no `speed`, which is in metres a tick.
    Shot {
        range: f32,
        best: f32,
        speed: Option<f32>,
        gravity: f32,
    },
    /// A zone that goes up to `range` away.
    Zone {
        range: f32,
        radius: f32,
        ticks: u32,
    },
}

impl Delivery {
    /// The furthest that a body can be, and still be hit.
    pub fn range(self) -> f32 {
        match self {
            Delivery::Swing { reach } => reach,
            Delivery::Shot { range, .. } => range,
            Delivery::Zone { range, radius, .. } => range + radius,
        }
    }

    /// The distance from which it is best used.
    pub fn best(self) -> f32 {
        match self {
            Delivery::Shot { best, .. } => best,
            Delivery::Swing { .. } | Delivery::Zone { .. } => self.range(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    Dodge,
    Guard,
    Parry,
    Attack(Delivery),
    Taunt(Delivery),
    /// A hit on allies, which gives so much health. One that gives none shields or strengthens them.
    Aid(Delivery, i32),
    Drink,
    Revive {
        radius: f32,
    },
    /// A modifier of its own, which lasts so many ticks.
    Boost(u32),
    Reload {
        meter: MeterId,
        from: Option<MeterId>,
    },
    Swap(ClassId),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub motion: MotionId,
    pub purpose: Purpose,
}

#[derive(Default)]
pub(super) struct Kit {
    pub class: Option<ClassId>,
    /// The move `strike` is first, if there is one.
    pub moves: Vec<Move>,
}

impl Kit {
    pub fn of(id: ClassId, content: &Content) -> Kit {
        let class: &Class = &content.classes[id];
        let mut named: Vec<_> = class.moves.iter().collect();
        named.sort_by_key(|(name, _)| name != "strike");
        let moves = named.into_iter().filter_map(|(name, motion)| {
            let purpose = match name.as_str() {
                "dodge" => Purpose::Dodge,
                "guard" => Purpose::Guard,
                "parry" => Purpose::Parry,
                _ => purpose(&content.motions[*motion], content)?,
            };
            Some(Move { motion: *motion, purpose })
        });
        Kit { class: Some(id), moves: moves.collect() }
    }

    pub fn find(&self, purpose: Purpose) -> Option<MotionId> {
        self.moves.iter().find(|it| it.purpose == purpose).map(|it| it.motion)
    }

    /// The swings and the shots that harm, the usual one first.
    pub fn attacks(&self) -> impl Iterator<Item = (MotionId, Delivery)> + Clone {
        self.moves.iter().filter_map(|it| match it.purpose {
            Purpose::Attack(Delivery::Zone { .. }) => None,
            Purpose::Attack(delivery) => Some((it.motion, delivery)),
            _ => None,
        })
    }
}

fn purpose(motion: &Motion, content: &Content) -> Option<Purpose> {
    let released = motion.releases.iter().rev().map(|release| &content.motions[release.next]);
    let dealt = [motion].into_iter().chain(released).find_map(|it| delivery(it, content));
    if let Some((delivery, hit)) = dealt {
        let is_provoking = hit.damage.is_empty() && (hit.taunt.is_some() || hit.threat > 0);
        return Some(match (hit.is_aid(), is_provoking) {
            (true, _) => Purpose::Aid(delivery, hit.heal),
            (false, true) => Purpose::Taunt(delivery),
            (false, false) => Purpose::Attack(delivery),
        });
    }
    let cued = motion.cues.iter().find_map(|cue| match cue.kind {
        CueKind::Heal(_) => Some(Purpose::Drink),
        CueKind::Revive { radius, .. } => Some(Purpose::Revive { radius: metres(radius) }),
        CueKind::Modifier(id) if !content.modifiers[id].is_harmful() => {
            Some(Purpose::Boost(content.modifiers[id].ticks.unwrap_or(u16::MAX.into())))
        }
        CueKind::Refill { meter, from, .. } => Some(Purpose::Reload { meter, from }),
        CueKind::Become(class) => Some(Purpose::Swap(class)),
        _ => None,
    });
    cued.or_else(|| {
        motion.windows.iter().find_map(|window| match window.kind {
            WindowKind::Invulnerable => Some(Purpose::Dodge),
            WindowKind::Guard { .. } => Some(Purpose::Guard),
            WindowKind::Parry => Some(Purpose::Parry),
            _ => None,
        })
    })
}

fn delivery<'c>(motion: &Motion, content: &'c Content) -> Option<(Delivery, &'c Hit)> {
    if let Some(hit) = motion.groups.first() {
        return Some((Delivery::Swing { reach: metres(motion.reach()) }, &content.hits[*hit]));
    }
    motion.cues.iter().find_map(|cue| {
        let delivery = match cue.kind {
            CueKind::Ray { ray, .. } => {
                let ray = &content.rays[ray];
                let (range, full) = (metres(ray.range), ray.falloff.map(|it| metres(it.from)));
                let best =
                    full.unwrap_or(range).clamp(range / 5.0, range * 0.6).min(FURTHEST_STAND);
                Delivery::Shot { range, best, speed: None, gravity: 0.0 }
            }
            CueKind::Shoot { projectile, .. } => {
                let shot = &content.projectiles[projectile];
                let (speed, gravity) = (metres(shot.speed), metres(shot.gravity));
                let range = (speed * f32::from(shot.ticks)).min(speed * speed / gravity * 0.8);
                let best = (range * 0.4).min(FURTHEST_STAND);
                Delivery::Shot { range, best, speed: Some(speed), gravity }
            }
            CueKind::Zone { zone, at, aimed } => {
                let (zone, range) = (&content.zones[zone], metres(aimed.unwrap_or(at.length())));
                Delivery::Zone { range, radius: metres(zone.radius), ticks: zone.ticks.into() }
            }
            _ => return None,
        };
        Some((delivery, &content.hits[cue.kind.hit(content)?]))
    })
}
