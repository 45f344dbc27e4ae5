//! The rules on motions, and on what they deal and launch.

use super::limits::*;
use super::{Check, Part};
use crate::content::{
    Content, CueKind, Frames, Hit, Hitbox, MAX_GROUPS, MIN_WIND_UP, Motion, WindowKind,
};
use crate::id::HitId;
use crate::math::{Angle, Len};
use crate::shape::Shape;

pub(super) fn check<'a>(check: &mut Check<'a>, content: &'a Content) {
    check.about("pack", "");
    content.hits.rows().iter().for_each(|each| hit(check, each, content));

    for modifier in content.modifiers.rows() {
        check.about("modifier", &modifier.name);
        for factor in [modifier.damage_dealt, modifier.damage_taken, modifier.speed, modifier.rate]
        {
            check.within("a factor", factor, 0..=MAX_FACTOR);
        }
        check.points("its healing", modifier.health_per_second.saturating_abs());
    }

    let is_move = content.players_motions();
    for (each, is_move) in content.motions.rows().iter().zip(is_move.rows()) {
        check.about("motion", &each.name);
        motion(check, each, content);
        if !is_move {
            wind_up(check, each);
        }
    }
}

pub(super) fn grabs(hit: HitId, content: &Content) -> bool {
    content.hits.get(hit).is_some_and(|hit| hit.grab.is_some())
}

fn hit(check: &mut Check, hit: &Hit, content: &Content) {
    let longest = hit.damage.len().max(hit.drains.len()).max(hit.tags.len());
    check.count("damage types, drains or tags in one hit", longest, MAX_LIST);
    for &(kind, points) in &hit.damage {
        check.id("damage type", &content.damage_types, kind);
        check.points("a hit's damage", points);
    }
    for &(meter, points) in &hit.drains {
        check.id("meter", &content.meters, meter);
        check.points("a hit's drain", points);
    }
    check.length("a knockback", hit.knockback.abs(), MAX_SIZE);
    check.names("tag", hit.tags.iter().map(String::as_str));
    check.points("a hit's threat", hit.threat);
    check.points("a hit's healing", hit.heal);
    hit.shield.into_iter().for_each(|(points, _)| check.points("a hit's shield", points));
    hit.reaction.map(|reaction| check.id("reaction", &content.reactions, reaction));
    hit.modifier.map(|modifier| check.id("modifier", &content.modifiers, modifier));
    if let Some(grab) = hit.grab {
        check.id("motion", &content.motions, grab.motion);
        check.offset("a grab's hold", grab.hold, MAX_SIZE);
    }
}

fn motion(check: &mut Check, motion: &Motion, content: &Content) {
    let lists = [
        ("hitboxes", motion.hitboxes.len()),
        ("windows", motion.windows.len()),
        ("cues", motion.cues.len()),
        ("costs", motion.costs.len()),
        ("combos", motion.combos.len()),
        ("releases", motion.releases.len()),
    ];
    if !lists.into_iter().all(|(things, count)| check.count(things, count, MAX_LIST)) {
        return;
    }
    check.count("hit groups", motion.groups.len(), MAX_GROUPS);
    check.within("its length in frames", motion.frames, 1..=MAX_FRAMES);
    check.names("clip", motion.clip.as_deref().into_iter());
    check.within("its steering", motion.steering, 0..=100);
    let fits = |count| count == 0 || count == usize::from(motion.frames);
    check.rule(fits(motion.root.len()) && fits(motion.turn.len()), "its root is not one per frame");
    let gentle = motion.root.iter().all(|step| step.within(Default::default(), MAX_STEP));
    check.advise(gentle, "it travels faster than 300 m/s", "spread the travel over more frames");
    for &group in &motion.groups {
        check.id("hit", &content.hits, group);
    }
    for &(meter, points) in &motion.costs {
        check.id("meter", &content.meters, meter);
        check.points("a cost", points);
    }
    let numbers = motion.cues.iter().map(|cue| usize::from(cue.kind.numbers(content)));
    check.count("cues and pellets", numbers.sum(), 256);
    sequels(check, motion, content);
    super::parts::of_motion(check, motion, content);
    for (index, each) in motion.hitboxes.iter().enumerate() {
        check.part = Part::Hitbox(index);
        hitbox(check, each, motion);
    }
    for (index, window) in motion.windows.iter().enumerate() {
        check.part = Part::Window(index);
        run(check, "window", window.frames, motion);
        if let WindowKind::Guard { absorb, meter } = window.kind {
            check.within("a guard's share", absorb, 0..=100);
            meter.map(|meter| check.id("meter", &content.meters, meter));
        }
    }
    for (index, each) in motion.cues.iter().enumerate() {
        check.part = Part::Cue(index);
        let problem = format_args!(
            "frame {} is too late in a motion of {} frames",
            each.frame, motion.frames
        );
        let hint = "a motion that plays fast may skip its last frame, so make it longer";
        check.advise(each.frame < motion.frames.saturating_sub(1), problem, hint);
        cue(check, each.kind, content);
    }
}

