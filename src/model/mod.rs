//! Plain types that every other layer speaks in. Nothing here touches a file.

mod build;
pub mod frameworks;
mod id;
pub mod jdk_changes;
mod jetty;
mod loader;
mod module;
mod multi_release;
pub mod name;
mod notice;
mod notice_detail;
pub mod numbers;
mod observed;
mod origin;
pub mod packages;
mod path_text;
pub mod platform;
mod problem;
mod property;
mod refusal;
mod root;
mod routing;
mod sensitive;
mod spec;
pub mod tomcat;
mod version;

pub use build::{
    Build, BuildFile, Choice, Coordinates, Dependency, DependencyId, Exclusion, Scope, Span, Tool, VersionSource,
};
pub use id::IdRange;
pub(crate) use id::id_type;
pub use jetty::{ClassMatcher, JettyRules};
pub use loader::{APP, BOOTSTRAP, Import, Loader, LoaderId, PLATFORM, Policy};
pub use module::{Grant, Module, Requirement};
pub use multi_release::MultiRelease;
pub use name::{Kind, Name};
pub use notice::{Extent, Notice, NoticeKind, NoticeLevel};
pub use notice_detail::{Assumption, Change, Feature, FileError, FileFault, NoticeDetail, ScriptLine, Setting, Unset};
pub use observed::{
    ClassId, ClassState, LoadedClass, LoaderState, ObservationNote, Observed, ObservedIn, ObservedLoader, ObservedRoot,
    ObservedThread, OnDisk, Resolved, ResolvedMember,
};
pub use origin::{GivenBy, LayoutRule, LeftOut, Origin};
pub use path_text::PathText;
pub use problem::{Problem, ProblemCause, ProblemKind};
pub use property::{JDBC_SCHEME, Property, PropertyKey, jdbc_schemes};
pub use refusal::{DescriptorFault, JarFlaw, ModuleFault, Refusal};
pub use root::{Opener, Order, Root, Source};
pub use routing::{ModuleDependency, ModuleSystem, PathFilter, PathPattern, Route, RouteTarget, Routing, Via};
pub use sensitive::{Redacted, Sensitive};
pub use spec::{Jdk, MainClass, NamedBy, OptIn, Spec};
pub use tomcat::TomcatVersion;
pub use version::Version;
