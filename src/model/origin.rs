//! What put a root where it is.

use super::Tool;
use std::fmt;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// The user named it.
    Given(GivenBy),
    /// A rule or setting of the layout puts it there.
    Layout(LayoutRule),
    Jdk,
    /// A jar that is submitted to Spark or Flink.
    Job,
    /// A jar in the `lib` folder of a Flink job.
    JobLibrary,
    /// The `Class-Path` in the manifest of the jar with this file name.
    ClassPathOf(String),
    Agent,
    /// The `Boot-Class-Path` of the agent with this file name.
    BootClassPathOf(String),
    /// A what-if added it.
    Added,
    /// A what-if moved it here from the loader of this name.
    MovedFrom(String),
    /// No loader searches it, for this reason. Only for `Spec::off_path`.
    LeftOut(LeftOut),
    /// A process holds it open, and no known loader has it.
    HeldOpen,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GivenBy {
    /// An option, variable or key, as it is written: `-cp`, `CLASSPATH`.
    Setting(String),
    Argument,
    /// Nothing names a class path, so it is the current folder.
    Default,
    /// This element of a class path is a wildcard.
    Wildcard {
        by: Box<GivenBy>,
        element: String,
    },
    /// It is at the top of the folder of this name.
    TopOf(String),
    /// It is somewhere below the folder of this name.
    FoundBelow(String),
    Build(Tool),
    /// From a capture.
    Worded(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LayoutRule {
    /// A folder, script or setting, as it is written: `WEB-INF/lib`, `common.loader`.
    Named(String),
    /// A start script sorts the jars of this folder.
    Sorted(&'static str),
    SortedByName,
    ZipOrder,
    StartScript,
    /// The webapp's folder stands in for its parts, which cannot be listed.
    Webapp,
    /// The same for a WAR.
    War,
    SparkConf,
    PutFirstBySpark,
    JettyModule(String),
    /// From a capture.
    Worded(String),
}

impl From<&str> for GivenBy {
    fn from(setting: &str) -> Self {
        Self::Setting(setting.to_owned())
    }
}

impl From<&str> for LayoutRule {
    fn from(name: &str) -> Self {
        Self::Named(name.to_owned())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LeftOut {
    ByWildcard,
    ByTomcat,
    InSubfolder,
    UnresolvedModule(String),
    /// The module of this name is taken from that other place.
    ShadowedModule(String, String),
    /// A running loader had listed its roots before this one was there.
    AddedSinceStart,
}

impl Origin {
    pub fn given(by: impl Into<GivenBy>) -> Self {
        Self::Given(by.into())
    }

    pub fn layout(rule: impl Into<LayoutRule>) -> Self {
        Self::Layout(rule.into())
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Given(by) => by.fmt(out),
            Self::Layout(rule) => rule.fmt(out),
            Self::LeftOut(LeftOut::ByWildcard) => {
                out.write_str("the wildcard takes only names that end in .jar or .JAR")
            }
            Self::LeftOut(LeftOut::ByTomcat) => {
                out.write_str("Tomcat takes only files whose names end in lower-case .jar")
            }
            Self::LeftOut(LeftOut::InSubfolder) => out.write_str("a folder of jars means only those directly in it"),
            Self::LeftOut(LeftOut::UnresolvedModule(name)) => {
                write!(out, "module {name} is not resolved; add `--add-modules {name}`")
            }
            Self::LeftOut(LeftOut::ShadowedModule(name, winner)) => write!(out, "module {name} is taken from {winner}"),
            Self::LeftOut(LeftOut::AddedSinceStart) => {
                out.write_str("the loader started without it; a restart would add it")
            }
            Self::HeldOpen => out.write_str("held open by the process"),
            Self::Jdk => out.write_str("the JDK"),
            Self::Job => out.write_str("the job"),
            Self::JobLibrary => out.write_str("the job's lib"),
            Self::ClassPathOf(jar) => write!(out, "Class-Path of {jar}"),
            Self::Agent => out.write_str("-javaagent"),
            Self::BootClassPathOf(agent) => write!(out, "Boot-Class-Path of {agent}"),
            Self::Added => out.write_str("what if: added"),
            Self::MovedFrom(loader) => write!(out, "what if: moved from {loader}"),
        }
    }
}

impl fmt::Display for GivenBy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Setting(text) | Self::Worded(text) => out.write_str(text),
            Self::Argument => out.write_str("argument"),
            Self::Default => out.write_str("the default class path"),
            Self::Wildcard { by, element } => write!(out, "{by} {element}"),
            Self::TopOf(folder) => write!(out, "{folder}/*"),
            Self::FoundBelow(folder) => write!(out, "found below {folder}"),
            Self::Build(tool) => write!(out, "{tool}'s run-time class path"),
        }
    }
}

impl fmt::Display for LayoutRule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(text) | Self::Worded(text) => out.write_str(text),
            Self::Sorted(folder) => write!(out, "{folder}, sorted"),
            Self::SortedByName => out.write_str("sorted by name"),
            Self::ZipOrder => out.write_str("zip order"),
            Self::StartScript => out.write_str("the start script"),
            Self::Webapp => out.write_str("the webapp"),
            Self::War => out.write_str("the WAR"),
            Self::SparkConf => out.write_str("Spark's conf"),
            Self::PutFirstBySpark => out.write_str("put first by Spark"),
            Self::JettyModule(name) => write!(out, "module {name}"),
        }
    }
}
