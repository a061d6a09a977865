//! Ids. Each kind has its own type, which indexes only the vectors that are declared for it.

use oxc_index::Idx;

/// Declares an id. Tables hold millions of them, so it has 32 bits.
macro_rules! id_type {
    ($(#[$documentation:meta])* $name:ident) => {
        oxc_index::define_index_type! {
            $(#[$documentation])*
            pub struct $name = u32;
            DEFAULT = $name::new(0);
        }
    };
}
pub(crate) use id_type;

/// Consecutive ids. The standard `Range` iterates only over built-in types.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct IdRange<I> {
    pub start: I,
    pub end: I,
}

impl<I: Idx> IdRange<I> {
    pub fn new(start: I, end: I) -> Self {
        Self { start, end }
    }

    /// The first `count` ids.
    pub fn up_to(count: usize) -> Self {
        Self::new(I::from_usize(0), I::from_usize(count))
    }

    pub fn contains(&self, id: &I) -> bool {
        self.start <= *id && *id < self.end
    }

    pub fn is_empty(&self) -> bool {
        self.start >= self.end
    }
}

impl<I: Idx> Iterator for IdRange<I> {
    type Item = I;

    #[inline]
    fn next(&mut self) -> Option<I> {
        let id = (self.start < self.end).then_some(self.start)?;
        self.start = I::from_usize(id.index() + 1);
        Some(id)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.end.index().saturating_sub(self.start.index());
        (len, Some(len))
    }
}

impl<I: Idx> DoubleEndedIterator for IdRange<I> {
    fn next_back(&mut self) -> Option<I> {
        if self.start >= self.end {
            return None;
        }
        self.end = I::from_usize(self.end.index() - 1);
        Some(self.end)
    }
}

impl<I: Idx> ExactSizeIterator for IdRange<I> {}
