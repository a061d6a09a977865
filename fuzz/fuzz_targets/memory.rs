//! The input is a list of changes to the memory of a synthetic JVM, which is then read.
#![no_main]

libfuzzer_sys::fuzz_target!(|damage: &[u8]| {
    classwalk::internals::live::read_damaged(damage);
});
