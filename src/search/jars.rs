//! Jars and the libraries inside them, by the words of their names.

use super::{Found, Hit, scores};
use crate::source::Listing;
use crate::world::RootId;

const SEPARATORS: [char; 5] = ['-', '_', '.', '/', ':'];
/// The penalty for a library that is only bundled in the jar.
const BUNDLED: i32 = 8_000;
const PER_LETTER: i32 = 10;

/// A jar as it is searched. Its names are in lower case.
pub struct Jar {
    label: String,
    /// Each loader that searches it has a root of its own.
    roots: Vec<RootId>,
    /// `group:name`, for each library whose metadata it holds.
    libraries: Vec<String>,
}

impl Jar {
    pub fn new(label: &str, roots: Vec<RootId>, listing: &Listing) -> Self {
        let library = |entry| {
            let path = listing.name(entry).strip_prefix("META-INF/maven/")?.strip_suffix("/pom.properties")?;
            Some(path.replace('/', ":").to_lowercase())
        };
        Self { label: label.to_lowercase(), roots, libraries: listing.ids().filter_map(library).collect() }
    }

    /// Whether a word of the jar's name starts with this text.
    pub fn is_called(&self, word: &str) -> bool {
        has_word(&self.label, word)
    }

    pub fn bundles(&self, word: &str) -> bool {
        self.libraries.iter().any(|library| has_word(artifact(library), word))
    }
}

fn artifact(library: &str) -> &str {
    library.rsplit(':').next().unwrap_or(library)
}

fn has_word(name: &str, word: &str) -> bool {
    // Most names lack it, and `contains` is far quicker to say so.
    name.contains(word) && name.match_indices(word).any(|(at, _)| at == 0 || name[..at].ends_with(SEPARATORS))
}

/// The score of the jar for these words. `None` unless it matches all of them.
fn fit(name: &str, words: &[String]) -> Option<i32> {
    if words.is_empty() || !words.iter().all(|word| has_word(name, word)) {
        return None;
    }
    let typed = || words.iter().flat_map(|word| word.split(SEPARATORS));
    let is_numbered = |part: &&str| part.starts_with(|first: char| first.is_ascii_digit());
    let file = name.rsplit('/').next().unwrap_or(name).trim_end_matches(".jar");
    let mut own_words = file.split(SEPARATORS).take_while(|part| !is_numbered(part));
    let is_whole_name = own_words.all(|own| typed().any(|part| part == own));
    // No class has a hyphen in its name.
    let means_a_jar = words.iter().any(|word| word.contains('-')) || typed().any(|part| part == "jar");
    let kind = match (is_whole_name, means_a_jar) {
        (true, _) => scores::JAR_NAME,
        (false, true) => scores::JAR_NAME - scores::VIA_PACKAGE * 2,
        (false, false) => scores::JAR_WORDS,
    };
    Some(kind - name.len() as i32 * PER_LETTER)
}

/// Splits `group:name:version` into the words that a file name would have.
fn of_coordinates(words: &[String]) -> Vec<String> {
    let parts = |word: &String| -> Vec<String> {
        let is_version = |part: &str| part.starts_with(|first: char| first.is_ascii_digit());
        let has_group = word.split(':').nth(1).is_some_and(|second| !is_version(second));
        word.split(':').skip(usize::from(has_group)).filter(|part| !part.is_empty()).map(str::to_lowercase).collect()
    };
    words.iter().flat_map(parts).collect()
}

pub fn search<'a>(jars: impl Iterator<Item = &'a Jar>, typed: &[String]) -> Vec<(i32, Hit)> {
    let words = of_coordinates(typed);
    let mut hits = Vec::new();
    for jar in jars {
        let bundled = |library: &String| Some((fit(artifact(library), &words)? - BUNDLED, Some(library.clone())));
        let own = fit(&jar.label, &words).map(|score| (score, None));
        if let Some((score, library)) = own.or_else(|| jar.libraries.iter().filter_map(bundled).max()) {
            let hit =
                |&root| Hit { found: Found::Root(root, library.clone()), marks: Vec::new(), in_root: words.clone() };
            hits.extend(jar.roots.iter().map(|root| (score, hit(root))));
        }
    }
    hits
}
