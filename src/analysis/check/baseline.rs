//! The findings that a team has accepted, so that only new ones fail a build.
//!
//! A baseline has kinds and subjects, never paths, versions or loaded copies: those differ between machines.

use super::{Finding, Severity};
use crate::source::{TomlError, parse_versioned_toml};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const FORMAT: u32 = 1;
const HEADING: &str = "# Findings that `classwalk check --baseline` accepts.";

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    format: u32,
    /// The subjects of each kind.
    #[serde(default)]
    accepted: BTreeMap<String, BTreeSet<String>>,
}

impl Baseline {
    /// Notes never fail a build, so they are left out.
    pub fn of(findings: &[Finding]) -> Self {
        let mut accepted: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for finding in findings.iter().filter(|finding| finding.severity != Severity::Note) {
            accepted.entry(finding.kind.name.to_owned()).or_default().extend(keys(finding));
        }
        Self { format: FORMAT, accepted }
    }

    pub fn parse(text: &str) -> Result<Self, TomlError> {
        parse_versioned_toml(text, FORMAT)
    }

    /// Also true of a baseline with merge conflicts, which is when people regenerate it.
    pub fn starts_like_one(start: &[u8]) -> bool {
        let text = crate::files::decode_text(start);
        let has_line = |wanted: &str| text.lines().any(|line| line.trim() == wanted);
        !text.contains('\0') && (has_line(HEADING) || (has_line("[accepted]") && text.contains("format")))
    }

    pub fn to_text(&self) -> String {
        let body = toml::to_string_pretty(self).expect("strings and sets are valid TOML");
        format!("{HEADING}\n{body}")
    }

    /// The finding with its new subjects only, if it has any.
    pub fn new_in(&self, finding: Finding) -> Option<Finding> {
        let Some(known) = self.accepted.get(finding.kind.name) else { return Some(finding) };
        // A refused launch may also be stored as its subject alone, which accepts every refusal.
        let keyed = finding.subjects.iter().zip(keys(&finding));
        let new = keyed.filter(|(subject, key)| !known.contains(key) && !known.contains(*subject));
        let new = new.map(|(subject, _)| subject.clone()).collect();
        finding.with_only(new)
    }

    /// The kind and subject of each entry that matches none of the findings, and so can be deleted.
    pub fn stale_entries(&self, findings: &[Finding]) -> Vec<(&str, &str)> {
        let mut found = BTreeSet::new();
        for finding in findings {
            let entries = keys(finding).into_iter().chain(finding.subjects.iter().cloned());
            found.extend(entries.map(|entry| (finding.kind.name, entry)));
        }
        let entries = self.accepted.iter().flat_map(|(kind, all)| all.iter().map(move |one| (&**kind, &**one)));
        entries.filter(|&(kind, entry)| !found.contains(&(kind, entry.to_owned()))).collect()
    }
}

/// What is stored for each subject. A refused launch has only its loader as subject, so the cause is added.
pub fn keys(finding: &Finding) -> Vec<String> {
    match &finding.refused {
        Some(cause) => finding.subjects.iter().map(|loader| format!("{loader}: {cause}")).collect(),
        None => finding.subjects.clone(),
    }
}
