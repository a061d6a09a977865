//! A message in which some library rejects a version, in whatever words.

use super::problem::after;
use super::words;
use crate::classfile::MAJOR_OFFSET;

const REJECTIONS: [&str; 11] = [
    "incompatible",
    "not compatible",
    "mismatch",
    "not match",
    "unsupported",
    "not supported",
    "unknown java",
    "require",
    "too old",
    "older than",
    "at least",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum VersionRejection {
    /// It does not know this Java release, or its class files.
    OfJava(u16),
    /// The versions that the message gives, in its order.
    OfVersions(Vec<String>),
}

impl VersionRejection {
    pub fn of(message: &str) -> Option<Self> {
        let lower = message.to_lowercase();
        REJECTIONS.iter().find(|word| lower.contains(*word))?;
        let number_after = |mark| after(&lower, mark)?.parse::<u16>().ok();
        let of_class_file = number_after("class file major version").and_then(|major| major.checked_sub(MAJOR_OFFSET));
        // "Requires Java 17" asks for a later Java, and not for a later library.
        let is_unknown = !lower.contains("require") && !lower.contains("at least");
        let of_java = || number_after("java version").or_else(|| number_after("java ")).filter(|_| is_unknown);
        if let Some(release) = of_class_file.or_else(of_java) {
            return Some(Self::OfJava(release));
        }
        let is_a_version = |word: &&str| {
            word.split('.').take(2).filter(|part| part.starts_with(|first: char| first.is_ascii_digit())).count() == 2
        };
        let versions = words(message)
            .map(|word| word.trim_start_matches(['v', '>', '<']).trim_end_matches(['+', '!']))
            .filter(is_a_version);
        let versions: Vec<String> = versions.map(str::to_owned).collect();
        // One number alone may be anything, such as a price or the version of a protocol.
        (versions.len() > 1 || (!versions.is_empty() && lower.contains("version")))
            .then_some(Self::OfVersions(versions))
    }
}
