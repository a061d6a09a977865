//! Whether a package is likely to belong to a library. A POM names libraries, and code names packages.

use crate::analysis::inventory::{Known, known_holders};
use crate::facts::Artifact;
use crate::model::packages::{EMPTY_WORDS, UMBRELLAS, library_prefix};

/// Parts of many libraries, so they count only within one.
const PART_WORDS: [&str; 10] =
    ["core", "common", "util", "utils", "client", "server", "annotations", "annotation", "spi", "runtime"];

const FOR_A_KNOWN_PACKAGE: usize = 1000;
const FOR_A_WORD_OF_THE_NAME: usize = 40;
const FOR_A_WORD_OF_THE_GROUP: usize = 20;
const FOR_A_PART: usize = 10;
const AGAINST_A_STRAY_WORD: usize = 3;
/// Libraries within this of each other differ only in the length of their names.
pub const NEAR_LIKENESS: usize = FOR_A_PART - 1;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty() && !EMPTY_WORDS.contains(word))
}

/// `lang3` is `lang`, and `annotations` is `annotation`.
fn is_same_word(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    (short.len() == long.len() || (short.len() >= 3 && long.len() - short.len() <= 2))
        && long.as_bytes()[..short.len()].eq_ignore_ascii_case(short.as_bytes())
}

pub fn known_owner(package: &str) -> Option<&'static Artifact> {
    known_holders(package).next().map(|known| &known.artifact)
}

/// Whether the library's name has words beyond the project's, and the package has none of them.
pub fn is_another_part(package: &str, library: &Artifact) -> bool {
    let is_in = |path: &str, word: &str| path.split('/').any(|part| is_same_word(part, word));
    let mut beyond = words(&library.name).filter(|word| !is_in(library_prefix(package), word)).peekable();
    beyond.peek().is_some() && !beyond.any(|word| is_in(package, word))
}

/// A package, taken apart to be set against many libraries.
pub struct Sought<'p> {
    parts: Vec<&'p str>,
    known: Vec<&'static Known>,
}

/// The words of a name or a group, by whether the package has them.
#[derive(Default)]
struct Tally {
    telling: usize,
    parts: usize,
    strays: usize,
    has_the_first: bool,
}

impl<'p> Sought<'p> {
    pub fn new(package: &'p str) -> Self {
        Self { parts: package.split('/').collect(), known: known_holders(package).collect() }
    }

    fn tally(&self, text: &str) -> Tally {
        let mut tally = Tally::default();
        for (at, word) in words(text).enumerate() {
            let is_in_package = self.parts.iter().any(|part| is_same_word(part, word));
            match is_in_package {
                false => tally.strays += 1,
                true if UMBRELLAS.contains(&word) || PART_WORDS.contains(&word) => tally.parts += 1,
                true => tally.telling += 1,
            }
            tally.has_the_first |= at == 0 && is_in_package;
        }
        tally
    }

    /// Higher is likelier. `None` where nothing telling is shared.
    pub fn likeness(&self, library: &Artifact) -> Option<usize> {
        if let Some(known) = self.known.iter().find(|known| known.artifact.is_same_library(library)) {
            return Some(FOR_A_KNOWN_PACKAGE + known.package.len());
        }
        let (name, group) = (self.tally(&library.name), self.tally(library.group.as_deref().unwrap_or_default()));
        let score = name.telling * FOR_A_WORD_OF_THE_NAME
            + group.telling * FOR_A_WORD_OF_THE_GROUP
            + (name.parts + group.parts) * FOR_A_PART;
        let is_same_maker = group.telling + group.parts > 0 || name.has_the_first;
        let is_convincing = is_same_maker && (name.telling + group.telling > 0 || name.strays == 0);
        is_convincing.then(|| score.saturating_sub(name.strays * AGAINST_A_STRAY_WORD))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_is_matched_with_the_library_that_holds_it() {
        let libraries = [
            "org.acme:acme-core",
            "org.acme:acme-format-xml",
            "org.apache.commons:commons-text",
            "commons-cli:commons-cli",
            "org.other:text-tools",
            "com.squareup.okio:okio-jvm",
        ];
        for (package, expected) in [
            ("org/acme/core/io", Some("acme-core")),
            ("org/acme/format/xml", Some("acme-format-xml")),
            ("org/apache/commons/text", Some("commons-text")),
            ("org/apache/commons/cli", Some("commons-cli")),
            ("okio", Some("okio-jvm")),
            ("org/apache/commons/pool", None),
        ] {
            let artifact = |text: &str| {
                let (group, name) = text.split_once(':').unwrap();
                Artifact { group: Some(group.into()), name: name.into(), version: None }
            };
            let scored = libraries
                .iter()
                .map(|text| artifact(text))
                .filter_map(|library| Some((Sought::new(package).likeness(&library)?, library.name)));
            assert_eq!(scored.max().map(|(_, name)| name).as_deref(), expected, "{package}");
        }
    }

    #[test]
    fn a_part_of_a_project_is_told_by_the_words_beyond_the_projects() {
        for (name, expected) in
            [("acme-jmx", true), ("acme-socket", false), ("socket-core", false), ("acme-api", false)]
        {
            let library = Artifact { group: None, name: name.into(), version: None };
            assert_eq!(is_another_part("org/acme/socket/server", &library), expected, "{name}");
        }
    }
}
