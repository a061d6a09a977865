//! Weighs the signs that an absent library is required against those that it is optional.

use super::Witness;
use super::users::{COUNTLESS, FEW, MANY, SEVERAL, Users, is_named_after};
use crate::analysis::check::severity::{Declared, Exposure};
use crate::analysis::dependencies::{Claims, known_owner};
use crate::facts::{ClassName, Need};
use crate::link::Role;
use crate::model::name::package_of;
use crate::model::packages::library_prefix;
use crate::world::Item;
use foldhash::HashSet;

/// One jar's use of one absent package.
pub struct Absence<'a, 'w> {
    pub witness: &'a Witness<'a, 'w>,
    pub package: &'a str,
    pub library: &'a str,
    pub users: &'a Users<'w>,
    /// It is of another maker than the jar.
    pub is_foreign: bool,
}

impl Absence<'_, '_> {
    /// In order of weight: each counts only where those before it say nothing.
    pub fn declared(&self) -> Declared {
        let claims = self.witness.dependencies.claims(self.witness.root, self.package);
        let decided = self.by_plain_need(claims).or_else(|| self.by_declaration(claims));
        decided.or_else(|| self.by_signs_of_an_option(claims)).unwrap_or_else(|| self.by_use(claims))
    }

    /// Use that outweighs the word `optional`.
    fn by_plain_need(&self, claims: Claims) -> Option<Declared> {
        let witness = self.witness;
        // Optional means that its users need not bring it, and a program has none.
        let is_needed_by_the_program = self.is_woven_in()
            && !witness.is_tested_for(self.library)
            && self.is_for_the_program()
            && !witness.embeds_libraries();
        let is_used_everywhere =
            self.is_used_everywhere() && claims.in_descriptor != Some(Need::Optional) && !claims.is_excluded;
        (is_needed_by_the_program || is_used_everywhere || self.is_chosen())
            .then(|| Declared::Required.min(witness.by_role()))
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

    /// The program itself picks the jar's adapter for this library.
    fn is_chosen(&self) -> bool {
        let Witness { survey, root, .. } = *self.witness;
        let loader = survey.world.roots[root].loader;
        let adapters = self.users.up_to(Exposure::Reached).into_iter().filter(|user| self.is_adapter(user));
        let adapters: HashSet<ClassName> = adapters.map(ClassName::of).collect();
        let is_the_programs = |user: &Item| {
            let holds_main = survey.main_classes().iter().any(|main| main.root == user.root);
            user.root != root
                && (survey.roles.is_own(user.root) || (holds_main && survey.roles.of_root(user.root) != Role::Bundle))
        };
        self.is_foreign
            && !adapters.is_empty()
            && !self.witness.is_tested_for(self.library)
            && survey
                .links
                .referrers(survey.world, &adapters, |asker| survey.world.descends_from(asker, loader))
                .iter()
                .any(is_the_programs)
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

    fn is_adapter(&self, user: &str) -> bool {
        is_named_after(user, self.library)
            || known_owner(self.package).is_some_and(|owner| is_named_after(user, &owner.name))
    }

    /// A jar that is itself named after the library is there for its sake.
    fn is_in_adapters(&self) -> bool {
        let jar = &self.witness.survey.world.identity(self.witness.root).artifact.name;
        !is_named_after(jar, self.library)
            && self.users.up_to(Exposure::Guessed).iter().all(|user| self.is_adapter(user))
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
