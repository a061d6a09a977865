//! What to do about a problem: in words, and where possible as an edit that can be simulated.
//!
//! This file has the fixes that several checks share. Any other is written beside its detection.

use super::dependencies::Mismatch;
use super::diagnostic::Row;
use super::upgrade;
use super::wording::{folder_of, label, place};
use crate::facts::Artifact;
use crate::model::name::class_of_file;
use crate::model::packages::library_prefix;
use crate::model::{Kind, LoaderId, Policy};
use crate::resolve::copies;
use crate::source::Key;
use crate::world::{Edit, Item, RootId, World};
use std::collections::BTreeSet;

/// An edit of the class path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remedy {
    Remove(RootId),
    PutFirst(RootId),
    MoveTo(RootId, LoaderId),
}

impl Remedy {
    pub fn root(self) -> RootId {
        let (Self::Remove(root) | Self::PutFirst(root) | Self::MoveTo(root, _)) = self;
        root
    }

    pub fn edit(self, world: &World) -> Edit {
        match self {
            Self::Remove(root) => world.dropping(root),
            Self::PutFirst(root) => world.moving(root, world.roots[root].loader, 0),
            Self::MoveTo(root, to) => world.moving(root, to, usize::MAX),
        }
    }
}

/// The result of simulating a remedy.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Simulation {
    pub errors_fixed: usize,
    pub errors_added: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fix {
    /// One or two full sentences.
    pub text: String,
    /// How to make the change in a build tool or a configuration file.
    pub how: Vec<Row>,
    pub remedy: Option<Remedy>,
    /// True if it adds a library or changes a version, so that `--build` looks for the declaration to change.
    pub changes_a_dependency: bool,
    /// It stays if the remedy failed the simulation and was withdrawn.
    pub simulation: Option<Simulation>,
}

impl<T: Into<String>> From<T> for Fix {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Fix {
    /// A fix that adds a library or changes its version.
    pub fn dependency(text: String) -> Self {
        Self { changes_a_dependency: true, ..text.into() }
    }

    pub fn remove(world: &World, root: RootId) -> Self {
        let fix = Self::deletion(world, root);
        let Artifact { group: Some(group), name, .. } = &world.identity(root).artifact else { return fix };
        fix.in_builds(
            format!("<exclusion><groupId>{group}</groupId><artifactId>{name}</artifactId></exclusion>"),
            format!("exclude group: '{group}', module: '{name}'"),
        )
    }

    fn deletion(world: &World, root: RootId) -> Self {
        let text = format!("Remove {} from {}.", label(world, root), place(world, world.roots[root].loader));
        Self { remedy: Some(Remedy::Remove(root)), ..text.into() }
    }

    /// Makes `root` visible to `loader`. It is moved only where its own loader still sees it, and else copied.
    pub fn move_to(world: &World, root: RootId, loader: LoaderId) -> Self {
        if !world.descends_from(world.roots[root].loader, loader) {
            return Self::copy_to(world, root, loader);
        }
        let text = format!("Move {} to {}.", label(world, root), place_and_folder(world, loader));
        Self { remedy: Some(Remedy::MoveTo(root, loader)), ..text.into() }
    }

    pub fn copy_to(world: &World, root: RootId, loader: LoaderId) -> Self {
        let (jar, own) = (label(world, root), place(world, world.roots[root].loader));
        format!("Copy {jar} to {}. Leave it in {own} too, which may need it.", place_and_folder(world, loader)).into()
    }

    /// `root` is in a version that `user` cannot run with. `needed` is the one that `user` was built against.
    pub fn change_version(world: &World, root: RootId, user: Option<RootId>, needed: Option<&Artifact>) -> Self {
        let (jar, name) = (label(world, root), &world.identity(root).artifact.name);
        match (user, needed) {
            (Some(user), _) if user == root => {
                Self::dependency(format!("Rebuild {jar} with compatible versions of the libraries inside it."))
            }
            (Some(user), _) => upgrade::fix(world, &Mismatch::needing(world, root, user, needed.cloned())),
            (None, Some(needed)) => Self::dependency(format!("Replace {jar} with {needed}.")).pinning(needed),
            (None, None) => Self::dependency(format!(
                "Upgrade {name}. If {jar} is the latest version, upgrade the calling code instead."
            )),
        }
    }

    pub fn build_against(world: &World, user: RootId, root: RootId) -> Self {
        let (user, root) = (label(world, user), label(world, root));
        Self::dependency(format!("Use a version of {user} that was built against {root}."))
    }

