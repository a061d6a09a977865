//! Compares the dependencies that jars declare with the libraries that are on the class path.

mod graph;
mod mismatch;
mod owners;
mod similarity;

use crate::facts::{Artifact, Declarations, Dependency, Need};
use crate::model::LoaderId;
use crate::model::name::dotted;
use crate::model::packages::library_prefix;
use crate::world::{RootId, World};
use foldhash::{HashMap, HashSet};
pub use graph::request_of;
pub use mismatch::{Mismatch, Older, companions};
pub use similarity::{PackageScorer, joined, known_owner};
use similarity::{TIE_MARGIN, is_another_part};
use std::sync::OnceLock;

/// The libraries that are visible to one class loader.
pub struct Dependencies<'w> {
    world: &'w World,
    roots: Vec<RootId>,
    /// The root of each library by its name, including embedded libraries.
    present: HashMap<&'w str, RootId>,
    /// The roots that have each package, in order.
    holders: OnceLock<HashMap<&'w str, Vec<RootId>>>,
    /// The library prefixes of the packages that are present.
    projects: OnceLock<HashSet<&'w str>>,
    /// The required libraries that are missing, each with the root that requires it.
    required_and_absent: OnceLock<Vec<(RootId, &'w Dependency)>>,
}

/// What one jar declares about one package.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Claims {
    /// In the embedded POM, which a person wrote.
    pub in_pom: Option<Need>,
    /// In `Import-Package` or `module-info`. A tool may have generated it from the code.
    pub in_descriptor: Option<Need>,
    /// A POM on the class path excludes the library.
    pub is_excluded: bool,
    /// No dependency matches, but one that another jar requires does. It may be a transitive dependency.
    pub is_required_by_another: bool,
    /// No dependency matches, but all that are missing are optional.
    pub lacks_only_optional: bool,
}

fn declarations(world: &World, root: RootId) -> Option<&Declarations> {
    Some(world.roots[root].facts.as_deref()?.declarations())
}

fn declared(world: &World, root: RootId) -> impl Iterator<Item = &Dependency> {
    declarations(world, root).into_iter().flat_map(|declared| &declared.poms).flat_map(|pom| &pom.dependencies)
}

/// The name without the suffix for the Scala version, which a POM often leaves to a property.
fn plain_name(artifact: &Artifact) -> &str {
    artifact
        .name
        .split_once('_')
        .filter(|(_, rest)| rest.starts_with(['2', '3']))
        .map_or(&artifact.name, |(name, _)| name)
}

/// The dependency that most likely has the package. A tie goes to the optional one: a false error is the greater harm.
fn likeliest<'d>(package: &str, dependencies: impl Iterator<Item = &'d Dependency>) -> Option<&'d Dependency> {
    let scorer = PackageScorer::new(package);
    let scored = dependencies.filter_map(|dependency| Some((scorer.score(&dependency.artifact)?, dependency)));
    scored
        .min_by_key(|&(score, dependency)| std::cmp::Reverse((score, dependency.need)))
        .map(|(_, dependency)| dependency)
}

impl<'w> Dependencies<'w> {
    pub fn new(world: &'w World, loader: LoaderId) -> Self {
        let roots = world.application_roots(&[loader]);
        let readable = || roots.iter().rev().copied().filter(|&root| world.roots[root].listing.is_some());
        let embedded = readable()
            .flat_map(|root| world.identity(root).embedded.iter().map(move |library| (plain_name(library), root)));
        let present =
            embedded.chain(readable().map(|root| (plain_name(&world.identity(root).artifact), root))).collect();
        Self {
            world,
            roots,
            present,
            holders: OnceLock::new(),
            projects: OnceLock::new(),
            required_and_absent: OnceLock::new(),
        }
    }

    /// The first visible root that has classes in this package.
    pub fn package_holder(&self, package: &str) -> Option<RootId> {
        self.holders_of(package).first().copied().filter(|_| !package.is_empty())
    }

