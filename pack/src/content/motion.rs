//! Motions: root movement, windows and cues.

use std::cell::Cell;

use aggro_sim::codec;
use aggro_sim::content::{
    Combo, Cue, CueKind, Frames, Motion, Release, Stretch, Window, WindowKind,
};
use aggro_sim::math::{Len, Vec3};
use aggro_sim::validate::Part;
use aggro_sim::validate::limits::MAX_FRAMES;

use super::rig::Rigging;
use super::{Reader, bones, hit, hitbox, part, shot};
use crate::reading::Settings;
use crate::report::{Problem, Span};
use crate::schema::Block;
use crate::schema::blocks::motions::{
    apply, cancel, change_class, combo, cost, cue, dive, guard, heal, hyper_armour, invulnerable,
    motion, parry, parryable, place, ray, refill, release, revive, shoot, stretch, tracking,
    travel, turn, window,
};

/// The forward travel that a dive is compiled to, and that is then stretched to reach its target.
const DIVE_TRAVEL: Len = Len::metres(4);

/// A line's first two arguments. If it has none, only the first is reported as missing.
pub fn frames(line: &mut Settings) -> Option<Frames> {
    let first = line.get(window::FIRST);
    let last = if line.node().args.is_empty() { None } else { line.get(window::LAST) };
    Some(Frames { first: first?, last: last? })
}

pub(super) fn read<'a>(reader: &Reader<'a>, settings: &mut Settings<'a>) -> Motion {
    let (node, written) = (settings.node(), settings.get(motion::FRAMES));
    let rigging = &Rigging::of_motion(reader.cx, settings, written);
    if matches!(rigging, Rigging::Absent) && node.args.len() < 2 {
        let hint = "give its frames, as in `motion swing 40`, or a `model` and a `clip`";
        reader.cx.error(node.title_span(), Problem::new("`motion` needs a length in frames", hint));
    }
    let rig = rigging.ready();
    let length = written.or(rig.map(|rig| rig.frames())).unwrap_or(MAX_FRAMES);
    reader
        .skeletons
        .borrow_mut()
        .clips
        .extend(rig.map(|rig| (node.title().to_owned(), rig.clone())));
    let (own_steps, own_turns) =
        rig.map(|it| (it.steps(reader.cx), it.turns())).unwrap_or_default();
    let (hitboxes, groups) = hitbox::read(reader, settings, rigging);
    let costs = reader.keyed(settings, &cost::BLOCK, |line| hit::meter_points(reader, line));
    let mut travel = settings.each(&travel::BLOCK, |line| {
        let amounts = [travel::RIGHT, travel::UP, travel::FORWARD].map(|it| line.get(it).wide());
        Some((frames(line)?, amounts))
    });
    let dive = settings.one(&dive::BLOCK, |line| {
        let (frames, short, most) = (frames(line), line.get(dive::SHORT), line.get(dive::MOST));
        let above = line.get(dive::ABOVE);
        Some((line.span(), Stretch { frames: frames?, short, most }, above))
    });
    let dive = dive.flatten();
    travel.extend(dive.map(|(span, it, _)| (span, (it.frames, [0, 0, DIVE_TRAVEL.wide()]))));
    let turns =
        settings.each(&turn::BLOCK, |line| frames(line).zip(line.get(turn::BY).map(|by| [by])));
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
    let motions = &reader.names.motions;
    let mut combos = settings.each(&combo::BLOCK, |line| {
        let (frames, next, on) =
            (frames(line), line.get(combo::NEXT.among(motions)), line.get(combo::ON));
        Some(Combo { frames: frames?, next: next?, on })
    });
    combos.sort_by_cached_key(|(_, combo)| (combo.frames.first, codec::encode(combo)));
    let mut releases = settings.each(&release::BLOCK, |line| {
        let (frames, next) = (frames(line), line.get(release::NEXT.among(motions)));
        Some(Release { frames: frames?, next: next? })
    });
    releases.sort_by_key(|(_, release)| (release.frames.first, release.frames.last, release.next));
    let stretch = settings.one(&stretch::BLOCK, |line| {
        let (frames, short, most) =
            (frames(line), line.get(stretch::SHORT), line.get(stretch::MOST));
        Some(Stretch { frames: frames?, short, most })
    });
    if let Some((span, ..)) = dive.filter(|_| stretch.is_some()) {
        reader
            .cx
            .error(span, Problem::new("a motion cannot both `dive` and `stretch`", "keep one"));
    }
    Motion {
        name: node.title().to_owned(),
        frames: length,
        root: spread(reader, &travel, length, own_steps).into_iter().map(step).collect(),
        turn: spread(reader, &turns, length, own_turns).into_iter().map(turn).collect(),
        steering: settings.get(motion::STEERING),
        groups,
        hitboxes: reader.placed(node, Part::Hitbox, hitboxes),
        windows: reader.placed(node, Part::Window, windows(reader, settings)),
        cues: reader.placed(node, Part::Cue, cues(reader, settings, rigging)),
        costs: costs.into_iter().collect(),
        poses: reader.placed(node, Part::Pose, part::poses(reader, settings, rigging)),
        combos: reader.placed(node, Part::Combo, combos),
        releases: reader.placed(node, Part::Release, releases),
        noise: settings.get(motion::NOISE),
        on_wall: settings.get(motion::ON_WALL.among(motions)),
        stretch: stretch.flatten().or(dive.map(|(_, stretch, _)| stretch)),
        dive: dive.map(|(.., above)| above),
        clip: rig.and_then(|rig| rig.clip_name.clone()),
        lands: settings.get(motion::LANDS),
    }
}

