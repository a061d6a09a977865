//! A finding or a change for a CI system: SARIF 2.1.0, or a command to a GitHub workflow.

mod sarif;

use crate::analysis::check::{FindingKind, Severity};
use crate::model::PathText;
use crate::report::Line;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sarif::*;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const ESCAPED_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub struct Annotation {
    /// Its kind, such as `missing-method`.
    pub rule: &'static str,
    pub severity: Severity,
    /// What it is about. With the rule it identifies the result from one run to the next, so it has no path.
    pub subject: String,
    pub message: Vec<Line>,
    pub file: Option<PathBuf>,
    pub line: Option<usize>,
}

impl Annotation {
    fn text(&self) -> String {
        self.message.iter().map(Line::text).collect::<Vec<_>>().join("\n")
    }

    /// From `folder` on, if it lies there.
    fn path(&self, folder: &Path) -> Option<String> {
        self.file.as_deref().map(|file| relative(file, folder))
    }
}

fn relative(file: &Path, folder: &Path) -> String {
    let path = file.strip_prefix(folder).unwrap_or(file).text().into_owned();
    if path.is_empty() { ".".to_owned() } else { path }
}

/// One line. `folder` is the repository's top, where the workflow runs.
pub fn github(annotation: &Annotation, folder: &Path) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(&Line::new().plain(text).text()).replace(':', "%3A").replace(',', "%2C");
    let command = match annotation.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let properties = [
        annotation.path(folder).map(|path| format!("file={}", property(&path))),
        annotation.line.map(|line| format!("line={line}")),
        Some(format!("title={}", property(&format!("{} {}", annotation.rule, annotation.subject)))),
    ];
    format!(
        "::{command} {}::{}\n",
        properties.into_iter().flatten().collect::<Vec<_>>().join(","),
        data(&annotation.text())
    )
}

/// A whole log, with one run. GitHub rejects a result that is in no file, so such a one is placed in `target`.
pub fn sarif(annotations: &[Annotation], target: &Path, folder: &Path) -> Log {
    let mut rules: Vec<&'static str> = annotations.iter().map(|annotation| annotation.rule).collect();
    rules.sort_unstable();
    rules.dedup();
    let driver =
        Driver { name: "classwalk", version: env!("CARGO_PKG_VERSION"), rules: rules.into_iter().map(rule).collect() };
    let results = annotations.iter().map(|annotation| result(annotation, target, folder)).collect();
    Log { schema: SCHEMA, version: "2.1.0", runs: [Run { tool: Tool { driver }, results }] }
}

/// A kind of finding is documented by its check. A kind of change in a comparison has only its name.
fn rule(id: &'static str) -> Rule {
    let kind = FindingKind::named(id);
    Rule {
        id,
        short_description: Text { text: kind.map_or(id.replace('-', " "), |kind| kind.summary.to_owned()) },
        full_description: kind.map(|kind| Text { text: kind.meaning.to_owned() }),
        help: kind.map(|kind| Text { text: kind.how_to_fix.to_owned() }),
    }
}

fn result(annotation: &Annotation, target: &Path, folder: &Path) -> RunResult {
    let path = relative(annotation.file.as_deref().unwrap_or(target), folder);
    let scheme = if Path::new(&path).is_absolute() { "file:///" } else { "" };
    let uri = format!("{scheme}{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_A_PATH));
    let region = Region { start_line: annotation.line.unwrap_or(1) };
    let physical_location = PhysicalLocation { artifact_location: ArtifactLocation { uri }, region };
    let logical_locations = [LogicalLocation { fully_qualified_name: annotation.subject.clone() }];
    let digest = Sha256::digest(format!("{} {}", annotation.rule, annotation.subject));
    RunResult {
        rule_id: annotation.rule,
        level: crate::report::diagnostic::severity_word(annotation.severity),
        message: Text { text: without_links(&annotation.text()) },
        locations: [Location { logical_locations, physical_location }],
        partial_fingerprints: Fingerprints { v1: digest.iter().map(|byte| format!("{byte:02x}")).collect() },
    }
}

/// Even in plain text, SARIF reads `[a](b)` as a link.
fn without_links(text: &str) -> String {
    if text.contains("](") {
        text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
    } else {
        text.to_owned()
    }
}
