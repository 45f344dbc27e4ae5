//! The packs that are built into the program.

use aggro_sim::brain::Registry;
use aggro_sim::pack::Pack;
use include_dir::{Dir, include_dir};

use crate::files::Sources;
use crate::load::check;
use crate::report::{Diagnostics, Reporter};

static DEFAULT: Dir = include_dir!("$CARGO_MANIFEST_DIR/../packs/default");
static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/../packs/starter");

/// What [`from_kdl`] adds for each sort of declaration that its text lacks.
const FILLERS: [(&str, &str); 4] = [
    ("pack", "pack format=1"),
    ("class", include_str!("../../../packs/default/player.kdl")),
    ("level", "level arena size=200"),
    ("encounter", "encounter empty"),
];

impl Sources {
    /// The files of the pack that is served when no other is given.
    pub fn embedded() -> Sources {
        Sources::included(&DEFAULT)
    }

    /// The files that a new pack begins with.
    pub fn starter() -> Sources {
        Sources::included(&STARTER)
    }

    /// One text, completed as [`from_kdl`] describes.
    pub fn sketch(text: &str) -> Sources {
        let nodes = crate::syntax::kdl::parse("", text.as_bytes(), &Reporter::default())
            .unwrap_or_default();
        let lacking = FILLERS.iter().filter(|(word, _)| !nodes.iter().any(|node| node.is(word)));
        lacking.fold(Sources::default().with("pack.kdl", text), |sources, (word, filler)| {
            sources.with(&format!("built-in/{word}.kdl"), filler)
        })
    }
}

/// The pack that is served when no other is given.
pub fn embedded(registry: &Registry) -> Result<Pack, Diagnostics> {
    check(&Sources::embedded(), registry).into_result()
}

/// Compiles a small pack from one text, for a test. Where the text has none, it gains a `pack`
/// line, the embedded pack's player class, a flat level 200 m across, and an empty encounter.
///
/// ```
/// let text = "
///     motion swing 40 { tracking 0 14; hitbox 20 24 damage=10 { arc radius=2 width=120 } }
///     enemy grunt health=30
///     encounter duel { entrance 0 0; spawn grunt { at 0 5 } }";
/// let pack = aggro_pack::from_kdl(text, &Default::default())?;
/// assert_eq!(pack.data().difficulties.rows()[0].kinds.rows()[0].build.health, 30);
/// # Ok::<(), aggro_pack::Diagnostics>(())
/// ```
pub fn from_kdl(text: &str, registry: &Registry) -> Result<Pack, Diagnostics> {
    check(&Sources::sketch(text), registry).into_result()
}
