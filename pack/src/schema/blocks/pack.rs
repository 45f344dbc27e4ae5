//! The manifest, named numbers, difficulties and balance sheets.

use super::bodies::{class, enemy};
use super::brains::{brain, condition, room_variable, subtree, table};
use super::encounters::encounter;
use super::hits::{hit, modifier, projectile, zone};
use super::motions::motion;
use super::tactics::{query, squad};
use super::*;

/// The newest format of authored packs. Every earlier one still loads.
pub const FORMAT: u32 = 2;
/// The default difficulty, which needs no declaration.
pub const NORMAL: &str = "normal";

const SCALE: Quantity<i32> = percent(1..=MAX_FACTOR as i64);

blocks! {
    /// The manifest. One file of the pack has this line.
    manifest("pack", Declaration) {
        /// The version of the syntax, which says what a sheet's columns can be. Later releases go on reading it.
        VERSION: Required<Quantity<u32>> = setting("format", whole(1..=FORMAT as i64));
        /// The encounter that a room plays when it is not told.
        ENCOUNTER: Optional<Reference> =
            setting("encounter", Reference("encounter")).optional("the first by name");
        /// The class that a player has when the room is not told.
        CLASS: Optional<Reference> =
            setting("class", Reference("class")).optional("the first by name");
        /// The difficulty that a room has when it is not told. `normal` needs no declaration.
        DIFFICULTY: Defaulted<Reference> = setting("difficulty", Reference("difficulty")).or(NORMAL);
    }

    /// Names a value, which `$NAME` then stands for anywhere that a value goes.
    number("number", Declaration) includes [named] {
        /// What the name stands for. Its unit and range are checked wherever it is used.
        VALUE: Required<Text> = argument("value", text("any value"));
    }

    /// A difficulty that a room can play at. Each declaration in its braces changes the one of that
    /// name. Levels are the same at every difficulty.
    difficulty("difficulty", Declaration) includes [extending]
    takes [
        number, enemy, class, motion, hit, projectile, zone, modifier, encounter,
        brain, subtree, table, condition, room_variable, squad, query, swap
    ] {
        /// Scales the health of every enemy.
        ENEMY_HEALTH: Defaulted<Quantity<i32>> = setting("enemy-health", SCALE).or("100");
        /// Scales the damage that players take from hits.
        ENEMY_DAMAGE: Defaulted<Quantity<i32>> = setting("enemy-damage", SCALE).or("100");
        /// Scales the `lead` of every attack.
        ENEMY_LEAD: Defaulted<Quantity<u16>> = setting("enemy-lead", FACTOR).or("100");
    }

    /// Puts one declaration, or one priority table's file, in the place of another.
    swap("swap", Many) {
        /// The keyword of both declarations, such as `brain`, or else `file`.
        SORT: Required<Text> = argument("sort", text("keyword"));
        /// The one that is replaced.
        OLD: Required<Text> = argument("old name", text("name or file"));
        /// The one that takes its place.
        NEW: Required<Text> = argument("new name", text("name or file"));
    }

    /// Takes numbers from a spreadsheet, and lays them over the declarations that its rows name.
    balance("balance", Declaration) includes [workbook] {
        /// A CSV, TSV or xlsx file, by its path from the pack's folder.
        FILE: Required<Text> = argument("file", PATH);
    }

    /// A declaration that can read a workbook.
    workbook("", Shared) {
        /// The tab to read, if the file is a workbook.
        SHEET: Optional<Text> = setting("sheet", text("tab")).optional("the tab with such a table");
    }
}
