//! Searches the bytes of every file for the names of some jars' packages.
//!
//! That finds what linking does not see: generic signatures, `throws` clauses, settings, and the start of a class name
//! that code completes as it runs.

use super::discovery::is_about_the_jar;
use super::{Tie, Trust, Verdict};
use crate::analysis::config_files::located;
use crate::link::Links;
use crate::model::name::{dotted, package_of};
use crate::world::{Item, RootId, World};
use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// The first mention of each of `jars` in each other root.
pub(super) fn of(world: &World, links: &Links, jars: &[RootId]) -> Vec<Tie> {
    let words = jars.iter().flat_map(|&jar| words_for(world, links, jar).into_iter().map(move |word| (word, jar)));
    let (words, owners): (Vec<String>, Vec<RootId>) = words.unzip();
    if words.is_empty() || world.index.library.is_captured() {
        return Vec::new();
    }
    let finder = AhoCorasick::new(&words).expect("the names of packages fit");
    let in_root = |&user: &RootId| {
        let Some(listing) = world.roots[user].listing.as_deref() else { return Vec::new() };
        let (mut reader, mut found) = (listing.reader(), BTreeMap::<RootId, String>::new());
        // A nested jar is a root of its own, or is on no class path.
        let is_searched = |name: &str| !name.ends_with('/') && !name.ends_with(".jar") && !is_an_index(name);
        for entry in listing.distinct().filter(|&entry| is_searched(listing.name(entry))) {
            let file = || located(world, Item { root: user, entry });
            let Ok(bytes) = reader.read(entry) else {
                for &jar in &owners {
                    found.entry(jar).or_insert_with(|| format!("{} cannot be read", file()));
                }
                continue;
            };
            for hit in finder.find_overlapping_iter(bytes) {
                // `commons.lang` is not in `commons.lang3`.
                let goes_on = bytes.get(hit.end()).is_some_and(u8::is_ascii_alphanumeric);
                if !goes_on {
                    let word = &words[hit.pattern()];
                    found.entry(owners[hit.pattern()]).or_insert_with(|| format!("{} mentions {word}", file()));
                }
            }
        }
        let tie = |(jar, reason)| Tie {
            user,
            jar,
            verdict: Verdict::new(Trust::Likely, "mentioned", reason),
            is_link: false,
        };
        found.into_iter().filter(|&(jar, _)| jar != user).map(tie).collect()
    };
    links.roots.par_iter().with_max_len(1).flat_map_iter(in_root).collect()
}

/// These list every library, whether or not it is used.
fn is_an_index(name: &str) -> bool {
    is_about_the_jar(name) || name.ends_with(".idx") || name.ends_with("module-info.class")
}

/// Its topmost packages in both spellings, and its file name. A jar whose classes are all shadowed has only the latter.
fn words_for(world: &World, links: &Links, jar: RootId) -> BTreeSet<String> {
    let names = links.classes_of(jar).iter().map(|&class| world.class_name(class));
    let packages: BTreeSet<&str> =
        names.map(|name| Some(package_of(name)).filter(|it| !it.is_empty()).unwrap_or(name)).collect();
    let is_topmost = |package: &&&str| !package.match_indices('/').any(|(at, _)| packages.contains(&package[..at]));
    let spellings = packages.iter().filter(is_topmost).flat_map(|&package| [package.to_owned(), dotted(package)]);
    spellings.chain([world.roots[jar].root.source.file_name()]).collect()
}
