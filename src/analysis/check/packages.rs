//! A sealed or signed package that one loader fills from two roots.

use super::{Finding, FindingKind, Severity, Survey};
use crate::analysis::artifact::identify;
use crate::analysis::diagnosis::{Cause, Diagnosis};
use crate::analysis::fix::Fix;
use crate::analysis::wording;
use crate::model::name::{dotted, package_of};
use crate::model::{Name, Opener};
use crate::world::{Item, World};
use std::collections::BTreeMap;

pub fn findings(survey: &Survey) -> Vec<Finding> {
    let mut by_roots: BTreeMap<_, Finding> = BTreeMap::new();
    for (package, diagnosis) in clashes(survey.world, &survey.classes) {
        let kind = if diagnosis.cause == Cause::SealedPackage {
            FindingKind::SealedPackage
        } else {
            FindingKind::SignedPackage
        };
        by_roots
            .entry((kind, diagnosis.roots.clone()))
            .and_modify(|finding| finding.subjects.push(package.clone()))
            .or_insert_with(|| Finding::of(kind, Severity::Error, package, diagnosis));
    }
    by_roots.into_values().collect()
}

/// Each package at fault among these live classes, written with dots.
pub fn clashes(world: &World, classes: &[Item]) -> Vec<(String, Diagnosis)> {
    let mut feeders: BTreeMap<_, Vec<Item>> = BTreeMap::new();
    let is_on_a_path = |item: &&Item| {
        let root = &world.roots[item.root].root;
        root.opener != Opener::Boot && root.module.is_none()
    };
    for &item in classes.iter().filter(is_on_a_path) {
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
    let (cause, guarded, intruder, verb) = match feeders.iter().find(seals) {
        Some(&sealed) => (Cause::SealedPackage, sealed, *feeders.iter().find(|&&other| other != sealed)?, "seals"),
        None => {
            let signed = *feeders.iter().find(|&&item| signers(item).is_some())?;
            (Cause::MixedSigners, signed, *feeders.iter().find(|&&other| signers(other) != signers(signed))?, "signs")
        }
    };
    let message = format!(
        "SecurityException: {} {verb} the package {}, and {} comes from {}. Whichever loads second fails.",
        world.label(guarded),
        dotted(package),
        wording::class(world, intruder),
        world.label(intruder)
    );
    let [own, other] = [guarded, intruder].map(|item| identify(world, item.root).artifact);
    let (blamed, fix) = match own.is_same_library(&other) {
        true if own.version_numbers() < other.version_numbers() => {
            ([guarded, intruder], Fix::prefer(world, intruder.root, guarded.root))
        }
        true => ([intruder, guarded], Fix::prefer(world, guarded.root, intruder.root)),
        false => {
            let mut fix = Fix::remove(world, intruder.root);
            fix.text += " If its classes are needed, move them to another package.";
            ([intruder, guarded], fix)
        }
    };
    let name = Name::class(world.class_name(intruder));
    Some(Diagnosis::new(cause, name, world.loader_of(intruder), message).blaming(blamed.map(|item| item.root), fix))
}
