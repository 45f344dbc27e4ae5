//! Compiles brains.

use aggro_sim::content::Content;
use aggro_sim::id::{LevelId, Table};
use aggro_sim::level::Level;

use crate::context::Cx;
use crate::node::Node;

/// The declarations that this module reads.
pub const KEYWORDS: &[&str] = &["brain"];

/// Fills `content.brains` and each kind's `brain`; the rest of `content` is complete. `uses` has
/// each kind's `brain` setting, in order of id. A kind without one idles.
pub fn compile(
    cx: &Cx,
    _content: &mut Content,
    uses: &[Option<&Node>],
    _levels: &Table<LevelId, Level>,
) {
    for name in uses.iter().flatten().filter_map(|setting| setting.args.first()) {
        cx.declaration("brain", name);
    }
}
