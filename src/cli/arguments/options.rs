//! What every command takes: where to look, what to suppose, and how to write the answer.

use crate::model::Scope;
use crate::report::UserError;
use crate::setup::{JdkChoice, MemoryUse, Request, Target, kinds};
use crate::world::WhatIfs;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const WHERE: &str = "Target";
const WHAT_IF: &str = "Simulate a change";
const OUTPUT: &str = "Output";

#[derive(Debug, Clone, Default, Args)]
pub struct TargetArguments {
    /// Jars, class folders, a folder of jars, a WAR, a Spring Boot jar, a server's home, an image or a capture
    #[arg(value_name = "TARGET")]
    targets: Vec<PathBuf>,
    /// A whole java command line, which is read and never run
    #[arg(last = true, value_name = "JAVA")]
    java: Vec<String>,
}

impl TargetArguments {
    pub fn of(target: &Path) -> Self {
        Self { targets: vec![target.to_owned()], java: Vec::new() }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    /// JSON Lines
    Json,
    /// For a ticket or a pull request
    #[value(alias = "md")]
    Markdown,
    /// SARIF 2.1.0; for check and compare
    Sarif,
    /// Annotations in a GitHub workflow; for check and compare
    Github,
    /// A picture for a slide; for which, tree and learn
    Svg,
}

#[derive(Debug, Args)]
pub struct Options {
    /// A class path, as java takes it; @FILE reads it from a file
    #[arg(long = "cp", visible_alias = "class-path", alias = "classpath", value_name = "PATH", global = true, help_heading = WHERE)]
    class_path: Option<String>,
    /// A running JVM, read from its memory without attaching; all, for inventory, loaded and which
    #[arg(long, value_name = "N", value_parser = processes, global = true, help_heading = WHERE)]
    pid: Option<Processes>,
    /// With --pid: read only the process's files, not its memory
    #[arg(long, global = true, help_heading = WHERE)]
    files_only: bool,
    /// Take what was loaded from a -verbose:class or -Xlog:class+load log
    #[arg(long, value_name = "FILE", global = true, help_heading = WHERE)]
    load_log: Option<PathBuf>,
    /// The target is a Maven or Gradle project: run its build tool to learn the class path
    #[arg(long, global = true, conflicts_with_all = ["class_path", "pid", "demo", "kind"], help_heading = WHERE)]
    pub build: bool,
    /// With --build: which class path [default: runtime; test, to explain the log of a test run]
    #[arg(long, value_name = "SCOPE", value_parser = scopes(), requires = "build", global = true, ignore_case = true, help_heading = WHERE)]
    pub scope: Option<Scope>,
    /// The built-in example
    #[arg(long, global = true, help_heading = WHERE)]
    demo: bool,
    /// Treat the target as this kind, instead of detecting it
    #[arg(long = "as", value_name = "KIND", value_parser = kind_names(), global = true, ignore_case = true, help_heading = WHERE)]
    kind: Option<String>,
    /// The JDK's home, or none [default: the target's own, JAVA_HOME, java on the PATH]
    #[arg(long, value_name = "HOME", global = true, help_heading = WHERE)]
    jdk: Option<PathBuf>,
    /// A job to submit to the Spark or Flink home; can be repeated
    #[arg(long, value_name = "JAR", global = true, help_heading = WHERE)]
    job: Vec<PathBuf>,
    /// A system property, or a setting of Spark or Flink
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting, global = true, help_heading = WHERE)]
    set: Vec<(String, String)>,
    /// The class loader at which each lookup starts [default: the application's own]
    #[arg(long, value_name = "LOADER", global = true, help_heading = WHERE)]
    pub from: Option<String>,
    /// An additional entry point: a main class, or a class that a framework calls; can be repeated
    #[arg(long, value_name = "CLASS", global = true, help_heading = WHERE)]
    entry: Vec<String>,
    /// Simulate removing this jar or folder
    #[arg(long, value_name = "ROOT", global = true, help_heading = WHAT_IF)]
    without: Vec<String>,
    /// Simulate adding this jar to the end of the class path
    #[arg(long, value_name = "JAR", global = true, help_heading = WHAT_IF)]
    add: Vec<PathBuf>,
    /// Simulate replacing the jar OLD with the file NEW
    #[arg(long, value_name = "OLD=NEW", value_parser = replacement, global = true, help_heading = WHAT_IF)]
    replace: Vec<(String, PathBuf)>,
    /// Simulate moving this jar or folder to the front of its class path
    #[arg(long, value_name = "ROOT", global = true, help_heading = WHAT_IF)]
    first: Vec<String>,
    /// Simulate switching this class loader between parent-first and child-first
    #[arg(long, value_name = "LOADER", global = true, help_heading = WHAT_IF)]
    flip: Vec<String>,
    /// The output format
    #[arg(long, value_name = "FORMAT", default_value = "text", global = true, ignore_case = true, help_heading = OUTPUT)]
    pub format: Format,
    /// Short for --format json
    #[arg(long, global = true, help_heading = OUTPUT)]
    pub json: bool,
    /// Show everything: the JDK's modules, harmless duplicates, notes and evidence
    #[arg(long, global = true, help_heading = OUTPUT)]
    pub all: bool,
    /// Draw with ASCII only [default without a UTF-8 locale]
    #[arg(long, global = true, help_heading = OUTPUT)]
    pub ascii: bool,
    /// Show each walk's result at once, and redraw as little as possible
    #[arg(long, global = true, help_heading = OUTPUT)]
    pub no_animation: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Processes {
    One(u32),
    All,
}

