#![no_main]

use aggro_fuzz::stored::{run, seeds};

libfuzzer_sys::fuzz_target!(init: aggro_fuzz::sow("stored", seeds), |input: &[u8]| run(input));