/// Checks what a motion can go on to, and its stretch.
fn sequels(check: &mut Check, motion: &Motion, content: &Content) {
    check.part = Part::Setting("on-wall");
    if let Some(crash) = motion.on_wall.and_then(|id| check.id("motion", &content.motions, id)) {
        let is_allowed = motion.is_attack() || !crash.is_attack();
        let hint = "give this motion a hitbox, or use a motion with none at the wall";
        check.advise(is_allowed, "only an attack can end in an attack", hint);
    }
    check.part = Part::Setting(if motion.dive.is_some() { "dive" } else { "stretch" });
    if let Some(above) = motion.dive {
        check.rule(motion.stretch.is_some(), "its dive has no frames");
        check.length("a dive's height", above, MAX_SIZE);
    }
    if let Some(stretch) = motion.stretch.filter(|it| run(check, "stretch", it.frames, motion)) {
        check.length("a stretch's gap", stretch.short, MAX_SIZE);
        let frames = i32::from(stretch.frames.last - stretch.frames.first) + 1;
        check.length("a stretch's length", stretch.most, MAX_SIZE.min(MAX_STEP * frames));
        let hint = "add `travel` with `forward` in those frames";
        check.advise(
            motion.advance(stretch.frames) > Len::ZERO,
            "it has no travel to stretch",
            hint,
        );
    }
    for (index, combo) in motion.combos.iter().enumerate() {
        check.part = Part::Combo(index);
        run(check, "combo", combo.frames, motion);
        check.id("motion", &content.motions, combo.next);
        check.names("move", combo.on.as_deref().into_iter());
    }
    for (index, release) in motion.releases.iter().enumerate() {
        check.part = Part::Release(index);
        run(check, "release", release.frames, motion);
        check.id("motion", &content.motions, release.next);
    }
}

/// Whether `frames` is a run of at least two within `motion`.
pub(super) fn run(check: &mut Check, what: &str, frames: Frames, motion: &Motion) -> bool {
    let (long, inside) = (frames.first < frames.last, frames.last < motion.frames);
    let hint = "give its first and last frame; a motion that plays fast skips every other one";
    check.advise(long, format_args!("a {what} must last at least 2 frames"), hint);
    let problem =
        format_args!("this {what} runs past the end of a motion of {} frames", motion.frames);
    check.advise(inside, problem, "frames count from 0, so the last is one less than the length");
    long && inside
}

