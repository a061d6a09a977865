//! Why a target cannot be opened, and what to do next.

use crate::capture::{self, CaptureError};
use crate::files::ImageError;
use crate::model::PathText;
use crate::setup::{JdkFault, Lookalike, Part, ProcessFault, SetupError, TreeFault};
use std::fmt;
use std::path::Path;

fn part(part: Part) -> &'static str {
    match part {
        Part::ClassworldsJar => "boot/plexus-classworlds jar",
        Part::ClassworldsConfiguration => "bin/m2.conf or conf/classworlds.conf",
        Part::StartScript => "start script in bin that names its class path",
        Part::KnownLauncher => "known launcher",
    }
}

fn what(error: &SetupError) -> String {
    match error {
        SetupError::NothingHere => "no jars, classes or classwalk.toml in this folder, and CLASSPATH is not set".into(),
        SetupError::NothingToCheck { path, looks_like } => {
            let target = path.as_ref().map_or("the class path".into(), |path| path.text().into_owned());
            format!("nothing to check: {target} {}", lookalike(*looks_like).0)
        }
        SetupError::File(error) | SetupError::ClassPathAsTarget(error) => error.to_string(),
        SetupError::NoClassPathIn(file) => format!("{} holds no class path", file.text()),
        SetupError::NotJava(program) => format!("`{}` is not a java launcher", program.program()),
        SetupError::Jdk(path, fault) => jdk(path, fault),
        SetupError::Process(pid, fault) => process(*pid, fault),
        SetupError::Tree(file, fault) => format!("{}: {}", file.text(), tree(fault)),
        SetupError::Lacks { path, part } => format!("{} has no {}", path.text(), self::part(*part)),
        SetupError::NoHome { base, .. } => format!("{} is a server's base, and its home is not found", base.text()),
        SetupError::NotOneArchive { project, tool, archives } => {
            let names: Vec<String> = archives.iter().map(|archive| archive.text().into_owned()).collect();
            let state = match names.is_empty() {
                true => "no built WAR or Spring Boot jar".to_owned(),
                false => format!("several built archives: {}", names.join(", ")),
            };
            format!("{} is a {tool} project with {state}", project.text())
        }
        SetupError::Image(path, error) => format!("cannot open the image {}: {error}", path.text()),
        SetupError::NoJavaInImage(path) => {
            format!("nothing to check: the image {} starts no JVM, and holds no jar or WAR", path.text())
        }
        SetupError::ImageAmongTargets(path) => {
            format!("{} is an image, which has to be the only target", path.text().into_owned().trim_end_matches('!'))
        }
        SetupError::Capture(path, error) => format!("{} {}", path.text(), capture(error).0),
        SetupError::JobWithoutHome => "--job needs a Spark or Flink home as the target".into(),
        SetupError::KindOfSeveral => "--as takes one target".into(),
    }
}

/// What is wrong with it, and what to do.
fn capture(error: &CaptureError) -> (String, &'static str) {
    const AGAIN: &str = "copy it again, or make another with `classwalk capture`";
    match error {
        CaptureError::Unreadable(problem) => (format!("cannot be read: {}", problem.cause), AGAIN),
        CaptureError::Empty => {
            ("is empty, so it is not a capture".into(), "see what `classwalk capture` said on stderr")
        }
        CaptureError::NotACapture => (
            "does not start like a capture".into(),
            "check whether a login script wrote to stdout, or a shell converted the bytes as text; `-o FILE` avoids both",
        ),
        CaptureError::Newer(format) => (
            format!("is a capture of format {format}, and this classwalk reads up to format {}", capture::FORMAT),
            "use a newer classwalk",
        ),
        CaptureError::CutShort => ("is a truncated capture".into(), AGAIN),
        CaptureError::LineEndsChanged => {
            ("is a capture that was damaged by copying it as text".into(), "copy it as binary; use ssh without -t")
        }
        CaptureError::Damaged => ("is a damaged capture".into(), AGAIN),
        CaptureError::AmongTargets => {
            ("is a capture, which has to be the only target".into(), "`classwalk compare OLD NEW` takes two")
        }
        CaptureError::TooLateFor(option) => (
            format!("is a capture, which {option} cannot change"),
            "leave the option out, or give it to `classwalk capture`",
        ),
    }
}

