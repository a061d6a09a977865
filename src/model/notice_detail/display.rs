//! The text of each notice.

use crate::model::numbers::{count, some_of};
use crate::model::{
    Assumption, Change, Feature, FileError, FileFault, NoticeDetail, PathText, ScriptLine, Setting, Unset,
};
use std::fmt::{Display, Formatter, Result};

impl Display for NoticeDetail {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::BadFile(error) => error.fmt(out),
            Self::Observation(note) => note.fmt(out),
            Self::Refused(refusal) => refusal.fmt(out),
            Self::Assumed(assumption) => assumption.fmt(out),
            Self::NotModelled(feature) => write!(out, "{feature} is not modelled"),
            Self::Absent { setting, path } => write!(out, "{setting} names {}, which does not exist", path.location()),
            Self::UndefinedProperty { setting, entry } => {
                write!(
                    out,
                    "{setting}: nothing here defines the property in {}; --set NAME=VALUE does",
                    entry.location()
                )
            }
            Self::Script(at, cause) => write!(out, "{at}: {cause}"),
            Self::ByteOrderMark(file) => {
                write!(out, "{} starts with a byte order mark, which Java reads as part of the first word", file.text())
            }
            Self::SetsNothing { file, settings } => write!(out, "{}: it names no {settings}", file.text()),
            Self::OwnLoaders(program) => {
                write!(out, "{program} creates its own class loaders, which may load classes that are not found here")
            }
            Self::Unplaced { jars, are_open } => {
                let known_by = if *are_open { "held open by the process" } else { "in this installation" };
                write!(out, "the class loaders of {} {known_by} are not known", count(*jars, "jar"))
            }
            Self::FetchedAtRunTime(jars) => write!(out, "{jars} are fetched at run time; name them with --job"),
            Self::Agent(name) => write!(out, "agent {name} may add or rewrite classes once it runs"),
            Self::TakenAsElement(path) => {
                write!(
                    out,
                    "{} is treated as a class path entry; give it as the only target to see its own class loaders",
                    path.text()
                )
            }
            Self::JarsInSubfolders { folder, jars } => {
                let jars = count(*jars, "jar");
                write!(
                    out,
                    "{} means only the jars directly in it, which leaves out {jars} below; name their folders too",
                    folder.text()
                )
            }
            Self::NoFolderEntry(folder) => {
                write!(out, "it has no entry for the folder {folder}, so the launcher leaves those classes out")
            }
            Self::Migrated(folder) => write!(
                out,
                "the webapps in {} are rewritten to jakarta.* at start; only their converted copies are shown",
                folder.text()
            ),
            Self::Denied(path) => {
                write!(out, "no permission to read {}; what it holds may change the answers", path.text())
            }
            Self::LastBuilt { archive, tool } => {
                write!(out, "this is {}, as it was last built; --build asks {tool} instead", archive.text())
            }
            Self::BuildsAWar(module) => {
                write!(
                    out,
                    "{module} makes a WAR, whose jars a server may search in another order; give the WAR to see that"
                )
            }
            Self::FilteredDependencies(module) => write!(
                out,
                "{module} sets filters for maven-dependency-plugin, which may have left jars out of its class path"
            ),
            Self::Changed { path, change } => {
                const STILL_READ: &str = "since the process started; the JVM still reads the old file";
                let path = path.text();
                match change {
                    Change::DeletedWhileOpen => write!(out, "{path} was deleted {STILL_READ}"),
                    Change::ReplacedWhileOpen => write!(out, "{path} was replaced {STILL_READ}"),
                    Change::ReplacedOrAdded => write!(out, "{path} was replaced or added since the process started"),
                    Change::Relisted => write!(out, "the files in {path} changed since the process listed them"),
                }
            }
            Self::StartedAnyway(what) => {
                write!(out, "{what}; the process did start, so its files must have changed since")
            }
            Self::EntryPointUnknown { command, taken } => {
                match command.is_empty() {
                    true => write!(out, "the image names no command")?,
                    false => write!(out, "what `{}` starts cannot be determined from the files", command.program())?,
                }
                write!(out, ", so what is in {} is read; IMAGE!/PATH names another path", taken.text())
            }
            Self::Within(name, what) => write!(out, "{name}: {what}"),
            Self::JarIndexes(jars) => write!(
                out,
                "META-INF/INDEX.LIST in {} redirects some lookups on Java 8 to 17, which is not modelled",
                some_of(jars, 2)
            ),
            Self::Worded(words) => out.write_str(words),
        }
    }
}