fn hitbox(check: &mut Check, hitbox: &Hitbox, motion: &Motion) {
    check.rule(usize::from(hitbox.group) < motion.groups.len(), "its hit group does not exist");
    let frames = hitbox.frames;
    if !run(check, "hitbox", frames, motion) {
        return;
    }
    let hint = "leave at least one frame of recovery after it";
    check.advise(frames.last + 1 < motion.frames, "a hitbox is live on the last frame", hint);

    let tracks_during = |frames: Frames| {
        let mut open = motion.windows.iter().filter(|window| window.frames.overlaps(frames));
        open.any(|window| matches!(window.kind, WindowKind::Tracking(_)))
    };
    let tracked = tracks_during(frames);
    let hint = "end the tracking first: a swing can be dodged only once its path is fixed";
    check.advise(!tracked, "a hitbox is live while the motion is tracking", hint);
    let group = motion.hitboxes.iter().filter(|other| other.group == hitbox.group);
    let first = group.map(|other| other.frames.first).min().unwrap_or(0);
    let hint = "tracking begins a new swing, so give this hitbox a group of its own";
    let split = !tracked && tracks_during(Frames { first, ..frames });
    check.advise(!split, "the motion tracks between two hitboxes of one group", hint);

    let counts = [1, usize::from(frames.last - frames.first) + 1];
    check.rule(counts.contains(&hitbox.shapes.len()), "its shapes are not one per frame");
    hitbox.shapes.iter().for_each(|each| shape(check, *each));
}

pub(super) fn shape(check: &mut Check, shape: Shape) {
    let (from, mut to, radius) = shape.rod();
    if let Shape::Arc { height, half_width, .. } = shape {
        check.length("an arc's height", height, MAX_SIZE);
        check.rule(half_width <= Angle::HALF, "an arc is wider than a circle");
        to = from;
    }
    check.offset("a hitbox's offset", from, MAX_SIZE);
    check.offset("a hitbox's offset", to, MAX_SIZE);
    check.length("a hitbox's radius", radius, MAX_SIZE);
}

fn cue(check: &mut Check, kind: CueKind, content: &Content) {
    match kind {
        CueKind::Shoot { projectile, muzzle, .. } => {
            check.id("projectile", &content.projectiles, projectile);
            check.offset("a muzzle", muzzle, MAX_SIZE);
        }
        CueKind::Heal(points) => check.points("its healing", points),
        CueKind::Modifier(modifier) => _ = check.id("modifier", &content.modifiers, modifier),
        CueKind::Revive { radius, percent } => {
            check.length("a revival's radius", radius, MAX_SIZE);
            check.within("a revival's health", percent, 1..=100);
        }
        CueKind::Ray { ray, muzzle } => {
            check.offset("a muzzle", muzzle, MAX_SIZE);
            let Some(ray) = check.id("ray", &content.rays, ray) else { return };
            let hits = usize::from(ray.pellets) * (1 + usize::from(ray.pierce));
            let problem = format_args!("it can hit {hits} bodies, and the limit is {MAX_RAY_HITS}");
            check.advise(hits <= MAX_RAY_HITS.into(), problem, "use fewer pellets, or pierce less");
            check.advise(!grabs(ray.hit, content), "a ray cannot grab", "put the grab in a hitbox");
        }
        CueKind::Zone { zone, at, aimed } => {
            check.id("zone", &content.zones, zone);
            check.offset("a zone's place", at, MAX_SIZE);
            check.length("a zone's range", aimed.unwrap_or_default(), MAX_SIZE);
        }
        CueKind::Refill { meter, points, from } => {
            from.into_iter()
                .chain([meter])
                .for_each(|it| _ = check.id("meter", &content.meters, it));
            check.points("a refill", points.unwrap_or_default());
            check.advise(from != Some(meter), "a meter cannot refill itself", "leave out `from`");
        }
        CueKind::Become(class) => _ = check.id("class", &content.classes, class),
    }
}

/// Checks that the wind-up lasts [`MIN_WIND_UP`]. Only a player's move may be quicker.
fn wind_up(check: &mut Check, motion: &Motion) {
    let Some(frame) = motion.wind_up().filter(|frame| *frame < MIN_WIND_UP) else { return };
    let hitbox = motion.hitboxes.iter().position(|hitbox| hitbox.frames.first == frame);
    let cue = motion.cues.iter().position(|cue| cue.frame == frame && cue.kind.launches());
    check.part = hitbox.map(Part::Hitbox).or(cue.map(Part::Cue)).unwrap_or(Part::Whole);
    let problem = format_args!(
        "an enemy's attack needs a wind-up of {MIN_WIND_UP} frames, and this has {frame}"
    );
    check.fault(
        problem,
        Some("start it later, or if it is a player's, list it as a `move` of a class"),
    );
}
