//! The arguments of `learn`.

use clap::Args;
use std::path::PathBuf;

#[derive(Debug, Args)]
pub struct LearnArguments {
    /// A lesson's name or number, a lesson file, or sandbox
    pub lesson: Option<String>,
    /// List the lessons
    #[arg(long, conflicts_with_all = ["print", "no_answers", "export"])]
    pub list: bool,
    /// Print the lesson as text; for the sandbox, read its lines from stdin
    #[arg(long, requires = "lesson")]
    pub print: bool,
    /// Print the lesson without the answers to its questions, as homework
    #[arg(long, requires = "lesson")]
    pub no_answers: bool,
    /// Write to a new or empty folder: the exercise of write-a-loader, or with --format svg each step's picture
    #[arg(long, value_name = "DIR", requires = "lesson")]
    pub export: Option<PathBuf>,
}
