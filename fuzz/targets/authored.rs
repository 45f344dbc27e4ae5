#![no_main]

use aggro_fuzz::authored::{run, seeds};

libfuzzer_sys::fuzz_target!(init: aggro_fuzz::sow("authored", seeds), |input: &[u8]| run(input));
