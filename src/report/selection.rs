//! Why a loader, a root or an entry point that the user named cannot be had.

use super::Complaint;
use crate::world::SelectError;
use std::fmt;

impl From<SelectError> for Complaint {
    fn from(error: SelectError) -> Self {
        match error {
            SelectError::NoLoader { name, known } => {
                Self::new(format!("no loader is named `{name}`")).next(format!("pick one of {}", known.join(", ")))
            }
            SelectError::NoRoot(name) => Self::new(format!("no jar or folder on the class path is named `{name}`"))
                .next("`classwalk tree` lists them"),
            SelectError::SeveralRoots { name, paths: [one, other] } => {
                Self::new(format!("`{name}` could be {one} or {other}")).next("give more of its path")
            }
            SelectError::NoEntryPoint(name) => Self::new(format!("the entry point `{name}` is not on the class path"))
                .next("`classwalk find` searches the classes"),
            SelectError::ReplacesModule(root) => {
                Self::new(format!("{root} is a module, and replacing it would change the module graph"))
            }
            SelectError::FixedOrder(loader) => Self::new(format!("the order of {loader} cannot be changed")),
            SelectError::NothingReadable(source, problem) => {
                Self::new(format!("cannot read {source}")).because(problem.cause)
            }
        }
    }
}

impl fmt::Display for SelectError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        Complaint::from(self.clone()).fmt(out)
    }
}
