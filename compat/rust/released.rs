//! Rust that was written for Aggro 0.1.0 compiles unchanged, and its tests pass.

extern crate aggro_compat as example_game;
extern crate aggro_compat as my_game;

/// Gives the game's tests the two paths that Cargo gave them in the release.
macro_rules! env {
    ("CARGO_MANIFEST_DIR") => {
        concat!(std::env!("CARGO_MANIFEST_DIR"), "/../0.1.0/rust/game")
    };
    ("CARGO_BIN_EXE_example-game") => {
        std::env!("CARGO_BIN_EXE_released-game")
    };
}

#[allow(unused, unreachable_patterns)]
#[path = "../0.1.0/rust/api/mod.rs"]
mod api;
#[allow(unused)]
#[path = "../0.1.0/rust/docs.rs"]
mod docs;
#[path = "../0.1.0/rust/game/tests/commands.rs"]
mod game;
#[path = "../0.1.0/rust/values.rs"]
mod values;

#[test]
fn the_example_on_the_front_page_runs() {
    docs::solo().unwrap();
}
