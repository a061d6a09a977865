//! A sealed or signed package whose classes one loader takes from two roots.

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnosis::symptom::class_row;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::{Choice, Fix};
use crate::analysis::wording::some_of;
use crate::link::live_classes;
use crate::model::name::{dotted, package_of};
use crate::model::{Name, Opener};
use crate::world::{Item, RootId, World};
use std::collections::{BTreeMap, BTreeSet};

pub static CHECK: Check = Check { kinds: &[&SEALED_PACKAGE, &SIGNED_PACKAGE], run };

const ONE_JAR_FOR_A_PACKAGE: &str = "Remove one of the jars; they are often two versions of one library. If you need \
                                     both, move the added classes to another package.";

static SEALED_PACKAGE: FindingKind = FindingKind {
    name: "sealed-package",
    summary: "a sealed package has classes in a second jar",
    meaning: "A jar's manifest can seal a package, so that all its classes must come from that jar. Whichever class is \
              loaded second throws `SecurityException: sealing violation`.",
    how_to_fix: ONE_JAR_FOR_A_PACKAGE,
    example: Example::Program {
        main: "",
        jars: "jar db-1.0.jar\n manifest Sealed: true\n class db.Driver\njar patch.jar\n class db.Patch",
    },
    ..FindingKind::DEFAULT
};

static SIGNED_PACKAGE: FindingKind = FindingKind {
    name: "signed-package",
    summary: "one package has classes with different signers",
    meaning: "All classes of a package must be signed by the same certificates, or all be unsigned. Whichever class is \
              loaded second throws a `SecurityException` that says that the signer information does not match.",
    how_to_fix: ONE_JAR_FOR_A_PACKAGE,
    example: Example::Output(
        "✗ error  SecurityException: the signed package db is split between two jars  [signed-package]
  Signed in  db-1.0.jar
  Other      db.Patch in patch.jar
  Fix        Remove patch.jar from the class path. If its classes are needed, move them to another package.",
    ),
    ..FindingKind::DEFAULT
};

fn run(context: &CheckContext) -> Vec<Finding> {
    let mut by_roots: BTreeMap<_, Finding> = BTreeMap::new();
    for (package, diagnostic) in violations(context.world, &context.roots) {
        let kind = if diagnostic.cause == Some(Cause::SealedPackage) { &SEALED_PACKAGE } else { &SIGNED_PACKAGE };
        let diagnostic = diagnostic.graded(Severity::Error, "second-class-fails", "whichever class loads second fails");
        by_roots
            .entry((kind, diagnostic.roots.clone()))
            .and_modify(|finding| finding.subjects.push(package.clone()))
            .or_insert_with(|| Finding::new(kind, package, diagnostic));
    }
    for finding in by_roots.values_mut().filter(|finding| finding.subjects.len() > 1) {
        let others = Row::new("Also", some_of(&finding.subjects[1..], 3));
        finding.rows.push(others);
    }
    by_roots.into_values().collect()
}

/// Each package at fault in these roots, written with dots.
pub fn violations(world: &World, roots: &[RootId]) -> Vec<(String, Diagnostic)> {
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

    let mut samples: BTreeMap<_, Vec<Item>> = BTreeMap::new();
    for item in live_classes(world, &Vec::from_iter(suspects)) {
        let roots = samples.entry((world.loader_of(item), package_of(world.class_name(item)))).or_default();
        if roots.last().is_none_or(|last| last.root != item.root) {
            roots.push(item);
        }
    }
    let split = samples.into_iter().filter(|((_, package), roots)| roots.len() > 1 && !package.is_empty());
    split.filter_map(|((_, package), roots)| Some((dotted(package), violation(world, package, &roots)?))).collect()
}

/// `samples` has one class of the package from each root.
fn violation(world: &World, package: &str, samples: &[Item]) -> Option<Diagnostic> {
    let jar = |item: Item| Some(world.listing(item)).filter(|_| world.roots[item.root].root.source.is_jar());
    let signers = |item: Item| {
        let is_covered = jar(item)?.manifest()?.digest_of(world.listing(item).stored_name(item.entry)).is_some();
        Some(&jar(item)?.signature().filter(|_| is_covered)?.certificates)
    };
    let seals =
        |item: &&Item| jar(**item).and_then(|jar| jar.manifest()).is_some_and(|manifest| manifest.seals(package));
    let (cause, guarded, intruder) = match samples.iter().find(seals) {
        Some(&sealed) => (Cause::SealedPackage, sealed, *samples.iter().find(|&&other| other != sealed)?),
        None => {
            let signed = *samples.iter().find(|&&item| signers(item).is_some())?;
            (Cause::MixedSigners, signed, *samples.iter().find(|&&other| signers(other) != signers(signed))?)
        }
    };
    let (how, label) = if cause == Cause::SealedPackage { ("sealed", "Sealed in") } else { ("signed", "Signed in") };
    let title = format!("the {how} package {} is split between two jars", dotted(package));
    let diagnostic = Diagnostic::new(world.loader_of(intruder), title)
        .throwing("SecurityException")
        .caused_by(cause)
        .with([Row::root(label, world, guarded.root), class_row("Other", world, intruder)])
        .shown_by(Name::class(world.class_name(intruder)));
    let [own, other] = [guarded, intruder].map(|item| &world.identity(item.root).artifact);
    if !own.is_same_library(other) {
        let fix = Fix::remove(world, intruder.root).and("If its classes are needed, move them to another package.");
        return Some(diagnostic.blaming([intruder.root, guarded.root]).fixed_by(fix));
    }
    let (older, newer) =
        if own.parsed_version() < other.parsed_version() { (guarded, intruder) } else { (intruder, guarded) };
    Some(diagnostic.blaming([older.root, newer.root]).choosing(world, Choice::new(newer.root, older.root)))
}