    fn holders_of(&self, package: &str) -> &[RootId] {
        let all = || {
            let mut holders: HashMap<&str, Vec<RootId>> = HashMap::default();
            for &root in &self.roots {
                let packages = self.world.roots[root].facts.iter().flat_map(|facts| facts.packages());
                packages.for_each(|package| holders.entry(package).or_default().push(root));
            }
            holders
        };
        self.holders.get_or_init(all).get(package).map_or(&[], Vec::as_slice)
    }

    /// True if any part of this package's project is present.
    pub fn has_project_of(&self, package: &str) -> bool {
        let facts = self.roots.iter().filter_map(|&root| self.world.roots[root].facts.as_deref());
        let all = || facts.flat_map(|facts| facts.packages()).map(|package| library_prefix(package)).collect();
        self.projects.get_or_init(all).contains(library_prefix(package))
    }

    /// The prefix that a missing library's packages share. It is one word longer if the rest of its project is present.
    pub fn library_of<'p>(&self, package: &'p str) -> &'p str {
        let prefix = library_prefix(package);
        let part = package[prefix.len()..].split('/').nth(1).filter(|_| self.has_project_of(package));
        &package[..prefix.len() + part.map_or(0, |part| part.len() + 1)]
    }

    fn holder_of(&self, dependency: &Dependency) -> Option<RootId> {
        self.present.get(plain_name(&dependency.artifact)).copied()
    }

    /// As `holder_of`, but a library of the same name from another group counts only if it has the package.
    fn holder_for(&self, dependency: &Dependency, package: &str) -> Option<RootId> {
        let (wanted, holder) = (&dependency.artifact, self.holder_of(dependency)?);
        let artifact = |root: RootId| &self.world.identity(root).artifact;
        if artifact(holder).name != wanted.name || artifact(holder).is_same_library(wanted) {
            return Some(holder);
        }
        let in_its_own_group = self.roots.iter().copied().find(|&root| artifact(root).is_same_library(wanted));
        in_its_own_group.or(has_package(self.world, holder, package).then_some(holder))
    }

    fn absent(&self, user: RootId) -> impl Iterator<Item = &'w Dependency> {
        declared(self.world, user).filter(|dependency| self.holder_of(dependency).is_none())
    }

    /// The dependency that a missing class of this package belongs to, unless that dependency is present.
    fn absent_owner(&self, user: RootId, package: &str) -> Option<&'w Dependency> {
        let could_hold_it = |dependency: &&Dependency| {
            self.holder_for(dependency, package).is_none_or(|holder| has_package(self.world, holder, package))
        };
        // The project's name alone does not make an optional part of it the missing one.
        let is_convincing = |dependency: &&Dependency| {
            dependency.need == Need::Required
                || !self.has_project_of(package)
                || !is_another_part(package, &dependency.artifact)
        };
        likeliest(package, declared(self.world, user).filter(could_hold_it).filter(is_convincing))
            .filter(|best| self.holder_for(best, package).is_none())
    }

    /// What `user` declares about a package in which a class is missing.
    pub fn claims(&self, user: RootId, package: &str) -> Claims {
        let Some(declarations) = declarations(self.world, user) else { return Claims::default() };
        let as_library = |name: &str| Artifact { group: Some(name.to_owned()), name: name.to_owned(), version: None };
        let modules = declarations
            .requires
            .iter()
            .filter(|module| !module.name.starts_with("jdk.") && module.name != "java.base");
        let (scorer, as_module) = (PackageScorer::new(package), dotted(package));
        let module = modules.filter_map(|module| {
            let is_named_after_it = as_module.starts_with(&module.name);
            Some((is_named_after_it, scorer.score(&as_library(&module.name))?, module.optional))
        });
        let of_module =
            module.max().map(|(_, _, is_optional)| if is_optional { Need::Optional } else { Need::Required });
        let owner = self.absent_owner(user, package);
        // Of the libraries in a fat jar, one may need what is optional for another.
        let alike = self
            .absent(user)
            .filter(|other| owner.is_some_and(|owner| owner.artifact.is_same_library(&other.artifact)));
        let in_pom = alike.map(|dependency| dependency.need).min();
        let is_required_by_another = in_pom.is_none()
            && likeliest(package, self.required_and_absent())
                .is_some_and(|other| !is_another_part(package, &other.artifact) && self.lacks(&other.artifact));
        let is_overruled =
            (in_pom == Some(Need::Required) || is_required_by_another) && declarations.imports_optional_by_default();
        Claims {
            in_pom,
            is_excluded: match owner {
                Some(dependency) => self.is_excluded(user, &dependency.artifact),
                None => self.is_excluded_by_name(user, package),
            },
            in_descriptor: declarations.imports.get(package).copied().filter(|_| !is_overruled).max(of_module),
            is_required_by_another,
            lacks_only_optional: in_pom.is_none()
                && self.absent(user).map(|dependency| dependency.need).min() == Some(Need::Optional),
        }
    }

    /// The name of the required library that this package likely belongs to, if it is missing and not excluded.
    pub fn lacking(&self, user: RootId, package: &str) -> Option<&'w str> {
        let owner = self.absent_owner(user, package).filter(|owner| owner.need == Need::Required)?;
        (!self.is_excluded(user, &owner.artifact)).then_some(&owner.artifact.name)
    }

    /// True if a POM excludes the library, and no jar but `user` requires it.
    fn is_excluded(&self, user: RootId, library: &Artifact) -> bool {
        let others = || self.roots.iter().filter(|&&root| root != user).flat_map(|&root| declared(self.world, root));
        let excludes_it = |dependency: &Dependency| {
            dependency.exclusions.iter().any(|name| match name.as_str() {
                "*" => self.holder_of(dependency) == Some(user),
                _ => *name == library.name && self.holder_of(dependency).is_some(),
            })
        };
        let requires_it =
            |dependency: &Dependency| dependency.need == Need::Required && dependency.artifact.is_same_library(library);
        others().any(excludes_it) && !others().any(requires_it)
    }

    /// For a jar without a POM: true if a dependency on it excludes a library that is named after the package.
    fn is_excluded_by_name(&self, user: RootId, package: &str) -> bool {
        let dotted = dotted(package) + ".";
        let on_user = self.roots.iter().flat_map(|&root| declared(self.world, root));
        let mut names = on_user
            .filter(|one| !one.exclusions.is_empty() && self.holder_of(one) == Some(user))
            .flat_map(|one| &one.exclusions);
        names.any(|name| {
            dotted.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'))
                && self.is_excluded(user, &Artifact { group: None, name: name.clone(), version: None })
        })
    }

    /// The library that is present and should have this package, but in an older version than `user` was built against.
    pub fn too_old_for(&self, user: RootId, package: &str) -> Option<RootId> {
        let world = self.world;
        let prefix = library_prefix(package);
        let is_of_the_project = |&root: &RootId| {
            let mut packages = world.roots[root].facts.iter().flat_map(|facts| facts.packages());
            packages.any(|own| own.starts_with(prefix) && library_prefix(own) == prefix)
        };
        let declared_holder = likeliest(package, declared(world, user))
            .and_then(|best| self.holder_for(best, package))
            .filter(is_of_the_project);
        let is_older = |&root: &RootId| {
            built_against(world, user, root)
                .is_some_and(|needed| needed.parsed_version() > world.identity(root).artifact.parsed_version())
        };
        let holders = self.holders_of(package).iter().copied().filter(|&root| root != user);
        // A POM often leaves the version to its parent. A declared library that has the package is then the suspect.
        let is_declared = |&root: &RootId| {
            let version = declaration_of(world, user, root).map(|dependency| &dependency.artifact.version);
            version.is_some_and(Option::is_none) && self.absent_owner(user, package).is_none()
        };
        let is_known_to_have_it = |&root: &RootId| {
            known_owner(package).is_some_and(|owner| owner.is_same_library(&world.identity(root).artifact))
        };
        let older = holders.clone().chain(declared_holder).find(is_older);
        older.or_else(|| holders.chain(declared_holder.filter(is_known_to_have_it)).find(is_declared))
    }

    fn declared_library(&self, user: Option<RootId>, package: &str) -> Option<&'w Artifact> {
        let is_this_part = |dependency: &&Dependency| !is_another_part(package, &dependency.artifact);
        let of_user = user.and_then(|user| self.absent_owner(user, package));
        let found = of_user.filter(is_this_part).or_else(|| {
            let of_others = likeliest(package, self.required_and_absent());
            of_others
                .filter(is_this_part)
                .or_else(|| of_user.or(of_others).filter(|part| !self.is_ambiguous(part, package)))
        });
        found.map(|dependency| &dependency.artifact)
    }

    /// True if some jar requires this library, and it is missing.
    pub fn lacks(&self, library: &Artifact) -> bool {
        let mut lacking = self.unmet_requirements().iter().filter(|(_, one)| one.artifact.is_same_library(library));
        lacking.any(|&(root, _)| !self.is_excluded(root, library))
    }

    fn unmet_requirements(&self) -> &[(RootId, &'w Dependency)] {
        let of_root = |&root: &RootId| self.absent(root).map(move |dependency| (root, dependency));
        let all = || self.roots.iter().flat_map(of_root).filter(|(_, one)| one.need == Need::Required).collect();
        self.required_and_absent.get_or_init(all)
    }

    fn required_and_absent(&self) -> impl Iterator<Item = &'w Dependency> {
        self.unmet_requirements().iter().map(|&(_, dependency)| dependency)
    }

    /// True if another missing library matches the package about as well, as parts of one project do.
    fn is_ambiguous(&self, part: &Dependency, package: &str) -> bool {
        let scorer = PackageScorer::new(package);
        let score = scorer.score(&part.artifact);
        let others = self.required_and_absent().filter(|other| other.artifact.name != part.artifact.name);
        others.filter_map(|other| scorer.score(&other.artifact)).any(|own| Some(own + TIE_MARGIN) >= score)
    }
}

