//! What a jar declares, or shows, about a library that is absent.

use super::users::{COUNTLESS, FEW, MANY, SEVERAL, Users, is_named_after};
use super::{Witness, missing_class};
use crate::analysis::check::severity::{Declared, Exposure, Gap};
use crate::analysis::check::survey::Survey;
use crate::analysis::dependencies::{Claims, known_owner, library_prefix};
use crate::classfile::Guards;
use crate::facts::{ClassName, Need};
use crate::model::Kind;
use crate::model::name::package_of;
use crate::resolve::copies;
use crate::world::Item;
use foldhash::HashMap;

/// One jar's use of one absent package.
struct Absence<'a, 'w> {
    witness: &'a Witness<'a, 'w>,
    package: &'a str,
    library: &'a str,
    users: &'a Users<'w>,
    /// It is of another maker than the jar.
    is_foreign: bool,
}

impl Absence<'_, '_> {
    /// In order of weight: each counts only where those before it say nothing.
    fn declared(&self) -> Declared {
        let claims = self.witness.dependencies.claims(self.witness.root, self.package);
        let decided = self.by_wide_use(claims).or_else(|| self.by_declaration(claims));
        decided.or_else(|| self.by_signs_of_an_option(claims)).unwrap_or_else(|| self.by_use(claims))
    }

    /// Use so wide that it outweighs the word `optional`.
    fn by_wide_use(&self, claims: Claims) -> Option<Declared> {
        let witness = self.witness;
        // Optional means that its users need not bring it, and a program has none.
        let is_needed_by_the_program = self.is_woven_in()
            && !witness.is_tested_for(self.library)
            && self.is_for_the_program()
            && !witness.embeds_libraries();
        let is_used_everywhere =
            self.is_used_everywhere() && claims.in_descriptor != Some(Need::Optional) && !claims.is_excluded;
        (is_needed_by_the_program || is_used_everywhere).then(|| Declared::Required.min(witness.by_role()))
    }

    fn by_declaration(&self, claims: Claims) -> Option<Declared> {
        use Need::{Optional, Required};
        let witness = self.witness;
        let is_own = witness.by_role() == Declared::Own;
        Some(match (claims.in_pom, claims.in_descriptor) {
            _ if claims.is_excluded => Declared::Optional,
            (Some(Required), Some(Optional)) => {
                match self.speaks_for_itself() && self.users.count_up_to(Exposure::Reached) > 1 {
                    true => Declared::Required,
                    false => Declared::Doubtful,
                }
            }
            (Some(Optional), _) | (_, Some(Optional)) => Declared::Optional,
            _ if self.is_left_out_of_the_bundle() => Declared::Doubtful,
            (Some(Required), _) if !is_own && witness.trusts_poms() => self.required(),
            _ if witness.is_tested_for(self.library) => Declared::Optional,
            _ if is_own => Declared::Own,
            _ => return None,
        })
    }

    fn by_signs_of_an_option(&self, claims: Claims) -> Option<Declared> {
        let witness = self.witness;
        if self.has_few_users() && witness.catches_absence_of(self.package) {
            Some(Declared::Optional)
        } else if claims.is_required_by_another && self.speaks_for_itself() {
            // The jar need not declare what its own dependencies bring, so its silence is no sign.
            None
        } else if claims.lacks_only_optional && !witness.is_bundle() {
            Some(Declared::Optional)
        } else {
            let is_kept_apart =
                self.is_foreign && self.has_few_users() && (self.is_in_adapters() || witness.is_an_api());
            is_kept_apart.then_some(Declared::Doubtful)
        }
    }

    fn by_use(&self, claims: Claims) -> Declared {
        let witness = self.witness;
        match claims.in_descriptor {
            _ if self.is_woven_in() && !self.is_in_an_idle_package() => Declared::Required,
            _ if self.is_built_on_it() => Declared::Required,
            _ if self.speaks_for_itself() && self.is_for_the_program() => Declared::Required,
            Some(Need::Required) if witness.trusts_poms() && !self.is_foreign => self.required(),
            Some(Need::Required) if witness.trusts_poms() => Declared::Imported,
            _ if !witness.is_bundle() && self.users.count_up_to(Exposure::Remote) > 1 => Declared::Implied,
            _ => Declared::Silent,
        }
    }

    fn required(&self) -> Declared {
        if self.users.count_up_to(Exposure::Gated) >= SEVERAL { Declared::Throughout } else { Declared::Required }
    }

