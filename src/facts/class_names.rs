//! Class names as numbers. They sort by their text, so that an order is the same in every run.

use super::texts::Texts;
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
        Self(NAMES.number_of(name))
    }

    /// For names as a class file stores them.
    pub(super) fn of_all(stored: &[&[u8]]) -> impl Iterator<Item = Self> + use<> {
        NAMES.numbers_of(stored).into_iter().map(Self)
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