    /// `root` belongs to the container, so it is `user` that has to change. `library` is the one that `user` needs.
    pub fn adapt_to_platform(world: &World, root: RootId, user: Option<RootId>, library: RootId) -> Self {
        let loader = world.roots[user.filter(|_| library == root).unwrap_or(library)].loader;
        let setting = match (&world.loaders[loader].policy, world.spec.container.as_deref()) {
            (Policy::Webapp { delegate: true, .. }, _) => Some("delegate=\"false\" on the webapp's <Loader>"),
            (Policy::ParentFirst, Some("spark")) => {
                Some("spark.driver.userClassPathFirst and spark.executor.userClassPathFirst")
            }
            (Policy::ParentFirst, Some("flink")) => Some("classloader.resolve-order to child-first"),
            _ => None,
        };
        let mut fix = Self::from(format!(
            "{} belongs to the platform and has to stay. Build {} against {}, or bundle and relocate your own {}.",
            label(world, root),
            user.map_or("the calling code", |user| label(world, user)),
            world.identity(root).artifact,
            world.identity(library).artifact.name
        ));
        fix.how.extend(setting.map(|setting| Row::new("Or", format!("set {setting}, so that your copy is loaded"))));
        fix.relocating()
    }

    pub fn newer_java(world: &World, root: RootId, needs: u16, has: Option<u16>) -> Self {
        let older = has.map_or("this JDK".to_owned(), |release| format!("Java {release} (javac --release {release})"));
        format!("Run on Java {needs} or later, or use a build of {} for {older}.", label(world, root)).into()
    }

    pub fn migrate_to_jakarta() -> Self {
        "Migrate to jakarta.servlet, or run on Tomcat 9. Adding the old API jar does not help.".into()
    }

    pub fn merge_service_files() -> Self {
        Self::from("Merge the service files when you build the fat jar.")
            .in_builds("the Shade plugin's ServicesResourceTransformer", "the Shadow plugin's mergeServiceFiles()")
    }

    /// Adds a sentence.
    pub fn and(self, sentence: impl AsRef<str>) -> Self {
        Self { text: format!("{} {}", self.text, sentence.as_ref()), ..self }
    }

    pub fn in_builds(mut self, maven: impl Into<String>, gradle: impl Into<String>) -> Self {
        self.how.extend([Row::new("Maven", maven), Row::new("Gradle", gradle)]);
        self
    }

    pub fn pinning(self, library: &Artifact) -> Self {
        match library.group {
            Some(_) => self.in_builds(
                format!("set {library} in <dependencyManagement>"),
                format!("add a dependency constraint on {library}"),
            ),
            None => self,
        }
    }

    pub fn with_a_bom(self) -> Self {
        self.in_builds("import the project's BOM in <dependencyManagement>", "depend on its BOM with platform()")
    }

    pub fn relocating(self) -> Self {
        self.in_builds("the Shade plugin's <relocation>", "the Shadow plugin's relocate()")
    }
}

fn place_and_folder(world: &World, loader: LoaderId) -> String {
    let folder = world.loaders[loader].roots.clone().rev().find_map(|root| folder_of(world, root));
    place(world, loader) + &folder.map(|folder| format!(" ({folder})")).unwrap_or_default()
}

/// Two roots that contain the same classes, and the one whose copies should be loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choice {
    pub wanted: RootId,
    pub unwanted: RootId,
    /// The root whose code needs the wanted copies.
    pub user: Option<RootId>,
}

impl Choice {
    pub fn new(wanted: RootId, unwanted: RootId) -> Self {
        Self { wanted, unwanted, user: None }
    }

    pub fn for_user(self, user: RootId) -> Self {
        Self { user: Some(user), ..self }
    }

