fn main() -> std::process::ExitCode {
    aggro::cli::run_bots(aggro::Registry::default())
}
