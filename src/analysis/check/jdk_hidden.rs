//! Classes on the path that never load, because the JDK has their name or owns their package.

use super::{Finding, FindingKind, Severity, Survey};
use crate::analysis::fix::Fix;
use crate::analysis::{count, some_of};
use crate::model::Name;
use crate::model::name::{class_of_file, dotted, may_be_in_a_jdk, package_of};
use crate::resolve::{Outcome, load};
use crate::world::{RootId, World};
use std::collections::BTreeSet;

pub fn findings(survey: &Survey) -> Vec<Finding> {
    survey.roots.iter().filter_map(|&root| finding(survey.world, root)).collect()
}

fn finding(world: &World, root: RootId) -> Option<Finding> {
    let placed = &world.roots[root];
    let listing = placed.listing.as_ref()?;
    let (mut replaced, mut lost) = (Vec::new(), Vec::new());
    for name in listing.distinct().filter_map(|id| class_of_file(listing.name(id))) {
        let is_owned = world.owner_of(package_of(name)).is_some_and(|(module, _)| placed.root.module != Some(module));
        if !is_owned && !may_be_in_a_jdk(name) {
            continue;
        }
        match load(world, placed.loader, name) {
            Outcome::Found(winner) if world.roots[winner.root].in_jdk => replaced.push(name),
            Outcome::NotFound if is_owned => lost.push(name),
            _ => {}
        }
    }
    let first = *lost.first().or(replaced.first())?;
    let packages: BTreeSet<String> = lost.iter().chain(&replaced).map(|name| dotted(package_of(name))).collect();
    let effects = [
        (!replaced.is_empty()).then(|| format!("the JDK's own copy wins for {}", count(replaced.len(), "class"))),
        (!lost.is_empty())
            .then(|| format!("{} cannot load at all, because a module owns the package", count(lost.len(), "class"))),
    ];
    let message = format!(
        "{} is hidden in {}: {}.",
        placed.label,
        some_of(&packages, 3),
        some_of(effects.into_iter().flatten(), 2)
    );
    let fix = match replaced.len() + lost.len() == listing.class_count() && placed.root.source.is_jar() {
        true => Fix::remove(world, root),
        false => Fix::advice(format!(
            "Do not count on those classes of {}; a later version of it may leave them out.",
            placed.label
        )),
    };
    let finding = Finding::new(FindingKind::HiddenByJdk, Severity::Warning, placed.loader, "", message);
    let subjects = lost.iter().chain(&replaced).map(|name| dotted(name)).collect();
    Some(Finding { subjects, roots: vec![root], fix, name: Some(Name::class(first)), ..finding })
}
