//! Logs go to stderr from a thread of their own, so a slow reader cannot delay a tick.

use serde::{Deserialize, Serialize};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;

use super::terminal::has_colour;

/// The most lines that wait for the reader. Any more are dropped.
const MAX_LINES: usize = 4096;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Format {
    #[default]
    Text,
    Json,
}

/// Starts logging. `RUST_LOG` overrides `filter`, and dropping the result writes what is left.
pub(super) fn start(format: Format, filter: &str) -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(MAX_LINES).finish(std::io::stderr());
    // quinn warns of packets that anyone can send.
    let filter = EnvFilter::try_from_default_env()
        .unwrap_or_else(|_| EnvFilter::new(format!("{filter},quinn_proto=error")));
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(writer);
    // A game that has set up its own logs keeps them.
    _ = match format {
        Format::Text => logs.with_target(false).with_ansi(has_colour()).try_init(),
        Format::Json => logs.json().flatten_event(true).with_span_list(false).try_init(),
    };
    guard
}
