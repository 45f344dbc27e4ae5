//! A motion's windows, as bars along its frames.

use aggro_pack::outline::Line;
use aggro_sim::content::{CueKind, Frames, Motion, WindowKind};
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
    /// The line whose first values are these frames. A bar without one cannot be dragged.
    key: Option<Key>,
}

/// The windows, hitboxes and cues that a motion has once all that it extends is counted.
fn compiled_bars(motion: &Motion) -> impl Iterator<Item = Bar> {
    let bar = |word: &str, first, last| Bar { word: word.to_owned(), first, last, key: None };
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
    windows.chain(motion.hitboxes.iter().map(move |it| run("hitbox", it.frames))).chain(cues)
}

impl DocumentBuilder<'_> {
    pub(super) fn time_bar(self, key: &Key, line: &Line) -> TimeBar {
        let frame = |line: &Line, index: usize| line.args.get(index)?.text.parse::<u16>().ok();
        let written = children(key, line).filter_map(|(key, line)| {
            let word = line.name.text.clone();
            let last = match word.as_str() {
                "steering" | "cost" | "remove" => return None,
                "shoot" | "heal" | "apply" | "revive" => None,
                _ => Some(frame(line, 1)?),
            };
            Some(Bar { word, first: frame(line, 0)?, last, key: Some(key) })
        });
        let mut bars: Vec<_> = written.collect();
        let content =
            self.analysis.compiled.as_ref().map(|it| &it.pack.data().difficulties.rows()[0]);
        let motion = content.and_then(|it| Some(&it.motions[it.motions.find(title(line))?]));
        for bar in motion.into_iter().flat_map(compiled_bars) {
            if !bars.iter().any(|own| (&own.word, own.first) == (&bar.word, bar.first)) {
                bars.push(bar);
            }
        }
        let end = bars.iter().map(|bar| bar.last.unwrap_or(bar.first).saturating_add(1)).max();
        let frames = frame(line, 1).or(motion.map(|it| it.frames)).or(end).unwrap_or(60);
        TimeBar { frames: frames.max(1), bars }
    }
}
