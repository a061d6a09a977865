//! Logs, name lists and other files that a command is given.

use crate::model::Problem;
use crate::source::{decode_text, limits};
use std::io;
use std::path::Path;

/// `-` is stdin. A pipe is fine here: the user chose it.
pub fn text(path: &Path) -> Result<String, String> {
    let bytes = match path.as_os_str() == "-" {
        true => limits::read_within(io::stdin().lock(), limits::LOG_BYTES),
        false => std::fs::File::open(path).and_then(|file| limits::read_within(file, limits::LOG_BYTES)),
    };
    let bytes = bytes.map_err(|error| format!("cannot read {}: {}", path.display(), Problem::from(error).cause))?;
    Ok(decode_text(&bytes))
}