impl Display for Setting {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Named(name) => out.write_str(name),
            Self::DocBase => out.write_str("its docBase"),
            Self::BaseOf(element) => write!(out, "the base of its {element}"),
            Self::ExecutorJars => out.write_str("an executor's jars"),
            Self::JettyDependency => out.write_str("a module of Jetty"),
        }
    }
}

impl Display for Unset {
    fn fmt(&self, out: &mut Formatter) -> Result {
        out.write_str(match self {
            Self::PathAndLoaders => "`class-path` and no `[[loader]]`",
            Self::JettyModules => "module to enable; give a base as the target, or name one with JETTY_BASE",
            Self::CommonLoader => "common.loader, so lib/ is not on any path",
        })
    }
}

impl Display for Feature {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Named(name) => out.write_str(name),
            Self::SystemLoader(class) => write!(out, "the custom system class loader {class}"),
            Self::SourceLauncher(file) => write!(out, "the loader that compiles {} in memory", file.location()),
            Self::OldBootLayout => out.write_str("the layout of Spring Boot before 1.4"),
            Self::JettyOption(option) => write!(out, "Jetty's {}", option.option()),
            Self::RemoteBootSettings(url) => write!(out, "loader.config.location={}", url.location()),
            Self::JettyElement { element, file } => write!(out, "{element} in {}", file.text()),
            Self::ResourceSet { class, mount } => write!(out, "a {class} mounted at /{mount}"),
            Self::RenamedJar { jar, name } => write!(out, "{jar}, mounted under the other name {name},"),
        }
    }
}

impl Display for ScriptLine {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self.line {
            0 => write!(out, "{}", self.script.text()),
            line => write!(out, "{}, line {line}", self.script.text()),
        }
    }
}

impl Display for FileError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let file = self.file.text();
        match &self.fault {
            FileFault::Unreadable(problem) => write!(out, "cannot read {file}: {}", problem.cause),
            FileFault::Malformed { line: Some(line), cause } => write!(out, "{file}, line {line}: {cause}"),
            FileFault::Malformed { line: None, cause } => write!(out, "{file}: {cause}"),
            FileFault::ExpandsPast(limit) => write!(out, "{file} expands past the limit of {} MiB", limit >> 20),
            FileFault::NestedPast(limit) => write!(out, "{file} is nested deeper than the limit of {limit}"),
            FileFault::Includes(entity) => write!(out, "{file} includes another file as &{entity};, which is not read"),
        }
    }
}

impl Display for Assumption {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NoJdk => out.write_str("no JDK found, so its classes are left out; name one with --jdk HOME"),
            Self::Release { real, modelled_as } => write!(out, "Java {real} is modelled as Java {modelled_as}"),
            Self::StockContainer { product, variable } => {
                write!(
                    out,
                    "its own jars are not available, so a stock {product} is assumed; set {variable} to the real one"
                )
            }
            Self::WebappRunsOn { webapp, tomcat, home: Some(home) } => {
                write!(out, "{webapp} is assumed to run on the {tomcat} in CATALINA_HOME, {}", home.text())
            }
            Self::WebappRunsOn { webapp, tomcat, home: None } => write!(
                out,
                "{webapp} is assumed to run on a stock {tomcat}, whose own jars are not available; set CATALINA_HOME to a real one"
            ),
            Self::Home { home, variable } => {
                write!(out, "{} is assumed to be the home of this base; {variable} names another", home.text())
            }
            Self::JdkOfHost(version) => write!(out, "the image has no JDK, so this host's {version} is used"),
            Self::StartScript(script) => {
                write!(
                    out,
                    "of several start scripts, {} is read; give another as the target to see that",
                    script.text()
                )
            }
        }
    }
}
