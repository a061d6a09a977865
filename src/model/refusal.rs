//! Why a JVM or a launcher would not start.

use super::name::dotted;
use super::{PathText, Problem, Sensitive, Source};
use std::fmt;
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

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnrecognizedOption { option, variable } => {
                write!(out, "Unrecognized option: {option} (in {variable})")
            }
            Self::OptionOfLaterJava { option, release } => {
                write!(out, "Unrecognized option: {option} (this is Java {release})")
            }
            Self::OptionOfJava8(option) => write!(out, "{option} is not supported since Java 9"),
            Self::OptionNeedsValue(option) => write!(out, "{option} needs a value"),
            Self::MainInOptionsVariable => {
                out.write_str("neither -jar nor a main class is allowed in JDK_JAVA_OPTIONS")
            }
            Self::InaccessibleJar(jar) => write!(out, "Unable to access jarfile {}", jar.location()),
            Self::CorruptJar { jar, flaw } => {
                write!(out, "Invalid or corrupt jarfile {jar}")?;
                match flaw {
                    JarFlaw::NoZip => Ok(()),
                    JarFlaw::NoManifest => out.write_str(": it has no manifest"),
                    JarFlaw::BadManifest(cause) => write!(out, ": in its manifest, {cause}"),
                }
            }
            Self::NoMainAttribute(jar) => write!(out, "no main manifest attribute, in {jar}"),
            Self::NoStartClass => out.write_str("No 'Start-Class' manifest entry specified"),
            Self::CompressedNestedJar(jar) => {
                write!(out, "{jar} is compressed, and nested jars must be stored: add it with `jar -0`")
            }
            Self::NotExactlyOne { folder, jar } => write!(out, "{} must hold exactly one {jar} jar", folder.text()),
            Self::StrayQuote { setting, entry } => {
                write!(out, "{setting}: a double quote may only enclose a whole entry: {}", entry.location())
            }
            Self::OwnContextForbidden => {
                out.write_str("it has a META-INF/context.xml, which its host forbids with deployXML=\"false\"")
            }
            Self::UnknownServerModule(module) => write!(out, "nothing provides the server's module {module}"),
            Self::Module(fault) => fault.fmt(out),
        }
    }
}

impl fmt::Display for ModuleFault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotFound { module, required_by: None } => write!(out, "Module {module} not found"),
            Self::NotFound { module, required_by: Some(user) } => {
                write!(out, "Module {module} not found, required by {user}")
            }
            Self::NotUpgradeable(module) => write!(out, "{module} cannot be upgraded: java.base records its hash"),
            Self::NoMainClass(module) => {
                write!(out, "module {module} does not have a ModuleMainClass attribute, use -m <module>/<main-class>")
            }
            Self::PatchedTwice(module) => write!(out, "Cannot specify {module} more than once to --patch-module"),
            Self::SplitPackage { package, modules: [one, other] } => {
                write!(out, "Package {} in both module {one} and module {other}", dotted(package))
            }
            Self::UnknownFormat(path) => write!(out, "Module format not recognized: {}", path.text()),
            Self::TwoVersions { module, folder, files: [one, other] } => {
                write!(out, "Two versions of module {module} found in {} ({one} and {other})", folder.text())
            }
            Self::NoDescriptor(source, fault) => {
                write!(out, "Unable to derive module descriptor for {source}: {fault}")
            }
        }
    }
}

impl fmt::Display for DescriptorFault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable(problem) => problem.cause.fmt(out),
            Self::Malformed(cause) => write!(out, "module-info.class: {cause}"),
            Self::Missing => out.write_str("a module has no descriptor"),
            Self::InvalidName { name, part } => {
                write!(out, "{name}: Invalid module name: '{part}' is not a Java identifier")
            }
            Self::TopLevelClass(file) => {
                write!(out, "{file} found in top-level directory (unnamed package not allowed in module)")
            }
            Self::StrayProvider(class) => write!(out, "Provider class {} not in module", dotted(class)),
        }
    }
}
