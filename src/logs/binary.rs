//! Tells text from compressed and other binary data, so that a file that was not understood is never called clean.

use crate::files::Format;
use std::io;

/// Bytes are judged in runs of this length, so that a small compressed member of an archive is noticed.
const WINDOW_BYTES: usize = 512;
/// Text has next to no control characters, and compressed data has one in ten bytes.
const BYTES_PER_CONTROL: usize = 20;

pub fn holds_binary_data(bytes: &[u8]) -> bool {
    bytes.chunks(WINDOW_BYTES).any(|window| {
        let controls = window.iter().filter(|&&byte| matches!(byte, 1..=6 | 0x0e..=0x1a | 0x1c..=0x1f)).count();
        // A run of NULs counts once: a log that was truncated while open starts with one.
        let runs_of_nuls = match memchr::memchr(0, window) {
            Some(_) => window.windows(2).filter(|pair| pair[0] == 0 && pair[1] != 0).count(),
            None => 0,
        };
        controls + runs_of_nuls > (window.len() / BYTES_PER_CONTROL).max(1)
    })
}

/// The error for a file that starts as a known archive or compressed file.
pub fn refusal(start: &[u8]) -> Option<io::Error> {
    let tool = match Format::of_start(start) {
        // A line of text may start with `PKIX`.
        Format::Zip if holds_binary_data(start) => "unzip -p",
        Format::Tar => "tar -xO",
        Format::Gzip => "zcat",
        Format::Zstd => "zstdcat",
        Format::Xz => "xzcat",
        Format::Bzip2 => "bzcat",
        _ => return None,
    };
    Some(io::Error::other(format!("it is compressed or an archive: pipe it in from `{tool}`")))
}

pub fn not_text() -> io::Error {
    io::Error::other("it holds data that is not text; if it is compressed, decompress it first")
}
