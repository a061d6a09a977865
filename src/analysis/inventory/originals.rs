//! Finds the jars from which a package of another jar may have been copied.

use super::contents::Contents;
use foldhash::{HashMap, HashSet};

/// A class that more libraries than this have says nothing about where a copy came from.
const MAX_HOLDERS: usize = 16;

/// The jars that bundle nothing, by the packages that they hold as their own.
#[derive(Default)]
pub struct Originals<'a, 'w> {
    by_package: HashMap<&'w str, Vec<&'a Contents<'w>>>,
    /// For packages that many hold: by package and simple name, positions in `by_package`.
    by_class: HashMap<(&'w str, &'w str), Vec<usize>>,
}

impl<'a, 'w> Originals<'a, 'w> {
    pub fn among(all: impl Iterator<Item = &'a Contents<'w>>) -> Self {
        let (mut originals, mut seen) = (Self::default(), HashSet::default());
        for contents in all.filter(|contents| contents.is_one_library()) {
            for &package in contents.own.keys().filter(|&&package| seen.insert((package, &contents.artifact))) {
                originals.by_package.entry(package).or_default().push(contents);
            }
        }
        for (&package, holders) in originals.by_package.iter().filter(|(_, holders)| holders.len() > MAX_HOLDERS) {
            for (at, holder) in holders.iter().enumerate() {
                holder
                    .classes_in(package)
                    .for_each(|class| originals.by_class.entry((package, class)).or_default().push(at));
            }
        }
        originals
    }

    /// The jars that hold `package`, and may have some of these classes in it.
    pub fn candidates(&self, package: &'w str, classes: impl Iterator<Item = &'w str>) -> Vec<&'a Contents<'w>> {
        let holders = self.by_package.get(package).map_or(&[][..], Vec::as_slice);
        if holders.len() <= MAX_HOLDERS {
            return holders.to_vec();
        }
        let of_classes = classes.filter_map(|class| self.by_class.get(&(package, class)));
        let mut positions: Vec<usize> = of_classes.filter(|all| all.len() <= MAX_HOLDERS).flatten().copied().collect();
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|at| holders[at]).collect()
    }
}