/// Shares each line's amounts among its frames, losing nothing to rounding, and adds them to the clip's `steps`.
fn spread<const N: usize>(
    reader: &Reader,
    lines: &[(Span, (Frames, [i64; N]))],
    length: u16,
    mut steps: Vec<[i64; N]>,
) -> Vec<[i64; N]> {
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

fn windows<'a>(reader: &Reader<'a>, settings: &mut Settings<'a>) -> Vec<(Span, Window)> {
    let mut all = Vec::new();
    let mut add = |block: &'static Block, kind: &dyn Fn(&mut Settings<'a>) -> WindowKind| {
        all.extend(settings.each(block, |line| {
            let kind = kind(line);
            Some(Window { frames: frames(line)?, kind })
        }));
    };
    add(&tracking::BLOCK, &|line| WindowKind::Tracking(line.get(tracking::RATE)));
    add(&cancel::BLOCK, &|_| WindowKind::Cancel);
    add(&hyper_armour::BLOCK, &|_| WindowKind::HyperArmour);
    add(&invulnerable::BLOCK, &|_| WindowKind::Invulnerable);
    add(&parryable::BLOCK, &|_| WindowKind::Parryable);
    add(&parry::BLOCK, &|_| WindowKind::Parry);
    add(&guard::BLOCK, &|line| WindowKind::Guard {
        absorb: line.get(guard::ABSORB),
        meter: line.get(guard::METER.among(&reader.names.meters)),
    });
    all.sort_by_cached_key(|(_, window)| (window.frames.first, codec::encode(window)));
    all
}

fn cues<'a>(
    reader: &Reader<'a>,
    settings: &mut Settings<'a>,
    rigging: &Rigging,
) -> Vec<(Span, Cue)> {
    let (mut all, names, current) = (Vec::new(), &reader.names, Cell::new(None));
    let mut add = |block: &'static Block, kind: &dyn Fn(&mut Settings<'a>) -> Option<CueKind>| {
        all.extend(settings.each(block, |line| {
            current.set(line.get(cue::FRAME));
            let kind = kind(line);
            Some(Cue { frame: current.get()?, kind: kind? })
        }));
    };
    let muzzle = |line: &mut Settings<'a>| bones::muzzle(reader.cx, rigging, line, current.get());
    add(&shoot::BLOCK, &|line| {
        let projectile = line.get(shoot::PROJECTILE.among(&names.projectiles));
        let (muzzle, spread) = (muzzle(line), line.get(shoot::SPREAD));
        Some(CueKind::Shoot { projectile: projectile?, muzzle, spread })
    });
    add(&ray::BLOCK, &|line| {
        Some(CueKind::Ray { ray: shot::ray(reader, line), muzzle: muzzle(line) })
    });
    add(&place::BLOCK, &|line| {
        let zone = line.get(place::ZONE.among(&names.zones));
        let (at, aimed) = (line.get(place::AT), line.get(place::AIMED));
        if aimed.is_some() && at != place::AT.default() {
            let why = "an aimed zone goes where the aim is";
            reader.cx.warning(
                line.span(),
                Problem::idle(place::AT.name, why, "leave out one of the two"),
            );
        }
        Some(CueKind::Zone { zone: zone?, at, aimed })
    });
    add(&refill::BLOCK, &|line| {
        let meter = line.get(refill::METER.among(&names.meters));
        let (points, from) =
            (line.get(refill::POINTS), line.get(refill::FROM.among(&names.meters)));
        Some(CueKind::Refill { meter: meter?, points, from })
    });
    add(&change_class::BLOCK, &|line| {
        line.get(change_class::CLASS.among(&names.classes)).map(CueKind::Become)
    });
    add(&heal::BLOCK, &|line| line.get(heal::AMOUNT).map(CueKind::Heal));
    add(&apply::BLOCK, &|line| {
        line.get(apply::MODIFIER.among(&names.modifiers)).map(CueKind::Modifier)
    });
    add(&revive::BLOCK, &|line| {
        Some(CueKind::Revive {
            radius: line.get(revive::RADIUS),
            percent: line.get(revive::HEALTH),
        })
    });
    all.sort_by_cached_key(|(_, cue)| (cue.frame, codec::encode(cue)));
    all
}
