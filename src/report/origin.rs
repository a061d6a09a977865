//! What put a root where it is, and what named a main class. These words are part of the JSON contract.

use crate::model::{GivenBy, LayoutRule, LeftOut, NamedBy, Origin};
use std::fmt;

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

impl fmt::Display for NamedBy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Setting(text) | Self::File(text) | Self::Worded(text) => out.write_str(text),
            Self::CommandLine => out.write_str("the command line"),
            Self::StartScript => out.write_str("the start script"),
            Self::Header { header, jar } => write!(out, "{header} of {jar}"),
            Self::DescriptorOf(module) => write!(out, "the descriptor of {module}"),
        }
    }
}
