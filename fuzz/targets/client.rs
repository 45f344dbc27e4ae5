#![no_main]

use aggro_fuzz::client::{run, seeds};

libfuzzer_sys::fuzz_target!(init: aggro_fuzz::sow("client", seeds), |input: &[u8]| run(input));
