//! What the rules ask about one jar's use of a library that is not on the class path.

use super::JarGrader;
use super::users::{MAX_ADAPTER_CLASSES, Users, WIDE_USE, is_named_after};
use crate::analysis::check::CheckContext;
use crate::analysis::check::severity::Exposure;
use crate::analysis::dependencies::{Claims, known_owner};
use crate::classfile::Guards;
use crate::facts::Need;
use crate::model::name::package_of;
use crate::model::packages::is_same_project;
use foldhash::HashMap;

pub struct MissingLibrary<'a, 'w> {
    pub jar: &'a JarGrader<'a, 'w>,
    pub package: &'a str,
    /// The prefix that the library's packages share.
    library: &'a str,
    /// The jar's classes that refer to the library.
    pub users: &'a Users<'w>,
    pub claims: Claims,
    /// True if the library is from another vendor than the jar.
    pub is_third_party: bool,
}

impl<'a, 'w> MissingLibrary<'a, 'w> {
    pub fn new(jar: &'a JarGrader<'a, 'w>, package: &'a str) -> Self {
        static NO_USERS: Users = Users::NONE;
        let library = jar.dependencies.library_of(package);
        Self {
            jar,
            package,
            library,
            users: jar.users_of_missing().get(library).unwrap_or(&NO_USERS),
            claims: jar.dependencies.claims(jar.root, package),
            is_third_party: !jar.is_same_vendor(package),
        }
    }

    /// True if the jar's POM can be trusted to list its dependencies. A fat jar's cannot: its packager chose them.
    pub fn is_pom_reliable(&self) -> bool {
        !self.jar.is_fat_jar() && !self.jar.is_in_trimmed_distribution()
    }

    pub fn is_required_by_pom(&self) -> bool {
        self.claims.in_pom == Some(Need::Required) && !self.jar.is_own() && !self.jar.is_in_trimmed_distribution()
    }

    /// True if a container's jar uses it only behind a guard, and the container has no part of its project.
    pub fn is_extra_of_container(&self) -> bool {
        self.jar.context.world.roots[self.jar.root].root.is_platform
            && self.users.count_up_to(Exposure::Reached) == 0
            && !self.jar.dependencies.has_project_of(self.package)
    }

    pub fn is_required_by_descriptor(&self) -> bool {
        self.claims.in_descriptor == Some(Need::Required) && !self.jar.is_in_trimmed_distribution()
    }

    /// True if another jar requires the library. This jar need not declare it then, so its silence means nothing.
    pub fn may_be_transitive(&self) -> bool {
        self.claims.is_required_by_another && self.is_pom_reliable()
    }

    pub fn has_few_users(&self) -> bool {
        self.users.count_up_to(Exposure::Remote) <= MAX_ADAPTER_CLASSES
    }

    pub fn is_widely_used(&self) -> bool {
        self.users.count_reachable() >= WIDE_USE
    }

    /// True if it is used in the way that an optional third-party library is: by a few classes.
    pub fn looks_optional(&self) -> bool {
        !self.may_be_transitive() && self.is_third_party && self.has_few_users()
    }

    /// True if the jar has the main class, and uses the library outside a package of adapters.
    pub fn is_used_by_main_jar(&self) -> bool {
        let is_adapter = |user: &&str| self.is_third_party && self.is_in_adapter_package(user);
        self.users.count_up_to(Exposure::Remote) > 0
            && !self.users.up_to(Exposure::Gated).iter().all(is_adapter)
            && self.jar.context.main_classes().iter().any(|main| main.root == self.jar.root)
    }

    /// True if the fat jar's packager left the library out, or took another version of it.
    pub fn is_left_out_of_fat_jar(&self) -> bool {
        let (root, reached) = (&self.jar.context.world.roots[self.jar.root], self.users.up_to(Exposure::Reached));
        let has_one_stray_user = reached.is_empty() && self.users.count() == 1;
        let has_package = || root.facts.as_ref().is_some_and(|facts| facts.has_package(self.package));
        self.jar.is_fat_jar()
            && self.has_few_users()
            && !self.is_tested_for()
            && (self.is_third_party || has_one_stray_user || has_package())
            && !reached.iter().any(|user| self.is_of_main_project(user))
    }

