#![no_main]

use aggro_fuzz::server::{run, seeds};

libfuzzer_sys::fuzz_target!(init: aggro_fuzz::sow("server", seeds), |input: &[u8]| run(input));