    /// Nobody has picked libraries over its head, for a fat jar or a distribution.
    fn speaks_for_itself(&self) -> bool {
        !self.witness.is_bundle() && self.witness.trusts_poms()
    }

    fn has_few_users(&self) -> bool {
        self.users.count_up_to(Exposure::Remote) <= FEW
    }

    fn is_woven_in(&self) -> bool {
        self.users.count_in_reach() >= MANY
    }

    /// One part of a project is built on another.
    fn is_built_on_it(&self) -> bool {
        let is_of_the_project = |user: &&str| library_prefix(package_of(user)) == library_prefix(self.package);
        let is_used_from_within = self.users.count_up_to(Exposure::Remote) >= SEVERAL
            && self.users.up_to(Exposure::Remote).iter().all(is_of_the_project)
            && self.speaks_for_itself();
        is_used_from_within
            || (self.users.count() >= COUNTLESS && self.witness.dependencies.has_project_of(self.package))
    }

    fn is_used_everywhere(&self) -> bool {
        self.users.count_up_to(Exposure::Remote) >= COUNTLESS && self.users.count_up_to(Exposure::Reached) >= SEVERAL
    }

    /// The jar holds the main class, and uses it outside a package of adapters.
    fn is_for_the_program(&self) -> bool {
        let is_apart = |user: &&str| self.is_foreign && self.lies_apart(user);
        self.users.count_up_to(Exposure::Remote) > 0
            && !self.users.up_to(Exposure::Gated).iter().all(is_apart)
            && self.witness.is_the_program()
    }

    /// Whoever made the fat jar left that whole library out, or took another version of it.
    fn is_left_out_of_the_bundle(&self) -> bool {
        let (witness, reached) = (self.witness, self.users.up_to(Exposure::Reached));
        let is_a_stray_use = reached.is_empty() && self.users.count() == 1;
        witness.is_bundle()
            && self.has_few_users()
            && !witness.is_tested_for(self.library)
            && (self.is_foreign || is_a_stray_use || witness.has_package(self.package))
            && !reached.iter().any(|user| witness.is_of_the_main_project(user))
    }

    fn is_in_adapters(&self) -> bool {
        let name = known_owner(self.package).map(|library| library.name.as_str());
        let is_adapter =
            |user: &&str| is_named_after(user, self.library) || name.is_some_and(|name| is_named_after(user, name));
        let jar = &self.witness.survey.world.identity(self.witness.root).artifact.name;
        // A jar that is named after the library is there for its sake.
        !is_named_after(jar, self.library) && self.users.up_to(Exposure::Guessed).iter().all(is_adapter)
    }

    /// A guess enters all of a jar, and so also a package of adapters that nothing calls.
    fn is_in_an_idle_package(&self) -> bool {
        !self.witness.dependencies.has_project_of(self.package)
            && self.users.count_up_to(Exposure::Remote) == 0
            && self.users.up_to(Exposure::Guessed).iter().all(|user| self.lies_apart(user))
    }

    fn lies_apart(&self, user: &str) -> bool {
        is_named_after(package_of(user), self.package)
    }
}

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

    fn declared_for(&self, package: &str) -> Declared {
        let library = self.dependencies.library_of(package);
        let nobody = Users::default();
        let users = self.users_of_absent().get(library).unwrap_or(&nobody);
        Absence { witness: self, package, library, users, is_foreign: !self.is_of_own_maker(package) }.declared()
    }

    /// In a fat jar, that is the code for whose sake the libraries were chosen.
    fn is_of_the_main_project(&self, class: &str) -> bool {
        let listing = self.survey.world.roots[self.root].listing.as_ref();
        let main = listing.and_then(|listing| listing.main_class());
        // One word is no project's name: shading puts it in front of every library.
        let main = main.filter(|main| package_of(main).contains('/'));
        main.is_some_and(|main| library_prefix(package_of(&main)) == library_prefix(package_of(class)))
    }

    fn embeds_libraries(&self) -> bool {
        !self.survey.world.identity(self.root).embedded.is_empty()
    }

    /// A specification's jar may name classes of an implementation, for a feature that few use.
    fn is_an_api(&self) -> bool {
        let name = &self.survey.world.identity(self.root).artifact.name;
        name.ends_with("-api") && ["javax.", "jakarta."].iter().any(|start| name.starts_with(start))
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
    fn is_tested_for(&self, library: &str) -> bool {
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

    fn is_of_own_maker(&self, package: &str) -> bool {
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
                let Some(name) = missing_class(link) else { continue };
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
