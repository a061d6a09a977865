//! The first byte picks a file of the scenario, and the rest takes its place. Then every question is asked.
#![no_main]

use classwalk::internals::{File, PARSED_FILES, every_format, exercise};
use std::sync::LazyLock;

static FILES: LazyLock<Vec<File>> = LazyLock::new(every_format);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((&choice, bytes)) = input.split_first() {
        let shown = exercise(&FILES, PARSED_FILES[usize::from(choice) % PARSED_FILES.len()], bytes);
        assert!(!shown.replace('\n', "").contains(char::is_control));
    }
});
