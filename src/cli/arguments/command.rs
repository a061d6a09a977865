//! Each command, with the arguments that are its own.

use super::TargetArguments;
use crate::analysis::check::Severity;
use crate::model::Kind;
use clap::{Args, Subcommand, ValueEnum};
use std::path::PathBuf;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Show the class loaders and their jars and folders, in search order
    Tree {
        #[command(flatten)]
        place: TargetArguments,
    },
    /// Search for classes, members, resources and jars by part of their name, best match first
    Find {
        /// Such as ObjMap, "hadoop conf", guava-14, '#checkNotNull' or a stack frame
        query: String,
        /// Show at most this many names
        #[arg(long, value_name = "N", default_value_t = 20)]
        limit: usize,
        #[command(flatten)]
        place: TargetArguments,
    },
    /// Search string constants and text resources, to find the jar that prints a message
    Grep {
        /// The text as it is, not a pattern
        text: String,
        /// Ignore the case of ASCII letters
        #[arg(short, long)]
        ignore_case: bool,
        #[command(flatten)]
        place: TargetArguments,
    },
    /// Show which jar a class or resource is loaded from, and each step of the lookup
    Which {
        #[command(flatten)]
        name: NameArgument,
        #[command(flatten)]
        place: TargetArguments,
    },
    /// List the classes that a running JVM has loaded, with loader and jar
    Loaded {
        /// Only classes with this text in their name, their package or their jar's name
        text: Option<String>,
        #[command(flatten)]
        place: TargetArguments,
    },
    /// List classes and resources that are in more than one jar, most harmful first
    Dups {
        #[command(flatten)]
        place: TargetArguments,
    },
    /// Compare the copy of a class or resource that is loaded with each shadowed copy
    Diff {
        #[command(flatten)]
        name: NameArgument,
        #[command(flatten)]
        place: TargetArguments,
    },
    /// List every library with its version, also those inside fat jars
    Inventory {
        /// Only libraries with this text in their group, name or a package
        #[arg(long = "match", value_name = "TEXT")]
        wanted: Option<String>,
        #[command(flatten)]
        place: TargetArguments,
    },
    /// Show what refers to a class, member, package or jar, and whether it can be removed
    Uses {
        /// a.b.C, a.b.C#member, 'a.b.*' or some.jar
        name: String,
        #[command(flatten)]
        place: TargetArguments,
    },
    /// List the jars that nothing reaches or that nothing was loaded from, and how safely each can be deleted
    Unused {
        #[command(flatten)]
        place: TargetArguments,
    },
    /// Print the resource that is loaded, or a class's declarations, code or source
    Cat {
        #[command(flatten)]
        name: NameArgument,
        #[command(flatten)]
        wanted: CatArguments,
        #[command(flatten)]
        place: TargetArguments,
    },
    /// Report missing classes, missing methods and other linkage errors, with a fix for each
    Check {
        #[command(flatten)]
        gate: Gate,
        #[command(flatten)]
        place: TargetArguments,
    },
    /// List the kinds of finding, or describe one with an example and its fix
    Checks {
        /// Such as missing-method
        kind: Option<String>,
    },
    /// Find the cause of each class-loading error in a stack trace or log
    Explain {
        /// The log, or - for stdin
        file: PathBuf,
        #[command(flatten)]
        place: TargetArguments,
    },
    /// Compare a JVM's -verbose:class log with what classwalk predicts
    Verify {
        /// The log, or - for stdin
        file: PathBuf,
        #[command(flatten)]
        place: TargetArguments,
    },
    /// Show how two targets differ in what they load, and what that breaks
    Compare {
        /// A path, a capture file, or pid:N
        old: PathBuf,
        /// The same; simulated changes apply to this side
        new: PathBuf,
        /// Exit with 1 only for findings of this severity that are new in NEW [default: for any difference]
        #[arg(long, value_name = "LEVEL", ignore_case = true)]
        fail_on: Option<FailOn>,
    },
    /// Save the target to one small file for analysis elsewhere, without its code or secrets
    Capture {
        /// The file to write, such as prod.classwalk, or - for stdout
        #[arg(short = 'o', long = "output", value_name = "FILE")]
        file: PathBuf,
        #[command(flatten)]
        place: TargetArguments,
    },
    /// Start an interactive lesson on class loading, or the sandbox; needs no Java
    Learn(super::LearnArguments),
    /// List the running JVMs
    Ps,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[derive(Debug, Args)]
pub struct NameArgument {
    /// a.b.C, a/b/C.class, La/b/C; or a resource path; - reads names from stdin, one per line
    pub name: String,
    /// Treat the name as a class name
    #[arg(long, conflicts_with = "resource")]
    class: bool,
    /// Treat the name as a resource path
    #[arg(long)]
    resource: bool,
}

impl NameArgument {
    pub fn kind(&self) -> Option<Kind> {
        self.class.then_some(Kind::Class).or(self.resource.then_some(Kind::Resource))
    }
}

#[derive(Debug, Args)]
pub struct CatArguments {
    /// Print the copy in this jar or folder
    #[arg(long = "in", value_name = "ROOT")]
    pub inside: Option<String>,
    /// Print a class with its bytecode; 'a.b.C#m' prints one method
    #[arg(long, conflicts_with = "source")]
    pub code: bool,
    /// Print a class's source file, from a -sources.jar beside its jar or in the Maven or Gradle cache
    #[arg(long)]
    pub source: bool,
}

#[derive(Debug, Args)]
pub struct Gate {
    /// Exit with 1 for findings of this severity or worse
    #[arg(long, value_name = "LEVEL", default_value = "error", ignore_case = true)]
    pub fail_on: FailOn,
    /// Ignore the findings that are listed in this baseline file
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Write the current findings to this baseline file
    #[arg(long, value_name = "FILE")]
    pub write_baseline: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FailOn {
    Error,
    Warning,
    Never,
}

impl FailOn {
    pub fn is_met_by(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity == Severity::Error,
            Self::Warning => severity <= Severity::Warning,
            Self::Never => false,
        }
    }
}
