//! How much may be unpacked from one file, so that a zip bomb is given up quickly.

use super::candidate::Candidate;
use crate::files::limits;

/// All the archives inside a file may add up to this many times its size, and at least to `MIN_TOTAL_BYTES`.
const MAX_EXPANSION: u64 = 200;
const MIN_TOTAL_BYTES: u64 = 256 << 20;
/// A compressed tar does not say what it unpacks to, so it gets this many times its size.
const MAX_TAR_EXPANSION: u64 = 50;
const MIN_TAR_BYTES: u64 = 1 << 20;
/// What even a tiny archive counts for, which bounds their number.
const MIN_ARCHIVE_BYTES: u64 = 64 << 10;

pub(super) struct Budget {
    total: u64,
    spent: u64,
}

impl Budget {
    pub fn for_file(size: u64) -> Self {
        Self { total: size.saturating_mul(MAX_EXPANSION).clamp(MIN_TOTAL_BYTES, limits::UNPACKED_BYTES), spent: 0 }
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    /// Sets aside what an archive may unpack to, and returns that. `None` if too little is left.
    pub fn admit(&mut self, archive: &Candidate) -> Option<u64> {
        let left = self.total - self.spent;
        let needed = archive.size().max(MIN_ARCHIVE_BYTES);
        if needed > left {
            return None;
        }
        let granted = if archive.may_be_compressed_tar() {
            archive.size().saturating_mul(MAX_TAR_EXPANSION).max(MIN_TAR_BYTES).min(left)
        } else {
            needed
        };
        self.spent += granted;
        Some(granted)
    }
}
