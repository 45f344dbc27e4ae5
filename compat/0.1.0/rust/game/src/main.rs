//! A game's own build of `aggro`: every command, with two more nodes.
//!
//! ```sh
//! cargo run -p example-game -- test examples/game/pack
//! cargo run -p example-game -- nodes
//! ```

fn main() -> std::process::ExitCode {
    aggro::cli::run(example_game::registry())
}
