//! A class loader: its parent, how it delegates, and its roots.

use super::{JettyRules, Root, Routing, TomcatVersion, id_type};
use std::sync::Arc;

id_type! {
    /// An index into `Spec::loaders`. A parent's is always lower than its children's.
    LoaderId
}

pub const BOOTSTRAP: LoaderId = LoaderId::new(0);
/// Called `extension` on Java 8.
pub const PLATFORM: LoaderId = LoaderId::new(1);
pub const APP: LoaderId = LoaderId::new(2);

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
    /// A webapp in Jetty.
    Jetty(JettyRules),
    /// Plexus Classworlds: the application loader, an import, its own roots, then a parent realm.
    Realm {
        /// The first that matches counts.
        imports: Vec<Import>,
    },
    /// A plugin of Kafka Connect: its own roots first, but for Kafka's API and Java's.
    ConnectPlugin,
    /// It stands for loaders that the program makes in ways that we cannot see.
    Unplaced,
    /// A loader of a running JVM that finds classes with code of its own. It is parent-first if it overrides only
    /// `findClass`.
    Custom {
        parent_first: bool,
    },
    /// A module or bundle, which sends each package to the loader that supplies it.
    Graph(Arc<Routing>),
}

/// A realm takes a package, or a class, from another realm.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Import {
    /// `a/b` takes in its subpackages, and `a/b/*` does not.
    pub name: String,
    pub from: LoaderId,
}

impl Policy {
    pub fn is_child_first(&self) -> bool {
        match self {
            Self::Builtin | Self::ParentFirst | Self::Realm { .. } | Self::Unplaced | Self::Custom { .. } => false,
            Self::ChildFirst { .. } | Self::SparkUserFirst | Self::FlinkPlugin { .. } | Self::ConnectPlugin => true,
            Self::Webapp { delegate, .. } => !delegate,
            Self::Jetty(rules) => !rules.parent_first,
            Self::Graph(_) => false,
        }
    }

    pub fn routing(&self) -> Option<&Routing> {
        if let Self::Graph(routing) = self { Some(routing) } else { None }
    }

    /// Whether a servlet container made the loader, for one webapp.
    pub fn is_webapp(&self) -> bool {
        matches!(self, Self::Webapp { .. } | Self::Jetty(_))
    }

    /// The opposite order, where a user could configure one.
    pub fn flipped(&self) -> Option<Self> {
        match self {
            Self::Builtin
            | Self::FlinkPlugin { .. }
            | Self::Realm { .. }
            | Self::ConnectPlugin
            | Self::Unplaced
            | Self::Graph(_)
            | Self::Custom { .. } => None,
            Self::Jetty(rules) => Some(Self::Jetty(JettyRules { parent_first: !rules.parent_first, ..rules.clone() })),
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