    fn is_of_main_project(&self, class: &str) -> bool {
        let listing = self.jar.context.world.roots[self.jar.root].listing.as_ref();
        let main = listing.and_then(|listing| listing.main_class());
        // A one-word package names no project: shading puts that word in front of every library.
        let main = main.filter(|main| package_of(main).contains('/'));
        main.is_some_and(|main| is_same_project(&main, class))
    }

    /// True if the jar tests whether the library is present. A sibling jar may do so for a third-party library.
    pub fn is_tested_for(&self) -> bool {
        let JarGrader { context, root, dependencies, .. } = *self.jar;
        let artifact = |root| &context.world.identity(root).artifact;
        let is_sibling = |tester| artifact(root).is_related_to(artifact(tester));
        let counts = |tester| tester == root || (is_sibling(tester) && !self.jar.is_same_vendor(self.library));
        let mut probes = context.links.probes.iter().filter(|(tester, _)| counts(**tester)).flat_map(|(_, all)| all);
        probes.any(|probe| dependencies.library_of(package_of(probe.as_str())) == self.library)
    }

    pub fn is_caught_elsewhere(&self) -> bool {
        let links = self.jar.context.links;
        let broken = links.broken[links.broken_in(self.jar.root)].iter();
        let caught = broken.filter(|link| link.guards.intersects(Guards::CATCHES_ABSENCE));
        caught.filter_map(|link| link.missing_class()).any(|name| package_of(name.as_str()) == self.package)
    }

    fn is_adapter(&self, user: &str) -> bool {
        is_named_after(user, self.library)
            || known_owner(self.package).is_some_and(|owner| is_named_after(user, &owner.name))
    }

    /// False for a jar that is itself named after the library, since that jar exists only to use it.
    pub fn is_used_only_by_adapters(&self) -> bool {
        let reachable = self.users.up_to(Exposure::Guessed);
        let users = if reachable.is_empty() { self.users.up_to(Exposure::Caught) } else { reachable };
        !is_named_after(self.jar_name(), self.library) && users.iter().all(|user| self.is_adapter(user))
    }

    /// A guessed entry point enters every class of a jar, including a package of adapters that nothing calls.
    pub fn is_used_only_by_adapter_package(&self) -> bool {
        !self.jar.dependencies.has_project_of(self.package)
            && self.users.count_up_to(Exposure::Remote) == 0
            && self.users.count_up_to(Exposure::Guessed) > 0
            && self.users.up_to(Exposure::Guessed).iter().all(|user| self.is_in_adapter_package(user))
    }

    fn is_in_adapter_package(&self, user: &str) -> bool {
        is_named_after(package_of(user), self.package)
    }

    pub fn jar_name(&self) -> &str {
        &self.jar.context.world.identity(self.jar.root).artifact.name
    }
}

impl<'w> JarGrader<'_, 'w> {
    pub(super) fn is_same_vendor(&self, package: &str) -> bool {
        if self.is_fat_jar() {
            return self.dependencies.has_project_of(package);
        }
        let mut own = self.context.world.roots[self.root].facts.iter().flat_map(|facts| facts.packages());
        own.any(|own| own.split('/').take(2).eq(package.split('/').take(2)))
    }

    /// For each missing library, the jar's classes that refer to it.
    fn users_of_missing(&self) -> &HashMap<&'static str, Users<'w>> {
        let CheckContext { world, links, .. } = self.context;
        self.users_of_missing.get_or_init(|| {
            let mut users: HashMap<&str, Users> = HashMap::default();
            for link in &links.broken[links.broken_in(self.root)] {
                let Some(name) = link.missing_class() else { continue };
                let of_library = users.entry(self.dependencies.library_of(package_of(name.as_str()))).or_default();
                of_library.add(self.exposure(link), world.class_name(link.caller.class));
            }
            users
        })
    }
}
