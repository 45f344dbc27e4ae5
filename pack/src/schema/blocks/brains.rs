//! The declarations that brains are made of. What stands in their braces is described by each
//! node's own `Spec`.

use super::pack::workbook;
use super::*;

blocks! {
    /// A brain: its variables and one node, which may hold any others. Each further word, and each
    /// `key=default`, is a parameter that an enemy can give.
    brain("brain", Declaration) includes [named] {}

    /// A tree that brains share. It takes parameters as a brain does.
    subtree("subtree", Declaration) includes [named] {}

    /// A priority table, from a spreadsheet or from the `row` lines in its braces.
    table("table", Declaration) includes [named, workbook] {
        /// The spreadsheet of its rows. It can also follow the name, without `file=`.
        FILE: Optional<Text> = setting("file", PATH).optional("its `row` lines");
    }

    /// Names an expression, for any other expression to use.
    condition("condition", Declaration) includes [named] {
        /// What the name stands for.
        EXPRESSION: Required<Text> = argument("expression", text("expression"));
    }

    /// A variable that every brain in a room shares, and that beats and commands can use.
    room_variable("room-variable", Declaration) includes [named] {
        /// What it starts as, which also gives its type.
        VALUE: Defaulted<Text> = argument("value", text("number, or yes or no")).or("0");
    }
}
