//! Why a line of the sandbox is refused. Each message fits on one line of a small window.

use super::Usage;
use crate::lesson::StepError;
use crate::scenario::ScenarioError;

#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error("there is no command `{0}`")]
    UnknownCommand(String),
    #[error("write: {}", .0.form)]
    Malformed(&'static Usage),
    #[error("`{0}` is not a valid name")]
    InvalidName(String),
    #[error("no loader is named `{0}`")]
    NoLoader(String),
    #[error("no jar is named `{0}`")]
    NoJar(String),
    #[error("no jar contains `{0}`")]
    NoFile(String),
    #[error("{jar} does not contain {name}")]
    NotInJar { name: String, jar: String },
    #[error("{jar} already contains {name}")]
    AlreadyInJar { name: String, jar: String },
    #[error("`{typed}` could be {} or {}", .meanings[0], .meanings[1])]
    Ambiguous { typed: String, meanings: [String; 2] },
    #[error("{name} is in several jars: add `from {jar}`, or another")]
    InSeveralJars { name: String, jar: String },
    #[error("the JVM creates `{0}`, so it cannot be changed")]
    BuiltInLoader(String),
    #[error("`{0}` has no class path; put the jar in app or bootstrap")]
    NoClassPath(String),
    #[error("`{loader}` would be its own ancestor, through `{parent}`")]
    Cycle { loader: String, parent: String },
    #[error("`{loader}` is the parent of `{child}`; change or delete that first")]
    HasChild { loader: String, child: String },
    #[error("`{0}` is a loader; give the thread another name")]
    ThreadNamedAsLoader(String),
    #[error("with this target, only classes can be changed, not loaders or jars")]
    FixedLoaders,
    #[error("only a class can be cast, and `{0}` is a resource")]
    CastOfResource(String),
    #[error("there is nothing to undo")]
    NothingToUndo,
    #[error("nothing has been asked yet")]
    NothingToRepeat,
    #[error("a sandbox is limited to {0} steps")]
    TooManySteps(usize),
    #[error("{0}")]
    Files(#[from] ScenarioError),
    #[error("{0}")]
    Step(#[from] StepError),
}
