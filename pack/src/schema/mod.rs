//! Everything that a designer may write, declared once: each block, and each setting's type, unit,
//! default, range and help. The checker, the reference and the studio's forms all read it.
//!
//! To add a setting, declare it in its block under `blocks/`, and `get` it in that block's reader.

mod block;
pub(crate) mod blocks;
pub(crate) mod formats;
pub(crate) mod setting;
pub(crate) mod types;
pub(crate) mod unit;

use std::sync::LazyLock;

pub use self::block::{Block, Kind, Measure, Position, Presence, Role, Spec, Type};
use self::blocks::{bodies, brains, encounters, hits, levels, motions, pack, scripts, tactics};

/// The declarations that brains are made of.
pub(crate) const BRAIN_PARTS: &[&str] =
    &["brain", "subtree", "condition", "table", "room-variable"];

/// The keywords, in order, of the declarations that `extends`, a difficulty or a balance sheet can
/// change setting by setting.
pub(crate) static LAYERED: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let layered = declarations().filter(|block| block.role == Role::Layered);
    let mut keywords: Vec<_> = layered.map(|block| block.word).collect();
    keywords.sort_unstable();
    keywords
});

/// The blocks that stand at the top of a file, under the titles of the reference's chapters.
pub(crate) static CHAPTERS: &[(&str, &[&LazyLock<Block>])] = &[
    ("The pack", &[&pack::manifest::BLOCK, &pack::number::BLOCK]),
    (
        "Enemies and classes",
        &[&bodies::enemy::BLOCK, &bodies::class::BLOCK, &bodies::faction::BLOCK],
    ),
    ("Motions", &[&motions::motion::BLOCK]),
    (
        "Hits, projectiles, zones and modifiers",
        &[
            &hits::hit::BLOCK,
            &hits::damage_type::BLOCK,
            &hits::projectile::BLOCK,
            &hits::zone::BLOCK,
            &hits::modifier::BLOCK,
        ],
    ),
    ("Encounters", &[&encounters::encounter::BLOCK]),
    ("Squads and queries", &[&tactics::squad::BLOCK, &tactics::query::BLOCK]),
    ("Levels", &[&levels::level::BLOCK]),
    ("Difficulties", &[&pack::difficulty::BLOCK, &pack::balance::BLOCK]),
    (
        "Brains",
        &[
            &brains::brain::BLOCK,
            &brains::subtree::BLOCK,
            &brains::table::BLOCK,
            &brains::condition::BLOCK,
            &brains::room_variable::BLOCK,
        ],
    ),
    ("Tests", &[&scripts::test::BLOCK]),
];

/// The blocks that stand at the top of a file.
pub fn declarations() -> impl Iterator<Item = &'static Block> {
    CHAPTERS.iter().flat_map(|(_, blocks)| *blocks).map(|block| &***block)
}

/// The block that `keyword` begins at the top of a file.
pub fn declaration(keyword: &str) -> Option<&'static Block> {
    declarations().find(|block| block.word == keyword)
}

/// Every block at any depth, each once.
pub fn all_blocks() -> &'static [&'static Block] {
    static ALL: LazyLock<Vec<&Block>> = LazyLock::new(|| {
        let mut all = Vec::new();
        declarations().for_each(|block| block.collect(&mut all));
        all
    });
    &ALL
}

/// The words that begin a declaration.
pub(crate) fn keywords() -> impl Iterator<Item = &'static str> {
    declarations().map(|block| block.word)
}

/// The [`Role::Keyed`] block that `word` begins, in any parent.
pub(crate) fn keyed(word: &str) -> Option<&'static Block> {
    all_blocks().iter().copied().find(|block| block.role == Role::Keyed && block.word == word)
}

/// Whether `word` is a setting of a block called `parent`, and so no line there, as `heal` is a
/// setting of a hitbox and a line of a motion.
pub(crate) fn is_setting_of(parent: &str, word: &str) -> bool {
    let mut parents = all_blocks().iter().filter(|block| block.word == parent);
    parents.any(|block| block.settings.iter().any(|setting| setting.name == word))
}
