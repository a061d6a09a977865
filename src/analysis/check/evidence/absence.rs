//! What a jar declares, or shows, about a library that is absent.

use super::Witness;
use super::need::Absence;
use super::users::Users;
use crate::analysis::check::severity::{Declared, Gap};
use crate::analysis::check::survey::Survey;
use crate::classfile::Guards;
use crate::facts::ClassName;
use crate::model::Kind;
use crate::model::name::package_of;
use crate::model::packages::library_prefix;
use crate::resolve::copies;
use crate::world::Item;
use foldhash::HashMap;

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
            // A library that also runs on Android asks which platform it is on.
            None if is_androids(package) && self.by_role() != Declared::Own => (Gap::Absent, Declared::Optional),
            None => (Gap::Absent, self.declared_for(package)),
        };
        *self.packages.entry(package).or_insert(found)
    }

    fn declared_for(&self, package: &str) -> Declared {
        let library = self.dependencies.library_of(package);
        let nobody = Users::default();
        let users = self.users_of_absent().get(library).unwrap_or(&nobody);
        Absence { witness: self, package, library, users, is_foreign: !self.is_of_own_maker(package) }.declared()
    }

    /// In a fat jar, that is the code for whose sake the libraries were chosen.
    pub(super) fn is_of_the_main_project(&self, class: &str) -> bool {
        let listing = self.survey.world.roots[self.root].listing.as_ref();
        let main = listing.and_then(|listing| listing.main_class());
        // One word is no project's name: shading puts it in front of every library.
        let main = main.filter(|main| package_of(main).contains('/'));
        main.is_some_and(|main| library_prefix(package_of(&main)) == library_prefix(package_of(class)))
    }

    pub(super) fn embeds_libraries(&self) -> bool {
        !self.survey.world.identity(self.root).embedded.is_empty()
    }

    /// A specification's jar may name classes of an implementation, for a feature that few use.
    pub(super) fn is_an_api(&self) -> bool {
        let name = &self.survey.world.identity(self.root).artifact.name;
        name.ends_with("-api") && ["javax.", "jakarta."].iter().any(|start| name.starts_with(start))
    }

    pub(super) fn has_package(&self, package: &str) -> bool {
        self.survey.world.roots[self.root].facts.as_ref().is_some_and(|facts| facts.has_package(package))
    }

    /// A handler for its absence in one place is how the jar learns whether it may use it in the others.
    pub(super) fn catches_absence_of(&self, package: &str) -> bool {
        let links = self.survey.links;
        let caught =
            links.broken[links.broken_in(self.root)].iter().filter(|link| link.guards.has(Guards::CATCHES_ABSENCE));
        caught.filter_map(|link| link.missing_class()).any(|name| package_of(name.as_str()) == package)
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

    fn users_of_absent(&self) -> &HashMap<&'static str, Users<'w>> {
        let Survey { world, links, .. } = self.survey;
        self.users.get_or_init(|| {
            let mut users: HashMap<&str, Users> = HashMap::default();
            for link in &links.broken[links.broken_in(self.root)] {
                let Some(name) = link.missing_class() else { continue };
                let of_library = users.entry(self.dependencies.library_of(package_of(name.as_str()))).or_default();
                of_library.add(self.exposure(link), world.class_name(link.caller.class));
            }
            users
        })
    }

    /// A launcher's helper that a loader below is meant to run finds its classes there.
    pub(super) fn is_for_a_child_loader(&self, name: ClassName) -> bool {
        let world = self.survey.world;
        let placed = &world.roots[self.root];
        let is_below = |copy: &Item| world.descends_from(world.loader_of(*copy), placed.loader);
        placed.root.is_platform && copies(world, Kind::Class, name.as_str()).iter().any(is_below)
    }
}

/// Packages that no library supplies.
fn is_jdks(package: &str) -> bool {
    ["java/", "jdk/", "sun/"].iter().any(|prefix| package.starts_with(prefix))
        || package.starts_with("com/sun/") && package.contains("/internal")
}

fn is_androids(package: &str) -> bool {
    matches!(package.split('/').next(), Some("android" | "dalvik" | "libcore"))
}
