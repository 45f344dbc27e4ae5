//! Every item of `aggro::cli`.

mod cli_run {
    fn signature() {
        let _: fn(aggro::Registry) -> std::process::ExitCode = aggro::cli::run;
    }
}

mod cli_run_bots {
    fn signature() {
        let _: fn(aggro::Registry) -> std::process::ExitCode = aggro::cli::run_bots;
    }
}
