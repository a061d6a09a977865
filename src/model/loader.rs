//! A class loader: its parent, how it delegates, and its roots.

use super::Root;

/// An index into `Spec::loaders`. A parent's is always lower than its children's.
pub type LoaderId = usize;

pub const BOOTSTRAP: LoaderId = 0;
/// Called `extension` on Java 8.
pub const PLATFORM: LoaderId = 1;
pub const APP: LoaderId = 2;

/// Major, minor and patch.
pub type TomcatVersion = (u32, u32, u32);

/// How a loader divides the search between itself and others. Prefixes are written `a/b/`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Policy {
    /// One of the JVM's own three: parent first, after the module that owns the package.
    Builtin,
    ParentFirst,
    ChildFirst {
        parent_first: Vec<String>,
    },
    Webapp {
        tomcat: TomcatVersion,
        delegate: bool,
    },
    /// Spark's `userClassPathFirst`: bootstrap, its own roots, then the parent.
    SparkUserFirst,
    /// The JDK, then its own roots. The parent is asked only for the shared prefixes.
    FlinkPlugin {
        shared: Vec<String>,
    },
}

impl Policy {
    pub fn is_child_first(&self) -> bool {
        !matches!(self, Self::Builtin | Self::ParentFirst | Self::Webapp { delegate: true, .. })
    }

    /// The opposite order, where a user could configure one.
    pub fn flipped(&self) -> Option<Self> {
        match self {
            Self::Builtin | Self::FlinkPlugin { .. } => None,
            Self::ParentFirst => Some(Self::ChildFirst { parent_first: Vec::new() }),
            Self::ChildFirst { .. } | Self::SparkUserFirst => Some(Self::ParentFirst),
            &Self::Webapp { tomcat, delegate } => Some(Self::Webapp { tomcat, delegate: !delegate }),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Loader {
    pub name: String,
    pub parent: Option<LoaderId>,
    pub policy: Policy,
    pub roots: Vec<Root>,
}
