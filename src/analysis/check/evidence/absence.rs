//! What a jar declares, or shows, about a library that is absent.

use super::{USERS_THROUGHOUT, Witness, missing_class};
use crate::analysis::check::severity::{Declared, Exposure, Gap};
use crate::analysis::check::survey::Survey;
use crate::analysis::dependencies::library_prefix;
use crate::classfile::Guards;
use crate::facts::{ClassName, Need};
use crate::model::Kind;
use crate::model::name::package_of;
use crate::resolve::copies;
use crate::world::Item;
use foldhash::HashMap;
use std::collections::BTreeSet;

impl<'w> Witness<'_, 'w> {
    pub(super) fn about_absent(&mut self, package: &'static str) -> (Gap, Declared) {
        if let Some(&known) = self.packages.get(package) {
            return known;
        }
        let found = match self.dependencies.too_old_for(self.root, package) {
            Some(holder) => (Gap::Misfit, self.declared_on(holder)),
            None if self.survey.world.owner_of(package).is_some() || is_jdks(package) => {
                (Gap::OtherJdk, self.by_role())
            }
            None => (Gap::Absent, self.declared_for(package)),
        };
        *self.packages.entry(package).or_insert(found)
    }

    /// The rows are in order of weight: a later one counts only where the earlier ones say nothing.
    pub(super) fn declared_for(&self, package: &str) -> Declared {
        use Need::{Optional, Required};
        const FEW_USERS: usize = 4;
        const MANY_USERS: usize = 6;
        /// Three times what the adapters for an optional library come to.
        const USERS_EVERYWHERE: usize = 30;
        let claims = self.dependencies.claims(self.root, package);
        let library = self.dependencies.library_of(package);
        let users = |is_counted: fn(Exposure) -> bool| self.users_of(library, is_counted);
        let has_few_users = || outer_classes(&users(|exposure| exposure <= Exposure::Remote)) <= FEW_USERS;
        let is_woven_in = || outer_classes(&users(|exposure| exposure != Exposure::Unreached)) >= MANY_USERS;
        let is_in_adapters =
            || users(|exposure| exposure <= Exposure::Guessed).iter().all(|user| is_named_after(user, library));
        let is_foreign = !self.is_of_own_maker(package);
        // A guess enters all of a jar, and so also a package of adapters that nothing calls.
        let is_in_an_idle_package = || {
            let lies_apart = |user: &&str| is_named_after(package_of(user), package);
            !self.dependencies.has_project_of(package)
                && users(|exposure| exposure <= Exposure::Remote).is_empty()
                && users(|exposure| exposure == Exposure::Guessed).iter().all(lies_apart)
        };
        let is_used_by_the_program = || {
            let reached = users(|exposure| exposure <= Exposure::Reached);
            reached.iter().any(|user| self.is_of_the_main_project(user))
        };
        let is_kept_apart = || {
            let reached = users(|exposure| exposure <= Exposure::Gated);
            is_foreign && reached.iter().all(|user| is_named_after(package_of(user), package))
        };
        let is_a_part_that_it_builds_on =
            || self.dependencies.has_project_of(package) && outer_classes(&users(|_| true)) >= USERS_EVERYWHERE;
        let required = || match outer_classes(&users(|exposure| exposure <= Exposure::Gated)) >= USERS_THROUGHOUT {
            true => Declared::Throughout,
            false => Declared::Required,
        };
        let speaks_for_itself = || self.is_the_program() && self.survey.world.identity(self.root).embedded.is_empty();
        match (claims.in_pom, claims.in_descriptor) {
            // Optional means that its users need not bring it, and a program has none.
            _ if speaks_for_itself() && is_woven_in() && !is_kept_apart() && !self.is_tested_for(library) => {
                Declared::Required.min(self.by_role())
            }
            _ if outer_classes(&users(|exposure| exposure <= Exposure::Remote)) >= USERS_EVERYWHERE => {
                Declared::Required.min(self.by_role())
            }
            (Some(Required), Some(Optional)) if !claims.is_excluded => {
                let has_several_users = outer_classes(&users(|exposure| exposure <= Exposure::Reached)) > 1;
                if has_several_users && self.trusts_poms() { Declared::Required } else { Declared::Doubtful }
            }
            (Some(Optional), _) | (_, Some(Optional)) => Declared::Optional,
            _ if claims.is_excluded => Declared::Optional,
            // Whoever made the fat jar left that whole library out, or took another version of it.
            _ if self.is_bundle()
                && (is_foreign || (self.has_package(package) && !is_used_by_the_program()))
                && has_few_users()
                && !self.is_tested_for(library) =>
            {
                Declared::Doubtful
            }
            (Some(Required), _) if self.by_role() == Declared::Silent && self.trusts_poms() => required(),
            _ if self.is_tested_for(library) => Declared::Optional,
            _ if self.by_role() == Declared::Own => Declared::Own,
            _ if self.catches_absence_of(package) && has_few_users() => Declared::Optional,
            _ if claims.lacks_only_optional && !self.is_bundle() => Declared::Optional,
            _ if is_woven_in() && !is_in_an_idle_package() => Declared::Required,
            _ if is_a_part_that_it_builds_on() => Declared::Required,
            _ if is_foreign && has_few_users() && is_in_adapters() => Declared::Doubtful,
            _ if self.is_the_program() && !self.is_bundle() && self.trusts_poms() && !is_kept_apart() => {
                Declared::Required
            }
            (_, Some(Required)) if self.trusts_poms() && !is_foreign => required(),
            (_, Some(Required)) if self.trusts_poms() => Declared::Imported,
            _ if outer_classes(&users(|exposure| exposure <= Exposure::Remote)) > 1 && !self.is_bundle() => {
                Declared::Repeated
            }
            _ => Declared::Silent,
        }
    }

    /// In a fat jar, that is the code for whose sake the libraries were chosen.
    fn is_of_the_main_project(&self, class: &str) -> bool {
        let listing = self.survey.world.roots[self.root].listing.as_ref();
        let main = listing.and_then(|listing| listing.header("Main-Class")).map(|main| main.trim().replace('.', "/"));
        main.is_some_and(|main| library_prefix(package_of(&main)) == library_prefix(package_of(class)))
    }

    fn has_package(&self, package: &str) -> bool {
        self.survey.world.roots[self.root].facts.as_ref().is_some_and(|facts| facts.has_package(package))
    }

    /// A handler for its absence in one place is how the jar learns whether it may use it in the others.
    fn catches_absence_of(&self, package: &str) -> bool {
        let links = self.survey.links;
        let caught =
            links.broken[links.broken_in(self.root)].iter().filter(|link| link.guards.has(Guards::CATCHES_ABSENCE));
        caught.filter_map(missing_class).any(|name| package_of(name.as_str()) == package)
    }

    /// One part of a family may test on behalf of the others, though not for the family's own parts.
    pub(super) fn is_tested_for(&self, library: &str) -> bool {
        let world = self.survey.world;
        let is_of_family =
            |tester| world.identity(self.root).artifact.family_shared_with(&world.identity(tester).artifact).is_some();
        let speaks_for_us = |tester| tester == self.root || (is_of_family(tester) && !self.is_of_own_maker(library));
        let mut probes = self
            .survey
            .links
            .probes
            .iter()
            .filter(|(tester, _)| speaks_for_us(**tester))
            .flat_map(|(_, probes)| probes);
        probes.any(|probe| self.dependencies.library_of(package_of(probe.as_str())) == library)
    }

    pub(super) fn is_of_own_maker(&self, package: &str) -> bool {
        if self.is_bundle() {
            return self.dependencies.has_project_of(package);
        }
        let mut own = self.survey.world.roots[self.root].facts.iter().flat_map(|facts| facts.packages());
        own.any(|own| own.split('/').take(2).eq(package.split('/').take(2)))
    }

    /// The classes of this root that miss a class of this library.
    pub(super) fn users_of(&self, library: &str, is_counted: fn(Exposure) -> bool) -> BTreeSet<&'w str> {
        let Survey { world, links, .. } = self.survey;
        let users = self.users.get_or_init(|| {
            let mut users: HashMap<&str, Vec<(Exposure, &str)>> = HashMap::default();
            for link in &links.broken[links.broken_in(self.root)] {
                let Some(name) = missing_class(link) else { continue };
                let of_library = users.entry(self.dependencies.library_of(package_of(name.as_str()))).or_default();
                of_library.push((self.exposure(link), world.class_name(link.caller.class)));
            }
            users
        });
        users
            .get(library)
            .into_iter()
            .flatten()
            .filter(|(exposure, _)| is_counted(*exposure))
            .map(|&(_, user)| user)
            .collect()
    }

    /// A launcher's helper that a loader below is meant to run finds its classes there.
    pub(super) fn is_for_a_child_loader(&self, name: ClassName) -> bool {
        let world = self.survey.world;
        let placed = &world.roots[self.root];
        let is_below = |copy: &Item| world.descends_from(world.loader_of(*copy), placed.loader);
        placed.root.is_platform && copies(world, Kind::Class, name.as_str()).iter().any(is_below)
    }
}

pub(super) fn outer_classes(classes: &BTreeSet<&str>) -> usize {
    classes.iter().filter_map(|name| name.split('$').next()).collect::<BTreeSet<_>>().len()
}

/// A library that can work with another has a few classes named after it, as `GsonConverter` is.
fn is_named_after(class: &str, library: &str) -> bool {
    // Two makers may share a word, as `org/acme` and `com/acme` do.
    let class = class.splitn(3, '/').last().unwrap_or(class).to_lowercase();
    library
        .split('/')
        .filter(|word| !["org", "com", "net", "io", "apache"].contains(word))
        .any(|word| class.contains(&word.to_lowercase()))
}

/// Packages that no library supplies.
fn is_jdks(package: &str) -> bool {
    ["java/", "jdk/", "sun/"].iter().any(|prefix| package.starts_with(prefix))
        || package.starts_with("com/sun/") && package.contains("/internal")
}