fn next_step(error: &SetupError) -> Option<String> {
    let step = match error {
        SetupError::NothingHere => "name a target, or try `classwalk --demo`",
        SetupError::NothingToCheck { looks_like, .. } => lookalike(*looks_like).1,
        SetupError::Capture(_, error) => capture(error).1,
        SetupError::ClassPathAsTarget(_) => "a class path goes after --cp",
        SetupError::NotJava(_) => "after `--`, give the `java …` command that it runs",
        SetupError::Jdk(_, JdkFault::BadImage(_)) => "name another JDK with --jdk, or use `--jdk none`",
        SetupError::Jdk(..) => "give --jdk the JDK's home, or `--jdk none`",
        SetupError::Process(_, ProcessFault::NoProcFileSystem) => "give the command line instead, after `--`",
        SetupError::Process(_, ProcessFault::Denied) => "run classwalk as its user, or as root",
        SetupError::Process(_, ProcessFault::Embedded(_)) => "name its jars or its home",
        SetupError::Process(..) => "`classwalk ps` lists the running JVMs",
        SetupError::Image(path, ImageError::Choose(names)) => {
            return Some(format!("name one, as in {}:{}", path.text(), names.first()?));
        }
        SetupError::Image(..) => "save or copy the image again, with plain, gzip or zstd layers",
        SetupError::NoJavaInImage(path) => {
            return Some(format!("name a class folder in it, as in '{}!/app'", path.text()));
        }
        SetupError::Lacks { .. } => "leave out --as, or name another path",
        SetupError::NoHome { variable, .. } => return Some(format!("set {variable} to the home, or use --pid")),
        SetupError::NotOneArchive { tool, archives, .. } => {
            let other_way = if archives.is_empty() { "" } else { "name one of them, or " };
            return Some(format!("{other_way}add --build, which runs {tool} to learn its class path"));
        }
        _ => return None,
    };
    Some(step.into())
}

impl SetupError {
    /// What the user can do about it.
    pub fn next_step(&self) -> Option<String> {
        next_step(self)
    }
}

impl fmt::Display for SetupError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&what(self))
    }
}

/// What it is, and what to do.
fn lookalike(looks_like: Lookalike) -> (&'static str, &'static str) {
    match looks_like {
        Lookalike::Sources => ("looks like source code", "compile it, and name the classes or the jar"),
        Lookalike::ClassFile => ("is one class file", "name the folder that contains its top-level package"),
        Lookalike::ArchiveOfArchives => {
            ("holds jars or WARs, but no classes and no known launcher", "unpack it, and name what is inside")
        }
        Lookalike::FolderOfArchives => ("contains archives, but no jars or classes", "name one of the archives"),
        Lookalike::UnknownLoaders => (
            "contains jars or WARs, but its class loaders are not known",
            "name one WAR or one folder of jars, or give --pid of the running JVM; \
             --as class-path takes all its jars as one class path",
        ),
        Lookalike::Text => {
            ("is a text file", "if it holds a class path, give it as --cp @FILE; a log goes to `explain`")
        }
        Lookalike::Empty => ("is empty", "name jars, class folders or a server's home"),
        Lookalike::NoClasses => {
            ("contains no classes", "`classwalk tree` shows what was read; name jars, class folders or a server's home")
        }
    }
}

fn jdk(path: &Path, fault: &JdkFault) -> String {
    let path = path.text();
    match fault {
        JdkFault::Absent => format!("{path} is not a JDK: it does not exist"),
        JdkFault::NoRuntime => format!("{path} is not a JDK: it has neither lib/modules nor lib/rt.jar"),
        JdkFault::NoVersion => format!("cannot tell the version of the JDK in {path}"),
        JdkFault::OddVersion(version) => format!("{path}: `{version}` is no Java version"),
        JdkFault::BadImage(fault) => format!("cannot read {path}: {fault}"),
    }
}

fn process(pid: u32, fault: &ProcessFault) -> String {
    match fault {
        ProcessFault::NoProcFileSystem => "--pid needs Linux's /proc".into(),
        ProcessFault::Absent => format!("no such process: {pid}"),
        ProcessFault::Denied => format!("no permission to read process {pid}"),
        ProcessFault::NoProgram => format!("process {pid} is not a JVM: it has ended, or belongs to the kernel"),
        ProcessFault::NotJava(program) => format!("process {pid} is not a JVM: it runs {program}"),
        ProcessFault::Embedded(program) => {
            format!("process {pid} is {program}, which starts its JVM with options that cannot be read")
        }
    }
}

fn tree(fault: &TreeFault) -> String {
    match fault {
        TreeFault::UnknownParent { loader, parent } => {
            format!("loader `{loader}` has the parent `{parent}`, and no loader has that name")
        }
        TreeFault::Cycle(loader) => format!("the parents of loader `{loader}` form a cycle"),
        TreeFault::NameTaken(loader) => format!("the loader name `{loader}` is taken or empty"),
        TreeFault::UnknownPolicy { loader, policy } => {
            format!(
                "loader `{loader}` has the policy `{policy}`; write `parent-first`, `child-first`, `graph` or `tomcat`"
            )
        }
        TreeFault::UnknownSupplier { loader, supplier } => {
            format!("loader `{loader}` takes classes from `{supplier}`, and no loader has that name")
        }
        TreeFault::MisplacedKey { loader, key, policy } => {
            format!("loader `{loader}` sets `{key}`, which needs `policy = \"{policy}\"`")
        }
    }
}
