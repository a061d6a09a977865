//! Class names as numbers. They sort by their text, so that an order is the same in every run.

use super::texts::{RecentTexts, Texts};
use crate::classfile::decode;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroU32;
use std::sync::LazyLock;

static NAMES: LazyLock<Texts> = LazyLock::new(Texts::default);

pub(super) fn is_nearly_full() -> bool {
    NAMES.is_nearly_full()
}

/// An interned class name, such as `a/b/C`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClassName(pub(super) NonZeroU32);

impl ClassName {
    pub fn of(name: &str) -> Self {
        Self::of_stored(name.as_bytes())
    }

    /// Interns a name as a class file stores it.
    pub(super) fn of_stored(name: &[u8]) -> Self {
        thread_local!(static RECENT: RefCell<RecentTexts> = RefCell::default());
        Self(RECENT.with_borrow_mut(|recent| recent.number_of(name, || NAMES.number_of(&decode(name)))))
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        NAMES.get(self.0)
    }

    /// Its number, as an index into a `Paged` table.
    pub fn index(self) -> usize {
        self.0.get() as usize
    }
}

impl Ord for ClassName {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.as_str().cmp(other.as_str()) }
    }
}

impl PartialOrd for ClassName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for ClassName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

#[test]
fn a_name_is_the_same_as_a_class_file_stores_it_and_as_it_is_typed() {
    let cases: [(&[u8], &str); 3] =
        [("é".as_bytes(), "é"), (b"a\xC0\x80", "a\0"), (b"\xED\xA0\xBD\xED\xB8\x80", "\u{1F600}")];
    for (stored, typed) in cases {
        assert_eq!((ClassName::of_stored(stored), ClassName::of(typed).as_str()), (ClassName::of(typed), typed));
    }
}
