//! Scores how likely a package is to belong to a library. POMs name libraries, while code names packages.

use crate::analysis::inventory::{Known, known_holders};
use crate::facts::Artifact;
use crate::model::frameworks::words::Word;
use crate::model::packages::library_prefix;

const KNOWN_PACKAGE_SCORE: usize = 1000;
const NAME_WORD_SCORE: usize = 40;
const GROUP_WORD_SCORE: usize = 20;
const COMMON_WORD_SCORE: usize = 10;
const UNMATCHED_WORD_PENALTY: usize = 3;
/// Libraries whose scores are this close differ only in the length of their names.
pub const TIE_MARGIN: usize = COMMON_WORD_SCORE - 1;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty() && Word::of(word) != Word::Filler)
}

/// `joptsimple` for `jopt-simple`, as a package has to spell it.
pub fn joined(name: &str) -> String {
    name.replace(['-', '.', '_'], "")
}

/// Ignores a short suffix: `lang3` is `lang`, and `annotations` is `annotation`.
fn is_same_word(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    (short.len() == long.len() || (short.len() >= 3 && long.len() - short.len() <= 2))
        && long.as_bytes()[..short.len()].eq_ignore_ascii_case(short.as_bytes())
}

/// The well-known library that has this package.
pub fn known_owner(package: &str) -> Option<&'static Artifact> {
    known_holders(package).next().map(|known| &known.artifact)
}

/// True if the library's name has words beyond the project's name, and the package has none of them.
pub fn is_another_part(package: &str, library: &Artifact) -> bool {
    let is_in = |path: &str, word: &str| path.split('/').any(|part| is_same_word(part, word));
    let mut beyond = words(&library.name).filter(|word| !is_in(library_prefix(package), word)).peekable();
    beyond.peek().is_some() && !beyond.any(|word| is_in(package, word))
}

/// Scores libraries against one package.
pub struct PackageScorer<'p> {
    segments: Vec<&'p str>,
    known: Vec<&'static Known>,
}

/// How many words of a library's name or group are in the package's name.
#[derive(Default)]
struct Matches {
    distinctive: usize,
    common: usize,
    unmatched: usize,
    has_first_word: bool,
}

impl<'p> PackageScorer<'p> {
    pub fn new(package: &'p str) -> Self {
        Self { segments: package.split('/').collect(), known: known_holders(package).collect() }
    }

    fn has_word(&self, word: &str) -> bool {
        self.segments.iter().any(|segment| is_same_word(segment, word))
    }

    fn matches(&self, text: &str) -> Matches {
        let mut matches = Matches::default();
        for (at, word) in words(text).enumerate() {
            let is_in_package = self.has_word(word);
            match is_in_package {
                false => matches.unmatched += 1,
                true if Word::of(word) == Word::Distinctive => matches.distinctive += 1,
                true => matches.common += 1,
            }
            matches.has_first_word |= at == 0 && is_in_package;
        }
        matches
    }

    /// True if the package has every word of the library's name.
    pub fn has_whole_name(&self, library: &Artifact) -> bool {
        self.matches(&library.name).unmatched == 0
    }

    /// Higher is likelier. `None` if the names share nothing distinctive.
    pub fn score(&self, library: &Artifact) -> Option<usize> {
        if let Some(known) = self.known.iter().find(|known| known.artifact.is_same_library(library)) {
            return Some(KNOWN_PACKAGE_SCORE + known.package.len());
        }
        let mut name = self.matches(&library.name);
        // A package may have the whole name as one word, which then counts as a distinctive one.
        if name.distinctive == 0 && name.unmatched > 1 && self.has_word(&joined(&library.name)) {
            name = Matches { distinctive: 1, has_first_word: true, ..Matches::default() };
        }
        let group = self.matches(library.group.as_deref().unwrap_or_default());
        let score = name.distinctive * NAME_WORD_SCORE
            + group.distinctive * GROUP_WORD_SCORE
            + (name.common + group.common) * COMMON_WORD_SCORE;
        let is_same_vendor = group.distinctive + group.common > 0 || name.has_first_word;
        let is_convincing = is_same_vendor && (name.distinctive + group.distinctive > 0 || name.unmatched == 0);
        is_convincing.then(|| score.saturating_sub(name.unmatched * UNMATCHED_WORD_PENALTY))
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
            "net.sf:opt-parser",
        ];
        for (package, expected) in [
            ("org/acme/core/io", Some("acme-core")),
            ("org/acme/format/xml", Some("acme-format-xml")),
            ("org/apache/commons/text", Some("commons-text")),
            ("org/apache/commons/cli", Some("commons-cli")),
            ("okio", Some("okio-jvm")),
            ("optparser/internal", Some("opt-parser")),
            ("org/apache/commons/pool", None),
        ] {
            let artifact = |text: &str| {
                let (group, name) = text.split_once(':').unwrap();
                Artifact { group: Some(group.into()), name: name.into(), version: None }
            };
            let scored = libraries
                .iter()
                .map(|text| artifact(text))
                .filter_map(|library| Some((PackageScorer::new(package).score(&library)?, library.name)));
            assert_eq!(scored.max().map(|(_, name)| name).as_deref(), expected, "{package}");
        }
    }

    #[test]
    fn a_part_of_a_project_is_identified_by_the_words_after_the_projects_name() {
        for (name, expected) in
            [("acme-jmx", true), ("acme-socket", false), ("socket-core", false), ("acme-api", false)]
        {
            let library = Artifact { group: None, name: name.into(), version: None };
            assert_eq!(is_another_part("org/acme/socket/server", &library), expected, "{name}");
        }
    }
}
