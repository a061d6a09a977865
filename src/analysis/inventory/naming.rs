//! What a package's name alone says: whether it was relocated, and which library it sounds like.

use crate::analysis::dependencies::{PackageScorer, joined};
use crate::facts::Artifact;
use crate::model::frameworks::words::Word;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

/// Parts of a package name that shading tools are usually told to put in.
const SHADING_WORDS: [&str; 8] =
    ["shade", "shadow", "repackage", "relocate", "thirdparty", "third_party", "jarjar", "vendor"];
/// Where a reversed domain name starts. The others are also ordinary words, as in `java.io`.
const SURE_DOMAINS: [&str; 2] = ["com", "org"];
const OTHER_DOMAINS: [&str; 8] = ["io", "net", "it", "ch", "de", "edu", "javax", "jakarta"];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(['.', '-', '_']).filter(|word| word.starts_with(char::is_alphabetic))
}

fn is_shading_word(part: &str) -> bool {
    SHADING_WORDS.iter().any(|word| part.starts_with(word) || part.ends_with(word))
}

/// `a/shaded/com/b/c/d` gives `a/shaded/` and `com/b/c`: the prefix, and the start of the name before it.
pub fn split_relocated(package: &str) -> Option<(&str, &str)> {
    let parts: Vec<&str> = package.split('/').collect();
    let starts_a_name = |&at: &usize| {
        let follows_shading = parts[..at].iter().any(|part| is_shading_word(part));
        let remaining = parts.len() - at - 1;
        let is_a_countrys = at == 1 && parts[0].len() == 2;
        match SURE_DOMAINS.contains(&parts[at]) {
            true if is_a_countrys => false,
            true => remaining >= 2 || (follows_shading && remaining == 1),
            false => follows_shading && remaining >= 1 && OTHER_DOMAINS.contains(&parts[at]),
        }
    };
    let start = (1..parts.len()).find(starts_a_name)?;
    let length = |parts: &[&str]| parts.iter().map(|part| part.len() + 1).sum::<usize>();
    let (from, to) = (length(&parts[..start]), length(&parts[..parts.len().min(start + 3)]) - 1);
    Some((&package[..from], &package[from..to]))
}

/// Whether a package of this library stands behind a prefix that is not its own.
pub fn is_relocated(package: &str, library: &Artifact) -> bool {
    let group: Vec<&str> = library.group.as_deref().unwrap_or_default().split('.').collect();
    let is_foreign_word = |part: &str| is_shading_word(part) && !group.contains(&part);
    let is_pushed_right = |(at, word): (usize, &&str)| {
        matches!(Word::of(word), Word::Distinctive | Word::Vendor)
            && package.split('/').position(|part| part == *word).is_some_and(|found| found > at)
    };
    package.split('/').any(is_foreign_word)
        || split_relocated(package).is_some()
        || group.iter().enumerate().skip(1).take(1).any(is_pushed_right)
}

/// How well a package fits a library's coordinates; higher is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// Exact words come first, since they tell siblings such as `jetty-servlet` and `jetty-servlets` apart.
    name_words: usize,
    score: usize,
}

/// `None` unless a word of the library's name is in the package's, and that is no mere chance.
pub fn fit(package: &str, library: &Artifact) -> Option<Fit> {
    let is_part = |word: &&str| package.split('/').any(|part| part.eq_ignore_ascii_case(word));
    let joined = joined(&library.name);
    let mut name_words: Vec<&str> = words(&library.name).filter(is_part).collect();
    if name_words.is_empty() {
        name_words.extend(Some(joined.as_str()).filter(is_part));
    }
    if name_words.iter().all(|word| Word::of(word) == Word::Vendor) {
        return None;
    }
    Some(Fit { name_words: name_words.len(), score: PackageScorer::new(package).score(library)? })
}

/// Libraries by the words of their names, so that a package is not compared with each of a fat jar's thousand.
pub struct Libraries<'a> {
    all: &'a [Artifact],
    /// In lower case. A library is listed as often as its name has the word.
    by_word: HashMap<String, Vec<usize>>,
}

impl<'a> Libraries<'a> {
    pub fn new(all: &'a [Artifact]) -> Self {
        let mut by_word: HashMap<String, Vec<usize>> = HashMap::new();
        for (at, library) in all.iter().enumerate() {
            let joined = joined(&library.name);
            let whole = Some(joined.as_str()).filter(|&joined| words(&library.name).all(|word| word != joined));
            for word in words(&library.name).chain(whole) {
                by_word.entry(word.to_ascii_lowercase()).or_default().push(at);
            }
        }
        Self { all, by_word }
    }

    /// The position of the library that fits best. Of equals, that is the last with the shortest name.
    pub fn best_fit(&self, package: &str) -> Option<(Fit, usize)> {
        let parts: BTreeSet<String> = package.split('/').map(str::to_ascii_lowercase).collect();
        let mut lists: Vec<&Vec<usize>> = parts.iter().filter_map(|part| self.by_word.get(part)).collect();
        lists.sort_by_key(|list| list.len());
        let mut best: Option<(Fit, Reverse<usize>, usize)> = None;
        for (done, list) in lists.iter().enumerate() {
            // A library that was not tried yet has only the remaining words, which many libraries share.
            let repeats = |list: &&Vec<usize>| list.chunk_by(|a, b| a == b).map(<[usize]>::len).max().unwrap_or(0);
            if best.is_some_and(|(fit, ..)| fit.name_words > lists[done..].iter().map(repeats).sum::<usize>()) {
                break;
            }
            let ranked = |&at: &usize| Some((fit(package, &self.all[at])?, Reverse(self.all[at].name.len()), at));
            best = best.max(list.iter().filter_map(ranked).max());
        }
        best.map(|(fit, _, at)| (fit, at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_goes_to_the_library_that_it_is_named_after() {
        let libraries =
            ["org.acme:acme-servlet", "org.acme:acme-servlets", "org.acme:acme-io", "commons-net:commons-net"];
        let libraries = libraries.map(|text| {
            let (group, name) = text.split_once(':').unwrap();
            Artifact { group: Some(group.into()), name: name.into(), version: None }
        });
        for (package, expected) in [
            ("org/acme/servlet", Some("acme-servlet")),
            ("org/acme/servlets", Some("acme-servlets")),
            ("org/acme/io", Some("acme-io")),
            ("org/apache/commons/net/ftp", Some("commons-net")),
            ("org/apache/commons/lang3", None),
            ("org/other/servlet", None),
        ] {
            let best = Libraries::new(&libraries).best_fit(package).map(|(_, at)| libraries[at].name.as_str());
            assert_eq!(best, expected, "{package}");
        }
    }

    #[test]
    fn a_domain_inside_a_package_gives_relocation_away() {
        for (package, expected) in [
            ("a/shaded/com/acme/tools/io", Some(("a/shaded/", "com/acme/tools"))),
            ("shaded/parquet/net/openhft/hashing", Some(("shaded/parquet/", "net/openhft/hashing"))),
            ("my/libs/org/acme/tools", Some(("my/libs/", "org/acme/tools"))),
            ("org/apache/commons/io/input/buffer", None),
            ("com/acme/org/chart", None),
            ("au/com/acme/tools", None),
        ] {
            assert_eq!(split_relocated(package), expected, "{package}");
        }
    }
}
