//! A comparison for programs: as JSON, and as annotations in CI.

use super::{change, finding_body, finding_heading};
use crate::analysis::check::Severity;
use crate::analysis::compare::{Change, Comparison, Difference, FindingChange, Side, What};
use crate::report::annotation::Annotation;
use crate::report::diagnostic::severity_word;
use crate::report::findings::{self, FindingRecord};
use crate::report::{inventory, ticket};
use serde::Serialize;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Record<'a> {
    Finding {
        change: &'static str,
        old: Option<&'static str>,
        new: Option<&'static str>,
        causes: Vec<ChangeRecord<'a>>,
        #[serde(flatten)]
        finding: Box<FindingRecord<'a>>,
    },
    Change(Box<ChangeRecord<'a>>),
}

#[derive(Serialize)]
pub struct ChangeRecord<'a> {
    change: &'static str,
    subject: String,
    from: Option<&'a str>,
    old: Option<String>,
    new: Option<String>,
    #[serde(flatten)]
    details: Option<Details<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Details<'a> {
    Library {
        group: Option<&'a str>,
        form: &'static str,
        old_root: Option<String>,
        new_root: Option<String>,
        files: Option<Files<'a>>,
    },
    Winners {
        names: Vec<String>,
        differing: usize,
        reason: &'static str,
        certain: bool,
    },
    Loaded {
        names: Vec<String>,
        differing: usize,
    },
    LoadedJar {
        old_root: String,
        new_root: String,
    },
    Loader {
        setting: &'static str,
    },
}

#[derive(Serialize)]
struct Files<'a> {
    added: &'a [String],
    removed: &'a [String],
    changed: &'a [String],
}

/// A change that several loaders see has a record for each.
pub fn all(comparison: &Comparison) -> Vec<Record<'_>> {
    let mut records: Vec<Record> = comparison.findings.iter().map(|change| finding(comparison, change)).collect();
    for Change { what, initiators } in &comparison.changes {
        let names = initiators.iter().map(|pair| Some(comparison.world(Side::New).loaders[pair.new].name.as_str()));
        let loaders = names.chain(initiators.is_empty().then_some(None));
        records.extend(loaders.map(|from| Record::Change(Box::new(record(comparison, what, from)))));
    }
    records
}

fn finding_word(side: Side) -> &'static str {
    match side {
        Side::Old => "finding-removed",
        Side::New => "finding-added",
    }
}

fn finding<'a>(comparison: &'a Comparison, change: &'a FindingChange) -> Record<'a> {
    let (world, finding) = (comparison.world(change.side), &change.finding);
    let severity_on = |side| (side == change.side).then(|| severity_word(finding.severity));
    let from = Some(world.loaders[finding.from].name.as_str());
    Record::Finding {
        change: finding_word(change.side),
        old: severity_on(Side::Old),
        new: severity_on(Side::New),
        causes: change.causes.iter().map(|&at| record(comparison, &comparison.changes[at].what, from)).collect(),
        finding: Box::new(findings::record(world, finding)),
    }
}

fn record<'a>(comparison: &Comparison, what: &'a What, from: Option<&'a str>) -> ChangeRecord<'a> {
    let details = match what {
        What::Library(library) => {
            let root = |side| {
                Some(comparison.world(side).roots[library.libraries[side].as_ref()?.root].root.source.to_string())
            };
            let files = match &library.difference {
                Difference::Files { added, removed, altered } => Some(Files { added, removed, changed: altered }),
                _ => None,
            };
            let (_, latest) = change::latest(library);
            let (group, form) = (latest.artifact.group.as_deref(), inventory::form_word(latest.form));
            Some(Details::Library { group, form, old_root: root(Side::Old), new_root: root(Side::New), files })
        }
        What::Winners(moved) => Some(Details::Winners {
            names: moved.names.iter().map(ToString::to_string).collect(),
            differing: moved.differing,
            reason: change::reason_words(moved.reason).0,
            certain: moved.is_certain,
        }),
        What::LoadedElsewhere(loaded) => Some(Details::Loaded {
            names: loaded.names.iter().map(ToString::to_string).collect(),
            differing: loaded.differing,
        }),
        What::LoadedOnOneSide(jar) => {
            let root = |side| comparison.world(side).roots[jar.roots[side]].root.source.to_string();
            Some(Details::LoadedJar { old_root: root(Side::Old), new_root: root(Side::New) })
        }
        What::Loader(loader) => Some(Details::Loader { setting: change::setting_word(loader.setting) }),
        What::Jdk => None,
    };
    ChangeRecord {
        change: change::word(what),
        subject: change::subject(comparison, what),
        from,
        old: change::value(comparison, what, Side::Old),
        new: change::value(comparison, what, Side::New),
        details,
    }
}

/// Only what the new side breaks has a severity. All else is a note.
pub fn annotations(comparison: &Comparison) -> Vec<Annotation> {
    let note = |rule, subject, message| Annotation {
        rule,
        severity: Severity::Note,
        subject,
        message,
        file: None,
        line: None,
    };
    let of_finding = |change: &FindingChange| match change.side {
        Side::New => {
            ticket::annotation(comparison.world(Side::New), &change.finding, &finding_body(comparison, change, false))
        }
        Side::Old => {
            let heading = finding_heading(comparison, change);
            note(finding_word(Side::Old), change.finding.subjects[0].clone(), vec![heading])
        }
    };
    let of_change = |Change { what, .. }: &Change| {
        note(change::word(what), change::subject(comparison, what), vec![change::line(comparison, what)])
    };
    comparison.findings.iter().map(of_finding).chain(comparison.changes.iter().map(of_change)).collect()
}
