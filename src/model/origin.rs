//! What put a root where it is. `report::origin` has the words.

use super::Tool;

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
    /// No loader searches it, for this reason. Only for `Spec::bystanders`.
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
