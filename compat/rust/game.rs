//! The example game of Aggro 0.1.0, under another name than today's.

extern crate aggro_compat as example_game;

#[allow(dead_code, reason = "its `main` is private, so the one below repeats it")]
#[path = "../0.1.0/rust/game/src/main.rs"]
mod released;

fn main() -> std::process::ExitCode {
    aggro::cli::run(example_game::registry())
}
