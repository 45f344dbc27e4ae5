//! Shows how far a long bake has got.

use std::cell::Cell;
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use aggro_pack::{BakeProgress, printable};
use indicatif::{ProgressBar, ProgressStyle};

/// A shorter bake shows nothing.
const LONG: Duration = Duration::from_secs(1);

/// The bar of the bake that is being shown.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
static IS_LOGGED: AtomicBool = AtomicBool::new(false);

/// From now on a long bake is told in the log, which a bar or a bare line would spoil.
pub(super) fn use_log() {
    IS_LOGGED.store(true, Relaxed);
}

fn log(progress: &BakeProgress) {
    thread_local!(static IS_TOLD: Cell<bool> = const { Cell::new(false) });
    let is_long = progress.percent < 100 && progress.elapsed >= LONG;
    if !IS_TOLD.replace(is_long) && is_long {
        tracing::info!(file = ?progress.file, "baking");
    }
}

/// Draws a bar on a terminal. Elsewhere it writes one line when a bake turns out to be long.
pub(super) fn show(progress: &BakeProgress) {
    if IS_LOGGED.load(Relaxed) {
        return log(progress);
    }
    let mut shown = BAR.lock().unwrap_or_else(PoisonError::into_inner);
    if progress.percent == 100 {
        shown.take().inspect(ProgressBar::finish_and_clear);
    } else if progress.elapsed >= LONG {
        let title = format!("baking {}", printable(progress.file));
        let bar = shown.get_or_insert_with(|| {
            if !std::io::stderr().is_terminal() {
                _ = writeln!(std::io::stderr(), "{title}");
            }
            let style = ProgressStyle::with_template("{bar:30} {pos:>3}%  {msg}");
            ProgressBar::new(100).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        bar.set_message(format!("{title}: {}", progress.stage));
        bar.set_position(progress.percent.into());
    }
}
