//! Why `--build` gave no class path.

use crate::build::BuildError;
use crate::model::{PathText, Problem};
use crate::report::UserError;
use std::io::ErrorKind;

impl From<BuildError> for UserError {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::NoProject(path) => Self::new(format!("{} is not a Maven or Gradle project", path.text()))
                .next("give the folder that holds pom.xml or build.gradle, or leave out --build"),
            BuildError::Unreadable(path, error) => Self::cannot_read(&path, error),
            BuildError::NoScratch(error) => Self::new("cannot use a temporary folder")
                .because(error)
                .next("set TMPDIR to one that you may write to"),
            BuildError::NotStarted { tool, program, error } => {
                let is_absent = error.kind() == ErrorKind::NotFound;
                let user_error = Self::new(format!("cannot start {}", program.text()));
                match (is_absent, program.is_absolute()) {
                    (true, true) => user_error
                        .because("its first line names no shell that exists")
                        .next("see whether the file was saved with CRLF line ends"),
                    (true, false) => user_error
                        .because("it is not on the PATH")
                        .next(format!("install {tool}, or add its wrapper to the project")),
                    (false, _) => user_error.because(Problem::from(error).cause),
                }
            }
            BuildError::Failed { tool, program, folder, status, .. } => Self::new(format!(
                "{tool} failed ({status}), so the class path is unknown"
            ))
            .next(format!("fix the build until {} compiles {}", program.text(), folder.text())),
            BuildError::BadReport { tool, report, cause } => {
                let name = report.file_name().unwrap_or_default().to_string_lossy();
                Self::new(format!("{tool} succeeded, but its report {name} cannot be read")).because(cause).next(
                    "see whether the project skips or redirects such reports; --cp takes a class path from elsewhere",
                )
            }
            BuildError::NoJavaModule(tool, folder) => {
                Self::new(format!("{tool} reports no module with a Java class path in {}", folder.text()))
            }
        }
    }
}
