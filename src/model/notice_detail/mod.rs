//! What a notice says, as data.

mod display;

use super::{ModuleFault, Problem, Refusal, Sensitive, Tool};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NoticeDetail {
    BadFile(FileError),
    Refused(Refusal),
    Assumed(Assumption),
    NotModelled(Feature),
    /// A setting names a file or folder that does not exist.
    Absent {
        setting: Setting,
        path: Sensitive,
    },
    /// A setting holds a `${name}` that nothing defines.
    UndefinedProperty {
        setting: Setting,
        entry: Sensitive,
    },
    /// What a start script does is uncertain. The reason is a fixed phrase, with no text of the script.
    Script(ScriptLine, String),
    /// An image's command, perhaps empty, leads to no JVM that can be told. What is in this folder stands in.
    EntryPointUnknown {
        command: Sensitive,
        taken: PathBuf,
    },
    /// The program that reads the file takes the mark for part of its first word.
    ByteOrderMark(PathBuf),
    /// This file sets none of the settings that would put anything on a path.
    SetsNothing {
        file: PathBuf,
        settings: Unset,
    },
    /// This program makes class loaders that are not modelled.
    OwnLoaders(String),
    /// This many jars are in a loader whose place among the others is unknown.
    Unplaced {
        jars: usize,
        are_open: bool,
    },
    /// The jars that this names are downloaded once the JVM runs.
    FetchedAtRunTime(Setting),
    Agent(String),
    /// One of several targets has loaders of its own, which show only when it is given alone.
    TakenAsElement(PathBuf),
    /// A folder of jars has this many more in its subfolders.
    JarsInSubfolders {
        folder: PathBuf,
        jars: usize,
    },
    /// An archive has files in a folder, but no entry for the folder, which a launcher goes by.
    NoFolderEntry(String),
    /// Tomcat rewrites the webapps in this folder to `jakarta.*` as it starts.
    Migrated(PathBuf),
    /// We may not read it, and the JVM's user may.
    Denied(PathBuf),
    /// A project stands for the one archive that it has built.
    LastBuilt {
        archive: PathBuf,
        tool: Tool,
    },
    /// This module makes a WAR, which a server orders in its own way.
    BuildsAWar(String),
    /// This module filters what the plugin that we ask reports.
    FilteredDependencies(String),
    Changed {
        path: PathBuf,
        change: Change,
    },
    Observation(super::ObservationNote),
    /// A running process should not have started with its files as they are now.
    StartedAnyway(Box<NoticeDetail>),
    /// It concerns this webapp or archive.
    Within(String, Box<NoticeDetail>),
    /// These jars have a `META-INF/INDEX.LIST` that could send the JVM elsewhere.
    JarIndexes(Vec<String>),
    /// Words that were settled elsewhere.
    Worded(String),
}

impl NoticeDetail {
    /// Whether it already says that this file cannot be read.
    pub fn is_about_unreadable(&self, path: &Path) -> bool {
        match self {
            Self::BadFile(FileError { file, fault: FileFault::Unreadable(_) }) => file == path,
            Self::Within(_, inner) => inner.is_about_unreadable(path),
            _ => false,
        }
    }
}

impl From<String> for NoticeDetail {
    fn from(words: String) -> Self {
        Self::Worded(words)
    }
}

impl From<FileError> for NoticeDetail {
    fn from(error: FileError) -> Self {
        Self::BadFile(error)
    }
}

impl From<Refusal> for NoticeDetail {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Assumption> for NoticeDetail {
    fn from(assumption: Assumption) -> Self {
        Self::Assumed(assumption)
    }
}

/// A part of a configuration that names a path or a module.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Setting {
    Named(String),
    DocBase,
    /// The `base` of a Tomcat resource set, by the name of its element.
    BaseOf(String),
    /// What one of Jetty's modules depends on.
    JettyDependency,
    /// What a Spark driver sends to an executor.
    ExecutorJars,
}

impl From<&str> for Setting {
    fn from(name: &str) -> Self {
        Self::Named(name.to_owned())
    }
}

/// The settings that a file leaves out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unset {
    /// Of a `classwalk.toml`.
    PathAndLoaders,
    JettyModules,
    CommonLoader,
}

/// Something that bears on loading, and that is not modelled.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Feature {
    /// A setting or a file as it is written, or a product with its version.
    Named(String),
    /// The class that `java.system.class.loader` names.
    SystemLoader(String),
    /// `java` compiles this source file in memory.
    SourceLauncher(Sensitive),
    OldBootLayout,
    /// Spring Boot downloads its launcher's settings from this URL.
    RemoteBootSettings(Sensitive),
    JettyOption(Sensitive),
    /// An element of this file of Jetty's, as it is written.
    JettyElement {
        element: String,
        file: PathBuf,
    },
    /// Tomcat mounts a jar under a name that is not its own.
    RenamedJar {
        jar: String,
        name: String,
    },
    /// A Tomcat resource set of this class, at this place in a webapp.
    ResourceSet {
        class: String,
        mount: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScriptLine {
    pub script: PathBuf,
    /// From 1, or 0 for the script as a whole.
    pub line: usize,
}

/// What became of a file or folder after a process had started.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    DeletedWhileOpen,
    ReplacedWhileOpen,
    ReplacedOrAdded,
    Relisted,
}

/// A configuration file or archive that gives nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileError {
    pub file: PathBuf,
    pub fault: FileFault,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FileFault {
    Unreadable(Problem),
    /// `cause` quotes no value from the file.
    Malformed {
        line: Option<usize>,
        cause: String,
    },
    /// Its aliases, entities or variables expand to more than this many bytes.
    ExpandsPast(usize),
    NestedPast(usize),
    /// It includes another file, through the XML entity of this name.
    Includes(String),
}

impl FileFault {
    pub fn of(self, file: impl Into<PathBuf>) -> FileError {
        FileError { file: file.into(), fault: self }
    }
}

/// What stands in for something that the files do not tell.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Assumption {
    NoJdk,
    /// An image has none, and this host's is of this version.
    JdkOfHost(String),
    Release {
        real: u16,
        modelled_as: u16,
    },
    /// This product's own jars are not available. The variable would name its home.
    StockContainer {
        product: String,
        variable: &'static str,
    },
    /// This webapp is given alone, and is put on this Tomcat.
    WebappRunsOn {
        webapp: String,
        tomcat: String,
        home: Option<PathBuf>,
    },
    /// This home lies beside the base. The variable would name another.
    Home {
        home: PathBuf,
        variable: &'static str,
    },
    /// A distribution has several start scripts, and this one is read.
    StartScript(PathBuf),
}

impl From<ModuleFault> for NoticeDetail {
    fn from(fault: ModuleFault) -> Self {
        Self::Refused(Refusal::Module(fault))
    }
}
