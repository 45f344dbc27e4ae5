//! Motions: root movement, windows and cues.

use aggro_sim::codec;
use aggro_sim::content::{Cue, CueKind, Frames, Motion, Window, WindowKind};
use aggro_sim::math::{Len, Vec3};
use aggro_sim::validate::Part;
use aggro_sim::validate::limits::MAX_FRAMES;

use super::hit::{NEARBY, SIZE, points};
use super::{Reader, hitbox};
use crate::reading::Fields;
use crate::report::{Problem, Span};
use crate::schema::unit::{ANGLE, Quantity, TURN, TURN_RATE, named, percent, ticks};
use crate::syntax::Node;

pub fn frame() -> Quantity<u16> {
    ticks(0..=MAX_FRAMES.into())
}

/// A line's first two arguments.
pub fn frames(line: &mut Fields) -> Option<Frames> {
    let given = line.args_left();
    let first = line.arg("its first and last frame", frame());
    let last = (given > 0).then(|| line.arg("its last frame too", frame())).flatten();
    Some(Frames { first: first?, last: last? })
}

pub fn read<'a>(reader: &Reader<'a>, node: &Node, fields: &mut Fields<'a>) -> Motion {
    let length = fields.arg("a length in frames", ticks(1..=MAX_FRAMES.into()));
    let length = length.unwrap_or(MAX_FRAMES);
    let (hitboxes, groups) = hitbox::read(reader, fields);
    let costs = reader.keyed(fields, "cost", |line| {
        let meter = line.arg("a meter", named("meter", &reader.names.meters));
        meter.zip(line.arg("an amount", points(0)))
    });
    let travel = fields.each("travel", |line| {
        let mut axis = |key| line.get(key, NEARBY).unwrap_or_default().wide();
        let amounts = [axis("right"), axis("up"), axis("forward")];
        Some((frames(line)?, amounts))
    });
    let turns =
        fields.each("turn", |line| frames(line).zip(line.need("by", TURN).map(|amount| [amount])));
    let step = |[x, y, z]: [i64; 3]| {
        let [x, y, z] = [x, y, z].map(|raw| Len::from_raw(aggro_sim::math::narrow(raw)));
        Vec3::new(x, y, z)
    };
    let turn = |[raw]: [i64; 1]| {
        raw.try_into().unwrap_or_else(|_| {
            let problem = Problem::new("it turns half a circle in a frame", "spread the turn out");
            reader.cx.error(node.title_span(), problem);
            0
        })
    };
    Motion {
        name: node.title().to_owned(),
        frames: length,
        root: spread(reader, &travel, length).into_iter().map(step).collect(),
        turn: spread(reader, &turns, length).into_iter().map(turn).collect(),
        steering: fields.get("steering", percent(0..=100)).unwrap_or(0),
        groups,
        hitboxes: reader.placed(node, Part::Hitbox, hitboxes),
        windows: reader.placed(node, Part::Window, windows(reader, fields)),
        cues: reader.placed(node, Part::Cue, cues(reader, fields)),
        costs: costs.into_iter().collect(),
    }
}

/// Shares each line's amounts among its frames, losing nothing to rounding.
fn spread<const N: usize>(
    reader: &Reader,
    lines: &[(Span, (Frames, [i64; N]))],
    length: u16,
) -> Vec<[i64; N]> {
    let mut steps = Vec::new();
    for &(span, (Frames { first, last }, amounts)) in lines {
        if first > last || last >= length {
            let hint = format!("give a first and a last frame, from 0 to {}", length - 1);
            reader.cx.error(span, Problem::new("these frames are not within the motion", hint));
            continue;
        }
        let cost = if steps.is_empty() { length } else { last - first };
        if reader.cx.spend(span, cost.into()).is_none() {
            break;
        }
        steps.resize(length.into(), [0; N]);
        let count = i64::from(last - first) + 1;
        for (done, step) in (0..).zip(&mut steps[first.into()..=last.into()]) {
            for (axis, amount) in step.iter_mut().zip(amounts) {
                *axis += amount * (done + 1) / count - amount * done / count;
            }
        }
    }
    steps
}

fn windows<'a>(reader: &Reader<'a>, fields: &mut Fields<'a>) -> Vec<(Span, Window)> {
    let mut all = Vec::new();
    let mut add = |key, kind: &dyn Fn(&mut Fields<'a>) -> WindowKind| {
        all.extend(fields.each(key, |line| {
            let kind = kind(line);
            Some(Window { frames: frames(line)?, kind })
        }));
    };
    add("tracking", &|line| WindowKind::Tracking(line.get_or("rate", TURN_RATE, "360")));
    add("cancel", &|_| WindowKind::Cancel);
    add("hyper-armour", &|_| WindowKind::HyperArmour);
    add("invulnerable", &|_| WindowKind::Invulnerable);
    add("parryable", &|_| WindowKind::Parryable);
    add("parry", &|_| WindowKind::Parry);
    add("guard", &|line| WindowKind::Guard {
        absorb: line.get("absorb", percent(0..=100)).unwrap_or(100),
        meter: line.get("meter", named("meter", &reader.names.meters)),
    });
    all.sort_by_cached_key(|(_, window)| (window.frames.first, codec::encode(window)));
    all
}

fn cues<'a>(reader: &Reader<'a>, fields: &mut Fields<'a>) -> Vec<(Span, Cue)> {
    let (mut all, names) = (Vec::new(), &reader.names);
    let mut add = |key, kind: &dyn Fn(&mut Fields<'a>) -> Option<CueKind>| {
        all.extend(fields.each(key, |line| {
            let (frame, kind) = (line.arg("a frame", frame()), kind(line));
            Some(Cue { frame: frame?, kind: kind? })
        }));
    };
    add("shoot", &|line| {
        let projectile = line.arg("a projectile", named("projectile", &names.projectiles));
        let chest = Vec3::new(Len::ZERO, Len::mm(1250), Len::mm(500));
        let muzzle = line.point_in("muzzle", NEARBY).unwrap_or(chest);
        let spread = line.get("spread", ANGLE).unwrap_or_default();
        Some(CueKind::Shoot { projectile: projectile?, muzzle, spread })
    });
    add("heal", &|line| line.arg("an amount", points(0)).map(CueKind::Heal));
    add("apply", &|line| {
        line.arg("a modifier", named("modifier", &names.modifiers)).map(CueKind::Modifier)
    });
    add("revive", &|line| {
        let radius = line.get("radius", SIZE).unwrap_or(Len::metres(2));
        Some(CueKind::Revive {
            radius,
            percent: line.get("health", percent(1..=100)).unwrap_or(50),
        })
    });
    all.sort_by_cached_key(|(_, cue)| (cue.frame, codec::encode(cue)));
    all
}
