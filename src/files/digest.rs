//! Checks bytes against a digest as images write them: `sha256:` and hexadecimal digits.

use super::{Blob, ReadError};
use sha2::digest::DynDigest;
use sha2::{Sha256, Sha512};
use std::io;

pub(super) const CHUNK_BYTES: usize = 64 << 10;

pub(super) struct Verifier {
    digest: String,
    hasher: Box<dyn DynDigest>,
}

impl Verifier {
    /// `None` for an algorithm that we do not have, which the OCI specification lets pass.
    pub fn of(digest: &str) -> Option<Self> {
        let hasher: Box<dyn DynDigest> = match digest.split_once(':')?.0 {
            "sha256" => Box::new(Sha256::default()),
            "sha512" => Box::new(Sha512::default()),
            _ => return None,
        };
        Some(Self { digest: digest.to_owned(), hasher })
    }

    pub fn update(&mut self, bytes: &[u8]) {
        self.hasher.update(bytes);
    }

    pub fn finish(self) -> io::Result<()> {
        let computed: String = self.hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        let is_equal = self.digest.split_once(':').is_some_and(|(_, expected)| expected == computed);
        if is_equal { Ok(()) } else { Err(ReadError::WrongDigest(self.digest).into()) }
    }

    pub fn check(mut self, blob: &Blob) -> io::Result<()> {
        let mut chunk = vec![0; CHUNK_BYTES];
        for offset in (0..blob.len()).step_by(CHUNK_BYTES) {
            let len = blob.fill(&mut chunk, offset)?;
            self.update(&chunk[..len]);
        }
        self.finish()
    }
}
