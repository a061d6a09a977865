//! Name lists and other files that a command is given.

use crate::files::{decode_text, limits, read_within};
use crate::report::UserError;
use std::io;
use std::path::Path;

/// `-` is stdin. A pipe is fine here: the user chose it.
pub fn text(path: &Path) -> Result<String, UserError> {
    let bytes = match path.as_os_str() == "-" {
        true => read_within(io::stdin().lock(), limits::LIST_BYTES),
        false => std::fs::File::open(path).and_then(|file| read_within(file, limits::LIST_BYTES)),
    };
    Ok(decode_text(&bytes.map_err(|error| UserError::cannot_read(path, error))?))
}
