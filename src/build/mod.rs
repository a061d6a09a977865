//! Asks a project's own build tool for its class path and its dependency graph.
//!
//! This is the only code that starts a program, and only `--build` leads here. It resolves nothing itself.

mod applications;
mod effective_pom;
mod gradle;
mod gradle_sources;
mod interrupt;
mod maven;
mod maven_sources;
mod maven_tree;
mod run;

pub use run::Progress;

use crate::files::Files;
use crate::model::{Build, BuildFile, Scope, Tool};
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Arc;

#[derive(Debug)]
pub enum BuildError {
    NoProject(PathBuf),
    Unreadable(PathBuf, io::Error),
    /// There is no folder for the tool to write its reports to.
    NoScratch(io::Error),
    NotStarted {
        tool: Tool,
        program: PathBuf,
        error: io::Error,
    },
    /// `said` is the part of its output that tells why.
    Failed {
        tool: Tool,
        program: PathBuf,
        folder: PathBuf,
        status: ExitStatus,
        said: Vec<String>,
    },
    /// It succeeded, and a report that it was asked for is absent or not as expected.
    BadReport {
        tool: Tool,
        report: PathBuf,
        cause: String,
    },
    NoJavaModule(Tool, PathBuf),
}

/// The applications of `target`, which is a project's folder or build file.
pub fn ask(target: &Path, scope: Scope, progress: &mut dyn FnMut(Progress)) -> Result<Vec<Build>, BuildError> {
    let target = dunce::canonicalize(target).map_err(|error| BuildError::Unreadable(target.to_owned(), error))?;
    let (tool, folder) = project_at(&target).ok_or(BuildError::NoProject(target))?;
    // Declared first, so that a signal takes effect only after the reports are deleted.
    let _signals = interrupt::DeferredSignals::new();
    let scratch = private_folder().map_err(BuildError::NoScratch)?;
    let mut modules = match tool {
        Tool::Maven => maven::ask(&folder, scope, scratch.path(), progress)?,
        Tool::Gradle => gradle::ask(&folder, scope, scratch.path(), progress)?,
    };
    modules.iter_mut().for_each(resolve_paths);
    let applications = applications::among(modules);
    if applications.is_empty() { Err(BuildError::NoJavaModule(tool, folder)) } else { Ok(applications) }
}

/// Where a folder has both tools' files, the one with a wrapper is the one in use.
fn project_at(target: &Path) -> Option<(Tool, PathBuf)> {
    if !target.is_dir() {
        return Some((Tool::of_build_file(target)?, target.parent()?.to_owned()));
    }
    let has_files = |tool: &Tool| tool.build_files().iter().any(|file| target.join(file).is_file());
    let tool = Tool::ALL.into_iter().filter(has_files).min_by_key(|&tool| run::wrapper_in(tool, target).is_none())?;
    Some((tool, target.to_owned()))
}

/// For the reports. An effective POM has the environment's passwords filled in.
fn private_folder() -> io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("classwalk-").tempdir()
}

/// Roots go by their real paths. One that is missing stays, and is reported as any missing root is.
fn resolve_paths(module: &mut Build) {
    let real = |path: &PathBuf| dunce::canonicalize(path).unwrap_or_else(|_| path.clone());
    let resolve = |paths: &mut Vec<PathBuf>| *paths = paths.iter().map(real).collect();
    resolve(&mut module.class_path);
    module.dependencies.iter_mut().for_each(|dependency| resolve(&mut dependency.files));
}

fn read_text(file: &Path) -> io::Result<String> {
    Files::default().text(file)
}

fn read_file(path: &Path) -> io::Result<Arc<BuildFile>> {
    Ok(Arc::new(BuildFile { path: path.to_owned(), text: read_text(path)? }))
}

fn bad_report(tool: Tool, report: &Path, cause: impl ToString) -> BuildError {
    BuildError::BadReport { tool, report: report.to_owned(), cause: cause.to_string() }
}

/// A range, or no version at all, asks for nothing that could lose.
fn lost_version(asked: &str, used: &str) -> Option<String> {
    let is_one_version =
        asked.starts_with(char::is_alphanumeric) && !asked.ends_with('+') && !asked.starts_with("latest.");
    (is_one_version && asked != used).then(|| asked.to_owned())
}
