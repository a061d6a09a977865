//! The first byte picks a file of the scenario, and the rest goes to its parser.
#![no_main]

use classwalk::internals::{File, PARSED_FILES, every_format, parse_alone};
use std::sync::LazyLock;

static FILES: LazyLock<Vec<File>> = LazyLock::new(every_format);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((&choice, bytes)) = input.split_first() {
        parse_alone(&FILES, PARSED_FILES[usize::from(choice) % PARSED_FILES.len()], bytes);
    }
});
