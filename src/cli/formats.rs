//! `--format sarif` and `--format github`, for the commands that give verdicts.

use super::{Format, Options, Output};
use crate::analysis::check::Severity;
use crate::report::annotation::{self, Annotation};
use crate::report::ticket;
use crate::world::World;
use std::path::Path;

/// SARIF is for programs, and folds nothing. A workflow's page is for people, and has notes only with `--all`.
pub fn annotate(
    mut annotations: Vec<Annotation>,
    world: &World,
    folder: &Path,
    options: &Options,
    output: &mut Output,
) {
    let workspace = std::env::var_os("GITHUB_WORKSPACE").and_then(|path| dunce::canonicalize(path).ok());
    let top = workspace.as_deref().unwrap_or(folder);
    if options.format == Format::Sarif {
        return output.json([annotation::sarif(&annotations, ticket::file_of_target(world).unwrap_or(top), top)]);
    }
    annotations.retain(|annotation| options.all || annotation.severity != Severity::Note);
    annotations.iter().for_each(|annotation| output.workflow_command(&annotation::github(annotation, top)));
}
