//! Values that are made once, by whichever thread asks first.

use crate::files::locked;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

/// The lock covers finding a slot, never filling it.
pub(super) struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K: Hash + Eq, V> Memo<K, V> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// The values that have been made so far.
    pub fn made(&self) -> Vec<(K, V)>
    where
        K: Clone,
        V: Clone,
    {
        locked(&self.0).iter().filter_map(|(key, slot)| Some((key.clone(), slot.get()?.clone()))).collect()
    }

    pub fn slot(&self, key: K) -> Arc<OnceLock<V>> {
        locked(&self.0).entry(key).or_default().clone()
    }
}
