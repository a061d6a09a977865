//! What a build tool reported about one module of a project.

use super::id_type;
use oxc_index::IndexVec;
use std::fmt;
use std::path::{Path, PathBuf};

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
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    /// By its own rule: Maven takes the nearest request, Gradle the highest.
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

/// One request for a library. A library has as many as there are dependents.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dependency {
    /// `None` where the module itself asks.
    pub parent: Option<DependencyId>,
    /// With the version that is used.
    pub library: Coordinates,
    /// The version that was asked for, if that is another.
    pub lost: Option<String>,
    pub choice: Choice,
    /// The library's own dependencies and files are listed under another request.
    pub is_repeat: bool,
    /// Its scope is `compile` or `runtime`.
    pub is_for_run_time: bool,
    /// Its elements of the class path.
    pub files: Vec<PathBuf>,
}

#[derive(Debug, Clone)]
pub struct Build {
    pub tool: Tool,
    pub module: Coordinates,
    /// The module's `pom.xml` or Gradle script, which a Gradle module need not have.
    pub file: PathBuf,
    pub file_text: String,
    /// At run time, in order, from the module's own classes on.
    pub class_path: Vec<PathBuf>,
    /// Parents first.
    pub dependencies: IndexVec<DependencyId, Dependency>,
    /// As `a.b.C`.
    pub main_class: Option<String>,
    pub is_webapp: bool,
    /// The project configures the plugin that we ask, in a way that may drop elements.
    pub may_be_filtered: bool,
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

    /// The request that lists the files and dependencies of this one's library.
    pub fn first_of(&self, id: DependencyId) -> DependencyId {
        let library = &self.dependencies[id].library;
        let is_first = |other: &Dependency| !other.is_repeat && other.library.is_same_library(library);
        self.dependencies.position(is_first).unwrap_or(id)
    }

    /// The run-time requests that a library makes, then those that its dependencies make, and so on.
    pub fn requests_below(&self, top: Option<DependencyId>) -> Vec<DependencyId> {
        let mut requesters = vec![top.map(|id| self.first_of(id))];
        let mut requests = Vec::new();
        let mut next = 0;
        while let Some(&requester) = requesters.get(next) {
            next += 1;
            for (id, request) in self.dependencies.iter_enumerated() {
                if request.parent == requester && request.is_for_run_time {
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
