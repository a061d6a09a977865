//! Why a target gives no `Spec`.

mod display;

use crate::capture::CaptureError;
use crate::files::ImageError;
use crate::model::{DescriptorFault, FileError, Sensitive, Tool};
use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SetupError {
    /// No target was given, and the current folder offers none.
    NothingHere,
    NothingToCheck {
        path: Option<PathBuf>,
        looks_like: Lookalike,
    },
    File(FileError),
    /// A target that does not exist, and is written as a class path is.
    ClassPathAsTarget(FileError),
    /// The `@FILE` of `--cp`.
    NoClassPathIn(PathBuf),
    NotJava(Sensitive),
    Jdk(PathBuf, JdkFault),
    Process(u32, ProcessFault),
    Tree(PathBuf, TreeFault),
    /// `--as` names a container, and the path lacks this part of one.
    Lacks {
        path: PathBuf,
        part: Part,
    },
    /// A server's base, whose home this variable would name.
    NoHome {
        base: PathBuf,
        variable: &'static str,
    },
    /// A project that has built none or several of the archives that hold their own dependencies.
    NotOneArchive {
        project: PathBuf,
        tool: Tool,
        archives: Vec<PathBuf>,
    },
    Image(PathBuf, ImageError),
    NoJavaInImage(PathBuf),
    ImageAmongTargets(PathBuf),
    Capture(PathBuf, CaptureError),
    JobWithoutHome,
    KindOfSeveral,
}

impl From<FileError> for SetupError {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}

/// What a path seems to be, where it is nothing that a JVM loads classes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lookalike {
    Sources,
    ClassFile,
    /// Jars or WARs inside an archive that no known launcher opens.
    ArchiveOfArchives,
    /// A folder that holds archives of other kinds than jars and WARs.
    FolderOfArchives,
    /// An installation or an EAR, whose class loaders are not modelled.
    UnknownLoaders,
    Text,
    Empty,
    NoClasses,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum JdkFault {
    Absent,
    NoRuntime,
    NoVersion,
    OddVersion(String),
    BadImage(DescriptorFault),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ProcessFault {
    NoProcFileSystem,
    Absent,
    Denied,
    /// It has ended, or belongs to the kernel.
    NoProgram,
    /// It runs the program of this name.
    NotJava(String),
    /// The program of this name starts a JVM inside itself.
    Embedded(String),
}

/// A mistake in a `classwalk.toml`, with the name of the loader that has it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TreeFault {
    UnknownParent {
        loader: String,
        parent: String,
    },
    Cycle(String),
    NameTaken(String),
    UnknownPolicy {
        loader: String,
        policy: String,
    },
    UnknownSupplier {
        loader: String,
        supplier: String,
    },
    /// A key that this loader's policy has no use for.
    MisplacedKey {
        loader: String,
        key: &'static str,
        policy: &'static str,
    },
}

/// What a container cannot do without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    ClassworldsJar,
    ClassworldsConfiguration,
    StartScript,
    KnownLauncher,
}
