//! Finds the instructions that make particular references.

use super::broken::CodeLocation;
use super::links::Links;
use crate::classfile::Guards;
use crate::facts::Reference;
use crate::world::World;
use foldhash::HashSet;
use rayon::prelude::*;

#[derive(Debug, Clone, Copy)]
pub struct Caller {
    pub place: CodeLocation,
    pub reference: Reference,
    pub guards: Guards,
}

impl Links {
    /// Every use of one of these references, sorted by root. It passes over all code, and compares only numbers.
    pub fn callers(&self, world: &World, references: &HashSet<Reference>) -> Vec<Caller> {
        if references.is_empty() {
            return Vec::new();
        }
        let in_class = |&class| {
            let uses = world.code(class).references_by_member(|used| references.contains(&used));
            uses.filter_map(move |(method, reference, guards)| {
                let signature = world.class(class).ok()?.members[method.index()].signature;
                Some(Caller { place: CodeLocation { class, method: Some(signature) }, reference, guards })
            })
        };
        self.classes.par_iter().flat_map_iter(in_class).collect()
    }
}
