//! A whole JVM as it is configured, before its jars are read.

use super::name::may_be_in_a_jdk;
use super::{
    Build, IdRange, LeftOut, Loader, LoaderId, Module, MultiRelease, Notice, Observed, Origin, Policy, Property, Root,
    Sensitive, Source,
};
use oxc_index::IndexVec;
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Jdk {
    /// The folder that holds `lib/rt.jar` or `lib/modules`.
    pub home: PathBuf,
    /// 8, 11, 17 and so on.
    pub release: u16,
    pub version: String,
    /// The built-in stand-in, which lacks most classes.
    pub is_model: bool,
}

/// A class whose `main` a launcher calls.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MainClass {
    /// As `a/b/C`.
    pub class: String,
    pub named_by: NamedBy,
    pub loader: LoaderId,
}

/// Where a main class's name came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NamedBy {
    CommandLine,
    /// A product's own, which is known without reading it.
    StartScript,
    /// An option or key, as it is written: `--class`, `loader.main`.
    Setting(String),
    /// A script or a configuration file, by a short path.
    File(String),
    /// In the manifest of the jar with this file name.
    Header {
        header: String,
        jar: String,
    },
    DescriptorOf(String),
    /// From a capture.
    Worded(String),
}

impl MainClass {
    /// Takes `a.b.C` or `a/b/C`.
    pub fn new(class: &str, named_by: NamedBy, loader: LoaderId) -> Self {
        // On a command line, any misplaced word is taken for the main class.
        let class = match named_by {
            NamedBy::CommandLine | NamedBy::Setting(_) => Sensitive::from(class.trim()).name().to_string(),
            _ => class.trim().to_owned(),
        };
        Self { class: class.replace('.', "/"), named_by, loader }
    }
}

/// A system property that allows what would otherwise throw.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OptIn {
    SecurityManager,
    ExperimentalByteBuddy,
}

impl OptIn {
    pub const ALL: [Self; 2] = [Self::SecurityManager, Self::ExperimentalByteBuddy];

    pub fn property(self) -> &'static str {
        match self {
            Self::SecurityManager => "java.security.manager",
            Self::ExperimentalByteBuddy => "net.bytebuddy.experimental",
        }
    }

    pub fn is_given_by(self, value: &str) -> bool {
        match self {
            Self::SecurityManager => value != "disallow",
            Self::ExperimentalByteBuddy => value.eq_ignore_ascii_case("true"),
        }
    }

    /// The option that gives it.
    pub fn option(self) -> String {
        format!("-D{}={}", self.property(), if self == Self::SecurityManager { "allow" } else { "true" })
    }
}

#[derive(Debug, Clone, Default)]
pub struct Spec {
    /// The container that made the loaders below `app`, as `--as` names it.
    pub container: Option<String>,
    /// A few words for a heading: `Tomcat 10.1.60`.
    pub title: String,
    pub jdk: Option<Jdk>,
    /// Parents first. The first three are the JVM's own.
    pub loaders: IndexVec<LoaderId, Loader>,
    /// The loaders that are asked unless the user picks one.
    pub initiators: Vec<LoaderId>,
    /// The resolved modules.
    pub modules: Vec<Module>,
    /// Roots that no loader searches, with the reason in `why`. They explain misses.
    pub off_path: Vec<Root>,
    /// The JVM's main class, then any that it launches in turn.
    pub mains: Vec<MainClass>,
    /// Each agent's `Premain-Class`, and a `Launcher-Agent-Class`: entered by `premain` or `agentmain`.
    pub agents: Vec<MainClass>,
    /// The main classes that the manifests of a job's jars name, where no option picks one. They
    /// are entry points, but a launch does not depend on them.
    pub job_mains: Vec<MainClass>,
    /// The classes that a webapp's `WEB-INF/*.xml` or the command line name. They are entry points, if they exist.
    pub named: Vec<MainClass>,
    /// The release whose Multi-Release entries are used; `None` uses none.
    pub jar_release: Option<u16>,
    pub preview: bool,
    /// `None` where the JVM's options are not known, as in a capture of format 1.
    pub opt_ins: Option<Vec<OptIn>>,
    /// The launcher below `app` also calls a static `main` that has no parameters.
    pub takes_bare_main: bool,
    /// Prefixes of the classes that a container provides, where its jars are not available.
    pub provided: Vec<&'static str>,
    pub notices: Vec<Notice>,
    /// Files that are read for a what-if to bring in, by the path that the user gave.
    pub spares: BTreeMap<PathBuf, Source>,
    /// With `--build`: the module whose class path each initiating loader has.
    pub builds: BTreeMap<LoaderId, Build>,
    /// What the JVM was seen to have loaded, where its memory or its class-load log was read.
    pub observed: Option<Arc<Observed>>,
    /// The running process that it describes.
    pub pid: Option<u32>,
    /// What the launch sets of the properties that select a configuration file, a provider or a driver.
    pub properties: Vec<Property>,
}

