//! Class names as numbers. They sort by their text, so that an order is the same in every run.

use super::recent::Recent;
use super::texts::Texts;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroU32;
use std::sync::LazyLock;

static NAMES: LazyLock<Texts> = LazyLock::new(Texts::default);

pub(super) fn is_nearly_full() -> bool {
    NAMES.is_nearly_full()
}

/// `a/b/C`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClassName(pub(super) NonZeroU32);

impl ClassName {
    pub fn of(name: &str) -> Self {
        Self::of_stored(name.as_bytes())
    }

    /// For many names that are likely to be new.
    pub fn of_all(names: &[&str]) -> Vec<Self> {
        const AT_ONCE: usize = 64;
        let numbers_of = |names: &[&str]| {
            let keys: Vec<u64> = names.iter().map(|name| NAMES.key(name.as_bytes())).collect();
            NAMES.numbers_by_key(&keys, |at| names[at].as_bytes())
        };
        names.chunks(AT_ONCE).flat_map(numbers_of).map(Self).collect()
    }

    /// For a name as a class file stores it.
    pub(super) fn of_stored(name: &[u8]) -> Self {
        thread_local!(static RECENT: RefCell<Recent<4096>> = RefCell::default());
        let key = NAMES.key(name);
        Self(RECENT.with_borrow_mut(|recent| recent.number_of(key, || NAMES.number_by_key(key, name))))
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        NAMES.get(self.0)
    }

    /// For a `Paged` table.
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
