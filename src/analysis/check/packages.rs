//! A sealed or signed package that one loader fills from two roots.

use super::finding::Finding;
use super::registry::FindingKind;
use super::severity::Severity;
use super::survey::Survey;
use crate::analysis::diagnosis::{Cause, Diagnosis, Symptom};
use crate::analysis::fix::{Advice, Choice};
use crate::link::live_classes;
use crate::model::name::{dotted, package_of};
use crate::model::{Name, Opener};
use crate::world::{Item, RootId, World};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone)]
pub struct Detail(pub Box<Diagnosis>);

pub fn findings(survey: &Survey) -> Vec<Finding> {
    let mut by_roots: BTreeMap<_, Finding> = BTreeMap::new();
    for (package, diagnosis) in clashes(survey.world, &survey.roots) {
        let kind = if diagnosis.cause == Cause::SealedPackage {
            FindingKind::SealedPackage
        } else {
            FindingKind::SignedPackage
        };
        by_roots
            .entry((kind, diagnosis.roots.clone()))
            .and_modify(|finding| finding.subjects.push(package.clone()))
            .or_insert_with(|| Finding::diagnosed(kind, Severity::Error, package, diagnosis, Detail));
    }
    by_roots.into_values().collect()
}

/// Each package at fault in these roots, written with dots.
pub fn clashes(world: &World, roots: &[RootId]) -> Vec<(String, Diagnosis)> {
    let is_on_a_path =
        |&&root: &&RootId| world.roots[root].root.opener != Opener::Boot && world.roots[root].root.module.is_none();
    let packages_of = |&root: &RootId| {
        let placed = &world.roots[root];
        placed.facts.iter().flat_map(|facts| facts.packages()).map(|package| (placed.loader, &**package))
    };
    let is_guarded = |&&root: &&RootId| {
        let listing = world.roots[root].listing.as_deref().filter(|_| world.roots[root].root.source.is_jar());
        listing
            .is_some_and(|jar| jar.signature().is_some() || jar.manifest().is_some_and(|manifest| manifest.seals_any()))
    };
    let guarded: BTreeSet<_> = roots.iter().filter(is_guarded).flat_map(packages_of).collect();
    let mut holders: BTreeMap<_, Vec<RootId>> = BTreeMap::new();
    for root in roots.iter().filter(is_on_a_path).filter(|_| !guarded.is_empty()) {
        packages_of(root)
            .filter(|package| guarded.contains(package))
            .for_each(|package| holders.entry(package).or_default().push(*root));
    }
    let suspects: BTreeSet<RootId> = holders.into_values().filter(|holders| holders.len() > 1).flatten().collect();

    let mut feeders: BTreeMap<_, Vec<Item>> = BTreeMap::new();
    for item in live_classes(world, &Vec::from_iter(suspects)) {
        let roots = feeders.entry((world.loader_of(item), package_of(world.class_name(item)))).or_default();
        if roots.last().is_none_or(|last| last.root != item.root) {
            roots.push(item);
        }
    }
    let split = feeders.into_iter().filter(|((_, package), roots)| roots.len() > 1 && !package.is_empty());
    split.filter_map(|((_, package), roots)| Some((dotted(package), clash(world, package, &roots)?))).collect()
}

/// `feeders` holds one class from each root.
fn clash(world: &World, package: &str, feeders: &[Item]) -> Option<Diagnosis> {
    let jar = |item: Item| Some(world.listing(item)).filter(|_| world.roots[item.root].root.source.is_jar());
    let signers = |item: Item| {
        let is_covered = jar(item)?.manifest()?.digest_of(world.listing(item).stored_name(item.entry)).is_some();
        Some(&jar(item)?.signature().filter(|_| is_covered)?.certificates)
    };
    let seals =
        |item: &&Item| jar(**item).and_then(|jar| jar.manifest()).is_some_and(|manifest| manifest.seals(package));
    let (cause, guarded, intruder) = match feeders.iter().find(seals) {
        Some(&sealed) => (Cause::SealedPackage, sealed, *feeders.iter().find(|&&other| other != sealed)?),
        None => {
            let signed = *feeders.iter().find(|&&item| signers(item).is_some())?;
            (Cause::MixedSigners, signed, *feeders.iter().find(|&&other| signers(other) != signers(signed))?)
        }
    };
    let name = Name::class(world.class_name(intruder));
    let diagnosis = Diagnosis::new(cause, Symptom::Intrusion { guarded, intruder }, name, world.loader_of(intruder));
    let [own, other] = [guarded, intruder].map(|item| &world.identity(item.root).artifact);
    if !own.is_same_library(other) {
        return Some(
            diagnosis.blaming([intruder.root, guarded.root]).advising(Advice::RemoveOrRepackage(intruder.root)),
        );
    }
    let (older, newer) =
        if own.parsed_version() < other.parsed_version() { (guarded, intruder) } else { (intruder, guarded) };
    let choice = Choice::new(newer.root, older.root);
    Some(Diagnosis { choice: Some(choice), ..diagnosis }.blaming([older.root, newer.root]).advising(choice.fix(world)))
}