    /// The ways to have the wanted copies loaded, the best first. The last has no remedy to simulate.
    pub fn fixes(self, world: &World) -> Vec<Fix> {
        let [good, bad] = [self.wanted, self.unwanted].map(|root| &world.roots[root]);
        if bad.in_jdk {
            let (user, jar) = (self.user_label(world), &good.label);
            return vec![
                format!("Use a version of {user} built for this JDK: {jar} cannot override a JDK class.").into(),
            ];
        }
        let is_for_the_platform = self.user.is_some_and(|user| world.roots[user].root.is_platform);
        if bad.root.is_platform && !good.root.is_platform && !is_for_the_platform {
            return vec![Fix::adapt_to_platform(world, self.unwanted, self.user, self.wanted)];
        }
        let is_same_library =
            world.identity(self.wanted).artifact.is_same_library(&world.identity(self.unwanted).artifact);
        // A build cannot easily state an order, so with one, any largely identical jar is tried for exclusion.
        let is_predecessor = || {
            is_mostly_elsewhere(world, self.unwanted)
                && (!world.spec.builds.is_empty() || has_no_other_project(world, self.unwanted, self.wanted))
        };
        let removal = match bad.root.source.is_jar() {
            true if is_same_library => Some(self.keep_one_version(world)),
            true if is_contained_in(world, self.unwanted, self.wanted) || is_predecessor() => {
                Some(Fix::remove(world, self.unwanted))
            }
            _ => None,
        };
        let others = if good.loader == bad.loader {
            vec![self.reorder(world), self.irreconcilable(world)]
        } else {
            let [own, other] = [good, bad].map(|placed| &world.loaders[placed.loader].name);
            let jar = &bad.label;
            vec![format!("Remove the duplicate classes from {jar}, or have {own} searched before {other}.").into()]
        };
        removal.into_iter().chain(others).collect()
    }

    /// The best way, not yet simulated.
    pub fn best_fix(self, world: &World) -> Fix {
        self.fixes(world).swap_remove(0)
    }

    pub fn keep_one_version(self, world: &World) -> Fix {
        Fix::deletion(world, self.unwanted)
            .and(format!("Keep {}.", label(world, self.wanted)))
            .pinning(&world.identity(self.wanted).artifact)
    }

    pub fn reorder(self, world: &World) -> Fix {
        let wanted = &world.roots[self.wanted];
        let text = format!(
            "Put {} before {}. Keep both, since each has classes that the other lacks.",
            wanted.label,
            label(world, self.unwanted)
        );
        // Renaming a jar would not help: a directory lists its files in no particular order.
        let name = wanted.root.source.file_name();
        let how = match world.loaders[wanted.loader].policy {
            _ if !world.order_is_fragile(self.wanted, self.unwanted) => None,
            Policy::Webapp { tomcat, .. } => (tomcat.0 >= 8).then(|| {
                format!(
                    "add to <Resources> in the webapp's context file: <PreResources \
                     className=\"org.apache.catalina.webresources.FileResourceSet\" base=\"/PATH/TO/{name}\" \
                     webAppMount=\"/WEB-INF/lib/{name}\"/>"
                )
            }),
            _ => Some(format!("list {name} on the class path by name, before the wildcard")),
        };
        let how = Vec::from_iter(how.map(|how| Row::new("How", how)));
        Fix { remedy: Some(Remedy::PutFirst(self.wanted)), how, ..text.into() }
    }

    /// For a pair of which each order breaks something.
    pub fn irreconcilable(self, world: &World) -> Fix {
        let text = format!(
            "Neither reordering nor removing works: some code needs {}, and other code needs {}. \
             Use a version of {} that was built against {}, or relocate its copy of {}.",
            label(world, self.wanted),
            label(world, self.unwanted),
            self.user_label(world),
            world.identity(self.unwanted).artifact,
            world.identity(self.wanted).artifact.name
        );
        Fix::from(text).relocating()
    }

    fn user_label(self, world: &World) -> &str {
        self.user.map_or("the calling code", |user| label(world, user))
    }
}

/// True if other roots have more than half of the classes of `root`. Its successor may be split into several jars.
fn is_mostly_elsewhere(world: &World, root: RootId) -> bool {
    let Some(own) = &world.roots[root].listing else { return false };
    let is_seen = |copy: &Item| copy.root != root && world.sees(world.roots[root].loader, world.loader_of(*copy));
    let classes = own.distinct().filter_map(|id| class_of_file(own.name(id)));
    2 * classes.filter(|name| copies(world, Kind::Class, name).iter().any(is_seen)).count() > own.class_count()
}

fn has_no_other_project(world: &World, root: RootId, other: RootId) -> bool {
    let projects = |root: RootId| -> BTreeSet<&str> {
        let packages = world.roots[root].facts.iter().flat_map(|facts| facts.packages());
        packages.map(|package| library_prefix(package)).collect()
    };
    projects(root).is_subset(&projects(other))
}

/// True if `other` has every class of `root`.
pub fn is_contained_in(world: &World, root: RootId, other: RootId) -> bool {
    let (Some(own), Some(theirs)) = (&world.roots[root].listing, &world.roots[other].listing) else { return false };
    own.ids()
        .filter_map(|id| class_of_file(own.name(id)))
        .all(|name| theirs.variants(Key::class(name)).next().is_some())
}
