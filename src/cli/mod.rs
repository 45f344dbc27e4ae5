//! The command lines. Exit codes: 0 success, 1 a failed check or run, 2 a wrong call.

mod baking;
mod build;
mod build_level;
mod check;
mod crowd;
mod demo;
mod import;
mod load;
mod logging;
mod new;
mod nodes;
mod record;
mod reference;
mod relays;
mod replay;
mod resumptions;
mod run;
mod serve;
mod settings;
mod signals;
mod simulate;
mod studio;
mod swarm;
mod terminal;
mod test;
mod token;

use std::process::ExitCode;

use aggro_sim::brain::Registry;
use clap::Parser;

/// Runs the enemies of a co-op action game.
#[derive(Parser)]
#[command(name = "aggro", version)]
enum Aggro {
    Demo(demo::Demo),
    Replay(replay::Rerun),
    Serve(serve::Serve),
    New(new::New),
    Import(import::Import),
    Check(check::Check),
    Test(test::Test),
    Build(build::Build),
    BuildLevel(build_level::BuildLevel),
    Nodes(nodes::Nodes),
    Settings(reference::SettingsReference),
    Studio(studio::Studio),
    Token(token::Token),
}

/// Plays Aggro with bots, and measures how fair the fight was.
#[derive(Parser)]
#[command(name = "aggro-bots", version)]
enum Bots {
    Run(run::Run),
    Simulate(simulate::Simulate),
    Swarm(swarm::Swarm),
}

/// Every command of `aggro`, with the game's own nodes.
pub fn run(registry: Registry) -> ExitCode {
    execute(|| match Aggro::parse() {
        Aggro::Demo(command) => command.run(&registry),
        Aggro::Replay(command) => command.run(&registry),
        Aggro::Serve(command) => command.run(&registry),
        Aggro::New(command) => command.run(),
        Aggro::Import(command) => command.run(&registry),
        Aggro::Check(command) => command.run(&registry),
        Aggro::Test(command) => command.run(&registry),
        Aggro::Build(command) => command.run(&registry),
        Aggro::BuildLevel(command) => command.run(&registry),
        Aggro::Nodes(command) => command.run(&registry),
        Aggro::Settings(command) => command.run(),
        Aggro::Studio(command) => command.run(&registry),
        Aggro::Token(command) => command.run(),
    })
}

/// Every command of `aggro-bots`, with the game's own nodes.
pub fn run_bots(registry: Registry) -> ExitCode {
    execute(|| match Bots::parse() {
        Bots::Run(command) => command.run(&registry),
        Bots::Simulate(command) => command.run(&registry),
        Bots::Swarm(command) => command.run(&registry),
    })
}

/// Why a command ends badly. `?` makes any error a failed run.
enum Failure {
    Run(String),
    Usage(String),
    /// The command has already printed why it failed.
    Reported,
}

type Outcome = Result<(), Failure>;

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::Run(error.to_string())
    }
}

impl Failure {
    fn file(path: &std::path::Path, problem: impl std::fmt::Display) -> Failure {
        Failure::Run(format!("{}: {problem}", path.display()))
    }
}

/// Prints a line of results. A reader that has gone, as `head` does, is no fault.
fn say(line: impl std::fmt::Display) {
    _ = std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{line}\n"));
}

/// Runs a command with the stack that it has on Linux. On Windows the main thread has 1 MiB, half
/// of what the limits on a pack's depth are tested against.
fn execute(command: impl FnOnce() -> Outcome + Send) -> ExitCode {
    const STACK: usize = 8 << 20;
    aggro_pack::on_bake_progress(baking::show);
    if !cfg!(windows) {
        return finish(command());
    }
    finish(std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().name("main".into()).stack_size(STACK);
        let ended = builder.spawn_scoped(scope, command)?.join();
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }))
}

fn finish(outcome: Outcome) -> ExitCode {
    let Err(failure) = outcome else { return ExitCode::SUCCESS };
    if let Failure::Run(message) | Failure::Usage(message) = &failure {
        eprintln!("error: {message}");
    }
    ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
}