fn has_package(world: &World, root: RootId, package: &str) -> bool {
    world.roots[root].facts.as_ref().is_some_and(|facts| facts.has_package(package))
}

/// How `user` declares the library in `root`.
pub fn declaration_of(world: &World, user: RootId, root: RootId) -> Option<&Dependency> {
    let library = &world.identity(root).artifact;
    declared(world, user).find(|dependency| plain_name(&dependency.artifact) == plain_name(library))
}

/// True for two parts of one family, such as Jackson, in different versions.
pub fn has_mixed_versions(world: &World, one: RootId, other: RootId) -> bool {
    let [one, other] = [one, other].map(|root| &world.identity(root).artifact);
    one.is_other_version(other) && one.family_shared_with(other).is_some() && !one.is_same_library(other)
}

/// The library in `root`, in the version that `user` was built against, where that is known and is another.
pub fn built_against(world: &World, user: RootId, root: RootId) -> Option<Artifact> {
    let (present, declared) = (&world.identity(root).artifact, declaration_of(world, user, root));
    let by_the_jars = || {
        let of_family =
            || world.identity(user).artifact.version.clone().filter(|_| has_mixed_versions(world, user, root));
        let version = declared.and_then(|dependency| dependency.artifact.version.clone()).or_else(of_family)?;
        let group = present.group.clone().or_else(|| declared?.artifact.group.clone());
        Some(Artifact { group, name: present.name.clone(), version: Some(version) })
    };
    // A classifier is part of the version in a file's name, but not in a build.
    let resolved = request_of(world, root).map(|(build, id)| build.dependencies[id].library.version.clone());
    let needed = graph::requested_version(world, user, root).or_else(by_the_jars);
    needed.filter(|needed| needed.version != present.version && needed.version != resolved)
}
