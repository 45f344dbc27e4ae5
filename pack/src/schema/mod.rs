//! What a designer may write: the keywords, and the units that values are in.

pub mod unit;

/// The declarations that `extends`, a difficulty or a balance sheet can change setting by setting.
pub const LAYERED: &[&str] =
    &["class", "encounter", "enemy", "hit", "modifier", "motion", "projectile"];
/// The declarations that only give a name.
pub const LABELS: &[&str] = &["damage-type", "faction"];
/// The declarations that brains are made of.
pub const BRAIN_PARTS: &[&str] = &["brain", "subtree", "condition", "table", "room-variable"];

/// The words that begin a declaration.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    [&["pack", "number", "difficulty", "balance", "test"], LAYERED, LABELS, BRAIN_PARTS, &["level"]]
        .into_iter()
        .flatten()
        .copied()
}
