//! One binary for all the parsers, since linking takes longer than choosing. `PARSER` names a folder in `seeds/`.

#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("PARSER").unwrap_or_default();
    carryover::fuzzing::parser(&name).expect("PARSER names no parser")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(bytes));
