//! What a build tool reported about one module of a project.

use super::id_type;
use oxc_index::IndexVec;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Maven,
    Gradle,
}

impl Tool {
    pub const ALL: [Self; 2] = [Self::Maven, Self::Gradle];

    /// The files that make a folder one of its projects.
    pub fn build_files(self) -> &'static [&'static str] {
        match self {
            Self::Maven => &["pom.xml"],
            Self::Gradle => &["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"],
        }
    }

    pub fn of_build_file(file: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|tool| tool.build_files().iter().any(|name| file.ends_with(name)))
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Maven => "Maven",
            Self::Gradle => "Gradle",
        })
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Coordinates {
    pub group: String,
    pub name: String,
    pub version: String,
}

impl Coordinates {
    pub fn is_same_library(&self, other: &Self) -> bool {
        self.group == other.group && self.name == other.name
    }

    pub fn at(&self, version: &str) -> Self {
        Self { version: version.to_owned(), ..self.clone() }
    }
}

/// How the tool came to the version that it uses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Choice {
    /// By its own rule: Maven takes the nearest request, Gradle the highest.
    #[default]
    Mediated,
    /// By `<dependencyManagement>`, a platform, a constraint or `force`.
    Pinned,
    /// By code in a Gradle build, which outranks `force`.
    Scripted,
}

id_type! {
    /// An index into `Build::dependencies`.
    DependencyId
}

/// Which of a module's class paths is asked for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Scope {
    /// What the application ships with.
    #[default]
    Runtime,
    Test,
}

/// A file of the project that its build tool reads.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct BuildFile {
    pub path: PathBuf,
    pub text: String,
}

/// A stretch of a build file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Span {
    pub file: Arc<BuildFile>,
    pub bytes: Range<usize>,
}

impl Span {
    pub fn text(&self) -> &str {
        &self.file.text[self.bytes.clone()]
    }

    pub fn line(&self) -> usize {
        self.file.text[..self.bytes.start].matches('\n').count() + 1
    }
}

/// Where the version of a library is set.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum VersionSource {
    /// In one of the project's files. `value` lies within `setting`, which is an XML element or a line.
    Project { setting: Span, value: Range<usize> },
    /// In a parent POM or a BOM that comes from a repository.
    Published { pom: Coordinates, line: usize },
}

/// A part of a build file that keeps a library off the class path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exclusion {
    /// Either may be `*`.
    pub group: String,
    pub name: String,
    /// The dependency below which it applies. `None` if that is not known, or it applies everywhere.
    pub below: Option<Coordinates>,
    pub span: Span,
}

impl Exclusion {
    pub fn covers(&self, group: Option<&str>, name: &str) -> bool {
        let fits = |own: &str, other: &str| own == "*" || own == other;
        group.is_none_or(|group| fits(&self.group, group)) && fits(&self.name, name)
    }
}

/// One request for a library. A library has as many as there are dependents.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Dependency {
    /// `None` where the module itself asks.
    pub parent: Option<DependencyId>,
    /// With the version that is used.
    pub library: Coordinates,
    /// Maven's, unless it is the default, `jar`.
    pub artifact_type: Option<String>,
    pub classifier: Option<String>,
    /// The version that was asked for, if that is another.
    pub lost: Option<String>,
    pub choice: Choice,
    /// The library's own dependencies and files are listed under another request.
    pub is_repeat: bool,
    /// Its scope puts it on the class path that was asked for.
    pub is_in_scope: bool,
    /// Its elements of the class path.
    pub files: Vec<PathBuf>,
    /// For a direct dependency, where the project declares it.
    pub declaration: Option<Span>,
    /// `None` where the version is only the one that another library asks for.
    pub version_source: Option<VersionSource>,
}

impl Dependency {
    /// The version that this request asks for.
    pub fn requested(&self) -> &str {
        self.lost.as_deref().unwrap_or(&self.library.version)
    }
}

#[derive(Debug, Clone)]
pub struct Build {
    pub tool: Tool,
    pub scope: Scope,
    pub module: Coordinates,
    /// The module's `pom.xml` or Gradle script, which a Gradle module need not have.
    pub file: Arc<BuildFile>,
    /// In order, from the module's own classes on.
    pub class_path: Vec<PathBuf>,
    /// Parents first.
    pub dependencies: IndexVec<DependencyId, Dependency>,
    pub exclusions: Vec<Exclusion>,
    /// As `a.b.C`.
    pub main_class: Option<String>,
    pub is_webapp: bool,
    /// Spring Boot's plugin packs it into an executable archive.
    pub is_repackaged: bool,
    /// Its class path has test classes of its own.
    pub has_tests: bool,
    /// The project configures the plugin that we ask, in a way that may drop elements.
    pub may_be_filtered: bool,
    /// If its versions are locked, the Gradle task that rewrites the lock file.
    pub locking_task: Option<String>,
}

impl Build {
    /// From a direct dependency down to this one.
    pub fn lineage(&self, id: DependencyId) -> Vec<DependencyId> {
        let mut lineage: Vec<_> = std::iter::successors(Some(id), |&id| self.dependencies[id].parent).collect();
        lineage.reverse();
        lineage
    }

    /// The request under which this element of the class path is listed.
    pub fn bringer_of(&self, file: &Path) -> Option<DependencyId> {
        self.dependencies.position(|dependency| dependency.files.iter().any(|own| own == file))
    }

    /// The elements of the class path that come from no dependency.
    pub fn own_classes(&self) -> impl Iterator<Item = &PathBuf> {
        self.class_path.iter().take_while(|path| self.bringer_of(path).is_none())
    }

    /// The exclusions that apply to what this library depends on.
    pub fn exclusions_below(&self, id: DependencyId) -> impl Iterator<Item = &Exclusion> {
        let lineage = self.lineage(id);
        let is_above = move |library: &Coordinates| {
            lineage.iter().any(|&step| self.dependencies[step].library.is_same_library(library))
        };
        self.exclusions.iter().filter(move |exclusion| exclusion.below.as_ref().is_none_or(&is_above))
    }

    /// The request that lists the files and dependencies of this one's library.
    pub fn first_of(&self, id: DependencyId) -> DependencyId {
        let library = &self.dependencies[id].library;
        let is_first = |other: &Dependency| !other.is_repeat && other.library.is_same_library(library);
        self.dependencies.position(is_first).unwrap_or(id)
    }

    /// The requests in scope that a library makes, then those that its dependencies make, and so on.
    pub fn requests_below(&self, top: Option<DependencyId>) -> Vec<DependencyId> {
        let mut requesters = vec![top.map(|id| self.first_of(id))];
        let mut requests = Vec::new();
        let mut next = 0;
        while let Some(&requester) = requesters.get(next) {
            next += 1;
            for (id, request) in self.dependencies.iter_enumerated() {
                if request.parent == requester && request.is_in_scope {
                    requests.push(id);
                    let first = Some(self.first_of(id));
                    if !requesters.contains(&first) {
                        requesters.push(first);
                    }
                }
            }
        }
        requests
    }
}
