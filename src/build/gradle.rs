//! An init script makes Gradle build each project's class path and describe it.

use super::gradle_sources::Sources;
use super::run::{Invocation, Progress, wrapper_in};
use super::{BuildError, bad_report, lost_version, read_file, read_text};
use crate::model::{Build, BuildFile, Choice, Coordinates, Dependency, Scope, Tool};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const SCRIPT: &str = include_str!("../../assets/report.gradle");

#[derive(Deserialize)]
struct Report {
    /// Such as `:services:shop`.
    path: String,
    group: String,
    name: String,
    version: String,
    file: PathBuf,
    class_path: Vec<PathBuf>,
    main_class: Option<String>,
    root_folder: PathBuf,
    is_webapp: bool,
    is_repackaged: bool,
    has_tests: bool,
    is_locked: bool,
    requests: Vec<Request>,
}

#[derive(Deserialize)]
struct Request {
    parent: Option<usize>,
    group: String,
    name: String,
    version: String,
    asked: String,
    is_forced: bool,
    is_constrained: bool,
    is_scripted: bool,
    is_repeat: bool,
    files: Vec<PathBuf>,
}

pub fn ask(
    folder: &Path,
    scope: Scope,
    scratch: &Path,
    progress: &mut dyn FnMut(Progress),
) -> Result<Vec<Build>, BuildError> {
    let script = scratch.join("report.gradle");
    std::fs::write(&script, SCRIPT).map_err(BuildError::NoScratch)?;
    let has_settings =
        |above: &&Path| ["settings.gradle", "settings.gradle.kts"].iter().any(|name| above.join(name).is_file());
    let wrapper = wrapper_in(Tool::Gradle, folder.ancestors().find(has_settings).unwrap_or(folder));
    let arguments = vec![
        "--console=plain".into(),
        // As properties, since releases that lack these features refuse their options.
        "-Dorg.gradle.configuration-cache=false".into(),
        "-Dorg.gradle.unsafe.configuration-cache=false".into(),
        "-Dorg.gradle.unsafe.isolated-projects=false".into(),
        format!("-Dclasswalk.tests={}", scope == Scope::Test).into(),
        "--init-script".into(),
        script.into(),
        "classwalkReport".into(),
    ];
    Invocation { tool: Tool::Gradle, wrapper, folder, arguments }.run(progress)?;

    let files = std::fs::read_dir(scratch).map_err(BuildError::NoScratch)?.flatten().map(|entry| entry.path());
    let files = files.filter(|file| file.extension().is_some_and(|ending| ending == "json"));
    let mut reports = files.map(|file| read_report(&file)).collect::<Result<Vec<Report>, BuildError>>()?;
    reports.sort_by(|one, other| (&one.path, &one.file).cmp(&(&other.path, &other.file)));
    Ok(reports.into_iter().map(|report| module(report, scope)).collect())
}

fn read_report(file: &Path) -> Result<Report, BuildError> {
    let text = read_text(file).map_err(|error| bad_report(Tool::Gradle, file, error))?;
    let report: Report = serde_json::from_str(&text).map_err(|error| bad_report(Tool::Gradle, file, error))?;
    let is_in_order = report.requests.iter().enumerate().all(|(id, request)| request.parent < Some(id));
    if is_in_order { Ok(report) } else { Err(bad_report(Tool::Gradle, file, "a request comes before its parent")) }
}

fn module(report: Report, scope: Scope) -> Build {
    let absent = |_| Arc::new(BuildFile { path: report.file.clone(), text: String::new() });
    let file = read_file(&report.file).unwrap_or_else(absent);
    let sources = Sources::of(&file, &report.root_folder);
    let mut dependencies: Vec<Dependency> = report.requests.into_iter().map(dependency).collect();
    dependencies.iter_mut().filter(|request| !request.is_repeat).for_each(|request| sources.locate(request));
    Build {
        tool: Tool::Gradle,
        scope,
        module: Coordinates { group: report.group, name: report.name, version: report.version },
        file,
        class_path: report.class_path,
        dependencies: dependencies.into_iter().collect(),
        exclusions: sources.exclusions(),
        main_class: report.main_class,
        is_webapp: report.is_webapp,
        is_repackaged: report.is_repackaged,
        has_tests: report.has_tests,
        may_be_filtered: false,
        locking_task: report.is_locked.then(|| format!("{}:dependencies", report.path.trim_end_matches(':'))),
    }
}

fn dependency(request: Request) -> Dependency {
    Dependency {
        parent: request.parent.map(Into::into),
        lost: lost_version(&request.asked, &request.version),
        library: Coordinates { group: request.group, name: request.name, version: request.version },
        choice: match request {
            Request { is_scripted: true, .. } => Choice::Scripted,
            Request { is_forced: true, .. } | Request { is_constrained: true, .. } => Choice::Pinned,
            _ => Choice::Mediated,
        },
        is_repeat: request.is_repeat,
        is_in_scope: true,
        files: request.files,
        ..Dependency::default()
    }
}
