fn main() -> std::process::ExitCode {
    aggro::cli::run(aggro::Registry::default())
}
