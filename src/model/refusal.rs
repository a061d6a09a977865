//! Why a JVM or a launcher would not start. `report::refusal` has the words.

use super::{Problem, Sensitive, Source};
use std::path::PathBuf;

/// Why a JVM or a launcher stops before the application runs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    UnrecognizedOption {
        option: String,
        variable: &'static str,
    },
    OptionOfLaterJava {
        option: String,
        release: u16,
    },
    OptionOfJava8(&'static str),
    OptionNeedsValue(String),
    MainInOptionsVariable,
    InaccessibleJar(Sensitive),
    CorruptJar {
        jar: String,
        flaw: JarFlaw,
    },
    NoMainAttribute(String),
    NoStartClass,
    CompressedNestedJar(String),
    /// This folder must hold one jar of this name, and holds none or several.
    NotExactlyOne {
        folder: PathBuf,
        jar: &'static str,
    },
    StrayQuote {
        setting: String,
        entry: Sensitive,
    },
    /// A webapp has a `META-INF/context.xml`, and its host has `deployXML="false"`.
    OwnContextForbidden,
    /// A server's configuration asks for a module that nothing provides.
    UnknownServerModule(String),
    Module(ModuleFault),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum JarFlaw {
    NoZip,
    NoManifest,
    BadManifest(String),
}

/// Why the module system gives up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ModuleFault {
    NotFound { module: String, required_by: Option<String> },
    NotUpgradeable(String),
    NoMainClass(String),
    PatchedTwice(String),
    SplitPackage { package: String, modules: [String; 2] },
    UnknownFormat(PathBuf),
    TwoVersions { module: String, folder: PathBuf, files: [String; 2] },
    NoDescriptor(Source, DescriptorFault),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DescriptorFault {
    Unreadable(Problem),
    /// With the class file parser's message.
    Malformed(String),
    Missing,
    InvalidName {
        name: String,
        part: String,
    },
    TopLevelClass(String),
    StrayProvider(String),
}
