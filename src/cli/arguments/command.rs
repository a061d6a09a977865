//! Each command, with the arguments that are its own.

use super::Place;
use crate::analysis::check::Severity;
use crate::model::Kind;
use clap::{Args, Subcommand, ValueEnum};
use std::path::PathBuf;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Show the loaders and their roots, in search order
    Tree {
        #[command(flatten)]
        place: Place,
    },
    /// Search classes, resources and jars by a fuzzy name, best first
    Find {
        /// Such as ObjMap, "hadoop conf", guava-14 or a stack frame
        query: String,
        /// The most names to show
        #[arg(long, value_name = "N", default_value_t = 20)]
        limit: usize,
        #[command(flatten)]
        place: Place,
    },
    /// Show the walk for a name and where it ends, or tell about a jar
    Which {
        #[command(flatten)]
        name: NameArgument,
        #[command(flatten)]
        place: Place,
    },
    /// List the classes that a running JVM has loaded, with loader and jar
    Loaded {
        /// Only classes with this text in their name, their package or their jar's name
        text: Option<String>,
        #[command(flatten)]
        place: Place,
    },
    /// List duplicates, grouped by the roots that hold them, worst first
    Dups {
        #[command(flatten)]
        place: Place,
    },
    /// Compare the winning copy with each shadowed one
    Diff {
        #[command(flatten)]
        name: NameArgument,
        #[command(flatten)]
        place: Place,
    },
    /// List every library with its version, also those inside fat jars
    Inventory {
        /// Only libraries with this text in their group, name or a package
        #[arg(long = "match", value_name = "TEXT")]
        wanted: Option<String>,
        #[command(flatten)]
        place: Place,
    },
    /// Show who refers to a class, a member, a package or a jar, and whether it can go
    Uses {
        /// a.b.C, a.b.C#member, 'a.b.*' or some.jar
        name: String,
        #[command(flatten)]
        place: Place,
    },
    /// Print the winning resource, or a class's outline
    Cat {
        #[command(flatten)]
        name: NameArgument,
        /// Take this root's copy
        #[arg(long = "in", value_name = "ROOT")]
        inside: Option<String>,
        #[command(flatten)]
        place: Place,
    },
    /// Resolve every reference and report what breaks, worst first
    Check {
        #[command(flatten)]
        gate: Gate,
        #[command(flatten)]
        place: Place,
    },
    /// List the kinds of finding, or describe one with an example and its fix
    Checks {
        /// Such as missing-method
        kind: Option<String>,
    },
    /// Give the cause of each class-loading error in a stack trace or log
    Explain {
        /// The log, or - for stdin
        file: PathBuf,
        #[command(flatten)]
        place: Place,
    },
    /// Compare a JVM's -verbose:class log with our answers
    Verify {
        /// The log, or - for stdin
        file: PathBuf,
        #[command(flatten)]
        place: Place,
    },
    /// Show what differs between two targets in what gets loaded, and what that breaks
    Compare {
        /// One path, a capture, or pid:N
        old: PathBuf,
        /// The same; what-ifs apply to this side
        new: PathBuf,
        /// Make the exit status 1 only for findings of this severity that NEW alone has [default: for any difference]
        #[arg(long, value_name = "LEVEL", ignore_case = true)]
        fail_on: Option<FailOn>,
    },
    /// Write one small file that stands in for the target, without its code or its secrets
    Capture {
        /// The file to write, such as prod.classwalk, or - for stdout
        #[arg(short = 'o', long = "output", value_name = "FILE")]
        file: PathBuf,
        #[command(flatten)]
        place: Place,
    },
    /// Play a lesson on class loading; needs no Java
    Learn {
        /// A lesson's name or number, or a lesson file
        lesson: Option<String>,
        /// Name the lessons
        #[arg(long, conflicts_with = "print")]
        list: bool,
        /// Write the lesson out as text
        #[arg(long, requires = "lesson")]
        print: bool,
    },
    /// List the running JVMs
    Ps,
    /// Write a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the man page
    Man,
}

#[derive(Debug, Args)]
pub struct NameArgument {
    /// a.b.C, a/b/C.class, La/b/C; or a resource path; - reads names from stdin, one a line
    pub name: String,
    /// Take it as a class
    #[arg(long, conflicts_with = "resource")]
    class: bool,
    /// Take it as a resource
    #[arg(long)]
    resource: bool,
}

impl NameArgument {
    pub fn kind(&self) -> Option<Kind> {
        self.class.then_some(Kind::Class).or(self.resource.then_some(Kind::Resource))
    }
}

#[derive(Debug, Args)]
pub struct Gate {
    /// The least severity that makes the exit status 1
    #[arg(long, value_name = "LEVEL", default_value = "error", ignore_case = true)]
    pub fail_on: FailOn,
    /// Leave out the findings that this file accepts
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Accept today's findings into this file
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
