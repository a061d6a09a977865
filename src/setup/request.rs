//! What the user asks to have opened.

use super::live::load_log::LoggedClass;
use crate::files::MemoryFiles;
use crate::model::Build;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub type Environment = BTreeMap<String, String>;

/// Windows ignores the letter case of a variable's name, so there it is kept in upper case.
pub fn environment_of(variables: impl Iterator<Item = (String, String)>) -> Environment {
    variables.map(|(name, value)| (if cfg!(windows) { name.to_uppercase() } else { name }, value)).collect()
}

#[derive(Debug, Clone, Default)]
pub enum Target {
    /// `classwalk.toml`, else `CLASSPATH`, else the current folder.
    #[default]
    Here,
    Paths(Vec<PathBuf>),
    /// As `java -cp` takes it, or `@FILE`.
    ClassPath(String),
    Command(Vec<String>),
    Process(u32),
    /// What a project's build tool reported.
    Built(Vec<Build>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum JdkChoice {
    #[default]
    Automatic,
    None,
    Home(PathBuf),
}

/// How much of a running JVM's memory is read, least first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum MemoryUse {
    Skip,
    /// Its loaders, classes and threads.
    Classes,
    /// Also what each loader was asked for, and what each class has resolved. Walks and checks need that.
    #[default]
    Everything,
}

#[derive(Debug, Clone, Default)]
pub struct Request {
    pub target: Target,
    /// What a path is taken for: one of `kinds`, in any letter case.
    pub kind: Option<String>,
    pub jdk: JdkChoice,
    pub jobs: Vec<PathBuf>,
    /// System properties, and settings of a container.
    pub settings: BTreeMap<String, String>,
    /// What-if jars, each with the name of the loader whose path it ends.
    pub added: Vec<(String, PathBuf)>,
    /// Jars to read besides, so that an edit can bring them in.
    pub spares: Vec<PathBuf>,
    pub memory: MemoryUse,
    /// What a class-load log says was loaded. With it, no memory is read.
    pub load_log: Option<Arc<[LoggedClass]>>,
    /// The path of that log, if it is a regular file and so can be read again.
    pub load_log_file: Option<PathBuf>,
    pub folder: PathBuf,
    pub environment: Environment,
    /// The files of the demo or a lesson.
    pub files: Option<Arc<MemoryFiles>>,
    /// What the explorer's first screen says about the demo.
    pub story: Option<&'static str>,
}