fn processes(text: &str) -> Result<Processes, &'static str> {
    match text.eq_ignore_ascii_case("all") {
        true => Ok(Processes::All),
        false => text.parse().map(Processes::One).map_err(|_| "write a process id, or all"),
    }
}

fn scopes() -> impl TypedValueParser<Value = Scope> {
    let scope = |name: String| if name.eq_ignore_ascii_case("test") { Scope::Test } else { Scope::Runtime };
    PossibleValuesParser::new(["runtime", "test"]).map(scope)
}

fn kind_names() -> PossibleValuesParser {
    PossibleValuesParser::new(kinds().map(|(name, aliases)| PossibleValue::new(name).aliases(aliases)))
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("write NAME=VALUE")
}

fn replacement(text: &str) -> Result<(String, PathBuf), &'static str> {
    let pair = text.split_once('=').filter(|(old, new)| !old.is_empty() && !new.is_empty());
    pair.map(|(old, new)| (old.to_owned(), new.into()))
        .ok_or("write OLD=NEW: a jar on the class path, and the file that replaces it")
}

impl Options {
    pub fn what_ifs(&self) -> WhatIfs {
        WhatIfs {
            add: self.add.clone(),
            add_to: self.from.clone(),
            replace: self.replace.clone(),
            without: self.without.clone(),
            first: self.first.clone(),
            flip: self.flip.clone(),
            entries: self.entry.clone(),
        }
    }

    pub fn wants_all_processes(&self) -> bool {
        self.pid == Some(Processes::All)
    }

    pub fn request(&self, place: &TargetArguments) -> Result<Request, UserError> {
        let pid = match self.pid {
            Some(Processes::All) => {
                let user_error = UserError::new("--pid all is for `inventory`, `loaded` and `which`");
                return Err(user_error.next("give one process id; `classwalk ps` lists them"));
            }
            Some(Processes::One(pid)) => Some(pid),
            None => None,
        };
        let load_log = self.load_log.as_deref().map(crate::cli::live::read_load_log).transpose()?;
        let load_log_file = self.load_log.clone().filter(|file| file.as_os_str() != "-" && file.is_file());
        Ok(Request { load_log, load_log_file, ..self.request_with(place, pid)? })
    }

    /// For one of the processes of `--pid all`.
    pub fn request_for_process(&self, place: &TargetArguments, pid: u32) -> Result<Request, UserError> {
        match self.load_log {
            Some(_) => Err(UserError::new("a class-load log is of one JVM, so it does not go with --pid all")),
            None => self.request_with(place, Some(pid)),
        }
    }

    fn request_with(&self, place: &TargetArguments, pid: Option<u32>) -> Result<Request, UserError> {
        let given = [
            (!place.targets.is_empty()).then(|| Target::Paths(place.targets.clone())),
            (!place.java.is_empty()).then(|| Target::Command(place.java.clone())),
            self.class_path.clone().map(Target::ClassPath),
            pid.map(Target::Process),
        ];
        let mut given: Vec<Target> = given.into_iter().flatten().collect();
        if given.len() + usize::from(self.demo) > 1 {
            return Err(UserError::new("give one of: targets, --cp, --pid, --demo, or a command after --"));
        }
        let folder = std::env::current_dir().unwrap_or_else(|_| "/".into());
        let jdk = self
            .jdk
            .as_ref()
            .map(|home| if home.as_os_str() == "none" { JdkChoice::None } else { JdkChoice::Home(folder.join(home)) });
        let spares = self.add.iter().chain(self.replace.iter().map(|(_, new)| new)).cloned().collect();
        if self.demo {
            let demo = crate::lesson::demo();
            return Ok(Request { jdk: jdk.unwrap_or(demo.jdk), spares, ..demo });
        }
        let lossy = |text: OsString| text.to_string_lossy().into_owned();
        Ok(Request {
            target: given.pop().unwrap_or_default(),
            kind: self.kind.clone(),
            jdk: jdk.unwrap_or_default(),
            jobs: self.job.clone(),
            spares,
            settings: self.set.iter().cloned().collect(),
            memory: if self.files_only { MemoryUse::Skip } else { MemoryUse::Everything },
            folder,
            environment: crate::setup::environment_of(
                std::env::vars_os().map(|(name, value)| (lossy(name), lossy(value))),
            ),
            ..Request::default()
        })
    }
}
