//! One thing that a loader does on the way to an answer.

use crate::model::{ClassId, LoaderId, Via};
use crate::world::Item;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub loader: LoaderId,
    pub action: Action,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// `findLoadedClass`.
    Cache(Option<Item>),
    /// Tomcat's own table, which it reads before the JVM's.
    OwnCache(Option<Item>),
    Delegate {
        to: LoaderId,
        reason: Reason,
    },
    /// Neither a flag nor a list of packages sends the request to the parent first.
    StayLocal,
    Search(Scope, Option<Item>),
    Barred(Bar),
    /// Defining `of` loaded this supertype, through the defining loader.
    Supertype {
        of: Item,
        found: Item,
    },
}

/// Why a request goes to another loader.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reason {
    ParentFirst,
    /// The package belongs to this module, an index into `Spec::modules`.
    Module(usize),
    /// The name starts with this parent-first prefix.
    Listed(String),
    DelegateFlag,
    JdkFirst,
    /// Jetty keeps a webapp from replacing this name.
    Protected,
    /// Every realm asks the loader of its launcher first.
    BaseFirst,
    LastResort,
    /// The JVM's records show that the loader got the class from there.
    Observed,
    /// The loader's policy is not known, and it got this other class of the package from there.
    SamePackage(ClassId),
    /// The loader's policy is not known, and most loaders ask their parent.
    Guessed,
    /// A route of a loader in a graph.
    Route(Via),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The loader's jars and folders.
    Path,
    Module(usize),
    /// Every module of the loader, for a resource that is in no module's package.
    Modules,
    /// What a webapp can see of the JDK.
    Jdk,
}

/// Why a place is not searched, or a file in it not used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bar {
    /// Tomcat 7 never loads the container's API from a webapp.
    ContainerClass,
    /// A Flink plugin does not see the rest of Flink.
    Isolated,
    /// Its module does not open the package.
    Encapsulated(Item),
    /// The package cannot be defined from its jar's manifest.
    BadManifest(Item),
    /// Jetty hides this file of its own from webapps.
    Hidden(Item),
    /// How the loader searches is not known.
    NotModelled,
    /// No import or dependency of the loader leads to the package.
    NoRoute,
    /// An imported package comes from its exporter alone.
    Imported,
}
