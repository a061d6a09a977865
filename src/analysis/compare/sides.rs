//! Two of a kind: the old target's and the new one's.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::ops::Index;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Old,
    New,
}

impl Side {
    pub const ALL: [Self; 2] = [Self::Old, Self::New];

    pub fn other(self) -> Self {
        match self {
            Self::Old => Self::New,
            Self::New => Self::Old,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Both<T> {
    pub old: T,
    pub new: T,
}

impl<T> Both<T> {
    pub fn of(mut make: impl FnMut(Side) -> T) -> Self {
        Self { old: make(Side::Old), new: make(Side::New) }
    }

    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Both<U> {
        Both { old: change(self.old), new: change(self.new) }
    }

    pub fn as_ref(&self) -> Both<&T> {
        Both { old: &self.old, new: &self.new }
    }
}

impl<T> Both<Option<T>> {
    pub fn if_both(self) -> Option<Both<T>> {
        Some(Both { old: self.old?, new: self.new? })
    }

    /// The new one, or else the old.
    pub fn latest(self) -> (Side, T) {
        let new = self.new.map(|new| (Side::New, new));
        new.or(self.old.map(|old| (Side::Old, old))).expect("a change has at least one side")
    }
}

impl<T> Index<Side> for Both<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Old => &self.old,
            Side::New => &self.new,
        }
    }
}

/// Pairs the items of two sides in rounds. Each round takes what the earlier ones have left.
pub struct Pairs<T> {
    pairs: Vec<Both<Option<T>>>,
    /// The new side's items. Those that are paired are taken out.
    unpaired: Vec<Option<T>>,
}

impl<T: Copy> Pairs<T> {
    pub fn of(items: Both<Vec<T>>) -> Self {
        let pairs = items.old.into_iter().map(|old| Both { old: Some(old), new: None }).collect();
        Self { pairs, unpaired: items.new.into_iter().map(Some).collect() }
    }

    /// Pairs each old item with the first new one that has the same key and fits. An item without a key is left.
    pub fn by<K: Hash + Eq>(mut self, key: impl Fn(Side, T) -> Option<K>, fits: impl Fn(Both<T>) -> bool) -> Self {
        let mut by_key: HashMap<K, VecDeque<(usize, T)>> = HashMap::new();
        for (at, new) in self.unpaired.iter().enumerate().filter_map(|(at, new)| Some((at, (*new)?))) {
            key(Side::New, new).into_iter().for_each(|key| by_key.entry(key).or_default().push_back((at, new)));
        }
        for pair in self.pairs.iter_mut().filter(|pair| pair.new.is_none()) {
            let partner = pair.old.and_then(|old| {
                let candidates = by_key.get_mut(&key(Side::Old, old)?)?;
                candidates.remove(candidates.iter().position(|&(_, new)| fits(Both { old, new }))?)
            });
            pair.new = partner.and_then(|(at, _)| self.unpaired[at].take());
        }
        self
    }

    /// What is left stands alone.
    pub fn finish(mut self) -> Vec<Both<Option<T>>> {
        self.pairs.extend(self.unpaired.into_iter().flatten().map(|new| Both { old: None, new: Some(new) }));
        self.pairs
    }
}
