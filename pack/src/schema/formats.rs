//! What a sheet's headers meant in each earlier format of authored packs.
//!
//! A column that is no setting is a note, so a new setting would take over any note of its name. A pack
//! therefore has only the columns of its own format. KDL has no notes, and takes every setting in every
//! format.

use super::blocks::pack::FORMAT;

/// For each format before [`FORMAT`], from 1: what a row could be for, and the columns that it could
/// have. A list never changes. Before the first new column after a release, raise `FORMAT` and add that
/// release's list.
const COLUMNS: [&[(&str, &str)]; FORMAT as usize - 1] = [&[
    ("class", "death faction health height meter move radius resist speed stagger turn-rate"),
    (
        "encounter",
        "attack-slots entrance level max-adds per-player player-respawn spawn start wave win wipe",
    ),
    (
        "enemy",
        "aim-rate brain corpse death faction health height meter radius resist sensors speed \
         stagger targeting turn-rate",
    ),
    ("hit", "damage drain grab knockback modifier poise tags unguardable"),
    ("modifier", "damage-dealt damage-taken lasts rate regen speed"),
    (
        "motion",
        "apply cancel cost guard heal hitbox hyper-armour invulnerable parry parryable revive \
         shoot steering tracking travel turn",
    ),
    ("number", ""),
    (
        "projectile",
        "damage drain grab gravity hit knockback life modifier poise radius speed tags unguardable",
    ),
    ("table", "behavior condition frequency group name priority recast then"),
]];

/// The format that brought rows of `keyword`.
pub fn of_rows(keyword: &str) -> u32 {
    first(|(known, _)| known == keyword)
}

/// The format that brought the column `word` to rows of `keyword`.
pub fn of_column(keyword: &str, word: &str) -> u32 {
    first(|(known, words)| known == keyword && words.split(' ').any(|it| it == word))
}

fn first(has: impl Fn((&str, &str)) -> bool) -> u32 {
    (1..).zip(COLUMNS).find(|(_, list)| list.iter().any(|it| has(*it))).map_or(FORMAT, |it| it.0)
}
