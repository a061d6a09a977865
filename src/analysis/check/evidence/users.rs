//! The classes of one jar that use one library, and what their number and names say about it.

use crate::analysis::check::severity::Exposure;
use std::collections::BTreeSet;

/// Code that can go without a library, or copes with several versions of it, keeps that to fewer classes.
pub const SEVERAL: usize = 3;
pub const FEW: usize = 4;
pub const MANY: usize = 6;
/// More than a framework's adapters for one optional library mostly come to.
pub const COUNTLESS: usize = 30;

/// Each with how surely its link is met.
#[derive(Default)]
pub struct Users<'w>(Vec<(Exposure, &'w str)>);

impl<'w> Users<'w> {
    pub fn add(&mut self, exposure: Exposure, class: &'w str) {
        self.0.push((exposure, class));
    }

    /// Those that are met at least so surely.
    pub fn up_to(&self, least: Exposure) -> BTreeSet<&'w str> {
        self.those(|exposure| exposure <= least)
    }

    /// A nested class counts with its outer one.
    pub fn count_up_to(&self, least: Exposure) -> usize {
        outer_classes(self.up_to(least))
    }

    /// Those that something leads to, with or without a handler.
    pub fn count_in_reach(&self) -> usize {
        outer_classes(self.those(|exposure| exposure != Exposure::Unreached))
    }

    pub fn count(&self) -> usize {
        outer_classes(self.those(|_| true))
    }

    fn those(&self, is_counted: impl Fn(Exposure) -> bool) -> BTreeSet<&'w str> {
        self.0.iter().filter(|(exposure, _)| is_counted(*exposure)).map(|&(_, class)| class).collect()
    }
}

fn outer_classes(classes: BTreeSet<&str>) -> usize {
    classes.into_iter().filter_map(|name| name.split('$').next()).collect::<BTreeSet<_>>().len()
}

/// A library that can work with another has a few classes named after it, as `GsonConverter` is.
pub fn is_named_after(class: &str, library: &str) -> bool {
    // Two makers may share a word, as `org/acme` and `com/acme` do.
    let class = class.splitn(3, '/').last().unwrap_or(class).to_lowercase();
    let mut words = library.split('/').filter(|word| !["org", "com", "net", "io", "apache"].contains(word));
    words.any(|word| class.contains(&stem(word).to_lowercase()))
}

/// `kotlin` for `kotlinx`, and `okhttp` for `okhttp3`. A short word needs all its letters to tell anything.
fn stem(word: &str) -> &str {
    const SHORTEST: usize = 6;
    word.strip_suffix(|last: char| last == 'x' || last.is_ascii_digit())
        .filter(|stem| stem.len() >= SHORTEST)
        .unwrap_or(word)
}

#[test]
fn a_class_is_named_after_a_library_by_a_word_of_its_own() {
    for (class, library, expected) in [
        ("org/shop/GsonReader", "com/google/gson", true),
        ("org/shop/KotlinExtensions", "kotlinx", true),
        ("org/shop/JavaReader", "javax", false),
        ("org/acme/Reader", "com/acme", false),
    ] {
        assert_eq!(is_named_after(class, library), expected, "{class}");
    }
}
