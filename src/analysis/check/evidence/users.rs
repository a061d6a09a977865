//! The classes of one jar that use one library, and what their number and names say about it.

use crate::analysis::check::severity::Exposure;
use crate::model::frameworks::words::Word;
use std::collections::BTreeSet;

// Code that works without a library, or with several versions of it, confines that library to a few classes.

/// The most classes that an adapter for an optional library is taken to have.
pub const MAX_ADAPTER_CLASSES: usize = 4;
/// So many classes show that a library is required, unless something declares otherwise.
pub const WIDE_USE: usize = 6;

/// Class names, each with the exposure of one of its broken references.
#[derive(Default)]
pub struct Users<'w>(Vec<(Exposure, &'w str)>);

impl<'w> Users<'w> {
    pub const NONE: Self = Self(Vec::new());

    pub fn add(&mut self, exposure: Exposure, class: &'w str) {
        self.0.push((exposure, class));
    }

    /// The classes whose references run at least as surely as `least`.
    pub fn up_to(&self, least: Exposure) -> BTreeSet<&'w str> {
        self.filtered(|exposure| exposure <= least)
    }

    /// A nested class counts with its outer one.
    pub fn count_up_to(&self, least: Exposure) -> usize {
        outer_classes(self.up_to(least))
    }

    /// Counts the reachable classes, whatever guards them.
    pub fn count_reachable(&self) -> usize {
        outer_classes(self.filtered(|exposure| exposure != Exposure::Unreached))
    }

    pub fn count(&self) -> usize {
        outer_classes(self.filtered(|_| true))
    }

    fn filtered(&self, is_counted: impl Fn(Exposure) -> bool) -> BTreeSet<&'w str> {
        self.0.iter().filter(|(exposure, _)| is_counted(*exposure)).map(|&(_, class)| class).collect()
    }
}

fn outer_classes(classes: BTreeSet<&str>) -> usize {
    classes.into_iter().filter_map(|name| name.split('$').next()).collect::<BTreeSet<_>>().len()
}

/// True if the class's name contains a word of the library's, as an adapter such as `GsonConverter` does.
pub fn is_named_after(class: &str, library: &str) -> bool {
    // Two vendors may share a word, as `org/acme` and `com/acme` do.
    let class = class.splitn(3, '/').last().unwrap_or(class).to_lowercase();
    let mut words = library.split('/').filter(|word| Word::of(word) != Word::Filler);
    words.any(|word| class.contains(&stem(word).to_lowercase()))
}

/// `kotlin` for `kotlinx`, and `okhttp` for `okhttp3`. A short word is kept whole, or it would match too much.
fn stem(word: &str) -> &str {
    const MIN_LENGTH: usize = 6;
    word.strip_suffix(|last: char| last == 'x' || last.is_ascii_digit())
        .filter(|stem| stem.len() >= MIN_LENGTH)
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
