//! Writes a sound file of each kind to `corpus/parsers`, for the fuzzer to start from.

use classwalk::internals::{PARSED_FILES, every_format};

fn main() -> std::io::Result<()> {
    std::fs::create_dir_all("corpus/parsers")?;
    for file in every_format() {
        if let Some(choice) = PARSED_FILES.iter().position(|path| *path == file.path) {
            std::fs::write(format!("corpus/parsers/seed-{choice}"), [&[choice as u8], &file.bytes[..]].concat())?;
        }
    }
    Ok(())
}
