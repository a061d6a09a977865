//! Remembers the references that need not be followed again. Most occur in many methods.

use crate::facts::Reference;
use crate::link::reach::likelihood::{Likelihood, Reached};
use crate::model::LoaderId;
use oxc_index::IndexVec;

/// Bounds the memory. Much-used references get their numbers early, and any other is just followed again.
const MAX_REFERENCES: usize = 1 << 21;

/// For each loader and reference, how surely all its targets are reached. Higher is surer, and 0 is not at all.
#[derive(Default)]
pub struct Followed(IndexVec<LoaderId, Vec<u8>>);

#[inline]
fn sureness(reached: Reached) -> u8 {
    let likelihoods = Likelihood::ALL.len() as u8;
    u8::from(!reached.is_guessed) * likelihoods + likelihoods - reached.likelihood as u8
}

impl Followed {
    /// True if the reference was already followed at least as surely, so that following it again changes nothing.
    #[inline]
    pub fn is_settled(&self, loader: LoaderId, reference: Reference, reached: Reached) -> bool {
        let known = self.0.get(loader).and_then(|known| known.get(reference.index()));
        known.is_some_and(|&known| known >= sureness(reached))
    }

    pub fn settle(&mut self, loader: LoaderId, reference: Reference, reached: Reached) {
        if reference.index() >= MAX_REFERENCES {
            return;
        }
        self.0.resize(self.0.len().max(loader.index() + 1), Vec::new());
        let known = &mut self.0[loader];
        known.resize(known.len().max(reference.index() + 1), 0);
        known[reference.index()] = known[reference.index()].max(sureness(reached));
    }
}

#[test]
fn a_reference_is_followed_again_only_by_a_surer_path_or_from_another_loader() {
    use crate::model::{APP, PLATFORM};
    use crate::{classfile::Usage, facts::ClassName};
    let (mut followed, reference) = (Followed::default(), Reference::of(ClassName::of("a/B"), None, Usage::New));
    let paths = [true, false].map(|is_guessed| Likelihood::ALL.map(|one| Reached::new(one, is_guessed)));
    for &path in paths.iter().flat_map(|paths| paths.iter().rev()) {
        assert!(!followed.is_settled(APP, reference, path));
        followed.settle(APP, reference, path);
        for &other in paths.as_flattened() {
            assert_eq!(followed.is_settled(APP, reference, other), other.rank() >= path.rank());
            assert!(!followed.is_settled(PLATFORM, reference, other));
        }
    }
}
