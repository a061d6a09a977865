//! Who signed a jar, and whether it was altered since. Only SHA-2 digests are compared, and
//! the signature itself is not verified: the question is what breaks loading, not whom to trust.

use super::{Entries, Manifest};
use base64::Engine;
use sha2::{Digest, Sha256, Sha384, Sha512};

#[derive(Debug, Clone, Default)]
pub struct Signature {
    /// The SHA-256 of each signer's certificates, sorted.
    pub certificates: Vec<Vec<u8>>,
    /// The manifest's main section is not the one that was signed, as in a careless fat jar.
    pub stale: bool,
}

impl Signature {
    pub(super) fn of(entries: &Entries, read: impl Fn(&str) -> Option<Vec<u8>>) -> Option<Self> {
        let mut signature = Self::default();
        for id in entries.ids() {
            let Some(stem) = entries.stored_name(id).strip_suffix(".SF") else { continue };
            if stem.strip_prefix("META-INF/").is_none_or(|name| name.contains('/')) {
                continue;
            }
            let block = ["RSA", "DSA", "EC"].iter().find_map(|kind| read(&format!("{stem}.{kind}")));
            let Some(certificates) = block.as_deref().and_then(certificates_in) else { continue };
            signature.certificates.push(Sha256::digest(certificates).to_vec());
            let claims = Manifest::parse(&read(entries.stored_name(id))?);
            let manifest = read("META-INF/MANIFEST.MF")?;
            let algorithms =
                [(256, digest as fn(&[u8]) -> String), (384, digest_by::<Sha384>), (512, digest_by::<Sha512>)];
            signature.stale |= algorithms.iter().any(|(bits, digest)| {
                let claim = claims.header(&format!("SHA-{bits}-Digest-Manifest-Main-Attributes"));
                claim.is_some_and(|claim| claim != digest(main_section(&manifest)))
            });
        }
        signature.certificates.sort();
        (!signature.certificates.is_empty()).then_some(signature)
    }
}

pub(super) fn digest(bytes: &[u8]) -> String {
    digest_by::<Sha256>(bytes)
}

fn digest_by<D: Digest>(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(D::digest(bytes))
}

/// Up to and including the first blank line.
fn main_section(manifest: &[u8]) -> &[u8] {
    let end = |blank: &[u8]| memchr::memmem::find(manifest, blank).map(|at| at + blank.len());
    &manifest[..[end(b"\n\r\n"), end(b"\n\n")].into_iter().flatten().min().unwrap_or(manifest.len())]
}

/// In PKCS #7, the certificates are the fourth field of the `SignedData` inside the second.
fn certificates_in(block: &[u8]) -> Option<&[u8]> {
    let content_info = nth_value(block, 0)?;
    let content = nth_value(content_info, 1)?;
    let signed_data = nth_value(content, 0)?;
    nth_value(signed_data, 3)
}

/// The contents of a value, counted from 0.
fn nth_value(mut values: &[u8], number: usize) -> Option<&[u8]> {
    for _ in 0..number {
        values = der_value(values)?.1;
    }
    Some(der_value(values)?.0)
}

/// The contents of the first value, and what follows it.
fn der_value(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let ([_tag, length], rest) = bytes.split_first_chunk()?;
    match *length {
        0..=0x7f => rest.split_at_checked(usize::from(*length)),
        0x81..=0x83 => {
            let (digits, rest) = rest.split_at_checked(usize::from(length & 0x7f))?;
            rest.split_at_checked(digits.iter().fold(0, |length, &digit| length << 8 | usize::from(digit)))
        }
        _ => None,
    }
}
