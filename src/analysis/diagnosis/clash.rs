//! How libraries that link can still be at odds. `analysis::conflicts` finds these.

use crate::analysis::apis::Api;
use crate::world::Item;

/// Each says which roots its diagnosis has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Clash {
    /// The base library, and the part that wants its own minor version of it.
    MinorVersions { base: &'static str, found: String, needed: String },
    /// The binding, and the bridge that leads back to SLF4J.
    BridgeLoop { api: &'static str, binding_wins: bool },
    /// The bindings for the other generation of SLF4J, then SLF4J.
    IgnoredBindings { api_is_newer: bool },
    /// An SLF4J that has no binding of any generation.
    NoBinding,
    /// The bindings, in the order in which they are found.
    SeveralBindings,
    /// The binding that wins, or SLF4J if none does; then the binding that the framework expects.
    OtherBinding { framework: &'static str, is_unbound: bool },
    /// The jars that give their web fragment this name.
    FragmentName(String),
    /// A driver below the loader that `DriverManager` scans.
    UnscannedDriver(Item),
    /// The build, and Scala's library.
    ScalaVersions { built_for: String, found: String },
    /// The library, and the jar whose class was made for this release of it.
    Stamp { kind: Stamp, class: Item, release: String },
    /// None: nothing provides what was asked for by this name.
    Unprovided { service: &'static str, asked: String },
    /// The jar with the API. `check` puts a jar that uses it in front.
    Unimplemented(&'static Api),
    /// A provider that no service file lists.
    Unlisted { service: &'static str, provider: Item },
    /// The modules that hold this package.
    SplitPackage(String),
}

/// A constant in a class that tells a library which release the class was made for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stamp {
    Automaton,
    ApiLevel,
}