impl Spec {
    pub fn release(&self) -> Option<u16> {
        self.jdk.as_ref().map(|jdk| jdk.release)
    }

    /// `None` if it is not known.
    pub fn opts_in(&self, opt_in: OptIn) -> Option<bool> {
        Some(self.opt_ins.as_ref()?.contains(&opt_in))
    }

    pub fn multi_release(&self) -> MultiRelease {
        MultiRelease::new(self.jar_release, self.release())
    }

    /// Whether the name may be in a JDK or a container that we cannot look into, or is loaded from no file.
    pub fn may_be_provided(&self, path: &str) -> bool {
        (self.jdk.is_none() && may_be_in_a_jdk(path))
            || self.provided.iter().any(|prefix| path.starts_with(prefix))
            || self.observed.as_ref().is_some_and(|observed| observed.has_fileless(path))
    }

    /// What a restart would load in place of the jars that have changed on disk. No loader has these.
    pub fn successors(&self) -> impl Iterator<Item = Root> {
        let roots = self.observed.iter().flat_map(|observed| &observed.loaders).flat_map(|loader| &loader.roots);
        let jars = roots.flat_map(|root| &root.successor).filter(|source| !matches!(source, Source::Module { .. }));
        jars.map(|source| Root::new(source.clone(), Origin::Added))
    }

    pub fn add_loader(&mut self, name: &str, parent: LoaderId, policy: Policy, roots: Vec<Root>) -> LoaderId {
        self.loaders.push(Loader { name: name.to_owned(), parent: Some(parent), policy, roots })
    }

    /// This loader and those that were added after it.
    pub fn loaders_from(&self, first: LoaderId) -> IdRange<LoaderId> {
        IdRange::new(first, self.loaders.next_idx())
    }

    pub fn notice(&mut self, notice: Notice) {
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// Sets `Root::is_platform` on those roots, of the loaders made so far, that `is_platform` picks.
    pub fn mark_platform(&mut self, is_platform: impl Fn(LoaderId, &Root) -> bool) {
        for (id, loader) in self.loaders.iter_mut_enumerated() {
            for root in &mut loader.roots {
                root.is_platform |= is_platform(id, root);
            }
        }
    }

    pub fn add_off_path(&mut self, source: Source, why: LeftOut) {
        self.off_path.push(Root::new(source, Origin::LeftOut(why)));
    }

    pub fn loader_named(&self, name: &str) -> Option<LoaderId> {
        let in_any_case = || self.loaders.position(|loader| loader.name.to_lowercase() == name.to_lowercase());
        self.loaders.position(|loader| loader.name == name).or_else(in_any_case)
    }

    /// `loader`, its parent, and so on up to bootstrap.
    pub fn ancestry(&self, loader: LoaderId) -> impl Iterator<Item = LoaderId> + '_ {
        std::iter::successors(Some(loader), |&id| self.loaders[id].parent)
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
