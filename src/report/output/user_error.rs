//! Why a command has no answer: what failed, the cause, and what to do next.

use crate::model::{PathText, Problem};
use crate::report::{Line, some_of};
use crate::setup::SetupError;
use crate::world::SelectError;
use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UserError {
    what: String,
    cause: Option<String>,
    next: Option<String>,
}

impl UserError {
    pub fn new(what: impl Display) -> Self {
        Self { what: what.to_string(), cause: None, next: None }
    }

    pub fn because(self, cause: impl Display) -> Self {
        Self { cause: Some(cause.to_string()), ..self }
    }

    pub fn next(self, next: impl Display) -> Self {
        Self { next: Some(next.to_string()), ..self }
    }

    /// What failed, and the cause.
    pub fn headline(&self) -> String {
        match &self.cause {
            Some(cause) => format!("{}: {cause}", self.what),
            None => self.what.clone(),
        }
    }

    pub fn lines(&self) -> Vec<Line> {
        let next = self.next.iter().map(|next| Line::new().accent("next:  ").plain(next));
        [Line::new().bad("error: ").plain(self.headline())].into_iter().chain(next).collect()
    }

    pub fn cannot_read(path: &Path, error: io::Error) -> Self {
        Self::new(format!("cannot read {}", path.text())).because(Problem::from(error).cause)
    }

    pub fn cannot_write(path: &Path, error: io::Error) -> Self {
        Self::new(format!("cannot write {}", path.text())).because(Problem::from(error).cause)
    }

    /// `kind` is what was to be written, such as `a baseline`.
    pub fn will_not_overwrite(path: &Path, kind: &str) -> Self {
        Self::new(format!("will not overwrite {}", path.text()))
            .because(format!("it is not {kind}"))
            .next("give the option the name of a new file, and then the target")
    }

    pub fn files_changed(paths: &[PathBuf]) -> Self {
        let names: Vec<String> = paths.iter().map(|path| path.text().into_owned()).collect();
        Self::new("files changed while they were being read, so the result is not valid")
            .because(some_of(&names, 3))
            .next("run it again once the deployment or build has finished")
    }

    pub fn target_in_place_of_a_name(typed: &str) -> Self {
        Self::new(format!("`{typed}` is a folder or an archive, but the name of a class or resource is expected here"))
            .next(
                "put the name first, as in `a.b.C lib`; --class or --resource treats it as a name anyway; \
             `classwalk compare OLD NEW` compares two targets",
            )
    }
}

/// All of it on one line, for a message that quotes it.
impl Display for UserError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.headline())?;
        self.next.iter().try_for_each(|next| write!(out, "; {next}"))
    }
}

impl From<SetupError> for UserError {
    fn from(error: SetupError) -> Self {
        error.next_step().into_iter().fold(Self::new(&error), Self::next)
    }
}

impl From<SelectError> for UserError {
    fn from(error: SelectError) -> Self {
        let message = Self::new(&error);
        match error {
            SelectError::NoLoader { known, .. } => message.next(format!("pick one of {}", known.join(", "))),
            SelectError::NoRoot(_) => message.next("`classwalk tree` lists them"),
            SelectError::SeveralRoots { .. } => message.next("give more of its path"),
            SelectError::NoEntryPoint(_) => message.next("`classwalk find` searches the classes"),
            SelectError::NothingReadable(_, problem) => message.because(problem.cause),
            SelectError::ReplacesModule(_) | SelectError::FixedOrder(_) => message,
        }
    }
}
