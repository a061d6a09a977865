//! Ranks every class, resource and jar against a query. Says nothing of who wins a name.
//!
//! A query is read in one way after another, until a reading finds something that fits well. The kind of fit
//! decides first, and then how likely people are to mean that class at all.

mod catalog;
mod jars;
mod matching;
mod members;
mod pasted;
mod popularity;
mod reading;
mod scores;
mod typo;
mod word;
mod words;

pub use catalog::Catalog;
pub use members::{MAX_CLASSES, MemberHit, MemberName, find_members, member_after_class};
pub use popularity::{is_jdk_internal, samples};

use crate::model::Name;
use crate::world::{RootId, World};
use catalog::Candidate;
use fuzzy_matcher::FuzzyMatcher;
use popularity::Popularity;
use reading::Reading;
use std::cmp::Reverse;
use typo::Typo;
use word::Word;
use words::Words;

/// How many of the loosest matches are ranked again by the slower fuzzy matcher.
const LOOSE_RANKED: usize = 200;
/// How many trailing parts are tried as members, as in `a.b.Level.INFO.name`.
const MAX_MEMBERS: usize = 2;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Found {
    Name(Name),
    /// A jar, with the `group:name` of a bundled library if that is what matched.
    Root(RootId, Option<String>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hit {
    pub found: Found,
    /// The bytes of the name that matched.
    pub marks: Vec<usize>,
    /// The words that matched a jar's name.
    pub in_root: Vec<String>,
}

/// The matches found so far, by all interpretations of the query.
struct Matches {
    hits: Vec<(i32, Hit)>,
    best_fit: i32,
    limit: usize,
}

impl Matches {
    fn is_good(&self) -> bool {
        self.best_fit >= scores::GOOD
    }

    /// Adds the matches of one interpretation. `cost` is subtracted from each score if it ignores part of the query.
    fn gather(&mut self, catalog: &Catalog, reading: &impl Reading, cost: i32) {
        let mut candidates = catalog.best(reading, self.limit.max(LOOSE_RANKED));
        if let Some(pattern) = reading.loose_pattern() {
            rank_the_loose(&mut candidates, &pattern);
        }
        for candidate in candidates.into_iter().take(self.limit) {
            let name = Name::of_file(candidate.file);
            let (marks, in_root) = reading.marks(&name.path, candidate.jar);
            self.best_fit = self.best_fit.max(candidate.fit);
            self.hits.push((candidate.score.0 - cost, Hit { found: Found::Name(name), marks, in_root }));
        }
    }

    fn finish(mut self) -> Vec<Hit> {
        self.hits.sort_by_key(|(score, _)| Reverse(*score));
        let mut seen = foldhash::HashSet::default();
        let hits = self.hits.into_iter().map(|(_, hit)| hit);
        hits.filter(|hit| if let Found::Name(name) = &hit.found { seen.insert(name.clone()) } else { true })
            .take(self.limit)
            .collect()
    }
}

/// Reorders the matches that only have the letters in order, as fuzzy-matcher ranks them.
fn rank_the_loose(candidates: &mut [Candidate], pattern: &str) {
    let mut loose: Vec<&mut Candidate> =
        candidates.iter_mut().filter(|candidate| candidate.fit == scores::LOOSE).take(LOOSE_RANKED).collect();
    let mut ranked: Vec<Candidate> = loose.iter().map(|candidate| **candidate).collect();
    let matcher = matching::skim();
    ranked.sort_by_cached_key(|candidate| Reverse(matcher.fuzzy_match(&matching::dotted(candidate.file), pattern)));
    for (place, candidate) in loose.iter_mut().zip(ranked) {
        **place = Candidate { score: place.score, ..candidate };
    }
}

impl Catalog {
    /// The best `limit` hits, best first.
    pub fn search(&self, text: &str, limit: usize) -> Vec<Hit> {
        let mut harvest = first_reading(self, text, limit);
        if !harvest.is_good() {
            further_readings(self, text, &mut harvest);
        }
        harvest.finish()
    }
}

/// As `Catalog::search`, without building a catalog, which takes longer than most single searches.
pub fn search_once(world: &World, text: &str, limit: usize) -> Vec<Hit> {
    let popularity = Popularity::of(world);
    if let [only] = &pasted::words(text)[..] {
        let word = Word::new(only);
        let harvest = first_reading(&Catalog::of_some(world, &popularity, |file| word.could_be_in(file)), text, limit);
        if harvest.is_good() {
            return harvest.finish();
        }
    }
    Catalog::of_all(world, &popularity).search(text, limit)
}

fn first_reading(catalog: &Catalog, text: &str, limit: usize) -> Matches {
    let words = pasted::words(text);
    let hits = jars::search(catalog.jars(), &words);
    let best_fit = hits.iter().map(|(score, _)| *score).max().unwrap_or(0);
    let mut harvest = Matches { hits, best_fit, limit };
    match &words[..] {
        [] => harvest.best_fit = scores::GOOD,
        [word] => harvest.gather(catalog, &Word::new(word), 0),
        _ => harvest.gather(catalog, &Words::new(&words, false), 0),
    }
    harvest
}

fn further_readings(catalog: &Catalog, text: &str, harvest: &mut Matches) {
    let words = pasted::words(text);
    let [word] = &words[..] else {
        harvest.gather(catalog, &Words::new(&words, true), 0);
        return harvest.gather(catalog, &Word::new(&words.concat()), scores::RUN_TOGETHER);
    };
    let owners = std::iter::successors(pasted::owner(word), |word| pasted::owner(word));
    for owner in owners.take(MAX_MEMBERS) {
        harvest.gather(catalog, &Word::new(owner), scores::WITHOUT_MEMBER);
        if harvest.is_good() {
            return;
        }
    }
    let parts: Vec<String> = word.split(['.', '/']).filter(|part| !part.is_empty()).map(str::to_owned).collect();
    if parts.len() > 1 {
        harvest.gather(catalog, &Words::new(&parts, true), scores::TAKEN_APART);
    } else if let Some(typo) = Typo::new(word) {
        harvest.gather(catalog, &typo, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lesson::InMemoryTarget;

    const FILES: &str = "
jar app.jar
  class shop.Main
    void run()
      call static org.log.Logger: void info()
  class shop.FileParquetTool
jar log-api-2.0.jar
  class org.log.Logger
    static void info()
  class org.log.Logger$1
  class org.log.LoggerFactory
jar big-all-1.0.jar
  maven org.tiny:tinylib:3
  class a.Logger
  class big.internal.Logger
  class big.parquet.ParquetFileReader
  class big.parquet.ParquetFileReaderOptions
  class big.Kryo
  class big.Preconditions
  file big/Messages.properties
jar guava-14.0.1.jar
  class com.google.common.base.Preconditions
";

    fn world() -> World {
        let example = InMemoryTarget::new(
            FILES,
            17,
            "java -cp app.jar:log-api-2.0.jar:big-all-1.0.jar:guava-14.0.1.jar shop.Main",
        );
        let request = example.unwrap().request().unwrap();
        World::load(&request, &request.library()).unwrap()
    }

    /// With its marked letters in brackets.
    fn shown(world: &World, hit: &Hit) -> String {
        match &hit.found {
            Found::Root(root, _) => world.roots[*root].label.clone(),
            Found::Name(name) => {
                let letter =
                    |(at, letter)| if hit.marks.contains(&at) { format!("[{letter}]") } else { format!("{letter}") };
                name.to_string().char_indices().map(letter).collect::<String>().replace("][", "")
            }
        }
    }

    #[test]
    fn the_first_hit_is_the_one_that_is_meant_and_its_marks_say_why() {
        let (world, mut wrong) = (world(), Vec::new());
        let catalog = Catalog::new(&world);
        for (query, first, why) in [
            ("logger", "org.log.[Logger]", "another jar uses this one"),
            ("PFR", "big.parquet.[P]arquet[F]ile[R]eader", "humps"),
            ("cgcbPre", "[c]om.[g]oogle.[c]ommon.[b]ase.[Pre]conditions", "the package's initials"),
            ("reader parquet file", "big.parquet.[ParquetFileReader]", "words in any order"),
            ("guava preconditions", "com.google.common.base.[Preconditions]", "a word for the jar"),
            ("google precond", "com.[google].common.base.[Precond]itions", "a word for the package"),
            ("Kyro", "big.[Kryo]", "two letters swapped"),
            ("ParqeutFileRe", "big.parquet.[ParquetFileRe]ader", "a typo in a name that is yet to be finished"),
            ("parquet raeder", "big.parquet.[Parquet]File[Reader]", "a slip in one of several words"),
            ("Kryo.readObject", "big.[Kryo]", "a member"),
            ("Messages.properties", "big/[Messages.properties]", "no member"),
            ("\tat app//shop.Main.run(Main.java:3)", "[shop.Main]", "a stack frame"),
            ("import static org.log.Logger.info;", "[org.log.Logger]", "an import"),
            ("guava-14", "guava-14.0.1.jar", "a jar"),
            ("tinylib", "big-all-1.0.jar", "a library inside a jar"),
        ] {
            let hits = catalog.search(query, 20);
            assert_eq!(hits, search_once(&world, query, 20), "{query}");
            let found = hits.first().map(|hit| shown(&world, hit)).unwrap_or_default();
            if found != first {
                wrong.push(format!("{query} ({why}) gives {found}"));
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn anonymous_classes_come_last_unless_they_are_asked_for() {
        let world = world();
        let names = |query| search_once(&world, query, 20).iter().map(|hit| shown(&world, hit)).collect::<Vec<_>>();
        let place = |name: &str| names("logger").iter().position(|hit| hit == name).unwrap();
        assert!(place("org.log.[Logger]$1") > place("org.log.[Logger]Factory"));
        assert_eq!(names("Logger$1")[0], "org.log.[Logger$1]");
    }
}
