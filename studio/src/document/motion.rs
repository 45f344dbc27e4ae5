//! A motion's windows, as bars along its frames.

use aggro_pack::outline::Line;
use aggro_pack::schema;
use aggro_sim::content::{Content, CueKind, Frames, Motion, WindowKind};
use serde::Serialize;

use super::{DocumentBuilder, children};
use crate::key::{Key, title};

#[derive(Serialize)]
pub struct TimeBar {
    frames: u16,
    bars: Vec<Bar>,
}

#[derive(Serialize)]
struct Bar {
    word: String,
    first: u16,
    /// The bar's last frame, or `None` for a cue, which happens once.
    last: Option<u16>,
    /// The line that has these frames among its values. A bar without one cannot be dragged.
    key: Option<Key>,
    /// The values that come before the frames, such as the part that a `pose` holds.
    before: Vec<String>,
}

/// The windows, hitboxes and cues that a motion has once all that it extends is counted.
fn compiled_bars(motion: &Motion, content: &Content) -> impl Iterator<Item = Bar> {
    let bar = |word: &str, first, last| Bar {
        word: word.to_owned(),
        first,
        last,
        key: None,
        before: Vec::new(),
    };
    let run = move |word, frames: Frames| bar(word, frames.first, Some(frames.last));
    let windows = motion.windows.iter().map(move |window| {
        let word = match window.kind {
            WindowKind::Tracking(_) => "tracking",
            WindowKind::Cancel => "cancel",
            WindowKind::HyperArmour => "hyper-armour",
            WindowKind::Invulnerable => "invulnerable",
            WindowKind::Parryable => "parryable",
            WindowKind::Parry => "parry",
            WindowKind::Guard { .. } => "guard",
        };
        run(word, window.frames)
    });
    let cues = motion.cues.iter().map(move |cue| {
        let word = match cue.kind {
            CueKind::Shoot { .. } => "shoot",
            CueKind::Heal(_) => "heal",
            CueKind::Modifier(_) => "apply",
            CueKind::Revive { .. } => "revive",
            CueKind::Ray { .. } => "ray",
            CueKind::Zone { .. } => "place",
            CueKind::Refill { .. } => "refill",
            CueKind::Become(_) => "become",
        };
        bar(word, cue.frame, None)
    });
    let runs = (motion.hitboxes.iter().map(|it| ("hitbox", it.frames)))
        .chain(motion.combos.iter().map(|it| ("combo", it.frames)))
        .chain(motion.releases.iter().map(|it| ("release", it.frames)))
        .chain(motion.stretch.map(|it| (motion.dive.map_or("stretch", |_| "dive"), it.frames)));
    let poses = motion.poses.iter().map(move |pose| Bar {
        before: vec![content.parts[pose.part].clone()],
        ..run("pose", pose.frames)
    });
    windows.chain(runs.map(move |(word, frames)| run(word, frames))).chain(cues).chain(poses)
}

fn frame(line: &Line, index: usize) -> Option<u16> {
    line.args.get(index)?.text.parse().ok()
}

/// The bar of a line of a motion, if the schema gives it frames and they are written as numbers.
fn written_bar(key: Key, line: &Line) -> Option<Bar> {
    let arguments = &schema::declaration("motion")?.line(&line.name.text)?.arguments;
    let place = |name| arguments.iter().position(|spec| spec.name == name);
    let first = place("frame").or(place("first frame"))?;
    let last = match place("last frame") {
        Some(last) => Some(frame(line, last)?),
        None => None,
    };
    let before = line.args.iter().take(first).map(|it| it.text.clone()).collect();
    Some(Bar {
        word: line.name.text.clone(),
        first: frame(line, first)?,
        last,
        key: Some(key),
        before,
    })
}

impl DocumentBuilder<'_> {
    pub(super) fn time_bar(self, key: &Key, line: &Line) -> TimeBar {
        let written = children(key, line).filter_map(|(key, line)| written_bar(key, line));
        let mut bars: Vec<_> = written.collect();
        let content =
            self.analysis.compiled.as_ref().map(|it| &it.pack.data().difficulties.rows()[0]);
        let motion = content.and_then(|it| Some(&it.motions[it.motions.find(title(line))?]));
        for bar in motion.zip(content).into_iter().flat_map(|(it, all)| compiled_bars(it, all)) {
            let is_it = |own: &Bar| {
                (&own.word, &own.before, own.first) == (&bar.word, &bar.before, bar.first)
            };
            if !bars.iter().any(is_it) {
                bars.push(bar);
            }
        }
        let end = bars.iter().map(|bar| bar.last.unwrap_or(bar.first).saturating_add(1)).max();
        let frames = frame(line, 1).or(motion.map(|it| it.frames)).or(end).unwrap_or(60);
        TimeBar { frames: frames.max(1), bars }
    }
}
